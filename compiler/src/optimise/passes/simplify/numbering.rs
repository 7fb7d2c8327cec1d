//! Value numbering: finds an instruction that has computed the same already.

use super::Simplifier;
use crate::ir::{Block, Function, Operand, Value};
use crate::spirv::Op;
use hashbrown::HashTable;

#[derive(Clone, Copy)]
struct Entry {
    hash: u32,
    value: Value,
    block: Block,
    /// The version of the memory that it read.
    version: u32,
}

pub struct Numbering(HashTable<Entry>);

impl Numbering {
    pub fn new(function: &Function) -> Numbering {
        let count = function.order.iter().map(|&block| function.blocks[block].insts.len());
        Numbering(HashTable::with_capacity(count.sum()))
    }
}

#[inline]
fn hash(function: &Function, value: Value, version: u32) -> u32 {
    let mut hash = u64::from(function.insts[value].op.0) << 32 | u64::from(version);
    for &operand in function.operands(value) {
        let word = match operand {
            Operand::Literal(word) => word as usize,
            Operand::Value(value) => value.index(),
            Operand::Block(block) => block.index(),
            Operand::Global(global) => !global.index(),
        };
        hash = (hash.rotate_left(26) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    (hash >> 32) as u32
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Simplifier<'_> {
    /// Gives an equal value that is available in `block`, or else remembers this one.
    #[inline]
    pub(super) fn number(&mut self, block: Block, value: Value, version: u32) -> Option<Operand> {
        let function = &*self.function;
        let (inst, hash) = (&function.insts[value], hash(function, value, version));
        let is_equal = |entry: &Entry| {
            let other = &function.insts[entry.value];
            (entry.hash, entry.version) == (hash, version)
                && (other.op, other.ty, other.marks, other.notes)
                    == (inst.op, inst.ty, inst.marks, inst.notes)
                && function.operands(entry.value) == function.operands(value)
        };
        let new = Entry { hash, value, block, version };
        let table = &mut self.numbering.0;
        let known = table.entry(spread(hash), is_equal, |entry| spread(entry.hash)).or_insert(new);
        let known = known.into_mut();
        if known.value == value {
            return None;
        }
        let is_tied = || {
            let is_sampled =
                inst.ty.is_some_and(|ty| self.cx.globals[ty].op == Op::TypeSampledImage);
            inst.op == Op::Phi
                || self.cx.is_cooperative(inst.ty)
                || is_sampled && inst.op != Op::Load
        };
        if known.block == block || self.flow.dominates(known.block, block) && !is_tied() {
            return Some(known.value.into());
        }
        *known = new;
        None
    }
}
