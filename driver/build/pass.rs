//! What one run over the stale units tells while it goes, and gives when it ends.

use super::Finding;
use crate::compiler::session::Compiled;
use crate::plan::Unit;

/// What to tell people when [`Observer::waits`].
pub const WAITING: &str = "Waiting for another build of this project to finish.";

/// Follows a pass, from any thread.
pub trait Observer: Sync {
    /// Another process is writing the same outputs, and goes first.
    fn waits(&self) {}
    fn begin(&self, _units: usize) {}
    /// A unit was compiled, with or without errors, and its files are written.
    fn built(&self, _unit: &Unit, _compiled: &Compiled) {}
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
    pub(super) has_written_bundles: bool,
}

impl Pass {
    pub fn has_done_anything(&self) -> bool {
        self.work.compiled + self.work.removed > 0 || self.has_written_bundles
    }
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

impl Work {
    pub(super) fn of(compiled: &Compiled) -> Work {
        let files = compiled.dependencies.iter().filter(|file| file.fingerprint.is_some()).count();
        Work { compiled: 1, files, items: compiled.items, ..Work::default() }
    }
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
