//! Finds the entry point's function, and has its wrapper typed.

use super::HlslWalk;
use crate::base::{Id, Symbol, Symbols};
use crate::hlsl::entity::Entity;
use crate::options::Stage;
use crate::parse::hlsl::syntax::{Parsed, Part};
use crate::preprocess::{Item, Preprocessed};
use crate::resolve::{Language, typed};
use crate::source::Db;
use crate::tree::{Demands, Pipeline, Signature};
use crate::types::{ImageKind, Type};
use crate::typing::Typed;
use crate::typing::hlsl::Task;
use crate::typing::hlsl::entry::{
    Wrapper, bare_pipeline, declared_stage, patch_function, streams_of,
};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

pub(super) struct Entries {
    name: Option<Symbol>,
    /// The item of the function.
    item: Option<u32>,
}

impl Entries {
    pub fn new(db: &dyn Db, language: Language) -> Entries {
        Entries { name: language.entry(db), item: None }
    }

    /// Sees each part before it is typed, and says whether it is the function of an entry point.
    pub fn note(&mut self, symbols: &Symbols, item: u32, parsed: &Parsed, part: &Part) -> bool {
        let name = parsed.function(part).map(|function| function.name.symbol);
        let is_entry = name.is_some() && name == self.name && symbols[part.path].is_empty();
        self.item = is_entry.then_some(item).or(self.item);
        is_entry
    }

    /// Comes after all other definitions.
    pub fn wrap(self, walk: &mut HlslWalk, source: &Preprocessed) -> Pipeline {
        let entry = self.item.zip(self.name);
        let stage = source.stage.filter(|_| !walk.context.options.is_library);
        let pipeline = entry.and_then(|(index, name)| walk.wrap(index, name, stage));
        pipeline.unwrap_or_else(|| bare_pipeline(walk.context.options))
    }
}

impl HlslWalk<'_> {
    /// Whether no code names a global that it could write.
    fn is_pure(&self) -> bool {
        let (db, store) = (self.walk.db, self.walk.db.store());
        let used = self
            .walk
            .definitions
            .iter()
            .flat_map(|&(_, definition)| &typed(db, definition).summary.uses);
        used.map(|&id| &store.declarations.variables[id]).all(|variable| {
            let is_image = matches!(store.types.innermost(variable.ty), Type::Image(it) if it.kind == ImageKind::Storage);
            !is_image && !variable.is_writable()
        })
    }

    /// What the code that `entry` reaches asks of it, among `wanted`.
    fn demands(&self, entry: Id<Signature>, wanted: Demands) -> Demands {
        let all = || self.walk.definitions.iter().map(|it| typed(self.walk.db, it.1));
        if wanted.is_empty() || !all().any(|typed| typed.summary.demands.intersects(wanted)) {
            return Demands::empty();
        }
        let mut bodies: FxHashMap<_, _> =
            all().filter_map(|it| Some((it.function.as_ref()?.signature, it))).collect();
        let mut pending: Vec<_> =
            all().filter(|it| it.function.is_none()).chain(bodies.remove(&entry)).collect();
        let mut demands = Demands::empty();
        while let Some(Typed { summary, .. }) = pending.pop() {
            demands |= summary.demands;
            pending.extend(summary.calls.iter().filter_map(|call| bodies.remove(&call.0)));
        }
        demands & wanted
    }

    /// `index` is the item of the entry point's function, where problems are shown.
    fn wrap(&mut self, index: u32, name: Symbol, stage: Option<Stage>) -> Option<Pipeline> {
        let (store, nothing) = (self.walk.db.store(), Item::of(self.walk.db, &[]));
        let Entity::Function(entry) =
            store.hlsl.entity(*self.walk.scope.declarations(name).last()?)?
        else {
            return None;
        };
        let stage = stage.or(declared_stage(&store.types, entry));
        if stage == Some(Stage::Geometry) {
            let streams = streams_of(&store.hlsl, entry).into_iter();
            for vertex in
                streams.map(|it| store.hlsl.held_as(&store.types, it.2)).collect::<IndexSet<_>>()
            {
                self.define(index, nothing, &[name], Task::Append(name, vertex));
            }
        }
        let wanted = match stage {
            Some(Stage::Fragment) => Demands::ORDER | Demands::VERTEX_ATTRIBUTES,
            Some(Stage::Compute | Stage::Task | Stage::Mesh) => {
                Demands::DERIVATIVES | Demands::QUADS
            }
            _ => Demands::empty(),
        };
        let is_pure = stage == Some(Stage::TessControl) && self.is_pure();
        let wrapper =
            Wrapper { name, stage, is_pure, demands: self.demands(entry.signature, wanted) };
        let names: Vec<Symbol> =
            [name, self.globals].into_iter().chain(patch_function(&store.types, entry)).collect();
        self.define(index, nothing, &names, Task::Wrapper(wrapper)).pipeline.as_deref().cloned()
    }
}
