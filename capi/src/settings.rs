//! What an options object holds, and the request that it makes of a source.
//!
//! Setters cannot fail, so a value that is wrong is kept, and fails the compile.

use crate::enums::shaderc_env_version::{self, *};
use crate::enums::shaderc_target_env::{self, *};
use crate::enums::{
    shaderc_profile, shaderc_shader_kind, shaderc_spirv_version, shaderc_uniform_kind,
};
use crate::include::Callbacks;
use bytemuck::checked::try_cast;
use shaderc_watch::compiler::options::{
    BindingShift, HlslOptions, Macro, Options, ResourceBinding, SpirvVersion, Stage, Target,
};
use shaderc_watch::libshaderc;

/// The options of a compile. Many threads may compile with one, while none changes it.
#[derive(Clone)]
pub struct shaderc_compile_options {
    pub options: Options,
    pub is_hlsl: bool,
    pub hlsl: HlslOptions,
    pub environment: (shaderc_target_env, u32),
    pub spirv: Option<u32>,
    pub forced_version: Option<(i32, shaderc_profile)>,
    pub callbacks: Callbacks,
    /// What was wrong with an earlier call of a setter.
    pub fault: Option<String>,
}

impl Default for shaderc_compile_options {
    fn default() -> Self {
        Self {
            options: libshaderc::default_options(),
            is_hlsl: false,
            hlsl: HlslOptions::default(),
            environment: (shaderc_target_env_vulkan, 0),
            spirv: None,
            forced_version: None,
            callbacks: Callbacks::default(),
            fault: None,
        }
    }
}

impl shaderc_compile_options {
    pub fn define(&mut self, name: String, value: String) {
        let macros = &mut self.options.preprocessor.macros;
        macros.retain(|old| !matches!(old, Macro::Define { name: old, .. } if *old == name));
        macros.push(Macro::Define { name, value });
    }

    pub fn shift(&mut self, stage: Option<Stage>, kind: shaderc_uniform_kind, by: u32) {
        let shift = BindingShift { kind: kind.resource(), stage, set: None, by };
        self.options.interface.shifts.push(shift);
    }

    pub fn place(&mut self, stage: Option<Stage>, [name, set, binding]: [String; 3]) {
        match (set.trim().parse(), binding.trim().parse()) {
            (Ok(set), Ok(binding)) => {
                let placed = ResourceBinding { stage, name, set, binding };
                self.options.interface.resource_bindings.push(placed);
            }
            _ => self.fault = Some(format!("the set and binding of `{name}` must be numbers")),
        }
    }

    pub fn target(&self) -> Result<Target, String> {
        let (environment, number) = self.environment;
        // As in libshaderc, a number that is no known version stands for the oldest.
        let version = try_cast::<u32, shaderc_env_version>(number).ok();
        let mut target = match (environment, version.filter(|&v| v != shaderc_env_version_webgpu)) {
            (shaderc_target_env_opengl_compat, _) => {
                return Err("OpenGL's compatibility profile has no SPIR-V".into());
            }
            (shaderc_target_env_opengl, None | Some(shaderc_env_version_opengl_4_5)) => {
                Target::OPENGL
            }
            (shaderc_target_env_opengl, _) | (_, Some(shaderc_env_version_opengl_4_5)) => {
                return Err(format!("{number} is not a version of the target environment"));
            }
            (_, None) => Target::vulkan(0),
            (_, Some(vulkan)) => Target::vulkan((vulkan as u32 >> 12) as u8),
        };
        if let Some(number) = self.spirv {
            let version = try_cast::<u32, shaderc_spirv_version>(number)
                .map_err(|_| format!("{number:#x} is not a version of SPIR-V"))?;
            target.spirv = SpirvVersion((version as u32 >> 8) as u8);
        }
        Ok(target)
    }

    /// The compiler's options for one source.
    pub fn settle(
        &self,
        kind: Option<shaderc_shader_kind>,
        entry_point: Option<String>,
    ) -> Result<Options, String> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let mut options = self.options.clone();
        options.target = self.target()?;
        options.stage = kind.and_then(shaderc_shader_kind::forced_stage);
        options.default_stage = kind.and_then(shaderc_shader_kind::default_stage);
        options.language.relaxed.take_if(|_| !options.target.is_vulkan());
        if self.is_hlsl {
            options.interface.entry_point = entry_point;
            libshaderc::choose_hlsl(&mut options, self.hlsl);
        } else if let Some((number, profile)) = self.forced_version {
            let name = format!("{number}{}", profile.word());
            let version = libshaderc::language_version(&name);
            options.preprocessor.forced_version =
                Some(version.ok_or_else(|| format!("{name} is not a version of GLSL"))?);
        }
        Ok(options)
    }
}
