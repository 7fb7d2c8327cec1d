//! The arguments of templates, and the names that they give to instances.

use crate::base::Symbol;
use crate::hlsl::entity::Entity;
use crate::hlsl::template::Argument;
use crate::hlsl::types::{Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::value::Value;

/// Each instance can double the length of the next one's name.
const MAX_NAME: usize = 4096;

pub(in crate::typing::hlsl) enum Operand {
    Type(Ty, Words),
    Value(Value),
}

impl<'a> Checker<'a> {
    /// Settles what the parser could not: whether `a[2]` is a type.
    pub(in crate::typing::hlsl) fn type_or_value(&mut self, argument: s::Argument) -> Operand {
        let (words, id) = match argument {
            s::Argument::Value(id) => return Operand::Value(self.expr(id)),
            s::Argument::Type(words, id) => (words, id),
        };
        let s::TypeSpecifier { base, dimensions, token } = &self.syntax.types[id];
        if !matches!(base, s::BaseType::Named(_) | s::BaseType::Path(_)) {
            let (ty, order) = self.specified_type(id);
            return Operand::Type(ty, words | order);
        }
        self.at(*token, |checker| {
            let found = checker.find_declared(id);
            if found.bindings.first().is_some_and(|&it| checker.as_type(it).is_some()) {
                let (ty, order) = checker.found_type(&found);
                return Operand::Type(checker.with_dimensions(ty, dimensions), words | order);
            }
            let whole = checker.found_value(&found);
            Operand::Value(dimensions.iter().fold(whole, |whole, &(_, index)| match index {
                Some(index) => checker.subscript(whole, index),
                None => checker.misnamed(&found, "a type"),
            }))
        })
    }

    fn template_argument(&mut self, argument: s::Argument) -> Option<Argument> {
        match self.type_or_value(argument) {
            Operand::Type(Ty::Error, _) | Operand::Value(Value { ty: Ty::Error, .. }) => None,
            Operand::Type(ty, words) => Some(Argument::Type(ty, words)),
            Operand::Value(value) => self.value_argument(value),
        }
    }

    fn value_argument(&mut self, value: Value) -> Option<Argument> {
        let is_known = |&it: &_| {
            self.types.components(it).is_some() && value.ty.shape() == Some(Shape::Scalar)
        };
        let constant = self.constant_of(value).filter(is_known);
        if constant.is_none() && value.ty != Ty::Error {
            self.report(problems::expected_constant("a template's argument that is no type"));
        }
        Some(Argument::Value(value.ty, constant?))
    }

    /// None if any has an error.
    pub(in crate::typing::hlsl) fn template_arguments(
        &mut self,
        list: &[s::Argument],
    ) -> Option<Vec<Argument>> {
        list.iter().map(|&argument| self.template_argument(argument)).collect()
    }

    /// Gives each parameter its argument, or else its default, and brings it into scope.
    pub(super) fn bind_parameters(
        &mut self,
        parameters: &'a [s::TemplateParameter],
        given: impl IntoIterator<Item = Option<Argument>>,
    ) -> Option<Vec<Argument>> {
        let (mut given, mut arguments) = (given.into_iter(), Vec::new());
        for parameter in parameters {
            let argument =
                given.next().flatten().or_else(|| self.template_argument(parameter.default?))?;
            let (argument, entity) = match (argument, parameter.ty) {
                (Argument::Type(ty, _), None) => {
                    (Argument::Type(ty, Words::empty()), Entity::Type(ty, Words::empty()))
                }
                (Argument::Value(from, constant), Some(ty)) => {
                    let (ty, value) = (self.specified_type(ty).0, self.constant(from, constant));
                    let value = self.coerce(value, ty);
                    (self.value_argument(value)?, Entity::Constant(ty, self.constant_of(value)?))
                }
                _ => return None,
            };
            self.here.names.push((parameter.name.symbol, self.intern(entity)));
            arguments.push(argument);
        }
        given.next().is_none().then_some(arguments)
    }

    pub(super) fn is_same_argument(&self, a: Argument, b: Argument) -> bool {
        match (a, b) {
            (Argument::Type(a, _), Argument::Type(b, _)) => self.tables.is_same(a, b),
            (Argument::Value(_, a), Argument::Value(_, b)) => {
                self.types.components(a) == self.types.components(b)
            }
            _ => false,
        }
    }

    /// Whether `all` starts with `first`.
    pub(super) fn starts_with_arguments(&self, all: &[Argument], first: &[Argument]) -> bool {
        first.len() <= all.len()
            && all.iter().zip(first).all(|(&a, &b)| self.is_same_argument(a, b))
    }

    /// It has no `::` between its brackets, so that it can be part of a path.
    pub(super) fn instance_name(
        &mut self,
        template: Symbol,
        arguments: &[Argument],
    ) -> Option<Symbol> {
        let spell = |&argument: &Argument| match argument {
            Argument::Type(ty, _) => match self.tables.scope_of(ty) {
                Some(scope) => self.text(scope.key).to_owned(),
                None => self.show(ty).to_string(),
            },
            Argument::Value(_, constant) => {
                self.types.components(constant).map_or(0, |bits| bits[0] as i64).to_string()
            }
        };
        let list = arguments.iter().map(spell).collect::<Vec<_>>().join(",").replace("::", ".");
        if list.len() > MAX_NAME {
            self.exhaust();
            return None;
        }
        Some(self.symbol(&format!("{}<{list}>", self.text(template))))
    }
}
