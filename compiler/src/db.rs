//! What queries can see of the database.

use crate::base::{Id, Memo};
use crate::ir::{Global, Globals};
use crate::tree::{Declarations, Signature, Variable};
use crate::types::layout::Rules;
use crate::types::{Constant, Type, Types};

/// The values that all workers of a database intern.
#[derive(Default)]
pub struct Store {
    pub types: Types,
    pub declarations: Declarations,
    pub hlsl: crate::hlsl::Tables,
    pub globals: Globals,
    /// What things are in the IR. The number stands for the settings that have a say in it.
    pub lowered_types: Memo<(Type, Option<Rules>, u32), Global>,
    pub lowered_constants: Memo<(Constant, u32), Global>,
    pub lowered_variables: Memo<(Id<Variable>, u32), Global>,
    pub lowered_signatures: Memo<(Id<Signature>, u32), Global>,
}

#[salsa::db]
pub trait Db: salsa::Database {
    fn store(&self) -> &Store;
}
