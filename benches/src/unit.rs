//! One compile, and the ways of asking each compiler for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, anyhow};
use shaderc_watch_compiler::diagnostic::Diagnostic;
use shaderc_watch_compiler::options::{
    DebugInfo, Macro, OptimizationLevel, Options, Stage, Target,
};
use shaderc_watch_compiler::session::{FileSystem, Request, Session, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Level {
    #[default]
    O0,
    O,
    Os,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::O0, Level::O, Level::Os];

    pub fn flag(self) -> String {
        format!("-{self:?}")
    }
}

/// A shader for Vulkan 1.2, whose extensions name its stage and its language.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    pub file: PathBuf,
    pub headers: Option<PathBuf>,
    pub defines: Vec<(String, String)>,
    pub level: Level,
    pub debug: bool,
}

impl Unit {
    pub fn new(file: PathBuf) -> Unit {
        Unit { file, ..Unit::default() }
    }

    pub fn at(&self, level: Level) -> Unit {
        Unit { level, ..self.clone() }
    }

    pub fn stage(&self) -> Option<Stage> {
        let name = if self.is_hlsl() { self.file.with_extension("") } else { self.file.clone() };
        Stage::from_extension(name.extension()?.to_str()?)
    }

    pub fn is_hlsl(&self) -> bool {
        self.file.extension().is_some_and(|extension| extension == "hlsl")
    }

    /// Each define as `NAME=VALUE`.
    pub fn definitions(&self) -> impl Iterator<Item = String> {
        self.defines.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// The arguments of glslc, apart from the source and the output.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = vec!["--target-env=vulkan1.2".to_owned(), self.level.flag()];
        if let Some(stage) = self.stage().filter(|_| self.is_hlsl()) {
            flags.extend([
                "-x".to_owned(),
                "hlsl".to_owned(),
                format!("-fshader-stage={}", stage.extension()),
            ]);
        }
        flags.extend(self.common_flags());
        flags
    }

    /// Those that every compiler spells alike.
    pub fn common_flags(&self) -> impl Iterator<Item = String> {
        let headers = self.headers.iter().map(|folder| format!("-I{}", folder.display()));
        let defines = self.definitions().map(|definition| format!("-D{definition}"));
        headers.chain(defines).chain(self.debug.then(|| "-g".to_owned()))
    }

    /// A line for `native/libshaderc-batch.cpp`.
    pub fn batch_job(&self, output: &Path) -> String {
        let paths = [&self.file, output].map(|path| path.display().to_string());
        let fields = paths.into_iter().chain([self.level.flag()]).chain(self.common_flags());
        fields.collect::<Vec<_>>().join("\t") + "\n"
    }

    pub fn request(&self) -> Request {
        let mut options = Options { stage: self.stage(), ..Options::default() };
        options.language.hlsl = self.is_hlsl().then(Default::default);
        options.preprocessor.include_paths.extend(self.headers.clone());
        let defines = self.defines.iter().cloned();
        options.preprocessor.macros =
            defines.map(|(name, value)| Macro::Define { name, value }).collect();
        options.code.optimization = match self.level {
            Level::O0 => OptimizationLevel::None,
            Level::O => OptimizationLevel::Performance,
            Level::Os => OptimizationLevel::Size,
        };
        if self.debug {
            options.code.debug = DebugInfo::Lines;
        }
        Request { sources: vec![Source::File(self.file.clone())], options, ..Request::default() }
    }

    /// Our module.
    pub fn compile(&self, session: &Session) -> Result<Vec<u8>> {
        let compiled = session.compile(&self.request()).ok().context("cancelled")?;
        let words = compiled.module.ok_or_else(|| self.failure(&compiled.diagnostics))?;
        Ok(bytemuck::cast_slice(&words).to_vec())
    }

    /// For the newest target, which refuses no extension.
    pub fn preprocess(&self, session: &Session) -> Result<String> {
        let mut request = self.request();
        request.options.target = Target::vulkan(4);
        let preprocessed = session.preprocess(&request).ok().context("cancelled")?;
        preprocessed.text.ok_or_else(|| self.failure(&preprocessed.diagnostics))
    }

    fn failure(&self, diagnostics: &[Diagnostic]) -> anyhow::Error {
        let line = |diagnostic: &Diagnostic| match &diagnostic.location {
            Some(at) => format!("{}:{}: {}", at.path.display(), at.line, diagnostic.message),
            None => diagnostic.message.clone(),
        };
        let lines: Vec<_> = diagnostics.iter().map(line).collect();
        anyhow!("{} {}: {}", self.file.display(), self.flags().join(" "), lines.join("\n"))
    }
}

/// Every file under `root`, in order.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).sort_by_file_name(Ord::cmp);
    let entries = walk.build().collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect())
}

pub fn shaders_under(root: &Path) -> Result<Vec<Unit>> {
    let units = files_under(root)?.into_iter().map(Unit::new);
    Ok(units.filter(|unit| unit.stage().is_some()).collect())
}

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::write(copy, fs::read(file)?)?;
    }
    Ok(())
}

/// A path in this project's checkout.
pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}

pub fn new_session() -> Session {
    Session::new(Arc::new(Disk))
}
