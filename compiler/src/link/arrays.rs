//! Gives a size to arrays that the source left without one.

use super::variables::Variables;
use super::{Report, Shader, problems};
use crate::base::Symbol;
use crate::spirv::StorageClass;
use crate::types::{Flags, Length, Type, Types};
use rustc_hash::FxHashMap;

/// How an array is indexed, over the whole program.
#[derive(Clone, Copy, Default)]
struct Reach {
    length: u32,
    is_variable: bool,
}

type Reaches = FxHashMap<(Symbol, Option<u32>), Reach>;

fn is_unsized(types: &Types, ty: Type) -> bool {
    types.as_array(ty).is_some_and(|array| array.length == Length::Unsized)
}

/// Sizes the dimension that has no size. It is an inner one only in arrays with an element for each view.
fn with_length(types: &Types, ty: Type, length: u32) -> Type {
    match types.as_array(ty) {
        Some(array) if array.length == Length::Unsized => {
            types.array(array.element, Length::Fixed(length.max(1)))
        }
        Some(array) => types.array(with_length(types, array.element, length), array.length),
        None => ty,
    }
}

impl Variables<'_> {
    pub(super) fn size_arrays(&mut self, shader: &Shader, report: &mut Report) {
        let types = &self.store.types;
        let mut reaches = Reaches::default();
        for used in shader.items.iter().flat_map(|item| &item.typed.summary.indices) {
            let reach = reaches.entry((used.variable, used.member)).or_default();
            reach.length = reach.length.max(used.index.map_or(0, |index| index.saturating_add(1)));
            reach.is_variable |= used.index.is_none();
        }
        for (&key, entry) in &mut self.entries {
            let variable = &entry.variable;
            if variable.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP) {
                continue;
            }
            let reach = |member| reaches.get(&(key, member)).copied().unwrap_or_default();
            let mut ty = variable.ty;
            if is_unsized(types, ty) && !(reach(None).is_variable && variable.is_descriptor(types))
            {
                let by_mode =
                    variable.sized_by.and_then(|kind| shader.pipeline.array_lengths[kind as usize]);
                ty = with_length(types, ty, by_mode.unwrap_or(reach(None).length));
            }
            if let Some(block) = variable.block(types) {
                let is_sized_here = |index: usize| {
                    let is_run_time = matches!(
                        variable.storage,
                        StorageClass::StorageBuffer | StorageClass::ShaderRecordBufferKHR
                    ) || variable.storage == StorageClass::Uniform
                        && reach(Some(index as u32)).is_variable;
                    types.contains_unsized(block.members[index].ty)
                        && !(is_run_time && index + 1 == block.members.len())
                };
                if (0..block.members.len()).any(is_sized_here) {
                    let mut sized = block.clone();
                    for (index, member) in sized
                        .members
                        .iter_mut()
                        .enumerate()
                        .filter(|&(index, _)| is_sized_here(index))
                    {
                        member.ty = with_length(types, member.ty, reach(Some(index as u32)).length);
                    }
                    ty = types.with_innermost(ty, Type::Struct(types.structs.intern(sized)));
                }
            }
            if ty != variable.ty {
                entry.variable.to_mut().ty = ty;
            }
        }
        self.check_indices(shader, report);
    }

    /// An index may have been written before a later line fixed the size.
    fn check_indices(&self, shader: &Shader, report: &mut Report) {
        let types = &self.store.types;
        for item in &shader.items {
            for used in item.typed.summary.indices.iter().filter(|used| used.member.is_none()) {
                if let (Some(index), Some(entry)) = (used.index, self.entries.get(&used.variable))
                    && let Length::Fixed(size) = types.length(entry.variable.ty)
                    && index >= size
                {
                    // The declaration is at fault if it is the later of the two.
                    let site = item.site(used.token);
                    let site = if entry.site.place > site.place { entry.site } else { site };
                    report.at(
                        site,
                        problems::index_past_size(index, entry.variable.display_name(types), size),
                    );
                }
            }
        }
    }
}
