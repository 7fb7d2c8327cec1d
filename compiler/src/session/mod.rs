//! The compiler's public face: requests in, modules and diagnostics out.

pub use crate::source::{Dependency, FileSystem};

use crate::diagnostic::Diagnostic;
use crate::options::{Options, Stage};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    File(PathBuf),
    /// Text that is in no file. Its includes are looked for beside `name`.
    Text { name: PathBuf, bytes: Arc<[u8]> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// Relative paths resolve here, and are shown as typed.
    pub directory: PathBuf,
    /// Several are linked into one stage.
    pub sources: Vec<Source>,
    pub options: Options,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compiled {
    /// None on any error.
    pub module: Option<Arc<[u32]>>,
    pub stage: Option<Stage>,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file read or looked for in vain, once, in order.
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PreprocessedText {
    /// None on any error.
    pub text: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Vec<Dependency>,
}

/// A refresh began on another handle; drop this one so that it can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// A database of all that was compiled. A clone is a handle for another thread.
#[derive(Clone)]
pub struct Session(Arc<dyn FileSystem>);

impl Session {
    pub fn new(files: Arc<dyn FileSystem>) -> Session {
        Session(files)
    }

    /// A session that counts the runs of its queries.
    pub fn counting(files: Arc<dyn FileSystem>) -> Session {
        Session(files)
    }

    pub fn compile(&self, _request: &Request) -> Result<Compiled, Cancelled> {
        unimplemented!()
    }

    pub fn preprocess(&self, _request: &Request) -> Result<PreprocessedText, Cancelled> {
        unimplemented!()
    }

    /// Reads those of `paths` again that are a [`Dependency::resolved`], and returns the ones that
    /// changed. If any did, it cancels the clones and waits until they are dropped.
    pub fn refresh(&mut self, _paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
        unimplemented!()
    }

    /// Every path that was read or looked for.
    pub fn known_paths(&self) -> Vec<Arc<Path>> {
        unimplemented!()
    }

    /// How often each query ran since the last call; empty unless the session is counting.
    pub fn take_query_runs(&self) -> BTreeMap<String, usize> {
        unimplemented!()
    }

    /// A cheap estimate of the bytes that the session holds.
    pub fn memory(&self) -> usize {
        unimplemented!()
    }
}

/// The [`Dependency::fingerprint`] of a file with these bytes.
pub fn fingerprint(_bytes: &[u8]) -> u128 {
    unimplemented!()
}
