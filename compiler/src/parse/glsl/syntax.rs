//! GLSL's declarations and types, and its names for the common parts of the tree.

use crate::base::{Id, List, Symbol, TokenIndex};
use crate::glsl::Gate;
use crate::glsl::qualifiers::{QualifierWord, SpirvWord};
use crate::parse::syntax as common;
use crate::types::{GenericKind, Scalar, Type};

pub use common::{Attribute, Jump, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glsl;

impl common::Grammar for Glsl {
    type Declaration = Declaration;
    type Type = TypeSpecifier;
    type Own = !;
    type State = ();
    const HAS_EXTENSIONS: bool = true;
}

pub type Syntax = common::Syntax<Glsl>;
pub type Expr = common::Expr<Glsl>;
pub type ExprKind = common::ExprKind<Glsl>;
pub type ExprId = Id<Expr>;
pub type Stmt = common::Stmt<Glsl>;
pub type StmtKind = common::StmtKind<Glsl>;
pub type StmtId = Id<Stmt>;
pub type TypeId = Id<TypeSpecifier>;
pub type Dimensions = common::Dimensions<Glsl>;

#[derive(Debug, PartialEq)]
pub enum Declaration {
    /// `const float a = 1, b[2];`. A lone `struct S {..};` has no declarators.
    Variables(Variables),
    Block(Block),
    Function(Function),
    /// `precision highp float;`, whose qualifiers are the precision alone.
    Precision {
        qualifiers: Vec<Qualifier>,
        ty: TypeId,
        token: TokenIndex,
    },
    /// Qualifiers with no type: `layout(std430) buffer;`, `invariant a, b;`, and the forward
    /// declaration `layout(buffer_reference) buffer Node;`.
    Qualify {
        qualifiers: Vec<Qualifier>,
        names: Vec<Name>,
    },
    /// A declaration that could not be parsed. Using its names is no further error.
    Broken(Vec<Name>),
}

/// Variables, or one line of the members of a struct or block.
#[derive(Debug, PartialEq)]
pub struct Variables {
    pub qualifiers: Vec<Qualifier>,
    pub ty: TypeId,
    pub declarators: smallvec::SmallVec<Declarator, 1>,
}

#[derive(Debug, PartialEq)]
pub struct Declarator {
    pub name: Name,
    pub dimensions: Dimensions,
    pub initializer: Option<ExprId>,
}

#[derive(Debug, PartialEq)]
pub struct Block {
    pub qualifiers: Vec<Qualifier>,
    pub name: Name,
    pub members: Vec<BlockMember>,
    pub instance: Option<Declarator>,
}

#[derive(Debug, PartialEq)]
pub enum BlockMember {
    Variables(Variables),
    /// A buffer inside a heap block, of `GL_EXT_structured_descriptor_heap`. Its name may be empty.
    Block(Block),
}

#[derive(Debug, PartialEq)]
pub struct Function {
    /// Those before the return type and those after the parameters.
    pub attributes: Vec<Attribute>,
    pub qualifiers: Vec<Qualifier>,
    pub result: TypeId,
    pub name: Name,
    /// Empty for `(void)`.
    pub parameters: Vec<Parameter>,
    /// Ends in `...`.
    pub variadic: bool,
    /// A [`StmtKind::Block`].
    pub body: Option<StmtId>,
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub qualifiers: Vec<Qualifier>,
    pub ty: TypeId,
    pub name: Option<Name>,
    pub dimensions: Dimensions,
}

#[derive(Debug, PartialEq)]
pub struct TypeSpecifier {
    pub base: BaseType,
    pub dimensions: Dimensions,
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum BaseType {
    Error,
    /// A keyword, with the gate that using it as a type must pass.
    Builtin(Type, &'static Gate),
    Named(Symbol),
    Struct {
        name: Option<Name>,
        members: Vec<Variables>,
    },
    /// `coopmat<float, scope, 16, 16, use>`. For `fcoopmatNV` and its kin, `family` is `F32`, `I32`
    /// or `U32`, and the first argument is the width in bits.
    Generic {
        kind: GenericKind,
        family: Option<Scalar>,
        gate: &'static Gate,
        arguments: Vec<Argument>,
    },
    /// `spirv_type(...)`.
    Spirv(Vec<Argument>),
}

#[derive(Debug, PartialEq)]
pub struct Qualifier {
    pub kind: QualifierKind,
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum QualifierKind {
    /// A keyword, with the gate that using it must pass.
    Word(QualifierWord, &'static Gate),
    /// One `layout(...)`. A keyword such as `shared` is a name here.
    Layout(Vec<(Name, Option<ExprId>)>),
    Spirv(SpirvWord, Vec<Argument>),
}

/// An argument of a generic type or of a `spirv_...` qualifier.
#[derive(Debug, PartialEq)]
pub enum Argument {
    /// A lone name is an expression, even if it names a struct.
    Expr(ExprId),
    Type(TypeId),
    /// `spirv_id x`.
    Id(ExprId),
    /// `id = 4` or `extensions = ["a", "b"]`.
    Named(Name, List),
}
