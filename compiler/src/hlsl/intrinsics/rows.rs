//! The table of HLSL's intrinsic functions.

use super::instructions::*;
use super::{Bits, Domain, Form, Formula, Packed, Pointer, Ray, Row, Special, Wave};
use crate::base::name_index::{NameIndex, name_index};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::options::Stage::{self, *};
use crate::spirv::{BuiltIn as B, Capability, GlslStd450Op as Std, Need, Op};
use crate::tree::Demands;
use crate::tree::intrinsic::{
    AtomicOp, Barrier, BarrierKind, ImageArguments as A, Instruction, MemorySemantics as S, Scope,
    Style,
};
use crate::types::{BinaryOp, Dim, Scalar};

const fn row(name: &'static str, inputs: u8, domain: Domain, form: Form) -> Row {
    Row {
        name,
        inputs,
        further: (0, 0),
        domain,
        form,
        stages: &[],
        spirv: 0,
        demands: Demands::empty(),
    }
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
    Row { stages: if is_local || is_shared { Stage::GROUPED } else { &[] }, ..other(name, form) }
}

const fn fixed(
    name: &'static str,
    it: &'static Instruction,
    parameters: &'static [Ty],
    result: Ty,
) -> Row {
    other(name, Form::Fixed(it, parameters, result)).taking(parameters.len() as u8)
}

const fn interlocked(name: &'static str, op: AtomicOp) -> Row {
    other(name, Form::Interlocked(op)).taking(1 + op.data_count() as u8).or_more(1)
}

const fn packed(name: &'static str, arguments: u8, packed: Packed) -> Row {
    other(name, Form::Packed(packed)).taking(arguments)
}

const fn derivative(name: &'static str, it: &'static Instruction) -> Row {
    each(name, 1, FLOATS, it).only_in(Stage::DERIVING).demanding(Demands::DERIVATIVES)
}

const fn wave(name: &'static str, domain: Domain, wave: Wave) -> Row {
    row(name, 1, domain, Form::Wave(wave)).in_waves()
}

const fn across(name: &'static str, domain: Domain, it: &'static Instruction) -> Row {
    each(name, 1, domain, it).in_waves()
}

const fn ray_input(name: &'static str, builtin: B, ty: Ty, stages: &'static [Stage]) -> Row {
    other(name, Form::Input(builtin, ty)).only_in(stages)
}

const fn old_sample(name: &'static str, dim: Dim, kind: A) -> Row {
    let row = other(name, Form::Sample(dim, kind)).taking(2);
    match kind {
        A::GRADIENT => row.taking(4),
        A::BIAS => row.in_pixels(),
        _ if kind.is_empty() => row.or_more(2),
        _ => row,
    }
}

const fn unsupported(name: &'static str, why: &'static str) -> Row {
    other(name, Form::Unsupported(why)).or_more(u8::MAX)
}

impl Row {
    /// With this many arguments after its inputs.
    const fn taking(self, count: u8) -> Row {
        Row { further: (count, count), ..self }
    }

    const fn or_more(self, count: u8) -> Row {
        Row { further: (self.further.0, self.further.1.saturating_add(count)), ..self }
    }

    const fn only_in(self, stages: &'static [Stage]) -> Row {
        Row { stages, ..self }
    }

    const fn demanding(self, demands: Demands) -> Row {
        Row { demands, ..self }
    }

    const fn in_pixels(self) -> Row {
        self.only_in(&[Fragment])
    }

    const fn in_waves(self) -> Row {
        Row { spirv: 3, ..self }
    }

    const fn in_quads(self) -> Row {
        self.demanding(Demands::QUADS)
    }
}

const TRACING: &[Stage] = &[RayGeneration, ClosestHit, Miss];
const ON_RAY: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss];
const ON_OBJECT: &[Stage] = &[Intersection, AnyHit, ClosestHit];

const UINT3: Ty = Ty::lanes(Component::UINT, 3);
const UINT4: Ty = Ty::lanes(Component::UINT, 4);
const FLOAT3: Ty = Ty::lanes(Component::FLOAT, 3);
const FLOAT3X4: Ty = Ty::Numeric(Component::FLOAT, Shape::Matrix(3, 4));
const FLOAT4X3: Ty = Ty::Numeric(Component::FLOAT, Shape::Matrix(4, 3));

const INTERPOLATED: &[Need] = &[Need::capability(Capability::InterpolationFunction)];
const READ_CLOCK: Instruction =
    op(Op::ReadClockKHR).needs(&[Need::capability(Capability::ShaderClockKHR)]);
const IGNORE_HIT: Instruction = op(Op::IgnoreIntersectionKHR).style(Style::TERMINATES);
const END_SEARCH: Instruction = op(Op::TerminateRayKHR).style(Style::TERMINATES);

const NOT_IN_VULKAN: &str = "Vulkan has no such operation";
const WORK_GRAPHS: &str = "it belongs to work graphs";
const TESS_FACTORS: &str = "compute the factors in the patch's function";
const BITWISE: &str = "Vulkan compares only integers; use the method of a `RWByteAddressBuffer`";

const DEVICE_MEMORY: S = S::UNIFORM_MEMORY.union(S::IMAGE_MEMORY);
const ALL_MEMORY: S = DEVICE_MEMORY.union(S::WORKGROUP_MEMORY);
const BOOLS: Domain = Domain::Only(Component::BOOL);
const UINTS: Domain = Domain::Only(Component::UINT);
const FLOATS: Domain = Domain::Only(Component::FLOAT);

#[rustfmt::skip]
static ROWS: &[Row] = {
    use Domain::{Any, Float, Integer, Number, ShortFloat};
    &[
        special("abort", 0, Any, Special::Abort),
        formula("abs", 1, Number, Formula::Abs),
        each("acos", 1, ShortFloat, &std(Std::Acos)),
        special("all", 1, BOOLS, Special::All),
        formula("and", 2, BOOLS, Formula::Logical(BinaryOp::And)),
        special("any", 1, BOOLS, Special::Any),
        formula("asdouble", 2, UINTS, Formula::AsDouble),
        row("asfloat", 1, Number, Form::Reinterpret(Component::FLOAT)),
        each("asin", 1, ShortFloat, &std(Std::Asin)),
        row("asint", 1, Number, Form::Reinterpret(Component::INT)),
        row("asuint", 1, Number, Form::Reinterpret(Component::UINT)).or_more(2),
        row("asfloat16", 1, Number, Form::Reinterpret(Component::of(Scalar::F16))),
        row("asint16", 1, Number, Form::Reinterpret(Component::of(Scalar::I16))),
        row("asuint16", 1, Number, Form::Reinterpret(Component::of(Scalar::U16))),
        each("atan", 1, ShortFloat, &std(Std::Atan)),
        each("atan2", 2, ShortFloat, &std(Std::Atan2)),
        each("ceil", 1, Float, &std(Std::Ceil)),
        each("clamp", 3, Number, CLAMP),
        special("clip", 1, Number, Special::Clip).in_pixels(),
        each("cos", 1, ShortFloat, COS),
        each("cosh", 1, ShortFloat, &std(Std::Cosh)),
        fixed("CheckAccessFullyMapped", glsl("sparseTexelsResidentARB"), &[Ty::UINT], Ty::BOOL),
        formula("countbits", 1, Integer, Formula::Bits(Bits::Count)),
        special("cross", 2, Float, Special::Cross),
        special("D3DCOLORtoUBYTE4", 1, FLOATS, Special::ColorToBytes),
        derivative("ddx", &op(Op::DPdx)),
        derivative("ddx_coarse", glsl("dFdxCoarse")),
        derivative("ddx_fine", glsl("dFdxFine")),
        derivative("ddy", &op(Op::DPdy)),
        derivative("ddy_coarse", glsl("dFdyCoarse")),
        derivative("ddy_fine", glsl("dFdyFine")),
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
        formula("firstbithigh", 1, Integer, Formula::Bits(Bits::Highest)),
        formula("firstbitlow", 1, Integer, Formula::Bits(Bits::Lowest)),
        each("floor", 1, Float, &std(Std::Floor)),
        each("fma", 3, Float, &std(Std::Fma)),
        each("fmod", 2, Float, REMAINDER),
        each("frac", 1, Float, &std(Std::Fract)),
        special("frexp", 1, Float, Special::Frexp).taking(1),
        derivative("fwidth", &op(Op::Fwidth)),
        formula("isfinite", 1, Float, Formula::IsFinite),
        formula("isnormal", 1, Float, Formula::IsNormal),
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
        each("min", 2, Number, MIN),
        special("modf", 1, Float, Special::Modf).taking(1),
        special("mul", 0, Number, Special::Mul).taking(2),
        special("NonUniformResourceIndex", 1, Integer, Special::NonUniform),
        each("normalize", 1, Float, &std(Std::Normalize)),
        formula("or", 2, BOOLS, Formula::Logical(BinaryOp::Or)),
        each("pow", 2, ShortFloat, POW),
        special("printf", 0, Any, Special::Printf).taking(1).or_more(u8::MAX),
        special("errorf", 0, Any, Special::Printf).taking(1).or_more(u8::MAX),
        each("radians", 1, ShortFloat, &std(Std::Radians)),
        formula("rcp", 1, Float, Formula::Reciprocal),
        each("reflect", 2, Float, &std(Std::Reflect)),
        special("refract", 2, Float, Special::Refract).taking(1),
        formula("reversebits", 1, Integer, Formula::Bits(Bits::Reverse)),
        each("round", 1, Float, &std(Std::RoundEven)),
        each("rsqrt", 1, Float, &std(Std::InverseSqrt)),
        formula("saturate", 1, Float, Formula::Saturate),
        special("select", 0, Any, Special::Select).taking(3),
        formula("sign", 1, Number, Formula::Sign),
        each("sin", 1, ShortFloat, SIN),
        special("sincos", 1, ShortFloat, Special::SinCos).taking(2),
        each("sinh", 1, ShortFloat, &std(Std::Sinh)),
        each("smoothstep", 3, Float, &std(Std::SmoothStep)),
        each("sqrt", 1, Float, &std(Std::Sqrt)),
        each("step", 2, Float, &std(Std::Step)),
        each("tan", 1, ShortFloat, &std(Std::Tan)),
        each("tanh", 1, ShortFloat, &std(Std::Tanh)),
        special("transpose", 1, Any, Special::Transpose),
        each("trunc", 1, Float, &std(Std::Trunc)),

        other("EvaluateAttributeAtCentroid", Form::Evaluate(&std(Std::InterpolateAtCentroid).needs(INTERPOLATED))).taking(1).in_pixels(),
        other("EvaluateAttributeCentroid", Form::Evaluate(&std(Std::InterpolateAtCentroid).needs(INTERPOLATED))).taking(1).in_pixels(),
        other("EvaluateAttributeAtSample", Form::Evaluate(&std(Std::InterpolateAtSample).needs(INTERPOLATED))).taking(2).in_pixels(),
        other("EvaluateAttributeSnapped", Form::Evaluate(&std(Std::InterpolateAtOffset).needs(INTERPOLATED))).taking(2).in_pixels(),
        other("GetAttributeAtVertex", Form::AtVertex).taking(2).in_pixels().demanding(Demands::VERTEX_ATTRIBUTES),
        fixed("IsHelperLane", glsl("helperInvocationEXT"), &[], Ty::BOOL).in_pixels(),

        packed("AddUint64", 2, Packed::AddUint64),
        packed("dot2add", 3, Packed::Dot2Add),
        packed("dot4add_i8packed", 3, Packed::Dot4Add(Component::INT)),
        packed("dot4add_u8packed", 3, Packed::Dot4Add(Component::UINT)),
        packed("msad4", 3, Packed::Msad4),
        packed("pack_s8", 1, Packed::Pack(None)),
        packed("pack_u8", 1, Packed::Pack(None)),
        packed("pack_clamp_s8", 1, Packed::Pack(Some((-128, 127)))),
        packed("pack_clamp_u8", 1, Packed::Pack(Some((0, 255)))),
        packed("unpack_s8s16", 1, Packed::Unpack(Scalar::I16)),
        packed("unpack_s8s32", 1, Packed::Unpack(Scalar::I32)),
        packed("unpack_u8u16", 1, Packed::Unpack(Scalar::U16)),
        packed("unpack_u8u32", 1, Packed::Unpack(Scalar::U32)),

        barrier("AllMemoryBarrier", BarrierKind::Memory, ALL_MEMORY),
        barrier("AllMemoryBarrierWithGroupSync", BarrierKind::Control, ALL_MEMORY),
        barrier("DeviceMemoryBarrier", BarrierKind::Memory, DEVICE_MEMORY),
        barrier("DeviceMemoryBarrierWithGroupSync", BarrierKind::Control, DEVICE_MEMORY),
        barrier("GroupMemoryBarrier", BarrierKind::Memory, S::WORKGROUP_MEMORY),
        barrier("GroupMemoryBarrierWithGroupSync", BarrierKind::Control, S::WORKGROUP_MEMORY),

        interlocked("InterlockedAdd", AtomicOp::Add),
        interlocked("InterlockedAnd", AtomicOp::And),
        interlocked("InterlockedCompareExchange", AtomicOp::CompareExchange),
        interlocked("InterlockedCompareStore", AtomicOp::CompareExchange),
        interlocked("InterlockedExchange", AtomicOp::Exchange),
        interlocked("InterlockedMax", AtomicOp::Max),
        interlocked("InterlockedMin", AtomicOp::Min),
        interlocked("InterlockedOr", AtomicOp::Or),
        interlocked("InterlockedXor", AtomicOp::Xor),

        wave("QuadAll", BOOLS, Wave::Quad(BinaryOp::And)).in_quads(),
        wave("QuadAny", BOOLS, Wave::Quad(BinaryOp::Or)).in_quads(),
        wave("QuadReadLaneAt", Any, Wave::AtLane(glsl("subgroupQuadBroadcast"))).taking(1).in_quads(),
        across("QuadReadAcrossX", Any, QUAD_SWAP_X).in_quads(),
        across("QuadReadAcrossY", Any, QUAD_SWAP_Y).in_quads(),
        across("QuadReadAcrossDiagonal", Any, glsl("subgroupQuadSwapDiagonal")).in_quads(),
        wave("WaveActiveAllEqual", Any, Wave::AllEqual),
        wave("WaveActiveAllEqualBool", BOOLS, Wave::AllEqual),
        fixed("WaveActiveAllTrue", glsl("subgroupAll"), &[Ty::BOOL], Ty::BOOL).in_waves(),
        fixed("WaveActiveAnyTrue", glsl("subgroupAny"), &[Ty::BOOL], Ty::BOOL).in_waves(),
        fixed("WaveActiveBallot", WAVE_BALLOT, &[Ty::BOOL], UINT4).in_waves(),
        across("WaveActiveBitAnd", Integer, glsl("subgroupAnd")),
        across("WaveActiveBitOr", Integer, glsl("subgroupOr")),
        across("WaveActiveBitXor", Integer, glsl("subgroupXor")),
        wave("WaveActiveCountBits", BOOLS, Wave::CountBits(glsl("subgroupBallotBitCount"))),
        across("WaveActiveMax", Number, glsl("subgroupMax")),
        across("WaveActiveMin", Number, glsl("subgroupMin")),
        across("WaveActiveProduct", Number, glsl("subgroupMul")),
        across("WaveActiveSum", Number, glsl("subgroupAdd")),
        other("WaveGetLaneCount", Form::Input(B::SubgroupSize, Ty::UINT)).in_waves(),
        other("WaveGetLaneIndex", Form::Input(B::SubgroupLocalInvocationId, Ty::UINT)).in_waves(),
        fixed("WaveIsFirstLane", glsl("subgroupElect"), &[], Ty::BOOL).in_waves(),
        wave("WaveMatch", Any, Wave::Match),
        wave("WaveMultiPrefixBitAnd", Integer, Wave::MultiPrefix(glsl("subgroupPartitionedExclusiveAndNV"))).taking(1),
        wave("WaveMultiPrefixBitOr", Integer, Wave::MultiPrefix(glsl("subgroupPartitionedExclusiveOrNV"))).taking(1),
        wave("WaveMultiPrefixBitXor", Integer, Wave::MultiPrefix(glsl("subgroupPartitionedExclusiveXorNV"))).taking(1),
        wave("WaveMultiPrefixProduct", Number, Wave::MultiPrefix(glsl("subgroupPartitionedExclusiveMulNV"))).taking(1),
        wave("WaveMultiPrefixSum", Number, Wave::MultiPrefix(glsl("subgroupPartitionedExclusiveAddNV"))).taking(1),
        wave("WaveMultiPrefixCountBits", BOOLS, Wave::MultiPrefixCountBits).taking(1),
        wave("WavePrefixCountBits", BOOLS, Wave::CountBits(WAVE_BITS_BEFORE)),
        across("WavePrefixProduct", Number, glsl("subgroupExclusiveMul")),
        across("WavePrefixSum", Number, glsl("subgroupExclusiveAdd")),
        wave("WaveReadLaneAt", Any, Wave::AtLane(glsl("subgroupShuffle"))).taking(1),
        across("WaveReadLaneFirst", Any, glsl("subgroupBroadcastFirst")),

        other("SetMeshOutputCounts", Form::SetMeshOutputCounts).taking(2).only_in(&[Mesh]),
        other("DispatchMesh", Form::DispatchMesh).taking(4).only_in(&[Task]),

        other("TraceRay", Form::Ray(Ray::Trace)).taking(8).only_in(TRACING),
        other("CallShader", Form::Ray(Ray::Call)).taking(2).only_in(&[RayGeneration, ClosestHit, Miss, Callable]),
        other("ReportHit", Form::Ray(Ray::ReportHit)).taking(3).only_in(&[Intersection]),
        other("IgnoreHit", Form::Ray(Ray::End([&IGNORE_HIT, glsl("ignoreIntersectionNV")]))).only_in(&[AnyHit]),
        other("AcceptHitAndEndSearch", Form::Ray(Ray::End([&END_SEARCH, glsl("terminateRayNV")]))).only_in(&[AnyHit]),
        ray_input("DispatchRaysIndex", B::LaunchIdKHR, UINT3, Stage::RAY_TRACING),
        ray_input("DispatchRaysDimensions", B::LaunchSizeKHR, UINT3, Stage::RAY_TRACING),
        ray_input("WorldRayOrigin", B::WorldRayOriginKHR, FLOAT3, ON_RAY),
        ray_input("WorldRayDirection", B::WorldRayDirectionKHR, FLOAT3, ON_RAY),
        ray_input("RayTMin", B::RayTminKHR, Ty::FLOAT, ON_RAY),
        ray_input("RayTCurrent", B::RayTmaxKHR, Ty::FLOAT, ON_RAY),
        ray_input("RayFlags", B::IncomingRayFlagsKHR, Ty::UINT, ON_RAY),
        ray_input("InstanceIndex", B::InstanceId, Ty::UINT, ON_OBJECT),
        ray_input("InstanceID", B::InstanceCustomIndexKHR, Ty::UINT, ON_OBJECT),
        ray_input("GeometryIndex", B::RayGeometryIndexKHR, Ty::UINT, ON_OBJECT),
        ray_input("PrimitiveIndex", B::PrimitiveId, Ty::UINT, ON_OBJECT),
        ray_input("ObjectRayOrigin", B::ObjectRayOriginKHR, FLOAT3, ON_OBJECT),
        ray_input("ObjectRayDirection", B::ObjectRayDirectionKHR, FLOAT3, ON_OBJECT),
        ray_input("ObjectToWorld", B::ObjectToWorldKHR, FLOAT3X4, ON_OBJECT),
        ray_input("ObjectToWorld3x4", B::ObjectToWorldKHR, FLOAT3X4, ON_OBJECT),
        ray_input("ObjectToWorld4x3", B::ObjectToWorldKHR, FLOAT4X3, ON_OBJECT),
        ray_input("WorldToObject", B::WorldToObjectKHR, FLOAT3X4, ON_OBJECT),
        ray_input("WorldToObject3x4", B::WorldToObjectKHR, FLOAT3X4, ON_OBJECT),
        ray_input("WorldToObject4x3", B::WorldToObjectKHR, FLOAT4X3, ON_OBJECT),
        ray_input("HitKind", B::HitKindKHR, Ty::UINT, &[AnyHit, ClosestHit]),

        fixed("vk::ReadClock", &READ_CLOCK, &[Ty::UINT], Ty::scalar(Component::of(Scalar::U64))),
        other("vk::RawBufferLoad", Form::Pointer(Pointer::Load)).taking(1).or_more(1),
        other("vk::RawBufferStore", Form::Pointer(Pointer::Store)).taking(2).or_more(1),
        other("vk::reinterpret_pointer_cast", Form::Pointer(Pointer::Cast)).taking(1),
        other("vk::static_pointer_cast", Form::Pointer(Pointer::Cast)).taking(1),

        old_sample("tex1D", Dim::D1, A::empty()),
        old_sample("tex1Dbias", Dim::D1, A::BIAS),
        old_sample("tex1Dgrad", Dim::D1, A::GRADIENT),
        old_sample("tex1Dlod", Dim::D1, A::LOD),
        old_sample("tex1Dproj", Dim::D1, A::PROJECTIVE),
        old_sample("tex2D", Dim::D2, A::empty()),
        old_sample("tex2Dbias", Dim::D2, A::BIAS),
        old_sample("tex2Dgrad", Dim::D2, A::GRADIENT),
        old_sample("tex2Dlod", Dim::D2, A::LOD),
        old_sample("tex2Dproj", Dim::D2, A::PROJECTIVE),
        old_sample("tex3D", Dim::D3, A::empty()),
        old_sample("tex3Dbias", Dim::D3, A::BIAS),
        old_sample("tex3Dgrad", Dim::D3, A::GRADIENT),
        old_sample("tex3Dlod", Dim::D3, A::LOD),
        old_sample("tex3Dproj", Dim::D3, A::PROJECTIVE),
        old_sample("texCUBE", Dim::Cube, A::empty()),
        old_sample("texCUBEbias", Dim::Cube, A::BIAS),
        old_sample("texCUBEgrad", Dim::Cube, A::GRADIENT),
        old_sample("texCUBElod", Dim::Cube, A::LOD),
        old_sample("texCUBEproj", Dim::Cube, A::PROJECTIVE),

        unsupported("GetRenderTargetSampleCount", NOT_IN_VULKAN),
        unsupported("GetRenderTargetSamplePosition", NOT_IN_VULKAN),
        unsupported("noise", NOT_IN_VULKAN),
        unsupported("InterlockedCompareExchangeFloatBitwise", BITWISE),
        unsupported("InterlockedCompareStoreFloatBitwise", BITWISE),
        unsupported("ProcessIsolineTessFactors", TESS_FACTORS),
        unsupported("Process2DQuadTessFactorsAvg", TESS_FACTORS),
        unsupported("Process2DQuadTessFactorsMax", TESS_FACTORS),
        unsupported("Process2DQuadTessFactorsMin", TESS_FACTORS),
        unsupported("ProcessQuadTessFactorsAvg", TESS_FACTORS),
        unsupported("ProcessQuadTessFactorsMax", TESS_FACTORS),
        unsupported("ProcessQuadTessFactorsMin", TESS_FACTORS),
        unsupported("ProcessTriTessFactorsAvg", TESS_FACTORS),
        unsupported("ProcessTriTessFactorsMax", TESS_FACTORS),
        unsupported("ProcessTriTessFactorsMin", TESS_FACTORS),
        unsupported("Barrier", WORK_GRAPHS),
        unsupported("GetRemainingRecursionLevels", WORK_GRAPHS),
        unsupported("vk::ext_execution_mode", "it is inline SPIR-V"),
        unsupported("vk::ext_execution_mode_id", "it is inline SPIR-V"),
    ]
};

static INDEX: NameIndex<512> = name_index!(ROWS);

pub fn find(name: &str) -> Option<&'static Row> {
    INDEX.candidates(name).map(|row| &ROWS[row]).find(|row| row.name == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}
