//! Turns the chosen overload of a built-in function into an expression.

use super::overload::Overload;
use super::{Call, problems};
use crate::base::TokenIndex;
use crate::glsl::functions::{Passing, Pattern, Rule, extended_type_gate};
use crate::spirv::{Capability, StorageClass};
use crate::tree::intrinsic::fold;
use crate::tree::{ExprId, ExprKind, Intrinsic, Local, LocalId};
use crate::types::arithmetic::Known;
use crate::types::{
    Constant, Flags, Opaque, Operation, Precision, Qualifiers, Scalar, Type, UnaryOp,
};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use rspirv::spirv::RayFlags;
use smallvec::SmallVec;

impl Checker<'_> {
    pub(super) fn builtin_call(&mut self, mut overload: Overload, call: &mut Call) -> ExprId {
        let (row, token) = (overload.row, call.token);
        self.require(*row.gate, Subject::Word(row.name), token);
        // The arguments that an output reaches through a conversion, each with its temporary.
        let mut converted = Vec::new();
        for (at, &(ty, passing)) in overload.parameters.iter().enumerate() {
            call.arguments[at] = self.pass(call, at, ty, passing);
            if passing == Passing::Out && call.types[at] != ty {
                let temporary = self.temporary("tempArg", ty, token);
                converted.push((call.arguments[at], temporary));
                call.arguments[at] = self.use_local(temporary, token);
            }
            if !matches!(row.parameter(at).pattern, Pattern::AnyArray) {
                self.require_arithmetic(call.types[at], token);
            }
        }
        if let Intrinsic::Atomic(op) = overload.intrinsic
            && call.types[0] == Type::UINT
            && matches!(row.parameter(0).pattern, Pattern::Counter)
        {
            return self.gathered_counter_call(op, call);
        }
        if overload.result == Type::Void {
            self.note_ray_flags(call);
        }
        match overload.intrinsic {
            Intrinsic::Image(image) => self.check_image_call(image, call),
            Intrinsic::Atomic(op) => self.check_atomic(op, call),
            Intrinsic::Barrier(barrier) => self.check_barrier(barrier, call),
            Intrinsic::Transfer(transfer) => self.check_transfer(transfer, call),
            _ => self.apply_rule(&mut overload, call),
        }
        let is_double = self.types.component(overload.result) == Some(Scalar::F64);
        let expr = match overload.parameters.first() {
            _ if is_double && row.rule == Rule::Derivative => {
                self.in_single_precision(overload, call)
            }
            Some((_, Passing::Interpolant)) if is_double => self.flat_input(call),
            Some((_, Passing::Interpolant)) => self.interpolation(&overload, call),
            _ => self.intrinsic(&overload, call),
        };
        if converted.is_empty() { expr } else { self.convert_outputs(expr, &converted) }
    }

    fn apply_rule(&mut self, overload: &mut Overload, call: &mut Call) {
        match overload.row.rule {
            Rule::None | Rule::PrecisionOf(_) | Rule::Derivative => {}
            Rule::SubgroupTypes => {
                if let Some(scalar) = call.types.first().and_then(|&ty| self.types.component(ty)) {
                    let what = Subject::Phrase("a subgroup operation on this type");
                    self.require(extended_type_gate(scalar), what, call.token);
                }
            }
            Rule::BeginInterlock | Rule::EndInterlock => self.check_interlock(overload, call),
            Rule::TaskPayload => {
                let storage = StorageClass::TaskPayloadWorkgroupEXT;
                let payload = self.payloads().find(|payload| payload.1.storage == storage);
                let payload = payload.map(|(id, _)| self.use_payload(id, call));
                call.arguments.extend(payload);
            }
            Rule::DecorateTextures => {
                if let Intrinsic::Instruction(instruction) = overload.intrinsic {
                    self.decorate_textures(instruction, call);
                }
            }
            Rule::Format => {
                let is_printable = |&ty: &Type| match overload.intrinsic {
                    Intrinsic::Abort => ty.width().is_some(),
                    _ => self.types.component(ty).is_some(),
                };
                if let Some(at) = call.types.iter().skip(1).position(|ty| !is_printable(ty)) {
                    let problem =
                        problems::wrong_argument(at + 2, call.name, "a scalar or a vector");
                    self.report(call.token, problem);
                }
            }
            Rule::SaturatedConvert => self.check_saturated_conversion(call),
            Rule::MatrixMultiply => self.check_matrix_multiply(call),
            Rule::MatrixReduce => self.check_matrix_reduce(call),
            Rule::MatrixPerElement => self.check_per_element(call),
            Rule::MatrixTranspose { may_give_a } => self.check_matrix_transpose(may_give_a, call),
            Rule::VectorMultiply => self.check_vector_multiply(call),
            Rule::VectorOuterProduct => self.check_outer_product(call),
            Rule::ArrayCast | Rule::SubArray => self.check_array_pair(overload.row.rule, call),
            Rule::MatrixSlice => self.check_matrix_slice(call),
            Rule::CreateTensorLayout => overload.result = self.tensor_layout_type(call),
            Rule::CreateTensorView => overload.result = self.tensor_view_type(call),
            Rule::PerDimension(count) => self.check_per_dimension(count.into(), call),
            Rule::TensorAccess => self.check_tensor_access(overload, call),
            Rule::TensorSize => self.check_tensor_size(call),
        }
    }

    /// The flags of a ray follow its scene. One needs a capability, however its bit was spelt.
    fn note_ray_flags(&mut self, call: &Call) {
        let scene = Type::Opaque(Opaque::AccelerationStructure);
        let Some(at) = call.types.iter().position(|&ty| ty == scene) else { return };
        let flags = call.arguments.get(at + 1).filter(|&&flags| self[flags].ty == Type::UINT);
        let flags = flags.and_then(|&flags| self.known_integer(flags)).unwrap_or(0) as u32;
        if flags & RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT.bits() != 0 {
            self.needs.push(Capability::RayTracingOpacityMicromapEXT.into());
        }
    }

    /// The call itself, or its value if the arguments are known.
    fn intrinsic(&mut self, overload: &Overload, call: &Call) -> ExprId {
        let kind = match self.fold_call(overload, &call.arguments) {
            Some(constant) => ExprKind::Constant(constant),
            None => {
                ExprKind::Intrinsic(overload.intrinsic, self.out.body.lists.push(&call.arguments))
            }
        };
        let expr = self.add(kind, overload.result, call.token);
        self[expr].precision = self.call_precision(overload, &call.arguments);
        expr
    }

    fn fold_call(&self, overload: &Overload, arguments: &[ExprId]) -> Option<Constant> {
        let Intrinsic::Instruction(instruction) = overload.intrinsic else { return None };
        let mut known: SmallVec<Known, 4> = SmallVec::new();
        for &argument in arguments {
            known.push((self[argument].ty, self.types.components(self.constant_of(argument)?)?));
        }
        // A module with no arithmetic on a type may have no constant of it either.
        let ty = overload.result;
        self.types.component(ty).filter(|&scalar| self.dialect.has_arithmetic(scalar))?;
        Some(self.types.known(ty, fold::instruction(self.types, instruction, ty, &known)?))
    }

    fn call_precision(&self, overload: &Overload, arguments: &[ExprId]) -> Precision {
        if !overload.result.has_precision() && overload.result.scalar() != Type::BOOL.scalar() {
            return Precision::None;
        }
        let counted = match (overload.row.precision, overload.row.rule, overload.intrinsic) {
            (Some(precision), ..) if self.dialect.version.is_es() => return precision,
            (Some(_), ..) => return Precision::High,
            (_, Rule::PrecisionOf(count), _) => &arguments[..count.into()],
            (_, _, Intrinsic::Image(_)) => &arguments[..1],
            _ => arguments,
        };
        let numbers =
            counted.iter().map(|&it| &self[it]).filter(|it| it.ty.scalar() != Type::BOOL.scalar());
        numbers.map(|argument| argument.precision).max().unwrap_or_default()
    }

    fn in_single_precision(&mut self, overload: Overload, call: &mut Call) -> ExprId {
        call.arguments[0] = self.convert_component(call.arguments[0], Scalar::F32);
        let single =
            self.intrinsic(&Overload { result: self[call.arguments[0]].ty, ..overload }, call);
        self.convert_component(single, Scalar::F64)
    }

    /// An input of doubles is flat, so it has one value wherever it is sampled.
    fn flat_input(&mut self, call: &Call) -> ExprId {
        let (ty, input) = (call.types[0], &call.arguments[..1]);
        let value = self.operation(Operation::Unary(UnaryOp::Plus), ty, input, call.token);
        call.arguments
            .get(1)
            .map_or(value, |&place| self.add(ExprKind::Comma(place, value), ty, call.token))
    }

    /// Only a whole input or one component has an address, so a swizzle is taken of the result.
    fn interpolation(&mut self, overload: &Overload, call: &mut Call) -> ExprId {
        let input = self[call.arguments[0]];
        let ExprKind::Operation(swizzle @ Operation::Swizzle(_), vector) = input.kind else {
            return self.intrinsic(overload, call);
        };
        if input.ty.is_scalar() {
            return self.intrinsic(overload, call);
        }
        call.arguments[0] = self.out.body.lists[vector][0];
        let whole = Overload {
            result: self[call.arguments[0]].ty,
            parameters: SmallVec::new(),
            ..*overload
        };
        let whole = self.interpolation(&whole, call);
        self.operation(swizzle, input.ty, &[whole], call.token)
    }

    fn temporary(&mut self, name: &str, ty: Type, token: TokenIndex) -> LocalId {
        let name = self.types.symbols.intern(name);
        self.out.body.locals.push(Local { name, ty, qualifiers: Qualifiers::default(), token })
    }

    /// Follows a call with the assignment of each temporary to its argument.
    fn convert_outputs(&mut self, call: ExprId, outputs: &[(ExprId, LocalId)]) -> ExprId {
        let (ty, token) = (self[call].ty, self[call].token);
        let result = (ty != Type::Void).then(|| self.temporary("tempReturn", ty, token));
        let target = result.map(|result| self.use_local(result, token));
        let mut sequence = target.map_or(call, |target| self.plain_assignment(target, call));
        for &(target, temporary) in outputs {
            let value = self.use_local(temporary, token);
            let value = self.convert(value, self[target].ty);
            let assignment = self.plain_assignment(target, value);
            sequence = self.add(ExprKind::Comma(sequence, assignment), Type::Void, token);
        }
        let Some(result) = result else { return sequence };
        let value = self.use_local(result, token);
        self.add(ExprKind::Comma(sequence, value), ty, token)
    }

    fn plain_assignment(&mut self, target: ExprId, value: ExprId) -> ExprId {
        self.add(ExprKind::Assign { op: None, target, value }, self[target].ty, self[value].token)
    }

    /// Reports what the qualifiers of an image or a tensor forbid.
    pub(super) fn check_access(&mut self, call: &Call, reads: bool, writes: bool) {
        let flags = self[call.arguments[0]].flags;
        if reads && flags.contains(Flags::WRITEONLY) {
            self.report(call.token, problems::forbidden_access(call.name, "read", "writeonly"));
        }
        if writes && flags.contains(Flags::READONLY) {
            self.report(call.token, problems::forbidden_access(call.name, "write", "readonly"));
        }
    }
}
