//! Built-in operations, as every source language hands them to lowering.
//!
//! Most are one SPIR-V instruction, described by an [`Instruction`] in a language's constant table.
//! Arguments are always evaluated in the order in which they stand.

pub mod fold;
mod image;
mod instruction;

pub use image::{ImageArguments, ImageCall, ImageOp};
pub use instruction::{Instruction, InstructionSet, Output, Style, Word};
pub use rspirv::spirv::{GroupOperation, MemorySemantics, Scope};

use super::Signature;
use crate::base::Id;

/// A built-in operation, with all that lowering needs to know besides its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Instruction(&'static Instruction),
    /// A function that the shader declares to be an instruction.
    Declared(Id<Signature>),
    Image(ImageCall),
    /// The place, the data, and optionally a scope with storage classes and semantics, all known.
    Atomic(AtomicOp),
    Barrier(Barrier),
    Transfer(Transfer),
    /// The first 64 bits of a subgroup ballot, as one integer.
    Ballot64,
    /// Ends the dispatch with a format string and its values.
    Abort,
    /// `discard`, as a part of an expression.
    Discard,
}

impl Intrinsic {
    /// Whether arguments with no precision take that of the operation.
    pub fn shares_precision(self) -> bool {
        matches!(self, Intrinsic::Instruction(it) if !it.style.contains(Style::FULL_PRECISION))
    }

    /// Whether it may write to a place that is one of its arguments.
    pub fn writes_arguments(self) -> bool {
        match self {
            Intrinsic::Instruction(it) => it.output != Output::Returned || it.pointers != 0,
            Intrinsic::Image(call) => call.arguments.contains(ImageArguments::RESULT),
            Intrinsic::Declared(_) | Intrinsic::Atomic(_) | Intrinsic::Transfer(_) => true,
            Intrinsic::Barrier(_) | Intrinsic::Ballot64 | Intrinsic::Abort | Intrinsic::Discard => {
                false
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Add,
    Subtract,
    Min,
    Max,
    /// These take the bits as signed, whatever their type.
    SignedMin,
    SignedMax,
    And,
    Or,
    Xor,
    Exchange,
    /// The comparator comes before the value, and there are two pairs of semantics.
    CompareExchange,
    Load,
    Store,
    Increment,
    /// Alone among these, it gives the new value.
    Decrement,
}

impl AtomicOp {
    /// How many values follow the place.
    pub const fn data_count(self) -> usize {
        match self {
            AtomicOp::Load | AtomicOp::Increment | AtomicOp::Decrement => 0,
            AtomicOp::CompareExchange => 2,
            _ => 1,
        }
    }

    /// How many arguments an explicit scope and its semantics take.
    pub const fn semantics_count(self) -> usize {
        if matches!(self, AtomicOp::CompareExchange) { 5 } else { 3 }
    }
}

/// Arguments, if there are any, take the place of `scope` and `semantics`: the execution scope
/// (except for a memory barrier), the memory scope, storage classes and semantics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub kind: BarrierKind,
    pub scope: Scope,
    pub semantics: MemorySemantics,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BarrierKind {
    Memory,
    Control,
    Arrive,
    Wait,
}

/// Moves a cooperative matrix or vector, the first argument, from or to the array that is the
/// second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub addressing: Addressing,
    pub stores: bool,
}

/// What the other arguments of a [`Transfer`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// The index of the first element, a stride and a layout.
    Strided,
    /// The index of the first element, a tensor layout, then perhaps a view and functions that decode.
    Tensor,
    /// An offset in bytes.
    Offset,
}
