//! Linear algebra. A row of HLSL is a column of the typed tree, so products swap their operands.

use crate::hlsl::intrinsics::{DETERMINANT, DOT, TRANSPOSE};
use crate::hlsl::types::{Shape, Ty};
use crate::types::BinaryOp::{self, Add, Multiply};
use crate::types::{Operation, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::Value;

impl Checker<'_> {
    /// Of scalars or vectors of one type.
    pub(super) fn dot(&mut self, left: Value, right: Value) -> Value {
        let Ty::Numeric(component, shape) = left.ty else { return self.hole() };
        if component.scalar.is_float() && shape.count() > 1 {
            return self.instruction(DOT, Ty::scalar(component), &[left, right]);
        }
        let products = self.binary(Multiply, left, right.seen_as(left.ty));
        self.join_lanes(Add, products)
    }

    /// One operation between all components of a scalar or vector.
    pub(super) fn join_lanes(&mut self, op: BinaryOp, vector: Value) -> Value {
        let vector = self.hold(vector);
        let first = self.swizzle(vector, &[0]);
        (1..vector.ty.shape().map_or(0, Shape::count)).fold(first, |joined, lane| {
            let term = self.swizzle(vector, &[lane]);
            self.binary(op, joined, term)
        })
    }

    /// What `read` gives for `ty`. SPIR-V has the matrices of rays only as `float4x3`.
    pub(super) fn perhaps_transposed(
        &mut self,
        ty: Ty,
        read: impl FnOnce(&mut Self, Ty) -> Value,
    ) -> Value {
        let Ty::Numeric(component, Shape::Matrix(3, 4)) = ty else { return read(self, ty) };
        let matrix = read(self, Ty::Numeric(component, Shape::Matrix(4, 3)));
        self.instruction(TRANSPOSE, ty, &[matrix])
    }

    pub(super) fn determinant(&mut self, matrix: Value) -> Option<Value> {
        match matrix.ty {
            Ty::Numeric(component, Shape::Matrix(1, 1)) => {
                Some(matrix.seen_as(Ty::scalar(component)))
            }
            Ty::Numeric(component, Shape::Matrix(rows, columns)) if rows == columns => {
                Some(self.instruction(DETERMINANT, Ty::scalar(component), &[matrix]))
            }
            _ => None,
        }
    }

    pub(super) fn transpose(&mut self, matrix: Value) -> Option<Value> {
        let Ty::Numeric(component, shape @ Shape::Matrix(rows, columns)) = matrix.ty else {
            return None;
        };
        let ty = Ty::Numeric(component, Shape::Matrix(columns, rows));
        if shape.is_flat() {
            return Some(matrix.seen_as(ty));
        }
        if component.scalar.is_float() {
            return Some(self.instruction(TRANSPOSE, ty, &[matrix]));
        }
        let matrix = self.hold(matrix);
        Some(self.compose_with(ty, |checker, index| checker.column(matrix, index)))
    }

    /// Of a matrix that is held.
    fn column(&mut self, matrix: Value, index: u32) -> Value {
        let Ty::Numeric(component, Shape::Matrix(rows, _)) = matrix.ty else { return self.hole() };
        self.compose_with(Ty::Numeric(component, Shape::Vector(rows)), |checker, row| {
            let row = checker.part(matrix, row);
            checker.part(row, index)
        })
    }

    /// A vector is a row on the left and a column on the right. The longer inner side is cut.
    pub(super) fn mul(&mut self, left: Value, right: Value) -> Option<Value> {
        let (first, second) = (left.ty.shape()?, right.ty.shape()?);
        let component = self.common_component(&[left, right])?.promoted();
        let ((rows, width), (height, columns), shape) = match (first, second) {
            (Shape::Scalar, _) | (_, Shape::Scalar) => {
                let (left, right) = (self.read(left), self.read(right));
                return Some(self.binary(Multiply, left, right));
            }
            (Shape::Vector(n), Shape::Vector(m)) => ((1, n), (m, 1), Shape::Scalar),
            (Shape::Vector(n), Shape::Matrix(r, c)) => ((1, n), (r, c), Shape::Vector(c)),
            (Shape::Matrix(r, c), Shape::Vector(n)) => ((r, c), (n, 1), Shape::Vector(r)),
            (Shape::Matrix(r, n), Shape::Matrix(m, c)) => ((r, n), (m, c), Shape::Matrix(r, c)),
        };
        let inner = width.min(height);
        let matrix = |rows, columns| Ty::Numeric(component, Shape::Matrix(rows, columns));
        let (left, right) =
            (self.coerce(left, matrix(rows, inner)), self.coerce(right, matrix(inner, columns)));
        let ty = Ty::Numeric(component, shape);
        if [left, right].iter().any(|&side| matches!(self[side].ty, Type::Matrix(..))) {
            // The tree evaluates the right operand first, so that must have no effects.
            let left = if self.has_effects(right) { self.copy(left) } else { left };
            return Some(self.operation(Operation::Binary(Multiply), ty, &[right, left]));
        }
        let (left, right) = (self.hold(left), self.hold(right));
        let product = self.compose_with(matrix(rows, columns), |checker, row| {
            let row = checker.part(left, row);
            checker.compose_with(
                Ty::Numeric(component, Shape::Vector(columns)),
                |checker, column| {
                    let column = checker.column(right, column);
                    checker.dot(row, column)
                },
            )
        });
        Some(product.seen_as(ty))
    }

    fn has_effects(&self, value: Value) -> bool {
        use crate::tree::ExprKind::{Assign, Call, Increment};
        let (body, mut pending) = (&self.out.body, smallvec::SmallVec::<_, 16>::from([value.id]));
        while let Some(id) = pending.pop() {
            if matches!(body.exprs[id].kind, Assign { .. } | Increment { .. } | Call(..)) {
                return true;
            }
            pending.extend(body.operands(id));
        }
        false
    }
}
