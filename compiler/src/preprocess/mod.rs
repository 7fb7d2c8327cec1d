//! Runs the preprocessor over a source, and cuts the result into top-level items.

use crate::base::{Place, Symbol};
use crate::glsl::Extensions;
use crate::options::{Stage, Version};
use crate::source::Db;
use std::sync::Arc;

/// One source, with all that preprocessing reads.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Input<'db> {
    key: u32,
}

/// The tokens of one top-level declaration.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Item<'db> {
    tokens: Vec<u32>,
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
    /// Whether preprocessing found errors.
    pub failed: bool,
    /// Whether text is missing, such as an include, so that later errors would only follow.
    pub incomplete: bool,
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
pub fn preprocess<'db>(_db: &'db dyn Db, _input: Input<'db>) -> Preprocessed<'db> {
    unimplemented!()
}

#[salsa::tracked]
pub fn positions<'db>(_db: &'db dyn Db, _input: Input<'db>) -> Positions {
    unimplemented!()
}
