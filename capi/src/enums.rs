//! The enums of the interface, and what they mean to the compiler. `shaderc_limit` is not here: its
//! values count the rows of the compiler's own table of limits.

use bytemuck::CheckedBitPattern;
use shaderc_watch::compiler::options::{ResourceKind, Stage};

/// The language of a source.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_source_language {
    shaderc_source_language_glsl,
    shaderc_source_language_hlsl,
}

/// How a source gets its stage. A plain kind holds whatever the source says; a `default` kind
/// yields to `#pragma shader_stage`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_shader_kind {
    shaderc_vertex_shader,
    shaderc_fragment_shader,
    shaderc_compute_shader,
    shaderc_geometry_shader,
    shaderc_tess_control_shader,
    shaderc_tess_evaluation_shader,
    /// The source must have the pragma.
    shaderc_glsl_infer_from_source,
    shaderc_glsl_default_vertex_shader,
    shaderc_glsl_default_fragment_shader,
    shaderc_glsl_default_compute_shader,
    shaderc_glsl_default_geometry_shader,
    shaderc_glsl_default_tess_control_shader,
    shaderc_glsl_default_tess_evaluation_shader,
    /// Names no stage; assembly goes to `shaderc_assemble_into_spv`.
    shaderc_spirv_assembly,
    shaderc_raygen_shader,
    shaderc_anyhit_shader,
    shaderc_closesthit_shader,
    shaderc_miss_shader,
    shaderc_intersection_shader,
    shaderc_callable_shader,
    shaderc_glsl_default_raygen_shader,
    shaderc_glsl_default_anyhit_shader,
    shaderc_glsl_default_closesthit_shader,
    shaderc_glsl_default_miss_shader,
    shaderc_glsl_default_intersection_shader,
    shaderc_glsl_default_callable_shader,
    shaderc_task_shader,
    shaderc_mesh_shader,
    shaderc_glsl_default_task_shader,
    shaderc_glsl_default_mesh_shader,
}

/// The word after the number in a `#version` line.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_profile {
    shaderc_profile_none,
    shaderc_profile_core,
    /// SPIR-V has no such profile, so it is compiled as core, with a warning.
    shaderc_profile_compatibility,
    shaderc_profile_es,
}

/// glslc's `-O0`, `-Os` and `-O`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_optimization_level {
    shaderc_optimization_level_zero,
    shaderc_optimization_level_size,
    shaderc_optimization_level_performance,
}

/// The kinds of resource whose bindings can be shifted.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_uniform_kind {
    shaderc_uniform_kind_image,
    shaderc_uniform_kind_sampler,
    shaderc_uniform_kind_texture,
    shaderc_uniform_kind_buffer,
    shaderc_uniform_kind_storage_buffer,
    shaderc_uniform_kind_unordered_access_view,
}

/// The API that will load the module.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_target_env {
    shaderc_target_env_vulkan,
    shaderc_target_env_opengl,
    /// Compiling for it fails.
    shaderc_target_env_opengl_compat,
    /// Taken as Vulkan.
    shaderc_target_env_webgpu,
}

/// The version of that API. Vulkan's are numbered as `VK_API_VERSION_1_n` is.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_env_version {
    shaderc_env_version_vulkan_1_0 = 0x400000,
    shaderc_env_version_vulkan_1_1 = 0x401000,
    shaderc_env_version_vulkan_1_2 = 0x402000,
    shaderc_env_version_vulkan_1_3 = 0x403000,
    shaderc_env_version_vulkan_1_4 = 0x404000,
    shaderc_env_version_opengl_4_5 = 450,
    shaderc_env_version_webgpu = 451,
}

/// A version of SPIR-V, as the header of a module has it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_spirv_version {
    shaderc_spirv_version_1_0 = 0x10000,
    shaderc_spirv_version_1_1 = 0x10100,
    shaderc_spirv_version_1_2 = 0x10200,
    shaderc_spirv_version_1_3 = 0x10300,
    shaderc_spirv_version_1_4 = 0x10400,
    shaderc_spirv_version_1_5 = 0x10500,
    shaderc_spirv_version_1_6 = 0x10600,
}

/// How an `#include` line spells its header.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_include_type {
    /// In quotes.
    shaderc_include_type_relative,
    /// In angle brackets.
    shaderc_include_type_standard,
}

/// How a compile ended. This library never gives the last three.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub enum shaderc_compilation_status {
    shaderc_compilation_status_success,
    /// Neither the kind nor the source names a stage.
    shaderc_compilation_status_invalid_stage,
    shaderc_compilation_status_compilation_error,
    /// A bug in the compiler.
    shaderc_compilation_status_internal_error,
    /// What a null result reads as.
    shaderc_compilation_status_null_result_object,
    shaderc_compilation_status_invalid_assembly,
    shaderc_compilation_status_validation_error,
    shaderc_compilation_status_transformation_error,
    shaderc_compilation_status_configuration_error,
}

/// Each stage with the kind that forces it, and the kind that falls back on it.
#[rustfmt::skip]
const STAGES: [(Stage, shaderc_shader_kind, shaderc_shader_kind); 14] = {
    use shaderc_shader_kind::*;
    [
        (Stage::Vertex, shaderc_vertex_shader, shaderc_glsl_default_vertex_shader),
        (Stage::Fragment, shaderc_fragment_shader, shaderc_glsl_default_fragment_shader),
        (Stage::Compute, shaderc_compute_shader, shaderc_glsl_default_compute_shader),
        (Stage::Geometry, shaderc_geometry_shader, shaderc_glsl_default_geometry_shader),
        (Stage::TessControl, shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader),
        (Stage::TessEvaluation, shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader),
        (Stage::RayGeneration, shaderc_raygen_shader, shaderc_glsl_default_raygen_shader),
        (Stage::AnyHit, shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader),
        (Stage::ClosestHit, shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader),
        (Stage::Miss, shaderc_miss_shader, shaderc_glsl_default_miss_shader),
        (Stage::Intersection, shaderc_intersection_shader, shaderc_glsl_default_intersection_shader),
        (Stage::Callable, shaderc_callable_shader, shaderc_glsl_default_callable_shader),
        (Stage::Task, shaderc_task_shader, shaderc_glsl_default_task_shader),
        (Stage::Mesh, shaderc_mesh_shader, shaderc_glsl_default_mesh_shader),
    ]
};

impl shaderc_shader_kind {
    pub fn forced_stage(self) -> Option<Stage> {
        STAGES.iter().find(|row| row.1 == self).map(|row| row.0)
    }

    pub fn default_stage(self) -> Option<Stage> {
        STAGES.iter().find(|row| row.2 == self).map(|row| row.0)
    }
}

impl shaderc_profile {
    pub(crate) const ALL: [Self; 4] = [
        Self::shaderc_profile_none,
        Self::shaderc_profile_core,
        Self::shaderc_profile_compatibility,
        Self::shaderc_profile_es,
    ];

    pub fn word(self) -> &'static str {
        ["", "core", "compatibility", "es"][self as usize]
    }
}

impl shaderc_uniform_kind {
    pub fn resource(self) -> ResourceKind {
        match self {
            Self::shaderc_uniform_kind_image => ResourceKind::Image,
            Self::shaderc_uniform_kind_sampler => ResourceKind::Sampler,
            Self::shaderc_uniform_kind_texture => ResourceKind::Texture,
            Self::shaderc_uniform_kind_buffer => ResourceKind::UniformBuffer,
            Self::shaderc_uniform_kind_storage_buffer => ResourceKind::StorageBuffer,
            Self::shaderc_uniform_kind_unordered_access_view => ResourceKind::UnorderedAccess,
        }
    }
}
