//! HLSL's intrinsic functions: what a row of their table says.

mod instructions;
mod rows;

pub use instructions::*;
pub use rows::{find, names};

use super::types::{Component, Ty};
use crate::options::Stage;
use crate::spirv::BuiltIn;
use crate::tree::Demands;
use crate::tree::intrinsic::{AtomicOp, Barrier, ImageArguments, Instruction};
use crate::types::{BinaryOp, Dim, Scalar};
use std::ops::RangeInclusive;

pub struct Row {
    pub name: &'static str,
    /// How many of its first arguments are converted to one type.
    pub inputs: u8,
    /// The least and the most arguments after those.
    further: (u8, u8),
    pub domain: Domain,
    pub form: Form,
    /// The only stages that have it; none for all.
    pub stages: &'static [Stage],
    /// The least minor version of SPIR-V that has it.
    pub spirv: u8,
    pub demands: Demands,
}

/// The components that a function computes with.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    Any,
    /// Any but `bool`.
    Number,
    Float,
    /// Floats of up to 32 bits.
    ShortFloat,
    Integer,
    Only(Component),
}

#[derive(Clone, Copy)]
pub enum Form {
    /// One instruction for each scalar, vector or row. Its result has the arguments' shape, and
    /// this component if not theirs.
    Each(&'static Instruction, Option<Component>),
    /// One instruction on scalars or vectors, to one component.
    Reduce(&'static Instruction),
    /// One instruction, with the types of its arguments and of its result.
    Fixed(&'static Instruction, &'static [Ty], Ty),
    /// The same bits as another component.
    Reinterpret(Component),
    /// A formula on each scalar, vector or row.
    Formula(Formula),
    Special(Special),
    Packed(Packed),
    Wave(Wave),
    Ray(Ray),
    Pointer(Pointer),
    Barrier(Barrier),
    Interlocked(AtomicOp),
    /// An input's value elsewhere in its pixel.
    Evaluate(&'static Instruction),
    /// An input's value at a vertex of its primitive.
    AtVertex,
    /// The value of a built-in variable.
    Input(BuiltIn, Ty),
    /// Direct3D 9's sampling.
    Sample(Dim, ImageArguments),
    SetMeshOutputCounts,
    DispatchMesh,
    /// With the reason.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Formula {
    Abs,
    IsFinite,
    IsNormal,
    Ldexp,
    Log10,
    Logical(BinaryOp),
    Mad,
    Reciprocal,
    Saturate,
    Sign,
    HalfToFloat,
    FloatToHalf,
    AsDouble,
    Bits(Bits),
}

/// Functions of an integer's bits, which Vulkan has only for 32 of them.
#[derive(Clone, Copy, PartialEq)]
pub enum Bits {
    Count,
    Highest,
    Lowest,
    Reverse,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Special {
    Abort,
    All,
    Any,
    Clip,
    ColorToBytes,
    Cross,
    Determinant,
    Dot,
    Dst,
    Frexp,
    Lit,
    Modf,
    Mul,
    NonUniform,
    Printf,
    Refract,
    Select,
    SinCos,
    Transpose,
}

/// Functions of numbers that share a word, or that take several.
#[derive(Clone, Copy, PartialEq)]
pub enum Packed {
    AddUint64,
    Dot2Add,
    /// Of bytes that are taken as this component.
    Dot4Add(Component),
    Msad4,
    /// With the range that the values are clamped to.
    Pack(Option<(i16, i16)>),
    Unpack(Scalar),
}

#[derive(Clone, Copy)]
pub enum Wave {
    AllEqual,
    /// Of the whole wave, or of the lanes before this one.
    CountBits(&'static Instruction),
    /// With the index of a lane as a further argument.
    AtLane(&'static Instruction),
    Match,
    /// A scan over the lanes in a mask.
    MultiPrefix(&'static Instruction),
    MultiPrefixCountBits,
    /// Joins the truths of a quad.
    Quad(BinaryOp),
}

#[derive(Clone, Copy)]
pub enum Ray {
    Trace,
    Call,
    ReportHit,
    /// Ends an any-hit shader: with the instruction of `SPV_KHR_ray_tracing`, and with NVIDIA's.
    End([&'static Instruction; 2]),
}

#[derive(Clone, Copy)]
pub enum Pointer {
    Load,
    Store,
    Cast,
}

impl Domain {
    /// What arguments that have met in `common` are converted to.
    pub fn admit(self, common: Component) -> Component {
        let Component { scalar, .. } = common;
        match self {
            Domain::Only(component) => component,
            Domain::Float | Domain::ShortFloat if !scalar.is_float() => Component::FLOAT,
            Domain::ShortFloat if scalar == Scalar::F64 => Component::FLOAT,
            Domain::Integer if scalar.is_float() => Component::INT,
            Domain::Any => common,
            _ => common.promoted(),
        }
    }
}

impl Row {
    /// How many arguments it may have.
    pub fn arity(&self) -> RangeInclusive<usize> {
        let (inputs, (least, most)) = (usize::from(self.inputs), self.further);
        inputs + usize::from(least)..=inputs + usize::from(most)
    }
}
