//! Puts a function's blocks in structured order, and drops those that control cannot reach.

use super::{Block, Function};
use crate::spirv::Op;

#[derive(Clone, Copy, Default)]
struct State {
    placed: bool,
    /// A merge block or continue target waits until its construct is placed.
    waiting: bool,
    reached: bool,
}

enum Step {
    Branch(Block),
    Merge(Block),
    Continue { target: Block, header: Block },
}

impl Function {
    /// Sets `order` by a depth-first walk from `entry`. A merge block that nothing reaches is left
    /// with `OpUnreachable`, and such a continue target with a branch to its header. Phis are left
    /// as they are.
    pub fn order_blocks(&mut self, entry: Block) {
        let mut states = vec![State::default(); self.blocks.len()];
        let mut steps = Vec::with_capacity(16);
        steps.push(Step::Branch(entry));
        self.order.clear();
        self.order.reserve(self.blocks.len());
        while let Some(step) = steps.pop() {
            let (Step::Branch(block) | Step::Merge(block) | Step::Continue { target: block, .. }) =
                step;
            let state = &mut states[block.index()];
            match step {
                Step::Branch(_) => state.reached = true,
                _ => state.waiting = false,
            }
            if state.placed || state.waiting {
                continue;
            }
            state.placed = true;
            self.order.push(block);
            if !state.reached {
                let only = match step {
                    Step::Continue { header, .. } => {
                        self.create(Op::Branch, None, &[header.into()])
                    }
                    _ => self.create(Op::Unreachable, None, &[]),
                };
                self.blocks[block].insts = vec![only];
                continue;
            }
            if let Some((merge, target)) = self.merge(block) {
                states[merge.index()].waiting = true;
                steps.push(Step::Merge(merge));
                if let Some(target) = target {
                    states[target.index()].waiting = true;
                    steps.push(Step::Continue { target, header: block });
                }
            }
            self.successors(block).rev().for_each(|next| steps.push(Step::Branch(next)));
        }
    }
}
