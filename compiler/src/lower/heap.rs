//! Resources in descriptor heaps, of `GL_EXT_descriptor_heap`. They have no variable of their own:
//! each is an element of one of the two heaps, seen as an array of descriptors of its type.

use super::GlobalLowerer;
use super::builder::{Lowerer, marks_of};
use super::place::Place;
use crate::ir::{Decoration, Global, GlobalData, Marks, Notes, Operand};
use crate::spirv::{BuiltIn, Capability, DecorationKind, Op, StorageClass};
use crate::tree::{ExprId, ExprKind, Variable};
use crate::types::{Flags, Type};

impl GlobalLowerer<'_> {
    fn untyped_pointer(&self, class: StorageClass) -> Global {
        let needs = vec![Capability::UntypedPointersKHR.into()];
        self.needing(Op::TypeUntypedPointerKHR, &[Operand::Literal(class as u32)], needs)
    }

    /// The heap that a resource is in.
    pub(super) fn heap_of(&mut self, variable: &Variable) -> Global {
        let (name, builtin) = match self.types.innermost(variable.ty) {
            Type::Sampler { .. } => ("sampler_heap", BuiltIn::SamplerHeapEXT),
            _ => ("resource_heap", BuiltIn::ResourceHeapEXT),
        };
        let name = Some(self.types.symbols.intern(name));
        let decorations = vec![Decoration::new(None, DecorationKind::BuiltIn, &[builtin as u32])];
        let notes = self.globals.note(Notes {
            name,
            decorations,
            needs: vec![Capability::DescriptorHeapEXT.into()],
            ..Notes::default()
        });
        let class = StorageClass::UniformConstant;
        let data = GlobalData::new(
            Op::UntypedVariableKHR,
            Some(self.untyped_pointer(class)),
            &[Operand::Literal(class as u32)],
        );
        self.globals.intern(GlobalData { notes, key: name, ..data })
    }

    fn descriptor_array(&mut self, descriptor: Global) -> Global {
        let size = self.globals.plain(
            Op::ConstantSizeOfEXT,
            Some(self.ty(Type::UINT)),
            &[descriptor.into()],
        );
        let stride = Decoration {
            operands: [size.into()].into(),
            ..Decoration::new(None, DecorationKind::ArrayStrideIdEXT, &[])
        };
        let notes = self.globals.note(Notes { decorations: vec![stride], ..Notes::default() });
        self.globals.intern(GlobalData {
            notes,
            ..GlobalData::new(Op::TypeRuntimeArray, None, &[descriptor.into()])
        })
    }
}

impl Lowerer<'_> {
    /// The place of an expression that picks one descriptor from a heap.
    pub fn heap_place(&mut self, id: ExprId) -> Option<Place> {
        let expr = &self.body.exprs[id];
        let ExprKind::Index(array, index) = expr.kind else { return None };
        let ExprKind::Global(declared) = self.body.exprs[array].kind else { return None };
        let variable = &self.globals.store.declarations.variables[declared];
        let (heap, at) = (self.globals.variable(declared), self.value(index));
        self.need_indexing(variable.ty, expr.flags.contains(Flags::NONUNIFORM));
        let block = self.types.as_struct(expr.ty).and_then(|block| block.block);
        let resource = self.globals.stored_type(expr.ty, None, variable.qualifiers.format);
        let descriptor = block.map_or(resource, |block| {
            self.globals.globals.plain(
                Op::TypeBufferEXT,
                None,
                &[Operand::Literal(block.storage as u32)],
            )
        });
        let operands = [self.globals.descriptor_array(descriptor).into(), heap.into(), at];
        let ty = self.globals.untyped_pointer(StorageClass::UniformConstant);
        let pointer = self.append(Op::UntypedAccessChainKHR, Some(ty), &operands).into();
        self.mark(pointer, marks_of(expr) & Marks::NON_UNIFORM);
        let Some(block) = block else {
            return Some(Place {
                format: variable.qualifiers.format,
                ..Place::new(pointer, Some(StorageClass::UniformConstant), expr.ty)
            });
        };
        let ty = self.globals.pointer_type(block.storage, resource);
        let buffer = self.append(Op::BufferPointerEXT, Some(ty), &[pointer]).into();
        Some(Place {
            rules: self.globals.rules_of(expr.ty),
            ..Place::new(buffer, Some(block.storage), expr.ty)
        })
    }
}
