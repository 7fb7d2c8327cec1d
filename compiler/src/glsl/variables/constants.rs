//! The built-in constants, and the built-in names of types.

use super::{UINT, UVEC2, UVEC3, needs};
use crate::base::name_index::{NameIndex, name_index};
use crate::glsl::Extension::{self, *};
use crate::glsl::limits::Limit::{self, *};
use crate::glsl::{Gate, Stages};
use crate::spirv::Need;
use crate::types::Type;

#[derive(Clone, Copy, Debug)]
pub struct BuiltinConstant {
    pub name: &'static str,
    pub gate: Gate,
    pub value: ConstantValue,
    pub needs: &'static [Need],
}

#[derive(Clone, Copy, Debug)]
pub enum ConstantValue {
    Int(i32),
    Uint(u32),
    Limit(Limit),
    Limits([Limit; 3]),
    /// From the shader's `local_size` qualifiers.
    WorkgroupSize,
    /// False, unless the shader redeclares it.
    OpacityMicromap,
    /// The name is that of a struct with these members.
    Struct(&'static [(&'static str, Type)]),
}

static INDEX: NameIndex<512> = name_index!(ROWS);

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}

impl BuiltinConstant {
    pub fn named(name: &str) -> Option<&'static BuiltinConstant> {
        INDEX.candidates(name).map(|row| &ROWS[row]).find(|row| row.name == name)
    }

    const fn with(self, extensions: &'static [Extension]) -> Self {
        Self { gate: Gate::extension(extensions), ..self }
    }
}

const fn row(name: &'static str, gate: Gate, value: ConstantValue) -> BuiltinConstant {
    BuiltinConstant { name, gate, value, needs: &[] }
}

const fn int(name: &'static str, value: i32) -> BuiltinConstant {
    row(name, Gate::ALWAYS, ConstantValue::Int(value))
}

const fn uint(name: &'static str, value: u32) -> BuiltinConstant {
    row(name, Gate::ALWAYS, ConstantValue::Uint(value))
}

macro_rules! limit {
    ($limit:ident, $gate:expr) => {
        row(concat!("gl_", stringify!($limit)), $gate, ConstantValue::Limit($limit))
    };
}

macro_rules! footprint {
    ($name:literal, $point:ident) => {{
        let members = &[
            ("anchor", $point),
            ("offset", $point),
            ("mask", UVEC2),
            ("lod", UINT),
            ("granularity", UINT),
        ];
        row($name, Gate::extension(&[NV_shader_texture_footprint]), ConstantValue::Struct(members))
    }};
}

const COMPUTE: Gate = Gate::since(420, 310);
const MESH: Gate = Gate::since(450, 320);

#[rustfmt::skip]
static ROWS: &[BuiltinConstant] = &[
    row("gl_WorkGroupSize", Gate::since(430, 310).or(&[ARB_compute_shader]).only_in(Stages::WORKGROUP), ConstantValue::WorkgroupSize),
    row("gl_EnableOpacityMicromapEXT", Gate::extension(&[EXT_opacity_micromap_ray_query_mode]), ConstantValue::OpacityMicromap),
    footprint!("gl_TextureFootprint2DNV", UVEC2),
    footprint!("gl_TextureFootprint3DNV", UVEC3),

    row("gl_MaxComputeWorkGroupCount", COMPUTE, ConstantValue::Limits([MaxComputeWorkGroupCountX, MaxComputeWorkGroupCountY, MaxComputeWorkGroupCountZ])),
    row("gl_MaxComputeWorkGroupSize", COMPUTE, ConstantValue::Limits([MaxComputeWorkGroupSizeX, MaxComputeWorkGroupSizeY, MaxComputeWorkGroupSizeZ])),
    row("gl_MaxMeshWorkGroupSizeNV", MESH, ConstantValue::Limits([MaxMeshWorkGroupSizeX_NV, MaxMeshWorkGroupSizeY_NV, MaxMeshWorkGroupSizeZ_NV])),
    row("gl_MaxTaskWorkGroupSizeNV", MESH, ConstantValue::Limits([MaxTaskWorkGroupSizeX_NV, MaxTaskWorkGroupSizeY_NV, MaxTaskWorkGroupSizeZ_NV])),
    limit!(MaxAtomicCounterBindings, Gate::since(420, 0)),
    limit!(MaxAtomicCounterBufferSize, Gate::since(420, 0)),
    limit!(MaxClipDistances, Gate::desktop(0)),
    limit!(MaxClipPlanes, Gate::desktop(0)),
    limit!(MaxCombinedAtomicCounterBuffers, Gate::since(420, 0)),
    limit!(MaxCombinedAtomicCounters, Gate::since(420, 0)),
    limit!(MaxCombinedClipAndCullDistances, Gate::desktop(450)),
    limit!(MaxCombinedImageUniforms, Gate::ALWAYS),
    limit!(MaxCombinedImageUnitsAndFragmentOutputs, Gate::desktop(0)),
    limit!(MaxCombinedShaderOutputResources, Gate::ALWAYS),
    limit!(MaxCombinedTextureImageUnits, Gate::ALWAYS),
    limit!(MaxComputeAtomicCounterBuffers, Gate::since(420, 0)),
    limit!(MaxComputeAtomicCounters, Gate::since(420, 0)),
    limit!(MaxComputeImageUniforms, Gate::since(420, 0)),
    limit!(MaxComputeTextureImageUnits, Gate::since(420, 0)),
    limit!(MaxComputeUniformComponents, Gate::since(420, 0)),
    limit!(MaxCullDistances, Gate::desktop(450)),
    limit!(MaxDrawBuffers, Gate::ALWAYS),
    limit!(MaxDualSourceDrawBuffersEXT, Gate::extension(&[EXT_blend_func_extended])),
    limit!(MaxFragmentAtomicCounterBuffers, Gate::since(420, 0)),
    limit!(MaxFragmentAtomicCounters, Gate::since(420, 0)),
    limit!(MaxFragmentImageUniforms, Gate::ALWAYS),
    limit!(MaxFragmentInputComponents, Gate::desktop(150)),
    limit!(MaxFragmentInputVectors, Gate::es(0)),
    limit!(MaxFragmentUniformComponents, Gate::desktop(0)),
    limit!(MaxFragmentUniformVectors, Gate::since(410, 0)),
    limit!(MaxGeometryAtomicCounterBuffers, Gate::since(420, 0)),
    limit!(MaxGeometryAtomicCounters, Gate::since(420, 0)),
    limit!(MaxGeometryImageUniforms, Gate::ALWAYS),
    limit!(MaxGeometryInputComponents, Gate::since(150, 0)),
    limit!(MaxGeometryOutputComponents, Gate::since(150, 0)),
    limit!(MaxGeometryOutputVertices, Gate::since(150, 0)),
    limit!(MaxGeometryTextureImageUnits, Gate::since(150, 0)),
    limit!(MaxGeometryTotalOutputComponents, Gate::since(150, 0)),
    limit!(MaxGeometryUniformComponents, Gate::since(150, 0)),
    limit!(MaxGeometryVaryingComponents, Gate::desktop(150)),
    limit!(MaxImageSamples, Gate::desktop(0)),
    limit!(MaxImageUnits, Gate::ALWAYS),
    limit!(MaxLights, Gate::desktop(0)),
    limit!(MaxMeshOutputPrimitivesNV, Gate::since(450, 320)),
    limit!(MaxMeshOutputVerticesNV, Gate::since(450, 320)),
    limit!(MaxMeshViewCountNV, Gate::since(450, 320)),
    limit!(MaxPatchVertices, Gate::since(150, 0)),
    limit!(MaxProgramTexelOffset, Gate::ALWAYS),
    limit!(MaxSamples, Gate::since(450, 0)),
    limit!(MaxTessControlAtomicCounterBuffers, Gate::since(420, 320)),
    limit!(MaxTessControlAtomicCounters, Gate::since(420, 320)),
    limit!(MaxTessControlImageUniforms, Gate::since(0, 320)),
    limit!(MaxTessControlInputComponents, Gate::since(150, 0)),
    limit!(MaxTessControlOutputComponents, Gate::since(150, 0)),
    limit!(MaxTessControlTextureImageUnits, Gate::since(150, 0)),
    limit!(MaxTessControlTotalOutputComponents, Gate::since(150, 0)),
    limit!(MaxTessControlUniformComponents, Gate::since(150, 0)),
    limit!(MaxTessEvaluationAtomicCounterBuffers, Gate::since(420, 320)),
    limit!(MaxTessEvaluationAtomicCounters, Gate::since(420, 320)),
    limit!(MaxTessEvaluationImageUniforms, Gate::since(0, 320)),
    limit!(MaxTessEvaluationInputComponents, Gate::since(150, 0)),
    limit!(MaxTessEvaluationOutputComponents, Gate::since(150, 0)),
    limit!(MaxTessEvaluationTextureImageUnits, Gate::since(150, 0)),
    limit!(MaxTessEvaluationUniformComponents, Gate::since(150, 0)),
    limit!(MaxTessGenLevel, Gate::since(150, 0)),
    limit!(MaxTessPatchComponents, Gate::since(150, 0)),
    limit!(MaxTextureCoords, Gate::desktop(0)),
    limit!(MaxTextureImageUnits, Gate::ALWAYS),
    limit!(MaxTextureUnits, Gate::desktop(0)),
    limit!(MaxTransformFeedbackBuffers, Gate::desktop(430)),
    limit!(MaxTransformFeedbackInterleavedComponents, Gate::desktop(430)),
    limit!(MaxVaryingComponents, Gate::desktop(0)),
    limit!(MaxVaryingFloats, Gate::desktop(0)),
    limit!(MaxVaryingVectors, Gate::desktop(410)),
    limit!(MaxVertexAtomicCounterBuffers, Gate::since(420, 0)),
    limit!(MaxVertexAtomicCounters, Gate::since(420, 0)),
    limit!(MaxVertexAttribs, Gate::ALWAYS),
    limit!(MaxVertexImageUniforms, Gate::ALWAYS),
    limit!(MaxVertexOutputComponents, Gate::desktop(150)),
    limit!(MaxVertexOutputVectors, Gate::es(0)),
    limit!(MaxVertexTextureImageUnits, Gate::ALWAYS),
    limit!(MaxVertexUniformComponents, Gate::desktop(0)),
    limit!(MaxVertexUniformVectors, Gate::since(410, 0)),
    limit!(MaxViewports, Gate::desktop(150)),
    limit!(MinProgramTexelOffset, Gate::ALWAYS),

    uint("gl_TensorOperandsNonTemporalARM", 1),
    uint("gl_TensorOperandsOutOfBoundsValueARM", 2),

    int("gl_ShadingRateFlag2VerticalPixelsEXT", 1).with(&[EXT_fragment_shading_rate]),
    int("gl_ShadingRateFlag4VerticalPixelsEXT", 2).with(&[EXT_fragment_shading_rate]),
    int("gl_ShadingRateFlag2HorizontalPixelsEXT", 4).with(&[EXT_fragment_shading_rate]),
    int("gl_ShadingRateFlag4HorizontalPixelsEXT", 8).with(&[EXT_fragment_shading_rate]),

    int("gl_ScopeDevice", 1),
    int("gl_ScopeWorkgroup", 2),
    int("gl_ScopeSubgroup", 3),
    int("gl_ScopeInvocation", 4),
    int("gl_ScopeQueueFamily", 5),
    int("gl_ScopeShaderCallEXT", 6),
    int("gl_SemanticsRelaxed", 0),
    int("gl_SemanticsAcquire", 0x2),
    int("gl_SemanticsRelease", 0x4),
    int("gl_SemanticsAcquireRelease", 0x8),
    int("gl_SemanticsMakeAvailable", 0x2000),
    int("gl_SemanticsMakeVisible", 0x4000),
    int("gl_SemanticsVolatile", 0x8000),
    int("gl_StorageSemanticsNone", 0),
    int("gl_StorageSemanticsBuffer", 0x40),
    int("gl_StorageSemanticsShared", 0x100),
    int("gl_StorageSemanticsImage", 0x800),
    int("gl_StorageSemanticsOutput", 0x1000),

    int("gl_MatrixUseA", 0),
    int("gl_MatrixUseB", 1),
    int("gl_MatrixUseAccumulator", 2),
    int("gl_MatrixOperandsSaturatingAccumulation", 16),
    int("gl_CooperativeMatrixLayoutRowMajor", 0),
    int("gl_CooperativeMatrixLayoutColumnMajor", 1),
    int("gl_CooperativeMatrixLayoutRowBlockedInterleavedARM", 4202),
    int("gl_CooperativeMatrixLayoutColumnBlockedInterleavedARM", 4203),
    int("gl_CooperativeMatrixClampModeUndefinedNV", 0),
    int("gl_CooperativeMatrixClampModeConstantNV", 1),
    int("gl_CooperativeMatrixClampModeClampToEdgeNV", 2),
    int("gl_CooperativeMatrixClampModeRepeatNV", 3),
    int("gl_CooperativeMatrixClampModeMirrorRepeatNV", 4),
    int("gl_CooperativeMatrixReduceRowNV", 1),
    int("gl_CooperativeMatrixReduceColumnNV", 2),
    int("gl_CooperativeMatrixReduceRowAndColumnNV", 3),
    int("gl_CooperativeMatrixReduce2x2NV", 4),
    int("gl_CooperativeMatrixReduceRowEXT", 1),
    int("gl_CooperativeMatrixReduceColumnEXT", 2),
    int("gl_CooperativeMatrixReduceRowAndColumnEXT", 3),
    int("gl_CooperativeMatrixReduce2x2EXT", 4),

    int("gl_CooperativeVectorMatrixLayoutRowMajorNV", 0),
    int("gl_CooperativeVectorMatrixLayoutColumnMajorNV", 1),
    int("gl_CooperativeVectorMatrixLayoutInferencingOptimalNV", 2),
    int("gl_CooperativeVectorMatrixLayoutTrainingOptimalNV", 3),
    int("gl_ComponentTypeFloat16NV", 0),
    int("gl_ComponentTypeFloat32NV", 1),
    int("gl_ComponentTypeFloat64NV", 2),
    int("gl_ComponentTypeSignedInt8NV", 3),
    int("gl_ComponentTypeSignedInt16NV", 4),
    int("gl_ComponentTypeSignedInt32NV", 5),
    int("gl_ComponentTypeSignedInt64NV", 6),
    int("gl_ComponentTypeUnsignedInt8NV", 7),
    int("gl_ComponentTypeUnsignedInt16NV", 8),
    int("gl_ComponentTypeUnsignedInt32NV", 9),
    int("gl_ComponentTypeUnsignedInt64NV", 10),
    int("gl_ComponentTypeSignedInt8PackedNV", 1000491000),
    int("gl_ComponentTypeUnsignedInt8PackedNV", 1000491001),
    int("gl_ComponentTypeFloatE4M3NV", 1000491002),
    int("gl_ComponentTypeFloatE5M2NV", 1000491003),

    uint("gl_RayFlagsNoneEXT", 0),
    uint("gl_RayFlagsOpaqueEXT", 1),
    uint("gl_RayFlagsNoOpaqueEXT", 2),
    uint("gl_RayFlagsTerminateOnFirstHitEXT", 4),
    uint("gl_RayFlagsSkipClosestHitShaderEXT", 8),
    uint("gl_RayFlagsCullBackFacingTrianglesEXT", 16),
    uint("gl_RayFlagsCullFrontFacingTrianglesEXT", 32),
    uint("gl_RayFlagsCullOpaqueEXT", 64),
    uint("gl_RayFlagsCullNoOpaqueEXT", 128),
    uint("gl_RayFlagsNoneNV", 0),
    uint("gl_RayFlagsOpaqueNV", 1),
    uint("gl_RayFlagsNoOpaqueNV", 2),
    uint("gl_RayFlagsTerminateOnFirstHitNV", 4),
    uint("gl_RayFlagsSkipClosestHitShaderNV", 8),
    uint("gl_RayFlagsCullBackFacingTrianglesNV", 16),
    uint("gl_RayFlagsCullFrontFacingTrianglesNV", 32),
    uint("gl_RayFlagsCullOpaqueNV", 64),
    uint("gl_RayFlagsCullNoOpaqueNV", 128),
    uint("gl_RayFlagsSkipBuiltinPrimitivesNV", 256),
    uint("gl_RayFlagsSkipTrianglesEXT", 256).with(&[EXT_ray_flags_primitive_culling]),
    uint("gl_RayFlagsSkipAABBEXT", 512).with(&[EXT_ray_flags_primitive_culling]),
    BuiltinConstant {
        needs: needs!(RayTracingOpacityMicromapEXT),
        ..uint("gl_RayFlagsForceOpacityMicromap2StateEXT", 1024).with(&[EXT_opacity_micromap])
    },
    uint("gl_HitKindFrontFacingTriangleEXT", 254),
    uint("gl_HitKindBackFacingTriangleEXT", 255),
    uint("gl_RayQueryCandidateIntersectionEXT", 0),
    uint("gl_RayQueryCommittedIntersectionEXT", 1),
    uint("gl_RayQueryCommittedIntersectionNoneEXT", 0),
    uint("gl_RayQueryCommittedIntersectionTriangleEXT", 1),
    uint("gl_RayQueryCommittedIntersectionGeneratedEXT", 2),
    uint("gl_RayQueryCandidateIntersectionTriangleEXT", 0),
    uint("gl_RayQueryCandidateIntersectionAABBEXT", 1),
    int("gl_ClusterIDNoneNV", -1),
];
