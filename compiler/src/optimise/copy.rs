//! Copies blocks, within a function or into another.

use super::edit::Replacements;
use super::side_table::SideTable;
use crate::ir::{Block, BlockData, Function, Inst, Operand, Value};
use smallvec::SmallVec;

/// Maps what the source has to its latest copy. What has none stands for itself.
pub struct Copier<'a> {
    /// None if it is the target itself.
    source: Option<&'a Function>,
    pub values: Replacements,
    pub blocks: SideTable<BlockData, Option<Block>>,
}

impl<'a> Copier<'a> {
    pub fn from(source: &'a Function) -> Copier<'a> {
        Copier { source: Some(source), ..Copier::within(source) }
    }

    pub fn within(function: &Function) -> Copier<'a> {
        Copier {
            source: None,
            values: SideTable::new(&function.insts, None),
            blocks: SideTable::new(&function.blocks, None),
        }
    }

    #[inline]
    pub fn operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Value(value) => self.values[value].unwrap_or(operand),
            Operand::Block(block) => self.block(block).into(),
            _ => operand,
        }
    }

    #[inline]
    pub fn block(&self, block: Block) -> Block {
        self.blocks[block].unwrap_or(block)
    }

    /// Copies an instruction whose operands have been copied.
    #[inline]
    pub fn copy(&mut self, target: &mut Function, value: Value) -> Value {
        let source = self.source.unwrap_or(target);
        let inst = source.insts[value];
        let operands = match self.source {
            Some(source) => target.operands.push(source.operands(value)),
            None => target.operands.push(&SmallVec::<_, 8>::from(source.operands(value))),
        };
        for operand in &mut target.operands[operands] {
            *operand = self.operand(*operand);
        }
        let copy = target.insts.push(Inst { operands, ..inst });
        self.values[value] = Some(copy.into());
        copy
    }

    /// Copies blocks that may name each other in any order.
    pub fn copy_blocks(&mut self, target: &mut Function, blocks: &[Block]) {
        let mut next = target.insts.len();
        for &block in blocks {
            let insts = &self.source.unwrap_or(target).blocks[block].insts;
            let copies: Vec<Value> = (next..next + insts.len()).map(Value::new).collect();
            for (&value, &copy) in insts.iter().zip(&copies) {
                self.values[value] = Some(copy.into());
            }
            next += insts.len();
            self.blocks[block] = Some(target.new_block(copies));
        }
        for &block in blocks {
            for index in 0..self.source.unwrap_or(target).blocks[block].insts.len() {
                let value = self.source.unwrap_or(target).blocks[block].insts[index];
                self.copy(target, value);
            }
        }
    }
}

/// The function without the instructions and blocks that are no longer a part of it.
pub fn compact(function: &Function) -> Function {
    let code: usize = function.order.iter().map(|&block| function.blocks[block].insts.len()).sum();
    let declared = function.parameters.len() + function.variables.len();
    let mut copy = Function::new(function.global, declared + code);
    let mut copier = Copier::from(function);
    (copy.control, copy.notes) = (function.control, function.notes);
    copy.parameters = function.parameters.iter().map(|&v| copier.copy(&mut copy, v)).collect();
    copy.variables = function.variables.iter().map(|&v| copier.copy(&mut copy, v)).collect();
    copier.copy_blocks(&mut copy, &function.order);
    copy.order = copy.blocks.ids().collect();
    copy
}
