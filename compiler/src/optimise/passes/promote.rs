//! Promotes local variables to SSA values: phis at the dominance frontiers of their stores, then
//! one walk down the dominator tree that knows the current value of each.

use crate::ir::{Block, BlockData, Function, Global, Inst, Marks, Operand, Value};
use crate::optimise::analysis::{Flow, Usage, Uses};
use crate::optimise::context::Context;
use crate::optimise::edit::Replacements;
use crate::optimise::side_table::{SideLists, SideTable};
use crate::spirv::Op;
use smallvec::SmallVec;

struct Variable {
    ty: Global,
    marks: Marks,
    /// The first block that uses it, if that starts by storing it and dominates its other uses.
    /// Outside what this block dominates it needs no phi.
    scope: Option<Block>,
    is_used: bool,
    read_in: SmallVec<Block, 4>,
    stored_in: SmallVec<Block, 4>,
    /// Its value where the walk is; None while it is undefined.
    current: Option<Operand>,
}

impl Variable {
    /// The one block that needs a phi, if only that reads it and both ways there store it. Without
    /// this, each `?:` of a chain would leave a phi at the end of every one around it.
    fn only_join(&self, flow: &Flow) -> Option<Block> {
        let &[block] = &self.read_in[..] else { return None };
        let is_stored = |from| self.stored_in.contains(from);
        matches!(flow.predecessors(block), [a, b] if is_stored(a) && is_stored(b)).then_some(block)
    }
}

pub fn promote(cx: &Context, function: &mut Function, usage: &Usage) -> bool {
    let mut numbers = SideTable::new(&function.insts, None);
    let mut variables = Vec::new();
    for &variable in &function.variables {
        if let Some(ty) = promotable_type(cx, function, usage, variable) {
            numbers[variable] = Some(variables.len() as u32);
            let marks = function.insts[variable].marks & Marks::RELAXED_PRECISION;
            let stored_in = SmallVec::new();
            variables.push(Variable {
                ty,
                marks,
                scope: None,
                is_used: false,
                read_in: SmallVec::new(),
                stored_in,
                current: None,
            });
        }
    }
    if variables.is_empty() {
        return false;
    }
    function.variables.retain(|&variable| numbers[variable].is_none());
    let flow = &Flow::of(function);
    let mut promoter = Promoter {
        phis: SideLists::new(&function.blocks),
        replacements: SideTable::new(&function.insts, None),
        undo: Vec::new(),
        cx,
        function,
        usage,
        flow,
        numbers,
        variables,
    };
    if flow.walk().len() > 1 {
        promoter.find_stores();
        promoter.place_phis();
    }
    promoter.rename();
    true
}

fn promotable_type(
    cx: &Context,
    function: &Function,
    usage: &Usage,
    variable: Value,
) -> Option<Global> {
    let uses = usage.uses(variable);
    let ty = cx.pointee(function.insts[variable].ty)?;
    let fits = cx.is_simple(ty) || !uses.contains(Uses::PART_STORED) && cx.can_be_value(ty);
    (fits && !uses.intersects(Uses::ESCAPES | Uses::DYNAMIC)).then_some(ty)
}

struct Promoter<'a> {
    cx: &'a Context<'a>,
    function: &'a mut Function,
    usage: &'a Usage,
    flow: &'a Flow,
    /// The position in `variables` of each promoted `OpVariable`.
    numbers: SideTable<Inst, Option<u32>>,
    variables: Vec<Variable>,
    /// The new phis of each block, with their variables.
    phis: SideLists<BlockData, (usize, Value)>,
    replacements: Replacements,
    /// The values to restore when the walk leaves what a block dominates.
    undo: Vec<(Block, usize, Option<Operand>)>,
}

impl Promoter<'_> {
    #[inline]
    fn accessed(&self, value: Value) -> Option<usize> {
        self.numbers[self.usage.accessed(self.function, value)?].map(|number| number as usize)
    }

    fn is_whole(&self, access: Value) -> bool {
        self.function.operands(access)[0].as_value().is_some_and(|to| self.numbers[to].is_some())
    }

    fn find_stores(&mut self) {
        for &block in self.flow.walk() {
            for &value in &self.function.blocks[block].insts {
                let Some(number) = self.accessed(value) else { continue };
                let is_store = self.function.is(value, Op::Store);
                let is_first = !std::mem::replace(&mut self.variables[number].is_used, true);
                let overwrites = is_store && self.is_whole(value);
                let variable = &mut self.variables[number];
                let scope = variable.scope.filter(|&scope| self.flow.dominates(scope, block));
                variable.scope = if is_first && overwrites { Some(block) } else { scope };
                if !overwrites && variable.read_in.last() != Some(&block) {
                    variable.read_in.push(block);
                }
                if is_store && variable.stored_in.last() != Some(&block) {
                    variable.stored_in.push(block);
                }
            }
        }
    }

    fn dominance_frontiers(&self) -> SideLists<BlockData, Block> {
        let mut frontiers = SideLists::new(&self.function.blocks);
        for &block in self.flow.walk() {
            for &from in self.flow.predecessors(block) {
                let mut runner = Some(from).filter(|&from| self.flow.is_reachable(from));
                while let Some(below) = runner
                    && runner != self.flow.dominator(block)
                    && frontiers.push_new(below, block)
                {
                    runner = self.flow.dominator(below);
                }
            }
        }
        frontiers
    }

    fn place_phis(&mut self) {
        let frontiers = self.dominance_frontiers();
        let mut latest = SideTable::new(&self.function.blocks, usize::MAX);
        let mut operands = Vec::new();
        for (number, variable) in self.variables.iter_mut().enumerate() {
            let (only, scope) = (variable.only_join(self.flow), variable.scope);
            let is_needed = |join| {
                only.is_none_or(|only| only == join)
                    && scope.is_none_or(|scope| scope != join && self.flow.dominates(scope, join))
            };
            while let Some(block) = variable.stored_in.pop() {
                for join in frontiers.iter(block) {
                    if !is_needed(join) || std::mem::replace(&mut latest[join], number) == number {
                        continue;
                    }
                    operands.clear();
                    for &from in self.flow.predecessors(join) {
                        // The walk fills in the edges that it takes.
                        let is_taken = self.flow.is_reachable(from);
                        let value =
                            if is_taken { from.into() } else { self.cx.undefined(variable.ty) };
                        operands.extend([value, from.into()]);
                    }
                    let phi = self.function.create(Op::Phi, Some(variable.ty), &operands);
                    self.function.insts[phi].marks = variable.marks;
                    self.phis.push(join, (number, phi));
                    variable.stored_in.push(join);
                }
            }
        }
    }

    fn rename(&mut self) {
        let mut old = Vec::new();
        for &block in self.flow.walk() {
            while let Some((_, number, earlier)) =
                self.undo.pop_if(|&mut (above, ..)| !self.flow.dominates(above, block))
            {
                self.variables[number].current = earlier;
            }
            let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
            old.clear();
            old.append(&mut insts);
            for (number, phi) in self.phis.iter(block) {
                let earlier = self.variables[number].current.replace(phi.into());
                self.undo.push((block, number, earlier));
                insts.push(phi);
            }
            insts.extend(old.iter().filter_map(|&value| self.visit(block, value)));
            self.function.blocks[block].insts = insts;
            self.feed_phis(block);
        }
        self.replacements.grow(&self.function.insts, None);
        self.function.substitute_in_phis(&self.replacements);
    }

    fn current(&self, number: usize) -> Operand {
        let variable = &self.variables[number];
        variable.current.unwrap_or_else(|| self.cx.undefined(variable.ty))
    }

    fn feed_phis(&mut self, block: Block) {
        let last = self.function.terminator(block);
        for index in 0..self.function.operands(last).len() {
            let Operand::Block(successor) = self.function.operands(last)[index] else { continue };
            let mut slot = None;
            for (number, phi) in self.phis.iter(successor) {
                let edge = || self.flow.predecessors(successor).iter().take_while(|&&b| b != block);
                let slot = *slot.get_or_insert_with(|| edge().count());
                self.function.operands_mut(phi)[2 * slot] = self.current(number);
            }
        }
    }

    /// Gives the instruction that takes the place of this one.
    #[inline]
    fn visit(&mut self, block: Block, value: Value) -> Option<Value> {
        let accessed = self.accessed(value);
        // Phis come last, so that no operand is replaced twice.
        if !self.function.is(value, Op::Phi) {
            self.function.substitute(value, &self.replacements);
        }
        match accessed {
            None => Some(value),
            Some(number) if self.function.is(value, Op::Load) => self.load(number, value),
            Some(number) if self.function.is(value, Op::Store) => self.store(block, number, value),
            Some(_) => None,
        }
    }

    fn load(&mut self, number: usize, load: Value) -> Option<Value> {
        let mut operands = self.path(load);
        operands.insert(0, self.current(number));
        if operands.len() > 1 {
            self.function.rewrite(load, Op::CompositeExtract, &operands);
        } else if self.function.is_plain(load) {
            self.replacements[load] = Some(operands[0]);
            return None;
        } else {
            self.function.rewrite(load, Op::CopyObject, &operands);
        }
        Some(load)
    }

    fn store(&mut self, block: Block, number: usize, store: Value) -> Option<Value> {
        let (mut stored, mut operands) = (self.function.operands(store)[1], self.path(store));
        let is_part = !operands.is_empty();
        if is_part {
            operands.insert_from_slice_copy(0, &[stored, self.current(number)]);
            self.function.rewrite(store, Op::CompositeInsert, &operands);
            let (inst, variable) = (&mut self.function.insts[store], &self.variables[number]);
            (inst.ty, inst.marks) = (Some(variable.ty), variable.marks);
            stored = store.into();
        }
        let earlier = self.variables[number].current.replace(stored);
        self.undo.push((block, number, earlier));
        is_part.then_some(store)
    }

    /// The indices from a variable to what a load or store accesses, as literals.
    #[inline]
    fn path(&self, access: Value) -> SmallVec<Operand, 4> {
        let mut path = SmallVec::new();
        let mut pointer = self.function.operands(access)[0];
        while let Some(chain) = pointer.as_value().filter(|&v| self.function.is(v, Op::AccessChain))
        {
            let operands = self.function.operands(chain);
            let indices = operands[1..].iter().filter_map(|&index| self.cx.index(index));
            path.splice(..0, indices.map(Operand::Literal));
            pointer = operands[0];
        }
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::{check, check_unchanged};

    fn run(cx: &Context, function: &mut Function) -> bool {
        promote(cx, function, &Usage::of(cx, function))
    }

    #[test]
    fn only_what_a_loop_carries_gets_a_phi() {
        check(
            run,
            "    %sum: *int = Variable !RELAXED_PRECISION
                 %temporary: *int = Variable
                 Store %sum 0i
                 Branch head
             head:
                 LoopMerge end body 0
                 BranchConditional true body end
             body:
                 %a: int = Load %sum
                 Store %temporary %a
                 %b: int = Load %temporary
                 %c: int = IAdd %b 1i
                 Store %sum %c
                 Branch head
             end:
                 %x: int = Load %sum
                 ReturnValue %x",
            "    Branch head
             head:
                 %sum: int = Phi 0i entry %c body !RELAXED_PRECISION
                 LoopMerge end body 0
                 BranchConditional true body end
             body:
                 %c: int = IAdd %sum 1i
                 Branch head
             end:
                 ReturnValue %sum",
        );
    }

    #[test]
    fn the_result_of_an_inner_choice_gets_no_phi_further_out() {
        let choice = |variable, first, second, last| {
            format!(
                "    {variable}
                     SelectionMerge end 0
                     BranchConditional true outer end
                 outer:
                     SelectionMerge join 0
                     BranchConditional true then else
                 then:
                     {first}
                     Branch join
                 else:
                     {second}
                     Branch join
                 join:
                     %x: int = {last}
                     9999 %x
                     Branch end
                 end:
                     Return"
            )
        };
        let before = choice("%v: *int = Variable", "Store %v 1i", "Store %v 2i", "Load %v");
        check(run, &before, &choice("", "", "", "Phi 1i then 2i else"));
    }

    #[test]
    fn components_are_inserted_and_extracted() {
        check(
            run,
            "%v: *vec2 = Variable
             %p: *float = AccessChain %v 1u
             Store %p 2.0
             %x: float = Load %p
             ReturnValue %x",
            "%v: vec2 = CompositeInsert 2.0 undef:vec2 1
             %x: float = CompositeExtract %v 1
             ReturnValue %x",
        );
    }

    #[test]
    fn a_nonuniform_load_leaves_its_mark() {
        check(
            run,
            "%i: int = FunctionParameter
             %v: *int = Variable
             Store %v %i
             %x: int = Load %v !NON_UNIFORM
             ReturnValue %x",
            "%i: int = FunctionParameter
             %x: int = CopyObject %i !NON_UNIFORM
             ReturnValue %x",
        );
    }

    #[test]
    fn a_variable_that_an_unknown_instruction_sees_stays() {
        check_unchanged(
            run,
            "%v: *int = Variable
             9999 %v
             %x: int = Load %v
             ReturnValue %x",
        );
    }
}
