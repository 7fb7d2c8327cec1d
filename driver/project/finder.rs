//! Finds the shaders of a tree.

use super::manifest::Manifest;
use crate::problem::{Problem, Result};
use crate::spelling;
use globset::GlobMatcher;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub struct Finder {
    pub root: PathBuf,
    /// Files that the manifest takes whatever they are called.
    named: FxHashSet<PathBuf>,
    globs: Vec<GlobMatcher>,
    /// Every folder that was searched.
    pub folders: Vec<PathBuf>,
    /// The candidates, from the root, each with whether it gives its own stage.
    pub files: BTreeMap<PathBuf, bool>,
}

/// Editors and version control keep their own files under such names.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

impl Finder {
    pub fn new(root: &Path, out: &Path, manifest: &Manifest) -> Result<Finder> {
        let mut finder = Finder::empty(root, manifest);
        finder.search(out).map(|()| finder)
    }

    /// One that has not searched.
    pub fn empty(root: &Path, manifest: &Manifest) -> Finder {
        let (mut named, mut globs) = (FxHashSet::default(), Vec::new());
        for entry in &manifest.shaders {
            for pattern in &entry.files {
                match &pattern.glob {
                    Some(glob) => globs.extend(entry.stage.map(|_| glob.clone())),
                    None => _ = named.insert(pattern.text.as_str().into()),
                }
            }
        }
        Finder { root: root.to_owned(), named, globs, folders: Vec::new(), files: BTreeMap::new() }
    }

    fn search(&mut self, out: &Path) -> Result<()> {
        let is_searched = |entry: &DirEntry| {
            entry.depth() == 0
                || !(is_hidden(entry.file_name())
                    || entry.file_type().is_dir() && entry.path() == out)
        };
        for entry in
            WalkDir::new(&self.root).follow_links(true).into_iter().filter_entry(is_searched)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => self.folders.push(entry.into_path()),
                Ok(entry) if entry.file_type().is_file() => {
                    let candidate = self.candidate(entry.path());
                    self.files
                        .extend(candidate.map(|(name, has_stage)| (name.to_owned(), has_stage)));
                }
                // A folder that cannot be read would look as if its shaders had been deleted.
                Err(error) if error.depth() == 0 || is_denied(&error) => {
                    let path = error.path().unwrap_or(&self.root).to_owned();
                    return Err(Problem::cannot_read(&path, std::io::Error::from(error)));
                }
                // Devices, links that dangle or loop, and what vanished meanwhile.
                _ => {}
            }
        }
        Ok(())
    }

    /// If the file may be a shader: its path from the root, and whether it gives its own stage.
    fn candidate<'a>(&self, path: &'a Path) -> Option<(&'a Path, bool)> {
        let extension = path.extension().unwrap_or_default();
        if extension == "spv" {
            return None;
        }
        let name = path.strip_prefix(&self.root).ok()?;
        let has_stage = spelling::stage_of(path).is_some()
            || ((extension == "glsl" || extension == "hlsl") && has_stage_pragma(path));
        let is_named =
            || self.named.contains(name) || self.globs.iter().any(|glob| glob.is_match(name));
        (has_stage || is_named()).then_some((name, has_stage))
    }

    /// Whether a new search would see the file at `path` otherwise than this one did.
    pub fn is_outdated_by(&self, path: &Path) -> bool {
        let Some(name) =
            path.strip_prefix(&self.root).ok().filter(|name| !name.iter().any(is_hidden))
        else {
            return false;
        };
        let now = self.candidate(path).filter(|_| path.is_file()).map(|(_, has_stage)| has_stage);
        now != self.files.get(name).copied()
    }

    /// Whether a folder at `path` would be searched.
    pub fn covers(&self, path: &Path) -> bool {
        path.strip_prefix(&self.root).is_ok_and(|name| !name.iter().any(is_hidden))
    }
}

fn is_denied(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
}

fn has_stage_pragma(path: &Path) -> bool {
    let bytes = std::fs::read(path).unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    memchr::memmem::find_iter(text.as_bytes(), "shader_stage").any(|at| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        line.trim_start().strip_prefix('#').is_some_and(|directive| directive.trim() == "pragma")
    })
}
