//! GLSL's typing rules.

mod access;
mod attribute;
mod call;
mod checker;
mod construct;
mod context;
mod conversion;
mod declare;
mod expression;
mod fold;
mod operator;
mod place;
mod problems;
mod statement;

pub use checker::check;
pub use context::{Context, Dialect};
pub use declare::{Defaults, Modes};
