//! Lowers types. One source type has several forms: in buffer memory it has offsets and strides,
//! and its `bool`s are `uint`s.

use super::GlobalLowerer;
use crate::base::Symbol;
use crate::ir::{Decoration, Global, GlobalData, Notes, Operand, Operands, SmallTypes};
use crate::spirv::{Capability, DecorationKind, ImageFormat, Need, Op, Opcode, StorageClass};
use crate::tree::Referent;
use crate::types::layout::Rules;
use crate::types::{
    Array, Dim, Generic, GenericKind, Image, ImageKind, Length, Opaque, Scalar, Struct, Type,
};

/// The formats that every device has.
const BASIC_FORMATS: &[ImageFormat] = {
    use ImageFormat::*;
    &[
        Rgba32f, Rgba16f, R32f, Rgba8, Rgba8Snorm, Rgba32i, Rgba16i, Rgba8i, R32i, Rgba32ui,
        Rgba16ui, Rgba8ui, R32ui,
    ]
};

impl GlobalLowerer<'_> {
    /// The type of a value.
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Global {
        self.vector_slot(ty).and_then(|slot| *slot).unwrap_or_else(|| self.uncommon_type(ty))
    }

    #[inline]
    fn vector_slot(&mut self, ty: Type) -> Option<&mut Option<Global>> {
        let (scalar, width) = match ty {
            Type::Scalar(scalar) => (scalar, 1),
            Type::Vector(scalar, width) => (scalar, width),
            _ => return None,
        };
        Some(&mut self.vector_types[scalar as usize][usize::from(width % 4)])
    }

    #[inline(never)]
    fn uncommon_type(&mut self, ty: Type) -> Global {
        if let Some(known) = self.other_types.get(ty) {
            return known;
        }
        let lowered = self.shared_type(ty, None);
        match self.vector_slot(ty) {
            Some(slot) => *slot.insert(lowered),
            None => self.other_types.put(ty, lowered),
        }
    }

    /// The type of what lies in memory under `rules`, or of an image with a format.
    #[inline]
    pub fn stored_type(
        &mut self,
        ty: Type,
        rules: Option<Rules>,
        format: Option<ImageFormat>,
    ) -> Global {
        if rules.is_none() && format.is_none() {
            self.ty(ty)
        } else {
            self.qualified_type(ty, rules, format)
        }
    }

    fn qualified_type(
        &mut self,
        ty: Type,
        rules: Option<Rules>,
        format: Option<ImageFormat>,
    ) -> Global {
        match (ty, rules) {
            (Type::Image(image), _) if format.is_some() => self.image_type(image, format),
            (Type::Array(id), _) if format.is_some() => {
                self.array_type(self.types.arrays[id], None, format)
            }
            (Type::Array(_) | Type::Struct(_), Some(_)) => self.shared_type(ty, rules),
            (_, Some(_)) if self.types.component(ty) == Some(Scalar::Bool) => {
                self.ty(self.types.with_component(ty, Scalar::U32))
            }
            _ => self.ty(ty),
        }
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Global) -> Global {
        let key = (class, pointee);
        let known = self.pointers.get(key);
        known.unwrap_or_else(|| self.pointers.put(key, self.globals.pointer_type(class, pointee)))
    }

    fn shared_type(&mut self, ty: Type, rules: Option<Rules>) -> Global {
        let (store, key) = (self.store, (ty, rules, self.variant()));
        *store.lowered_types.get_or(key, || self.new_type(ty, rules))
    }

    pub(super) fn needing(
        &self,
        op: impl Into<Opcode>,
        operands: &[Operand],
        needs: Vec<Need>,
    ) -> Global {
        let notes = self.globals.note(Notes { needs, ..Notes::default() });
        self.globals.intern(GlobalData { notes, ..GlobalData::new(op, None, operands) })
    }

    fn new_type(&mut self, ty: Type, rules: Option<Rules>) -> Global {
        let globals = self.globals;
        let count = |count: u8| Operand::Literal(count.into());
        match ty {
            Type::Error | Type::Void | Type::String | Type::Function => {
                globals.plain(Op::TypeVoid, None, &[])
            }
            Type::Scalar(scalar) => globals.scalar_type(scalar),
            Type::Vector(scalar, width) => globals.plain(
                Op::TypeVector,
                None,
                &[globals.scalar_type(scalar).into(), count(width)],
            ),
            Type::Matrix(scalar, columns, rows) => globals.plain(
                Op::TypeMatrix,
                None,
                &[self.ty(Type::Vector(scalar, rows)).into(), count(columns)],
            ),
            Type::Image(image) => self.image_type(image, None),
            Type::Sampler { .. } => globals.plain(Op::TypeSampler, None, &[]),
            Type::Opaque(opaque) => self.opaque_type(opaque),
            Type::Array(id) => self.array_type(self.types.arrays[id], rules, None),
            Type::Struct(id) => {
                self.struct_type(&self.types.structs[id], rules.or(self.rules_of(ty)))
            }
            Type::Reference(name) => self.reference_type(name),
            Type::Generic(id) => self.generic_type(&self.types.generics[id]),
        }
    }

    fn opaque_type(&mut self, opaque: Opaque) -> Global {
        let (op, capability) = match opaque {
            Opaque::AtomicCounter => return self.ty(Type::UINT),
            // Emission adds a capability if the module has none that covers it.
            Opaque::AccelerationStructure => (Op::TypeAccelerationStructureKHR, None),
            Opaque::RayQuery => (Op::TypeRayQueryKHR, Some(Capability::RayQueryKHR)),
            Opaque::HitObjectNv => {
                (Op::TypeHitObjectNV, Some(Capability::ShaderInvocationReorderNV))
            }
            Opaque::HitObject => {
                (Op::TypeHitObjectEXT, Some(Capability::ShaderInvocationReorderEXT))
            }
        };
        self.needing(op, &[], capability.map(Need::from).into_iter().collect())
    }

    fn reference_type(&mut self, name: Symbol) -> Global {
        let class = Operand::Literal(StorageClass::PhysicalStorageBuffer as u32);
        let needs = vec![Capability::PhysicalStorageBufferAddresses.into()];
        let notes = self.globals.note(Notes { needs, ..Notes::default() });
        self.globals.intern(GlobalData {
            notes,
            key: Some(name),
            ..GlobalData::new(Op::TypePointer, None, &[class])
        })
    }

    /// A reference type, and the block that it points to.
    pub fn referent(&mut self, referent: &Referent) -> Option<(Global, Global)> {
        let name = self.types.as_struct(referent.block)?.name;
        Some((self.ty(Type::Reference(name)), self.ty(referent.block)))
    }

    fn image_type(&mut self, image: Image, format: Option<ImageFormat>) -> Global {
        use Capability::*;
        let is_sampled = matches!(image.kind, ImageKind::Combined | ImageKind::Texture);
        let either = |sampled, storage| Some(if is_sampled { sampled } else { storage });
        let (dim, by_dim) = match (image.kind, image.dim) {
            (ImageKind::Subpass, _) => (6, Some(InputAttachment)),
            (ImageKind::Attachment, _) => (4173, Some(TileImageColorReadAccessEXT)),
            (_, Dim::D1) => (0, either(Sampled1D, Image1D)),
            (_, Dim::D2) => (1, None),
            (_, Dim::D3) => (2, None),
            (_, Dim::Cube) => {
                (3, either(SampledCubeArray, ImageCubeArray).filter(|_| image.arrayed))
            }
            (_, Dim::Rect) => (4, either(SampledRect, ImageRect)),
            (_, Dim::Buffer) => (5, either(SampledBuffer, ImageBuffer)),
        };
        let is_multisampled_storage = image.multisampled && image.kind == ImageKind::Storage;
        let format = format.filter(|&format| {
            format != ImageFormat::Unknown
                && (image.kind == ImageKind::Storage || image.dim == Dim::Buffer)
        });
        let is_wide = image.texel.bits() == 64;
        let capabilities = [
            by_dim,
            is_multisampled_storage.then_some(StorageImageMultisample),
            (is_multisampled_storage && image.arrayed).then_some(ImageMSArray),
            format
                .filter(|format| !is_wide && !BASIC_FORMATS.contains(format))
                .map(|_| StorageImageExtendedFormats),
            is_wide.then_some(Int64ImageEXT),
            (image.texel == Scalar::F16).then_some(Float16ImageAMD),
        ];
        let literals = [
            dim,
            if self.settings.unknown_depth { 2 } else { image.shadow.into() },
            image.arrayed.into(),
            image.multisampled.into(),
            if is_sampled { 1 } else { 2 },
            format.map_or(0, |format| format as u32),
        ];
        let mut operands = vec![self.globals.scalar_type(image.texel).into()];
        operands.extend(literals.map(Operand::Literal));
        let lowered = self.needing(
            Op::TypeImage,
            &operands,
            capabilities.into_iter().flatten().map(Need::from).collect(),
        );
        // SPIR-V 1.6 has no sampled image of a buffer.
        let is_plain_buffer = image.dim == Dim::Buffer && self.settings.target.has_spirv(6);
        let is_combined =
            image.kind == ImageKind::Combined || is_sampled && self.settings.combined_samplers;
        if is_combined && !is_plain_buffer {
            return self.globals.plain(Op::TypeSampledImage, None, &[lowered.into()]);
        }
        lowered
    }

    pub(super) fn length(&mut self, length: Length) -> Option<Global> {
        match length {
            Length::Fixed(length) => Some(self.number(Scalar::U32, length.into())),
            Length::Specialized(constant, _) => Some(self.constant(constant)),
            Length::Unsized => None,
        }
    }

    fn array_type(
        &mut self,
        array: Array,
        rules: Option<Rules>,
        format: Option<ImageFormat>,
    ) -> Global {
        let mut operands = Operands::from([self.stored_type(array.element, rules, format).into()]);
        operands.extend(self.length(array.length).map(Operand::Global));
        let op = if array.length == Length::Unsized { Op::TypeRuntimeArray } else { Op::TypeArray };
        // The blocks of an array are separate resources, with no distance between them.
        let stride = rules.filter(|_| self.rules_of(array.element).is_none()).map(|rules| {
            Decoration::new(
                None,
                DecorationKind::ArrayStride,
                &[rules.array_stride(self.types, array.element)],
            )
        });
        let notes = self
            .globals
            .note(Notes { decorations: stride.into_iter().collect(), ..Notes::default() });
        self.globals.intern(GlobalData { notes, ..GlobalData::new(op, None, &operands) })
    }

    fn struct_type(&mut self, of: &Struct, rules: Option<Rules>) -> Global {
        let mut notes = Notes { name: Some(of.name), ..Notes::default() };
        let mut operands = Operands::with_capacity(of.members.len());
        let offsets = rules.map(|rules| rules.offsets(self.types, of));
        let storage = of.block.map(|block| block.storage);
        for (index, member) in (0..).zip(&of.members) {
            let inner = rules.map(|rules| rules.within(member));
            operands.push(self.stored_type(member.ty, inner, member.qualifiers.format).into());
            notes.member_names.push(member.name);
            let own = self.qualifier_notes(Some(index), &member.qualifiers);
            notes.decorations.extend(own.decorations);
            notes
                .needs
                .extend(own.needs.into_iter().filter(|_| member.qualifiers.builtin().is_none()));
            let mut decorate = |kind, literals: &[u32]| {
                notes.decorations.push(Decoration::new(Some(index), kind, literals))
            };
            if let (Some(inner), Some(offsets)) = (inner, &offsets) {
                decorate(DecorationKind::Offset, &[offsets[index as usize]]);
                if let Some(stride) = inner.matrix_stride(self.types, member.ty) {
                    decorate(
                        if inner.row_major {
                            DecorationKind::RowMajor
                        } else {
                            DecorationKind::ColMajor
                        },
                        &[],
                    );
                    decorate(DecorationKind::MatrixStride, &[stride]);
                }
            }
            match storage {
                Some(StorageClass::Output)
                    if self.settings.invariant_outputs
                        && !member.qualifiers.has(DecorationKind::Invariant) =>
                {
                    decorate(DecorationKind::Invariant, &[]);
                }
                Some(
                    StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
                    | StorageClass::ShaderRecordBufferKHR,
                ) => {
                    notes
                        .decorations
                        .extend(self.memory_decorations(Some(index), member.qualifiers.flags));
                }
                _ => {}
            }
        }
        if let Some(storage) = storage {
            let is_old_buffer = storage != self.storage_class(storage);
            let kind =
                if is_old_buffer { DecorationKind::BufferBlock } else { DecorationKind::Block };
            notes.decorations.push(Decoration::new(None, kind, &[]));
        }
        if storage == Some(StorageClass::PhysicalStorageBuffer) {
            for member in operands.iter().filter_map(|member| member.as_global()) {
                notes.needs.extend(self.storage_needs(
                    StorageClass::PhysicalStorageBuffer,
                    Type::Void,
                    member,
                ));
            }
        }
        let notes = self.globals.note(notes);
        self.globals
            .intern(GlobalData { notes, ..GlobalData::new(Op::TypeStruct, None, &operands) })
    }

    fn generic_type(&mut self, generic: &Generic) -> Global {
        if let Some(spirv) = &generic.spirv {
            let operands = self.arguments(&spirv.operands);
            return self.needing(spirv.opcode, &operands, spirv.needs.clone());
        }
        if let (GenericKind::LongVector, Some(scalar), Length::Fixed(width)) = (
            generic.kind,
            generic.component,
            generic.arguments.first().map_or(Length::Unsized, |&c| self.types.length_from(c)),
        ) {
            let operands = [self.globals.scalar_type(scalar).into(), Operand::Literal(width)];
            return self.needing(Op::TypeVector, &operands, vec![Capability::LongVectorEXT.into()]);
        }
        let (op, capability) = match generic.kind {
            GenericKind::CooperativeMatrix => {
                (Op::TypeCooperativeMatrixKHR, Capability::CooperativeMatrixKHR)
            }
            GenericKind::CooperativeMatrixNv => {
                (Op::TypeCooperativeMatrixNV, Capability::CooperativeMatrixNV)
            }
            GenericKind::CooperativeVector => {
                (Op::TypeVectorIdEXT, Capability::CooperativeVectorNV)
            }
            GenericKind::LongVector | GenericKind::Spirv => {
                (Op::TypeVectorIdEXT, Capability::LongVectorEXT)
            }
            GenericKind::TensorLayout => (Op::TypeTensorLayoutNV, Capability::TensorAddressingNV),
            GenericKind::TensorView => (Op::TypeTensorViewNV, Capability::TensorAddressingNV),
            GenericKind::Tensor => (Op::TypeTensorARM, Capability::TensorsARM),
        };
        let mut needs = vec![Need::from(capability)];
        let mut operands: Operands =
            generic.component.map(|s| self.globals.scalar_type(s).into()).into_iter().collect();
        operands.extend(
            generic.arguments.iter().map(|&argument| Operand::Global(self.constant(argument))),
        );
        needs.extend(match generic.component.filter(|_| generic.is_matrix()) {
            Some(Scalar::BFloat16) => Some(Need::from(Capability::BFloat16CooperativeMatrixKHR)),
            Some(Scalar::E5M2 | Scalar::E4M3) => {
                Some(Capability::Float8CooperativeMatrixEXT.into())
            }
            _ => None,
        });
        let computed = generic.component.filter(|_| generic.kind != GenericKind::LongVector);
        needs.extend(computed.into_iter().flat_map(|scalar| SmallTypes::of(scalar).arithmetic()));
        self.needing(op, &operands, needs)
    }
}
