//! What each way of passing asks of an argument.

use super::{Call, problems};
use crate::base::Id;
use crate::glsl::functions::{PAYLOADS, Passing, Payload};
use crate::glsl::{Extension, Gate};
use crate::spirv::{DecorationKind, StorageClass};
use crate::tree::intrinsic::Instruction;
use crate::tree::{Binding, ExprId, ExprKind, Variable};
use crate::types::{Flags, Operation, Scalar, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

impl<'a> Checker<'a> {
    /// Checks an argument, and gives what the callee gets. A place keeps its own type.
    #[inline]
    pub(super) fn pass(&mut self, call: &Call, at: usize, ty: Type, passing: Passing) -> ExprId {
        let argument = call.arguments[at];
        match passing {
            Passing::Out => _ = self.check_writable(argument),
            Passing::InOut => {
                self.check_readable(argument);
                // A ray query is passed by its address, whatever its parameter says.
                if !self.types.is_opaque(ty) {
                    self.check_writable(argument);
                }
            }
            Passing::Interpolant => self.check_interpolant(call),
            Passing::Memory => self.check_shared_place(call, at),
            _ => {
                self.check_readable(argument);
                let value = self.convert(argument, ty);
                return if passing == Passing::Value {
                    value
                } else {
                    self.pass_value(call, at, value, passing)
                };
            }
        }
        argument
    }

    fn pass_value(&mut self, call: &Call, at: usize, value: ExprId, passing: Passing) -> ExprId {
        let constant = self.constant_of(value);
        let known = self.known_integer(value);
        let wanted = match passing {
            Passing::Uniform if self.dialect.target.has_spirv(5) => return value,
            Passing::Uniform if constant.is_none() => "a constant before SPIR-V 1.5",
            _ if constant.is_none() => "a constant",
            Passing::Known | Passing::Location(_)
                if constant.is_some_and(|it| self.types.is_specialized(it)) =>
            {
                "a constant that is not a specialization constant"
            }
            Passing::PowerOfTwo if known.is_some_and(|n| n.count_ones() != 1) => "a power of two",
            Passing::Flag => return self.convert_component(value, Scalar::I32),
            Passing::Location(payload) => {
                return self.payload_at(payload, known.unwrap_or(0), call);
            }
            _ => return value,
        };
        self.report(call.token, problems::wrong_argument(at + 1, call.name, wanted));
        value
    }

    /// The value of an integer expression that specialization cannot change.
    pub(super) fn known_integer(&self, expr: ExprId) -> Option<i64> {
        self.types.integer_value(self.constant_of(expr)?)
    }

    /// The variables that calls can name without spelling their names.
    pub(super) fn payloads(&self) -> impl Iterator<Item = (Id<Variable>, &'a Variable)> {
        let variables = &self.declarations.variables;
        self.scopes.all(self.types.symbols.intern(PAYLOADS)).filter_map(
            move |binding| match binding {
                Binding::Variable(id) => Some((id, &variables[id])),
                _ => None,
            },
        )
    }

    /// The instruction takes its address.
    pub(super) fn use_payload(&mut self, variable: Id<Variable>, call: &Call) -> ExprId {
        let payload = self.use_variable(variable, call.token);
        self[payload].flags |= Flags::BY_REFERENCE;
        payload
    }

    fn payload_at(&mut self, payload: Payload, location: i64, call: &Call) -> ExprId {
        let found = self.payloads().find(|(_, variable)| {
            payload.storage().contains(&variable.storage)
                && variable.qualifiers.value(DecorationKind::Location).map(i64::from)
                    == Some(location)
        });
        match found {
            Some((variable, _)) => self.use_payload(variable, call),
            None => self.fail(call.token, problems::no_payload(payload.qualifier(), location)),
        }
    }

    fn check_interpolant(&mut self, call: &Call) {
        let argument = call.arguments[0];
        if self.root_variable(argument).is_none_or(|root| root.storage != StorageClass::Input) {
            let wanted = "an input of the shader, or a part of one";
            return self.report(call.token, problems::wrong_argument(1, call.name, wanted));
        }
        let body = &self.out.body;
        let base_type = |expr| body.base(expr).map(|base| self[base].ty);
        let is_in =
            |test: &dyn Fn(Type) -> bool| body.path(argument).filter_map(base_type).any(test);
        let in_vector = is_in(&|ty| matches!(ty, Type::Vector(..)));
        let in_struct = is_in(&|ty| self.types.as_struct(ty).is_some_and(|it| it.block.is_none()));
        if in_vector {
            self.require(
                Gate::desktop(440),
                Subject::Phrase("interpolating a component"),
                call.token,
            );
        }
        if in_struct {
            let what = Subject::Phrase("interpolating a member of a struct");
            self.require(Gate::desktop(0), what, call.token);
        }
    }

    /// Atomic and cooperative operations work on memory that other invocations can see.
    fn check_shared_place(&mut self, call: &Call, at: usize) {
        use StorageClass::*;
        let argument = call.arguments[at];
        let is_swizzle = |expr: ExprId| {
            matches!(self[expr].kind, ExprKind::Operation(Operation::Swizzle(_), _))
                && !self[expr].ty.is_scalar()
        };
        match self.root_variable(argument).map(|root| root.storage) {
            Some(StorageBuffer | PhysicalStorageBuffer | Workgroup) if !is_swizzle(argument) => {}
            Some(TaskPayloadWorkgroupEXT) if !is_swizzle(argument) => {
                let what = Subject::Phrase("the task payload");
                self.require(Gate::extension(&[Extension::EXT_mesh_shader]), what, call.token);
            }
            _ => {
                let wanted = "in a buffer or in shared memory";
                self.report(call.token, problems::wrong_argument(at + 1, call.name, wanted));
            }
        }
    }

    /// Notes the decorations of whole variables. Lowering puts those of elements on their pointers.
    pub(super) fn decorate_textures(&mut self, instruction: &Instruction, call: &Call) {
        for (at, &argument) in call.arguments.iter().enumerate() {
            let parts = match self[argument].kind {
                ExprKind::Combine(texture, sampler) => [texture, sampler],
                _ => [argument; 2],
            };
            for (part, kind) in parts.into_iter().zip(instruction.decorations(at)) {
                if let (ExprKind::Global(variable), Some(kind)) = (self[part].kind, kind) {
                    self.out
                        .summary
                        .decorations
                        .push((self.declarations.variables[variable].key, kind));
                }
            }
        }
    }
}
