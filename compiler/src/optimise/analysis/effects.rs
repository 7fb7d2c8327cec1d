//! What each instruction may do besides giving its result. An opcode that is not listed may do
//! anything, so it is never removed, merged or moved.

use crate::ir::{Function, Operand, Value};
use crate::optimise::context::Context;
use crate::spirv::{GlslStd450Op, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A function of its operands that is safe to run where the source would not have.
    Pure,
    /// A function of its operands that is not safe, or not cheap, to run unasked.
    Guarded,
    /// Reads what may change, or looks at other invocations: it stays in place, but goes if unused.
    Pinned,
    Load,
    Store,
    Phi,
    /// A debug line.
    Line,
    /// A merge instruction, or a terminator that stays within the function.
    Branch,
    Unknown,
}

/// Runs of opcodes, first and last. A later row overrides an earlier one.
const EFFECTS: [(Op, Op, Effect); 29] = [
    (Op::Undef, Op::Undef, Effect::Guarded),
    (Op::Line, Op::Line, Effect::Line),
    (Op::NoLine, Op::NoLine, Effect::Line),
    (Op::Variable, Op::ImageTexelPointer, Effect::Pinned),
    (Op::Load, Op::Load, Effect::Load),
    (Op::Store, Op::Store, Effect::Store),
    (Op::AccessChain, Op::InBoundsAccessChain, Effect::Guarded),
    (Op::ArrayLength, Op::ArrayLength, Effect::Guarded),
    (Op::VectorExtractDynamic, Op::VectorInsertDynamic, Effect::Guarded),
    (Op::VectorShuffle, Op::Transpose, Effect::Pure),
    (Op::SampledImage, Op::ImageRead, Effect::Pinned),
    (Op::Image, Op::ImageQuerySamples, Effect::Pinned),
    (Op::ImageQuerySizeLod, Op::ImageQuerySize, Effect::Guarded),
    (Op::ConvertFToU, Op::BitCount, Effect::Pure),
    (Op::ConvertFToU, Op::ConvertFToS, Effect::Guarded),
    (Op::UDiv, Op::SDiv, Effect::Guarded),
    (Op::UMod, Op::SMod, Effect::Guarded),
    (Op::DPdx, Op::FwidthCoarse, Effect::Pinned),
    (Op::Phi, Op::Phi, Effect::Phi),
    (Op::LoopMerge, Op::Switch, Effect::Branch),
    (Op::Unreachable, Op::Unreachable, Effect::Branch),
    (Op::ImageSparseSampleImplicitLod, Op::ImageSparseTexelsResident, Effect::Pinned),
    (Op::ImageSparseRead, Op::ImageSparseRead, Effect::Pinned),
    (Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap, Effect::Pinned),
    (Op::CopyLogical, Op::CopyLogical, Effect::Guarded),
    (Op::SDot, Op::SUDotAccSat, Effect::Pure),
    (Op::CooperativeMatrixMulAddKHR, Op::CooperativeMatrixMulAddKHR, Effect::Pinned),
    (Op::CooperativeMatrixLengthKHR, Op::CooperativeMatrixLengthKHR, Effect::Guarded),
    (Op::CreateTensorLayoutNV, Op::TensorViewSetStrideNV, Effect::Pinned),
];

/// The effect of each opcode up to the last that is listed.
static BY_OPCODE: [Effect; Op::TensorViewSetStrideNV as usize + 1] = {
    let mut table = [Effect::Unknown; _];
    let mut row = 0;
    while row < EFFECTS.len() {
        let (first, last, effect) = EFFECTS[row];
        let mut opcode = first as usize;
        while opcode <= last as usize {
            table[opcode] = effect;
            opcode += 1;
        }
        row += 1;
    }
    table
};

impl Effect {
    #[inline]
    pub fn of(cx: &Context, function: &Function, value: Value) -> Effect {
        let op = function.insts[value].op;
        if op == Op::ExtInst {
            return Effect::of_extended(cx, function.operands(value));
        }
        BY_OPCODE.get(usize::from(op.0)).copied().unwrap_or(Effect::Unknown)
    }

    fn of_extended(cx: &Context, operands: &[Operand]) -> Effect {
        use GlslStd450Op::*;
        let number = operands[1].as_literal().filter(|_| operands[0] == cx.standard_set.into());
        match number.and_then(GlslStd450Op::from_u32) {
            None | Some(Modf | Frexp) => Effect::Unknown,
            Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) => {
                Effect::Pinned
            }
            Some(FAbs | SAbs | FMin | UMin | SMin | FMax | UMax | SMax | Floor | Fma) => {
                Effect::Pure
            }
            Some(_) => Effect::Guarded,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opcodes are not numbered by kind, so a run can take in a stranger.
    #[test]
    fn whatever_may_be_removed_has_a_result() {
        for (opcode, effect) in (0..).zip(BY_OPCODE) {
            let grammar = rspirv::grammar::INSTRUCTION_TABLE.lookup_opcode(opcode);
            if let (Some(grammar), Effect::Pure | Effect::Guarded | Effect::Pinned) =
                (grammar, effect)
            {
                let first = grammar.operands.first().map(|operand| operand.kind);
                assert_eq!(
                    first,
                    Some(rspirv::grammar::OperandKind::IdResultType),
                    "{}",
                    grammar.opname
                );
            }
        }
    }
}
