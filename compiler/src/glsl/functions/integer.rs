//! Integer dot products, and Intel's integer functions.

use super::row::*;
use crate::spirv::Op::*;

const FACTOR: Parameter = generic(Shapes::VECTOR);
const UNSIGNED: Parameter = FACTOR.with(Component::Unsigned);
const SUM: Parameter = T.with(Component::Widened);
const QUAD: Parameter = numeric(Component::Row, Shape::Width(4));
const UNSIGNED_QUAD: Parameter = vector(U8, 4);

const BYTES: Scalars = Scalars::of(&[I8, U8]);
const SIGNED_BYTE: Scalars = Scalars::of(&[I8]);
const OVER_A_BYTE: Scalars = WORDS.and(Scalars::of(&[I16, U16, I64, U64]));

const DOT: Instruction = by_sign(SDot, UDot);
const DOT_ADD: Instruction = by_sign(SDotAccSat, UDotAccSat);
const MIXED: Instruction = op(SUDot);
const MIXED_ADD: Instruction = op(SUDotAccSat);
/// The signed factor goes first.
const SWAPPED: &[u8] = &[1, 0];
const PACKED: Word = Word::Literal(0);

const DOT_PRODUCT: Family = extension(&[EXT_integer_dot_product]);

builtins! {
    under DOT_PRODUCT.needs(capabilities![DotProduct, DotProductInput4x8Bit]) => {
        dotEXT(QUAD, QUAD) -> SUM for BYTES = DOT;
        dotEXT(QUAD, UNSIGNED_QUAD) -> SUM for SIGNED_BYTE = MIXED;
        dotEXT(UNSIGNED_QUAD, QUAD) -> SUM for SIGNED_BYTE = MIXED.order(SWAPPED);
        dotAccSatEXT(QUAD, QUAD, SUM) -> SUM for BYTES = DOT_ADD;
        dotAccSatEXT(QUAD, UNSIGNED_QUAD, SUM) -> SUM for SIGNED_BYTE = MIXED_ADD;
        dotAccSatEXT(UNSIGNED_QUAD, QUAD, SUM) -> SUM for SIGNED_BYTE = MIXED_ADD.order(SWAPPED);
    }
    under DOT_PRODUCT.needs(capabilities![DotProduct, DotProductInputAll]) => {
        dotEXT(FACTOR, FACTOR) -> SUM for INTEGERS = DOT;
        dotEXT(FACTOR, UNSIGNED) -> SUM for SIGNED = MIXED;
        dotEXT(UNSIGNED, FACTOR) -> SUM for SIGNED = MIXED.order(SWAPPED);
        dotAccSatEXT(FACTOR, FACTOR, SUM) -> SUM for INTEGERS = DOT_ADD;
        dotAccSatEXT(FACTOR, UNSIGNED, SUM) -> SUM for SIGNED = MIXED_ADD;
        dotAccSatEXT(UNSIGNED, FACTOR, SUM) -> SUM for SIGNED = MIXED_ADD.order(SWAPPED);
    }
    under DOT_PRODUCT.needs(capabilities![DotProduct, DotProductInput4x8BitPacked]) => {
        dotPacked4x8EXT(T, T) -> T for WORDS = DOT.last(PACKED);
        dotPacked4x8EXT(INT, UINT) -> INT = MIXED.last(PACKED);
        dotPacked4x8EXT(UINT, INT) -> INT = MIXED.order(SWAPPED).last(PACKED);
        dotPacked4x8AccSatEXT(T, T, T) -> T for WORDS = DOT_ADD.last(PACKED);
        dotPacked4x8AccSatEXT(INT, UINT, INT) -> INT = MIXED_ADD.last(PACKED);
        dotPacked4x8AccSatEXT(UINT, INT, INT) -> INT = MIXED_ADD.order(SWAPPED).last(PACKED);
    }
    under extension(&[INTEL_shader_integer_functions2])
        .needs(capabilities![IntegerFunctions2INTEL]) => {
        countLeadingZeros(each(U32)) -> each(U32) = op(UCountLeadingZerosINTEL);
        countTrailingZeros(each(U32)) -> each(U32) = op(UCountTrailingZerosINTEL);
        absoluteDifference(SHORT, SHORT) -> UNSIGNED for OVER_A_BYTE
            = by_sign(AbsISubINTEL, AbsUSubINTEL);
        addSaturate(SHORT, SHORT) -> SHORT for OVER_A_BYTE = by_sign(IAddSatINTEL, UAddSatINTEL);
        subtractSaturate(SHORT, SHORT) -> SHORT for OVER_A_BYTE
            = by_sign(ISubSatINTEL, USubSatINTEL);
        average(SHORT, SHORT) -> SHORT for OVER_A_BYTE = by_sign(IAverageINTEL, UAverageINTEL);
        averageRounded(SHORT, SHORT) -> SHORT for OVER_A_BYTE
            = by_sign(IAverageRoundedINTEL, UAverageRoundedINTEL);
        multiply32x16(SHORT, SHORT) -> SHORT for WORDS = by_sign(IMul32x16INTEL, UMul32x16INTEL);
    }
}
