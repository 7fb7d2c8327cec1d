//! Unary, binary and assignment operators.

use super::checker::Checker;
use super::problems;
use crate::base::{Symbol, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::parse::glsl::syntax as s;
use crate::tree::{ExprId, ExprKind, StmtKind};
use crate::types::BinaryOp::{self, *};
use crate::types::layout::{Packing, Rules};
use crate::types::{Flags, GenericKind, Operation, Scalar, Type, UnaryOp, arithmetic};
use crate::typing::{MAX_PARTS, Subject};

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: s::ExprId, token: TokenIndex) -> ExprId {
        let operand = self.value(operand);
        let ty = self[operand].ty;
        let applies = self.types.component(ty).is_some_and(|scalar| match op {
            UnaryOp::Plus | UnaryOp::Negate => scalar.has_arithmetic(),
            UnaryOp::Not => ty == Type::BOOL,
            UnaryOp::Complement => scalar.is_integer(),
        });
        if !applies {
            return self.invalid_operand(op.spelling(), ty, token);
        }
        self.require_arithmetic(ty, token);
        let result = self.operation(Operation::Unary(op), ty, &[operand], token);
        if let Some(digits) = self.digits_of(operand) {
            self.literal_digits.push((result, arithmetic::unary(op, Scalar::F64, digits)));
        }
        result
    }

    fn invalid_operand(&mut self, op: &str, ty: Type, token: TokenIndex) -> ExprId {
        if !ty.is_error() {
            self.report(token, problems::invalid_operand(op, self.types.display(ty)));
        }
        self.hole(token)
    }

    fn invalid_operands(&mut self, op: &str, left: Type, right: Type, token: TokenIndex) -> ExprId {
        if !left.is_error() && !right.is_error() {
            let (left, right) = (self.types.display(left), self.types.display(right));
            self.report(token, problems::invalid_operands(op, left, right));
        }
        self.hole(token)
    }

    pub(super) fn increment(
        &mut self,
        op: BinaryOp,
        postfix: bool,
        target: s::ExprId,
        token: TokenIndex,
    ) -> ExprId {
        let target = self.value(target);
        let place = self[target];
        if !self.types.component(place.ty).is_some_and(Scalar::has_arithmetic) {
            return self.invalid_operand(if op == Add { "++" } else { "--" }, place.ty, token);
        }
        self.check_writable(target);
        self.require_arithmetic(place.ty, token);
        let kind = ExprKind::Increment { op, postfix, target };
        self.add_qualified(kind, place.ty, place.precision, place.flags & Flags::NONUNIFORM, token)
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        token: TokenIndex,
    ) -> ExprId {
        let (first, second) = (self[left].ty, self[right].ty);
        if matches!(first, Type::Reference(_)) || matches!(second, Type::Reference(_)) {
            return self.reference_arithmetic(op, left, right, token);
        }
        let Some((left, right, ty)) = self.operands(op, left, right, token) else {
            return self.invalid_operands(op.spelling(), first, second, token);
        };
        let expr = self.operation(Operation::Binary(op), ty, &[left, right], token);
        if op.is_shift() {
            self[expr].precision = self[left].precision;
        } else if matches!(op, And | Or) && self.constant_of(expr).is_none() {
            self[expr].kind = ExprKind::ShortCircuit(op, left, right);
        }
        expr
    }

    /// The converted operands and the type of the result, if the operator applies.
    fn operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        token: TokenIndex,
    ) -> Option<(ExprId, ExprId, Type)> {
        let (first, second) = (self[left].ty, self[right].ty);
        let (Some(a), Some(b)) = (self.types.component(first), self.types.component(second)) else {
            let has_no_equality = |ty| matches!(ty, Type::Reference(_) | Type::Generic(_));
            let compares = matches!(op, Equal | NotEqual)
                && first == second
                && self.is_copyable(first)
                && !self.types.contains(first, &has_no_equality);
            if compares {
                self.check_expansion(first, token);
                self.check_whole_value(first, "a comparison", token);
            }
            return compares.then_some((left, right, Type::BOOL));
        };
        let scalar = if a == b || op.is_shift() { a } else { self.common_scalar(a, b)? };
        let admits = match op {
            Add | Subtract | Multiply | Divide | Less | LessEqual | Greater | GreaterEqual => {
                scalar.has_arithmetic()
            }
            Modulo | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => {
                a.is_integer() && b.is_integer()
            }
            Equal | NotEqual => !scalar.is_storage_float(),
            And | Or | Xor => first == Type::BOOL && second == Type::BOOL,
        };
        let shape = |ty| if a == b { ty } else { self.types.with_component(ty, scalar) };
        let shapes = [shape(first), shape(second)];
        let ty = self.result_shape(op, shapes[0], shapes[1]).filter(|_| admits)?;
        self.require_arithmetic(first, token);
        if a == b {
            return Some((left, right, ty));
        }
        self.require_arithmetic(second, token);
        let right = if op.is_shift() { right } else { self.convert(right, shapes[1]) };
        Some((self.convert(left, shapes[0]), right, ty))
    }

    /// The result for operands that have one component type.
    fn result_shape(&self, op: BinaryOp, left: Type, right: Type) -> Option<Type> {
        let cooperative = [left, right].into_iter().find_map(|ty| {
            self.types.as_generic(ty).filter(|generic| generic.kind != GenericKind::LongVector)
        });
        if let Some(generic) = cooperative {
            let by_component = match op {
                Add | Subtract | Divide => true,
                Multiply => generic.kind != GenericKind::CooperativeMatrixNv,
                BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => generic.is_vector(),
                _ => false,
            };
            let scales = op == Multiply && (left.is_scalar() || right.is_scalar());
            let result = if left.is_scalar() { right } else { left };
            return (scales || by_component && left == right).then_some(result);
        }
        match (op, left, right) {
            (Equal | NotEqual, ..) => (left == right).then_some(Type::BOOL),
            _ if op.is_comparison() => {
                (left.is_scalar() && right.is_scalar()).then_some(Type::BOOL)
            }
            (Multiply, Type::Matrix(scalar, inner, rows), Type::Matrix(_, columns, height)) => {
                (inner == height).then_some(Type::Matrix(scalar, columns, rows))
            }
            (Multiply, Type::Matrix(scalar, inner, width), Type::Vector(_, len))
            | (Multiply, Type::Vector(_, len), Type::Matrix(scalar, width, inner)) => {
                (inner == len).then_some(Type::Vector(scalar, width))
            }
            _ if left == right || right.is_scalar() => Some(left),
            _ => (left.is_scalar() && !op.is_shift()).then_some(right),
        }
    }

    /// A comparison, and a copy to or from a buffer, may take instructions for each scalar.
    pub(super) fn check_expansion(&mut self, ty: Type, token: TokenIndex) {
        if self.types.flat_len(ty) > MAX_PARTS {
            self.report(token, problems::too_large_to_expand(self.types.display(ty), MAX_PARTS));
        }
    }

    /// Comparing or assigning an aggregate as a whole.
    fn check_whole_value(&mut self, ty: Type, what: &str, token: TokenIndex) {
        if !matches!(ty, Type::Array(_) | Type::Struct(_)) {
            return;
        }
        self.require_arithmetic(ty, token);
        let is_specialized =
            |ty| matches!(ty, Type::Array(_)) && !self.types.length(ty).is_settled();
        if self.types.contains(ty, &is_specialized) {
            self.report(token, problems::specialized_size(what));
        }
    }

    /// `GL_EXT_buffer_reference2`: references step in units of their block's size.
    fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        token: TokenIndex,
    ) -> ExprId {
        const INT64: Type = Type::Scalar(Scalar::I64);
        let (first, second) = (self[left].ty, self[right].ty);
        match (op, first, second) {
            (Add | Subtract, Type::Reference(name), Type::Scalar(step)) if step.is_integer() => {
                let offset = self.reference_offset(name, right, token);
                self.operation(Operation::Binary(op), first, &[left, offset], token)
            }
            (Add, Type::Scalar(step), Type::Reference(name)) if step.is_integer() => {
                let offset = self.reference_offset(name, left, token);
                self.operation(Operation::Binary(op), second, &[offset, right], token)
            }
            (Subtract, Type::Reference(name), _) if first == second => {
                let addresses = [left, right].map(|reference| {
                    let address = self.convert(reference, Type::Scalar(Scalar::U64));
                    self.convert(address, INT64)
                });
                let bytes = self.operation(Operation::Binary(op), INT64, &addresses, token);
                let size = self.referent_size(name, Scalar::I64, token);
                self.operation(Operation::Binary(Divide), INT64, &[bytes, size], token)
            }
            _ => self.invalid_operands(op.spelling(), first, second, token),
        }
    }

    /// `count` blocks, in bytes, as a `uint64_t`.
    fn reference_offset(&mut self, name: Symbol, count: ExprId, token: TokenIndex) -> ExprId {
        let wide = self.convert_component(count, Scalar::I64);
        let operands = [
            self.convert_component(wide, Scalar::U64),
            self.referent_size(name, Scalar::U64, token),
        ];
        self.operation(Operation::Binary(Multiply), Type::Scalar(Scalar::U64), &operands, token)
    }

    fn referent_size(&mut self, name: Symbol, scalar: Scalar, token: TokenIndex) -> ExprId {
        self.require(
            Gate::extension(&[EXT_buffer_reference2]),
            Subject::Phrase("arithmetic on references"),
            token,
        );
        let Some(referent) = self.referent(name, token) else { return self.hole(token) };
        let Some(block) = self.types.as_struct(referent.block) else { return self.hole(token) };
        if self.types.contains_unsized(referent.block) {
            return self.fail(token, problems::unsized_referent(self.text(name)));
        }
        let packing = block.block.and_then(|block| block.packing).unwrap_or(Packing::Std430);
        let end = u64::from(Rules::new(packing).end(self.types, block));
        let size =
            end.next_multiple_of(referent.alignment.unwrap_or(DEFAULT_ALIGNMENT).max(1).into());
        self.add_constant(self.types.scalar_constant(scalar, size), token)
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: s::ExprId,
        value: s::ExprId,
        token: TokenIndex,
    ) -> ExprId {
        let target = self.expr(target);
        if op.is_some() {
            self.check_readable(target);
        }
        let value = self.value(value);
        let (ty, given) = (self[target].ty, self[value].ty);
        if ty.is_error() || !self.check_writable(target) {
            return self.hole(token);
        }
        let value = match (op, ty) {
            (None, _) if self.types.contains_unsized(ty) => {
                return self.fail(token, problems::unsized_value("an assignment"));
            }
            (None, _) if !self.is_copyable(ty) => return self.invalid_operand("=", ty, token),
            (None, _) => {
                self.check_buffer_copy(target);
                if given == ty {
                    self.check_whole_value(ty, "an assignment", token);
                }
                self.coerce_at(value, ty, token)
            }
            (Some(Add | Subtract), Type::Reference(name)) if matches!(given, Type::Scalar(s) if s.is_integer()) => {
                self.reference_offset(name, value, token)
            }
            (Some(op), _) => match self.operands(op, target, value, token) {
                Some((left, right, result)) if left == target && result == ty => right,
                _ => {
                    return self.invalid_operands(&format!("{}=", op.spelling()), ty, given, token);
                }
            },
        };
        self.add_assignment(op, target, value, token)
    }

    fn add_assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        token: TokenIndex,
    ) -> ExprId {
        let place = self[target];
        let precision = match op {
            Some(op) if op.is_shift() => place.precision,
            _ => place.precision.max(self[value].precision),
        };
        self.add_qualified(
            ExprKind::Assign { op, target, value },
            place.ty,
            precision,
            Flags::empty(),
            token,
        )
    }

    /// Adds the statement that gives a global its initial value.
    pub(super) fn assign_initial(&mut self, target: ExprId, value: ExprId, token: TokenIndex) {
        let assignment = self.add_assignment(None, target, value, token);
        self.add_statement(StmtKind::Expr(assignment), token);
    }
}

/// The alignment of a reference whose block has no `buffer_reference_align`.
pub(super) const DEFAULT_ALIGNMENT: u32 = 16;
