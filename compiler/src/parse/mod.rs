//! Items to syntax trees.

mod expression;
pub mod glsl;
pub mod hlsl;
mod parser;
mod problems;
mod recovery;
mod statement;
pub mod syntax;

use crate::base::Id;
use crate::hlsl::template::Known;
use crate::lex::Token;
use crate::preprocess::Item;
use crate::source::Db;
use glsl::syntax::Syntax;

#[salsa::tracked]
pub fn parse<'db>(db: &'db dyn Db, item: Item<'db>) -> Syntax {
    glsl::parse(&db.store().types.symbols, charged_tokens(db, item))
}

#[salsa::tracked]
pub fn parse_hlsl<'db>(db: &'db dyn Db, item: Item<'db>) -> hlsl::syntax::Parsed {
    hlsl::parse(&db.store().types.symbols, charged_tokens(db, item), Known::default())
}

/// For an item in which some names are known to be types or templates.
#[salsa::tracked]
pub fn parse_hlsl_again<'db>(
    db: &'db dyn Db,
    item: Item<'db>,
    known: Id<Known>,
) -> hlsl::syntax::Parsed {
    let store = db.store();
    hlsl::parse(&store.types.symbols, charged_tokens(db, item), store.hlsl.known[known].clone())
}

fn charged_tokens<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db [Token] {
    let tokens = item.tokens(db);
    db.files().charge(768 + 48 * tokens.len());
    tokens
}
