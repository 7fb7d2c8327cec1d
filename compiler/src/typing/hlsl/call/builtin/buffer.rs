//! The methods of structured buffers.

use super::{MethodCall, problems};
use crate::hlsl::methods::Method;
use crate::hlsl::types::{Buffer, Component, Ty};
use crate::spirv::StorageClass;
use crate::tree::intrinsic::AtomicOp;
use crate::tree::{ExprKind, Intrinsic};
use crate::types::layout::Rules;
use crate::types::{BinaryOp, Flags};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems::index_out_of_range;
use crate::typing::hlsl::value::Value;

impl Checker<'_> {
    fn buffer_data(&mut self, buffer: Value) -> Value {
        let block = self.resource(buffer);
        self.member(block, 0, Ty::Void)
    }

    pub(in crate::typing::hlsl) fn buffer_element(
        &mut self,
        buffer: Value,
        index: Value,
        ty: Ty,
    ) -> Value {
        let is_float = index.ty.component().is_some_and(|it| it.scalar.is_float());
        let index = if is_float { self.with_component(index, Component::UINT) } else { index };
        let index = self.index(index);
        if let Some(at) = self.known_integer(index).filter(|&at| at < 0) {
            return self.fail(index_out_of_range(at, self.show(buffer.ty)));
        }
        if self.tables.is_unsized(ty) {
            // Such a struct is the block itself.
            return match self.known_integer(index) {
                Some(0) => self.resource(buffer).seen_as(ty),
                _ => self.fail(problems::only_element(self.show(ty))),
            };
        }
        let data = self.buffer_data(buffer);
        if index.ty == Ty::Error { index } else { self.element(data, index, ty) }
    }

    /// None if the buffer has no such method.
    pub(super) fn buffer_method(&mut self, buffer: Buffer, call: &MethodCall) -> Option<Value> {
        use Buffer::*;
        let MethodCall { object, element, arguments, .. } = *call;
        let result = match (call.method, buffer, arguments) {
            (Method::GetDimensions, _, _) => self.buffer_dimensions(buffer, call),
            (Method::Load(_), ..) if buffer.has_bytes() => self.byte_method(call),
            (Method::Store(_) | Method::Interlocked(..), RwBytes | OrderedBytes, _) => {
                self.byte_method(call)
            }
            (Method::Load(1), _, &[index]) if buffer.is_indexed() => {
                Some(self.buffer_element(object, index, element))
            }
            (Method::IncrementCounter, RwStructured | OrderedStructured, []) => {
                Some(self.step_counter(object, true))
            }
            (Method::DecrementCounter, RwStructured | OrderedStructured, []) => {
                Some(self.step_counter(object, false))
            }
            (Method::Append, Append, &[value]) => {
                let (object, value) = (self.hold(object), self.coerce(value, element));
                let index = self.step_counter(object, true);
                let place = self.buffer_element(object, index, element);
                Some(self.store(place, value).seen_as(Ty::Void))
            }
            (Method::Consume, Consume, []) => {
                let object = self.hold(object);
                let index = self.step_counter(object, false);
                Some(self.buffer_element(object, index, element))
            }
            (Method::Load(1), ..) if buffer.is_indexed() => None,
            (Method::Append, Append, _) => None,
            _ => return None,
        };
        Some(result.unwrap_or_else(|| self.no_overload(call.name, arguments)))
    }

    /// The index of the element that is added or taken.
    fn step_counter(&mut self, buffer: Value, is_up: bool) -> Value {
        let buffer = self.hold(buffer);
        let block = self.counter(buffer);
        let (count, step) =
            (self.member(block, 0, Ty::UINT), self.uint(if is_up { 1 } else { u32::MAX }));
        let old = self.intrinsic(Intrinsic::Atomic(AtomicOp::Add), Ty::UINT, &[count, step]);
        if is_up { old } else { self.binary(BinaryOp::Add, old, step) }
    }

    fn buffer_dimensions(&mut self, buffer: Buffer, call: &MethodCall) -> Option<Value> {
        (!self.tables.is_unsized(call.element)).then_some(())?;
        let data = self.buffer_data(call.object);
        let length = self.add(ExprKind::Length(data.id), Ty::UINT);
        let rules = Rules {
            row_major: self[data].flags.contains(Flags::ROW_MAJOR),
            ..Rules::new(self.packing(StorageClass::StorageBuffer))
        };
        let stride = self.uint(rules.array_stride(self.types, self.held(call.element)));
        match (buffer.has_bytes(), call.arguments) {
            (true, &[bytes]) => {
                let size = self.binary(BinaryOp::Multiply, length, stride);
                self.output(bytes, size);
            }
            (false, &[count, bytes]) => {
                self.output(count, length);
                self.output(bytes, stride);
            }
            _ => return None,
        }
        Some(self.nothing())
    }
}
