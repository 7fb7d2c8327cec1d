//! The qualifiers of declarations.

use crate::types::{Flags, Precision};

/// A qualifier that is one keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QualifierWord {
    Const,
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    TileImage,
    RayPayload,
    RayPayloadIn,
    HitAttribute,
    CallableData,
    CallableDataIn,
    HitObjectAttributeNv,
    HitObjectAttribute,
    TaskPayloadShared,
    ResourceHeap,
    SamplerHeap,
    Subroutine,
    Precision(Precision),
    /// Memory qualifiers, `precise`, `nonuniformEXT`, `spirv_by_reference` and `spirv_literal`.
    Flag(Flags),
    Invariant,
    Smooth,
    Flat,
    NoPerspective,
    ExplicitInterpolation,
    PerVertex,
    Centroid,
    Sample,
    Patch,
    PerPrimitive,
    PerView,
    Task,
}

/// The qualifiers of `GL_EXT_spirv_intrinsics` that take arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvWord {
    Instruction,
    ExecutionMode,
    ExecutionModeId,
    Decorate,
    DecorateId,
    DecorateString,
    StorageClass,
}
