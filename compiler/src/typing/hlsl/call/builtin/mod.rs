//! Calls of built-in functions and methods.

mod atomic;
mod buffer;
mod intrinsic;
mod matrix;
mod sample;
mod texture;

pub use buffer::append_signature;

use crate::hlsl::template::Argument;
use crate::hlsl::types::{ObjectKind, Ty};
use crate::hlsl::{intrinsics, methods};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::Value;

/// A call of a built-in method.
pub(super) struct MethodCall<'c> {
    pub name: &'c str,
    pub method: methods::Method,
    pub object: Value,
    pub element: Ty,
    pub arguments: &'c [Value],
}

impl Checker<'_> {
    /// `template` is what stands between `<` and `>` after the name.
    pub(in crate::typing::hlsl) fn builtin_function(
        &mut self,
        row: &'static intrinsics::Row,
        template: &[Argument],
        arguments: &[Value],
    ) -> Value {
        if !template.is_empty() {
            return self.no_overload(row.name, arguments);
        }
        self.intrinsic_call(row, arguments)
    }

    /// A method of anything but a struct. None if it has no such method.
    pub(in crate::typing::hlsl) fn object_method(
        &mut self,
        base: Value,
        name: &str,
        template: &[Argument],
        arguments: &[Value],
    ) -> Option<Value> {
        let object = self.tables.as_object(base.ty).filter(|_| template.is_empty())?;
        let method = methods::find(name)?;
        let call = MethodCall { name, method, object: base, element: object.element, arguments };
        match object.kind {
            ObjectKind::Texture(texture) => self.texture_method(texture, &call),
            ObjectKind::Buffer(buffer) => self.buffer_method(buffer, &call),
            ObjectKind::Stream(_) => self.stream_method(&call),
            ObjectKind::Sampler { .. } => None,
        }
    }
}
