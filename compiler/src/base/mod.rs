//! What every stage is built from: indices, interning, names and problems.

pub mod arena;
pub mod intern;
pub mod name_index;
pub mod problem;
pub mod recent;
pub mod symbol;

pub use arena::{Arena, Id, List, Lists};
pub use intern::{Memo, Table};
pub use problem::{Place, Problem, Severity, TokenIndex};
pub use recent::Recent;
pub use symbol::{Symbol, Symbols};
