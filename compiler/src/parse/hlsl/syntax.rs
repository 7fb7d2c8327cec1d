//! HLSL's declarations and types, and its names for the common parts of the tree.

use crate::base::{Id, List, Symbol, TokenIndex};
use crate::hlsl::words::{Builtin, Words};
use crate::parse::syntax as common;

pub use super::annotation::Annotations;
pub use common::{Attribute, Jump, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hlsl;

impl common::Grammar for Hlsl {
    type Declaration = Declaration;
    type Type = TypeSpecifier;
    type State = super::State;
    const HAS_EXTENSIONS: bool = false;
}

/// A name with `::` in it is one symbol.
pub type Syntax = common::Syntax<Hlsl>;
pub type Expr = common::Expr<Hlsl>;
pub type ExprKind = common::ExprKind<Hlsl>;
pub type ExprId = Id<Expr>;
pub type Stmt = common::Stmt<Hlsl>;
pub type StmtKind = common::StmtKind<Hlsl>;
pub type StmtId = Id<Stmt>;
pub type TypeId = Id<TypeSpecifier>;
pub type Dimensions = common::Dimensions<Hlsl>;

/// One item. A namespace is taken apart into its members, and a struct gives up its methods.
#[derive(Debug, PartialEq)]
pub struct Parsed {
    pub syntax: Syntax,
    pub parts: Vec<Part>,
    /// The names that were taken for values in `(name) - x`, which is a cast if they are types.
    pub ambiguous: Vec<Symbol>,
}

/// What is typed on its own.
#[derive(Debug, PartialEq)]
pub struct Part {
    pub kind: PartKind,
    /// The namespaces and the struct around it, each followed by `::`.
    pub path: Symbol,
    /// Its run of [`Syntax::names`]. That has each name under every path that may hold it, and a
    /// method's after a dot.
    pub names: std::ops::Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartKind {
    Declaration(usize),
    /// The body of a method, by its index in a struct.
    Method(TypeId, usize),
}

#[derive(Debug, PartialEq)]
pub enum Declaration {
    /// A lone `struct S {..};` has no declarators.
    Variables(Variables),
    Typedef(Variables),
    Buffer(Buffer),
    Function(Function),
    /// A declaration that could not be parsed. Using its names is no further error.
    Broken(Vec<Name>),
}

/// What stands before a type. An entry of `layout(...)` is an attribute named `layout::entry`.
#[derive(Debug, Default, PartialEq)]
pub struct Modifiers {
    pub words: Words,
    pub attributes: Vec<Attribute>,
}

#[derive(Debug, PartialEq)]
pub struct Variables {
    pub modifiers: Modifiers,
    pub ty: TypeId,
    pub declarators: smallvec::SmallVec<[Declarator; 1]>,
}

#[derive(Debug, PartialEq)]
pub struct Declarator {
    pub name: Name,
    pub dimensions: Dimensions,
    pub annotations: Annotations,
    pub initializer: Option<ExprId>,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Debug, PartialEq)]
pub struct Buffer {
    pub modifiers: Modifiers,
    pub is_texture: bool,
    pub name: Name,
    pub annotations: Annotations,
    pub members: Vec<Variables>,
    /// As in GLSL, which glslang allows.
    pub instance: Option<Name>,
}

#[derive(Debug, PartialEq)]
pub struct Function {
    pub modifiers: Modifiers,
    pub result: TypeId,
    /// Without its path.
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub annotations: Annotations,
    pub body: Option<StmtId>,
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub modifiers: Modifiers,
    pub ty: TypeId,
    /// Its initializer is the default argument.
    pub declarator: Declarator,
}

#[derive(Debug, PartialEq)]
pub struct TypeSpecifier {
    pub base: BaseType,
    /// Only in a cast.
    pub dimensions: Dimensions,
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum BaseType {
    Error,
    /// The arguments of a template are a type, and then values.
    Builtin(Builtin, Option<(Words, TypeId)>, List),
    Named(Symbol),
    Struct(Box<Struct>),
}

#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: Name,
    pub members: Vec<Variables>,
    pub methods: Vec<Function>,
}

impl Parsed {
    /// The function that a part declares or defines.
    pub fn function(&self, part: &Part) -> Option<&Function> {
        match part.kind {
            PartKind::Declaration(index) => match &self.syntax.declarations[index] {
                Declaration::Function(function) => Some(function),
                _ => None,
            },
            PartKind::Method(ty, index) => match &self.syntax.types[ty].base {
                BaseType::Struct(owner) => Some(&owner.methods[index]),
                _ => None,
            },
        }
    }
}
