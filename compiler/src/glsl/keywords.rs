//! Every keyword, reserved word and type name.

use super::Extension::{self, *};
use super::Gate;
use super::qualifiers::{QualifierWord as Q, SpirvWord};
use crate::base::name_index::{NameIndex, name_index};
use crate::options::{Target, Version};
use crate::types::Scalar::{self, *};
use crate::types::{Dim, Flags, GenericKind, Image, ImageKind, Opaque, Precision, Type};

#[derive(Clone, Copy, Debug)]
pub struct Keyword {
    pub name: &'static str,
    pub meaning: Meaning,
    /// What using it takes.
    pub gate: Gate,
    /// Elsewhere it is an ordinary name.
    reserved: Gate,
    vulkan_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// The grammar knows it by name.
    Syntax,
    /// Kept for future use.
    Reserved,
    Type(Type),
    /// With the family of an NV cooperative matrix.
    Generic(GenericKind, Option<Scalar>),
    Qualifier(Q),
    Spirv(SpirvWord),
}

impl Keyword {
    /// Whether it is a keyword here, and not an ordinary name.
    pub fn is_reserved(&self, version: Version, target: Target, on: &super::Extensions) -> bool {
        self.reserved.is_open(version, on) && (target.is_vulkan() || !self.vulkan_only)
    }

    /// A keyword only where it can be used.
    const fn under(self, gate: Gate) -> Keyword {
        Keyword { gate, reserved: gate, ..self }
    }

    const fn with(self, any_of: &'static [Extension]) -> Keyword {
        self.under(Gate::extension(any_of))
    }

    /// A keyword also where it cannot be used.
    const fn needing(self, gate: Gate) -> Keyword {
        Keyword { gate, ..self }
    }

    const fn in_vulkan(self) -> Keyword {
        Keyword { vulkan_only: true, ..self }
    }
}

/// The index in [`ROWS`] of a word.
#[inline]
pub fn row_of(name: &str) -> Option<usize> {
    INDEX.candidates(name).find(|&row| ROWS[row].name == name)
}

pub fn find(name: &str) -> Option<&'static Keyword> {
    row_of(name).map(|row| &ROWS[row])
}

/// The words that mean something, for suggestions.
pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().filter(|row| row.meaning != Meaning::Reserved).map(|row| row.name)
}

static INDEX: NameIndex<2048> = name_index!(ROWS);

pub const COUNT: usize = {
    let (mut count, mut group) = (0, 0);
    while group < GROUPS.len() {
        count += GROUPS[group].len();
        group += 1;
    }
    count
};

pub static ROWS: [Keyword; COUNT] = {
    let (mut rows, mut row, mut group) = ([syntax(""); COUNT], 0, 0);
    while group < GROUPS.len() {
        let (target, _) = rows.split_at_mut(row).1.split_at_mut(GROUPS[group].len());
        target.copy_from_slice(GROUPS[group]);
        row += GROUPS[group].len();
        group += 1;
    }
    rows
};

const fn word(name: &'static str, meaning: Meaning) -> Keyword {
    Keyword { name, meaning, gate: Gate::ALWAYS, reserved: Gate::ALWAYS, vulkan_only: false }
}

const fn syntax(name: &'static str) -> Keyword {
    word(name, Meaning::Syntax)
}

const fn ty(name: &'static str, ty: Type) -> Keyword {
    word(name, Meaning::Type(ty))
}

const fn generic(name: &'static str, kind: GenericKind, family: Option<Scalar>) -> Keyword {
    word(name, Meaning::Generic(kind, family))
}

const fn qualifier(name: &'static str, qualifier: Q) -> Keyword {
    word(name, Meaning::Qualifier(qualifier))
}

const fn memory(name: &'static str, flag: Flags) -> Keyword {
    qualifier(name, Q::Flag(flag)).under(IMAGES)
}

const fn scoped(name: &'static str, flag: Flags) -> Keyword {
    let reserved = IMAGES.or(&[ARB_shader_image_load_store, KHR_memory_scope_semantics]);
    memory(name, flag).under(reserved).needing(Gate::extension(&[KHR_memory_scope_semantics]))
}

const fn ray(name: &'static str, storage: Q) -> Keyword {
    qualifier(name, storage).with(&[EXT_ray_tracing, EXT_ray_query])
}

const fn spirv(name: &'static str, qualifier: SpirvWord) -> Keyword {
    word(name, Meaning::Spirv(qualifier)).with(&[EXT_spirv_intrinsics])
}

/// The shape is given as `[arrayed, multisampled, shadow]`.
const fn image(name: &'static str, of: (ImageKind, Scalar), dim: Dim, shape: [u8; 3]) -> Keyword {
    let (kind, texel) = of;
    let (arrayed, multisampled, shadow) = (shape[0] == 1, shape[1] == 1, shape[2] == 1);
    let image = Image { kind, texel, dim, arrayed, multisampled, shadow };
    let row = ty(name, Type::Image(image));
    let row = match kind {
        ImageKind::Combined => row.needing(sampler_gate(image)),
        ImageKind::Storage => row.needing(storage_image_gate(image)),
        ImageKind::Texture | ImageKind::Subpass => row.in_vulkan(),
        ImageKind::Attachment => row.in_vulkan().needing(TILE_IMAGE),
    };
    match texel {
        F16 => row.with(&[AMD_gpu_shader_half_float_fetch]),
        I64 | U64 => row.with(&[EXT_shader_image_int64]),
        _ => row,
    }
}

const fn sampler_gate(image: Image) -> Gate {
    match (image.dim, image.arrayed, image.multisampled) {
        (Dim::D1 | Dim::Rect, ..) => Gate::desktop(0),
        (Dim::Buffer, ..) => Gate::since(0, 320).or(&[EXT_texture_buffer, OES_texture_buffer]),
        (Dim::Cube, true, _) => Gate::since(400, 320).or(&[
            ARB_texture_cube_map_array,
            EXT_texture_cube_map_array,
            OES_texture_cube_map_array,
        ]),
        (_, false, true) => Gate::since(150, 310).or(&[ARB_texture_multisample]),
        (_, true, true) => Gate::since(150, 320)
            .or(&[OES_texture_storage_multisample_2d_array, ARB_texture_multisample]),
        _ => Gate::ALWAYS,
    }
}

const fn storage_image_gate(image: Image) -> Gate {
    match (image.dim, image.arrayed, image.multisampled) {
        (Dim::D1 | Dim::Rect, ..) | (_, _, true) => Gate::desktop(420).or(IMAGES.extensions),
        (Dim::Buffer, ..) => Gate::since(420, 320).or(&[
            EXT_texture_buffer,
            OES_texture_buffer,
            ARB_shader_image_load_store,
        ]),
        (Dim::Cube, true, _) => Gate::since(420, 320).or(&[
            EXT_texture_cube_map_array,
            OES_texture_cube_map_array,
            ARB_shader_image_load_store,
        ]),
        _ => IMAGES,
    }
}

/// A scalar and its vectors. `$how` is a method of [`Keyword`] with its argument.
macro_rules! vectors {
    ($name:literal, $prefix:literal, $scalar:ident, $($how:tt)*) => {&[
        ty($name, Type::Scalar($scalar)).$($how)*,
        ty(concat!($prefix, "vec2"), Type::Vector($scalar, 2)).$($how)*,
        ty(concat!($prefix, "vec3"), Type::Vector($scalar, 3)).$($how)*,
        ty(concat!($prefix, "vec4"), Type::Vector($scalar, 4)).$($how)*,
    ]};
}

macro_rules! matrices {
    ($prefix:literal, $scalar:ident, $how:ident($gate:expr)) => {
        matrices!($prefix, $scalar, $how($gate): "2" 2 2, "3" 3 3, "4" 4 4,
            "2x2" 2 2, "2x3" 2 3, "2x4" 2 4, "3x2" 3 2, "3x3" 3 3, "3x4" 3 4,
            "4x2" 4 2, "4x3" 4 3, "4x4" 4 4)
    };
    ($prefix:literal, $scalar:ident, $how:ident($gate:expr):
        $($size:literal $columns:literal $rows:literal),*) => {
        &[$(ty(concat!($prefix, "mat", $size), Type::Matrix($scalar, $columns, $rows)).$how($gate)),*]
    };
}

macro_rules! images {
    ($prefix:literal, $kind:ident, $texel:ident) => {
        images!($prefix, $kind, $texel: "1D" D1 [0, 0, 0], "2D" D2 [0, 0, 0], "3D" D3 [0, 0, 0],
            "Cube" Cube [0, 0, 0], "2DRect" Rect [0, 0, 0], "Buffer" Buffer [0, 0, 0],
            "1DArray" D1 [1, 0, 0], "2DArray" D2 [1, 0, 0], "CubeArray" Cube [1, 0, 0],
            "2DMS" D2 [0, 1, 0], "2DMSArray" D2 [1, 1, 0])
    };
    ($prefix:literal, shadows, $kind:ident, $texel:ident) => {
        images!($prefix, $kind, $texel: "1DShadow" D1 [0, 0, 1], "2DShadow" D2 [0, 0, 1],
            "CubeShadow" Cube [0, 0, 1], "2DRectShadow" Rect [0, 0, 1],
            "1DArrayShadow" D1 [1, 0, 1], "2DArrayShadow" D2 [1, 0, 1],
            "CubeArrayShadow" Cube [1, 0, 1])
    };
    ($prefix:literal, inputs, $kind:ident, $texel:ident) => {
        images!($prefix, $kind, $texel: "" D2 [0, 0, 0], "MS" D2 [0, 1, 0])
    };
    ($prefix:literal, $kind:ident, $texel:ident: $($suffix:literal $dim:ident $shape:expr),*) => {
        &[$(image(concat!($prefix, $suffix), (ImageKind::$kind, $texel), Dim::$dim, $shape)),*]
    };
}

macro_rules! words {
    ($meaning:ident: $($name:literal)*) => { &[$(word($name, Meaning::$meaning)),*] };
}

const IMAGES: Gate = Gate::since(420, 310).or(&[ARB_shader_image_load_store]);
const TILE_IMAGE: Gate = Gate::extension(&[EXT_shader_tile_image]);
const DOUBLES: Gate = Gate::desktop(400).or(&[ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit]);

const EXPLICIT: Extension = EXT_shader_explicit_arithmetic_types;
const INT8: &[Extension] =
    &[EXT_shader_explicit_arithmetic_types_int8, EXPLICIT, EXT_shader_8bit_storage, NV_gpu_shader5];
const INT16: &[Extension] = &[
    EXT_shader_explicit_arithmetic_types_int16,
    EXPLICIT,
    EXT_shader_16bit_storage,
    AMD_gpu_shader_int16,
    NV_gpu_shader5,
];
const INT32: &[Extension] = &[EXT_shader_explicit_arithmetic_types_int32, EXPLICIT, NV_gpu_shader5];
const INT64: &[Extension] =
    &[EXT_shader_explicit_arithmetic_types_int64, EXPLICIT, ARB_gpu_shader_int64, NV_gpu_shader5];
const FLOAT16: &[Extension] = &[
    EXT_shader_explicit_arithmetic_types_float16,
    EXPLICIT,
    EXT_shader_16bit_storage,
    AMD_gpu_shader_half_float,
    NV_gpu_shader5,
];
const FLOAT16_MATRICES: &[Extension] =
    &[EXT_shader_explicit_arithmetic_types_float16, EXPLICIT, AMD_gpu_shader_half_float];
const FLOAT32: &[Extension] =
    &[EXT_shader_explicit_arithmetic_types_float32, EXPLICIT, NV_gpu_shader5];
const FLOAT64: &[Extension] =
    &[EXT_shader_explicit_arithmetic_types_float64, EXPLICIT, NV_gpu_shader5];

const GROUPS: &[&[Keyword]] = &[
    words!(Syntax: "if" "else" "switch" "case" "default" "for" "while" "do" "break" "continue"
        "return" "discard" "struct" "layout" "precision" "true" "false"),
    EXTENSION_SYNTAX,
    QUALIFIERS,
    OTHER_TYPES,
    vectors!("bool", "b", Bool, under(Gate::ALWAYS)),
    vectors!("int", "i", I32, under(Gate::ALWAYS)),
    vectors!("uint", "u", U32, under(Gate::ALWAYS)),
    vectors!("float", "", F32, under(Gate::ALWAYS)),
    vectors!("double", "d", F64, needing(DOUBLES)),
    vectors!("int8_t", "i8", I8, with(INT8)),
    vectors!("uint8_t", "u8", U8, with(INT8)),
    vectors!("int16_t", "i16", I16, with(INT16)),
    vectors!("uint16_t", "u16", U16, with(INT16)),
    vectors!("int32_t", "i32", I32, with(INT32)),
    vectors!("uint32_t", "u32", U32, with(INT32)),
    vectors!("int64_t", "i64", I64, with(INT64)),
    vectors!("uint64_t", "u64", U64, with(INT64)),
    vectors!("float16_t", "f16", F16, with(FLOAT16)),
    vectors!("float32_t", "f32", F32, with(FLOAT32)),
    vectors!("float64_t", "f64", F64, with(FLOAT64)),
    vectors!("bfloat16_t", "bf16", BFloat16, with(&[EXT_bfloat16])),
    vectors!("floate5m2_t", "fe5m2", E5M2, with(&[EXT_float_e5m2])),
    vectors!("floate4m3_t", "fe4m3", E4M3, with(&[EXT_float_e4m3])),
    vectors!("floate3m2_t", "fe3m2", E3M2, with(&[EXT_float_e3m2])),
    vectors!("floate2m3_t", "fe2m3", E2M3, with(&[EXT_float_e2m3])),
    vectors!("floate2m1_t", "fe2m1", E2M1, with(&[EXT_float_e2m1])),
    vectors!("floatue8m0_t", "fue8m0", UE8M0, with(&[EXT_float_ue8m0])),
    vectors!("floatmxint8_t", "fmxint8", MxInt8, with(&[EXT_float_mxint8])),
    matrices!("", F32, under(Gate::ALWAYS)),
    matrices!("d", F64, needing(DOUBLES)),
    matrices!("f16", F16, with(FLOAT16_MATRICES)),
    matrices!("f32", F32, with(FLOAT32)),
    matrices!("f64", F64, with(FLOAT64)),
    images!("sampler", Combined, F32),
    images!("isampler", Combined, I32),
    images!("usampler", Combined, U32),
    images!("f16sampler", Combined, F16),
    images!("sampler", shadows, Combined, F32),
    images!("f16sampler", shadows, Combined, F16),
    images!("texture", Texture, F32),
    images!("itexture", Texture, I32),
    images!("utexture", Texture, U32),
    images!("f16texture", Texture, F16),
    images!("image", Storage, F32),
    images!("iimage", Storage, I32),
    images!("uimage", Storage, U32),
    images!("f16image", Storage, F16),
    images!("i64image", Storage, I64),
    images!("u64image", Storage, U64),
    images!("subpassInput", inputs, Subpass, F32),
    images!("isubpassInput", inputs, Subpass, I32),
    images!("usubpassInput", inputs, Subpass, U32),
    images!("f16subpassInput", inputs, Subpass, F16),
    words!(Reserved: "active" "asm" "cast" "class" "common" "enum" "extern" "external" "filter"
        "fixed" "fvec2" "fvec3" "fvec4" "goto" "half" "hvec2" "hvec3" "hvec4" "inline" "input"
        "interface" "long" "namespace" "noinline" "output" "partition" "public" "sampler3DRect"
        "short" "sizeof" "static" "superp" "template" "this" "typedef" "union" "unsigned" "using"),
    &[word("resource", Meaning::Reserved).under(Gate::since(420, 0))],
];

const EXTENSION_SYNTAX: &[Keyword] = &[
    syntax("demote").with(&[EXT_demote_to_helper_invocation]),
    syntax("terminateInvocation").with(&[EXT_terminate_invocation]),
    syntax("terminateRayEXT").with(&[EXT_ray_tracing]),
    syntax("ignoreIntersectionEXT").with(&[EXT_ray_tracing]),
    syntax("spirv_type").with(&[EXT_spirv_intrinsics]),
    syntax("spirv_id").with(&[EXT_spirv_intrinsics]),
    spirv("spirv_instruction", SpirvWord::Instruction),
    spirv("spirv_execution_mode", SpirvWord::ExecutionMode),
    spirv("spirv_execution_mode_id", SpirvWord::ExecutionModeId),
    spirv("spirv_decorate", SpirvWord::Decorate),
    spirv("spirv_decorate_id", SpirvWord::DecorateId),
    spirv("spirv_decorate_string", SpirvWord::DecorateString),
    spirv("spirv_storage_class", SpirvWord::StorageClass),
];

const TESSELLATION: &[Extension] =
    &[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader];
const SHADER5: &[Extension] = &[EXT_gpu_shader5, OES_gpu_shader5, ARB_gpu_shader5, NV_gpu_shader5];

const QUALIFIERS: &[Keyword] = &[
    qualifier("const", Q::Const),
    qualifier("in", Q::In),
    qualifier("out", Q::Out),
    qualifier("inout", Q::InOut),
    qualifier("attribute", Q::Attribute).needing(Gate::desktop(0)),
    qualifier("varying", Q::Varying).needing(Gate::desktop(0)),
    qualifier("uniform", Q::Uniform),
    qualifier("buffer", Q::Buffer)
        .under(Gate::since(430, 310).or(&[ARB_shader_storage_buffer_object])),
    qualifier("shared", Q::Shared).needing(Gate::since(430, 310).or(&[ARB_compute_shader])),
    qualifier("subroutine", Q::Subroutine).under(Gate::since(400, 0)),
    qualifier("lowp", Q::Precision(Precision::Low)),
    qualifier("mediump", Q::Precision(Precision::Medium)),
    qualifier("highp", Q::Precision(Precision::High)),
    qualifier("invariant", Q::Invariant),
    qualifier("smooth", Q::Smooth),
    qualifier("flat", Q::Flat),
    qualifier("centroid", Q::Centroid),
    qualifier("noperspective", Q::NoPerspective)
        .needing(Gate::desktop(0).or(&[NV_shader_noperspective_interpolation])),
    qualifier("sample", Q::Sample).under(Gate::since(400, 0).or(SHADER5)).needing(
        Gate::since(400, 320).or(&[
            OES_shader_multisample_interpolation,
            ARB_gpu_shader5,
            NV_gpu_shader5,
        ]),
    ),
    qualifier("patch", Q::Patch)
        .under(Gate::since(400, 0).or(TESSELLATION))
        .needing(Gate::since(400, 320).or(TESSELLATION)),
    qualifier("precise", Q::Flag(Flags::PRECISE))
        .under(Gate::since(400, 0).or(SHADER5))
        .needing(Gate::since(400, 320).or(SHADER5)),
    memory("readonly", Flags::READONLY),
    memory("writeonly", Flags::WRITEONLY),
    memory("restrict", Flags::RESTRICT),
    memory("coherent", Flags::COHERENT),
    qualifier("volatile", Q::Flag(Flags::VOLATILE)).needing(IMAGES),
    scoped("devicecoherent", Flags::DEVICE_COHERENT),
    scoped("queuefamilycoherent", Flags::QUEUE_FAMILY_COHERENT),
    scoped("workgroupcoherent", Flags::WORKGROUP_COHERENT),
    scoped("subgroupcoherent", Flags::SUBGROUP_COHERENT),
    scoped("nonprivate", Flags::NONPRIVATE),
    memory("shadercallcoherent", Flags::SHADER_CALL_COHERENT)
        .needing(Gate::extension(&[EXT_ray_tracing])),
    memory("nontemporal", Flags::NONTEMPORAL).with(&[EXT_nontemporal_keyword]),
    qualifier("nonuniformEXT", Q::Flag(Flags::NONUNIFORM)).with(&[EXT_nonuniform_qualifier]),
    qualifier("spirv_by_reference", Q::Flag(Flags::BY_REFERENCE)).with(&[EXT_spirv_intrinsics]),
    qualifier("spirv_literal", Q::Flag(Flags::LITERAL)).with(&[EXT_spirv_intrinsics]),
    qualifier("tileImageEXT", Q::TileImage).needing(TILE_IMAGE),
    ray("rayPayloadEXT", Q::RayPayload),
    ray("rayPayloadInEXT", Q::RayPayloadIn),
    ray("hitAttributeEXT", Q::HitAttribute),
    ray("callableDataEXT", Q::CallableData),
    ray("callableDataInEXT", Q::CallableDataIn),
    qualifier("rayPayloadNV", Q::RayPayload).with(&[NV_ray_tracing]),
    qualifier("rayPayloadInNV", Q::RayPayloadIn).with(&[NV_ray_tracing]),
    qualifier("hitAttributeNV", Q::HitAttribute).with(&[NV_ray_tracing]),
    qualifier("callableDataNV", Q::CallableData).with(&[NV_ray_tracing]),
    qualifier("callableDataInNV", Q::CallableDataIn).with(&[NV_ray_tracing]),
    qualifier("hitObjectAttributeNV", Q::HitObjectAttributeNv)
        .with(&[NV_shader_invocation_reorder]),
    qualifier("hitObjectAttributeEXT", Q::HitObjectAttribute)
        .with(&[EXT_shader_invocation_reorder]),
    qualifier("taskPayloadSharedEXT", Q::TaskPayloadShared).with(&[EXT_mesh_shader]),
    qualifier("perprimitiveEXT", Q::PerPrimitive).with(&[EXT_mesh_shader]),
    qualifier("perprimitiveNV", Q::PerPrimitive).with(&[NV_mesh_shader]),
    qualifier("perviewNV", Q::PerView).with(&[NV_mesh_shader]),
    qualifier("taskNV", Q::Task).with(&[NV_mesh_shader]),
    qualifier("pervertexEXT", Q::PerVertex).with(&[EXT_fragment_shader_barycentric]),
    qualifier("pervertexNV", Q::PerVertex).with(&[NV_fragment_shader_barycentric]),
    qualifier("__explicitInterpAMD", Q::ExplicitInterpolation)
        .with(&[AMD_shader_explicit_vertex_parameter]),
    qualifier("resourceheap", Q::ResourceHeap).with(&[EXT_structured_descriptor_heap]),
    qualifier("samplerheap", Q::SamplerHeap).with(&[EXT_structured_descriptor_heap]),
];

const OTHER_TYPES: &[Keyword] = &[
    ty("void", Type::Void),
    ty("sampler", Type::Sampler { shadow: false }).in_vulkan(),
    ty("samplerShadow", Type::Sampler { shadow: true }).in_vulkan(),
    image("attachmentEXT", (ImageKind::Attachment, F32), Dim::D2, [0; 3]),
    image("iattachmentEXT", (ImageKind::Attachment, I32), Dim::D2, [0; 3]),
    image("uattachmentEXT", (ImageKind::Attachment, U32), Dim::D2, [0; 3]),
    ty("atomic_uint", Type::Opaque(Opaque::AtomicCounter))
        .under(Gate::since(420, 310).or(&[ARB_shader_atomic_counters])),
    ty("accelerationStructureEXT", Type::Opaque(Opaque::AccelerationStructure)).with(&[
        EXT_ray_tracing,
        EXT_ray_query,
        NV_displacement_micromap,
    ]),
    ty("accelerationStructureNV", Type::Opaque(Opaque::AccelerationStructure))
        .with(&[NV_ray_tracing]),
    ty("rayQueryEXT", Type::Opaque(Opaque::RayQuery)).with(&[EXT_ray_query]),
    ty("hitObjectNV", Type::Opaque(Opaque::HitObjectNv)).with(&[NV_shader_invocation_reorder]),
    ty("hitObjectEXT", Type::Opaque(Opaque::HitObject)).with(&[EXT_shader_invocation_reorder]),
    generic("coopmat", GenericKind::CooperativeMatrix, None).with(&[KHR_cooperative_matrix]),
    generic("fcoopmatNV", GenericKind::CooperativeMatrixNv, Some(F32))
        .with(&[NV_cooperative_matrix]),
    generic("icoopmatNV", GenericKind::CooperativeMatrixNv, Some(I32))
        .with(&[NV_integer_cooperative_matrix]),
    generic("ucoopmatNV", GenericKind::CooperativeMatrixNv, Some(U32))
        .with(&[NV_integer_cooperative_matrix]),
    generic("coopvecNV", GenericKind::CooperativeVector, None).with(&[NV_cooperative_vector]),
    generic("vector", GenericKind::LongVector, None).with(&[EXT_long_vector]),
    generic("tensorLayoutNV", GenericKind::TensorLayout, None).with(&[NV_cooperative_matrix2]),
    generic("tensorViewNV", GenericKind::TensorView, None).with(&[NV_cooperative_matrix2]),
    generic("tensorARM", GenericKind::Tensor, None).with(&[ARM_tensors]),
];
