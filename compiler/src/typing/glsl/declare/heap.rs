//! The `resourceheap` and `samplerheap` blocks of `GL_EXT_structured_descriptor_heap`.

use super::problems;
use super::qualifiers::{Stated, storage_row};
use crate::glsl::layouts::Storage;
use crate::parse::glsl::syntax::Name;
use crate::spirv::{BuiltIn, DecorationKind};
use crate::tree::{ExprId, ExprKind, Variable};
use crate::types::{Argument, Decoration, Flags, ImageKind, Opaque, Operation, Type};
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

    pub(super) fn heap_variable(&mut self, stated: &Stated, variable: &mut Variable) {
        let qualifiers = &mut variable.qualifiers;
        qualifiers.flags |= Flags::DESCRIPTOR_HEAP;
        if stated.is(Storage::SAMPLER_HEAP) {
            qualifiers.set(DecorationKind::BuiltIn, &[BuiltIn::SamplerHeapEXT as u32]);
        }
        let Some(offset) = stated.heap_offset.filter(|&offset| !self[offset].ty.is_error()) else {
            return;
        };
        match self.heap_offset(offset) {
            Some(arguments) => qualifiers.decorations.push(Decoration {
                kind: DecorationKind::Offset as u32,
                arguments: arguments.into(),
            }),
            None => self.report(self[offset].token, problems::heap_offset()),
        }
    }

    /// A constant, or a read-only variable and the indices that lead into it.
    fn heap_offset(&self, offset: ExprId) -> Option<Vec<Argument>> {
        self[offset]
            .ty
            .scalar()
            .filter(|scalar| scalar.is_integer() && self[offset].ty.is_scalar())?;
        let step = |expr: ExprId| match self[expr].kind {
            ExprKind::Constant(constant) => self
                .types
                .integer_value(constant)
                .is_none_or(|value| value >= 0)
                .then_some(Argument::Constant(constant)),
            ExprKind::Global(id) => {
                let (variable, flags) = (&self.declarations.variables[id], self[offset].flags);
                let is_fixed = !variable.is_writable() || flags.contains(Flags::READONLY);
                (is_fixed && !flags.contains(Flags::DESCRIPTOR_HEAP))
                    .then_some(Argument::Variable(id.index() as u32))
            }
            ExprKind::Operation(Operation::Extract(index), _) => Some(Argument::Literal(index)),
            ExprKind::Operation(Operation::Swizzle(swizzle), _) if swizzle.lanes().len() == 1 => {
                Some(Argument::Literal(swizzle.lanes()[0].into()))
            }
            ExprKind::Index(_, index) => {
                Some(Argument::Literal(self.types.integer_value(self.constant_of(index)?)? as u32))
            }
            _ => None,
        };
        let mut arguments: Vec<_> = self.out.body.path(offset).map(step).collect::<Option<_>>()?;
        arguments.reverse();
        Some(arguments)
    }
}
