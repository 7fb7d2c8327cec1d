//! Expressions: the dispatch, and the kinds that need few rules.

use super::checker::Checker;
use super::place::Virtual;
use super::problems;
use super::value::{Value, Values};
use crate::base::{List, Symbol};
use crate::hlsl::entity::Entity;
use crate::hlsl::types::{Component, Ty};
use crate::options::Stage;
use crate::parse::hlsl::syntax as s;
use crate::spirv::StorageClass;
use crate::tree::{Binding, LocalId};
use crate::types::{self, Scalar, Type};

impl Checker<'_> {
    /// Any expression. The effects of a place are left for what reads or writes it.
    pub fn expr(&mut self, id: s::ExprId) -> Value {
        let s::Expr { kind, token } = self.syntax.exprs[id];
        self.at(token, |checker| match kind {
            s::ExprKind::Name(name) => checker.name(name),
            s::ExprKind::Literal(scalar, bits) => checker.literal(scalar, bits),
            s::ExprKind::Index(base, index) => checker.subscript(base, index),
            s::ExprKind::Field(base, name) => checker.field(base, name),
            _ => checker.sequenced(|checker| checker.computed(kind)),
        })
    }

    fn computed(&mut self, kind: s::ExprKind) -> Value {
        match kind {
            s::ExprKind::String(text) => self.constant(
                Ty::String,
                self.types.constant(Type::String, types::Value::String(text)),
            ),
            s::ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.unary(op, operand)
            }
            s::ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right)
            }
            s::ExprKind::Increment { op, postfix, target } => self.increment(op, postfix, target),
            s::ExprKind::Assign(op, target, value) => self.assignment(op, target, value),
            s::ExprKind::Conditional(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|it| self.value(it));
                self.conditional(condition, then, otherwise)
            }
            s::ExprKind::Comma(left, right) => {
                let left = self.value(left);
                self.effect(left);
                self.value(right)
            }
            s::ExprKind::Method(base, name, arguments) => self.method(base, name, arguments),
            s::ExprKind::Call(name, arguments) => self.call(name, arguments),
            s::ExprKind::Construct(ty, arguments) => {
                let ty = self.specified_type(ty).0;
                self.constructor(ty, arguments)
            }
            s::ExprKind::Cast(ty, operand) => {
                let (ty, operand) = (self.specified_type(ty).0, self.expr(operand));
                self.cast(operand, ty)
            }
            s::ExprKind::Initializers(_) => self.fail(problems::misplaced_list()),
            _ => self.hole(),
        }
    }

    /// An expression that is read.
    #[inline]
    pub fn value(&mut self, id: s::ExprId) -> Value {
        self.sequenced(|checker| {
            let value = checker.expr(id);
            checker.at(checker[value].token, |checker| checker.load(value))
        })
    }

    pub fn arguments(&mut self, list: List) -> Values {
        let syntax = self.syntax;
        syntax.expr_lists[list].iter().map(|&argument| self.expr(argument)).collect()
    }

    pub fn constructor(&mut self, ty: Ty, arguments: List) -> Value {
        match self.arguments(arguments)[..] {
            [only] => self.cast(only, ty),
            ref pieces => self.build(ty, pieces),
        }
    }

    fn literal(&mut self, scalar: Scalar, bits: u64) -> Value {
        let component = match scalar {
            Scalar::F16 => self.sized_component(Component::minimum(Scalar::F32)),
            _ => Component::of(scalar),
        };
        if !scalar.is_float() {
            return self.constant(Ty::scalar(component), self.types.scalar_constant(scalar, bits));
        }
        let value = self.filled(Ty::scalar(component), f64::from_bits(bits));
        self.literals.push((value.id, f64::from_bits(bits)));
        value
    }

    /// The value of a real literal, with all its digits.
    pub fn exact_literal(&self, value: Value) -> Option<f64> {
        let at = self.literals.binary_search_by_key(&value.id.index(), |it| it.0.index()).ok()?;
        Some(self.literals[at].1)
    }

    /// The object of the method that is being typed.
    pub fn this(&mut self) -> Option<Value> {
        self.function?.this.map(|_| self.use_local(LocalId::new(0)))
    }

    fn name(&mut self, name: Symbol) -> Value {
        if self.locals.get(name).is_none()
            && let Some(this) = self.this()
        {
            if self.text(name) == "this" {
                return this;
            }
            if let Some(index) = self.field_index(this.ty, name) {
                return self.part(this, index);
            }
        }
        match self.lookup(name).or_else(|| self.predeclared(name)) {
            None => self.undeclared(name),
            Some(Binding::Local(local)) => self.use_local(local),
            Some(binding) => match self.entity(binding).map(|entity| self.use_entity(entity)) {
                Some(Some(value)) => value,
                Some(None) => self.fail(problems::not_a(self.text(name), "a value")),
                None => self.hole(),
            },
        }
    }

    /// None if the entity is no value.
    pub fn use_entity(&mut self, entity: &Entity) -> Option<Value> {
        Some(match *entity {
            Entity::Misplaced(member) => self.fail(problems::misaligned_member(self.text(member))),
            Entity::Constant(ty, constant) => self.constant(ty, constant),
            Entity::Variable { ty, variable, counter } => {
                self.counters.extend(counter.map(|counter| (variable, counter)));
                if self.declarations.variables[variable].storage == StorageClass::Workgroup {
                    self.restrict("groupshared", &[Stage::Compute], 0);
                }
                let value = self.use_variable(variable, ty);
                match self.tables.as_array(ty).map(|array| array.element) {
                    Some(Ty::Array(_)) if self.is_resource(value) => {
                        let first = self.zero(Ty::INT);
                        self.add_virtual(Virtual::Run(value, first), ty)
                    }
                    _ => value,
                }
            }
            Entity::Member { ty, block, index } => {
                let block = self.use_variable(block, ty);
                self.member(block, index, ty)
            }
            Entity::Bundle { ty, ref parts } => {
                self.add_virtual(Virtual::Bundle(parts.clone()), ty)
            }
            Entity::Type(..) | Entity::Function(_) => return None,
        })
    }

    /// Reports unless it is a number that specialization cannot change, and that is in `range`.
    pub fn integer_constant(
        &mut self,
        id: s::ExprId,
        what: &str,
        range: std::ops::RangeInclusive<i64>,
    ) -> Option<i64> {
        let value = self.value(id);
        self.at(self[value].token, |checker| {
            let value = checker.coerce(value, Ty::scalar(Component::of(Scalar::I64)));
            let known = checker.known_integer(value);
            match known {
                _ if value.ty == Ty::Error => {}
                None => checker.report(problems::expected_constant(what)),
                Some(known) if range.contains(&known) => {}
                Some(_) => checker.report(problems::out_of_range(what, range.start(), range.end())),
            }
            known.filter(|known| range.contains(known))
        })
    }
}
