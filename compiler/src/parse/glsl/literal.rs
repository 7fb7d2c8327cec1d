//! The values of numbers and strings.

use super::Parser;
use super::syntax::ExprKind;
use crate::base::Problem;
use crate::glsl::Extension::*;
use crate::glsl::{Gate, keywords};
use crate::lex::{BadNumber, Number, unescape};
use crate::parse::problems;
use crate::types::{Scalar, arithmetic};

/// The extensions that only store 16-bit types do not give them literals.
const SHORT_SUFFIX: Gate = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types,
    AMD_gpu_shader_int16,
]);
const HALF_SUFFIX: Gate = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_explicit_arithmetic_types,
    AMD_gpu_shader_half_float,
]);
const DOUBLE_SUFFIX: Gate = Gate::desktop(400).or(&[
    ARB_gpu_shader_fp64,
    EXT_shader_explicit_arithmetic_types_float64,
    EXT_shader_explicit_arithmetic_types,
]);

const SUFFIXES: [(&str, Scalar); 14] = [
    ("f", Scalar::F32),
    ("u", Scalar::U32),
    ("hf", Scalar::F16),
    ("lf", Scalar::F64),
    ("l", Scalar::I64),
    ("ul", Scalar::U64),
    ("s", Scalar::I16),
    ("us", Scalar::U16),
    ("fe3m2", Scalar::E3M2),
    ("fe2m3", Scalar::E2M3),
    ("fe2m1", Scalar::E2M1),
    ("fue8m0", Scalar::UE8M0),
    ("fmxint8", Scalar::MxInt8),
    ("bf", Scalar::BFloat16),
];

impl Parser<'_> {
    pub fn number(&mut self) -> ExprKind {
        let (scalar, value) = match number(self.token.spelling(self.symbols)) {
            Ok(literal) => literal,
            Err(problem) => {
                self.report(self.index(), *problem);
                return ExprKind::Error;
            }
        };
        let gate = match scalar {
            Scalar::I32 | Scalar::U32 | Scalar::F32 => None,
            Scalar::I16 | Scalar::U16 => Some(&SHORT_SUFFIX),
            Scalar::F16 => Some(&HALF_SUFFIX),
            Scalar::F64 => Some(&DOUBLE_SUFFIX),
            _ => keywords::find(scalar.name()).map(|keyword| &keyword.gate),
        };
        if let Some(gate) = gate {
            self.uses(gate, "the suffix of this number", self.index());
        }
        ExprKind::Literal(scalar, value)
    }

    pub fn string(&mut self, escaped: &str) -> ExprKind {
        const STRINGS: Gate = Gate::extension(&[EXT_debug_printf, EXT_spirv_intrinsics, EXT_abort]);
        self.uses(&STRINGS, "a string", self.index());
        let Some(text) = unescape(escaped) else {
            self.report(self.index(), problems::bad_escape());
            return ExprKind::Error;
        };
        ExprKind::String(self.symbols.intern(&text))
    }
}

fn number(text: &str) -> Result<(Scalar, u64), Box<Problem>> {
    let (value, suffix) = Number::read(text).map_err(|why| match why {
        BadNumber::TooLarge => problems::number_too_large(text, 64),
        BadNumber::Malformed if text.contains(['x', 'X']) => problems::bad_number(text),
        BadNumber::Malformed => problems::bad_octal(text),
    })?;
    let scalar = match (suffix, value) {
        ("", Number::Integer(_)) => Scalar::I32,
        ("", Number::Real(_)) => Scalar::F32,
        _ => {
            let row = SUFFIXES.iter().find(|row| row.0.eq_ignore_ascii_case(suffix));
            row.ok_or_else(|| problems::bad_number(text))?.1
        }
    };
    let problem = match (value, scalar.is_float()) {
        (Number::Real(value), true) if scalar == Scalar::F32 => {
            return Ok((scalar, value.to_bits()));
        }
        (Number::Real(value), true) => return Ok((scalar, arithmetic::float(scalar, value))),
        (Number::Integer(value), false) if value.unbounded_shr(scalar.bits().into()) == 0 => {
            return Ok((scalar, arithmetic::integer(scalar, value)));
        }
        (Number::Integer(_), false) => problems::number_too_large(text, scalar.bits()),
        (Number::Integer(value), true) => problems::float_without_point(value, suffix),
        (Number::Real(_), false) => problems::bad_number(text),
    };
    Err(problem.into())
}
