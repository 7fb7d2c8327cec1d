//! Makes local variables of the private globals that only the entry point uses.

use crate::ir::{Function, Global, Marks, Operand, Value};
use crate::optimise::analysis::{Usage, Uses, is_table};
use crate::optimise::context::Context;
use crate::spirv::{DecorationKind, Op, StorageClass};
use rustc_hash::FxHashMap;

/// `used` are the variables that the entry point names, and `elsewhere` those that others do.
pub fn localise(cx: &Context, function: &mut Function, used: &[Global], elsewhere: &[Global]) {
    // One variable may be named in several forms, which have one key.
    let mut forms = FxHashMap::default();
    for &variable in used.iter().chain(elsewhere) {
        *forms.entry(cx.globals[variable].key).or_insert(0) += 1;
    }
    let mut locals: Vec<(Global, Value)> = Vec::new();
    for &variable in used.iter().filter(|&&variable| forms[&cx.globals[variable].key] == 1) {
        locals.extend(new_local(cx, function, variable).map(|local| (variable, local)));
    }
    if locals.is_empty() {
        return;
    }
    replace(function, locals.iter().map(|&(global, local)| (global.into(), local.into())));
    let usage = Usage::of(cx, function);
    let (kept, moved): (Vec<_>, Vec<_>) =
        locals.into_iter().partition(|&(_, local)| usage.uses(local).contains(Uses::ESCAPES));
    function.move_chains(cx, StorageClass::Function, |_, chain| {
        usage.root(chain.into()).is_some_and(|root| !usage.uses(root).contains(Uses::ESCAPES))
    });
    if !kept.is_empty() {
        replace(function, kept.iter().map(|&(global, local)| (local.into(), global.into())));
    }
    let initial =
        |&(global, local): &(Global, Value)| Some((local, *cx.globals[global].operands.get(1)?));
    function.store_on_entry(&moved.iter().filter_map(initial).collect::<Vec<_>>());
}

fn replace(function: &mut Function, pairs: impl Iterator<Item = (Operand, Operand)>) {
    let pairs: FxHashMap<Operand, Operand> = pairs.collect();
    function.map_operands(|operand| pairs.get(&operand).copied().unwrap_or(operand));
}

fn new_local(cx: &Context, function: &mut Function, variable: Global) -> Option<Value> {
    let data = &cx.globals[variable];
    if !cx.points_into(data.ty?, StorageClass::Private) || is_table(data) {
        return None;
    }
    let ty = cx.pointee(data.ty)?;
    let mut marks = Marks::empty();
    for decoration in cx.notes(variable).map_or(&[][..], |notes| &notes.decorations) {
        (decoration.kind == DecorationKind::RelaxedPrecision as u32).then_some(())?;
        marks = Marks::RELAXED_PRECISION;
    }
    let is_unsized = cx.contains(ty, &|part| cx.globals[part].op == Op::TypeRuntimeArray);
    (!is_unsized).then(|| function.new_local(cx, ty, marks))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::optimised::Mentions;
    use crate::optimise::text::check;

    #[test]
    fn a_private_variable_moves_unless_another_function_uses_it() {
        check(
            |cx, function| {
                let used = Mentions::of(cx.globals, function).variables;
                localise(cx, function, &used, &used[1..]);
            },
            "%p: *Private/float = AccessChain @Private/vec2/own=vec2(1.0,2.0) 0u
             %x: float = Load %p
             Store @Private/float/shared %x
             Return",
            "%own: *vec2 = Variable
             Store %own vec2(1.0,2.0)
             %p: *float = AccessChain %own 0u
             %x: float = Load %p
             Store @Private/float/shared %x
             Return",
        );
    }
}
