//! The walk over HLSL's items. Each part of an item is a definition, and so is the wrapper of the
//! entry point, which comes last.

mod entry;

use super::scope::Explain;
use super::{Language, Resolved, SharedContext, Walk};
use crate::base::Symbol;
use crate::glsl::Extensions;
use crate::hlsl::entity::{Entity, GLOBALS};
use crate::hlsl::{intrinsics, words};
use crate::options::HlslOptions;
use crate::parse::{self, parse_hlsl};
use crate::preprocess::{Item, Preprocessed};
use crate::source::Db;
use crate::tree::Binding;
use crate::typing::Typed;
use crate::typing::glsl::{Dialect, Modes};
use crate::typing::hlsl::{self, Context, Task, entity_of};
use entry::Entries;

/// The language and version of `OpSource`.
const SOURCE: [u32; 2] = [5, 500];

const EXPLAIN: Explain = Explain {
    problem: &|_| None,
    built_in: || intrinsics::names().chain(words::names()).collect(),
};

pub(super) fn check<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    visible: &[(Symbol, Binding)],
    context: &Context,
) -> Typed {
    let (store, parsed) = (db.store(), parse_hlsl(db, item));
    let is_type = |&name: &Symbol| {
        let (symbols, name) = (&store.types.symbols, &store.types.symbols[name]);
        let types = visible
            .iter()
            .filter(|it| matches!(entity_of(&store.hlsl, it.1), Some(Entity::Type(..))));
        types
            .filter_map(|it| symbols[it.0].strip_suffix(name))
            .any(|path| path.is_empty() || path.ends_with("::"))
    };
    let types: Vec<Symbol> = parsed.ambiguous.iter().copied().filter(is_type).collect();
    let again = (!types.is_empty())
        .then(|| parse::hlsl::parse(&store.types.symbols, item.tokens(db), types));
    hlsl::check(
        store,
        again.as_ref().filter(|it| it.parts.len() == parsed.parts.len()).unwrap_or(parsed),
        visible,
        context,
    )
}

struct HlslWalk<'db> {
    walk: Walk<'db>,
    context: Context,
    /// The last context that was interned, which most definitions have too.
    shared: Option<(Context, SharedContext<'db>)>,
    globals: Symbol,
}

impl<'db> HlslWalk<'db> {
    fn define(&mut self, index: u32, item: Item<'db>, names: &[Symbol], task: Task) -> &'db Typed {
        let (db, context) = (self.walk.db, Context { task, ..self.context });
        self.shared.take_if(|shared| shared.0 != context);
        let shared = self
            .shared
            .get_or_insert_with(|| (context, SharedContext::new(db, super::Context::Hlsl(context))))
            .1;
        self.walk.scope.show_only(names);
        let typed = self.walk.define(index, item, shared, &EXPLAIN);
        if typed.declared.iter().any(|declared| declared.0 == self.globals) {
            self.walk.scope.supersede(self.globals);
        }
        typed
    }
}

pub(super) fn resolve<'db>(
    walk: Walk<'db>,
    source: &Preprocessed<'db>,
    language: Language<'db>,
    options: HlslOptions,
) -> Resolved<'db> {
    let (db, symbols) = (walk.db, &walk.db.store().types.symbols);
    let context = Context {
        options,
        row_major: options.row_major,
        task: Task::Part { index: 0, is_entry: false },
    };
    let mut walk = HlslWalk { walk, context, shared: None, globals: symbols.intern(GLOBALS) };
    let mut entries = Entries::new(db, language);
    let mut orders = source.matrix_orders.iter().peekable();

    for (index, &item) in (0..).zip(&source.items) {
        while let Some(&(_, row_major)) = orders.next_if(|order| order.0 <= index) {
            walk.context.row_major = row_major;
        }
        let parsed = parse_hlsl(db, item);
        walk.walk.report(index, &parsed.syntax.problems);
        for (at, part) in (0..).zip(&parsed.parts) {
            let task =
                Task::Part { index: at, is_entry: entries.note(symbols, index, parsed, part) };
            walk.define(index, item, &parsed.syntax.names[part.names.clone()], task);
        }
    }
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
