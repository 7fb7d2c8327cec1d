//! Shader text: the preprocessor by itself, and both languages through every stage.
//!
//! An input is a source. After a form feed comes the text of every header that it includes.

use std::fs;
use std::path::{Path, PathBuf};

use shaderc_watch_compiler::diagnostic::{Diagnostic, Severity};
use shaderc_watch_compiler::options::{DebugInfo, HlslOptions, OptimizationLevel, Options, Stage};
use shaderc_watch_compiler::session::{Compiler, Header, Request, Source, Sources};

use crate::Target;

pub static TARGETS: &[Target] = &[
    Target { name: "preprocessor", check: preprocess, seeds: macro_seeds },
    Target { name: "glsl", check: |bytes| compile(request(bytes, false)), seeds: glsl_seeds },
    Target { name: "hlsl", check: |bytes| compile(request(bytes, true)), seeds: hlsl_seeds },
];

const BEFORE_HEADER: u8 = 0x0c;

const MACROS: &str = "#version 450
#define JOIN(a, b) a ## b
#define QUOTE(x) #x
#define TWICE(f, x) f(f(x)) \\
    + __LINE__
#include \"header.glsl\"
#if defined(LEVEL) && (LEVEL << 2) % 3 > -1 || !0x10
#line 7 \"other\"
int JOIN(a, 1) = TWICE(QUOTE, __FILE__); /* a comment */
#elif __VERSION__ / 0
#error no
#else
#undef JOIN
#endif
\x0c#pragma once
#ifndef LEVEL
#extension all : warn
#define LEVEL 2
#endif
";

fn request(bytes: &[u8], is_hlsl: bool) -> (Request, Sources) {
    let mut parts = bytes.splitn(2, |&byte| byte == BEFORE_HEADER);
    let (source, header) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut options = Options { default_stage: Some(Stage::Fragment), ..Options::default() };
    options.language.hlsl = is_hlsl.then(HlslOptions::default);
    (options.interface.auto_bindings, options.interface.auto_locations) = (true, true);
    options.warnings.lints = true;
    let sources = vec![Source::Text { name: "source".into(), bytes: source.into() }];
    let header = Header { name: "header".into(), bytes: header.into() };
    let headers = Sources::includer(move |_| Ok(header.clone()));
    (Request { sources, options, ..Request::default() }, headers)
}

/// There are errors exactly if there is no result, none of them is a panic, and all can be shown.
fn check(diagnostics: &[Diagnostic], has_result: bool) {
    for diagnostic in diagnostics {
        assert_ne!(diagnostic.code, "internal", "{}", diagnostic.message);
        let expansions = diagnostic.expansions.iter().map(|(_, location)| location);
        for at in diagnostic.location.iter().chain(&diagnostic.included_from).chain(expansions) {
            assert!(at.text.get(at.span.clone()).is_some(), "{diagnostic:?} is not in its file");
        }
    }
    let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_ne!(has_errors, has_result, "{diagnostics:?}");
}

fn preprocess(bytes: &[u8]) {
    let compiler = Compiler::default();
    for is_hlsl in [false, true] {
        let (request, headers) = request(bytes, is_hlsl);
        let preprocessed = compiler.preprocess(&request, headers);
        check(&preprocessed.diagnostics, preprocessed.text.is_some());
    }
}

/// What compiles at all is compiled again with the optimiser, and with debug information.
fn compile((mut request, headers): (Request, Sources)) {
    let compiler = Compiler::default();
    for (optimization, debug) in [
        (OptimizationLevel::None, DebugInfo::Names),
        (OptimizationLevel::Performance, DebugInfo::Names),
        (OptimizationLevel::None, DebugInfo::NonSemantic { source: true }),
    ] {
        (request.options.code.optimization, request.options.code.debug) = (optimization, debug);
        let (compiled, reflection) = compiler.compile_and_reflect(&request, headers.clone());
        check(&compiled.diagnostics, compiled.module.is_some());
        assert_eq!(reflection.is_some(), compiled.module.is_some(), "a module has a reflection");
        if compiled.module.is_none() {
            break;
        }
    }
}

fn macro_seeds() -> Vec<Vec<u8>> {
    let headers = files_under("assets/include").filter_map(|path| fs::read_to_string(path).ok());
    let sources = headers.map(|text| format!("#version 450\n{text}"));
    sources.chain([MACROS.to_owned()]).map(String::into_bytes).collect()
}

fn glsl_seeds() -> Vec<Vec<u8>> {
    files_under("Test").filter_map(|path| with_stage(&path, &path)).collect()
}

fn hlsl_seeds() -> Vec<Vec<u8>> {
    let files = files_under("Test").chain(files_under("assets"));
    let hlsl = files.filter(|path| path.extension().is_some_and(|extension| extension == "hlsl"));
    hlsl.filter_map(|path| with_stage(&path, &path.with_extension(""))).collect()
}

/// The text of a file, with the stage that `name` ends in as a pragma.
fn with_stage(path: &Path, name: &Path) -> Option<Vec<u8>> {
    let stage = Stage::from_extension(name.extension()?.to_str()?)?.extension();
    Some(format!("{}\n#pragma shader_stage({stage})\n", fs::read_to_string(path).ok()?).into())
}

/// The files under a folder of this project, in order.
fn files_under(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(folder);
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::TARGETS;

    /// Replaces a short stretch with a stretch of another seed, with a byte, or with nothing.
    fn mutate(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
        let stretch = |length: usize, rng: &mut Rng| {
            let start = rng.usize(..=length);
            start..length.min(start + rng.usize(..12))
        };
        let mut bytes = seeds[rng.usize(..seeds.len())].clone();
        let donor = &seeds[rng.usize(..seeds.len())];
        let new = match rng.u8(..3) {
            0 => donor[stretch(donor.len(), rng)].to_vec(),
            1 => vec![rng.u8(..)],
            _ => Vec::new(),
        };
        bytes.splice(stretch(bytes.len(), rng), new);
        bytes
    }

    #[test]
    fn every_target_survives_mutations_of_its_seeds() {
        for target in TARGETS {
            let (seeds, mut rng) = ((target.seeds)(), Rng::with_seed(0));
            assert!(!seeds.is_empty(), "{} has no seeds", target.name);
            (0..500).for_each(|_| (target.check)(&mutate(&seeds, &mut rng)));
        }
    }
}
