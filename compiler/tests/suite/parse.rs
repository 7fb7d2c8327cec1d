//! Syntax, and recovery from its errors.
