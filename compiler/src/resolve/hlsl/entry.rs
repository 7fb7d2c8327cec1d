//! Finds the entry point's function, and has its wrapper typed.

use super::HlslWalk;
use crate::base::{Symbol, Symbols};
use crate::hlsl::entity::Entity;
use crate::options::Stage;
use crate::parse::hlsl::syntax::{Parsed, Part};
use crate::preprocess::{Item, Preprocessed};
use crate::resolve::{Language, typed};
use crate::source::Db;
use crate::tree::Pipeline;
use crate::types::{ImageKind, Type};
use crate::typing::hlsl::{Task, bare_pipeline, entity_of, patch_function, stream_of};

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
        let pipeline = entry.and_then(|(index, name)| walk.wrap(index, name, source.stage?));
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
