//! The state of a unit that changes what an item means.

use super::conversion::arithmetic_gate;
use super::{Defaults, Modes, call, declare};
use crate::glsl::Extension::{self, *};
use crate::glsl::Extensions;
use crate::options::{LanguageOptions, Stage, Target, Version};
use crate::types::Scalar;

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
    /// Whether 8-bit integers, 16-bit integers and 16-bit floats have arithmetic.
    arithmetic: [bool; 3],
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
    EXT_shader_64bit_indexing,
    EXT_shader_explicit_arithmetic_types,
    EXT_shader_implicit_conversions,
    EXT_uniform_buffer_unsized_array,
    AMD_gpu_shader_half_float,
    AMD_gpu_shader_int16,
    ARB_gpu_shader5,
    ARB_gpu_shader_fp64,
    NV_gpu_shader5,
]);

impl Dialect {
    pub fn new(version: Version, target: Target, mut enabled: Extensions) -> Dialect {
        let arithmetic = [Scalar::I8, Scalar::I16, Scalar::F16].map(|scalar| {
            arithmetic_gate(scalar).is_some_and(|gate| gate.is_open(version, &enabled))
        });
        enabled.set(EXPLICIT_TYPES[0], enabled.contains_any(&EXPLICIT_TYPES));
        Dialect {
            version,
            target,
            observed: enabled.intersection(Dialect::observable()),
            arithmetic,
        }
    }

    /// Whether the unit may compute with the scalar, and so have constants of it.
    pub fn has_arithmetic(&self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::I8 | Scalar::U8 => self.arithmetic[0],
            Scalar::I16 | Scalar::U16 => self.arithmetic[1],
            Scalar::F16 => self.arithmetic[2],
            _ => true,
        }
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
