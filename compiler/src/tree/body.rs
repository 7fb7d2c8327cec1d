//! Typed expressions and statements. Every conversion is explicit and every constant is folded.

use super::{Intrinsic, Signature, Variable};
use crate::base::{Arena, Id, List, Lists, Symbol, TokenIndex};
use crate::spirv::Opcode;
use crate::types::{BinaryOp, Constant, Flags, Operation, Precision, Qualifiers, Type};
use smallvec::SmallVec;

pub type ExprId = Id<Expr>;
pub type LocalId = Id<Local>;

/// The code of a function, or the initialisers of one declaration of globals.
#[derive(Debug, Default, PartialEq)]
pub struct Body {
    /// An operand stands before the expression that uses it.
    pub exprs: Arena<Expr>,
    pub lists: Lists<ExprId>,
    /// The parameters come first.
    pub locals: Arena<Local>,
    pub statements: Vec<Stmt>,
}

impl Body {
    /// The expressions that one is made of, in the order of evaluation.
    pub fn operands(&self, id: ExprId) -> SmallVec<ExprId, 4> {
        use ExprKind::*;
        match self.exprs[id].kind {
            Error | Constant(_) | Local(_) | Global(_) | Function(_) => SmallVec::new(),
            Dereference(a, _)
            | Increment { target: a, .. }
            | Length(a)
            | NonUniform(a)
            | Address(a)
            | Resource(a, _) => SmallVec::from([a]),
            Index(a, b)
            | ShortCircuit(_, a, b)
            | Comma(a, b)
            | Combine(a, b)
            | Assign { target: a, value: b, .. } => SmallVec::from([a, b]),
            Conditional(a, b, c) => SmallVec::from([a, b, c]),
            Operation(_, list) | Call(_, list) | Intrinsic(_, list) => self.lists[list].into(),
        }
    }

    /// What an element, member or swizzle is taken from.
    pub fn base(&self, id: ExprId) -> Option<ExprId> {
        match self.exprs[id].kind {
            ExprKind::Index(base, _) => Some(base),
            ExprKind::Operation(Operation::Extract(_) | Operation::Swizzle(_), base) => {
                Some(self.lists[base][0])
            }
            _ => None,
        }
    }

    /// An expression, and then each [`Body::base`] in turn.
    pub fn path(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |&id| self.base(id))
    }

    /// The end of the [`Body::path`].
    pub fn root(&self, id: ExprId) -> ExprId {
        self.path(id).last().unwrap_or(id)
    }

    /// Every statement, at any depth, in source order.
    pub fn visit_statements<'a>(&'a self, mut visit: impl FnMut(&'a Stmt)) {
        fn walk<'a>(statements: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
            for stmt in statements {
                visit(stmt);
                match &stmt.kind {
                    StmtKind::Block(body) | StmtKind::Loop { body, .. } => walk(body, visit),
                    StmtKind::If { then, otherwise, .. } => {
                        walk(then, visit);
                        walk(otherwise.as_deref().unwrap_or_default(), visit);
                    }
                    StmtKind::Switch { cases, .. } => {
                        cases.iter().for_each(|case| walk(&case.body, visit))
                    }
                    _ => {}
                }
            }
        }
        walk(&self.statements, &mut visit);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// Empty for a parameter with no name.
    pub name: Symbol,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub token: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// The precision of the result. A comparison has that of its operands.
    pub precision: Precision,
    /// Those of the variable and members that a place is reached through. On an operation,
    /// `PRECISE` forbids contraction, and `NONUNIFORM` marks its result.
    pub flags: Flags,
    pub token: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    Error,
    Constant(Constant),
    Local(LocalId),
    Global(Id<Variable>),
    /// The block that a reference points to, and the alignment that the reference promises.
    Dereference(ExprId, u32),
    /// An array element, matrix column or vector component.
    Index(ExprId, ExprId),
    /// `Extract` is a struct's member. It and `Swizzle` are places where their operand is one.
    Operation(Operation, List),
    /// `&&` or `||`, which evaluate the right side only if needed.
    ShortCircuit(BinaryOp, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    Increment {
        op: BinaryOp,
        postfix: bool,
        target: ExprId,
    },
    /// The length of a run-time array or a cooperative matrix.
    Length(ExprId),
    /// An argument for an `out` or `inout` parameter is a place, and may have another component
    /// type than its parameter: lowering converts on the way in and out.
    Call(Id<Signature>, List),
    /// A function passed to an intrinsic.
    Function(Id<Signature>),
    Intrinsic(Intrinsic, List),
    /// Joins a texture and a sampler.
    Combine(ExprId, ExprId),
    /// `nonuniformEXT(x)`.
    NonUniform(ExprId),
    /// A `uint` that stands for a resource, wherever a resource itself cannot be. Legalisation
    /// takes these handles out again.
    Address(ExprId),
    /// The place that a handle stands for, which has the form of this variable.
    Resource(ExprId, Id<Variable>),
}

#[derive(Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub token: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum StmtKind {
    Expr(ExprId),
    /// Where a local's scope starts, with its initial value.
    Declare(LocalId, Option<ExprId>),
    Block(Vec<Stmt>),
    /// `control` is SPIR-V's selection control mask.
    If {
        condition: ExprId,
        then: Vec<Stmt>,
        otherwise: Option<Vec<Stmt>>,
        control: u32,
    },
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
        control: u32,
    },
    Loop {
        condition: Option<ExprId>,
        test_first: bool,
        step: Option<ExprId>,
        body: Vec<Stmt>,
        control: LoopControl,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
    Demote,
    /// Ends the invocation with this instruction.
    Terminate(Opcode),
}

/// The labels that share a run of statements. It falls through to the next.
#[derive(Debug, Default, PartialEq)]
pub struct Case {
    pub values: Vec<u64>,
    pub is_default: bool,
    pub body: Vec<Stmt>,
}

/// The bits of SPIR-V's loop control mask, each with its literal if it has one.
pub type LoopControl = Vec<(u32, Option<u32>)>;
