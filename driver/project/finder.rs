//! Finds the shaders of a tree.

use super::MANIFEST;
use super::manifest::Manifest;
use crate::compiler::session::FileSystem;
use crate::disk::{RegularFiles, shown};
use crate::problem::{Problem, Result};
use crate::spelling;
use globset::GlobSet;
use rayon::iter::Either;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub struct Finder {
    pub root: PathBuf,
    /// Files that the manifest takes whatever they are called.
    named: FxHashSet<PathBuf>,
    globs: Vec<GlobSet>,
    /// Every folder that was searched.
    pub folders: Vec<PathBuf>,
    /// The candidates, from the root, each with whether it gives its own stage.
    pub files: BTreeMap<PathBuf, bool>,
    /// Files that look as if they were meant to be built, and are not.
    pub problems: Vec<Problem>,
}

/// Editors and version control keep their own files under such names.
fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// The endings of editors' backups, of what a merge leaves, and of our own files. No glob takes them.
const NO_SOURCES: &[&str] = &[
    "~",
    "#",
    ".bak",
    ".orig",
    ".rej",
    ".swp",
    ".tmp",
    ".TMP",
    "___jb_tmp___",
    "___jb_old___",
    ".spv.d",
    ".spv.json",
    ".pack",
    ".pack.d",
    MANIFEST,
];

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
        let (folders, files, problems) = Default::default();
        Finder { root: root.to_owned(), named, globs, folders, files, problems }
    }

    fn search(&mut self, out: &Path) -> Result<()> {
        // A link to a folder around the tree is a loop too, which passes all else on its way.
        let leads_up = |entry: &DirEntry| {
            entry.path_is_symlink()
                && entry.path().canonicalize().is_ok_and(|to| self.root.starts_with(to))
        };
        let is_searched = |entry: &DirEntry| {
            let is_barred =
                || entry.file_type().is_dir() && (entry.path() == out || leads_up(entry));
            entry.depth() == 0 || !(is_hidden(entry.file_name()) || is_barred())
        };
        let mut paths = Vec::new();
        for entry in
            WalkDir::new(&self.root).follow_links(true).into_iter().filter_entry(is_searched)
        {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => self.folders.push(entry.into_path()),
                Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
                // A folder that cannot be read would look as if its shaders had been deleted.
                Err(error) if error.depth() == 0 || !is_dead_end(&error) => {
                    let path = error.path().unwrap_or(&self.root).to_owned();
                    let reason =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    return Err(Problem::cannot_read(&path, reason));
                }
                // Devices and pipes.
                _ => {}
            }
        }
        let sort = |path: &PathBuf| match self.candidate(path) {
            Some((name, _)) if name.to_str().is_none() => Some(Either::Right(not_unicode(path))),
            Some((name, has_stage)) => Some(Either::Left((name.to_owned(), has_stage))),
            None => self.miscased(path).map(Either::Right),
        };
        let (files, mut problems): (Vec<_>, Vec<_>) =
            paths.par_iter().with_min_len(64).filter_map(sort).partition_map(|either| either);
        problems.sort_by(|a: &Problem, b| a.0.message.cmp(&b.0.message));
        (self.files, self.problems) = (BTreeMap::from_iter(files), problems);
        Ok(())
    }

    /// A warning for a file that would be taken if its name were in lower case.
    fn miscased(&self, path: &Path) -> Option<Problem> {
        let name = path.file_name()?.to_str().filter(|name| name.contains(char::is_uppercase))?;
        let lower = name.to_ascii_lowercase();
        let manifest = || self.root.join(MANIFEST);
        let is_manifest =
            lower == MANIFEST && path.with_file_name(&lower) == manifest() && !manifest().exists();
        (is_manifest || spelling::stage_of(lower.as_ref()).is_some()).then(|| {
            let message = format!("{} is passed over because of its letter case", shown(path));
            let what = if is_manifest { "name" } else { "extension" };
            Problem::new("letter_case", message)
                .help(format!("write its {what} in lower case"))
                .warning()
        })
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
        let is_source = || {
            let name = name.as_os_str().as_encoded_bytes();
            !NO_SOURCES.iter().any(|ending| name.ends_with(ending.as_bytes()))
        };
        let is_named = || {
            self.named.contains(name)
                || (self.globs.iter().any(|glob| glob.is_match(name)) && is_source())
        };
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

/// Links that dangle or loop, and what vanished meanwhile.
fn is_dead_end(error: &walkdir::Error) -> bool {
    let is_gone =
        |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    let is_broken_link = |path: &Path| path.is_symlink() && !path.exists();
    error.io_error().is_none_or(is_gone) || error.path().is_some_and(is_broken_link)
}

/// Keys and the names of outputs are text.
fn not_unicode(path: &Path) -> Problem {
    Problem::new("bad_name", format!("the name of {} is not UTF-8", shown(path))).help("rename it")
}

fn has_stage_pragma(path: &Path) -> bool {
    let bytes = RegularFiles.read(path).unwrap_or_default();
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    memchr::memmem::find_iter(text.as_bytes(), "shader_stage").any(|at| {
        let line = text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
        line.trim_start().strip_prefix('#').is_some_and(|directive| directive.trim() == "pragma")
    })
}
