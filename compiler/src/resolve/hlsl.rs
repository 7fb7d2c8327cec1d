//! The walk over HLSL's items. Each part of an item is a definition, and so is the wrapper of the
//! entry point, which comes last.

use super::scope::Explain;
use super::{Language, Resolved, SharedContext, Walk};
use crate::base::Symbol;
use crate::glsl::Extensions;
use crate::hlsl::entity::{Entity, GLOBALS};
use crate::hlsl::{intrinsics, words};
use crate::options::{HlslOptions, Stage};
use crate::parse::{self, parse_hlsl};
use crate::preprocess::{Item, Preprocessed};
use crate::source::Db;
use crate::tree::{Binding, Pipeline};
use crate::types::{ImageKind, Type};
use crate::typing::Typed;
use crate::typing::glsl::{Dialect, Modes};
use crate::typing::hlsl::{self, Context, Task, entity_of, patch_function, stream_of};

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

    /// Whether no code names a global that it could write.
    fn is_pure(&self) -> bool {
        let (db, store) = (self.walk.db, self.walk.db.store());
        let used = self
            .walk
            .definitions
            .iter()
            .flat_map(|&(_, definition)| &super::typed(db, definition).summary.uses);
        used.map(|&id| &store.declarations.variables[id]).all(|variable| {
            let is_image = matches!(store.types.innermost(variable.ty), Type::Image(it) if it.kind == ImageKind::Storage);
            !is_image && !variable.is_writable()
        })
    }

    /// `index` is the item of the entry point's function, where problems are shown.
    fn wrap(&mut self, index: u32, name: Symbol, stage: Stage) -> Option<Pipeline> {
        let (store, nothing) = (self.walk.db.store(), Item::of(self.walk.db, &[]));
        let Entity::Function(entry) =
            entity_of(&store.hlsl, *self.walk.scope.declarations(name).last()?)?
        else {
            return None;
        };
        let names: Vec<Symbol> =
            [name, self.globals].into_iter().chain(patch_function(&store.types, entry)).collect();
        if stage == Stage::Geometry && stream_of(&store.hlsl, entry).is_some() {
            self.define(index, nothing, &[name], Task::Append(name));
        }
        let task =
            Task::Wrapper { name, stage, is_pure: stage == Stage::TessControl && self.is_pure() };
        self.define(index, nothing, &names, task).pipeline.as_deref().cloned()
    }
}

pub(super) fn resolve<'db>(
    walk: Walk<'db>,
    source: &Preprocessed<'db>,
    language: Language<'db>,
    options: HlslOptions,
) -> Resolved<'db> {
    let (db, symbols) = (walk.db, &walk.db.store().types.symbols);
    let context =
        Context { options, row_major: false, task: Task::Part { index: 0, is_entry: false } };
    let mut walk = HlslWalk { walk, context, shared: None, globals: symbols.intern(GLOBALS) };
    let (entry, mut entry_item, mut orders) =
        (language.entry(db), None, source.matrix_orders.iter().peekable());

    for (index, &item) in (0..).zip(&source.items) {
        while let Some(&(_, row_major)) = orders.next_if(|order| order.0 <= index) {
            walk.context.row_major = row_major;
        }
        let parsed = parse_hlsl(db, item);
        walk.walk.report(index, &parsed.syntax.problems);
        for (at, part) in (0..).zip(&parsed.parts) {
            let function = parsed
                .function(part)
                .filter(|it| Some(it.name.symbol) == entry && symbols[part.path].is_empty());
            let task = Task::Part { index: at, is_entry: function.is_some() };
            walk.define(index, item, &parsed.syntax.names[part.names.clone()], task);
            entry_item = function.map(|_| index).or(entry_item);
        }
    }
    let pipeline =
        entry_item.zip(entry).and_then(|(index, name)| walk.wrap(index, name, source.stage?));
    Resolved {
        definitions: walk.walk.definitions,
        source: SOURCE,
        pipeline: Some(pipeline.unwrap_or_else(|| hlsl::bare_pipeline(options))),
        dialect: Dialect::new(source.version, language.target(db), Extensions::default()),
        modes: Modes::default(),
        extensions: Extensions::default(),
        problems: walk.walk.problems,
    }
}
