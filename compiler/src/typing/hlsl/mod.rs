//! HLSL's typing rules.
//!
//! They give the same typed tree as GLSL's. What that tree lacks is spelled out here: operations on
//! matrices by row, stores to texels, and an entry point that copies its inputs and outputs.

mod access;
mod call;
mod checker;
mod conversion;
mod declare;
mod entry;
mod expression;
mod operator;
mod place;
mod problems;
mod resource;
mod statement;
mod value;

pub use checker::{check, entity_of};
pub use entry::{bare_pipeline, patch_function, stream_of};

use crate::base::Symbol;
use crate::options::{HlslOptions, Stage};

/// The state of a unit that changes what a definition means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub options: HlslOptions,
    /// What `#pragma pack_matrix` has made the default.
    pub row_major: bool,
    pub task: Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// A part of the item. A function with the entry point's name leaves that name to its wrapper.
    Part { index: u32, is_entry: bool },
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
