//! Puts each resource where its handle was followed, and gives interpolations the input whose
//! value they were passed. Needs calls inlined and variables promoted first.

use crate::ir::{Function, Marks, Operand, Value};
use crate::optimise::context::Context;
use crate::spirv::{GlslStd450Op as Std, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub fn legalise(cx: &Context, function: &mut Function) {
    let values: Vec<Value> = function.values().collect();
    let mut pointers: FxHashMap<Operand, Operand> = FxHashMap::default();
    for &value in &values {
        if function.is(value, Op::ConvertUToPtr) {
            let storage = |operand| cx.type_of(function, operand).and_then(|ty| cx.storage(ty));
            let pointer = match storage(value.into()) {
                Some(StorageClass::Input) => vertices_of(cx, function, value),
                _ => only_source(function, function.operands(value)[0], Op::ConvertPtrToU),
            };
            pointers.extend(
                pointer
                    .filter(|&it| storage(it) == storage(value.into()))
                    .map(|it| (value.into(), it)),
            );
        } else if is_interpolation(cx, function, value) {
            let input = only_source(function, function.operands(value)[2], Op::Load);
            input.inspect(|&input| function.operands_mut(value)[2] = input);
        }
    }
    for &value in &values {
        follow(cx, function, value, &pointers);
    }
    // A handle that is still stored somewhere is never followed.
    let undefined = |&value: &Value| {
        let ty = function.insts[value].ty.filter(|_| function.is(value, Op::ConvertPtrToU))?;
        Some((Operand::Value(value), cx.undefined(ty)))
    };
    let handles: FxHashMap<_, _> = values.iter().filter_map(undefined).collect();
    function.map_operands(|operand| handles.get(&operand).copied().unwrap_or(operand));
}

/// The handle of an input with an element for each vertex is the value of its first element.
fn vertices_of(cx: &Context, function: &Function, followed: Value) -> Option<Operand> {
    let first = only_source(function, function.operands(followed)[0], Op::Load)?.as_value()?;
    let &[array, _] = function.operands(first) else { return None };
    (cx.type_of(function, array) == function.insts[followed].ty).then_some(array)
}

/// What is left that only legalisation understands.
pub fn first_illegal(cx: &Context, function: &Function) -> Option<Value> {
    function.values().find(|&value| {
        if is_interpolation(cx, function, value) {
            let ty = cx.type_of(function, function.operands(value)[2]);
            return !ty.is_some_and(|ty| cx.points_into(ty, StorageClass::Input));
        }
        function.is(value, Op::ConvertUToPtr) || function.is(value, Op::ConvertPtrToU)
    })
}

fn is_interpolation(cx: &Context, function: &Function, value: Value) -> bool {
    let numbers = Std::InterpolateAtCentroid as u32..=Std::InterpolateAtOffset as u32;
    function.is(value, Op::ExtInst)
        && function.operands(value)[0] == cx.standard_set.into()
        && function.operands(value)[1].as_literal().is_some_and(|number| numbers.contains(&number))
}

/// Makes an instruction use a resource itself, which may differ in its format or its index's mark.
fn follow(
    cx: &Context,
    function: &mut Function,
    value: Value,
    pointers: &FxHashMap<Operand, Operand>,
) {
    let Some(&first) = function.operands(value).first() else { return };
    let pointer = pointers.get(&first).copied();
    if let Some(pointer) = pointer {
        function.operands_mut(value)[0] = pointer;
        if function.is(value, Op::Load) {
            function.insts[value].ty = cx.pointee(cx.type_of(function, pointer));
        }
    }
    if pointer.is_some() && function.insts[value].ty.is_some()
        || function.is(value, Op::SampledImage)
    {
        let marks = function
            .operands(value)
            .iter()
            .filter_map(|it| Some(function.insts[it.as_value()?].marks));
        let marks = marks.collect::<Marks>() & Marks::NON_UNIFORM;
        function.insts[value].marks |= marks;
    }
}

/// The operand of the one `op` that a value can come from, through composites and choices. Values
/// that are undefined or constant stand for nothing, and do not count.
fn only_source(function: &Function, start: Operand, op: Op) -> Option<Operand> {
    // Each value with the indices into it, the innermost first.
    let mut pending: Vec<(Operand, SmallVec<Operand, 4>)> = vec![(start, SmallVec::new())];
    let (mut seen, mut found, mut is_chosen) = (FxHashSet::default(), None, false);
    while let Some((operand, mut path)) = pending.pop() {
        let Some(value) = operand.as_value().filter(|&it| seen.insert((it, path.clone()))) else {
            continue;
        };
        let operands = function.operands(value);
        match function.insts[value].op.known() {
            own if own == op && path.is_empty() && found.is_none_or(|it| it == operands[0]) => {
                found = Some(operands[0])
            }
            Op::Undef => {}
            Op::CopyObject => pending.push((operands[0], path)),
            Op::CompositeExtract => {
                path.extend(operands[1..].iter().rev().copied());
                pending.push((operands[0], path));
            }
            Op::CompositeConstruct => {
                pending.push((*operands.get(path.pop()?.as_literal()? as usize)?, path))
            }
            choice @ (Op::Phi | Op::Select) => {
                let choices = &operands[usize::from(choice == Op::Select)..];
                pending.extend(choices.iter().map(|&choice| (choice, path.clone())));
                is_chosen = true;
            }
            _ => return None,
        }
    }
    // A pointer that was computed on one way here is not there on the others.
    found.filter(|found| !is_chosen || found.as_global().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::passes::remove_dead_code;
    use crate::optimise::text::{World, check};

    /// Reads through the handle of one of two resources.
    fn choosing(first: &str, second: &str) -> String {
        format!(
            "%a: uint = ConvertPtrToU @Uniform/float/{first}
             %b: uint = ConvertPtrToU @Uniform/float/{second}
             %c: uint = Select undef:bool %a %b
             %s: {{int,uint}} = CompositeConstruct 0i %c
             %h: uint = CompositeExtract %s 1
             %p: *Uniform/float = ConvertUToPtr %h
             %x: float = Load %p
             ReturnValue %x"
        )
    }

    fn legalise_and_clean(cx: &Context, function: &mut Function) {
        legalise(cx, function);
        remove_dead_code(cx, function);
    }

    #[test]
    fn a_handle_is_followed_through_composites_and_choices() {
        let expected = "%x: float = Load @Uniform/float/fog\nReturnValue %x";
        check(legalise_and_clean, &choosing("fog", "fog"), expected);
    }

    #[test]
    fn a_choice_between_two_resources_stays_illegal() {
        let world = World::default();
        let mut function = world.parse(&choosing("fog", "haze"));
        legalise_and_clean(&world.context(), &mut function);
        assert!(first_illegal(&world.context(), &function).is_some());
    }
}
