//! The walk over HLSL's items. Each part of an item is a definition. So is each function that a
//! template gives, and last the wrapper of the entry point.

mod entry;
mod reach;

use super::scope::Explain;
use super::{Language, Resolved, SharedContext, Walk};
use crate::base::problem::closest;
use crate::base::{Id, Symbol};
use crate::glsl::Extensions;
use crate::hlsl::entity::{Entity, Function, GLOBALS, REQUESTS};
use crate::hlsl::template::{Known, Origin};
use crate::hlsl::{intrinsics, words};
use crate::lex::Token;
use crate::options::HlslOptions;
use crate::parse::hlsl::syntax::Parsed;
use crate::parse::{parse_hlsl, parse_hlsl_again};
use crate::preprocess::{Item, Preprocessed};
use crate::source::Db;
use crate::tree::Binding;
use crate::typing::Typed;
use crate::typing::glsl::{Dialect, Modes};
use crate::typing::hlsl::{self, Context, Task};
use entry::Entries;
use indexmap::IndexMap;
use reach::Reach;
use rustc_hash::{FxBuildHasher, FxHashSet};
use salsa::plumbing::{AsId, FromId};

/// The language and version of `OpSource`.
const SOURCE: [u32; 2] = [5, 500];

/// The most functions that templates give to one source.
const MAX_INSTANCES: usize = 8192;

crate::base::problem::problems! {
    Error unclosed_namespace() = "this namespace has no `}}`";
    Error too_many_instances() = "templates give over {MAX_INSTANCES} functions",
        "a template that calls itself needs a specialization at which that ends";
}

const EXPLAIN: Explain = Explain {
    problem: &|_| None,
    built_in: |name| closest(name, intrinsics::names().chain(words::names())),
};

fn parsed(db: &dyn Db, Origin { item, known }: Origin) -> &Parsed {
    let item = Item::from_id(item);
    known.map_or_else(|| parse_hlsl(db, item), |known| parse_hlsl_again(db, item, known))
}

pub(super) fn check<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    visible: &[(Symbol, Binding)],
    context: &Context,
) -> Typed {
    let origin = Origin { item: item.as_id(), known: context.known };
    hlsl::check(db.store(), &|origin| parsed(db, origin), origin, visible, context)
}

struct HlslWalk<'db> {
    walk: Walk<'db>,
    context: Context,
    /// The last context that was interned, which most definitions have too.
    shared: Option<(Context, SharedContext<'db>)>,
    globals: Symbol,
    request_name: Symbol,
    reach: Reach<'db>,
    types: FxHashSet<Symbol>,
    templates: FxHashSet<Symbol>,
    /// The types that have the name of a built-in one, each with its namespace.
    hiding: Vec<(Symbol, &'db str)>,
    /// The path of each open namespace, with the item that opens it.
    namespaces: Vec<(Symbol, u32)>,
    /// What definitions have asked for, in order, each with the item that did so first.
    requests: IndexMap<Binding, u32, FxBuildHasher>,
}

impl<'db> HlslWalk<'db> {
    /// The definition sees the declarations of `names`, and no others.
    fn define(&mut self, index: u32, item: Item<'db>, names: &[Symbol], task: Task) -> &'db Typed {
        let (db, context) = (self.walk.db, Context { task, ..self.context });
        let changing = |it: &Context| (it.task, it.known, it.row_major);
        self.shared.take_if(|shared| changing(&shared.0) != changing(&context));
        let shared = self
            .shared
            .get_or_insert_with(|| (context, SharedContext::new(db, super::Context::Hlsl(context))))
            .1;
        self.walk.scope.show_only(names);
        let typed = self.walk.define(index, item, shared, &EXPLAIN);
        for &(name, binding) in &typed.declared {
            if name == self.globals {
                self.walk.scope.supersede(name);
            } else if name == self.request_name {
                self.walk.scope.supersede(name);
                match db.store().hlsl.entity(binding) {
                    Some(Entity::Leads(leads)) => self.reach.follow(leads),
                    _ => _ = self.requests.entry(binding).or_insert(index),
                }
            }
        }
        typed
    }

    /// A part, or a function of a template in it, which also needs the names of `around`.
    fn define_part(
        &mut self,
        index: u32,
        origin: Origin,
        parsed: &Parsed,
        part: u32,
        around: &[Symbol],
        task: Task,
    ) {
        let part = &parsed.parts[part as usize];
        let own = &parsed.syntax.names[part.names.clone()];
        let reached = self.reach.from(own, around, &part.selected);
        self.context.known = origin.known;
        self.define(index, Item::from_id(origin.item), reached.as_deref().unwrap_or(own), task);
        self.context.known = None;
    }

    fn path(&self) -> &'db str {
        self.namespaces.last().map_or("", |open| &self.walk.db.store().types.symbols[open.0])
    }

    /// What the parser must be told of the names in an item.
    fn known_in(&self, ambiguous: &Known) -> Option<Id<Known>> {
        if ambiguous.is_empty() && self.namespaces.is_empty() && self.hiding.is_empty() {
            return None;
        }
        let among = |names: &[Symbol], set: &FxHashSet<Symbol>| -> Vec<Symbol> {
            names.iter().copied().filter(|name| set.contains(name)).collect()
        };
        let mut known = Known {
            types: among(&ambiguous.types, &self.types),
            templates: among(&ambiguous.templates, &self.templates),
            namespace: self.namespaces.last().map(|open| open.0),
        };
        known
            .types
            .extend(self.hiding.iter().filter(|it| self.path().starts_with(it.1)).map(|it| it.0));
        (!known.is_empty()).then(|| self.walk.db.store().hlsl.known.intern(known))
    }

    fn define_item(&mut self, index: u32, item: Item<'db>, entries: &mut Entries) {
        let (db, symbols) = (self.walk.db, &self.walk.db.store().types.symbols);
        if !self.namespaces.is_empty() && item.tokens(db) == [Token::CLOSE_BRACE] {
            self.namespaces.pop();
            return;
        }
        let plain = parse_hlsl(db, item);
        let origin = Origin { item: item.as_id(), known: self.known_in(&plain.ambiguous) };
        let parsed = origin.known.map_or(plain, |_| parsed(db, origin));
        self.walk.report(index, &parsed.syntax.problems);
        self.types.extend(&parsed.declared.types);
        self.templates.extend(&parsed.declared.templates);
        for (at, part) in (0..).zip(&parsed.parts) {
            let task =
                Task::Part { index: at, is_entry: entries.note(symbols, index, parsed, part) };
            self.define_part(index, origin, parsed, at, &[], task);
        }
        for &name in &parsed.hiding {
            let (path, member) =
                (self.path(), symbols.intern(&format!("{}{}", self.path(), &symbols[name])));
            if !self.walk.scope.declarations(member).is_empty()
                && !self.hiding.contains(&(name, path))
            {
                self.hiding.push((name, path));
            }
        }
        self.namespaces.extend(parsed.declared.namespace.map(|path| (path, index)));
    }

    /// They come after all items, so that they see the bodies and specializations that follow a call.
    fn define_requests(&mut self, items: &[Item<'db>]) {
        let (db, tables) = (self.walk.db, &self.walk.db.store().hlsl);
        let (mut defined, mut next) = (FxHashSet::default(), 0);
        while let Some((&request, &asker)) = self.requests.get_index(next) {
            next += 1;
            let Some(Entity::Function(Function { deferred: Some(deferred), signature, .. })) =
                tables.entity(request)
            else {
                // The constant of a static is there before any initializer runs.
                self.define(asker, Item::of(db, &[]), &[], Task::Instance(request));
                self.walk.definitions.rotate_right(1);
                continue;
            };
            let (template, place) =
                (deferred.template, &tables.surroundings[deferred.template.surroundings]);
            let (parsed, item) = (parsed(db, place.origin), Item::from_id(place.origin.item));
            let index = items.iter().position(|&it| it == item).map_or(asker, |at| at as u32);
            if defined.len() >= MAX_INSTANCES {
                let token = parsed.function_at(template.declaration).map_or(0, |it| it.name.token);
                return self.walk.report(index, &[(token, too_many_instances())]);
            }
            if defined.insert((signature, deferred.has_body)) {
                let around =
                    [tables.needed_in(&db.store().types.symbols, place), vec![template.name]]
                        .concat();
                self.define_part(
                    index,
                    place.origin,
                    parsed,
                    place.part,
                    &around,
                    Task::Instance(request),
                );
            }
        }
    }
}

pub(super) fn resolve<'db>(
    walk: Walk<'db>,
    source: &Preprocessed<'db>,
    language: Language<'db>,
    options: HlslOptions,
) -> Resolved<'db> {
    let options = options.for_target(language.target(walk.db));
    let (db, task) = (walk.db, Task::Part { index: 0, is_entry: false });
    let mut walk = HlslWalk {
        walk,
        context: Context { options, row_major: options.row_major, known: None, task },
        shared: None,
        globals: db.store().types.symbols.intern(GLOBALS),
        request_name: db.store().types.symbols.intern(REQUESTS),
        reach: Reach::default(),
        types: FxHashSet::default(),
        templates: FxHashSet::default(),
        hiding: Vec::new(),
        namespaces: Vec::new(),
        requests: IndexMap::default(),
    };
    let mut entries = Entries::new(db, language);
    let mut orders = source.matrix_orders.iter().peekable();
    for (index, &item) in (0..).zip(&source.items) {
        while let Some(&(_, row_major)) = orders.next_if(|order| order.0 <= index) {
            walk.context.row_major = row_major;
        }
        walk.define_item(index, item, &mut entries);
    }
    if let Some(&(_, index)) = walk.namespaces.last() {
        walk.walk.report(index, &[(0, unclosed_namespace())]);
    }
    walk.define_requests(&source.items);
    let pipeline = entries.wrap(&mut walk, source);
    Resolved {
        definitions: walk.walk.definitions,
        source: SOURCE,
        pipeline: Some(pipeline),
        dialect: Dialect::new(source.version, language.target(db), Extensions::default()),
        modes: Modes::default(),
        extensions: Extensions::default(),
        problems: walk.walk.problems,
    }
}
