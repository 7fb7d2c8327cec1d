//! The `resourceheap` and `samplerheap` blocks of `GL_EXT_structured_descriptor_heap`.

use super::problems;
use super::qualifiers::{Stated, storage_row};
use crate::glsl::layouts::Storage;
use crate::parse::glsl::syntax::Name;
use crate::tree::Variable;
use crate::types::{Flags, ImageKind, Opaque, Type};
use crate::typing::glsl::checker::Checker;

impl Checker<'_> {
    /// Whether it is the type that a `buffer_type` block declares.
    pub(super) fn is_buffer_type(&self, ty: Type) -> bool {
        self.types.as_struct(self.types.innermost(ty)).is_some_and(|of| of.block.is_some())
    }

    pub(super) fn check_heap_member(
        &mut self,
        heap: &Stated,
        stated: &Stated,
        ty: Type,
        name: Name,
    ) {
        self.check_format(stated, self.types.innermost(ty), name);
        let belongs = |part: Type| match part {
            Type::Sampler { .. } => heap.is(Storage::SAMPLER_HEAP),
            Type::Image(image) if image.kind == ImageKind::Combined => false,
            Type::Opaque(opaque) if opaque != Opaque::AccelerationStructure => false,
            _ if self.types.is_opaque(part) || self.is_buffer_type(part) => {
                heap.is(Storage::RESOURCE_HEAP)
            }
            _ => self.fits_in_memory(part),
        };
        if self.types.contains(ty, &|part| !belongs(part)) {
            let place = format_args!("in a `{}`", storage_row(heap.storage).name);
            self.report(name.token, problems::misplaced_type(self.types.display(ty), place));
        }
    }

    pub(super) fn heap_variable(&mut self, _stated: &Stated, variable: &mut Variable) {
        variable.qualifiers.flags |= Flags::DESCRIPTOR_HEAP;
    }
}
