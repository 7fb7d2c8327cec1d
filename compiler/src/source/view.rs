//! The files of one compile, where they may differ from those of the next.
//!
//! A view asks for each file once, and names the answer by its content. So nothing is ever set in
//! the database, compiles with different files run side by side, and equal text is still shared.

use super::{Content, Db, EntryId, FileSystem, FolderId};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Where one compile finds its files. They are asked for anew each time, on the calling thread.
#[derive(Clone, Default)]
pub enum Sources {
    /// There are none.
    #[default]
    None,
    /// Includes are looked for beside the including file, and in the request's include paths.
    Files(Arc<dyn FileSystem>),
    /// Each `#include` is answered by the caller.
    Includer(Arc<dyn Includer>),
}

impl Sources {
    /// A function as the [`Includer`].
    pub fn includer(
        include: impl Fn(&Include) -> Result<Header, String> + Send + Sync + 'static,
    ) -> Sources {
        Sources::Includer(Arc::new(include))
    }
}

/// Answers the `#include` lines that a compile reaches. It must not compile anything itself.
pub trait Includer: Send + Sync {
    /// The header, or why there is none.
    fn include(&self, include: &Include) -> Result<Header, String>;
}

impl<F: Fn(&Include) -> Result<Header, String> + Send + Sync> Includer for F {
    fn include(&self, include: &Include) -> Result<Header, String> {
        self(include)
    }
}

/// An `#include` line.
#[derive(Clone, Copy, Debug)]
pub struct Include<'a> {
    /// As written.
    pub name: &'a str,
    /// `"name"`, and not `<name>`.
    pub is_quoted: bool,
    /// The name of the source or header that has the line.
    pub from: &'a Path,
    /// One for a line of the source, two for a line of its headers, and so on.
    pub depth: usize,
}

/// The answer to an [`Include`].
#[derive(Clone, Debug)]
pub struct Header {
    /// What diagnostics, `#pragma once` and [`Include::from`] know it by.
    pub name: PathBuf,
    pub bytes: Vec<u8>,
}

#[derive(PartialEq, Eq, Hash)]
struct Question {
    from: EntryId,
    name: String,
    is_quoted: bool,
}

pub struct View {
    /// No other view has it, so no memo of the preprocessor outlives the files that it saw.
    pub id: u64,
    sources: Sources,
    opened: Mutex<FxHashMap<(FolderId, PathBuf), EntryId>>,
    answers: Mutex<FxHashMap<Question, Result<EntryId, String>>>,
}

impl View {
    pub fn new(sources: Sources) -> View {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let (opened, answers) = Default::default();
        View { id: COUNT.fetch_add(1, Ordering::Relaxed), sources, opened, answers }
    }

    pub(super) fn system(&self) -> &dyn FileSystem {
        match &self.sources {
            Sources::Files(system) => &**system,
            Sources::None | Sources::Includer(_) => &NoFiles,
        }
    }

    pub(super) fn open(&self, db: &dyn Db, folder: FolderId, name: &Path) -> EntryId {
        *self.opened.lock().entry((folder, name.to_owned())).or_insert_with(|| {
            let content = Content::read(self.system(), &db.files().resolve(folder, name));
            db.files().version(db, folder, name, content)
        })
    }

    /// What the includer says to a line of the last of the `open` files; None if there is no includer.
    pub fn include(
        &self,
        db: &dyn Db,
        open: &[EntryId],
        name: &str,
        is_quoted: bool,
    ) -> Option<Result<EntryId, String>> {
        let Sources::Includer(includer) = &self.sources else { return None };
        let (files, from) = (db.files(), *open.last()?);
        let ask = || {
            let include = Include { name, is_quoted, from: &files[from].typed, depth: open.len() };
            let header = includer.include(&include)?;
            let root = files.folder(Path::new(""), Path::new(""));
            Ok(files.version(db, root, &header.name, Content::of(&header.bytes)))
        };
        let question = Question { from, name: name.to_owned(), is_quoted };
        Some(self.answers.lock().entry(question).or_insert_with(ask).clone())
    }
}

pub struct NoFiles;

impl FileSystem for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}
