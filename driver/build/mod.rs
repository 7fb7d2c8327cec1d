//! Brings a plan's outputs up to date. The build state says which units to ask the compiler for,
//! and the compiler's database decides how little each of them costs.

mod bundles;
mod findings;
mod pass;
mod pipelines;
mod reflection;
mod sessions;
mod state;
mod trace;
mod worker;

pub use findings::Finding;
pub use pass::{Observer, Pass, WAITING, Work};
pub use sessions::Brake;
pub use state::{Cause, Record, State, Status, decode_journal};
pub use trace::Trace;

use crate::plan::Plan;
use crate::problem::{Problem, Result};
use bundles::Waiting;
use parking_lot::Mutex;
use rayon::prelude::*;
use sessions::Sessions;
use state::Store;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use worker::Workshop;

/// Units go to a worker this many at a time, in the plan's order, which keeps the permutations of
/// a shader on one thread while there is other work for the rest.
const BATCH: usize = 8;

/// The compiler recurses as deep as its nesting limits allow.
pub const WORKER_STACK: usize = 16 << 20;

/// The threads that a builder must be used on; by default one for each core.
pub fn pool(jobs: Option<NonZeroUsize>) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from));
    let pool = pool.stack_size(WORKER_STACK).build();
    pool.map_err(|error| Problem::new("no_threads", format!("cannot start threads: {error}")))
}

#[derive(Clone, Copy)]
pub struct Config {
    /// Otherwise the units are only compiled.
    pub writes: bool,
    /// Otherwise the saved state says only which files are ours.
    pub trusts_state: bool,
    pub counts_queries: bool,
    /// The bytes past which a database of the compiler is replaced.
    pub memory: usize,
    /// How many a large pass may spread its threads over. Threads that share one do less work in all, but wait
    /// for each other, and only the first is kept for the next pass.
    pub databases: usize,
}

impl Config {
    pub fn new(writes: bool, memory: usize) -> Config {
        Config { writes, trusts_state: true, counts_queries: false, memory, databases: 1 }
    }
}

pub struct Builder {
    pub plan: Plan,
    /// Its records stand in the order of the plan's units.
    pub state: State,
    store: Store,
    /// Whether the state has more than the store gave: a pass has run on it.
    has_run: bool,
    config: Config,
    sessions: Sessions,
    waiting: Waiting,
    trace: Arc<Trace>,
}

impl Builder {
    pub fn new(config: Config, trace: Arc<Trace>) -> Builder {
        let (plan, state, store, has_run, waiting) = Default::default();
        let sessions = Sessions::new(config);
        Builder { plan, state, store, has_run, config, sessions, waiting, trace }
    }

    pub fn brake(&self) -> Brake {
        self.sessions.brake.clone()
    }

    /// Takes up `plan`, and finds what is stale by looking at every source and output.
    pub fn adopt(&mut self, plan: Plan) {
        if !self.change_plan(plan) {
            self.check_files();
        }
    }

    /// Takes up `plan`. Gives whether it has another state, which was held against the disk.
    pub fn change_plan(&mut self, plan: Plan) -> bool {
        let has_other_state = plan.state_file != self.plan.state_file;
        self.plan = plan;
        if has_other_state && self.config.writes {
            self.store = Store::new(&self.plan.state_file);
            self.load();
        } else {
            self.state.adopt(&self.plan);
        }
        has_other_state
    }

    fn load(&mut self) {
        let span = self.trace.span(|| "load the build state".into());
        self.state = self.store.load().inherit(self.config.trusts_state);
        self.state.adopt(&self.plan);
        self.has_run = false;
        drop(span);
        self.check_files();
    }

    fn check_files(&mut self) {
        let trace = self.trace.clone();
        let _span = trace.span(|| "check sources and outputs".into());
        self.reread(&self.inputs());
        self.state.check_outputs();
    }

    /// Every file that a unit, or the database, read or looked for.
    pub fn inputs(&self) -> Vec<Arc<Path>> {
        let mut paths = self.sessions.known_paths();
        paths.extend(self.state.inputs.paths().cloned());
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        paths
    }

    /// Reads `paths` again, and marks the units that saw something else there.
    pub fn reread(&mut self, paths: &[Arc<Path>]) {
        self.sessions.refresh(paths);
        self.state.check_inputs(paths);
    }

    /// The records of the selected units.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        let pairs = self.plan.units.iter().zip(&self.state.records);
        pairs.filter(|(unit, _)| unit.is_selected).map(|(_, record)| record)
    }

    pub fn failures(&self) -> usize {
        self.records().filter(|record| record.has_failed()).count()
    }

    /// Removes what no unit makes any more, and builds the stale units. Other processes that would
    /// write the same outputs then wait until [`Builder::save`] or [`Builder::end_turn`].
    pub fn run(&mut self, observer: &dyn Observer) -> Pass {
        let mut pass = Pass::default();
        if !self.config.writes {
            self.compile_stale(observer, &mut pass);
            return pass;
        }
        bundles::check(&self.plan, &mut self.state, &self.waiting);
        if !self.has_work() {
            self.has_run = true;
            return pass;
        }
        let mut has_told = false;
        let keeps_waiting = || {
            if !std::mem::replace(&mut has_told, true) {
                observer.waits();
            }
            !observer.interrupts()
        };
        self.store.make_folder();
        if !self.take_turn(keeps_waiting) {
            return Pass { is_interrupted: true, ..pass };
        }
        // A unit may be missing from a faulty plan only because of the fault.
        if !self.plan.has_errors() {
            let (removed, problem) = self.state.remove_orphans(self.plan.out.as_deref());
            pass.work.removed = removed;
            pass.findings.extend(problem.map(Finding::from));
        }
        self.compile_stale(observer, &mut pass);
        if !pass.is_interrupted {
            self.write_bundles(&mut pass);
        }
        pass
    }

    fn has_work(&self) -> bool {
        self.records().any(|record| record.status == Status::Stale)
            || self.state.has_orphans()
            || !bundles::are_current(&self.plan, &self.state)
    }

    /// Gives false if it gave up waiting.
    fn take_turn(&mut self, keeps_waiting: impl FnMut() -> bool) -> bool {
        if self.store.has_turn() {
            return true;
        }
        if !self.store.take_turn(keeps_waiting) {
            return false;
        }
        if self.store.has_news() {
            if self.has_run {
                self.state.absorb(self.store.load());
            } else {
                self.load();
                self.state.inputs.renew_paths();
            }
            bundles::check(&self.plan, &mut self.state, &self.waiting);
        }
        self.store.sweep();
        true
    }

    /// Lets other processes build, though the state is not saved yet.
    pub fn end_turn(&mut self) {
        self.store.end_turn();
    }

    fn compile_stale(&mut self, observer: &dyn Observer, pass: &mut Pass) {
        let records = self.plan.units.iter().zip(&mut self.state.records).enumerate();
        let mut stale: Vec<_> = records
            .filter(|(_, (unit, record))| unit.is_selected && record.status == Status::Stale)
            .map(|(index, (_, record))| (index, record))
            .collect();
        let (mark, has_run) = (self.sessions.mark(), std::mem::replace(&mut self.has_run, true));
        // Units come and go, so what new ones add cannot be counted on either.
        let is_edit = |record: &Record| record.seen_by == mark.0 || record.inputs.is_none();
        let edits = stale.iter().filter(|(_, record)| has_run && is_edit(record)).count();
        self.state.is_unsaved |= !stale.is_empty();
        observer.begin(stale.len());
        let (writer, findings, work) = Default::default();
        let workshop = Workshop {
            plan: &self.plan,
            config: self.config,
            observer,
            trace: &self.trace,
            inputs: Mutex::new(&mut self.state.inputs),
            waiting: &self.waiting,
            journal: self.store.journal(),
            writer,
            findings,
            work,
        };
        let units = stale.len();
        let size = (units / rayon::current_num_threads()).clamp(1, BATCH);
        let batches = stale.par_chunks_mut(size).with_max_len(1);
        batches.for_each(|batch| workshop.build(&self.sessions.handle(units), batch));
        let (work, findings) = workshop.finish();
        pass.work += work;
        pass.findings.extend(findings);
        pass.is_interrupted = work.compiled < units;
        self.sessions.note_garbage(mark, edits as f64 / units.max(1) as f64);
    }

    fn write_bundles(&mut self, pass: &mut Pass) {
        let _span = self.trace.span(|| "write bundles".into());
        let waiting = std::mem::take(&mut self.waiting);
        for outcome in bundles::write(&self.plan, &mut self.state, waiting, &self.store.journal()) {
            pass.has_written_bundles = true;
            pass.findings.extend(outcome.err().map(Finding::from));
        }
    }

    /// Holds each pipeline's vertex shader against its fragment shader.
    pub fn check_pipelines(&self) -> Vec<Finding> {
        let _span = self.trace.span(|| "check pipelines".into());
        pipelines::check(&self.plan, &self.sessions)
    }

    /// Compiles units that the database has not seen, so that the next edit finds their work done.
    /// Gives false if it was interrupted.
    pub fn warm_up(&mut self, observer: &dyn Observer) -> bool {
        self.sessions.drop_garbage();
        let generation = self.sessions.generation();
        let records = self.plan.units.iter().zip(&mut self.state.records);
        let mut cold: Vec<_> = records
            .filter(|(unit, record)| unit.is_selected && record.seen_by != generation)
            .collect();
        cold.par_chunks_mut(BATCH).with_max_len(1).for_each(|batch| {
            let Some(session) = self.sessions.handle_if_roomy() else { return };
            for (unit, record) in batch.iter_mut().take_while(|_| !observer.interrupts()) {
                drop(session.compile(&unit.request()));
                record.seen_by = generation;
            }
        });
        !observer.interrupts()
    }

    /// Saves the state if it changed, and ends our turn. Without the state the next build is
    /// slower, and no less right, so it is left unsaved rather than waited for.
    pub fn save(&mut self) -> Option<Problem> {
        let trace = self.trace.clone();
        let _span = trace.span(|| "save the build state".into());
        let is_due = self.state.is_unsaved && (!self.config.writes || self.take_turn(|| false));
        let saved = if is_due { self.save_now() } else { Ok(()) };
        self.end_turn();
        let problem = Problem::cannot_write(&self.plan.state_file, saved.err()?);
        Some(problem.help("without this file the next build compiles everything again").warning())
    }

    fn save_now(&mut self) -> std::io::Result<()> {
        self.state.is_unsaved = false;
        self.state.compact();
        // After an interruption, records name modules that have reached no bundle.
        if !self.waiting.is_empty() {
            self.state.bundles.iter_mut().for_each(|bundle| bundle.contents = None);
        }
        if self.config.writes { self.store.save(&mut self.state) } else { Ok(()) }
    }

    /// How often each of the compiler's queries ran since the last call, if they are counted.
    pub fn take_query_runs(&self) -> BTreeMap<String, usize> {
        self.sessions.take_query_runs()
    }
}
