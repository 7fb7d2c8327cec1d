//! Intrinsic functions.

use super::formula::result_component;
use super::problems;
use crate::hlsl::intrinsics::{self as it, Form, Row, Special};
use crate::hlsl::template::Argument;
use crate::hlsl::types::{Component, Shape, Ty};
use crate::spirv::{BuiltIn, Capability, DecorationKind, Need, StorageClass};
use crate::tree::intrinsic::Instruction;
use crate::tree::{ExprKind, Intrinsic};
use crate::types::BinaryOp::{And, Greater, Less, Multiply};
use crate::types::Flags;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::{Value, Values, any_error};

impl Checker<'_> {
    /// Whether an intrinsic can stand against the shader's own function of its name.
    pub fn suits(row: &Row, arguments: &[Value]) -> bool {
        row.arity().contains(&arguments.len())
            && arguments.iter().all(|argument| argument.ty.shape().is_some())
            && !matches!(row.form, Form::Unsupported(_))
    }

    /// `template` is what stands between `<` and `>` after the name.
    pub fn builtin_function(
        &mut self,
        row: &'static Row,
        template: &[Argument],
        arguments: &[Value],
    ) -> Value {
        self.restrict(row.name, row.stages, row.spirv);
        self.out.summary.demands |= row.demands;
        let result = match row.form {
            _ if !row.arity().contains(&arguments.len()) => None,
            Form::Pointer(form) => self.pointer_function(row.name, form, template, arguments),
            _ if template.is_empty() => self.apply(row, arguments),
            _ => None,
        };
        result.unwrap_or_else(|| self.no_overload(row.name, arguments))
    }

    /// Each argument as the type of its parameter.
    pub(super) fn coerce_all(&mut self, arguments: &[Value], types: &[Ty]) -> Values {
        arguments.iter().zip(types).map(|(&argument, &ty)| self.coerce(argument, ty)).collect()
    }

    /// The type that a function's first arguments meet in.
    fn input_type(&self, row: &Row, inputs: &[Value]) -> Option<Ty> {
        let component =
            if inputs.is_empty() { Component::BOOL } else { self.common_component(inputs)? };
        let shape =
            inputs.iter().try_fold(Shape::Scalar, |shape, it| shape.common(it.ty.shape()?))?;
        let shape = match row.form {
            Form::Special(Special::Cross) => Shape::Vector(3),
            Form::Special(Special::Dst | Special::ColorToBytes) => Shape::Vector(4),
            Form::Special(Special::Lit)
            | Form::Wave(
                it::Wave::CountBits(_) | it::Wave::MultiPrefixCountBits | it::Wave::Quad(_),
            ) => Shape::Scalar,
            _ => shape,
        };
        inputs
            .iter()
            .all(|input| input.ty.shape().is_some_and(|from| from.converts_to(shape)))
            .then_some(())?;
        Some(Ty::Numeric(row.domain.admit(component), shape))
    }

    /// None if the arguments do not suit it.
    fn apply(&mut self, row: &'static Row, arguments: &[Value]) -> Option<Value> {
        let (inputs, rest) = arguments.split_at(row.inputs.into());
        let ty = self.input_type(row, inputs)?;
        let inputs: Values = inputs.iter().map(|&input| self.coerce(input, ty)).collect();
        let (component, is_flat) = (ty.component()?, ty.shape()?.is_flat());
        Some(match row.form {
            Form::Each(it, result) => {
                self.each(it, ty.with_component(result.unwrap_or(component)), &inputs)
            }
            Form::Reduce(it) if is_flat => self.instruction(it, Ty::scalar(component), &inputs),
            Form::Reduce(_) | Form::Pointer(_) => return None,
            Form::Fixed(it, parameters, result) => {
                let operands = self.coerce_all(rest, parameters);
                self.instruction(it, result, &operands)
            }
            Form::Reinterpret(to) => self.reinterpret(inputs[0], to, rest)?,
            Form::Formula(formula) => {
                let result = ty.with_component(result_component(formula, component));
                self.by_rows(result, &inputs, &|checker, ty, rows| {
                    checker.formula(formula, ty, rows)
                })
            }
            Form::Special(special) => self.special(special, ty, &inputs, rest)?,
            Form::Barrier(barrier) => self.intrinsic(Intrinsic::Barrier(barrier), Ty::Void, &[]),
            Form::Interlocked(op) => self.interlocked(row.name, op, rest[0], &rest[1..]),
            Form::Evaluate(it) => self.evaluate(it, rest[0], rest.get(1).copied())?,
            Form::AtVertex => self.at_vertex(rest[0], rest[1])?,
            Form::Input(builtin, ty) => self.builtin_input(builtin, ty),
            Form::Packed(form) => self.packed(form, rest)?,
            Form::Wave(form) => self.wave(form, inputs[0], rest),
            Form::Ray(form) => self.ray_function(row.name, form, rest)?,
            Form::SetMeshOutputCounts => self.set_mesh_output_counts(rest),
            Form::DispatchMesh => self.dispatch_mesh(rest),
            Form::Sample(dim, kind) => self.old_sample(dim, kind, rest)?,
            Form::Unsupported(why) => self.fail(problems::unsupported(row.name, why)),
        })
    }

    fn special(
        &mut self,
        special: Special,
        ty: Ty,
        inputs: &[Value],
        rest: &[Value],
    ) -> Option<Value> {
        let (component, is_flat) = (ty.component()?, ty.shape()?.is_flat());
        if any_error(inputs) {
            return Some(self.hole());
        }
        Some(match special {
            Special::Abort => self.intrinsic(Intrinsic::Abort, Ty::Void, &[]),
            Special::All => self.gather_truth(it::ALL, inputs[0]),
            Special::Any => self.gather_truth(it::ANY, inputs[0]),
            Special::Clip => self.clip(inputs[0]),
            Special::ColorToBytes => {
                let (reordered, scale) =
                    (self.swizzle(inputs[0], &[2, 1, 0, 3]), self.filled(Ty::FLOAT, 255.001_953));
                let scaled = self.binary(Multiply, reordered, scale);
                self.with_component(scaled, Component::INT)
            }
            Special::Cross => self.instruction(it::CROSS, ty, inputs),
            Special::Determinant => self.determinant(inputs[0])?,
            Special::Dot if is_flat => self.dot(inputs[0], inputs[1]),
            Special::Dst => {
                let [a, b] = [self.hold(inputs[0]), self.hold(inputs[1])];
                let [ay, by, az, bw] =
                    [(a, 1), (b, 1), (a, 2), (b, 3)].map(|(of, lane)| self.part(of, lane));
                let lanes = [self.filled(ay.ty, 1.0), self.binary(Multiply, ay, by), az, bw];
                self.compose(ty, &lanes)
            }
            Special::Frexp => self.split(it::FREXP, inputs[0], Component::INT, rest[0]),
            Special::Modf => self.split(it::MODF, inputs[0], component, rest[0]),
            Special::Lit => self.lit(inputs),
            Special::Mul => self.mul(rest[0], rest[1])?,
            Special::NonUniform => self.add_held(
                ExprKind::NonUniform(inputs[0].id),
                ty,
                self.held(ty),
                Flags::NONUNIFORM,
            ),
            Special::Printf if rest[0].ty == Ty::String => {
                let operands: Values = rest.iter().map(|&argument| self.load(argument)).collect();
                operands[1..]
                    .iter()
                    .all(|it| it.ty.shape().is_some_and(Shape::is_flat))
                    .then_some(())?;
                self.intrinsic(Intrinsic::Instruction(it::PRINTF), Ty::Void, &operands)
            }
            Special::Refract if is_flat => {
                let ratio = self.coerce(rest[0], Ty::scalar(component));
                self.instruction(it::REFRACT, ty, &[inputs[0], inputs[1], ratio])
            }
            Special::Select => {
                let [condition, then, otherwise] = [0, 1, 2].map(|at| self.load(rest[at]));
                self.conditional(condition, then, otherwise)
            }
            Special::SinCos => {
                let angle = self.copy(inputs[0]);
                for (function, &place) in [it::SIN, it::COS].into_iter().zip(rest) {
                    let value = self.each(function, ty, &[angle]);
                    self.output(place, value);
                }
                self.nothing()
            }
            Special::Transpose => self.transpose(inputs[0])?,
            Special::Dot | Special::Printf | Special::Refract => return None,
        })
    }

    /// `all` or `any` of booleans.
    fn gather_truth(&mut self, gather: &'static Instruction, value: Value) -> Value {
        match value.ty.shape() {
            Some(Shape::Matrix(rows @ 2.., 2..)) => {
                let matrix = self.hold(value);
                let by_row = self.compose_with(Ty::lanes(Component::BOOL, rows), |checker, row| {
                    let row = checker.part(matrix, row);
                    checker.gather_truth(gather, row)
                });
                self.gather_truth(gather, by_row)
            }
            Some(shape) if shape.count() > 1 => self.instruction(gather, Ty::BOOL, &[value]),
            _ => self.cast(value, Ty::BOOL),
        }
    }

    fn clip(&mut self, value: Value) -> Value {
        let zero = self.zero(value.ty);
        let below = self.binary(Less, value, zero);
        let condition = self.gather_truth(it::ANY, below);
        let discard = self.intrinsic(Intrinsic::Discard, Ty::Void, &[]);
        self.only_if(condition, discard)
    }

    /// `frexp` and `modf`, whose second result has `component` and goes to `place`.
    fn split(
        &mut self,
        it: &'static Instruction,
        value: Value,
        component: Component,
        place: Value,
    ) -> Value {
        let second = self.temporary(value.ty.with_component(component));
        let first = self.each(it, value.ty, &[value, second]);
        let first = self.copy(first);
        self.output(place, second);
        first
    }

    fn lit(&mut self, inputs: &[Value]) -> Value {
        let [light, half, shininess] = [0, 1, 2].map(|at| self.hold(inputs[at]));
        let (zero, one) = (self.zero(Ty::FLOAT), self.filled(Ty::FLOAT, 1.0));
        let [faces, reflects] = [light, half].map(|cosine| self.binary(Greater, cosine, zero));
        let (is_lit, power) = (
            self.binary(And, faces, reflects),
            self.instruction(it::POW, Ty::FLOAT, &[half, shininess]),
        );
        let lanes = [
            one,
            self.instruction(it::MAX, Ty::FLOAT, &[light, zero]),
            self.conditional(is_lit, power, zero),
            one,
        ];
        self.compose(Ty::lanes(Component::FLOAT, 4), &lanes)
    }

    /// The variable of a built-in that code names, and no parameter of the entry point.
    pub(super) fn builtin_variable(
        &mut self,
        builtin: BuiltIn,
        ty: Ty,
        storage: StorageClass,
    ) -> Value {
        let name = match builtin {
            BuiltIn::SubgroupLocalInvocationId => self.symbol("@gl_SubgroupInvocationID"),
            _ => self.symbol(&format!("@gl_{builtin:?}")),
        };
        let mut variable = variable(name, self.held(ty), storage);
        let qualifiers = &mut variable.qualifiers;
        qualifiers.set(DecorationKind::BuiltIn, &[builtin as u32]);
        let is_about_lanes =
            matches!(builtin, BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId);
        qualifiers.needs.extend(is_about_lanes.then_some(Need::from(Capability::GroupNonUniform)));
        // `ReportHit` changes it. Link takes the decoration away in the stages where nothing does.
        if builtin == BuiltIn::RayTmaxKHR {
            qualifiers.set(DecorationKind::Volatile, &[]);
        }
        let can_change = is_about_lanes || builtin == BuiltIn::RayTmaxKHR;
        qualifiers
            .flags
            .set(Flags::VOLATILE, can_change && self.context.options.vulkan_memory_model);
        self.use_variable(self.declarations.variables.intern(variable), ty)
    }

    fn builtin_input(&mut self, builtin: BuiltIn, ty: Ty) -> Value {
        let is_hit_t = builtin == BuiltIn::RayTmaxKHR && self.traces_as_nv();
        let builtin = if is_hit_t { BuiltIn::HitTNV } else { builtin };
        self.perhaps_transposed(ty, |checker, ty| {
            checker.builtin_variable(builtin, ty, StorageClass::Input)
        })
    }
}
