//! Marks every operation that contributes to a `precise` value.
//!
//! Variables are followed whole and without regard to order, which can only mark too much.

use crate::base::Id;
use crate::tree::{Body, ExprId, ExprKind, LocalId, StmtKind, Variable};
use crate::types::{Flags, Type, Types};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Object {
    Local(LocalId),
    Global(Id<Variable>),
}

fn object(body: &Body, expr: ExprId) -> Option<Object> {
    match body.exprs[expr].kind {
        ExprKind::Local(local) => Some(Object::Local(local)),
        ExprKind::Global(variable) => Some(Object::Global(variable)),
        _ => None,
    }
}

pub(super) fn mark_precise(types: &Types, body: &mut Body, result_is_precise: bool) {
    let is_plain =
        |ty: Type, flags| !is_precise(flags) && !matches!(ty, Type::Struct(_) | Type::Array(_));
    if !result_is_precise
        && body.exprs.values().iter().all(|expr| is_plain(expr.ty, expr.flags))
        && body.locals.values().iter().all(|local| is_plain(local.ty, local.qualifiers.flags))
    {
        return;
    }
    let has_precise_member = |ty: Type| {
        let test = |ty| {
            types
                .as_struct(ty)
                .is_some_and(|s| s.members.iter().any(|m| is_precise(m.qualifiers.flags)))
        };
        matches!(ty, Type::Struct(_) | Type::Array(_)) && types.contains(ty, &test)
    };
    let local_is_precise = |id: LocalId| {
        is_precise(body.locals[id].qualifiers.flags) || has_precise_member(body.locals[id].ty)
    };
    let target_of = |id: ExprId| match body.exprs[id].kind {
        ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => Some(target),
        _ => None,
    };
    let writes_precise = |target: ExprId| {
        is_precise(body.exprs[target].flags) || has_precise_member(body.exprs[target].ty)
    };
    let mut pending: Vec<ExprId> =
        body.exprs.ids().filter(|&id| target_of(id).is_some_and(writes_precise)).collect();
    let locals: Vec<LocalId> = body.locals.ids().filter(|&id| local_is_precise(id)).collect();
    if pending.is_empty() && locals.is_empty() && !result_is_precise {
        return;
    }

    let mut writes: FxHashMap<Object, Vec<ExprId>> = FxHashMap::default();
    for id in body.exprs.ids() {
        if let Some(written) = target_of(id).and_then(|target| object(body, body.root(target))) {
            writes.entry(written).or_default().push(id);
        }
    }
    body.visit_statements(|stmt| match stmt.kind {
        StmtKind::Declare(local, Some(value)) => {
            writes.entry(Object::Local(local)).or_default().push(value)
        }
        StmtKind::Return(Some(value)) if result_is_precise => pending.push(value),
        _ => {}
    });
    pending
        .extend(locals.iter().filter_map(|&local| writes.remove(&Object::Local(local))).flatten());

    let mut seen = vec![false; body.exprs.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut seen[id.index()], true) {
            continue;
        }
        body.exprs[id].flags |= Flags::PRECISE;
        match (object(body, id), body.exprs[id].kind) {
            (Some(read), _) => pending.extend(writes.remove(&read).unwrap_or_default()),
            (_, ExprKind::Assign { op: None, value, .. }) => pending.push(value),
            _ => pending.extend(body.operands(id)),
        }
    }
}

fn is_precise(flags: Flags) -> bool {
    flags.contains(Flags::PRECISE)
}
