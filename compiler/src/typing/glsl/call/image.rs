//! The parameters of texture and image functions, which follow from the image, and their checks.

use super::overload::{Overload, Parameters};
use super::{Call, problems};
use crate::glsl::functions::{Builtin, ImageForm, Passing, image_gates};
use crate::glsl::limits::Limit;
use crate::spirv::ImageFormat;
use crate::tree::intrinsic::{AtomicOp, ImageArguments as A, ImageCall, ImageOp};
use crate::tree::{ExprId, ExprKind, Intrinsic};
use crate::types::Scalar::{self, F16, F32, I32, U32};
use crate::types::{Dim, Image, ImageKind, Length, Operation, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

/// What decides the types of the parameters.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub image: Image,
    pub call: ImageCall,
    /// That of coordinates, levels and derivatives.
    pub real: Scalar,
}

impl Shape {
    fn coordinate(self, given: Option<Type>) -> Type {
        let Shape { image, call, real } = self;
        let (axes, layer) = (image.dim.coordinates(), u8::from(image.arrayed));
        let is_projective = call.arguments.contains(A::PROJECTIVE);
        let width = match call.op {
            ImageOp::Lod => axes,
            // The unused components of a homogeneous coordinate may be left in.
            _ if is_projective && !image.shadow && given.and_then(Type::width) == Some(4) => 4,
            ImageOp::Sample if image.shadow => {
                let has_depth = !call.arguments.contains(A::COMPARE);
                (axes + layer).max(2) + u8::from(has_depth) + u8::from(is_projective)
            }
            ImageOp::Sample | ImageOp::Gather | ImageOp::GatherPattern(_) | ImageOp::Footprint => {
                axes + layer + u8::from(is_projective)
            }
            // The faces of a cube are its layers.
            _ => return Type::vector(I32, (axes + layer).min(3)),
        };
        Type::vector(real, width)
    }

    fn texel(self) -> Type {
        let is_depth = self.image.shadow && self.call.op == ImageOp::Sample;
        Type::vector(self.image.texel, if is_depth { 1 } else { 4 })
    }

    /// An image of floats may hold vectors of halves that are atomic as a whole.
    fn datum(self, given: Option<Type>) -> Type {
        match (self.call.op, given) {
            (ImageOp::Atomic(_), Some(ty @ Type::Vector(F16, 2 | 4)))
                if self.image.texel.is_float() =>
            {
                ty
            }
            (ImageOp::Atomic(_), _) => Type::Scalar(self.image.texel),
            _ => self.texel(),
        }
    }

    fn result(self, datum: Option<Type>) -> Type {
        let Shape { image, call, real } = self;
        match call.op {
            ImageOp::Footprint => Type::BOOL,
            _ if call.arguments.contains(A::RESULT) => Type::INT,
            ImageOp::Write | ImageOp::Atomic(AtomicOp::Store) => Type::Void,
            ImageOp::Atomic(_) => self.datum(datum),
            ImageOp::FragmentMask => Type::UINT,
            ImageOp::Levels | ImageOp::Samples => Type::INT,
            ImageOp::Lod => Type::Vector(if real == F16 { F16 } else { F32 }, 2),
            ImageOp::Size => {
                let axes = if image.dim == Dim::Cube { 2 } else { image.dim.coordinates() };
                Type::vector(I32, axes + u8::from(image.arrayed))
            }
            _ => self.texel(),
        }
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn exact_image_overload(
        &self,
        row: &'static Builtin,
        form: ImageForm,
        call: &Call,
    ) -> Option<Overload> {
        self.image_overloads(row, form, call).find(|overload| overload.is_exact_for(call))
    }

    pub(super) fn image_overloads(
        &self,
        row: &'static Builtin,
        form: ImageForm,
        call: &Call,
    ) -> impl Iterator<Item = Overload> {
        let fitting =
            image_shapes(form, call).filter(|shape| shape.call.arity() == call.types.len());
        fitting.map(move |shape| self.image_overload(row, shape, &call.types))
    }

    /// `given` are the types of the arguments, which choose among a few alternatives.
    pub(super) fn image_overload(
        &self,
        row: &'static Builtin,
        shape: Shape,
        given: &[Type],
    ) -> Overload {
        let Shape { image, call, real } = shape;
        let axes = image.dim.coordinates();
        let mut parameters = Parameters::new();
        parameters.push((Type::Image(image), Passing::Value));
        for kind in call.arguments.kinds() {
            let given = given.get(parameters.len()).copied();
            let value = |ty| (ty, Passing::Value);
            let parameter = match (kind, call.op) {
                (A::COORDINATE, _) => value(shape.coordinate(given)),
                (A::COMPARE, _) => value(Type::FLOAT),
                (A::LOD, ImageOp::Fetch | ImageOp::Size | ImageOp::Read | ImageOp::Write) => {
                    value(Type::INT)
                }
                (A::GRADIENT, _) => value(Type::vector(real, axes)),
                (A::SAMPLE, ImageOp::FragmentFetch) => value(Type::Scalar(U32)),
                (A::SAMPLE, _) => value(Type::INT),
                (A::OFFSET, _) => value(Type::vector(I32, axes)),
                (A::OFFSETS, _) => {
                    (self.types.array(Type::Vector(I32, 2), Length::Fixed(4)), Passing::Constant)
                }
                (A::GRANULARITY, _) => {
                    parameters.extend([value(Type::INT), value(Type::BOOL)]);
                    continue;
                }
                (A::RESULT, ImageOp::Footprint) => (self.footprint_type(axes, given), Passing::Out),
                (A::RESULT, _) => (shape.texel(), Passing::Out),
                (A::COMPONENT, _) => (Type::INT, Passing::Constant),
                (A::SEMANTICS, _) => (Type::INT, Passing::Known),
                (A::DATA, _) => value(shape.datum(given)),
                _ => value(Type::Scalar(real)),
            };
            parameters.extend(std::iter::repeat_n(parameter, call.op.count(kind)));
        }
        let result = shape.result(call.position(A::DATA).map(|at| parameters[at].0));
        Overload { row, intrinsic: Intrinsic::Image(call), parameters, result }
    }

    /// The argument's type if it is the right one of the footprint structs, else one that nothing has.
    fn footprint_type(&self, axes: u8, given: Option<Type>) -> Type {
        let name = if axes == 2 { "gl_TextureFootprint2DNV" } else { "gl_TextureFootprint3DNV" };
        let is_named =
            |&ty: &Type| self.types.as_struct(ty).is_some_and(|it| self.text(it.name) == name);
        given.filter(is_named).unwrap_or_else(|| Type::Reference(self.types.symbols.intern(name)))
    }

    pub(super) fn format_of(&self, image: ExprId) -> Option<ImageFormat> {
        let body = &self.out.body;
        let of_member = body.path(image).find_map(|expr| match self[expr].kind {
            ExprKind::Operation(Operation::Extract(member), _) => {
                self.types.as_struct(self[body.base(expr)?].ty)?.members[member as usize]
                    .qualifiers
                    .format
            }
            _ => None,
        });
        of_member.or_else(|| self.root_variable(image)?.qualifiers?.format)
    }

    pub(super) fn check_image_call(&mut self, image_call: ImageCall, call: &Call) {
        let Type::Image(image) = call.types[0] else { return };
        let argument = |kind| image_call.position(kind).map(|at| call.arguments[at]);
        let offset = argument(A::OFFSET).or(argument(A::OFFSETS));
        let is_offset_constant = offset.is_none_or(|offset| self.constant_of(offset).is_some());
        for (gate, what) in image_gates(image_call, image, is_offset_constant) {
            self.require(gate, Subject::Phrase(what), call.token);
        }
        if let Some(offset) = offset {
            self.check_offset(offset, image_call.op, call);
        }
        if let Some(at) = image_call.position(A::COMPONENT)
            && self.known_integer(call.arguments[at]).is_some_and(|lane| !(0..4).contains(&lane))
        {
            self.report(call.token, problems::wrong_argument(at + 1, call.name, "0, 1, 2 or 3"));
        }
        match image_call.op {
            ImageOp::Read if image.kind == ImageKind::Storage => {
                self.check_access(call, true, false)
            }
            ImageOp::Write => self.check_access(call, false, true),
            ImageOp::Atomic(op) => self.check_image_atomic(op, image_call, image, call),
            _ => {}
        }
    }

    fn check_offset(&mut self, offset: ExprId, op: ImageOp, call: &Call) {
        // The range of a gather's offsets is the device's own.
        if !matches!(op, ImageOp::Sample | ImageOp::Fetch) {
            return;
        }
        let Some(texels) = self.constant_of(offset).and_then(|it| self.types.components(it)) else {
            return;
        };
        let [least, most] = [Limit::MinProgramTexelOffset, Limit::MaxProgramTexelOffset]
            .map(|limit| i64::from(limit.value(&self.context.options.limits)));
        if texels.iter().any(|&texel| !(least..=most).contains(&(texel as i64))) {
            self.report(call.token, problems::offset_out_of_range(least, most));
        }
    }
}

/// The calls that a form allows on the first argument. A texture of halves may be addressed in halves.
pub(super) fn image_shapes(form: ImageForm, call: &Call) -> impl Iterator<Item = Shape> {
    let image = match call.types.first() {
        Some(&Type::Image(image)) => Some(image),
        _ => None,
    };
    image.into_iter().flat_map(move |image| {
        let is_half =
            image.texel == F16 && call.types.get(1).and_then(|ty| ty.scalar()) == Some(F16);
        let real = if is_half { F16 } else { F32 };
        form.calls(image, is_half).map(move |call| Shape { image, call, real })
    })
}
