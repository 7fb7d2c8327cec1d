//! Sampling and gathering.

use super::texture::{Arguments, add_status};
use super::{MethodCall, problems};
use crate::hlsl::methods::Method;
use crate::hlsl::types::{Component, Object, ObjectKind, Texture, Ty};
use crate::hlsl::words::object_name;
use crate::options::Stage;
use crate::spirv::DecorationKind;
use crate::tree::intrinsic::{ImageArguments as A, ImageOp};
use crate::tree::{Demands, ExprKind};
use crate::types::{Dim, Flags, Image, ImageKind, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems::unsupported;
use crate::typing::hlsl::value::{Value, Values};

impl Checker<'_> {
    /// The texture with its sampler, the coordinate, and the arguments after that.
    fn sampled<'c>(
        &mut self,
        texture: Texture,
        compares: bool,
        width: u8,
        call: &MethodCall<'c>,
    ) -> Option<(Value, Value, &'c [Value])> {
        let mut rest = call.arguments;
        let image = match texture.kind {
            ImageKind::Combined => self.resource(call.object),
            _ => self.combine(texture, *rest.split_off_first()?, compares, call)?,
        };
        let position = self.coerce(*rest.split_off_first()?, Ty::lanes(Component::FLOAT, width));
        Some((image, position, rest))
    }

    fn combine(
        &mut self,
        texture: Texture,
        sampler: Value,
        compares: bool,
        call: &MethodCall,
    ) -> Option<Value> {
        let wanted = ObjectKind::Sampler { compares };
        let sampler = match self.tables.as_object(sampler.ty)?.kind {
            ObjectKind::HeapEntry(_) => {
                let ty = self.tables.objects.intern(Object { kind: wanted, element: Ty::Void });
                self.coerce(sampler, Ty::Object(ty))
            }
            // Either kind can measure a level of detail.
            ObjectKind::Sampler { .. } if matches!(call.method, Method::LevelOfDetail(_)) => {
                sampler
            }
            kind if kind == wanted => sampler,
            _ => self.fail(problems::wrong_sampler(call.name, object_name(wanted))),
        };
        self.out.summary.compares_depth |= compares;
        let (image, sampler) = (self.resource(call.object), self.resource(sampler));
        if self.has_own_sampler(image) && self.share_binding(image, sampler) {
            return Some(image);
        }
        let image = self.without_sampler(image);
        let held = Type::Image(Image {
            kind: ImageKind::Combined,
            shadow: compares,
            ..self.image(texture, call.element)
        });
        let flags = (self[image].flags | self[sampler].flags) & Flags::NONUNIFORM;
        Some(self.add_held(ExprKind::Combine(image.id, sampler.id), image.ty, held, flags))
    }

    fn share_binding(&self, image: Value, sampler: Value) -> bool {
        let binding = |resource| {
            let qualifiers = &self.root_variable(resource)?.qualifiers;
            Some((
                qualifiers.value(DecorationKind::Binding)?,
                qualifiers.value(DecorationKind::DescriptorSet).unwrap_or(0),
            ))
        };
        binding(image).is_some() && binding(image) == binding(sampler)
    }

    fn take_derivatives(&mut self, what: &'static str) {
        self.restrict(what, Stage::DERIVING, 0);
        self.out.summary.demands |= Demands::DERIVATIVES;
    }

    /// `kind` says which arguments follow the coordinate.
    pub(super) fn sample(&mut self, texture: Texture, kind: A, call: &MethodCall) -> Option<Value> {
        let compares = kind.contains(A::COMPARE);
        let (image, position, mut rest) =
            self.sampled(texture, compares, texture.coordinates(), call)?;
        let mut arguments = Arguments::from([(A::COORDINATE, position)]);
        for kind in kind.iter() {
            let width = if kind == A::GRADIENT { texture.dim.coordinates() } else { 1 };
            for _ in 0..ImageOp::Sample.count(kind) {
                arguments.push((
                    kind,
                    self.coerce(*rest.split_off_first()?, Ty::lanes(Component::FLOAT, width)),
                ));
            }
        }
        if texture.dim != Dim::Cube {
            arguments.extend(
                rest.split_off_first().map(|&offset| (A::OFFSET, self.offset(texture, offset))),
            );
        }
        if call.method == Method::SampleCmpLevelZero {
            arguments.push((A::LOD, self.zero(Ty::FLOAT)));
        } else if !kind.contains(A::LOD) {
            arguments.extend(
                rest.split_off_first().map(|&clamp| (A::CLAMP, self.coerce(clamp, Ty::FLOAT))),
            );
        }
        if !kind.contains(A::GRADIENT)
            && arguments.iter().any(|it| it.0.intersects(A::BIAS | A::CLAMP))
        {
            self.take_derivatives("sampling with a bias or a clamp");
        } else if !arguments.iter().any(|it| it.0.intersects(A::LOD | A::GRADIENT)) {
            self.out.summary.demands |= Demands::QUADS;
        }
        add_status(&mut arguments, rest)?;
        if !compares {
            return Some(self.read_texel(ImageOp::Sample, call.element, image, arguments));
        }
        let result = self.image_call(
            ImageOp::Sample,
            Ty::scalar(self.texel_component(call.element)),
            image,
            arguments,
        );
        Some(self.cast(result, Ty::FLOAT))
    }

    pub(super) fn gather(&mut self, texture: Texture, call: &MethodCall) -> Option<Value> {
        let compares = call.method == Method::GatherCmp;
        let (image, position, mut rest) =
            self.sampled(texture, compares, texture.coordinates(), call)?;
        let last = match call.method {
            Method::Gather(component) => (A::COMPONENT, self.filled(Ty::INT, component.into())),
            _ => (A::COMPARE, self.coerce(*rest.split_off_first()?, Ty::FLOAT)),
        };
        let mut arguments = Arguments::from([(A::COORDINATE, position), last]);
        let count = match (rest.len(), texture.dim) {
            (4.., Dim::D2) => 4,
            (1.., Dim::D2) => 1,
            _ => 0,
        };
        let (rest, status) = rest.split_at(count);
        add_status(&mut arguments, status)?;
        let offsets: Values = rest.iter().map(|&offset| self.offset(texture, offset)).collect();
        let ty = Ty::lanes(self.texel_component(call.element), 4);
        let result = match offsets[..] {
            [_, _, _, _] if offsets.iter().all(|&offset| self.constant_of(offset).is_some()) => {
                arguments.push((
                    A::OFFSETS,
                    self.compose(self.tables.array(offsets[0].ty, Some(4)), &offsets),
                ));
                self.image_call(ImageOp::Gather, ty, image, arguments)
            }
            [_, _, _, _] if !status.is_empty() => {
                self.fail(unsupported("a status with four offsets that are not constant"))
            }
            // SPIR-V takes four offsets only as constants, so each texel has a gather of its own.
            [_, _, _, _] => {
                arguments.iter_mut().for_each(|argument| argument.1 = self.copy(argument.1));
                self.compose_with(ty, |checker, lane| {
                    let mut arguments = arguments.clone();
                    arguments.push((A::OFFSET, offsets[lane as usize]));
                    let texels = checker.image_call(ImageOp::Gather, ty, image, arguments);
                    checker.part(texels, 3)
                })
            }
            _ => {
                arguments.extend(offsets.first().map(|&offset| (A::OFFSET, offset)));
                self.image_call(ImageOp::Gather, ty, image, arguments)
            }
        };
        Some(
            call.element
                .component()
                .map_or(result, |component| self.with_component(result, component)),
        )
    }

    pub(super) fn level_of_detail(
        &mut self,
        texture: Texture,
        lane: u8,
        call: &MethodCall,
    ) -> Option<Value> {
        self.take_derivatives("CalculateLevelOfDetail");
        let (image, position, []) =
            self.sampled(texture, false, texture.dim.coordinates(), call)?
        else {
            return None;
        };
        let arguments = Arguments::from([(A::COORDINATE, position)]);
        let levels =
            self.image_call(ImageOp::Lod, Ty::lanes(Component::FLOAT, 2), image, arguments);
        Some(self.part(levels, lane.into()))
    }

    /// `tex2D` and its kin. A bias, a level or a divisor is the fourth component of the position.
    pub(super) fn old_sample(&mut self, dim: Dim, kind: A, given: &[Value]) -> Option<Value> {
        let (&[sampler, position], gradients) = given.split_first_chunk()?;
        let Some((texture, element)) =
            self.texture_of(sampler).filter(|it| it.0.kind == ImageKind::Combined)
        else {
            let problem = unsupported("sampling in the style of Direct3D 9, without its option,");
            return Some(self.fail(problem.with_help(
                "pass `--hlsl-dx9-compatible`, or use a texture's `Sample`".to_owned(),
            )));
        };
        let sampler = self.resource(sampler);
        (texture.dim == dim && matches!(gradients.len(), 0 | 2)).then_some(())?;
        let point = Ty::lanes(Component::FLOAT, dim.coordinates());
        let mut arguments: Arguments =
            gradients.iter().map(|&it| (A::GRADIENT, self.coerce(it, point))).collect();
        if !kind.intersects(A::BIAS | A::LOD | A::PROJECTIVE) {
            arguments.push((A::COORDINATE, self.coerce(position, point)));
            return Some(self.read_texel(ImageOp::Sample, element, sampler, arguments));
        }
        let whole = self.coerce(position, Ty::lanes(Component::FLOAT, 4));
        let whole = self.hold(whole);
        let (mut position, last) = (self.cast(whole, point), self.part(whole, 3));
        if kind == A::PROJECTIVE {
            position = self.binary(crate::types::BinaryOp::Divide, position, last);
        } else {
            arguments.push((kind, last));
        }
        arguments.push((A::COORDINATE, position));
        Some(self.read_texel(ImageOp::Sample, element, sampler, arguments))
    }
}
