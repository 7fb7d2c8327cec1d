//! Statements and their scopes.

use super::checker::Checker;
use super::problems;
use crate::base::{List, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::{Gate, Stages};
use crate::options::Stage;
use crate::parse::glsl::syntax::{self as s, Jump};
use crate::spirv::Op;
use crate::tree::{Case, ExprId, ExprKind, Stmt, StmtKind};
use crate::types::{Length, Scalar, Type};
use crate::typing::Subject;
use crate::typing::switch::Cases;

impl<'a> Checker<'a> {
    /// Types a body in the scope of its parameters, and gives the closing brace.
    pub(super) fn function_body(&mut self, body: s::StmtId) -> TokenIndex {
        let defaults = self.out.defaults.clone();
        self.unscoped(body);
        self.out.defaults = defaults;
        self.size_local_arrays();
        let stmt = &self.syntax.stmts[body];
        if let Some(signature) = self.signature
            && !matches!(signature.result, Type::Void | Type::Error)
            && !self.has_returned
            && self.syntax.problems.is_empty()
        {
            self.report(stmt.token, problems::no_return(self.text(signature.name)));
        }
        if let s::StmtKind::Block { end, .. } = stmt.kind { end } else { stmt.token }
    }

    /// A local array with no size is as long as its highest index asks.
    fn size_local_arrays(&mut self) {
        for id in self.out.body.locals.ids() {
            let Some(array) = self.types.as_array(self.out.body.locals[id].ty) else { continue };
            if array.length == Length::Unsized {
                let highest =
                    self.local_indices.iter().filter(|used| used.0 == id).map(|used| used.1).max();
                let length = Length::Fixed(highest.unwrap_or(0).saturating_add(1));
                self.out.body.locals[id].ty = self.types.array(array.element, length);
            }
        }
    }

    /// The statements that `fill` adds.
    fn collect(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.statements);
        fill(self);
        std::mem::replace(&mut self.statements, outer)
    }

    fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let defaults = self.out.defaults.clone();
        self.scopes.enter();
        let result = work(self);
        self.scopes.leave();
        self.out.defaults = defaults;
        result
    }

    fn scoped(&mut self, id: s::StmtId) -> Vec<Stmt> {
        self.in_scope(|checker| checker.collect(|checker| checker.unscoped(id)))
    }

    /// A statement whose braces, if it has any, open no scope.
    fn unscoped(&mut self, id: s::StmtId) {
        let syntax = self.syntax;
        let s::StmtKind::Block { statements, .. } = syntax.stmts[id].kind else {
            return self.statement(id, &[]);
        };
        self.statements.reserve(statements.len());
        for &statement in &syntax.stmt_lists[statements] {
            self.statement(statement, &[]);
        }
    }

    pub(super) fn in_control_flow<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.control_depth += 1;
        let result = work(self);
        self.control_depth -= 1;
        result
    }

    fn statement(&mut self, id: s::StmtId, attributes: &'a [s::Attribute]) {
        let s::Stmt { kind, token } = &self.syntax.stmts[id];
        let token = *token;
        let kind = match *kind {
            s::StmtKind::Empty => return,
            s::StmtKind::Declaration(ref declaration) => return self.declaration(declaration),
            s::StmtKind::Attributed(ref attributes, inner) => {
                return self.statement(inner, attributes);
            }
            s::StmtKind::Case(_) => return self.report(token, problems::misplaced_label()),
            s::StmtKind::Expr(expr) => StmtKind::Expr(self.expr(expr)),
            s::StmtKind::Block { .. } => StmtKind::Block(self.scoped(id)),
            s::StmtKind::If { condition, then, otherwise } => {
                let (control, condition) =
                    (self.selection_control(attributes), self.condition(condition));
                self.in_control_flow(|checker| StmtKind::If {
                    condition,
                    then: checker.scoped(then),
                    otherwise: otherwise.map(|otherwise| checker.scoped(otherwise)),
                    control,
                })
            }
            s::StmtKind::Switch { selector, statements } => {
                self.switch(selector, statements, attributes)
            }
            s::StmtKind::Loop { init, condition, step, body } => {
                StmtKind::Block(self.in_scope(|checker| {
                    checker.collect(|checker| {
                        init.inspect(|&init| checker.statement(init, &[]));
                        let kind = checker.test_first_loop(condition, step, body, attributes);
                        checker.add_statement(kind, token);
                    })
                }))
            }
            s::StmtKind::DoWhile { body, condition } => StmtKind::Loop {
                control: self.loop_control(attributes),
                body: self.in_loop(|checker| checker.scoped(body)),
                condition: Some(self.condition(condition)),
                test_first: false,
                step: None,
            },
            s::StmtKind::Return(value) => self.return_statement(value, token),
            s::StmtKind::Jump(jump) => self.jump(jump, token),
        };
        self.add_statement(kind, token);
    }

    fn in_loop(&mut self, body: impl FnOnce(&mut Self) -> Vec<Stmt>) -> Vec<Stmt> {
        self.loop_depth += 1;
        let body = self.in_control_flow(body);
        self.loop_depth -= 1;
        body
    }

    fn test_first_loop(
        &mut self,
        condition: Option<s::StmtId>,
        step: Option<s::ExprId>,
        body: s::StmtId,
        attributes: &[s::Attribute],
    ) -> StmtKind {
        StmtKind::Loop {
            control: self.loop_control(attributes),
            condition: condition.and_then(|condition| self.loop_condition(condition)),
            step: step.map(|step| self.expr(step)),
            body: self.in_loop(|checker| checker.collect(|checker| checker.unscoped(body))),
            test_first: true,
        }
    }

    /// `while (bool b = ...)` declares `b` before the loop and assigns it at each test.
    fn loop_condition(&mut self, id: s::StmtId) -> Option<ExprId> {
        if let s::StmtKind::Expr(condition) = self.syntax.stmts[id].kind {
            return Some(self.condition(condition));
        }
        self.statement(id, &[]);
        let Stmt { kind: StmtKind::Declare(local, value), token } = self.statements.last_mut()?
        else {
            return None;
        };
        let (local, value, token) = (*local, value.take()?, *token);
        let target = self.use_local(local, token);
        let assignment =
            self.add(ExprKind::Assign { op: None, target, value }, self[target].ty, token);
        Some(self.expect_bool(assignment))
    }

    fn switch(
        &mut self,
        selector: s::ExprId,
        statements: List,
        attributes: &[s::Attribute],
    ) -> StmtKind {
        let control = self.selection_control(attributes);
        let mut selector = self.value(selector);
        match self[selector].ty {
            Type::Scalar(scalar) if scalar.is_integer() && scalar.bits() < 32 => {
                selector =
                    self.convert_component(selector, Scalar::integer(32, scalar.is_signed()));
            }
            Type::Scalar(scalar) if scalar.is_integer() => {}
            Type::Error => {}
            ty => {
                selector =
                    self.fail(self[selector].token, problems::switch_type(self.types.display(ty)))
            }
        }
        self.switch_depth += 1;
        let ty = self[selector].ty;
        let cases = self
            .in_scope(|checker| checker.in_control_flow(|checker| checker.cases(ty, statements)));
        self.switch_depth -= 1;
        StmtKind::Switch { selector, cases, control }
    }

    fn cases(&mut self, ty: Type, statements: List) -> Vec<Case> {
        let syntax = self.syntax;
        let (mut cases, mut open_label) = (Cases::default(), None);
        for (at, &id) in syntax.stmt_lists[statements].iter().enumerate() {
            let token = syntax.stmts[id].token;
            let s::StmtKind::Case(label) = syntax.stmts[id].kind else {
                let body = self.collect(|checker| checker.statement(id, &[]));
                if !cases.extend(body) && at == 0 {
                    self.report(token, problems::statement_before_label());
                }
                open_label = None;
                continue;
            };
            open_label = Some(token);
            cases.open();
            let value = match label {
                Some(label) => match self.case_value(label, ty) {
                    None => continue,
                    value => value,
                },
                None => None,
            };
            if !cases.label(value) {
                self.report(token, problems::duplicate_label());
            }
        }
        if let Some(token) = open_label {
            // Only these versions leave the rule out.
            let is_allowed = matches!(self.dialect.version.number, 310 | 440 | 450);
            self.report(
                token,
                if is_allowed { problems::empty_last_case() } else { problems::trailing_label() },
            );
        }
        cases.finish()
    }

    fn case_value(&mut self, label: s::ExprId, ty: Type) -> Option<u64> {
        let value = self.integer_constant(label, "a `case` label")?;
        Some(crate::types::arithmetic::integer(ty.scalar()?, value as u64))
    }

    fn return_statement(&mut self, value: Option<s::ExprId>, token: TokenIndex) -> StmtKind {
        self.has_returned = true;
        let result = self.signature.map_or(Type::Error, |signature| signature.result);
        let Some(value) = value else {
            if !matches!(result, Type::Void | Type::Error) {
                self.report(token, problems::missing_return_value(self.types.display(result)));
            }
            return StmtKind::Return(None);
        };
        let value = self.value(value);
        if result == Type::Void {
            return StmtKind::Return(Some(self.fail(token, problems::unwanted_return_value())));
        }
        StmtKind::Return(Some(self.coerce_at(value, result, token)))
    }

    fn jump(&mut self, jump: Jump, token: TokenIndex) -> StmtKind {
        const FRAGMENT: Gate = Gate::ALWAYS.only_in(Stages::FRAGMENT);
        const ANY_HIT: Gate =
            Gate::extension(&[EXT_ray_tracing]).only_in(Stages::of(&[Stage::AnyHit]));
        let fragment = |extension| Gate::extension(extension).only_in(Stages::FRAGMENT);
        let (kind, word, gate) = match jump {
            Jump::Break if self.loop_depth + self.switch_depth == 0 => {
                self.report(token, problems::misplaced_jump("break", "a loop or a `switch`"));
                return StmtKind::Break;
            }
            Jump::Continue if self.loop_depth == 0 => {
                self.report(token, problems::misplaced_jump("continue", "a loop"));
                return StmtKind::Continue;
            }
            Jump::Break => return StmtKind::Break,
            Jump::Continue => return StmtKind::Continue,
            Jump::Discard => (StmtKind::Discard, "discard", FRAGMENT),
            Jump::Demote => {
                (StmtKind::Demote, "demote", fragment(&[EXT_demote_to_helper_invocation]))
            }
            Jump::TerminateInvocation => (
                StmtKind::Terminate(Op::TerminateInvocation.into()),
                "terminateInvocation",
                fragment(&[EXT_terminate_invocation]),
            ),
            Jump::TerminateRay => {
                (StmtKind::Terminate(Op::TerminateRayKHR.into()), "terminateRayEXT", ANY_HIT)
            }
            Jump::IgnoreIntersection => (
                StmtKind::Terminate(Op::IgnoreIntersectionKHR.into()),
                "ignoreIntersectionEXT",
                ANY_HIT,
            ),
        };
        self.require(gate, Subject::Word(word), token);
        kind
    }
}
