//! Facts about SPIR-V. Opcodes and capabilities are open numbers, since shaders can name ones that
//! are newer than any grammar.

pub mod grammar;
pub mod versions;

pub use rspirv::spirv::{
    BuiltIn, Capability, Decoration as DecorationKind, ExecutionMode, ExecutionModel, GlslStd450Op,
    ImageFormat, Op, StorageClass,
};

use crate::base::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opcode(pub u16);

impl Opcode {
    pub const fn of(op: Op) -> Opcode {
        Opcode(op as u16)
    }

    /// The opcode to match on; [`Op::Nop`] for one that rspirv does not know.
    #[inline]
    pub fn known(self) -> Op {
        Op::from_u32(self.0.into()).unwrap_or(Op::Nop)
    }
}

impl From<Op> for Opcode {
    fn from(op: Op) -> Opcode {
        Opcode::of(op)
    }
}

impl PartialEq<Op> for Opcode {
    fn eq(&self, op: &Op) -> bool {
        self.0 == *op as u16
    }
}

/// Something that a module must declare before it may use a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// Brings its own extension along, where the target's version needs one.
    Capability(u32),
    Extension(&'static str),
    /// An extension that the shader spelled out.
    NamedExtension(Symbol),
    /// An execution mode with no operands, such as `DepthReplacing`.
    Mode(u32),
}

impl Need {
    pub const fn capability(capability: Capability) -> Need {
        Need::Capability(capability as u32)
    }
}

/// What the decorations need that say what an HLSL source declared.
pub const HLSL_FUNCTIONALITY: Need = Need::Extension("SPV_GOOGLE_hlsl_functionality1");

impl From<Capability> for Need {
    fn from(capability: Capability) -> Need {
        Need::capability(capability)
    }
}

/// The longest string that is put in one instruction, which has at most 65,535 words.
pub const MAX_STRING_BYTES: usize = 4 * 65_000;

/// A text in pieces that each fit in an instruction; at least one.
pub fn string_pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (piece, later) = rest?.split_at(rest?.floor_char_boundary(MAX_STRING_BYTES));
        rest = Some(later).filter(|later| !later.is_empty());
        Some(piece)
    })
}

/// A literal string as instruction words: UTF-8, with a terminator, padded with zeros.
pub fn string_words(text: &str) -> impl Iterator<Item = u32> {
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    whole.iter().copied().chain([last]).map(u32::from_le_bytes)
}
