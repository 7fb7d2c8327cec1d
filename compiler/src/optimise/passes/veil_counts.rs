//! Hides a mesh shader's count of vertices or primitives that has folded to more than it declares.
//! That is undefined only if it runs, but as a constant it would make the module invalid.

use crate::ir::{Function, Value};
use crate::optimise::context::Context;
use crate::spirv::Op;

pub fn veil_counts(cx: &Context, function: &mut Function) {
    let Some(limits) = cx.settings.mesh_limits else { return };
    for block in function.order.clone() {
        let mut insts: Vec<Value> = Vec::new();
        for value in std::mem::take(&mut function.blocks[block].insts) {
            let counts = if function.is(value, Op::SetMeshOutputsEXT) { &limits[..] } else { &[] };
            for (at, &limit) in counts.iter().enumerate() {
                let count = function.operands(value)[at];
                if cx.index(count).is_some_and(|count| count > limit) {
                    let copy =
                        function.create(Op::CopyObject, cx.type_of(function, count), &[count]);
                    function.operands_mut(value)[at] = copy.into();
                    insts.push(copy);
                }
            }
            insts.push(value);
        }
        function.blocks[block].insts = insts;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::context::Settings;
    use crate::optimise::text::check;

    #[test]
    fn only_a_count_past_its_limit_is_hidden() {
        let settings = Settings { mesh_limits: Some([3, 1]), ..Settings::default() };
        check(
            |cx, function| veil_counts(&Context::new(cx.globals, settings), function),
            "SetMeshOutputsEXT 3u 2u\nReturn",
            "%n: uint = CopyObject 2u\nSetMeshOutputsEXT 3u %n\nReturn",
        );
    }
}
