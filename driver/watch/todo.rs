//! Decides what events call for.

use super::inbox::Changes;
use super::tracker::Tracker;
use crate::project::Footprint;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Todo {
    pub replan: bool,
    /// Any input may have changed, not only those to `reread`.
    pub doubts_inputs: bool,
    pub doubts_outputs: bool,
    /// Outputs that could not be written are to be tried again.
    pub retry: bool,
    pub reread: Vec<Arc<Path>>,
    /// Changes to the project itself, which no unit's cause will name.
    pub changed: Vec<PathBuf>,
}

impl Todo {
    pub fn everything() -> Todo {
        Todo { replan: true, doubts_inputs: true, doubts_outputs: true, ..Todo::default() }
    }

    pub fn is_empty(&self) -> bool {
        !(self.replan || self.doubts_inputs || self.doubts_outputs || self.retry)
            && self.reread.is_empty()
    }

    /// Also has `tracker` forget what the changes have outdated.
    pub fn after(changes: Changes, tracker: &mut Tracker, footprint: &Footprint) -> Todo {
        let mut todo = Todo::default();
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
                    || inputs
                        .iter()
                        .any(|input| footprint.files.iter().any(|file| **file == **input))
                    || finder.is_some_and(|finder| finder.is_outdated_by(&path));
                // Only the removal of a module gets this far.
                todo.doubts_outputs |= path.extension().is_some_and(|extension| extension == "spv");
                todo.replan |= changes_plan;
                todo.changed.extend(changes_plan.then_some(path));
            }
        }
        todo.reread.iter().for_each(|path| tracker.forget_file(path));
        todo.changed.sort_unstable();
        if moved_folders.is_empty() {
            return todo;
        }
        tracker.forget_folders(&moved_folders);
        Todo { changed: todo.changed, ..Todo::everything() }
    }
}
