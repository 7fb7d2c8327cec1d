//! Leaves a function with one return, at its end, so that it can be inlined.
//!
//! What follows `if (c) return;` becomes its `else`. Returns that this does not gather break out of
//! a switch with one case. A function that returns from within a loop or switch is left alone.

use crate::ir::{Block, BlockData, Function, Marks, Operand, Value};
use crate::optimise::analysis::Flow;
use crate::optimise::context::Context;
use crate::optimise::side_table::SideTable;
use crate::spirv::Op;
use crate::types::Scalar;

/// Each `else` nests the rest of the function deeper.
const MAX_NESTED_RETURNS: usize = 16;

pub fn unify_returns(cx: &Context, function: &mut Function) {
    let returning = returning_blocks(function);
    if function.order.len() == 1 || returning.is_empty() {
        return;
    }
    let flow = Flow::without_dominators(function);
    let mut has_return = SideTable::new(&function.blocks, false);
    for header in returning.iter().flat_map(|&block| flow.all_enclosing(block)) {
        let is_if = matches!(function.merge(header), Some((_, None)));
        if !is_if || function.condition(header).is_none() {
            return;
        }
        has_return[header] = true;
    }
    let mut headers = function.order.clone();
    headers.retain(|&block| has_return[block]);
    if headers.is_empty() {
        return;
    }
    let result = store_results(cx, function, &returning);
    if returning.len() <= MAX_NESTED_RETURNS {
        let mut is_merge = SideTable::new(&function.blocks, false);
        function.order.iter().for_each(|&block| is_merge[block] = flow.is_merge(block));
        for &header in headers.iter().rev() {
            join_arms(function, header, &mut is_merge);
        }
        function.reorder();
    }
    let exit = match returning_blocks(function)[..] {
        [only] if function.order.last() == Some(&only) => only,
        ref several => break_out(cx, function, several),
    };
    if let Some(result) = result {
        let value = function.create(Op::Load, cx.result_type(function), &[result.into()]);
        let last = function.terminator(exit);
        function.rewrite(last, Op::ReturnValue, &[value.into()]);
        function.insert_before_terminator(exit, value);
    }
}

fn returning_blocks(function: &Function) -> Vec<Block> {
    function.order.iter().copied().filter(|&block| function.returns(block)).collect()
}

/// Stores the results in a variable, and leaves plain returns.
fn store_results(cx: &Context, function: &mut Function, returning: &[Block]) -> Option<Value> {
    let ty = cx.result_type(function)?;
    let result = function.new_local(cx, ty, Marks::empty());
    for &block in returning {
        let last = function.terminator(block);
        let value = function.operands(last)[0];
        let store = function.create(Op::Store, None, &[result.into(), value]);
        function.insert_before_terminator(block, store);
        function.rewrite(last, Op::Return, &[]);
    }
    Some(result)
}

fn new_return(function: &mut Function) -> Block {
    let only = function.create(Op::Return, None, &[]);
    function.new_block(vec![only])
}

/// If both ways through an `if` end in a return, makes them meet before one.
fn join_arms(function: &mut Function, header: Block, is_merge: &mut SideTable<BlockData, bool>) {
    let (Some((merge, _)), Some((_, arms))) = (function.merge(header), function.condition(header))
    else {
        return;
    };
    let ends = arms.map(|arm| (arm != merge).then(|| final_return(function, arm, is_merge))?);
    let ends = match ends {
        [Some(first), Some(second)] => [first, second],
        [Some(early), None] | [None, Some(early)] => {
            let Some(late) = final_return(function, merge, is_merge) else { return };
            [early, late]
        }
        [None, None] => return,
    };
    let exit = new_return(function);
    is_merge.grow(&function.blocks, true);
    is_merge[merge] = false;
    function.retarget(function.merge_instruction(header), merge, exit);
    ends.into_iter().for_each(|end| function.end_with_jump(end, exit));
}

/// Follows a sequence of blocks and whole constructs to its end, if that is a return.
fn final_return(
    function: &Function,
    mut block: Block,
    is_merge: &SideTable<BlockData, bool>,
) -> Option<Block> {
    while !function.returns(block) {
        block = match function.merge(block) {
            Some((merge, _)) => merge,
            None => function.jump_target(block).filter(|&target| !is_merge[target])?,
        };
    }
    Some(block)
}

/// Wraps the body in a switch whose merge block returns.
fn break_out(cx: &Context, function: &mut Function, returning: &[Block]) -> Block {
    let exit = new_return(function);
    returning.iter().for_each(|&block| function.end_with_jump(block, exit));
    let zero = cx.globals.scalar_constant(cx.globals.scalar_type(Scalar::U32), Scalar::U32, 0);
    let merge = function.create(Op::SelectionMerge, None, &[exit.into(), Operand::Literal(0)]);
    let switch = function.create(Op::Switch, None, &[zero.into(), function.order[0].into()]);
    let entry = function.new_block(vec![merge, switch]);
    function.order_blocks(entry);
    exit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::{check, check_unchanged};

    #[test]
    fn what_follows_a_guard_becomes_its_else() {
        check(
            unify_returns,
            "    %c: bool = FunctionParameter
                 SelectionMerge rest 0
                 BranchConditional %c early rest
             early:
                 ReturnValue 1i
             rest:
                 ReturnValue 2i",
            "    %c: bool = FunctionParameter
                 %result: *int = Variable
                 SelectionMerge exit 0
                 BranchConditional %c early rest
             early:
                 Store %result 1i
                 Branch exit
             rest:
                 Store %result 2i
                 Branch exit
             exit:
                 %x: int = Load %result
                 ReturnValue %x",
        );
    }

    #[test]
    fn a_nested_return_breaks_out_of_a_switch() {
        let body = "SelectionMerge end 0
                 BranchConditional %c outer end
             outer:
                 SelectionMerge rest 0
                 BranchConditional %c inner rest
             inner:
                 LEAVE
             rest:
                 Branch end
             end:
                 LEAVE";
        check(
            unify_returns,
            &format!("%c: bool = FunctionParameter\n{}", body.replace("LEAVE", "Return")),
            &format!(
                "    %c: bool = FunctionParameter
                     SelectionMerge exit 0
                     Switch 0u body
                 body:
                     {}
                 exit:
                     Return",
                body.replace("LEAVE", "Branch exit")
            ),
        );
    }

    #[test]
    fn a_return_in_a_loop_stays() {
        check_unchanged(
            unify_returns,
            "    %c: bool = FunctionParameter
                 Branch head
             head:
                 LoopMerge end next 0
                 BranchConditional %c body end
             body:
                 Return
             next:
                 Branch head
             end:
                 Return",
        );
    }
}
