//! Lowers built-in operations.

use super::builder::Lowerer;
use crate::ir::Operand;
use crate::tree::{Expr, ExprId, Intrinsic};

impl Lowerer<'_> {
    pub(super) fn intrinsic(&mut self, _: Intrinsic, _: &[ExprId], _: &Expr) -> Option<Operand> {
        None
    }
}
