//! A project, and its units by key.

use crate::compiler::session::fingerprint;
use crate::compiler::{Failure, Request};
use crate::plan::Unit;
use crate::problem::Problem;
use crate::project::{self, Origin};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::path::{Path, PathBuf};

/// A folder of shaders, a manifest, or a compilation database.
///
/// ```
/// use shaderc_watch::{Compiler, Files, Project};
///
/// let units = Project::open("assets")?.profile("release").units()?;
/// let key = units.keys().find(|key| key.starts_with("forward/pbr.frag:")).unwrap();
///
/// let compiler = Compiler::default();
/// let module = compiler.compile(&units.request(key)?, Files::disk()).into_module()?;
/// # Ok::<(), shaderc_watch::Failure>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project(pub(crate) project::Project);

impl Project {
    /// A path that ends in `.json` is a compilation database.
    pub fn open(path: impl AsRef<Path>) -> Result<Project, Failure> {
        let path = path.as_ref();
        let is_database = path.extension().is_some_and(|it| it == "json") && !path.is_dir();
        let origin = if is_database { Origin::commands(path) } else { Origin::tree(path) };
        Ok(Project(project::Project::new(origin?)))
    }

    /// Chooses `debug`, `release`, or a profile of the manifest.
    pub fn profile(mut self, name: impl Into<String>) -> Project {
        self.0.profile = Some(name.into());
        self
    }

    /// The manifest, which need not exist, or the database.
    pub(crate) fn defining_file(&self) -> &Path {
        let (Origin::Tree { manifest: file, .. } | Origin::Commands(file)) = &self.0.origin;
        file
    }

    /// Reads the manifest and searches the folder, as they are now.
    pub fn units(&self) -> Result<Units, Failure> {
        let first = self.defining_file();
        // Read before the plan is made, so that a save meanwhile outdates it.
        let mut read = vec![Version::of(first)];
        let (plan, footprint) = self.0.plan();
        read.extend(footprint.files.iter().filter(|&it| it != first).map(|it| Version::of(it)));
        let plan = plan?;
        if plan.has_errors() {
            let diagnostics = plan.problems.into_iter().map(|problem| *problem.0).collect();
            return Err(Failure { diagnostics });
        }
        Ok(Units { by_key: plan.units.into_iter().map(|unit| (unit.key(), unit)).collect(), read })
    }
}

/// Every permutation of every shader of a [`Project`].
pub struct Units {
    by_key: IndexMap<String, Unit, FxBuildHasher>,
    /// The files that options came from.
    read: Vec<Version>,
}

impl Units {
    /// Such as `pbr.frag:SHADOWS=2,SKINNED=1`. [`pack::key`](crate::pack::key) spells one.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.by_key.keys().map(String::as_str)
    }

    /// The compile that makes the module of a key.
    pub fn request(&self, key: &str) -> Result<Request, Failure> {
        let unknown = || {
            Problem::new("unknown_unit", format!("no unit has the key `{key}`"))
                .help("`shaderc-watch list` prints the keys")
        };
        Ok(self.by_key.get(key).ok_or_else(unknown)?.request().into_owned())
    }

    /// Whether the project has this key, and would still give it the same request.
    pub(crate) fn is_current_for(&self, key: &str) -> bool {
        self.by_key.get(key).is_some_and(|unit| unit.shader.source().exists())
            && self.read.iter().all(|version| *version == Version::of(&version.path))
    }
}

#[derive(PartialEq)]
struct Version {
    path: PathBuf,
    fingerprint: Option<u128>,
}

impl Version {
    fn of(path: &Path) -> Version {
        let fingerprint = std::fs::read(path).ok().map(|bytes| fingerprint(&bytes));
        Version { path: path.to_owned(), fingerprint }
    }
}
