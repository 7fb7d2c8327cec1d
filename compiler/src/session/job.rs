//! One request on its way through the queries.

use super::{Compiled, PreprocessedText, Request, Source};
use crate::base::{Problem, Severity};
use crate::diagnostic::Diagnostic;
use crate::link::UnitProblem;
use crate::lint::lints;
use crate::options::WarningOptions;
use crate::preprocess::{Input, Preprocessed, Setup, preprocess, trace};
use crate::reflect::{Reflection, describe};
use crate::resolve::{Language, resolve};
use crate::source::{Db, Dependency};
use crate::unit;
use smallvec::SmallVec;
use std::path::Path;

pub struct Job<'db> {
    db: &'db dyn Db,
    request: &'db Request,
    inputs: SmallVec<Input<'db>, 1>,
}

impl<'db> Job<'db> {
    pub fn new(db: &'db dyn Db, request: &'db Request) -> Self {
        let inputs = request.sources.iter().map(|source| input(db, request, source)).collect();
        Job { db, request, inputs }
    }

    fn preprocessed(&self) -> impl Iterator<Item = &'db Preprocessed<'db>> {
        self.inputs.iter().map(|&input| preprocess(self.db, input))
    }

    pub fn compile(&self) -> Compiled {
        let (mut module, mut problems) = (None, Vec::new());
        if self.inputs.is_empty() {
            problems.push((0, None, super::problems::no_source()));
        } else {
            let outcome = unit::compile(self.db, &self.inputs, &self.request.options);
            (module, problems) = (outcome.words, outcome.problems);
            self.drop_consequences(&mut problems);
            // The holes that errors leave would set off lints.
            if self.request.options.warnings.lints && module.is_some() {
                self.lint(&mut problems);
            }
        }
        let diagnostics = self.diagnostics(problems);
        Compiled {
            module: module.filter(|_| !has_errors(&diagnostics)),
            stage: self.preprocessed().find_map(|source| source.stage),
            diagnostics,
            dependencies: self.dependencies(),
            items: self.preprocessed().map(|source| source.items.len()).sum(),
        }
    }

    /// Drops the problems that may only come from text that the preprocessor lost.
    fn drop_consequences(&self, problems: &mut Vec<UnitProblem>) {
        for (index, source) in self.preprocessed().enumerate() {
            let Some(lost) = source.lost_from else { continue };
            problems.retain(|(of, place, problem)| {
                place.is_some_and(|place| *of != index || place < lost)
                    && problem.code != "unexpected_end"
            });
        }
    }

    fn lint(&self, problems: &mut Vec<UnitProblem>) {
        let (db, options) = (self.db, &self.request.options);
        let language = Language::of(db, options);
        for (index, &input) in self.inputs.iter().enumerate() {
            let found = lints(db, resolve(db, input, language));
            problems.extend(found.map(|(place, problem)| (index, Some(place), problem)));
        }
    }

    pub fn reflection(&self) -> Option<Reflection> {
        let Compiled { module, stage, .. } = self.compile();
        let words = module?;
        let linked = unit::linked(self.db, &self.inputs, &self.request.options);
        Some(describe(self.db, linked, stage?, &words))
    }

    pub fn text(&self) -> PreprocessedText {
        let diagnostics = self.diagnostics(Vec::new());
        let text = || self.inputs.iter().map(|&input| trace(self.db, input).text()).collect();
        let text = (!has_errors(&diagnostics)).then(text);
        PreprocessedText { text, diagnostics, dependencies: self.dependencies() }
    }

    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut dependencies = Vec::new();
        for source in self.preprocessed() {
            let earlier = dependencies.len();
            for &entry in &source.probed {
                let dependency = self.db.files().dependency(self.db, entry);
                let is_new = |new: &Dependency| !dependencies[..earlier].contains(new);
                if let Some(dependency) = dependency.filter(is_new) {
                    dependencies.push(dependency);
                }
            }
        }
        dependencies
    }

    /// Adds the preprocessor's problems, and locates all. Only that needs a trace.
    fn diagnostics(&self, mut problems: Vec<UnitProblem>) -> Vec<Diagnostic> {
        let options = self.request.options.warnings;
        problems.retain(|(.., problem)| severity(problem.severity, options).is_some());
        let mut diagnostics = Vec::new();
        for (index, (&input, source)) in self.inputs.iter().zip(self.preprocessed()).enumerate() {
            let own = problems.extract_if(.., |problem| problem.0 == index && problem.1.is_some());
            let mut own = own.filter_map(|(_, place, problem)| Some((place?, problem))).peekable();
            if own.peek().is_some() || source.failed || (source.has_problems && !options.suppress) {
                diagnostics.extend(trace(self.db, input).diagnostics(own));
            }
        }
        let unplaced = problems.into_iter().map(|(.., problem): (_, _, Problem)| problem.into());
        diagnostics.extend(unplaced);
        diagnostics.retain_mut(|diagnostic| {
            severity(diagnostic.severity, options).map(|new| diagnostic.severity = new).is_some()
        });
        diagnostics
    }
}

fn input<'db>(db: &'db dyn Db, request: &Request, source: &Source) -> Input<'db> {
    let (files, options) = (db.files(), &request.options.preprocessor);
    let folder = |typed: &Path| files.folder(&request.directory, typed);
    let root = folder(Path::new(""));
    let preamble = Some(options.preamble.as_bytes()).filter(|text| !text.is_empty());
    let setup = Setup {
        source: match source {
            Source::File(path) => files.open(db, root, path),
            Source::Text { name, bytes } => files.text(db, root, name, bytes),
        },
        view: db.view().map(|view| view.id),
        macros: options.macros.iter().map(|option| files.directive(db, option)).collect(),
        preamble: preamble.map(|text| files.text(db, root, Path::new("<preamble>"), text)),
        include_paths: options.include_paths.iter().map(|path| folder(path)).collect(),
        glslang_includes: options.glslang_includes,
        lenient: request.options.language.lenient,
        hlsl: request.options.language.hlsl,
        forced_version: options.forced_version,
        stage: request.options.stage,
        default_stage: request.options.default_stage,
        target: request.options.target,
    };
    Input::new(db, setup)
}

/// How a problem is shown, if at all.
fn severity(own: Severity, options: WarningOptions) -> Option<Severity> {
    match own {
        Severity::Error => Some(own),
        Severity::Lint if !options.lints => None,
        _ if options.suppress => None,
        _ if options.as_errors => Some(Severity::Error),
        _ => Some(own),
    }
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}
