//! The compiler's database, which frees little, and is therefore replaced when it has grown.

use super::Config;
use crate::compiler::session::Session;
use crate::disk::Disk;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// Less garbage than this is not worth compiling everything again.
const SMALL_GARBAGE: usize = 8 << 20;

pub struct Sessions {
    config: Config,
    current: Mutex<Current>,
}

struct Current {
    session: Session,
    /// Counts databases, from one.
    generation: u32,
    /// Its size when it had first seen every unit.
    warm_size: Option<usize>,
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
        Session::counting(Arc::new(Disk))
    } else {
        Session::new(Arc::new(Disk))
    }
}

impl Current {
    /// Gives the old database, for the caller to drop once it holds no lock.
    fn replace(&mut self, config: Config) -> Session {
        self.gather_runs();
        self.generation += 1;
        self.warm_size = None;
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
        let current = Current {
            session: fresh(config),
            generation: 1,
            warm_size: None,
            runs: BTreeMap::new(),
        };
        Sessions { config, current: Mutex::new(current) }
    }

    pub fn generation(&self) -> u32 {
        self.current.lock().generation
    }

    pub fn handle(&self) -> Handle {
        let mut current = self.current.lock();
        let _old =
            (current.session.memory() > self.config.memory).then(|| current.replace(self.config));
        let handle = Handle { session: current.session.clone(), generation: current.generation };
        drop(current);
        handle
    }

    /// A handle, unless the database should keep its remaining room for edits.
    pub fn handle_if_roomy(&self) -> Option<Session> {
        let session = &self.current.lock().session;
        (session.memory() < self.config.memory / 4 * 3).then(|| session.clone())
    }

    /// Notes the size of a database that holds what the plan needs.
    pub fn note_warm(&mut self, has_grown: bool) {
        let current = self.current.get_mut();
        if has_grown || current.warm_size.is_none() {
            current.warm_size = Some(current.session.memory());
        }
    }

    /// Starts afresh if edits have added half as much again as the plan needs.
    pub fn drop_garbage(&mut self) {
        let current = self.current.get_mut();
        if current
            .warm_size
            .is_some_and(|warm| current.session.memory() > warm + SMALL_GARBAGE.max(warm / 2))
        {
            current.replace(self.config);
        }
    }

    pub fn refresh(&mut self, paths: &[Arc<Path>]) {
        self.current.get_mut().session.refresh(paths);
    }

    pub fn known_paths(&self) -> Vec<Arc<Path>> {
        self.current.lock().session.known_paths()
    }

    pub fn take_query_runs(&self) -> BTreeMap<String, usize> {
        let mut current = self.current.lock();
        current.gather_runs();
        std::mem::take(&mut current.runs)
    }
}
