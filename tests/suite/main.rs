//! End-to-end tests, through the program.

mod build;
mod commands;
mod diagnostics;
mod faults;
mod manifest;
mod packs;
mod random_edits;
mod reflection;
mod state;
mod support;
mod tools;
mod watch;
