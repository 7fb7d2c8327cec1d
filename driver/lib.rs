//! The build driver: everything around the compiler that touches the world.
//!
//! The modules are listed so that each imports only from earlier ones.

pub use shaderc_watch_compiler as compiler;

mod console;

mod disk;

mod spelling;

mod output;

mod tools;

pub mod cli;
