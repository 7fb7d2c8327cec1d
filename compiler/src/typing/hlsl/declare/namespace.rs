//! Namespaces, `using`, and members that are defined outside their struct or namespace.

use super::Declared;
use crate::base::Symbol;
use crate::hlsl::entity::{DIRECTIVES, Entity};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::lookup::Found;
use crate::typing::hlsl::problems;

impl<'a> Checker<'a> {
    fn namespace_in(&self, found: &Found) -> Option<Symbol> {
        let path =
            |&it| if let &Entity::Namespace(path) = self.entity(it)? { Some(path) } else { None };
        found.bindings.iter().find_map(path)
    }

    fn named_namespace(&mut self, name: s::Name) -> Option<Symbol> {
        let found = self.find(name.symbol);
        let path = self.namespace_in(&found);
        if path.is_none() {
            self.at(name.token, |checker| checker.misnamed(&found, "a namespace"));
        }
        path
    }

    pub(super) fn namespace(&mut self, name: s::Name, alias_of: Option<s::Name>) {
        let own = self.qualified(name.symbol);
        let path = match alias_of {
            Some(other) => self.named_namespace(other),
            None => Some(self.symbol(&format!("{}::", self.text(own)))),
        };
        let binding = path.map_or(Binding::Error, |path| self.intern(Entity::Namespace(path)));
        if self.globals.all(own).all(|earlier| earlier != binding) {
            self.bind(own, binding);
        }
    }

    /// One in a function holds to the end of the function.
    pub(super) fn directive(&mut self, target: s::Name) {
        let Some(target) = self.named_namespace(target) else { return };
        let scope = self.here.path;
        match self.is_global() {
            _ if self.directives.contains(&(scope, target)) => {}
            true => {
                self.bind(self.symbol(DIRECTIVES), self.intern(Entity::Directive { scope, target }))
            }
            false => self.directives.push((scope, target)),
        }
    }

    pub(super) fn using(&mut self, path: s::TypeId, name: s::Name) {
        let found = self.at(name.token, |checker| checker.find_declared(path));
        if found.bindings.is_empty() {
            self.at(name.token, |checker| checker.undeclared(found.name));
        }
        found.bindings.into_iter().rev().for_each(|it| self.bind(self.qualified(name.symbol), it));
    }

    pub(super) fn outside(&mut self, owner: s::TypeId, inner: s::DeclarationId) {
        self.at(self.syntax.types[owner].token, |checker| {
            let found = checker.find_path(owner);
            let of_type =
                found.bindings.iter().find_map(|&it| checker.tables.scope_of(checker.as_type(it)?));
            match (of_type, checker.namespace_in(&found), &checker.syntax.declarations[inner]) {
                (Some(scope), _, declaration) => {
                    checker.in_path(&format!("{}::", checker.text(scope.key)), |checker| {
                        match declaration {
                            s::Declaration::Variables(it) if !it.declarators.is_empty() => {
                                checker.each_declarator(it, Self::static_member);
                            }
                            _ => checker.declaration(inner),
                        }
                    });
                }
                (_, Some(path), _) => {
                    checker.in_path(checker.text(path), |checker| checker.declaration(inner))
                }
                _ => _ = checker.misnamed(&found, "a struct or a namespace"),
            }
        });
    }

    /// Code before the definition has seen a variable, so there is one even for a constant.
    fn static_member(&mut self, it: &Declared, declarator: &'a s::Declarator) {
        let (name, initializer) = (self.qualified(it.name), declarator.initializer);
        let found = Found { name, bindings: self.globals.all(name).collect(), arguments: None };
        match found.bindings.first().and_then(|&earlier| self.entity(earlier)) {
            Some(&Entity::Variable { ty, variable, .. }) if ty == it.ty => {
                let Some(value) = initializer.map(|id| self.initializer(id, ty)) else { return };
                let Some(constant) = self.constant_of(value) else {
                    return self.initialise(variable, value);
                };
                self.ask_for(Entity::Initial(ty, variable, constant));
                if it.words.contains(Words::CONST) {
                    self.bind(name, self.intern(Entity::Constant(ty, constant)));
                }
            }
            Some(&Entity::Constant(ty, _)) if ty == it.ty && initializer.is_none() => {}
            Some(_) => self.report(problems::redeclared(self.text(name))),
            None => _ = self.misnamed(&found, "a static"),
        }
    }
}
