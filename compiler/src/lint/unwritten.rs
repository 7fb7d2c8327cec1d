//! Finds reads of a local variable that nothing can have written yet.
//!
//! A write to any part of a variable, on any path, counts as a write to all of it.

use super::problems;
use crate::base::{Problem, TokenIndex};
use crate::db::Store;
use crate::tree::{Body, ExprId, ExprKind, LocalId, Signature, Stmt, StmtKind};
use crate::types::Flags;

pub fn reads(store: &Store, signature: &Signature, body: &Body) -> Vec<(TokenIndex, Problem)> {
    let mut walk = Walk {
        store,
        body,
        unwritten: vec![None; body.locals.len()],
        unwritten_count: 0,
        depth: Depth::default(),
        found: Vec::new(),
    };
    for (local, parameter) in body.locals.ids().zip(&signature.parameters) {
        if !parameter.qualifiers.flags.contains(Flags::IN) {
            walk.declare(local);
        }
    }
    walk.statements(&body.statements);
    let doubts = walk.unwritten.iter().flatten().filter_map(|state| state.doubtful_read);
    let reads = walk.found.iter().copied().chain(doubts);
    let problem = |(local, token)| {
        (token, problems::read_before_written(&store.types.symbols[body.locals[local].name]))
    };
    reads.map(problem).collect()
}

/// How many loops and conditions are open.
#[derive(Clone, Copy, Default)]
struct Depth {
    loops: u32,
    branches: u32,
}

#[derive(Clone, Copy)]
struct Unwritten {
    declared_at: Depth,
    /// A read under a condition in a loop. An earlier round may have written the variable, so this
    /// counts only if nothing ever does.
    doubtful_read: Option<(LocalId, TokenIndex)>,
}

struct Walk<'a> {
    store: &'a Store,
    body: &'a Body,
    /// By local.
    unwritten: Vec<Option<Unwritten>>,
    /// While it is zero, as it mostly is, expressions need no visit.
    unwritten_count: usize,
    depth: Depth,
    found: Vec<(LocalId, TokenIndex)>,
}

impl Walk<'_> {
    fn declare(&mut self, local: LocalId) {
        if !self.store.types.contains_opaque(self.body.locals[local].ty) {
            self.unwritten[local.index()] =
                Some(Unwritten { declared_at: self.depth, doubtful_read: None });
            self.unwritten_count += 1;
        }
    }

    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(&statement.kind));
    }

    fn statement(&mut self, statement: &StmtKind) {
        match statement {
            StmtKind::Declare(local, None) => self.declare(*local),
            StmtKind::Expr(id) | StmtKind::Declare(_, Some(id)) | StmtKind::Return(Some(id)) => {
                self.read(*id);
            }
            StmtKind::Block(statements) => self.statements(statements),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.read(*condition);
                self.branch(|walk| {
                    walk.statements(then);
                    walk.statements(otherwise.as_deref().unwrap_or_default());
                });
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.read(*selector);
                self.branch(|walk| cases.iter().for_each(|case| walk.statements(&case.body)));
            }
            StmtKind::Loop { condition, test_first, step, body, .. } => {
                let outside = self.depth;
                // An inner loop may have no rounds in the first round of the outer one.
                self.depth.branches += u32::from(outside.loops > 0);
                self.depth.loops += 1;
                condition.iter().filter(|_| *test_first).for_each(|&test| self.read(test));
                self.statements(body);
                step.iter().chain(condition).for_each(|&id| self.read(id));
                self.depth = outside;
            }
            _ => {}
        }
    }

    fn branch(&mut self, inside: impl FnOnce(&mut Self)) {
        let in_loop = u32::from(self.depth.loops > 0);
        self.depth.branches += in_loop;
        inside(self);
        self.depth.branches -= in_loop;
    }

    fn read(&mut self, id: ExprId) {
        if self.unwritten_count == 0 {
            return;
        }
        match self.body.exprs[id].kind {
            ExprKind::Local(local) => self.read_local(local, self.body.exprs[id].token),
            ExprKind::Length(_) => {}
            ExprKind::Assign { op: None, target, value } => {
                self.read(value);
                self.write(target);
            }
            ExprKind::ShortCircuit(_, test, _) | ExprKind::Conditional(test, ..) => {
                self.read(test);
                let arms = self.body.operands(id);
                self.branch(|walk| arms[1..].iter().for_each(|&arm| walk.read(arm)));
            }
            ExprKind::Call(callee, arguments) => {
                let parameters = &self.store.declarations.signatures[callee].parameters;
                for (&argument, parameter) in self.body.lists[arguments].iter().zip(parameters) {
                    // `inout` is often written where `out` is meant.
                    match parameter.qualifiers.flags.contains(Flags::OUT) {
                        true => self.write(argument),
                        false => self.read(argument),
                    }
                }
            }
            ExprKind::Intrinsic(intrinsic, arguments) if intrinsic.writes_arguments() => {
                self.body.lists[arguments].iter().for_each(|&argument| self.write(argument));
            }
            _ => self.body.operands(id).into_iter().for_each(|operand| self.read(operand)),
        }
    }

    fn read_local(&mut self, local: LocalId, token: TokenIndex) {
        let Some(state) = &mut self.unwritten[local.index()] else { return };
        let Depth { loops, branches } = state.declared_at;
        if self.depth.loops > loops && self.depth.branches > branches {
            state.doubtful_read.get_or_insert((local, token));
        } else {
            self.found.push(state.doubtful_read.unwrap_or((local, token)));
            self.settle(local);
        }
    }

    fn write(&mut self, place: ExprId) {
        let body = self.body;
        for step in body.path(place) {
            match body.exprs[step].kind {
                ExprKind::Index(_, index) => self.read(index),
                ExprKind::Local(local) => self.settle(local),
                _ if body.base(step).is_none() => self.read(step),
                _ => {}
            }
        }
    }

    fn settle(&mut self, local: LocalId) {
        self.unwritten_count -= usize::from(self.unwritten[local.index()].take().is_some());
    }
}
