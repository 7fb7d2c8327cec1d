//! The methods of textures that take no sampler.

use super::{MethodCall, problems};
use crate::hlsl::methods::{Method, SAMPLE_POSITIONS};
use crate::hlsl::types::{Component, Shape, Texture, Ty};
use crate::options::Stage;
use crate::tree::Intrinsic;
use crate::tree::intrinsic::{ImageArguments as A, ImageCall, ImageOp};
use crate::types::{BinaryOp, Dim, ImageKind};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

/// The arguments of an operation on an image, in any order.
pub(super) type Arguments = smallvec::SmallVec<(A, Value), 6>;

/// Takes the last of a method's arguments, the status of a tiled resource, if it is there.
pub(super) fn add_status(arguments: &mut Arguments, rest: &[Value]) -> Option<()> {
    arguments.extend(rest.first().map(|&status| (A::RESULT, status)));
    (rest.len() <= 1).then_some(())
}

impl Checker<'_> {
    pub(super) fn image_call(
        &mut self,
        op: ImageOp,
        ty: Ty,
        image: Value,
        mut given: Arguments,
    ) -> Value {
        // In SPIR-V the status is the result, and the texel has a place.
        if let Some(status) = given.iter_mut().find(|argument| argument.0 == A::RESULT) {
            let (texel, place) = (self.temporary(ty), status.1);
            status.1 = texel;
            let status = self.ordered_image_call(op, Ty::UINT, image, given);
            self.output(place, status);
            return texel;
        }
        self.ordered_image_call(op, ty, image, given)
    }

    fn ordered_image_call(
        &mut self,
        op: ImageOp,
        ty: Ty,
        image: Value,
        mut given: Arguments,
    ) -> Value {
        given.sort_by_key(|argument| argument.0.bits());
        let arguments = given.iter().map(|argument| argument.0).collect();
        let values = given.iter().map(|argument| argument.1);
        let operands: Values = [self.resource(image)].into_iter().chain(values).collect();
        self.intrinsic(Intrinsic::Image(ImageCall { op, arguments }), ty, &operands)
    }

    /// An operation that gives four components, cut down to the texture's element.
    pub(super) fn read_texel(
        &mut self,
        op: ImageOp,
        element: Ty,
        image: Value,
        arguments: Arguments,
    ) -> Value {
        let texel =
            self.image_call(op, Ty::lanes(self.texel_component(element), 4), image, arguments);
        self.cast(texel, element)
    }

    pub(in crate::typing::hlsl) fn texel_position(
        &mut self,
        texture: Value,
        position: Value,
    ) -> Value {
        let width = self.texture_of(texture).map_or(1, |it| it.0.coordinates());
        let is_unsigned = position.ty.component() == Some(Component::UINT);
        self.coerce(
            position,
            Ty::lanes(if is_unsigned { Component::UINT } else { Component::INT }, width),
        )
    }

    /// `texture[position]`, at a level or else at the first.
    pub(in crate::typing::hlsl) fn load_texel(
        &mut self,
        texture: Value,
        position: Value,
        level: Option<Value>,
    ) -> Value {
        let Some((it, element)) = self.texture_of(texture) else { return self.hole() };
        let mut arguments = Arguments::from([(A::COORDINATE, position)]);
        if it.has_levels() || it.multisampled {
            let level = level.unwrap_or_else(|| self.zero(Ty::INT));
            arguments.push((
                if it.multisampled { A::SAMPLE } else { A::LOD },
                self.coerce(level, Ty::INT),
            ));
        }
        let op = if it.kind == ImageKind::Storage { ImageOp::Read } else { ImageOp::Fetch };
        self.read_texel(op, element, texture, arguments)
    }

    pub(in crate::typing::hlsl) fn store_texel(
        &mut self,
        texture: Value,
        position: Value,
        value: Value,
    ) {
        let (component, width) =
            (self.texel_component(value.ty), self.tables.leaf_count(value.ty) as u8);
        let data = self.cast(value, Ty::lanes(component, width));
        let mut arguments = Arguments::from([(A::COORDINATE, position), (A::DATA, data)]);
        if self.texture_of(texture).is_some_and(|it| it.0.multisampled) {
            arguments.push((A::SAMPLE, self.zero(Ty::INT)));
        }
        let write = self.image_call(ImageOp::Write, Ty::Void, texture, arguments);
        self.effect(write);
    }

    /// None if the texture has no such method.
    pub(super) fn texture_method(&mut self, texture: Texture, call: &MethodCall) -> Option<Value> {
        let is_plain = texture.kind != ImageKind::Subpass;
        let can_gather = texture.has_levels() && matches!(texture.dim, Dim::D2 | Dim::Cube);
        let result = match call.method {
            Method::Sample(kind)
                if texture.has_levels()
                    && !(kind.contains(A::COMPARE) && texture.dim == Dim::D3) =>
            {
                self.sample(texture, kind, call)
            }
            Method::SampleCmpLevelZero if texture.has_levels() && texture.dim != Dim::D3 => {
                self.sample(texture, A::COMPARE, call)
            }
            Method::Gather(_) | Method::GatherCmp if can_gather => self.gather(texture, call),
            Method::LevelOfDetail(lane) if texture.has_levels() => {
                self.level_of_detail(texture, lane, call)
            }
            Method::Load(1) if is_plain && texture.dim != Dim::Cube => {
                self.load_method(texture, call)
            }
            Method::GetDimensions if is_plain => self.dimensions(texture, call),
            Method::GetSamplePosition if is_plain && texture.multisampled => {
                self.sample_position(call)
            }
            Method::SubpassLoad if texture.kind == ImageKind::Subpass => {
                self.subpass_load(texture, call)
            }
            Method::Unsupported => {
                Some(self.fail(problems::unsupported(call.name, "Vulkan has no such operation")))
            }
            _ => return None,
        };
        Some(result.unwrap_or_else(|| self.no_overload(call.name, call.arguments)))
    }

    pub(super) fn offset(&mut self, texture: Texture, offset: Value) -> Value {
        self.coerce(offset, Ty::lanes(Component::INT, texture.dim.coordinates()))
    }

    fn load_method(&mut self, texture: Texture, call: &MethodCall) -> Option<Value> {
        let (&position, mut rest) = call.arguments.split_first()?;
        let mut arguments = Arguments::new();
        if texture.has_levels() {
            let whole = self.coerce(position, Ty::lanes(Component::INT, texture.coordinates() + 1));
            let whole = self.hold(whole);
            arguments.push((A::COORDINATE, self.leading(whole, texture.coordinates())));
            arguments.push((A::LOD, self.part(whole, texture.coordinates().into())));
        } else {
            arguments.push((A::COORDINATE, self.texel_position(call.object, position)));
        }
        if texture.multisampled {
            arguments.push((A::SAMPLE, self.coerce(*rest.split_off_first()?, Ty::INT)));
        }
        if texture.has_levels() || texture.multisampled && texture.kind != ImageKind::Storage {
            arguments.extend(
                rest.split_off_first().map(|&offset| (A::OFFSET, self.offset(texture, offset))),
            );
        }
        add_status(&mut arguments, rest)?;
        let op = if texture.kind == ImageKind::Storage { ImageOp::Read } else { ImageOp::Fetch };
        Some(self.read_texel(op, call.element, call.object, arguments))
    }

    fn subpass_load(&mut self, texture: Texture, call: &MethodCall) -> Option<Value> {
        self.restrict("SubpassLoad", &[Stage::Fragment], 0);
        (call.arguments.len() == usize::from(texture.multisampled)).then_some(())?;
        let arguments = call
            .arguments
            .iter()
            .map(|&sample| (A::SAMPLE, self.coerce(sample, Ty::INT)))
            .collect();
        Some(self.read_texel(ImageOp::Read, call.element, call.object, arguments))
    }

    fn dimensions(&mut self, texture: Texture, call: &MethodCall) -> Option<Value> {
        let width = texture.coordinates() - u8::from(texture.dim == Dim::Cube);
        let (level, sizes, count) =
            match (call.arguments.len().checked_sub(width.into())?, call.arguments) {
                (0, sizes) if !texture.multisampled => (None, sizes, None),
                (1, [sizes @ .., samples]) if texture.multisampled => {
                    (None, sizes, Some((ImageOp::Samples, *samples)))
                }
                (2, [level, sizes @ .., levels]) if texture.has_levels() => {
                    (Some(*level), sizes, Some((ImageOp::Levels, *levels)))
                }
                _ => return None,
            };
        let (object, mut arguments) = (self.hold(call.object), Arguments::new());
        if texture.has_levels() {
            let level = level.unwrap_or_else(|| self.zero(Ty::INT));
            arguments.push((A::LOD, self.coerce(level, Ty::INT)));
        }
        let size =
            self.image_call(ImageOp::Size, Ty::lanes(Component::UINT, width), object, arguments);
        let size = self.copy(size);
        for (lane, &place) in (0..).zip(sizes) {
            let part = self.part(size, lane);
            self.output(place, part);
        }
        if let Some((op, place)) = count {
            let count = self.image_call(op, Ty::UINT, object, Arguments::new());
            self.output(place, count);
        }
        Some(self.nothing())
    }

    /// Vulkan cannot be asked, so these are the standard positions.
    fn sample_position(&mut self, call: &MethodCall) -> Option<Value> {
        let &[sample] = call.arguments else { return None };
        let count = self.image_call(ImageOp::Samples, Ty::UINT, call.object, Arguments::new());
        let sample = self.coerce(sample, Ty::UINT);
        let (count, sample, zero) = (self.copy(count), self.copy(sample), self.uint(0));
        let (index, most) = (
            self.binary(BinaryOp::Add, count, sample),
            self.uint(SAMPLE_POSITIONS.len() as u32 / 2),
        );
        let tests = [
            self.binary(BinaryOp::Less, sample, count),
            self.binary(BinaryOp::LessEqual, count, most),
        ];
        let is_known = self.binary(BinaryOp::And, tests[0], tests[1]);
        let index = self.conditional(is_known, index, zero);

        let point = Ty::Numeric(Component::FLOAT, Shape::Vector(2));
        let ty = self.tables.array(point, Some(SAMPLE_POSITIONS.len() as u32));
        let coordinates =
            SAMPLE_POSITIONS.as_flattened().iter().map(|&it| (f64::from(it) / 16.0).to_bits());
        let table = self.constant(ty, self.types.known(self.held(ty), coordinates.collect()));
        Some(self.indexed(table, index))
    }
}
