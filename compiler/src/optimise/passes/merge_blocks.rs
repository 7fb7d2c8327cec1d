//! Straightens control flow: drops constructs that run once from top to bottom, joins each block
//! with the only one that can follow it, and skips the empty arms of an `if`.

use crate::ir::{Block, BlockData, Function};
use crate::optimise::analysis::Flow;
use crate::optimise::context::Context;
use crate::optimise::side_table::SideTable;
use crate::spirv::Op;

pub fn merge_blocks(cx: &Context, function: &mut Function) {
    if function.order.len() == 1 {
        return;
    }
    let mut flow = Flow::without_dominators(function);
    if drop_idle_constructs(function, &flow) {
        function.drop_unreachable(cx);
        flow = Flow::without_dominators(function);
    }
    let mut is_gone = SideTable::new(&function.blocks, false);
    let mut order = std::mem::take(&mut function.order);
    for &block in &order {
        if !is_gone[block] {
            absorb_successors(function, &flow, block, &mut is_gone);
        }
    }
    for &block in &order {
        if !is_gone[block]
            && let Some(arm) = skip_empty_arm(function, block)
        {
            is_gone[arm] = true;
        }
    }
    order.retain(|&block| !is_gone[block]);
    function.order = order;
}

/// A switch with one case, or a loop that never repeats, is needed only for breaks from within
/// another construct.
fn drop_idle_constructs(function: &mut Function, flow: &Flow) -> bool {
    let mut changed = false;
    for position in 0..function.order.len() {
        let header = function.order[position];
        let Some((merge, target)) = function.merge(header) else { continue };
        let start = {
            let mut successors = function.successors(header);
            successors.next().filter(|&first| successors.all(|other| other == first))
        };
        let is_straight = |&exit: &Block| {
            let is_direct = flow.enclosing(exit) == Some(header) && function.merge(exit).is_none();
            exit == header || is_direct && function.jump_target(exit).is_some()
        };
        if let Some(start) = start
            && target.is_none_or(|target| flow.predecessors(target).is_empty())
            && flow.predecessors(merge).iter().all(is_straight)
        {
            function.end_with_jump(header, start);
            changed = true;
        }
    }
    changed
}

fn absorb_successors(
    function: &mut Function,
    flow: &Flow,
    block: Block,
    is_gone: &mut SideTable<BlockData, bool>,
) {
    let is_header = function.heads_loop(block);
    let mut has_role = is_header || flow.is_merge(block) || flow.continued_loop(block).is_some();
    let mut last = block;
    while let Some(next) = function.jump_target(block)
        && flow.predecessors(next).len() == 1
        && !flow.is_merge(next)
    {
        let branches = function.jump_target(next).is_some() || function.condition(next).is_some();
        if is_header && (function.merge(next).is_some() || !branches) {
            break;
        }
        if let Some(header) = flow.continued_loop(next) {
            if has_role || flow.enclosing(block) != Some(header) {
                break;
            }
            function.retarget(function.merge_instruction(header), next, block);
            has_role = true;
        }
        append(function, block, next);
        (is_gone[next], last) = (true, next);
    }
    if last != block {
        function.rename_predecessor(last, block);
    }
}

/// Puts the instructions of `next` in the place of the jump to it.
fn append(function: &mut Function, block: Block, next: Block) {
    for index in 0..function.phis(next).len() {
        let phi = function.blocks[next].insts[index];
        let only = function.operands(phi)[0];
        function.rewrite(phi, Op::CopyObject, &[only]);
    }
    let body = function.body(block).len();
    let moved = std::mem::take(&mut function.blocks[next].insts);
    let insts = &mut function.blocks[block].insts;
    insts.pop();
    let merge = (insts.len() > body).then(|| insts.remove(body));
    insts.extend(moved);
    if let Some(merge) = merge {
        insts.insert(insts.len() - 1, merge);
    }
}

/// Gives the arm that is no longer needed.
fn skip_empty_arm(function: &mut Function, header: Block) -> Option<Block> {
    let (merge, None) = function.merge(header)? else { return None };
    let (_, arms) = function.condition(header).filter(|(_, arms)| !arms.contains(&merge))?;
    let is_empty = |&arm: &Block| {
        function.blocks[arm].insts.len() == 1 && function.jump_target(arm) == Some(merge)
    };
    let arm = arms.into_iter().rfind(is_empty)?;
    function.retarget(function.terminator(header), arm, merge);
    function.rename_predecessor(arm, header);
    Some(arm)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::check;

    #[test]
    fn a_loop_shrinks_to_a_header_and_a_body() {
        check(
            merge_blocks,
            "    Branch head
             head:
                 %i: int = Phi 0i entry %j next
                 LoopMerge end next 0
                 Branch test
             test:
                 %c: bool = SLessThan %i 9i
                 BranchConditional %c body end
             body:
                 Store @Output/int/o %i
                 Branch next
             next:
                 %j: int = IAdd %i 1i
                 Branch head
             end:
                 Return",
            "    Branch head
             head:
                 %i: int = Phi 0i entry %j body
                 %c: bool = SLessThan %i 9i
                 LoopMerge end body 0
                 BranchConditional %c body end
             body:
                 Store @Output/int/o %i
                 %j: int = IAdd %i 1i
                 Branch head
             end:
                 Return",
        );
    }

    #[test]
    fn a_switch_with_one_straight_case_goes() {
        check(
            merge_blocks,
            "    SelectionMerge end 0
                 Switch 0u case
             case:
                 Store @Output/int/o 1i
                 Branch end
             end:
                 Return",
            "    Store @Output/int/o 1i
                 Return",
        );
    }

    #[test]
    fn one_of_two_empty_arms_goes() {
        check(
            merge_blocks,
            "    SelectionMerge end 0
                 BranchConditional undef:bool then else
             then:
                 Branch end
             else:
                 Branch end
             end:
                 %x: int = Phi 1i then 2i else
                 ReturnValue %x",
            "    SelectionMerge end 0
                 BranchConditional undef:bool then end
             then:
                 Branch end
             end:
                 %x: int = Phi 1i then 2i entry
                 ReturnValue %x",
        );
    }
}
