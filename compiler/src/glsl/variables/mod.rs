//! Built-in variables.
