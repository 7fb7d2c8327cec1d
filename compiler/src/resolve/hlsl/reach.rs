//! The names that a definition can observe, beyond those that it spells.

use crate::base::Symbol;
use crate::hlsl::entity::Lead;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Reach<'a> {
    leads: FxHashMap<Symbol, Vec<&'a [Symbol]>>,
    /// What every definition sees.
    everywhere: Vec<Symbol>,
}

impl<'a> Reach<'a> {
    pub fn follow(&mut self, leads: &'a [Lead]) {
        for Lead { from, to } in leads {
            match from {
                Some(name) => self.leads.entry(*name).or_default().push(to),
                None if to.iter().all(|name| self.everywhere.contains(name)) => {}
                None => self.everywhere.extend(to),
            }
        }
    }

    /// `own`, `around` and all that they or `selected` lead to, each once. None if that is `own`.
    pub fn from(
        &self,
        own: &[Symbol],
        around: &[Symbol],
        selected: &[Symbol],
    ) -> Option<Vec<Symbol>> {
        let leads_on = || own.iter().chain(selected).any(|name| self.leads.contains_key(name));
        if around.is_empty() && self.everywhere.is_empty() && (self.leads.is_empty() || !leads_on())
        {
            return None;
        }
        let led = |name: &Symbol| self.leads.get(name).into_iter().flatten().copied().flatten();
        let first =
            own.iter().chain(around).chain(&self.everywhere).chain(selected.iter().flat_map(led));
        let mut seen = FxHashSet::with_capacity_and_hasher(2 * own.len(), Default::default());
        let (mut names, mut next): (Vec<Symbol>, _) =
            (first.filter(|&&name| seen.insert(name)).copied().collect(), 0);
        while let Some(&name) = names.get(next) {
            names.extend(led(&name).filter(|&&name| seen.insert(name)));
            next += 1;
        }
        Some(names)
    }
}
