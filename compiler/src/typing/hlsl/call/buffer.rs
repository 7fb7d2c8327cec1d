//! Now in `builtin`.
pub use super::builtin::append_signature;
