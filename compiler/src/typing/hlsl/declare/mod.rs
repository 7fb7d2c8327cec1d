//! Declarations: variables here, and the other kinds in the modules below.

mod attribute;
mod block;
mod builtin;
mod enumeration;
mod function;
mod namespace;
mod record;
mod specifier;
mod uniform;

pub(super) use attribute::Attributes;

use super::checker::Checker;
use super::problems;
use super::resource::variable;
use super::value::Value;
use crate::base::{Id, Symbol};
use crate::hlsl::entity::Entity;
use crate::hlsl::types::{Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::spirv::{DecorationKind, StorageClass};
use crate::tree::{Binding, StmtKind, Variable};
use crate::types::{self, Flags, NamedConstant, Qualifiers};

/// One declarator, with what its declaration says of all.
pub(super) struct Declared<'d> {
    pub name: Symbol,
    pub ty: Ty,
    pub words: Words,
    pub attributes: &'d Attributes,
    pub annotations: s::Annotations,
}

fn flags_of(words: Words) -> Flags {
    let mut flags = Flags::empty();
    flags.set(Flags::CONST, words.contains(Words::CONST));
    flags.set(Flags::PRECISE, words.contains(Words::PRECISE));
    flags
}

impl<'a> Checker<'a> {
    /// One that has an index: a part, or a member of a struct.
    pub(super) fn declaration(&mut self, id: s::DeclarationId) {
        match &self.syntax.declarations[id] {
            s::Declaration::Function(function) => {
                self.at(function.name.token, |checker| checker.function(id, function));
            }
            s::Declaration::Template(template) => self.template(id, template),
            &s::Declaration::Outside { owner, inner } => self.outside(owner, inner),
            other => self.local_declaration(other),
        }
    }

    /// One that may be a statement.
    pub(super) fn local_declaration(&mut self, declaration: &'a s::Declaration) {
        match *declaration {
            s::Declaration::Variables(ref variables) => {
                self.each_declarator(variables, Self::variable)
            }
            s::Declaration::Typedef(ref types) => {
                self.each_declarator(types, |checker, it, declarator| {
                    checker.declare(declarator.name, checker.alias(it))
                });
            }
            s::Declaration::Buffer(ref buffer) => {
                buffer.types.iter().for_each(|&id| self.declaration(id));
                self.at(buffer.name.token, |checker| checker.buffer(buffer))
            }
            s::Declaration::Function(s::Function { name, .. })
            | s::Declaration::Template(s::Template { name, .. }) => {
                self.report_at(
                    name.token,
                    problems::misplaced_declaration("a function or a template"),
                );
            }
            s::Declaration::Outside { .. } => {
                self.report(problems::misplaced_declaration("a name with `::`"))
            }
            s::Declaration::Namespace { name, alias_of } => self.namespace(name, alias_of),
            s::Declaration::Directive(target) => self.directive(target),
            s::Declaration::Using(path, name) => self.using(path, name),
            s::Declaration::Assertion(condition, message) => self.assertion(condition, message),
            s::Declaration::Broken(ref names) => {
                names
                    .iter()
                    .for_each(|name| self.bind(self.qualified(name.symbol), Binding::Error));
            }
        }
    }

    /// Declares the struct, type or variable of a template under the name of its instance.
    pub(super) fn declare_as(&mut self, name: s::Name, list: &'a s::Variables, is_alias: bool) {
        if let s::BaseType::Struct(definition) = &self.syntax.types[list.ty].base {
            self.structure(definition, name);
            return;
        }
        self.each_declarator(list, |checker, it, declarator| {
            let it = Declared { name: name.symbol, words: it.words | Words::STATIC, ..*it };
            let binding = if is_alias {
                checker.alias(&it)
            } else {
                checker.variable_binding(&it, declarator)
            };
            checker.bind(checker.qualified(name.symbol), binding);
        });
    }

    fn alias(&self, it: &Declared) -> Binding {
        self.intern(Entity::Type(it.ty, it.words & Words::ORDER))
    }

    fn assertion(&mut self, condition: s::ExprId, message: Option<s::ExprId>) {
        let token = self.syntax.exprs[condition].token;
        if self.integer_constant(condition, "an assertion", i64::MIN..=i64::MAX) == Some(0) {
            let text = match message.map(|id| self.syntax.exprs[id].kind) {
                Some(s::ExprKind::String(text)) => Some(self.text(text).to_owned()),
                _ => None,
            };
            self.report_at(token, problems::failed_assertion().with_notes(text));
        }
    }

    fn each_declarator(
        &mut self,
        variables: &'a s::Variables,
        mut declare: impl FnMut(&mut Self, &Declared, &'a s::Declarator),
    ) {
        let attributes = self.attributes(&variables.modifiers.attributes);
        let is_deduced = self.syntax.types[variables.ty].base == s::BaseType::Deduced;
        let (base, order) = if is_deduced {
            (Ty::Error, Words::empty())
        } else {
            self.specified_type(variables.ty)
        };
        let own = variables.modifiers.words;
        let words = if own.intersects(Words::ORDER) { own } else { own | order };
        for declarator in &variables.declarators {
            let base = if is_deduced { self.deduced_type(declarator) } else { base };
            let (ty, annotations) =
                (self.with_dimensions(base, &declarator.dimensions), declarator.annotations);
            let declared = Declared {
                name: declarator.name.symbol,
                ty,
                words,
                attributes: &attributes,
                annotations,
            };
            self.at(declarator.name.token, |checker| declare(checker, &declared, declarator));
        }
    }

    /// Reports a type that no value can have, and gives an error in its place.
    fn value_type(&mut self, ty: Ty, what: &str) -> Ty {
        if self.tables.as_record(ty).is_some_and(|record| !record.is_complete) {
            return self.fail(problems::incomplete_type(what, self.show(ty))).ty;
        }
        let is_invalid = |ty| matches!(ty, Ty::Void | Ty::String);
        if !self.tables.is_unsized(ty) && !is_invalid(self.tables.innermost(ty)) {
            return ty;
        }
        self.fail(problems::invalid_type(what, self.show(ty))).ty
    }

    fn variable(&mut self, it: &Declared, declarator: &'a s::Declarator) {
        let binding = self.variable_binding(it, declarator);
        self.declare(declarator.name, binding);
    }

    fn variable_binding(&mut self, it: &Declared, declarator: &'a s::Declarator) -> Binding {
        if declarator.width.is_some() {
            self.report(problems::misplaced_modifier(
                "a bit-field",
                "what is not a member of a struct",
            ));
        }
        if it.words.intersects(Words::DIRECTION) {
            self.report(problems::misplaced_modifier("`in` or `out`", "a variable"));
        }
        // As in glslang, a constant with a value is no uniform. DXC ignores the value.
        let is_constant = it.words.contains(Words::CONST) && declarator.initializer.is_some();
        let is_private = it.words.intersects(Words::STATIC | Words::GROUPSHARED)
            || it.ty == Ty::String
            || it.attributes.constant_id.is_some()
            || is_constant && self.follows_glslang() && !it.words.contains(Words::UNIFORM);
        if self.is_global() && !is_private {
            declarator
                .initializer
                .inspect(|_| self.report(problems::ignored_initializer(self.text(it.name))));
            self.uniform(&Declared { name: self.qualified(it.name), ..*it })
                .map_or(Binding::Error, |it| self.intern(it))
        } else {
            let value =
                declarator.initializer.map(|initializer| self.initializer(initializer, it.ty));
            self.own_variable(it, value)
        }
    }

    /// A variable or constant that is no uniform.
    fn own_variable(&mut self, it: &Declared, mut value: Option<Value>) -> Binding {
        let ty = value.map(|value| value.ty).filter(|&ty| ty != Ty::Error).unwrap_or(it.ty);
        if ty == Ty::String {
            let text = value.and_then(|value| self.constant_of(value));
            let empty =
                || self.types.constant(self.held(ty), types::Value::String(self.symbol("")));
            return self.intern(Entity::Constant(ty, text.unwrap_or_else(empty)));
        }
        let is_broken = value.is_some_and(|value| value.ty == Ty::Error);
        if is_broken && (it.words.contains(Words::CONST) || self.tables.is_unsized(ty)) {
            return Binding::Error;
        }
        let ty = self.value_type(ty, "a variable");
        if let Some(binding) = self.special_variable(&Declared { ty, ..*it }, value) {
            return binding;
        }
        if it.words.intersects(Words::CONST | Words::STATIC)
            && !it.words.contains(Words::GROUPSHARED)
        {
            value = value.or_else(|| Some(self.zero(ty)));
        }
        let constant = value.and_then(|value| self.constant_of(value));
        match (it.attributes.constant_id, constant) {
            _ if ty == Ty::Error => Binding::Error,
            (Some(id), _) => self.specialization_constant(it, id, constant),
            (_, Some(constant)) if it.words.contains(Words::CONST) => {
                self.intern(Entity::Constant(ty, constant))
            }
            _ if self.is_global() || it.words.intersects(Words::STATIC | Words::GROUPSHARED) => {
                self.static_variable(&Declared { ty, ..*it }, value)
            }
            _ => {
                let local = self.new_local(it.name, ty, flags_of(it.words));
                self.add_statement(StmtKind::Declare(local, value.map(|value| value.id)));
                Binding::Local(local)
            }
        }
    }

    fn specialization_constant(
        &mut self,
        it: &Declared,
        id: u32,
        default: Option<types::Constant>,
    ) -> Binding {
        let bits = default.and_then(|constant| self.types.components(constant));
        let (Some(&[bits]), Some(Shape::Scalar)) = (bits, it.ty.shape()) else {
            self.report(problems::attribute_arguments(
                "vk::constant_id",
                "a scalar with a constant value",
            ));
            return Binding::Error;
        };
        let (held, mut qualifiers) = (self.held(it.ty), Qualifiers::default());
        qualifiers.set(DecorationKind::SpecId, &[id]);
        let value = self.types.constant(held, types::Value::Specializable(bits));
        let named = NamedConstant { name: Some(self.qualified(it.name)), qualifiers, value };
        let constant = self.types.constant(held, types::Value::Named(named.into()));
        self.out.summary.constants.push((constant, self.token));
        self.intern(Entity::Constant(it.ty, constant))
    }

    pub(super) fn add_variable(&mut self, variable: Variable) -> Id<Variable> {
        let id = self.declarations.variables.intern(variable);
        self.out.summary.variables.push((id, self.token));
        id
    }

    /// A global of this invocation or of its group. Statics of different functions may share a name.
    fn private_variable(&self, name: Symbol, ty: Ty, storage: StorageClass) -> Variable {
        let mut variable = variable(self.qualified(name), self.held(ty), storage);
        if let Some(function) = self.function {
            variable.key = self.symbol(&format!(
                "{}#{}#{}",
                self.text(name),
                function.signature.index(),
                self.token
            ));
        }
        variable
    }

    fn static_variable(&mut self, it: &Declared, value: Option<Value>) -> Binding {
        let is_shared = it.words.contains(Words::GROUPSHARED);
        if is_shared && value.is_some() {
            self.report(problems::shared_initializer(self.text(it.name)));
        }
        let value = value.filter(|_| !is_shared);
        let storage = if is_shared { StorageClass::Workgroup } else { StorageClass::Private };
        let mut variable = self.private_variable(it.name, it.ty, storage);
        (variable.qualifiers.flags, variable.qualifiers.precision) =
            (flags_of(it.words), self.precision(it.ty));
        variable.initializer = value.and_then(|value| self.constant_of(value));
        let computed = value.filter(|_| variable.initializer.is_none());
        let variable = self.add_variable(variable);
        match computed {
            Some(value) if self.is_global() => self.initialise(variable, value),
            Some(value) => self.once(it.name, |checker| checker.initialise(variable, value)),
            None => {}
        }
        self.intern(Entity::Variable { ty: it.ty, variable, counter: None })
    }

    /// Adds the statement that gives a static its first value.
    pub(super) fn initialise(&mut self, variable: Id<Variable>, value: Value) {
        if self.is_foreign && value.ty != Ty::Error {
            return self
                .report(problems::expected_constant("the initializer of a template's static"));
        }
        let place = self.use_variable(variable, value.ty);
        self.add_expression(|checker| checker.store(place, value));
    }

    /// Runs what `fill` adds the first time that control comes here.
    fn once(&mut self, name: Symbol, fill: impl FnOnce(&mut Self)) {
        let name = self.symbol(&format!("{}.is_pending", self.text(name)));
        let (yes, no) = (self.filled(Ty::BOOL, 1.0), self.zero(Ty::BOOL));
        let flag = Variable {
            initializer: self.constant_of(yes),
            ..self.private_variable(name, Ty::BOOL, StorageClass::Private)
        };
        let flag = self.add_variable(flag);
        let flag = self.use_variable(flag, Ty::BOOL);
        let then = self.collect(|checker| {
            fill(checker);
            checker.add_expression(|checker| checker.store(flag, no));
        });
        self.add_statement(StmtKind::If { condition: flag.id, then, otherwise: None, control: 0 });
    }
}
