//! Numbers.
//!
//! Before HLSL 202x, DXC gives a number with no suffix no type of its own. Arithmetic on such
//! numbers has 64 bits, and they take the type of what they meet: `h * 2.0` is a `half`. glslang
//! only keeps all the digits of one that becomes a `double`.

use super::checker::Checker;
use super::value::Value;
use crate::hlsl::types::{Component, Ty};
use crate::options::HlslVersion;
use crate::types::BinaryOp::{self, *};
use crate::types::{Scalar, UnaryOp, arithmetic};

/// An `I64` or an `F64`, with its bits.
#[derive(Clone, Copy)]
pub(super) struct Number(Scalar, u64);

impl Number {
    fn bits_as(self, scalar: Scalar) -> u64 {
        arithmetic::convert(self.0, scalar, self.1)
    }

    /// Whether a type holds it, with or without a sign.
    fn fits(self, scalar: Scalar) -> bool {
        let keeps = |signed| self.bits_as(Scalar::integer(scalar.bits(), signed)) == self.1;
        scalar.is_float()
            || scalar.is_integer() && self.0 == Scalar::I64 && (keeps(true) || keeps(false))
    }

    /// The type that it has where nothing asks for another.
    fn scalar(self) -> Scalar {
        let holds = |&scalar: &Scalar| self.bits_as(scalar) == self.1;
        match self.0 {
            Scalar::F64 => Scalar::F32,
            _ => [Scalar::I32, Scalar::U32].into_iter().find(holds).unwrap_or(Scalar::I64),
        }
    }
}

impl Checker<'_> {
    /// A number with a suffix, or a `bool`.
    pub fn literal(&mut self, scalar: Scalar, bits: u64) -> Value {
        match scalar {
            Scalar::F16 => {
                let half = self.sized_component(Component::HALF);
                self.filled(Ty::scalar(half), f64::from_bits(bits))
            }
            _ if scalar.is_float() => {
                self.filled(Ty::scalar(Component::of(scalar)), f64::from_bits(bits))
            }
            _ => self.constant(
                Ty::scalar(Component::of(scalar)),
                self.types.scalar_constant(scalar, bits),
            ),
        }
    }

    pub fn plain_number(&mut self, scalar: Scalar, bits: u64) -> Value {
        match scalar {
            _ if self.has_version(HlslVersion::V202x) => self.literal(scalar, bits),
            Scalar::F32 => self.number(Number(Scalar::F64, bits)),
            _ if scalar == Scalar::U64 || self.follows_glslang() => self.literal(scalar, bits),
            _ => self.number(Number(Scalar::I64, bits)),
        }
    }

    fn number(&mut self, number: Number) -> Value {
        let value = self.number_as(number, Component::of(number.scalar()));
        self.literals.push((value.id, number));
        value
    }

    fn number_as(&mut self, number: Number, to: Component) -> Value {
        self.constant(
            Ty::scalar(to),
            self.types.scalar_constant(to.scalar, number.bits_as(to.scalar)),
        )
    }

    /// Some if the value has no type of its own.
    #[inline]
    pub fn number_of(&self, value: Value) -> Option<Number> {
        self.constant_of(value)?;
        let at = self.literals.binary_search_by_key(&value.id.index(), |it| it.0.index()).ok()?;
        Some(self.literals[at].1)
    }

    /// The same value, with a type of its own.
    pub fn settled(&mut self, value: Value) -> Value {
        match self.number_of(value).and(self.constant_of(value)) {
            Some(constant) => self.constant(value.ty, constant),
            None => value,
        }
    }

    /// A conversion from all the digits of a number, if the value is one.
    pub fn converted_number(&mut self, value: Value, to: Component) -> Option<Value> {
        let number =
            self.number_of(value).filter(|_| to == Component::DOUBLE || !self.follows_glslang())?;
        Some(self.number_as(number, to).seen_as(value.ty.with_component(to)))
    }

    /// The component that values meet in. None unless all are numeric.
    pub fn common_component(&self, values: &[Value]) -> Option<Component> {
        let number = |&value: &Value| self.number_of(value).filter(|_| !self.follows_glslang());
        let meet = |so_far: Component, value: &Value| Some(so_far.common(value.ty.component()?));
        let typed =
            values.iter().filter(|it| number(it).is_none()).try_fold(Component::BOOL, meet)?;
        values
            .iter()
            .filter(|it| number(it).is_some_and(|it| !it.fits(typed.scalar)))
            .try_fold(typed, meet)
    }

    pub fn unary_on_number(&mut self, op: UnaryOp, operand: Value) -> Option<Value> {
        let Number(scalar, bits) = self.number_of(operand)?;
        let applies = op != UnaryOp::Not && (op != UnaryOp::Complement || scalar == Scalar::I64);
        applies.then(|| self.number(Number(scalar, arithmetic::unary(op, scalar, bits))))
    }

    pub fn binary_on_numbers(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let (left, right) =
            (self.number_of(left)?, self.number_of(right).filter(|_| !self.follows_glslang())?);
        let scalar = left.0.max(right.0);
        let bits = || arithmetic::binary(op, scalar, left.bits_as(scalar), right.bits_as(scalar));
        match op {
            Add | Subtract | Multiply | Divide => Some(self.number(Number(scalar, bits()))),
            Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor if scalar == Scalar::I64 => {
                Some(self.number(Number(scalar, bits())))
            }
            _ if op.is_comparison() => Some(self.literal(Scalar::Bool, bits())),
            _ => None,
        }
    }
}
