//! The build driver: everything around the compiler that touches the world.
//!
//! The modules are listed so that each imports only from earlier ones.

pub use shaderc_watch_compiler as compiler;

// Plumbing.
mod console;

mod disk;

mod interrupt;

mod problem;

mod spelling;

// What is written.
mod output;

pub mod pack;

// What is to be built.
mod tools;

#[doc(hidden)]
pub use tools::libshaderc;

mod plan;

mod project;

// Building it.
mod build;

mod report;

mod watch;

pub mod cli;

#[doc(hidden)]
pub mod readers;
