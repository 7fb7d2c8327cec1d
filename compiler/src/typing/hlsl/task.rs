//! What a definition stands for.

use super::checker::Checker;
use super::entry::Wrapper;
use crate::base::Symbol;
use crate::tree::Binding;
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// A part of the item. A function with the entry point's name leaves that name to its wrapper.
    Part { index: u32, is_entry: bool },
    /// The body of this function, which a template gave.
    Instance(Binding),
    /// The entry point of the module, which calls a function of the source.
    Wrapper(Wrapper),
    /// What `Append` calls with vertices of this type, in the geometry shader of this name.
    Append(Symbol, Type),
}

impl Checker<'_> {
    pub(super) fn perform(&mut self, task: Task) {
        match task {
            Task::Part { index, .. } => self.whole_part(index),
            Task::Instance(function) => self.instance_body(function),
            Task::Wrapper(wrapper) => self.wrapper(wrapper),
            Task::Append(name, vertex) => self.append_function(name, vertex),
        }
    }
}
