//! Finds legal code that is almost surely a mistake. A lint speaks only when it is sure, since one
//! false alarm in a shared header would be shown on every build.

mod problems;
mod returns;
mod unwritten;

use crate::base::{Place, Problem, TokenIndex};
use crate::resolve::{Definition, Resolved, typed};
use crate::source::Db;

/// The lints of all functions of a source.
pub fn lints<'db>(
    db: &'db dyn Db,
    source: &'db Resolved<'db>,
) -> impl Iterator<Item = (Place, Problem)> {
    source.definitions.iter().flat_map(move |&(item, definition)| {
        let found = lint(db, definition).iter();
        found.map(move |(token, problem)| (Place { item, token: *token }, problem.clone()))
    })
}

#[salsa::tracked]
fn lint<'db>(db: &'db dyn Db, definition: Definition<'db>) -> Vec<(TokenIndex, Problem)> {
    let (store, typed) = (db.store(), typed(db, definition));
    let Some(function) = &typed.function else { return Vec::new() };
    let signature = &store.declarations.signatures[function.signature];
    let mut found = unwritten::reads(store, signature, &typed.body);
    if returns::lacks_value(&store.types, signature, &typed.body) {
        found.push((
            function.end,
            problems::path_without_return(&store.types.symbols[signature.name]),
        ));
    }
    found
}
