//! Conversions and casts.

use super::checker::Checker;
use super::initializer::Count;
use super::problems;
use super::value::Value;
use crate::hlsl::types::{Component, Object, ObjectKind, Shape, Ty};
use crate::options::HlslVersion;
use crate::types::Operation;

/// The most scalars of a value that is built from them or taken apart.
pub const MAX_LEAVES: usize = 1 << 20;

/// What each step of a conversion costs. One step costs more than any number of the one before.
const SAME_STORAGE: u32 = 1;
const NARROWING: u32 = 1 << 6;
const OTHER_KIND: u32 = 1 << 10;
const SPREADING: u32 = 1 << 16;
const TRUNCATION: u32 = 1 << 22;
const USER_DEFINED: u32 = 1 << 28;

fn component_cost(from: Component, to: Component) -> u32 {
    let kind = |it: Component| (it.scalar.is_float(), it.scalar.is_integer());
    let distance = 2 * u32::from(from.rank().abs_diff(to.rank()));
    let narrows = to.rank() < from.rank();
    let leaves_enum = SAME_STORAGE * u32::from(from.enumeration != to.enumeration);
    leaves_enum
        + distance
        + NARROWING * u32::from(narrows)
        + OTHER_KIND * u32::from(kind(from) != kind(to))
}

impl Checker<'_> {
    /// The struct that a `ConstantBuffer` or `TextureBuffer` holds.
    pub fn contents_type(&self, ty: Ty) -> Option<Ty> {
        let Object { kind: ObjectKind::Buffer(buffer), element } = self.tables.as_object(ty)?
        else {
            return None;
        };
        buffer.is_single().then_some(element)
    }

    /// How far an implicit conversion goes, if there is one.
    pub fn conversion_cost(&mut self, from: Ty, to: Ty) -> Option<u32> {
        match (from, to) {
            _ if from == to => Some(0),
            (Ty::Error, _) | (_, Ty::Error) => Some(0),
            (Ty::Numeric(a, _), Ty::Numeric(b, _)) if a != b && !self.converts_as_enum(a, b) => {
                None
            }
            (Ty::Array(_), Ty::Array(_)) if self.tables.is_resource_table(to) => {
                (self.tables.part(from, 0) == self.tables.part(to, 0)).then_some(SAME_STORAGE)
            }
            (Ty::Record(_), _) => self.record_conversion_cost(from, to),
            (Ty::Numeric(a, from), Ty::Numeric(b, to)) => from.converts_to(to).then(|| {
                component_cost(a, b)
                    + match from.count().cmp(&to.count()) {
                        std::cmp::Ordering::Less => SPREADING,
                        std::cmp::Ordering::Greater => TRUNCATION,
                        std::cmp::Ordering::Equal => SAME_STORAGE * u32::from(from != to),
                    }
            }),
            (Ty::Array(a), Ty::Array(b)) => {
                let (a, b) = (self.tables.arrays[a], self.tables.arrays[b]);
                let is_alike = a.length == b.length
                    && self.tables.leaf_count(from) == self.tables.leaf_count(to);
                Some(
                    self.conversion_cost(a.element, b.element).filter(|_| is_alike)? + SAME_STORAGE,
                )
            }
            _ if let Some(way) =
                self.contents_type(from).and_then(|it| self.tables.way_to_base(it, to)) =>
            {
                Some(SAME_STORAGE + NARROWING * way.len() as u32)
            }
            (Ty::Object(_), _) => self.object_conversion_cost(from, to),
            _ => None,
        }
    }

    /// Nothing becomes an enum without a cast, and an `enum class` becomes nothing.
    fn converts_as_enum(&self, from: Component, to: Component) -> bool {
        to.enumeration.is_none()
            && from.enumeration.is_none_or(|id| !self.tables.enumerations[id].is_scoped)
    }

    fn record_conversion_cost(&mut self, from: Ty, to: Ty) -> Option<u32> {
        if let Some(way) = self.tables.way_to_base(from, to) {
            return Some(NARROWING * way.len() as u32);
        }
        if let Some((_, cost)) = self.conversion_operator(from, to) {
            return Some(cost + USER_DEFINED);
        }
        let is_lax = !self.has_version(HlslVersion::V2021) && !self.follows_glslang();
        (is_lax && self.is_laid_out_alike(from, to)).then_some(OTHER_KIND)
    }

    /// Before HLSL 2021, DXC takes one struct for another that has the same fields.
    fn is_laid_out_alike(&self, a: Ty, b: Ty) -> bool {
        let (tables, count) = (self.tables, self.tables.part_count(a));
        let parts = match (a, b) {
            (Ty::Record(_), Ty::Record(_)) => count,
            (Ty::Array(_), Ty::Array(_)) => 1,
            _ => return a == b,
        };
        count == tables.part_count(b)
            && (0..parts).all(|at| self.is_laid_out_alike(tables.part(a, at), tables.part(b, at)))
    }

    pub fn mismatch(&mut self, from: Ty, to: Ty) -> Value {
        self.fail(problems::type_mismatch(self.show(from), self.show(to)))
    }

    /// An implicit conversion, or an error.
    #[inline]
    pub fn coerce(&mut self, value: Value, to: Ty) -> Value {
        if value.ty == to {
            return self.load(value);
        }
        self.convert(value, to)
    }

    fn convert(&mut self, value: Value, to: Ty) -> Value {
        let Some(cost) = self.conversion_cost(value.ty, to) else {
            return self.mismatch(value.ty, to);
        };
        if cost % USER_DEFINED >= TRUNCATION {
            self.report(problems::truncation(self.show(value.ty), self.show(to)));
        }
        self.cast(value, to)
    }

    pub fn with_component(&mut self, value: Value, to: Component) -> Value {
        self.cast(value, value.ty.with_component(to))
    }

    /// What `(to)value` gives.
    pub fn cast(&mut self, value: Value, to: Ty) -> Value {
        match (value.ty, to) {
            (Ty::Error, _) | (_, Ty::Error) => self.hole(),
            (from, _) if from == to => self.load(value),
            (_, Ty::Void) => value.seen_as(to),
            (Ty::Numeric(_, from), Ty::Numeric(component, shape)) if from.converts_to(shape) => {
                let value = self.read(value);
                if from.count() < shape.count() {
                    let value = self.convert_components(value, component);
                    return self.reshape(value, shape);
                }
                let value = self.reshape(value, shape);
                self.convert_components(value, component)
            }
            (Ty::Object(_), _) | (_, Ty::Object(_))
                if let Some(it) = self.convert_object(value, to) =>
            {
                it
            }
            (Ty::Array(_), _) if self.tables.is_resource_table(to) => self.table_handle(value, to),
            (Ty::Record(_), _) if let Some(base) = self.as_base(value, to) => self.load(base),
            (Ty::Record(_), _)
                if let Some((function, _)) = self.conversion_operator(value.ty, to) =>
            {
                let converted =
                    self.sequenced(|checker| checker.invoke(function, Some(value), &[]));
                self.cast(converted, to)
            }
            (from, _) if let Some(contents) = self.contents_type(from) => {
                let block = self.resource(value).seen_as(contents);
                self.cast(block, to)
            }
            _ => self.sequenced(|checker| checker.cast_by_leaves(value, to)),
        }
    }

    fn convert_components(&mut self, value: Value, to: Component) -> Value {
        let ty = value.ty.with_component(to);
        if self[value].ty == self.held(ty) {
            return value.seen_as(ty);
        }
        if let Some(number) = self.converted_number(value, to) {
            return number;
        }
        self.by_rows(ty, &[value], &|checker, ty, rows| {
            checker.operation(Operation::Convert, ty, rows)
        })
    }

    fn reshape(&mut self, value: Value, to: Shape) -> Value {
        let Ty::Numeric(component, from) = value.ty else { return value };
        let ty = Ty::Numeric(component, to);
        match (from, to) {
            _ if from == to => value,
            _ if from.count() == 1 && to.is_flat() => self.compose(ty, &[value]),
            _ if from.is_flat() && to.is_flat() => self.leading(value, to.count()).seen_as(ty),
            _ => self.sequenced(|checker| {
                let value = checker.hold(value);
                let (Shape::Matrix(2.., 2..), Shape::Matrix(_, columns)) = (from, to) else {
                    return checker.cast_by_leaves(value, ty);
                };
                checker.compose_with(ty, |checker, row| {
                    let row = checker.part(value, row);
                    checker.leading(row, columns)
                })
            }),
        }
    }

    pub fn is_small(&self, ty: Ty) -> bool {
        self.tables.leaf_count(ty) <= MAX_LEAVES
    }

    /// A single value goes into every scalar, and anything else is taken apart and cut short.
    fn cast_by_leaves(&mut self, value: Value, to: Ty) -> Value {
        let is_single = value.ty.shape().is_some_and(|shape| shape.count() == 1);
        let is_void = |ty| matches!(ty, Ty::Void | Ty::String);
        let is_enough =
            |&by: &Count| is_single || by.of(self.tables, value.ty) >= by.of(self.tables, to);
        let is_whole = !self.tables.is_unsized(to)
            && self.tables.as_record(to).is_none_or(|it| it.is_complete);
        let by = [Count::Leaves, Count::Values].into_iter().find(is_enough);
        let Some(by) = by.filter(|_| is_whole && !is_void(value.ty) && !is_void(to)) else {
            return self.mismatch(value.ty, to);
        };
        if !self.is_small(to) || !self.is_small(value.ty) {
            return self.fail(problems::value_too_large(MAX_LEAVES));
        }
        let value = self.read(value);
        if is_single {
            let value = self.hold(value);
            return self.spread(value, to);
        }
        self.assemble(to, &mut vec![value], by)
    }

    fn spread(&mut self, scalar: Value, to: Ty) -> Value {
        match to {
            Ty::Numeric(_, shape) if shape.is_flat() => self.cast(scalar, to),
            Ty::Object(_) | Ty::Error | Ty::Void | Ty::String => self.zero(to),
            Ty::Record(_) => self.compose_with(to, |checker, index| {
                checker.spread(scalar, checker.tables.part(to, index))
            }),
            _ => {
                let part = self.spread(scalar, self.tables.part(to, 0));
                self.compose_with(to, |_, _| part)
            }
        }
    }

    /// A `bool` scalar.
    pub fn truth(&mut self, value: Value) -> Value {
        match value.ty {
            Ty::Error => value,
            Ty::Numeric(_, shape) if shape.count() == 1 => self.cast(value, Ty::BOOL),
            Ty::Record(_) if self.conversion_operator(value.ty, Ty::BOOL).is_some() => {
                self.cast(value, Ty::BOOL)
            }
            Ty::Object(_) if let Some(truth) = self.convert_object(value, Ty::BOOL) => truth,
            ty => self.fail(problems::expected_bool(self.show(ty))),
        }
    }
}
