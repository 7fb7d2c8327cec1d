//! Shader text in, SPIR-V and diagnostics out. The crate starts no thread, prints nothing and makes
//! no call to the operating system.
//!
//! The modules are listed in the order of the pipeline, and each imports only from earlier ones.

// What the stages are made of.
mod base;

pub mod diagnostic;

pub mod options;

mod spirv;

mod types;

mod tree;

mod glsl;

mod hlsl;

mod ir;

mod db;

// The stages.
mod source;

mod lex;

mod preprocess;

mod parse;

mod typing;

mod resolve;

mod lint;

mod lower;

mod link;

mod optimise;

mod emit;

mod unit;

pub mod listing;

pub mod reflect;

pub mod session;

pub use base::problem::did_you_mean;
