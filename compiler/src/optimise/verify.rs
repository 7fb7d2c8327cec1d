//! Checks what every pass may assume and must keep. Debug builds run it after each.

use super::analysis::Flow;
use super::side_table::SideTable;
use crate::ir::{Block, Function, Inst, Operand, Value};
use crate::spirv::Op;

pub fn verify(function: &Function) -> Result<(), String> {
    let mut is_placed = SideTable::new(&function.blocks, false);
    function.order.iter().for_each(|&block| is_placed[block] = true);
    let mut positions = SideTable::new(&function.insts, None);
    for &value in function.parameters.iter().chain(&function.variables) {
        positions[value] = Some((function.order[0], 0));
    }
    for &block in &function.order {
        let insts = &function.blocks[block].insts;
        require(!insts.is_empty(), block, "is empty")?;
        for (index, &value) in insts.iter().enumerate() {
            require(
                positions[value].replace((block, index + 1)).is_none(),
                block,
                "repeats a value",
            )?;
            let mut named =
                function.operands(value).iter().filter_map(|operand| operand.as_block());
            require(named.all(|named| is_placed[named]), block, "names a block that is gone")?;
        }
    }
    let verifier = Verifier { function, flow: Flow::of(function), positions };
    for &block in &function.order {
        verifier.layout(block)?;
        if verifier.flow.is_reachable(block) {
            verifier.dominance(block)?;
            verifier.structure(block)?;
        }
    }
    Ok(())
}

fn require(holds: bool, block: Block, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("block {} {fault}", block.index())) }
}

struct Verifier<'a> {
    function: &'a Function,
    flow: Flow,
    /// The block of each value and its position there, from 1.
    positions: SideTable<Inst, Option<(Block, usize)>>,
}

impl Verifier<'_> {
    fn layout(&self, block: Block) -> Result<(), String> {
        let function = self.function;
        let phis = function.phis(block);
        let is_misplaced = |&value: &Value| {
            (Op::Phi as u16..=Op::Unreachable as u16).contains(&function.insts[value].op.0)
        };
        let rest = function.body(block).get(phis.len()..);
        require(rest.is_some_and(|rest| !rest.iter().any(is_misplaced)), block, "is out of order")?;
        let edges = self.flow.predecessors(block);
        let covers = |&phi: &Value| {
            function.operands(phi).len() == 2 * edges.len()
                && edges.iter().all(|&from| function.incoming(phi, from).is_some())
        };
        require(phis.iter().all(covers), block, "has a phi that does not match its predecessors")
    }

    fn dominance(&self, block: Block) -> Result<(), String> {
        let reaches = |operand: Operand, block: Block, position: usize| {
            operand.as_value().is_none_or(|used| {
                self.positions[used].is_some_and(|(home, at)| match home == block {
                    true => at < position,
                    false => !self.flow.is_reachable(block) || self.flow.dominates(home, block),
                })
            })
        };
        for (index, &value) in self.function.blocks[block].insts.iter().enumerate() {
            let operands = self.function.operands(value);
            let holds = if self.function.is(value, Op::Phi) {
                let on_edge = |&[value, from]: &[Operand; 2]| {
                    from.as_block().is_some_and(|from| reaches(value, from, usize::MAX))
                };
                operands.as_chunks().0.iter().all(on_edge)
            } else {
                operands.iter().all(|&operand| reaches(operand, block, index + 1))
            };
            require(holds, block, "uses a value that is not defined on every way to it")?;
        }
        Ok(())
    }

    /// A branch stays in its construct, or goes to the merge block of that, or breaks or continues.
    fn structure(&self, block: Block) -> Result<(), String> {
        let function = self.function;
        let own = function.merge(block).map(|_| block);
        let inner = own.or(self.flow.enclosing(block));
        let stays =
            |&target: &Block| self.flow.enclosing(target) == inner && !self.flow.is_merge(target);
        let merge = inner.and_then(|header| function.merge(header)).map(|(merge, _)| merge);
        let is_jump_or_header = own.is_some() || function.jump_target(block).is_some();
        if is_jump_or_header && function.successors(block).all(|to| stays(&to) || Some(to) == merge)
        {
            return Ok(());
        }
        let mut exits = Vec::new();
        let mut in_switch = false;
        for header in own.into_iter().chain(self.flow.all_enclosing(block)) {
            let Some((merge, target)) = function.merge(header) else { continue };
            let is_switch = function.is(function.terminator(header), Op::Switch);
            if Some(header) == inner || target.is_some() || is_switch && !in_switch {
                exits.push(merge);
            }
            in_switch |= is_switch;
            if let Some(target) = target {
                exits.extend([target, header]);
                break;
            }
        }
        let inside = function.successors(block).filter(|target| !exits.contains(target));
        let inside: Vec<Block> = inside.collect();
        require(inside.iter().all(stays), block, "leaves its construct")?;
        require(own.is_some() || inside.len() < 2, block, "branches two ways with no merge block")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::World;

    #[test]
    fn faults_are_found() {
        let sound = "SelectionMerge end 0
                BranchConditional true then end
            then:
                %a: int = IAdd 1i 1i
                Branch end
            end:
                %x: int = Phi %a then 0i entry
                ReturnValue %x";
        let found = |text: &str| verify(&World::default().parse_unverified(text));
        assert_eq!(found(sound), Ok(()));
        for (right, wrong, fault) in [
            ("ReturnValue %x", "ReturnValue %a", "not defined"),
            (" 0i entry", "", "predecessors"),
            ("SelectionMerge end 0", "", "no merge block"),
        ] {
            assert!(found(&sound.replace(right, wrong)).is_err_and(|said| said.contains(fault)));
        }
    }
}
