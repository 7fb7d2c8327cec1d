//! Lowers what stands at module level: here variables and the names of functions, and in the
//! sibling modules types and constants.

use super::mangle::mangled_name;
use super::{Formats, Settings};
use crate::base::{Id, Recent, Symbol};
use crate::db::Store;
use crate::ir::{Decoration, Global, GlobalData, Globals, Notes, Operand, Operands, SmallTypes};
use crate::spirv::{Capability, DecorationKind, Need, Op, StorageClass, string_words};
use crate::tree::{Parameter, Signature, Variable};
use crate::types::layout::Rules;
use crate::types::{self, Argument, Constant, Flags, Length, Qualifiers, Scalar, Type, Types};

/// Has caches in front of the database's tables.
pub struct GlobalLowerer<'a> {
    pub store: &'a Store,
    pub types: &'a Types,
    pub globals: &'a Globals,
    pub settings: Settings,
    /// Scalars and vectors, by component and width.
    pub(super) vector_types: [[Option<Global>; 4]; Scalar::COUNT],
    pub(super) other_types: Recent<Type, Global, 16>,
    pub(super) pointers: Recent<(StorageClass, Global), Global, 32>,
    pub(super) constants: Recent<Constant, Global, 32>,
    pub(super) numbers: Recent<(Scalar, u64), Global, 16>,
    variables: Recent<Id<Variable>, Global, 16>,
}

/// What 16-bit and 8-bit types need in each storage class that can hold them with no arithmetic.
const STORAGE_CAPABILITIES: &[(StorageClass, Capability, Option<Capability>)] = {
    use {Capability::*, StorageClass as S};
    &[
        (S::StorageBuffer, StorageBuffer16BitAccess, Some(StorageBuffer8BitAccess)),
        (S::PhysicalStorageBuffer, StorageBuffer16BitAccess, Some(StorageBuffer8BitAccess)),
        (S::Uniform, UniformAndStorageBuffer16BitAccess, Some(UniformAndStorageBuffer8BitAccess)),
        (S::PushConstant, StoragePushConstant16, Some(StoragePushConstant8)),
        (S::Input, StorageInputOutput16, None),
        (S::Output, StorageInputOutput16, None),
        (
            S::Workgroup,
            WorkgroupMemoryExplicitLayout16BitAccessKHR,
            Some(WorkgroupMemoryExplicitLayout8BitAccessKHR),
        ),
    ]
};

impl<'a> GlobalLowerer<'a> {
    pub fn new(store: &'a Store, settings: Settings) -> Self {
        GlobalLowerer {
            store,
            types: &store.types,
            globals: &store.globals,
            settings,
            vector_types: Default::default(),
            other_types: Recent::default(),
            pointers: Recent::default(),
            constants: Recent::default(),
            numbers: Recent::default(),
            variables: Recent::default(),
        }
    }

    /// The settings that globals depend on, as the key of the database's memos.
    pub(super) fn variant(&self) -> u32 {
        let settings = &self.settings;
        let switches = [
            settings.vulkan_memory_model,
            settings.storage_buffer_class,
            settings.replicated_composites,
            settings.invariant_outputs,
            settings.target.is_vulkan(),
            settings.unknown_depth,
            settings.combined_samplers,
        ];
        switches
            .into_iter()
            .fold(settings.target.spirv.0.into(), |key, on| key << 1 | u32::from(on))
    }

    pub fn storage_class(&self, storage: StorageClass) -> StorageClass {
        match storage {
            StorageClass::StorageBuffer if !self.settings.storage_buffer_class => {
                StorageClass::Uniform
            }
            _ => storage,
        }
    }

    /// The memory layout of a variable or a referent, which only blocks have.
    pub(super) fn rules_of(&self, ty: Type) -> Option<Rules> {
        self.types.as_struct(self.types.innermost(ty))?.block?.packing.map(Rules::new)
    }

    pub fn variable(&mut self, id: Id<Variable>) -> Global {
        if let Some(known) = self.variables.get(id) {
            return known;
        }
        let (store, key) = (self.store, (id, self.variant()));
        let global = *store
            .lowered_variables
            .get_or(key, || self.new_variable(&store.declarations.variables[id]));
        self.variables.put(id, global)
    }

    /// Stands for the location of the payload with this key, until link replaces it.
    pub fn location_of(&mut self, key: Symbol) -> Global {
        let ty = Some(self.ty(Type::UINT));
        self.globals.intern(GlobalData {
            key: Some(key),
            ..GlobalData::new(Op::Constant, ty, &[Operand::Literal(0)])
        })
    }

    fn new_variable(&mut self, variable: &Variable) -> Global {
        if variable.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP) {
            return self.heap_of(variable);
        }
        let (qualifiers, class) = (&variable.qualifiers, self.storage_class(variable.storage));
        let mut pointee = self.stored_type(variable.ty, None, qualifiers.format);
        let mut notes = self.variable_notes(variable.name, variable.ty, qualifiers);
        notes.needs.extend(self.storage_needs(variable.storage, variable.ty, pointee));
        // Writing the variable is what sets a mode.
        notes.needs.retain(|need| !matches!(need, Need::Mode(_)));
        if self.settings.vulkan_memory_model {
            notes
                .decorations
                .retain(|decoration| decoration.kind != DecorationKind::Volatile as u32);
        }
        if variable.block(self.types).is_some() {
            pointee = self.share_with_block(&mut notes, pointee);
        }
        if variable.is_descriptor(self.types) {
            for kind in [DecorationKind::DescriptorSet, DecorationKind::Binding] {
                notes
                    .decorations
                    .extend((!qualifiers.has(kind)).then(|| Decoration::new(None, kind, &[0])));
            }
            if self.types.as_array(variable.ty).is_some_and(|array| array.length == Length::Unsized)
            {
                notes.needs.push(Capability::RuntimeDescriptorArray.into());
            }
        }
        if class == StorageClass::StorageBuffer && !self.settings.target.has_spirv(3) {
            notes.needs.push(Need::Extension("SPV_KHR_storage_buffer_storage_class"));
        }
        let is_block = self
            .types
            .as_struct(self.types.innermost(variable.ty))
            .is_some_and(|s| s.block.is_some());
        if class == StorageClass::Output
            && self.settings.invariant_outputs
            && !is_block
            && !qualifiers.has(DecorationKind::Invariant)
        {
            notes.decorations.push(Decoration::new(None, DecorationKind::Invariant, &[]));
        }
        let mut operands = Operands::from([Operand::Literal(class as u32)]);
        operands.extend(variable.initializer.map(|value| Operand::Global(self.constant(value))));
        let ty = Some(self.pointer_type(class, pointee));
        let notes = self.globals.note(notes);
        self.globals.intern(GlobalData {
            op: Op::Variable.into(),
            ty,
            operands,
            notes,
            key: Some(variable.key),
        })
    }

    /// Gives the type of a block the decorations that SPIR-V wants there.
    fn share_with_block(&self, notes: &mut Notes, block: Global) -> Global {
        use DecorationKind::*;
        let is_among = |kinds: [DecorationKind; 2], decoration: &Decoration| {
            kinds.iter().any(|&kind| kind as u32 == decoration.kind)
        };
        let mut added: Vec<_> = notes
            .decorations
            .extract_if(.., |it| {
                is_among([HitObjectShaderRecordBufferNV, HitObjectShaderRecordBufferEXT], it)
            })
            .collect();
        added.extend(notes.decorations.iter().filter(|it| it.kind == BankNV as u32).cloned());
        let data = &self.globals[block];
        let Some(own) = data.notes.filter(|_| !added.is_empty()) else { return block };
        let mut own = self.globals.notes[own].clone();
        own.decorations.append(&mut added);
        self.globals.intern(GlobalData { notes: self.globals.note(own), ..data.clone() })
    }

    /// What memory of this class needs in order to hold the 8- and 16-bit types in `lowered`.
    pub(super) fn storage_needs(
        &self,
        storage: StorageClass,
        ty: Type,
        lowered: Global,
    ) -> Vec<Need> {
        let small = self.globals.small_types(lowered);
        let row = STORAGE_CAPABILITIES.iter().find(|row| row.0 == storage);
        let row = row.filter(|_| storage != StorageClass::Workgroup || self.rules_of(ty).is_some());
        let mut needs = Vec::new();
        for (kinds, capability) in [
            (SmallTypes::ANY_16, row.map(|row| row.1)),
            (SmallTypes::INT8, row.and_then(|row| row.2)),
        ] {
            match capability {
                Some(capability) => {
                    needs.extend(small.intersects(kinds).then_some(Need::from(capability)))
                }
                None => needs.extend((small & kinds).arithmetic()),
            }
        }
        needs
    }

    /// The name and decorations of a variable or parameter.
    pub(super) fn variable_notes(
        &mut self,
        name: Symbol,
        ty: Type,
        qualifiers: &Qualifiers,
    ) -> Notes {
        let mut notes = Notes { name: Some(name), ..self.qualifier_notes(None, qualifiers) };
        notes.decorations.extend(self.memory_decorations(None, qualifiers.flags));
        if let Type::Reference(_) = self.types.innermost(ty) {
            let is_restrict = qualifiers.flags.contains(Flags::RESTRICT);
            let kind = if is_restrict {
                DecorationKind::RestrictPointer
            } else {
                DecorationKind::AliasedPointer
            };
            notes.decorations.push(Decoration::new(None, kind, &[]));
        }
        notes
    }

    /// The decorations, precision and needs that qualifiers spell out.
    pub(super) fn qualifier_notes(
        &mut self,
        member: Option<u32>,
        qualifiers: &Qualifiers,
    ) -> Notes {
        let mut notes = Notes { needs: qualifiers.needs.clone(), ..Notes::default() };
        if qualifiers.precision.is_relaxed() {
            notes.decorations.push(Decoration::new(member, DecorationKind::RelaxedPrecision, &[]));
        }
        for types::Decoration { kind, arguments } in &qualifiers.decorations {
            let is_string = matches!(arguments.first(), Some(Argument::String(_)));
            let operands = self.arguments(arguments).into_iter().collect();
            notes.decorations.push(Decoration { member, kind: *kind, operands, is_string });
        }
        notes
    }

    pub fn arguments(&mut self, arguments: &[Argument]) -> Operands {
        let mut operands = Operands::new();
        for &argument in arguments {
            match argument {
                Argument::Literal(word) => operands.push(Operand::Literal(word)),
                Argument::String(text) => {
                    operands.extend(string_words(&self.types.symbols[text]).map(Operand::Literal))
                }
                Argument::Constant(constant) => operands.push(self.constant(constant).into()),
                Argument::Type(ty) => operands.push(self.ty(ty).into()),
                Argument::Variable(index) => {
                    operands.push(self.variable(Id::new(index as usize)).into())
                }
            }
        }
        operands
    }

    /// How a parameter is passed.
    pub(super) fn passing(&self, parameter: &Parameter) -> Passing {
        let flags = parameter.qualifiers.flags;
        match self.types.innermost(parameter.ty) {
            Type::Opaque(types::Opaque::AtomicCounter) => {
                Passing::Original(StorageClass::AtomicCounter)
            }
            Type::Opaque(
                types::Opaque::RayQuery | types::Opaque::HitObject | types::Opaque::HitObjectNv,
            ) => Passing::Original(StorageClass::Private),
            Type::Image(image) if image.kind == types::ImageKind::Attachment => {
                Passing::Original(StorageClass::TileImageEXT)
            }
            _ if self.types.contains_opaque(parameter.ty) => {
                Passing::Original(StorageClass::UniformConstant)
            }
            _ if flags.contains(Flags::CONST) => Passing::Value,
            _ => Passing::Copy,
        }
    }

    pub(super) fn parameter_type(
        &mut self,
        parameter: &Parameter,
        format: Option<crate::spirv::ImageFormat>,
    ) -> Global {
        let ty = self.stored_type(parameter.ty, None, format);
        match self.passing(parameter) {
            Passing::Value => ty,
            Passing::Copy => self.pointer_type(StorageClass::Function, ty),
            Passing::Original(class) => self.pointer_type(class, ty),
        }
    }

    /// What calls name a function by. It is the same for a prototype and for the body.
    pub fn function(&mut self, id: Id<Signature>, formats: &Formats) -> Global {
        let (store, signature) = (self.store, &self.store.declarations.signatures[id]);
        let variant = self.variant();
        let mut make = || {
            let name = self.types.symbols.intern(&mangled_name(self.types, signature));
            self.named_function(signature, formats, name)
        };
        if formats.is_empty() {
            *store.lowered_signatures.get_or((id, variant), make)
        } else {
            make()
        }
    }

    pub fn named_function(
        &mut self,
        signature: &Signature,
        formats: &Formats,
        name: Symbol,
    ) -> Global {
        let result = self.ty(signature.result);
        let mut operands = Operands::from([result.into()]);
        for (index, parameter) in signature.parameters.iter().enumerate() {
            operands
                .push(self.parameter_type(parameter, formats.get(index).copied().flatten()).into());
        }
        let ty = self.globals.plain(Op::TypeFunction, None, &operands);
        let notes = self.globals.note(Notes { name: Some(name), ..Notes::default() });
        self.globals.intern(GlobalData {
            notes,
            ..GlobalData::new(Op::Function, Some(result), &[ty.into()])
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passing {
    Value,
    /// A pointer to a temporary, which the caller copies in and out.
    Copy,
    /// A pointer to the argument itself, which is in this storage class.
    Original(StorageClass),
}
