//! Debug information: `OpLine` for `-g`, and NonSemantic.Shader.DebugInfo.100 for `-gV`.
//!
//! Items hold no positions, so under these options a routine's key has the positions of its tokens.

mod function;
mod records;

pub(super) use function::Tracker;
pub use records::Records;

use crate::base::Symbol;
use crate::preprocess::TokenPosition;
use crate::types::Type;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What the debug information of a unit's functions has in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sources {
    /// The name of each file, the main one first, with its text if the module is to have it.
    pub files: Vec<(Symbol, Option<Symbol>)>,
    /// Where the structs and blocks are declared, by name.
    pub structs: Vec<(Symbol, TokenPosition)>,
    /// The block behind each reference type.
    pub referents: Vec<(Symbol, Type)>,
}

/// Where a routine's code stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub sources: Arc<Sources>,
    pub tokens: Arc<[TokenPosition]>,
    /// Those of each item of the prologue.
    pub initializers: Vec<Arc<[TokenPosition]>>,
}

impl Hash for Placement {
    /// The rest of a routine's key says which tokens it has, so their ends tell most places apart.
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.sources.files, self.tokens.first(), self.tokens.last()).hash(state);
    }
}
