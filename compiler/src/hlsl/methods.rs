//! The methods of textures, buffers, streams and ray queries.

use super::intrinsics::{self, glsl};
use super::types::{Component, Shape, Ty};
use crate::tree::intrinsic::{AtomicOp, ImageArguments as A, Instruction};
use crate::types::Scalar;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// With the arguments that stand between the coordinate and the offset.
    Sample(A),
    SampleCmpLevelZero,
    /// Of this component.
    Gather(u8),
    GatherCmp,
    /// This component of SPIR-V's query: the clamped level, or the unclamped one.
    LevelOfDetail(u8),
    GetDimensions,
    GetSamplePosition,
    SubpassLoad,
    /// Of this many words, from a byte-address buffer.
    Load(u8),
    Store(u8),
    /// On this type, from a byte-address buffer.
    Interlocked(AtomicOp, Scalar),
    IncrementCounter,
    DecrementCounter,
    Append,
    Consume,
    RestartStrip,
    /// Of a pointer.
    Get,
    /// SPIR-V has no such operation.
    Unsupported,
}

const ROWS: &[(&str, Method)] = &[
    ("Sample", Method::Sample(A::empty())),
    ("SampleLevel", Method::Sample(A::LOD)),
    ("SampleBias", Method::Sample(A::BIAS)),
    ("SampleGrad", Method::Sample(A::GRADIENT)),
    ("SampleCmp", Method::Sample(A::COMPARE)),
    ("SampleCmpLevelZero", Method::SampleCmpLevelZero),
    ("Load", Method::Load(1)),
    ("Load2", Method::Load(2)),
    ("Load3", Method::Load(3)),
    ("Load4", Method::Load(4)),
    ("Store", Method::Store(1)),
    ("Store2", Method::Store(2)),
    ("Store3", Method::Store(3)),
    ("Store4", Method::Store(4)),
    ("Gather", Method::Gather(0)),
    ("GatherRed", Method::Gather(0)),
    ("GatherGreen", Method::Gather(1)),
    ("GatherBlue", Method::Gather(2)),
    ("GatherAlpha", Method::Gather(3)),
    ("GatherCmp", Method::GatherCmp),
    ("GatherCmpRed", Method::GatherCmp),
    ("GatherCmpGreen", Method::Unsupported),
    ("GatherCmpBlue", Method::Unsupported),
    ("GatherCmpAlpha", Method::Unsupported),
    ("CalculateLevelOfDetail", Method::LevelOfDetail(0)),
    ("CalculateLevelOfDetailUnclamped", Method::LevelOfDetail(1)),
    ("GetDimensions", Method::GetDimensions),
    ("GetSamplePosition", Method::GetSamplePosition),
    ("SubpassLoad", Method::SubpassLoad),
    ("IncrementCounter", Method::IncrementCounter),
    ("DecrementCounter", Method::DecrementCounter),
    ("Append", Method::Append),
    ("Consume", Method::Consume),
    ("RestartStrip", Method::RestartStrip),
    ("SampleCmpLevel", Method::Sample(A::COMPARE.union(A::LOD))),
    ("SampleCmpBias", Method::Sample(A::COMPARE.union(A::BIAS))),
    ("SampleCmpGrad", Method::Sample(A::COMPARE.union(A::GRADIENT))),
    ("GatherRaw", Method::Unsupported),
    ("InterlockedExchangeFloat", Method::Interlocked(AtomicOp::Exchange, Scalar::F32)),
    (
        "InterlockedCompareExchangeFloatBitwise",
        Method::Interlocked(AtomicOp::CompareExchange, Scalar::F32),
    ),
    (
        "InterlockedCompareStoreFloatBitwise",
        Method::Interlocked(AtomicOp::CompareExchange, Scalar::F32),
    ),
    ("Get", Method::Get),
];

pub fn find(name: &str) -> Option<Method> {
    let (stem, scalar) =
        name.strip_suffix("64").map_or((name, Scalar::U32), |it| (it, Scalar::U64));
    let atomic = || match intrinsics::find(stem)?.form {
        intrinsics::Form::Interlocked(op) => Some(Method::Interlocked(op, scalar)),
        _ => None,
    };
    ROWS.iter().find(|row| row.0 == name).map(|row| row.1).or_else(atomic)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.0)
}

/// A method of a ray query: its name, its instruction and its result.
pub type QueryMethod = (&'static str, &'static Instruction, Ty);

const FLOAT3: Ty = Ty::lanes(Component::FLOAT, 3);
const FLOAT3X4: Ty = Ty::Numeric(Component::FLOAT, Shape::Matrix(3, 4));
const FLOAT4X3: Ty = Ty::Numeric(Component::FLOAT, Shape::Matrix(4, 3));

/// The methods that take no argument, and do not ask about one of the two hits.
const OF_QUERY: &[QueryMethod] = &[
    ("Proceed", glsl("rayQueryProceedEXT"), Ty::BOOL),
    ("Abort", glsl("rayQueryTerminateEXT"), Ty::Void),
    ("CommitNonOpaqueTriangleHit", glsl("rayQueryConfirmIntersectionEXT"), Ty::Void),
    ("RayFlags", glsl("rayQueryGetRayFlagsEXT"), Ty::UINT),
    ("RayTMin", glsl("rayQueryGetRayTMinEXT"), Ty::FLOAT),
    ("WorldRayOrigin", glsl("rayQueryGetWorldRayOriginEXT"), FLOAT3),
    ("WorldRayDirection", glsl("rayQueryGetWorldRayDirectionEXT"), FLOAT3),
];

pub const COMMIT_PROCEDURAL: &Instruction = glsl("rayQueryGenerateIntersectionEXT");
pub const IS_CANDIDATE_OPAQUE: &Instruction = glsl("rayQueryGetIntersectionCandidateAABBOpaqueEXT");

/// These follow `Candidate` or `Committed`.
#[rustfmt::skip]
const OF_HIT: &[QueryMethod] = &[
    ("Type", glsl("rayQueryGetIntersectionTypeEXT"), Ty::UINT),
    ("Status", glsl("rayQueryGetIntersectionTypeEXT"), Ty::UINT),
    ("RayT", glsl("rayQueryGetIntersectionTEXT"), Ty::FLOAT),
    ("TriangleRayT", glsl("rayQueryGetIntersectionTEXT"), Ty::FLOAT),
    ("InstanceIndex", glsl("rayQueryGetIntersectionInstanceIdEXT"), Ty::UINT),
    ("InstanceID", glsl("rayQueryGetIntersectionInstanceCustomIndexEXT"), Ty::UINT),
    ("InstanceContributionToHitGroupIndex", glsl("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT"), Ty::UINT),
    ("GeometryIndex", glsl("rayQueryGetIntersectionGeometryIndexEXT"), Ty::UINT),
    ("PrimitiveIndex", glsl("rayQueryGetIntersectionPrimitiveIndexEXT"), Ty::UINT),
    ("ObjectRayOrigin", glsl("rayQueryGetIntersectionObjectRayOriginEXT"), FLOAT3),
    ("ObjectRayDirection", glsl("rayQueryGetIntersectionObjectRayDirectionEXT"), FLOAT3),
    ("ObjectToWorld3x4", glsl("rayQueryGetIntersectionObjectToWorldEXT"), FLOAT3X4),
    ("ObjectToWorld4x3", glsl("rayQueryGetIntersectionObjectToWorldEXT"), FLOAT4X3),
    ("WorldToObject3x4", glsl("rayQueryGetIntersectionWorldToObjectEXT"), FLOAT3X4),
    ("WorldToObject4x3", glsl("rayQueryGetIntersectionWorldToObjectEXT"), FLOAT4X3),
    ("TriangleBarycentrics", glsl("rayQueryGetIntersectionBarycentricsEXT"), Ty::lanes(Component::FLOAT, 2)),
    ("TriangleFrontFace", glsl("rayQueryGetIntersectionFrontFaceEXT"), Ty::BOOL),
];

/// With SPIR-V's number of the hit that it asks about, if it does.
pub fn find_of_query(name: &str) -> Option<(&'static QueryMethod, Option<u32>)> {
    let find = |rows: &'static [QueryMethod], name| rows.iter().find(|row| row.0 == name);
    let of_hit = |(hit, prefix)| Some((find(OF_HIT, name.strip_prefix(prefix)?)?, Some(hit)));
    let of_query = || Some((find(OF_QUERY, name)?, None));
    (0..).zip(["Candidate", "Committed"]).find_map(of_hit).or_else(of_query)
}

/// The standard positions of samples in sixteenths of a pixel. Those of a pattern of `n` samples
/// start at index `n`, and the first stands for any other pattern.
#[rustfmt::skip]
pub const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];
