//! Shader text in, SPIR-V and diagnostics out. The crate starts no thread, prints nothing and opens
//! no file. The `shaderc-watch` crate adds the disk, projects, watching and build scripts.
//!
//! ```
//! use shaderc_watch_compiler::{Header, Request, Sources, compile};
//!
//! let text = r#"#version 450
//!     #include "tint.glsl"
//!     layout(location = 0) out vec4 colour;
//!     void main() { colour = TINT * GAIN; }"#;
//! let headers = Sources::includer(|include| match include.name {
//!     "tint.glsl" => Ok(Header { name: include.name.into(), bytes: "vec4 TINT = vec4(1);".into() }),
//!     _ => Err("the engine has no such header".into()),
//! });
//! let request = Request::text("flat.frag", text);
//!
//! let words = compile(&request.clone().define("GAIN", 0.5).optimize(), headers.clone())?;
//! assert_eq!(words[0], 0x0723_0203);
//!
//! let failure = compile(&request, headers).unwrap_err();
//! assert!(failure.to_string().starts_with("flat.frag:4:35: error:"));
//! # Ok::<(), shaderc_watch_compiler::Failure>(())
//! ```
//!
//! Keep a [`Compiler`] to compile many shaders, or one again after an edit.

// The modules are listed in the order of the pipeline, and each imports only from earlier ones.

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

#[doc(hidden)]
pub use base::problem::did_you_mean;
pub use session::{Compiled, Compiler, Failure, Header, Include, Request, Sources, compile};
