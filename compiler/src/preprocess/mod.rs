//! Runs the preprocessor over a source, and cuts the result into top-level items.
//!
//! This runs for every permutation, so the query keeps no record of where tokens come from. When a
//! diagnostic, debug information or `__LINE__` needs to know, the same code runs again as a
//! [`trace`].

mod condition;
mod cut;
mod define;
mod expand;
mod extension;
mod include;
mod pragma;
mod predefined;
mod problems;
mod run;
mod text;
mod trace;
mod version;

pub use trace::Trace;

use crate::base::{Place, Symbol};
use crate::glsl::Extensions;
use crate::lex::Token;
use crate::options::{HlslOptions, Stage, Target, Version};
use crate::source::{Db, EntryId, FolderId};
use run::Preprocessor;
use std::sync::Arc;

/// One source, with all that preprocessing reads.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Input<'db> {
    pub setup: Setup,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    pub source: EntryId,
    /// The id of the view that answers the includes, if one does.
    pub view: Option<u64>,
    /// The macros of the command line, each a line of text.
    pub macros: Vec<EntryId>,
    pub preamble: Option<EntryId>,
    pub include_paths: Vec<FolderId>,
    pub glslang_includes: bool,
    pub lenient: bool,
    /// The source is HLSL, as this compiler reads it.
    pub hlsl: Option<HlslOptions>,
    pub forced_version: Option<Version>,
    pub stage: Option<Stage>,
    pub default_stage: Option<Stage>,
    pub target: Target,
}

/// The tokens of one top-level declaration. It holds no position, so equal text is the same item
/// everywhere.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Item<'db> {
    /// As integers, which are hashed and compared as one block of memory.
    #[returns(deref)]
    words: Vec<u32>,
}

impl<'db> Item<'db> {
    pub fn of(db: &'db dyn Db, tokens: &[Token]) -> Self {
        Item::new(db, bytemuck::cast_slice::<_, u32>(tokens))
    }

    pub fn tokens(self, db: &'db dyn Db) -> &'db [Token] {
        bytemuck::cast_slice(self.words(db))
    }
}

#[derive(Debug, PartialEq, salsa::SalsaValue)]
pub struct Preprocessed<'db> {
    pub items: Vec<Item<'db>>,
    pub version: Version,
    /// The option, else the pragma.
    pub stage: Option<Stage>,
    /// In order. Before the first, no extension is enabled.
    pub extension_states: Vec<ExtensionState>,
    /// Every extension that was ever turned on, for `OpSourceExtension`.
    pub requested: Extensions,
    pub pragmas: Pragmas,
    /// The first item after each `#pragma pack_matrix`, and whether that says `row_major`.
    pub matrix_orders: Vec<(u32, bool)>,
    /// Whether preprocessing found errors.
    pub failed: bool,
    /// Where text is missing, such as an include. The items end there, since errors in the rest
    /// would only follow from it.
    pub lost_from: Option<Place>,
    /// Whether a [`trace`] would find any problem, warnings included.
    pub has_problems: bool,
    /// Every path that was read or looked for, in order.
    pub probed: Vec<EntryId>,
}

/// The extensions that hold from a token on, implied ones included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExtensionState {
    pub from: Place,
    pub enabled: Extensions,
    /// Those of the enabled ones whose use is warned of.
    pub warned: Extensions,
}

/// The pragmas that concern the whole module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pragmas {
    pub use_storage_buffer: bool,
    pub use_vulkan_memory_model: bool,
    pub use_variable_pointers: bool,
    pub use_replicated_composites: bool,
    pub invariant_all: bool,
    pub shader_64bit_indexing: bool,
    pub promote_uint32_indices: bool,
}

impl Pragmas {
    /// Those of either of two sources.
    pub fn union(self, other: Pragmas) -> Pragmas {
        Pragmas {
            use_storage_buffer: self.use_storage_buffer || other.use_storage_buffer,
            use_vulkan_memory_model: self.use_vulkan_memory_model || other.use_vulkan_memory_model,
            use_variable_pointers: self.use_variable_pointers || other.use_variable_pointers,
            use_replicated_composites: self.use_replicated_composites
                || other.use_replicated_composites,
            invariant_all: self.invariant_all || other.invariant_all,
            shader_64bit_indexing: self.shader_64bit_indexing || other.shader_64bit_indexing,
            promote_uint32_indices: self.promote_uint32_indices || other.promote_uint32_indices,
        }
    }
}

/// Where the tokens of a unit stand, for debug information.
#[derive(Debug, Default, PartialEq)]
pub struct Positions {
    /// The name and text of each file, the source first.
    pub files: Vec<(Symbol, Arc<str>)>,
    /// For each of [`Preprocessed::items`], the position of each token.
    pub items: Vec<Arc<[TokenPosition]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TokenPosition {
    pub file: Symbol,
    pub line: u32,
    pub column: u32,
}

#[salsa::tracked]
pub fn preprocess<'db>(db: &'db dyn Db, input: Input<'db>) -> Preprocessed<'db> {
    let mut quick = Preprocessor::<Token>::new(db, input.setup(db));
    quick.run();
    if !quick.needs_trace {
        let tokens = std::mem::take(&mut quick.out);
        return quick.finish(&tokens);
    }
    let mut traced = Preprocessor::<trace::Traced>::new(db, input.setup(db));
    traced.run();
    let tokens = traced.bare_tokens();
    traced.finish(&tokens)
}

/// Preprocesses again, keeping the origin of every token and problem.
pub fn trace<'db>(db: &'db dyn Db, input: Input<'db>) -> Trace<'db> {
    let mut traced = Preprocessor::new(db, input.setup(db));
    traced.run();
    Trace::new(traced)
}

#[salsa::tracked]
pub fn positions<'db>(db: &'db dyn Db, input: Input<'db>) -> Positions {
    let trace = trace(db, input);
    db.files().charge(size_of::<TokenPosition>() * trace.tokens.len());
    trace.positions()
}
