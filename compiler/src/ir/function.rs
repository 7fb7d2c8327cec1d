//! Functions: SSA values in blocks.

use super::{Global, Notes};
use crate::base::{Arena, Id, List, Lists};
use crate::spirv::{Op, Opcode};

/// An instruction, and its result if it has one.
pub type Value = Id<Inst>;
pub type Block = Id<BlockData>;

/// One word of an instruction, after its type and result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Literal(u32),
    Value(Value),
    Block(Block),
    Global(Global),
}

bitflags::bitflags! {
    /// The decorations that are common on instructions.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u8 {
        const RELAXED_PRECISION = 1;
        const NO_CONTRACTION = 2;
        const NON_UNIFORM = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Opcode,
    pub marks: Marks,
    /// An instruction has a result exactly if it has a type.
    pub ty: Option<Global>,
    pub operands: List,
    /// What it needs stays in the module for as long as the instruction does.
    pub notes: Option<Id<Notes>>,
}

/// Phis first; last the merge instruction, if any, and the terminator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BlockData {
    pub insts: Vec<Value>,
}

impl BlockData {
    /// An empty one with room for the instructions of most blocks.
    pub fn with_room() -> BlockData {
        BlockData { insts: Vec::with_capacity(16) }
    }
}

/// Instructions and blocks that no list mentions are not a part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    /// What calls name it by: an `OpFunction` whose type is the result type, and whose one operand
    /// is the function type.
    pub global: Global,
    pub control: u32,
    /// Decorations of the function, and what it needs as a whole.
    pub notes: Option<Id<Notes>>,
    /// `OpFunctionParameter`s and `OpVariable`s, which are in no block.
    pub parameters: Vec<Value>,
    pub variables: Vec<Value>,
    /// The entry block first, and every block after those that dominate it.
    pub order: Vec<Block>,
    pub blocks: Arena<BlockData>,
    pub insts: Arena<Inst>,
    pub operands: Lists<Operand>,
}

impl Function {
    /// An empty function, with room for about this many instructions.
    pub fn new(global: Global, capacity: usize) -> Function {
        Function {
            global,
            control: 0,
            notes: None,
            parameters: Vec::new(),
            variables: Vec::new(),
            order: Vec::new(),
            blocks: Arena::default(),
            insts: Arena::with_capacity(capacity),
            operands: Lists::with_capacity(2 * capacity),
        }
    }

    /// Makes an instruction that is in no block yet.
    #[inline(always)]
    pub fn create(
        &mut self,
        op: impl Into<Opcode>,
        ty: Option<Global>,
        operands: &[Operand],
    ) -> Value {
        let operands = self.operands.push(operands);
        self.insts.push(Inst { op: op.into(), marks: Marks::empty(), ty, operands, notes: None })
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Operand] {
        &self.operands[self.insts[value].operands]
    }

    /// About the bytes that it takes, as the result of a query.
    pub fn footprint(&self) -> usize {
        640 + 56 * self.insts.len() + 96 * self.blocks.len()
    }

    /// Parameters, variables, and then the instructions of each block.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let code = self.order.iter().flat_map(|&block| &self.blocks[block].insts);
        self.parameters.iter().chain(&self.variables).chain(code).copied()
    }

    /// The blocks that the terminator names, in its order and with repeats.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        let terminator = self.blocks[block].insts.last();
        terminator.into_iter().flat_map(|&last| self.operands(last)).filter_map(|o| o.as_block())
    }

    /// The merge block of a header, and the continue target if it heads a loop.
    pub fn merge(&self, block: Block) -> Option<(Block, Option<Block>)> {
        let &[.., merge, _] = &self.blocks[block].insts[..] else { return None };
        let (op, operands) = (self.insts[merge].op, self.operands(merge));
        if op != Op::SelectionMerge && op != Op::LoopMerge {
            return None;
        }
        Some((operands[0].as_block()?, operands[1].as_block()))
    }
}

impl Operand {
    pub fn as_value(self) -> Option<Value> {
        if let Operand::Value(value) = self { Some(value) } else { None }
    }

    pub fn as_block(self) -> Option<Block> {
        if let Operand::Block(block) = self { Some(block) } else { None }
    }

    pub fn as_global(self) -> Option<Global> {
        if let Operand::Global(global) = self { Some(global) } else { None }
    }

    pub fn as_literal(self) -> Option<u32> {
        if let Operand::Literal(word) = self { Some(word) } else { None }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Operand {
        Operand::Value(value)
    }
}

impl From<Block> for Operand {
    fn from(block: Block) -> Operand {
        Operand::Block(block)
    }
}

impl From<Global> for Operand {
    fn from(global: Global) -> Operand {
        Operand::Global(global)
    }
}
