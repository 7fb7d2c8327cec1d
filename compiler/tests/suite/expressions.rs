//! Expressions and statements.
