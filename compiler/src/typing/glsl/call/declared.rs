//! Calls of the functions that a shader declares.

use super::overload::declared_parameters;
use super::{Call, problems};
use crate::base::{Id, TokenIndex};
use crate::glsl::functions::Passing;
use crate::tree::{ExprId, ExprKind, Intrinsic, Parameter, Signature};
use crate::types::{Flags, Opaque, Type};
use crate::typing::glsl::checker::Checker;

/// The qualifiers of an image or a reference that a parameter may not drop.
const KEPT: [(Flags, &str); 9] = [
    (Flags::READONLY, "readonly"),
    (Flags::WRITEONLY, "writeonly"),
    (Flags::VOLATILE, "volatile"),
    (Flags::COHERENT, "coherent"),
    (Flags::DEVICE_COHERENT, "devicecoherent"),
    (Flags::QUEUE_FAMILY_COHERENT, "queuefamilycoherent"),
    (Flags::WORKGROUP_COHERENT, "workgroupcoherent"),
    (Flags::SUBGROUP_COHERENT, "subgroupcoherent"),
    (Flags::SHADER_CALL_COHERENT, "shadercallcoherent"),
];

impl Checker<'_> {
    pub(super) fn declared_call(&mut self, id: Id<Signature>, call: &mut Call) -> ExprId {
        let signature = &self.declarations.signatures[id];
        let parameters = declared_parameters(signature, call).unwrap_or_default();
        for (at, &(ty, passing)) in parameters.iter().enumerate() {
            let (argument, parameter) = (call.arguments[at], signature.parameters.get(at));
            if parameter.is_some_and(|it| it.qualifiers.flags.contains(Flags::BY_REFERENCE)) {
                self.check_referable(argument, ty, at, call);
                continue;
            }
            self.check_buffer_copy(argument);
            call.arguments[at] = self.pass(call, at, ty, passing);
            if let Some(parameter) = parameter.filter(|_| signature.instruction.is_none()) {
                self.check_handle(argument, parameter, passing);
            }
        }
        let arguments = self.out.body.lists.push(&call.arguments);
        let kind = if signature.instruction.is_some() {
            ExprKind::Intrinsic(Intrinsic::Declared(id), arguments)
        } else {
            self.note_call(id, call.token);
            ExprKind::Call(id, arguments)
        };
        let expr = self.add(kind, signature.result, call.token);
        self[expr].precision = signature.result_precision;
        expr
    }

    pub(super) fn note_call(&mut self, id: Id<Signature>, token: TokenIndex) {
        if self.called.insert(id) {
            self.out.summary.calls.push((id, token));
        }
    }

    fn check_referable(&mut self, argument: ExprId, ty: Type, at: usize, call: &Call) {
        if self.root_variable(argument).is_none() || self[argument].ty != ty {
            let what = format_args!("a variable of type `{}`", self.types.display(ty));
            self.report(call.token, problems::wrong_argument(at + 1, call.name, what));
        }
    }

    /// What an image promises must hold inside the function too.
    fn check_handle(&mut self, argument: ExprId, parameter: &Parameter, passing: Passing) {
        let (token, flags) = (self[argument].token, self[argument].flags);
        let is_object = matches!(
            self.types.innermost(parameter.ty),
            Type::Opaque(Opaque::RayQuery | Opaque::HitObject | Opaque::HitObjectNv)
        );
        if is_object && self.out.body.base(argument).is_some() {
            return self.report(token, problems::object_element(self.types.display(parameter.ty)));
        }
        if !self.types.is_opaque(self.types.innermost(parameter.ty)) || passing != Passing::Value {
            return;
        }
        if matches!(self[argument].kind, ExprKind::Combine(..)) {
            return self.report(token, problems::combined_sampler_argument());
        }
        if flags.contains(Flags::DESCRIPTOR_HEAP) {
            return self.report(token, problems::heap_argument());
        }
        let dropped = flags.difference(parameter.qualifiers.flags);
        if let Some((_, word)) = KEPT.iter().find(|row| dropped.contains(row.0)) {
            self.report(token, problems::dropped_qualifier(word));
        }
        if let (Some(given), Some(wanted)) = (self.format_of(argument), parameter.qualifiers.format)
            && given != wanted
        {
            self.report(token, problems::format_mismatch());
        }
    }
}
