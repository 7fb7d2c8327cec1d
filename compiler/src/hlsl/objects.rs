//! HLSL's resources and its other built-in objects.

use super::types::Ty;
use crate::types::{Dim, ImageKind, Scalar, Type};

/// A value of a built-in type that is no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    /// `Void` if it has none.
    pub element: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Texture(Texture),
    Sampler {
        compares: bool,
    },
    Buffer(Buffer),
    Stream(Topology),
    /// An acceleration structure.
    Scene,
    /// With the flags that all its rays have.
    RayQuery(u32),
    /// `vk::BufferPointer`, with the alignment that it promises if it is not 1.
    Pointer(u32),
    Heap(Heap),
    /// An index into a heap, which becomes whatever resource it is converted to.
    HeapEntry(Heap),
    /// A parameter that stands for the outputs of a mesh shader. The element is its array.
    MeshOutput(MeshOutput),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heap {
    Resources,
    Samplers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MeshOutput {
    Vertices,
    Indices,
    Primitives,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub kind: ImageKind,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// A rasterizer-ordered view.
    pub is_ordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    Constant,
    Texture,
    Structured,
    RwStructured,
    Append,
    Consume,
    Bytes,
    RwBytes,
    OrderedStructured,
    OrderedBytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    Triangles,
}

impl Object {
    /// A resource is held as a handle, and a buffer with a counter as two.
    pub fn held_as(self) -> Type {
        match self.kind {
            ObjectKind::Buffer(buffer) if buffer.has_counter() => Type::Vector(Scalar::U32, 2),
            ObjectKind::Pointer(_) => Type::Scalar(Scalar::U64),
            _ => Type::UINT,
        }
    }

    /// Whether it is plain data, which memory can hold.
    pub fn is_pointer(self) -> bool {
        matches!(self.kind, ObjectKind::Pointer(_))
    }

    /// Whether a descriptor stands for it.
    pub fn is_resource(self) -> bool {
        use ObjectKind::*;
        matches!(self.kind, Texture(_) | Sampler { .. } | Buffer(_) | Scene)
    }

    pub fn is_writable(self) -> bool {
        match self.kind {
            ObjectKind::Texture(texture) => texture.kind == ImageKind::Storage,
            ObjectKind::Buffer(buffer) => buffer.is_writable(),
            _ => false,
        }
    }

    pub fn has_counter(self) -> bool {
        matches!(self.kind, ObjectKind::Buffer(buffer) if buffer.has_counter())
    }

    /// Whether it is a rasterizer-ordered view.
    pub fn is_ordered(self) -> bool {
        match self.kind {
            ObjectKind::Texture(texture) => texture.is_ordered,
            ObjectKind::Buffer(it) => {
                matches!(it, Buffer::OrderedStructured | Buffer::OrderedBytes)
            }
            _ => false,
        }
    }
}

impl Buffer {
    pub fn is_writable(self) -> bool {
        self.has_counter() || matches!(self, Buffer::RwBytes | Buffer::OrderedBytes)
    }

    pub fn has_bytes(self) -> bool {
        matches!(self, Buffer::Bytes | Buffer::RwBytes | Buffer::OrderedBytes)
    }

    /// Whether it takes a subscript.
    pub fn is_indexed(self) -> bool {
        matches!(self, Buffer::Structured | Buffer::RwStructured | Buffer::OrderedStructured)
    }

    pub fn has_counter(self) -> bool {
        use Buffer::*;
        matches!(self, RwStructured | OrderedStructured | Append | Consume)
    }

    /// Whether it is one value of its element, and not a run of them.
    pub fn is_single(self) -> bool {
        matches!(self, Buffer::Constant | Buffer::Texture)
    }
}

impl Heap {
    pub const fn name(self) -> &'static str {
        match self {
            Heap::Resources => "ResourceDescriptorHeap",
            Heap::Samplers => "SamplerDescriptorHeap",
        }
    }
}

impl Texture {
    pub const fn new(kind: ImageKind, dim: Dim) -> Texture {
        Texture { kind, dim, arrayed: false, multisampled: false, is_ordered: false }
    }

    /// The coordinates of a point, with its layer.
    pub fn coordinates(self) -> u8 {
        self.dim.coordinates() + u8::from(self.arrayed)
    }

    /// The member whose subscript is a level or a sample.
    pub fn layers_member(self) -> Option<&'static str> {
        if self.multisampled { Some("sample") } else { self.has_levels().then_some("mips") }
    }

    pub fn has_levels(self) -> bool {
        matches!(self.kind, ImageKind::Texture | ImageKind::Combined)
            && !self.multisampled
            && self.dim != Dim::Buffer
    }
}
