//! Templates and their instances.

use super::types::Ty;
use super::words::Words;
use crate::types::Constant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// With the modifiers that are written before it.
    Type(Ty, Words),
    Value(Ty, Constant),
}
