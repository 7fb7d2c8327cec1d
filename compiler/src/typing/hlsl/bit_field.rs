//! Reading and writing bit-fields.

use super::checker::Checker;
use super::value::Value;
use crate::hlsl::types::BitField;
use crate::types::BinaryOp::{BitAnd, BitOr, ShiftLeft, ShiftRight};
use crate::types::arithmetic;

impl Checker<'_> {
    /// A constant of the type of an integer scalar.
    fn integer_like(&mut self, unit: Value, bits: u64) -> Value {
        let Some(scalar) = unit.ty.component().map(|it| it.scalar) else { return self.hole() };
        self.constant(
            unit.ty,
            self.types.scalar_constant(scalar, arithmetic::integer(scalar, bits)),
        )
    }

    /// `unit` is the integer that the bit-field is in. Shifting up and down extends a sign.
    pub fn read_bits(&mut self, unit: Value, field: BitField) -> Value {
        let spare = unit.ty.component().map_or(64, |it| it.scalar.bits()) - field.width;
        let [up, down] =
            [spare - field.offset, spare].map(|count| self.integer_like(unit, count.into()));
        let raised = self.binary(ShiftLeft, unit, up);
        let bits = self.binary(ShiftRight, raised, down);
        self.cast(bits, field.ty)
    }

    /// What `unit` is with this value in the bit-field.
    pub fn with_bits(&mut self, unit: Value, field: BitField, value: Value) -> Value {
        let mask = u64::MAX >> (64 - field.width) << field.offset;
        let [offset, own, others] =
            [field.offset.into(), mask, !mask].map(|bits| self.integer_like(unit, bits));
        let value = self.cast(value, unit.ty);
        let raised = self.binary(ShiftLeft, value, offset);
        let (new, old) = (self.binary(BitAnd, raised, own), self.binary(BitAnd, unit, others));
        self.binary(BitOr, old, new)
    }
}
