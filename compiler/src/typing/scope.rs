//! Nested scopes of names.

use crate::base::Symbol;
use crate::tree::Binding;
use rustc_hash::FxHashMap;

struct Entry {
    name: Symbol,
    binding: Binding,
    /// The earlier entry of the same name.
    previous: Option<u32>,
}

#[derive(Default)]
pub struct Scopes {
    latest: FxHashMap<Symbol, u32>,
    entries: Vec<Entry>,
    /// Where each open local scope starts.
    starts: Vec<u32>,
}

impl Scopes {
    pub fn with_capacity(names: usize) -> Scopes {
        let latest = FxHashMap::with_capacity_and_hasher(names, Default::default());
        Scopes { latest, entries: Vec::with_capacity(names), starts: Vec::new() }
    }

    pub fn reserve(&mut self, names: usize) {
        self.latest.reserve(names);
        self.entries.reserve(names);
    }

    pub fn is_global(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn enter(&mut self) {
        self.starts.push(self.entries.len() as u32);
    }

    pub fn leave(&mut self) {
        let start = self.starts.pop().unwrap_or(0);
        for entry in self.entries.drain(start as usize..).rev() {
            match entry.previous {
                Some(previous) => self.latest.insert(entry.name, previous),
                None => self.latest.remove(&entry.name),
            };
        }
    }

    pub fn add(&mut self, name: Symbol, binding: Binding) {
        let previous = self.latest.insert(name, self.entries.len() as u32);
        self.entries.push(Entry { name, binding, previous });
    }

    fn chain(&self, name: Symbol) -> impl Iterator<Item = u32> {
        std::iter::successors(self.latest.get(&name).copied(), |&at| {
            self.entries[at as usize].previous
        })
    }

    /// Every declaration of the name, the latest first: overloads, redeclarations, hidden ones.
    pub fn all(&self, name: Symbol) -> impl Iterator<Item = Binding> {
        self.chain(name).map(|at| self.entries[at as usize].binding)
    }

    /// Those of [`Scopes::all`] that are in the innermost scope.
    pub fn innermost(&self, name: Symbol) -> impl Iterator<Item = Binding> {
        let start = self.starts.last().copied().unwrap_or(0);
        self.chain(name)
            .take_while(move |&at| at >= start)
            .map(|at| self.entries[at as usize].binding)
    }

    pub fn get(&self, name: Symbol) -> Option<Binding> {
        self.all(name).next()
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.entries.iter().map(|entry| entry.name)
    }
}
