//! An optimised function, with what its callers and its module need to know of it.

use super::context::Context;
use crate::ir::{Block, Function, Global, Globals, Operand};
use crate::spirv::Op;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct Optimised {
    pub function: Arc<Function>,
    /// The size of its blocks in a module.
    pub words: usize,
    pub exits: Exits,
    /// The global variables that it names.
    pub variables: Vec<Global>,
    /// The functions that it still names.
    pub callees: Vec<Arc<Optimised>>,
}

impl Optimised {
    /// `known` has every function that it can name.
    pub fn new(
        cx: &Context,
        function: Function,
        known: &FxHashMap<Global, &Arc<Optimised>>,
    ) -> Self {
        let Mentions { variables, functions } = Mentions::of(cx.globals, &function);
        Optimised {
            words: function.order.iter().map(|&block| function.words(block)).sum(),
            exits: Exits::of(&function),
            variables,
            callees: functions
                .iter()
                .filter_map(|(name, _)| known.get(name).copied().cloned())
                .collect(),
            function: Arc::new(function),
        }
    }
}

/// The ways out of a function, which decide where it can be inlined.
#[derive(Clone, Copy, PartialEq)]
pub enum Exits {
    /// Only the return that ends its last block, which is in no construct.
    Return,
    /// That, and instructions such as `OpKill`.
    ReturnOrStop,
    /// It never returns.
    Stop,
    Other,
}

impl Exits {
    fn of(function: &Function) -> Exits {
        let Some((&last, others)) = function.order.split_last() else { return Exits::Other };
        let stops = |&block: &Block| function.successors(block).next().is_none();
        match function.returns(last) {
            _ if others.iter().any(|&block| function.returns(block)) => Exits::Other,
            true if others.iter().any(stops) => Exits::ReturnOrStop,
            true => Exits::Return,
            false => Exits::Stop,
        }
    }
}

/// The functions that `roots` lead to, themselves included, in the order of first mention.
pub fn reachable<'a>(
    roots: impl IntoIterator<Item = &'a Arc<Optimised>>,
) -> Vec<&'a Arc<Optimised>> {
    let mut seen = FxHashSet::default();
    let mut is_new = |function: &&Arc<Optimised>| seen.insert(Arc::as_ptr(function));
    let mut found: Vec<_> = roots.into_iter().filter(&mut is_new).collect();
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        found.extend(function.callees.iter().filter(&mut is_new));
        next += 1;
    }
    found
}

/// The variables and functions that the code of a function names.
pub struct Mentions {
    /// Each once, in the order of first mention.
    pub variables: Vec<Global>,
    /// Every mention, and whether it is a call.
    pub functions: Vec<(Global, bool)>,
}

impl Mentions {
    pub fn of(globals: &Globals, function: &Function) -> Mentions {
        let mut variables = IndexSet::with_hasher(FxBuildHasher);
        let mut functions = Vec::new();
        for &value in function.order.iter().flat_map(|&block| &function.blocks[block].insts) {
            for &operand in function.operands(value) {
                let Operand::Global(global) = operand else { continue };
                let op = globals[global].op;
                if op == Op::Variable || op == Op::UntypedVariableKHR {
                    variables.insert(global);
                } else if op == Op::Function && global != function.global {
                    functions.push((global, function.is(value, Op::FunctionCall)));
                }
            }
        }
        Mentions { variables: variables.into_iter().collect(), functions }
    }
}
