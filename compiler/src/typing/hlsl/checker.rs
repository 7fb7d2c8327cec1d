//! The state of typing one definition, and the looking up of names.

use super::place::Virtual;
use super::value::Value;
use super::{Context, problems};
use crate::base::{Arena, Id, Problem, Symbol, TokenIndex};
use crate::db::Store;
use crate::hlsl::entity::{Entity, Function};
use crate::hlsl::types::Ty;
use crate::hlsl::{Tables, intrinsics, words};
use crate::options::{Conventions, Stage};
use crate::parse::hlsl::syntax::{Name, Parsed, PartKind, Syntax};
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
    pub syntax: &'a Syntax,
    pub context: &'a Context,
    /// The namespaces and the struct around the definition, each followed by `::`.
    pub path: &'a str,
    pub globals: Scopes,
    pub locals: Scopes,
    pub local_types: Vec<Ty>,
    /// The function whose body is being typed.
    pub function: Option<&'a Function>,
    /// The token that new expressions and problems belong to.
    pub token: TokenIndex,
    /// The statements of the innermost open block.
    pub statements: Vec<Stmt>,
    /// What must be evaluated before the expression that is being built.
    pub effects: Vec<ExprId>,
    /// The real literals in order, for those that become doubles.
    pub literals: Vec<(ExprId, f64)>,
    pub virtuals: FxHashMap<ExprId, Virtual>,
    /// The counter of each buffer that has been named.
    pub counters: FxHashMap<Id<Variable>, Id<Variable>>,
    pub struct_depth: u32,
    pub loop_depth: u32,
    pub switch_depth: u32,
    pub has_returned: bool,
    pub is_precise: bool,
    pub parsed: &'a Parsed,
    pub out: Typed,
}

pub fn entity_of(tables: &Tables, binding: Binding) -> Option<&Entity> {
    if let Binding::Entity(index) = binding {
        Some(&tables.entities[Id::new(index as usize)])
    } else {
        None
    }
}

/// Types one definition, given the declarations of the names in it.
pub fn check(
    store: &Store,
    parsed: &Parsed,
    visible: &[(Symbol, Binding)],
    context: &Context,
) -> Typed {
    let mut checker = Checker {
        types: &store.types,
        declarations: &store.declarations,
        tables: &store.hlsl,
        syntax: &parsed.syntax,
        context,
        path: "",
        globals: Scopes::with_capacity(visible.len()),
        locals: Scopes::default(),
        local_types: Vec::new(),
        function: None,
        token: 0,
        statements: Vec::new(),
        effects: Vec::new(),
        literals: Vec::new(),
        virtuals: FxHashMap::default(),
        counters: FxHashMap::default(),
        struct_depth: 0,
        loop_depth: 0,
        switch_depth: 0,
        has_returned: false,
        is_precise: false,
        parsed,
        out: Typed::default(),
    };
    visible.iter().for_each(|&(name, binding)| checker.globals.add(name, binding));
    checker.perform(context.task);
    let Checker { mut out, statements, is_precise, .. } = checker;
    out.body.statements = statements;
    mark_precise(&store.types, &mut out.body, is_precise);
    out
}

impl<'a> Checker<'a> {
    pub fn whole_part(&mut self, index: u32) {
        let (parsed, part) = (self.parsed, &self.parsed.parts[index as usize]);
        self.path = self.text(part.path);
        self.out.body.exprs =
            Arena::with_capacity(2 * parsed.syntax.exprs.len() / parsed.parts.len());
        match (parsed.function(part), part.kind) {
            (Some(function), _) => {
                self.is_precise = function.modifiers.words.contains(words::Words::PRECISE);
                self.function(function);
            }
            (None, PartKind::Declaration(at)) => self.declaration(&parsed.syntax.declarations[at]),
            (None, PartKind::Method(..)) => {}
        }
    }

    pub fn instance_body(&mut self, _function: Binding) {
        self.report(problems::unsupported("a template"));
    }

    pub fn report(&mut self, problem: Problem) {
        self.report_at(self.token, problem);
    }

    /// Only the first problem at a token counts.
    pub fn report_at(&mut self, token: TokenIndex, problem: Problem) {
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

    /// Runs `work` with another current token.
    #[inline]
    pub fn at<T>(&mut self, token: TokenIndex, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.token, token);
        let result = work(self);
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
        self.tables.held_as(self.types, ty)
    }

    pub fn follows_glslang(&self) -> bool {
        self.context.options.conventions == Conventions::Glslang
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

    pub fn is_global(&self) -> bool {
        self.locals.is_global()
    }

    /// A name as it is declared here.
    pub fn qualified(&self, name: Symbol) -> Symbol {
        if self.path.is_empty() || !self.is_global() {
            return name;
        }
        self.symbol(&format!("{}{}", self.path, self.text(name)))
    }

    /// The global name that a name stands for: the member of the innermost namespace that has one.
    pub fn find_global(&self, name: Symbol) -> Option<Symbol> {
        let ends = self.path.rmatch_indices("::").map(|(at, _)| at + 2);
        let members =
            ends.map(|end| self.symbol(&format!("{}{}", &self.path[..end], self.text(name))));
        members.chain([name]).find(|&found| self.globals.get(found).is_some())
    }

    pub fn lookup(&self, name: Symbol) -> Option<Binding> {
        self.locals.get(name).or_else(|| self.globals.get(self.find_global(name)?))
    }

    pub fn entity(&self, binding: Binding) -> Option<&'a Entity> {
        entity_of(self.tables, binding)
    }

    /// The overloads of a global name, each in its latest declaration.
    pub fn overloads(&self, name: Symbol) -> smallvec::SmallVec<[&'a Function; 4]> {
        let mut found = smallvec::SmallVec::<[&Function; 4]>::new();
        for binding in self.globals.all(name) {
            if let Some(Entity::Function(function)) = self.entity(binding)
                && found.iter().all(|later| later.signature != function.signature)
            {
                found.push(function);
            }
        }
        found
    }

    pub fn intern(&self, entity: Entity) -> Binding {
        Binding::Entity(self.tables.entities.intern(entity).index() as u32)
    }

    /// Declares a name, which has its path already, with no check for a clash.
    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        if self.is_global() {
            self.globals.add(name, binding);
            self.out.declared.push((name, binding));
        } else {
            self.locals.add(name, binding);
        }
    }

    /// Declares a name that cannot be overloaded.
    pub fn declare(&mut self, name: Name, binding: Binding) {
        let qualified = self.qualified(name.symbol);
        let scopes = if self.is_global() { &self.globals } else { &self.locals };
        let repeats_type =
            |earlier| earlier == binding && matches!(self.entity(binding), Some(Entity::Type(..)));
        if scopes
            .innermost(qualified)
            .any(|earlier| earlier != Binding::Error && !repeats_type(earlier))
        {
            self.report_at(name.token, problems::redeclared(self.text(name.symbol)));
        }
        self.bind(qualified, binding);
    }

    /// Reports a name once in each scope.
    pub fn undeclared(&mut self, name: Symbol) -> Value {
        let known = self.locals.names().chain(self.globals.names()).map(|known| self.text(known));
        let known = known.chain(intrinsics::names().chain(words::names()).map(|name| name as &str));
        let problem = problems::undeclared(self.text(name)).suggesting(self.text(name), known);
        self.out.unknown_names.push((self.token, name));
        self.locals.add(name, Binding::Error);
        self.fail(problem)
    }
}
