//! Constant folding of scalars and vectors. What SPIR-V leaves undefined, and floats that are not
//! finite, are left to the device.

use crate::ir::{Function, Global, Operand, Value};
use crate::optimise::context::Context;
use crate::spirv::{GlslStd450Op, Op};
use crate::tree::intrinsic::fold::extended;
use crate::types::{BinaryOp, Components, Scalar, UnaryOp, arithmetic};
use smallvec::SmallVec;

/// A scalar with its type.
pub type Known = (Scalar, u64);

#[derive(Clone, Copy)]
enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Convert,
    Bitcast,
}

/// How an opcode reads integers, whatever their type says.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Signed,
    Unsigned,
}

fn operation(op: Op) -> Option<(Operation, Sign)> {
    use {BinaryOp::*, Operation::*, Sign::*};
    Some(match op {
        Op::SNegate | Op::FNegate => (Unary(UnaryOp::Negate), Signed),
        Op::Not => (Unary(UnaryOp::Complement), Unsigned),
        Op::LogicalNot => (Unary(UnaryOp::Not), Unsigned),
        Op::IAdd | Op::FAdd => (Binary(Add), Unsigned),
        Op::ISub | Op::FSub => (Binary(Subtract), Unsigned),
        Op::IMul | Op::FMul | Op::VectorTimesScalar => (Binary(Multiply), Unsigned),
        Op::UDiv | Op::FDiv => (Binary(Divide), Unsigned),
        Op::SDiv => (Binary(Divide), Signed),
        Op::UMod => (Binary(Modulo), Unsigned),
        Op::SMod | Op::SRem => (Binary(Modulo), Signed),
        Op::ShiftLeftLogical => (Binary(ShiftLeft), Unsigned),
        Op::ShiftRightLogical => (Binary(ShiftRight), Unsigned),
        Op::ShiftRightArithmetic => (Binary(ShiftRight), Signed),
        Op::BitwiseAnd | Op::LogicalAnd => (Binary(BitAnd), Unsigned),
        Op::BitwiseOr | Op::LogicalOr => (Binary(BitOr), Unsigned),
        Op::BitwiseXor => (Binary(BitXor), Unsigned),
        Op::IEqual | Op::LogicalEqual | Op::FOrdEqual => (Binary(Equal), Unsigned),
        Op::INotEqual | Op::LogicalNotEqual | Op::FUnordNotEqual => (Binary(NotEqual), Unsigned),
        Op::ULessThan | Op::FOrdLessThan => (Binary(Less), Unsigned),
        Op::ULessThanEqual | Op::FOrdLessThanEqual => (Binary(LessEqual), Unsigned),
        Op::UGreaterThan | Op::FOrdGreaterThan => (Binary(Greater), Unsigned),
        Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => (Binary(GreaterEqual), Unsigned),
        Op::SLessThan => (Binary(Less), Signed),
        Op::SLessThanEqual => (Binary(LessEqual), Signed),
        Op::SGreaterThan => (Binary(Greater), Signed),
        Op::SGreaterThanEqual => (Binary(GreaterEqual), Signed),
        Op::UConvert | Op::ConvertUToF | Op::ConvertFToU | Op::FConvert => (Convert, Unsigned),
        Op::SConvert | Op::ConvertSToF | Op::ConvertFToS => (Convert, Signed),
        Op::Bitcast => (Bitcast, Unsigned),
        _ => return None,
    })
}

fn read_as(sign: Sign, (scalar, value): Known) -> Known {
    if !scalar.is_integer() {
        return (scalar, value);
    }
    let scalar = Scalar::integer(scalar.bits(), sign == Sign::Signed);
    (scalar, arithmetic::integer(scalar, value))
}

fn is_ordinary((scalar, value): Known) -> bool {
    !scalar.is_float() || !scalar.is_storage_float() && f64::from_bits(value).is_finite()
}

/// The value of type `result` that an instruction gives for scalars.
pub fn evaluate(op: Op, result: Scalar, arguments: &[Known]) -> Option<u64> {
    let (operation, sign) = operation(op)?;
    let (scalar, left) = read_as(sign, arguments[0]);
    let value = match operation {
        _ if !arguments.iter().copied().all(is_ordinary) => return None,
        Operation::Unary(op) => arithmetic::unary(op, scalar, left),
        Operation::Binary(op) => {
            let (_, right) = read_as(sign, arguments[1]);
            is_defined(op, scalar, left, right)
                .then(|| arithmetic::binary(op, scalar, left, right))?
        }
        Operation::Convert => {
            let (to, _) = read_as(sign, (result, 0));
            let value = arithmetic::convert(scalar, to, left);
            let back = || f64::from_bits(arithmetic::convert(to, Scalar::F64, value));
            let overflows =
                scalar.is_float() && to.is_integer() && back() != f64::from_bits(left).trunc();
            (!overflows).then_some(value)?
        }
        Operation::Bitcast if scalar.bits() == result.bits() => {
            arithmetic::decode(result, arithmetic::encode(scalar, left))
        }
        Operation::Bitcast => return None,
    };
    let value = if result.is_integer() { arithmetic::integer(result, value) } else { value };
    is_ordinary((result, value)).then_some(value)
}

fn is_defined(op: BinaryOp, scalar: Scalar, left: u64, right: u64) -> bool {
    match op {
        _ if scalar.is_float() => true,
        BinaryOp::Divide => right != 0,
        BinaryOp::Modulo => right != 0 && (!scalar.is_signed() || (left | right) as i64 >= 0),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => right < scalar.bits().into(),
        _ => true,
    }
}

/// A component of a constant vector, or a constant scalar for any lane.
pub fn lane(cx: &Context, constant: Operand, index: u32) -> Option<Known> {
    cx.scalar(constant).or_else(|| cx.scalar(cx.constant_part(constant.as_global()?, index)?))
}

/// The scalar or vector constant whose components `component` computes.
pub fn constant(
    cx: &Context,
    ty: Global,
    component: impl Fn(Scalar, u32) -> Option<u64>,
) -> Option<Operand> {
    let vector = cx.vector(ty);
    let (scalar_type, width) = vector.unwrap_or((ty, 1));
    let scalar = cx.globals.as_scalar(scalar_type)?;
    let part = |index| {
        Some(cx.globals.scalar_constant(scalar_type, scalar, component(scalar, index)?).into())
    };
    let parts: SmallVec<Operand, 4> = (0..width).map(part).collect::<Option<_>>()?;
    Some(
        vector
            .map_or(parts[0], |_| cx.globals.plain(Op::ConstantComposite, Some(ty), &parts).into()),
    )
}

pub fn fold(cx: &Context, function: &Function, value: Value, op: Op) -> Option<Operand> {
    let operands = function.operands(value);
    if operands.iter().any(|operand| matches!(operand, Operand::Value(_))) {
        return None;
    }
    if op == Op::ExtInst {
        return fold_extended(cx, function.insts[value].ty?, operands);
    }
    constant(cx, function.insts[value].ty?, |result, index| {
        let arguments: SmallVec<Known, 3> =
            operands.iter().map(|&operand| lane(cx, operand, index)).collect::<Option<_>>()?;
        let from = arguments.first()?.0;
        // A module may be able to store a narrow type and yet have no constants of it.
        let is_new_type = result.bits() < 32
            && (from.bits(), from.is_float()) != (result.bits(), result.is_float());
        if is_new_type || cx.settings.special_floats && (result.is_float() || from.is_float()) {
            return None;
        }
        evaluate(op, result, &arguments)
    })
}

/// An instruction of GLSL.std.450.
fn fold_extended(cx: &Context, ty: Global, operands: &[Operand]) -> Option<Operand> {
    let op = GlslStd450Op::from_u32(operands[1].as_literal()?)?;
    let components = |&operand: &Operand| -> Option<Components> {
        let width = cx.vector(cx.globals[operand.as_global()?].ty?).map_or(1, |(_, width)| width);
        (0..width).map(|i| lane(cx, operand, i).filter(|&k| is_ordinary(k)).map(|k| k.1)).collect()
    };
    let arguments: SmallVec<Components, 3> =
        operands[2..].iter().map(components).collect::<Option<_>>()?;
    let arguments: SmallVec<&[u64], 3> = arguments.iter().map(|argument| &argument[..]).collect();
    // Which way a half rounds is the device's choice.
    if op == GlslStd450Op::Round || cx.settings.special_floats {
        return None;
    }
    let result = extended(op, lane(cx, operands[2], 0)?.0, &arguments)?;
    constant(cx, ty, |scalar, index| {
        let value = *result.get(index as usize).filter(|&&value| is_ordinary((scalar, value)))?;
        Some(if scalar.is_integer() { arithmetic::integer(scalar, value) } else { value })
    })
}
