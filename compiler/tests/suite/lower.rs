//! The instructions that code becomes.
