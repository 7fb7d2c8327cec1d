//! SPIR-V wants an `OpSampledImage` in the block that uses it.

use super::{Function, Inst};
use crate::spirv::Op;

impl Function {
    /// Repeats each `OpSampledImage` before its uses in other blocks.
    pub fn repeat_sampled_images(&mut self) {
        let mut homes = vec![None; self.insts.len()];
        for block in self.order.clone() {
            for value in std::mem::take(&mut self.blocks[block].insts) {
                let Inst { op, operands, .. } = self.insts[value];
                for at in 0..operands.len() {
                    let Some(used) = self.operands[operands][at].as_value() else { continue };
                    if homes[used.index()].is_some_and(|home| home != block) {
                        let pair = [0, 1].map(|index| self.operands(used)[index]);
                        let copy = self
                            .insts
                            .push(Inst { operands: self.operands.push(&pair), ..self.insts[used] });
                        self.blocks[block].insts.push(copy);
                        self.operands[operands][at] = copy.into();
                    }
                }
                homes[value.index()] = (op == Op::SampledImage).then_some(block);
                self.blocks[block].insts.push(value);
            }
        }
    }
}
