//! The GLSL parser.

pub mod syntax;
