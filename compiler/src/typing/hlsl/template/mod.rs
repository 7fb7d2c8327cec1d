//! Templates: declaring them, and typing their code from inside the definition that uses them.

mod argument;
mod deduce;
mod function;
mod instance;
mod leads;

pub(super) use argument::Operand;

use super::checker::Checker;
use super::lookup::Bindings;
use super::problems;
use crate::base::{Id, Problem, Symbol, TokenIndex};
use crate::hlsl::entity::Entity;
use crate::hlsl::template::{Surroundings, Template};
use crate::parse::hlsl::syntax as s;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::mem::{replace, take};

/// How deeply expressions, statements and templates may nest where a template is entered, which
/// keeps typing within its stack. A template counts as this many of the others.
const MAX_DEPTH: u32 = 2048;
const TEMPLATE_DEPTH: u32 = 8;
/// The most times that one definition enters a template.
const MAX_ENTRIES: u32 = 1 << 18;

#[derive(Default)]
pub(super) struct Budget {
    pub depth: u32,
    entries: u32,
    /// Those that do not merely rule out a candidate.
    pub problems: Vec<(TokenIndex, Problem)>,
}

impl<'a> Checker<'a> {
    /// Where the code stands, with the types and constants of its function.
    pub(super) fn surroundings(&self) -> Surroundings {
        let mut here = Surroundings { row_major: self.context.row_major, ..self.here.clone() };
        let locals = self.locals.names().filter_map(|name| Some((name, self.locals.get(name)?)));
        here.names.extend(locals.filter(|local| self.entity(local.1).is_some()));
        here.functions.get_or_insert_with(|| {
            let names: IndexSet<Symbol, FxBuildHasher> = self.globals.names().collect();
            let bindings = names.into_iter().flat_map(|name| self.globals.all(name));
            bindings.filter_map(|binding| Some(self.as_function(binding)?.signature)).collect()
        });
        here
    }

    /// Declares code that is typed only once it is used.
    pub(super) fn postpone(&mut self, name: Symbol, declaration: s::DeclarationId) {
        let surroundings = self.tables.surroundings.intern(self.surroundings());
        self.bind(
            name,
            self.intern(Entity::Template(Template { name, declaration, surroundings })),
        );
    }

    /// A member that is defined outside its struct template is declared under that one's name.
    pub(super) fn template(&mut self, id: s::DeclarationId, template: &'a s::Template) {
        self.at(template.name.token, |checker| {
            if !checker.is_global() {
                return checker.report(problems::misplaced_declaration("a template"));
            }
            let Some(owner) = checker.owner_in(template) else {
                return checker.postpone(checker.qualified(template.name.symbol), id);
            };
            let found = checker.find(owner.name);
            match checker.templates_in(&found.bindings).next() {
                Some(owner) => checker.postpone(owner.name, id),
                None => _ = checker.misnamed(&found, "a template"),
            }
        });
    }

    /// The struct template that this one defines a member of.
    fn owner_in(&self, template: &s::Template) -> Option<&'a s::Segment> {
        let s::Declaration::Outside { owner, .. } = self.syntax.declarations[template.inner] else {
            return None;
        };
        if let s::BaseType::Path(segments) = &self.syntax.types[owner].base {
            segments.first()
        } else {
            None
        }
    }

    /// The earliest first.
    fn templates_in(&self, bindings: &Bindings) -> impl Iterator<Item = Template> + use<> {
        let template = |&binding| {
            if let &Entity::Template(it) = self.entity(binding)? { Some(it) } else { None }
        };
        bindings.iter().rev().filter_map(template).collect::<Vec<_>>().into_iter()
    }

    /// Its list of parameters if it has one, and what it declares.
    fn parts_of(&self, template: Template) -> (Option<&'a s::Template>, &'a s::Declaration) {
        let origin = self.tables.surroundings[template.surroundings].origin;
        let declarations = &(self.parse)(origin).syntax.declarations;
        match &declarations[template.declaration] {
            s::Declaration::Template(head) => (Some(head), &declarations[head.inner]),
            other => (None, other),
        }
    }

    /// Runs `work` outside any function, as if it stood elsewhere in the current item or in another.
    pub(super) fn stand_in<T>(
        &mut self,
        place: Surroundings,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let syntax = replace(&mut self.syntax, &(self.parse)(place.origin).syntax);
        let row_major = replace(&mut self.context.row_major, place.row_major);
        let outer = (replace(&mut self.here, place), take(&mut self.locals), self.function.take());
        let result = work(self);
        (self.here, self.locals, self.function) = outer;
        (self.syntax, self.context.row_major) = (syntax, row_major);
        result
    }

    /// Runs `work` in the code of a template. Its problems are shown at the current token.
    pub(super) fn enter<T>(
        &mut self,
        place: Id<Surroundings>,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.budget.entries += 1;
        if self.budget.depth > MAX_DEPTH || self.budget.entries > MAX_ENTRIES {
            self.exhaust();
            return None;
        }
        self.budget.depth += TEMPLATE_DEPTH;
        let was_foreign = replace(&mut self.is_foreign, true);
        let result = self.stand_in(self.tables.surroundings[place].clone(), work);
        self.is_foreign = was_foreign;
        self.budget.depth -= TEMPLATE_DEPTH;
        result
    }

    /// Reports, once, that templates do not come to an end. None is entered after that.
    fn exhaust(&mut self) {
        let problem = problems::endless_template();
        if self.budget.problems.iter().all(|known| known.1 != problem) {
            self.budget.problems.push((self.token, problem));
        }
        self.budget.entries = MAX_ENTRIES;
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.budget.entries >= MAX_ENTRIES
    }

    /// What `work` gives, and the problems that it reports, which are not kept.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<(TokenIndex, Problem)>) {
        let outer = take(&mut self.out.problems);
        (work(self), replace(&mut self.out.problems, outer))
    }

    /// Tries a candidate: an error in it only rules it out.
    fn attempt<T>(
        &mut self,
        template: Template,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let (result, problems) = self.apart(|checker| checker.enter(template.surroundings, work));
        result.filter(|_| !problems.iter().any(|found| found.1.is_error()))
    }
}
