//! Builds, and builds again whenever something that the build depends on changes.
//!
//! An event is only a hint to read a file again; the bytes decide what is stale. Whatever was read
//! before its folder was watched is read once more.

mod inbox;
mod listener;
mod todo;
mod tracker;

pub use listener::Listener;

use crate::build::{Builder, Finding, Observer, Pass, Status, WAITING, Work};
use crate::compiler::session::Compiled;
use crate::disk::shown;
use crate::interrupt;
use crate::plan::Unit;
use crate::problem::Problem;
use crate::project::{Footprint, Project};
use crate::report::{Occasion, Reporter};
use inbox::Inbox;
use indexmap::IndexSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use todo::Todo;
use tracker::Tracker;

/// How often everything is looked at where the system will not report changes.
const FALLBACK_POLL: Duration = Duration::from_millis(500);

/// Saving the state takes time in proportion to the project, so it waits for a pause of this
/// length, or for this many passes.
const SAVE_DELAY: Duration = Duration::from_millis(100);
const MOST_UNSAVED_PASSES: u32 = 200;

/// The least time before outputs that could not be written are tried again.
const RETRY_DELAY: Duration = Duration::from_millis(250);

/// Ends one watcher, from any thread.
#[derive(Clone, Default)]
pub struct Stop(Arc<Inbox>);

impl Stop {
    pub fn stop(&self) {
        self.0.close();
    }

    pub fn is_stopped(&self) -> bool {
        self.0.is_closed()
    }
}

/// The command: watches until Ctrl-C.
pub fn watch(
    project: &Project,
    builder: Builder,
    reporter: &Reporter,
    poll: Option<Duration>,
) -> ! {
    let stop = Stop::default();
    let on_request = stop.clone();
    interrupt::on_request(move || on_request.stop());
    run(project, builder, reporter, poll, &stop);
    interrupt::exit()
}

/// Watches until `stop` is used. With `poll`, it looks at everything that often.
pub fn run(
    project: &Project,
    builder: Builder,
    listener: &dyn Listener,
    poll: Option<Duration>,
    Stop(inbox): &Stop,
) {
    let _ = inbox.brake.set(builder.brake());
    let (footprint, problems, round, chores) = Default::default();
    let mut watch = Watch {
        project,
        builder,
        listener,
        inbox,
        source: Source::Polling(poll.unwrap_or(FALLBACK_POLL)),
        footprint,
        problems,
        has_plan: false,
        has_built: false,
        round,
        chores,
    };
    if poll.is_none() {
        match Tracker::new(inbox.clone()) {
            Ok(tracker) => watch.source = Source::Events(Box::new(tracker)),
            Err(error) => watch.fall_back(error),
        }
    }
    // The first plan brings a look at every file with it.
    let mut todo = Todo { replan: true, ..Todo::default() };
    while !inbox.is_closed() {
        todo = watch.work(todo).unwrap_or_else(|| watch.wait());
    }
    watch.save();
}

/// Where news of changes comes from.
enum Source {
    Events(Box<Tracker>),
    Polling(Duration),
}

/// What the next summary covers, which is several passes if some were interrupted.
#[derive(Default)]
struct Round {
    time: Duration,
    changed: IndexSet<Arc<Path>>,
    work: Work,
    is_open: bool,
}

/// What is due at some time, with no event.
#[derive(Default)]
struct Chores {
    save: Option<Instant>,
    unsaved_passes: u32,
    /// Set for as long as there are outputs that could not be written.
    retry: Option<Instant>,
}

struct Watch<'a> {
    project: &'a Project,
    builder: Builder,
    listener: &'a dyn Listener,
    inbox: &'a Inbox,
    source: Source,
    footprint: Footprint,
    /// What planning last complained of, which is not said twice.
    problems: Vec<Problem>,
    has_plan: bool,
    has_built: bool,
    round: Round,
    chores: Chores,
}

/// Follows a pass for the listener, and ends it when there is something else to do.
struct Guard<'a> {
    listener: &'a dyn Listener,
    inbox: &'a Inbox,
    ends_on: fn(&Inbox) -> bool,
}

impl Observer for Guard<'_> {
    fn waits(&self) {
        self.listener.remark(WAITING);
    }

    fn built(&self, unit: &Unit, compiled: &Compiled) {
        self.listener.built(unit, compiled);
    }

    fn interrupts(&self) -> bool {
        self.listener.pause();
        (self.ends_on)(self.inbox)
    }
}

impl<'a> Watch<'a> {
    fn until(&self, ends_on: fn(&Inbox) -> bool) -> Guard<'a> {
        Guard { listener: self.listener, inbox: self.inbox, ends_on }
    }

    /// Gives what is left to do at once.
    fn work(&mut self, mut todo: Todo) -> Option<Todo> {
        let start = Instant::now();
        if todo.replan {
            self.replan();
        }
        if todo.doubts_inputs {
            todo.reread = self.builder.inputs();
        }
        self.builder.reread(&todo.reread);
        if todo.doubts_outputs {
            self.builder.state.check_outputs();
        }
        if todo.retry {
            self.builder.state.retry_unwritten();
        }
        if self.has_plan {
            self.round.changed.extend(todo.changed.into_iter().map(Arc::from));
            self.build(start);
        }
        // A cancelled compile has read files that no record names.
        let mut inputs = self.builder.state.inputs.take_new_paths();
        inputs.extend(if todo.replan || self.round.is_open {
            self.builder.inputs()
        } else {
            todo.reread
        });
        let is_new =
            self.track(|tracker, _| inputs.iter().try_for_each(|path| tracker.track_file(path)));
        // A file that is newly tracked in a watched folder has its events waiting.
        is_new.then(|| Todo { reread: inputs, ..Todo::default() })
    }

    fn replan(&mut self) {
        let live_inputs = self.builder.state.inputs.paths().len();
        let plan = loop {
            let (plan, footprint) = self.project.plan();
            // A manifest that cannot be read says nothing about the tree.
            self.footprint = Footprint {
                finder: footprint.finder.or(self.footprint.finder.take()),
                ..footprint
            };
            let out = plan.as_ref().ok().and_then(|plan| plan.out.as_deref());
            if !self.track(|tracker, footprint| tracker.track_project(footprint, out, live_inputs))
            {
                break plan;
            }
        };
        let problems = plan
            .as_ref()
            .map_or_else(|problem| vec![problem.clone()], |plan| plan.problems.clone());
        problems
            .iter()
            .filter(|problem| !self.problems.contains(problem))
            .for_each(|problem| self.listener.problem(problem));
        // The news that a plan is whole again is worth a line.
        self.round.is_open |= !self.has_plan || problems != self.problems;
        self.problems = problems;
        if plan.as_ref().is_ok_and(|plan| plan.state_file != self.builder.plan.state_file) {
            self.save();
        }
        self.has_plan = plan.map(|plan| self.builder.change_plan(plan)).is_ok();
    }

    /// Gives whether a folder came under watch.
    fn track(&mut self, add: impl FnOnce(&mut Tracker, &Footprint) -> notify::Result<()>) -> bool {
        let Source::Events(tracker) = &mut self.source else { return false };
        let added = add(tracker, &self.footprint).map(|()| tracker.take_has_new_watch());
        added.map_err(|error| self.fall_back(error)).unwrap_or(false)
    }

    fn fall_back(&mut self, error: notify::Error) {
        let problem = Problem::new("cannot_watch", format!("cannot watch for changes: {error}"));
        self.listener
            .problem(&problem.help("looking at every file twice a second instead").warning());
        self.source = Source::Polling(FALLBACK_POLL);
    }

    fn build(&mut self, start: Instant) {
        self.note_causes();
        let pass = self.builder.run(&self.until(Inbox::has_edit));
        self.builder.end_turn();
        let is_futile = self.plan_retry(&pass, start);
        if !is_futile {
            self.listener.findings(&self.builder.plan, &pass.findings);
        }
        let round = &mut self.round;
        round.time += start.elapsed();
        round.work += pass.work;
        round.is_open |= pass.is_interrupted || (!is_futile && pass.has_done_anything());
        // A changed plan can rewrite a pack though nothing is compiled or removed.
        round.is_open |= !round.changed.is_empty();
        if !pass.is_interrupted {
            self.end_round();
        }
    }

    /// Gives whether the pass was only one more vain try, which is no news.
    fn plan_retry(&mut self, pass: &Pass, start: Instant) -> bool {
        let was_blocked = self.chores.retry.is_some();
        let is_unwritten = |finding: &Finding| finding.diagnostic.code == Problem::CANNOT_WRITE;
        let has_failed = pass.findings.iter().any(is_unwritten);
        if has_failed || !self.builder.records().any(|record| record.status == Status::Unwritten) {
            // At most a tenth of the time goes into trying.
            let delay = RETRY_DELAY.max(10 * start.elapsed());
            self.chores.retry = has_failed.then(|| Instant::now() + delay);
        }
        let mut errors = pass.findings.iter().filter(|finding| finding.is_error());
        was_blocked && has_failed && self.round.changed.is_empty() && errors.all(is_unwritten)
    }

    fn end_round(&mut self) {
        let round = std::mem::take(&mut self.round);
        if round.is_open {
            let changed: IndexSet<_> = round.changed.iter().map(|path| shown(path)).collect();
            let changed = Vec::from_iter(changed);
            let occasion =
                if self.has_built { Occasion::Change(&changed) } else { Occasion::Build };
            self.listener.summary(&self.builder, round.work, occasion, round.time);
        }
        if self.builder.state.is_unsaved {
            self.chores.save = Some(Instant::now() + SAVE_DELAY);
            self.chores.unsaved_passes += 1;
        }
        if !self.has_built || self.chores.unsaved_passes >= MOST_UNSAVED_PASSES {
            self.save();
        }
        if !std::mem::replace(&mut self.has_built, true) {
            self.listener.remark("Watching for changes; Ctrl-C ends it.");
        }
    }

    fn save(&mut self) {
        (self.chores.save, self.chores.unsaved_passes) = (None, 0);
        // While outputs cannot be written, that has been said.
        let problem = self.builder.save().filter(|_| self.chores.retry.is_none());
        problem.inspect(|problem| self.listener.problem(problem));
    }

    fn note_causes(&mut self) {
        let stale = self.builder.records().filter(|record| record.status == Status::Stale);
        let mut last = None;
        let causes = stale.map(|record| &record.cause);
        let new_causes = causes.filter(|cause| last.replace(*cause) != Some(cause));
        self.round.changed.extend(new_causes.filter_map(|cause| cause.path().cloned()));
    }

    /// Uses the time until there is something to do to save the state and warm the database up.
    fn wait(&mut self) -> Todo {
        let is_interrupted = self.has_plan && self.round.is_open;
        let mut is_warm = !self.has_plan;
        let poll = match self.source {
            Source::Events(_) => None,
            Source::Polling(interval) => Instant::now().checked_add(interval),
        };
        loop {
            is_warm =
                is_warm || (!is_interrupted && self.builder.warm_up(&self.until(Inbox::has_event)));
            let retry = self.chores.retry.filter(|_| self.has_plan);
            let at_once = (is_interrupted || !is_warm).then(Instant::now);
            let deadline = [at_once, poll, retry, self.chores.save].into_iter().flatten().min();
            let changes = self.inbox.take(deadline);
            let is_due = |time: Option<Instant>| time.is_some_and(|time| time <= Instant::now());
            let mut todo = match &mut self.source {
                Source::Events(tracker) => Todo::after(changes, tracker, &self.footprint),
                Source::Polling(_) if is_interrupted || is_due(poll) => Todo::everything(),
                Source::Polling(_) => Todo::default(),
            };
            todo.retry = is_due(retry);
            if is_due(self.chores.save) && todo.reread.is_empty() {
                self.save();
            }
            if is_interrupted || !todo.is_empty() || self.inbox.is_closed() {
                return todo;
            }
        }
    }
}
