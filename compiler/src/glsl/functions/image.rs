//! Texture and image functions. A row names an operation and the kinds of argument that it takes;
//! their types, and the arguments that only some images have, follow from the image.

use super::row::*;
use crate::spirv::grammar::newer::gather_mode;
use crate::tree::intrinsic::ImageArguments as A;
use crate::types::Precision::High;
use crate::types::{Dim, Image, ImageKind, Type};

bitflags::bitflags! {
    /// An image is in the set if all that is true of it is.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Images: u16 {
        // In the order of `ImageKind`, and then of `Dim`.
        const COMBINED = 1 << 0;
        const TEXTURE = 1 << 1;
        const STORAGE = 1 << 2;
        const SUBPASS = 1 << 3;
        const ATTACHMENT = 1 << 4;
        const D1 = 1 << 5;
        const D2 = 1 << 6;
        const D3 = 1 << 7;
        const CUBE = 1 << 8;
        const RECT = 1 << 9;
        const BUFFER = 1 << 10;
        const ARRAYED = 1 << 11;
        const SHADOW = 1 << 12;
        const ONE_SAMPLE = 1 << 13;
        const MULTISAMPLED = 1 << 14;
    }
}

macro_rules! images {
    ($($name:ident)|*) => { Images::from_bits_retain(0 $(| Images::$name.bits())*) };
}

impl Images {
    fn of(image: Image) -> Images {
        let mut set =
            Images::from_bits_retain(1 << image.kind as u16 | 1 << (5 + image.dim as u16));
        set.set(Images::ARRAYED, image.arrayed);
        set.set(Images::SHADOW, image.shadow);
        set | if image.multisampled { Images::MULTISAMPLED } else { Images::ONE_SAMPLE }
    }
}

/// The images that a kind of argument rules out.
const EXCLUDED: [(A, Images); 5] = [
    (A::PROJECTIVE, images!(CUBE | ARRAYED)),
    (A::OFFSET.union(A::OFFSETS), images!(CUBE | BUFFER | MULTISAMPLED)),
    (A::LOD.union(A::BIAS).union(A::CLAMP), images!(RECT | BUFFER | MULTISAMPLED)),
    (A::RESULT, images!(D1 | BUFFER)),
    (A::COMPONENT, images!(SHADOW)),
];

#[derive(Clone, Copy, Debug)]
pub struct ImageForm {
    pub op: ImageOp,
    images: Images,
    required: A,
    optional: A,
}

impl ImageForm {
    const fn new(op: ImageOp, images: Images, required: A) -> ImageForm {
        ImageForm { op, images, required, optional: A::empty() }
    }

    const fn with(self, arguments: A) -> ImageForm {
        ImageForm { required: self.required.union(arguments), ..self }
    }

    const fn or(self, arguments: A) -> ImageForm {
        ImageForm { optional: self.optional.union(arguments), ..self }
    }

    const fn except(self, images: Images) -> ImageForm {
        ImageForm { images: self.images.difference(images), ..self }
    }

    /// The calls that an image allows, shortest first. `is_half` is for 16-bit coordinates.
    pub fn calls(self, image: Image, is_half: bool) -> impl Iterator<Item = ImageCall> {
        let (set, op) = (Images::of(image), self.op);
        let shortest =
            self.images.contains(set).then(|| self.required | self.implied(image, is_half));
        let mut optional = self.optional.kinds();
        std::iter::successors(shortest, move |&arguments| Some(arguments | optional.next()?))
            .take_while(move |arguments| {
                !EXCLUDED.iter().any(|row| arguments.intersects(row.0) && set.intersects(row.1))
            })
            .map(move |arguments| ImageCall { op, arguments })
    }

    /// The arguments that the image itself asks for.
    fn implied(self, image: Image, is_half: bool) -> A {
        let has_levels =
            image.kind != ImageKind::Storage && !matches!(image.dim, Dim::Rect | Dim::Buffer);
        let is_crowded = image.dim == Dim::Cube && image.arrayed;
        match self.op {
            ImageOp::Gather if image.shadow => A::COMPARE,
            ImageOp::Sample if image.shadow && (is_half || is_crowded) => A::COMPARE,
            ImageOp::Fetch | ImageOp::Read | ImageOp::Write | ImageOp::Atomic(_)
                if image.multisampled =>
            {
                A::SAMPLE
            }
            ImageOp::Fetch | ImageOp::Size if has_levels && !image.multisampled => A::LOD,
            _ => A::empty(),
        }
    }
}

const GPU_SHADER5: &[Extension] =
    &[ARB_gpu_shader5, NV_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5];

/// What some overloads need besides their row's gate, each with the words for it.
pub fn image_gates(
    call: ImageCall,
    image: Image,
    is_offset_constant: bool,
) -> impl Iterator<Item = (Gate, &'static str)> {
    let has = |arguments| call.arguments.intersects(arguments);
    let (samples, gathers) = (call.op == ImageOp::Sample, call.op == ImageOp::Gather);
    let is_layered = image.arrayed && image.dim != Dim::D1;
    let is_simple = !has(A::COMPARE | A::COMPONENT) && image.dim != Dim::Rect;
    let rows: [(bool, &(Gate, &str)); 10] = [
        (has(A::BIAS), &const { (Gate::ALWAYS.only_in(Stages::DERIVATIVES), "a bias") }),
        (
            samples
                && image.shadow
                && (is_layered && has(A::BIAS | A::LOD) || image.dim == Dim::Cube && has(A::LOD)),
            &const {
                (
                    Gate::extension(&[EXT_texture_shadow_lod]),
                    "a level of detail for this shadow sampler",
                )
            },
        ),
        (
            samples && image.shadow && is_layered && has(A::OFFSET) && !has(A::GRADIENT),
            &const {
                (
                    Gate::desktop(140).or(&[EXT_texture_shadow_lod]),
                    "an offset for this shadow sampler",
                )
            },
        ),
        (
            image.kind == ImageKind::Texture
                && !(call.op == ImageOp::Fetch && image.dim == Dim::Buffer),
            &const {
                (Gate::extension(&[EXT_samplerless_texture_functions]), "a texture with no sampler")
            },
        ),
        (
            gathers && !is_simple,
            &const { (Gate::since(400, 310).or(GPU_SHADER5), "this form of gather") },
        ),
        (
            gathers && has(A::BIAS),
            &const { (Gate::extension(&[AMD_texture_gather_bias_lod]), "a gather with a bias") },
        ),
        (
            gathers && !is_offset_constant,
            &const { (Gate::since(400, 320).or(GPU_SHADER5), "an offset that is not constant") },
        ),
        (
            matches!(call.op, ImageOp::Sample | ImageOp::Fetch) && !is_offset_constant,
            &const {
                (Gate::extension(&[EXT_texture_offset_non_const]), "an offset that is not constant")
            },
        ),
        (
            has(A::SEMANTICS),
            &const { (Gate::extension(&[KHR_memory_scope_semantics]), "a scope with semantics") },
        ),
        (
            samples && has(A::CLAMP) && !has(A::GRADIENT),
            &const { (Gate::ALWAYS.only_in(Stages::DERIVATIVES), "a clamped implicit level of detail") },
        ),
    ];
    rows.into_iter().filter(|row| row.0).map(|row| *row.1)
}

const MIPMAPPED: Images = images!(D1 | D2 | D3 | CUBE | ARRAYED | ONE_SAMPLE);
const ALL_SHAPES: Images = MIPMAPPED.union(images!(RECT | BUFFER | MULTISAMPLED));
const TEXTURES: Images = ALL_SHAPES.union(images!(COMBINED | TEXTURE | SHADOW));
const STORAGE: Images = ALL_SHAPES.union(Images::STORAGE);
const SAMPLERS: Images = MIPMAPPED.union(images!(COMBINED | RECT | SHADOW));
const SUBPASS: Images = images!(SUBPASS | D2 | ONE_SAMPLE | MULTISAMPLED);
const MASKED: Images = images!(COMBINED | D2 | ARRAYED | MULTISAMPLED);

const fn at_point(op: ImageOp, images: Images) -> ImageForm {
    ImageForm::new(op, images, A::COORDINATE)
}

const fn query(op: ImageOp, images: Images) -> ImageForm {
    ImageForm::new(op, images, A::empty())
}

const fn atomic(op: AtomicOp) -> ImageForm {
    at_point(ImageOp::Atomic(op), STORAGE).with(A::DATA).or(A::SEMANTICS)
}

const fn pattern(mode: u32) -> ImageForm {
    let images = images!(COMBINED | D2 | ARRAYED | ONE_SAMPLE);
    at_point(ImageOp::GatherPattern(mode as u8), images).or(A::COMPONENT)
}

const SAMPLE: ImageForm = at_point(ImageOp::Sample, SAMPLERS);
const IMPLICIT: ImageForm = SAMPLE.or(A::BIAS);
const LOD: ImageForm = SAMPLE.with(A::LOD);
const GRAD: ImageForm = SAMPLE.with(A::GRADIENT);
const FETCH: ImageForm = at_point(ImageOp::Fetch, TEXTURES).except(images!(CUBE | SHADOW));
const ANY_GATHER: ImageForm =
    at_point(ImageOp::Gather, SAMPLERS).except(images!(D1 | D3)).or(A::COMPONENT);
const GATHER: ImageForm = ANY_GATHER.or(A::BIAS);
const GATHER_LOD: ImageForm = ANY_GATHER.with(A::LOD).except(Images::SHADOW);
const READ: ImageForm = at_point(ImageOp::Read, STORAGE);
const WRITE: ImageForm = at_point(ImageOp::Write, STORAGE).with(A::DATA);
const QUERY_LOD: ImageForm = at_point(ImageOp::Lod, SAMPLERS).except(Images::RECT);
const FOOTPRINT: ImageForm = at_point(ImageOp::Footprint, images!(COMBINED | D2 | D3 | ONE_SAMPLE))
    .with(A::GRANULARITY.union(A::RESULT));

const SAMPLER_2D: Image = Image::new(ImageKind::Combined, F32, Dim::D2);
const PLANE: Parameter = is(Type::Image(SAMPLER_2D));

const fn weights(dim: Dim) -> Parameter {
    is(Type::Image(Image { dim, arrayed: true, ..SAMPLER_2D }))
}

const IMAGE_PROCESSING: Family = extension(&[QCOM_image_processing]).rule(Rule::DecorateTextures);
const GATHERS: &[Extension] = &[ARB_texture_gather, ARB_gpu_shader5, NV_gpu_shader5];
const IMAGE_ATOMICS: &[Extension] = &[ARB_shader_image_load_store, OES_shader_image_atomic];

builtins! {
    under gated(Gate::ALWAYS) => {
        texture(ANY) = IMPLICIT;
        textureOffset(ANY) = IMPLICIT.with(A::OFFSET);
        textureProj(ANY) = IMPLICIT.with(A::PROJECTIVE);
        textureProjOffset(ANY) = IMPLICIT.with(A::PROJECTIVE).with(A::OFFSET);
        textureLod(ANY) = LOD;
        textureLodOffset(ANY) = LOD.with(A::OFFSET);
        textureProjLod(ANY) = LOD.with(A::PROJECTIVE);
        textureProjLodOffset(ANY) = LOD.with(A::PROJECTIVE).with(A::OFFSET);
        textureGrad(ANY) = GRAD;
        textureGradOffset(ANY) = GRAD.with(A::OFFSET);
        textureProjGrad(ANY) = GRAD.with(A::PROJECTIVE);
        textureProjGradOffset(ANY) = GRAD.with(A::PROJECTIVE).with(A::OFFSET);
        texelFetch(ANY) = FETCH;
        texelFetchOffset(ANY) = FETCH.with(A::OFFSET);
        textureSize(ANY) = query(ImageOp::Size, TEXTURES), precision(High);
    }
    under gated(Gate::since(400, 310).or(GATHERS)) => {
        textureGather(ANY) = GATHER;
        textureGatherOffset(ANY) = GATHER.with(A::OFFSET);
    }
    under gated(Gate::since(400, 320).or(GPU_SHADER5)) => {
        textureGatherOffsets(ANY) = GATHER.with(A::OFFSETS);
    }
    under gated(Gate::desktop(150).or(&[ARB_texture_query_lod])).only_in(Stages::DERIVATIVES) => {
        textureQueryLod(ANY) = QUERY_LOD, precision(High);
        textureQueryLOD(ANY) = QUERY_LOD, precision(High);
    }
    under gated(Gate::desktop(430)) => {
        textureQueryLevels(ANY) = query(ImageOp::Levels, TEXTURES)
            .except(images!(RECT | BUFFER | MULTISAMPLED)), precision(High);
    }
    under gated(Gate::desktop(450).or(&[ARB_shader_texture_image_samples])) => {
        textureSamples(ANY)
            = query(ImageOp::Samples, TEXTURES).except(Images::ONE_SAMPLE), precision(High);
        imageSamples(ANY)
            = query(ImageOp::Samples, STORAGE).except(Images::ONE_SAMPLE), precision(High);
    }
    under gated(Gate::since(420, 310).or(&[ARB_shader_image_load_store])) => {
        imageLoad(ANY) = READ;
        imageStore(ANY) = WRITE;
    }
    under gated(Gate::since(430, 310).or(&[ARB_shader_image_size])) => {
        imageSize(ANY) = query(ImageOp::Size, STORAGE), precision(High);
    }
    under gated(Gate::since(420, 320).or(IMAGE_ATOMICS)) => {
        imageAtomicAdd(ANY) = atomic(AtomicOp::Add), precision(High);
        imageAtomicMin(ANY) = atomic(AtomicOp::Min), precision(High);
        imageAtomicMax(ANY) = atomic(AtomicOp::Max), precision(High);
        imageAtomicAnd(ANY) = atomic(AtomicOp::And), precision(High);
        imageAtomicOr(ANY) = atomic(AtomicOp::Or), precision(High);
        imageAtomicXor(ANY) = atomic(AtomicOp::Xor), precision(High);
        imageAtomicExchange(ANY) = atomic(AtomicOp::Exchange), precision(High);
        imageAtomicCompSwap(ANY) = atomic(AtomicOp::CompareExchange), precision(High);
        imageAtomicLoad(ANY) = atomic(AtomicOp::Load).with(A::SEMANTICS), precision(High);
        imageAtomicStore(ANY) = atomic(AtomicOp::Store).with(A::SEMANTICS);
    }
    under gated(Gate::ALWAYS).only_in(Stages::FRAGMENT) => {
        subpassLoad(ANY) = query(ImageOp::Read, SUBPASS);
    }
    under extension(&[EXT_shader_tile_image]).only_in(Stages::FRAGMENT) => {
        colorAttachmentReadEXT(ANY)
            = query(ImageOp::ReadAttachment, images!(ATTACHMENT | D2 | ONE_SAMPLE)).or(A::SAMPLE);
    }
    under extension(&[ARB_sparse_texture2]) => {
        sparseTextureARB(ANY) = IMPLICIT.with(A::RESULT);
        sparseTextureOffsetARB(ANY) = IMPLICIT.with(A::OFFSET).with(A::RESULT);
        sparseTextureLodARB(ANY) = LOD.with(A::RESULT);
        sparseTextureLodOffsetARB(ANY) = LOD.with(A::OFFSET).with(A::RESULT);
        sparseTextureGradARB(ANY) = GRAD.with(A::RESULT);
        sparseTextureGradOffsetARB(ANY) = GRAD.with(A::OFFSET).with(A::RESULT);
        sparseTexelFetchARB(ANY) = FETCH.with(A::RESULT);
        sparseTexelFetchOffsetARB(ANY) = FETCH.with(A::OFFSET).with(A::RESULT);
        sparseTextureGatherARB(ANY) = GATHER.with(A::RESULT);
        sparseTextureGatherOffsetARB(ANY) = GATHER.with(A::OFFSET).with(A::RESULT);
        sparseTextureGatherOffsetsARB(ANY) = GATHER.with(A::OFFSETS).with(A::RESULT);
        sparseImageLoadARB(ANY) = READ.with(A::RESULT);
    }
    under extension(&[ARB_sparse_texture2, ARB_sparse_texture_clamp]) => {
        sparseTexelsResidentARB(INT) -> BOOL
            = op(Op::ImageSparseTexelsResident).needs(capabilities![SparseResidency]);
    }
    under extension(&[ARB_sparse_texture_clamp]) => {
        textureClampARB(ANY) = IMPLICIT.with(A::CLAMP);
        textureOffsetClampARB(ANY) = IMPLICIT.with(A::OFFSET).with(A::CLAMP);
        textureGradClampARB(ANY) = GRAD.with(A::CLAMP);
        textureGradOffsetClampARB(ANY) = GRAD.with(A::OFFSET).with(A::CLAMP);
        sparseTextureClampARB(ANY) = IMPLICIT.with(A::CLAMP).with(A::RESULT);
        sparseTextureOffsetClampARB(ANY) = IMPLICIT.with(A::OFFSET).with(A::CLAMP).with(A::RESULT);
        sparseTextureGradClampARB(ANY) = GRAD.with(A::CLAMP).with(A::RESULT);
        sparseTextureGradOffsetClampARB(ANY) = GRAD.with(A::OFFSET).with(A::CLAMP).with(A::RESULT);
    }
    under extension(&[AMD_texture_gather_bias_lod]) => {
        textureGatherLodAMD(ANY) = GATHER_LOD;
        textureGatherLodOffsetAMD(ANY) = GATHER_LOD.with(A::OFFSET);
        textureGatherLodOffsetsAMD(ANY) = GATHER_LOD.with(A::OFFSETS);
        sparseTextureGatherLodAMD(ANY) = GATHER_LOD.with(A::RESULT);
        sparseTextureGatherLodOffsetAMD(ANY) = GATHER_LOD.with(A::OFFSET).with(A::RESULT);
        sparseTextureGatherLodOffsetsAMD(ANY) = GATHER_LOD.with(A::OFFSETS).with(A::RESULT);
    }
    under extension(&[AMD_shader_image_load_store_lod]) => {
        imageLoadLodAMD(ANY) = READ.with(A::LOD);
        imageStoreLodAMD(ANY) = WRITE.with(A::LOD);
        sparseImageLoadLodAMD(ANY) = READ.with(A::LOD).with(A::RESULT);
    }
    under extension(&[AMD_shader_fragment_mask]) => {
        fragmentMaskFetchAMD(ANY) = at_point(ImageOp::FragmentMask, MASKED);
        fragmentMaskFetchAMD(ANY)
            = query(ImageOp::FragmentMask, SUBPASS).except(Images::ONE_SAMPLE);
        fragmentFetchAMD(ANY) = at_point(ImageOp::FragmentFetch, MASKED).with(A::SAMPLE);
        fragmentFetchAMD(ANY)
            = query(ImageOp::FragmentFetch, SUBPASS).except(Images::ONE_SAMPLE).with(A::SAMPLE);
    }
    under extension(&[NV_shader_texture_footprint]) => {
        textureFootprintNV(ANY) = FOOTPRINT.or(A::BIAS);
        textureFootprintClampNV(ANY) = FOOTPRINT.with(A::CLAMP).or(A::BIAS);
        textureFootprintLodNV(ANY) = FOOTPRINT.with(A::LOD);
        textureFootprintGradNV(ANY) = FOOTPRINT.with(A::GRADIENT).except(Images::D3);
        textureFootprintGradClampNV(ANY)
            = FOOTPRINT.with(A::GRADIENT).with(A::CLAMP).except(Images::D3);
    }
    under IMAGE_PROCESSING.needs(capabilities![TextureSampleWeightedQCOM]) => {
        textureWeightedQCOM(PLANE, VEC2, weights(Dim::D1)) -> VEC4
            = op(Op::ImageSampleWeightedQCOM);
        textureWeightedQCOM(PLANE, VEC2, weights(Dim::D2)) -> VEC4
            = op(Op::ImageSampleWeightedQCOM);
    }
    under IMAGE_PROCESSING.needs(capabilities![TextureBoxFilterQCOM]) => {
        textureBoxFilterQCOM(PLANE, VEC2, VEC2) -> VEC4 = op(Op::ImageBoxFilterQCOM);
    }
    under IMAGE_PROCESSING.needs(capabilities![TextureBlockMatchQCOM]) => {
        textureBlockMatchSADQCOM(PLANE, UVEC2, PLANE, UVEC2, UVEC2) -> VEC4
            = op(Op::ImageBlockMatchSADQCOM);
        textureBlockMatchSSDQCOM(PLANE, UVEC2, PLANE, UVEC2, UVEC2) -> VEC4
            = op(Op::ImageBlockMatchSSDQCOM);
    }
    under extension(&[QCOM_image_processing2])
        .rule(Rule::DecorateTextures)
        .needs(capabilities![TextureBlockMatchQCOM, TextureBlockMatch2QCOM]) => {
        textureBlockMatchWindowSADQCOM(PLANE, UVEC2, PLANE, UVEC2, UVEC2) -> VEC4
            = op(Op::ImageBlockMatchWindowSADQCOM);
        textureBlockMatchWindowSSDQCOM(PLANE, UVEC2, PLANE, UVEC2, UVEC2) -> VEC4
            = op(Op::ImageBlockMatchWindowSSDQCOM);
        textureBlockMatchGatherSADQCOM(PLANE, UVEC2, PLANE, UVEC2, UVEC2) -> VEC4
            = op(Op::ImageBlockMatchGatherSADQCOM);
        textureBlockMatchGatherSSDQCOM(PLANE, UVEC2, PLANE, UVEC2, UVEC2) -> VEC4
            = op(Op::ImageBlockMatchGatherSSDQCOM);
    }
    under extension(&[QCOM_image_processing3]) => {
        textureGather4x1QCOM(ANY) = pattern(gather_mode::GATHER4X1_QCOM);
        textureGatherDQCOM(ANY) = pattern(gather_mode::GATHER_D_QCOM);
        textureGatherH2QCOM(ANY) = pattern(gather_mode::GATHER_H2_QCOM);
        textureGatherV2QCOM(ANY) = pattern(gather_mode::GATHER_V2_QCOM);
        textureGather4x1OffsetQCOM(ANY) = pattern(gather_mode::GATHER4X1_QCOM).with(A::OFFSET);
        textureGatherDOffsetQCOM(ANY) = pattern(gather_mode::GATHER_D_QCOM).with(A::OFFSET);
        textureGatherH2OffsetQCOM(ANY) = pattern(gather_mode::GATHER_H2_QCOM).with(A::OFFSET);
        textureGatherV2OffsetQCOM(ANY) = pattern(gather_mode::GATHER_V2_QCOM).with(A::OFFSET);
    }
}
