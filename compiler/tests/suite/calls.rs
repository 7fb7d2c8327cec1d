//! Calls of built-in and user functions.
