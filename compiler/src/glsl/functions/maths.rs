//! Trigonometric, exponential, common, geometric, matrix and relational functions.

use super::row::*;
use crate::spirv::GlslStd450Op::*;
use crate::types::Precision::High;

/// For the functions that cooperative vectors have too.
const WIDE: Parameter = generic(VECTORS.union(Shapes::SCALAR).union(Shapes::COOPERATIVE_VECTOR));
const MAT: Parameter = generic(Shapes::SQUARE.union(Shapes::OBLONG));
const SQUARE: Parameter = generic(Shapes::SQUARE);
const TRANSPOSED: Parameter = numeric(Component::Row, Shape::Transposed);
const ANY_VECTOR: Parameter = numeric(Component::Row, Shape::AnyVector);
const OUTER: Parameter = numeric(Component::Row, Shape::Outer);
const T3: Parameter = numeric(Component::Row, Shape::Width(3));
const BVEC: Parameter = VEC.with(Component::Fixed(Bool));

const SIGNED_NUMBERS: Scalars = FLOATS.and(SIGNED);
const BFLOAT: Scalars = Scalars::of(&[BFloat16]);

const MIN: Instruction = Instruction::std450([FMin, SMin, UMin]);
const MAX: Instruction = Instruction::std450([FMax, SMax, UMax]);
const CLAMP: Instruction = Instruction::std450([FClamp, SClamp, UClamp]);
const SELECT: Instruction = op(Op::Select).order(&[2, 1, 0]);
const FREXP: Instruction = std450(FrexpStruct).output(Output::Pair).style(Style::FULL_PRECISION);
const LDEXP: Instruction = std450(Ldexp).style(Style::FULL_PRECISION);
const EQUAL: Instruction =
    Instruction::core([Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual]);
const NOT_EQUAL: Instruction =
    Instruction::core([Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual]);

const GPU_SHADER5: &[Extension] =
    &[ARB_gpu_shader5, NV_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5, ARB_gpu_shader_fp64];

builtins! {
    under gated(Gate::ALWAYS) => {
        radians(GEN) -> GEN for UP_TO_SINGLE = std450(Radians);
        degrees(GEN) -> GEN for UP_TO_SINGLE = std450(Degrees);
        sin(GEN) -> GEN for UP_TO_SINGLE = std450(Sin);
        cos(GEN) -> GEN for UP_TO_SINGLE = std450(Cos);
        tan(GEN) -> GEN for UP_TO_SINGLE = std450(Tan);
        asin(GEN) -> GEN for UP_TO_SINGLE = std450(Asin);
        acos(GEN) -> GEN for UP_TO_SINGLE = std450(Acos);
        atan(WIDE) -> WIDE for UP_TO_SINGLE = std450(Atan);
        sinh(GEN) -> GEN for UP_TO_SINGLE = std450(Sinh);
        cosh(GEN) -> GEN for UP_TO_SINGLE = std450(Cosh);
        tanh(WIDE) -> WIDE for UP_TO_SINGLE = std450(Tanh);
        asinh(GEN) -> GEN for UP_TO_SINGLE = std450(Asinh);
        acosh(GEN) -> GEN for UP_TO_SINGLE = std450(Acosh);
        atanh(GEN) -> GEN for UP_TO_SINGLE = std450(Atanh);
        exp(WIDE) -> WIDE for UP_TO_SINGLE = std450(Exp);
        log(WIDE) -> WIDE for UP_TO_SINGLE = std450(Log);
        exp2(GEN) -> GEN for UP_TO_SINGLE = std450(Exp2);
        log2(GEN) -> GEN for UP_TO_SINGLE = std450(Log2);
        atan(GEN, GEN) -> GEN for UP_TO_SINGLE = std450(Atan2);
        pow(GEN, GEN) -> GEN for UP_TO_SINGLE = std450(Pow);
        inversesqrt(GEN) -> GEN for FLOATS = std450(InverseSqrt);
        sqrt(GEN) -> GEN for FLOATS = std450(Sqrt);
        floor(GEN) -> GEN for FLOATS = std450(Floor);
        trunc(GEN) -> GEN for FLOATS = std450(Trunc);
        round(GEN) -> GEN for FLOATS = std450(Round);
        roundEven(GEN) -> GEN for FLOATS = std450(RoundEven);
        ceil(GEN) -> GEN for FLOATS = std450(Ceil);
        fract(GEN) -> GEN for FLOATS = std450(Fract);

        abs(GEN) -> GEN for SIGNED_NUMBERS = Instruction::std450([FAbs, SAbs, SAbs]);
        sign(GEN) -> GEN for SIGNED_NUMBERS = Instruction::std450([FSign, SSign, SSign]);
        mod(GEN, GEN) -> GEN for FLOATS = op(Op::FMod);
        mod(VEC, T) -> VEC for FLOATS = op(Op::FMod).style(Style::SPLAT);
        modf(GEN, out(GEN)) -> GEN for FLOATS = std450(ModfStruct).output(Output::Pair);
        min(WIDE, WIDE) -> WIDE for NUMBERS = MIN;
        min(VEC, T) -> VEC for NUMBERS = MIN.style(Style::SPLAT);
        max(WIDE, WIDE) -> WIDE for NUMBERS = MAX;
        max(VEC, T) -> VEC for NUMBERS = MAX.style(Style::SPLAT);
        clamp(WIDE, WIDE, WIDE) -> WIDE for NUMBERS = CLAMP;
        clamp(VEC, T, T) -> VEC for NUMBERS = CLAMP.style(Style::SPLAT);
        mix(GEN, GEN, GEN) -> GEN for FLOATS = std450(FMix);
        mix(VEC, VEC, T) -> VEC for FLOATS = std450(FMix).style(Style::SPLAT);
        mix(GEN, GEN, each(Bool)) -> GEN for FLOATS = SELECT;
        step(WIDE, WIDE) -> WIDE for FLOATS = std450(Step);
        step(T, VEC) -> VEC for FLOATS = std450(Step).style(Style::SPLAT);
        smoothstep(GEN, GEN, GEN) -> GEN for FLOATS = std450(SmoothStep);
        smoothstep(T, T, VEC) -> VEC for FLOATS = std450(SmoothStep).style(Style::SPLAT);
        isnan(GEN) -> each(Bool) for FLOATS = op(Op::IsNan);
        isinf(GEN) -> each(Bool) for FLOATS = op(Op::IsInf);

        length(GEN) -> T for FLOATS = std450(Length);
        distance(GEN, GEN) -> T for FLOATS = std450(Distance);
        dot(VEC, VEC) -> T for FLOATS = op(Op::Dot);
        dot(T, T) -> T for FLOATS = op(Op::FMul);
        cross(T3, T3) -> T3 for FLOATS = std450(Cross);
        normalize(GEN) -> GEN for FLOATS = std450(Normalize);
        faceforward(GEN, GEN, GEN) -> GEN for FLOATS = std450(FaceForward);
        reflect(GEN, GEN) -> GEN for FLOATS = std450(Reflect);
        refract(GEN, GEN, T) -> GEN for FLOATS = std450(Refract);

        matrixCompMult(MAT, MAT) -> MAT for FLOATS = op(Op::FMul).style(Style::BY_PART);
        outerProduct(ANY_VECTOR, ANY_VECTOR) -> OUTER for FLOATS = op(Op::OuterProduct);
        transpose(MAT) -> TRANSPOSED for FLOATS = op(Op::Transpose);
        inverse(SQUARE) -> SQUARE for FLOATS = std450(MatrixInverse);

        lessThan(VEC, VEC) -> BVEC for NUMBERS
            = by_type(Op::FOrdLessThan, Op::SLessThan, Op::ULessThan);
        lessThanEqual(VEC, VEC) -> BVEC for NUMBERS
            = by_type(Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual);
        greaterThan(VEC, VEC) -> BVEC for NUMBERS
            = by_type(Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan);
        greaterThanEqual(VEC, VEC) -> BVEC for NUMBERS
            = by_type(Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual);
        equal(VEC, VEC) -> BVEC for VALUES = EQUAL;
        notEqual(VEC, VEC) -> BVEC for VALUES = NOT_EQUAL;
        any(BVEC) -> BOOL = op(Op::Any);
        all(BVEC) -> BOOL = op(Op::All);
        not(BVEC) -> BVEC = op(Op::LogicalNot);
    }
    under gated(Gate::since(150, 310)) => {
        determinant(SQUARE) -> T for FLOATS = std450(Determinant);
    }
    under gated(Gate::since(450, 310).or(&[EXT_shader_integer_mix])) => {
        mix(GEN, GEN, each(Bool)) -> GEN for BITS = SELECT;
    }
    under gated(Gate::since(400, 320).or(GPU_SHADER5)) => {
        fma(WIDE, WIDE, WIDE) -> WIDE for FLOATS = std450(Fma);
    }
    under gated(Gate::since(400, 310).or(GPU_SHADER5)) => {
        frexp(GEN, out(each(I32))) -> GEN for FLOATS = FREXP, precision(High);
        frexp(GEN, out(each(I16))) -> GEN for HALF
            = FREXP.needs(&[Need::Extension("SPV_AMD_gpu_shader_int16")]);
        ldexp(GEN, each(I32)) -> GEN for FLOATS = LDEXP, precision(High);
        ldexp(GEN, each(I16)) -> GEN for HALF = LDEXP;
    }
    under extension(&[EXT_bfloat16]).needs(capabilities![BFloat16DotProductKHR]) => {
        dot(VEC, VEC) -> T for BFLOAT = op(Op::Dot);
    }
}
