//! The functions that read an input of a pixel elsewhere. Each is given the input's value, and
//! legalisation finds the variable.

use crate::hlsl::types::{Component, Ty};
use crate::spirv::{GlslStd450Op, StorageClass};
use crate::tree::ExprKind;
use crate::tree::intrinsic::Instruction;
use crate::types::BinaryOp::{Multiply, ShiftLeft, ShiftRight};
use crate::types::{Operation, Scalar};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::{Value, Values};

impl Checker<'_> {
    /// Applies `read` to the whole input, of which `input` may be a swizzle.
    fn of_whole_input(
        &mut self,
        input: Value,
        read: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Option<Value> {
        let input = self.read(input);
        let (ExprKind::Operation(Operation::Swizzle(lanes), _), Some(id)) =
            (self[input].kind, self.out.body.base(input.id))
        else {
            return Some(read(self, input));
        };
        let ty = Ty::lanes(input.ty.component()?, self.out.body.exprs[id].ty.width()?);
        let result = read(self, Value { id, ty });
        Some(self.swizzle(result, lanes.lanes()).seen_as(input.ty))
    }

    pub(super) fn evaluate(
        &mut self,
        it: &'static Instruction,
        input: Value,
        place: Option<Value>,
    ) -> Option<Value> {
        (input.ty.component()?.scalar == Scalar::F32).then_some(())?;
        self.out.summary.needs_legalising = true;
        let place = place.map(|place| {
            let is_sample = it.opcode(None).0 == GlslStd450Op::InterpolateAtSample as u16;
            let place =
                if is_sample { self.coerce(place, Ty::INT) } else { self.snapped_offset(place) };
            self.hold(place)
        });
        self.of_whole_input(input, |checker, whole| {
            checker.by_rows(whole.ty, &[whole], &|checker, ty, rows| {
                let operands: Values = rows.iter().copied().chain(place).collect();
                checker.instruction(it, ty, &operands)
            })
        })
    }

    /// The low four bits of each component are a signed number of sixteenths of a pixel.
    fn snapped_offset(&mut self, offset: Value) -> Value {
        let offset = self.coerce(offset, Ty::lanes(Component::INT, 2));
        let high = self.with_number(ShiftLeft, offset, 28.0);
        let (sixteenths, scale) =
            (self.with_number(ShiftRight, high, 28.0), self.filled(Ty::FLOAT, 1.0 / 16.0));
        self.binary(Multiply, sixteenths, scale)
    }

    /// The value serves as the handle of the array that has it for each vertex.
    pub(super) fn at_vertex(&mut self, input: Value, vertex: Value) -> Option<Value> {
        input.ty.shape()?;
        let vertex = self.coerce(vertex.as_integer(), Ty::UINT);
        self.of_whole_input(input, |checker, whole| {
            let ty = checker.tables.array(whole.ty, Some(3));
            let form = variable(checker.symbol(""), checker.held(ty), StorageClass::Input);
            let vertices = checker.follow(whole, ty, form);
            checker.indexed(vertices, vertex)
        })
    }
}
