//! Names the blocks that the source does not name, whose provisional names start with `@`.
//!
//! Buffers of one type share their block, and reflection tools know it by the name that glslang
//! gives it: none if a function takes one, else that of the first buffer that the code uses.

use super::Shader;
use super::calls::CallGraph;
use super::variables::Variables;
use crate::types::{Struct, Type};
use rustc_hash::FxHashMap;

impl Variables<'_> {
    pub(super) fn name_blocks(&mut self, shader: &Shader, graph: &CallGraph) {
        let (types, variables) = (&self.store.types, &self.store.declarations.variables);
        // A handle to an element of an array names the element's type, which must then stay as it is.
        let has_handles = || shader.items.iter().any(|item| item.typed.summary.needs_legalising);
        let provisional = |ty| {
            types.as_struct(types.innermost(ty)).filter(|block| {
                types.symbols[block.name].starts_with('@')
                    && (types.as_array(ty).is_none() || !has_handles())
            })
        };
        if !self.entries.values().any(|entry| provisional(entry.variable.ty).is_some()) {
            return;
        }
        let reached = shader.items.iter().enumerate().filter(|&(index, _)| graph.is_reached(index));
        let summaries = reached.map(|(_, item)| &item.typed.summary);
        let passed = summaries.clone().flat_map(|summary| &summary.passed_blocks);
        let mut names: FxHashMap<Type, _> =
            passed.map(|&ty| (ty, types.symbols.intern(""))).collect();
        for &used in summaries.flat_map(|summary| &summary.uses) {
            names.entry(types.innermost(variables[used].ty)).or_insert(variables[used].name);
        }
        for entry in self.entries.values_mut() {
            if let Some(block) = provisional(entry.variable.ty) {
                let name =
                    *names.entry(types.innermost(entry.variable.ty)).or_insert(entry.variable.name);
                let named = Type::Struct(types.structs.intern(Struct { name, ..block.clone() }));
                entry.variable.to_mut().ty = types.with_innermost(entry.variable.ty, named);
            }
        }
    }
}
