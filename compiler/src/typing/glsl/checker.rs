//! The state of typing one item, which the rules in the sibling modules share.

use super::{Context, Defaults, Dialect, Modes};
use crate::base::{Arena, Id, Lists, Problem, Symbol, TokenIndex};
use crate::db::Store;
use crate::glsl::qualifiers::QualifierWord;
use crate::glsl::{Gate, Stages};
use crate::options::Stage;
use crate::parse::glsl::syntax::{BaseType, Declaration, Qualifier, QualifierKind, Syntax};
use crate::spirv::Need;
use crate::tree::{Binding, Declarations, Expr, ExprId, ExprKind, Signature, Stmt, StmtKind};
use crate::tree::{LocalId, Variable};
use crate::types::{Constant, Flags, GenericKind, Precision, Type, Types};
use crate::typing::precise::mark_precise;
use crate::typing::precision::push_precision_down;
use crate::typing::scope::Scopes;
use crate::typing::{Requirement, Subject, Typed};
use rustc_hash::FxHashSet;

pub(super) struct Checker<'a> {
    pub types: &'a Types,
    pub declarations: &'a Declarations,
    pub syntax: &'a Syntax,
    pub context: &'a Context,
    pub dialect: Dialect,
    pub scopes: Scopes,
    /// The function whose body is being typed.
    pub signature: Option<&'a Signature>,
    /// The statements of the innermost open block.
    pub statements: Vec<Stmt>,
    pub loop_depth: u32,
    pub switch_depth: u32,
    /// How many selections and loops are open.
    pub control_depth: u32,
    pub has_returned: bool,
    pub used_variables: FxHashSet<Id<Variable>>,
    pub called: FxHashSet<Id<Signature>>,
    /// What the arguments of its calls ask of the module.
    pub needs: Vec<Need>,
    /// The constant indices into local arrays that have no size.
    pub local_indices: Vec<(LocalId, u32)>,
    /// The `float` literals that were rounded, each with its value as a `double`.
    pub literal_digits: Vec<(ExprId, u64)>,
    pub out: Typed,
}

/// Types one item, given the declarations of the names in it.
pub fn check(
    store: &Store,
    syntax: &Syntax,
    visible: &[(Symbol, Binding)],
    context: &Context,
) -> Typed {
    let mut checker = Checker {
        types: &store.types,
        declarations: &store.declarations,
        syntax,
        context,
        dialect: context.dialect,
        scopes: Scopes::with_capacity(syntax.names.len()),
        signature: None,
        statements: Vec::new(),
        loop_depth: 0,
        switch_depth: 0,
        control_depth: 0,
        has_returned: false,
        used_variables: FxHashSet::default(),
        called: FxHashSet::default(),
        needs: Vec::new(),
        local_indices: Vec::new(),
        literal_digits: Vec::new(),
        out: Typed::default(),
    };
    checker.out.body.exprs = Arena::with_capacity(syntax.exprs.len() + syntax.exprs.len() / 8);
    if !syntax.stmts.values().is_empty() {
        checker.out.body.lists = Lists::with_capacity(syntax.exprs.len());
        checker.out.body.locals = Arena::with_capacity(syntax.types.len().saturating_sub(1));
    }
    for &(name, binding) in visible {
        checker.scopes.add(name, binding);
    }
    for feature in &syntax.features {
        checker.require(*feature.gate, Subject::Phrase(feature.phrase), feature.token);
    }
    for declaration in &syntax.declarations {
        checker.declaration(declaration);
    }
    let Checker { mut out, statements, .. } = checker;
    out.body.statements = statements;
    out.summary.needs_memory_model |= syntax.types.values().iter().any(|ty| {
        use GenericKind::*;
        matches!(
            ty.base,
            BaseType::Generic {
                kind: CooperativeMatrix | CooperativeMatrixNv | CooperativeVector,
                ..
            }
        )
    });
    if !out.body.statements.is_empty() {
        let signature = out.function.as_ref().map(|f| &store.declarations.signatures[f.signature]);
        push_precision_down(
            &mut out.body,
            signature.map_or(Precision::None, |s| s.result_precision),
        );
        mark_precise(&store.types, &mut out.body, has_precise_result(syntax));
    }
    out
}

fn has_precise_result(syntax: &Syntax) -> bool {
    let is_precise = |q: &Qualifier| {
        matches!(q.kind, QualifierKind::Word(QualifierWord::Flag(Flags::PRECISE), _))
    };
    matches!(&syntax.declarations[..], [Declaration::Function(f)] if f.qualifiers.iter().any(is_precise))
}

impl<'a> Checker<'a> {
    pub fn report(&mut self, token: TokenIndex, problem: Problem) {
        self.out.problems.push((token, problem));
    }

    /// Reports a problem and leaves a hole.
    pub fn fail(&mut self, token: TokenIndex, problem: Problem) -> ExprId {
        self.report(token, problem);
        self.hole(token)
    }

    pub fn hole(&mut self, token: TokenIndex) -> ExprId {
        self.add(ExprKind::Error, Type::Error, token)
    }

    /// Notes the use of a feature, unless every unit that shares this definition has it.
    #[inline]
    pub fn require(&mut self, gate: Gate, subject: Subject, token: TokenIndex) {
        let is_core =
            gate.is_core(self.dialect.version) && self.dialect.target.has_spirv(gate.spirv);
        let in_stage =
            gate.stages == Stages::ALL || self.stage().is_some_and(|s| gate.stages.contains(s));
        if !(is_core && in_stage) {
            self.out.requirements.push(Requirement { gate, subject, token });
        }
    }

    /// Known if the item's syntax `sees_stage`.
    pub fn stage(&self) -> Option<Stage> {
        self.context.stage.as_ref().map(|&(stage, _)| stage)
    }

    pub fn modes(&self) -> Option<&Modes> {
        self.out.modes.as_deref().or(self.context.stage.as_ref().map(|(_, modes)| modes))
    }

    /// A change made inside a function's block ends with that block.
    pub fn defaults(&self) -> &Defaults {
        self.out.defaults.as_deref().unwrap_or(&self.context.defaults)
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        &self.types.symbols[symbol]
    }

    /// Declares a name in the innermost scope, with no check for a clash.
    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        self.scopes.add(name, binding);
        if self.scopes.is_global() {
            self.out.declared.push((name, binding));
        }
    }

    /// Adds an expression with no precision and no flags.
    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: Type, token: TokenIndex) -> ExprId {
        self.add_qualified(kind, ty, Precision::None, Flags::empty(), token)
    }

    #[inline]
    pub fn add_qualified(
        &mut self,
        kind: ExprKind,
        ty: Type,
        precision: Precision,
        flags: Flags,
        token: TokenIndex,
    ) -> ExprId {
        self.out.body.exprs.push(Expr { kind, ty, precision, flags, token })
    }

    pub fn add_constant(&mut self, constant: Constant, token: TokenIndex) -> ExprId {
        self.add(ExprKind::Constant(constant), self.types.constants[constant].ty, token)
    }

    pub fn add_statement(&mut self, kind: StmtKind, token: TokenIndex) {
        self.statements.push(Stmt { kind, token });
    }

    /// The constant that an expression is, be it known or specializable.
    #[inline]
    pub fn constant_of(&self, expr: ExprId) -> Option<Constant> {
        if let ExprKind::Constant(constant) = self[expr].kind { Some(constant) } else { None }
    }
}

impl std::ops::Index<ExprId> for Checker<'_> {
    type Output = Expr;

    #[inline]
    fn index(&self, id: ExprId) -> &Expr {
        &self.out.body.exprs[id]
    }
}

impl std::ops::IndexMut<ExprId> for Checker<'_> {
    #[inline]
    fn index_mut(&mut self, id: ExprId) -> &mut Expr {
        &mut self.out.body.exprs[id]
    }
}
