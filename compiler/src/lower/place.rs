//! Places: a variable or value with the indices and swizzle that lead into it. Gathering them first
//! gives one `OpAccessChain` for each load or store.

use super::builder::{Home, Lowerer};
use super::operator::Emit;
use crate::base::Id;
use crate::ir::{Decoration, Global, Marks, Operand};
use crate::spirv::{Capability, DecorationKind, ImageFormat, Need, Op, StorageClass};
use crate::tree::{ExprId, ExprKind, Variable};
use crate::types::layout::Rules;
use crate::types::{
    Dim, Flags, GenericKind, Image, ImageKind, Operation, Precision, Scalar, Swizzle, Type,
};
use smallvec::SmallVec;

pub(super) struct Place {
    /// A pointer if there is a storage class, else a value.
    pub base: Operand,
    pub storage: Option<StorageClass>,
    pub indices: SmallVec<Operand, 4>,
    /// What the indices lead to.
    pub ty: Type,
    pub rules: Option<Rules>,
    pub format: Option<ImageFormat>,
    /// Several components of that vector.
    pub swizzle: Option<Swizzle>,
    pub flags: Flags,
    pub precision: Precision,
    /// Through a reference: the lowest bit that is set is the alignment.
    pub alignment: u32,
    /// The output variable that it is a part of.
    pub output: Option<Id<Variable>>,
}

impl Clone for Place {
    /// The derived one copies index by index.
    #[inline]
    fn clone(&self) -> Place {
        Place { indices: SmallVec::from(&self.indices[..]), ..*self }
    }
}

impl Place {
    pub fn new(base: Operand, storage: Option<StorageClass>, ty: Type) -> Place {
        let (flags, precision) = (Flags::empty(), Precision::None);
        Place {
            base,
            storage,
            indices: SmallVec::new(),
            ty,
            rules: None,
            format: None,
            swizzle: None,
            flags,
            precision,
            alignment: 0,
            output: None,
        }
    }

    pub fn nonuniform_marks(&self) -> Marks {
        if self.flags.contains(Flags::NONUNIFORM) { Marks::NON_UNIFORM } else { Marks::empty() }
    }
}

impl Lowerer<'_> {
    /// Evaluates the indices of any expression, but not yet what they lead to.
    pub fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.body.exprs[id];
        let mut place = match expr.kind {
            _ if expr.flags.contains(Flags::DESCRIPTOR_HEAP)
                && let Some(place) = self.heap_place(id) =>
            {
                place
            }
            ExprKind::Local(local) => {
                let format = self.formats.get(local.index()).copied().flatten();
                match self.home(local) {
                    Home::Value(value) => Place::new(value, None, expr.ty),
                    Home::Pointer(pointer, class) => {
                        Place { format, ..Place::new(pointer, Some(class), expr.ty) }
                    }
                }
            }
            ExprKind::Global(id) => self.variable_place(id),
            ExprKind::Dereference(reference, alignment) => {
                let base = Place::new(
                    self.value(reference),
                    Some(StorageClass::PhysicalStorageBuffer),
                    expr.ty,
                );
                Place { rules: self.globals.rules_of(expr.ty), alignment, ..base }
            }
            ExprKind::Resource(handle, form) => self.resource_place(handle, form),
            ExprKind::Index(base, index) => self.element_place(base, index),
            ExprKind::Operation(Operation::Extract(index), base) => {
                let mut place = self.place(self.body.lists[base][0]);
                self.enter_part(&mut place, index);
                place
            }
            ExprKind::Operation(Operation::Swizzle(swizzle), base) => {
                let mut place = self.place(self.body.lists[base][0]);
                self.enter_swizzle(&mut place, swizzle);
                place
            }
            // The handle stays where it is, and what is loaded from it is marked.
            ExprKind::NonUniform(inner)
                if self.types.is_opaque(expr.ty)
                    && !matches!(self.body.exprs[inner].kind, ExprKind::Combine(..)) =>
            {
                self.place(inner)
            }
            _ => Place::new(self.value(id), None, expr.ty),
        };
        (place.flags, place.precision) = (expr.flags, expr.precision);
        place
    }

    pub fn variable_place(&mut self, mut id: Id<Variable>) -> Place {
        let variables = &self.globals.store.declarations.variables;
        if self.settings.task_payload == Some(variables[id].key) {
            id = variables.intern(Variable {
                storage: StorageClass::TaskPayloadWorkgroupEXT,
                ..variables[id].clone()
            });
        }
        let variable = &variables[id];
        let class = self.globals.storage_class(variable.storage);
        let mut base = Place::new(self.globals.variable(id).into(), Some(class), variable.ty);
        base.output = (class == StorageClass::Output).then_some(id);
        if let (Type::Image(image), true) =
            (variable.ty, self.depth_textures.contains(&variable.key))
        {
            base.ty = Type::Image(Image { shadow: true, ..image });
        }
        Place {
            rules: self.globals.rules_of(variable.ty),
            format: variable.qualifiers.format,
            ..base
        }
    }

    fn resource_place(&mut self, handle: ExprId, form: Id<Variable>) -> Place {
        let (handle, form) = (self.value(handle), &self.globals.store.declarations.variables[form]);
        let (class, format) = (self.globals.storage_class(form.storage), form.qualifiers.format);
        let pointee = self.globals.stored_type(form.ty, None, format);
        let ty = self.globals.pointer_type(class, pointee);
        let pointer = self.append(Op::ConvertUToPtr, Some(ty), &[handle]).into();
        Place {
            rules: self.globals.rules_of(form.ty),
            format,
            ..Place::new(pointer, Some(class), form.ty)
        }
    }

    fn element_place(&mut self, base: ExprId, index: ExprId) -> Place {
        let mut place = self.place(base);
        let index_expr = &self.body.exprs[index];
        let known = match index_expr.kind {
            ExprKind::Constant(constant) => {
                self.types.integer_value(constant).and_then(|at| i32::try_from(at).ok())
            }
            _ => None,
        };
        match known {
            Some(lane) if matches!(place.ty, Type::Vector(..)) => {
                self.enter_swizzle(&mut place, [lane as u8].into_iter().collect())
            }
            Some(at) => self.enter_part(&mut place, at as u32),
            None => {
                let mut at = self.value(index);
                if let Some(swizzle) = place.swizzle.take() {
                    let lanes = swizzle.lanes().iter().map(|&lane| lane.into()).collect();
                    let table = self
                        .types
                        .known(Type::Vector(Scalar::U32, swizzle.lanes().len() as u8), lanes);
                    let table = self.constant(table);
                    at = self.emit(Op::VectorExtractDynamic, Type::UINT, &[table, at]);
                }
                if self.settings.wide_indices
                    && index_expr.ty == Type::UINT
                    && matches!(place.ty, Type::Array(_))
                {
                    at = self.convert(at, Type::UINT, Type::Scalar(Scalar::U64));
                }
                self.need_indexing(place.ty, index_expr.flags.contains(Flags::NONUNIFORM));
                self.enter_element(&mut place, at);
            }
        }
        place
    }

    /// What a variable index into an array of resources needs.
    pub fn need_indexing(&mut self, array: Type, is_nonuniform: bool) {
        use Capability::*;
        let (dynamic, nonuniform) = match self.types.innermost(array) {
            _ if !matches!(array, Type::Array(_)) => return,
            Type::Image(image) => match (image.kind, image.dim) {
                (ImageKind::Subpass, _) => (
                    Some(InputAttachmentArrayDynamicIndexing),
                    InputAttachmentArrayNonUniformIndexing,
                ),
                (ImageKind::Storage, Dim::Buffer) => (
                    Some(StorageTexelBufferArrayDynamicIndexing),
                    StorageTexelBufferArrayNonUniformIndexing,
                ),
                (_, Dim::Buffer) => (
                    Some(UniformTexelBufferArrayDynamicIndexing),
                    UniformTexelBufferArrayNonUniformIndexing,
                ),
                (ImageKind::Storage, _) => (None, StorageImageArrayNonUniformIndexing),
                _ => (None, SampledImageArrayNonUniformIndexing),
            },
            Type::Struct(id) => match self.types.structs[id].block.map(|block| block.storage) {
                Some(StorageClass::StorageBuffer) => (None, StorageBufferArrayNonUniformIndexing),
                Some(StorageClass::Uniform) => (None, UniformBufferArrayNonUniformIndexing),
                _ => return,
            },
            Type::Generic(id) if self.types.generics[id].kind == GenericKind::Tensor => (
                Some(StorageTensorArrayDynamicIndexingARM),
                StorageTensorArrayNonUniformIndexingARM,
            ),
            _ => return,
        };
        if let Some(capability) = if is_nonuniform { Some(nonuniform) } else { dynamic } {
            self.need_always(capability.into());
        }
    }

    pub fn enter_part(&mut self, place: &mut Place, index: u32) {
        let at = self.int(index as i32);
        let Type::Struct(id) = place.ty else { return self.enter_element(place, at) };
        let owner = &self.types.structs[id];
        let member = &owner.members[index as usize];
        if let (Some(rules), Some(StorageClass::PhysicalStorageBuffer)) =
            (place.rules, place.storage)
        {
            place.alignment |= rules.offsets(self.types, owner)[index as usize];
        }
        if !member.qualifiers.needs.is_empty() {
            member.qualifiers.needs.iter().for_each(|&need| self.need_always(need));
        }
        place.rules = place.rules.map(|rules| rules.within(member));
        place.indices.push(at);
        (place.ty, place.format) = (member.ty, member.qualifiers.format);
    }

    pub fn enter_element(&mut self, place: &mut Place, at: Operand) {
        let element = self.types.part(place.ty, 0);
        if let (Some(rules), Some(StorageClass::PhysicalStorageBuffer)) =
            (place.rules, place.storage)
        {
            let scalar = self.types.component(place.ty).map_or(0, Scalar::bytes);
            place.alignment |= match place.ty {
                Type::Array(_) => rules.array_stride(self.types, element),
                Type::Matrix(..) if !rules.row_major => {
                    rules.matrix_stride(self.types, place.ty).unwrap_or(0)
                }
                _ => scalar,
            };
        }
        place.indices.push(at);
        place.ty = element;
    }

    fn enter_swizzle(&mut self, place: &mut Place, swizzle: Swizzle) {
        let swizzle = place.swizzle.take().map_or(swizzle, |first| first.then(swizzle));
        let width = place.ty.width().map_or(0, usize::from);
        match *swizzle.lanes() {
            [lane] => {
                let at = self.uint(lane.into());
                self.enter_element(place, at);
            }
            ref lanes if *lanes == [0, 1, 2, 3][..width] => {}
            _ => place.swizzle = Some(swizzle),
        }
    }

    #[inline]
    pub fn pointee(&mut self, place: &Place) -> Global {
        self.globals.stored_type(place.ty, place.rules, place.format)
    }

    /// A pointer to the place, less its swizzle. The place then starts from that pointer.
    #[inline]
    pub fn address(&mut self, place: &mut Place) -> Operand {
        if place.storage.is_none() || !place.indices.is_empty() {
            self.follow(place);
        }
        place.base
    }

    fn follow(&mut self, place: &mut Place) {
        let class = match place.storage {
            Some(class) => class,
            None => self.spill(place),
        };
        if !place.indices.is_empty() {
            let pointee = self.pointee(place);
            let ty = self.globals.pointer_type(class, pointee);
            place.indices.insert(0, place.base);
            let chain = self.append(Op::AccessChain, Some(ty), &place.indices).into();
            place.base = self.mark(chain, place.nonuniform_marks());
            place.indices.clear();
        }
    }

    /// A pointer to what an expression names, or to a copy of its value.
    pub fn pointer(&mut self, id: ExprId) -> Operand {
        let mut place = self.place(id);
        self.note_write(&place);
        self.address(&mut place)
    }

    /// Writing some outputs, such as the depth, needs an execution mode.
    pub fn note_write(&mut self, place: &Place) {
        let Some(output) = place.output else { return };
        let needs = &self.globals.store.declarations.variables[output].qualifiers.needs;
        needs
            .iter()
            .filter(|need| matches!(need, Need::Mode(_)))
            .for_each(|&need| self.need_always(need));
    }

    /// Puts a value in memory, where a variable index can reach into it.
    fn spill(&mut self, place: &mut Place) -> StorageClass {
        let ty = self.type_of(place.base).expect("a value has a type");
        let is_table =
            matches!(place.base, Operand::Global(_)) && self.settings.target.has_spirv(4);
        let variable = self.variable_of(ty, is_table.then_some(place.base));
        let name = self.types.symbols.intern("indexable");
        let holds_reference = self.globals.globals.innermost(ty).key.is_some();
        self.annotate(variable, |notes| {
            notes.name = Some(name);
            let kinds = [
                (is_table, DecorationKind::NonWritable),
                (holds_reference, DecorationKind::AliasedPointer),
            ];
            notes.decorations.extend(
                kinds
                    .into_iter()
                    .filter(|kind| kind.0)
                    .map(|kind| Decoration::new(None, kind.1, &[])),
            );
        });
        if !is_table {
            self.effect(Op::Store, &[variable.into(), place.base]);
        }
        (place.base, place.storage) = (variable.into(), Some(StorageClass::Function));
        StorageClass::Function
    }
}
