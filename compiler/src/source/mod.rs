//! Files and their text.
//!
//! Invariant: every path that is looked for becomes a [`File`], found or not, so that a header that
//! appears later reaches the units that missed it.

mod files;
mod view;

pub use files::{EntryId, Files, FolderId};
pub use view::{Header, Include, Includer, NoFiles, Sources, View};

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The most bytes that a source file may have.
pub const MAX_FILE_SIZE: usize = 32 << 20;

/// How the compiler sees files. It is given paths that start with a request's directory.
pub trait FileSystem: Send + Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A path that is the same for all paths of one file, for `#pragma once`.
    fn canonical(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The names in a folder. Asked only to explain a missing include.
    fn list(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// A path that a compile read or looked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dependency {
    /// As the request and the `#include` lines spell it.
    pub typed: Arc<Path>,
    /// As the file system got it: joined to the request's directory. `..` is kept.
    pub resolved: Arc<Path>,
    /// A hash of the bytes that were read, the same in every run; None if there was no file.
    pub fingerprint: Option<u128>,
}

/// The [`Dependency::fingerprint`] of a file with these bytes.
pub fn fingerprint(bytes: &[u8]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

#[salsa::db]
pub trait Db: crate::db::Db {
    fn files(&self) -> &Files;

    /// The files of this handle alone, which take the place of the file system.
    fn view(&self) -> Option<&View>;
}

/// A path of the file system, or a text that never changes.
#[salsa::input(debug)]
pub struct File {
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Content {
    pub text: Result<Arc<str>, Unreadable>,
    pub fingerprint: Option<u128>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Missing,
    TooLarge,
    /// In the words of the file system.
    Failed(String),
}

impl Content {
    fn of(bytes: &[u8]) -> Content {
        let text = match bytes.len() {
            0..=MAX_FILE_SIZE => Ok(encoding_rs::UTF_8.decode(bytes).0.into()),
            _ => Err(Unreadable::TooLarge),
        };
        Content { text, fingerprint: Some(fingerprint(bytes)) }
    }

    fn read(system: &dyn FileSystem, path: &Path) -> Content {
        use io::ErrorKind::{FileTooLarge, IsADirectory, NotADirectory, NotFound};
        let why = match system.read(path) {
            Ok(bytes) => return Content::of(&bytes),
            Err(error) => match error.kind() {
                NotFound | NotADirectory | IsADirectory => Unreadable::Missing,
                FileTooLarge => Unreadable::TooLarge,
                _ => Unreadable::Failed(error.to_string()),
            },
        };
        Content { text: Err(why), fingerprint: None }
    }
}
