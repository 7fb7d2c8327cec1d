//! Calls of built-in functions and methods.

mod atomic;
mod buffer;
mod bytes;
mod formula;
mod heap;
mod inline;
mod intrinsic;
mod matrix;
mod mesh;
mod packed;
mod pixel;
mod pointer;
mod problems;
mod rays;
mod sample;
mod texture;
mod wave;

use crate::hlsl::methods::{self, Method};
use crate::hlsl::template::Argument;
use crate::hlsl::types::{ObjectKind, Ty};
use crate::hlsl::words::Words;
use crate::types::{Dim, ImageKind};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::place::Virtual;
use crate::typing::hlsl::value::Value;

/// A call of a built-in method.
struct MethodCall<'c> {
    name: &'c str,
    method: Method,
    object: Value,
    element: Ty,
    /// What stands between `<` and `>` after the name.
    template: Option<(Ty, Words)>,
    arguments: &'c [Value],
}

impl Checker<'_> {
    /// A method of anything but a struct. None if it has no such method.
    pub fn object_method(
        &mut self,
        base: Value,
        name: &str,
        template: &[Argument],
        arguments: &[Value],
    ) -> Option<Value> {
        let object = self.tables.as_object(base.ty)?;
        let template = match (template, object.kind) {
            ([], _) => None,
            (&[Argument::Type(ty, words)], ObjectKind::Buffer(it)) if it.has_bytes() => {
                Some((ty, words))
            }
            _ => return None,
        };
        if let ObjectKind::RayQuery(flags) = object.kind {
            return self.query_method(base, flags, name, arguments);
        }
        let method = methods::find(name)?;
        let call =
            MethodCall { name, method, object: base, element: object.element, template, arguments };
        match object.kind {
            ObjectKind::Texture(texture) => self.texture_method(texture, &call),
            ObjectKind::Buffer(buffer) => self.buffer_method(buffer, &call),
            ObjectKind::Stream(topology) => self.stream_method(topology, &call),
            ObjectKind::Pointer(alignment) if method == Method::Get && arguments.is_empty() => {
                Some(self.pointee(base, object.element, alignment))
            }
            _ => None,
        }
    }

    /// `base[index]`. None unless `base` is an object that takes a subscript.
    pub fn object_element(&mut self, base: Value, index: Value) -> Option<Value> {
        let object = self.tables.as_object(base.ty)?;
        Some(match object.kind {
            ObjectKind::Texture(it) if it.dim != Dim::Cube && it.kind != ImageKind::Subpass => {
                let position = self.texel_position(base, index);
                self.add_virtual(
                    Virtual::Texel { texture: base, position, lanes: None },
                    object.element,
                )
            }
            ObjectKind::Buffer(it) if it.is_indexed() => {
                self.buffer_element(base, index, object.element)
            }
            ObjectKind::Heap(heap) => self.heap_entry(heap, index),
            ObjectKind::MeshOutput(kind) => self.mesh_output(kind, object.element, index),
            _ => return None,
        })
    }
}
