//! The functions that make and change an options object. An enum's unknown value changes nothing.

use crate::enums::shaderc_optimization_level::*;
use crate::enums::{
    shaderc_optimization_level, shaderc_profile, shaderc_shader_kind, shaderc_source_language,
    shaderc_spirv_version, shaderc_target_env, shaderc_uniform_kind,
};
use crate::foreign::{bytes, known, number, text};
use crate::include::{Callbacks, shaderc_include_resolve_fn, shaderc_include_result_release_fn};
use crate::settings::shaderc_compile_options;
use shaderc_watch::compiler::options::{DebugInfo, OptimizationLevel, RelaxedRules};
use std::ffi::{c_char, c_int, c_void};
use std::mem::MaybeUninit;

/// The index of a row in the compiler's table of limits. The header has it as an enum.
pub type shaderc_limit = u32;

/// New options, with glslc's defaults.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> Box<shaderc_compile_options> {
    Box::default()
}

/// A copy, or new options if given null. It shares the include callbacks' `user_data`.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(
    options: Option<&shaderc_compile_options>,
) -> Box<shaderc_compile_options> {
    Box::new(options.cloned().unwrap_or_default())
}

/// Frees options. Results that were compiled with them stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_release(options: Option<Box<shaderc_compile_options>>) {
    drop(options);
}

/// `-Dname=value`. A null or empty value defines an empty macro, and a later definition of a name
/// replaces the earlier. The strings are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_add_macro_definition(
    options: Option<&mut shaderc_compile_options>,
    name: *const c_char,
    name_length: usize,
    value: *const c_char,
    value_length: usize,
) {
    let text =
        |start, length| String::from_utf8_lossy(unsafe { bytes(start, length) }).into_owned();
    if let Some(settings) = options {
        settings.define(text(name, name_length), text(value, value_length));
    }
}

/// `-x`. The default is GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_source_language(
    options: Option<&mut shaderc_compile_options>,
    language: MaybeUninit<shaderc_source_language>,
) {
    if let (Some(settings), Some(language)) = (options, unsafe { known(language) }) {
        settings.is_hlsl = language == shaderc_source_language::shaderc_source_language_hlsl;
    }
}

/// `-g`.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_generate_debug_info(
    options: Option<&mut shaderc_compile_options>,
) {
    if let Some(settings) = options {
        settings.options.code.debug = DebugInfo::Lines;
    }
}

/// `-O0`, `-Os` or `-O`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_optimization_level(
    options: Option<&mut shaderc_compile_options>,
    level: MaybeUninit<shaderc_optimization_level>,
) {
    let Some(settings) = options else { return };
    settings.options.code.optimization = match unsafe { known(level) } {
        Some(shaderc_optimization_level_size) => OptimizationLevel::Size,
        Some(shaderc_optimization_level_performance) => OptimizationLevel::Performance,
        Some(shaderc_optimization_level_zero) | None => OptimizationLevel::None,
    };
}

/// `-std=`: overrides the `#version` of GLSL sources.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_forced_version_profile(
    options: Option<&mut shaderc_compile_options>,
    version: c_int,
    profile: MaybeUninit<shaderc_profile>,
) {
    if let (Some(settings), Some(profile)) = (options, unsafe { known(profile) }) {
        settings.forced_version = Some((version, profile));
    }
}

/// Sets who finds headers; without this, an `#include` is an error. The callbacks run on the thread
/// that compiles, and must not throw or jump out. They are asked again in every compile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_include_callbacks(
    options: Option<&mut shaderc_compile_options>,
    resolver: shaderc_include_resolve_fn,
    releaser: shaderc_include_result_release_fn,
    user_data: *mut c_void,
) {
    if let Some(settings) = options {
        settings.callbacks = Callbacks { resolver, releaser, user_data };
    }
}

/// `-w`, which wins over `-Werror`.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_suppress_warnings(
    options: Option<&mut shaderc_compile_options>,
) {
    if let Some(settings) = options {
        settings.options.warnings.suppress = true;
    }
}

/// `-Werror`.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_warnings_as_errors(
    options: Option<&mut shaderc_compile_options>,
) {
    if let Some(settings) = options {
        settings.options.warnings.as_errors = true;
    }
}

/// `--target-env`. `version` is a `shaderc_env_version`, or 0 for Vulkan 1.0 or OpenGL 4.5.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_target_env(
    options: Option<&mut shaderc_compile_options>,
    target: MaybeUninit<shaderc_target_env>,
    version: u32,
) {
    if let (Some(settings), Some(target)) = (options, unsafe { known(target) }) {
        settings.environment = (target, version);
    }
}

/// `--target-spv`. The default is the newest that the target environment guarantees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_target_spirv(
    options: Option<&mut shaderc_compile_options>,
    version: MaybeUninit<shaderc_spirv_version>,
) {
    if let Some(settings) = options {
        settings.spirv = Some(unsafe { number(version) });
    }
}

/// `-flimit`.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_limit(
    options: Option<&mut shaderc_compile_options>,
    limit: shaderc_limit,
    value: c_int,
) {
    let Some(limits) = options.map(|settings| &mut settings.options.language.limits) else {
        return;
    };
    let name = limits.values().nth(limit as usize).map(|(name, _)| name);
    limits.overrides.extend(name.map(|name| (name.to_owned(), value)));
}

/// `-fauto-bind-uniforms`: gives bindings to resources that have none.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_auto_bind_uniforms(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.interface.auto_bindings = enable;
    }
}

/// `-fauto-map-locations`: gives locations to variables that have none.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_auto_map_locations(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.interface.auto_locations = enable;
    }
}

/// `-fauto-combined-image-sampler`: removes samplers, and makes each texture a combined one.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_auto_combined_image_sampler(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.code.combined_samplers = enable;
    }
}

/// `-fhlsl-iomap`: shifts HLSL's bindings by the class of their register.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_hlsl_io_mapping(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.hlsl.shift_by_register = enable;
    }
}

/// `-fhlsl-offsets`: packs the blocks of GLSL as HLSL would.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_hlsl_offsets(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.language.hlsl_offsets = enable;
    }
}

/// `-fhlsl_functionality1`: records semantics and counter buffers in the module.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_hlsl_functionality1(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.hlsl.reflection = enable;
    }
}

/// `-fhlsl-16bit-types`: `half` and the `min16` types have 16 bits.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_hlsl_16bit_types(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.hlsl.sixteen_bit_types = enable;
    }
}

/// `-fimage-binding-base` and its kin: adds `base` to the bindings of a kind of resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_binding_base(
    options: Option<&mut shaderc_compile_options>,
    kind: MaybeUninit<shaderc_uniform_kind>,
    base: u32,
) {
    if let (Some(settings), Some(kind)) = (options, unsafe { known(kind) }) {
        settings.shift(None, kind, base);
    }
}

/// The same, in one stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_binding_base_for_stage(
    options: Option<&mut shaderc_compile_options>,
    shader_kind: MaybeUninit<shaderc_shader_kind>,
    kind: MaybeUninit<shaderc_uniform_kind>,
    base: u32,
) {
    let stage = unsafe { known(shader_kind) }.and_then(shaderc_shader_kind::forced_stage);
    if let (Some(settings), Some(_), Some(kind)) = (options, stage, unsafe { known(kind) }) {
        settings.shift(stage, kind, base);
    }
}

/// `-fresource-set-binding`: places the resource of a register, such as "t4". The set and the
/// binding are numbers in decimal. The strings are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding(
    options: Option<&mut shaderc_compile_options>,
    reg: *const c_char,
    set: *const c_char,
    binding: *const c_char,
) {
    if let Some(settings) = options {
        settings.place(
            None,
            [reg, set, binding].map(|start| unsafe { text(start) }.unwrap_or_default()),
        );
    }
}

/// The same, in one stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    options: Option<&mut shaderc_compile_options>,
    shader_kind: MaybeUninit<shaderc_shader_kind>,
    reg: *const c_char,
    set: *const c_char,
    binding: *const c_char,
) {
    let stage = unsafe { known(shader_kind) }.and_then(shaderc_shader_kind::forced_stage);
    if let (Some(settings), Some(_)) = (options, stage) {
        settings.place(
            stage,
            [reg, set, binding].map(|start| unsafe { text(start) }.unwrap_or_default()),
        );
    }
}

/// `-fpreserve-bindings`: an optimised module keeps the resources that it does not use.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_preserve_bindings(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.code.preserve_bindings = enable;
    }
}

/// glslang's `-R`: gathers loose uniforms and atomic counters into blocks.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_vulkan_rules_relaxed(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.language.relaxed = enable.then(RelaxedRules::default);
    }
}

/// `-finvert-y`: negates the y of the position.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_invert_y(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.code.invert_y = enable;
    }
}

/// `-fnan-clamp`: `min`, `max` and `clamp` prefer the operand that is not NaN.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_nan_clamp(
    options: Option<&mut shaderc_compile_options>,
    enable: bool,
) {
    if let Some(settings) = options {
        settings.options.code.nan_clamp = enable;
    }
}

/// Has no effect. It gives libshaderc's optimiser room for the ids that it uses up, and this one
/// numbers only what is left in the end.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_max_id_bound(
    _options: Option<&mut shaderc_compile_options>,
    _bound: u32,
) {
}
