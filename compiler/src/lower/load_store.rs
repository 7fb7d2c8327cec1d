//! Reads and writes places, changing the layout of aggregates on their way to and from buffers.

use super::builder::{Lowerer, precision_marks};
use super::operator::{Emit, Parts};
use super::place::Place;
use crate::ir::Operand;
use crate::options::Stage;
use crate::spirv::Op;
use crate::types::layout::Rules;
use crate::types::{Scalar, Swizzle, Type};

/// A value that may still have the type that it has in buffer memory.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub value: Operand,
    pub rules: Option<Rules>,
}

impl Lowerer<'_> {
    fn literal_index(&self, index: Operand) -> Option<Operand> {
        let data = &self.globals.globals[index.as_global()?];
        (data.op == Op::Constant).then(|| data.operands[0])
    }

    /// A part of a value, if no index but the last into a vector is variable.
    fn extract_place(&mut self, place: &Place) -> Option<Operand> {
        let mut operands = Parts::from([place.base]);
        operands.extend(place.indices.iter().map_while(|&index| self.literal_index(index)));
        let variable = &place.indices[operands.len() - 1..];
        let globals = self.globals.globals;
        let mut ty = self.type_of(place.base)?;
        for index in &operands[1..] {
            ty = globals.part_type(ty, index.as_literal()?)?;
        }
        if !variable.is_empty()
            && (variable.len() > 1
                || !matches!(globals[ty].op.known(), Op::TypeVector | Op::TypeVectorIdEXT))
        {
            return None;
        }
        let mut value = place.base;
        if operands.len() > 1 {
            value = self.append(Op::CompositeExtract, Some(ty), &operands).into();
            self.mark(value, precision_marks(place.precision));
        }
        if let [index] = *variable {
            value = self.emit(Op::VectorExtractDynamic, place.ty, &[value, index]);
            self.mark(value, precision_marks(place.precision));
        }
        Some(value)
    }

    /// Reads a place. An array or struct keeps the type that it has in memory.
    pub fn load_stored(&mut self, place: &mut Place) -> Stored {
        let marks = precision_marks(place.precision) | place.nonuniform_marks();
        let extracted = if place.storage.is_none() { self.extract_place(place) } else { None };
        let mut value = extracted.unwrap_or_else(|| {
            let (pointer, ty) = (self.address(place), self.pointee(place));
            let loaded = self.access(Op::Load, Some(ty), place, [pointer]).into();
            self.mark(loaded, marks)
        });
        let mut ty = place.ty;
        let Some(scalar) = self.types.component(ty) else {
            return Stored { value, rules: place.rules };
        };
        let is_number = scalar == Scalar::Bool && place.rules.is_some();
        let held = if is_number { Scalar::U32 } else { scalar };
        if let Some(swizzle) = place.swizzle {
            ty = Type::Vector(scalar, swizzle.lanes().len() as u8);
            value = self.swizzle(self.types.with_component(ty, held), value, swizzle.lanes());
            self.mark(value, marks);
        }
        if is_number {
            value = self.convert(value, self.types.with_component(ty, held), ty);
        }
        Stored { value, rules: None }
    }

    pub fn load(&mut self, place: &mut Place) -> Operand {
        let stored = self.load_stored(place);
        self.change_layout(stored, place.ty, None)
    }

    /// Whether `OpCopyLogical` converts between two layouts of a type.
    fn copies_logically(&self, ty: Type, from: Option<Rules>, to: Option<Rules>) -> bool {
        let has_bool =
            || self.types.contains(ty, &|ty| self.types.component(ty) == Some(Scalar::Bool));
        self.settings.target.has_spirv(4) && (from.is_some() == to.is_some() || !has_bool())
    }

    /// A part of an aggregate, in the layout that it has there.
    fn stored_part(&mut self, whole: Stored, ty: Type, index: u32) -> Stored {
        let (part, rules) = (self.types.part(ty, index), self.part_rules(whole.rules, ty, index));
        let lowered = self.globals.stored_type(part, rules, None);
        let value = self
            .append(Op::CompositeExtract, Some(lowered), &[whole.value, Operand::Literal(index)])
            .into();
        match self.types.component(part) {
            Some(Scalar::Bool) if rules.is_some() => Stored {
                value: self.convert(value, self.types.with_component(part, Scalar::U32), part),
                rules: None,
            },
            Some(_) => Stored { value, rules: None },
            None => Stored { value, rules },
        }
    }

    fn part_rules(&self, rules: Option<Rules>, ty: Type, index: u32) -> Option<Rules> {
        let member = self.types.as_struct(ty).map(|owner| &owner.members[index as usize]);
        rules.map(|rules| member.map_or(rules, |member| rules.within(member)))
    }

    #[inline]
    pub fn change_layout(&mut self, stored: Stored, ty: Type, to: Option<Rules>) -> Operand {
        if stored.rules == to { stored.value } else { self.copy_to_layout(stored, ty, to) }
    }

    fn copy_to_layout(&mut self, stored: Stored, ty: Type, to: Option<Rules>) -> Operand {
        if self.types.component(ty) == Some(Scalar::Bool) {
            return self.convert(stored.value, ty, self.types.with_component(ty, Scalar::U32));
        }
        let lowered = self.globals.stored_type(ty, to, None);
        if self.type_of(stored.value) == Some(lowered) {
            return stored.value;
        }
        if self.copies_logically(ty, stored.rules, to) {
            return self.append(Op::CopyLogical, Some(lowered), &[stored.value]).into();
        }
        let parts: Parts = (0..self.types.part_count(ty))
            .map(|index| {
                let part = self.stored_part(stored, ty, index);
                self.change_layout(part, self.types.part(ty, index), self.part_rules(to, ty, index))
            })
            .collect();
        self.append(Op::CompositeConstruct, Some(lowered), &parts).into()
    }

    pub fn store(&mut self, place: &mut Place, value: Operand) {
        self.store_stored(place, Stored { value, rules: None });
    }

    pub fn store_stored(&mut self, place: &mut Place, stored: Stored) {
        let is_aggregate = matches!(place.ty, Type::Array(_) | Type::Struct(_));
        if is_aggregate
            && stored.rules != place.rules
            && !self.copies_logically(place.ty, stored.rules, place.rules)
        {
            let lowered = self.pointee(place);
            if self.type_of(stored.value) != Some(lowered) {
                return self.store_parts(place, stored);
            }
        }
        if is_aggregate {
            self.address(place);
        }
        let ty = match (place.swizzle, self.types.component(place.ty)) {
            (Some(swizzle), Some(scalar)) => Type::Vector(scalar, swizzle.lanes().len() as u8),
            _ => place.ty,
        };
        let mut value = self.change_layout(stored, ty, place.rules);
        if let Some(swizzle) = place.swizzle {
            // Mesh shaders may not read their outputs.
            if ty != place.ty || place.output.is_some() && self.settings.stage == Stage::Mesh {
                return self.store_lanes(place, swizzle, value);
            }
            let old = self.address(place);
            let (lowered, lanes) = (self.pointee(place), swizzle.lanes());
            let old = self.access(Op::Load, Some(lowered), place, [old]).into();
            let mut operands = Parts::from([old, value]);
            let source =
                |lane| lanes.iter().position(|&written| usize::from(written) == lane).unwrap_or(0);
            operands.extend(
                (0..lanes.len()).map(|lane| Operand::Literal((lanes.len() + source(lane)) as u32)),
            );
            value = self.append(Op::VectorShuffle, Some(lowered), &operands).into();
        }
        self.store_exactly(place, value);
    }

    fn store_exactly(&mut self, place: &mut Place, value: Operand) {
        self.note_write(place);
        let pointer = self.address(place);
        self.access(Op::Store, None, place, [pointer, value]);
    }

    /// Writes only the components that are named, since another invocation may own the others.
    fn store_lanes(&mut self, place: &Place, swizzle: Swizzle, value: Operand) {
        for (index, &lane) in (0..).zip(swizzle.lanes()) {
            let mut part = Place { swizzle: None, ..place.clone() };
            let at = self.uint(lane.into());
            self.enter_element(&mut part, at);
            self.address(&mut part);
            let lowered = self.pointee(&part);
            let component =
                self.append(Op::CompositeExtract, Some(lowered), &[value, Operand::Literal(index)]);
            self.store_exactly(&mut part, component.into());
        }
    }

    fn store_parts(&mut self, place: &mut Place, whole: Stored) {
        self.address(place);
        for index in 0..self.types.part_count(place.ty) {
            let mut part = place.clone();
            let value = self.stored_part(whole, place.ty, index);
            self.enter_part(&mut part, index);
            self.store_stored(&mut part, value);
        }
    }
}
