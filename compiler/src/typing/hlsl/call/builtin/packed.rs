//! The functions of numbers that share a word, or that take several. They are spelled out in 32-bit
//! arithmetic, so that they ask nothing of a device.

use crate::hlsl::intrinsics::{ABS, CLAMP, Packed};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::types::BinaryOp::*;
use crate::types::Scalar;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

const UINT2: Ty = Ty::lanes(Component::UINT, 2);
const UINT4: Ty = Ty::lanes(Component::UINT, 4);
const INT4: Ty = Ty::lanes(Component::INT, 4);

impl Checker<'_> {
    /// None if the arguments do not suit it.
    pub(super) fn packed(&mut self, form: Packed, arguments: &[Value]) -> Option<Value> {
        Some(match form {
            Packed::AddUint64 => self.add_uint64(arguments)?,
            Packed::Dot2Add => {
                let halves = Ty::lanes(self.sized_component(Component::minimum(Scalar::F32)), 2);
                let given = self.coerce_all(arguments, &[halves, halves, Ty::FLOAT]);
                let [a, b] = [0, 1].map(|at| self.with_component(given[at], Component::FLOAT));
                let product = self.dot(a, b);
                self.binary(Add, product, given[2])
            }
            Packed::Dot4Add(component) => {
                let given =
                    self.coerce_all(arguments, &[Ty::UINT, Ty::UINT, Ty::scalar(component)]);
                let [a, b] = [0, 1].map(|at| self.bytes_of(given[at], component));
                let product = self.dot(a, b);
                self.binary(Add, product, given[2])
            }
            Packed::Msad4 => self.msad4(arguments),
            Packed::Pack(range) => self.pack_bytes(arguments[0], range),
            Packed::Unpack(scalar) => {
                let word = self.coerce(arguments[0], Ty::UINT);
                let bytes =
                    self.bytes_of(word, Component::of(Scalar::integer(32, scalar.is_signed())));
                self.with_component(bytes, Component::of(scalar))
            }
        })
    }

    /// The four bytes of a word, the lowest first, widened as `component` is signed or not.
    fn bytes_of(&mut self, word: Value, component: Component) -> Value {
        let words = self.cast(word, Ty::lanes(component, 4));
        let highest = self.with_lanes(ShiftLeft, words, [24.0, 16.0, 8.0, 0.0]);
        self.with_number(ShiftRight, highest, 24.0)
    }

    fn pack_bytes(&mut self, values: Value, range: Option<(i16, i16)>) -> Value {
        let mut values = self.coerce(values, INT4);
        if let Some((least, most)) = range {
            let operands =
                [values, self.filled(INT4, least.into()), self.filled(INT4, most.into())];
            values = self.instruction(CLAMP, INT4, &operands);
        }
        let words = self.cast(values, UINT4);
        let bytes = self.with_number(BitAnd, words, 255.0);
        let placed = self.with_lanes(ShiftLeft, bytes, [0.0, 8.0, 16.0, 24.0]);
        self.join_lanes(BitOr, placed)
    }

    /// Compares the reference with each run of four bytes of the source, but where its byte is zero.
    fn msad4(&mut self, arguments: &[Value]) -> Value {
        let given = self.coerce_all(arguments, &[Ty::UINT, UINT2, UINT4]);
        let reference = self.bytes_of(given[0], Component::UINT);
        let reference = self.cast(reference, INT4);
        let (reference, source) = (self.hold(reference), self.hold(given[1]));
        let [low, high] = [0, 1].map(|lane| self.part(source, lane));
        let sums = self.compose_with(INT4, |checker, start| {
            let mut run = checker.with_number(ShiftRight, low, (8 * start).into());
            if start > 0 {
                let rest = checker.with_number(ShiftLeft, high, (32 - 8 * start).into());
                run = checker.binary(BitOr, run, rest);
            }
            let run = checker.bytes_of(run, Component::UINT);
            let run = checker.cast(run, INT4);
            let differences = checker.binary(Subtract, reference, run);
            let distances = checker.instruction(ABS, INT4, &[differences]);
            let counts = checker.with_component(reference, Component::BOOL);
            let counts = checker.cast(counts, INT4);
            checker.dot(distances, counts)
        });
        self.binary(Add, given[2], sums)
    }

    /// Each pair of components is the low and the high half of a number.
    fn add_uint64(&mut self, arguments: &[Value]) -> Option<Value> {
        let Shape::Vector(width @ (2 | 4)) = arguments[0].ty.shape()? else { return None };
        let ty = Ty::lanes(Component::UINT, width);
        let given = self.coerce_all(arguments, &[ty, ty]);
        let first = self.hold(given[0]);
        let sums = self.binary(Add, first, given[1]);
        let sums = self.hold(sums);
        let wrapped = self.binary(Less, sums, first);
        let wrapped = self.cast(wrapped, ty);
        let wrapped = self.hold(wrapped);
        let carry = |lane: u32| {
            if lane.is_multiple_of(2) { self.uint(0) } else { self.part(wrapped, lane - 1) }
        };
        let carries: Values = (0..width.into()).map(carry).collect();
        let carries = self.compose(ty, &carries);
        Some(self.binary(Add, sums, carries))
    }
}
