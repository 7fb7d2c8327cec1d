//! The intrinsic functions that are a formula on each component.

use crate::hlsl::intrinsics::{self as it, Bits, Formula};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::types::BinaryOp::{self, *};
use crate::types::{Scalar, UnaryOp};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

const FLOAT2: Ty = Ty::lanes(Component::FLOAT, 2);

pub(super) fn result_component(formula: Formula, argument: Component) -> Component {
    match formula {
        Formula::Bits(Bits::Highest | Bits::Lowest) if argument.scalar.bits() != 32 => {
            Component::UINT
        }
        Formula::IsFinite | Formula::IsNormal => Component::BOOL,
        Formula::Sign => Component::INT,
        Formula::HalfToFloat => Component::FLOAT,
        Formula::FloatToHalf | Formula::Bits(Bits::Count) => Component::UINT,
        Formula::AsDouble => Component::DOUBLE,
        _ => argument,
    }
}

impl Checker<'_> {
    /// With `halves`, it is `asuint(double, low, high)`.
    pub(super) fn reinterpret(
        &mut self,
        value: Value,
        to: Component,
        halves: &[Value],
    ) -> Option<Value> {
        let (from, ty) = (value.ty.component()?.scalar, value.ty.with_component(to));
        match (from.bits(), halves) {
            (_, []) if from == to.scalar => Some(value.seen_as(ty)),
            (bits, []) if bits == to.scalar.bits() => Some(self.each(it::BITCAST, ty, &[value])),
            (64, &[low, high]) => {
                let value = self.hold(value);
                for (lane, place) in [(0, low), (1, high)] {
                    let half = self.by_rows(ty, &[value], &|checker, ty, rows| {
                        checker.by_scalars(ty, rows, |checker, scalar| {
                            let pair = checker.instruction(it::BITCAST, Ty::lanes(to, 2), scalar);
                            checker.part(pair, lane)
                        })
                    });
                    self.output(place, half);
                }
                Some(self.nothing())
            }
            _ => None,
        }
    }

    /// Applies `each` to each component of scalars or vectors.
    pub(super) fn by_scalars(
        &mut self,
        ty: Ty,
        operands: &[Value],
        each: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let width = ty.shape().map_or(0, Shape::count);
        let held: Values =
            operands.iter().map(|&it| if width > 1 { self.hold(it) } else { it }).collect();
        let lane = |lane| {
            let scalars: Values =
                held.iter().map(|&operand| self.swizzle(operand, &[lane])).collect();
            each(self, &scalars)
        };
        let lanes: Values = (0..width).map(lane).collect();
        self.compose(ty, &lanes)
    }

    pub(super) fn formula(&mut self, formula: Formula, ty: Ty, operands: &[Value]) -> Value {
        let x = operands[0];
        let is_unsigned = x.ty.component().is_some_and(|it| it.scalar.is_unsigned());
        let number = |checker: &mut Self, real| checker.filled(x.ty, real);
        match formula {
            Formula::Abs if is_unsigned => x,
            Formula::Abs => self.instruction(it::ABS, ty, operands),
            Formula::IsFinite => {
                let x = self.hold(x);
                let [nan, infinite] =
                    [it::IS_NAN, it::IS_INFINITE].map(|test| self.instruction(test, ty, &[x]));
                let either = self.binary(Or, nan, infinite);
                self.unary(UnaryOp::Not, either)
            }
            Formula::IsNormal => self.is_normal(x),
            Formula::Bits(function) => self.bit_function(function, ty, x),
            Formula::Logical(op) => self.binary(op, x, operands[1]),
            Formula::Ldexp => {
                let power = self.instruction(it::EXP2, ty, &operands[1..]);
                self.binary(Multiply, x, power)
            }
            Formula::Log10 => {
                let (log, scale) = (
                    self.instruction(it::LOG2, ty, operands),
                    number(self, std::f64::consts::LOG10_2),
                );
                self.binary(Multiply, log, scale)
            }
            Formula::Mad => {
                let product = self.binary(Multiply, x, operands[1]);
                self.binary(Add, product, operands[2])
            }
            Formula::Reciprocal => {
                let one = number(self, 1.0);
                self.binary(Divide, one, x)
            }
            Formula::Saturate => {
                let operands = [x, number(self, 0.0), number(self, 1.0)];
                self.instruction(it::CLAMP, ty, &operands)
            }
            Formula::Sign => {
                let sign = if is_unsigned {
                    self.with_component(x, Component::BOOL)
                } else {
                    self.instruction(it::SIGN, x.ty, operands)
                };
                self.cast(sign, ty)
            }
            Formula::HalfToFloat => self.by_scalars(ty, operands, |checker, bits| {
                let pair = checker.instruction(it::UNPACK_HALVES, FLOAT2, bits);
                checker.part(pair, 0)
            }),
            Formula::FloatToHalf => self.by_scalars(ty, operands, |checker, real| {
                let zero = checker.zero(Ty::FLOAT);
                let pair = checker.compose(FLOAT2, &[real[0], zero]);
                checker.instruction(it::PACK_HALVES, Ty::UINT, &[pair])
            }),
            Formula::AsDouble => self.by_scalars(ty, operands, |checker, halves| {
                let pair = checker.compose(Ty::lanes(Component::UINT, 2), halves);
                checker.instruction(it::BITCAST, Ty::scalar(Component::DOUBLE), &[pair])
            }),
        }
    }

    /// The components of a vector, each joined with a number of its own.
    pub(super) fn with_lanes(&mut self, op: BinaryOp, vector: Value, numbers: [f64; 4]) -> Value {
        let component = vector.ty.component().unwrap_or(Component::INT);
        let lanes = numbers.map(|number| self.filled(Ty::scalar(component), number));
        let lanes = self.compose(Ty::lanes(component, 4), &lanes);
        self.binary(op, vector, lanes)
    }

    /// All components, joined with one number.
    pub fn with_number(&mut self, op: BinaryOp, value: Value, number: f64) -> Value {
        let number = self.filled(value.ty, number);
        self.binary(op, value, number)
    }

    fn is_normal(&mut self, x: Value) -> Value {
        let (least, most) = match x.ty.component().map(|it| it.scalar) {
            Some(Scalar::F16) => (2f64.powi(-14), 65504.0),
            Some(Scalar::F64) => (f64::MIN_POSITIVE, f64::MAX),
            _ => (f32::MIN_POSITIVE.into(), f32::MAX.into()),
        };
        let size = self.instruction(it::ABS, x.ty, &[x]);
        let size = self.hold(size);
        let (above, below) =
            (self.with_number(GreaterEqual, size, least), self.with_number(LessEqual, size, most));
        self.binary(And, above, below)
    }

    fn bit_function(&mut self, function: Bits, ty: Ty, x: Value) -> Value {
        let Some(Component { scalar, .. }) = x.ty.component() else { return self.hole() };
        let instruction = match function {
            Bits::Count => it::BIT_COUNT,
            Bits::Highest => it::HIGHEST_BIT,
            Bits::Lowest => it::LOWEST_BIT,
            Bits::Reverse => it::BIT_REVERSE,
        };
        if scalar.bits() == 32 {
            return self.instruction(instruction, ty, &[x]);
        }
        // The highest bit of a negative number is the first that differs from its sign.
        let mut x = self.hold(x);
        if function == Bits::Highest && scalar.is_signed() {
            let sign = self.with_number(ShiftRight, x, (scalar.bits() - 1).into());
            x = self.binary(BitXor, x, sign);
        }
        let x = self.with_component(x, Component::of(Scalar::integer(scalar.bits(), false)));
        let x = self.hold(x);
        let of_word = |checker: &mut Self, word| {
            let word = checker.with_component(word, Component::UINT);
            checker.instruction(instruction, word.ty, &[word])
        };
        let low = of_word(self, x);
        let result = match (scalar.bits(), function) {
            (16, Bits::Reverse) => self.with_number(ShiftRight, low, 16.0),
            (16, _) => low,
            _ => {
                let high = self.with_number(ShiftRight, x, 32.0);
                let high = of_word(self, high);
                self.join_halves(function, low, high, x.ty)
            }
        };
        self.cast(result, ty)
    }

    /// The result for 64 bits from those for each half. Where no bit is found, all bits are set.
    fn join_halves(&mut self, function: Bits, low: Value, high: Value, wide: Ty) -> Value {
        match function {
            Bits::Count => self.binary(Add, low, high),
            Bits::Reverse => {
                let (low, high) = (self.cast(low, wide), self.cast(high, wide));
                let low = self.with_number(ShiftLeft, low, 32.0);
                self.binary(BitOr, low, high)
            }
            Bits::Lowest => {
                let high = self.with_number(BitOr, high, 32.0);
                self.instruction(it::MIN, low.ty, &[low, high])
            }
            Bits::Highest => {
                let high = self.with_number(BitOr, high, 32.0);
                let signed = [low, high].map(|half| self.with_component(half, Component::INT));
                let highest = self.instruction(it::MAX, signed[0].ty, &signed);
                self.cast(highest, low.ty)
            }
        }
    }
}
