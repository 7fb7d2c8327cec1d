//! Builds pure operations, folding those on constants.

use super::checker::Checker;
use crate::base::TokenIndex;
use crate::tree::ExprId;
use crate::types::{Operation, Type};
use crate::typing::fold;

impl Checker<'_> {
    /// The operation on operands of the right types: a constant if it can be one.
    #[inline]
    pub(super) fn operation(
        &mut self,
        operation: Operation,
        ty: Type,
        operands: &[ExprId],
        token: TokenIndex,
    ) -> ExprId {
        // A module with no arithmetic on a type may have no constant of it either.
        let folds = ty.scalar().is_none_or(|scalar| self.dialect.has_arithmetic(scalar));
        fold::operation(self.types, &mut self.out.body, operation, ty, operands, folds, token)
            .unwrap_or_else(|| self.fail(token, fold::constant_too_large()))
    }
}
