//! A linked module, apart from its functions.

use super::{Global, Operands};
use crate::base::Symbol;
use crate::glsl::Extensions;
use crate::options::Target;
use crate::spirv::Need;

/// Types and constants are not listed: a module has those that its other parts reach.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Module {
    pub target: Target,
    /// None in a library.
    pub entry: Option<EntryPoint>,
    pub needs: Vec<Need>,
    /// The operands of `OpSource`.
    pub source: Operands,
    pub source_extensions: Extensions,
    /// The name and text of each file, for `OpSource`.
    pub source_files: Vec<(Symbol, Symbol)>,
    /// Globals that must stand first, in this order.
    pub leading: Vec<Global>,
    /// Every global variable, in its final form.
    pub variables: Vec<Global>,
    /// The earlier form of a variable or its type that some function names, and the final one.
    pub replacements: Vec<(Global, Global)>,
    /// Each reference type with its pointee.
    pub references: Vec<(Global, Global)>,
    /// Other globals that stay although no code may use them, such as specialization constants.
    pub kept: Vec<Global>,
    /// Further names of specialization constants.
    pub aliases: Vec<(Global, Symbol)>,
    /// Its functions are valid only once they are legalised.
    pub needs_legalising: bool,
}

impl Module {
    pub fn new(target: Target) -> Module {
        Module {
            target,
            entry: None,
            needs: Vec::new(),
            source: Operands::new(),
            source_extensions: Extensions::default(),
            source_files: Vec::new(),
            leading: Vec::new(),
            variables: Vec::new(),
            replacements: Vec::new(),
            references: Vec::new(),
            kept: Vec::new(),
            aliases: Vec::new(),
            needs_legalising: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryPoint {
    pub execution_model: u32,
    pub function: Global,
    pub name: Symbol,
    /// Each mode with its operands; with a global among them it is `OpExecutionModeId`.
    pub modes: Vec<(u32, Operands)>,
}
