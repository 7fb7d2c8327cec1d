//! One walk that folds constants, applies identities, numbers values, reuses what is known of
//! memory, and follows branches on constants. Each of these feeds the others, so they run together.
//!
//! Floats are never reassociated, and only identities that hold for every bit pattern apply.

mod algebra;
mod composites;
mod fold;
mod memory;
mod numbering;
#[cfg(test)]
mod tests;

pub use fold::evaluate;

use crate::ir::{Block, BlockData, Function, Operand, Value};
use crate::optimise::analysis::{Effect, Flow};
use crate::optimise::context::Context;
use crate::optimise::edit::Replacements;
use crate::optimise::side_table::SideTable;
use crate::spirv::Op;
use crate::types::{Scalar, arithmetic};
use memory::Memory;
use numbering::Numbering;

/// Where control goes from a block.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// The walk has not come to it, or has found that it never runs.
    Unvisited,
    Anywhere,
    Only(Block),
}

pub fn simplify(cx: &Context, function: &mut Function) {
    let flow = &Flow::of(function);
    let mut simplifier = Simplifier {
        replacements: SideTable::new(&function.insts, None),
        exits: SideTable::new(&function.blocks, Exit::Unvisited),
        numbering: Numbering::new(function),
        memory: Memory::new(function),
        cx,
        function,
        flow,
    };
    let mut pruned = false;
    for &block in flow.walk() {
        let mut edges = flow.predecessors(block).iter();
        if flow.dominator(block).is_none() || edges.any(|&from| simplifier.is_taken(from, block)) {
            simplifier.visit(block);
            pruned |= simplifier.exits[block] != Exit::Anywhere;
        }
    }
    simplifier.function.substitute_in_phis(&simplifier.replacements);
    if pruned {
        function.drop_unreachable(cx);
    }
}

struct Simplifier<'a> {
    cx: &'a Context<'a>,
    function: &'a mut Function,
    flow: &'a Flow,
    replacements: Replacements,
    exits: SideTable<BlockData, Exit>,
    numbering: Numbering,
    memory: Memory,
}

impl Simplifier<'_> {
    fn is_taken(&self, from: Block, to: Block) -> bool {
        self.exits[from] == Exit::Anywhere || self.exits[from] == Exit::Only(to)
    }

    fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.flow.is_reachable(from) && self.flow.dominates(to, from)
    }

    fn visit(&mut self, block: Block) {
        self.enter_memory(block);
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        insts.retain(|&value| {
            self.function.substitute(value, &self.replacements);
            let replacement = self.simplify(block, value);
            self.replacements[value] = replacement;
            replacement.is_none()
        });
        self.leave_memory(block, &mut insts);
        self.function.blocks[block].insts = insts;
        self.exits[block] = self.follow_constant(block).map_or(Exit::Anywhere, Exit::Only);
    }

    /// Gives what can stand for a value, or leaves its instruction, perhaps in a simpler form.
    #[inline]
    fn simplify(&mut self, block: Block, value: Value) -> Option<Operand> {
        match Effect::of(self.cx, self.function, value) {
            Effect::Pure | Effect::Guarded => {
                self.rewrite(value).or_else(|| self.number(block, value, 0))
            }
            Effect::Load => self.load(block, value),
            Effect::Phi => {
                self.only_incoming(block, value).or_else(|| self.number(block, value, 0))
            }
            Effect::Store => {
                self.store(value);
                None
            }
            Effect::Unknown => {
                self.forget_memory(value);
                None
            }
            Effect::Pinned | Effect::Line | Effect::Branch => None,
        }
    }

    /// A module may have no negative constant index, even where it never runs. The same bits with
    /// no sign are as far out of range.
    fn unsign_indices(&mut self, chain: Value) {
        let unsigned = |index: Operand| {
            let (scalar, value) = self.cx.scalar(index).filter(|it| (it.1 as i64) < 0)?;
            let (globals, scalar) = (self.cx.globals, Scalar::integer(scalar.bits(), false));
            let value = arithmetic::integer(scalar, value);
            Some(globals.scalar_constant(globals.scalar_type(scalar), scalar, value).into())
        };
        let operands = self.function.operands(chain);
        if operands[1..].iter().any(|&index| unsigned(index).is_some()) {
            let operands: Vec<_> = operands.iter().map(|&it| unsigned(it).unwrap_or(it)).collect();
            self.function.rewrite(chain, Op::AccessChain, &operands);
        }
    }

    fn rewrite(&mut self, value: Value) -> Option<Operand> {
        if self.function.is(value, Op::AccessChain) {
            self.unsign_indices(value);
            return None;
        }
        if !self.function.is_plain(value) {
            return None;
        }
        let (cx, function) = (self.cx, &mut *self.function);
        let op = function.insts[value].op.known();
        match op {
            Op::CopyObject => Some(function.operands(value)[0]),
            Op::CompositeExtract | Op::VectorExtractDynamic => {
                composites::extract(cx, function, value)
            }
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle => {
                composites::rebuild(cx, function, value)
            }
            _ => fold::fold(cx, function, value, op)
                .or_else(|| algebra::apply(cx, function, value, op)),
        }
    }

    /// The one value that a phi has on the edges that can be taken.
    fn only_incoming(&self, block: Block, phi: Value) -> Option<Operand> {
        let (pairs, _) = self.function.operands(phi).as_chunks();
        let counts = |from| self.is_taken(from, block) || self.is_back_edge(from, block);
        let mut values = pairs
            .iter()
            .filter(|[value, from]| *value != phi.into() && from.as_block().is_some_and(counts))
            .map(|&[value, _]| value);
        values.next().filter(|&first| values.all(|other| other == first))
    }

    /// Gives the only block that can follow this one, if its terminator could name others.
    fn follow_constant(&mut self, block: Block) -> Option<Block> {
        let last = self.function.terminator(block);
        if self.function.is(last, Op::Switch) {
            return self.follow_case(last);
        }
        let (mut condition, mut targets) = self.function.condition(block)?;
        if let Some(&[negated]) = self.function.defined_by(condition, Op::LogicalNot)
            && self.function.operands(last).len() == 3
        {
            (condition, targets) = (negated, [targets[1], targets[0]]);
            let operands = [condition, targets[0].into(), targets[1].into()];
            self.function.rewrite(last, Op::BranchConditional, &operands);
        }
        let truth = usize::from(self.cx.scalar(condition)?.1 != 0);
        let (taken, skipped) = (targets[1 - truth], targets[truth]);
        // A loop must keep its back edge.
        if self.is_back_edge(block, skipped) {
            return None;
        }
        match self.function.merge(block) {
            Some((_, Some(_))) => self.function.rewrite(last, Op::Branch, &[taken.into()]),
            _ => self.function.end_with_jump(block, taken),
        }
        Some(taken)
    }

    /// The switch stays, with one case, since that may break out of it.
    fn follow_case(&mut self, switch: Value) -> Option<Block> {
        let &[selector, default, ref cases @ ..] = self.function.operands(switch) else {
            return None;
        };
        let (scalar, value) = self.cx.scalar(selector).filter(|_| !cases.is_empty())?;
        let words = [value as u32, (value >> 32) as u32].map(Operand::Literal);
        let words = &words[..scalar.bits().div_ceil(32).into()];
        let case = cases.chunks(words.len() + 1).find(|case| case.starts_with(words));
        let target = case.map_or(default, |case| case[words.len()]);
        self.function.rewrite(switch, Op::Switch, &[selector, target]);
        target.as_block()
    }
}
