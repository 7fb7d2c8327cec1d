//! HLSL's resources and its other built-in objects.

use super::types::Ty;
use crate::types::{Dim, ImageKind, Scalar, Type};

/// A resource or a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    /// `Void` for a sampler.
    pub element: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Texture(Texture),
    Sampler { compares: bool },
    Buffer(Buffer),
    Stream(Topology),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub kind: ImageKind,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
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
            _ => Type::UINT,
        }
    }
}

impl Buffer {
    pub fn is_writable(self) -> bool {
        self.has_counter() || self == Buffer::RwBytes
    }

    pub fn has_counter(self) -> bool {
        matches!(self, Buffer::RwStructured | Buffer::Append | Buffer::Consume)
    }

    /// Whether it is one value of its element, and not a run of them.
    pub fn is_single(self) -> bool {
        matches!(self, Buffer::Constant | Buffer::Texture)
    }
}

impl Texture {
    /// The coordinates of a point, with its layer.
    pub fn coordinates(self) -> u8 {
        self.dim.coordinates() + u8::from(self.arrayed)
    }

    pub fn has_levels(self) -> bool {
        self.kind == ImageKind::Texture && !self.multisampled && self.dim != Dim::Buffer
    }
}
