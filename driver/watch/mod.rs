//! Builds, and builds again whenever something that the build depends on changes.
//!
//! An event is only a hint to read a file again; the bytes decide what is stale. Whatever was read
//! before its folder was watched is read once more.

mod events;
mod tracker;

use crate::build::{Builder, Cause, Status, Work};
use crate::disk::shown;
use crate::problem::Problem;
use crate::project::{Footprint, Project};
use crate::report::{Occasion, Reporter};
use events::{Changes, Events, Signals};
use indexmap::IndexSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tracker::Tracker;

/// How often everything is looked at where the system will not report changes.
const FALLBACK_POLL: Duration = Duration::from_millis(500);

/// Watches until the process is ended. With `poll`, it looks at everything that often.
pub fn watch(
    project: &Project,
    builder: Builder,
    reporter: &Reporter,
    poll: Option<Duration>,
) -> ! {
    let signals = Arc::<Signals>::default();
    let (footprint, problems, round) = Default::default();
    let mut watch = Watch {
        project,
        builder,
        reporter,
        footprint,
        problems,
        has_plan: false,
        has_built: false,
        signals: signals.clone(),
        source: Source::Polling(poll.unwrap_or(FALLBACK_POLL)),
        round,
    };
    if poll.is_none() {
        match events::start(signals.clone()) {
            Ok((watcher, events)) => {
                watch.source = Source::Events(Box::new(Tracker::new(watcher, signals)), events)
            }
            Err(error) => watch.fall_back(error),
        }
    }
    let mut todo = Todo { replan: true, ..Todo::default() };
    loop {
        todo = watch.work(todo).unwrap_or_else(|| watch.wait());
    }
}

/// Where news of changes comes from.
enum Source {
    Events(Box<Tracker>, Events),
    Polling(Duration),
}

/// What events call for.
#[derive(Default)]
struct Todo {
    /// Planning again looks at every file too.
    replan: bool,
    reread: Vec<Arc<Path>>,
    /// Changes to the project itself, which no unit's cause will name.
    changed: Vec<PathBuf>,
}

/// What the next summary covers, which is several passes if some were interrupted.
#[derive(Default)]
struct Round {
    time: Duration,
    changed: IndexSet<Arc<Path>>,
    work: Work,
    is_open: bool,
}

struct Watch<'a> {
    project: &'a Project,
    builder: Builder,
    reporter: &'a Reporter,
    footprint: Footprint,
    /// What planning last complained of, which is not said twice.
    problems: Vec<Problem>,
    has_plan: bool,
    has_built: bool,
    signals: Arc<Signals>,
    source: Source,
    round: Round,
}

impl Watch<'_> {
    /// Gives what is left to do at once.
    fn work(&mut self, todo: Todo) -> Option<Todo> {
        let start = Instant::now();
        if todo.replan {
            self.replan();
        }
        self.builder.reread(&todo.reread);
        if self.has_plan {
            self.round.changed.extend(todo.changed.into_iter().map(Arc::from));
            self.build(start);
        }
        let inputs = self.builder.inputs();
        let is_new =
            self.track(|tracker, _| inputs.iter().try_for_each(|path| tracker.track_file(path)));
        // A file that is newly tracked in a watched folder has its events waiting.
        is_new.then(|| Todo { reread: inputs, ..Todo::default() })
    }

    fn replan(&mut self) {
        let plan = loop {
            let (plan, footprint) = self.project.plan();
            // A manifest that cannot be read says nothing about the tree.
            self.footprint = Footprint {
                finder: footprint.finder.or(self.footprint.finder.take()),
                ..footprint
            };
            let is_new = self.track(|tracker, footprint| {
                plan.iter().flat_map(|plan| &plan.out).for_each(|out| tracker.expect_folder(out));
                let mut folders = footprint.finder.iter().flat_map(|finder| &finder.folders);
                folders.try_for_each(|folder| tracker.track_folder(folder))?;
                footprint
                    .files
                    .iter()
                    .try_for_each(|file| tracker.track_file(&file.as_path().into()))
            });
            if !is_new {
                break plan;
            }
        };
        let problems = plan
            .as_ref()
            .map_or_else(|problem| vec![problem.clone()], |plan| plan.problems.clone());
        problems
            .iter()
            .filter(|problem| !self.problems.contains(problem))
            .for_each(|problem| self.reporter.problem(problem));
        self.problems = problems;
        // The news that a plan is whole again is worth a line.
        self.round.is_open |= !self.has_plan;
        self.has_plan = plan.map(|plan| self.builder.adopt(plan)).is_ok();
    }

    /// Gives whether a folder came under watch.
    fn track(&mut self, add: impl FnOnce(&mut Tracker, &Footprint) -> notify::Result<()>) -> bool {
        let Source::Events(tracker, _) = &mut self.source else { return false };
        let added = add(tracker, &self.footprint).map(|()| tracker.take_has_new_watch());
        added.map_err(|error| self.fall_back(error)).unwrap_or(false)
    }

    fn fall_back(&mut self, error: notify::Error) {
        let problem = Problem::new("cannot_watch", format!("cannot watch for changes: {error}"));
        self.reporter
            .problem(&problem.help("looking at every file twice a second instead").warning());
        self.source = Source::Polling(FALLBACK_POLL);
    }

    fn build(&mut self, start: Instant) {
        self.note_causes();
        let pass = self.builder.run(&self.signals.on_edit());
        self.reporter.findings(&self.builder.plan, &pass.findings);
        let round = &mut self.round;
        round.time += start.elapsed();
        round.work += pass.work;
        round.is_open |= pass.work.compiled + pass.work.removed > 0 || pass.is_interrupted;
        // A changed plan can rewrite a pack though nothing is compiled or removed.
        round.is_open |= !round.changed.is_empty();
        if pass.is_interrupted {
            return;
        }
        let round = std::mem::take(round);
        if round.is_open {
            let changed: IndexSet<_> = round.changed.iter().map(|path| shown(path)).collect();
            let changed = Vec::from_iter(changed);
            let occasion =
                if self.has_built { Occasion::Change(&changed) } else { Occasion::Build };
            self.reporter.summary(&self.builder, round.work, occasion, round.time);
        }
        if !std::mem::replace(&mut self.has_built, true) {
            self.reporter.remark("Watching for changes; Ctrl-C ends it.");
        }
        self.builder.save().inspect(|problem| self.reporter.problem(problem));
    }

    fn note_causes(&mut self) {
        let stale = self.builder.records().filter(|record| record.status == Status::Stale);
        let mut last = None;
        for cause in
            stale.map(|record| &record.cause).filter(|cause| last.replace(*cause) != Some(cause))
        {
            if let Cause::Edited(path)
            | Cause::Appeared(path)
            | Cause::Vanished(path)
            | Cause::Output(path) = cause
            {
                self.round.changed.insert(path.clone());
            }
        }
    }

    /// Uses the time until there is something to do to warm the database up.
    fn wait(&mut self) -> Todo {
        let mut is_warm = !self.has_plan;
        loop {
            let is_interrupted = self.has_plan && self.round.is_open;
            is_warm =
                is_warm || (!is_interrupted && self.builder.warm_up(&self.signals.on_any_event()));
            let (tracker, events) = match &mut self.source {
                Source::Events(tracker, events) => (tracker, events),
                Source::Polling(interval) => {
                    std::thread::sleep(*interval);
                    return Todo { replan: true, ..Todo::default() };
                }
            };
            let changes = events.wait(if is_warm { Duration::MAX } else { Duration::ZERO });
            let todo = classify(changes, tracker, &self.footprint);
            if is_interrupted || todo.replan || !todo.reread.is_empty() {
                return todo;
            }
        }
    }
}

fn classify(changes: Changes, tracker: &mut Tracker, footprint: &Footprint) -> Todo {
    let mut todo = Todo { replan: changes.is_incomplete, ..Todo::default() };
    let mut moved_folders = Vec::from_iter(changes.is_incomplete.then(PathBuf::new));
    let finder = footprint.finder.as_ref();
    for (real, may_come_or_go) in changes.paths {
        for path in tracker.spell(&real) {
            let is_new_folder =
                || finder.is_some_and(|finder| finder.covers(&path)) && path.is_dir();
            let is_folder = may_come_or_go && (tracker.is_waypoint(&path) || is_new_folder());
            if is_folder {
                moved_folders.push(real.clone());
            }
            let inputs = tracker.inputs_at(&path);
            todo.reread.extend_from_slice(inputs);
            let changes_plan = is_folder
                || inputs.iter().any(|input| footprint.files.iter().any(|file| **file == **input))
                || finder.is_some_and(|finder| finder.is_outdated_by(&path));
            // Only the removal of a module gets this far.
            todo.replan |=
                changes_plan || path.extension().is_some_and(|extension| extension == "spv");
            todo.changed.extend(changes_plan.then_some(path));
        }
    }
    moved_folders.iter().for_each(|folder| tracker.forget_folder(folder));
    todo.reread.iter().for_each(|path| tracker.forget_file(path));
    todo.changed.sort_unstable();
    todo
}
