//! Unrolls the `[[unroll]]` loops whose count is known, and any that runs at most once. A loop that
//! stays keeps its hint, for the driver.

use super::simplify::evaluate;
use crate::ir::{Block, Function, Operand, Value};
use crate::optimise::analysis::Flow;
use crate::optimise::context::Context;
use crate::optimise::copy::Copier;
use crate::spirv::Op;
use rspirv::spirv::LoopControl;

const MAX_TRIPS: usize = 1024;
/// Under `-Os`, the words that a loop may grow by: about what its counter takes with it.
const GROWTH_FOR_SIZE: usize = 48;
/// The same for a loop around one that stays, whose copies seldom fold.
const GROWTH_AROUND_LOOP: usize = 512;

/// A loop that is left only from its header, after this many rounds.
struct Counted {
    header: Block,
    body: Block,
    latch: Block,
    merge: Block,
    trips: usize,
}

/// Needs merged blocks. `budget` is the words that the function may still grow by.
pub fn unroll(cx: &Context, function: &mut Function, budget: &mut usize) -> bool {
    let mut loops: Vec<Counted> =
        function.order.iter().filter_map(|&header| counted(cx, function, header)).collect();
    if loops.is_empty() {
        return false;
    }
    let flow = Flow::without_dominators(function);
    loops.retain(|counted| has_one_way(function, &flow, counted));
    let mut copier = Copier::within(function);
    let mut changed = false;
    // Backwards, so that a loop's blocks, with inner loops unrolled, are the last ones here.
    let mut reversed: Vec<Block> = Vec::with_capacity(function.order.len());
    for block in std::mem::take(&mut function.order).into_iter().rev() {
        reversed.push(block);
        let Some(counted) = loops.pop_if(|counted| counted.header == block) else { continue };
        let inside = reversed.iter().rev().take_while(|&&block| block != counted.merge);
        let blocks: Vec<Block> = inside.copied().collect();
        let words: usize = blocks.iter().map(|&block| function.words(block)).sum();
        let growth = words * counted.trips.saturating_sub(1);
        let allowed = match blocks[1..].iter().any(|&block| function.heads_loop(block)) {
            _ if cx.settings.for_size => GROWTH_FOR_SIZE,
            true => GROWTH_AROUND_LOOP,
            false => *budget,
        };
        if growth > allowed.min(*budget) {
            continue;
        }
        *budget -= growth;
        changed = true;
        reversed.truncate(reversed.len() - blocks.len());
        reversed.extend(repeat(function, &mut copier, &counted, &blocks).into_iter().rev());
    }
    function.order = reversed.into_iter().rev().collect();
    changed
}

fn counted(cx: &Context, function: &Function, header: Block) -> Option<Counted> {
    let (merge, Some(_)) = function.merge(header)? else { return None };
    let (condition, targets) = function.condition(header)?;
    let stays = targets[1] == merge;
    let body = targets[usize::from(!stays)];
    let hints = LoopControl::from_bits_retain(function.control_hints(header));
    if !targets.contains(&merge) || hints.contains(LoopControl::DONT_UNROLL) || body == header {
        return None;
    }
    let test = condition.as_value()?;
    let is_counter = |value: &Value| function.phis(header).contains(value);
    let counter = function.operands(test).iter().filter_map(|o| o.as_value()).find(is_counter)?;
    let (start, step, latch) = match *function.operands(counter) {
        [start @ Operand::Global(_), _, Operand::Value(step), Operand::Block(latch)]
        | [Operand::Value(step), Operand::Block(latch), start @ Operand::Global(_), _] => {
            (start, step, latch)
        }
        _ => return None,
    };
    // Each of the two instructions has the counter on one side and a constant on the other.
    let apply = |value: Value, current| {
        let &[left, right] = function.operands(value) else { return None };
        let known = |side| if side == counter.into() { Some(current) } else { cx.scalar(side) };
        let result = cx.globals.as_scalar(function.insts[value].ty?)?;
        let arguments = [known(left)?, known(right)?];
        let folds = !cx.settings.special_floats || !current.0.is_float();
        Some((
            result,
            evaluate(function.insts[value].op.known(), result, &arguments).filter(|_| folds)?,
        ))
    };
    let limit = if hints.contains(LoopControl::UNROLL) { MAX_TRIPS } else { 1 };
    let mut current = cx.scalar(start)?;
    for trips in 0..=limit {
        if (apply(test, current)?.1 != 0) != stays {
            return Some(Counted { header, body, latch, merge, trips });
        }
        current = apply(step, current)?;
    }
    None
}

/// Whether a loop has no `break` and no `continue`, which only a loop can hold.
fn has_one_way(function: &Function, flow: &Flow, counted: &Counted) -> bool {
    let Counted { header, latch, merge, .. } = *counted;
    let Some((_, Some(target))) = function.merge(header) else { return false };
    let is_direct = |from| {
        from == header || flow.enclosing(from) == Some(header) && function.merge(from).is_none()
    };
    flow.predecessors(merge) == [header]
        && matches!(*flow.predecessors(target), [from] if is_direct(from))
        && function.jump_target(latch) == Some(header)
}

/// Gives the blocks that take the place of the loop's. The header's own instructions run last, so
/// that what follows the loop can still name them.
fn repeat(
    function: &mut Function,
    copier: &mut Copier,
    counted: &Counted,
    blocks: &[Block],
) -> Vec<Block> {
    let Counted { header, body, latch, merge, trips } = *counted;
    copier.values.grow(&function.insts, None);
    copier.blocks.grow(&function.blocks, None);
    let phis = function.phis(header).to_vec();
    // Each phi as its first value and its next one.
    let sides = |&phi: &Value| match *function.operands(phi) {
        [next, from, first, _] | [first, _, next, from] if from == latch.into() => (first, next),
        ref other => (other[0], other[0]),
    };
    let (mut values, next): (Vec<Operand>, Vec<Operand>) = phis.iter().map(sides).unzip();
    function.end_with_jump(header, body);
    function.blocks[header].insts.drain(..phis.len());

    let mut order = vec![header];
    let mut jumps = vec![function.create(Op::Branch, None, &[header.into()])];
    let mut starts = Vec::with_capacity(trips + 1);
    for _ in 0..trips {
        phis.iter().zip(&values).for_each(|(&phi, &value)| copier.values[phi] = Some(value));
        copier.copy_blocks(function, blocks);
        values = next.iter().map(|&value| copier.operand(value)).collect();
        order.extend(blocks.iter().map(|&block| copier.block(block)));
        starts.push(copier.block(header));
        jumps.push(function.terminator(copier.block(latch)));
    }
    // Copies of an outer loop must not take these for the header's values.
    phis.iter()
        .chain(&function.blocks[header].insts)
        .for_each(|&value| copier.values[value] = None);

    phis.iter()
        .zip(values)
        .for_each(|(&phi, value)| function.rewrite(phi, Op::CopyObject, &[value]));
    let own = std::mem::replace(&mut function.blocks[header].insts, vec![jumps[0]]);
    let last = function.new_block([phis, own].concat());
    function.end_with_jump(last, merge);
    function.rename_predecessor(header, last);
    starts.push(last);
    order.push(last);
    jumps
        .into_iter()
        .zip(starts)
        .for_each(|(jump, start)| function.operands_mut(jump)[0] = start.into());
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::passes::{merge_blocks, simplify};
    use crate::optimise::text::{check, check_unchanged};

    fn counting(hints: LoopControl, end: &str) -> String {
        format!(
            "    Branch head
             head:
                 %i: int = Phi 0i entry %j body
                 %c: bool = SLessThan %i {end}
                 LoopMerge end body {}
                 BranchConditional %c body end
             body:
                 9999 %i
                 %j: int = IAdd %i 2i
                 Branch head
             end:
                 ReturnValue %i",
            hints.bits()
        )
    }

    fn unroll_and_fold(cx: &Context, function: &mut Function) {
        unroll(cx, function, &mut 1000);
        simplify(cx, function);
        merge_blocks(cx, function);
    }

    #[test]
    fn each_round_is_copied() {
        let expected = "9999 0i\n9999 2i\n9999 4i\nReturnValue 6i";
        check(unroll_and_fold, &counting(LoopControl::UNROLL, "5i"), expected);
    }

    #[test]
    fn a_loop_that_runs_once_or_never_needs_no_hint() {
        check(unroll_and_fold, &counting(LoopControl::NONE, "1i"), "9999 0i\nReturnValue 2i");
        check(unroll_and_fold, &counting(LoopControl::NONE, "0i"), "ReturnValue 0i");
    }

    #[test]
    fn other_loops_stay() {
        check_unchanged(unroll_and_fold, &counting(LoopControl::NONE, "5i"));
        check_unchanged(unroll_and_fold, &counting(LoopControl::UNROLL, "undef:int"));
        check_unchanged(unroll_and_fold, &counting(LoopControl::UNROLL, "500i"));
    }
}
