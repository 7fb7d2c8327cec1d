//! What a build is to make: units, and the files that gather them. A tree, a manifest and a
//! compilation database all become a plan, and nothing later asks which it was.

mod axis;
mod clashes;
mod shard;
mod unit;

pub use axis::{Axis, Choice, set_macro};
pub use clashes::spare;
pub use shard::Shard;
pub use unit::{DepfileChoice, Products, Shader, Unit};

use crate::pack::embed::Container;
use crate::problem::Problem;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folder, among the outputs, that holds the build state.
pub const STATE_FOLDER: &str = ".shaderc-watch";

#[derive(Default)]
pub struct Plan {
    /// The units of one source file stand together.
    pub units: Vec<Unit>,
    pub bundles: Vec<Bundle>,
    pub pipelines: Vec<Pipeline>,
    pub state_file: PathBuf,
    /// A folder of outputs alone, in which folders that become empty are removed.
    pub out: Option<PathBuf>,
    /// What is wrong with parts of the project, which does not stop the rest.
    pub problems: Vec<Problem>,
}

/// A file that holds the modules of several units.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub container: Container,
    pub path: Arc<Path>,
    pub has_depfile: bool,
    /// Indices of units.
    pub members: Vec<usize>,
}

impl Bundle {
    pub fn depfile(&self) -> Arc<Path> {
        self.path.with_added_extension("d").into()
    }
}

/// Two shaders, by name, of which the first feeds the second.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub vertex: String,
    pub fragment: String,
}

impl Plan {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    pub fn selected(&self) -> impl Iterator<Item = &Unit> {
        self.units.iter().filter(|unit| unit.is_selected)
    }

    /// The pack that keeps a bundle's modules between builds: itself, or else one beside the state.
    pub fn store_of(&self, bundle: &Bundle) -> Arc<Path> {
        if bundle.container == Container::Pack {
            return bundle.path.clone();
        }
        let hash = xxhash_rust::xxh3::xxh3_64(bundle.path.as_os_str().as_encoded_bytes());
        self.state_file.with_extension(format!("{hash:016x}.pack")).into()
    }

    /// The files that are written for a bundle.
    pub fn files_of(&self, bundle: &Bundle) -> impl Iterator<Item = Arc<Path>> {
        let source = (bundle.container != Container::Pack).then(|| bundle.path.clone());
        let depfile = bundle.has_depfile.then(|| bundle.depfile());
        [source, Some(self.store_of(bundle)), depfile].into_iter().flatten()
    }

    /// The ranges of units that compile the same source file.
    pub fn families(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let families = self.units.chunk_by(|a, b| a.shader.has_source_of(&b.shader));
        let range = |family: &[Unit]| {
            end += family.len();
            end - family.len()..end
        };
        families.map(range).collect()
    }
}

/// A hash that is the same in every run of one program.
pub fn stable_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
