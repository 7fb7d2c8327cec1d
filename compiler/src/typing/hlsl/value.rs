//! Builds expressions: the operations that all rules are made of.
//!
//! A value that is needed twice is first [held](Checker::hold). That may add to the effects that
//! [`Checker::sequenced`] puts in front of the expression being built.

use super::checker::Checker;
use super::problems;
use crate::base::{Id, Symbol};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::tree::intrinsic::{Instruction, fold};
use crate::tree::{Expr, ExprId, ExprKind, Intrinsic, Local, LocalId, Variable};
use crate::types::arithmetic::{self, Known};
use crate::types::{
    self, Constant, Flags, Operation, Precision, Qualifiers, Scalar, Swizzle, Type,
};
use crate::typing::fold as folding;
use smallvec::SmallVec;

/// An expression with its HLSL type.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub id: ExprId,
    pub ty: Ty,
}

pub(super) type Values = SmallVec<Value, 4>;

impl Value {
    /// As another type that is held in the same way.
    pub fn seen_as(self, ty: Ty) -> Value {
        Value { ty, ..self }
    }

    /// As its integer, if it is an enum.
    pub fn as_integer(self) -> Value {
        self.ty.component().map_or(self, |it| self.seen_as(self.ty.with_component(it.underlying())))
    }
}

pub(super) fn any_error(values: &[Value]) -> bool {
    values.iter().any(|value| value.ty == Ty::Error)
}

#[inline]
fn ids(values: &[Value]) -> SmallVec<ExprId, 8> {
    match *values {
        [a] => SmallVec::from([a.id]),
        [a, b] => SmallVec::from([a.id, b.id]),
        _ => values.iter().map(|value| value.id).collect(),
    }
}

impl std::ops::Index<Value> for Checker<'_> {
    type Output = Expr;

    #[inline]
    fn index(&self, value: Value) -> &Expr {
        &self.out.body.exprs[value.id]
    }
}

impl Checker<'_> {
    /// glslang computes the `min16` types in full.
    #[inline]
    pub fn precision(&self, ty: Ty) -> Precision {
        let element = if let Ty::Array(_) = ty { self.tables.innermost(ty) } else { ty };
        let is_relaxed = element.component().is_some_and(|it| it.is_relaxed);
        if is_relaxed && !self.follows_glslang() { Precision::Medium } else { Precision::None }
    }

    #[inline]
    pub fn add_held(&mut self, kind: ExprKind, ty: Ty, held: Type, flags: Flags) -> Value {
        let expr = Expr { kind, ty: held, precision: self.precision(ty), flags, token: self.token };
        Value { id: self.out.body.exprs.push(expr), ty }
    }

    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: Ty) -> Value {
        self.add_held(kind, ty, self.held(ty), Flags::empty())
    }

    pub fn hole(&mut self) -> Value {
        self.add(ExprKind::Error, Ty::Error)
    }

    /// The result of what is all effects.
    pub fn nothing(&mut self) -> Value {
        self.uint(0).seen_as(Ty::Void)
    }

    pub fn constant(&mut self, ty: Ty, constant: Constant) -> Value {
        self.add(ExprKind::Constant(constant), ty)
    }

    /// A constant of a numeric type, with this value in every component.
    pub fn filled(&mut self, ty: Ty, real: f64) -> Value {
        let Ty::Numeric(component, shape) = ty else { return self.hole() };
        let bits = arithmetic::convert(Scalar::F64, component.scalar, real.to_bits());
        self.constant(
            ty,
            self.types.known(self.held(ty), smallvec::from_elem(bits, shape.count().into())),
        )
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.constant(Ty::UINT, self.types.uint(value))
    }

    pub fn zero(&mut self, ty: Ty) -> Value {
        match ty {
            Ty::Numeric(..) | Ty::Error => self.filled(ty, 0.0),
            _ => self.constant(ty, self.types.constant(self.held(ty), types::Value::Null)),
        }
    }

    /// The constant that a value is, be it known or specializable.
    #[inline]
    pub fn constant_of(&self, value: Value) -> Option<Constant> {
        if let ExprKind::Constant(constant) = self[value].kind { Some(constant) } else { None }
    }

    pub fn known_integer(&self, value: Value) -> Option<i64> {
        self.types.integer_value(self.constant_of(value)?)
    }

    pub fn new_local(&mut self, name: Symbol, ty: Ty, flags: Flags) -> LocalId {
        let qualifiers =
            Qualifiers { flags, precision: self.precision(ty), ..Qualifiers::default() };
        self.local_types.push(ty);
        let local = Local { name, ty: self.held(ty), qualifiers, token: self.token };
        self.out.body.locals.push(local)
    }

    #[inline]
    pub fn use_local(&mut self, id: LocalId) -> Value {
        let local = &self.out.body.locals[id];
        self.add_held(
            ExprKind::Local(id),
            self.local_types[id.index()],
            local.ty,
            local.qualifiers.flags,
        )
    }

    pub fn use_variable(&mut self, id: Id<Variable>, ty: Ty) -> Value {
        if !self.out.summary.uses.contains(&id) {
            self.out.summary.uses.push(id);
        }
        let variable = &self.declarations.variables[id];
        self.add_held(ExprKind::Global(id), ty, variable.ty, variable.qualifiers.flags)
    }

    pub fn temporary(&mut self, ty: Ty) -> Value {
        let local = self.new_local(self.symbol("temp"), ty, Flags::empty());
        self.use_local(local)
    }

    pub fn effect(&mut self, value: Value) {
        self.effects.push(value.id);
    }

    /// What `build` gives, after the effects that it adds.
    #[inline]
    pub fn sequenced(&mut self, build: impl FnOnce(&mut Self) -> Value) -> Value {
        let start = self.effects.len();
        let value = build(self);
        if self.effects.len() == start { value } else { self.after_effects(start, value) }
    }

    fn after_effects(&mut self, start: usize, value: Value) -> Value {
        let (value, effects) = (self.load(value), self.effects.split_off(start));
        let effects = self.joined(&effects);
        let kind = ExprKind::Comma(effects, value.id);
        self.add_held(kind, value.ty, self[value].ty, self[value].flags & Flags::NONUNIFORM)
    }

    /// A balanced tree, since later stages recurse over it.
    fn joined(&mut self, effects: &[ExprId]) -> ExprId {
        if let [only] = *effects {
            return only;
        }
        let (first, second) = effects.split_at(effects.len() / 2);
        let (first, second) = (self.joined(first), self.joined(second));
        let held = self.out.body.exprs[second].ty;
        self.add_held(ExprKind::Comma(first, second), Ty::Void, held, Flags::empty()).id
    }

    /// The value as it is now, in a temporary unless it is a constant.
    pub fn copy(&mut self, value: Value) -> Value {
        let value = self.load(value);
        if value.ty == Ty::Error || self.constant_of(value).is_some() {
            return value;
        }
        let temporary = self.temporary(value.ty);
        self.out.body.exprs[temporary.id].flags = self[value].flags & Flags::NONUNIFORM;
        self.set(temporary, value);
        temporary
    }

    /// The operation on operands of the right types: a constant if it can be one.
    #[inline]
    pub fn operation(&mut self, operation: Operation, ty: Ty, operands: &[Value]) -> Value {
        if ty == Ty::Error || any_error(operands) {
            return self.hole();
        }
        let (held, body) = (self.held(ty), &mut self.out.body);
        match folding::operation(
            self.types,
            body,
            operation,
            held,
            &ids(operands),
            true,
            self.token,
        ) {
            Some(id) => {
                self.out.body.exprs[id].precision = self.precision(ty);
                Value { id, ty }
            }
            None => self.fail(folding::constant_too_large()),
        }
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Ty, operands: &[Value]) -> Value {
        if any_error(operands) {
            return self.hole();
        }
        let operands = self.out.body.lists.push(&ids(operands));
        self.add(ExprKind::Intrinsic(intrinsic, operands), ty)
    }

    /// One instruction: a constant if it can be one.
    pub fn instruction(&mut self, it: &'static Instruction, ty: Ty, operands: &[Value]) -> Value {
        if operands.iter().any(|&operand| self.constant_of(operand).is_none()) {
            return self.intrinsic(Intrinsic::Instruction(it), ty, operands);
        }
        let known = |&operand: &Value| {
            Some((self[operand].ty, self.types.components(self.constant_of(operand)?)?))
        };
        let known: Option<SmallVec<Known, 4>> = operands.iter().map(known).collect();
        let held = self.held(ty);
        match known.and_then(|known| fold::instruction(self.types, it, held, &known)) {
            Some(components) => self.constant(ty, self.types.known(held, components)),
            None => self.intrinsic(Intrinsic::Instruction(it), ty, operands),
        }
    }

    /// A value from all of its direct parts, or a vector from runs of components.
    pub fn compose(&mut self, ty: Ty, parts: &[Value]) -> Value {
        match *parts {
            [] => self.zero(ty),
            [only] if self[only].ty == self.held(ty) => only.seen_as(ty),
            _ => self.operation(Operation::Construct, ty, parts),
        }
    }

    pub fn compose_with(&mut self, ty: Ty, mut part: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let parts: Values =
            (0..self.tables.part_count(ty)).map(|index| part(self, index)).collect();
        self.compose(ty, &parts)
    }

    /// A field, element, row or component. It is a place if the whole is one.
    pub fn part(&mut self, whole: Value, index: u32) -> Value {
        let ty = self.tables.part(whole.ty, index);
        if let Some(part) = self.virtual_part(whole, index) {
            return part;
        }
        let whole = self.read(whole);
        match whole.ty {
            Ty::Numeric(_, Shape::Scalar | Shape::Vector(1) | Shape::Matrix(1, _)) => {
                whole.seen_as(ty)
            }
            Ty::Numeric(_, shape) if shape.is_flat() => {
                self.swizzle(whole, &[index as u8]).seen_as(ty)
            }
            Ty::Record(_) => self.member(whole, index, ty),
            Ty::Error => whole,
            _ if self.has_known_parts(whole) => {
                self.operation(Operation::Extract(index), ty, &[whole])
            }
            _ => {
                let index = self.constant(Ty::INT, self.types.int(index as i32));
                self.element(whole, index, ty)
            }
        }
    }

    fn has_known_parts(&self, whole: Value) -> bool {
        let is_null = |constant| self.types.constants[constant].value == types::Value::Null;
        self.constant_of(whole).is_some_and(|constant| !is_null(constant))
    }

    /// A member of what is held as a struct.
    pub fn member(&mut self, whole: Value, index: u32, ty: Ty) -> Value {
        let Some(owner) = self.types.as_struct(self[whole].ty) else { return self.hole() };
        if self.has_known_parts(whole) {
            return self.operation(Operation::Extract(index), ty, &[whole]);
        }
        let member = &owner.members[index as usize];
        if member.qualifiers.flags.contains(Flags::UNREADABLE_ORDER) {
            return self.fail(problems::column_major_integers());
        }
        let kind =
            ExprKind::Operation(Operation::Extract(index), self.out.body.lists.push(&[whole.id]));
        self.add_held(kind, ty, member.ty, self[whole].flags | member.qualifiers.flags)
    }

    /// An element of what is held as an array, a matrix or a vector.
    pub fn element(&mut self, whole: Value, index: Value, ty: Ty) -> Value {
        let flags = self[whole].flags | self[index].flags & Flags::NONUNIFORM;
        let held = self.types.part(self[whole].ty, 0);
        self.add_held(ExprKind::Index(whole.id, index.id), ty, held, flags)
    }

    /// Components of what is held as a scalar or a vector.
    pub fn swizzle(&mut self, whole: Value, lanes: &[u8]) -> Value {
        let Ty::Numeric(component, shape) = whole.ty else { return self.hole() };
        let (ty, swizzle) =
            (Ty::lanes(component, lanes.len() as u8), Swizzle::from_iter(lanes.iter().copied()));
        if let Some(part) = self.virtual_swizzle(whole, swizzle, ty) {
            return part;
        }
        if shape.count() == 1 {
            return self.compose(ty, &[whole]);
        }
        let part = self.operation(Operation::Swizzle(swizzle), ty, &[whole]);
        self.out.body.exprs[part.id].flags = self[whole].flags;
        part
    }

    /// The first components of a scalar or vector.
    pub fn leading(&mut self, whole: Value, count: u8) -> Value {
        if whole.ty.shape().map(Shape::count) == Some(count) {
            return whole
                .seen_as(Ty::lanes(whole.ty.component().unwrap_or(Component::FLOAT), count));
        }
        self.swizzle(whole, &[0, 1, 2, 3][..count.into()])
    }

    /// Applies `each` to operands of one shape: to them whole, or to each row of matrices. It is
    /// given the type of its result.
    pub fn by_rows(
        &mut self,
        ty: Ty,
        operands: &[Value],
        each: &dyn Fn(&mut Self, Ty, &[Value]) -> Value,
    ) -> Value {
        if any_error(operands) {
            return self.hole();
        }
        if ty.shape().is_none_or(Shape::is_flat) {
            return each(self, ty, operands);
        }
        self.sequenced(|checker| {
            let held: Values = operands.iter().map(|&operand| checker.hold(operand)).collect();
            checker.compose_with(ty, |checker, row| {
                let rows: Values = held.iter().map(|&matrix| checker.part(matrix, row)).collect();
                each(checker, checker.tables.part(ty, 0), &rows)
            })
        })
    }

    /// One instruction on each scalar, vector or row.
    pub fn each(&mut self, it: &'static Instruction, ty: Ty, operands: &[Value]) -> Value {
        self.by_rows(ty, operands, &|checker, ty, rows| checker.instruction(it, ty, rows))
    }
}
