//! The macros that the compiler defines. Each is looked up when a source first names it.
//!
//! Extensions have their macros in the profiles where the reference compiler has them, so that a
//! shader takes the same branches under both.

use super::define::Macro;
use super::run::{Carried, Preprocessor};
use crate::glsl::Extension::{self, *};
use crate::glsl::{Extensions, Gate};
use crate::lex::{self, Token};

/// In the order of [`crate::options::Stage`].
const STAGE_MACROS: [&str; 14] = [
    "GL_VERTEX_SHADER",
    "GL_TESSELLATION_CONTROL_SHADER",
    "GL_TESSELLATION_EVALUATION_SHADER",
    "GL_GEOMETRY_SHADER",
    "GL_FRAGMENT_SHADER",
    "GL_COMPUTE_SHADER",
    "GL_TASK_SHADER_EXT",
    "GL_MESH_SHADER_EXT",
    "GL_RAY_GENERATION_SHADER_EXT",
    "GL_INTERSECTION_SHADER_EXT",
    "GL_ANY_HIT_SHADER_EXT",
    "GL_CLOSEST_HIT_SHADER_EXT",
    "GL_MISS_SHADER_EXT",
    "GL_CALLABLE_SHADER_EXT",
];

/// Where extensions have their macro. All others have it in desktop GLSL alone.
const EXTENSION_MACROS: [(Gate, Extensions); 6] = [
    (
        Gate::ALWAYS,
        Extensions::of(&[
            EXT_descriptor_heap,
            EXT_device_group,
            EXT_fragment_shading_rate,
            EXT_maximal_reconvergence,
            EXT_multiview,
            EXT_null_initializer,
            EXT_optional_input_attachment_index,
            EXT_shader_integer_mix,
            EXT_shader_non_constant_global_initializers,
            EXT_split_barrier,
            EXT_structured_descriptor_heap,
            EXT_subgroup_uniform_control_flow,
            EXT_terminate_invocation,
            EXT_texture_offset_non_const,
            GOOGLE_cpp_style_line_directive,
            GOOGLE_include_directive,
            KHR_blend_equation_advanced,
            NV_shader_sm_builtins,
            QCOM_cooperative_matrix_conversion,
            QCOM_image_processing,
            QCOM_image_processing2,
            QCOM_image_processing3,
            QCOM_multiple_wait_queues,
            QCOM_tile_shading,
        ]),
    ),
    (
        Gate::es(0),
        Extensions::of(&[
            ANDROID_extension_pack_es31a,
            EXT_blend_func_extended,
            EXT_conservative_depth,
            EXT_frag_depth,
            EXT_geometry_point_size,
            EXT_geometry_shader,
            EXT_gpu_shader5,
            EXT_primitive_bounding_box,
            EXT_shader_implicit_conversions,
            EXT_shader_io_blocks,
            EXT_shader_texture_lod,
            EXT_shadow_samplers,
            EXT_tessellation_point_size,
            EXT_tessellation_shader,
            EXT_texture_buffer,
            EXT_texture_cube_map_array,
            NV_shader_noperspective_interpolation,
            OES_geometry_point_size,
            OES_geometry_shader,
            OES_gpu_shader5,
            OES_primitive_bounding_box,
            OES_sample_variables,
            OES_shader_image_atomic,
            OES_shader_io_blocks,
            OES_shader_multisample_interpolation,
            OES_standard_derivatives,
            OES_tessellation_point_size,
            OES_tessellation_shader,
            OES_texture_3D,
            OES_texture_buffer,
            OES_texture_cube_map_array,
            OES_texture_storage_multisample_2d_array,
        ]),
    ),
    (Gate::since(330, 0), Extensions::of(&[OVR_multiview, OVR_multiview2])),
    (Gate::since(460, 320), Extensions::of(&[EXT_nontemporal_keyword])),
    (
        Gate::desktop(460),
        Extensions::of(&[
            ARM_tensors,
            ARM_tensors_bfloat16,
            ARM_tensors_float_e4m3,
            ARM_tensors_float_e5m2,
        ]),
    ),
    (
        Gate::extension(&[]),
        Extensions::of(&[
            ARB_bindless_texture,
            ARB_shader_atomic_counter_ops,
            ARB_shader_clock,
            ARB_shader_viewport_layer_array,
            ARB_shading_language_include,
            ARM_shader_core_builtins,
            EXT_draw_instanced,
            EXT_expect_assume,
            EXT_long_vector,
            EXT_opacity_micromap,
            EXT_opacity_micromap_ray_query_mode,
            EXT_shader_tile_image,
            EXT_texture_shadow_lod,
            KHR_memory_scope_semantics,
            KHR_shader_subgroup_rotate,
            NVX_multiview_per_view_attributes,
            NV_cluster_acceleration_structure,
            NV_cooperative_vector,
            NV_displacement_micromap,
            NV_linear_swept_spheres,
            NV_push_constant_bank,
            NV_shader_atomic_fp16_vector,
            NV_stereo_view_rendering,
            _3DL_array_objects,
        ]),
    ),
];

impl<'db, T: Carried> Preprocessor<'db, T> {
    pub fn predefined(&self, name: Token) -> Option<Macro<'db>> {
        let (name, version) = (self.spelling(name), self.version);
        let is_vulkan = self.setup.target.is_vulkan();
        let (value, is_defined) = match name {
            _ if !lex::may_be_predefined(name) => return None,
            "__LINE__" => return Some(Macro::Line),
            "__FILE__" => return Some(Macro::File),
            _ if let Some(hlsl) = self.setup.hlsl.filter(|_| name != "VULKAN") => {
                (hlsl.predefined(name, self.stage(), self.setup.target)?, true)
            }
            "__VERSION__" => (version.number, true),
            "VULKAN" => (100, is_vulkan),
            "GL_SPIRV" => (100, !is_vulkan),
            "GL_ES" => (1, version.is_es()),
            "GL_core_profile" => (1, !version.is_es() && version.number >= 150),
            "GL_FRAGMENT_PRECISION_HIGH" => (1, true),
            _ => match Extension::from_name(name) {
                Some(extension) => (1, macro_gate(extension).is_core(version)),
                None => (1, !version.is_es() && name == STAGE_MACROS[self.stage()? as usize]),
            },
        };
        is_defined.then(|| Macro::Value(self.number(value.into())))
    }
}

fn macro_gate(extension: Extension) -> Gate {
    let row = EXTENSION_MACROS.iter().find(|(_, extensions)| extensions.contains(extension));
    row.map_or(Gate::desktop(0), |&(gate, _)| gate)
}
