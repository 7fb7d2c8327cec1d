//! Scalar replacement: gives each part of a local struct, array or matrix a variable of its own.
//! One run splits one level.

use crate::ir::{Function, Global, Inst, Marks, Operand, Value};
use crate::optimise::analysis::{Usage, Uses};
use crate::optimise::context::Context;
use crate::optimise::edit::Replacements;
use crate::optimise::side_table::SideTable;
use crate::spirv::Op;
use smallvec::SmallVec;

/// Copying a split variable as a whole takes an instruction for each part.
const MAX_PARTS: u32 = 64;

pub fn split(cx: &Context, function: &mut Function, usage: &Usage) -> bool {
    let plan = |&variable: &Value| Some((variable, part_types(cx, function, usage, variable)?));
    let plans: Vec<_> = function.variables.iter().filter_map(plan).collect();
    if plans.is_empty() {
        return false;
    }
    let mut parts: SideTable<Inst, Option<usize>> = SideTable::new(&function.insts, None);
    let mut replacements: Replacements = SideTable::new(&function.insts, None);
    plans.iter().enumerate().for_each(|(index, plan)| parts[plan.0] = Some(index));
    function.variables.retain(|&variable| parts[variable].is_none());
    let mut pieces: Vec<Vec<Value>> = Vec::new();
    for (variable, types) in plans {
        let marks = function.insts[variable].marks;
        pieces.push(types.into_iter().map(|ty| function.new_local(cx, ty, marks)).collect());
    }
    for block in function.order.clone() {
        let old = std::mem::take(&mut function.blocks[block].insts);
        let mut insts = Vec::with_capacity(old.len());
        for value in old {
            let pointer = function.operands(value).first().and_then(|pointer| pointer.as_value());
            let split = pointer.and_then(|pointer| parts[pointer]);
            function.substitute(value, &replacements);
            match split {
                None => insts.push(value),
                Some(index) => {
                    replacements[value] = redirect(cx, function, value, &pieces[index], &mut insts)
                }
            }
        }
        function.blocks[block].insts = insts;
    }
    true
}

/// The parts of a variable that is worth splitting. One that is only stored as a whole can be
/// promoted as it is.
fn part_types(
    cx: &Context,
    function: &Function,
    usage: &Usage,
    variable: Value,
) -> Option<Vec<Global>> {
    let uses = usage.uses(variable);
    // An array that has to stay in memory must not keep a handle there beside it.
    let frees_handles = cx.settings.legalises && uses.contains(Uses::DYNAMIC);
    let is_worthwhile = uses.contains(Uses::PART_STORED) || frees_handles;
    if uses.intersects(Uses::ESCAPES | Uses::DYNAMIC_FIRST) || !is_worthwhile {
        return None;
    }
    let ty = cx.pointee(function.insts[variable].ty).filter(|&ty| !cx.is_simple(ty))?;
    let count = cx.part_count(ty).filter(|&count| count <= MAX_PARTS)?;
    // A variable that holds a reference needs a decoration that a struct with one does not.
    let part = |index| cx.part_type(ty, index).filter(|&part| !holds_reference(cx, part));
    (0..count).map(part).collect()
}

fn holds_reference(cx: &Context, ty: Global) -> bool {
    cx.contains(ty, &|part| cx.storage(part).is_some())
}

/// Adds to `insts` what a use of the whole variable becomes, and gives what stands for its result.
fn redirect(
    cx: &Context,
    function: &mut Function,
    user: Value,
    pieces: &[Value],
    insts: &mut Vec<Value>,
) -> Option<Operand> {
    let mut operands = SmallVec::<Operand, 8>::from(function.operands(user));
    let marks = function.insts[user].marks & Marks::RELAXED_PRECISION;
    let mut add = |function: &mut Function, op, ty: Option<Global>, operands: &[Operand]| {
        let value = function.create(op, ty, operands);
        function.insts[value].marks = ty.map_or(Marks::empty(), |_| marks);
        insts.push(value);
        Operand::Value(value)
    };
    let part_type = |function: &Function, piece: Value| cx.pointee(function.insts[piece].ty);
    if function.is(user, Op::Store) {
        for (&piece, index) in pieces.iter().zip(0..) {
            let ty = part_type(function, piece);
            let part =
                add(function, Op::CompositeExtract, ty, &[operands[1], Operand::Literal(index)]);
            add(function, Op::Store, None, &[piece.into(), part]);
        }
        return None;
    }
    if function.is(user, Op::Load) {
        operands.clear();
        for &piece in pieces {
            operands.push(add(function, Op::Load, part_type(function, piece), &[piece.into()]));
        }
        function.rewrite(user, Op::CompositeConstruct, &operands);
    } else {
        operands[1] = pieces[cx.index(operands[1])? as usize].into();
        if operands.len() == 2 {
            return Some(operands[1]);
        }
        function.rewrite(user, Op::AccessChain, &operands[1..]);
    }
    insts.push(user);
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::{check, check_unchanged};

    fn run(cx: &Context, function: &mut Function) -> bool {
        split(cx, function, &Usage::of(cx, function))
    }

    #[test]
    fn each_member_gets_a_variable() {
        check(
            run,
            "%given: {int,vec2} = FunctionParameter
             %v: *{int,vec2} = Variable
             Store %v %given
             %p: *float = AccessChain %v 1i 0u
             Store %p 1.0
             %x: {int,vec2} = Load %v
             ReturnValue %x",
            "%given: {int,vec2} = FunctionParameter
             %a: *int = Variable
             %b: *vec2 = Variable
             %first: int = CompositeExtract %given 0
             Store %a %first
             %second: vec2 = CompositeExtract %given 1
             Store %b %second
             %p: *float = AccessChain %b 0u
             Store %p 1.0
             %y: int = Load %a
             %z: vec2 = Load %b
             %x: {int,vec2} = CompositeConstruct %y %z
             ReturnValue %x",
        );
    }

    #[test]
    fn an_array_with_an_unknown_or_wrong_index_stays() {
        for index in ["%i", "2i"] {
            let text = "%i: int = FunctionParameter
                %v: *[2]int = Variable
                %p: *int = AccessChain %v INDEX
                Store %p 1i
                Return";
            check_unchanged(run, &text.replace("INDEX", index));
        }
    }
}
