//! Computes on constants, each in its own type's precision.
//!
//! A scalar is a `u64`: a float as the bits of the `f64` with its value, an integer extended by its
//! own signedness, a `bool` as 0 or 1.

use super::{BinaryOp, Components, Operation, Scalar, Type, Types, UnaryOp};
use smallvec::SmallVec;

/// Wraps an integer into the range of `scalar`.
pub fn integer(scalar: Scalar, value: u64) -> u64 {
    let unused = 64 - u32::from(scalar.bits());
    if scalar.is_signed() {
        ((value << unused) as i64 >> unused) as u64
    } else {
        value << unused >> unused
    }
}

/// Rounds a real number to the nearest value of `scalar`.
pub fn float(scalar: Scalar, value: f64) -> u64 {
    match scalar {
        Scalar::F64 => value.to_bits(),
        Scalar::F32 => f64::from(value as f32).to_bits(),
        _ => decode(scalar, encode(scalar, value.to_bits())),
    }
}

/// The bit pattern that the scalar has in a module, in the low bits.
pub fn encode(scalar: Scalar, value: u64) -> u64 {
    let real = f64::from_bits(value);
    match scalar {
        Scalar::F32 => (real as f32).to_bits().into(),
        Scalar::F16 => half::f16::from_f64(real).to_bits().into(),
        Scalar::BFloat16 => half::bf16::from_f64(real).to_bits().into(),
        _ if scalar.is_storage_float() => nearest_code(scalar, real),
        _ => value,
    }
}

/// The scalar that a bit pattern stands for.
pub fn decode(scalar: Scalar, code: u64) -> u64 {
    let real = match scalar {
        Scalar::Bool | Scalar::F64 => return code,
        Scalar::F32 => f32::from_bits(code as u32).into(),
        Scalar::F16 => half::f16::from_bits(code as u16).to_f64(),
        Scalar::BFloat16 => half::bf16::from_bits(code as u16).to_f64(),
        Scalar::E5M2 => half::f16::from_bits((code as u16) << 8).to_f64(),
        Scalar::E4M3 if code & 0x7f == 0x7f => f64::NAN,
        Scalar::E4M3 => minifloat(code, 4, 3),
        Scalar::E3M2 => minifloat(code, 3, 2),
        Scalar::E2M3 => minifloat(code, 2, 3),
        Scalar::E2M1 => minifloat(code, 2, 1),
        Scalar::UE8M0 if code == 0xff => f64::NAN,
        Scalar::UE8M0 => 2f64.powi(code as i32 - 127),
        Scalar::MxInt8 => f64::from(code as i8) / 64.0,
        _ => return integer(scalar, code),
    };
    real.to_bits()
}

/// A float with a sign, subnormals and no infinities.
fn minifloat(code: u64, exponent_bits: u32, fraction_bits: u32) -> f64 {
    let fraction = (code & ((1 << fraction_bits) - 1)) as f64 / f64::from(1 << fraction_bits);
    let exponent = (code >> fraction_bits & ((1 << exponent_bits) - 1)) as i32;
    let bias = (1 << (exponent_bits - 1)) - 1;
    let magnitude = (fraction + f64::from(exponent.min(1))) * 2f64.powi(exponent.max(1) - bias);
    if code >> (exponent_bits + fraction_bits) & 1 == 1 { -magnitude } else { magnitude }
}

/// Formats of eight bits or fewer have so few values that trying them all is simplest.
/// Ties go to the even code, and what is out of range to the nearest end.
fn nearest_code(scalar: Scalar, real: f64) -> u64 {
    let codes = || (0..1u64 << scalar.bits()).map(|c| (c, f64::from_bits(decode(scalar, c))));
    let same = |&(_, v): &(u64, f64)| v.to_bits() == real.to_bits() || v.is_nan() && real.is_nan();
    let largest = codes().map(|(_, v)| v).filter(|v| v.is_finite()).fold(0.0, f64::max);
    let real = real.clamp(-2.0 * largest, 2.0 * largest);
    let distance = |&(code, value): &(u64, f64)| {
        let other_sign = value.is_sign_negative() != real.is_sign_negative();
        ((value - real).abs().to_bits(), code & 1, other_sign)
    };
    let nearest = || codes().filter(|(_, value)| value.is_finite()).min_by_key(distance);
    codes().find(same).or_else(nearest).map_or(0, |(code, _)| code)
}

pub fn convert(from: Scalar, to: Scalar, value: u64) -> u64 {
    let real = f64::from_bits(value);
    match (from.is_float(), to) {
        (true, Scalar::Bool) => (real != 0.0).into(),
        (false, Scalar::Bool) => (value != 0).into(),
        (true, _) if to.is_float() => float(to, real),
        (true, _) if to.is_unsigned() && real >= 0.0 => integer(to, real as u64),
        (true, _) => integer(to, real as i64 as u64),
        // Going through f64 would round a large integer twice.
        (false, Scalar::F32) if from.is_signed() => float(to, (value as i64 as f32).into()),
        (false, Scalar::F32) => float(to, (value as f32).into()),
        (false, _) if to.is_float() && from.is_signed() => float(to, value as i64 as f64),
        (false, _) if to.is_float() => float(to, value as f64),
        (false, _) => integer(to, value),
    }
}

pub fn unary(op: UnaryOp, scalar: Scalar, value: u64) -> u64 {
    match op {
        UnaryOp::Plus => value,
        UnaryOp::Negate if scalar.is_float() => value ^ 1 << 63,
        UnaryOp::Negate => integer(scalar, value.wrapping_neg()),
        UnaryOp::Not => value ^ 1,
        UnaryOp::Complement => integer(scalar, !value),
    }
}

/// `scalar` is the type of the left operand. Where the language leaves the result undefined
/// (division by zero, a shift past the width), it is some fixed value.
pub fn binary(op: BinaryOp, scalar: Scalar, left: u64, right: u64) -> u64 {
    let (x, y) = (f64::from_bits(left), f64::from_bits(right));
    let (a, b) = (left as i64, right as i64);
    if op.is_comparison() {
        let order = match scalar {
            _ if scalar.is_float() => x.partial_cmp(&y),
            _ if scalar.is_signed() => Some(a.cmp(&b)),
            _ => Some(left.cmp(&right)),
        };
        let holds = order.map_or(op == BinaryOp::NotEqual, |order| match op {
            BinaryOp::Equal => order.is_eq(),
            BinaryOp::NotEqual => order.is_ne(),
            BinaryOp::Less => order.is_lt(),
            BinaryOp::LessEqual => order.is_le(),
            BinaryOp::Greater => order.is_gt(),
            _ => order.is_ge(),
        });
        return holds.into();
    }
    if scalar.is_float() {
        let real = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Subtract => x - y,
            BinaryOp::Multiply => x * y,
            BinaryOp::Divide => x / y,
            _ => x - y * (x / y).floor(),
        };
        return float(scalar, real);
    }
    let signed = scalar.is_signed();
    let shift = right as u32 % u32::from(scalar.bits());
    let result = match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide if right == 0 => u64::MAX >> (64 - scalar.bits() + u8::from(signed)),
        BinaryOp::Modulo if right == 0 => left,
        BinaryOp::Divide if signed => a.wrapping_div(b) as u64,
        BinaryOp::Divide => left / right,
        BinaryOp::Modulo if signed => a.wrapping_rem(b) as u64,
        BinaryOp::Modulo => left % right,
        BinaryOp::ShiftLeft => left << shift,
        BinaryOp::ShiftRight if signed => (a >> shift) as u64,
        BinaryOp::ShiftRight => left >> shift,
        BinaryOp::BitAnd | BinaryOp::And => left & right,
        BinaryOp::BitOr | BinaryOp::Or => left | right,
        _ => left ^ right,
    };
    integer(scalar, result)
}

/// A known value with its type.
pub type Known<'a> = (Type, &'a [u64]);

/// The result of an operation on known values; None for one that only a device can compute.
pub fn fold(
    types: &Types,
    operation: Operation,
    ty: Type,
    operands: &[Known],
) -> Option<Components> {
    let &(from, first) = operands.first()?;
    Some(match operation {
        Operation::Unary(op) => {
            let scalar = types.component(ty)?;
            first.iter().map(|&value| unary(op, scalar, value)).collect()
        }
        Operation::Binary(op) => fold_binary(types, op, ty, operands[0], operands[1])?,
        Operation::Convert => {
            let (from, to) = (types.component(from)?, types.component(ty)?);
            first.iter().map(|&value| convert(from, to, value)).collect()
        }
        Operation::Construct => construct(types, ty, operands),
        Operation::Extract(index) => {
            let len = types.flat_len(ty);
            let start = match from {
                Type::Struct(_) => (0..index).map(|i| types.flat_len(types.part(from, i))).sum(),
                // A cooperative matrix has one value for all of its components.
                _ if types.as_generic(from).is_some_and(|it| it.is_matrix()) => 0,
                _ => index as usize * len,
            };
            first.get(start..start + len)?.into()
        }
        Operation::Swizzle(swizzle) => {
            swizzle.lanes().iter().map(|&l| first[usize::from(l)]).collect()
        }
        Operation::Select => operands[if first[0] != 0 { 1 } else { 2 }].1.into(),
    })
}

fn fold_binary(
    types: &Types,
    op: BinaryOp,
    ty: Type,
    left: Known,
    right: Known,
) -> Option<Components> {
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        let same = equal(types, left.0, left.1, right.1);
        return Some(SmallVec::from([(same == (op == BinaryOp::Equal)).into()]));
    }
    let scalar = types.component(left.0)?;
    let (rows, inner) = match (op, left.0, right.0) {
        (BinaryOp::Multiply, Type::Matrix(_, inner, rows), Type::Vector(..) | Type::Matrix(..)) => {
            (rows, inner)
        }
        (BinaryOp::Multiply, Type::Vector(_, inner), Type::Matrix(..)) => (1, inner),
        _ => {
            let at = |values: &[u64], index: usize| values[index % values.len()];
            let each = |index| binary(op, scalar, at(left.1, index), at(right.1, index));
            return Some((0..types.flat_len(ty)).map(each).collect());
        }
    };
    let (rows, inner) = (usize::from(rows), usize::from(inner));
    let entry = |index: usize| {
        let term = |k| {
            binary(op, scalar, left.1[k * rows + index % rows], right.1[index / rows * inner + k])
        };
        (0..inner).map(term).reduce(|sum, term| binary(BinaryOp::Add, scalar, sum, term))
    };
    (0..types.flat_len(ty)).map(entry).collect()
}

fn equal(types: &Types, ty: Type, left: &[u64], right: &[u64]) -> bool {
    if let Some(scalar) = types.component(types.innermost(ty)) {
        return left.iter().zip(right).all(|(&a, &b)| binary(BinaryOp::Equal, scalar, a, b) != 0);
    }
    let mut start = 0;
    (0..types.part_count(ty)).all(|index| {
        let part = types.part(ty, index);
        let range = start..start + types.flat_len(part);
        start = range.end;
        equal(types, part, &left[range.clone()], &right[range])
    })
}

fn construct(types: &Types, ty: Type, operands: &[Known]) -> Components {
    let len = types.flat_len(ty);
    match (ty, operands) {
        (Type::Matrix(_, _, rows), &[(from @ (Type::Scalar(_) | Type::Matrix(..)), values)]) => {
            let entry = |column: u8, row: u8| match from {
                Type::Matrix(_, columns, rows) if column < columns && row < rows => {
                    values[usize::from(column * rows + row)]
                }
                _ if column != row => 0,
                Type::Scalar(_) => values[0],
                _ => 1f64.to_bits(),
            };
            (0..len as u8).map(|index| entry(index / rows, index % rows)).collect()
        }
        (_, &[(Type::Scalar(_), values)]) => smallvec::from_elem(values[0], len),
        _ => operands.iter().flat_map(|operand| operand.1).copied().take(len).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_round_in_their_own_precision() {
        let real = |scalar, value| f64::from_bits(float(scalar, value));
        assert_eq!(real(Scalar::F32, 16_777_217.0), 16_777_216.0);
        assert_eq!(real(Scalar::F16, 2049.0), 2048.0);
        assert_eq!(real(Scalar::E4M3, 1000.0), 448.0);
        assert_eq!(real(Scalar::E2M1, -2.5), -2.0);
    }

    #[test]
    fn integers_wrap_in_their_own_width() {
        assert_eq!(binary(BinaryOp::Add, Scalar::I8, 127, 1) as i64, -128);
        assert_eq!(binary(BinaryOp::Subtract, Scalar::U16, 0, 1), 0xffff);
        assert_eq!(
            binary(BinaryOp::Divide, Scalar::I32, i32::MIN as u64, u64::MAX) as i64,
            i32::MIN.into()
        );
    }
}
