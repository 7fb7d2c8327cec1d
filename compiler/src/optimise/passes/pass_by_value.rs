//! Takes by value the pointer parameters that a function only reads. Its callers see that from the
//! new types of the parameters.

use crate::ir::{Function, GlobalData, Operand, Value};
use crate::optimise::analysis::{Usage, Uses};
use crate::optimise::context::Context;
use crate::spirv::Op;

pub fn pass_by_value(cx: &Context, function: &mut Function) {
    if function.parameters.is_empty() {
        return;
    }
    let usage = Usage::of(cx, function);
    let mut copies: Vec<(Value, Operand)> = Vec::new();
    for position in 0..function.parameters.len() {
        let pointer = function.parameters[position];
        let inst = function.insts[pointer];
        let is_read = usage.root(pointer.into()).is_some()
            && !usage.uses(pointer).intersects(Uses::ESCAPES | Uses::STORED | Uses::DYNAMIC);
        let is_decorated = inst.notes.is_some_and(|n| !cx.globals.notes[n].decorations.is_empty());
        let pointee = cx.pointee(inst.ty).filter(|&ty| cx.can_be_value(ty));
        if pointee.is_none() || !is_read || is_decorated {
            continue;
        }
        // The old parameter becomes the variable, so that its uses need no change.
        let parameter = function.insts.push(crate::ir::Inst { ty: pointee, ..inst });
        function.parameters[position] = parameter;
        function.make_local(pointer);
        function.insts[pointer].notes = None;
        copies.push((pointer, parameter.into()));
    }
    if !copies.is_empty() {
        function.store_on_entry(&copies);
        update_signature(cx, function);
    }
}

fn update_signature(cx: &Context, function: &mut Function) {
    let name = &cx.globals[function.global];
    let parameters = function.parameters.iter().map(|&parameter| function.insts[parameter].ty);
    let types: Vec<_> =
        [name.ty].into_iter().chain(parameters).flatten().map(Operand::from).collect();
    let signature = cx.globals.plain(Op::TypeFunction, None, &types);
    let operands = [signature.into()].into_iter().collect();
    function.global = cx.globals.intern(GlobalData { operands, ..name.clone() });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::check;

    #[test]
    fn only_what_is_not_written_becomes_a_value() {
        check(
            pass_by_value,
            "%in: *int = FunctionParameter
             %out: *int = FunctionParameter
             %x: int = Load %in
             Store %out %x
             Return",
            "%in: int = FunctionParameter
             %out: *int = FunctionParameter
             %copy: *int = Variable
             Store %copy %in
             %x: int = Load %copy
             Store %out %x
             Return",
        );
    }
}
