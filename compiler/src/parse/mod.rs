//! Items to syntax trees.

pub mod glsl;

use crate::preprocess::Item;
use crate::source::Db;
use glsl::syntax::Syntax;

#[salsa::tracked]
pub fn parse<'db>(_db: &'db dyn Db, _item: Item<'db>) -> Syntax {
    unimplemented!()
}
