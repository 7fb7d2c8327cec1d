//! The two forms of a resource: the variable that it is, and a handle to that.
//!
//! Vulkan has no resources in locals, structs or results, so those hold handles, and legalisation
//! replaces each use of a handle with the variable that it came from.

use super::checker::Checker;
use super::value::Value;
use crate::base::{Id, Symbol};
use crate::hlsl::types::{Buffer, Component, Object, ObjectKind, Texture, Ty};
use crate::hlsl::words::{self, Words};
use crate::options::{BufferLayout, Stage};
use crate::spirv::{ImageFormat as F, StorageClass};
use crate::tree::{Demands, ExprKind, IndexUse, Placement, Variable};
use crate::types::layout::Packing;
use crate::types::{
    Block, Dim, Flags, Image, ImageKind, Length, Member, Opaque, Qualifiers, Scalar, Struct, Type,
};

/// The format of a storage image by the scalar of its element, for one, two and four of them.
const FORMATS: [(Scalar, [F; 3]); 8] = [
    (Scalar::F32, [F::R32f, F::Rg32f, F::Rgba32f]),
    (Scalar::I32, [F::R32i, F::Rg32i, F::Rgba32i]),
    (Scalar::U32, [F::R32ui, F::Rg32ui, F::Rgba32ui]),
    (Scalar::F16, [F::R16f, F::Rg16f, F::Rgba16f]),
    (Scalar::I16, [F::R16i, F::Rg16i, F::Rgba16i]),
    (Scalar::U16, [F::R16ui, F::Rg16ui, F::Rgba16ui]),
    (Scalar::I64, [F::R64i, F::Unknown, F::Unknown]),
    (Scalar::U64, [F::R64ui, F::Unknown, F::Unknown]),
];

/// A variable with no initializer and no qualifiers.
pub(super) fn variable(name: Symbol, ty: Type, storage: StorageClass) -> Variable {
    let qualifiers = Qualifiers::default();
    Variable { key: name, name, ty, storage, qualifiers, initializer: None, sized_by: None }
}

impl Checker<'_> {
    pub fn texture_of(&self, value: Value) -> Option<(Texture, Ty)> {
        let Object { kind: ObjectKind::Texture(texture), element } =
            self.tables.as_object(value.ty)?
        else {
            return None;
        };
        Some((texture, element))
    }

    /// The component in which a texture with this element is read and written.
    pub fn texel_component(&self, element: Ty) -> Component {
        match element {
            Ty::Numeric(it, _) if it.scalar.is_float() => Component::FLOAT,
            Ty::Numeric(it, _) if it.scalar.bits() == 64 => Component::of(it.scalar),
            Ty::Numeric(it, _) if it.scalar.is_signed() => Component::INT,
            Ty::Record(_) if self.tables.part_count(element) > 0 => {
                self.texel_component(self.tables.part(element, 0))
            }
            _ => Component::UINT,
        }
    }

    pub fn image(
        &self,
        Texture { kind, dim, arrayed, multisampled, .. }: Texture,
        element: Ty,
    ) -> Image {
        Image {
            kind,
            texel: self.texel_component(element).scalar,
            dim,
            arrayed,
            multisampled,
            shadow: false,
        }
    }

    /// The variable that a resource is, less what its declaration adds.
    pub fn resource_variable(&mut self, name: Symbol, object: Object, order: Words) -> Variable {
        let opaque = |ty| variable(name, ty, StorageClass::UniformConstant);
        let mut variable = match object.kind {
            ObjectKind::Texture(texture) => {
                let mut variable = opaque(Type::Image(self.image(texture, object.element)));
                let has_format = texture.kind == ImageKind::Storage || texture.dim == Dim::Buffer;
                variable.qualifiers.format = has_format.then(|| self.format_of(object.element));
                variable
            }
            ObjectKind::Buffer(buffer) => self.buffer_variable(name, buffer, object.element, order),
            ObjectKind::Scene => opaque(Type::Opaque(Opaque::AccelerationStructure)),
            ObjectKind::RayQuery(_) => {
                variable(name, Type::Opaque(Opaque::RayQuery), StorageClass::Private)
            }
            _ => opaque(Type::Sampler { shadow: false }),
        };
        if object.is_ordered() {
            variable.set_memory_flags(self.types, Flags::COHERENT, true);
        }
        variable
    }

    fn format_of(&self, element: Ty) -> F {
        let (width, texel) =
            (self.tables.leaf_count(element), self.texel_component(element).scalar);
        let scalar = match element.component() {
            _ if self.context.options.unknown_image_formats => return F::Unknown,
            _ if self.follows_glslang() => texel,
            _ if width == 3 => return F::Unknown,
            Some(it) if it.scalar.bits() == 16 => it.scalar,
            Some(it) if it.is_minimum && it.scalar.is_float() => Scalar::F16,
            Some(it) if it.is_minimum => Scalar::integer(16, it.scalar.is_signed()),
            _ => texel,
        };
        FORMATS
            .iter()
            .find(|row| row.0 == scalar)
            .map_or(F::Unknown, |row| row.1[width.clamp(1, 3) - 1])
    }

    /// Under glslang's conventions link names the block, after the first variable that has it.
    fn buffer_variable(
        &mut self,
        name: Symbol,
        buffer: Buffer,
        element: Ty,
        order: Words,
    ) -> Variable {
        let kind = ObjectKind::Buffer(buffer);
        let type_name = match (self.follows_glslang(), words::takes_element(kind)) {
            (true, true) => "@".to_owned(),
            (true, false) => "@bytes".to_owned(),
            (false, true) => format!("type.{}.{}", words::object_name(kind), self.show(element)),
            (false, false) => format!("type.{}", words::object_name(kind)),
        };
        let mut members = match self.types.as_struct(self.held(element)) {
            Some(of) if buffer.is_single() || self.tables.is_unsized(element) => {
                of.members.to_vec()
            }
            _ => {
                let name = self.symbol(if self.follows_glslang() { "@data" } else { "" });
                let mut data = self.new_member(name, element, order);
                data.ty = self.types.array(data.ty, Length::Unsized);
                vec![data]
            }
        };
        let storage = if buffer == Buffer::Constant {
            StorageClass::Uniform
        } else {
            StorageClass::StorageBuffer
        };
        let is_read_only = buffer != Buffer::Constant && !buffer.is_writable();
        if buffer.is_single() {
            self.place_all(&mut members, storage);
        }
        let mut variable = variable(name, self.block(&type_name, members, storage), storage);
        if is_read_only {
            variable.set_memory_flags(self.types, Flags::READONLY, true);
        }
        variable
    }

    pub fn packing(&self, storage: StorageClass) -> Packing {
        let is_uniform = storage == StorageClass::Uniform;
        let strict = if is_uniform { Packing::Std140 } else { Packing::Std430 };
        match self.context.options.layout {
            BufferLayout::Relaxed if !self.follows_glslang() => strict.relaxed(),
            BufferLayout::Relaxed | BufferLayout::OpenGl => strict,
            BufferLayout::Direct3d if is_uniform => Packing::Registers,
            BufferLayout::Direct3d | BufferLayout::Scalar => Packing::Natural,
        }
    }

    pub fn block(&self, name: &str, mut members: Vec<Member>, storage: StorageClass) -> Type {
        members.iter_mut().for_each(|member| self.store_in_buffer(member, storage));
        let block = Some(Block { storage, packing: Some(self.packing(storage)) });
        Type::Struct(self.types.structs.intern(Struct {
            name: self.symbol(name),
            members: members.into(),
            block,
        }))
    }

    pub fn counter_variable(&self, buffer: Symbol) -> Variable {
        let buffer = self.text(buffer);
        let (name, type_name, member) = match self.follows_glslang() {
            true => (format!("{buffer}@count"), "@count", "@count"),
            false => (format!("counter.var.{buffer}"), "type.ACSBuffer.counter", "counter"),
        };
        let members = vec![self.new_member(self.symbol(member), Ty::UINT, Words::empty())];
        let storage = StorageClass::StorageBuffer;
        let mut counter =
            variable(self.symbol(&name), self.block(type_name, members, storage), storage);
        counter.qualifiers.flags = Flags::IMPLIED;
        counter
    }

    fn has_counter(&self, ty: Ty) -> bool {
        self.tables.as_object(ty).is_some_and(Object::has_counter)
    }

    pub fn handle(&mut self, resource: Value) -> Value {
        self.out.summary.needs_legalising = true;
        if !self.has_counter(resource.ty) {
            let resource = self.without_sampler(resource);
            return self.add(ExprKind::Address(resource.id), resource.ty);
        }
        self.sequenced(|checker| {
            let buffer = checker.hold(resource);
            let handles = [buffer, checker.counter(buffer)]
                .map(|it| checker.add(ExprKind::Address(it.id), Ty::UINT));
            checker.compose(resource.ty, &handles)
        })
    }

    /// The place that a handle stands for, which is like the variable `form`.
    pub fn follow(&mut self, handle: Value, ty: Ty, form: Variable) -> Value {
        self.out.summary.needs_legalising = true;
        let (held, flags) = (form.ty, form.qualifiers.flags);
        self.add_held(
            ExprKind::Resource(handle.id, self.declarations.variables.intern(form)),
            ty,
            held,
            flags,
        )
    }

    fn handle_of_pair(&mut self, pair: Value, lane: u8) -> Value {
        self.swizzle(pair.seen_as(Ty::lanes(Component::UINT, 2)), &[lane])
    }

    /// The variable that an object is, or that its handle leads to.
    pub fn resource(&mut self, value: Value) -> Value {
        let Some(object) = self.tables.as_object(value.ty) else { return value };
        if object.is_ordered() {
            self.restrict("a rasterizer-ordered view", &[Stage::Fragment], 0);
            self.out.summary.demands |= Demands::ORDER;
        }
        if self.is_resource(value) {
            return value;
        }
        let handle = if self.has_counter(value.ty) { self.handle_of_pair(value, 0) } else { value };
        let form = self.resource_variable(self.symbol(""), object, Words::empty());
        self.follow(handle, value.ty, form)
    }

    /// The block that has the counter of a buffer, which must be held.
    pub fn counter(&mut self, buffer: Value) -> Value {
        if !self.is_resource(buffer) {
            let handle = self.handle_of_pair(buffer, 1);
            return self.follow(handle, buffer.ty, self.counter_variable(self.symbol("")));
        }
        let counter = self.beside(buffer, &|checker, id| checker.counters.get(&id).copied());
        counter.unwrap_or_else(|| self.hole())
    }

    /// Takes the same way into the variable that `other` gives as `resource` takes into its own.
    /// None if it is reached through a handle.
    fn beside(
        &mut self,
        resource: Value,
        other: &impl Fn(&mut Self, Id<Variable>) -> Option<Id<Variable>>,
    ) -> Option<Value> {
        match self[resource].kind {
            ExprKind::Index(array, index) => {
                let others = self.beside(Value { id: array, ..resource }, other)?;
                Some(self.element(others, Value { id: index, ty: Ty::UINT }, resource.ty))
            }
            ExprKind::Global(id) => other(self, id).map(|id| self.use_variable(id, resource.ty)),
            _ => None,
        }
    }

    /// The same descriptor as a variable of another type. A resource has only one such view.
    pub fn view(&mut self, resource: Value, ty: Type) -> Option<Value> {
        self.beside(resource, &|checker, id| {
            let (mut view, types) = (checker.declarations.variables[id].clone(), checker.types);
            let key = checker.symbol(&format!("{}#view", checker.text(view.key)));
            let summary = &mut checker.out.summary;
            summary.placements.push((key, Placement::ViewOf(view.key)));
            summary.indices.extend(
                checker.types.as_array(view.ty).filter(|it| it.length == Length::Unsized).map(
                    |_| IndexUse { variable: key, member: None, index: None, token: checker.token },
                ),
            );
            view.key = key;
            view.ty = types.with_innermost(view.ty, ty);
            view.qualifiers.flags |= Flags::IMPLIED;
            Some(checker.declarations.variables.intern(view))
        })
    }

    /// Whether it is a plain texture that `[[vk::combinedImageSampler]]` has joined with a sampler.
    pub fn has_own_sampler(&self, resource: Value) -> bool {
        matches!(self[resource].ty, Type::Image(image) if image.kind == ImageKind::Combined)
            && self.texture_of(resource).is_some_and(|it| it.0.kind == ImageKind::Texture)
    }

    pub fn without_sampler(&mut self, resource: Value) -> Value {
        let texture = self.texture_of(resource).filter(|_| self.has_own_sampler(resource));
        let plain = texture.map(|(texture, element)| Type::Image(self.image(texture, element)));
        plain.and_then(|ty| self.view(resource, ty)).unwrap_or(resource)
    }
}
