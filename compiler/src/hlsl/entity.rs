//! What a name can mean in HLSL. Entities are interned by content, so a user of a name depends on
//! what it means and not on the text that declared it.

pub use super::io::Io;
use super::types::Ty;
use super::words::Words;
use crate::base::{Id, Symbol};
use crate::tree::{Signature, Variable};
use crate::types::Constant;

/// The name under which the block of loose uniforms, as it stands so far, is in scope.
pub const GLOBALS: &str = "$Global";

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
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// With its namespaces and its struct.
    pub name: Symbol,
    pub signature: Id<Signature>,
    /// The struct of a method that is not static. The signature takes it first.
    pub this: Option<Ty>,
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
    pub default: Option<Constant>,
}

impl Function {
    pub fn has_parameters_of(&self, other: &Function) -> bool {
        self.parameters.iter().map(|it| it.ty).eq(other.parameters.iter().map(|it| it.ty))
    }
}
