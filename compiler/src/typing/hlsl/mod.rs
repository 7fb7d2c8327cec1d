//! HLSL's typing rules.
//!
//! They give the same typed tree as GLSL's. What that tree lacks is spelled out here: operations on
//! matrices by row, stores to texels, and an entry point that copies its inputs and outputs.

mod access;
mod bit_field;
mod call;
mod checker;
mod conversion;
mod declare;
pub mod entry;
mod expression;
mod initializer;
mod literal;
mod logic;
mod lookup;
mod operator;
mod place;
mod problems;
mod resource;
mod statement;
mod task;
mod template;
mod value;

pub use checker::check;
pub use task::Task;

use crate::base::Id;
use crate::hlsl::template::Known;
use crate::options::HlslOptions;

/// The state of a unit that changes what a definition means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub options: HlslOptions,
    /// What `#pragma pack_matrix` has made the default.
    pub row_major: bool,
    /// What the parser was told of the item's names.
    pub known: Option<Id<Known>>,
    pub task: Task,
}
