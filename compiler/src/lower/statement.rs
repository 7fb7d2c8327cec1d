//! Lowers statements to structured control flow.

use super::builder::{Exits, Lowerer};
use super::operator::Parts;
use super::place::Place;
use crate::base::TokenIndex;
use crate::ir::{Block, Operand};
use crate::spirv::{Capability, Need, Op};
use crate::tree::{Case, ExprId, LocalId, LoopControl, Stmt, StmtKind};
use crate::types::Type;

impl Lowerer<'_> {
    pub fn function_body(&mut self, end: TokenIndex) {
        self.statements(&self.body.statements);
        self.token = end;
        match self.signature.result {
            Type::Void => self.effect(Op::Return, &[]),
            result => {
                let value = self.emit(Op::Undef, result, &[]);
                self.effect(Op::ReturnValue, &[value]);
            }
        }
    }

    pub fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        self.token = statement.token;
        match statement.kind {
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Declare(local, value) => {
                self.describe_local(local);
                value.inspect(|&value| self.initialize(local, value));
            }
            StmtKind::Block(ref statements) => self.block(statements),
            StmtKind::If { condition, ref then, ref otherwise, control } => {
                let condition = self.value(condition);
                self.selection(
                    condition,
                    control,
                    otherwise.as_ref().is_some_and(|arm| !arm.is_empty()),
                    |lowerer, is_then| {
                        lowerer.block(if is_then {
                            then
                        } else {
                            otherwise.as_deref().unwrap_or_default()
                        });
                    },
                );
            }
            StmtKind::Switch { selector, ref cases, control } => {
                self.switch(selector, cases, control)
            }
            StmtKind::Loop { condition, test_first, step, ref body, ref control } => {
                let (before, after) =
                    if test_first { (condition, None) } else { (None, condition) };
                self.loop_statement(before, body, step, after, control);
            }
            StmtKind::Break => self.jump(self.exits.on_break),
            StmtKind::Continue => self.jump(self.exits.on_continue),
            StmtKind::Return(None) => self.terminate(Op::Return, &[]),
            StmtKind::Return(Some(value)) => {
                let value = self.value(value);
                self.terminate(Op::ReturnValue, &[value]);
            }
            StmtKind::Discard
                if !self.settings.target.has_spirv(6) && !self.settings.discard_is_demote =>
            {
                self.terminate(Op::Kill, &[])
            }
            StmtKind::Discard if self.settings.discard_is_terminate => {
                self.terminate(Op::TerminateInvocation, &[])
            }
            StmtKind::Discard | StmtKind::Demote => {
                self.effect(Op::DemoteToHelperInvocation, &[]);
                self.need(Capability::DemoteToHelperInvocation);
                if statement.kind == StmtKind::Demote {
                    self.need(Need::Extension("SPV_EXT_demote_to_helper_invocation"));
                }
            }
            StmtKind::Terminate(op) => {
                if op == Op::TerminateInvocation {
                    self.need_always(Need::Extension("SPV_KHR_terminate_invocation"));
                }
                self.terminate(op, &[]);
            }
        }
    }

    fn initialize(&mut self, local: LocalId, value: ExprId) {
        let super::builder::Home::Pointer(pointer, class) = self.home(local) else { return };
        let local = &self.body.locals[local];
        let mut place =
            Place { flags: local.qualifiers.flags, ..Place::new(pointer, Some(class), local.ty) };
        let value = self.stored_value(value);
        self.store_stored(&mut place, value);
    }

    fn jump(&mut self, target: Option<Block>) {
        target.inspect(|&target| self.terminate(Op::Branch, &[target.into()]));
    }

    /// An `if`, whose arms `arm` fills.
    pub fn selection(
        &mut self,
        condition: Operand,
        control: u32,
        has_else: bool,
        mut arm: impl FnMut(&mut Self, bool),
    ) {
        let (then, merge) = (self.new_block(), self.new_block());
        let otherwise = if has_else { self.new_block() } else { merge };
        self.effect(Op::SelectionMerge, &[merge.into(), Operand::Literal(control)]);
        self.end_block(Op::BranchConditional, &[condition, then.into(), otherwise.into()], then);
        arm(self, true);
        self.end_block(Op::Branch, &[merge.into()], otherwise);
        if has_else {
            arm(self, false);
            self.end_block(Op::Branch, &[merge.into()], merge);
        }
    }

    fn with_exits(&mut self, exits: Exits, statements: &[Stmt]) {
        let outer = std::mem::replace(&mut self.exits, exits);
        self.block(statements);
        self.exits = outer;
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], control: u32) {
        if cases.is_empty() {
            return self.discard(selector);
        }
        let words = self.body.exprs[selector]
            .ty
            .scalar()
            .map_or(1, |scalar| usize::from(scalar.bits() / 32));
        let selector = self.value(selector);
        let blocks: Vec<Block> = (0..=cases.len()).map(|_| self.new_block()).collect();
        let merge = blocks[cases.len()];
        let default = blocks[cases.iter().position(|case| case.is_default).unwrap_or(cases.len())];
        let mut operands = vec![selector, default.into()];
        for (case, &block) in cases.iter().zip(&blocks) {
            for &value in &case.values {
                operands.extend_from_slice(
                    &[value as u32, (value >> 32) as u32].map(Operand::Literal)[..words],
                );
                operands.push(block.into());
            }
        }
        self.effect(Op::SelectionMerge, &[merge.into(), Operand::Literal(control)]);
        self.end_block(Op::Switch, &operands, blocks[0]);
        for (case, &next) in cases.iter().zip(&blocks[1..]) {
            self.with_exits(Exits { on_break: Some(merge), ..self.exits }, &case.body);
            self.end_block(Op::Branch, &[next.into()], next);
        }
    }

    /// A loop that may test before its body, and may step and test after it.
    fn loop_statement(
        &mut self,
        before: Option<ExprId>,
        body: &[Stmt],
        step: Option<ExprId>,
        after: Option<ExprId>,
        control: &LoopControl,
    ) {
        let token = self.token;
        let [header, first, next, merge] = std::array::from_fn(|_| self.new_block());
        self.end_block(Op::Branch, &[header.into()], header);
        let mask = control.iter().fold(0, |mask, (bit, _)| mask | bit);
        let mut operands = Parts::from([merge.into(), next.into(), Operand::Literal(mask)]);
        operands.extend(control.iter().filter_map(|(_, literal)| literal.map(Operand::Literal)));
        self.effect(Op::LoopMerge, &operands);
        if let Some(condition) = before {
            let test = self.new_block();
            self.end_block(Op::Branch, &[test.into()], test);
            let condition = self.value(condition);
            self.end_block(Op::BranchConditional, &[condition, first.into(), merge.into()], first);
        } else {
            self.end_block(Op::Branch, &[first.into()], first);
        }
        self.with_exits(Exits { on_break: Some(merge), on_continue: Some(next) }, body);
        self.end_block(Op::Branch, &[next.into()], next);
        self.token = token;
        step.inspect(|&step| self.discard(step));
        match after.map(|condition| self.value(condition)) {
            Some(condition) => self.end_block(
                Op::BranchConditional,
                &[condition, header.into(), merge.into()],
                merge,
            ),
            None => self.end_block(Op::Branch, &[header.into()], merge),
        }
    }
}
