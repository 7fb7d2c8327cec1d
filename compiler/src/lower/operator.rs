//! Lowers operators and conversions, for functions and for specialization constants alike.

use super::GlobalLowerer;
use crate::ir::Operand;
use crate::spirv::Op;
use crate::types::BinaryOp::{self, *};
use crate::types::{Operation, Scalar, Type, Types, UnaryOp, arithmetic};
use smallvec::SmallVec;

/// A value with its source type.
pub(super) type Typed = (Operand, Type);
pub(super) type Parts = SmallVec<Operand, 8>;

const ADDRESS: Type = Type::Scalar(Scalar::U64);

/// The instruction of each operator for floats, signed integers, unsigned integers and `bool`s.
#[rustfmt::skip]
const BINARY: [(BinaryOp, [Op; 4]); 19] = {
    use Op::*;
    [
        (Add, [FAdd, IAdd, IAdd, Nop]),
        (Subtract, [FSub, ISub, ISub, Nop]),
        (Multiply, [FMul, IMul, IMul, Nop]),
        (Divide, [FDiv, SDiv, UDiv, Nop]),
        (Modulo, [FMod, SMod, UMod, Nop]),
        (ShiftLeft, [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop]),
        (ShiftRight, [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop]),
        (BitAnd, [Nop, BitwiseAnd, BitwiseAnd, Nop]),
        (BitOr, [Nop, BitwiseOr, BitwiseOr, Nop]),
        (BitXor, [Nop, BitwiseXor, BitwiseXor, Nop]),
        (Equal, [FOrdEqual, IEqual, IEqual, LogicalEqual]),
        (NotEqual, [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual]),
        (Less, [FOrdLessThan, SLessThan, ULessThan, Nop]),
        (LessEqual, [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop]),
        (Greater, [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop]),
        (GreaterEqual, [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop]),
        (And, [Nop, Nop, Nop, LogicalAnd]),
        (Or, [Nop, Nop, Nop, LogicalOr]),
        (Xor, [Nop, Nop, Nop, LogicalNotEqual]),
    ]
};

pub(super) fn binary_instruction(op: BinaryOp, scalar: Scalar) -> Op {
    let column = match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ if scalar.is_signed() => 1,
        _ => 2,
    };
    BINARY[op as usize].1[column]
}

/// Where instructions go: into a function, or into the module as specialization constants.
pub(super) trait Emit<'a>: Sized {
    /// Constants have fewer instructions to choose from.
    const IS_CONSTANT: bool;

    fn globals(&mut self) -> &mut GlobalLowerer<'a>;

    fn instruction(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Operand;

    /// A composite from all of its direct parts.
    fn compose(&mut self, ty: Type, parts: &[Operand]) -> Operand;

    fn types(&mut self) -> &'a Types {
        self.globals().types
    }

    fn operation(&mut self, operation: Operation, ty: Type, operands: &[Typed]) -> Operand {
        let (first, from) = operands[0];
        match operation {
            Operation::Unary(op) => self.unary(op, ty, first),
            Operation::Binary(op) => self.binary(op, ty, operands[0], operands[1]),
            Operation::Convert => self.convert(first, from, ty),
            Operation::Construct => super::construct::construct(self, ty, operands),
            Operation::Extract(index) => self.extract(ty, first, index),
            Operation::Swizzle(swizzle) => self.swizzle(ty, first, swizzle.lanes()),
            Operation::Select => self.select(ty, first, operands[1].0, operands[2].0),
        }
    }

    fn extract(&mut self, ty: Type, composite: Operand, index: u32) -> Operand {
        self.instruction(Op::CompositeExtract, ty, &[composite, Operand::Literal(index)])
    }

    fn swizzle(&mut self, ty: Type, vector: Operand, lanes: &[u8]) -> Operand {
        if let [lane] = *lanes {
            return self.extract(ty, vector, lane.into());
        }
        let mut operands = Parts::from([vector, vector]);
        operands.extend(lanes.iter().map(|&lane| Operand::Literal(lane.into())));
        self.instruction(Op::VectorShuffle, ty, &operands)
    }

    /// A scalar in every component of `ty`.
    fn splat(&mut self, scalar: Operand, ty: Type) -> Operand {
        if ty.is_scalar() {
            return scalar;
        }
        let count = self.types().part_count(ty).max(1);
        self.compose(ty, &smallvec::from_elem::<_, 4>(scalar, count as usize))
    }

    /// By a scalar condition.
    fn select(
        &mut self,
        ty: Type,
        mut condition: Operand,
        then: Operand,
        otherwise: Operand,
    ) -> Operand {
        if !self.globals().settings.target.has_spirv(4) {
            condition = self.splat(condition, Type::vector(Scalar::Bool, ty.width().unwrap_or(1)));
        }
        self.instruction(Op::Select, ty, &[condition, then, otherwise])
    }

    /// A matrix of the type `ty`, from a function of each column's index.
    fn by_column(
        &mut self,
        ty: Type,
        mut column: impl FnMut(&mut Self, Type, u32) -> Operand,
    ) -> Operand {
        let types = self.types();
        let columns: Parts =
            (0..types.part_count(ty)).map(|index| column(self, types.part(ty, 0), index)).collect();
        self.compose(ty, &columns)
    }

    fn unary(&mut self, op: UnaryOp, ty: Type, operand: Operand) -> Operand {
        let is_float = self.types().component(ty).is_some_and(Scalar::is_float);
        let instruction = match op {
            UnaryOp::Plus => return operand,
            UnaryOp::Negate if matches!(ty, Type::Matrix(..)) => {
                return self.by_column(ty, |emit, column, index| {
                    let value = emit.extract(column, operand, index);
                    emit.unary(op, column, value)
                });
            }
            UnaryOp::Negate if is_float => Op::FNegate,
            UnaryOp::Negate => Op::SNegate,
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::Complement => Op::Not,
        };
        self.instruction(instruction, ty, &[operand])
    }

    fn binary(&mut self, op: BinaryOp, ty: Type, left: Typed, right: Typed) -> Operand {
        let types = self.types();
        if matches!(op, Equal | NotEqual) {
            return self.equality(op, left.1, left.0, right.0);
        }
        let Some(scalar) = types.component(left.1).filter(|_| !matches!(ty, Type::Reference(_)))
        else {
            let [a, b] = [left, right].map(|(value, from)| self.convert(value, from, ADDRESS));
            let address = self.instruction(binary_instruction(op, Scalar::U64), ADDRESS, &[a, b]);
            return self.convert(address, ADDRESS, ty);
        };
        if left.1.is_scalar() && right.1.is_scalar() {
            return self.instruction(binary_instruction(op, scalar), ty, &[left.0, right.0]);
        }
        let is_matrix = |ty| {
            matches!(ty, Type::Matrix(..)) || types.as_generic(ty).is_some_and(|g| g.is_matrix())
        };
        let (wide, other) = if left.1.is_scalar() { (right, left) } else { (left, right) };
        let product = match (left.1, right.1) {
            _ if op != Multiply => None,
            _ if other.1.is_scalar() && is_matrix(ty) => Some(Op::MatrixTimesScalar),
            _ if other.1.is_scalar() && scalar.is_float() => Some(Op::VectorTimesScalar),
            (Type::Matrix(..), Type::Matrix(..)) => Some(Op::MatrixTimesMatrix),
            (Type::Matrix(..), _) => Some(Op::MatrixTimesVector),
            (_, Type::Matrix(..)) => Some(Op::VectorTimesMatrix),
            _ => None,
        };
        if let Some(product) = product {
            return self.instruction(product, ty, &[wide.0, other.0]);
        }
        if op == Divide && right.1.is_scalar() && is_matrix(ty) {
            let one = self.globals().number(scalar, 1f64.to_bits());
            let inverse = self.instruction(Op::FDiv, right.1, &[one.into(), right.0]);
            return self.instruction(Op::MatrixTimesScalar, ty, &[left.0, inverse]);
        }
        self.by_component(binary_instruction(op, scalar), ty, [left, right])
    }

    /// One instruction on each component, where an operand may be a scalar that stands for all.
    fn by_component(&mut self, op: Op, ty: Type, operands: [Typed; 2]) -> Operand {
        let types = self.types();
        let is_matrix = matches!(ty, Type::Matrix(..));
        let shape = if is_matrix { types.part(ty, 0) } else { ty };
        let spread = operands.map(|(value, from)| match from {
            Type::Scalar(scalar) => self.splat(value, types.with_component(shape, scalar)),
            _ => value,
        });
        if !is_matrix {
            return self.instruction(op, ty, &spread);
        }
        self.by_column(ty, |emit, column, index| {
            let side = |at: usize| {
                if operands[at].1.is_scalar() {
                    spread[at]
                } else {
                    emit.extract(column, spread[at], index)
                }
            };
            let sides = [0, 1].map(side);
            emit.instruction(op, column, &sides)
        })
    }

    /// Compares whole values.
    fn equality(&mut self, op: BinaryOp, ty: Type, left: Operand, right: Operand) -> Operand {
        let types = self.types();
        let (gather, join) =
            if op == Equal { (Op::All, Op::LogicalAnd) } else { (Op::Any, Op::LogicalOr) };
        if let Some(scalar) = types.component(ty).filter(|_| !matches!(ty, Type::Matrix(..))) {
            let each = self.instruction(
                binary_instruction(op, scalar),
                types.with_component(ty, Scalar::Bool),
                &[left, right],
            );
            return if ty.is_scalar() {
                each
            } else {
                self.instruction(gather, Type::BOOL, &[each])
            };
        }
        let mut result = None;
        for index in 0..types.part_count(ty) {
            let part = types.part(ty, index);
            let (left, right) = (self.extract(part, left, index), self.extract(part, right, index));
            let same = self.equality(op, part, left, right);
            result = Some(
                result.map_or(same, |before| self.instruction(join, Type::BOOL, &[before, same])),
            );
        }
        result.unwrap_or_else(|| self.globals().number(Scalar::Bool, (op == Equal).into()).into())
    }

    fn convert(&mut self, value: Operand, from: Type, to: Type) -> Operand {
        let types = self.types();
        let (source, target) = match (from, to, types.component(from), types.component(to)) {
            _ if from == to => return value,
            (Type::Matrix(..), ..) => {
                return self.by_column(to, |emit, column, index| {
                    let part = emit.extract(types.part(from, 0), value, index);
                    emit.convert(part, types.part(from, 0), column)
                });
            }
            (.., Some(source), Some(target)) => (source, target),
            (_, Type::Opaque(_), ..) => {
                return self.instruction(Op::ConvertUToAccelerationStructureKHR, to, &[value]);
            }
            (ADDRESS, ..) => return self.instruction(Op::ConvertUToPtr, to, &[value]),
            (_, ADDRESS, ..) => return self.instruction(Op::ConvertPtrToU, to, &[value]),
            _ => return self.instruction(Op::Bitcast, to, &[value]),
        };
        let op = match (source, target) {
            _ if source == target => Op::CooperativeMatrixConvertNV,
            (_, Scalar::Bool) => {
                let zero = self.globals().filled(from, 0);
                return self.instruction(
                    binary_instruction(NotEqual, source),
                    to,
                    &[value, zero.into()],
                );
            }
            (Scalar::Bool, _) => {
                let [one, zero] = [1, 0]
                    .map(|n| self.globals().filled(to, arithmetic::convert(source, target, n)));
                return self.instruction(Op::Select, to, &[value, one.into(), zero.into()]);
            }
            _ if source.is_float() && target.is_float() => Op::FConvert,
            _ if source.is_float() && target.is_signed() => Op::ConvertFToS,
            _ if source.is_float() => Op::ConvertFToU,
            _ if target.is_float() && source.is_signed() => Op::ConvertSToF,
            _ if target.is_float() => Op::ConvertUToF,
            // A change of sign alone is a cast of the bits, which cannot change the use as well.
            _ if source.bits() == target.bits() && types.changes_use(from, to) => {
                let moved = self.convert(value, from, types.with_component(to, source));
                return self.convert_integer(moved, source, target, to);
            }
            _ => return self.convert_integer(value, source, target, to),
        };
        self.instruction(op, to, &[value])
    }

    /// Changes the width, and then the sign.
    fn convert_integer(
        &mut self,
        mut value: Operand,
        source: Scalar,
        target: Scalar,
        to: Type,
    ) -> Operand {
        let resized =
            self.types().with_component(to, Scalar::integer(target.bits(), source.is_signed()));
        if source.bits() != target.bits() {
            // Constants have had `OpUConvert` only since SPIR-V 1.4.
            let extends_sign = source.is_signed()
                || Self::IS_CONSTANT && !self.globals().settings.target.has_spirv(4);
            value = self.instruction(
                if extends_sign { Op::SConvert } else { Op::UConvert },
                resized,
                &[value],
            );
            if extends_sign && source.is_unsigned() && source.bits() < target.bits() {
                let mask = self.globals().filled(resized, arithmetic::integer(source, u64::MAX));
                value = self.instruction(Op::BitwiseAnd, resized, &[value, mask.into()]);
            }
        }
        if resized == to {
            value
        } else if Self::IS_CONSTANT {
            // They have no `OpBitcast`, but the result of an addition may have either sign.
            let unsigned = self.types().with_component(to, Scalar::integer(target.bits(), false));
            let zero = self.globals().filled(unsigned, 0);
            self.instruction(Op::IAdd, to, &[value, zero.into()])
        } else {
            self.instruction(Op::Bitcast, to, &[value])
        }
    }
}
