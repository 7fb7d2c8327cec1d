//! The layout of a heap: scalar rules, around descriptors whose sizes only the device knows.

use crate::ir::{Decoration, Global, GlobalData, Notes, Operand, Operands};
use crate::lower::GlobalLowerer;
use crate::spirv::{DecorationKind, Op};
use crate::types::layout::{Packing, Rules};
use crate::types::{Array, Flags, Qualifiers, Scalar, Struct, Type};

/// A number of bytes.
#[derive(Clone, Copy, PartialEq)]
enum Bytes {
    Known(u32),
    /// A constant that depends on the size of a descriptor.
    Computed(Global),
}

/// A type as it lies in a heap.
#[derive(Clone, Copy)]
pub(super) struct Laid {
    pub ty: Global,
    size: Bytes,
    alignment: Bytes,
}

pub(super) fn rules_of(qualifiers: &Qualifiers, outer: Rules) -> Rules {
    Rules { row_major: outer.row_major || qualifiers.flags.contains(Flags::ROW_MAJOR), ..outer }
}

pub(super) const RULES: Rules = Rules { packing: Packing::Scalar, row_major: false };

impl GlobalLowerer<'_> {
    fn bytes(&mut self, bytes: Bytes) -> Operand {
        match bytes {
            Bytes::Known(count) => self.number(Scalar::U32, count.into()).into(),
            Bytes::Computed(constant) => constant.into(),
        }
    }

    fn compute(&mut self, op: Op, ty: Type, operands: &[Bytes]) -> Bytes {
        let mut all = Operands::from([Operand::Literal(op as u32)]);
        operands.iter().for_each(|&operand| all.push(self.bytes(operand)));
        Bytes::Computed(self.globals.plain(Op::SpecConstantOp, Some(self.ty(ty)), &all))
    }

    fn sum(&mut self, left: Bytes, right: Bytes) -> Bytes {
        match (left, right) {
            (Bytes::Known(left), Bytes::Known(right)) => Bytes::Known(left.saturating_add(right)),
            (Bytes::Known(0), other) => other,
            _ => self.compute(Op::IAdd, Type::UINT, &[left, right]),
        }
    }

    fn product(&mut self, left: Bytes, right: Bytes) -> Bytes {
        match (left, right) {
            (Bytes::Known(left), Bytes::Known(right)) => Bytes::Known(left.saturating_mul(right)),
            _ => self.compute(Op::IMul, Type::UINT, &[left, right]),
        }
    }

    fn larger(&mut self, left: Bytes, right: Bytes) -> Bytes {
        match (left, right) {
            (Bytes::Known(left), Bytes::Known(right)) => Bytes::Known(left.max(right)),
            _ if left == right || left == Bytes::Known(1) => right,
            _ => {
                let is_greater = self.compute(Op::UGreaterThan, Type::BOOL, &[left, right]);
                self.compute(Op::Select, Type::UINT, &[is_greater, left, right])
            }
        }
    }

    fn round_up(&mut self, value: Bytes, alignment: Bytes) -> Bytes {
        match (value, alignment) {
            (Bytes::Known(value), Bytes::Known(alignment)) => {
                Bytes::Known(value.checked_next_multiple_of(alignment).unwrap_or(u32::MAX))
            }
            _ if value == Bytes::Known(0) || value == alignment => value,
            _ => {
                let excess = self.compute(Op::UMod, Type::UINT, &[value, alignment]);
                let lack = self.compute(Op::ISub, Type::UINT, &[alignment, excess]);
                let padding = self.compute(Op::UMod, Type::UINT, &[lack, alignment]);
                self.sum(value, padding)
            }
        }
    }

    /// `qualifiers` are those of the variable or member, which may state a descriptor's size.
    pub(super) fn lay_in_heap(&mut self, ty: Type, qualifiers: &Qualifiers, rules: Rules) -> Laid {
        let descriptor = match (ty, self.types.as_struct(ty)) {
            (Type::Array(id), _) => {
                return self.lay_array(self.types.arrays[id], qualifiers, rules);
            }
            (_, Some(Struct { block: Some(block), .. })) => self.globals.plain(
                Op::TypeBufferEXT,
                None,
                &[Operand::Literal(block.storage as u32)],
            ),
            (_, Some(of)) => return self.lay_struct(of, rules),
            _ if self.types.is_opaque(ty) => self.stored_type(ty, None, qualifiers.format),
            _ => {
                let extent = rules.extent(self.types, ty);
                let (size, alignment) = (Bytes::Known(extent.size), Bytes::Known(extent.alignment));
                return Laid { ty: self.stored_type(ty, Some(rules), None), size, alignment };
            }
        };
        let size = qualifiers
            .value(DecorationKind::ArrayStrideIdEXT)
            .map(Bytes::Known)
            .unwrap_or_else(|| {
                Bytes::Computed(self.globals.plain(
                    Op::ConstantSizeOfEXT,
                    Some(self.ty(Type::UINT)),
                    &[descriptor.into()],
                ))
            });
        Laid { ty: descriptor, size, alignment: size }
    }

    fn by_id(&mut self, member: Option<u32>, kind: DecorationKind, bytes: Bytes) -> Decoration {
        Decoration { operands: [self.bytes(bytes)].into(), ..Decoration::new(member, kind, &[]) }
    }

    fn lay_array(&mut self, array: Array, qualifiers: &Qualifiers, rules: Rules) -> Laid {
        let element = self.lay_in_heap(array.element, qualifiers, rules);
        let stride = self.round_up(element.size, element.alignment);
        let decoration = match stride {
            Bytes::Known(stride) if !self.holds_descriptors(array.element) => {
                Decoration::new(None, DecorationKind::ArrayStride, &[stride])
            }
            _ => self.by_id(None, DecorationKind::ArrayStrideIdEXT, stride),
        };
        let mut operands = Operands::from([element.ty.into()]);
        operands.extend(self.length(array.length).map(Operand::Global));
        let op = if operands.len() == 1 { Op::TypeRuntimeArray } else { Op::TypeArray };
        let notes = self.globals.note(Notes { decorations: vec![decoration], ..Notes::default() });
        let ty = self.globals.intern(GlobalData { notes, ..GlobalData::new(op, None, &operands) });
        let size = match array.length.default_value() {
            Some(count) => self.product(stride, Bytes::Known(count)),
            None => stride,
        };
        Laid { ty, size, alignment: element.alignment }
    }

    pub(super) fn lay_struct(&mut self, of: &Struct, outer: Rules) -> Laid {
        let mut notes = Notes { name: Some(of.name), ..Notes::default() };
        let (mut operands, mut size, mut alignment) =
            (Operands::new(), Bytes::Known(0), Bytes::Known(1));
        let is_plain = !of.members.iter().any(|member| self.holds_descriptors(member.ty));
        for (index, member) in (0..).zip(&of.members) {
            let rules = rules_of(&member.qualifiers, outer);
            let laid = self.lay_in_heap(member.ty, &member.qualifiers, rules);
            let wanted = self.larger(Bytes::Known(member.align.unwrap_or(1)), laid.alignment);
            let offset = self.round_up(member.offset.map_or(size, Bytes::Known), wanted);
            if let Some(stride) = rules.matrix_stride(self.types, member.ty) {
                let order = if rules.row_major {
                    DecorationKind::RowMajor
                } else {
                    DecorationKind::ColMajor
                };
                notes.decorations.push(Decoration::new(Some(index), order, &[]));
                notes.decorations.push(Decoration::new(
                    Some(index),
                    DecorationKind::MatrixStride,
                    &[stride],
                ));
            }
            notes.decorations.push(match offset {
                Bytes::Known(offset) if is_plain => {
                    Decoration::new(Some(index), DecorationKind::Offset, &[offset])
                }
                _ => self.by_id(Some(index), DecorationKind::OffsetIdEXT, offset),
            });
            operands.push(laid.ty.into());
            size = self.sum(offset, laid.size);
            alignment = self.larger(alignment, laid.alignment);
        }
        if of.block.is_some()
            && of.members.iter().any(|member| self.types.contains_unsized(member.ty))
        {
            notes.decorations.push(Decoration::new(None, DecorationKind::Block, &[]));
        }
        let notes = self.globals.note(notes);
        let ty = self
            .globals
            .intern(GlobalData { notes, ..GlobalData::new(Op::TypeStruct, None, &operands) });
        Laid { ty, size, alignment }
    }

    pub(super) fn holds_descriptors(&self, ty: Type) -> bool {
        let is_buffer = |ty| self.types.as_struct(ty).is_some_and(|of| of.block.is_some());
        self.types.contains(ty, &|part| self.types.is_opaque(part) || is_buffer(part))
    }
}
