//! Files and their text.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

#[salsa::db]
pub trait Db: crate::db::Db {}
