//! Writes a linked program as SPIR-V words.
//!
//! A function is encoded once, with gaps for its ids, and shared. What runs for each module is a
//! copy that fills the gaps, and the writing of the globals that they reach.

mod encoded;
mod problems;
mod template;
mod writer;

use crate::base::Problem;
use crate::link::Program;
use crate::lower::{Routine, function_of};
use crate::options::OptimizationLevel;
use crate::source::Db;
use encoded::Encoded;
use std::sync::Arc;

/// Lowers straight to words. The IR is several times their size, and not keeping it lets the next
/// function reuse its memory while that is still in the cache.
#[salsa::tracked(no_eq)]
fn lower<'db>(db: &'db dyn Db, routine: Routine<'db>) -> Encoded {
    Encoded::new(db.store(), &function_of(db, routine), true)
}

#[salsa::tracked(no_eq)]
pub fn emit<'db>(db: &'db dyn Db, program: Program<'db>) -> Result<Arc<[u32]>, Box<Problem>> {
    let (store, options) = (db.store(), program.options(db));
    if options.optimization == OptimizationLevel::None && !program.module(db).needs_legalising {
        let functions: Vec<_> =
            program.routines(db).iter().map(|&routine| lower(db, routine)).collect();
        return writer::write(store, program.module(db), &functions, options);
    }
    let (module, functions) =
        crate::optimise::optimise(db, program).ok_or_else(problems::unknown_resource)?;
    let encoded: Vec<_> =
        functions.iter().map(|f| Encoded::new(store, f, options.keeps_local_names())).collect();
    writer::write(store, &module, &encoded.iter().collect::<Vec<_>>(), options)
}
