//! Functions and methods.

use super::flags_of;
use crate::base::{Arena, Id, Lists, Symbol};
use crate::hlsl::entity::{CONVERSION, DefaultArgument, Entity, Function, Parameter};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::tree::{self, Binding, Body, Signature};
use crate::types::{Constant, Flags, Qualifiers};
use crate::typing::hlsl::call::Candidate;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::{Task, problems};

fn parameter_flags(words: Words) -> Flags {
    let mut flags = flags_of(words);
    flags.set(Flags::IN, words.contains(Words::IN));
    flags.set(Flags::OUT, words.contains(Words::OUT));
    flags
}

impl<'a> Checker<'a> {
    pub(super) fn function(&mut self, id: s::DeclarationId, syntax: &'a s::Function) {
        if !self.is_global() {
            return self.report(problems::misplaced_declaration("a function"));
        }
        if let Some(function) = self.declare_function(id, syntax) {
            self.function_body(function, syntax);
        }
    }

    pub(in crate::typing::hlsl) fn function_body(
        &mut self,
        function: &'a Function,
        syntax: &'a s::Function,
    ) {
        let Some(body) = syntax.body else { return };
        // Default arguments may have left locals, and the parameters must come first.
        let parts = (self.parse)(self.here.origin).parts.len();
        let (exprs, locals) = (self.syntax.exprs.len() / parts, self.syntax.types.len() / parts);
        self.out.body = Body {
            exprs: Arena::with_capacity(exprs + exprs / 2),
            lists: Lists::with_capacity(exprs + exprs / 4),
            locals: Arena::with_capacity(locals),
            ..Body::default()
        };
        (self.local_types, self.literals, self.virtuals) =
            (Vec::with_capacity(locals), Vec::with_capacity(exprs / 6), Default::default());
        self.locals.reserve(locals);
        self.is_precise = syntax.modifiers.words.contains(Words::PRECISE);
        self.function = Some(function);
        self.locals.enter();
        function
            .this
            .map(|this| self.new_local(self.symbol("@this"), this, Flags::IN | Flags::OUT));
        for (at, (parameter, s::Parameter { declarator, .. })) in
            function.parameters.iter().zip(&syntax.parameters).enumerate()
        {
            let flags = parameter_flags(parameter.io.words);
            let local = self.at(declarator.name.token, |checker| {
                checker.new_local(declarator.name.symbol, parameter.ty, flags)
            });
            if !self.text(declarator.name.symbol).is_empty() {
                let binding = self.parameter_in_place(function, at);
                self.declare(declarator.name, binding.unwrap_or(Binding::Local(local)));
            }
            if let Some(object) =
                self.tables.as_object(parameter.ty).filter(|_| self.follows_glslang())
            {
                let form = self.resource_variable(parameter.name, object, Words::empty());
                self.out.summary.passed_blocks.push(form.ty);
            }
        }
        self.unscoped(body);
        if !matches!(function.result, Ty::Void | Ty::Error)
            && !self.has_returned
            && self.syntax.problems.is_empty()
        {
            self.report(problems::no_return(self.text(function.name)));
        }
        let end = if let s::StmtKind::Block { end, .. } = self.syntax.stmts[body].kind {
            end
        } else {
            self.token
        };
        self.define(function.signature, end);
    }

    /// Makes the statements so far the body of a function.
    pub(in crate::typing::hlsl) fn define(&mut self, signature: Id<Signature>, end: u32) {
        self.out.function = Some(tree::Function {
            signature,
            control: 0,
            needs: Vec::new(),
            token: self.token,
            end,
        });
    }

    /// None if it is typed only once it is called.
    pub(super) fn declare_function(
        &mut self,
        id: s::DeclarationId,
        syntax: &'a s::Function,
    ) -> Option<&'a Function> {
        let name = self.qualified(syntax.name.symbol);
        if syntax.is_deferred {
            self.postpone(name, id);
            return None;
        }
        let mut function = self.at(syntax.name.token, |checker| checker.function_head(syntax));
        function.signature = self.signature(&function);
        if let Some(earlier) =
            self.overloads(name).into_iter().find(|it| it.is_declared_by(&function))
        {
            if !earlier.agrees_with(&function) {
                self.report_at(syntax.name.token, problems::conflicting_function(self.text(name)));
            }
            function.continue_from(earlier);
        }
        self.check_defaults(syntax, &function);
        self.out.limit_parameters(function.parameters.len(), syntax.name.token);
        let earlier = self.globals.get(name).and_then(|it| self.entity(it));
        if earlier.is_some_and(|it| !matches!(it, Entity::Function(_) | Entity::Template(_))) {
            self.report_at(syntax.name.token, problems::redeclared(self.text(name)));
        }
        let (binding, function) = self.kept(function);
        self.bind(name, binding);
        function
    }

    /// Interns a function.
    pub(in crate::typing::hlsl) fn kept(
        &self,
        function: Function,
    ) -> (Binding, Option<&'a Function>) {
        let binding = self.intern(Entity::Function(function));
        (binding, self.as_function(binding))
    }

    fn check_defaults(&mut self, syntax: &s::Function, function: &Function) {
        let mut parameters = function.parameters.iter().zip(&syntax.parameters);
        parameters.find(|it| it.0.default.is_some());
        if let Some((parameter, written)) =
            parameters.find(|it| it.0.default.is_none() && it.1.declarator.initializer.is_none())
        {
            self.report_at(
                written.declarator.name.token,
                problems::missing_default(self.text(parameter.name)),
            );
        }
    }

    /// All but the signature.
    pub(in crate::typing::hlsl) fn function_head(&mut self, syntax: &'a s::Function) -> Function {
        let is_own = |attribute: &s::Attribute| !self.text(attribute.name.symbol).contains("::");
        let (own, of_result): (Vec<_>, Vec<_>) =
            syntax.modifiers.attributes.iter().copied().partition(is_own);
        let result = match self.specified_type(syntax.result).0 {
            Ty::Void => Ty::Void,
            ty => self.value_type(ty, "a result"),
        };
        let owner = self.owner_of(self.path());
        Function {
            name: self.qualified(syntax.name.symbol),
            signature: Id::new(0),
            this: owner.filter(|_| !syntax.modifiers.words.contains(Words::STATIC)),
            is_member: owner.is_some(),
            is_conversion: self.text(syntax.name.symbol) == CONVERSION,
            deferred: None,
            parameters: syntax
                .parameters
                .iter()
                .map(|it| self.at(it.declarator.name.token, |checker| checker.parameter(it)))
                .collect(),
            result,
            result_io: self.attributes(&of_result).io(syntax.modifiers.words, syntax.annotations),
            attributes: own.iter().map(|attribute| self.function_attribute(attribute)).collect(),
        }
    }

    fn function_attribute(&mut self, attribute: &s::Attribute) -> (Symbol, Box<[Constant]>) {
        let arguments = self.syntax.expr_lists[attribute.arguments].iter();
        let arguments = arguments.filter_map(|&argument| {
            let value = self.value(argument);
            self.expect_constant(value, "an attribute's argument")
        });
        (attribute.name.symbol, arguments.collect())
    }

    fn expect_constant(
        &mut self,
        value: crate::typing::hlsl::value::Value,
        what: &str,
    ) -> Option<Constant> {
        if self.constant_of(value).is_none() && value.ty != Ty::Error {
            self.report_at(self[value].token, problems::expected_constant(what));
        }
        self.constant_of(value)
    }

    fn parameter(
        &mut self,
        s::Parameter { modifiers, ty, declarator }: &'a s::Parameter,
    ) -> Parameter {
        let ty = self.specified_type(*ty).0;
        let ty = self.with_dimensions(ty, &declarator.dimensions);
        let (ty, mut words) = (self.parameter_type(ty), modifiers.words);
        let ty = self.mesh_parameter_type(ty, words);
        if !words.contains(Words::OUT) {
            words |= Words::IN;
        } else if words.contains(Words::CONST) {
            self.report(problems::misplaced_modifier("`const`", "an `out` parameter"));
        }
        let default = declarator.initializer.map(|initializer| {
            let value = self.initializer(initializer, ty);
            self.constant_of(value).map(DefaultArgument::Constant).unwrap_or_else(|| {
                let place = self.tables.surroundings.intern(self.surroundings());
                DefaultArgument::Computed(place, initializer.index())
            })
        });
        let io = self.attributes(&modifiers.attributes).io(words, declarator.annotations);
        Parameter { name: declarator.name.symbol, ty, io, default }
    }

    /// An array of resources may have no size, unless they have counters.
    fn parameter_type(&mut self, ty: Ty) -> Ty {
        let is_table = self.tables.is_resource_table(ty)
            && self.held(self.tables.innermost(ty)) == self.held(ty);
        if is_table { ty } else { self.value_type(ty, "a parameter") }
    }

    /// Whether the typed tree tells this type from all others.
    fn is_distinct(&self, ty: Ty) -> bool {
        match ty {
            Ty::Numeric(component, _) if component != Component::of(component.scalar) => false,
            Ty::Object(_) => false,
            Ty::Numeric(component, shape @ Shape::Matrix(..)) => {
                !shape.is_flat() && component.scalar.is_float()
            }
            Ty::Numeric(_, shape) => shape != Shape::Vector(1),
            Ty::Array(id) => {
                self.tables.arrays[id].patch.is_none()
                    && self.is_distinct(self.tables.arrays[id].element)
            }
            _ => true,
        }
    }

    /// Link tells overloads apart by the tree's types, so those that are alike there go in the name.
    pub(in crate::typing::hlsl) fn signature(&self, function: &Function) -> Id<Signature> {
        let is_entry = matches!(self.context.task, Task::Part { is_entry: true, .. })
            && function.deferred.is_none();
        let mut name = format!("{}{}", if is_entry { "@" } else { "" }, self.text(function.name));
        for (at, parameter) in
            function.parameters.iter().enumerate().filter(|it| !self.is_distinct(it.1.ty))
        {
            name += &format!(".{at}{}", self.show(parameter.ty));
        }
        if let Some(rank @ 1..Candidate::PLAIN) = function.deferred.as_ref().map(|it| it.rank) {
            name += &format!(".{rank}");
        }
        if function.is_conversion {
            name += &format!(".{}", self.show(function.result));
        }
        let this = function.this.map(|ty| (ty, Words::DIRECTION));
        let parameters =
            this.into_iter().chain(function.parameters.iter().map(|it| (it.ty, it.io.words)));
        let parameter = |(ty, words)| tree::Parameter {
            ty: self.held(ty),
            qualifiers: Qualifiers {
                flags: parameter_flags(words),
                precision: self.precision(ty),
                ..Qualifiers::default()
            },
        };
        self.declarations.signatures.intern(Signature {
            name: self.symbol(&name),
            parameters: parameters.map(parameter).collect(),
            result: self.held(function.result),
            result_precision: self.precision(function.result),
            instruction: None,
        })
    }
}
