//! Compiles shaders that are written in the tests.
//!
//! A shader with no `#version` gets 460, and one with no `#pragma shader_stage` is a fragment
//! shader. It states what it expects at the end of a line: `// error: code`, `// warning: code` or
//! `// lint: code`, with commas between several codes. A problem that has no place may be stated on
//! any line. Codes are the names of the rows in each stage's `problems.rs`.

use shaderc_watch_compiler::diagnostic::{Diagnostic, Severity};
use shaderc_watch_compiler::listing;
use shaderc_watch_compiler::options::{Options, Profile, Stage, Version};
use shaderc_watch_compiler::session::{Compiled, FileSystem, Request, Session, Source};
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Files in memory.
#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

impl FileSystem for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let files = self.0.lock().unwrap();
        files.get(&self.canonical(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        path.components().fold(PathBuf::new(), |mut real, part| {
            if part != Component::ParentDir || !real.pop() {
                real.push(part);
            }
            real
        })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let files = self.0.lock().unwrap();
        let inside = files.keys().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
        inside.map(PathBuf::from).collect()
    }
}

/// A session over files that a test writes and edits.
pub struct Project {
    files: Arc<Memory>,
    pub session: Session,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let memory = Arc::new(Memory::default());
        let mut project = Project { session: Session::counting(memory.clone()), files: memory };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn write(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.files.0.lock().unwrap().insert(path.into(), bytes.as_ref().into());
        self.session.refresh([path]);
    }

    /// Replaces the one occurrence of `old` in a file.
    #[track_caller]
    pub fn edit(&mut self, path: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.files.read(path.as_ref()).unwrap()).unwrap();
        assert_eq!(text.matches(old).count(), 1, "`{old}` in {path}");
        self.write(path, text.replace(old, new));
    }

    pub fn compile(&self, path: &str, options: &Options) -> Compiled {
        self.session.compile(&request(path, options)).unwrap()
    }
}

pub fn request(path: &str, options: &Options) -> Request {
    let sources = vec![Source::File(path.into())];
    Request { directory: PathBuf::new(), sources, options: options.clone() }
}

/// The default options, changed.
pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options { default_stage: Some(Stage::Fragment), ..Options::default() };
    change(&mut options);
    options
}

pub fn compile_with(source: &str, options: &Options) -> Compiled {
    let mut options = options.clone();
    options.default_stage.get_or_insert(Stage::Fragment);
    if !source.contains("#version") {
        let version = Version { number: 460, profile: Profile::Core };
        options.preprocessor.forced_version.get_or_insert(version);
    }
    Project::new(&[("shader.glsl", source)]).compile("shader.glsl", &options)
}

/// Holds a shader to the expectations in its comments.
#[track_caller]
pub fn check(source: &str) -> Compiled {
    check_with(source, &Options::default())
}

#[track_caller]
pub fn check_with(source: &str, options: &Options) -> Compiled {
    let compiled = compile_with(source, options);
    let mut missing = expectations(source);
    let mut unexpected = Vec::new();
    for diagnostic in &compiled.diagnostics {
        let fits = |(line, severity, code): &(u32, Severity, String)| {
            (*severity, code.as_str()) == (diagnostic.severity, diagnostic.code)
                && physical_line(diagnostic).is_none_or(|actual| actual == *line)
        };
        match missing.iter().position(fits) {
            Some(index) => drop(missing.remove(index)),
            None => unexpected.push(describe(diagnostic)),
        }
    }
    assert!(
        missing.is_empty() && unexpected.is_empty(),
        "missing: {missing:?}\nunexpected: {unexpected:#?}\nin:\n{source}"
    );
    let has_errors = compiled.diagnostics.iter().any(|found| found.severity == Severity::Error);
    assert_eq!(compiled.module.is_none(), has_errors, "a module, or else errors");
    compiled
}

/// The assembly of a shader that compiles as its comments expect.
#[track_caller]
pub fn assembly(source: &str) -> String {
    assembly_with(source, &Options::default())
}

#[track_caller]
pub fn assembly_with(source: &str, options: &Options) -> String {
    listing::assembly(&check_with(source, options).module.expect("the shader has errors"))
}

/// The lines of an assembly that contain a text, trimmed.
pub fn lines_with<'a>(assembly: &'a str, text: &str) -> Vec<&'a str> {
    assembly.lines().filter(|line| line.contains(text)).map(str::trim).collect()
}

fn expectations(source: &str) -> Vec<(u32, Severity, String)> {
    let kinds =
        [("error", Severity::Error), ("warning", Severity::Warning), ("lint", Severity::Lint)];
    let mut expected = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        for (kind, codes) in text.split("// ").skip(1).filter_map(|part| part.split_once(": ")) {
            if let Some(&(_, severity)) = kinds.iter().find(|row| row.0 == kind) {
                let codes = codes.split(',').map(|code| code.trim().replace('-', "_"));
                expected.extend(codes.map(|code| (line, severity, code)));
            }
        }
    }
    expected
}

/// Whatever `#line` directives say.
fn physical_line(diagnostic: &Diagnostic) -> Option<u32> {
    let location = diagnostic.location.as_ref()?;
    Some(1 + location.text[..location.span.start].matches('\n').count() as u32)
}

fn describe(diagnostic: &Diagnostic) -> String {
    let Diagnostic { severity, code, message, .. } = diagnostic;
    format!("line {}: {severity:?} {code}: {message}", physical_line(diagnostic).unwrap_or(0))
}
