//! The disk, with an editor's unsaved buffers laid over it.

use crate::compiler::Sources;
use crate::compiler::session::FileSystem;
use crate::disk::{RegularFiles, real};
use rustc_hash::FxHashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The files of a compile. Each compile reads them anew, so it sees every save before it.
///
/// ```
/// use shaderc_watch::{Compiler, Files, Request};
///
/// let compiler = Compiler::default();
/// let request = Request::file("examples/hot-reload/shaders/scene.frag");
/// let saved = compiler.compile(&request, Files::disk()).into_module()?;
///
/// let text = "const vec3 TINT = vec3(1, 0, 0); const float METAL = 0.5;";
/// let files = Files::disk().with_buffer("examples/hot-reload/shaders/material.glsl", text);
/// assert_ne!(compiler.compile(&request, files).into_module()?, saved);
/// # Ok::<(), shaderc_watch::Failure>(())
/// ```
#[derive(Clone, Debug)]
pub struct Files {
    /// By real path, so that every way to a file finds its buffer.
    buffers: FxHashMap<PathBuf, Arc<[u8]>>,
}

impl Files {
    /// The files as they are saved.
    pub fn disk() -> Files {
        Files { buffers: FxHashMap::default() }
    }

    /// Has `path` hold `text`, whether or not there is such a file.
    pub fn with_buffer(mut self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Files {
        self.buffers.insert(real(path.as_ref()), text.as_ref().into());
        self
    }
}

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let buffer = if self.buffers.is_empty() { None } else { self.buffers.get(&real(path)) };
        buffer.map_or_else(|| RegularFiles.read(path), |text| Ok(text.to_vec()))
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        real(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        RegularFiles.list(folder)
    }
}

impl From<Files> for Sources {
    fn from(files: Files) -> Sources {
        Sources::Files(Arc::new(files))
    }
}
