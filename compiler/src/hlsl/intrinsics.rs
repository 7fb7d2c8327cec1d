//! HLSL's intrinsic functions.

use super::types::Component;
use crate::base::name_index::{NameIndex, name_index};
use crate::options::Stage;
use crate::spirv::{BuiltIn, Capability as C, GlslStd450Op as Std, Need, Op};
use crate::tree::intrinsic::{
    AtomicOp, Barrier, BarrierKind, GroupOperation as G, ImageArguments as A, Instruction,
    InstructionSet, MemorySemantics as S, Output, Scope, Word,
};
use crate::types::{Dim, Scalar};

pub struct Row {
    pub name: &'static str,
    /// How many of its first arguments are converted to one type.
    pub inputs: u8,
    pub domain: Domain,
    pub form: Form,
    /// The only stages that have it; none for all.
    pub stages: &'static [Stage],
    /// The least minor version of SPIR-V that has it.
    pub spirv: u8,
}

/// The components that a function computes with.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    Any,
    /// Any but `bool`.
    Number,
    Float,
    /// Floats of up to 32 bits.
    ShortFloat,
    Integer,
    /// Integers of 32 bits.
    Word,
    Only(Component),
}

#[derive(Clone, Copy)]
pub enum Form {
    /// One instruction for each scalar, vector or row. Its result has the arguments' shape, and
    /// this component if not theirs.
    Each(&'static Instruction, Option<Component>),
    /// One instruction on scalars or vectors, to one component.
    Reduce(&'static Instruction),
    /// As `Each`, with the index of a lane as a further argument.
    AtLane(&'static Instruction),
    /// The same bits as another component.
    Reinterpret(Component),
    /// A formula on each scalar, vector or row.
    Formula(Formula),
    Special(Special),
    Barrier(Barrier),
    Interlocked(AtomicOp),
    /// An input's value elsewhere in its pixel.
    Evaluate(&'static Instruction),
    /// The value of a built-in variable.
    Input(BuiltIn),
    /// Direct3D 9's sampling.
    Sample(Dim, A),
    Unsupported,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Formula {
    Abs,
    IsFinite,
    Ldexp,
    Log10,
    Mad,
    Reciprocal,
    Saturate,
    Sign,
    HalfToFloat,
    FloatToHalf,
    AsDouble,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Special {
    All,
    Any,
    Clip,
    ColorToBytes,
    Cross,
    Determinant,
    Dot,
    Dst,
    Frexp,
    Lit,
    Modf,
    Mul,
    NonUniform,
    Printf,
    Refract,
    SinCos,
    Transpose,
    WaveAllEqual,
    WaveBallot,
    WaveCountBits(bool),
    WaveIsFirstLane,
}

const fn op(op: Op) -> Instruction {
    Instruction::core([op; 4])
}

const fn std(op: Std) -> Instruction {
    Instruction::std450([op; 3])
}

const fn wave(ops: [Op; 4]) -> Instruction {
    Instruction::core(ops).scope(Scope::Subgroup)
}

const fn arithmetic(ops: [Op; 4], operation: G) -> Instruction {
    Instruction::core(ops).group(operation).needs(ARITHMETIC)
}

const BASIC: &[Need] = &[Need::capability(C::GroupNonUniform)];
const ARITHMETIC: &[Need] = &[BASIC[0], Need::capability(C::GroupNonUniformArithmetic)];
const BALLOTS: &[Need] = &[BASIC[0], Need::capability(C::GroupNonUniformBallot)];
const VOTES: &[Need] = &[BASIC[0], Need::capability(C::GroupNonUniformVote)];
const SHUFFLES: &[Need] = &[BASIC[0], Need::capability(C::GroupNonUniformShuffle)];
const QUADS: &[Need] = &[BASIC[0], Need::capability(C::GroupNonUniformQuad)];
const CONTROLLED: &[Need] = &[Need::capability(C::DerivativeControl)];
const SPARSE: &[Need] = &[Need::capability(C::SparseResidency)];
const INTERPOLATED: &[Need] = &[Need::capability(C::InterpolationFunction)];

const fn by_kind(float: Op, signed: Op, unsigned: Op) -> [Op; 4] {
    [float, signed, unsigned, unsigned]
}

const SUM: [Op; 4] =
    by_kind(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd);
const PRODUCT: [Op; 4] =
    by_kind(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul);
const LEAST: [Op; 4] =
    by_kind(Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin);
const MOST: [Op; 4] =
    by_kind(Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax);
const QUAD_SWAP: Instruction = wave([Op::GroupNonUniformQuadSwap; 4]).needs(QUADS);

// The instructions that operators, formulas and methods are made of.
pub const ABS: &Instruction = &Instruction::std450([Std::FAbs, Std::SAbs, Std::SAbs]);
pub const ALL: &Instruction = &op(Op::All);
pub const ANY: &Instruction = &op(Op::Any);
pub const BITCAST: &Instruction = &op(Op::Bitcast);
pub const CLAMP: &Instruction = &Instruction::std450([Std::FClamp, Std::SClamp, Std::UClamp]);
pub const COS: &Instruction = &std(Std::Cos);
pub const CROSS: &Instruction = &std(Std::Cross);
pub const DETERMINANT: &Instruction = &std(Std::Determinant);
pub const DOT: &Instruction = &op(Op::Dot);
pub const EMIT_VERTEX: &Instruction = &op(Op::EmitVertex);
pub const END_PRIMITIVE: &Instruction = &op(Op::EndPrimitive);
pub const EQUAL: &Instruction =
    &Instruction::core([Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual]);
pub const EXP2: &Instruction = &std(Std::Exp2);
pub const FREXP: &Instruction = &std(Std::FrexpStruct).output(Output::Pair);
pub const IS_INFINITE: &Instruction = &op(Op::IsInf);
pub const IS_NAN: &Instruction = &op(Op::IsNan);
pub const LOG2: &Instruction = &std(Std::Log2);
pub const MAX: &Instruction = &Instruction::std450([Std::FMax, Std::SMax, Std::UMax]);
pub const MODF: &Instruction = &std(Std::ModfStruct).output(Output::Pair);
pub const NOT_EQUAL: &Instruction =
    &Instruction::core([Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual]);
pub const PACK_HALVES: &Instruction = &std(Std::PackHalf2x16);
pub const POW: &Instruction = &std(Std::Pow);
pub const PRINTF: &Instruction = &Instruction::numbered(InstructionSet::DebugPrintf, [1; 4])
    .needs(&[Need::Extension("SPV_KHR_non_semantic_info")]);
pub const REFRACT: &Instruction = &std(Std::Refract);
/// It has the sign of the dividend.
pub const REMAINDER: &Instruction = &Instruction::core(by_kind(Op::FRem, Op::SRem, Op::UMod));
pub const SELECT: &Instruction = &op(Op::Select).order(&[2, 1, 0]);
pub const SIGN: &Instruction = &Instruction::std450([Std::FSign, Std::SSign, Std::SSign]);
pub const SIN: &Instruction = &std(Std::Sin);
pub const TRANSPOSE: &Instruction = &op(Op::Transpose);
pub const UNPACK_HALVES: &Instruction = &std(Std::UnpackHalf2x16);
pub const WAVE_ALL_EQUAL: &Instruction = &wave([Op::GroupNonUniformAllEqual; 4]).needs(VOTES);
pub const WAVE_BALLOT: &Instruction = &wave([Op::GroupNonUniformBallot; 4]).needs(BALLOTS);
pub const WAVE_BITS: &Instruction = &op(Op::GroupNonUniformBallotBitCount).group(G::Reduce);
pub const WAVE_BITS_BEFORE: &Instruction =
    &op(Op::GroupNonUniformBallotBitCount).group(G::ExclusiveScan);
pub const WAVE_ELECT: &Instruction = &wave([Op::GroupNonUniformElect; 4]).needs(BASIC);

/// What the invocations of a hull shader wait at before they compute the patch's constants.
pub const PATCH_BARRIER: Barrier =
    Barrier { kind: BarrierKind::Control, scope: Scope::Workgroup, semantics: S::empty() };

const fn row(name: &'static str, inputs: u8, domain: Domain, form: Form) -> Row {
    Row { name, inputs, domain, form, stages: &[], spirv: 0 }
}

const fn each(name: &'static str, inputs: u8, domain: Domain, it: &'static Instruction) -> Row {
    row(name, inputs, domain, Form::Each(it, None))
}

const fn formula(name: &'static str, inputs: u8, domain: Domain, formula: Formula) -> Row {
    row(name, inputs, domain, Form::Formula(formula))
}

const fn special(name: &'static str, inputs: u8, domain: Domain, special: Special) -> Row {
    row(name, inputs, domain, Form::Special(special))
}

const fn other(name: &'static str, form: Form) -> Row {
    row(name, 0, Domain::Any, form)
}

const fn barrier(name: &'static str, kind: BarrierKind, memory: S) -> Row {
    let is_shared = memory.contains(S::WORKGROUP_MEMORY);
    let is_local =
        matches!(kind, BarrierKind::Control) || memory.bits() == S::WORKGROUP_MEMORY.bits();
    let scope = if is_local { Scope::Workgroup } else { Scope::Device };
    let form = Form::Barrier(Barrier { kind, scope, semantics: memory.union(S::ACQUIRE_RELEASE) });
    Row { stages: if is_local || is_shared { &[Stage::Compute] } else { &[] }, ..other(name, form) }
}

impl Row {
    const fn in_pixels(self) -> Row {
        Row { stages: &[Stage::Fragment], ..self }
    }

    const fn in_waves(self) -> Row {
        Row { spirv: 3, ..self }
    }
}

const DEVICE_MEMORY: S = S::UNIFORM_MEMORY.union(S::IMAGE_MEMORY);
const ALL_MEMORY: S = DEVICE_MEMORY.union(S::WORKGROUP_MEMORY);
const BOOLS: Domain = Domain::Only(Component::BOOL);
const UINTS: Domain = Domain::Only(Component::UINT);
const FLOATS: Domain = Domain::Only(Component::FLOAT);

#[rustfmt::skip]
static ROWS: &[Row] = {
    use Domain::{Any, Float, Integer, Number, ShortFloat};
    &[
        formula("abs", 1, Number, Formula::Abs),
        each("acos", 1, ShortFloat, &std(Std::Acos)),
        special("all", 1, BOOLS, Special::All),
        special("any", 1, BOOLS, Special::Any),
        formula("asdouble", 2, UINTS, Formula::AsDouble),
        row("asfloat", 1, Number, Form::Reinterpret(Component::FLOAT)),
        each("asin", 1, ShortFloat, &std(Std::Asin)),
        row("asint", 1, Number, Form::Reinterpret(Component::INT)),
        row("asuint", 1, Number, Form::Reinterpret(Component::UINT)),
        each("atan", 1, ShortFloat, &std(Std::Atan)),
        each("atan2", 2, ShortFloat, &std(Std::Atan2)),
        each("ceil", 1, Float, &std(Std::Ceil)),
        each("clamp", 3, Number, CLAMP),
        special("clip", 1, Number, Special::Clip).in_pixels(),
        each("cos", 1, ShortFloat, COS),
        each("cosh", 1, ShortFloat, &std(Std::Cosh)),
        row("CheckAccessFullyMapped", 1, UINTS, Form::Each(&op(Op::ImageSparseTexelsResident).needs(SPARSE), Some(Component::BOOL))),
        row("countbits", 1, Domain::Word, Form::Each(&op(Op::BitCount), Some(Component::UINT))),
        special("cross", 2, Float, Special::Cross),
        special("D3DCOLORtoUBYTE4", 1, FLOATS, Special::ColorToBytes),
        each("ddx", 1, FLOATS, &op(Op::DPdx)).in_pixels(),
        each("ddx_coarse", 1, FLOATS, &op(Op::DPdxCoarse).needs(CONTROLLED)).in_pixels(),
        each("ddx_fine", 1, FLOATS, &op(Op::DPdxFine).needs(CONTROLLED)).in_pixels(),
        each("ddy", 1, FLOATS, &op(Op::DPdy)).in_pixels(),
        each("ddy_coarse", 1, FLOATS, &op(Op::DPdyCoarse).needs(CONTROLLED)).in_pixels(),
        each("ddy_fine", 1, FLOATS, &op(Op::DPdyFine).needs(CONTROLLED)).in_pixels(),
        each("degrees", 1, ShortFloat, &std(Std::Degrees)),
        special("determinant", 1, Float, Special::Determinant),
        row("distance", 2, Float, Form::Reduce(&std(Std::Distance))),
        special("dot", 2, Number, Special::Dot),
        special("dst", 2, Number, Special::Dst),
        each("exp", 1, ShortFloat, &std(Std::Exp)),
        each("exp2", 1, ShortFloat, EXP2),
        formula("f16tof32", 1, UINTS, Formula::HalfToFloat),
        formula("f32tof16", 1, FLOATS, Formula::FloatToHalf),
        each("faceforward", 3, Float, &std(Std::FaceForward)),
        each("firstbithigh", 1, Domain::Word, &Instruction::std450([Std::FindSMsb, Std::FindSMsb, Std::FindUMsb])),
        each("firstbitlow", 1, Domain::Word, &std(Std::FindILsb)),
        each("floor", 1, Float, &std(Std::Floor)),
        each("fma", 3, Float, &std(Std::Fma)),
        each("fmod", 2, Float, REMAINDER),
        each("frac", 1, Float, &std(Std::Fract)),
        special("frexp", 1, Float, Special::Frexp),
        each("fwidth", 1, FLOATS, &op(Op::Fwidth)).in_pixels(),
        formula("isfinite", 1, Float, Formula::IsFinite),
        row("isinf", 1, Float, Form::Each(IS_INFINITE, Some(Component::BOOL))),
        row("isnan", 1, Float, Form::Each(IS_NAN, Some(Component::BOOL))),
        formula("ldexp", 2, ShortFloat, Formula::Ldexp),
        row("length", 1, Float, Form::Reduce(&std(Std::Length))),
        each("lerp", 3, Float, &std(Std::FMix)),
        special("lit", 3, FLOATS, Special::Lit),
        each("log", 1, ShortFloat, &std(Std::Log)),
        formula("log10", 1, ShortFloat, Formula::Log10),
        each("log2", 1, ShortFloat, LOG2),
        formula("mad", 3, Number, Formula::Mad),
        each("max", 2, Number, MAX),
        each("min", 2, Number, &Instruction::std450([Std::FMin, Std::SMin, Std::UMin])),
        special("modf", 1, Float, Special::Modf),
        special("mul", 0, Number, Special::Mul),
        special("NonUniformResourceIndex", 1, Integer, Special::NonUniform),
        each("normalize", 1, Float, &std(Std::Normalize)),
        each("pow", 2, ShortFloat, POW),
        special("printf", 0, Any, Special::Printf),
        each("radians", 1, ShortFloat, &std(Std::Radians)),
        formula("rcp", 1, Float, Formula::Reciprocal),
        each("reflect", 2, Float, &std(Std::Reflect)),
        special("refract", 2, Float, Special::Refract),
        each("reversebits", 1, Domain::Word, &op(Op::BitReverse)),
        each("round", 1, Float, &std(Std::RoundEven)),
        each("rsqrt", 1, Float, &std(Std::InverseSqrt)),
        formula("saturate", 1, Float, Formula::Saturate),
        formula("sign", 1, Number, Formula::Sign),
        each("sin", 1, ShortFloat, SIN),
        special("sincos", 1, ShortFloat, Special::SinCos),
        each("sinh", 1, ShortFloat, &std(Std::Sinh)),
        each("smoothstep", 3, Float, &std(Std::SmoothStep)),
        each("sqrt", 1, Float, &std(Std::Sqrt)),
        each("step", 2, Float, &std(Std::Step)),
        each("tan", 1, ShortFloat, &std(Std::Tan)),
        each("tanh", 1, ShortFloat, &std(Std::Tanh)),
        special("transpose", 1, Any, Special::Transpose),
        each("trunc", 1, Float, &std(Std::Trunc)),

        other("EvaluateAttributeAtCentroid", Form::Evaluate(&std(Std::InterpolateAtCentroid).needs(INTERPOLATED))).in_pixels(),
        other("EvaluateAttributeCentroid", Form::Evaluate(&std(Std::InterpolateAtCentroid).needs(INTERPOLATED))).in_pixels(),
        other("EvaluateAttributeAtSample", Form::Evaluate(&std(Std::InterpolateAtSample).needs(INTERPOLATED))).in_pixels(),
        other("EvaluateAttributeSnapped", Form::Evaluate(&std(Std::InterpolateAtOffset).needs(INTERPOLATED))).in_pixels(),

        barrier("AllMemoryBarrier", BarrierKind::Memory, ALL_MEMORY),
        barrier("AllMemoryBarrierWithGroupSync", BarrierKind::Control, ALL_MEMORY),
        barrier("DeviceMemoryBarrier", BarrierKind::Memory, DEVICE_MEMORY),
        barrier("DeviceMemoryBarrierWithGroupSync", BarrierKind::Control, DEVICE_MEMORY),
        barrier("GroupMemoryBarrier", BarrierKind::Memory, S::WORKGROUP_MEMORY),
        barrier("GroupMemoryBarrierWithGroupSync", BarrierKind::Control, S::WORKGROUP_MEMORY),

        other("InterlockedAdd", Form::Interlocked(AtomicOp::Add)),
        other("InterlockedAnd", Form::Interlocked(AtomicOp::And)),
        other("InterlockedCompareExchange", Form::Interlocked(AtomicOp::CompareExchange)),
        other("InterlockedCompareStore", Form::Interlocked(AtomicOp::CompareExchange)),
        other("InterlockedExchange", Form::Interlocked(AtomicOp::Exchange)),
        other("InterlockedMax", Form::Interlocked(AtomicOp::Max)),
        other("InterlockedMin", Form::Interlocked(AtomicOp::Min)),
        other("InterlockedOr", Form::Interlocked(AtomicOp::Or)),
        other("InterlockedXor", Form::Interlocked(AtomicOp::Xor)),

        row("QuadReadLaneAt", 1, Any, Form::AtLane(&wave([Op::GroupNonUniformQuadBroadcast; 4]).needs(QUADS))).in_waves(),
        each("QuadReadAcrossX", 1, Any, &QUAD_SWAP.last(Word::Uint(0))).in_waves(),
        each("QuadReadAcrossY", 1, Any, &QUAD_SWAP.last(Word::Uint(1))).in_waves(),
        each("QuadReadAcrossDiagonal", 1, Any, &QUAD_SWAP.last(Word::Uint(2))).in_waves(),
        special("WaveActiveAllEqual", 1, Any, Special::WaveAllEqual).in_waves(),
        special("WaveActiveAllEqualBool", 1, BOOLS, Special::WaveAllEqual).in_waves(),
        row("WaveActiveAllTrue", 1, BOOLS, Form::Reduce(&wave([Op::GroupNonUniformAll; 4]).needs(VOTES))).in_waves(),
        row("WaveActiveAnyTrue", 1, BOOLS, Form::Reduce(&wave([Op::GroupNonUniformAny; 4]).needs(VOTES))).in_waves(),
        special("WaveActiveBallot", 1, BOOLS, Special::WaveBallot).in_waves(),
        each("WaveActiveBitAnd", 1, Integer, &arithmetic([Op::GroupNonUniformBitwiseAnd; 4], G::Reduce)).in_waves(),
        each("WaveActiveBitOr", 1, Integer, &arithmetic([Op::GroupNonUniformBitwiseOr; 4], G::Reduce)).in_waves(),
        each("WaveActiveBitXor", 1, Integer, &arithmetic([Op::GroupNonUniformBitwiseXor; 4], G::Reduce)).in_waves(),
        special("WaveActiveCountBits", 1, BOOLS, Special::WaveCountBits(false)).in_waves(),
        each("WaveActiveMax", 1, Number, &arithmetic(MOST, G::Reduce)).in_waves(),
        each("WaveActiveMin", 1, Number, &arithmetic(LEAST, G::Reduce)).in_waves(),
        each("WaveActiveProduct", 1, Number, &arithmetic(PRODUCT, G::Reduce)).in_waves(),
        each("WaveActiveSum", 1, Number, &arithmetic(SUM, G::Reduce)).in_waves(),
        other("WaveGetLaneCount", Form::Input(BuiltIn::SubgroupSize)).in_waves(),
        other("WaveGetLaneIndex", Form::Input(BuiltIn::SubgroupLocalInvocationId)).in_waves(),
        special("WaveIsFirstLane", 0, Any, Special::WaveIsFirstLane).in_waves(),
        special("WavePrefixCountBits", 1, BOOLS, Special::WaveCountBits(true)).in_waves(),
        each("WavePrefixProduct", 1, Number, &arithmetic(PRODUCT, G::ExclusiveScan)).in_waves(),
        each("WavePrefixSum", 1, Number, &arithmetic(SUM, G::ExclusiveScan)).in_waves(),
        row("WaveReadLaneAt", 1, Any, Form::AtLane(&wave([Op::GroupNonUniformShuffle; 4]).needs(SHUFFLES))).in_waves(),
        each("WaveReadLaneFirst", 1, Any, &wave([Op::GroupNonUniformBroadcastFirst; 4]).needs(BALLOTS)).in_waves(),

        other("tex1D", Form::Sample(Dim::D1, A::empty())),
        other("tex1Dbias", Form::Sample(Dim::D1, A::BIAS)).in_pixels(),
        other("tex1Dgrad", Form::Sample(Dim::D1, A::GRADIENT)),
        other("tex1Dlod", Form::Sample(Dim::D1, A::LOD)),
        other("tex1Dproj", Form::Sample(Dim::D1, A::PROJECTIVE)),
        other("tex2D", Form::Sample(Dim::D2, A::empty())),
        other("tex2Dbias", Form::Sample(Dim::D2, A::BIAS)).in_pixels(),
        other("tex2Dgrad", Form::Sample(Dim::D2, A::GRADIENT)),
        other("tex2Dlod", Form::Sample(Dim::D2, A::LOD)),
        other("tex2Dproj", Form::Sample(Dim::D2, A::PROJECTIVE)),
        other("tex3D", Form::Sample(Dim::D3, A::empty())),
        other("tex3Dbias", Form::Sample(Dim::D3, A::BIAS)).in_pixels(),
        other("tex3Dgrad", Form::Sample(Dim::D3, A::GRADIENT)),
        other("tex3Dlod", Form::Sample(Dim::D3, A::LOD)),
        other("tex3Dproj", Form::Sample(Dim::D3, A::PROJECTIVE)),
        other("texCUBE", Form::Sample(Dim::Cube, A::empty())),
        other("texCUBEbias", Form::Sample(Dim::Cube, A::BIAS)).in_pixels(),
        other("texCUBEgrad", Form::Sample(Dim::Cube, A::GRADIENT)),
        other("texCUBElod", Form::Sample(Dim::Cube, A::LOD)),
        other("texCUBEproj", Form::Sample(Dim::Cube, A::PROJECTIVE)),

        other("abort", Form::Unsupported),
        
        other("errorf", Form::Unsupported),
        other("GetRenderTargetSampleCount", Form::Unsupported),
        other("GetRenderTargetSamplePosition", Form::Unsupported),
        other("msad4", Form::Unsupported),
        other("noise", Form::Unsupported),
    ]
};

static INDEX: NameIndex<512> = name_index!(ROWS);

pub fn find(name: &str) -> Option<&'static Row> {
    INDEX.candidates(name).map(|row| &ROWS[row]).find(|row| row.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}

impl Domain {
    /// What arguments that have met in `common` are converted to.
    pub fn admit(self, common: Component) -> Component {
        let Component { scalar, .. } = common;
        match self {
            Domain::Only(component) => component,
            Domain::Float | Domain::ShortFloat if !scalar.is_float() => Component::FLOAT,
            Domain::ShortFloat if scalar == Scalar::F64 => Component::FLOAT,
            Domain::Word if scalar.is_unsigned() => Component::UINT,
            Domain::Word => Component::INT,
            Domain::Integer if scalar.is_float() => Component::INT,
            Domain::Any => common,
            _ => common.promoted(),
        }
    }
}

impl Row {
    /// The least and the most arguments.
    pub fn arity(&self) -> (usize, usize) {
        let further = match self.form {
            Form::AtLane(_) | Form::Special(Special::Frexp | Special::Modf | Special::Refract) => 1,
            Form::Special(Special::Mul | Special::SinCos) => 2,
            Form::Special(Special::Printf) => return (1, usize::MAX),
            Form::Unsupported => return (0, usize::MAX),
            Form::Reinterpret(Component::UINT) => return (1, 3),
            Form::Interlocked(op) => return (1 + op.data_count(), 2 + op.data_count()),
            Form::Evaluate(it) if it.opcode(None).0 == Std::InterpolateAtCentroid as u16 => 1,
            Form::Sample(_, A::GRADIENT) => 4,
            Form::Sample(_, kind) if kind.is_empty() => return (2, 4),
            Form::Evaluate(_) | Form::Sample(..) => 2,
            _ => 0,
        };
        (usize::from(self.inputs) + further, usize::from(self.inputs) + further)
    }
}
