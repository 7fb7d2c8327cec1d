//! Drops the variables and constants that no function uses and no pipeline can miss. Emission then
//! leaves out the types and capabilities that only they needed.

use super::analysis::is_table;
use super::context::Context;
use super::optimised::Optimised;
use crate::ir::{Decoration, Function, Global, Module, Operand};
use crate::options::CodeOptions;
use crate::spirv::{BuiltIn, Capability, DecorationKind, Need, StorageClass};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub fn prune(
    cx: &Context,
    linked: &Module,
    functions: &[&Arc<Optimised>],
    options: CodeOptions,
) -> Module {
    let mut module = linked.clone();
    let named = || functions.iter().flat_map(|function| &function.variables).copied();
    if !cx.settings.keeps_frames && module.entry.is_some() {
        // A function may name an earlier form of a variable, which has the same key.
        let used: FxHashSet<_> = named().map(|variable| cx.globals[variable].key).collect();
        module.variables.retain(|&variable| {
            used.contains(&cx.globals[variable].key) || matters_unused(cx, variable, options)
        });
        // Those with a `SpecId`, and the workgroup size.
        module.kept.retain(|&constant| is_decorated(cx, constant, |_| true));
    }
    let mut tables = FxHashSet::default();
    module.variables.extend(named().filter(|&v| is_table(&cx.globals[v]) && tables.insert(v)));
    module
}

/// The addressing model is a part of a module's header, and stays as it is without optimisation.
pub fn addressing<'a>(
    cx: &Context,
    linked: &Module,
    lowered: impl Iterator<Item = &'a Function>,
) -> Option<Need> {
    let is_reference = |ty| cx.points_into(ty, StorageClass::PhysicalStorageBuffer);
    let holds_reference = |ty| {
        let pointee = cx.pointee(Some(ty)).filter(|_| cx.storage(ty).is_some());
        cx.contains(pointee.unwrap_or(ty), &is_reference)
    };
    let locals =
        lowered.flat_map(|function| function.values().map(|value| function.insts[value].ty));
    let types = linked.variables.iter().map(|&variable| cx.globals[variable].ty).chain(locals);
    let is_physical = !linked.references.is_empty() && types.flatten().any(holds_reference);
    is_physical.then_some(Capability::PhysicalStorageBufferAddresses.into())
}

fn is_decorated(cx: &Context, global: Global, test: impl Fn(&Decoration) -> bool) -> bool {
    cx.notes(global).is_some_and(|notes| notes.decorations.iter().any(test))
}

fn matters_unused(cx: &Context, variable: Global, options: CodeOptions) -> bool {
    use StorageClass::*;
    match cx.globals[variable].ty.and_then(|ty| cx.storage(ty)) {
        Some(Private | Workgroup) => false,
        Some(Uniform | UniformConstant | StorageBuffer | PushConstant) => options.preserve_bindings,
        Some(Input) => {
            options.preserve_inputs || is_decorated(cx, variable, asks_for_sample_shading)
        }
        // The next stage may read an output, and some ray instructions name a payload by number.
        _ => true,
    }
}

fn asks_for_sample_shading(decoration: &Decoration) -> bool {
    let is = |input: BuiltIn| decoration.operands[..] == [Operand::Literal(input as u32)];
    decoration.kind == DecorationKind::Sample as u32
        || decoration.kind == DecorationKind::BuiltIn as u32
            && (is(BuiltIn::SampleId) || is(BuiltIn::SamplePosition))
}
