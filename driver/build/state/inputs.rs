//! The files that units read. Permutations mostly read the same ones, so each list is kept once.
//!
//! Invariant: a file is known by the bytes that the compiler saw, never by a time stamp, so no
//! clock and no edit during a build can make a stale unit look current.

use super::Cause;
use crate::compiler::session::{Dependency, FileSystem, fingerprint};
use crate::disk::RegularFiles;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

type IndexSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

/// A file with certain bytes, or its absence.
#[derive(Clone, Eq, Serialize, Deserialize)]
struct Version {
    #[serde(with = "crate::disk::stored_path")]
    path: Arc<Path>,
    fingerprint: Option<u128>,
}

// Paths are compared as bytes, which is several times faster than by components.
impl PartialEq for Version {
    fn eq(&self, other: &Version) -> bool {
        self.fingerprint == other.fingerprint && self.path.as_os_str() == other.path.as_os_str()
    }
}

impl Hash for Version {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.path.as_os_str(), self.fingerprint).hash(state);
    }
}

/// The index of a list of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct List(u32);

#[derive(Default, Serialize, Deserialize)]
pub struct Inputs {
    versions: IndexSet<Version>,
    lists: IndexSet<Box<[u32]>>,
    /// The paths of the versions that were added since they were last taken.
    #[serde(skip)]
    new_paths: Vec<Arc<Path>>,
}

impl Inputs {
    pub fn add(&mut self, dependencies: &[Dependency]) -> List {
        let version = |file: &Dependency| Version {
            path: file.resolved.clone(),
            fingerprint: file.fingerprint,
        };
        let known = self.versions.len();
        let list = self.add_versions(dependencies.iter().map(version));
        self.new_paths.extend(self.versions[known..].iter().map(|version| version.path.clone()));
        list
    }

    /// Has every path count as new.
    pub fn renew_paths(&mut self) {
        self.new_paths = self.paths().cloned().collect();
    }

    pub fn take_new_paths(&mut self) -> Vec<Arc<Path>> {
        std::mem::take(&mut self.new_paths)
    }

    fn add_versions(&mut self, versions: impl Iterator<Item = Version>) -> List {
        let list = versions.map(|version| self.versions.insert_full(version).0 as u32).collect();
        List(self.lists.insert_full(list).0 as u32)
    }

    fn versions_of(&self, list: List) -> impl Iterator<Item = &Version> {
        self.lists[list.0 as usize].iter().map(|&index| &self.versions[index as usize])
    }

    /// Whether the indices read from a file lead nowhere else.
    pub fn is_sound(&self, mut used: impl Iterator<Item = List>) -> bool {
        used.all(|list| (list.0 as usize) < self.lists.len())
            && self.lists.iter().flatten().all(|&index| (index as usize) < self.versions.len())
    }

    /// Every file that was read or looked for.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Arc<Path>> {
        self.versions.iter().map(|version| &version.path)
    }

    /// The files of a list that exist.
    pub fn files(&self, list: List) -> impl Iterator<Item = &Path> {
        self.versions_of(list)
            .filter(|version| version.fingerprint.is_some())
            .map(|version| &*version.path)
    }

    /// Reads `paths`, and gives each list that has another version of one of them, with the change.
    pub fn outdated(&self, paths: &[Arc<Path>]) -> FxHashMap<List, Cause> {
        let read = |path| (Path::as_os_str(path), look(path));
        let now: Vec<_> = paths.par_iter().with_min_len(16).map(|path| read(&**path)).collect();
        let now = FxHashMap::from_iter(now);
        let change = |version: &Version| {
            let cause = match (version.fingerprint, *now.get(version.path.as_os_str())?) {
                (before, Ok(now)) if before == now => return None,
                (None, Err(Unreadable)) => Cause::Unreadable,
                (None, _) => Cause::Appeared,
                (_, Ok(None)) => Cause::Vanished,
                _ => Cause::Edited,
            };
            Some(cause(version.path.clone()))
        };
        let changes: Vec<_> = self.versions.iter().map(change).collect();
        let first_change = |(index, list): (usize, &[u32])| {
            Some((
                List(index as u32),
                list.iter().find_map(|&version| changes[version as usize].clone())?,
            ))
        };
        self.lists.iter().map(|list| &**list).enumerate().filter_map(first_change).collect()
    }

    /// Forgets all but the lists in `used`, which are renumbered.
    pub fn retain<'a>(&mut self, used: impl Iterator<Item = &'a mut List>) {
        let kept = Inputs { new_paths: self.take_new_paths(), ..Inputs::default() };
        let old = std::mem::replace(self, kept);
        let mut renumbered = vec![None; old.lists.len()];
        for list in used {
            let keep = || self.add_versions(old.versions_of(*list).cloned());
            *list = *renumbered[list.0 as usize].get_or_insert_with(keep);
        }
    }
}

#[derive(Clone, Copy)]
struct Unreadable;

/// The fingerprint of a file, if there is one.
fn look(path: &Path) -> Result<Option<u128>, Unreadable> {
    match RegularFiles.read(path).map_err(|error| error.kind()) {
        Ok(bytes) => Ok(Some(fingerprint(&bytes))),
        Err(ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory) => Ok(None),
        Err(_) => Err(Unreadable),
    }
}
