//! What a caller asks for.

use crate::options::{Macro, OptimizationLevel, Options, Stage};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The text of a shader, or where it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    File(PathBuf),
    /// Text that is in no file. Its includes are looked for beside `name`.
    Text {
        name: PathBuf,
        bytes: Arc<[u8]>,
    },
}

impl Source {
    /// The path or the name, as typed.
    pub fn name(&self) -> &Path {
        let (Source::File(name) | Source::Text { name, .. }) = self;
        name
    }
}

/// One compile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    /// Relative paths resolve here, and are shown as typed.
    pub directory: PathBuf,
    /// Several are linked into one stage.
    pub sources: Vec<Source>,
    pub options: Options,
}

impl Request {
    /// Compiles text in memory. The name gives the stage and language, as in [`Request::file`].
    pub fn text(name: impl Into<PathBuf>, text: impl AsRef<[u8]>) -> Request {
        Request::of(Source::Text { name: name.into(), bytes: text.as_ref().into() })
    }

    /// Compiles a file. A name such as `x.frag`, `x.frag.glsl` or `x.frag.hlsl` gives the stage and
    /// the language; for others, set them in the options.
    pub fn file(path: impl Into<PathBuf>) -> Request {
        Request::of(Source::File(path.into()))
    }

    fn of(source: Source) -> Request {
        let mut options = Options { default_stage: stage_of(source.name()), ..Options::default() };
        options.language.hlsl = is_hlsl(source.name()).then(Default::default);
        Request { directory: PathBuf::new(), sources: vec![source], options }
    }

    /// Adds a macro.
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Request {
        let (name, value) = (name.into(), value.to_string());
        self.options.preprocessor.macros.push(Macro::Define { name, value });
        self
    }

    /// Adds a folder in which includes are looked for.
    pub fn include_path(mut self, folder: impl Into<PathBuf>) -> Request {
        self.options.preprocessor.include_paths.push(folder.into());
        self
    }

    /// Optimises for speed, as `-O` does.
    pub fn optimize(mut self) -> Request {
        self.options.code.optimization = OptimizationLevel::Performance;
        self
    }
}

/// `x.frag` for `x.frag.glsl` or `x.frag.hlsl`.
pub fn without_language(name: &str) -> &str {
    name.strip_suffix(".glsl").or(name.strip_suffix(".hlsl")).unwrap_or(name)
}

/// Whether a file is named as HLSL.
pub fn is_hlsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "hlsl")
}

/// The stage of `x.frag`, `x.frag.glsl` or `x.frag.hlsl`.
pub fn stage_of(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_string_lossy();
    let (_, extension) = without_language(&name).rsplit_once('.')?;
    Stage::from_extension(extension)
}
