//! Fields, swizzles and subscripts.

use super::checker::Checker;
use super::place::Virtual;
use super::problems;
use super::value::{Value, Values, any_error};
use crate::base::Symbol;
use crate::hlsl::types::{Component, Record, Shape, Ty};
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;
use smallvec::SmallVec;

fn vector_lanes(name: &str, width: u8) -> Option<SmallVec<u8, 4>> {
    let lanes = |letters: &str| -> Option<SmallVec<u8, 4>> {
        name.chars()
            .map(|letter| letters[..width.into()].find(letter).map(|lane| lane as u8))
            .collect()
    };
    lanes("xyzw").or_else(|| lanes("rgba")).filter(|lanes| lanes.len() <= 4)
}

/// The rows and columns of `_m00_m11`, or of `_11_22`, which counts from one.
fn matrix_entries(name: &str, rows: u8, columns: u8) -> Option<SmallVec<(u8, u8), 4>> {
    let entry = |text: &str| {
        let (row, column) = match *text.as_bytes() {
            [b'm', row, column] => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
            [row, column] => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
            _ => return None,
        };
        (row < rows && column < columns).then_some((row, column))
    };
    let entries: Option<SmallVec<_, _>> = name.strip_prefix('_')?.split('_').map(entry).collect();
    entries.filter(|entries| entries.len() <= 4)
}

impl Checker<'_> {
    /// The part of a struct that is a base of it, or else itself.
    pub fn as_base(&mut self, value: Value, base: Ty) -> Option<Value> {
        let way = self.tables.way_to_base(value.ty, base)?;
        Some(way.into_iter().fold(value, |whole, index| self.part(whole, index)).seen_as(base))
    }

    fn has_field(&self, ty: Ty, name: Symbol) -> bool {
        self.tables.as_record(ty).is_some_and(|record| {
            record.field_names().any(|it| it == name)
                || record.bases().any(|base| self.has_field(base, name))
        })
    }

    /// A struct's own fields hide those of its bases.
    pub fn field_of(&mut self, whole: Value, name: Symbol) -> Option<Value> {
        let record = self.tables.as_record(whole.ty)?;
        if let Some(&bits) = record.bit_fields.iter().find(|it| it.name == name) {
            let unit = self.part(whole, bits.field);
            return Some(self.add_virtual(Virtual::Bits(unit, bits), bits.ty));
        }
        if let Some(index) = record.fields.iter().position(|field| field.name == name) {
            return Some(self.part(whole, index as u32));
        }
        let index = record.bases().position(|base| self.has_field(base, name))?;
        let base = self.part(whole, index as u32);
        self.field_of(base, name)
    }

    /// A static, or the value of an enum, that is named through an object.
    fn static_of(&mut self, ty: Ty, name: &str) -> Option<Value> {
        match *self.members(ty, name).first()? {
            Binding::Error => Some(self.hole()),
            binding => self.use_entity(self.entity(binding)?),
        }
    }

    /// What is in a `ConstantBuffer` or `TextureBuffer`; any other value itself.
    pub fn contents(&mut self, value: Value) -> Value {
        self.contents_type(value.ty).map_or(value, |ty| self.resource(value).seen_as(ty))
    }

    pub fn field(&mut self, base: s::ExprId, name: Symbol) -> Value {
        let (base, text) = (self.expr(base), self.text(name));
        let base = self.contents(base);
        let found = match base.ty {
            Ty::Error => return base,
            Ty::Numeric(component, Shape::Matrix(rows, columns)) => {
                matrix_entries(text, rows, columns)
                    .map(|entries| self.matrix_swizzle(base, component, &entries))
            }
            Ty::Numeric(_, shape) => {
                vector_lanes(text, shape.count()).map(|lanes| self.swizzle(base, &lanes))
            }
            _ if self.texture_of(base).is_some_and(|it| it.0.layers_member() == Some(text)) => {
                Some(self.add_virtual(Virtual::Mips(base, None), Ty::Void))
            }
            _ => self.field_of(base, name).or_else(|| self.static_of(base.ty, text)),
        };
        found.unwrap_or_else(|| {
            let fields = self.tables.as_record(base.ty).into_iter().flat_map(Record::field_names);
            let known = fields.map(|name| self.text(name));
            let problem = problems::unknown_member(text, self.show(base.ty));
            self.fail(self.out.suggest(problem, text, known))
        })
    }

    fn matrix_swizzle(
        &mut self,
        matrix: Value,
        component: Component,
        entries: &[(u8, u8)],
    ) -> Value {
        if entries.iter().all(|entry| entry.0 == entries[0].0) {
            let row = self.part(matrix, entries[0].0.into());
            return self
                .swizzle(row, &entries.iter().map(|entry| entry.1).collect::<SmallVec<u8, 4>>());
        }
        let (matrix, mut parts) = (self.hold(matrix), Values::new());
        for (at, &(row, column)) in entries.iter().enumerate() {
            // A repeated entry is the same expression, which is how a write finds it.
            let part = entries[..at]
                .iter()
                .position(|&earlier| earlier == (row, column))
                .map(|at| parts[at]);
            parts.push(part.unwrap_or_else(|| {
                let row = self.part(matrix, row.into());
                self.part(row, column.into())
            }));
        }
        self.add_virtual(Virtual::Scattered(parts), Ty::lanes(component, entries.len() as u8))
    }

    pub fn subscript(&mut self, base: Value, index: s::ExprId) -> Value {
        let (base, index) = (self.table(base), self.value(index));
        if any_error(&[base, index]) {
            return self.hole();
        }
        match self.virtual_of(base) {
            Some(Virtual::Mips(texture, None)) => {
                self.add_virtual(Virtual::Mips(texture, Some(index)), Ty::Void)
            }
            Some(Virtual::Mips(texture, level)) => {
                let position = self.texel_position(texture, index);
                self.load_texel(texture, position, level)
            }
            _ if let Some(element) = self.object_element(base, index) => element,
            _ if matches!(
                base.ty,
                Ty::Array(_) | Ty::Numeric(_, Shape::Vector(_) | Shape::Matrix(..))
            ) =>
            {
                let index = self.index(index);
                self.indexed(base, index)
            }
            _ => self.sequenced(|checker| {
                let result = checker.overloaded("[]", &[base, index]);
                result
                    .unwrap_or_else(|| checker.fail(problems::not_indexable(checker.show(base.ty))))
            }),
        }
    }

    /// Any scalar is an index.
    pub fn index(&mut self, value: Value) -> Value {
        match value.ty {
            Ty::Numeric(component, shape) if shape.count() == 1 => {
                let is_unsigned = component.scalar.is_unsigned();
                self.cast(value, if is_unsigned { Ty::UINT } else { Ty::INT })
            }
            Ty::Error => value,
            ty => self.fail(problems::index_type(self.show(ty))),
        }
    }

    pub fn indexed(&mut self, base: Value, index: Value) -> Value {
        let (count, ty) = (self.tables.part_count(base.ty), self.tables.part(base.ty, 0));
        match self.known_integer(index) {
            Some(at) if (0..count.into()).contains(&at) => return self.part(base, at as u32),
            Some(at) if count > 0 || at < 0 => {
                return self.fail(problems::index_out_of_range(at, self.show(base.ty)));
            }
            _ => {}
        }
        if let Some(element) = self.run_element(base, index) {
            return element;
        }
        let base = self.read(base);
        match base.ty {
            _ if any_error(&[base, index]) => self.hole(),
            Ty::Numeric(..) if count == 1 => {
                self.effect(index);
                self.part(base, 0)
            }
            _ => self.element(base, index, ty),
        }
    }
}
