//! Types with parameters: cooperative matrices and vectors, long vectors and tensors.

use super::problems;
use crate::base::TokenIndex;
use crate::glsl::Extension::{self, *};
use crate::glsl::Gate;
use crate::parse::glsl::syntax::Argument;
use crate::types::{Constant, Generic, GenericKind, Scalar, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use std::ops::RangeInclusive;

/// A constant parameter: what a message calls it, and the values that it may have.
type Parameter = (&'static str, RangeInclusive<i64>);

const POSITIVE: RangeInclusive<i64> = 1..=i32::MAX as i64;
const SCOPE: Parameter = ("the scope", 2..=3);
const ROWS: Parameter = ("the number of rows", POSITIVE);
const COLUMNS: Parameter = ("the number of columns", POSITIVE);
const LENGTH: Parameter = ("the number of components", POSITIVE);
const DIMENSIONS: Parameter = ("the number of dimensions", 1..=5);
const AXIS: Parameter = ("an entry of the permutation", 0..=4);

/// A kind's name, its parameters in words, its constant parameters, and how many must be given.
fn shape(kind: GenericKind) -> (&'static str, &'static str, &'static [Parameter], usize) {
    use GenericKind::*;
    match kind {
        CooperativeMatrix => (
            "coopmat",
            "a component type, a scope, rows, columns and a use",
            &[SCOPE, ROWS, COLUMNS, ("the use", 0..=2)],
            4,
        ),
        CooperativeMatrixNv => {
            ("coopmatNV", "a width in bits, a scope, rows and columns", &[SCOPE, ROWS, COLUMNS], 3)
        }
        CooperativeVector => ("coopvecNV", "a component type and a length", &[LENGTH], 1),
        LongVector => ("vector", "a component type and a length", &[LENGTH], 1),
        TensorLayout => (
            "tensorLayoutNV",
            "a number of dimensions and optionally a clamp mode",
            &[DIMENSIONS, ("the clamp mode", 0..=4)],
            1,
        ),
        TensorView => (
            "tensorViewNV",
            "a number of dimensions, and optionally a `bool` and a permutation",
            &[DIMENSIONS, ("whether the view has dimensions", 0..=1), AXIS, AXIS, AXIS, AXIS, AXIS],
            1,
        ),
        Tensor | Spirv => ("tensorARM", "an element type and a rank", &[("the rank", POSITIVE)], 1),
    }
}

fn tensor_extension(element: Scalar) -> Option<&'static [Extension]> {
    match element {
        Scalar::BFloat16 => Some(&[ARM_tensors_bfloat16]),
        Scalar::E5M2 => Some(&[ARM_tensors_float_e5m2]),
        Scalar::E4M3 => Some(&[ARM_tensors_float_e4m3]),
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn generic_type(
        &mut self,
        kind: GenericKind,
        family: Option<Scalar>,
        given: &[Argument],
        token: TokenIndex,
    ) -> Type {
        let (name, wanted, parameters, least) = shape(kind);
        let has_component = !matches!(kind, GenericKind::TensorLayout | GenericKind::TensorView);
        let (first, rest) = given.split_at(usize::from(has_component).min(given.len()));
        if !(least..=parameters.len()).contains(&rest.len()) {
            self.report(token, problems::type_parameters(name, wanted));
            return Type::Error;
        }
        let component =
            first.first().map(|first| self.generic_component(kind, family, first, token));
        let arguments: Vec<_> = (rest.iter().zip(parameters))
            .map(|(argument, parameter)| self.generic_argument(argument, parameter, token))
            .collect();
        let Some(mut arguments) = arguments.into_iter().collect::<Option<Vec<_>>>() else {
            return Type::Error;
        };
        let first = self.types.integer_value(arguments[0]);
        match (kind, component, first) {
            (_, Some(None), _) => return Type::Error,
            (GenericKind::LongVector, Some(Some(scalar)), Some(width @ 2..=4)) => {
                return Type::Vector(scalar, width as u8);
            }
            (GenericKind::TensorLayout, ..) => arguments.resize(2, self.types.uint(0)),
            (GenericKind::TensorView, ..) => self.complete_view(&mut arguments),
            _ => {}
        }
        let (component, arguments) = (component.flatten(), arguments.into());
        Type::Generic(self.types.generics.intern(Generic {
            kind,
            component,
            arguments,
            spirv: None,
        }))
    }

    /// A view has no dimensions of its own and the identity permutation, unless it says otherwise.
    fn complete_view(&self, arguments: &mut Vec<Constant>) {
        let dimensions = self.types.length_from(arguments[0]).default_value().unwrap_or(1).min(5);
        arguments.resize(arguments.len().max(2), self.types.uint(0));
        if let Some(flag) = self.types.integer_value(arguments[1]) {
            arguments[1] = self.types.scalar_constant(Scalar::Bool, flag as u64);
        }
        arguments.truncate(2 + dimensions as usize);
        let given = arguments.len() as u32 - 2;
        arguments.extend((given..dimensions).map(|axis| self.types.uint(axis)));
    }

    fn generic_component(
        &mut self,
        kind: GenericKind,
        family: Option<Scalar>,
        argument: &Argument,
        token: TokenIndex,
    ) -> Option<Scalar> {
        if let (Some(family), Argument::Expr(bits)) = (family, argument) {
            let scalar = match (family, self.integer_constant(*bits, "the width")?) {
                (Scalar::F32, 16) => Scalar::F16,
                (Scalar::F32, 32) => Scalar::F32,
                (Scalar::F32, 64) => Scalar::F64,
                (Scalar::I32 | Scalar::U32, bits @ (8 | 16 | 32)) => {
                    Scalar::integer(bits as u8, family.is_signed())
                }
                _ => {
                    let wanted = if family.is_float() { "16, 32 or 64" } else { "8, 16 or 32" };
                    self.report(token, problems::type_parameter("the width", wanted));
                    return None;
                }
            };
            return Some(scalar);
        }
        let takes_bool = matches!(kind, GenericKind::LongVector | GenericKind::Tensor);
        let ty =
            if let Argument::Type(ty) = argument { self.specified_type(*ty) } else { Type::Void };
        match self.spelled_scalar(ty).map_or(ty, Type::Scalar) {
            Type::Error => {}
            Type::Scalar(scalar) if family.is_none() && (takes_bool || scalar != Scalar::Bool) => {
                if let Some(extension) =
                    tensor_extension(scalar).filter(|_| kind == GenericKind::Tensor)
                {
                    self.require(
                        Gate::extension(extension),
                        Subject::Phrase("a tensor of this type"),
                        token,
                    );
                }
                return Some(scalar);
            }
            _ => {
                let wanted =
                    if family.is_some() { "a width in bits" } else { "a numeric scalar type" };
                self.report(token, problems::type_parameter("the first parameter", wanted));
            }
        }
        None
    }

    fn is_default_outside(&self, constant: Constant, range: &RangeInclusive<i64>) -> bool {
        let default = self.types.default_components(constant);
        default.is_some_and(|bits| !range.contains(&(bits[0] as i64)))
    }

    /// A known value becomes a `uint`, so that types are equal however it was written.
    fn generic_argument(
        &mut self,
        argument: &Argument,
        (what, range): &Parameter,
        token: TokenIndex,
    ) -> Option<Constant> {
        let expr = if let Argument::Expr(expr) = argument { Some(self.value(*expr)) } else { None };
        let ty = expr.map_or(Type::Void, |expr| self[expr].ty);
        let is_number =
            matches!(ty, Type::INT | Type::UINT) || ty == Type::BOOL && *range == (0..=1);
        if let Some(constant) = expr.and_then(|expr| self.constant_of(expr)).filter(|_| is_number) {
            match self.types.components(constant) {
                // What is a choice among a few must be one of them by default too.
                None if *range != POSITIVE && self.is_default_outside(constant, range) => {}
                None => return Some(constant),
                Some(&[value]) if range.contains(&(value as i64)) => {
                    return Some(self.types.uint(value as u32));
                }
                Some(_) => {}
            }
        }
        if !ty.is_error() {
            let wanted = format!("a constant from {} to {}", range.start(), range.end());
            self.report(token, problems::type_parameter(what, wanted));
        }
        None
    }
}
