//! Builds pure operations, folding those on constants.

use super::MAX_PARTS;
use crate::base::TokenIndex;
use crate::tree::{Body, Expr, ExprId, ExprKind};
use crate::types::arithmetic::{self, Known};
use crate::types::{Constant, Flags, Operation, Precision, Scalar, Type, Types, Value};
use smallvec::SmallVec;

/// The most scalars in one constant, so that nested constructors cannot exhaust memory.
const MAX_COMPONENTS: usize = 1 << 22;

/// The longest chain of specialization constants, which later stages follow by recursion.
const MAX_DEPTH: u32 = 1024;

crate::base::problem::problems! {
    Error constant_too_large() = "a constant may have at most {MAX_PARTS} elements in one array and {MAX_COMPONENTS} components, and come from a chain of at most {MAX_DEPTH} specialization constants";
}

/// Adds the operation on operands of the right types: a constant if it `folds` and can be one.
/// None if that constant is too large.
#[inline]
pub fn operation(
    types: &Types,
    body: &mut Body,
    operation: Operation,
    ty: Type,
    operands: &[ExprId],
    folds: bool,
    token: TokenIndex,
) -> Option<ExprId> {
    let (mut precision, mut flags) = (Precision::None, Flags::empty());
    let mut all_constant = true;
    for &operand in operands {
        let operand = &body.exprs[operand];
        precision = precision.max(operand.precision);
        flags |= operand.flags & Flags::NONUNIFORM;
        all_constant &= matches!(operand.kind, ExprKind::Constant(_));
    }
    if all_constant && is_too_large(types, body, ty, operands) {
        return None;
    }
    let kind =
        match (all_constant && folds).then(|| fold(types, body, operation, ty, operands)).flatten()
        {
            Some(constant) => ExprKind::Constant(constant),
            None => ExprKind::Operation(operation, body.lists.push(operands)),
        };
    if !types.innermost(ty).has_precision() {
        precision = Precision::None;
    }
    Some(body.exprs.push(Expr { kind, ty, precision, flags, token }))
}

#[inline(never)]
fn is_too_large(types: &Types, body: &Body, ty: Type, operands: &[ExprId]) -> bool {
    let is_deep = |&operand: &ExprId| matches!(body.exprs[operand].kind, ExprKind::Constant(it) if types.depth(it) >= MAX_DEPTH);
    operands.len() > MAX_PARTS
        || types.flat_len(ty) > MAX_COMPONENTS
        || operands.iter().any(is_deep)
}

#[inline(never)]
fn fold(
    types: &Types,
    body: &Body,
    operation: Operation,
    ty: Type,
    operands: &[ExprId],
) -> Option<Constant> {
    let constants = || {
        operands.iter().filter_map(|&operand| match body.exprs[operand].kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        })
    };
    let is_reference = |ty| matches!(ty, Type::Reference(_));
    if is_reference(ty) || operands.iter().any(|&operand| is_reference(body.exprs[operand].ty)) {
        return fold_address(types, operation, ty, constants());
    }
    let known: SmallVec<Known, 4> =
        constants().map_while(|c| Some((types.constants[c].ty, types.components(c)?))).collect();
    if known.len() == operands.len() && types.length(ty).is_settled() {
        return Some(types.known(ty, arithmetic::fold(types, operation, ty, &known)?));
    }
    let is_null = |constant| types.constants[constant].value == Value::Null;
    (!constants().any(is_null)
        && is_specializable(types, operation, ty, body.exprs[operands[0]].ty))
    .then(|| types.constant(ty, Value::Computed(operation, constants().collect())))
}

/// A constant reference is its address.
fn fold_address(
    types: &Types,
    operation: Operation,
    ty: Type,
    operands: impl Iterator<Item = Constant>,
) -> Option<Constant> {
    let address = |ty| if let Type::Reference(_) = ty { Type::Scalar(Scalar::U64) } else { ty };
    let known = |operand| {
        Some((address(types.constants[operand].ty), types.components(operand)?))
            .filter(|known| known.0.is_scalar())
    };
    let known: SmallVec<Known, 4> =
        operands.map(known).collect::<Option<_>>().filter(|_| address(ty).is_scalar())?;
    Some(types.known(ty, arithmetic::fold(types, operation, address(ty), &known)?))
}

/// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can say it in a shader.
fn is_specializable(types: &Types, operation: Operation, ty: Type, from: Type) -> bool {
    let lanes = |ty: Type| ty.width().and(ty.scalar());
    match operation {
        Operation::Extract(_) | Operation::Swizzle(_) => !matches!(from, Type::Generic(_)),
        Operation::Construct => {
            let splats = ty.scalar().is_some() || types.as_generic(ty).is_some();
            splats || types.length(ty).is_settled()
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
