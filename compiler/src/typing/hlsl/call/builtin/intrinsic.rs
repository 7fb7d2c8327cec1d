//! Intrinsic functions.

use crate::hlsl::intrinsics::{self as it, Form, Formula, Row, Special};
use crate::hlsl::types::{Component, Shape, Ty};
use crate::spirv::{BuiltIn, Capability, DecorationKind, StorageClass};
use crate::tree::intrinsic::Instruction;
use crate::tree::{ExprKind, Intrinsic};
use crate::types::BinaryOp::{Add, And, Divide, Greater, Less, Multiply, Or};
use crate::types::{Flags, Scalar, Type, UnaryOp};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::{Value, Values, any_error};

const UINT4: Ty = Ty::lanes(Component::UINT, 4);
const FLOAT2: Ty = Ty::lanes(Component::FLOAT, 2);

impl Checker<'_> {
    /// Whether an intrinsic can stand against the shader's own function of its name.
    pub(in crate::typing::hlsl) fn suits(row: &Row, arguments: &[Value]) -> bool {
        let (least, most) = row.arity();
        (least..=most).contains(&arguments.len())
            && arguments.iter().all(|argument| argument.ty.shape().is_some())
            && !matches!(row.form, Form::Unsupported)
    }

    pub(super) fn intrinsic_call(&mut self, row: &'static Row, arguments: &[Value]) -> Value {
        self.restrict(row.name, row.stages, row.spirv);
        let (least, most) = row.arity();
        let fits = (least..=most).contains(&arguments.len());
        let result = fits.then(|| self.apply(row, arguments)).flatten();
        result.unwrap_or_else(|| self.no_overload(row.name, arguments))
    }

    /// The type that a function's first arguments meet in.
    fn input_type(row: &Row, inputs: &[Value]) -> Option<Ty> {
        let (mut component, mut shape) = (Component::BOOL, Shape::Scalar);
        for input in inputs {
            (component, shape) =
                (component.common(input.ty.component()?), shape.common(input.ty.shape()?)?);
        }
        let shape = match row.form {
            Form::Special(Special::Cross) => Shape::Vector(3),
            Form::Special(Special::Dst | Special::ColorToBytes) => Shape::Vector(4),
            Form::Special(Special::Lit | Special::WaveBallot | Special::WaveCountBits(_)) => {
                Shape::Scalar
            }
            Form::Reduce(_) if row.domain == it::Domain::Only(Component::BOOL) => Shape::Scalar,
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
        let ty = Self::input_type(row, inputs)?;
        let inputs: Values = inputs.iter().map(|&input| self.coerce(input, ty)).collect();
        let (component, is_flat) = (ty.component()?, ty.shape()?.is_flat());
        Some(match row.form {
            Form::Each(it, result) => {
                self.each(it, ty.with_component(result.unwrap_or(component)), &inputs)
            }
            Form::Reduce(it) if is_flat => self.instruction(it, Ty::scalar(component), &inputs),
            Form::Reduce(_) => return None,
            Form::AtLane(it) => {
                let (value, lane) = (self.hold(inputs[0]), self.coerce(rest[0], Ty::UINT));
                let lane = self.hold(lane);
                self.by_rows(ty, &[value], &|checker, ty, rows| {
                    checker.instruction(it, ty, &[rows[0], lane])
                })
            }
            Form::Reinterpret(to) => self.reinterpret(inputs[0], to, rest)?,
            Form::Formula(formula) => {
                let result = ty.with_component(result_component(formula).unwrap_or(component));
                self.by_rows(result, &inputs, &|checker, ty, rows| {
                    checker.formula(formula, ty, rows)
                })
            }
            Form::Special(special) => self.special(special, ty, &inputs, rest)?,
            Form::Barrier(barrier) => self.intrinsic(Intrinsic::Barrier(barrier), Ty::Void, &[]),
            Form::Interlocked(op) => self.interlocked(row.name, op, rest[0], &rest[1..]),
            Form::Evaluate(it) => self.evaluate(it, rest[0], rest.get(1).copied())?,
            Form::Input(builtin) => self.wave_input(builtin),
            Form::Sample(dim, kind) => self.old_sample(dim, kind, rest)?,
            Form::Unsupported => self.fail(problems::unsupported(format_args!("`{}`", row.name))),
        })
    }

    /// With `halves`, it is `asuint(double, low, high)`.
    fn reinterpret(&mut self, value: Value, to: Component, halves: &[Value]) -> Option<Value> {
        let (from, ty) = (value.ty.component()?.scalar, value.ty.with_component(to));
        match (from.bits(), halves) {
            (32, []) if from == to.scalar => Some(value.seen_as(ty)),
            (32, []) => Some(self.each(it::BITCAST, ty, &[value])),
            (64, &[low, high]) if value.ty.shape()?.is_flat() => {
                let value = self.hold(value);
                for (lane, place) in [(0, low), (1, high)] {
                    let half = self.by_scalars(ty, &[value], |checker, scalar| {
                        let pair = checker.instruction(it::BITCAST, Ty::lanes(to, 2), scalar);
                        checker.part(pair, lane)
                    });
                    self.output(place, half);
                }
                Some(self.nothing())
            }
            _ => None,
        }
    }

    /// Applies `each` to each component of scalars or vectors.
    fn by_scalars(
        &mut self,
        ty: Ty,
        operands: &[Value],
        each: impl Fn(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let width = ty.shape().map_or(0, Shape::count);
        let held: Values =
            operands.iter().map(|&it| if width > 1 { self.hold(it) } else { it }).collect();
        let lane = |lane| {
            let scalars: Values =
                held.iter().map(|&operand| self.swizzle(operand, &[lane])).collect();
            each(self, &scalars)
        };
        let lanes: Values = (0..width).map(lane).collect();
        self.compose(ty, &lanes)
    }

    fn formula(&mut self, formula: Formula, ty: Ty, operands: &[Value]) -> Value {
        let x = operands[0];
        let is_unsigned = x.ty.component().is_some_and(|it| it.scalar.is_unsigned());
        let number = |checker: &mut Self, real| checker.filled(x.ty, real);
        match formula {
            Formula::Abs if is_unsigned => x,
            Formula::Abs => self.instruction(it::ABS, ty, operands),
            Formula::IsFinite => {
                let x = self.hold(x);
                let [nan, infinite] =
                    [it::IS_NAN, it::IS_INFINITE].map(|test| self.instruction(test, ty, &[x]));
                let either = self.binary(Or, nan, infinite);
                self.unary(UnaryOp::Not, either)
            }
            Formula::Ldexp => {
                let power = self.instruction(it::EXP2, ty, &operands[1..]);
                self.binary(Multiply, x, power)
            }
            Formula::Log10 => {
                let (log, scale) = (
                    self.instruction(it::LOG2, ty, operands),
                    number(self, std::f64::consts::LOG10_2),
                );
                self.binary(Multiply, log, scale)
            }
            Formula::Mad => {
                let product = self.binary(Multiply, x, operands[1]);
                self.binary(Add, product, operands[2])
            }
            Formula::Reciprocal => {
                let one = number(self, 1.0);
                self.binary(Divide, one, x)
            }
            Formula::Saturate => {
                let operands = [x, number(self, 0.0), number(self, 1.0)];
                self.instruction(it::CLAMP, ty, &operands)
            }
            Formula::Sign => {
                let sign = if is_unsigned {
                    self.with_component(x, Component::BOOL)
                } else {
                    self.instruction(it::SIGN, x.ty, operands)
                };
                self.cast(sign, ty)
            }
            Formula::HalfToFloat => self.by_scalars(ty, operands, |checker, bits| {
                let pair = checker.instruction(it::UNPACK_HALVES, FLOAT2, bits);
                checker.part(pair, 0)
            }),
            Formula::FloatToHalf => self.by_scalars(ty, operands, |checker, real| {
                let zero = checker.zero(Ty::FLOAT);
                let pair = checker.compose(FLOAT2, &[real[0], zero]);
                checker.instruction(it::PACK_HALVES, Ty::UINT, &[pair])
            }),
            Formula::AsDouble => self.by_scalars(ty, operands, |checker, halves| {
                let pair = checker.compose(Ty::lanes(Component::UINT, 2), halves);
                checker.instruction(it::BITCAST, Ty::scalar(Component::DOUBLE), &[pair])
            }),
        }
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
            Special::SinCos => {
                let angle = self.copy(inputs[0]);
                for (function, &place) in [it::SIN, it::COS].into_iter().zip(rest) {
                    let value = self.each(function, ty, &[angle]);
                    self.output(place, value);
                }
                self.nothing()
            }
            Special::Transpose => self.transpose(inputs[0])?,
            Special::WaveAllEqual => {
                self.by_rows(ty.with_component(Component::BOOL), inputs, &|checker, ty, rows| {
                    checker.by_scalars(ty, rows, |checker, scalar| {
                        checker.instruction(it::WAVE_ALL_EQUAL, Ty::BOOL, scalar)
                    })
                })
            }
            Special::WaveBallot => self.instruction(it::WAVE_BALLOT, UINT4, inputs),
            Special::WaveCountBits(only_before) => {
                let ballot = self.instruction(it::WAVE_BALLOT, UINT4, inputs);
                self.instruction(
                    if only_before { it::WAVE_BITS_BEFORE } else { it::WAVE_BITS },
                    Ty::UINT,
                    &[ballot],
                )
            }
            Special::WaveIsFirstLane => self.instruction(it::WAVE_ELECT, Ty::BOOL, &[]),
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

    /// The instruction is given the input's value, and legalisation finds the variable.
    fn evaluate(
        &mut self,
        it: &'static Instruction,
        input: Value,
        place: Option<Value>,
    ) -> Option<Value> {
        matches!(input.ty, Ty::Numeric(component, _) if component.scalar == Scalar::F32)
            .then_some(())?;
        self.out.summary.needs_legalising = true;
        let place = place.map(|place| {
            let place =
                if it.opcode(None).0 == crate::spirv::GlslStd450Op::InterpolateAtSample as u16 {
                    self.coerce(place, Ty::INT)
                } else {
                    self.snapped_offset(place)
                };
            self.hold(place)
        });
        let input = self.read(input);
        let (whole, lanes) = match (self[input].kind, self.out.body.base(input.id)) {
            (ExprKind::Operation(crate::types::Operation::Swizzle(lanes), _), Some(id)) => (
                Value { id, ty: Ty::lanes(Component::FLOAT, self.out.body.exprs[id].ty.width()?) },
                Some(lanes),
            ),
            _ => (input, None),
        };
        let result = self.by_rows(whole.ty, &[whole], &|checker, ty, rows| {
            let operands: Values = rows.iter().copied().chain(place).collect();
            checker.instruction(it, ty, &operands)
        });
        Some(lanes.map_or(result, |lanes| self.swizzle(result, lanes.lanes())).seen_as(input.ty))
    }

    /// The low four bits of each component are a signed number of sixteenths of a pixel.
    fn snapped_offset(&mut self, offset: Value) -> Value {
        use crate::types::BinaryOp::{ShiftLeft, ShiftRight};
        let (offset, unused) =
            (self.coerce(offset, Ty::lanes(Component::INT, 2)), self.filled(Ty::INT, 28.0));
        let high = self.binary(ShiftLeft, offset, unused);
        let (sixteenths, scale) =
            (self.binary(ShiftRight, high, unused), self.filled(Ty::FLOAT, 1.0 / 16.0));
        self.binary(Multiply, sixteenths, scale)
    }

    fn wave_input(&mut self, builtin: BuiltIn) -> Value {
        let name = if builtin == BuiltIn::SubgroupSize {
            "@gl_SubgroupSize"
        } else {
            "@gl_SubgroupInvocationID"
        };
        let mut input = variable(self.symbol(name), Type::UINT, StorageClass::Input);
        input.qualifiers.set(DecorationKind::BuiltIn, &[builtin as u32]);
        input.qualifiers.needs.push(Capability::GroupNonUniform.into());
        self.use_variable(self.declarations.variables.intern(input), Ty::UINT)
    }
}

fn result_component(formula: Formula) -> Option<Component> {
    Some(match formula {
        Formula::IsFinite => Component::BOOL,
        Formula::Sign => Component::INT,
        Formula::HalfToFloat => Component::FLOAT,
        Formula::FloatToHalf => Component::UINT,
        Formula::AsDouble => Component::DOUBLE,
        _ => return None,
    })
}
