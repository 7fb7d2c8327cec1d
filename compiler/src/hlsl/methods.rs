//! The methods of textures, buffers and streams.

use super::intrinsics;
use crate::tree::intrinsic::{AtomicOp, ImageArguments as A};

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
    Interlocked(AtomicOp),
    IncrementCounter,
    DecrementCounter,
    Append,
    Consume,
    RestartStrip,
    /// SPIR-V has no such operation.
    Unsupported,
}

const ROWS: [(&str, Method); 35] = [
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
];

pub fn find(name: &str) -> Option<Method> {
    let atomic = || match intrinsics::find(name)?.form {
        intrinsics::Form::Interlocked(op) => Some(Method::Interlocked(op)),
        _ => None,
    };
    ROWS.iter().find(|row| row.0 == name).map(|row| row.1).or_else(atomic)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.0)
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
