//! The small readings and changes of a function that all passes share.

use super::analysis::Flow;
use super::context::Context;
use super::side_table::SideTable;
use crate::ir::{Block, BlockData, Function, Global, Inst, Marks, Operand, Value};
use crate::spirv::{Op, StorageClass};

/// What stands for each value that is gone.
pub type Replacements = SideTable<Inst, Option<Operand>>;

impl Function {
    #[inline]
    pub(super) fn is(&self, value: Value, op: Op) -> bool {
        self.insts[value].op == op
    }

    #[inline]
    pub(super) fn operands_mut(&mut self, value: Value) -> &mut [Operand] {
        &mut self.operands[self.insts[value].operands]
    }

    /// The operands of the instruction that computes `operand`, if it is a plain `op`.
    #[inline]
    pub(super) fn defined_by(&self, operand: Operand, op: Op) -> Option<&[Operand]> {
        let value = operand.as_value()?;
        (self.is(value, op) && self.is_plain(value)).then(|| self.operands(value))
    }

    /// Whether an instruction says nothing that would be lost with it.
    #[inline]
    pub(super) fn is_plain(&self, value: Value) -> bool {
        let inst = &self.insts[value];
        inst.notes.is_none() && !inst.marks.contains(Marks::NON_UNIFORM)
    }

    pub(super) fn is_line(&self, value: Value) -> bool {
        self.is(value, Op::Line) || self.is(value, Op::NoLine)
    }

    #[inline]
    pub(super) fn terminator(&self, block: Block) -> Value {
        let insts = &self.blocks[block].insts;
        insts[insts.len() - 1]
    }

    /// The instructions before the merge instruction and the terminator.
    pub(super) fn body(&self, block: Block) -> &[Value] {
        let insts = &self.blocks[block].insts;
        &insts[..insts.len() - 1 - usize::from(self.merge(block).is_some())]
    }

    pub(super) fn phis(&self, block: Block) -> &[Value] {
        let insts = &self.blocks[block].insts;
        &insts[..insts.iter().take_while(|&&value| self.is(value, Op::Phi)).count()]
    }

    /// What a phi is when control comes from `block`.
    pub(super) fn incoming(&self, phi: Value, block: Block) -> Option<Operand> {
        let (pairs, _) = self.operands(phi).as_chunks();
        pairs.iter().find(|[_, from]| *from == block.into()).map(|&[value, _]| value)
    }

    pub(super) fn heads_loop(&self, block: Block) -> bool {
        matches!(self.merge(block), Some((_, Some(_))))
    }

    /// The merge instruction of a header.
    pub(super) fn merge_instruction(&self, header: Block) -> Value {
        let insts = &self.blocks[header].insts;
        insts[insts.len() - 2]
    }

    pub(super) fn returns(&self, block: Block) -> bool {
        let last = self.terminator(block);
        self.is(last, Op::Return) || self.is(last, Op::ReturnValue)
    }

    /// Where a block that ends in `OpBranch` goes.
    pub(super) fn jump_target(&self, block: Block) -> Option<Block> {
        let last = self.terminator(block);
        self.is(last, Op::Branch).then(|| self.operands(last)[0].as_block())?
    }

    /// The condition and the two targets of a block that ends in `OpBranchConditional`.
    pub(super) fn condition(&self, block: Block) -> Option<(Operand, [Block; 2])> {
        let last = self.terminator(block);
        let operands = self.is(last, Op::BranchConditional).then(|| self.operands(last))?;
        Some((operands[0], [operands[1].as_block()?, operands[2].as_block()?]))
    }

    /// The selection or loop control mask of a header.
    pub(super) fn control_hints(&self, header: Block) -> u32 {
        let merge = self.merge_instruction(header);
        self.operands(merge).iter().find_map(|operand| operand.as_literal()).unwrap_or(0)
    }

    /// The words that a block takes in a module, without debug lines.
    pub(super) fn words(&self, block: Block) -> usize {
        let code = self.blocks[block].insts.iter().filter(|&&value| !self.is_line(value));
        let words = |inst: &Inst| 1 + 2 * usize::from(inst.ty.is_some()) + inst.operands.len();
        2 + code.map(|&value| words(&self.insts[value])).sum::<usize>()
    }

    /// Gives a value another definition.
    pub(super) fn rewrite(&mut self, value: Value, op: Op, operands: &[Operand]) {
        self.insts[value].op = op.into();
        if operands.len() == self.insts[value].operands.len() {
            self.operands_mut(value).copy_from_slice(operands);
        } else {
            self.insts[value].operands = self.operands.push(operands);
        }
    }

    #[inline]
    pub(super) fn substitute(&mut self, value: Value, replacements: &Replacements) {
        for operand in self.operands_mut(value) {
            if let Operand::Value(used) = *operand
                && let Some(replacement) = replacements[used]
            {
                *operand = replacement;
            }
        }
    }

    /// Phis are the only instructions that a walk reaches before their operands.
    pub(super) fn substitute_in_phis(&mut self, replacements: &Replacements) {
        for position in 0..self.order.len() {
            let block = self.order[position];
            for index in 0..self.phis(block).len() {
                self.substitute(self.blocks[block].insts[index], replacements);
            }
        }
    }

    pub(super) fn new_block(&mut self, insts: Vec<Value>) -> Block {
        self.blocks.push(BlockData { insts })
    }

    pub(super) fn new_local(&mut self, cx: &Context, ty: Global, marks: Marks) -> Value {
        let pointer = cx.globals.pointer_type(StorageClass::Function, ty);
        let variable = self.create(Op::Variable, Some(pointer), &[]);
        self.insts[variable].marks = marks & Marks::RELAXED_PRECISION;
        self.make_local(variable);
        variable
    }

    /// Makes a pointer a variable of the function.
    pub(super) fn make_local(&mut self, pointer: Value) {
        self.rewrite(pointer, Op::Variable, &[Operand::Literal(StorageClass::Function as u32)]);
        self.variables.push(pointer);
    }

    /// Stores values in variables as the function starts.
    pub(super) fn store_on_entry(&mut self, stores: &[(Value, Operand)]) {
        let store =
            |&(to, value): &(Value, Operand)| self.create(Op::Store, None, &[to.into(), value]);
        let stores: Vec<Value> = stores.iter().map(store).collect();
        self.blocks[self.order[0]].insts.splice(..0, stores);
    }

    pub(super) fn insert_before_terminator(&mut self, block: Block, value: Value) {
        let insts = &mut self.blocks[block].insts;
        insts.insert(insts.len() - 1, value);
    }

    /// Replaces the terminator, and any merge instruction, with a branch.
    pub(super) fn end_with_jump(&mut self, block: Block, target: Block) {
        let (last, body) = (self.terminator(block), self.body(block).len());
        self.rewrite(last, Op::Branch, &[target.into()]);
        let insts = &mut self.blocks[block].insts;
        insts.truncate(body);
        insts.push(last);
    }

    /// Gives the access chains that `is_moved` accepts pointer types of another storage class.
    pub(super) fn move_chains(
        &mut self,
        cx: &Context,
        storage: StorageClass,
        is_moved: impl Fn(&Function, Value) -> bool,
    ) {
        let is_chain = |&value: &Value| self.is(value, Op::AccessChain) && is_moved(self, value);
        for chain in self.values().filter(is_chain).collect::<Vec<_>>() {
            let pointee = cx.pointee(self.insts[chain].ty);
            self.insts[chain].ty = pointee.map(|ty| cx.globals.pointer_type(storage, ty));
        }
    }

    /// Passes every operand of every block through `change`.
    pub(super) fn map_operands(&mut self, change: impl Fn(Operand) -> Operand) {
        for &value in self.order.iter().flat_map(|&block| &self.blocks[block].insts) {
            for operand in &mut self.operands[self.insts[value].operands] {
                *operand = change(*operand);
            }
        }
    }

    /// Makes an instruction name another block.
    pub(super) fn retarget(&mut self, value: Value, old: Block, new: Block) {
        for operand in self.operands_mut(value).iter_mut().filter(|o| **o == old.into()) {
            *operand = new.into();
        }
    }

    /// Tells the phis after `new` that it now has the terminator that `old` had.
    pub(super) fn rename_predecessor(&mut self, old: Block, new: Block) {
        let last = self.terminator(new);
        for index in 0..self.operands(last).len() {
            let Operand::Block(successor) = self.operands(last)[index] else { continue };
            for phi in 0..self.phis(successor).len() {
                self.retarget(self.blocks[successor].insts[phi], old, new);
            }
        }
    }

    /// Restores the order of blocks after branches have changed.
    pub(super) fn reorder(&mut self) {
        self.order_blocks(self.order[0]);
    }

    /// Drops the blocks that can no longer be reached, and their entries in phis.
    pub(super) fn drop_unreachable(&mut self, cx: &Context) {
        self.reorder();
        let flow = Flow::of(self);
        let mut operands = Vec::new();
        for &block in flow.walk() {
            for index in 0..self.phis(block).len() {
                let phi = self.blocks[block].insts[index];
                let Some(ty) = self.insts[phi].ty else { continue };
                operands.clear();
                for &from in flow.predecessors(block) {
                    let value = self.incoming(phi, from).filter(|_| flow.is_reachable(from));
                    operands.extend([value.unwrap_or_else(|| cx.undefined(ty)), from.into()]);
                }
                self.rewrite(phi, Op::Phi, &operands);
            }
        }
    }
}
