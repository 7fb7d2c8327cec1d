//! Instances of the templates of structs, types and variables.
//!
//! An instance and its members are globals that only the current definition knows, and that it
//! declares once.

use super::deduce::Deduction;
use crate::base::Id;
use crate::hlsl::entity::Entity;
use crate::hlsl::template::{Argument, Instance, Template};
use crate::hlsl::types::{Record, Scope, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::lookup::Found;
use crate::typing::hlsl::problems;
use smallvec::SmallVec;

/// A declaration that matches the arguments of an instance.
struct Match {
    template: Template,
    /// For its own parameters.
    arguments: Vec<Argument>,
    specificity: usize,
}

/// That of a declaration with no parameters of its own.
const EXACT: usize = usize::MAX;

impl<'a> Checker<'a> {
    /// What `found<list>` names.
    pub(in crate::typing::hlsl) fn with_arguments(
        &mut self,
        found: Found,
        list: &[s::Argument],
    ) -> Found {
        let Some(arguments) = self.template_arguments(list) else {
            return Found::error(found.name);
        };
        let templates: Vec<Template> = self.templates_named(&found.bindings).collect();
        let is_function =
            |&it: &Template| matches!(self.parts_of(it).1, s::Declaration::Function(_));
        if templates.iter().all(is_function) {
            return Found { arguments: Some(arguments), ..found };
        }
        let Some(instance) = self.instance_of(&templates, &arguments) else {
            if !self.is_exhausted() {
                self.report(problems::template_mismatch(self.text(found.name)));
            }
            return Found::error(found.name);
        };
        Found { bindings: SmallVec::from([self.instantiate(instance)]), ..found }
    }

    /// Fills in defaults, and converts values to the types of their parameters.
    fn instance_of(&mut self, templates: &[Template], given: &[Argument]) -> Option<Id<Instance>> {
        templates.iter().find_map(|&template| {
            let (head, inner) = self.parts_of(template);
            let head = head.filter(|it| {
                it.pattern.is_none() && !matches!(inner, s::Declaration::Outside { .. })
            })?;
            let given = given.iter().copied().map(Some);
            let arguments =
                self.attempt(template, |checker| checker.bind_parameters(&head.parameters, given))?;
            Some(self.tables.instances.intern(Instance {
                template: template.name,
                name: self.instance_name(template.name, &arguments)?,
                arguments: arguments.into(),
                outer: self.tables.surroundings[template.surroundings].within,
            }))
        })
    }

    /// Declares the members of an instance that came from another definition.
    pub(in crate::typing::hlsl) fn instantiate_again(&mut self, id: Id<Instance>) {
        let instance = &self.tables.instances[id];
        instance.outer.inspect(|&outer| self.instantiate_again(outer));
        if self.globals.get(instance.template).is_some() {
            self.instantiate(id);
        }
    }

    fn instantiate(&mut self, id: Id<Instance>) -> Binding {
        let name = self.tables.instances[id].name;
        if self.globals.get(name).is_none() {
            // An error in the chosen declaration is an error even where a candidate is tried.
            let (_, problems) = self.apart(|checker| checker.declare_instance(id));
            let note = || [format!("in `{}`", self.text(name))];
            let first = problems.into_iter().find(|found| found.1.is_error());
            self.budget
                .problems
                .extend(first.map(|(token, problem)| (token, problem.with_notes(note()))));
        }
        self.globals.get(name).unwrap_or(Binding::Error)
    }

    fn declare_instance(&mut self, id: Id<Instance>) {
        let instance = &self.tables.instances[id];
        let templates: Vec<Template> =
            self.templates_in(&self.globals.all(instance.template).collect()).collect();
        let mut matches: Vec<Match> =
            templates.iter().filter_map(|&it| self.matching(it, &templates, instance)).collect();
        matches.sort_by_key(|it| it.specificity);
        let is_member =
            |it: &Match| matches!(self.parts_of(it.template).1, s::Declaration::Outside { .. });
        let (members, mut bodies): (Vec<_>, Vec<_>) = matches.into_iter().partition(is_member);
        bodies.retain(|it| !self.only_announces(it.template));
        let Some(chosen) = bodies.pop() else {
            let record =
                Record::announced(instance.name, Scope { key: instance.name, instance: Some(id) });
            let ty = Ty::Record(self.tables.records.intern(record));
            return self.show_name(instance.name, self.intern(Entity::Type(ty, Words::empty())));
        };
        if bodies.last().is_some_and(|next| next.specificity == chosen.specificity) {
            self.report(problems::ambiguous_specialization(self.text(instance.name)));
        }
        self.declare_match(&chosen, id);
        for member in
            members.iter().filter(|it| [chosen.specificity, EXACT].contains(&it.specificity))
        {
            self.declare_match(member, id);
        }
    }

    fn only_announces(&self, template: Template) -> bool {
        let syntax = &(self.parse)(self.tables.surroundings[template.surroundings].origin).syntax;
        let s::Declaration::Variables(it) = self.parts_of(template).1 else { return false };
        matches!(&syntax.types[it.ty].base, s::BaseType::Struct(it) if it.members.is_none())
    }

    fn matching(
        &mut self,
        template: Template,
        all: &[Template],
        instance: &Instance,
    ) -> Option<Match> {
        let head = self.parts_of(template).0?;
        self.attempt(template, |checker| {
            let pattern = checker.owner_in(head).map_or(&head.pattern, |owner| &owner.arguments);
            let Some(pattern) = pattern else {
                return Some(Match {
                    template,
                    arguments: instance.arguments.to_vec(),
                    specificity: 0,
                });
            };
            let mut deduction = Deduction::new(&head.parameters, &[]);
            checker.deduce_all(&mut deduction, pattern, &instance.arguments);
            let arguments = checker.bind_parameters(&head.parameters, deduction.found)?;
            let meant = checker.template_arguments(pattern)?;
            let meant = &checker.tables.instances[checker.instance_of(all, &meant)?];
            let specificity = match arguments[..] {
                [] => EXACT,
                _ => checker.specificity(&head.parameters, pattern.iter().copied()),
            };
            (meant.name == instance.name).then_some(Match { template, arguments, specificity })
        })
    }

    fn declare_match(&mut self, chosen: &Match, id: Id<Instance>) -> Option<()> {
        let (head, declaration) = self.parts_of(chosen.template);
        self.enter(chosen.template.surroundings, |checker| {
            let (head, given) = (head?, chosen.arguments.iter().copied().map(Some));
            if checker.bind_parameters(&head.parameters, given).is_none() {
                checker.report(problems::template_mismatch(checker.text(head.name.symbol)));
                return None;
            }
            checker.here.within = Some(id);
            let whole = checker.text(checker.tables.instances[id].name);
            let name = s::Name {
                symbol: checker.symbol(whole.strip_prefix(checker.path()).unwrap_or(whole)),
                ..head.name
            };
            match declaration {
                s::Declaration::Variables(it) | s::Declaration::Typedef(it) => {
                    checker.declare_as(name, it, matches!(declaration, s::Declaration::Typedef(_)));
                }
                _ => checker.declaration(head.inner),
            }
            Some(())
        })
    }
}
