//! The syntax tree of one GLSL item. It is flat, holds no positions and knows no declarations:
//! `S(x)` is a call until typing finds that `S` is a struct.

use crate::base::{Arena, Id, List, Lists, Problem, Symbol, TokenIndex};
use crate::glsl::Gate;
use crate::glsl::qualifiers::{QualifierWord, SpirvWord};
use crate::types::{BinaryOp, GenericKind, Scalar, Type, UnaryOp};

pub type ExprId = Id<Expr>;
pub type StmtId = Id<Stmt>;
pub type TypeId = Id<TypeSpecifier>;

#[derive(Debug, Default, PartialEq)]
pub struct Syntax {
    /// One, unless the item is empty or broken.
    pub declarations: Vec<Declaration>,
    pub exprs: Arena<Expr>,
    pub expr_lists: Lists<ExprId>,
    pub stmts: Arena<Stmt>,
    pub stmt_lists: Lists<StmtId>,
    pub types: Arena<TypeSpecifier>,
    /// Each identifier that the item may declare or look up, once: all but those after a dot and
    /// the names of layout qualifiers and attributes.
    pub names: Vec<Symbol>,
    /// Whether its meaning can depend on the stage and the stage's modes: it has a `gl_` name, or
    /// it is not a function and has a qualifier of inputs or outputs or a `spirv_execution_mode`.
    pub sees_stage: bool,
    pub features: Vec<Feature>,
    pub problems: Vec<(TokenIndex, Problem)>,
}

/// Syntax that not every version has, and that leaves no other trace in the tree: a literal's
/// suffix, a string, a cast, a stray semicolon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Feature {
    pub gate: &'static Gate,
    pub phrase: &'static str,
    pub token: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub symbol: Symbol,
    pub token: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    /// The operator, or the name of the callee or field.
    pub token: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    Error,
    Name(Symbol),
    /// In the form of [`crate::types::arithmetic`], rounded to its type.
    Literal(Scalar, u64),
    /// With escapes decoded.
    String(Symbol),
    Unary(UnaryOp, ExprId),
    /// `op` is `Add` or `Subtract`.
    Increment {
        op: BinaryOp,
        postfix: bool,
        target: ExprId,
    },
    Binary(BinaryOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    Index(ExprId, ExprId),
    Field(ExprId, Symbol),
    /// `a.length()`.
    Method(ExprId, Symbol, List),
    Call(Symbol, List),
    /// A call of a type that is a keyword or has array dimensions.
    Construct(TypeId, List),
    /// `(type) x`, of `GL_NV_explicit_typecast`.
    Cast(TypeId, ExprId),
    /// `nonuniformEXT(x)`.
    NonUniform(ExprId),
    /// `{a, b}`, only as an initialiser.
    Initializers(List),
}

#[derive(Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The first token.
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum StmtKind {
    /// A lone semicolon, or what could not be parsed.
    Empty,
    Expr(ExprId),
    Declaration(Box<Declaration>),
    /// `end` is the closing brace.
    Block {
        statements: List,
        end: TokenIndex,
    },
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// The statements have the labels among them.
    Switch {
        selector: ExprId,
        statements: List,
    },
    /// `default` has no value.
    Case(Option<ExprId>),
    /// `for` and `while`. The condition is an `Expr`, or a `Declaration` with an initialiser.
    Loop {
        init: Option<StmtId>,
        condition: Option<StmtId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    Attributed(Box<[Attribute]>, StmtId),
    Return(Option<ExprId>),
    Jump(Jump),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Discard,
    Demote,
    TerminateInvocation,
    TerminateRay,
    IgnoreIntersection,
}

/// One entry of `[[unroll, dependency_length(4)]]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub arguments: List,
}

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
    pub declarators: smallvec::SmallVec<[Declarator; 1]>,
}

#[derive(Debug, PartialEq)]
pub struct Declarator {
    pub name: Name,
    pub dimensions: Dimensions,
    pub initializer: Option<ExprId>,
}

/// Array sizes, outermost first, each with its opening bracket. None is `[]`.
pub type Dimensions = Vec<(TokenIndex, Option<ExprId>)>;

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
