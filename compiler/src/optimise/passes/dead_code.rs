//! Removes what no effect depends on: instructions, variables that are only stored to, and
//! selections with nothing left in them. Loops stay, since one may never end.

use crate::ir::{Block, Function, Inst, Operand, Value};
use crate::optimise::analysis::{Effect, Flow, Region, Regions};
use crate::optimise::context::Context;
use crate::optimise::side_table::{SideLists, SideTable};
use crate::spirv::Op;

pub fn remove_dead_code(cx: &Context, function: &mut Function) {
    let live = find_live(cx, function);
    function.variables.retain(|&variable| live[variable]);
    let mut lost_branches = false;
    for position in 0..function.order.len() {
        let block = function.order[position];
        if let Some((merge, None)) = function.merge(block)
            && !live[function.terminator(block)]
        {
            function.end_with_jump(block, merge);
            lost_branches = true;
        }
        let body = function.body(block).len();
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        let (mut index, mut has_lines) = (0, false);
        insts.retain(|&value| {
            index += 1;
            has_lines |= function.is_line(value);
            live[value] || index > body || function.is_line(value)
        });
        if has_lines {
            drop_idle_lines(function, &mut insts);
        }
        function.blocks[block].insts = insts;
    }
    if lost_branches {
        function.reorder();
    }
}

/// Drops the debug lines that describe nothing but a jump, or say what is said already.
fn drop_idle_lines(function: &Function, insts: &mut Vec<Value>) {
    let mut said = None;
    let mut kept = Vec::with_capacity(insts.len());
    for (index, &value) in insts.iter().enumerate() {
        if function.is_line(value) {
            let (next, line) = (insts[index + 1], Some(function.operands(value)));
            if function.is_line(next) || function.is(next, Op::Branch) || line == said {
                continue;
            }
            said = line;
        }
        kept.push(value);
    }
    *insts = kept;
}

struct Marker {
    live: SideTable<Inst, bool>,
    work: Vec<Value>,
}

impl Marker {
    #[inline]
    fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.live[value], true) {
            self.work.push(value);
        }
    }
}

/// A construct is live if its header's terminator is.
fn find_live(cx: &Context, function: &Function) -> SideTable<Inst, bool> {
    let flow = Flow::without_dominators(function);
    let mut marker = Marker { live: SideTable::new(&function.insts, false), work: Vec::new() };
    // What else is live when an instruction is: its construct, and for a variable its stores.
    let mut constructs: SideTable<Inst, Option<Value>> = SideTable::new(&function.insts, None);
    let mut implied = SideLists::new(&function.insts);
    let mut regions = Regions::default();
    for &block in &function.order {
        let construct = flow.enclosing(block).map(|header| function.terminator(header));
        for &value in &function.blocks[block].insts {
            constructs[value] = construct;
            match Effect::of(cx, function, value) {
                Effect::Store => match regions.accessed(cx, function, value) {
                    Region::Local(root) if function.is(root, Op::Variable) => {
                        implied.push(root, value)
                    }
                    _ => marker.mark(value),
                },
                Effect::Load if regions.accessed(cx, function, value) == Region::Watched => {
                    marker.mark(value);
                }
                Effect::Unknown => marker.mark(value),
                _ => {}
            }
        }
        if let Some((merge, target)) = function.merge(block) {
            let exits = [merge].into_iter().chain(target).flat_map(|to| flow.predecessors(to));
            let header = function.terminator(block);
            exits.for_each(|&exit| implied.push(header, function.terminator(exit)));
            if target.is_some() {
                marker.mark(header);
            }
        } else if is_loop_test(function, block) {
            marker.mark(function.terminator(block));
        }
    }
    while let Some(value) = marker.work.pop() {
        let is_phi = function.is(value, Op::Phi);
        for &operand in function.operands(value) {
            match operand {
                Operand::Value(used) => marker.mark(used),
                Operand::Block(from) if is_phi => marker.mark(function.terminator(from)),
                _ => {}
            }
        }
        constructs[value]
            .into_iter()
            .chain(implied.iter(value))
            .for_each(|other| marker.mark(other));
    }
    marker.live
}

/// A block that heads no construct can branch two ways only to leave or repeat a loop.
fn is_loop_test(function: &Function, block: Block) -> bool {
    function.condition(block).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::{check, check_unchanged};

    #[test]
    fn a_selection_that_only_feeds_an_unread_variable_goes() {
        check(
            remove_dead_code,
            "    %v: *int = Variable
                 %c: bool = Load @Private/bool/c
                 SelectionMerge end 0
                 BranchConditional %c then end
             then:
                 Store %v 1i
                 Branch end
             end:
                 Return",
            "    Branch end
             end:
                 Return",
        );
    }

    #[test]
    fn volatile_loads_and_unknown_instructions_stay() {
        check_unchanged(
            remove_dead_code,
            "%x: int = Load @StorageBuffer/int/flag 1
             %y: int = IAdd 1i 2i
             %z: int = 9999 %y
             Return",
        );
    }

    #[test]
    fn a_selection_that_only_breaks_stays() {
        check_unchanged(
            remove_dead_code,
            "    %c: bool = FunctionParameter
                 Branch head
             head:
                 LoopMerge end next 0
                 Branch body
             body:
                 SelectionMerge rest 0
                 BranchConditional %c leave rest
             leave:
                 Branch end
             rest:
                 Branch next
             next:
                 Branch head
             end:
                 Return",
        );
    }

    #[test]
    fn a_line_goes_with_its_code() {
        check(
            remove_dead_code,
            "Line 0 1 0
             %x: int = IAdd 1i 2i
             Line 0 2 0
             Return",
            "Line 0 2 0
             Return",
        );
    }
}
