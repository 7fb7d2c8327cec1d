//! HLSL's declarations and types, and its names for the common parts of the tree.

use crate::base::{Id, List, Symbol, TokenIndex};
use crate::hlsl::template::Known;
use crate::hlsl::words::{Builtin, Words};
use crate::parse::syntax as common;
use crate::types::Scalar;

pub use super::annotation::Annotations;
pub use common::{Attribute, Jump, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hlsl;

impl common::Grammar for Hlsl {
    type Declaration = Declaration;
    type Type = TypeSpecifier;
    type Own = Own;
    type State = super::State;
    const HAS_EXTENSIONS: bool = false;

    fn operands(own: Own) -> (Option<ExprId>, List) {
        match own {
            Own::Call(_, list) => (None, list),
            Own::Method(base, _, list) | Own::Apply(base, list) => (Some(base), list),
            Own::SizeOf(Argument::Value(operand)) => (Some(operand), List::default()),
            _ => (None, List::default()),
        }
    }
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
pub type Dimension = common::Dimension<Hlsl>;
pub type Dimensions = common::Dimensions<Hlsl>;

/// An index into [`Syntax::declarations`].
pub type DeclarationId = usize;

/// One item. A struct in it gives up its methods, which are parts of their own.
#[derive(Debug, PartialEq)]
pub struct Parsed {
    pub syntax: Syntax,
    pub parts: Vec<Part>,
    /// The names that would be read otherwise if they were types, or templates.
    pub ambiguous: Known,
    /// The types and templates that later items may name, and the namespace that it opens for them.
    pub declared: Known,
    /// Those of its types that have the name of a built-in one.
    pub hiding: Vec<Symbol>,
}

/// What is typed on its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub declaration: DeclarationId,
    /// The namespaces and structs around it, each followed by `::`.
    pub path: Symbol,
    /// Its run of [`Syntax::names`], which has each word of a path by itself.
    pub names: std::ops::Range<usize>,
    /// The names that follow a dot.
    pub selected: Vec<Symbol>,
    /// The names of all but the fields in the templates that it declares.
    pub members: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Own {
    /// A number with no suffix.
    Number(Scalar, u64),
    /// A value whose name is a [`BaseType::Path`].
    Path(TypeId),
    /// Likewise, a call.
    Call(TypeId, List),
    /// `a.f<T>()` or `a.Base::f()`.
    Method(ExprId, TypeId, List),
    /// A call of what is no name.
    Apply(ExprId, List),
    SizeOf(Argument),
}

#[derive(Debug, PartialEq)]
pub enum Declaration {
    /// A lone `struct S {..};` has no declarators.
    Variables(Variables),
    /// Also `using A = B;`.
    Typedef(Variables),
    Buffer(Buffer),
    Function(Function),
    Template(Template),
    /// The definition of a member outside its struct or namespace.
    Outside {
        owner: TypeId,
        inner: DeclarationId,
    },
    /// The opening of a namespace, or another name for one.
    Namespace {
        name: Name,
        alias_of: Option<Name>,
    },
    /// `using namespace n;`.
    Directive(Name),
    /// `using n::name;`, with the last word of the path.
    Using(TypeId, Name),
    /// `static_assert`, with its message.
    Assertion(ExprId, Option<ExprId>),
    /// A declaration that could not be parsed. Using its names is no further error.
    Broken(Vec<Name>),
}

#[derive(Debug, PartialEq)]
pub struct Template {
    pub parameters: Vec<TemplateParameter>,
    pub name: Name,
    /// The arguments that a specialization is for.
    pub pattern: Option<Vec<Argument>>,
    pub inner: DeclarationId,
}

#[derive(Debug, PartialEq)]
pub struct TemplateParameter {
    pub name: Name,
    /// None if it is a type itself.
    pub ty: Option<TypeId>,
    pub default: Option<Argument>,
}

/// Of a template or of `sizeof`. A name is read as a type, and typing may find that it is a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Type(Words, TypeId),
    Value(ExprId),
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
    pub declarators: smallvec::SmallVec<Declarator, 1>,
}

#[derive(Debug, PartialEq)]
pub struct Declarator {
    pub name: Name,
    pub dimensions: Dimensions,
    /// Of a bit-field.
    pub width: Option<ExprId>,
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
    /// Its typedefs. Its functions and the buffers in it are parts of their own.
    pub types: Vec<DeclarationId>,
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
    /// It is in a template, or in a struct that is local or has no name, and so is typed only once
    /// it is called.
    pub is_deferred: bool,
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
    /// Only in a cast or an argument.
    pub dimensions: Dimensions,
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum BaseType {
    Error,
    Builtin(Builtin, Vec<Argument>),
    Named(Symbol),
    /// A name with the arguments of templates in it.
    Path(Vec<Segment>),
    Struct(Box<Struct>),
    /// `struct S` with no body, which announces `S` if that is not declared.
    Mention(Name),
    Enum(Box<Enum>),
    /// `auto`.
    Deduced,
    /// `decltype`.
    Of(ExprId),
}

/// The words of a path up to a list of arguments, or to its end.
#[derive(Debug, PartialEq)]
pub struct Segment {
    pub name: Symbol,
    pub arguments: Option<Vec<Argument>>,
}

/// A struct, a class or an interface.
#[derive(Debug, PartialEq)]
pub struct Struct {
    pub name: Name,
    pub bases: Vec<TypeId>,
    /// None in `struct S;`.
    pub members: Option<Vec<DeclarationId>>,
}

#[derive(Debug, PartialEq)]
pub struct Enum {
    pub name: Name,
    pub is_scoped: bool,
    pub underlying: Option<TypeId>,
    pub values: Vec<(Name, Option<ExprId>)>,
}

impl Parsed {
    /// The function that a part declares or defines.
    pub fn function(&self, part: &Part) -> Option<&Function> {
        self.function_at(part.declaration)
    }

    pub fn function_at(&self, declaration: DeclarationId) -> Option<&Function> {
        match &self.syntax.declarations[declaration] {
            Declaration::Function(function) => Some(function),
            _ => None,
        }
    }
}
