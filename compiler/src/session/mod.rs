//! The compiler's public face: requests in, modules and diagnostics out.
//!
//! Most programs want a [`Compiler`]. A [`Session`] is what a build driver wants: it reads each file
//! once, and is told when one has changed.

mod compiler;
mod database;
mod job;
mod outcome;
mod problems;
mod request;
mod stack;

pub use crate::source::{Dependency, FileSystem, MAX_FILE_SIZE, fingerprint};
pub use crate::source::{Header, Include, Includer, Sources};
pub use compiler::{Compiler, compile};
pub use outcome::{Compiled, Failure, PreprocessedText};
pub use request::{Request, Source, is_hlsl, stage_of, without_language};

use crate::diagnostic::Diagnostic;
use crate::reflect::Reflection;
use crate::source::Db;
use database::Database;
use job::Job;
use salsa::{Database as _, Setter};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A [`Canceller`] was used, or a refresh began on another handle and waits for this one to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Stops a session's work from another thread.
#[derive(Clone)]
pub struct Canceller(salsa::CancellationToken);

impl Canceller {
    /// Has the running compile, or else the next one, give [`Cancelled`] at its next query. One that
    /// is just ending a stage may miss it, and run to its end.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// A database of all that was compiled. A clone is a handle for another thread.
#[derive(Clone)]
pub struct Session(Database);

impl Session {
    pub fn new(files: Arc<dyn FileSystem>) -> Session {
        Session(Database::new(files, false))
    }

    /// A session that counts the runs of its queries.
    pub fn counting(files: Arc<dyn FileSystem>) -> Session {
        Session(Database::new(files, true))
    }

    /// A bug in the compiler fails this request alone, with an "internal compiler error".
    pub fn compile(&self, request: &Request) -> Result<Compiled, Cancelled> {
        self.run(
            request,
            |job| job.compile(),
            |diagnostics, dependencies| Compiled {
                diagnostics,
                dependencies,
                ..Compiled::default()
            },
        )
    }

    pub fn preprocess(&self, request: &Request) -> Result<PreprocessedText, Cancelled> {
        self.run(
            request,
            |job| job.text(),
            |diagnostics, dependencies| PreprocessedText { text: None, diagnostics, dependencies },
        )
    }

    /// Describes the module that [`Session::compile`] gives; None if it gives none.
    pub fn reflect(&self, request: &Request) -> Result<Option<Reflection>, Cancelled> {
        self.run(request, |job| job.reflection(), |_, _| None)
    }

    fn run<T>(
        &self,
        request: &Request,
        work: impl FnOnce(Job) -> T,
        crashed: impl FnOnce(Vec<Diagnostic>, Vec<Dependency>) -> T,
    ) -> Result<T, Cancelled> {
        let message = match guarded(|| work(Job::new(&self.0, request)))? {
            Ok(result) => return Ok(result),
            Err(message) => message,
        };
        // With its dependencies, the request is tried again after an edit.
        let dependencies = guarded(|| Job::new(&self.0, request).dependencies())?;
        Ok(crashed(vec![problems::internal(message).into()], dependencies.unwrap_or_default()))
    }

    /// Reads those of `paths` again that are a [`Dependency::resolved`], and returns the ones that
    /// changed. If any did, it cancels the clones and waits until they are dropped.
    pub fn refresh(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for path in paths {
            if let Some((file, content)) = self.0.files().reread(&self.0, path.as_ref()) {
                file.set_content(&mut self.0).to(content);
                changed.push(path.as_ref().to_owned());
            }
        }
        changed
    }

    /// For this handle, and not for its clones.
    pub fn canceller(&self) -> Canceller {
        Canceller(self.0.cancellation_token())
    }

    /// Every path that was read or looked for.
    pub fn known_paths(&self) -> Vec<Arc<Path>> {
        self.0.files().known_paths()
    }

    /// How often each query ran since the last call; empty unless the session is counting.
    pub fn take_query_runs(&self) -> BTreeMap<String, usize> {
        self.0.take_runs()
    }

    /// A cheap estimate of the bytes that the session holds.
    pub fn memory(&self) -> usize {
        self.0.files().memory()
    }
}

/// Turns a panic into its message, unless it is salsa's way to cancel.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<Result<T, String>, Cancelled> {
    let payload = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => return Ok(Ok(result)),
        Err(payload) => payload,
    };
    let message = match payload.downcast_ref::<salsa::Cancelled>() {
        Some(salsa::Cancelled::PropagatedPanic) => Some("shared work failed on another thread"),
        Some(_) => return Err(Cancelled),
        None => payload.downcast_ref::<String>().map(String::as_str),
    };
    let message = message.or(payload.downcast_ref::<&str>().copied());
    Ok(Err(message.unwrap_or("no message").to_owned()))
}
