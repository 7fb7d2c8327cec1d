//! Lets interactive requests go ahead of builds, without letting them starve one.

use parking_lot::{Condvar, Mutex};
use std::time::Duration;

/// The longest that a worker stands aside, since it holds units that no other can take.
const PATIENCE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Priority {
    interactive: Mutex<usize>,
    eased: Condvar,
}

/// Counts as an interactive request while it lives.
pub struct Urgent<'a>(&'a Priority);

impl Priority {
    pub fn urgent(&self) -> Urgent<'_> {
        *self.interactive.lock() += 1;
        Urgent(self)
    }

    /// For a build's workers, between units: one waits for each interactive request, but never the
    /// first of its pool.
    pub fn give_way(&self) {
        if let Some(worker @ 1..) = rayon::current_thread_index() {
            let is_needed = |interactive: &mut usize| *interactive >= worker;
            self.eased.wait_while_for(&mut self.interactive.lock(), is_needed, PATIENCE);
        }
    }
}

impl Drop for Urgent<'_> {
    fn drop(&mut self) {
        *self.0.interactive.lock() -= 1;
        self.0.eased.notify_all();
    }
}
