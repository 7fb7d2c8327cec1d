//! Takes returns out of loops and switches: they set a flag and break, and the flag is tested after
//! each. That costs more than a call, so it is only for functions that must be inlined.

use crate::ir::{Block, Function, Marks, Operand, Value};
use crate::optimise::analysis::Flow;
use crate::optimise::context::Context;
use crate::spirv::Op;
use crate::types::Scalar;
use indexmap::IndexMap;

/// Needs code as it was lowered, with no phi in the merge block of a loop or switch.
pub fn hoist_returns(cx: &Context, function: &mut Function) {
    let flow = Flow::without_dominators(function);
    let is_breakable = |&h: &Block| function.heads_loop(h) || function.condition(h).is_none();
    let mut breaks = Vec::new();
    // The merge blocks that test the flag, each with the next one on the way out.
    let mut tests: IndexMap<Block, Option<Block>> = IndexMap::new();
    for &block in function.order.iter().filter(|&&block| function.returns(block)) {
        let headers = flow.all_enclosing(block).filter(is_breakable);
        let merges: Vec<Block> = headers.filter_map(|h| Some(function.merge(h)?.0)).collect();
        breaks.extend(merges.first().map(|&merge| (block, merge)));
        tests.extend((1..).zip(&merges).map(|(next, &merge)| (merge, merges.get(next).copied())));
    }
    if breaks.is_empty() {
        return;
    }
    let boolean = cx.globals.scalar_type(Scalar::Bool);
    let [no, yes] = [0, 1].map(|truth| cx.globals.scalar_constant(boolean, Scalar::Bool, truth));
    let flag = function.new_local(cx, boolean, Marks::empty());
    let result = cx.result_type(function).map(|ty| function.new_local(cx, ty, Marks::empty()));
    function.store_on_entry(&[(flag, no.into())]);
    for (block, merge) in breaks {
        let returned = function.operands(function.terminator(block)).first().copied();
        for (variable, value) in result.zip(returned).into_iter().chain([(flag, yes.into())]) {
            let store = function.create(Op::Store, None, &[variable.into(), value]);
            function.insert_before_terminator(block, store);
        }
        function.end_with_jump(block, merge);
    }
    for (merge, outer) in tests {
        let leave = match outer {
            Some(outer) => vec![function.create(Op::Branch, None, &[outer.into()])],
            None => return_of(cx, function, result),
        };
        let is_set = function.create(Op::Load, Some(boolean), &[flag.into()]);
        start_with_test(function, merge, is_set, leave);
    }
    function.reorder();
}

fn return_of(cx: &Context, function: &mut Function, result: Option<Value>) -> Vec<Value> {
    let Some(result) = result else { return vec![function.create(Op::Return, None, &[])] };
    let value = function.create(Op::Load, cx.result_type(function), &[result.into()]);
    vec![value, function.create(Op::ReturnValue, None, &[value.into()])]
}

/// Puts `if (condition) { then }` before the instructions of a block.
fn start_with_test(function: &mut Function, block: Block, condition: Value, then: Vec<Value>) {
    let rest = std::mem::take(&mut function.blocks[block].insts);
    let (then, rest) = (function.new_block(then), function.new_block(rest));
    let merge = function.create(Op::SelectionMerge, None, &[rest.into(), Operand::Literal(0)]);
    let operands = [condition.into(), then.into(), rest.into()];
    let branch = function.create(Op::BranchConditional, None, &operands);
    function.blocks[block].insts = vec![condition, merge, branch];
    function.rename_predecessor(block, rest);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::check;

    #[test]
    fn a_return_in_a_loop_becomes_a_break() {
        check(
            hoist_returns,
            "    Branch head
             head:
                 LoopMerge end next 0
                 BranchConditional undef:bool body end
             body:
                 ReturnValue 1i
             next:
                 Branch head
             end:
                 ReturnValue 2i",
            "    %flag: *bool = Variable
                 %result: *int = Variable
                 Store %flag false
                 Branch head
             head:
                 LoopMerge end next 0
                 BranchConditional undef:bool body end
             body:
                 Store %result 1i
                 Store %flag true
                 Branch end
             next:
                 Branch head
             end:
                 %left: bool = Load %flag
                 SelectionMerge rest 0
                 BranchConditional %left leave rest
             leave:
                 %x: int = Load %result
                 ReturnValue %x
             rest:
                 ReturnValue 2i",
        );
    }
}
