//! The two forms of a resource: the variable that it is, and a handle to that.
//!
//! Vulkan has no resources in locals, structs or results, so those hold handles, and legalisation
//! replaces each use of a handle with the variable that it came from.

use super::checker::Checker;
use super::value::Value;
use crate::base::Symbol;
use crate::hlsl::types::{Buffer, Component, Object, ObjectKind, Texture, Ty};
use crate::hlsl::words::{self, Words};
use crate::spirv::{ImageFormat as F, StorageClass};
use crate::tree::{ExprKind, Variable};
use crate::types::layout::Packing;
use crate::types::{
    Block, Dim, Flags, Image, ImageKind, Length, Member, Qualifiers, Scalar, Struct, Type,
};

/// The format of a storage image by the scalar and the width of its element.
const FORMATS: [(Scalar, [F; 3]); 3] = [
    (Scalar::F32, [F::R32f, F::Rg32f, F::Rgba32f]),
    (Scalar::I32, [F::R32i, F::Rg32i, F::Rgba32i]),
    (Scalar::U32, [F::R32ui, F::Rg32ui, F::Rgba32ui]),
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
            Ty::Numeric(it, _) if it.scalar.is_signed() => Component::INT,
            Ty::Record(_) if self.tables.part_count(element) > 0 => {
                self.texel_component(self.tables.part(element, 0))
            }
            _ => Component::UINT,
        }
    }

    pub fn image(
        &self,
        Texture { kind, dim, arrayed, multisampled }: Texture,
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
        let texture = match object.kind {
            ObjectKind::Texture(texture) => texture,
            ObjectKind::Buffer(buffer) => {
                return self.buffer_variable(name, buffer, object.element, order);
            }
            _ => {
                return variable(
                    name,
                    Type::Sampler { shadow: false },
                    StorageClass::UniformConstant,
                );
            }
        };
        let image = self.image(texture, object.element);
        let mut variable = variable(name, Type::Image(image), StorageClass::UniformConstant);
        if texture.kind == ImageKind::Storage || texture.dim == Dim::Buffer {
            let width = self.tables.leaf_count(object.element).clamp(1, 3);
            variable.qualifiers.format =
                FORMATS.iter().find(|row| row.0 == image.texel).map(|row| row.1[width - 1]);
        }
        variable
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
        match (self.follows_glslang(), storage == StorageClass::Uniform) {
            (true, true) => Packing::Std140,
            (true, false) => Packing::Std430,
            (false, true) => Packing::RelaxedStd140,
            (false, false) => Packing::RelaxedStd430,
        }
    }

    pub fn block(&self, name: &str, members: Vec<Member>, storage: StorageClass) -> Type {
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
        matches!(self.tables.as_object(ty), Some(Object { kind: ObjectKind::Buffer(it), .. }) if it.has_counter())
    }

    pub fn handle(&mut self, resource: Value) -> Value {
        self.out.summary.needs_legalising = true;
        if !self.has_counter(resource.ty) {
            return self.add(ExprKind::Address(resource.id), resource.ty);
        }
        self.sequenced(|checker| {
            let buffer = checker.hold(resource);
            let handles = [buffer, checker.counter(buffer)]
                .map(|it| checker.add(ExprKind::Address(it.id), Ty::UINT));
            checker.compose(resource.ty, &handles)
        })
    }

    fn follow(&mut self, handle: Value, ty: Ty, form: Variable) -> Value {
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
        let Some(object) = self.tables.as_object(value.ty).filter(|_| !self.is_resource(value))
        else {
            return value;
        };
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
        self.counter_beside(buffer)
    }

    /// Takes the same way into an array of counters as `buffer` takes into its array.
    fn counter_beside(&mut self, buffer: Value) -> Value {
        match self[buffer].kind {
            ExprKind::Index(array, index) => {
                let counters = self.counter_beside(Value { id: array, ..buffer });
                self.element(counters, Value { id: index, ty: Ty::UINT }, buffer.ty)
            }
            ExprKind::Global(id) if let Some(&counter) = self.counters.get(&id) => {
                self.use_variable(counter, buffer.ty)
            }
            _ => self.hole(),
        }
    }
}
