//! The global names of a source, as they stand between two items.

use crate::base::{Problem, Symbol, TokenIndex};
use crate::db::Store;
use crate::glsl::functions;

use crate::parse::glsl::syntax::{Declaration, Syntax};
use crate::tree::Binding;
use crate::types::Type;
use crate::typing::Typed;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// What a language knows of names that are not declared.
pub(super) struct Explain<'a> {
    /// A better problem, if there is one.
    pub problem: &'a dyn Fn(&str) -> Option<Problem>,
    /// The name of the language that one may be a slip for.
    pub built_in: fn(&str) -> Option<&'static str>,
}

/// A suggestion looks at every name, so only this many get one.
const MAX_SUGGESTIONS: usize = 20;

pub(super) struct GlobalScope<'a> {
    store: &'a Store,
    bindings: FxHashMap<Symbol, SmallVec<Binding, 2>>,
    /// The name under which ray and task payloads are bound, if there are any. Built-in functions
    /// name them by number, so every function sees them.
    payloads: Option<Symbol>,
    has_references: bool,
    visible: Vec<(Symbol, Binding)>,
    /// Undeclared names that have been reported.
    reported: FxHashSet<Symbol>,
}

impl<'a> GlobalScope<'a> {
    pub fn new(store: &'a Store, items: usize) -> Self {
        GlobalScope {
            store,
            bindings: FxHashMap::with_capacity_and_hasher(2 * items, Default::default()),
            payloads: None,
            has_references: false,
            visible: Vec::new(),
            reported: FxHashSet::default(),
        }
    }

    pub fn declare(&mut self, typed: &Typed) {
        for &(name, binding) in &typed.declared {
            let known = self.bindings.entry(name).or_default();
            // A function's body repeats its prototype.
            if !known.contains(&binding) || !matches!(binding, Binding::Function(_)) {
                known.push(binding);
            }
            match binding {
                Binding::Reference(_) => self.has_references = true,
                Binding::Variable(_)
                    if typed.declared.len() > 1
                        && &self.store.types.symbols[name] == functions::PAYLOADS =>
                {
                    self.payloads = Some(name);
                }
                _ => {}
            }
        }
    }

    /// The declarations that the next definition can observe.
    pub fn shown(&self) -> &[(Symbol, Binding)] {
        &self.visible
    }

    /// Shows the declarations of these names, and no others.
    #[inline]
    pub fn show_only(&mut self, names: &[Symbol]) {
        self.visible.clear();
        names.iter().for_each(|&name| self.show(name));
    }

    pub fn declarations(&self, name: Symbol) -> &[Binding] {
        self.bindings.get(&name).map_or(&[], |bindings| bindings)
    }

    /// Forgets all but the latest declaration of a name.
    pub fn supersede(&mut self, name: Symbol) {
        self.bindings.entry(name).and_modify(|bindings| drop(bindings.drain(..bindings.len() - 1)));
    }

    pub fn show_glsl(&mut self, syntax: &Syntax) {
        self.show_only(&syntax.names);
        if let (Some(payloads), [Declaration::Function(_)]) =
            (self.payloads, &syntax.declarations[..])
        {
            self.show(payloads);
        }
        if self.has_references {
            self.show_referents();
        }
    }

    #[inline]
    fn show(&mut self, name: Symbol) {
        if let Some(bindings) = self.bindings.get(&name) {
            self.visible.extend(bindings.iter().map(|&binding| (name, binding)));
        }
    }

    /// A reference type is only a name, so the blocks behind those that the item can reach are
    /// shown too, though it does not spell them.
    fn show_referents(&mut self) {
        let (types, declarations) = (&self.store.types, &self.store.declarations);
        let mut pending = Vec::new();
        let mut next = 0;
        while let Some(&(_, binding)) = self.visible.get(next) {
            next += 1;
            pending.extend(match binding {
                Binding::Variable(id) | Binding::Member(id, _) => {
                    Some(declarations.variables[id].ty)
                }
                Binding::Type(ty) => Some(ty),
                Binding::Constant(constant, _) => Some(types.constants[constant].ty),
                Binding::Reference(Some(id)) => Some(declarations.referents[id].block),
                Binding::Function(id) => Some(declarations.signatures[id].result),
                _ => None,
            });
            while let Some(ty) = pending.pop() {
                match types.innermost(ty) {
                    Type::Struct(id) => {
                        pending.extend(types.structs[id].members.iter().map(|m| m.ty))
                    }
                    Type::Reference(name) if self.visible.iter().all(|shown| shown.0 != name) => {
                        self.show(name)
                    }
                    _ => {}
                }
            }
        }
    }

    /// Adds what only the unit knows to a problem of typing.
    pub fn complete(
        &mut self,
        typed: &Typed,
        token: TokenIndex,
        problem: &Problem,
        explain: &Explain,
    ) -> Problem {
        let Some(&(_, name)) = typed.unknown_names.iter().find(|unknown| unknown.0 == token) else {
            return problem.clone();
        };
        let is_first = self.reported.insert(name);
        let symbols = &self.store.types.symbols;
        if let Some(better) = (explain.problem)(&symbols[name]) {
            return better;
        }
        if problem.help.is_some() || !is_first || self.reported.len() > MAX_SUGGESTIONS {
            return problem.clone();
        }
        let declared = self.bindings.keys().map(|&known| &symbols[known]);
        problem
            .clone()
            .suggesting(&symbols[name], declared.chain((explain.built_in)(&symbols[name])))
    }
}
