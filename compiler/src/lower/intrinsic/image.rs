//! Operations on textures, images and attachments.

use super::atomic::Atom;
use crate::ir::{Marks, Operand};
use crate::lower::builder::{Lowerer, precision_marks};
use crate::lower::operator::Parts;
use crate::lower::place::Place;
use crate::spirv::grammar::newer;
use crate::spirv::{Capability, Need, Op, Opcode, StorageClass};
use crate::tree::intrinsic::{AtomicOp, ImageArguments as A, ImageCall, ImageOp};
use crate::tree::{Expr, ExprId};
use crate::types::{Flags, Image, ImageKind, Scalar, Type};
use rspirv::spirv::ImageOperands as Mask;

/// A call whose arguments have been evaluated.
struct Access<'a> {
    call: ImageCall,
    image: Image,
    flags: Flags,
    arguments: &'a [ExprId],
    /// For each argument; the result's place has a filler.
    values: Parts,
}

impl Access<'_> {
    fn has(&self, kind: A) -> bool {
        self.call.arguments.intersects(kind)
    }

    fn get(&self, kind: A) -> Option<Operand> {
        self.call.position(kind).map(|at| self.values[at])
    }

    fn all(&self, kind: A) -> &[Operand] {
        self.call.position(kind).map_or(&[], |at| &self.values[at..at + self.call.op.count(kind)])
    }

    fn argument(&self, kind: A) -> Option<ExprId> {
        self.call.position(kind).map(|at| self.arguments[at])
    }
}

impl Lowerer<'_> {
    pub(super) fn image_call(
        &mut self,
        call: ImageCall,
        arguments: &[ExprId],
        expr: &Expr,
    ) -> Option<Operand> {
        let Expr { ty: Type::Image(image), flags, .. } = self.body.exprs[arguments[0]] else {
            return None;
        };
        let image = Image { shadow: image.shadow || call.arguments.contains(A::COMPARE), ..image };
        if let ImageOp::Atomic(op) = call.op {
            return self.image_atomic(op, call, arguments, expr.ty);
        }
        let (result_at, mut result) = (call.position(A::RESULT), None);
        let mut access = Access { call, image, flags, arguments, values: Parts::new() };
        for (at, &argument) in arguments.iter().enumerate() {
            access.values.push(if result_at == Some(at) {
                result = Some(self.place(argument));
                Operand::Literal(0)
            } else {
                self.value(argument)
            });
        }
        let (opcode, mut operands) = self.image_instruction(&access);
        let needs = self.image_needs(&access, operands[0]);
        self.add_image_operands(&access, &mut operands);
        let members = self.result_members(&access, expr.ty);
        let ty = match members[..] {
            [] => (expr.ty != Type::Void).then(|| self.ty(expr.ty)),
            _ => Some(self.results_type(&members)),
        };
        let value = self.append(opcode, ty, &operands);
        if !needs.is_empty() {
            self.annotate(value, |notes| notes.needs.extend(needs));
        }
        match result {
            Some(place) => Some(self.split_results(value.into(), &members, place, call.op)),
            None => ty.map(|_| self.mark(value.into(), precision_marks(expr.precision))),
        }
    }

    /// The opcode, and the operands that come before the mask.
    fn image_instruction(&mut self, access: &Access) -> (Opcode, Parts) {
        use ImageOp::*;
        let sparse = |plain, sparse| if access.has(A::RESULT) { sparse } else { plain };
        let is_sampled =
            matches!(access.call.op, Sample | Gather | GatherPattern(_) | Footprint | Lod);
        let image = if is_sampled { access.values[0] } else { self.bare_image(access) };
        let mut operands = Parts::from([image]);
        operands.extend(access.get(A::COORDINATE));
        if access.image.kind == ImageKind::Subpass {
            operands.push(self.globals.filled(Type::Vector(Scalar::I32, 2), 0).into());
        }
        let (op, further): (Op, &[Operand]) = match access.call.op {
            Sample => (self.sampling(access, &mut operands), &[]),
            Fetch => (sparse(Op::ImageFetch, Op::ImageSparseFetch), &[]),
            Gather if access.image.shadow => {
                (sparse(Op::ImageDrefGather, Op::ImageSparseDrefGather), access.all(A::COMPARE))
            }
            Gather | GatherPattern(_) => {
                operands.push(access.get(A::COMPONENT).unwrap_or_else(|| self.int(0)));
                if let GatherPattern(mode) = access.call.op {
                    operands.push(self.int(mode.into()));
                    return (newer::IMAGE_GATHER_QCOM, operands);
                }
                (sparse(Op::ImageGather, Op::ImageSparseGather), &[])
            }
            Footprint => (Op::ImageSampleFootprintNV, access.all(A::GRANULARITY)),
            Read => (sparse(Op::ImageRead, Op::ImageSparseRead), &[]),
            Write | Atomic(_) => (Op::ImageWrite, access.all(A::DATA)),
            ReadAttachment => (Op::ColorAttachmentReadEXT, access.all(A::SAMPLE)),
            FragmentFetch => (Op::FragmentFetchAMD, access.all(A::SAMPLE)),
            FragmentMask => (Op::FragmentMaskFetchAMD, &[]),
            Size if access.has(A::LOD) => (Op::ImageQuerySizeLod, access.all(A::LOD)),
            Size => (Op::ImageQuerySize, &[]),
            Levels => (Op::ImageQueryLevels, &[]),
            Samples => (Op::ImageQuerySamples, &[]),
            Lod => (Op::ImageQueryLod, &[]),
        };
        operands.extend(further);
        (op.into(), operands)
    }

    /// The image without its sampler.
    fn bare_image(&mut self, access: &Access) -> Operand {
        let (globals, image) = (self.globals.globals, access.values[0]);
        let Some(sampled) =
            self.type_of(image).filter(|&ty| globals[ty].op == Op::TypeSampledImage)
        else {
            return image;
        };
        let bare = self.append(Op::Image, globals.part_type(sampled, 0), &[image]).into();
        self.mark(bare, nonuniform_marks(access.flags))
    }

    /// Puts the depth and the divisor where SPIR-V looks for them, and chooses the opcode.
    fn sampling(&mut self, access: &Access, operands: &mut Parts) -> Op {
        let ty = self.argument_type(access.arguments[1]);
        let (lane, last) = (self.types.part(ty, 0), u32::from(ty.width().unwrap_or(1)) - 1);
        let is_projective = access.has(A::PROJECTIVE);
        if access.image.shadow {
            let depth = access.get(A::COMPARE);
            operands.push(depth.unwrap_or_else(|| {
                self.member(access.values[1], last - u32::from(is_projective), lane)
            }));
        }
        let axes = access.image.dim.coordinates().into();
        if is_projective && last != axes {
            let divisor = self.member(operands[1], last, lane);
            operands[1] =
                self.emit(Op::CompositeInsert, ty, &[divisor, operands[1], Operand::Literal(axes)]);
        }
        // The eight opcodes of each kind are in the order of these bits.
        let first = if access.has(A::RESULT) {
            Op::ImageSparseSampleImplicitLod
        } else {
            Op::ImageSampleImplicitLod
        };
        let is_explicit = access.has(A::LOD | A::GRADIENT) || !self.settings.has_derivatives;
        let offset = u32::from(is_explicit)
            | u32::from(access.image.shadow) << 1
            | u32::from(is_projective) << 2;
        Op::from_u32(first as u32 + offset).unwrap_or(first)
    }

    /// Adds the mask of optional operands, and those in the order of its bits.
    fn add_image_operands(&mut self, access: &Access, operands: &mut Parts) {
        use ImageOp::*;
        let op = access.call.op;
        if !matches!(op, Sample | Fetch | Gather | GatherPattern(_) | Footprint | Read | Write) {
            return;
        }
        let is_constant = access.get(A::OFFSET).is_some_and(|offset| offset.as_global().is_some());
        let rows = [
            (A::BIAS, Mask::BIAS),
            (A::LOD, Mask::LOD),
            (A::GRADIENT, Mask::GRAD),
            (A::OFFSET, if is_constant { Mask::CONST_OFFSET } else { Mask::OFFSET }),
            (A::OFFSETS, Mask::CONST_OFFSETS),
            (A::SAMPLE, Mask::SAMPLE),
            (A::CLAMP, Mask::MIN_LOD),
        ];
        let (start, mut mask) = (operands.len(), Mask::NONE);
        // With no derivatives to choose a level by, it is the base level.
        if op == Sample && !self.settings.has_derivatives && !access.has(A::LOD | A::GRADIENT) {
            mask |= Mask::LOD;
            operands.push(self.globals.number(Scalar::F32, 0).into());
        }
        for (kind, bit) in rows.into_iter().filter(|row| access.has(row.0)) {
            mask |= bit;
            operands.extend(access.all(kind));
        }
        if self.settings.vulkan_memory_model {
            mask |= self.texel_coherence(access, operands);
        }
        let (texel, target) = (access.image.texel, self.settings.target);
        if target.has_spirv(4) && matches!(texel, Scalar::I32 | Scalar::U32) {
            mask |= if texel.is_signed() { Mask::SIGN_EXTEND } else { Mask::ZERO_EXTEND };
        }
        mask.set(
            Mask::NONTEMPORAL,
            target.has_spirv(6) && access.flags.contains(Flags::NONTEMPORAL),
        );
        if !mask.is_empty() {
            operands.insert(start, Operand::Literal(mask.bits()));
        }
    }

    /// What memory qualifiers say under the Vulkan memory model. Adds the scope, if there is one.
    fn texel_coherence(&mut self, access: &Access, operands: &mut Parts) -> Mask {
        let mut mask = Mask::NONE;
        let scope = (access.image.kind == ImageKind::Storage)
            .then(|| self.coherence_scope(access.flags))
            .flatten();
        let is_write = access.call.op == ImageOp::Write;
        mask.set(
            if is_write { Mask::MAKE_TEXEL_AVAILABLE } else { Mask::MAKE_TEXEL_VISIBLE },
            scope.is_some(),
        );
        mask.set(
            Mask::NON_PRIVATE_TEXEL,
            scope.is_some() || access.flags.contains(Flags::NONPRIVATE),
        );
        mask.set(Mask::VOLATILE_TEXEL, access.flags.contains(Flags::VOLATILE));
        operands.extend(scope);
        mask
    }

    fn image_needs(&self, access: &Access, image: Operand) -> Vec<Need> {
        use Capability::*;
        let op = access.call.op;
        let format =
            self.type_of(image).and_then(|ty| self.globals.globals[ty].operands.get(6).copied());
        let lacks_format =
            access.image.kind == ImageKind::Storage && format == Some(Operand::Literal(0));
        let is_offset_variable =
            access.get(A::OFFSET).is_some_and(|offset| offset.as_global().is_none());
        let rows = [
            (access.has(A::RESULT) && op != ImageOp::Footprint, SparseResidency),
            (access.has(A::CLAMP), MinLod),
            (is_offset_variable || access.has(A::OFFSETS), ImageGatherExtended),
            (op == ImageOp::Gather && access.has(A::LOD | A::BIAS), ImageGatherBiasLodAMD),
            (access.image.kind == ImageKind::Storage && access.has(A::LOD), ImageReadWriteLodAMD),
            (op == ImageOp::Read && lacks_format, StorageImageReadWithoutFormat),
            (op == ImageOp::Write && lacks_format, StorageImageWriteWithoutFormat),
            (op == ImageOp::Footprint, ImageFootprintNV),
            (matches!(op, ImageOp::FragmentFetch | ImageOp::FragmentMask), FragmentMaskAMD),
            (
                matches!(op, ImageOp::Size | ImageOp::Levels | ImageOp::Samples | ImageOp::Lod),
                ImageQuery,
            ),
        ];
        let mut needs: Vec<Need> =
            rows.into_iter().filter(|row| row.0).map(|row| row.1.into()).collect();
        if let ImageOp::GatherPattern(mode) = op {
            let is_linear = u32::from(mode) == newer::gather_mode::GATHER4X1_QCOM;
            needs.push(Need::Capability(if is_linear {
                newer::capability::IMAGE_GATHER_LINEAR_QCOM
            } else {
                newer::capability::IMAGE_GATHER_EXTENDED_MODES_QCOM
            }));
        }
        needs
    }

    /// If the call has a place for its result: the status, then the texel or the footprint's members.
    fn result_members(&self, access: &Access, status: Type) -> Vec<Type> {
        let Some(result) = access.argument(A::RESULT).map(|it| self.argument_type(it)) else {
            return Vec::new();
        };
        match self.types.as_struct(result) {
            Some(footprint) => {
                [status].into_iter().chain(footprint.members.iter().map(|it| it.ty)).collect()
            }
            None => vec![status, result],
        }
    }

    /// Stores all but the status, and gives that.
    fn split_results(
        &mut self,
        results: Operand,
        members: &[Type],
        mut place: Place,
        op: ImageOp,
    ) -> Operand {
        let parts: Parts =
            (1..).zip(&members[1..]).map(|(at, &ty)| self.member(results, at, ty)).collect();
        let value = if op == ImageOp::Footprint {
            self.emit(Op::CompositeConstruct, place.ty, &parts)
        } else {
            parts[0]
        };
        self.store(&mut place, value);
        self.member(results, 0, members[0])
    }

    fn image_atomic(
        &mut self,
        op: AtomicOp,
        call: ImageCall,
        arguments: &[ExprId],
        result: Type,
    ) -> Option<Operand> {
        let mut image = self.place(arguments[0]);
        let mut operands = Parts::from([self.address(&mut image)]);
        let (values, semantics) =
            arguments.split_at(call.position(A::SEMANTICS).unwrap_or(arguments.len()));
        operands.extend(values[1..].iter().map(|&argument| self.value(argument)));
        let data: Parts = operands.drain(values.len() - op.data_count()..).collect();
        if !call.arguments.contains(A::SAMPLE) {
            operands.push(self.uint(0));
        }
        let ty = if op == AtomicOp::Store {
            self.argument_type(values[values.len() - 1])
        } else {
            result
        };
        let globals = self.globals.globals;
        let pointer = if self
            .type_of(operands[0])
            .is_some_and(|ty| globals[ty].op == Op::TypeUntypedPointerKHR)
        {
            operands.insert(0, self.pointee(&image).into());
            let untyped = globals.plain(
                Op::TypeUntypedPointerKHR,
                None,
                &[Operand::Literal(StorageClass::Image as u32)],
            );
            self.append(Op::UntypedImageTexelPointerEXT, Some(untyped), &operands)
        } else {
            let texel = self.ty(ty);
            let typed = self.globals.pointer_type(StorageClass::Image, texel);
            self.append(Op::ImageTexelPointer, Some(typed), &operands)
        };
        let pointer = self.mark(pointer.into(), nonuniform_marks(image.flags));
        self.atomic(op, Atom { pointer, ty, flags: image.flags }, &data, semantics)
    }
}

fn nonuniform_marks(flags: Flags) -> Marks {
    if flags.contains(Flags::NONUNIFORM) { Marks::NON_UNIFORM } else { Marks::empty() }
}
