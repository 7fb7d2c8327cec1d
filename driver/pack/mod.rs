//! Packs: many modules in one file, found by key. docs/outputs.md gives the format.

pub(crate) mod embed;
pub(crate) mod file;
mod reader;

pub use reader::{Pack, PackError, key};
