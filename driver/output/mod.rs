//! What gets written, and how it reaches the disk.

pub mod depfile;
pub mod file;
mod format;
mod written;

pub use format::{Format, numbers};
pub use written::{Stamp, Writer, Written};
