//! What memory qualifiers become: decorations, or under the Vulkan memory model the operands of
//! each access.

use super::GlobalLowerer;
use super::builder::Lowerer;
use super::operator::Parts;
use super::place::Place;
use crate::ir::{Decoration, Global, Operand, Value};
use crate::spirv::{Capability, DecorationKind, Op, StorageClass};
use crate::types::Flags;
use crate::types::layout::{Packing, Rules};
use rspirv::spirv::{MemoryAccess, Scope};

/// The first row that a qualifier has decides.
const SCOPES: [(Flags, Scope); 6] = [
    (Flags::COHERENT.union(Flags::VOLATILE), Scope::QueueFamily),
    (Flags::DEVICE_COHERENT, Scope::Device),
    (Flags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
    (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
    (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
    (Flags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
];

impl GlobalLowerer<'_> {
    pub(super) fn memory_decorations(
        &self,
        member: Option<u32>,
        flags: Flags,
    ) -> impl Iterator<Item = Decoration> + use<> {
        let model = if self.settings.vulkan_memory_model { Flags::empty() } else { Flags::all() };
        let rows = [
            (model & (Flags::COHERENT | Flags::VOLATILE), DecorationKind::Coherent),
            (model & Flags::VOLATILE, DecorationKind::Volatile),
            (Flags::RESTRICT, DecorationKind::Restrict),
            (Flags::READONLY, DecorationKind::NonWritable),
            (Flags::WRITEONLY, DecorationKind::NonReadable),
        ];
        rows.into_iter()
            .filter(move |row| flags.intersects(row.0))
            .map(move |row| Decoration::new(member, row.1, &[]))
    }
}

impl Lowerer<'_> {
    /// The scope in which accesses with these qualifiers are coherent, if they are.
    pub fn coherence_scope(&mut self, flags: Flags) -> Option<Operand> {
        let &(_, scope) = SCOPES.iter().find(|row| flags.intersects(row.0))?;
        if scope == Scope::Device && self.settings.vulkan_memory_model {
            self.need_always(Capability::VulkanMemoryModelDeviceScope.into());
        }
        Some(self.uint(scope as u32))
    }

    /// A load or a store, with the memory operands that the place asks for.
    #[inline(always)]
    pub fn access<const N: usize>(
        &mut self,
        op: Op,
        ty: Option<Global>,
        place: &Place,
        operands: [Operand; N],
    ) -> Value {
        let is_plain = place.storage != Some(StorageClass::PhysicalStorageBuffer)
            && !place.flags.contains(Flags::NONTEMPORAL)
            && !self.settings.vulkan_memory_model;
        if is_plain {
            self.append(op, ty, &operands)
        } else {
            self.qualified_access(op, ty, place, &operands)
        }
    }

    fn qualified_access(
        &mut self,
        op: Op,
        ty: Option<Global>,
        place: &Place,
        operands: &[Operand],
    ) -> Value {
        let mut all = self.memory_operands(place, op == Op::Store);
        all.insert_from_slice_copy(0, operands);
        self.append(op, ty, &all)
    }

    /// The memory access mask of a load or store with what follows it; nothing if it is empty.
    pub fn memory_operands(&mut self, place: &Place, is_store: bool) -> Parts {
        use StorageClass::*;
        let (mut mask, mut rest) = (MemoryAccess::NONE, Parts::new());
        let mut flags = place.flags;
        if place.storage == Some(PhysicalStorageBuffer) {
            mask |= MemoryAccess::ALIGNED;
            let alignment = 1 << place.alignment.trailing_zeros().min(31);
            // SPIR-V allows no less than the largest scalar.
            rest.push(Operand::Literal(
                Rules::new(Packing::Scalar).extent(self.types, place.ty).alignment.max(alignment),
            ));
        }
        mask.set(
            MemoryAccess::NONTEMPORAL,
            flags.contains(Flags::NONTEMPORAL) && place.storage != Some(UniformConstant),
        );
        if self.settings.vulkan_memory_model && place.storage != Some(UniformConstant) {
            flags.set(
                Flags::WORKGROUP_COHERENT,
                flags.contains(Flags::WORKGROUP_COHERENT) || place.storage == Some(Workgroup),
            );
            mask.set(MemoryAccess::VOLATILE, flags.contains(Flags::VOLATILE));
            if matches!(
                place.storage,
                Some(Uniform | Workgroup | StorageBuffer | PhysicalStorageBuffer)
            ) {
                let scope = self.coherence_scope(flags);
                let direction = if is_store {
                    MemoryAccess::MAKE_POINTER_AVAILABLE
                } else {
                    MemoryAccess::MAKE_POINTER_VISIBLE
                };
                mask.set(direction, scope.is_some());
                mask.set(
                    MemoryAccess::NON_PRIVATE_POINTER,
                    scope.is_some() || flags.contains(Flags::NONPRIVATE),
                );
                rest.extend(scope);
            }
        }
        if !mask.is_empty() {
            rest.insert(0, Operand::Literal(mask.bits()));
        }
        rest
    }
}
