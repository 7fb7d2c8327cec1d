//! What gets written, and how it reaches the disk.

pub mod depfile;
pub mod file;
mod format;

pub use format::Format;
