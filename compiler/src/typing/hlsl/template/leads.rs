//! Tells the unit which declarations a later definition can observe without spelling their names.
//!
//! A word may mean a member of any namespace or struct, so it leads to all of that name. A template
//! is typed inside the definition that uses it, so it leads to the names that it spells itself.

use crate::base::Symbol;
use crate::hlsl::entity::{
    DIRECTIVES, DefaultArgument, Entity, Function, Lead, OPERATOR, REQUESTS,
};
use crate::typing::hlsl::checker::Checker;

/// Whether it is needed where no name says so.
fn is_implicit(word: &str) -> bool {
    let is_sign = |rest: &str| rest.starts_with(|it: char| !it.is_alphanumeric() && it != '_');
    word == DIRECTIVES || word.strip_prefix(OPERATOR).is_some_and(is_sign)
}

fn computes_defaults(function: &Function) -> bool {
    function.parameters.iter().any(|it| matches!(it.default, Some(DefaultArgument::Computed(..))))
}

impl Checker<'_> {
    /// Of what the definition has declared.
    pub(in crate::typing::hlsl) fn add_leads(&mut self) {
        let mut leads = Vec::new();
        for &(name, binding) in self.out.declared.iter().filter(|it| self.text(it.0) != REQUESTS) {
            let word = self.text(name).rsplit(':').next().unwrap_or_default();
            if word != self.text(name) || is_implicit(word) {
                leads.push(self.lead(word, name));
            }
            let names = match self.entity(binding) {
                Some(Entity::Template(template)) => {
                    let place = &self.tables.surroundings[template.surroundings];
                    let members = &(self.parse)(place.origin).parts[place.part as usize].members;
                    leads.extend(members.iter().map(|&member| self.lead(self.text(member), name)));
                    [
                        self.spelled_names(),
                        self.tables.needed_in(&self.types.symbols, place),
                        vec![template.name],
                    ]
                    .concat()
                }
                Some(Entity::Function(function)) if computes_defaults(function) => {
                    self.spelled_names()
                }
                Some(&Entity::Type(ty, _)) if let Some(completion) = self.tables.completion(ty) => {
                    vec![completion]
                }
                _ => continue,
            };
            leads.push(Lead { from: Some(name), to: names });
        }
        if !leads.is_empty() {
            self.ask_for(Entity::Leads(leads));
        }
    }

    fn lead(&self, word: &str, name: Symbol) -> Lead {
        Lead { from: (!is_implicit(word)).then(|| self.symbol(word)), to: vec![name] }
    }

    fn spelled_names(&self) -> Vec<Symbol> {
        let part = &(self.parse)(self.here.origin).parts[self.here.part as usize];
        [&self.syntax.names[part.names.clone()], &part.selected].concat()
    }
}
