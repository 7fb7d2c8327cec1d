//! One compile, from preprocessed sources to words.

use crate::emit::emit;
use crate::link::{Linked, Linking, Unit, UnitProblem, link};
use crate::options::Options;
use crate::preprocess::Input;
use crate::resolve::Language;
use crate::source::Db;
use std::sync::Arc;

pub struct Outcome {
    pub words: Option<Arc<[u32]>>,
    pub problems: Vec<UnitProblem>,
}

pub fn linked<'db>(db: &'db dyn Db, inputs: &[Input<'db>], options: &Options) -> &'db Linked<'db> {
    let language = Language::of(db, options);
    link(db, Unit::new(db, inputs, language, Linking::new(db, &options.interface, options.code)))
}

pub fn compile<'db>(db: &'db dyn Db, inputs: &[Input<'db>], options: &Options) -> Outcome {
    let linked = linked(db, inputs, options);
    let emitted = linked.program.map(|program| emit(db, program).clone());
    let mut problems = linked.problems.clone();
    let words =
        emitted.and_then(|words| words.map_err(|problem| problems.push((0, None, *problem))).ok());
    Outcome { words, problems }
}
