//! What a declaration says about a variable, member or parameter besides its type.

use super::{Constant, Type};
use crate::base::Symbol;
use crate::spirv::{BuiltIn, DecorationKind, ImageFormat, Need};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    pub fn is_relaxed(self) -> bool {
        matches!(self, Precision::Low | Precision::Medium)
    }
}

bitflags::bitflags! {
    /// Qualifiers that change how expressions are checked or lowered. Those that only become a
    /// decoration are kept as [`Decoration`]s.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const READONLY = 1 << 0;
        const WRITEONLY = 1 << 1;
        const RESTRICT = 1 << 2;
        const VOLATILE = 1 << 3;
        const COHERENT = 1 << 4;
        const DEVICE_COHERENT = 1 << 5;
        const QUEUE_FAMILY_COHERENT = 1 << 6;
        const WORKGROUP_COHERENT = 1 << 7;
        const SUBGROUP_COHERENT = 1 << 8;
        const SHADER_CALL_COHERENT = 1 << 9;
        const NONPRIVATE = 1 << 10;
        const NONTEMPORAL = 1 << 11;
        const PRECISE = 1 << 12;
        const NONUNIFORM = 1 << 13;
        /// A `const` parameter, or a `const` local whose value is computed at run time.
        const CONST = 1 << 14;
        /// The directions of a parameter.
        const IN = 1 << 15;
        const OUT = 1 << 16;
        /// The order of matrices, on members. With neither, that of the enclosing member holds.
        const ROW_MAJOR = 1 << 17;
        const COLUMN_MAJOR = 1 << 18;
        /// Parameters of `spirv_instruction` functions.
        const BY_REFERENCE = 1 << 19;
        const LITERAL = 1 << 20;
        /// An output with an element for each vertex, of which an invocation writes only its own.
        const PER_INVOCATION = 1 << 21;
        /// An input that only `interpolateAtVertexAMD` may read.
        const EXPLICIT_INTERPOLATION = 1 << 22;
        /// A resource that lives in a descriptor heap.
        const DESCRIPTOR_HEAP = 1 << 23;
        /// A resource that the source does not declare, so that a module has it only if it is used.
        const IMPLIED = 1 << 24;
        /// A column-major matrix of HLSL that is not of floats, and so is held as an array of rows.
        const BY_COLUMNS = 1 << 25;
        /// A member of a buffer that has such a matrix. It takes its room, and cannot be used.
        const UNREADABLE_ORDER = 1 << 26;

        const ANY_COHERENT = Self::COHERENT.bits() | Self::DEVICE_COHERENT.bits()
            | Self::QUEUE_FAMILY_COHERENT.bits() | Self::WORKGROUP_COHERENT.bits()
            | Self::SUBGROUP_COHERENT.bits() | Self::SHADER_CALL_COHERENT.bits();
        const MEMORY = Self::ANY_COHERENT.bits() | Self::READONLY.bits() | Self::WRITEONLY.bits()
            | Self::RESTRICT.bits() | Self::VOLATILE.bits() | Self::NONPRIVATE.bits()
            | Self::NONTEMPORAL.bits();
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub flags: Flags,
    pub precision: Precision,
    pub format: Option<ImageFormat>,
    /// Emitted as they stand. Lowering adds those of `flags`, `precision` and memory layout.
    pub decorations: Vec<Decoration>,
    /// Declared with a variable; for a built-in member of a block, only once it is used.
    pub needs: Vec<Need>,
}

impl Qualifiers {
    /// Whether a module says nothing of them, but for the precision.
    pub fn is_plain(&self) -> bool {
        self.decorations.is_empty()
            && self.needs.is_empty()
            && !self.flags.intersects(Flags::MEMORY)
    }

    pub fn has(&self, kind: DecorationKind) -> bool {
        self.decorations.iter().any(|decoration| decoration.kind == kind as u32)
    }

    /// The literal of a decoration such as `Location`.
    pub fn value(&self, kind: DecorationKind) -> Option<u32> {
        match self.decorations.iter().find(|d| d.kind == kind as u32)?.arguments.first() {
            Some(&Argument::Literal(value)) => Some(value),
            _ => None,
        }
    }

    /// Adds a decoration, in place of any of its kind.
    pub fn set(&mut self, kind: DecorationKind, literals: &[u32]) {
        self.decorations.retain(|decoration| decoration.kind != kind as u32);
        self.decorations.push(Decoration::new(kind, literals));
    }

    pub fn builtin(&self) -> Option<BuiltIn> {
        self.value(DecorationKind::BuiltIn).and_then(BuiltIn::from_u32)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub kind: u32,
    pub arguments: SmallVec<Argument, 1>,
}

impl Decoration {
    pub fn new(kind: DecorationKind, literals: &[u32]) -> Decoration {
        let arguments = literals.iter().copied().map(Argument::Literal).collect();
        Decoration { kind: kind as u32, arguments }
    }
}

/// An operand of a decoration, an execution mode or a `spirv_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Literal(u32),
    String(Symbol),
    /// Passed by id.
    Constant(Constant),
    Type(Type),
    /// The index of a global variable among the declarations.
    Variable(u32),
}
