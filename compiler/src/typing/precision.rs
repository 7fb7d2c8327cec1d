//! Gives operands with no precision of their own that of the operation that consumes them.

use crate::tree::{Body, ExprId, ExprKind, StmtKind};
use crate::types::{Operation, Precision};

/// `result` is the precision of the function's result.
pub(super) fn push_precision_down(body: &mut Body, result: Precision) {
    let is_relaxed = result.is_relaxed()
        || body.locals.values().iter().any(|local| local.qualifiers.precision.is_relaxed())
        || body.exprs.values().iter().any(|expr| expr.precision.is_relaxed());
    if !is_relaxed {
        return;
    }
    let mut consumed: Vec<(ExprId, Precision)> = Vec::new();
    body.visit_statements(|stmt| match stmt.kind {
        StmtKind::Declare(local, Some(value)) => {
            consumed.push((value, body.locals[local].qualifiers.precision))
        }
        StmtKind::Return(Some(value)) => consumed.push((value, result)),
        _ => {}
    });
    for (value, precision) in consumed {
        inherit(body, value, precision);
    }
    // An expression stands after its operands, so one backward pass reaches every depth.
    for id in body.exprs.ids().rev() {
        let expr = body.exprs[id];
        let shared = match expr.kind {
            ExprKind::Operation(Operation::Binary(op), _) if op.is_shift() => 1,
            ExprKind::Operation(Operation::Extract(_), _) => 0,
            ExprKind::Intrinsic(intrinsic, _) if !intrinsic.shares_precision() => 0,
            ExprKind::Operation(..)
            | ExprKind::Intrinsic(..)
            | ExprKind::Conditional(..)
            | ExprKind::Assign { .. } => usize::MAX,
            _ => 0,
        };
        for operand in body.operands(id).into_iter().take(shared) {
            inherit(body, operand, expr.precision);
        }
    }
}

fn inherit(body: &mut Body, id: ExprId, precision: Precision) {
    let expr = &mut body.exprs[id];
    if expr.precision == Precision::None && expr.ty.has_precision() {
        expr.precision = precision;
    }
}
