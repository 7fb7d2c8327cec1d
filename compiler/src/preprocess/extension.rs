//! `#extension`.

use super::problems;
use super::run::{Carried, Preprocessor, Source};
use super::trace::Spot;
use crate::glsl::Extension::{self, *};
use crate::glsl::{Extensions, Gate, Stages};
use crate::lex::{Directive, Token};

#[derive(Clone, Copy, PartialEq)]
enum Behavior {
    Require,
    Enable,
    Warn,
    Disable,
}

/// The extensions whose behaviour is set along with this one's.
fn implied_by(extension: Extension) -> &'static [Extension] {
    match extension {
        ANDROID_extension_pack_es31a => &[
            KHR_blend_equation_advanced,
            OES_sample_variables,
            OES_shader_image_atomic,
            OES_shader_multisample_interpolation,
            OES_texture_storage_multisample_2d_array,
            EXT_geometry_shader,
            EXT_gpu_shader5,
            EXT_primitive_bounding_box,
            EXT_tessellation_shader,
            EXT_texture_buffer,
            EXT_texture_cube_map_array,
        ],
        EXT_geometry_shader | EXT_tessellation_shader => &[EXT_shader_io_blocks],
        OES_geometry_shader | OES_tessellation_shader => &[OES_shader_io_blocks],
        GOOGLE_include_directive | ARB_shading_language_include => {
            &[GOOGLE_cpp_style_line_directive]
        }
        EXT_buffer_reference2 | EXT_buffer_reference_uvec2 => &[EXT_buffer_reference],
        KHR_shader_subgroup_arithmetic
        | KHR_shader_subgroup_ballot
        | KHR_shader_subgroup_clustered
        | KHR_shader_subgroup_quad
        | KHR_shader_subgroup_shuffle
        | KHR_shader_subgroup_shuffle_relative
        | KHR_shader_subgroup_vote
        | NV_shader_subgroup_partitioned => &[KHR_shader_subgroup_basic],
        EXT_shader_subgroup_extended_types_int8 => &[EXT_shader_explicit_arithmetic_types_int8],
        EXT_shader_subgroup_extended_types_int16 => &[EXT_shader_explicit_arithmetic_types_int16],
        EXT_shader_subgroup_extended_types_int64 => &[EXT_shader_explicit_arithmetic_types_int64],
        EXT_shader_subgroup_extended_types_float16 => {
            &[EXT_shader_explicit_arithmetic_types_float16]
        }
        NV_cooperative_matrix2 => &[KHR_cooperative_matrix],
        NV_integer_cooperative_matrix => &[NV_cooperative_matrix],
        _ => &[],
    }
}

/// Where an extension can be turned on.
fn gate(extension: Extension) -> Gate {
    const MESH: Gate =
        Gate::since(450, 320).only_in(Stages::TASK.and(Stages::MESH).and(Stages::FRAGMENT));
    match extension {
        ARB_bindless_texture => Gate::extension(&[]),
        NV_mesh_shader => MESH,
        EXT_mesh_shader => MESH.with_spirv(4),
        EXT_ray_tracing | NV_ray_tracing_motion_blur | EXT_opacity_micromap_ray_query_mode => {
            Gate::ALWAYS.with_spirv(4)
        }
        EXT_cooperative_matrix_maintenance1 => Gate::ALWAYS.with_spirv(3),
        NV_cooperative_matrix2 | NV_cooperative_matrix_decode_vector => Gate::ALWAYS.with_spirv(6),
        _ => Gate::ALWAYS,
    }
}

impl<'db, T: Carried> Preprocessor<'db, T> {
    pub fn enable_includes(&mut self) {
        if !self.setup.glslang_includes || self.setup.hlsl.is_some() {
            self.set_behavior(GOOGLE_include_directive, Behavior::Enable);
        }
    }

    pub fn extension(&mut self, source: Source<'db>, directive: &Directive) {
        const FORM: &str = "#extension NAME : require`, `enable`, `warn` or `disable";
        let mut operands = source.operands(directive);
        let [name, Token::COLON, behavior, ..] = *operands.tokens else {
            return self.malformed(source, directive, FORM);
        };
        let behavior = match self.spelling(behavior) {
            _ if !name.is_word() => return self.malformed(source, directive, FORM),
            "require" => Behavior::Require,
            "enable" => Behavior::Enable,
            "warn" => Behavior::Warn,
            "disable" => Behavior::Disable,
            _ => return self.malformed(source, directive, FORM),
        };
        let (name, spot) = (self.spelling(name), operands.spot);
        match (Extension::from_name(name), behavior) {
            (Some(extension), Behavior::Disable) => self.set_behavior(extension, behavior),
            (Some(extension), _) => {
                self.check_extension(extension, spot);
                self.set_behavior(extension, behavior);
            }
            (None, _) if name == "all" => self.set_all(behavior, spot),
            (None, _) => self.unknown_extension(name, behavior, spot),
        }
        operands.skip(3);
        self.expect_end(operands);
        if behavior == Behavior::Disable {
            self.notable.insert_keywords();
        }
        let offset = self.out.len();
        self.extension_states.pop_if(|state| state.0 == offset);
        self.extension_states.push((offset, self.enabled, self.warned));
        self.keep(source, directive);
    }

    fn set_behavior(&mut self, extension: Extension, behavior: Behavior) {
        self.enabled.set(extension, behavior != Behavior::Disable);
        self.warned.set(extension, behavior == Behavior::Warn);
        if behavior != Behavior::Disable {
            self.requested.set(extension, true);
        }
        implied_by(extension).iter().for_each(|&implied| self.set_behavior(implied, behavior));
    }

    fn set_all(&mut self, behavior: Behavior, spot: Spot) {
        if matches!(behavior, Behavior::Require | Behavior::Enable) {
            return self.report(spot, problems::all_extensions_enabled());
        }
        let mut all = Extensions::default();
        Extension::all().for_each(|extension| all.set(extension, behavior == Behavior::Warn));
        (self.enabled, self.warned) = (all, all);
        self.enable_includes();
    }

    fn check_extension(&mut self, extension: Extension, spot: Spot) {
        let gate = gate(extension);
        let problem = if gate.core_from(self.version).is_none() {
            problems::extension_not_in_spirv(extension)
        } else if !gate.is_core(self.version) {
            problems::extension_needs_version(extension, gate.desktop, gate.es)
        } else if let Some(stage) = self.stage().filter(|&stage| !gate.stages.contains(stage)) {
            problems::extension_not_in_stage(extension, stage)
        } else if !self.setup.target.has_spirv(gate.spirv) {
            let vulkan = if gate.spirv > 5 { 3 } else { 2 };
            problems::extension_needs_spirv(extension, gate.spirv, vulkan)
        } else if (extension == EXT_mesh_shader && self.enabled.contains(NV_mesh_shader))
            || (extension == NV_mesh_shader && self.enabled.contains(EXT_mesh_shader))
        {
            problems::conflicting_extensions(EXT_mesh_shader, NV_mesh_shader)
        } else {
            return;
        };
        self.report(spot, problem);
    }

    #[cold]
    fn unknown_extension(&mut self, name: &str, behavior: Behavior, spot: Spot) {
        let problem = match behavior {
            Behavior::Require => problems::unsupported_extension(name),
            _ => problems::ignored_extension(name),
        };
        // Only a trace's problems are shown, and the search is slow.
        let known: Vec<_> = Extension::all().filter(|_| T::TRACED).map(|e| e.to_string()).collect();
        self.report(spot, problem.suggesting(name, known.iter().map(String::as_str)));
    }
}
