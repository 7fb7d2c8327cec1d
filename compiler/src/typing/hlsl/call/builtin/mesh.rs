//! The functions of amplification and mesh shaders, and the methods of a geometry shader's streams.

use super::MethodCall;
use crate::hlsl::intrinsics::{EMIT_MESH_TASKS, END_PRIMITIVE, GROUP_BARRIER, SET_MESH_OUTPUTS};
use crate::hlsl::methods::Method;
use crate::hlsl::types::{Topology, Ty};
use crate::spirv::{BuiltIn, StorageClass};
use crate::tree::{ExprKind, Intrinsic};
use crate::types::{BinaryOp, Flags};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::entry::append_signature;
use crate::typing::hlsl::value::Value;

impl Checker<'_> {
    pub(super) fn set_mesh_output_counts(&mut self, arguments: &[Value]) -> Value {
        let counts = self.coerce_all(arguments, &[Ty::UINT; 2]);
        if !self.meshes_as_nv() {
            return self.instruction(SET_MESH_OUTPUTS, Ty::Void, &counts);
        }
        self.effect(counts[0]);
        self.set_count(BuiltIn::PrimitiveCountNV, counts[1])
    }

    fn set_count(&mut self, builtin: BuiltIn, count: Value) -> Value {
        let output = self.builtin_variable(builtin, Ty::UINT, StorageClass::Output);
        self.set(output, count);
        self.nothing()
    }

    pub(super) fn dispatch_mesh(&mut self, arguments: &[Value]) -> Value {
        let (mut operands, given) = (self.coerce_all(arguments, &[Ty::UINT; 3]), arguments[3]);
        if !self.check_plain_data("DispatchMesh", given.ty) {
            return self.hole();
        }
        let barrier = self.intrinsic(Intrinsic::Barrier(GROUP_BARRIER), Ty::Void, &[]);
        self.effect(barrier);
        let payload = self.payload_in_place(given).unwrap_or_else(|| {
            let entity = self.task_payload(given.ty, StorageClass::Output);
            let (payload, given) = (self.use_entity(&entity).unwrap_or(given), self.load(given));
            self.set(payload, given);
            payload
        });
        if self.meshes_as_nv() {
            let layer = self.binary(BinaryOp::Multiply, operands[0], operands[1]);
            let count = self.binary(BinaryOp::Multiply, layer, operands[2]);
            return self.set_count(BuiltIn::TaskCountNV, count);
        }
        operands.push(self.add_held(
            self[payload].kind,
            payload.ty,
            self[payload].ty,
            Flags::BY_REFERENCE,
        ));
        self.instruction(EMIT_MESH_TASKS, Ty::Void, &operands)
    }

    /// A whole `groupshared` variable is not copied: link moves it to the payload's memory.
    fn payload_in_place(&mut self, given: Value) -> Option<Value> {
        let is_whole = matches!(self[given].kind, ExprKind::Global(_)) && !self.meshes_as_nv();
        let variable = self
            .root_variable(given)
            .filter(|it| is_whole && it.storage == StorageClass::Workgroup)?;
        self.out.summary.task_payload = Some(variable.key);
        Some(given)
    }

    pub(super) fn stream_method(&mut self, topology: Topology, call: &MethodCall) -> Option<Value> {
        Some(match (call.method, call.arguments) {
            (Method::Append, &[vertex]) => {
                let arguments = [call.object, self.coerce(vertex, call.element)];
                let signature = append_signature(self.types, self.held(call.element));
                self.call_signature(
                    self.declarations.signatures.intern(signature),
                    Ty::Void,
                    &arguments,
                )
            }
            // Points make no strips, and only they can go to several streams.
            (Method::RestartStrip, [])
                if topology == Topology::Points && !self.follows_glslang() =>
            {
                self.nothing()
            }
            (Method::RestartStrip, []) => self.instruction(END_PRIMITIVE, Ty::Void, &[]),
            (Method::Append | Method::RestartStrip, _) => {
                self.no_overload(call.name, call.arguments)
            }
            _ => return None,
        })
    }
}
