//! Arrays, structs and types with parameters.

use super::layout::Packing;
use super::{Argument, Constant, Qualifiers, Scalar, Type};
use crate::base::Symbol;
use crate::spirv::{Need, Opcode, StorageClass};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// A specialization constant, and the value that it has by default.
    Specialized(Constant, u32),
    /// Sized by link from its indices or, if link leaves it so, at run time.
    Unsized,
}

impl Length {
    /// Whether no specialization constant has a say in it.
    pub fn is_settled(self) -> bool {
        !matches!(self, Length::Specialized(..))
    }

    pub fn default_value(self) -> Option<u32> {
        match self {
            Length::Fixed(length) | Length::Specialized(_, length) => Some(length),
            Length::Unsized => None,
        }
    }
}

/// A struct, or the type of an interface block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// Empty for a struct with no name.
    pub name: Symbol,
    pub members: Box<[Member]>,
    pub block: Option<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub storage: StorageClass,
    /// None for inputs and outputs, whose memory has no layout.
    pub packing: Option<Packing>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: Symbol,
    pub ty: Type,
    /// With everything that it inherits from its block.
    pub qualifiers: Qualifiers,
    /// The offset and alignment that the source asks for.
    pub offset: Option<u32>,
    pub align: Option<u32>,
}

/// A type with constant parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Generic {
    pub kind: GenericKind,
    pub component: Option<Scalar>,
    /// In the order of the SPIR-V type's operands, with defaults filled in.
    pub arguments: Box<[Constant]>,
    /// The instruction of a [`GenericKind::Spirv`].
    pub spirv: Option<Box<SpirvType>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpirvType {
    pub opcode: Opcode,
    pub operands: Vec<Argument>,
    pub needs: Vec<Need>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GenericKind {
    /// Scope, rows, columns, use.
    CooperativeMatrix,
    /// Scope, rows, columns.
    CooperativeMatrixNv,
    /// Length.
    CooperativeVector,
    /// Length: one, over four, or a specialization constant.
    LongVector,
    /// Dimensions, clamp mode.
    TensorLayout,
    /// Dimensions, whether it has them, the permutation.
    TensorView,
    /// Rank.
    Tensor,
    /// `spirv_type(...)`.
    Spirv,
}

impl Generic {
    pub fn is_vector(&self) -> bool {
        matches!(self.kind, GenericKind::CooperativeVector | GenericKind::LongVector)
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.kind, GenericKind::CooperativeMatrix | GenericKind::CooperativeMatrixNv)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_vector() || self.is_matrix()
    }
}
