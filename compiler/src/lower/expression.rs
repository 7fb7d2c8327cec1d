//! Lowers expressions.

use super::builder::{Home, Lowerer, marks_of, precision_marks};
use super::load_store::Stored;
use super::operator::{Emit, Typed};
use super::place::Place;
use crate::ir::{Marks, Operand};
use crate::spirv::{Op, StorageClass};
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{BinaryOp, Flags, Operation, Scalar, Type, UnaryOp, arithmetic};
use smallvec::SmallVec;

impl Lowerer<'_> {
    /// Evaluates an expression that has a value.
    pub fn value(&mut self, id: ExprId) -> Operand {
        let expr = &self.body.exprs[id];
        match expr.kind {
            ExprKind::Constant(constant) => return self.constant(constant),
            // A third of all instructions, and too simple to be worth a place.
            ExprKind::Local(local)
                if !expr.flags.intersects(Flags::MEMORY | Flags::NONUNIFORM)
                    && let Home::Pointer(pointer, StorageClass::Function) = self.home(local) =>
            {
                let outer = std::mem::replace(&mut self.token, expr.token);
                let value = self.emit(Op::Load, expr.ty, &[pointer]);
                self.token = outer;
                return self.mark(value, precision_marks(expr.precision));
            }
            _ => {}
        }
        let stored = self.stored_value(id);
        if stored.rules.is_none() {
            stored.value
        } else {
            self.change_layout(stored, expr.ty, None)
        }
    }

    /// As [`Lowerer::value`], but an aggregate from a buffer keeps its layout.
    pub fn stored_value(&mut self, id: ExprId) -> Stored {
        // An expression of type `void` is never used, so any operand will do for it.
        self.evaluate(id).unwrap_or(Stored { value: Operand::Literal(0), rules: None })
    }

    /// Evaluates an expression for its effects. A place alone is not read.
    pub fn discard(&mut self, id: ExprId) {
        if self.is_place(id) {
            self.place(id);
        } else {
            self.evaluate(id);
        }
    }

    fn is_place(&self, id: ExprId) -> bool {
        self.body.base(id).is_some()
            || matches!(
                self.body.exprs[id].kind,
                ExprKind::Local(_)
                    | ExprKind::Global(_)
                    | ExprKind::Dereference(..)
                    | ExprKind::Resource(..)
            )
    }

    #[inline]
    fn evaluate(&mut self, id: ExprId) -> Option<Stored> {
        let outer = std::mem::replace(&mut self.token, self.body.exprs[id].token);
        let result = self.compute(id);
        self.token = outer;
        result
    }

    fn compute(&mut self, id: ExprId) -> Option<Stored> {
        let body = self.body;
        let expr = &body.exprs[id];
        let value = match expr.kind {
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Dereference(..)
            | ExprKind::Resource(..)
            | ExprKind::Index(..)
            | ExprKind::Operation(Operation::Extract(_) | Operation::Swizzle(_), _) => {
                let mut place = self.place(id);
                return Some(self.load_stored(&mut place));
            }
            ExprKind::Error => return None,
            ExprKind::Constant(constant) => self.constant(constant),
            ExprKind::Operation(Operation::Binary(op), operands) => {
                let operands = &body.lists[operands];
                let (left, right) = (self.typed(operands[0]), self.typed(operands[1]));
                self.marked(expr, |lowerer| lowerer.binary(op, expr.ty, left, right))
            }
            ExprKind::Operation(operation, operands) => {
                let listed = &body.lists[operands];
                let mut operands = SmallVec::<Typed, 4>::new();
                listed.iter().for_each(|&operand| operands.push(self.typed(operand)));

                if operation == Operation::Convert {
                    self.note_conversion(operands[0].1, expr.ty);
                }
                self.marked(expr, |lowerer| lowerer.operation(operation, expr.ty, &operands))
            }
            ExprKind::ShortCircuit(op, left, right) => self.short_circuit(op, left, right),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(expr, condition, [then, otherwise])?
            }
            ExprKind::Comma(left, right) => {
                self.discard(left);
                return self.evaluate(right);
            }
            ExprKind::Assign { op, target, value } => {
                return Some(self.assign(expr, op, target, value));
            }
            ExprKind::Increment { op, postfix, target } => {
                self.increment(expr, op, postfix, target)
            }
            ExprKind::Length(array) => self.length(array, expr.ty)?,
            ExprKind::Call(signature, arguments) => self.call(signature, &body.lists[arguments]),
            ExprKind::Function(signature) => {
                self.globals.function(signature, &Default::default()).into()
            }
            ExprKind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(intrinsic, &body.lists[arguments], expr)?
            }
            ExprKind::Address(resource) => {
                let pointer = self.pointer(resource);
                self.emit(Op::ConvertPtrToU, expr.ty, &[pointer])
            }
            ExprKind::Combine(texture, sampler) => self.combine(expr, texture, sampler),
            ExprKind::NonUniform(operand) => {
                let value = self.value(operand);
                if matches!(body.exprs[operand].kind, ExprKind::Combine(..)) {
                    self.mark(value, Marks::NON_UNIFORM)
                } else {
                    let copy = self.append(Op::CopyObject, self.type_of(value), &[value]).into();
                    self.mark(copy, marks_of(expr) - Marks::NO_CONTRACTION)
                }
            }
        };
        Some(Stored { value, rules: None })
    }

    #[inline]
    fn typed(&mut self, id: ExprId) -> Typed {
        (self.value(id), self.body.exprs[id].ty)
    }

    fn combine(&mut self, expr: &Expr, texture: ExprId, sampler: ExprId) -> Operand {
        if self.settings.combined_samplers {
            return self.value(texture);
        }
        let operands = [self.value(texture), self.value(sampler)];
        let ty = self.ty(expr.ty);
        if self.globals.globals[ty].op != Op::TypeSampledImage {
            return operands[0];
        }
        self.has_sampled_images = true;
        let combined = self.append(Op::SampledImage, Some(ty), &operands).into();
        self.mark(combined, marks_of(expr) & Marks::NON_UNIFORM)
    }

    fn assign(
        &mut self,
        expr: &Expr,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    ) -> Stored {
        let mut place = self.place(target);
        let mut stored = self.stored_value(value);
        if let Some(op) = op {
            let left = (self.load(&mut place.clone()), expr.ty);
            let right = (stored.value, self.body.exprs[value].ty);
            stored.value = self.marked(expr, |lowerer| lowerer.binary(op, expr.ty, left, right));
        }
        self.store_stored(&mut place, stored);
        stored
    }

    fn increment(&mut self, expr: &Expr, op: BinaryOp, postfix: bool, target: ExprId) -> Operand {
        let mut place = self.place(target);
        let old = self.load(&mut place);
        let scalar = self.types.component(expr.ty).unwrap_or(Scalar::I32);
        // An addition does not care about the sign, and this way all counters share one constant.
        let scalar = if scalar.is_unsigned() && expr.ty.is_scalar() {
            Scalar::integer(scalar.bits(), true)
        } else {
            scalar
        };
        let one = self.globals.number(scalar, arithmetic::convert(Scalar::I32, scalar, 1));
        let operands = ((old, expr.ty), (one.into(), Type::Scalar(scalar)));
        let new = self.marked(expr, |lowerer| lowerer.binary(op, expr.ty, operands.0, operands.1));
        self.store(&mut place, new);
        if postfix { old } else { new }
    }

    fn length(&mut self, of: ExprId, ty: Type) -> Option<Operand> {
        let unsigned = Type::Scalar(Scalar::integer(ty.scalar()?.bits(), false));
        let length = match self.body.exprs[of] {
            Expr {
                ty: Type::Array(_),
                kind: ExprKind::Operation(Operation::Extract(member), block),
                ..
            } => {
                let block = self.pointer(self.body.lists[block][0]);
                self.emit(Op::ArrayLength, unsigned, &[block, Operand::Literal(member)])
            }
            Expr { ty: matrix, .. } => {
                let matrix = self.ty(matrix).into();
                self.emit(Op::CooperativeMatrixLengthKHR, unsigned, &[matrix])
            }
        };
        Some(self.convert(length, unsigned, ty))
    }

    /// Whether evaluating it can do no harm and costs less than a branch.
    fn is_trivial(&self, id: ExprId) -> bool {
        let is_leaf = |id: ExprId| match self.body.exprs[id].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Local(local) => {
                let flags = self.body.locals[local].qualifiers.flags;
                flags.contains(Flags::IN) || !flags.contains(Flags::OUT)
            }
            ExprKind::Global(variable) => matches!(
                self.globals.store.declarations.variables[variable].storage,
                StorageClass::Private | StorageClass::UniformConstant
            ),
            _ => false,
        };
        let expr = &self.body.exprs[id];
        let is_cheap = match expr.kind {
            ExprKind::Operation(Operation::Binary(op), _) => {
                op.is_comparison() || op == BinaryOp::Xor
            }
            ExprKind::Operation(Operation::Unary(UnaryOp::Not) | Operation::Convert, _)
            | ExprKind::ShortCircuit(..) => true,
            _ => return is_leaf(id),
        };
        is_cheap && self.body.operands(id).into_iter().all(is_leaf)
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Operand {
        let left = self.typed(left);
        if self.is_trivial(right) {
            let right = self.typed(right);
            return self.binary(op, Type::BOOL, left, right);
        }
        let before = self.block;
        let goes_on =
            if op == BinaryOp::Or { self.unary(UnaryOp::Not, Type::BOOL, left.0) } else { left.0 };
        let (then, merge) = (self.new_block(), self.new_block());
        self.effect(Op::SelectionMerge, &[merge.into(), Operand::Literal(0)]);
        self.end_block(Op::BranchConditional, &[goes_on, then.into(), merge.into()], then);
        let (right, after) = (self.value(right), self.block);
        self.end_block(Op::Branch, &[merge.into()], merge);
        self.emit(Op::Phi, Type::BOOL, &[left.0, before.into(), right, after.into()])
    }

    fn conditional(
        &mut self,
        expr: &Expr,
        condition: ExprId,
        sides: [ExprId; 2],
    ) -> Option<Operand> {
        let condition = self.value(condition);
        let is_name = |id: ExprId| {
            matches!(
                self.body.exprs[id].kind,
                ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_)
            )
        };
        let is_selectable = expr.ty.width().is_some()
            || self.settings.target.has_spirv(4)
                && !self.types.as_generic(expr.ty).is_some_and(|g| g.is_matrix());
        if is_selectable && sides.into_iter().all(is_name) {
            let [then, otherwise] = sides.map(|side| self.value(side));
            let selected = self.select(expr.ty, condition, then, otherwise);
            return Some(self.mark(selected, precision_marks(expr.precision)));
        }
        let mut result = (expr.ty != Type::Void).then(|| {
            let variable = self.temporary(None, expr.ty, expr.precision);
            Place {
                precision: expr.precision,
                flags: expr.flags & Flags::NONUNIFORM,
                ..Place::new(variable, Some(StorageClass::Function), expr.ty)
            }
        });
        self.selection(condition, 0, true, |lowerer, is_then| {
            let value = lowerer.stored_value(sides[usize::from(!is_then)]);
            result.iter_mut().for_each(|place| lowerer.store_stored(place, value));
        });
        result.map(|mut place| self.load(&mut place))
    }
}
