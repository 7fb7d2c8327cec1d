//! The operations across a wave that are more than one instruction.

use crate::hlsl::intrinsics::{self as it, Wave};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::tree::intrinsic::Instruction;
use crate::types::BinaryOp::BitAnd;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::Value;

const MASK: Ty = Ty::lanes(Component::UINT, 4);

impl Checker<'_> {
    pub(super) fn wave(&mut self, form: Wave, value: Value, rest: &[Value]) -> Value {
        match form {
            Wave::AllEqual => self.by_rows(
                value.ty.with_component(Component::BOOL),
                &[value],
                &|checker, ty, rows| {
                    checker.by_scalars(ty, rows, |checker, scalar| {
                        checker.instruction(it::WAVE_ALL_EQUAL, Ty::BOOL, scalar)
                    })
                },
            ),
            Wave::CountBits(count) => {
                let ballot = self.instruction(it::WAVE_BALLOT, MASK, &[value]);
                self.instruction(count, Ty::UINT, &[ballot])
            }
            Wave::AtLane(read) => {
                let (value, lane) = (self.hold(value), self.coerce(rest[0], Ty::UINT));
                self.rows_with(read, value, lane)
            }
            Wave::Match => self.matching_lanes(value),
            Wave::MultiPrefix(scan) => {
                let (value, truth) = (self.hold(value), self.filled(Ty::BOOL, 1.0));
                let active = self.masked_ballot(truth, rest[0]);
                self.rows_with(scan, value, active)
            }
            Wave::MultiPrefixCountBits => {
                let ballot = self.masked_ballot(value, rest[0]);
                self.instruction(it::WAVE_BITS_BEFORE, Ty::UINT, &[ballot])
            }
            Wave::Quad(op) => {
                [it::QUAD_SWAP_X, it::QUAD_SWAP_Y].into_iter().fold(value, |own, swap| {
                    let own = self.copy(own);
                    let other = self.instruction(swap, Ty::BOOL, &[own]);
                    self.binary(op, own, other)
                })
            }
        }
    }

    /// One instruction on each row of `value`, with a further operand.
    fn rows_with(&mut self, it: &'static Instruction, value: Value, operand: Value) -> Value {
        let operand = self.hold(operand);
        self.by_rows(value.ty, &[value], &|checker, ty, rows| {
            checker.instruction(it, ty, &[rows[0], operand])
        })
    }

    fn masked_ballot(&mut self, truth: Value, mask: Value) -> Value {
        let (ballot, mask) =
            (self.instruction(it::WAVE_BALLOT, MASK, &[truth]), self.coerce(mask, MASK));
        self.binary(BitAnd, ballot, mask)
    }

    fn matching_lanes(&mut self, value: Value) -> Value {
        let Some(Shape::Matrix(rows @ 2.., 2..)) = value.ty.shape() else {
            return self.instruction(it::WAVE_PARTITION, MASK, &[value]);
        };
        let (matrix, all) = (self.hold(value), self.filled(MASK, u32::MAX.into()));
        (0..rows.into()).fold(all, |lanes, row| {
            let row = self.part(matrix, row);
            let matching = self.matching_lanes(row);
            self.binary(BitAnd, lanes, matching)
        })
    }
}
