//! Type specifiers.

use crate::hlsl::entity::Entity;
use crate::hlsl::template::Argument;
use crate::hlsl::types::Ty;
use crate::hlsl::words::{Builtin, Words};
use crate::parse::hlsl::syntax as s;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::lookup::Found;
use crate::typing::hlsl::problems;

impl<'a> Checker<'a> {
    /// The type, and the order of matrices that comes with it.
    pub(in crate::typing::hlsl) fn specified_type(&mut self, id: s::TypeId) -> (Ty, Words) {
        let (specifier, plain) = (&self.syntax.types[id], |ty| (ty, Words::empty()));
        let (ty, order) = self.at(specifier.token, |checker| match specifier.base {
            s::BaseType::Error => plain(Ty::Error),
            s::BaseType::Builtin(builtin, ref arguments) => {
                checker.builtin_instance(builtin, arguments)
            }
            s::BaseType::Named(_) | s::BaseType::Path(_) => {
                let found = checker.find_declared(id);
                checker.found_type(&found)
            }
            s::BaseType::Struct(ref definition) => {
                plain(checker.structure(definition, definition.name))
            }
            s::BaseType::Mention(name) => match checker.find(name.symbol) {
                found if found.bindings.is_empty() => plain(checker.announce(name)),
                found => checker.found_type(&found),
            },
            s::BaseType::Enum(ref definition) => plain(checker.enumeration(definition)),
            s::BaseType::Deduced => plain(checker.fail(problems::misplaced_auto()).ty),
            s::BaseType::Of(operand) => {
                plain(checker.unevaluated(|checker| checker.expr(operand).ty))
            }
        });
        (self.with_dimensions(ty, &specifier.dimensions), order)
    }

    fn builtin_instance(&mut self, builtin: Builtin, arguments: &[s::Argument]) -> (Ty, Words) {
        let Some(arguments) = self.template_arguments(arguments) else {
            return (Ty::Error, Words::empty());
        };
        let order = match arguments[..] {
            [Argument::Type(_, words), ..] => words & Words::ORDER,
            _ => Words::empty(),
        };
        (self.builtin_type(builtin, &arguments), order)
    }

    /// A variable does not hide a type, as in `Light Light;`.
    pub(in crate::typing::hlsl) fn found_type(&mut self, found: &Found) -> (Ty, Words) {
        let as_type = |&it| {
            if let &Entity::Type(ty, order) = self.entity(it)? { Some((ty, order)) } else { None }
        };
        match found.bindings.iter().find_map(as_type) {
            Some((ty, order)) if found.arguments.is_none() => (self.completed(ty), order),
            Some(_) => (self.misnamed(found, "a template").ty, Words::empty()),
            None => (self.misnamed(found, "a type").ty, Words::empty()),
        }
    }

    /// What `auto` stands for.
    pub(super) fn deduced_type(&mut self, declarator: &s::Declarator) -> Ty {
        match declarator.initializer.filter(|_| declarator.dimensions.is_empty()) {
            Some(id) => self.unevaluated(|checker| checker.expr(id).ty),
            None => self
                .at(declarator.name.token, |checker| checker.fail(problems::misplaced_auto()).ty),
        }
    }

    pub(in crate::typing::hlsl) fn with_dimensions(
        &mut self,
        element: Ty,
        dimensions: &s::Dimensions,
    ) -> Ty {
        dimensions.iter().rev().fold(element, |element, &(token, size)| {
            let length = size
                .map(|size| self.integer_constant(size, "an array's size", 1..=i32::MAX.into()));
            let element =
                self.at(token, |checker| checker.value_type(element, "an array's element"));
            if length == Some(None) {
                Ty::Error
            } else {
                self.tables.array(element, length.flatten().map(|it| it as u32))
            }
        })
    }
}
