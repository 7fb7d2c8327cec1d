//! Items to syntax trees.

mod expression;
pub mod glsl;
mod parser;
mod problems;
mod recovery;
mod statement;
pub mod syntax;

use crate::preprocess::Item;
use crate::source::Db;
use glsl::syntax::Syntax;

#[salsa::tracked]
pub fn parse<'db>(db: &'db dyn Db, item: Item<'db>) -> Syntax {
    let tokens = item.tokens(db);
    // Stands for all that the later stages keep for one item.
    db.files().charge(1024 + 200 * tokens.len());
    glsl::parse(&db.store().types.symbols, tokens)
}
