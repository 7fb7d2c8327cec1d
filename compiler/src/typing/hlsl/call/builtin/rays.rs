//! The functions of ray tracing pipelines, and the methods of ray queries.

use super::problems;
use crate::hlsl::intrinsics::{self as it, Ray};
use crate::hlsl::methods::{self, COMMIT_PROCEDURAL, IS_CANDIDATE_OPAQUE};
use crate::hlsl::predeclared::{RAY_DESC, SKIPPING_RAY_FLAGS};
use crate::hlsl::types::{ObjectKind, Ty};
use crate::options::Preferred;
use crate::spirv::{Capability, StorageClass};
use crate::tree::intrinsic::Instruction;
use crate::types::{BinaryOp, Flags, UnaryOp};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::{Value, Values};

impl Checker<'_> {
    pub fn traces_as_nv(&self) -> bool {
        self.context.options.preferred.contains(Preferred::NV_RAY_TRACING)
    }

    /// None if the arguments do not suit it.
    pub(super) fn ray_function(
        &mut self,
        name: &str,
        form: Ray,
        arguments: &[Value],
    ) -> Option<Value> {
        let vendor = usize::from(self.traces_as_nv());
        Some(match form {
            Ray::Trace => {
                let mut operands = Values::from([self.scene(arguments[0])?]);
                operands.extend(self.coerce_all(&arguments[1..], &[Ty::UINT; 5]));
                self.note_ray_flags(operands[1]);
                self.add_ray(arguments[6], &mut operands)?;
                let storage = StorageClass::RayPayloadKHR;
                self.with_payload(name, it::TRACE_RAY[vendor], operands, arguments[7], storage)
            }
            Ray::Call => {
                let (operands, storage) =
                    (self.coerce_all(arguments, &[Ty::UINT]), StorageClass::CallableDataKHR);
                self.with_payload(name, it::CALL_SHADER[vendor], operands, arguments[1], storage)
            }
            Ray::ReportHit => {
                let operands = self.coerce_all(arguments, &[Ty::FLOAT, Ty::UINT]);
                let attributes = self.outgoing(name, arguments[2], StorageClass::HitAttributeKHR);
                let given = self.load(arguments[2]);
                self.set(attributes, given);
                self.instruction(it::REPORT_HIT, Ty::BOOL, &operands)
            }
            Ray::End(instructions) => self.instruction(instructions[vendor], Ty::Void, &[]),
        })
    }

    fn scene(&mut self, value: Value) -> Option<Value> {
        let is_scene = self.tables.as_object(value.ty)?.kind == ObjectKind::Scene;
        is_scene.then(|| self.resource(value))
    }

    fn note_ray_flags(&mut self, flags: Value) {
        if self.known_integer(flags).is_some_and(|flags| flags & SKIPPING_RAY_FLAGS != 0) {
            self.out.summary.needs.push(Capability::RayTraversalPrimitiveCullingKHR.into());
        }
    }

    /// Adds the four members of a `RayDesc`.
    fn add_ray(&mut self, ray: Value, operands: &mut Values) -> Option<()> {
        let ty = self.predeclared_type(RAY_DESC).filter(|_| matches!(ray.ty, Ty::Record(_)))?;
        let ray = self.cast(ray, ty);
        let ray = self.hold(ray);
        (ray.ty == ty).then(|| operands.extend((0..4).map(|index| self.part(ray, index))))
    }

    /// The variable through which values of the type of `value` go to other shaders.
    fn outgoing(&mut self, name: &str, value: Value, storage: StorageClass) -> Value {
        if !self.check_plain_data(name, value.ty) {
            return self.hole();
        }
        let key = format!("@{storage:?}.{}", self.show(value.ty));
        let mut outgoing = variable(self.symbol(&key), self.held(value.ty), storage);
        outgoing.qualifiers.flags = Flags::BY_REFERENCE | Flags::IMPLIED;
        self.use_variable(self.declarations.variables.intern(outgoing), value.ty)
    }

    /// Runs an instruction whose last operand is a payload, which is copied in and out.
    fn with_payload(
        &mut self,
        name: &str,
        it: &'static Instruction,
        mut operands: Values,
        payload: Value,
        storage: StorageClass,
    ) -> Value {
        let (payload, outgoing) = (self.hold(payload), self.outgoing(name, payload, storage));
        let given = self.load(payload);
        self.set(outgoing, given);
        operands.push(outgoing);
        let run = self.instruction(it, Ty::Void, &operands);
        self.effect(run);
        self.output(payload, outgoing);
        self.nothing()
    }

    /// Reports a type that memory cannot hold.
    pub(super) fn check_plain_data(&mut self, name: &str, ty: Ty) -> bool {
        let is_plain = !matches!(ty, Ty::Void | Ty::String | Ty::Error)
            && !self.tables.contains_object(ty)
            && !self.tables.is_unsized(ty);
        if !is_plain && ty != Ty::Error {
            self.report(problems::not_plain_data(name, self.show(ty)));
        }
        is_plain
    }

    /// `flags` are those of the query's type. None if it has no such method.
    pub(super) fn query_method(
        &mut self,
        query: Value,
        flags: u32,
        name: &str,
        arguments: &[Value],
    ) -> Option<Value> {
        let query = self.resource(query);
        let result = match (name, arguments) {
            ("TraceRayInline", _) => self.start_query(query, flags, arguments),
            ("CommitProceduralPrimitiveHit", &[distance]) => {
                let distance = self.coerce(distance, Ty::FLOAT);
                Some(self.instruction(COMMIT_PROCEDURAL, Ty::Void, &[query, distance]))
            }
            ("CandidateProceduralPrimitiveNonOpaque", []) => {
                let is_opaque = self.instruction(IS_CANDIDATE_OPAQUE, Ty::BOOL, &[query]);
                Some(self.unary(UnaryOp::Not, is_opaque))
            }
            _ => {
                let (&(_, it, ty), hit) = methods::find_of_query(name)?;
                let operands: Values =
                    [query].into_iter().chain(hit.map(|hit| self.uint(hit))).collect();
                arguments.is_empty().then(|| {
                    self.perhaps_transposed(ty, |checker, ty| {
                        checker.instruction(it, ty, &operands)
                    })
                })
            }
        };
        Some(result.unwrap_or_else(|| self.no_overload(name, arguments)))
    }

    fn start_query(&mut self, query: Value, own_flags: u32, arguments: &[Value]) -> Option<Value> {
        let &[scene, flags, mask, ray] = arguments else { return None };
        let (scene, flags, own_flags) =
            (self.scene(scene)?, self.coerce(flags, Ty::UINT), self.uint(own_flags));
        [flags, own_flags].into_iter().for_each(|flags| self.note_ray_flags(flags));
        let flags = self.binary(BinaryOp::BitOr, own_flags, flags);
        let mut operands = Values::from([query, scene, flags, self.coerce(mask, Ty::UINT)]);
        self.add_ray(ray, &mut operands)?;
        Some(self.instruction(it::START_QUERY, Ty::Void, &operands))
    }
}
