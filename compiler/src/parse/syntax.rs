//! The syntax tree of one item: the expressions and statements that the languages have in common.
//! It is flat, holds no positions and knows no declarations: `S(x)` is a call until typing finds
//! that `S` is a struct.

use crate::base::{Arena, Id, List, Lists, Problem, Symbol, TokenIndex};
use crate::glsl::Gate;
use crate::types::{BinaryOp, Scalar, UnaryOp};
use std::fmt::Debug;

/// A language, with the parts of the tree that are its own.
pub trait Grammar: Copy + Debug + Default + PartialEq {
    type Declaration: Debug + PartialEq;
    type Type: Debug + PartialEq;
    /// The kinds of expression that only it has.
    type Own: Copy + Debug + PartialEq;
    /// What its parser keeps besides the position.
    type State: Default;
    /// Whether `#extension` can make keywords of names.
    const HAS_EXTENSIONS: bool;

    /// The expressions that one of its own is made of.
    fn operands(_: Self::Own) -> (Option<ExprId<Self>>, List) {
        (None, List::default())
    }
}

pub type ExprId<G> = Id<Expr<G>>;
pub type StmtId<G> = Id<Stmt<G>>;
pub type TypeId<G> = Id<<G as Grammar>::Type>;

#[derive(Debug, PartialEq)]
pub struct Syntax<G: Grammar> {
    /// In GLSL one, unless the item is empty or broken. HLSL has those in structs here too.
    pub declarations: Vec<G::Declaration>,
    pub exprs: Arena<Expr<G>>,
    pub expr_lists: Lists<ExprId<G>>,
    pub stmts: Arena<Stmt<G>>,
    pub stmt_lists: Lists<StmtId<G>>,
    pub types: Arena<G::Type>,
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
pub struct Expr<G: Grammar> {
    pub kind: ExprKind<G>,
    /// The operator, or the name of the callee or field.
    pub token: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind<G: Grammar> {
    Error,
    Name(Symbol),
    /// In the form of [`crate::types::arithmetic`], rounded to its type. A `float` is not
    /// rounded yet, since it may be on its way to a `double`.
    Literal(Scalar, u64),
    /// With escapes decoded.
    String(Symbol),
    Unary(UnaryOp, ExprId<G>),
    /// `op` is `Add` or `Subtract`.
    Increment {
        op: BinaryOp,
        postfix: bool,
        target: ExprId<G>,
    },
    Binary(BinaryOp, ExprId<G>, ExprId<G>),
    Assign(Option<BinaryOp>, ExprId<G>, ExprId<G>),
    Conditional(ExprId<G>, ExprId<G>, ExprId<G>),
    Comma(ExprId<G>, ExprId<G>),
    Index(ExprId<G>, ExprId<G>),
    Field(ExprId<G>, Symbol),
    /// `a.length()`.
    Method(ExprId<G>, Symbol, List),
    Call(Symbol, List),
    /// A call of a type that is a keyword or has array dimensions.
    Construct(TypeId<G>, List),
    /// `(type) x`, of `GL_NV_explicit_typecast`.
    Cast(TypeId<G>, ExprId<G>),
    /// `nonuniformEXT(x)`.
    NonUniform(ExprId<G>),
    /// `{a, b}`, only as an initialiser.
    Initializers(List),
    Own(G::Own),
}

#[derive(Debug, PartialEq)]
pub struct Stmt<G: Grammar> {
    pub kind: StmtKind<G>,
    /// The first token.
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum StmtKind<G: Grammar> {
    /// A lone semicolon, or what could not be parsed.
    Empty,
    Expr(ExprId<G>),
    Declaration(Box<G::Declaration>),
    /// `end` is the closing brace.
    Block {
        statements: List,
        end: TokenIndex,
    },
    If {
        condition: ExprId<G>,
        then: StmtId<G>,
        otherwise: Option<StmtId<G>>,
    },
    /// The statements have the labels among them.
    Switch {
        selector: ExprId<G>,
        statements: List,
    },
    /// `default` has no value.
    Case(Option<ExprId<G>>),
    /// `for` and `while`. The condition is an `Expr`, or a `Declaration` with an initialiser.
    Loop {
        init: Option<StmtId<G>>,
        condition: Option<StmtId<G>>,
        step: Option<ExprId<G>>,
        body: StmtId<G>,
    },
    DoWhile {
        body: StmtId<G>,
        condition: ExprId<G>,
    },
    Attributed(Box<[Attribute]>, StmtId<G>),
    Return(Option<ExprId<G>>),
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

/// An array's size, with its opening bracket. None is `[]`.
pub type Dimension<G> = (TokenIndex, Option<ExprId<G>>);
/// The outermost first.
pub type Dimensions<G> = Vec<Dimension<G>>;
