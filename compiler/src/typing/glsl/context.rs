//! The state of a unit that changes what an item means.

use super::{Defaults, Modes, call, declare};
use crate::glsl::Extension::{self, *};
use crate::glsl::Extensions;
use crate::options::{LanguageOptions, Stage, Target, Version};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub dialect: Dialect,
    pub options: LanguageOptions,
    pub defaults: Defaults,
    /// Only for items that can see them, so that all stages share the others.
    pub stage: Option<(Stage, Modes)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub version: Version,
    pub target: Target,
    /// Those of the enabled extensions that change meaning, and do not merely admit a feature.
    observed: Extensions,
}

/// Any of these turns on the same conversions, so they all count as the first.
pub const EXPLICIT_TYPES: [Extension; 8] = [
    EXT_shader_explicit_arithmetic_types,
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types_float32,
    EXT_shader_explicit_arithmetic_types_float64,
];

const OBSERVED_BY_EXPRESSIONS: Extensions = Extensions::of(&[
    EXT_shader_explicit_arithmetic_types,
    EXT_shader_implicit_conversions,
    EXT_spec_constant_composites,
    AMD_gpu_shader_half_float,
    AMD_gpu_shader_int16,
    ARB_gpu_shader5,
    ARB_gpu_shader_fp64,
    NV_gpu_shader5,
]);

impl Dialect {
    pub fn new(version: Version, target: Target, mut enabled: Extensions) -> Dialect {
        enabled.set(EXPLICIT_TYPES[0], enabled.contains_any(&EXPLICIT_TYPES));
        Dialect { version, target, observed: enabled.intersection(Dialect::observable()) }
    }

    fn observable() -> Extensions {
        OBSERVED_BY_EXPRESSIONS.union(call::OBSERVED).union(declare::OBSERVED)
    }

    /// Whether an extension that changes meaning is on. Each one asked for here makes units share
    /// less, so prefer a requirement.
    pub fn has(&self, extension: Extension) -> bool {
        debug_assert!(
            Dialect::observable().contains(extension),
            "{extension} is in no OBSERVED list"
        );
        self.observed.contains(extension)
    }
}
