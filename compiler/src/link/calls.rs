//! Matches calls to bodies, and finds what the entry point reaches.

use super::debug::Layout;
use super::{Item, Report, problems};
use crate::base::{Id, Symbol};
use crate::db::Store;
use crate::lower::debug::Placement;
use crate::lower::{Formats, Prologue, Routine, Settings, passed_formats};
use crate::options::InterfaceOptions;
use crate::source::Db;
use crate::tree::{ExprKind, Signature, Variable};
use crate::types::Type;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The bodies of one name, each with its item.
type Overloads = SmallVec<(Id<Signature>, usize), 1>;

/// Functions are known by their index among the items.
pub(super) struct CallGraph<'a, 'db> {
    store: &'a Store,
    items: &'a [Item<'db>],
    bodies: FxHashMap<Symbol, Overloads>,
    entry: Option<usize>,
    is_library: bool,
    keeps_uncalled: bool,
    visits: Vec<Visit>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Reached,
    Unreached,
}

/// Whether the item gives globals their initial values.
fn initializes(item: &Item) -> bool {
    item.typed.function.is_none() && !item.typed.body.statements.is_empty()
}

impl<'a, 'db> CallGraph<'a, 'db> {
    /// Unless the source `is_complete`, a function that is missing may only have had an error.
    pub fn new(
        store: &'a Store,
        items: &'a [Item<'db>],
        options: &InterfaceOptions,
        is_complete: bool,
        report: &mut Report,
    ) -> Self {
        let mut graph = CallGraph {
            store,
            items,
            bodies: FxHashMap::with_capacity_and_hasher(items.len(), Default::default()),
            entry: None,
            is_library: options.no_link,
            keeps_uncalled: options.no_link || options.keep_uncalled,
            visits: vec![Visit::New; items.len()],
        };
        for (index, item) in items.iter().enumerate() {
            let Some(function) = &item.typed.function else { continue };
            let name = store.declarations.signatures[function.signature].name;
            if graph.body_of(function.signature).is_some() {
                report.at(
                    item.site(function.token),
                    problems::second_body(&store.types.symbols[name]),
                );
            }
            graph.bodies.entry(name).or_default().push((function.signature, index));
        }
        if !options.no_link {
            graph.find_entry(
                options.source_entry_point.as_deref().unwrap_or("main"),
                is_complete,
                report,
            );
        }
        let is_root = |index: usize| graph.keeps_uncalled || initializes(&items[index]);
        let roots: Vec<usize> = graph
            .entry
            .into_iter()
            .chain((0..items.len()).filter(|&index| is_root(index)))
            .collect();
        roots.into_iter().for_each(|root| graph.walk(root, Visit::Reached, is_complete, report));
        (0..items.len()).for_each(|index| graph.walk(index, Visit::Unreached, false, report));
        graph
    }

    fn find_entry(&mut self, name: &str, is_complete: bool, report: &mut Report) {
        let Some(&(id, index)) =
            self.bodies.get(&self.store.types.symbols.intern(name)).and_then(|found| found.first())
        else {
            if is_complete {
                report.whole(problems::no_entry_point(name));
            }
            return;
        };
        let signature = &self.store.declarations.signatures[id];
        if is_complete && (signature.result != Type::Void || !signature.parameters.is_empty()) {
            report.whole(problems::entry_point_signature(name));
        }
        self.entry = Some(index);
    }

    /// A prototype matches the body with its name and parameter types.
    fn body_of(&self, id: Id<Signature>) -> Option<usize> {
        let signatures = &self.store.declarations.signatures;
        let types =
            |id: Id<Signature>| signatures[id].parameters.iter().map(|parameter| parameter.ty);
        let overloads = self.bodies.get(&signatures[id].name)?;
        overloads
            .iter()
            .find(|&&(body, _)| body == id || types(body).eq(types(id)))
            .map(|found| found.1)
    }

    /// Depth first, with a stack of its own since call chains can be long.
    fn walk(&mut self, root: usize, outcome: Visit, needs_bodies: bool, report: &mut Report) {
        if self.visits[root] != Visit::New {
            return;
        }
        let mut stack: SmallVec<(usize, usize), 16> = SmallVec::from([(root, 0)]);
        self.visits[root] = Visit::Open;
        while let Some((caller, next)) = stack.pop() {
            let item = &self.items[caller];
            let Some(&(signature, token)) = item.typed.summary.calls.get(next) else {
                self.visits[caller] = outcome;
                continue;
            };
            stack.push((caller, next + 1));
            let name =
                || &self.store.types.symbols[self.store.declarations.signatures[signature].name];
            match self.body_of(signature) {
                Some(callee) if self.visits[callee] == Visit::Open => {
                    report.at(item.site(token), problems::recursion(name()))
                }
                Some(callee) if Some(callee) == self.entry && outcome == Visit::Reached => {
                    report.at(item.site(token), problems::entry_point_called(name()));
                }
                Some(callee) if self.visits[callee] == Visit::New => {
                    self.visits[callee] = Visit::Open;
                    stack.push((callee, 0));
                }
                None if needs_bodies => report.at(item.site(token), problems::no_body(name())),
                _ => {}
            }
        }
    }

    pub fn is_reached(&self, item: usize) -> bool {
        self.visits[item] == Visit::Reached
    }

    pub fn entry(&self) -> Option<&'a Item<'db>> {
        Some(&self.items[self.entry?])
    }

    fn takes_images(&self, id: Id<Signature>) -> bool {
        let is_image = |ty| matches!(self.store.types.innermost(ty), Type::Image(image) if image.kind == crate::types::ImageKind::Storage);
        self.store.declarations.signatures[id]
            .parameters
            .iter()
            .any(|parameter| is_image(parameter.ty))
    }

    /// Each function that is reached, once for each set of image formats that it is passed.
    fn instances(&self) -> Vec<(usize, Formats)> {
        let signature = |index: usize| {
            self.items[index].typed.function.as_ref().map(|function| function.signature)
        };
        let is_generic = |index: usize| signature(index).is_some_and(|id| self.takes_images(id));
        let reached = || (0..self.items.len()).filter(|&index| self.is_reached(index));
        let mut instances: Vec<_> = reached()
            .filter(|&index| self.keeps_uncalled || !is_generic(index))
            .map(|index| (index, Formats::new()))
            .collect();
        let mut next = if reached().any(is_generic) { 0 } else { instances.len() };
        while let Some((caller, own)) = instances.get(next).cloned() {
            let body = &self.items[caller].typed.body;
            for expr in body.exprs.values() {
                let ExprKind::Call(callee, arguments) = expr.kind else { continue };
                let Some(index) = self.body_of(callee).filter(|&index| is_generic(index)) else {
                    continue;
                };
                let instance =
                    (index, passed_formats(self.store, body, &own, &body.lists[arguments]));
                if !instances.contains(&instance) {
                    instances.push(instance);
                }
            }
            next += 1;
        }
        instances.retain(|&(index, _)| signature(index).is_some());
        instances.sort_by_key(|&(index, _)| (Some(index) != self.entry, index));
        instances
    }

    pub fn routines(
        &self,
        db: &'db dyn Db,
        settings: Settings,
        hosted: Vec<Id<Variable>>,
        depth_textures: &[Symbol],
        layout: Option<&Layout>,
    ) -> Vec<Routine<'db>> {
        let initializers = || self.items.iter().filter(|item| initializes(item));
        let mut prologue = Some(Box::new(Prologue {
            initializers: initializers().map(|item| item.definition).collect(),
            hosted,
        }));
        let routine = |(index, formats): (usize, Formats)| {
            let prologue = prologue.take_if(|_| Some(index) == self.entry);
            let placement = layout.map(|layout| {
                let initializers = initializers()
                    .filter(|_| prologue.is_some())
                    .map(|item| layout.tokens(item))
                    .collect();
                Box::new(Placement {
                    sources: layout.sources.clone(),
                    tokens: layout.tokens(&self.items[index]),
                    initializers,
                })
            });
            Routine::new(
                db,
                self.items[index].definition,
                settings,
                formats,
                depth_textures,
                prologue,
                self.is_library,
                placement,
            )
        };
        self.instances().into_iter().map(routine).collect()
    }
}
