//! Where things lie in buffer memory under std140, std430, scalar and Direct3D rules.

use super::{Flags, Member, Struct, Type, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
    /// As their namesakes, but a member that is a vector need only keep within 16 bytes.
    RelaxedStd140,
    RelaxedStd430,
    /// As `Scalar`, but sizes are rounded up to their alignment, as in C.
    Natural,
    /// A constant buffer of Direct3D: as `RelaxedStd140`, with no padding at the end of anything.
    Registers,
}

/// The rules in force at some depth of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    pub packing: Packing,
    pub row_major: bool,
}

/// In bytes. Sizes saturate, so that a caller can refuse what is too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u32,
    pub alignment: u32,
}

fn round_up(value: u32, alignment: u32) -> u32 {
    value.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

impl Types {
    /// `ty`, with another type inside all of its array dimensions.
    pub fn with_innermost(&self, ty: Type, innermost: Type) -> Type {
        self.as_array(ty).map_or(innermost, |array| {
            self.array(self.with_innermost(array.element, innermost), array.length)
        })
    }
}

impl Packing {
    /// The same, but that a vector need only keep within 16 bytes.
    pub fn relaxed(self) -> Packing {
        match self {
            Packing::Std140 => Packing::RelaxedStd140,
            Packing::Std430 => Packing::RelaxedStd430,
            other => other,
        }
    }

    fn pads_ends(self) -> bool {
        !matches!(self, Packing::Scalar | Packing::Registers)
    }
}

impl Rules {
    pub fn new(packing: Packing) -> Rules {
        Rules { packing, row_major: false }
    }

    /// The rules inside a member.
    pub fn within(self, member: &Member) -> Rules {
        let flags = member.qualifiers.flags;
        let inherited = self.row_major && !flags.contains(Flags::COLUMN_MAJOR);
        Rules { row_major: inherited || flags.contains(Flags::ROW_MAJOR), ..self }
    }

    pub fn extent(self, types: &Types, ty: Type) -> Extent {
        match ty {
            Type::Scalar(scalar) => Extent { size: scalar.bytes(), alignment: scalar.bytes() },
            Type::Vector(scalar, width) => self.vector(scalar.bytes(), width.into()),
            Type::Matrix(scalar, columns, rows) => {
                let (count, width) = if self.row_major { (rows, columns) } else { (columns, rows) };
                self.sequence(self.vector(scalar.bytes(), width.into()), count.into())
            }
            Type::Array(id) => {
                let array = types.arrays[id];
                self.sequence(
                    self.extent(types, array.element),
                    array.length.default_value().unwrap_or(1),
                )
            }
            Type::Struct(id) => self.lay_out(types, &types.structs[id], |_| ()),
            Type::Generic(id) if types.generics[id].is_vector() => {
                self.vector(types.component(ty).map_or(4, |s| s.bytes()), types.part_count(ty))
            }
            // References and bindless handles are 64-bit addresses.
            _ => Extent { size: 8, alignment: 8 },
        }
    }

    /// The distance between the elements of an array of `element`.
    pub fn array_stride(self, types: &Types, element: Type) -> u32 {
        self.stride(self.extent(types, element))
    }

    /// The distance between the columns, or rows, of a matrix or of each matrix of an array.
    pub fn matrix_stride(self, types: &Types, ty: Type) -> Option<u32> {
        let Type::Matrix(scalar, columns, rows) = types.innermost(ty) else { return None };
        let width = if self.row_major { columns } else { rows };
        Some(self.stride(self.vector(scalar.bytes(), width.into())))
    }

    pub fn offsets(self, types: &Types, of: &Struct) -> Vec<u32> {
        let mut offsets = Vec::with_capacity(of.members.len());
        self.lay_out(types, of, |offset| offsets.push(offset));
        offsets
    }

    /// Where the last member ends, with no padding after it.
    pub fn end(self, types: &Types, of: &Struct) -> u32 {
        let size = |member: &Member| self.within(member).extent(types, member.ty).size;
        let ends = self.offsets(types, of).into_iter().zip(&of.members);
        ends.map(|(offset, member)| offset.saturating_add(size(member))).max().unwrap_or(0)
    }

    /// The first place at or after `from` where a member may lie.
    pub fn next_offset(self, ty: Type, extent: Extent, from: u32) -> u32 {
        use Packing::*;
        let aligned = round_up(from, extent.alignment);
        let (Type::Vector(scalar, _), RelaxedStd140 | RelaxedStd430 | Registers) =
            (ty, self.packing)
        else {
            return aligned;
        };
        let tight = round_up(from, scalar.bytes());
        match self.packing {
            _ if from.is_multiple_of(16) || tight % 16 + extent.size <= 16 => tight,
            Registers => round_up(tight, 16),
            _ => round_up(aligned, 16),
        }
    }

    fn lay_out(self, types: &Types, of: &Struct, mut placed: impl FnMut(u32)) -> Extent {
        let (mut next, mut end, mut alignment) = (0, 0, self.aggregate_alignment(1));
        for member in &of.members {
            let extent = self.within(member).extent(types, member.ty);
            let least = member.offset.unwrap_or(self.next_offset(member.ty, extent, next));
            let offset = round_up(least, member.align.unwrap_or(1));
            placed(offset);
            next = offset.saturating_add(extent.size);
            end = end.max(next);
            alignment = alignment.max(extent.alignment);
        }
        let size = if self.packing.pads_ends() { round_up(end, alignment) } else { end };
        Extent { size, alignment }
    }

    fn vector(self, component: u32, width: u32) -> Extent {
        let is_tight =
            matches!(self.packing, Packing::Scalar | Packing::Natural | Packing::Registers);
        let lanes = if is_tight { 1 } else { width.min(4).next_power_of_two() };
        Extent { size: component.saturating_mul(width), alignment: component * lanes }
    }

    fn sequence(self, element: Extent, count: u32) -> Extent {
        let stride = self.stride(element);
        let last = if self.packing.pads_ends() { stride } else { element.size };
        let size = stride.saturating_mul(count.saturating_sub(1)).saturating_add(last);
        Extent { size, alignment: self.aggregate_alignment(element.alignment) }
    }

    fn stride(self, element: Extent) -> u32 {
        // SPIR-V has no stride of zero, even for empty structs.
        round_up(element.size.max(1), self.aggregate_alignment(element.alignment))
    }

    /// std140 aligns every array and struct as a `vec4`.
    fn aggregate_alignment(self, alignment: u32) -> u32 {
        if matches!(self.packing, Packing::Std140 | Packing::RelaxedStd140 | Packing::Registers) {
            alignment.max(16)
        } else {
            alignment
        }
    }
}
