//! Resources, and loose uniforms.

use super::Declared;
use crate::base::Symbol;
use crate::hlsl::entity::{Entity, GLOBALS};
use crate::hlsl::types::{Buffer, Object, ObjectKind, Ty};
use crate::hlsl::words::{self, Words};
use crate::parse::hlsl::syntax::Annotations;
use crate::spirv::{DecorationKind, HLSL_FUNCTIONALITY, Need, StorageClass};
use crate::tree::{Binding, IndexUse, Placement, Variable};
use crate::types::{Argument, Decoration, Flags, ImageKind, Length, Member, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::resource::variable;

/// The most resources that one struct or array is split into.
const MAX_SPLIT: usize = 4096;

impl Checker<'_> {
    /// None if it has an error.
    pub(in crate::typing::hlsl) fn uniform(&mut self, it: &Declared) -> Option<Entity> {
        let object =
            self.tables.as_object(self.tables.innermost(it.ty)).filter(|it| !it.is_pointer());
        let is_opaque = object.is_some_and(|it| {
            matches!(it.kind, ObjectKind::Texture(_) | ObjectKind::Sampler { .. })
        });
        let is_flattened =
            self.context.options.flatten_arrays && is_opaque && self.tables.part_count(it.ty) > 0;
        match object {
            _ if it.ty == Ty::Error => None,
            Some(object) if !object.is_resource() => {
                self.report(problems::invalid_type("a uniform", self.show(it.ty)));
                None
            }
            Some(object) if !is_flattened => Some(self.declare_resource(it, object)),
            _ if self.tables.contains_object(it.ty) => self.bundle(it),
            _ => self.loose_uniform(it),
        }
    }

    /// The parts take registers one after the other.
    fn bundle(&mut self, it: &Declared) -> Option<Entity> {
        let ty = self.value_type(it.ty, "a uniform");
        if self.tables.leaf_count(ty) > MAX_SPLIT {
            self.report(problems::value_too_large(MAX_SPLIT));
            return None;
        }
        self.out.summary.splits_resources |= matches!(self.tables.innermost(ty), Ty::Record(_));
        let (mut parts, mut attributes, mut annotations) =
            (Vec::new(), it.attributes.clone(), it.annotations);
        for index in 0..self.tables.part_count(ty) {
            let (name, words) = match ty {
                Ty::Record(id) => {
                    let field = &self.tables.records[id].fields[index as usize];
                    (format!("{}.{}", self.text(it.name), self.text(field.name)), field.io.words)
                }
                _ => (format!("{}[{index}]", self.text(it.name)), it.words),
            };
            let (name, ty, before) =
                (self.symbol(&name), self.tables.part(ty, index), self.resource_count());
            let part =
                self.uniform(&Declared { name, ty, words, attributes: &attributes, annotations })?;
            parts.push(self.tables.entities.intern(part));
            for number in [&mut attributes.binding, &mut annotations.register].into_iter().flatten()
            {
                *number = number.saturating_add(self.resource_count() - before);
            }
        }
        (ty != Ty::Error).then(|| Entity::Bundle { ty, parts: parts.into() })
    }

    fn resource_count(&self) -> u32 {
        let placements = &self.out.summary.placements;
        let is_counter = |key| {
            placements.iter().any(|it| it.0 == key && matches!(it.1, Placement::CounterOf(_)))
        };
        let variables =
            self.out.summary.variables.iter().map(|it| &self.declarations.variables[it.0]);
        variables
            .filter(|it| it.name == it.key && !is_counter(it.key))
            .map(|it| if self.follows_glslang() { 1 } else { self.types.element_count(it.ty) })
            .fold(0, u32::saturating_add)
    }

    pub(super) fn bind_resource(variable: &mut Variable, binding: Option<u32>, set: Option<u32>) {
        if !matches!(
            variable.storage,
            StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR
        ) {
            binding
                .inspect(|&binding| variable.qualifiers.set(DecorationKind::Binding, &[binding]));
            set.inspect(|&set| variable.qualifiers.set(DecorationKind::DescriptorSet, &[set]));
        }
    }

    /// An attribute beats a register.
    pub(super) fn binding_of(
        attributes: &super::Attributes,
        annotations: Annotations,
    ) -> (Option<u32>, Option<u32>) {
        match attributes.binding {
            Some(binding) => (Some(binding), attributes.set),
            None => (annotations.register, attributes.set.or(annotations.space)),
        }
    }

    fn declare_resource(&mut self, it: &Declared, object: Object) -> Entity {
        let mut variable = self.resource_variable(it.name, object, it.words);
        if let Some(storage) = it.attributes.storage {
            self.move_buffer(&mut variable, storage, it.ty, object);
        }
        self.note_placement(variable.key, it.attributes);
        match &mut variable.ty {
            Type::Image(image) if it.attributes.is_combined && image.kind == ImageKind::Texture => {
                image.kind = ImageKind::Combined
            }
            Type::Sampler { .. } if it.attributes.is_combined => {
                self.out.summary.placements.push((variable.key, Placement::Combined))
            }
            _ => {}
        }
        if self.context.options.reflection && !self.follows_glslang() {
            self.name_user_type(&mut variable, object);
        }
        if let ObjectKind::Texture(texture) = object.kind {
            variable.qualifiers.format =
                variable.qualifiers.format.map(|format| it.attributes.format.unwrap_or(format));
            if texture.kind == ImageKind::Subpass {
                variable.qualifiers.set(
                    DecorationKind::InputAttachmentIndex,
                    &[it.attributes.attachment.unwrap_or(0)],
                );
            }
        }
        let coherence =
            if it.words.contains(Words::COHERENT) { Flags::COHERENT } else { Flags::empty() };
        variable.set_memory_flags(self.types, it.attributes.flags | coherence, true);
        let (binding, set) = Self::binding_of(it.attributes, it.annotations);
        let variable = self.add_resource(variable, it.ty, binding, set);
        let counter = object.has_counter().then(|| {
            let mut counter = self.counter_variable(it.name);
            // DXC gives these their counter's binding whether or not they use it.
            let is_certain =
                matches!(object.kind, ObjectKind::Buffer(Buffer::Append | Buffer::Consume));
            counter.qualifiers.flags.set(Flags::IMPLIED, !is_certain || self.follows_glslang());
            self.out.summary.placements.push((counter.key, Placement::CounterOf(it.name)));
            self.add_resource(counter, it.ty, it.attributes.counter_binding, set)
        });
        Entity::Variable { ty: it.ty, variable, counter }
    }

    pub(super) fn note_placement(&mut self, key: Symbol, attributes: &super::Attributes) {
        if attributes.binding.is_some() && !self.follows_glslang() {
            self.out.summary.placements.push((key, Placement::Fixed));
        }
    }

    fn name_user_type(&self, variable: &mut Variable, object: Object) {
        let mut name = words::object_name(object.kind).to_ascii_lowercase();
        if words::takes_element(object.kind) {
            name += &format!(":<{}>", self.show(object.element));
        }
        if matches!(object.kind, ObjectKind::Texture(_) | ObjectKind::Buffer(_)) {
            self.decorate_with_text(variable, DecorationKind::UserTypeGOOGLE, &name);
            variable.qualifiers.needs.push(Need::Extension("SPV_GOOGLE_user_type"));
        }
    }

    pub fn decorate_with_text(&self, variable: &mut Variable, kind: DecorationKind, text: &str) {
        let arguments = [Argument::String(self.symbol(text))].into();
        variable.qualifiers.decorations.push(Decoration { kind: kind as u32, arguments });
        variable.qualifiers.needs.push(HLSL_FUNCTIONALITY);
    }

    fn add_resource(
        &mut self,
        mut variable: Variable,
        ty: Ty,
        binding: Option<u32>,
        set: Option<u32>,
    ) -> crate::base::Id<Variable> {
        Self::bind_resource(&mut variable, binding, set);
        if let Some(array) = self.tables.as_array(ty) {
            // Asking for a buffer's size names the type of its block, so link cannot rename that.
            if let Some(block) = self
                .types
                .as_struct(variable.ty)
                .filter(|_| self.follows_glslang() && variable.storage != StorageClass::Uniform)
            {
                variable.ty =
                    self.block(self.text(variable.name), block.members.to_vec(), variable.storage);
            }
            let count = u32::try_from(self.tables.leaf_count(ty)).unwrap_or(u32::MAX);
            variable.ty = self
                .types
                .array(variable.ty, array.length.map_or(Length::Unsized, |_| Length::Fixed(count)));
            // An array with no size keeps none, whatever its indices are.
            let unbounded =
                IndexUse { variable: variable.key, member: None, index: None, token: self.token };
            self.out.summary.indices.extend(array.length.is_none().then_some(unbounded));
        }
        self.add_variable(variable)
    }

    /// Makes a `ConstantBuffer` the push constants or the shader record.
    fn move_buffer(
        &mut self,
        variable: &mut Variable,
        storage: StorageClass,
        ty: Ty,
        object: Object,
    ) {
        let contents = self.types.as_struct(self.held(object.element));
        let Some(contents) = contents.filter(|_| {
            object.kind == ObjectKind::Buffer(Buffer::Constant) && matches!(ty, Ty::Object(_))
        }) else {
            return self.report(problems::invalid_type(
                "a push constant or a shader record",
                self.show(ty),
            ));
        };
        let (name, mut members) = (self.text(contents.name), contents.members.to_vec());
        let name = if self.follows_glslang() {
            self.text(variable.name).to_owned()
        } else {
            format!("type.{storage:?}.{name}")
        };
        variable.storage = storage;
        self.place_all(&mut members, variable.storage);
        variable.ty = self.block(&name, members, variable.storage);
    }

    /// Each one declares the block anew, with one more member. Link keeps the last form.
    fn loose_uniform(&mut self, it: &Declared) -> Option<Entity> {
        let ty = Some(self.value_type(it.ty, "a uniform")).filter(|&ty| ty != Ty::Error)?;
        if it.attributes.storage.is_some() && self.follows_glslang() {
            self.report(problems::ignored_push_constant(self.text(it.name)));
        } else if it.attributes.storage.is_some() {
            let object = Object { kind: ObjectKind::Buffer(Buffer::Constant), element: ty };
            if let Ty::Record(_) = ty {
                let buffer = Ty::Object(self.tables.objects.intern(object));
                return Some(self.declare_resource(&Declared { ty: buffer, ..*it }, object));
            }
            self.report(problems::invalid_type(
                "a push constant or a shader record",
                self.show(ty),
            ));
        }
        let (key, storage) = (self.symbol(GLOBALS), StorageClass::Uniform);
        let (name, type_name) =
            if self.follows_glslang() { ("", GLOBALS) } else { ("$Globals", "type.$Globals") };
        let mut block = match self.globals.get(key) {
            Some(Binding::Variable(earlier)) => self.declarations.variables[earlier].clone(),
            _ => Variable { key, ..variable(self.symbol(name), Type::Void, storage) },
        };
        let mut members =
            self.types.as_struct(block.ty).map_or(Vec::new(), |it| it.members.to_vec());
        let (index, offset) = (
            members.len() as u32,
            it.annotations.constant_offset.filter(|_| !self.follows_glslang()),
        );
        members.push(Member { offset, ..self.new_member(it.name, ty, it.words) });
        Self::bind_resource(&mut block, it.attributes.globals_binding, it.attributes.globals_set);
        // The next uniform starts from the block as it is written, since one with a register moves
        // all that have none.
        block.ty = self.block(type_name, members.clone(), storage);
        let written = Binding::Variable(self.declarations.variables.intern(block.clone()));
        self.globals.add(key, written);
        self.out.declared.push((key, written));
        if members.iter().any(|member| member.offset.is_some()) {
            let (fixed, free): (Vec<_>, Vec<_>) =
                members.iter_mut().partition(|it| it.offset.is_some());
            self.place_all(fixed.into_iter().chain(free), storage);
            block.ty = self.block(type_name, members, storage);
        }
        let block = self.add_variable(block);
        Some(Entity::Member { ty, block, index })
    }
}
