//! Unary, binary and assignment operators, which all work by component.

use super::checker::Checker;
use super::problems;
use super::value::{Value, any_error};
use crate::hlsl::intrinsics::{EQUAL, NOT_EQUAL, REMAINDER};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::parse::hlsl::syntax as s;
use crate::tree::ExprKind;
use crate::types::BinaryOp::{self, *};
use crate::types::{Operation, UnaryOp};

impl Checker<'_> {
    pub fn invalid_operand(&mut self, op: &str, ty: Ty) -> Value {
        if ty == Ty::Error {
            return self.hole();
        }
        self.fail(problems::invalid_operand(op, self.show(ty)))
    }

    pub fn invalid_operands(&mut self, op: &str, left: Value, right: Value) -> Value {
        if any_error(&[left, right]) {
            return self.hole();
        }
        self.fail(problems::invalid_operands(op, self.show(left.ty), self.show(right.ty)))
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        if let Some(number) = self.unary_on_number(op, operand) {
            return number;
        }
        let component = match (op, operand.ty.component()) {
            (UnaryOp::Not, Some(_)) => Component::BOOL,
            (_, Some(it)) if op != UnaryOp::Complement || !it.scalar.is_float() => it.promoted(),
            _ => return self.invalid_operand(op.spelling(), operand.ty),
        };
        let operand = self.with_component(operand, component);
        self.by_rows(operand.ty, &[operand], &|checker, ty, rows| {
            checker.operation(Operation::Unary(op), ty, rows)
        })
    }

    /// The type in which an operator computes, if it applies.
    fn operand_type(&self, op: BinaryOp, left: Value, right: Value) -> Option<Ty> {
        let (Ty::Numeric(a, first), Ty::Numeric(b, second)) = (left.ty, right.ty) else {
            return None;
        };
        let common = if a == b { a.underlying() } else { self.common_component(&[left, right])? };
        let has_float = a.scalar.is_float() || b.scalar.is_float();
        let component = match op {
            And | Or => Component::BOOL,
            Xor => return None,
            ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor if has_float => return None,
            ShiftLeft | ShiftRight => a.promoted(),
            Equal | NotEqual => common,
            _ => common.promoted(),
        };
        Some(Ty::Numeric(component, first.common(second)?))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let Some(ty) = self.operand_type(op, left, right) else {
            if matches!(op, Equal | NotEqual)
                && left.ty == right.ty
                && matches!(left.ty, Ty::Record(_))
            {
                return self.operation(Operation::Binary(op), Ty::BOOL, &[left, right]);
            }
            return self.invalid_operands(op.spelling(), left, right);
        };
        let result = if op.is_comparison() { ty.with_component(Component::BOOL) } else { ty };
        let is_native = self.is_native(op, ty);
        let operands =
            [self.operand(left, ty, is_native), self.right_operand(op, right, ty, is_native)];
        if is_native {
            return self.operation(Operation::Binary(op), result, &operands);
        }
        self.by_rows(result, &operands, &|checker, result, rows| {
            let is_single = result.shape().is_some_and(|shape| shape.count() == 1);
            match op {
                Equal if !is_single => checker.instruction(EQUAL, result, rows),
                NotEqual if !is_single => checker.instruction(NOT_EQUAL, result, rows),
                Modulo => checker.remainder(result, rows),
                _ => checker.operation(Operation::Binary(op), result, rows),
            }
        })
    }

    /// Whether the typed tree's operator means the same on operands of this type.
    fn is_native(&self, op: BinaryOp, ty: Ty) -> bool {
        let is_unsigned = ty.component().is_some_and(|it| it.scalar.is_unsigned());
        ty.shape().is_some_and(Shape::is_flat)
            && !op.is_comparison()
            && (op != Modulo || is_unsigned)
    }

    /// Converts an operand. The tree's operators spread a scalar themselves.
    fn operand(&mut self, value: Value, ty: Ty, is_native: bool) -> Value {
        match (value.ty, ty.component()) {
            (own, _) if own == ty => self.load(value),
            (Ty::Numeric(own, Shape::Scalar), Some(component)) if is_native && own == component => {
                self.load(value)
            }
            (Ty::Numeric(_, Shape::Scalar), Some(component)) if is_native => {
                self.with_component(value, component)
            }
            _ => self.coerce(value.as_integer(), ty),
        }
    }

    /// Only the low bits of a shift's count matter. glslang leaves the others, which SPIR-V does not
    /// allow to be set.
    fn right_operand(&mut self, op: BinaryOp, value: Value, ty: Ty, is_native: bool) -> Value {
        let value = self.operand(value, ty, is_native);
        match value.ty.component().filter(|_| op.is_shift() && !self.follows_glslang()) {
            Some(component) => {
                let mask = self.filled(Ty::scalar(component), (component.scalar.bits() - 1).into());
                self.binary(BitAnd, value, mask)
            }
            None => value,
        }
    }

    /// The tree's `%` has the sign of the divisor, but folds like C's.
    fn remainder(&mut self, ty: Ty, operands: &[Value]) -> Value {
        let is_known = |&it: &Value| {
            self.constant_of(it).is_some_and(|it| self.types.components(it).is_some())
        };
        if operands.iter().all(is_known) && ty.component().is_some_and(|it| it.scalar.is_integer())
        {
            return self.operation(Operation::Binary(Modulo), ty, operands);
        }
        self.instruction(REMAINDER, ty, operands)
    }

    pub fn increment(&mut self, op: BinaryOp, postfix: bool, target: s::ExprId) -> Value {
        let target = self.expr(target);
        let target = self.as_place(target);
        let Some(component) = target.ty.component().filter(|&it| it == it.promoted()) else {
            return self.invalid_operand(if op == Add { "++" } else { "--" }, target.ty);
        };
        if !self.check_writable(target) {
            return self.hole();
        }
        if self.virtual_of(target).is_none() && self.is_native(op, target.ty) {
            return self.add(ExprKind::Increment { op, postfix, target: target.id }, target.ty);
        }
        let target = self.hold(target);
        let (old, one) = (self.copy(target), self.filled(Ty::scalar(component), 1.0));
        let new = self.binary(op, old, one);
        if !postfix {
            return self.store(target, new);
        }
        self.set(target, new);
        old
    }

    pub fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: s::ExprId,
        value: s::ExprId,
    ) -> Value {
        let target = self.expr(target);
        let (target, value) = (self.as_place(target), self.value(value));
        if !self.check_writable(target) {
            return self.hole();
        }
        let Some(op) = op else {
            let value = self.coerce(value, target.ty);
            return self.store(target, value);
        };
        let is_plain = self.virtual_of(target).is_none() && self.is_native(op, target.ty);
        if is_plain && self.operand_type(op, target, value) == Some(target.ty) {
            let value = self.right_operand(op, value, target.ty, true).id;
            return self
                .add(ExprKind::Assign { op: Some(op), target: target.id, value }, target.ty);
        }
        // The right side comes first, as it does in the tree's own assignments.
        let (target, value) = (self.hold(target), self.hold(value));
        let old = self.read(target);
        let new = self.binary(op, old, value);
        let new = self.coerce(new, target.ty);
        self.store(target, new)
    }
}
