//! Which declarations a definition can observe, beyond those of the names that it spells.
//!
//! A word may mean a member of any namespace or struct, so it leads to all of that name. A template
//! is typed inside the definition that uses it, so it leads to the names that it spells itself.

use crate::base::Symbol;
use crate::db::Store;
use crate::hlsl::entity::{DIRECTIVES, DefaultArgument, Entity, INSTANCES, OPERATOR};
use crate::hlsl::template::Surroundings;
use crate::hlsl::types::Ty;
use crate::parse::hlsl::syntax::Part;
use crate::tree::Binding;
use crate::typing::hlsl::entity_of;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Reach<'a> {
    store: &'a Store,
    leads: FxHashMap<Symbol, Vec<Symbol>>,
    /// What every definition sees, since no name in it says that it needs them.
    everywhere: Vec<Symbol>,
}

impl<'a> Reach<'a> {
    pub fn new(store: &'a Store) -> Self {
        Reach { store, leads: FxHashMap::default(), everywhere: Vec::new() }
    }

    /// Adds `around`, and all that it, `names` and `selected` lead to, each once.
    pub fn extend(&self, names: &mut Vec<Symbol>, around: &[Symbol], selected: &[Symbol]) {
        let (own, mut seen) = (names.len(), FxHashSet::default());
        let mut add = |names: &mut Vec<Symbol>, more: &[Symbol]| {
            if seen.is_empty() && !more.is_empty() {
                seen.extend(names[..own].iter().copied());
            }
            names.extend(more.iter().filter(|&&name| seen.insert(name)));
        };
        add(names, around);
        add(names, &self.everywhere);
        selected.iter().filter_map(|name| self.leads.get(name)).for_each(|more| add(names, more));
        let mut next = if self.leads.is_empty() { names.len() } else { 0 };
        while let Some(name) = names.get(next) {
            self.leads.get(name).inspect(|more| add(names, more));
            next += 1;
        }
    }

    /// The names that code which stands there needs without spelling them.
    pub fn around(&self, place: &Surroundings) -> Vec<Symbol> {
        let (symbols, tables) = (&self.store.types.symbols, &self.store.hlsl);
        let owner = symbols[place.path].strip_suffix("::").map(|key| symbols.intern(key));
        let types = place.names.iter().filter_map(|it| match entity_of(tables, it.1)? {
            &Entity::Type(ty, _) => self.completion(ty),
            _ => None,
        });
        owner
            .into_iter()
            .chain(place.within.map(|id| tables.instances[id].template))
            .chain(types)
            .collect()
    }

    /// The name that gives the members of a struct which was only announced.
    fn completion(&self, ty: Ty) -> Option<Symbol> {
        let scope = self.store.hlsl.as_record(ty).filter(|record| !record.is_complete)?.scope;
        Some(scope.instance.map_or(scope.key, |id| self.store.hlsl.instances[id].template))
    }

    /// Lets a word lead to the name that has it at the end of a path.
    fn lead(&mut self, word: &str, name: Symbol) {
        let is_operator = word
            .strip_prefix(OPERATOR)
            .is_some_and(|sign| sign.starts_with(|it: char| !it.is_alphanumeric() && it != '_'));
        let list = match is_operator || word == DIRECTIVES {
            true => &mut self.everywhere,
            false if word == &self.store.types.symbols[name] => return,
            false => self.leads.entry(self.store.types.symbols.intern(word)).or_default(),
        };
        if !list.contains(&name) {
            list.push(name);
        }
    }

    /// Takes note of what a part, which has these names, declares.
    pub fn note(&mut self, part: &Part, names: &[Symbol], declared: &[(Symbol, Binding)]) {
        let (symbols, tables) = (&self.store.types.symbols, &self.store.hlsl);
        for &(name, binding) in declared.iter().filter(|it| &symbols[it.0] != INSTANCES) {
            self.lead(symbols[name].rsplit(':').next().unwrap_or_default(), name);
            let spelled = || names.iter().chain(&part.selected).copied();
            let further: Vec<Symbol> = match entity_of(tables, binding) {
                Some(Entity::Template(template)) => {
                    part.members.iter().for_each(|&member| self.lead(&symbols[member], name));
                    spelled()
                        .chain(self.around(&tables.surroundings[template.surroundings]))
                        .chain([template.name])
                        .collect()
                }
                Some(Entity::Function(it))
                    if it
                        .parameters
                        .iter()
                        .any(|it| matches!(it.default, Some(DefaultArgument::Computed(..)))) =>
                {
                    spelled().collect()
                }
                Some(&Entity::Type(ty, _)) if let Some(completion) = self.completion(ty) => {
                    vec![completion]
                }
                _ => continue,
            };
            self.leads.entry(name).or_default().extend(further);
        }
    }
}
