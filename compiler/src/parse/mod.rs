//! Items to syntax trees.

pub mod glsl;
