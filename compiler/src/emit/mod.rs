//! Writes a linked program as SPIR-V words.
//!
//! A function is encoded once, with gaps for its ids, and shared. What runs for each module is a
//! copy that fills the gaps, and the writing of the globals that they reach.

mod encoded;
mod problems;
mod template;
mod words;
mod writer;

use crate::base::Problem;
use crate::link::Program;
use crate::lower::{Routine, function_of};
use crate::options::OptimizationLevel;
use crate::source::Db;
use encoded::Encoded;
use smallvec::SmallVec;
use std::sync::Arc;
use writer::Part;

/// Lowers straight to words. The IR is several times their size, and not keeping it lets the next
/// function reuse its memory while that is still in the cache.
#[salsa::tracked(no_eq)]
fn lower<'db>(db: &'db dyn Db, routine: Routine<'db>) -> Encoded {
    let encoded = Encoded::new(db.store(), &function_of(db, routine), true);
    db.files().charge(640 + 8 * (encoded.code.len() + encoded.names.len()));
    encoded
}

type Emitted = Result<Arc<[u32]>, Box<Problem>>;

#[salsa::tracked(no_eq)]
pub fn emit<'db>(db: &'db dyn Db, program: Program<'db>) -> Emitted {
    emit_together(db, &[program]).inspect(|words| db.files().charge(size_of_val(&**words)))
}

/// One module with the entry points of all `programs`, of which there is at least one. They share
/// their types, constants and resources.
pub fn emit_together<'db>(db: &'db dyn Db, programs: &[Program<'db>]) -> Emitted {
    let (store, options) = (db.store(), programs[0].options(db));
    let optimised = |&program: &Program<'db>| {
        if options.optimization == OptimizationLevel::None && !program.module(db).needs_legalising {
            return Ok(None);
        }
        let (module, functions) =
            crate::optimise::optimise(db, program).ok_or_else(problems::unknown_resource)?;
        let encode = |function: &Arc<_>| Encoded::new(store, function, options.keeps_local_names());
        Ok(Some((module, functions.iter().map(encode).collect::<Vec<_>>())))
    };
    let optimised: SmallVec<_, 1> =
        programs.iter().map(optimised).collect::<Result<_, Problem>>()?;
    let parts = programs.iter().zip(&optimised).map(|(program, optimised)| match optimised {
        Some((module, functions)) => Part { module, functions: functions.iter().collect() },
        None => Part {
            module: program.module(db),
            functions: program.routines(db).iter().map(|&routine| lower(db, routine)).collect(),
        },
    });
    writer::write(store, &parts.collect::<SmallVec<_, 1>>(), options)
}
