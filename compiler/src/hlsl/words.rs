//! The names of HLSL's types and modifiers. They are keywords only where a type or a modifier can
//! stand, since shaders use `sample`, `point` and even `half` as names.

use super::objects::MeshOutput;
use super::types::{Buffer, Component, ObjectKind, Patch, Shape, Texture, Topology};
use crate::base::name_index::{NameIndex, name_index};
use crate::types::{Dim, ImageKind, Scalar};

bitflags::bitflags! {
    /// The modifiers of a declaration.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Words: u32 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const UNIFORM = 1 << 2;
        const GROUPSHARED = 1 << 3;
        const PRECISE = 1 << 4;
        const COHERENT = 1 << 5;
        const IN = 1 << 6;
        const OUT = 1 << 7;
        const ROW_MAJOR = 1 << 8;
        const COLUMN_MAJOR = 1 << 9;
        const FLAT = 1 << 10;
        const NO_PERSPECTIVE = 1 << 11;
        const CENTROID = 1 << 12;
        const SAMPLE = 1 << 13;
        const POINT = 1 << 14;
        const LINE = 1 << 15;
        const TRIANGLE = 1 << 16;
        const LINE_ADJACENCY = 1 << 17;
        const TRIANGLE_ADJACENCY = 1 << 18;
        const VERTICES = 1 << 19;
        const INDICES = 1 << 20;
        const PRIMITIVES = 1 << 21;
        const PAYLOAD = 1 << 22;

        const DIRECTION = Self::IN.bits() | Self::OUT.bits();
        const ORDER = Self::ROW_MAJOR.bits() | Self::COLUMN_MAJOR.bits();
    }
}

/// A type, or a template of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Void,
    String,
    Numeric(Component, Shape),
    Vector,
    Matrix,
    Object(ObjectKind),
    Patch(Patch),
    /// A plain sampler, but for Direct3D 9, where it has its texture.
    OldSampler(Dim),
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Modifier(Words),
    Type(Builtin),
    /// The start of something that this compiler does not have, in the plural.
    Unsupported(&'static str),
}

struct Row {
    name: &'static str,
    meaning: Meaning,
}

const fn modifier(name: &'static str, words: Words) -> Row {
    Row { name, meaning: Meaning::Modifier(words) }
}

const fn ty(name: &'static str, builtin: Builtin) -> Row {
    Row { name, meaning: Meaning::Type(builtin) }
}

const fn scalar(name: &'static str, scalar: Scalar) -> Row {
    ty(name, Builtin::Numeric(Component::of(scalar), Shape::Scalar))
}

const fn minimum(name: &'static str, scalar: Scalar) -> Row {
    ty(name, Builtin::Numeric(Component::minimum(scalar), Shape::Scalar))
}

const fn object(name: &'static str, kind: ObjectKind) -> Row {
    ty(name, Builtin::Object(kind))
}

const ARRAYED: u8 = 1;
const MULTISAMPLED: u8 = 2;
const ORDERED: u8 = 4;

const fn texture(name: &'static str, kind: ImageKind, dim: Dim, traits: u8) -> Row {
    let (arrayed, multisampled) = (traits & ARRAYED != 0, traits & MULTISAMPLED != 0);
    let is_ordered = traits & ORDERED != 0;
    object(name, ObjectKind::Texture(Texture { kind, dim, arrayed, multisampled, is_ordered }))
}

const fn buffer(name: &'static str, buffer: Buffer) -> Row {
    object(name, ObjectKind::Buffer(buffer))
}

const fn unsupported(name: &'static str, what: &'static str) -> Row {
    Row { name, meaning: Meaning::Unsupported(what) }
}

/// Of two names for one type, messages use the first.
static ROWS: &[Row] = &[
    modifier("const", Words::CONST),
    modifier("static", Words::STATIC),
    modifier("uniform", Words::UNIFORM),
    modifier("groupshared", Words::GROUPSHARED),
    modifier("precise", Words::PRECISE),
    modifier("globallycoherent", Words::COHERENT),
    modifier("in", Words::IN),
    modifier("out", Words::OUT),
    modifier("inout", Words::DIRECTION),
    modifier("row_major", Words::ROW_MAJOR),
    modifier("column_major", Words::COLUMN_MAJOR),
    modifier("nointerpolation", Words::FLAT),
    modifier("noperspective", Words::NO_PERSPECTIVE),
    modifier("centroid", Words::CENTROID),
    modifier("sample", Words::SAMPLE),
    modifier("point", Words::POINT),
    modifier("line", Words::LINE),
    modifier("triangle", Words::TRIANGLE),
    modifier("lineadj", Words::LINE_ADJACENCY),
    modifier("triangleadj", Words::TRIANGLE_ADJACENCY),
    modifier("vertices", Words::VERTICES),
    modifier("indices", Words::INDICES),
    modifier("primitives", Words::PRIMITIVES),
    modifier("payload", Words::PAYLOAD),
    // These say what holds anyway, or nothing that SPIR-V keeps.
    modifier("linear", Words::empty()),
    modifier("extern", Words::empty()),
    modifier("export", Words::empty()),
    modifier("inline", Words::empty()),
    modifier("shared", Words::empty()),
    modifier("volatile", Words::empty()),
    modifier("snorm", Words::empty()),
    modifier("unorm", Words::empty()),
    ty("void", Builtin::Void),
    ty("string", Builtin::String),
    ty("vector", Builtin::Vector),
    ty("matrix", Builtin::Matrix),
    scalar("bool", Scalar::Bool),
    scalar("int", Scalar::I32),
    scalar("uint", Scalar::U32),
    scalar("float", Scalar::F32),
    scalar("double", Scalar::F64),
    scalar("dword", Scalar::U32),
    scalar("int16_t", Scalar::I16),
    scalar("uint16_t", Scalar::U16),
    scalar("int32_t", Scalar::I32),
    scalar("uint32_t", Scalar::U32),
    scalar("int64_t", Scalar::I64),
    scalar("uint64_t", Scalar::U64),
    scalar("int8_t4_packed", Scalar::U32),
    scalar("uint8_t4_packed", Scalar::U32),
    scalar("float16_t", Scalar::F16),
    scalar("float32_t", Scalar::F32),
    scalar("float64_t", Scalar::F64),
    ty("half", Builtin::Numeric(Component::HALF, Shape::Scalar)),
    minimum("min16float", Scalar::F32),
    minimum("min10float", Scalar::F32),
    minimum("min16int", Scalar::I32),
    minimum("min12int", Scalar::I32),
    minimum("min16uint", Scalar::U32),
    object("SamplerState", ObjectKind::Sampler { compares: false }),
    object("SamplerComparisonState", ObjectKind::Sampler { compares: true }),
    ty("sampler", Builtin::OldSampler(Dim::D2)),
    ty("sampler1D", Builtin::OldSampler(Dim::D1)),
    ty("sampler2D", Builtin::OldSampler(Dim::D2)),
    ty("sampler3D", Builtin::OldSampler(Dim::D3)),
    ty("samplerCUBE", Builtin::OldSampler(Dim::Cube)),
    texture("Buffer", ImageKind::Texture, Dim::Buffer, 0),
    texture("Texture1D", ImageKind::Texture, Dim::D1, 0),
    texture("Texture1DArray", ImageKind::Texture, Dim::D1, ARRAYED),
    texture("Texture2D", ImageKind::Texture, Dim::D2, 0),
    texture("Texture2DArray", ImageKind::Texture, Dim::D2, ARRAYED),
    texture("Texture2DMS", ImageKind::Texture, Dim::D2, MULTISAMPLED),
    texture("Texture2DMSArray", ImageKind::Texture, Dim::D2, MULTISAMPLED | ARRAYED),
    texture("Texture3D", ImageKind::Texture, Dim::D3, 0),
    texture("TextureCube", ImageKind::Texture, Dim::Cube, 0),
    texture("TextureCubeArray", ImageKind::Texture, Dim::Cube, ARRAYED),
    texture("RWBuffer", ImageKind::Storage, Dim::Buffer, 0),
    texture("RWTexture1D", ImageKind::Storage, Dim::D1, 0),
    texture("RWTexture1DArray", ImageKind::Storage, Dim::D1, ARRAYED),
    texture("RWTexture2D", ImageKind::Storage, Dim::D2, 0),
    texture("RWTexture2DArray", ImageKind::Storage, Dim::D2, ARRAYED),
    texture("RWTexture3D", ImageKind::Storage, Dim::D3, 0),
    texture("RWTexture2DMS", ImageKind::Storage, Dim::D2, MULTISAMPLED),
    texture("RWTexture2DMSArray", ImageKind::Storage, Dim::D2, MULTISAMPLED | ARRAYED),
    texture("RasterizerOrderedBuffer", ImageKind::Storage, Dim::Buffer, ORDERED),
    texture("RasterizerOrderedTexture1D", ImageKind::Storage, Dim::D1, ORDERED),
    texture("RasterizerOrderedTexture1DArray", ImageKind::Storage, Dim::D1, ORDERED | ARRAYED),
    texture("RasterizerOrderedTexture2D", ImageKind::Storage, Dim::D2, ORDERED),
    texture("RasterizerOrderedTexture2DArray", ImageKind::Storage, Dim::D2, ORDERED | ARRAYED),
    texture("RasterizerOrderedTexture3D", ImageKind::Storage, Dim::D3, ORDERED),
    texture("vk::SampledTexture1D", ImageKind::Combined, Dim::D1, 0),
    texture("vk::SampledTexture1DArray", ImageKind::Combined, Dim::D1, ARRAYED),
    texture("vk::SampledTexture2D", ImageKind::Combined, Dim::D2, 0),
    texture("vk::SampledTexture2DArray", ImageKind::Combined, Dim::D2, ARRAYED),
    texture("vk::SampledTexture3D", ImageKind::Combined, Dim::D3, 0),
    texture("vk::SampledTexture2DMS", ImageKind::Combined, Dim::D2, MULTISAMPLED),
    texture("vk::SampledTexture2DMSArray", ImageKind::Combined, Dim::D2, MULTISAMPLED | ARRAYED),
    texture("vk::SampledTextureCube", ImageKind::Combined, Dim::Cube, 0),
    texture("vk::SampledTextureCubeArray", ImageKind::Combined, Dim::Cube, ARRAYED),
    texture("SubpassInput", ImageKind::Subpass, Dim::D2, 0),
    texture("SubpassInputMS", ImageKind::Subpass, Dim::D2, MULTISAMPLED),
    buffer("ConstantBuffer", Buffer::Constant),
    buffer("TextureBuffer", Buffer::Texture),
    buffer("StructuredBuffer", Buffer::Structured),
    buffer("RWStructuredBuffer", Buffer::RwStructured),
    buffer("AppendStructuredBuffer", Buffer::Append),
    buffer("ConsumeStructuredBuffer", Buffer::Consume),
    buffer("ByteAddressBuffer", Buffer::Bytes),
    buffer("RWByteAddressBuffer", Buffer::RwBytes),
    buffer("RasterizerOrderedStructuredBuffer", Buffer::OrderedStructured),
    buffer("RasterizerOrderedByteAddressBuffer", Buffer::OrderedBytes),
    object("RaytracingAccelerationStructure", ObjectKind::Scene),
    object("RayQuery", ObjectKind::RayQuery(0)),
    object("vk::BufferPointer", ObjectKind::Pointer(1)),
    object("PointStream", ObjectKind::Stream(Topology::Points)),
    object("LineStream", ObjectKind::Stream(Topology::Lines)),
    object("TriangleStream", ObjectKind::Stream(Topology::Triangles)),
    ty("InputPatch", Builtin::Patch(Patch::Input)),
    ty("OutputPatch", Builtin::Patch(Patch::Output)),
    unsupported("technique", "effects"),
    unsupported("technique10", "effects"),
    unsupported("technique11", "effects"),
    unsupported("FeedbackTexture2D", "sampler feedback maps"),
    unsupported("FeedbackTexture2DArray", "sampler feedback maps"),
    unsupported("DispatchNodeInputRecord", "work graphs"),
    unsupported("RWDispatchNodeInputRecord", "work graphs"),
    unsupported("GroupNodeInputRecords", "work graphs"),
    unsupported("RWGroupNodeInputRecords", "work graphs"),
    unsupported("ThreadNodeInputRecord", "work graphs"),
    unsupported("RWThreadNodeInputRecord", "work graphs"),
    unsupported("EmptyNodeInput", "work graphs"),
    unsupported("NodeOutput", "work graphs"),
    unsupported("NodeOutputArray", "work graphs"),
    unsupported("EmptyNodeOutput", "work graphs"),
    unsupported("EmptyNodeOutputArray", "work graphs"),
    unsupported("vk::SpirvType", "types of inline SPIR-V"),
    unsupported("vk::SpirvOpaqueType", "types of inline SPIR-V"),
];

static INDEX: NameIndex<512> = name_index!(ROWS);

fn meaning(name: &str) -> Option<Meaning> {
    INDEX.candidates(name).map(|row| &ROWS[row]).find(|row| row.name == name).map(|row| row.meaning)
}

pub fn find_modifier(name: &str) -> Option<Words> {
    if let Meaning::Modifier(words) = meaning(name)? { Some(words) } else { None }
}

/// What the word starts, if that is something that this compiler does not have.
pub fn find_unsupported(name: &str) -> Option<&'static str> {
    if let Meaning::Unsupported(what) = meaning(name)? { Some(what) } else { None }
}

pub fn find_type(name: &str) -> Option<Builtin> {
    let (stem, shape) = match *name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (&name[..name.len() - 3], Shape::Matrix(rows - b'0', columns - b'0'))
        }
        [.., width @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(width - b'0')),
        _ => (name, Shape::Scalar),
    };
    match meaning(stem)? {
        Meaning::Type(Builtin::Numeric(component, _)) => Some(Builtin::Numeric(component, shape)),
        Meaning::Type(builtin) if shape == Shape::Scalar => Some(builtin),
        _ => None,
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.name)
}

fn name_of(builtin: Builtin) -> Option<&'static str> {
    ROWS.iter().find(|row| row.meaning == Meaning::Type(builtin)).map(|row| row.name)
}

pub fn component_name(component: Component) -> &'static str {
    name_of(Builtin::Numeric(component, Shape::Scalar)).unwrap_or("?")
}

pub fn object_name(kind: ObjectKind) -> &'static str {
    let kind = match kind {
        ObjectKind::Heap(heap) | ObjectKind::HeapEntry(heap) => return heap.name(),
        ObjectKind::MeshOutput(MeshOutput::Vertices) => return "vertices",
        ObjectKind::MeshOutput(MeshOutput::Indices) => return "indices",
        ObjectKind::MeshOutput(MeshOutput::Primitives) => return "primitives",
        ObjectKind::RayQuery(_) => ObjectKind::RayQuery(0),
        ObjectKind::Pointer(_) => ObjectKind::Pointer(1),
        _ => kind,
    };
    name_of(Builtin::Object(kind)).unwrap_or("?")
}

/// Whether the object's name is followed by `<element>`.
pub fn takes_element(kind: ObjectKind) -> bool {
    use ObjectKind::*;
    match kind {
        Buffer(buffer) => !buffer.has_bytes(),
        Texture(_) | Stream(_) | Pointer(_) | MeshOutput(_) => true,
        Sampler { .. } | Scene | RayQuery(_) | Heap(_) | HeapEntry(_) => false,
    }
}

impl Builtin {
    pub fn is_template(self) -> bool {
        match self {
            Builtin::Object(kind) => takes_element(kind) || kind == ObjectKind::RayQuery(0),
            _ => matches!(self, Builtin::Vector | Builtin::Matrix | Builtin::Patch(_)),
        }
    }
}
