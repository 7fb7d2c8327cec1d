//! The descriptor heaps. As with DXC, a heap is an array of no size for each type of resource that
//! is taken from it, and these arrays share a binding.

use crate::base::{Id, Symbol};
use crate::hlsl::objects::Heap;
use crate::hlsl::types::{Object, ObjectKind, Ty};
use crate::hlsl::words::Words;
use crate::spirv::DecorationKind;
use crate::tree::{IndexUse, Placement, Variable};
use crate::types::{Flags, Length};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::Value;

/// The counters are bound after both heaps.
const COUNTERS_RANK: u8 = 2;

impl Checker<'_> {
    pub(super) fn heap_entry(&mut self, heap: Heap, index: Value) -> Value {
        let entry = Object { kind: ObjectKind::HeapEntry(heap), element: Ty::Void };
        let flags = self[index].flags & Flags::NONUNIFORM;
        let index = self.coerce(index, Ty::UINT);
        self.out.body.exprs[index.id].flags |= flags;
        index.seen_as(Ty::Object(self.tables.objects.intern(entry)))
    }

    fn heap_key(&self, name: &str, ty: Ty) -> Symbol {
        self.symbol(&format!("{name}#{}", self.show(ty)))
    }

    /// The resource of type `ty` that an entry stands for.
    pub fn heap_resource(&mut self, heap: Heap, entry: Value, ty: Ty, object: Object) -> Value {
        let name = self.symbol(heap.name());
        let mut view = self.resource_variable(name, object, Words::empty());
        // Under Vulkan's memory model each access says it, and no access knows the declaration.
        if self.context.options.vulkan_memory_model && object.is_writable() {
            view.set_memory_flags(self.types, Flags::COHERENT, true);
        }
        let view = self.heap_view(view, ty, heap as u8);
        if object.has_counter() {
            let counters = self.heap_view(self.counter_variable(name), ty, COUNTERS_RANK);
            self.counters.insert(view, counters);
        }
        let view = self.use_variable(view, ty);
        let resource = self.element(view, entry.seen_as(Ty::UINT), ty);
        self.load(resource)
    }

    fn heap_view(&mut self, mut view: Variable, ty: Ty, rank: u8) -> Id<Variable> {
        view.key = self.heap_key(self.text(view.name), ty);
        view.ty = self.types.array(view.ty, Length::Unsized);
        view.qualifiers.flags |= Flags::IMPLIED;
        let summary = &mut self.out.summary;
        summary.placements.push((view.key, Placement::Heap(rank)));
        summary.indices.push(IndexUse {
            variable: view.key,
            member: None,
            index: None,
            token: self.token,
        });
        self.declarations.variables.intern(view)
    }

    /// A variable that is `globallycoherent` makes the heap's resources of its type so.
    pub fn make_heap_coherent(&mut self, ty: Ty) {
        if !self.context.options.vulkan_memory_model {
            let key = self.heap_key(Heap::Resources.name(), ty);
            self.out.summary.decorations.push((key, DecorationKind::Coherent));
        }
    }
}
