//! The debug instructions inside a function: lines, scopes and variables.

use super::Placement;
use super::records::{Field, Record, Records, id};
use crate::base::{Symbol, TokenIndex};
use crate::ir::{Block, Global, Operand};
use crate::lower::builder::{Home, Lowerer};
use crate::options::DebugInfo;
use crate::preprocess::TokenPosition;
use crate::spirv::{Op, Opcode};
use crate::tree::{LocalId, Stmt, StmtKind};
use crate::types::Type;

pub(in crate::lower) struct Tracker<'a> {
    /// The positions of the item that is being lowered.
    pub tokens: &'a [TokenPosition],
    records: Records<'a>,
    /// None unless scopes and variables are described.
    scope: Option<Global>,
    /// What the last debug instructions said. They hold to the end of their block.
    stated: Option<(Block, Option<Global>, Symbol, u32)>,
}

impl Tracker<'_> {
    fn position(&self, token: TokenIndex) -> Option<TokenPosition> {
        self.tokens.get(token as usize).or(self.tokens.last()).copied()
    }
}

impl<'a> Lowerer<'a> {
    /// Starts the debug information of the function whose name is the current token.
    pub fn start_debug(&mut self, placement: &'a Placement) {
        let mut tracker = Tracker {
            tokens: &placement.tokens,
            records: Records::new(&placement.sources),
            scope: None,
            stated: None,
        };
        if let (DebugInfo::NonSemantic { .. }, Some(at)) =
            (self.settings.debug, tracker.position(self.token))
        {
            tracker.scope = Some(tracker.records.function(&mut self.globals, self.signature, at));
        }
        let function = tracker.scope;
        self.debug = Some(Box::new(tracker));
        if let Some(function) = function {
            self.debug_instruction(
                Record::FunctionDefinition,
                &[id(function), id(self.function.global)],
            );
            self.body
                .locals
                .ids()
                .take(self.signature.parameters.len())
                .for_each(|parameter| self.describe_local(parameter));
        }
    }

    fn debug_instruction(&mut self, record: Record, fields: &[Field]) {
        let Some(tracker) = &mut self.debug else { return };
        let operands = tracker.records.operands(&mut self.globals, record, fields);
        self.emit(Op::ExtInst, Type::Void, &operands);
    }

    /// States the scope and line of the instruction that comes next, if they have changed.
    #[inline(never)]
    pub fn locate(&mut self, next: Opcode) {
        let Some(tracker) = &self.debug else { return };
        let now = |at: TokenPosition| (self.block, tracker.scope, at.file, at.line);
        if tracker.position(self.token).map(now) != tracker.stated {
            self.relocate(next);
        }
    }

    #[inline(never)]
    fn relocate(&mut self, next: Opcode) {
        let previous =
            self.function.blocks[self.block].insts.last().map(|&last| self.function.insts[last].op);
        // Nothing may come before a phi, or between a merge and its branch.
        if next == Op::Phi
            || previous.is_some_and(|op| op == Op::SelectionMerge || op == Op::LoopMerge)
        {
            return;
        }
        let Some(tracker) = &mut self.debug else { return };
        let Some(at) = tracker.position(self.token) else { return };
        let (block, scope) = (self.block, tracker.scope);
        let before = tracker.stated.replace((block, scope, at.file, at.line));
        let Some(scope) = scope else {
            let file = self.globals.globals.string(at.file).into();
            return self
                .effect(Op::Line, &[file, Operand::Literal(at.line), Operand::Literal(at.column)]);
        };
        let source = id(tracker.records.source(&mut self.globals, at.file));
        if before.is_none_or(|before| (before.0, before.1) != (block, Some(scope))) {
            self.debug_instruction(Record::Scope, &[id(scope)]);
        }
        let [line, column] = [at.line, at.column].map(Field::Number);
        self.debug_instruction(Record::Line, &[source, line, line, column, column]);
    }

    pub fn describe_local(&mut self, local: LocalId) {
        let Some(tracker) = &mut self.debug else { return };
        let declared = &self.body.locals[local];
        let (Some(scope), Some(at)) = (tracker.scope, tracker.position(declared.token)) else {
            return;
        };
        let argument =
            (local.index() < self.signature.parameters.len()).then(|| local.index() as u32 + 1);
        let variable = id(tracker.records.local(&mut self.globals, declared, at, scope, argument));
        let expression = id(tracker.records.record(&mut self.globals, Record::Expression, &[]));
        match self.home(local) {
            Home::Value(value) => {
                self.debug_instruction(Record::Value, &[variable, id(value), expression])
            }
            Home::Pointer(pointer, _) => {
                self.debug_instruction(Record::Declare, &[variable, id(pointer), expression])
            }
        }
    }

    /// Statements in a scope of their own, which is described if it declares anything.
    pub fn block(&mut self, statements: &[Stmt]) {
        let Some(tracker) = &mut self.debug else { return self.statements(statements) };
        let outer = tracker.scope;
        if let (Some(parent), Some(first)) =
            (outer, statements.iter().find(|s| matches!(s.kind, StmtKind::Declare(..))))
            && let Some(at) = tracker.position(statements[0].token.min(first.token))
        {
            tracker.scope = Some(tracker.records.record(
                &mut self.globals,
                Record::LexicalBlock,
                &[Field::At(at), id(parent)],
            ));
        }
        self.statements(statements);
        self.debug.iter_mut().for_each(|tracker| tracker.scope = outer);
    }
}
