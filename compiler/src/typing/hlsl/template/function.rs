//! Functions that templates give. A call has the head typed, and asks for the body, which is a
//! definition of its own.

use super::deduce::Deduction;
use crate::hlsl::entity::{Entity, Function, REQUESTS};
use crate::hlsl::template::{Argument, Deferred, Template};
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;
use crate::typing::hlsl::call::Candidate;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::lookup::Bindings;
use crate::typing::hlsl::value::Value;

fn rank_of(function: &Function) -> usize {
    function.deferred.as_ref().map_or(Candidate::PLAIN, |it| it.rank)
}

/// Whether they come from declarations of one template, with the same arguments.
fn is_same(a: &Function, b: &Function) -> bool {
    (a.name, rank_of(a)) == (b.name, rank_of(b)) && a.has_parameters_of(b) && a.agrees_with(b)
}

impl<'a> Checker<'a> {
    /// The functions that the templates among `bindings` give for a call. `explicit` are the
    /// arguments between `<` and `>`.
    pub(in crate::typing::hlsl) fn function_instances(
        &mut self,
        bindings: &Bindings,
        explicit: Option<&[Argument]>,
        arguments: &[Value],
    ) -> Vec<Candidate<'a>> {
        let mut found: Vec<Function> = Vec::new();
        for template in self.templates_in(bindings) {
            let (head, s::Declaration::Function(syntax)) = self.parts_of(template) else {
                continue;
            };
            if head.is_some_and(|head| head.parameters.is_empty()) {
                found.iter_mut().for_each(|it| self.specialize(it, template));
                continue;
            }
            let made = self.attempt(template, |checker| match head {
                Some(head) => checker.deduced_function(
                    template,
                    head,
                    syntax,
                    explicit.unwrap_or_default(),
                    arguments,
                ),
                None if explicit.is_some() => None,
                None => checker.deferred_head(template, syntax, Vec::new(), Candidate::PLAIN),
            });
            let Some(mut function) = made else { continue };
            match found.iter_mut().find(|earlier| is_same(earlier, &function)) {
                Some(earlier) => {
                    function.continue_from(earlier);
                    *earlier = function;
                }
                None => found.push(function),
            }
        }
        let candidate = |function: Function| {
            Some(Candidate { rank: rank_of(&function), function: self.kept(function).1? })
        };
        found.into_iter().filter_map(candidate).collect()
    }

    fn deduced_function(
        &mut self,
        template: Template,
        head: &'a s::Template,
        syntax: &'a s::Function,
        explicit: &[Argument],
        arguments: &[Value],
    ) -> Option<Function> {
        let mut deduction = Deduction::new(&head.parameters, explicit);
        // A literal takes the type that the other arguments ask for, if they ask for one.
        for literals in [false, true] {
            for (parameter, &argument) in syntax.parameters.iter().zip(arguments) {
                if self.number_of(argument).is_some() == literals {
                    self.deduce(
                        &mut deduction,
                        parameter.ty,
                        &parameter.declarator.dimensions,
                        argument.ty,
                    );
                }
            }
            (literals || !deduction.has_conflict).then_some(())?;
        }
        let arguments = self.bind_parameters(&head.parameters, deduction.found)?;
        let written =
            syntax.parameters.iter().map(|it| s::Argument::Type(it.modifiers.words, it.ty));
        let dimensions: usize =
            syntax.parameters.iter().map(|it| it.declarator.dimensions.len()).sum();
        let rank = self.specificity(&head.parameters, written) + dimensions;
        self.deferred_head(
            Template { declaration: head.inner, ..template },
            syntax,
            arguments,
            rank,
        )
    }

    /// The template's parameters are in scope, and its declaration is the function's.
    fn deferred_head(
        &mut self,
        template: Template,
        syntax: &'a s::Function,
        arguments: Vec<Argument>,
        rank: usize,
    ) -> Option<Function> {
        self.here.within.inspect(|&instance| self.instantiate_again(instance));
        let mut function = self.function_head(syntax);
        if !arguments.is_empty() {
            function.name = self.instance_name(function.name, &arguments)?;
        }
        let template = Template {
            surroundings: self.tables.surroundings.intern(self.here.clone()),
            ..template
        };
        function.deferred = Some(Deferred {
            template,
            arguments: arguments.into(),
            has_body: syntax.body.is_some(),
            rank,
        });
        function.signature = self.signature(&function);
        Some(function)
    }

    /// Gives a function the body of an explicit specialization, if that is one of it.
    fn specialize(&mut self, function: &mut Function, template: Template) {
        let (Some(head), s::Declaration::Function(syntax)) = self.parts_of(template) else {
            return;
        };
        let own = self.attempt(template, |checker| {
            let named = checker.template_arguments(head.pattern.as_deref().unwrap_or_default())?;
            let arguments = function.deferred.as_ref()?.arguments.to_vec();
            checker.starts_with_arguments(&arguments, &named).then_some(())?;
            checker.deferred_head(
                Template { declaration: head.inner, ..template },
                syntax,
                arguments,
                rank_of(function),
            )
        });
        if let Some(own) = own.filter(|own| is_same(own, function)) {
            function.deferred = own.deferred;
        }
    }

    /// Asks something of the unit.
    pub(in crate::typing::hlsl) fn ask_for(&mut self, entity: Entity) {
        let request = (self.symbol(REQUESTS), self.intern(entity));
        if !self.out.declared.contains(&request) {
            self.out.declared.push(request);
        }
    }

    /// The definition that was asked for.
    pub(in crate::typing::hlsl) fn instance_body(&mut self, request: Binding) {
        match self.entity(request) {
            Some(Entity::Function(function @ Function { deferred: Some(deferred), .. })) => {
                self.deferred_body(function, deferred)
            }
            Some(&Entity::Initial(ty, variable, constant)) => {
                let value = self.constant(ty, constant);
                self.initialise(variable, value);
            }
            _ => {}
        }
    }

    /// The definition's item is the template's, and it sees the whole unit.
    fn deferred_body(&mut self, function: &'a Function, deferred: &Deferred) {
        let (template, place) =
            (deferred.template, &self.tables.surroundings[deferred.template.surroundings]);
        let s::Declaration::Function(syntax) = self.parts_of(template).1 else { return };
        self.token = syntax.name.token;
        place.within.inspect(|&instance| self.instantiate_again(instance));
        if deferred.has_body {
            self.here.part = place.part;
            self.stand_in(place.clone(), |checker| checker.function_body(function, syntax));
            let note = format!("in `{}`", self.text(function.name));
            return self.out.problems.iter_mut().for_each(|found| found.1.notes.push(note.clone()));
        }
        // The body follows the call.
        let explicit = Some(&deferred.arguments[..]).filter(|arguments| !arguments.is_empty());
        let bindings = self.globals.all(template.name).collect();
        let is_body = |it: &&Function| {
            is_same(it, function) && it.deferred.as_ref().is_some_and(|it| it.has_body)
        };
        let candidates = self.function_instances(&bindings, explicit, &[]);
        candidates
            .iter()
            .map(|it| it.function)
            .find(is_body)
            .inspect(|body| self.ask_for(Entity::Function((*body).clone())));
    }
}
