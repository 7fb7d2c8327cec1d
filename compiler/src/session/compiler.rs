//! A compiler for any number of threads, whose files may differ from one compile to the next.

use super::stack::with_deep_stack;
use super::{Compiled, Failure, PreprocessedText, Request, Session, Sources};
use crate::reflect::Reflection;
use crate::source::NoFiles;
use parking_lot::Mutex;
use std::sync::Arc;

/// Compiles one shader, and keeps nothing. See the [crate's page](crate) for an example.
pub fn compile(request: &Request, sources: impl Into<Sources>) -> Result<Arc<[u32]>, Failure> {
    Compiler::default().compile(request, sources).into_module()
}

/// Compiles on the calling thread, and keeps what later compiles can reuse: a declaration that it
/// has seen is not parsed, typed or lowered again. It never needs to be told of an edit.
///
/// ```
/// use shaderc_watch_compiler::{Compiler, Request, Sources};
///
/// let text = "#version 450\nlayout(local_size_x = SIZE) in;\nvoid main() {}";
/// let compiler = Compiler::new(64 << 20);
/// std::thread::scope(|scope| {
///     for size in [32, 64, 128] {
///         let (compiler, request) = (&compiler, Request::text("x.comp", text).define("SIZE", size));
///         scope.spawn(move || {
///             let (_, reflection) = compiler.compile_and_reflect(&request, Sources::None);
///             assert_eq!(reflection.unwrap().workgroup_size.unwrap()[0].size, size);
///         });
///     }
/// });
/// ```
pub struct Compiler {
    session: Mutex<Option<Session>>,
    memory: usize,
}

impl Compiler {
    /// The bound of a default compiler, in bytes. More is seldom faster: fresh pages cost more
    /// than the work that they would keep.
    pub const DEFAULT_MEMORY: usize = 32 << 20;

    /// A compiler that starts afresh when what it keeps passes about `memory` bytes.
    pub fn new(memory: usize) -> Compiler {
        Compiler { session: Mutex::new(None), memory }
    }

    /// A bug in the compiler fails this request alone, with an "internal compiler error".
    pub fn compile(&self, request: &Request, sources: impl Into<Sources>) -> Compiled {
        self.run(sources, |session| session.compile(request).unwrap_or_default())
    }

    /// Compiles, and describes the module if there is one.
    pub fn compile_and_reflect(
        &self,
        request: &Request,
        sources: impl Into<Sources>,
    ) -> (Compiled, Option<Reflection>) {
        self.run(sources, |session| {
            let compiled = session.compile(request).unwrap_or_default();
            let reflection =
                compiled.module.as_ref().and_then(|_| session.reflect(request).ok()?);
            (compiled, reflection)
        })
    }

    /// Only runs the preprocessor.
    pub fn preprocess(&self, request: &Request, sources: impl Into<Sources>) -> PreprocessedText {
        self.run(sources, |session| session.preprocess(request).unwrap_or_default())
    }

    /// An estimate of the bytes that are kept.
    pub fn memory(&self) -> usize {
        self.session.lock().as_ref().map_or(0, Session::memory)
    }

    /// Nothing refreshes the session, so `work` is never cancelled.
    fn run<T>(&self, sources: impl Into<Sources>, work: impl FnOnce(&Session) -> T) -> T {
        with_deep_stack(|| {
            let mut current = self.session.lock();
            let full = current.take_if(|session| session.memory() > self.memory);
            let kept = current.get_or_insert_with(|| Session::new(Arc::new(NoFiles)));
            let session = Session(kept.0.viewing(sources.into()));
            // Freeing takes a while, for which no other thread is to wait.
            drop(current);
            drop(full);
            work(&session)
        })
    }
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new(Compiler::DEFAULT_MEMORY)
    }
}
