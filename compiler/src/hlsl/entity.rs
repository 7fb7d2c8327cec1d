//! What a name can mean in HLSL. Entities are interned by content, so a user of a name depends on
//! what it means and not on the text that declared it.

use super::Tables;
pub use super::io::Io;
use super::template::{Deferred, Surroundings, Template};
use super::types::Ty;
use super::words::Words;
use crate::base::{Id, Symbol};
use crate::tree::{Binding, Signature, Variable};
use crate::types::Constant;

/// The name under which the block of loose uniforms, as it stands so far, is in scope.
pub const GLOBALS: &str = "$Global";

/// The name under which each `using namespace` is in scope.
pub const DIRECTIVES: &str = "using namespace";

/// The name under which a definition asks things of its unit: to follow [`Entity::Leads`], or to
/// define an [`Entity::Initial`] or a function that a template gave.
pub const REQUESTS: &str = "template<>";

/// What the name of an overloaded operator starts with, and the name of a conversion.
pub const OPERATOR: &str = "operator";
pub const CONVERSION: &str = "operator cast";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Variable {
        ty: Ty,
        variable: Id<Variable>,
        counter: Option<Id<Variable>>,
    },
    /// A member of a `cbuffer`, of a `tbuffer` or of the block of loose uniforms.
    Member {
        ty: Ty,
        block: Id<Variable>,
        index: u32,
    },
    /// A uniform struct or array whose parts are resources of their own.
    Bundle {
        ty: Ty,
        parts: Box<[Id<Entity>]>,
    },
    /// A member of a buffer that Vulkan cannot have, with the member that is at fault.
    Misplaced(Symbol),
    Constant(Ty, Constant),
    /// With the order of matrices that a `typedef` gives it.
    Type(Ty, Words),
    Function(Function),
    Template(Template),
    Leads(Vec<Lead>),
    /// The constant that a static member starts with, which its declaration did not give.
    Initial(Ty, Id<Variable>, Constant),
    /// With its path, which ends in `::`.
    Namespace(Symbol),
    /// `using namespace`, with the path where it stands and the one that it names.
    Directive {
        scope: Symbol,
        target: Symbol,
    },
}

/// A definition that sees one name sees others too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lead {
    /// None for every definition.
    pub from: Option<Symbol>,
    pub to: Vec<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// With its namespaces and its struct.
    pub name: Symbol,
    pub signature: Id<Signature>,
    /// The struct of a method that is not static. The signature takes it first.
    pub this: Option<Ty>,
    pub is_member: bool,
    pub is_conversion: bool,
    /// Only if a template gave it.
    pub deferred: Option<Deferred>,
    pub parameters: Box<[Parameter]>,
    pub result: Ty,
    pub result_io: Io,
    pub attributes: Box<[(Symbol, Box<[Constant]>)]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: Symbol,
    pub ty: Ty,
    /// Its words have `IN`, `OUT` or both.
    pub io: Io,
    pub default: Option<DefaultArgument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefaultArgument {
    Constant(Constant),
    /// The index of an expression, which each call evaluates.
    Computed(Id<Surroundings>, usize),
}

impl Function {
    pub fn has_parameters_of(&self, other: &Function) -> bool {
        self.parameters.iter().map(|it| it.ty).eq(other.parameters.iter().map(|it| it.ty))
    }

    /// Whether another of its name is the same function. Conversions differ only in their results.
    pub fn is_declared_by(&self, other: &Function) -> bool {
        self.has_parameters_of(other) && (!self.is_conversion || self.result == other.result)
    }

    /// Whether a call of one is a call of the other, given that their parameters have the same types.
    pub fn agrees_with(&self, other: &Function) -> bool {
        let direction = |it: &Parameter| it.io.words & Words::DIRECTION;
        self.result == other.result
            && self.parameters.iter().map(direction).eq(other.parameters.iter().map(direction))
    }

    /// Takes over what only an earlier declaration says, and how callers have seen it.
    pub fn continue_from(&mut self, earlier: &Function) {
        (self.this, self.signature) = (earlier.this, earlier.signature);
        for (own, first) in self.parameters.iter_mut().zip(&earlier.parameters) {
            own.default = own.default.or(first.default);
            own.io.words.set(Words::CONST, first.io.words.contains(Words::CONST));
        }
        if self.deferred.as_ref().is_some_and(|it| !it.has_body) {
            self.deferred.clone_from(&earlier.deferred);
        }
    }
}

impl Tables {
    pub fn entity(&self, binding: Binding) -> Option<&Entity> {
        if let Binding::Entity(index) = binding {
            Some(&self.entities[Id::new(index as usize)])
        } else {
            None
        }
    }
}
