//! The functions of `bfloat16_t` and of the floats of eight bits or fewer.

use super::row::*;
use crate::spirv::grammar::newer::{BITCAST_EXTRACT_EXT, capability};

const EXTRACT: Instruction =
    newer(BITCAST_EXTRACT_EXT).needs(&[Need::Capability(capability::BITCAST_EXTRACT_EXT)]);

builtins! {
    under extension(&[EXT_bfloat16]) => {
        bfloat16BitsToIntEXT(each(BFloat16)) -> each(I16) = BITCAST;
        bfloat16BitsToUintEXT(each(BFloat16)) -> each(U16) = BITCAST;
        intBitsToBFloat16EXT(each(I16)) -> each(BFloat16) = BITCAST;
        uintBitsToBFloat16EXT(each(U16)) -> each(BFloat16) = BITCAST;
    }
    under extension(&[EXT_float_e5m2]) => {
        floate5m2BitsToIntEXT(each(E5M2)) -> each(I8) = BITCAST;
        floate5m2BitsToUintEXT(each(E5M2)) -> each(U8) = BITCAST;
        intBitsToFloate5m2EXT(each(I8)) -> each(E5M2) = BITCAST;
        uintBitsToFloate5m2EXT(each(U8)) -> each(E5M2) = BITCAST;
    }
    under extension(&[EXT_float_e4m3]) => {
        floate4m3BitsToIntEXT(each(E4M3)) -> each(I8) = BITCAST;
        floate4m3BitsToUintEXT(each(E4M3)) -> each(U8) = BITCAST;
        intBitsToFloate4m3EXT(each(I8)) -> each(E4M3) = BITCAST;
        uintBitsToFloate4m3EXT(each(U8)) -> each(E4M3) = BITCAST;
    }
    under extension(&[EXT_float_e5m2, EXT_float_e4m3]) => {
        saturatedConvertEXT(out(ANY), ANY)
            = op(Op::FConvert).stored(0).style(Style::SATURATES), rule(Rule::SaturatedConvert);
    }
    under extension(&[EXT_float_ue8m0]) => {
        floatue8m0BitsToIntEXT(each(UE8M0)) -> each(I8) = BITCAST;
        floatue8m0BitsToUintEXT(each(UE8M0)) -> each(U8) = BITCAST;
        intBitsToFloatue8m0EXT(each(I8)) -> each(UE8M0) = BITCAST;
        uintBitsToFloatue8m0EXT(each(U8)) -> each(UE8M0) = BITCAST;
    }
    under extension(&[EXT_float_mxint8]) => {
        floatmxint8BitsToIntEXT(each(MxInt8)) -> each(I8) = BITCAST;
        floatmxint8BitsToUintEXT(each(MxInt8)) -> each(U8) = BITCAST;
        intBitsToFloatmxint8EXT(each(I8)) -> each(MxInt8) = BITCAST;
        uintBitsToFloatmxint8EXT(each(U8)) -> each(MxInt8) = BITCAST;
    }
    under extension(&[EXT_float_e2m1]) => {
        packFloat2xfe2m1EXT(vector(E2M1, 2)) -> scalar(U8) = BITCAST;
        unpackFloat2xfe2m1EXT(scalar(U8)) -> vector(E2M1, 2) = BITCAST;
        packFloat4xfe2m1EXT(vector(E2M1, 4)) -> scalar(U16) = BITCAST;
        unpackFloat4xfe2m1EXT(scalar(U16)) -> vector(E2M1, 4) = BITCAST;
        packFloat8xfe2m1EXT(vector(E2M1, 8)) -> UINT = BITCAST;
        unpackFloat8xfe2m1EXT(UINT) -> vector(E2M1, 8) = BITCAST;
        packFloat16xfe2m1EXT(vector(E2M1, 16)) -> UVEC2 = BITCAST;
        unpackFloat16xfe2m1EXT(UVEC2) -> vector(E2M1, 16) = BITCAST;
        bitcastExtractfe2m1EXT(each(U8), UINT) -> each(E2M1) = EXTRACT;
    }
    under extension(&[EXT_float_e2m3]) => {
        packFloat4xfe2m3EXT(vector(E2M3, 4)) -> vector(U8, 3) = BITCAST;
        unpackFloat4xfe2m3EXT(vector(U8, 3)) -> vector(E2M3, 4) = BITCAST;
        packFloat8xfe2m3EXT(vector(E2M3, 8)) -> vector(U16, 3) = BITCAST;
        unpackFloat8xfe2m3EXT(vector(U16, 3)) -> vector(E2M3, 8) = BITCAST;
        packFloat16xfe2m3EXT(vector(E2M3, 16)) -> vector(U32, 3) = BITCAST;
        unpackFloat16xfe2m3EXT(vector(U32, 3)) -> vector(E2M3, 16) = BITCAST;
        bitcastExtractfe2m3EXT(each(U8), UINT) -> each(E2M3) = EXTRACT;
    }
    under extension(&[EXT_float_e3m2]) => {
        packFloat4xfe3m2EXT(vector(E3M2, 4)) -> vector(U8, 3) = BITCAST;
        unpackFloat4xfe3m2EXT(vector(U8, 3)) -> vector(E3M2, 4) = BITCAST;
        packFloat8xfe3m2EXT(vector(E3M2, 8)) -> vector(U16, 3) = BITCAST;
        unpackFloat8xfe3m2EXT(vector(U16, 3)) -> vector(E3M2, 8) = BITCAST;
        packFloat16xfe3m2EXT(vector(E3M2, 16)) -> vector(U32, 3) = BITCAST;
        unpackFloat16xfe3m2EXT(vector(U32, 3)) -> vector(E3M2, 16) = BITCAST;
        bitcastExtractfe3m2EXT(each(U8), UINT) -> each(E3M2) = EXTRACT;
    }
}
