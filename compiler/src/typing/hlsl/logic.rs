//! `&&`, `||` and `?:`. Before HLSL 2021 they work by component and evaluate every operand. Since
//! then they take scalars, and evaluate only what decides the result.

use super::checker::Checker;
use super::problems;
use super::value::{Value, any_error};
use crate::hlsl::intrinsics::SELECT;
use crate::hlsl::types::{Component, Shape, Ty};
use crate::options::HlslVersion;
use crate::tree::ExprKind;
use crate::types::{BinaryOp, Operation};

fn is_vector(value: Value) -> bool {
    value.ty.shape().is_some_and(|shape| shape.count() > 1)
}

impl Checker<'_> {
    /// A binary operator of the source, which is not overloaded.
    pub fn written_binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        if !matches!(op, BinaryOp::And | BinaryOp::Or) || !self.has_version(HlslVersion::V2021) {
            return self
                .binary_on_numbers(op, left, right)
                .unwrap_or_else(|| self.binary(op, left, right));
        }
        if is_vector(left) || is_vector(right) {
            let function = if op == BinaryOp::And { "and" } else { "or" };
            return self.fail(problems::vector_logic(op.spelling(), function));
        }
        let operands @ [left, right] =
            [left, right].map(|it| self.sequenced(|checker| checker.truth(it)));
        match self.known_truth(left) {
            _ if any_error(&operands) => self.hole(),
            Some(known) if known == (op == BinaryOp::Or) => left,
            Some(_) if self.constant_of(right).is_some() => right,
            _ if self.are_constant(&operands) => self.binary(op, left, right),
            _ => self.add(ExprKind::ShortCircuit(op, left.id, right.id), Ty::BOOL),
        }
    }

    pub fn written_conditional(
        &mut self,
        condition: Value,
        then: Value,
        otherwise: Value,
    ) -> Value {
        if !self.has_version(HlslVersion::V2021) || any_error(&[condition, then, otherwise]) {
            return self.conditional(condition, then, otherwise);
        }
        if is_vector(condition) {
            return self.fail(problems::vector_logic("?:", "select"));
        }
        let is_alike = then.ty == otherwise.ty;
        let [then, otherwise] =
            [then, otherwise].map(|it| if is_alike { it } else { self.contents(it) });
        let is_void = (then.ty, otherwise.ty) == (Ty::Void, Ty::Void);
        let Some(ty) = self.choice_type(then, otherwise, None).or(is_void.then_some(Ty::Void))
        else {
            return self.invalid_operands("?:", then, otherwise);
        };
        let [then, otherwise] =
            [then, otherwise].map(|it| self.sequenced(|checker| checker.coerce(it, ty)));
        let operands @ [condition, ..] = [self.truth(condition), then, otherwise];
        let chosen = self.known_truth(condition).map(|holds| if holds { then } else { otherwise });
        match chosen {
            _ if any_error(&operands) => self.hole(),
            Some(chosen) if self.constant_of(chosen).is_some() => chosen,
            _ if self.are_constant(&operands) && self.held(ty).width().is_some() && !is_void => {
                self.operation(Operation::Select, ty, &operands)
            }
            _ => self.add(ExprKind::Conditional(condition.id, then.id, otherwise.id), ty),
        }
    }

    fn known_truth(&self, value: Value) -> Option<bool> {
        Some(self.types.components(self.constant_of(value)?)?[0] != 0)
    }

    fn are_constant(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| self.constant_of(value).is_some())
    }

    /// `lanes` is the shape of a condition that is no scalar.
    fn choice_type(&self, then: Value, otherwise: Value, lanes: Option<Shape>) -> Option<Ty> {
        match (then.ty, otherwise.ty) {
            (Ty::Numeric(a, first), Ty::Numeric(b, second)) => {
                let component = if a == b { a } else { self.common_component(&[then, otherwise])? };
                Some(Ty::Numeric(
                    component,
                    first.common(second)?.common(lanes.unwrap_or(Shape::Scalar))?,
                ))
            }
            (Ty::Void | Ty::String, _) => None,
            (first, second) => {
                (self.tables.is_same(first, second) && lanes.is_none()).then_some(first)
            }
        }
    }

    /// A choice by component, for which all three are evaluated.
    pub fn conditional(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        if any_error(&[condition, then, otherwise]) {
            return self.hole();
        }
        let choice = condition.ty.shape().filter(|shape| shape.count() > 1);
        let Some(ty) = self.choice_type(then, otherwise, choice) else {
            return self.invalid_operands("?:", then, otherwise);
        };
        let condition = match choice {
            Some(_) => self.coerce(condition, ty.with_component(Component::BOOL)),
            None => self.truth(condition),
        };
        let operands = [condition, self.coerce(then, ty), self.coerce(otherwise, ty)];
        if choice.is_some() {
            // The instruction takes its operands in reverse, but they are evaluated in order.
            let [condition, then, otherwise] = operands.map(|operand| self.copy(operand));
            return self.each(SELECT, ty, &[otherwise, then, condition]);
        }
        if self.held(ty).width().is_some() || operands.iter().all(|&it| self.known_components(it)) {
            return self.operation(Operation::Select, ty, &operands);
        }
        let [condition, then, otherwise] = operands.map(|operand| self.copy(operand).id);
        self.add(ExprKind::Conditional(condition, then, otherwise), ty)
    }

    fn known_components(&self, value: Value) -> bool {
        self.constant_of(value).is_some_and(|constant| self.types.components(constant).is_some())
    }
}
