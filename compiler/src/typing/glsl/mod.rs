//! GLSL's typing rules.

mod call;
mod checker;
mod context;
mod declare;

pub use checker::check;
pub use context::{Context, Dialect};
pub use declare::{Defaults, Modes};
