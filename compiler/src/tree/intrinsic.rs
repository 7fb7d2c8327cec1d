//! Built-in operations.

use crate::spirv::Opcode;

/// A built-in operation, with all that lowering needs to know besides its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Instruction(Opcode),
}

impl Intrinsic {
    /// Whether arguments with no precision take that of the operation.
    pub fn shares_precision(self) -> bool {
        true
    }
}
