//! Templates and their instances.
//!
//! A template is not typed where it stands. Its entity says where its text is and what surrounds
//! that, and each definition that uses it reads the text again with the arguments in place.

use super::Tables;
use super::entity::Entity;
use super::types::Ty;
use super::words::Words;
use crate::base::{Id, Symbol, Symbols};
use crate::tree::{Binding, Signature};
use crate::types::Constant;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// With the modifiers that are written before it.
    Type(Ty, Words),
    Value(Ty, Constant),
}

/// What the parser is told: the names that it must tell from others, without their paths.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Known {
    pub types: Vec<Symbol>,
    pub templates: Vec<Symbol>,
    /// The path of the namespace that is open.
    pub namespace: Option<Symbol>,
}

impl Known {
    pub fn is_empty(&self) -> bool {
        self.types.is_empty() && self.templates.is_empty() && self.namespace.is_none()
    }
}

/// The key of a syntax tree: an item, and what its parser was told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub item: salsa::Id,
    pub known: Option<Id<Known>>,
}

/// Where code stands, for it to be typed from elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surroundings {
    pub origin: Origin,
    pub part: u32,
    /// The namespaces and structs around it, each followed by `::`.
    pub path: Symbol,
    /// The parameters of the templates around it, and the types and constants of a function.
    pub names: Vec<(Symbol, Binding)>,
    /// The innermost instance of a struct template around it.
    pub within: Option<Id<Instance>>,
    /// The functions that were declared before it. None while it is typed where it stands.
    pub functions: Option<Arc<[Id<Signature>]>>,
    pub row_major: bool,
}

/// A template, or a method that is typed only once it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Template {
    /// With its path.
    pub name: Symbol,
    pub declaration: usize,
    pub surroundings: Id<Surroundings>,
}

/// A template of a struct, a type or a variable, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub template: Symbol,
    pub arguments: Box<[Argument]>,
    /// The two together.
    pub name: Symbol,
    /// The instance that the template is a member of.
    pub outer: Option<Id<Instance>>,
}

/// Where the body of a function that a template gave is found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Deferred {
    /// The declaration is the function's, and the surroundings have the arguments.
    pub template: Template,
    pub arguments: Box<[Argument]>,
    pub has_body: bool,
    /// How specific its template is. Two templates may give functions that differ in nothing else.
    pub rank: usize,
}

impl Tables {
    /// The names that code needs for where it stands, without spelling them.
    pub fn needed_in(&self, symbols: &Symbols, place: &Surroundings) -> Vec<Symbol> {
        let owner = symbols[place.path].strip_suffix("::").map(|key| symbols.intern(key));
        let types = place.names.iter().filter_map(|it| match self.entity(it.1)? {
            &Entity::Type(ty, _) => self.completion(ty),
            _ => None,
        });
        owner
            .into_iter()
            .chain(place.within.map(|id| self.instances[id].template))
            .chain(types)
            .collect()
    }

    /// The name that gives the members of a struct which was only announced.
    pub fn completion(&self, ty: Ty) -> Option<Symbol> {
        let scope = self.as_record(ty).filter(|record| !record.is_complete)?.scope;
        Some(scope.instance.map_or(scope.key, |id| self.instances[id].template))
    }
}
