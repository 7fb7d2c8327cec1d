//! What a definition stands for.

use super::checker::Checker;
use crate::base::Symbol;
use crate::options::Stage;
use crate::tree::Binding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// A part of the item. A function with the entry point's name leaves that name to its wrapper.
    Part { index: u32, is_entry: bool },
    /// The body of this function, which a template gave.
    Instance(Binding),
    /// The entry point of the module, which calls the function of this name.
    Wrapper {
        name: Symbol,
        stage: Stage,
        /// Calling the function has no effect but its results. It is known only for hull shaders.
        is_pure: bool,
    },
    /// What `Append` calls in the geometry shader that the function of this name is.
    Append(Symbol),
}

impl Checker<'_> {
    pub(super) fn perform(&mut self, task: Task) {
        match task {
            Task::Part { index, .. } => self.whole_part(index),
            Task::Instance(function) => self.instance_body(function),
            Task::Wrapper { name, stage, .. } => self.wrapper(name, stage),
            Task::Append(name) => self.append_function(name),
        }
    }
}
