//! If-conversion: runs both arms of a small `if` without effects, and selects between their values.

use crate::ir::{Block, BlockData, Function, Operand, Value};
use crate::optimise::analysis::{Effect, Flow, Region, Regions};
use crate::optimise::context::Context;
use crate::optimise::side_table::SideTable;
use crate::spirv::Op;
use rspirv::spirv::SelectionControl;
use smallvec::SmallVec;

/// The instructions of both arms together that cost less than a branch.
const MAX_SPECULATED: usize = 6;

/// Needs merged blocks, and leaves blocks to merge.
pub fn convert_ifs(cx: &Context, function: &mut Function) -> bool {
    if function.order.len() == 1 {
        return false;
    }
    let flow = Flow::without_dominators(function);
    let joined = SideTable::new(&function.blocks, false);
    let mut converter = Converter { cx, function, flow, joined, regions: Regions::default() };
    let mut changed = false;
    for position in (0..converter.function.order.len()).rev() {
        changed |= converter.convert(converter.function.order[position]).is_some();
    }
    if changed {
        function.reorder();
    }
    changed
}

struct Converter<'a> {
    cx: &'a Context<'a>,
    function: &'a mut Function,
    flow: Flow,
    /// The merge blocks of the selections that are converted already.
    joined: SideTable<BlockData, bool>,
    regions: Regions,
}

type Speculated = SmallVec<Value, { 2 * MAX_SPECULATED }>;

impl Converter<'_> {
    fn convert(&mut self, header: Block) -> Option<()> {
        let (merge, None) = self.function.merge(header)? else { return None };
        let (condition, arms) = self.function.condition(header)?;
        let phis = SmallVec::<Value, 4>::from(self.function.phis(merge));
        if self.function.control_hints(header) & SelectionControl::DONT_FLATTEN.bits() != 0
            || self.flow.predecessors(merge).len() != 2
            || !phis.iter().all(|&phi| self.can_select(phi))
        {
            return None;
        }
        let mut insts = Speculated::new();
        let first = self.gather(header, arms[0], merge, &mut insts)?;
        let second = self.gather(header, arms[1], merge, &mut insts)?;
        if insts.iter().filter(|&&value| !self.function.is_line(value)).count() > MAX_SPECULATED {
            return None;
        }
        for &phi in &phis {
            let values =
                [self.function.incoming(phi, first)?, self.function.incoming(phi, second)?];
            self.select(phi, condition, values);
        }
        self.function.end_with_jump(header, merge);
        let own = &mut self.function.blocks[header].insts;
        own.splice(own.len() - 1..own.len() - 1, insts);
        self.joined[merge] = true;
        Some(())
    }

    fn can_select(&self, phi: Value) -> bool {
        self.function.insts[phi].ty.is_some_and(|ty| {
            self.cx.is_simple(ty)
                && (self.cx.settings.selects_vectors || self.cx.part_count(ty).is_none())
        })
    }

    /// Adds the instructions of an arm, and gives the block from which it reaches the merge block.
    fn gather(
        &mut self,
        header: Block,
        arm: Block,
        merge: Block,
        insts: &mut Speculated,
    ) -> Option<Block> {
        let (mut last, mut block) = (header, arm);
        while block != merge {
            let next =
                self.function.jump_target(block).filter(|&n| n == merge || self.joined[n])?;
            if self.function.merge(block).is_some() || self.flow.enclosing(block) != Some(header) {
                return None;
            }
            for index in 0..self.function.body(block).len() {
                let value = self.function.blocks[block].insts[index];
                self.can_speculate(value).then(|| insts.push(value))?;
            }
            (last, block) = (block, next);
        }
        Some(last)
    }

    fn can_speculate(&mut self, value: Value) -> bool {
        let (cx, function) = (self.cx, &*self.function);
        match Effect::of(cx, function, value) {
            Effect::Line => true,
            Effect::Pure => !cx.is_cooperative(function.insts[value].ty),
            Effect::Load => {
                self.regions.accessed(cx, function, value) == Region::Given
                    && self.is_in_bounds(function.operands(value)[0])
            }
            _ => function.is(value, Op::AccessChain) && self.is_in_bounds(value.into()),
        }
    }

    /// Whether a pointer is a global variable, or a member or component of one.
    fn is_in_bounds(&self, pointer: Operand) -> bool {
        let Some(&[Operand::Global(variable), ref indices @ ..]) =
            self.function.defined_by(pointer, Op::AccessChain)
        else {
            return pointer.as_global().is_some();
        };
        let part = |ty, &index| self.cx.part_type(ty, self.cx.index(index)?);
        let whole = self.cx.pointee(self.cx.globals[variable].ty);
        whole.and_then(|whole| indices.iter().try_fold(whole, part)).is_some()
    }

    fn select(&mut self, phi: Value, condition: Operand, [then, otherwise]: [Operand; 2]) {
        let is_bool = self.function.insts[phi].ty == self.cx.type_of(self.function, condition);
        let is = |operand, truth| {
            is_bool && (operand == condition || self.cx.index(operand) == Some(u32::from(truth)))
        };
        if is(otherwise, false) {
            self.function.rewrite(phi, Op::LogicalAnd, &[condition, then]);
        } else if is(then, true) {
            self.function.rewrite(phi, Op::LogicalOr, &[condition, otherwise]);
        } else {
            self.function.rewrite(phi, Op::Select, &[condition, then, otherwise]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::{check, check_unchanged};

    fn with_arm(instruction: &str) -> String {
        format!(
            "    %c: bool = FunctionParameter
                 %a: int = FunctionParameter
                 SelectionMerge end 0
                 BranchConditional %c then end
             then:
                 %b: int = {instruction}
                 Branch end
             end:
                 %x: int = Phi %a entry %b then
                 ReturnValue %x"
        )
    }

    #[test]
    fn a_cheap_arm_becomes_a_select() {
        check(
            convert_ifs,
            &with_arm("IAdd %a 1i"),
            "    %c: bool = FunctionParameter
                 %a: int = FunctionParameter
                 %b: int = IAdd %a 1i
                 Branch end
             end:
                 %x: int = Select %c %b %a
                 ReturnValue %x",
        );
    }

    #[test]
    fn what_the_condition_may_guard_stays_under_it() {
        for guarded in
            ["SDiv 1i %a", "Load @StorageBuffer/int/b", "DPdx %a", "GroupNonUniformIAdd 3u 0 %a"]
        {
            check_unchanged(convert_ifs, &with_arm(guarded));
        }
    }
}
