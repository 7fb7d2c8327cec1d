//! The resource limits that `gl_Max...` constants show and that declarations are held against.

use crate::options::{LimitDefaults, Limits};

macro_rules! limits {
    ($($name:ident $glslang:literal $glslc:literal,)*) => {
        /// Named as in a configuration file.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit { $($name),* }

        /// Each limit with its name, its default in glslang and its default in glslc.
        const ROWS: &[(Limit, &str, i32, i32)] =
            &[$((Limit::$name, stringify!($name), $glslang, $glslc)),*];
    };
}

limits! {
    MaxLights 32 8,
    MaxClipPlanes 6 6,
    MaxTextureUnits 32 2,
    MaxTextureCoords 32 8,
    MaxVertexAttribs 64 16,
    MaxVertexUniformComponents 4096 4096,
    MaxVaryingFloats 64 60,
    MaxVertexTextureImageUnits 32 16,
    MaxCombinedTextureImageUnits 80 80,
    MaxTextureImageUnits 32 16,
    MaxFragmentUniformComponents 4096 1024,
    MaxDrawBuffers 32 8,
    MaxVertexUniformVectors 128 256,
    MaxVaryingVectors 8 15,
    MaxFragmentUniformVectors 16 256,
    MaxVertexOutputVectors 16 16,
    MaxFragmentInputVectors 15 15,
    MinProgramTexelOffset -8 -8,
    MaxProgramTexelOffset 7 7,
    MaxClipDistances 8 8,
    MaxComputeWorkGroupCountX 65535 65535,
    MaxComputeWorkGroupCountY 65535 65535,
    MaxComputeWorkGroupCountZ 65535 65535,
    MaxComputeWorkGroupSizeX 1024 1024,
    MaxComputeWorkGroupSizeY 1024 1024,
    MaxComputeWorkGroupSizeZ 64 64,
    MaxComputeUniformComponents 1024 512,
    MaxComputeTextureImageUnits 16 16,
    MaxComputeImageUniforms 8 8,
    MaxComputeAtomicCounters 8 8,
    MaxComputeAtomicCounterBuffers 1 1,
    MaxVaryingComponents 60 60,
    MaxVertexOutputComponents 64 64,
    MaxGeometryInputComponents 64 64,
    MaxGeometryOutputComponents 128 128,
    MaxFragmentInputComponents 128 128,
    MaxImageUnits 8 8,
    MaxCombinedImageUnitsAndFragmentOutputs 8 8,
    MaxCombinedShaderOutputResources 8 8,
    MaxImageSamples 0 0,
    MaxVertexImageUniforms 0 0,
    MaxTessControlImageUniforms 0 0,
    MaxTessEvaluationImageUniforms 0 0,
    MaxGeometryImageUniforms 0 0,
    MaxFragmentImageUniforms 8 8,
    MaxCombinedImageUniforms 8 8,
    MaxGeometryTextureImageUnits 16 16,
    MaxGeometryOutputVertices 256 256,
    MaxGeometryTotalOutputComponents 1024 1024,
    MaxGeometryUniformComponents 1024 512,
    MaxGeometryVaryingComponents 64 60,
    MaxTessControlInputComponents 128 128,
    MaxTessControlOutputComponents 128 128,
    MaxTessControlTextureImageUnits 16 16,
    MaxTessControlUniformComponents 1024 1024,
    MaxTessControlTotalOutputComponents 4096 4096,
    MaxTessEvaluationInputComponents 128 128,
    MaxTessEvaluationOutputComponents 128 128,
    MaxTessEvaluationTextureImageUnits 16 16,
    MaxTessEvaluationUniformComponents 1024 1024,
    MaxTessPatchComponents 120 120,
    MaxPatchVertices 32 32,
    MaxTessGenLevel 64 64,
    MaxViewports 16 16,
    MaxVertexAtomicCounters 0 0,
    MaxTessControlAtomicCounters 0 0,
    MaxTessEvaluationAtomicCounters 0 0,
    MaxGeometryAtomicCounters 0 0,
    MaxFragmentAtomicCounters 8 8,
    MaxCombinedAtomicCounters 8 8,
    MaxAtomicCounterBindings 1 1,
    MaxVertexAtomicCounterBuffers 0 0,
    MaxTessControlAtomicCounterBuffers 0 0,
    MaxTessEvaluationAtomicCounterBuffers 0 0,
    MaxGeometryAtomicCounterBuffers 0 0,
    MaxFragmentAtomicCounterBuffers 1 0,
    MaxCombinedAtomicCounterBuffers 1 1,
    MaxAtomicCounterBufferSize 16384 32,
    MaxTransformFeedbackBuffers 4 4,
    MaxTransformFeedbackInterleavedComponents 64 64,
    MaxCullDistances 8 8,
    MaxCombinedClipAndCullDistances 8 8,
    MaxSamples 4 4,
    MaxMeshOutputVerticesNV 256 256,
    MaxMeshOutputPrimitivesNV 512 512,
    MaxMeshWorkGroupSizeX_NV 32 32,
    MaxMeshWorkGroupSizeY_NV 1 1,
    MaxMeshWorkGroupSizeZ_NV 1 1,
    MaxTaskWorkGroupSizeX_NV 32 32,
    MaxTaskWorkGroupSizeY_NV 1 1,
    MaxTaskWorkGroupSizeZ_NV 1 1,
    MaxMeshViewCountNV 4 4,
    MaxMeshOutputVerticesEXT 256 256,
    MaxMeshOutputPrimitivesEXT 256 256,
    MaxMeshWorkGroupSizeX_EXT 128 128,
    MaxMeshWorkGroupSizeY_EXT 128 128,
    MaxMeshWorkGroupSizeZ_EXT 128 128,
    MaxTaskWorkGroupSizeX_EXT 128 128,
    MaxTaskWorkGroupSizeY_EXT 128 128,
    MaxTaskWorkGroupSizeZ_EXT 128 128,
    MaxMeshViewCountEXT 4 4,
    MaxDualSourceDrawBuffersEXT 1 1,
    nonInductiveForLoops 1 1,
    whileLoops 1 1,
    doWhileLoops 1 1,
    generalUniformIndexing 1 1,
    generalAttributeMatrixVectorIndexing 1 1,
    generalVaryingIndexing 1 1,
    generalSamplerIndexing 1 1,
    generalVariableIndexing 1 1,
    generalConstantMatrixVectorIndexing 1 1,
}

impl Limit {
    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    pub fn value(self, limits: &Limits) -> i32 {
        let (_, name, glslang, glslc) = ROWS[self as usize];
        match (limits.overrides.iter().rfind(|(given, _)| given == name), limits.defaults) {
            (Some(&(_, value)), _) => value,
            (None, LimitDefaults::Generous) => glslang.max(glslc),
            (None, LimitDefaults::Glslang) => glslang,
            (None, LimitDefaults::Glslc) => glslc,
        }
    }
}

impl Limits {
    /// Every limit by its name in a configuration file, with the value that holds.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, i32)> {
        ROWS.iter().map(|&(limit, name, ..)| (name, limit.value(self)))
    }
}
