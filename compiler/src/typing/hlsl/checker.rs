//! The state of typing one definition.

use super::Context;
use super::literal::Number;
use super::place::Virtual;
use super::template::Budget;
use super::value::Value;
use crate::base::{Id, Problem, Symbol, TokenIndex};
use crate::db::Store;
use crate::hlsl::Tables;
use crate::hlsl::entity::Function;
use crate::hlsl::template::{Origin, Surroundings};
use crate::hlsl::types::{Shape, Ty};
use crate::options::{Conventions, HlslVersion, Stage};
use crate::parse::hlsl::syntax::{self as s, Parsed, Syntax};
use crate::tree::{Binding, Declarations, ExprId, Restriction, Stmt, StmtKind, Variable};
use crate::types::{Type, Types};
use crate::typing::Typed;
use crate::typing::precise::mark_precise;
use crate::typing::scope::Scopes;
use rustc_hash::FxHashMap;
use std::fmt::Display;

pub(super) struct Checker<'a> {
    pub types: &'a Types,
    pub declarations: &'a Declarations,
    pub tables: &'a Tables,
    pub parse: &'a dyn Fn(Origin) -> &'a Parsed,
    pub context: Context,
    /// Where the code that is being typed stands, and the syntax that it is in.
    pub here: Surroundings,
    pub syntax: &'a Syntax,
    /// Whether that is a template which the definition uses, and not the definition itself. Its
    /// tokens then mean nothing, and what it declares is not passed on.
    pub is_foreign: bool,
    pub budget: Budget,
    /// Each `using namespace`: the path where it stands, and the one that it names.
    pub directives: Vec<(Symbol, Symbol)>,
    pub globals: Scopes,
    pub locals: Scopes,
    pub local_types: Vec<Ty>,
    /// Locals that have outlived their `for`, whose names may be declared again.
    pub loop_variables: Vec<Binding>,
    /// While a struct is being declared, its methods and those of the structs in it, each with its
    /// path. They wait for it, since they may name it.
    pub methods: Option<Vec<(Symbol, s::DeclarationId, &'a s::Function)>>,
    /// The function whose body is being typed.
    pub function: Option<&'a Function>,
    /// The token that new expressions and problems belong to.
    pub token: TokenIndex,
    /// The statements of the innermost open block.
    pub statements: Vec<Stmt>,
    /// What must be evaluated before the expression that is being built.
    pub effects: Vec<ExprId>,
    /// The constants that have no type of their own yet, in order.
    pub literals: Vec<(ExprId, Number)>,
    pub virtuals: FxHashMap<ExprId, Virtual>,
    /// The counter of each buffer that has been named.
    pub counters: FxHashMap<Id<Variable>, Id<Variable>>,
    pub loop_depth: u32,
    pub switch_depth: u32,
    pub has_returned: bool,
    pub is_precise: bool,
    pub out: Typed,
}

/// Types one definition, given the declarations of the names in it and in the templates it reaches.
pub fn check<'a>(
    store: &'a Store,
    parse: &'a dyn Fn(Origin) -> &'a Parsed,
    origin: Origin,
    visible: &[(Symbol, Binding)],
    context: &Context,
) -> Typed {
    let (path, row_major) = (store.types.symbols.intern(""), context.row_major);
    let mut checker = Checker {
        types: &store.types,
        declarations: &store.declarations,
        tables: &store.hlsl,
        parse,
        context: *context,
        here: Surroundings {
            origin,
            part: 0,
            path,
            names: Vec::new(),
            within: None,
            functions: None,
            row_major,
        },
        syntax: &parse(origin).syntax,
        is_foreign: false,
        budget: Budget::default(),
        directives: Vec::new(),
        globals: Scopes::with_capacity(visible.len()),
        locals: Scopes::default(),
        local_types: Vec::new(),
        loop_variables: Vec::new(),
        methods: None,
        function: None,
        token: 0,
        statements: Vec::new(),
        effects: Vec::new(),
        literals: Vec::new(),
        virtuals: FxHashMap::default(),
        counters: FxHashMap::default(),
        loop_depth: 0,
        switch_depth: 0,
        has_returned: false,
        is_precise: false,
        out: Typed::default(),
    };
    visible.iter().for_each(|&(name, binding)| checker.show_name(name, binding));
    checker.perform(context.task);
    checker.add_leads();
    let Checker { mut out, statements, is_precise, budget, .. } = checker;
    out.problems.extend(budget.problems);
    out.body.statements = statements;
    mark_precise(&store.types, &mut out.body, is_precise);
    out
}

impl<'a> Checker<'a> {
    pub fn whole_part(&mut self, index: u32) {
        let part = &(self.parse)(self.here.origin).parts[index as usize];
        (self.here.part, self.here.path) = (index, part.path);
        self.declaration(part.declaration);
    }

    pub fn report(&mut self, problem: Problem) {
        self.report_at(self.token, problem);
    }

    /// Only the first problem at a token counts.
    pub fn report_at(&mut self, token: TokenIndex, problem: Problem) {
        let token = self.own_token(token);
        if self
            .out
            .problems
            .last()
            .is_none_or(|last| last.0 != token || !last.1.is_error() && last.1 != problem)
        {
            self.out.problems.push((token, problem));
        }
    }

    /// Reports a problem and leaves a hole.
    pub fn fail(&mut self, problem: Problem) -> Value {
        self.report(problem);
        self.hole()
    }

    #[inline]
    fn own_token(&self, token: TokenIndex) -> TokenIndex {
        if self.is_foreign { self.token } else { token }
    }

    /// Runs `work` with another current token.
    #[inline]
    pub fn at<T>(&mut self, token: TokenIndex, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, token) = (self.token, self.own_token(token));
        self.token = token;
        self.budget.depth += 1;
        let result = work(self);
        self.budget.depth -= 1;
        self.token = outer;
        result
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        &self.types.symbols[symbol]
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        self.types.symbols.intern(text)
    }

    pub fn show(&self, ty: Ty) -> impl Display + use<'a> {
        self.tables.display(&self.types.symbols, ty)
    }

    #[inline]
    pub fn held(&self, ty: Ty) -> Type {
        match ty {
            Ty::Numeric(component, Shape::Scalar) => Type::Scalar(component.scalar),
            Ty::Numeric(component, Shape::Vector(width)) => Type::vector(component.scalar, width),
            _ => self.tables.held_as(self.types, ty),
        }
    }

    pub fn follows_glslang(&self) -> bool {
        self.context.options.conventions == Conventions::Glslang
    }

    pub fn has_version(&self, version: HlslVersion) -> bool {
        self.context.options.version() >= version
    }

    /// Notes a feature that is an error only if the entry point reaches it, since one file often
    /// has the functions of several stages.
    pub fn restrict(&mut self, what: &'static str, stages: &'static [Stage], spirv: u8) {
        let restrictions = &mut self.out.summary.restrictions;
        if (spirv > 0 || !stages.is_empty()) && restrictions.iter().all(|known| known.what != what)
        {
            restrictions.push(Restriction { what, stages, spirv, token: self.token });
        }
    }

    pub fn add_statement(&mut self, kind: StmtKind) {
        self.statements.push(Stmt { kind, token: self.token });
    }

    /// Adds a statement that evaluates what `build` gives.
    pub fn add_expression(&mut self, build: impl FnOnce(&mut Self) -> Value) {
        let value = self.sequenced(build);
        self.add_statement(StmtKind::Expr(value.id));
    }

    /// The statements that `fill` adds.
    pub fn collect(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.statements);
        fill(self);
        std::mem::replace(&mut self.statements, outer)
    }
}
