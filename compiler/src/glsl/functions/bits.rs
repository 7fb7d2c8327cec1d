//! Functions that reinterpret, pack and count bits.

use super::row::*;
use crate::spirv::GlslStd450Op::*;
use crate::types::Precision::{High, Low, Medium};

const SIGNED_GEN: Parameter = GEN.with(Component::Signed);
/// An offset or a count, as wide as the value.
const FIELD: Parameter = T.with(Component::Signed);
const LONG: Parameter = generic(Shapes::LONG_VECTOR);
const UNSIGNED: Scalars = Scalars::of(&[U8, U16, U32, U64]);
const UP_TO_WORDS: Scalars = WORDS.and(Scalars::of(&[I8, U8, I16, U16]));

const fn exact(instruction: Instruction) -> Instruction {
    instruction.style(Style::FULL_PRECISION)
}

const fn unpack(op: GlslStd450Op) -> Instruction {
    exact(std450(op))
}

const GPU_SHADER5: &[Extension] = &[ARB_gpu_shader5, NV_gpu_shader5];
const PACKING: &[Extension] = &[ARB_shading_language_packing, ARB_gpu_shader5, NV_gpu_shader5];
const BIT_ENCODING: &[Extension] = &[ARB_shader_bit_encoding, ARB_gpu_shader5, NV_gpu_shader5];

builtins! {
    under gated(Gate::since(330, 310).or(BIT_ENCODING)) => {
        floatBitsToInt(GEN) -> each(I32) = BITCAST, precision(High);
        floatBitsToUint(GEN) -> each(U32) = BITCAST, precision(High);
        intBitsToFloat(each(I32)) -> GEN = BITCAST, precision(High);
        uintBitsToFloat(each(U32)) -> GEN = BITCAST, precision(High);
    }
    under gated(Gate::since(400, 310).or(PACKING)) => {
        packUnorm2x16(VEC2) -> UINT = std450(PackUnorm2x16), precision(High);
        packUnorm4x8(VEC4) -> UINT = std450(PackUnorm4x8), precision(High);
        packSnorm4x8(VEC4) -> UINT = std450(PackSnorm4x8), precision(High);
        unpackUnorm2x16(UINT) -> VEC2 = unpack(UnpackUnorm2x16), precision(High);
        unpackUnorm4x8(UINT) -> VEC4 = unpack(UnpackUnorm4x8), precision(Medium);
        unpackSnorm4x8(UINT) -> VEC4 = unpack(UnpackSnorm4x8), precision(Medium);
    }
    under gated(Gate::since(420, 310).or(&[ARB_shading_language_packing])) => {
        packSnorm2x16(VEC2) -> UINT = std450(PackSnorm2x16), precision(High);
        packHalf2x16(VEC2) -> UINT = std450(PackHalf2x16), precision(High);
        unpackSnorm2x16(UINT) -> VEC2 = unpack(UnpackSnorm2x16), precision(High);
        unpackHalf2x16(UINT) -> VEC2 = unpack(UnpackHalf2x16), precision(Medium);
    }
    under gated(Gate::desktop(150)) => {
        packDouble2x32(UVEC2) -> scalar(F64) = std450(PackDouble2x32);
        unpackDouble2x32(scalar(F64)) -> UVEC2 = std450(UnpackDouble2x32);
    }
    under gated(Gate::since(400, 310).or(GPU_SHADER5)) => {
        uaddCarry(GEN, GEN, out(GEN)) -> GEN for UNSIGNED
            = exact(op(Op::IAddCarry)).output(Output::Pair), precision(High);
        usubBorrow(GEN, GEN, out(GEN)) -> GEN for UNSIGNED
            = exact(op(Op::ISubBorrow)).output(Output::Pair), precision(High);
        umulExtended(GEN, GEN, out(GEN), out(GEN)) for UNSIGNED
            = exact(op(Op::UMulExtended)).output(Output::Halves);
        imulExtended(GEN, GEN, out(GEN), out(GEN)) for SIGNED
            = exact(op(Op::SMulExtended)).output(Output::Halves);
        bitfieldExtract(GEN, FIELD, FIELD) -> GEN for UP_TO_WORDS
            = by_sign(Op::BitFieldSExtract, Op::BitFieldUExtract), rule(Rule::PrecisionOf(1));
        bitfieldInsert(GEN, GEN, FIELD, FIELD) -> GEN for UP_TO_WORDS
            = op(Op::BitFieldInsert), rule(Rule::PrecisionOf(2));
        bitfieldExtract(LONG, INT, INT) -> LONG for INTEGERS
            = by_sign(Op::BitFieldSExtract, Op::BitFieldUExtract);
        bitfieldInsert(LONG, LONG, INT, INT) -> LONG for INTEGERS = op(Op::BitFieldInsert);
        bitfieldReverse(GEN) -> GEN for INTEGERS = exact(op(Op::BitReverse)), precision(High);
        bitCount(GEN) -> SIGNED_GEN for INTEGERS = op(Op::BitCount), precision(Low);
        findLSB(GEN) -> SIGNED_GEN for INTEGERS = std450(FindILsb), precision(Low);
        findMSB(GEN) -> SIGNED_GEN for INTEGERS
            = exact(Instruction::std450([FindSMsb, FindSMsb, FindUMsb])), precision(Low);
    }
    // The explicit types bring these along. Shaders use some with no more than a storage extension.
    under gated(Gate::since(450, 310).or(EXPLICIT_TYPES)) => {
        doubleBitsToInt64(each(F64)) -> each(I64) = BITCAST;
        int64BitsToDouble(each(I64)) -> each(F64) = BITCAST;
        doubleBitsToUint64(each(F64)) -> each(U64) = BITCAST;
        uint64BitsToDouble(each(U64)) -> each(F64) = BITCAST;
        float16BitsToInt16(each(F16)) -> each(I16) = BITCAST;
        int16BitsToFloat16(each(I16)) -> each(F16) = BITCAST;
        float16BitsToUint16(each(F16)) -> each(U16) = BITCAST;
        uint16BitsToFloat16(each(U16)) -> each(F16) = BITCAST;
        halfBitsToInt16(each(F16)) -> each(I16) = BITCAST;
        int16BitsToHalf(each(I16)) -> each(F16) = BITCAST;
        halfBitsToUint16(each(F16)) -> each(U16) = BITCAST;
        uint16BitsToHalf(each(U16)) -> each(F16) = BITCAST;
        packFloat2x16(vector(F16, 2)) -> scalar(U32) = BITCAST;
        unpackFloat2x16(scalar(U32)) -> vector(F16, 2) = BITCAST;
        packInt2x16(vector(I16, 2)) -> scalar(I32) = BITCAST;
        unpackInt2x16(scalar(I32)) -> vector(I16, 2) = BITCAST;
        packUint2x16(vector(U16, 2)) -> scalar(U32) = BITCAST;
        unpackUint2x16(scalar(U32)) -> vector(U16, 2) = BITCAST;
        packInt4x16(vector(I16, 4)) -> scalar(I64) = BITCAST;
        unpackInt4x16(scalar(I64)) -> vector(I16, 4) = BITCAST;
        packUint4x16(vector(U16, 4)) -> scalar(U64) = BITCAST;
        unpackUint4x16(scalar(U64)) -> vector(U16, 4) = BITCAST;
        packInt2x32(vector(I32, 2)) -> scalar(I64) = BITCAST;
        unpackInt2x32(scalar(I64)) -> vector(I32, 2) = BITCAST;
        packUint2x32(vector(U32, 2)) -> scalar(U64) = BITCAST;
        unpackUint2x32(scalar(U64)) -> vector(U32, 2) = BITCAST;
        pack16(vector(I8, 2)) -> scalar(I16) = BITCAST;
        pack16(vector(U8, 2)) -> scalar(U16) = BITCAST;
        pack32(vector(I8, 4)) -> scalar(I32) = BITCAST;
        pack32(vector(U8, 4)) -> scalar(U32) = BITCAST;
        pack32(vector(I16, 2)) -> scalar(I32) = BITCAST;
        pack32(vector(U16, 2)) -> scalar(U32) = BITCAST;
        pack64(vector(I16, 4)) -> scalar(I64) = BITCAST;
        pack64(vector(U16, 4)) -> scalar(U64) = BITCAST;
        pack64(vector(I32, 2)) -> scalar(I64) = BITCAST;
        pack64(vector(U32, 2)) -> scalar(U64) = BITCAST;
        unpack8(scalar(I16)) -> vector(I8, 2) = BITCAST;
        unpack8(scalar(U16)) -> vector(U8, 2) = BITCAST;
        unpack8(scalar(I32)) -> vector(I8, 4) = BITCAST;
        unpack8(scalar(U32)) -> vector(U8, 4) = BITCAST;
        unpack16(scalar(I32)) -> vector(I16, 2) = BITCAST;
        unpack16(scalar(U32)) -> vector(U16, 2) = BITCAST;
        unpack16(scalar(I64)) -> vector(I16, 4) = BITCAST;
        unpack16(scalar(U64)) -> vector(U16, 4) = BITCAST;
        unpack32(scalar(I64)) -> vector(I32, 2) = BITCAST;
        unpack32(scalar(U64)) -> vector(U32, 2) = BITCAST;
    }
}

const EXPLICIT_TYPES: &[Extension] = &[
    EXT_shader_explicit_arithmetic_types,
    ARB_gpu_shader_int64,
    AMD_gpu_shader_half_float,
    AMD_gpu_shader_int16,
    NV_gpu_shader5,
];
