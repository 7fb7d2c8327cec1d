//! Functions and methods.

use super::flags_of;
use crate::base::{Id, Symbol};
use crate::hlsl::entity::{Entity, Function, Parameter};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::tree::{self, Binding, Signature};
use crate::types::{Constant, Flags, Precision, Qualifiers};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::{Task, problems};

fn parameter_flags(words: Words) -> Flags {
    let mut flags = flags_of(words);
    flags.set(Flags::IN, words.contains(Words::IN));
    flags.set(Flags::OUT, words.contains(Words::OUT));
    flags
}

impl<'a> Checker<'a> {
    pub(in crate::typing::hlsl) fn function(&mut self, syntax: &'a s::Function) {
        self.token = syntax.name.token;
        let (Some(function), Some(body)) = (self.declare_function(syntax), syntax.body) else {
            return;
        };
        self.function = Some(function);
        self.locals.enter();
        function
            .this
            .map(|this| self.new_local(self.symbol("@this"), this, Flags::IN | Flags::OUT));
        for (parameter, s::Parameter { declarator, .. }) in
            function.parameters.iter().zip(&syntax.parameters)
        {
            let flags = parameter_flags(parameter.io.words);
            let local = self.at(declarator.name.token, |checker| {
                checker.new_local(parameter.name, parameter.ty, flags)
            });
            if !self.text(parameter.name).is_empty() {
                self.declare(declarator.name, Binding::Local(local));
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

    /// The struct that the current path ends in.
    fn owner(&self) -> Option<Ty> {
        match self.entity(self.globals.get(self.symbol(self.path.strip_suffix("::")?))?)? {
            &Entity::Type(ty, _) => Some(ty),
            _ => None,
        }
    }

    pub(super) fn declare_function(&mut self, syntax: &'a s::Function) -> Option<&'a Function> {
        let mut function = self.at(syntax.name.token, |checker| checker.function_head(syntax));
        let earlier = self
            .overloads(function.name)
            .into_iter()
            .find(|other| other.has_parameters_of(&function));
        if let Some(earlier) = earlier {
            function.this = earlier.this;
            for (own, first) in function.parameters.iter_mut().zip(&earlier.parameters) {
                own.default = own.default.or(first.default);
            }
        }
        function.signature = self.signature(&function);
        if let Some(earlier) = earlier {
            let directions = |it: &Function| {
                it.parameters.iter().map(|it| it.io.words & Words::DIRECTION).collect::<Vec<_>>()
            };
            if earlier.result != function.result || directions(earlier) != directions(&function) {
                self.report_at(
                    syntax.name.token,
                    problems::conflicting_function(self.text(function.name)),
                );
            }
            // Whether a parameter is `const` decides how it is passed, and callers have seen that.
            let (mine, theirs) = (function.parameters.iter_mut(), earlier.parameters.iter());
            mine.zip(theirs).for_each(|(own, first)| {
                own.io.words.set(Words::CONST, first.io.words.contains(Words::CONST))
            });
            function.signature = earlier.signature;
        }
        self.check_defaults(syntax, &function);
        let (name, binding) = (function.name, self.intern(Entity::Function(function)));
        if self
            .globals
            .get(name)
            .and_then(|it| self.entity(it))
            .is_some_and(|it| !matches!(it, Entity::Function(_)))
        {
            self.report_at(syntax.name.token, problems::redeclared(self.text(name)));
        }
        self.bind(name, binding);
        if self.owner().is_some() {
            self.bind(self.symbol(&format!(".{}", self.text(syntax.name.symbol))), binding);
        }
        if let Entity::Function(function) = self.entity(binding)? { Some(function) } else { None }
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
    fn function_head(&mut self, syntax: &'a s::Function) -> Function {
        let is_own = |attribute: &s::Attribute| !self.text(attribute.name.symbol).contains("::");
        let (own, of_result): (Vec<_>, Vec<_>) =
            syntax.modifiers.attributes.iter().copied().partition(is_own);
        let result = match self.specified_type(syntax.result).0 {
            Ty::Void => Ty::Void,
            ty => self.value_type(ty, "a result"),
        };
        Function {
            name: self.qualified(syntax.name.symbol),
            signature: Id::new(0),
            this: self.owner().filter(|_| !syntax.modifiers.words.contains(Words::STATIC)),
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
        let (ty, mut words) = (self.value_type(ty, "a parameter"), modifiers.words);
        if !words.contains(Words::OUT) {
            words |= Words::IN;
        } else if words.contains(Words::CONST) {
            self.report(problems::misplaced_modifier("`const`", "an `out` parameter"));
        }
        let default = declarator.initializer.and_then(|initializer| {
            let value = self.initializer(initializer, ty);
            self.expect_constant(value, "a default argument")
        });
        let io = self.attributes(&modifiers.attributes).io(words, declarator.annotations);
        Parameter { name: declarator.name.symbol, ty, io, default }
    }

    /// Whether the typed tree tells this type from all others.
    fn is_distinct(&self, ty: Ty) -> bool {
        match ty {
            Ty::Numeric(Component { is_minimum: true, .. }, _) | Ty::Object(_) => false,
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
    fn signature(&self, function: &Function) -> Id<Signature> {
        let is_entry = matches!(self.context.task, Task::Part { is_entry: true, .. });
        let mut name = format!("{}{}", if is_entry { "@" } else { "" }, self.text(function.name));
        for (at, parameter) in
            function.parameters.iter().enumerate().filter(|it| !self.is_distinct(it.1.ty))
        {
            name += &format!(".{at}{}", self.show(parameter.ty));
        }
        let this = function.this.map(|ty| (ty, Words::DIRECTION));
        let parameters =
            this.into_iter().chain(function.parameters.iter().map(|it| (it.ty, it.io.words)));
        let parameter = |(ty, words)| tree::Parameter {
            ty: self.held(ty),
            qualifiers: Qualifiers { flags: parameter_flags(words), ..Qualifiers::default() },
        };
        self.declarations.signatures.intern(Signature {
            name: self.symbol(&name),
            parameters: parameters.map(parameter).collect(),
            result: self.held(function.result),
            result_precision: Precision::None,
            instruction: None,
        })
    }
}
