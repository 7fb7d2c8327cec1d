//! Brings a plan's outputs up to date. The build state says which units to ask the compiler for,
//! and the compiler's database decides how little each of them costs.

mod bundles;
mod findings;
mod inputs;
mod pipelines;
mod reflection;
mod sessions;
mod state;
mod trace;
mod worker;

pub use findings::Finding;
pub use state::{Cause, Record, State, Status};
pub use trace::Trace;

use crate::plan::Plan;
use crate::problem::Problem;
use bundles::Waiting;
use rayon::prelude::*;
use sessions::Sessions;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use worker::Workshop;

/// Units go to a worker this many at a time, in the plan's order, which keeps the permutations of
/// a shader on one thread while there is other work for the rest.
const BATCH: usize = 8;

#[derive(Clone, Copy)]
pub struct Config {
    /// Otherwise the units are only compiled.
    pub writes: bool,
    /// Otherwise the saved state says only which files are ours.
    pub trusts_state: bool,
    pub counts_queries: bool,
    /// The bytes past which the compiler's database is replaced.
    pub memory: usize,
}

/// Follows a pass, from any thread.
pub trait Observer: Sync {
    fn begin(&self, _units: usize) {}
    fn advance(&self) {}
    /// Whether to stop after the units at hand.
    fn interrupts(&self) -> bool {
        false
    }
}

/// What one run over the stale units did.
#[derive(Default)]
pub struct Pass {
    pub work: Work,
    pub findings: Vec<Finding>,
    pub is_interrupted: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Work {
    pub compiled: usize,
    /// Units whose module changed.
    pub rebuilt: usize,
    pub removed: usize,
    /// The files and top-level items of the compiled units, counted for each unit anew.
    pub files: usize,
    pub items: usize,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Work) {
        self.compiled += more.compiled;
        self.rebuilt += more.rebuilt;
        self.removed += more.removed;
        self.files += more.files;
        self.items += more.items;
    }
}

pub struct Builder {
    pub plan: Plan,
    /// Its records stand in the order of the plan's units.
    pub state: State,
    config: Config,
    sessions: Sessions,
    waiting: Waiting,
    trace: Arc<Trace>,
}

impl Builder {
    pub fn new(config: Config, trace: Arc<Trace>) -> Builder {
        let (plan, state, waiting) = Default::default();
        Builder { plan, state, config, sessions: Sessions::new(config), waiting, trace }
    }

    /// Takes up `plan`, and finds what is stale by looking at every source and output.
    pub fn adopt(&mut self, plan: Plan) {
        let trace = self.trace.clone();
        let _span = trace.span(|| "check the build state".into());
        if self.config.writes && plan.state_file != self.plan.state_file {
            self.state = State::load(&plan.state_file, self.config.trusts_state);
        }
        self.state.adopt(&plan);
        self.plan = plan;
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
        self.records().filter(|record| record.status == Status::Failed).count()
    }

    /// Removes what no unit makes any more, and builds the stale units.
    pub fn run(&mut self, observer: &dyn Observer) -> Pass {
        let mut pass = Pass::default();
        if self.config.writes {
            // A unit may be missing from a faulty plan only because of the fault.
            if !self.plan.has_errors() {
                pass.work.removed = self.state.remove_orphans(self.plan.out.as_deref());
            }
            bundles::check(&self.plan, &mut self.state, &self.waiting);
        }
        self.compile_stale(observer, &mut pass);
        if self.config.writes && !pass.is_interrupted {
            let _span = self.trace.span(|| "write bundles".into());
            let problems =
                bundles::write(&self.plan, &mut self.state, std::mem::take(&mut self.waiting));
            pass.findings.extend(problems.into_iter().map(Finding::from));
        }
        pass
    }

    fn compile_stale(&mut self, observer: &dyn Observer, pass: &mut Pass) {
        let records = self.plan.units.iter().zip(&mut self.state.records).enumerate();
        let mut stale: Vec<_> = records
            .filter(|(_, (unit, record))| unit.is_selected && record.status == Status::Stale)
            .map(|(index, (_, record))| (index, record))
            .collect();
        self.state.is_unsaved |= !stale.is_empty();
        observer.begin(stale.len());
        let workshop = Workshop::new(
            &self.plan,
            &mut self.state.inputs,
            &self.waiting,
            &self.trace,
            self.config,
        );
        let size = (stale.len() / rayon::current_num_threads()).clamp(1, BATCH);
        stale.par_chunks_mut(size).with_max_len(1).for_each(|batch| {
            let mut worker = workshop.worker(self.sessions.handle());
            for (index, record) in batch.iter_mut().take_while(|_| !observer.interrupts()) {
                worker.build(*index, record);
                observer.advance();
            }
            worker.finish();
        });
        let (work, findings) = workshop.finish();
        pass.work += work;
        pass.findings = findings;
        pass.is_interrupted = work.compiled < stale.len();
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
        let is_done = !observer.interrupts();
        if is_done {
            self.sessions.note_warm(!cold.is_empty());
        }
        is_done
    }

    /// Saves the state if it changed. Without it the next build is slower, and no less right.
    pub fn save(&mut self) -> Option<Problem> {
        if !(self.config.writes && self.state.is_unsaved) {
            return None;
        }
        let _span = self.trace.span(|| "save the build state".into());
        let error = self.state.save(&self.plan.state_file).err()?;
        let problem = Problem::cannot_write(&self.plan.state_file, error);
        Some(problem.help("without this file the next build compiles everything again").warning())
    }

    /// How often each of the compiler's queries ran since the last call, if they are counted.
    pub fn take_query_runs(&self) -> BTreeMap<String, usize> {
        self.sessions.take_query_runs()
    }
}
