//! What an engine must know to use a module: its resources, their layouts, and its interface.
//!
//! It comes from link's result, not from the module, so it is whole even when the module is
//! stripped of names. It lists what the source declares, of which an optimised module may keep less.

mod describe;
mod matching;

pub(crate) use describe::describe;

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reflection {
    /// The stage's file extension, such as `frag`.
    pub stage: &'static str,
    /// None in a library.
    pub entry_point: Option<String>,
    /// By set, then binding.
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Vec<Block>,
    /// By id.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// By location, without the built-in ones.
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
    /// Those of the inputs that the shader never reads.
    #[serde(skip)]
    pub unread_inputs: Vec<Slot>,
    pub workgroup_size: Option<[Dimension; 3]>,
    /// As SPIR-V names them.
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Descriptor {
    /// The variable's, or its block's if it has none.
    pub name: String,
    pub set: u32,
    pub binding: u32,
    pub kind: DescriptorKind,
    /// How many descriptors it takes; none if that is decided at run time.
    pub count: Option<u32>,
    /// Of one element, as the source spells it.
    #[serde(rename = "type")]
    pub ty: String,
    pub writable: bool,
    /// The SPIR-V name of a storage image's format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_attachment_index: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<Block>,
}

/// Vulkan's descriptor types, and OpenGL's atomic counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DescriptorKind {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    AccelerationStructure,
    Tensor,
    AtomicCounter,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Block {
    pub name: String,
    /// Where the last member ends; an array sized at run time counts as empty.
    pub size: u32,
    pub members: Vec<Member>,
}

/// Offsets, sizes and strides are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Member {
    pub name: String,
    /// Of one element, as the source spells it.
    #[serde(rename = "type")]
    pub ty: String,
    /// From the start of the block or struct that it is in.
    pub offset: u32,
    pub size: u32,
    /// Outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub array: Vec<ArrayLayout>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matrix: Option<MatrixLayout>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ArrayLayout {
    /// None if it is decided at run time.
    pub length: Option<u32>,
    pub stride: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct MatrixLayout {
    pub stride: u32,
    pub row_major: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SpecializationConstant {
    pub id: u32,
    /// None for a dimension of the workgroup.
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: &'static str,
    pub default: ScalarValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum ScalarValue {
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
}

/// A scalar, vector or matrix of the stage's interface, or an array of those. Blocks and structs
/// are taken apart into these, and the array that only picks a vertex is left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Slot {
    pub name: String,
    pub location: u32,
    /// How many locations it takes.
    pub locations: u32,
    pub component: u32,
    /// The second source of blending has index one.
    pub index: u32,
    /// As the source spells it.
    #[serde(rename = "type")]
    pub ty: String,
    pub scalar: &'static str,
    /// The 32-bit components of one vector or column.
    pub components: u32,
}

/// One dimension of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Dimension {
    pub size: u32,
    /// The specialization constant that replaces it.
    pub constant_id: Option<u32>,
}
