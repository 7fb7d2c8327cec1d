//! Layout qualifiers: where each may stand, and what it becomes.

mod rows;

use super::Gate;
use super::limits::Limit;
use crate::base::name_index::{NameIndex, name_index};
use crate::spirv::{DecorationKind, ExecutionMode, ImageFormat, Need};
use crate::types::Scalar;
use crate::types::layout::Packing;
use rows::ROWS;

bitflags::bitflags! {
    /// The storage of a declaration is one of these bits; a table row names a set of them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Storage: u32 {
        /// No storage qualifier.
        const PLAIN = 1 << 0;
        const CONST = 1 << 1;
        const IN = 1 << 2;
        const OUT = 1 << 3;
        const INOUT = 1 << 4;
        const UNIFORM = 1 << 5;
        const BUFFER = 1 << 6;
        const SHARED = 1 << 7;
        const TILE_IMAGE = 1 << 8;
        const RAY_PAYLOAD = 1 << 9;
        const RAY_PAYLOAD_IN = 1 << 10;
        const HIT_ATTRIBUTE = 1 << 11;
        const CALLABLE_DATA = 1 << 12;
        const CALLABLE_DATA_IN = 1 << 13;
        const HIT_OBJECT_ATTRIBUTE_NV = 1 << 14;
        const HIT_OBJECT_ATTRIBUTE = 1 << 15;
        const TASK_PAYLOAD = 1 << 16;
        const RESOURCE_HEAP = 1 << 17;
        const SAMPLER_HEAP = 1 << 18;
        /// `spirv_storage_class(...)`.
        const SPIRV = 1 << 19;

        const IO = Self::IN.bits() | Self::OUT.bits();
        const RESOURCE = Self::UNIFORM.bits() | Self::BUFFER.bits();
        const HEAP = Self::RESOURCE_HEAP.bits() | Self::SAMPLER_HEAP.bits();
        /// What built-in functions name by location.
        const PAYLOAD = Self::RAY_PAYLOAD.bits() | Self::RAY_PAYLOAD_IN.bits()
            | Self::CALLABLE_DATA.bits() | Self::CALLABLE_DATA_IN.bits()
            | Self::HIT_OBJECT_ATTRIBUTE_NV.bits() | Self::HIT_OBJECT_ATTRIBUTE.bits();
    }
}

bitflags::bitflags! {
    /// The kinds of declaration that a layout qualifier can stand on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Site: u8 {
        /// With no type and no name: `layout(...) in;`.
        const ALONE = 1 << 0;
        const VARIABLE = 1 << 1;
        const BLOCK = 1 << 2;
        const MEMBER = 1 << 3;
        /// The redeclaration of the built-in variable that the row names.
        const BUILTIN = 1 << 4;
    }
}

#[derive(Debug)]
pub struct Layout {
    /// In lower case, as names are compared without regard to case.
    pub name: &'static str,
    pub gate: Gate,
    pub sites: Site,
    pub storage: Storage,
    pub effect: Effect,
    /// The values that it takes, if it takes one.
    pub values: Option<Values>,
    pub needs: &'static [Need],
    /// The variable of [`Site::BUILTIN`].
    pub builtin: &'static str,
    pub is_vulkan_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Values {
    /// From the first up to, but not including, the second.
    Range(u32, u32),
    /// From this value up to and including a limit.
    UpTo(u32, Limit),
    PowerOfTwo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// A decoration, with the value as its literal.
    Decorate(DecorationKind),
    Packing(Packing),
    /// `shared` and `packed`, whose layout only an OpenGL driver knows.
    DriverPacking,
    RowMajor(bool),
    /// An image format, with the type of its texels.
    Format(ImageFormat, Scalar),
    /// An execution mode. A shader has at most one of each group.
    Mode(Option<Group>, ExecutionMode),
    /// A number of the whole shader, on which all declarations must agree.
    Count(Count),
    /// It has rules of its own.
    Special(Special),
    /// It only brings its needs, if it has any.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    InputPrimitive,
    OutputPrimitive,
    Spacing,
    VertexOrder,
    Depth,
    Interlock,
    Derivatives,
    StencilFront,
    StencilBack,
}

/// An axis is 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Invocations,
    Vertices,
    Primitives,
    Views,
    LocalSize(u8),
    LocalSizeId(u8),
    TileShadingRate(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Offset,
    Align,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Stream,
    ConstantId,
    PushConstant,
    ShaderRecord,
    BufferReference,
    BufferReferenceAlign,
    TileAttachment,
    DescriptorHeap,
    DescriptorStride,
    DescriptorSize,
    HeapOffset,
    BufferType,
}

impl Effect {
    /// Whether both settle the same thing, so that they must agree.
    pub fn rivals(self, other: Effect) -> bool {
        match (self, other) {
            (Effect::Mode(Some(first), _), Effect::Mode(Some(second), _)) => first == second,
            _ => self == other,
        }
    }
}

static INDEX: NameIndex<512> = name_index!(ROWS);

impl Layout {
    /// The rows of a name in lower case. Several differ in storage or stage.
    pub fn named(name: &str) -> impl Iterator<Item = &'static Layout> {
        INDEX.candidates(name).map(|row| &ROWS[row]).filter(move |row| row.name == name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.name)
    }
}

/// Rows are known by their names, so that a set of them is cheap to compare and hash.
impl PartialEq for Layout {
    fn eq(&self, other: &Layout) -> bool {
        self.name == other.name && self.effect == other.effect
    }
}

impl Eq for Layout {}

impl std::hash::Hash for Layout {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
