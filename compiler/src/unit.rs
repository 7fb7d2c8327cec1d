//! One compile, from preprocessed sources to words.

use crate::base::{Place, Problem};
use crate::emit::{emit, emit_together};
use crate::ir::Operand;
use crate::link::{Linked, Linking, Unit, UnitProblem, entry_points, link};
use crate::optimise::illegal_line;
use crate::options::{DebugInfo, Options};
use crate::preprocess::{Input, TokenPosition, positions};
use crate::resolve::Language;
use crate::source::Db;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::sync::Arc;

pub struct Outcome {
    pub words: Option<Arc<[u32]>>,
    pub problems: Vec<UnitProblem>,
}

pub fn linked<'db>(db: &'db dyn Db, inputs: &[Input<'db>], options: &Options) -> &'db Linked<'db> {
    let language = Language::of(db, options);
    link(db, Unit::new(db, inputs, language, Linking::new(db, &options.interface, options.code)))
}

/// The options for each entry point of the module. Only a library of HLSL has several.
fn each_entry<'db, 'o>(
    db: &'db dyn Db,
    inputs: &[Input<'db>],
    options: &'o Options,
) -> SmallVec<Cow<'o, Options>, 1> {
    let is_library = options.language.hlsl.is_some_and(|hlsl| hlsl.is_library);
    let names = inputs.first().filter(|_| is_library).map(|&input| entry_points(db, input));
    let Some(names) = names.filter(|names| !names.is_empty()) else {
        return [Cow::Borrowed(options)].into();
    };
    let entered_at = |name: &str| {
        let mut options = options.clone();
        (options.interface.entry_point, options.interface.source_entry_point) =
            (None, Some(name.to_owned()));
        Cow::Owned(options)
    };
    names.into_iter().map(entered_at).collect()
}

pub fn compile<'db>(db: &'db dyn Db, inputs: &[Input<'db>], options: &Options) -> Outcome {
    let (entries, mut problems) = (each_entry(db, inputs, options), Vec::new());
    let mut programs = SmallVec::<_, 1>::new();
    for options in &entries {
        let (linked, earlier) = (linked(db, inputs, options), problems.len());
        programs.extend(linked.program);
        for problem in &linked.problems {
            problems.extend((!problems[..earlier].contains(problem)).then(|| problem.clone()));
        }
    }
    let emitted = (programs.len() == entries.len()).then(|| match programs[..] {
        [only] => emit(db, only).clone(),
        _ => emit_together(db, &programs),
    });
    let words = emitted.and_then(|words| {
        let report = |problem: Box<Problem>| {
            let place = (problem.code == "unknown_resource")
                .then(|| entries.iter().find_map(|it| illegal_place(db, inputs, it)));
            let (source, place) = place.flatten().unzip();
            problems.push((source.unwrap_or(0), place, *problem));
        };
        words.map_err(report).ok()
    });
    Outcome { words, problems }
}

/// Where a resource is used that legalisation cannot find. Code has positions only as debug
/// information, so the unit is compiled again with that.
fn illegal_place<'db>(
    db: &'db dyn Db,
    inputs: &[Input<'db>],
    options: &Options,
) -> Option<(usize, Place)> {
    let mut options = options.clone();
    options.code.debug = DebugInfo::Lines;
    let line = illegal_line(db, linked(db, inputs, &options).program?)?;
    let is_there = |at: &TokenPosition| {
        [
            db.store().globals.string(at.file).into(),
            Operand::Literal(at.line),
            Operand::Literal(at.column),
        ] == line
    };
    inputs.iter().enumerate().find_map(|(source, &input)| {
        (0..).zip(&positions(db, input).items).find_map(|(item, tokens)| {
            Some((source, Place { item, token: tokens.iter().position(is_there)? as u32 }))
        })
    })
}
