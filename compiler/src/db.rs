//! What queries can see of the database.

use crate::base::Memo;
use crate::ir::{Global, Globals};
use crate::tree::Declarations;
use crate::types::layout::Rules;
use crate::types::{Type, Types};

/// The values that all workers of a database intern.
#[derive(Default)]
pub struct Store {
    pub types: Types,
    pub declarations: Declarations,
    pub globals: Globals,
    /// The IR type of each aggregate, under a memory layout and a memory model.
    pub lowered_types: Memo<(Type, Option<Rules>, u32), Global>,
}

#[salsa::db]
pub trait Db: salsa::Database {
    fn store(&self) -> &Store;
}
