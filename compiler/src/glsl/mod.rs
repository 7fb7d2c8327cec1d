//! The facts of GLSL, as constant tables.

mod extension;
pub mod functions;
mod gate;
pub mod keywords;
pub mod layouts;
pub mod limits;
pub mod qualifiers;
pub mod variables;

pub use extension::{Extension, Extensions};
pub use gate::{Gate, Stages};
