//! The part of a declaration that its semantic and its `vk::` attributes give.

use super::words::Words;
use crate::base::{Id, Symbol};
use crate::spirv::BuiltIn;
use crate::tree::SpirvInstruction;
use crate::types::Flags;

/// What a declaration says in case it becomes an input or output of the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Io {
    pub words: Words,
    pub semantic: Option<Symbol>,
    pub location: Option<u32>,
    /// The source of dual-source blending.
    pub index: Option<u32>,
    pub builtin: Option<BuiltIn>,
    /// Of a function's result: a bit for each row of [`PIXEL_MODES`](super::semantics::PIXEL_MODES).
    pub pixel_modes: u16,
    /// Of a function's result: the instruction that the function is.
    pub instruction: Option<Id<SpirvInstruction>>,
    /// Of such a function's parameter: `BY_REFERENCE` or `LITERAL`.
    pub passing: Flags,
}
