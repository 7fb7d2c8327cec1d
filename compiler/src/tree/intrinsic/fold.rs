//! Computes built-in operations on known values, each in its own type's precision.
//!
//! Values are in the form of [`arithmetic`]. Where an operation's result is undefined, it is some
//! fixed value.

use super::{Instruction, InstructionSet, Output};
use crate::spirv::{GlslStd450Op as Std, Op};
use crate::types::arithmetic::{self, Known, binary, float, integer};
use crate::types::{BinaryOp, Components, Scalar, Type, Types};
use smallvec::SmallVec;

/// The value of type `ty` that an instruction gives; None for one that only a device can compute.
pub fn instruction(
    types: &Types,
    instruction: &Instruction,
    ty: Type,
    operands: &[Known],
) -> Option<Components> {
    let from = operands.first().filter(|_| instruction.output == Output::Returned)?.0;
    let scalar = types.component(from)?;
    let opcode = instruction.opcode(Some(scalar));
    let values: SmallVec<&[u64], 4> = operands.iter().map(|operand| operand.1).collect();
    match (instruction.set, opcode.known(), from) {
        (InstructionSet::Std450, ..) => extended(Std::from_u32(opcode.0.into())?, scalar, &values),
        (InstructionSet::Core, Op::Bitcast, _) => bitcast(scalar, types.component(ty)?, values[0]),
        (InstructionSet::Core, Op::Transpose, Type::Matrix(_, columns, rows)) => {
            let (columns, rows) = (usize::from(columns), usize::from(rows));
            let entry = |at| values[0][at % columns * rows + at / columns];
            Some((0..columns * rows).map(entry).collect())
        }
        (InstructionSet::Core, op, _) => core(op, scalar, &values),
        _ => None,
    }
}

/// An instruction of GLSL.std.450, whose first operand has components of type `scalar`.
pub fn extended(op: Std, scalar: Scalar, operands: &[&[u64]]) -> Option<Components> {
    let first = *operands.first()?;
    match op {
        Std::PackHalf2x16 => {
            bitcast(Scalar::F16, Scalar::U32, first).filter(|packed| packed.len() == 1)
        }
        Std::UnpackHalf2x16 => bitcast(Scalar::U32, Scalar::F16, first),
        Std::PackDouble2x32 => bitcast(Scalar::U32, Scalar::F64, first),
        Std::UnpackDouble2x32 => bitcast(Scalar::F64, Scalar::U32, first),
        Std::PackSnorm4x8 => pack_normalized(Scalar::I8, first),
        Std::PackUnorm4x8 => pack_normalized(Scalar::U8, first),
        Std::PackSnorm2x16 => pack_normalized(Scalar::I16, first),
        Std::PackUnorm2x16 => pack_normalized(Scalar::U16, first),
        Std::UnpackSnorm4x8 => unpack_normalized(Scalar::I8, first),
        Std::UnpackUnorm4x8 => unpack_normalized(Scalar::U8, first),
        Std::UnpackSnorm2x16 => unpack_normalized(Scalar::I16, first),
        Std::UnpackUnorm2x16 => unpack_normalized(Scalar::U16, first),
        _ if !scalar.is_float() => each(operands, |lanes| on_integers(op, scalar, lanes)),
        Std::Ldexp => each(operands, |[x, exponent, ..]| {
            // In two steps, since the power alone can be out of range where the product is not.
            let exponent = (exponent as i64).clamp(-4096, 4096) as i32;
            let scaled = real(x) * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
            Some(float(scalar, if real(x) == 0.0 { real(x) } else { scaled }))
        }),
        _ => each(operands, |lanes| Some(float(scalar, on_reals(op, lanes.map(real))?))).or_else(
            || {
                let vectors: Vec<Vec<f64>> =
                    operands.iter().map(|bits| bits.iter().copied().map(real).collect()).collect();
                Some(on_vectors(op, &vectors)?.into_iter().map(|x| float(scalar, x)).collect())
            },
        ),
    }
}

fn real(bits: u64) -> f64 {
    f64::from_bits(bits)
}

/// Applies a function to each component of up to four operands. A scalar serves for all.
fn each(operands: &[&[u64]], function: impl Fn([u64; 4]) -> Option<u64>) -> Option<Components> {
    let lane = |operand: &[u64], at: usize| operand.get(at).or(operand.first()).copied();
    let lanes =
        |at| std::array::from_fn(|n| operands.get(n).and_then(|o| lane(o, at)).unwrap_or(0));
    (0..operands.iter().map(|operand| operand.len()).max()?).map(|at| function(lanes(at))).collect()
}

fn on_reals(op: Std, [x, y, z, _]: [f64; 4]) -> Option<f64> {
    Some(match op {
        Std::Round => x.round(),
        Std::RoundEven => x.round_ties_even(),
        Std::Trunc => x.trunc(),
        Std::FAbs => x.abs(),
        Std::FSign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Std::Floor => x.floor(),
        Std::Ceil => x.ceil(),
        Std::Fract => x - x.floor(),
        Std::Radians => x.to_radians(),
        Std::Degrees => x.to_degrees(),
        Std::Sin => x.sin(),
        Std::Cos => x.cos(),
        Std::Tan => x.tan(),
        Std::Asin => x.asin(),
        Std::Acos => x.acos(),
        Std::Atan => x.atan(),
        Std::Sinh => x.sinh(),
        Std::Cosh => x.cosh(),
        Std::Tanh => x.tanh(),
        Std::Asinh => x.asinh(),
        Std::Acosh => x.acosh(),
        Std::Atanh => x.atanh(),
        Std::Atan2 => x.atan2(y),
        Std::Pow => x.powf(y),
        Std::Exp => x.exp(),
        Std::Log => x.ln(),
        Std::Exp2 => x.exp2(),
        Std::Log2 => x.log2(),
        Std::Sqrt => x.sqrt(),
        Std::InverseSqrt => x.sqrt().recip(),
        Std::FMin | Std::NMin => x.min(y),
        Std::FMax | Std::NMax => x.max(y),
        Std::FClamp | Std::NClamp => x.max(y).min(z),
        Std::FMix => x * (1.0 - z) + y * z,
        Std::Step => f64::from(u8::from(y >= x)),
        Std::SmoothStep => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Std::Fma => x.mul_add(y, z),
        _ => return None,
    })
}

/// The opcode decides whether the bits are read as signed, whatever the type says.
fn on_integers(op: Std, scalar: Scalar, lanes: [u64; 4]) -> Option<u64> {
    let read = |signed| lanes.map(|lane| integer(Scalar::integer(scalar.bits(), signed), lane));
    let ([a, b, c, _], [x, y, z, _]) = (read(true).map(|lane| lane as i64), read(false));
    let highest = |bits: u64| bits.checked_ilog2().map_or(-1, i64::from);
    let position = match op {
        Std::FindILsb => highest(x.isolate_lowest_one()),
        Std::FindSMsb => highest(a.max(!a) as u64),
        Std::FindUMsb => highest(x),
        _ => {
            let result = match op {
                Std::SAbs => a.unsigned_abs(),
                Std::SSign => a.signum() as u64,
                Std::SMin => a.min(b) as u64,
                Std::SMax => a.max(b) as u64,
                Std::SClamp => a.max(b).min(c) as u64,
                Std::UMin => x.min(y),
                Std::UMax => x.max(y),
                Std::UClamp => x.max(y).min(z),
                _ => return None,
            };
            return Some(integer(scalar, result));
        }
    };
    Some(position as u64)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `s * a + t * b`.
fn blend(s: f64, a: &[f64], t: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| s * a + t * b).collect()
}

fn on_vectors(op: Std, operands: &[Vec<f64>]) -> Option<Vec<f64>> {
    let length = |v: &[f64]| dot(v, v).sqrt();
    Some(match (op, operands) {
        (Std::Length, [v]) => vec![length(v)],
        (Std::Distance, [a, b]) => vec![length(&blend(1.0, a, -1.0, b))],
        (Std::Normalize, [v]) => v.iter().map(|x| x / length(v)).collect(),
        (Std::Cross, [a, b]) if a.len() == 3 && b.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]).into()
        }
        (Std::FaceForward, [n, i, reference]) => {
            n.iter().map(|&x| if dot(reference, i) < 0.0 { x } else { -x }).collect()
        }
        (Std::Reflect, [i, n]) => blend(1.0, i, -2.0 * dot(n, i), n),
        (Std::Refract, [i, n, eta]) => {
            let (eta, cosine) = (*eta.first()?, dot(n, i));
            match 1.0 - eta * eta * (1.0 - cosine * cosine) {
                k if k < 0.0 => vec![0.0; i.len()],
                k => blend(eta, i, -(eta * cosine + k.sqrt()), n),
            }
        }
        (Std::Determinant, [m]) => vec![determinant(m)],
        (Std::MatrixInverse, [m]) => {
            let (size, whole) = (m.len().isqrt(), determinant(m));
            (0..m.len()).map(|at| cofactor(m, at % size, at / size) / whole).collect()
        }
        _ => return None,
    })
}

fn determinant(matrix: &[f64]) -> f64 {
    match matrix {
        [] => 1.0,
        _ => (0..matrix.len().isqrt()).map(|row| matrix[row] * cofactor(matrix, 0, row)).sum(),
    }
}

fn cofactor(matrix: &[f64], column: usize, row: usize) -> f64 {
    let size = matrix.len().isqrt();
    let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant(&kept.map(|at| matrix[at]).collect::<Vec<_>>());
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}

/// The same bits, as components of another type.
fn bitcast(from: Scalar, to: Scalar, values: &[u64]) -> Option<Components> {
    let codes: Components = values.iter().map(|&value| arithmetic::encode(from, value)).collect();
    let (from_bits, to_bits) = (usize::from(from.bits()), usize::from(to.bits()));
    let bit = |at: usize| codes[at / from_bits] >> (at % from_bits) & 1;
    let code = |index| (0..to_bits).fold(0, |code, at| code | bit(index * to_bits + at) << at);
    let component = |index| {
        let (code, value) = (code(index), arithmetic::decode(to, code(index)));
        // A NaN whose payload would not survive is left to the device.
        (!to.is_float() || arithmetic::encode(to, value) == code).then_some(value)
    };
    (0..values.len() * from_bits / to_bits).map(component).collect()
}

/// The least real that a normalized integer stands for, and the integer that stands for one.
fn normalized_range(scalar: Scalar) -> (f64, f64) {
    let sign = u8::from(scalar.is_signed());
    (0.0 - f64::from(sign), f64::from((1u32 << (scalar.bits() - sign)) - 1))
}

fn pack_normalized(part: Scalar, values: &[u64]) -> Option<Components> {
    let (least, one) = normalized_range(part);
    let fixed = |&value: &u64| (real(value).clamp(least, 1.0) * one).round() as i64 as u64;
    bitcast(part, Scalar::U32, &values.iter().map(fixed).collect::<Components>())
}

fn unpack_normalized(part: Scalar, packed: &[u64]) -> Option<Components> {
    let (least, one) = normalized_range(part);
    let to_real = |&fixed: &u64| float(Scalar::F32, (fixed as i64 as f64 / one).max(least));
    Some(bitcast(Scalar::U32, part, packed)?.iter().map(to_real).collect())
}

/// The operands are in the order of the source, which for a selection is the reverse of SPIR-V's.
fn core(op: Op, scalar: Scalar, operands: &[&[u64]]) -> Option<Components> {
    let multiply = |a, b| binary(BinaryOp::Multiply, scalar, a, b);
    Some(match (op, operands) {
        (Op::Any, [lanes]) => SmallVec::from([lanes.contains(&1).into()]),
        (Op::All, [lanes]) => SmallVec::from([(!lanes.contains(&0)).into()]),
        (Op::Dot, [a, b]) => SmallVec::from([float(
            scalar,
            a.iter().zip(*b).map(|(&a, &b)| real(a) * real(b)).sum(),
        )]),
        (Op::OuterProduct, [column, row]) => {
            row.iter().flat_map(|&b| column.iter().map(move |&a| multiply(a, b))).collect()
        }
        _ => each(operands, |lanes| on_components(op, scalar, lanes))?,
    })
}

fn on_components(op: Op, scalar: Scalar, [a, b, c, d]: [u64; 4]) -> Option<u64> {
    let width = u64::from(scalar.bits());
    let low_bits = |count: u64| u64::MAX.unbounded_shr(64 - count.min(width) as u32);
    let operator = match op {
        Op::FMul => BinaryOp::Multiply,
        Op::FMod => BinaryOp::Modulo,
        Op::FOrdEqual | Op::IEqual | Op::LogicalEqual => BinaryOp::Equal,
        Op::FUnordNotEqual | Op::INotEqual | Op::LogicalNotEqual => BinaryOp::NotEqual,
        Op::FOrdLessThan | Op::SLessThan | Op::ULessThan => BinaryOp::Less,
        Op::FOrdLessThanEqual | Op::SLessThanEqual | Op::ULessThanEqual => BinaryOp::LessEqual,
        Op::FOrdGreaterThan | Op::SGreaterThan | Op::UGreaterThan => BinaryOp::Greater,
        Op::FOrdGreaterThanEqual | Op::SGreaterThanEqual | Op::UGreaterThanEqual => {
            BinaryOp::GreaterEqual
        }
        Op::LogicalNot => return Some(a ^ 1),
        Op::Select => return Some(if c == 0 { a } else { b }),
        Op::IsNan => return Some(real(a).is_nan().into()),
        Op::IsInf => return Some(real(a).is_infinite().into()),
        Op::BitCount => return Some((a & low_bits(width)).count_ones().into()),
        Op::BitReverse => return Some(integer(scalar, a.reverse_bits() >> (64 - width))),
        Op::BitFieldInsert => {
            let mask = low_bits(d) << (c % width);
            return Some(integer(scalar, a & !mask | b << (c % width) & mask));
        }
        Op::BitFieldSExtract | Op::BitFieldUExtract => {
            let (field, mask) = (a >> (b % width), low_bits(c));
            let is_negative = scalar.is_signed() && field & mask > mask >> 1;
            return Some(if is_negative { field | !mask } else { field & mask });
        }
        _ if (Op::DPdx as u32..=Op::FwidthCoarse as u32).contains(&(op as u32)) => return Some(0),
        _ => return None,
    };
    Some(binary(operator, scalar, a, b))
}
