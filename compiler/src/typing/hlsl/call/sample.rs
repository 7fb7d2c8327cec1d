//! Now in `builtin`.
