//! Replaces calls with the bodies of their optimised callees, where that pays, and fits the other
//! calls to their callees' new parameters.

use crate::ir::{Block, Function, Global, Marks, Notes, Operand, Value};
use crate::optimise::context::Context;
use crate::optimise::copy::Copier;
use crate::optimise::optimised::{Exits, Optimised};
use crate::spirv::Op;
use crate::types::Scalar;
use rspirv::spirv::FunctionControl;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// The words of a callee that is inlined although it has other callers: about those of a call
/// under `-Os`, and otherwise a page of source. Calls of smaller ones measurably slow lavapipe.
const SMALL_FOR_SIZE: usize = 24;
const SMALL: usize = 1024;
/// A callee with one caller costs no space, but is optimised again with each function that takes
/// it in. This many words bound the time that a long chain of them takes.
const LARGEST: usize = 4096;
/// Legalisation needs every call inlined. This only keeps a tree of calls from exploding.
const LARGEST_TO_LEGALISE: usize = 1 << 18;
/// Small callees may add this many words to a function, and as many as it had.
const GROWTH: usize = 8192;

pub struct Callee {
    pub optimised: Arc<Optimised>,
    /// The program has no other call of it.
    pub has_one_caller: bool,
}

/// `callees` are found by the names that they had before they were optimised.
pub fn inline(cx: &Context, function: &mut Function, callees: &FxHashMap<Global, Callee>) {
    let budget = GROWTH + function.order.iter().map(|&block| function.words(block)).sum::<usize>();
    let mut inliner = Inliner { cx, function, callees, budget };
    let blocks = std::mem::take(&mut inliner.function.order);
    // The continue targets and merge blocks of the loops around a block.
    let mut loops: Vec<(Block, Block)> = Vec::new();
    let mut continuing = 0;
    for block in blocks {
        if loops.pop_if(|&mut (_, merge)| merge == block).is_some() {
            continuing -= 1;
        }
        let heads =
            inliner.function.merge(block).and_then(|(merge, target)| Some((target?, merge)));
        loops.extend(heads);
        continuing += usize::from(loops.last().is_some_and(|&(target, _)| target == block));
        let site = match (heads, continuing) {
            (Some(_), _) => Site::Whole,
            (None, 0) => Site::Free,
            (None, _) if cx.settings.legalises => Site::Continuing,
            (None, _) => Site::Whole,
        };
        inliner.visit(block, site);
    }
    if cx.settings.legalises {
        function.repeat_sampled_images();
    }
}

/// What may take the place of a call.
#[derive(Clone, Copy)]
enum Site {
    Free,
    /// A loop's continue construct must have one way out.
    Continuing,
    /// It must stay one block, as a loop's header must.
    Whole,
}

struct Inliner<'a> {
    cx: &'a Context<'a>,
    function: &'a mut Function,
    callees: &'a FxHashMap<Global, Callee>,
    budget: usize,
}

type Arguments = SmallVec<Operand, 8>;

impl<'a> Inliner<'a> {
    fn callee(&self, value: Value) -> Option<&'a Callee> {
        let name = self.function.is(value, Op::FunctionCall).then(|| self.function.operands(value));
        self.callees.get(&name?[0].as_global()?)
    }

    fn visit(&mut self, block: Block, site: Site) {
        self.function.order.push(block);
        let insts = &self.function.blocks[block].insts;
        if !insts.iter().any(|&value| self.function.is(value, Op::FunctionCall)) {
            return;
        }
        let insts = std::mem::take(&mut self.function.blocks[block].insts);
        // An `OpSampledImage` must be in the block of its users. Legalisation has it repeated.
        let sampled = insts.iter().position(|&value| self.function.is(value, Op::SampledImage));
        let sampled = sampled.filter(|_| !self.cx.settings.legalises);
        let (mut current, mut line) = (block, None);
        for (position, &value) in insts.iter().enumerate() {
            if self.function.is_line(value) {
                line = Some(value);
            }
            let Some(callee) = self.callee(value) else {
                self.function.blocks[current].insts.push(value);
                continue;
            };
            let body = &callee.optimised.function;
            let arguments = self.arguments(current, value, body);
            let site = if sampled.is_some_and(|at| at < position) { Site::Whole } else { site };
            if self.decide(callee, site) {
                current = match callee.optimised.exits {
                    Exits::Stop => self.splice_dead_end(current, value, body, &arguments),
                    _ => self.splice(current, value, body, &arguments),
                };
                if let Some(line) = line {
                    let again = self.function.insts.push(self.function.insts[line]);
                    self.function.blocks[current].insts.push(again);
                }
            } else {
                let operands: Arguments =
                    [body.global.into()].into_iter().chain(arguments).collect();
                self.function.rewrite(value, Op::FunctionCall, &operands);
                self.function.blocks[current].insts.push(value);
            }
        }
        if current != block {
            self.function.rename_predecessor(block, current);
        }
    }

    fn decide(&mut self, callee: &Callee, site: Site) -> bool {
        let Optimised { function: body, words, exits, .. } = &*callee.optimised;
        let is_forbidden = self.cx.settings.keeps_frames
            || body.control & FunctionControl::DONT_INLINE.bits() != 0;
        let fits = match (exits, site) {
            (Exits::Return, Site::Whole) => body.order.len() == 1,
            (Exits::Return, _) | (Exits::ReturnOrStop, Site::Free) => true,
            (Exits::Stop, Site::Free) => self.cx.settings.legalises,
            _ => false,
        };
        if is_forbidden || !fits {
            return false;
        }
        if self.cx.settings.legalises {
            return *words <= LARGEST_TO_LEGALISE;
        }
        if callee.has_one_caller {
            return *words <= LARGEST;
        }
        let small = if self.cx.settings.for_size { SMALL_FOR_SIZE } else { SMALL };
        let pays = *words <= small.min(self.budget);
        self.budget -= if pays { *words } else { 0 };
        pays
    }

    /// Loads the arguments that the callee now takes by value.
    fn arguments(&mut self, block: Block, call: Value, body: &Function) -> Arguments {
        let mut arguments = Arguments::from(&self.function.operands(call)[1..]);
        for (argument, &parameter) in arguments.iter_mut().zip(&body.parameters) {
            let (given, taken) =
                (self.cx.type_of(self.function, *argument), body.insts[parameter].ty);
            if given != taken && given.is_some_and(|ty| self.cx.is_pointer_to(ty, taken)) {
                *argument = self.append(block, Op::Load, taken, *argument).into();
            }
        }
        arguments
    }

    fn append(&mut self, block: Block, op: Op, ty: Option<Global>, operand: Operand) -> Value {
        let value = self.function.create(op, ty, &[operand]);
        self.function.blocks[block].insts.push(value);
        value
    }

    /// Continues `block` with a copy of `body`, and gives the block in which the caller goes on.
    fn splice(
        &mut self,
        block: Block,
        call: Value,
        body: &Function,
        arguments: &[Operand],
    ) -> Block {
        let last = self.copy_body(block, body, arguments);
        let exit = self.function.blocks[last].insts.pop();
        if let Some(&result) = exit.and_then(|exit| self.function.operands(exit).first()) {
            self.function.rewrite(call, Op::CopyObject, &[result]);
            self.function.blocks[last].insts.push(call);
        }
        last
    }

    /// The same for a body that never returns. It is put under `if (true)`, so that the rest of the
    /// caller has a way in until that is folded.
    fn splice_dead_end(
        &mut self,
        block: Block,
        call: Value,
        body: &Function,
        arguments: &[Operand],
    ) -> Block {
        let [first, rest] = [(); 2].map(|()| self.function.new_block(Vec::new()));
        let globals = self.cx.globals;
        let always = globals.scalar_constant(globals.scalar_type(Scalar::Bool), Scalar::Bool, 1);
        let merge = [rest.into(), Operand::Literal(0)];
        let branch = [always.into(), first.into(), rest.into()];
        for (op, operands) in [(Op::SelectionMerge, &merge[..]), (Op::BranchConditional, &branch)] {
            let value = self.function.create(op, None, operands);
            self.function.blocks[block].insts.push(value);
        }
        self.function.order.push(first);
        self.copy_body(first, body, arguments);
        self.function.order.push(rest);
        if let Some(ty) = self.cx.result_type(body) {
            self.function.rewrite(call, Op::CopyObject, &[self.cx.undefined(ty)]);
            self.function.blocks[rest].insts.push(call);
        }
        rest
    }

    /// Continues `block` with a copy of `body`, and gives the last block of the copy.
    fn copy_body(&mut self, block: Block, body: &Function, arguments: &[Operand]) -> Block {
        let mut copier = Copier::from(body);
        for (&parameter, &argument) in body.parameters.iter().zip(arguments) {
            let inst = &body.insts[parameter];
            let is_pointer = inst.ty.is_some_and(|ty| self.cx.storage(ty).is_some());
            copier.values[parameter] = Some(argument);
            if inst.marks.contains(Marks::NON_UNIFORM) && !is_pointer {
                let marked = self.append(block, Op::CopyObject, inst.ty, argument);
                self.function.insts[marked].marks = inst.marks;
                copier.values[parameter] = Some(marked.into());
            }
        }
        for &variable in &body.variables {
            let copy = copier.copy(self.function, variable);
            self.function.variables.push(copy);
        }
        let (entry, rest) = (body.order[0], &body.order[1..]);
        copier.copy_blocks(self.function, &body.order);
        let first = std::mem::take(&mut self.function.blocks[copier.block(entry)].insts);
        self.function.blocks[block].insts.extend(first);
        self.function.rename_predecessor(copier.block(entry), block);
        self.function.order.extend(rest.iter().map(|&block| copier.block(block)));
        self.inherit_needs(body);
        rest.last().map_or(block, |&last| copier.block(last))
    }

    fn inherit_needs(&mut self, body: &Function) {
        let table = &self.cx.globals.notes;
        let Some(theirs) = body.notes.map(|notes| &table[notes].needs) else { return };
        let mut ours =
            self.function.notes.map_or_else(Notes::default, |notes| table[notes].clone());
        for need in theirs {
            if !ours.needs.contains(need) {
                ours.needs.push(*need);
            }
        }
        self.function.notes = self.cx.globals.note(ours);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::World;

    const CALLER: &str = "%v: *int = Variable
        %x: int = FunctionCall fn:int %v
        ReturnValue %x";

    #[track_caller]
    fn check(callee: &str, has_one_caller: bool, expected: &str) {
        let world = World::default();
        let (cx, mut caller) = (world.context(), world.parse(CALLER));
        let optimised = Arc::new(Optimised::new(&cx, world.parse(callee), &FxHashMap::default()));
        let callees = [(world.function_name("int"), Callee { optimised, has_one_caller })];
        inline(&cx, &mut caller, &callees.into_iter().collect());
        world.assert_is(&caller, expected);
    }

    #[test]
    fn the_caller_goes_on_in_the_last_block_of_the_callee() {
        check(
            "    %p: int = FunctionParameter
                 SelectionMerge end 0
                 BranchConditional true then end
             then:
                 Branch end
             end:
                 %r: int = Phi %p entry 1i then
                 ReturnValue %r",
            false,
            "    %v: *int = Variable
                 %p: int = Load %v
                 SelectionMerge end 0
                 BranchConditional true then end
             then:
                 Branch end
             end:
                 %r: int = Phi %p entry 1i then
                 %x: int = CopyObject %r
                 ReturnValue %x",
        );
    }

    #[test]
    fn a_large_callee_is_inlined_only_into_its_one_caller() {
        let stores = |to| format!("Store {to} 1i\n").repeat(SMALL);
        let callee = format!("%p: *int = FunctionParameter\n{}ReturnValue 0i", stores("%p"));
        check(&callee, false, CALLER);
        let end = "%x: int = CopyObject 0i\nReturnValue %x";
        check(&callee, true, &format!("%v: *int = Variable\n{}{end}", stores("%v")));
    }
}
