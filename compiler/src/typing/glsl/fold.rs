//! Builds pure operations, folding those on constants.

use super::checker::Checker;
use super::problems;
use crate::base::TokenIndex;
use crate::tree::{ExprId, ExprKind};
use crate::types::arithmetic::{self, Known};
use crate::types::{Constant, Flags, Operation, Precision, Scalar, Type, Value};
use smallvec::SmallVec;

/// The most scalars in one constant, so that nested constructors cannot exhaust memory.
const MAX_COMPONENTS: usize = 1 << 22;

impl Checker<'_> {
    /// The operation on operands of the right types: a constant if it can be one.
    pub(super) fn operation(
        &mut self,
        operation: Operation,
        ty: Type,
        operands: &[ExprId],
        token: TokenIndex,
    ) -> ExprId {
        let (mut precision, mut flags) = (Precision::None, Flags::empty());
        let mut all_constant = true;
        for &operand in operands {
            let operand = &self[operand];
            precision = precision.max(operand.precision);
            flags |= operand.flags & Flags::NONUNIFORM;
            all_constant &= matches!(operand.kind, ExprKind::Constant(_));
        }
        if all_constant && self.types.flat_len(ty) > MAX_COMPONENTS {
            return self.fail(token, problems::constant_too_large(MAX_COMPONENTS));
        }
        let kind = match all_constant.then(|| self.fold(operation, ty, operands)).flatten() {
            Some(constant) => ExprKind::Constant(constant),
            None => ExprKind::Operation(operation, self.out.body.lists.push(operands)),
        };
        let expr = self.add(kind, ty, token);
        self[expr].flags = flags;
        if self.types.innermost(ty).has_precision() {
            self[expr].precision = precision;
        }
        expr
    }

    fn fold(&self, operation: Operation, ty: Type, operands: &[ExprId]) -> Option<Constant> {
        // A module with no arithmetic on a type may have no constant of it either.
        if ty.scalar().is_some_and(|scalar| !self.dialect.has_arithmetic(scalar)) {
            return None;
        }
        let is_reference = |ty| matches!(ty, Type::Reference(_));
        if is_reference(ty) || operands.iter().any(|&operand| is_reference(self[operand].ty)) {
            return self.fold_address(operation, ty, operands);
        }
        let constants = || operands.iter().filter_map(|&operand| self.constant_of(operand));
        let known: SmallVec<[Known; 4]> = constants()
            .map_while(|c| Some((self.types.constants[c].ty, self.types.components(c)?)))
            .collect();
        if known.len() == operands.len() && self.types.length(ty).is_settled() {
            return Some(
                self.types.known(ty, arithmetic::fold(self.types, operation, ty, &known)?),
            );
        }
        let is_null = |constant| self.types.constants[constant].value == Value::Null;
        (!constants().any(is_null) && self.is_specializable(operation, ty, operands))
            .then(|| self.types.constant(ty, Value::Computed(operation, constants().collect())))
    }

    /// A constant reference is its address.
    fn fold_address(
        &self,
        operation: Operation,
        ty: Type,
        operands: &[ExprId],
    ) -> Option<Constant> {
        let address = |ty| if let Type::Reference(_) = ty { Type::Scalar(Scalar::U64) } else { ty };
        let known = |&operand: &ExprId| {
            Some((address(self[operand].ty), self.types.components(self.constant_of(operand)?)?))
                .filter(|known| known.0.is_scalar())
        };
        let known: SmallVec<[Known; 4]> = operands
            .iter()
            .map(known)
            .collect::<Option<_>>()
            .filter(|_| address(ty).is_scalar())?;
        Some(self.types.known(ty, arithmetic::fold(self.types, operation, address(ty), &known)?))
    }

    /// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can say it in a shader.
    fn is_specializable(&self, operation: Operation, ty: Type, operands: &[ExprId]) -> bool {
        let from = self[operands[0]].ty;
        let lanes = |ty: Type| ty.width().and(ty.scalar());
        match operation {
            Operation::Extract(_) | Operation::Swizzle(_) => !matches!(from, Type::Generic(_)),
            Operation::Construct => {
                let splats = ty.scalar().is_some() || self.types.as_generic(ty).is_some();
                splats || self.types.length(ty).is_settled()
            }
            Operation::Select => ty.width().is_some(),
            Operation::Convert => match (lanes(from), lanes(ty)) {
                (Some(from), Some(to)) => {
                    from.is_float() == to.is_float()
                        && !from.is_storage_float()
                        && !to.is_storage_float()
                }
                _ => false,
            },
            Operation::Binary(op) if op.is_comparison() && !from.is_scalar() => false,
            Operation::Unary(_) | Operation::Binary(_) => {
                lanes(from).is_some_and(|s: Scalar| !s.is_float())
            }
        }
    }
}
