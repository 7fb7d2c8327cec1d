//! The compiler's database, which frees little, and is therefore replaced when it has grown.

use super::Config;
use crate::compiler::session::{Canceller, Session};
use crate::disk::RegularFiles;
use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, ThreadId};

/// Less garbage than this is not worth compiling everything again.
const SMALL_GARBAGE: usize = 8 << 20;

/// With fewer units, compiling their headers once more costs more than sharing a database does.
const UNITS_FOR_A_DATABASE: usize = 500;

pub struct Sessions {
    config: Config,
    current: Mutex<Current>,
    /// The further databases of a pass, each made when a thread first needs it.
    others: Box<[Mutex<Option<Current>>]>,
    /// It reaches the last handle of each thread.
    pub brake: Brake,
}

struct Current {
    session: Session,
    /// Counts databases, from one.
    generation: u32,
    /// The part of its size that edits have added.
    garbage: usize,
    /// The query runs of earlier databases.
    runs: BTreeMap<String, usize>,
}

/// A worker's hold on a database. A replaced one lives until its last handle is dropped.
pub struct Handle {
    pub session: Session,
    pub generation: u32,
}

fn fresh(config: Config) -> Session {
    if config.counts_queries {
        Session::counting(Arc::new(RegularFiles))
    } else {
        Session::new(Arc::new(RegularFiles))
    }
}

impl Current {
    fn new(config: Config) -> Current {
        Current { session: fresh(config), generation: 1, garbage: 0, runs: BTreeMap::new() }
    }

    /// Gives the old database, for the caller to drop once it holds no lock.
    fn replace(&mut self, config: Config) -> Session {
        self.gather_runs();
        self.generation += 1;
        self.garbage = 0;
        std::mem::replace(&mut self.session, fresh(config))
    }

    fn gather_runs(&mut self) {
        for (query, runs) in self.session.take_query_runs() {
            *self.runs.entry(query).or_default() += runs;
        }
    }
}

impl Sessions {
    pub fn new(config: Config) -> Sessions {
        let others = (1..config.databases).map(|_| Mutex::default()).collect();
        Sessions {
            config,
            current: Mutex::new(Current::new(config)),
            others,
            brake: Brake::default(),
        }
    }

    pub fn generation(&self) -> u32 {
        self.current.lock().generation
    }

    /// A handle for this thread, in a pass over so many `units`.
    pub fn handle(&self, units: usize) -> Handle {
        let databases = (units / UNITS_FOR_A_DATABASE).clamp(1, self.others.len() + 1);
        let index = rayon::current_thread_index().unwrap_or(0) % databases;
        let mut current = match index.checked_sub(1) {
            None => MutexGuard::map(self.current.lock(), |current| current),
            Some(other) => MutexGuard::map(self.others[other].lock(), |slot| {
                slot.get_or_insert_with(|| Current::new(self.config))
            }),
        };
        let _old =
            (current.session.memory() > self.config.memory).then(|| current.replace(self.config));
        let handle = Handle { session: current.session.clone(), generation: current.generation };
        drop(current);
        self.brake.0.lock().insert(thread::current().id(), handle.session.canceller());
        handle
    }

    /// A handle, unless the database should keep its remaining room for edits.
    pub fn handle_if_roomy(&self) -> Option<Session> {
        let session = &self.current.lock().session;
        (session.memory() < self.config.memory / 4 * 3).then(|| session.clone())
    }

    /// The generation and the size of the database.
    pub fn mark(&self) -> (u32, usize) {
        let current = self.current.lock();
        (current.generation, current.session.memory())
    }

    /// Counts this `share` of what was added since a mark as garbage.
    pub fn note_garbage(&mut self, (generation, size): (u32, usize), share: f64) {
        let current = self.current.get_mut();
        if generation == current.generation {
            current.garbage +=
                (current.session.memory().saturating_sub(size) as f64 * share) as usize;
        }
    }

    /// Starts afresh if edits have added half as much again as the plan needs.
    pub fn drop_garbage(&mut self) {
        let current = self.current.get_mut();
        if current.garbage > SMALL_GARBAGE.max(current.session.memory() / 3) {
            current.replace(self.config);
        }
    }

    pub fn refresh(&mut self, paths: &[Arc<Path>]) {
        self.others.iter_mut().for_each(|other| *other.get_mut() = None);
        self.current.get_mut().session.refresh(paths);
    }

    pub fn known_paths(&self) -> Vec<Arc<Path>> {
        self.current.lock().session.known_paths()
    }

    pub fn take_query_runs(&self) -> BTreeMap<String, usize> {
        let mut current = self.current.lock();
        current.gather_runs();
        let mut all = std::mem::take(&mut current.runs);
        for other in self.others.iter().filter_map(|other| other.lock().take()) {
            other
                .runs
                .into_iter()
                .chain(other.session.take_query_runs())
                .for_each(|(query, runs)| *all.entry(query).or_default() += runs);
        }
        all
    }
}

/// Cancels the compiles that are running, from any thread.
#[derive(Clone, Default)]
pub struct Brake(Arc<Mutex<FxHashMap<ThreadId, Canceller>>>);

impl Brake {
    pub fn pull(&self) {
        self.0.lock().values().for_each(Canceller::cancel);
    }
}
