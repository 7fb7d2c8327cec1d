//! Statements and their scopes.

use super::checker::Checker;
use super::problems;
use super::value::Value;
use crate::base::{List, Symbol};
use crate::hlsl::types::Ty;
use crate::options::{HlslVersion, Stage};
use crate::parse::hlsl::syntax::{self as s, Jump};
use crate::tree::{Binding, ExprId, Stmt, StmtKind};
use crate::types::{Type, arithmetic};
use crate::typing::switch::Cases;

/// The attributes of selections and loops, each with its bit of SPIR-V's control mask.
const SELECTION_HINTS: &[(&str, u32)] =
    &[("flatten", 1), ("branch", 2), ("forcecase", 2), ("call", 2)];
const LOOP_HINTS: &[(&str, u32)] =
    &[("unroll", 1), ("loop", 2), ("fastopt", 2), ("allow_uav_condition", 0)];

impl<'a> Checker<'a> {
    fn in_scope(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        self.locals.enter();
        let statements = self.collect(fill);
        self.locals.leave();
        statements
    }

    fn scoped(&mut self, id: s::StmtId) -> Vec<Stmt> {
        self.in_scope(|checker| checker.unscoped(id))
    }

    /// A statement whose braces, if it has any, open no scope.
    pub fn unscoped(&mut self, id: s::StmtId) {
        let syntax = self.syntax;
        match syntax.stmts[id].kind {
            s::StmtKind::Block { statements, .. } => {
                self.statements.reserve(statements.len());
                syntax.stmt_lists[statements].iter().for_each(|&inner| self.statement(inner, &[]));
            }
            _ => self.statement(id, &[]),
        }
    }

    fn statement(&mut self, id: s::StmtId, attributes: &'a [s::Attribute]) {
        let s::Stmt { kind, token } = &self.syntax.stmts[id];
        self.at(*token, |checker| {
            if let Some(kind) = checker.statement_kind(id, kind, attributes) {
                checker.add_statement(kind);
            }
        });
    }

    fn statement_kind(
        &mut self,
        id: s::StmtId,
        kind: &'a s::StmtKind,
        attributes: &'a [s::Attribute],
    ) -> Option<StmtKind> {
        match *kind {
            s::StmtKind::Empty => {}
            s::StmtKind::Declaration(ref declaration) => self.local_declaration(declaration),
            s::StmtKind::Attributed(ref attributes, inner) => self.statement(inner, attributes),
            s::StmtKind::Case(_) => self.report(problems::misplaced_label()),
            s::StmtKind::Expr(expr) => return Some(StmtKind::Expr(self.value(expr).id)),
            s::StmtKind::Block { .. } => return Some(StmtKind::Block(self.scoped(id))),
            s::StmtKind::If { condition, then, otherwise } => {
                return Some(StmtKind::If {
                    control: self.hint(attributes, SELECTION_HINTS),
                    condition: self.condition(condition),
                    then: self.scoped(then),
                    otherwise: otherwise.map(|otherwise| self.scoped(otherwise)),
                });
            }
            s::StmtKind::Switch { selector, statements } => {
                return Some(self.switch(selector, statements, attributes));
            }
            s::StmtKind::Loop { init, condition, step, body } => {
                let mut declared = Vec::new();
                let block = self.in_scope(|checker| {
                    init.inspect(|&init| declared = checker.loop_start(init));
                    let condition =
                        condition.and_then(|condition| checker.loop_condition(condition));
                    let step = step.map(|step| checker.value(step).id);
                    let (control, body) = (checker.loop_hint(attributes), checker.loop_body(body));
                    checker.add_statement(StmtKind::Loop {
                        condition,
                        test_first: true,
                        step,
                        body,
                        control,
                    });
                });
                for (name, binding) in declared {
                    self.locals.add(name, binding);
                    self.loop_variables.push(binding);
                }
                return Some(StmtKind::Block(block));
            }
            s::StmtKind::DoWhile { body, condition } => {
                let (control, body) = (self.loop_hint(attributes), self.loop_body(body));
                let condition = Some(self.condition(condition));
                return Some(StmtKind::Loop {
                    condition,
                    test_first: false,
                    step: None,
                    body,
                    control,
                });
            }
            s::StmtKind::Return(value) => return Some(self.return_statement(value)),
            s::StmtKind::Jump(jump) => return Some(self.jump(jump)),
        }
        None
    }

    /// Of two hints, the later holds.
    fn hint(&mut self, attributes: &[s::Attribute], hints: &[(&str, u32)]) -> u32 {
        let mut mask = 0;
        for s::Attribute { name, .. } in attributes {
            match hints.iter().find(|hint| hint.0.eq_ignore_ascii_case(self.text(name.symbol))) {
                Some(&(_, 0)) => {}
                Some(&(_, bit)) => mask = bit,
                None => {
                    self.report_at(name.token, problems::ignored_attribute(self.text(name.symbol)))
                }
            }
        }
        mask
    }

    fn loop_hint(&mut self, attributes: &[s::Attribute]) -> crate::tree::LoopControl {
        Some((self.hint(attributes, LOOP_HINTS), None))
            .filter(|hint| hint.0 != 0)
            .into_iter()
            .collect()
    }

    /// Gives the variables that outlive the loop, as they do in DXC before HLSL 2021.
    fn loop_start(&mut self, init: s::StmtId) -> Vec<(Symbol, Binding)> {
        let lasts = !self.follows_glslang() && !self.has_version(HlslVersion::V2021);
        let outer = lasts.then(|| self.locals.names().count());
        self.statement(init, &[]);
        let Some(outer) = outer else { return Vec::new() };
        self.locals
            .names()
            .skip(outer)
            .filter_map(|name| Some((name, self.locals.get(name)?)))
            .collect()
    }

    fn loop_body(&mut self, body: s::StmtId) -> Vec<Stmt> {
        self.loop_depth += 1;
        let body = self.scoped(body);
        self.loop_depth -= 1;
        body
    }

    fn condition(&mut self, id: s::ExprId) -> ExprId {
        let value = self.value(id);
        self.at(self[value].token, |checker| checker.truth(value)).id
    }

    /// `while (T x = ...)` declares `x` before the loop and assigns it at each test.
    fn loop_condition(&mut self, id: s::StmtId) -> Option<ExprId> {
        let name = match &self.syntax.stmts[id].kind {
            &s::StmtKind::Expr(condition) => return Some(self.condition(condition)),
            s::StmtKind::Declaration(it) if let s::Declaration::Variables(list) = &**it => {
                list.declarators.first()?.name
            }
            _ => return None,
        };
        let mut statements = self.collect(|checker| checker.statement(id, &[]));
        let found = self.find(name.symbol);
        let mut variable = self.found_value(&found);
        if let [Stmt { kind: StmtKind::Declare(_, value), .. }] = &mut statements[..]
            && let Some(id) = value.take()
        {
            variable = self.store(variable, Value { id, ..variable });
        }
        self.statements.extend(statements);
        Some(self.truth(variable).id)
    }

    fn switch(
        &mut self,
        selector: s::ExprId,
        statements: List,
        attributes: &[s::Attribute],
    ) -> StmtKind {
        let (control, selector) = (self.hint(attributes, SELECTION_HINTS), self.value(selector));
        let is_wide = selector
            .ty
            .component()
            .is_some_and(|it| it.scalar.is_integer() && it.scalar.bits() == 64);
        let selector =
            if is_wide && self[selector].ty.is_scalar() { selector } else { self.index(selector) };
        let mut cases = Cases::default();
        self.switch_depth += 1;
        self.locals.enter();
        self.cases(statements, self[selector].ty, &mut cases);
        self.locals.leave();
        self.switch_depth -= 1;
        StmtKind::Switch { selector: selector.id, cases: cases.finish(), control }
    }

    /// Whether a label stands in it, in nothing but braces.
    fn has_label(&self, id: s::StmtId) -> bool {
        match self.syntax.stmts[id].kind {
            s::StmtKind::Block { statements, .. } => {
                self.syntax.stmt_lists[statements].iter().any(|&it| self.has_label(it))
            }
            ref kind => matches!(kind, s::StmtKind::Case(_)),
        }
    }

    fn cases(&mut self, statements: List, ty: Type, cases: &mut Cases) {
        let syntax = self.syntax;
        for &id in &syntax.stmt_lists[statements] {
            let s::Stmt { ref kind, token } = syntax.stmts[id];
            let is_new = match *kind {
                s::StmtKind::Case(None) => cases.label(None),
                s::StmtKind::Case(Some(label)) => {
                    let value = self.integer_constant(label, "a `case` label", i64::MIN..=i64::MAX);
                    let value = value
                        .zip(ty.scalar())
                        .map(|(value, scalar)| arithmetic::integer(scalar, value as u64));
                    cases.open();
                    value.is_none() || cases.label(value)
                }
                s::StmtKind::Block { statements, .. } if self.has_label(id) => {
                    self.locals.enter();
                    self.cases(statements, ty, cases);
                    self.locals.leave();
                    continue;
                }
                _ => {
                    // What precedes all labels never runs, but it may declare variables.
                    if !cases.extend(self.collect(|checker| checker.statement(id, &[])))
                        && self.follows_glslang()
                    {
                        self.report_at(token, problems::statement_before_label());
                    }
                    continue;
                }
            };
            if !is_new {
                self.report_at(token, problems::duplicate_label());
            }
        }
    }

    fn return_statement(&mut self, value: Option<s::ExprId>) -> StmtKind {
        self.has_returned = true;
        let result = self.function.map_or(Ty::Error, |function| function.result);
        let Some(value) = value else {
            if !matches!(result, Ty::Void | Ty::Error) {
                self.report(problems::missing_return_value(self.show(result)));
            }
            return StmtKind::Return(None);
        };
        let value = self.sequenced(|checker| {
            let value = checker.expr(value);
            checker.coerce(value, result)
        });
        if result == Ty::Void {
            self.add_statement(StmtKind::Expr(value.id));
        }
        StmtKind::Return((result != Ty::Void).then_some(value.id))
    }

    fn jump(&mut self, jump: Jump) -> StmtKind {
        match jump {
            Jump::Break if self.loop_depth + self.switch_depth == 0 => {
                self.report(problems::misplaced_jump("break", "a loop or a `switch`"));
            }
            Jump::Continue if self.loop_depth == 0 => {
                self.report(problems::misplaced_jump("continue", "a loop"))
            }
            Jump::Break => return StmtKind::Break,
            Jump::Continue => return StmtKind::Continue,
            _ => self.restrict("discard", &[Stage::Fragment], 0),
        }
        StmtKind::Discard
    }
}
