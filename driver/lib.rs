//! Compiles GLSL and HLSL to SPIR-V, and redoes only what an edit touches.
//!
//! | to | use |
//! |---|---|
//! | compile one shader | [`compile`], with a [`Request`] and its [`Sources`] or [`Files`] |
//! | compile many, or one again after an edit | a [`Compiler`] |
//! | compile a manifest's permutation by key | a [`Project`] and its [`Units`] |
//! | reload shaders as they are saved | a [`Watcher`] |
//! | build shaders with a crate | [`build_script()`] |
//! | read a pack | [`pack`] |
//!
//! A program that needs no files, projects or watching can depend on the [`compiler`] crate alone.

pub use api::{Files, Project, Units, Update, Watcher, build_script};
pub use compiler::{Compiled, Compiler, Failure, Header, Include, Request, Sources, compile};
pub use shaderc_watch_compiler as compiler;

// The modules are listed so that each imports only from earlier ones. First, plumbing.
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

mod plan;

mod project;

// Building it.
mod build;

mod report;

mod watch;

// The ways in.
mod api;

#[doc(hidden)]
pub mod daemon;

#[doc(hidden)]
pub mod cli;

// For the C library and the fuzzer.
#[doc(hidden)]
pub use tools::libshaderc;

#[doc(hidden)]
pub mod readers;

#[cfg(doctest)]
#[doc = include_str!("../docs/libraries.md")]
struct Manual;
