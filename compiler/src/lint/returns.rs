//! Finds a path through a function that returns no value.

use crate::tree::{Body, ExprId, ExprKind, Intrinsic, Signature, Stmt, StmtKind};
use crate::types::{Type, Types};

pub fn lacks_value(types: &Types, signature: &Signature, body: &Body) -> bool {
    signature.result != Type::Void && Flow { types, body }.of(&body.statements).contains(Exits::END)
}

bitflags::bitflags! {
    /// The ways in which control can leave statements and stay in the function.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 2;
        const CONTINUE = 4;
    }
}

struct Flow<'a> {
    types: &'a Types,
    body: &'a Body,
}

impl Flow<'_> {
    fn of(&self, statements: &[Stmt]) -> Exits {
        let mut exits = Exits::END;
        for statement in statements {
            if exits.contains(Exits::END) {
                exits = (exits - Exits::END) | self.of_one(&statement.kind);
            }
        }
        exits
    }

    fn of_one(&self, statement: &StmtKind) -> Exits {
        let ends_if = |ends| if ends { Exits::END } else { Exits::empty() };
        match statement {
            StmtKind::Expr(id) => ends_if(!matches!(
                self.body.exprs[*id].kind,
                ExprKind::Intrinsic(Intrinsic::Abort, _)
            )),
            StmtKind::Declare(..) | StmtKind::Demote => Exits::END,
            StmtKind::Block(statements) => self.of(statements),
            StmtKind::If { condition, then, otherwise, .. } => {
                let otherwise = otherwise.as_deref().unwrap_or_default();
                match self.known(*condition) {
                    Some(true) => self.of(then),
                    Some(false) => self.of(otherwise),
                    None => self.of(then) | self.of(otherwise),
                }
            }
            StmtKind::Switch { cases, .. } => {
                let (mut all, mut last) = (Exits::empty(), Exits::END);
                for case in cases {
                    last = self.of(&case.body);
                    all |= last;
                }
                // With no default, the cases may well cover all values that occur.
                let ends = last.contains(Exits::END) || all.contains(Exits::BREAK);
                ends_if(ends) | (all & Exits::CONTINUE)
            }
            StmtKind::Loop { condition, test_first, body, .. } => {
                let exits = self.of(body);
                let is_tested = *test_first || exits.intersects(Exits::END | Exits::CONTINUE);
                let can_fail = condition.is_some_and(|test| self.known(test) != Some(true));
                ends_if(exits.contains(Exits::BREAK) || (is_tested && can_fail))
            }
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(_) | StmtKind::Discard | StmtKind::Terminate(_) => Exits::empty(),
        }
    }

    fn known(&self, condition: ExprId) -> Option<bool> {
        let ExprKind::Constant(constant) = self.body.exprs[condition].kind else { return None };
        Some(*self.types.components(constant)?.first()? != 0)
    }
}
