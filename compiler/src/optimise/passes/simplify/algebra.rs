//! Identities of integers and booleans, and the few of floats that are exact.

use super::fold::{Known, constant, evaluate, lane};
use crate::ir::{Function, Marks, Operand, Value};
use crate::optimise::context::Context;
use crate::spirv::Op;
use crate::types::arithmetic;

/// Comparisons of which each is the other's negation.
const OPPOSITES: [(Op, Op); 7] = [
    (Op::IEqual, Op::INotEqual),
    (Op::LogicalEqual, Op::LogicalNotEqual),
    (Op::FOrdEqual, Op::FUnordNotEqual),
    (Op::ULessThan, Op::UGreaterThanEqual),
    (Op::UGreaterThan, Op::ULessThanEqual),
    (Op::SLessThan, Op::SGreaterThanEqual),
    (Op::SGreaterThan, Op::SLessThanEqual),
];

fn is_associative(op: Op) -> bool {
    matches!(op, Op::IAdd | Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor)
}

fn is_commutative(op: Op) -> bool {
    use Op::*;
    is_associative(op) || matches!(op, FAdd | FMul | IEqual | INotEqual | LogicalAnd | LogicalOr)
}

pub fn apply(cx: &Context, function: &mut Function, value: Value, op: Op) -> Option<Operand> {
    if function.insts[value].marks.contains(Marks::NO_CONTRACTION) {
        return None;
    }
    let simpler = match *function.operands(value) {
        [operand] => unary(function, value, op, operand),
        [left, right] => binary(cx, function, value, op, [left, right]),
        [condition, then, otherwise] if op == Op::Select => select(cx, condition, then, otherwise),
        _ => None,
    };
    // The operands of an integer instruction need not have its signedness.
    simpler.filter(|&simpler| cx.type_of(function, simpler) == function.insts[value].ty)
}

fn unary(function: &mut Function, value: Value, op: Op, operand: Operand) -> Option<Operand> {
    let undoes_itself = matches!(
        op,
        Op::Bitcast | Op::LogicalNot | Op::Not | Op::SNegate | Op::FNegate | Op::Transpose
    );
    if undoes_itself && let Some(&[inner]) = function.defined_by(operand, op) {
        return Some(inner);
    }
    if op == Op::LogicalNot {
        let pairs = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let (operands, opposite) = pairs.into_iter().find_map(|(test, opposite)| {
            Some((<[Operand; 2]>::try_from(function.defined_by(operand, test)?).ok()?, opposite))
        })?;
        function.rewrite(value, opposite, &operands);
    }
    None
}

fn select(cx: &Context, condition: Operand, then: Operand, otherwise: Operand) -> Option<Operand> {
    if then == otherwise {
        return Some(then);
    }
    match splat(cx, condition) {
        Some((_, truth)) => Some(if truth != 0 { then } else { otherwise }),
        // The caller refuses this unless the values are booleans.
        None => (splat(cx, then)?.1 == 1 && splat(cx, otherwise)?.1 == 0).then_some(condition),
    }
}

/// The value that every component of a constant has.
fn splat(cx: &Context, operand: Operand) -> Option<Known> {
    let data = &cx.globals[operand.as_global()?];
    if data.op != Op::ConstantComposite {
        return cx.scalar(operand);
    }
    let first = *data.operands.first()?;
    cx.scalar(first).filter(|_| data.operands.iter().all(|&part| part == first))
}

/// Constants go to the right, and otherwise the later value, so that numbering sees one form.
fn is_out_of_order(cx: &Context, left: Operand, right: Operand) -> bool {
    match (left, right) {
        (Operand::Value(left), Operand::Value(right)) => left.index() > right.index(),
        (Operand::Global(_), Operand::Value(_)) => true,
        _ => cx.is_constant(left) && !cx.is_constant(right),
    }
}

fn binary(
    cx: &Context,
    function: &mut Function,
    value: Value,
    op: Op,
    [mut left, mut right]: [Operand; 2],
) -> Option<Operand> {
    if is_commutative(op) && is_out_of_order(cx, left, right) {
        (left, right) = (right, left);
        function.operands_mut(value).swap(0, 1);
    }
    if left == right {
        return with_itself(cx, function, value, op, left);
    }
    if !cx.is_constant(right) {
        return None;
    }
    if is_associative(op)
        && let Some(&[inner, first]) = function.defined_by(left, op)
        && let Some(ty) = cx.type_of(function, right).filter(|_| cx.is_constant(first))
        && let Some(both) = constant(cx, ty, |scalar, index| {
            evaluate(op, scalar, &[lane(cx, first, index)?, lane(cx, right, index)?])
        })
    {
        (left, right) = (inner, both);
        function.rewrite(value, op, &[left, right]);
    }
    with_constant(cx, op, left, right)
}

fn with_itself(
    cx: &Context,
    function: &Function,
    value: Value,
    op: Op,
    both: Operand,
) -> Option<Operand> {
    use Op::*;
    let result = match op {
        BitwiseAnd | BitwiseOr | LogicalAnd | LogicalOr => return Some(both),
        ISub | BitwiseXor | INotEqual | ULessThan | SLessThan | UGreaterThan | SGreaterThan => 0,
        IEqual | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual => 1,
        _ => return None,
    };
    constant(cx, function.insts[value].ty?, |_, _| Some(result))
}

fn with_constant(cx: &Context, op: Op, left: Operand, right: Operand) -> Option<Operand> {
    use Op::*;
    let (scalar, known) = splat(cx, right)?;
    let is_all_ones = scalar.is_integer() && known == arithmetic::integer(scalar, u64::MAX);
    let is_real = |real: f64| known == real.to_bits() && !cx.settings.special_floats;
    match (op, known) {
        (IAdd | ISub | BitwiseOr | BitwiseXor | LogicalOr | LogicalNotEqual, 0)
        | (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, 0)
        | (IMul | UDiv | SDiv | LogicalAnd | LogicalEqual, 1) => Some(left),
        (IMul | BitwiseAnd | LogicalAnd, 0) | (LogicalOr, 1) => Some(right),
        (BitwiseAnd, _) if is_all_ones => Some(left),
        (UMod, 1) => constant(cx, cx.globals[right.as_global()?].ty?, |_, _| Some(0)),
        (FMul | FDiv | VectorTimesScalar | MatrixTimesScalar, _) if is_real(1.0) => Some(left),
        (FSub, _) if is_real(0.0) => Some(left),
        (FAdd, _) if is_real(-0.0) => Some(left),
        _ => None,
    }
}
