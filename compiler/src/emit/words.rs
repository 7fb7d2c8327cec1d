//! The binary form of instructions.

use crate::ir::Decoration;
use crate::spirv::{Op, Opcode, string_words};

/// SPIR-V's limits on one `OpSwitch`, and on any instruction.
pub const MAX_LABELS: usize = 16_383;
pub const MAX_OPERANDS: usize = 65_532;

#[inline]
pub fn header(op: impl Into<Opcode>, operand_words: usize) -> u32 {
    (operand_words as u32 + 1) << 16 | u32::from(op.into().0)
}

/// The instruction that states a decoration, and its words between the target and the operands.
pub fn decoration_head(decoration: &Decoration) -> (u32, impl Iterator<Item = u32> + use<>) {
    let has_ids = decoration.operands.iter().any(|operand| operand.as_global().is_some());
    let op = match (decoration.member.is_some(), has_ids, decoration.is_string) {
        (false, true, _) => Op::DecorateId,
        (false, _, true) => Op::DecorateString,
        (false, ..) => Op::Decorate,
        (true, true, _) => Op::MemberDecorateIdEXT,
        (true, _, true) => Op::MemberDecorateString,
        (true, ..) => Op::MemberDecorate,
    };
    let words = 2 + usize::from(decoration.member.is_some()) + decoration.operands.len();
    (header(op, words), decoration.member.into_iter().chain([decoration.kind]))
}

pub fn instruction(
    out: &mut Vec<u32>,
    op: impl Into<Opcode>,
    words: impl IntoIterator<Item = u32>,
) {
    let start = out.len();
    out.push(0);
    out.extend(words);
    out[start] = header(op, out.len() - start - 1);
}

/// An instruction whose last operand is a string.
#[inline]
pub fn with_string<const N: usize>(out: &mut Vec<u32>, op: Op, first: [u32; N], text: &str) {
    out.reserve(2 + N + text.len() / 4);
    out.push(header(op, N + 1 + text.len() / 4));
    out.extend(first);
    string_words(text).for_each(|word| out.push(word));
}
