//! Built-in operations.

/// A built-in operation, with all that lowering needs to know besides its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {}
