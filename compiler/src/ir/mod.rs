//! The one IR of lowering, the optimiser and emission: SPIR-V's instructions and structured control
//! flow, in flat arenas.
//!
//! A function names module-level things by [`Global`], interned by content, so it holds no id
//! numbers and can be shared by every unit in which it means the same.

mod function;
mod global;
mod module;
mod order;
mod sampled_images;
mod small_types;

pub use function::{Block, BlockData, Function, Inst, Marks, Operand, Value};
pub use global::{Decoration, Global, GlobalData, Globals, Notes, Operands};
pub use module::{EntryPoint, Module};
pub use small_types::SmallTypes;
