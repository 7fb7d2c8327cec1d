//! Expressions: the dispatch, and the kinds that need few rules.

use super::call::Callee;
use super::checker::Checker;
use super::lookup::Found;
use super::place::Virtual;
use super::problems;
use super::template::Operand;
use super::value::{Value, Values};
use crate::base::{List, Symbol};
use crate::hlsl::entity::Entity;
use crate::hlsl::types::{Component, Ty};
use crate::options::Stage;
use crate::parse::hlsl::syntax as s;
use crate::spirv::StorageClass;
use crate::tree::{Binding, LocalId};
use crate::types::{self, BinaryOp, Scalar, Type};
use smallvec::SmallVec;

/// The parser limits each expression, but not those that stand in one another's types.
const MAX_DEPTH: u32 = 8192;

impl Checker<'_> {
    /// Any expression. The effects of a place are left for what reads or writes it.
    pub fn expr(&mut self, id: s::ExprId) -> Value {
        let s::Expr { kind, token } = self.syntax.exprs[id];
        self.at(token, |checker| match kind {
            _ if checker.budget.depth > MAX_DEPTH => checker.fail(problems::nested_too_deeply()),
            s::ExprKind::Name(name) => checker.name(name),
            s::ExprKind::Literal(scalar, bits) => checker.literal(scalar, bits),
            s::ExprKind::Index(base, index) => {
                let base = checker.expr(base);
                checker.subscript(base, index)
            }
            s::ExprKind::Own(s::Own::Number(scalar, bits)) => checker.plain_number(scalar, bits),
            s::ExprKind::Own(s::Own::Path(path)) => {
                let found = checker.find_path(path);
                checker.found_value(&found)
            }
            s::ExprKind::Binary(..) | s::ExprKind::Comma(..) => checker.chain(id),
            s::ExprKind::Unary(..) => checker.sequenced(|checker| checker.computed(kind)),
            s::ExprKind::Field(base, name) => checker.field(base, name),
            _ => {
                let value = checker.sequenced(|checker| checker.computed(kind));
                checker.settled(value)
            }
        })
    }

    /// `a + b + c` leans to the left, and may be long, so it is typed by a loop.
    fn chain(&mut self, mut id: s::ExprId) -> Value {
        let mut links = SmallVec::<_, 4>::new();
        let first = loop {
            let s::Expr { kind, token } = self.syntax.exprs[id];
            let (op, left, right) = match kind {
                s::ExprKind::Binary(op, left, right) => (Some(op), left, right),
                s::ExprKind::Comma(left, right) => (None, left, right),
                _ => break self.value(id),
            };
            links.push((op, right, token));
            id = left;
        };
        links.into_iter().rfold(first, |left, (op, right, token)| {
            self.at(token, |checker| checker.sequenced(|checker| checker.link(op, left, right)))
        })
    }

    /// With no `op`, a comma.
    fn link(&mut self, op: Option<BinaryOp>, left: Value, right: s::ExprId) -> Value {
        let right = self.value(right);
        let Some(op) = op else {
            self.effect(left);
            return right;
        };
        self.overloaded(op.spelling(), &[left, right])
            .unwrap_or_else(|| self.written_binary(op, left, right))
    }

    /// Its large frame stays out of that of `expr`, which nests as deeply as fields and indices do.
    #[inline(never)]
    fn computed(&mut self, kind: s::ExprKind) -> Value {
        match kind {
            s::ExprKind::String(text) => self.constant(
                Ty::String,
                self.types.constant(Type::String, types::Value::String(text)),
            ),
            s::ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.overloaded(op.spelling(), &[operand])
                    .unwrap_or_else(|| self.unary(op, operand))
            }
            s::ExprKind::Increment { op, postfix, target } => self.increment(op, postfix, target),
            s::ExprKind::Assign(op, target, value) => self.assignment(op, target, value),
            s::ExprKind::Conditional(condition, then, otherwise) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|it| self.value(it));
                self.written_conditional(condition, then, otherwise)
            }
            s::ExprKind::Method(base, name, arguments) => {
                self.method(base, Callee::Name(name), arguments)
            }
            s::ExprKind::Own(s::Own::Method(base, path, arguments)) => {
                self.method(base, Callee::Path(path), arguments)
            }
            s::ExprKind::Call(name, arguments) => self.call(Callee::Name(name), arguments),
            s::ExprKind::Own(s::Own::Call(path, arguments)) => {
                self.call(Callee::Path(path), arguments)
            }
            s::ExprKind::Own(s::Own::Apply(callee, arguments)) => {
                let callee = self.expr(callee);
                self.call_value(callee, arguments)
            }
            s::ExprKind::Own(s::Own::SizeOf(operand)) => self.size_of(operand),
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
            if checker.is_plain(value) {
                return value;
            }
            checker.at(checker[value].token, |checker| checker.load(value))
        })
    }

    pub fn arguments(&mut self, list: List) -> Values {
        let syntax = self.syntax;
        syntax.expr_lists[list].iter().map(|&argument| self.expr(argument)).collect()
    }

    pub fn constructor(&mut self, ty: Ty, arguments: List) -> Value {
        match self.arguments(arguments)[..] {
            [] if self.tables.as_record(ty).is_some_and(|it| it.is_complete)
                && !self.tables.is_unsized(ty) =>
            {
                self.zero(ty)
            }
            [] if matches!(ty, Ty::Object(_)) => self.zero(ty),
            [only] => self.cast(only, ty),
            ref pieces => self.build(ty, pieces),
        }
    }

    /// Types what is never run.
    pub fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let summary = &self.out.summary;
        let (effects, uses, calls) = (self.effects.len(), summary.uses.len(), summary.calls.len());
        let result = work(self);
        self.effects.truncate(effects);
        self.out.summary.uses.truncate(uses);
        self.out.summary.calls.truncate(calls);
        result
    }

    fn size_of(&mut self, operand: s::Argument) -> Value {
        let (Operand::Type(ty, _) | Operand::Value(Value { ty, .. })) =
            self.unevaluated(|checker| checker.type_or_value(operand));
        let ty = self.contents_type(ty).unwrap_or(ty);
        match self.tables.natural_layout(self.types, ty) {
            Some((size, _)) => self.uint(size),
            None if self.tables.contains(ty, &|ty| ty == Ty::Error) => self.hole(),
            None => self.invalid_operand("sizeof", ty),
        }
    }

    /// The object of the method that is being typed.
    pub fn this(&mut self) -> Option<Value> {
        self.function?.this.map(|_| self.use_local(LocalId::new(0)))
    }

    fn name(&mut self, name: Symbol) -> Value {
        if let Some(Binding::Local(local)) = self.locals.get(name) {
            return self.use_local(local);
        }
        let found = self.find(name);
        let found = self.or_predeclared(found);
        self.found_value(&found)
    }

    /// The field of a method's object that a name stands for, which may be `Base::name`.
    pub fn own_field(&mut self, name: Symbol) -> Option<Value> {
        let this = self.locals.get(name).is_none().then(|| self.this())??;
        match self.text(name).rsplit_once("::") {
            None if self.text(name) == "this" => Some(this),
            None => self.field_of(this, name),
            Some((base, field)) => {
                let base = self.find(self.symbol(base)).bindings;
                let base = self.as_base(this, self.as_type(*base.first()?)?)?;
                self.field_of(base, self.symbol(field))
            }
        }
    }

    pub fn found_value(&mut self, found: &Found) -> Value {
        let value = self.own_field(found.name).or_else(|| match *found.bindings.first()? {
            _ if found.arguments.is_some() => None,
            Binding::Local(local) => Some(self.use_local(local)),
            binding => self.use_entity(self.entity(binding)?),
        });
        value.unwrap_or_else(|| self.misnamed(found, "a value"))
    }

    /// None if the entity is no value.
    pub fn use_entity(&mut self, entity: &Entity) -> Option<Value> {
        Some(match *entity {
            Entity::Misplaced(member) => self.fail(problems::misaligned_member(self.text(member))),
            Entity::Constant(ty, constant) => self.constant(ty, constant),
            Entity::Variable { ty, variable, counter } => {
                self.counters.extend(counter.map(|counter| (variable, counter)));
                if self.declarations.variables[variable].storage == StorageClass::Workgroup {
                    self.restrict("groupshared", Stage::GROUPED, 0);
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
            _ => return None,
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
            let value = checker.coerce(value.as_integer(), Ty::scalar(Component::of(Scalar::I64)));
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
