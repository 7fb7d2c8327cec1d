//! HLSL's types. They tell apart more than the typed tree does (`float1` from `float`, `half` from
//! `float`, textures by their element), and each is held in one of the tree's.

pub use super::objects::{Buffer, Object, ObjectKind, Texture, Topology};

use super::Tables;
use super::entity::Io;
use super::template::Instance;
use crate::base::{Id, Symbol};
use crate::types::{Length, Scalar, Type, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Stands where an error was reported.
    Error,
    Void,
    String,
    Numeric(Component, Shape),
    Array(Id<Array>),
    Record(Id<Record>),
    Object(Id<Object>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component {
    pub scalar: Scalar,
    /// `half` or a `min16` type that has 32 bits.
    pub is_minimum: bool,
    /// Of those, a `min16` type, with which a driver may compute in fewer.
    pub is_relaxed: bool,
    /// An enum is its integer, to all but conversions and overloads.
    pub enumeration: Option<Id<Enumeration>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Enumeration {
    pub name: Symbol,
    pub scope: Scope,
    pub is_scoped: bool,
}

/// Where the members of a struct or an enum are declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// What their names start with, before `::`. No other type of the unit has it.
    pub key: Symbol,
    /// The instance that the type is or is part of, which declares them.
    pub instance: Option<Id<Instance>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    /// One to four components.
    Vector(u8),
    /// Rows, then columns. A row of HLSL is a column of the tree.
    Matrix(u8, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Ty,
    pub length: Option<u32>,
    pub patch: Option<Patch>,
}

/// `InputPatch` and `OutputPatch` are arrays, which only an entry point tells from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Patch {
    Input,
    Output,
}

/// A struct or class.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    /// With its namespaces.
    pub name: Symbol,
    pub scope: Scope,
    /// Its bases come first, with no names. Bit-fields that share an integer are one field.
    pub fields: Box<[Field]>,
    pub base_count: usize,
    pub bit_fields: Box<[BitField]>,
    /// One that is only announced, or is being declared, has no fields but its bases.
    pub is_complete: bool,
    pub held_as: Type,
    /// Its [`Tables::leaf_count`].
    pub leaves: usize,
    /// Its [`Tables::value_count`].
    pub values: usize,
    /// Its fields and theirs, at all depths: what a walk over it visits.
    pub weight: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Symbol,
    pub ty: Ty,
    pub io: Io,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitField {
    pub name: Symbol,
    pub ty: Ty,
    /// The index of the field that it is in.
    pub field: u32,
    pub offset: u8,
    pub width: u8,
}

impl Record {
    /// A struct of which only the name is known.
    pub fn announced(name: Symbol, scope: Scope) -> Record {
        Record {
            name,
            scope,
            fields: [].into(),
            base_count: 0,
            bit_fields: [].into(),
            is_complete: false,
            held_as: Type::Error,
            leaves: 0,
            values: 0,
            weight: 0,
        }
    }

    pub fn bases(&self) -> impl Iterator<Item = Ty> {
        self.fields[..self.base_count].iter().map(|base| base.ty)
    }

    pub fn field_names(&self) -> impl Iterator<Item = Symbol> {
        self.fields.iter().map(|it| it.name).chain(self.bit_fields.iter().map(|it| it.name))
    }

    pub fn bit_fields_in(&self, field: u32) -> impl Iterator<Item = BitField> {
        self.bit_fields.iter().copied().filter(move |it| it.field == field)
    }
}

impl Component {
    pub const BOOL: Component = Component::of(Scalar::Bool);
    pub const INT: Component = Component::of(Scalar::I32);
    pub const UINT: Component = Component::of(Scalar::U32);
    pub const FLOAT: Component = Component::of(Scalar::F32);
    pub const HALF: Component = Component { is_minimum: true, ..Component::FLOAT };
    pub const DOUBLE: Component = Component::of(Scalar::F64);

    pub const fn of(scalar: Scalar) -> Component {
        Component { scalar, is_minimum: false, is_relaxed: false, enumeration: None }
    }

    pub const fn minimum(scalar: Scalar) -> Component {
        Component { is_minimum: true, is_relaxed: true, ..Component::of(scalar) }
    }

    /// Two operands meet in the higher.
    pub fn rank(self) -> u8 {
        let bits = if self.is_minimum { 24 } else { self.scalar.bits() };
        match self.scalar {
            Scalar::Bool => 0,
            scalar if scalar.is_float() => 20 + bits / 8 - u8::from(self.is_relaxed),
            scalar => bits / 4 + u8::from(scalar.is_unsigned()),
        }
    }

    /// The integer that an enum is.
    pub fn underlying(self) -> Component {
        Component { enumeration: None, ..self }
    }

    pub fn common(self, other: Component) -> Component {
        if other.rank() > self.rank() { other.underlying() } else { self.underlying() }
    }

    /// What it is in arithmetic.
    pub fn promoted(self) -> Component {
        if self == Component::BOOL { Component::INT } else { self.underlying() }
    }
}

impl Shape {
    /// A scalar for width one, else a vector.
    pub const fn lanes(width: u8) -> Shape {
        if width == 1 { Shape::Scalar } else { Shape::Vector(width) }
    }

    pub const fn count(self) -> u8 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(width) => width,
            Shape::Matrix(rows, columns) => rows * columns,
        }
    }

    /// Whether it is held as one scalar or vector.
    pub const fn is_flat(self) -> bool {
        !matches!(self, Shape::Matrix(2.., 2..))
    }

    /// The shape that two operands meet in: a single value spreads, and the larger is cut.
    pub fn common(self, other: Shape) -> Option<Shape> {
        Some(match (self, other) {
            (_, Shape::Scalar) => self,
            _ if self.count() == 1 => other,
            _ if other.count() == 1 => self,
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) => Shape::Matrix(a.min(c), b.min(d)),
            _ if self.is_flat() && other.is_flat() => {
                Shape::Vector(self.count().min(other.count()))
            }
            _ => return (self.count() == other.count()).then_some(self),
        })
    }

    pub fn converts_to(self, to: Shape) -> bool {
        match (self, to) {
            _ if self.count() == 1 || to.count() == 1 => true,
            (Shape::Matrix(a, b), Shape::Matrix(c, d)) => a >= c && b >= d,
            _ if self.is_flat() && to.is_flat() => self.count() >= to.count(),
            _ => self.count() == to.count(),
        }
    }
}

impl Ty {
    pub const BOOL: Ty = Ty::scalar(Component::BOOL);
    pub const INT: Ty = Ty::scalar(Component::INT);
    pub const UINT: Ty = Ty::scalar(Component::UINT);
    pub const FLOAT: Ty = Ty::scalar(Component::FLOAT);

    pub const fn scalar(component: Component) -> Ty {
        Ty::Numeric(component, Shape::Scalar)
    }

    /// A scalar for width one, else a vector.
    pub const fn lanes(component: Component, width: u8) -> Ty {
        Ty::Numeric(component, Shape::lanes(width))
    }

    pub fn component(self) -> Option<Component> {
        if let Ty::Numeric(component, _) = self { Some(component) } else { None }
    }

    pub fn shape(self) -> Option<Shape> {
        if let Ty::Numeric(_, shape) = self { Some(shape) } else { None }
    }

    /// Whether it is a struct or an enum.
    pub fn is_declared(self) -> bool {
        matches!(self, Ty::Record(_) | Ty::Numeric(Component { enumeration: Some(_), .. }, _))
    }

    /// The same shape with another component.
    pub fn with_component(self, component: Component) -> Ty {
        self.shape().map_or(self, |shape| Ty::Numeric(component, shape))
    }
}

impl Tables {
    pub fn array(&self, element: Ty, length: Option<u32>) -> Ty {
        match element {
            Ty::Error => Ty::Error,
            _ => Ty::Array(self.arrays.intern(Array { element, length, patch: None })),
        }
    }

    pub fn as_array(&self, ty: Ty) -> Option<Array> {
        if let Ty::Array(id) = ty { Some(self.arrays[id]) } else { None }
    }

    pub fn as_record(&self, ty: Ty) -> Option<&Record> {
        if let Ty::Record(id) = ty { Some(&self.records[id]) } else { None }
    }

    pub fn scope_of(&self, ty: Ty) -> Option<Scope> {
        let of_enum = || Some(self.enumerations[ty.component()?.enumeration?].scope);
        self.as_record(ty).map(|record| record.scope).or_else(of_enum)
    }

    /// An instance may have been made from a struct before and after that was complete.
    pub fn is_same(&self, a: Ty, b: Ty) -> bool {
        let records = self.as_record(a).zip(self.as_record(b));
        a == b
            || records.is_some_and(|(a, b)| {
                let may_differ = a.scope.instance.is_some() || a.is_complete != b.is_complete;
                may_differ && a.scope.key == b.scope.key
            })
    }

    /// The fields that lead from a struct to a base of it, or to itself.
    pub fn way_to_base(&self, from: Ty, base: Ty) -> Option<Vec<u32>> {
        if self.is_same(from, base) {
            return Some(Vec::new());
        }
        (0..).zip(self.as_record(from)?.bases()).find_map(|(index, direct)| {
            Some([vec![index], self.way_to_base(direct, base)?].concat())
        })
    }

    /// Whether it is an array of resources with no size, which is passed as one handle.
    pub fn is_resource_table(&self, ty: Ty) -> bool {
        matches!(self.as_array(ty), Some(Array { element: Ty::Object(_), length: None, .. }))
    }

    pub fn as_object(&self, ty: Ty) -> Option<Object> {
        if let Ty::Object(id) = ty { Some(self.objects[id]) } else { None }
    }

    /// What is left after all array dimensions.
    pub fn innermost(&self, ty: Ty) -> Ty {
        self.as_array(ty).map_or(ty, |array| self.innermost(array.element))
    }

    /// Whether the type, or any element or field in it, passes `test`.
    pub fn contains(&self, ty: Ty, test: &impl Fn(Ty) -> bool) -> bool {
        test(ty)
            || match ty {
                Ty::Array(id) => self.contains(self.arrays[id].element, test),
                Ty::Record(id) => self.records[id].fields.iter().any(|f| self.contains(f.ty, test)),
                _ => false,
            }
    }

    pub fn contains_object(&self, ty: Ty) -> bool {
        self.contains(ty, &|ty| self.as_object(ty).is_some_and(|it| !it.is_pointer()))
    }

    pub fn is_unsized(&self, ty: Ty) -> bool {
        self.contains(ty, &|ty| self.as_array(ty).is_some_and(|array| array.length.is_none()))
    }

    /// The number of fields, elements, rows or components.
    pub fn part_count(&self, ty: Ty) -> u32 {
        match ty {
            Ty::Numeric(_, Shape::Vector(count) | Shape::Matrix(count, _)) => count.into(),
            Ty::Array(id) => self.arrays[id].length.unwrap_or(0),
            Ty::Record(id) => self.records[id].fields.len() as u32,
            _ => 0,
        }
    }

    pub fn part(&self, ty: Ty, index: u32) -> Ty {
        match ty {
            Ty::Numeric(component, Shape::Matrix(_, n)) => Ty::Numeric(component, Shape::Vector(n)),
            Ty::Numeric(component, _) => Ty::scalar(component),
            Ty::Array(id) => self.arrays[id].element,
            Ty::Record(id) => self.records[id].fields[index as usize].ty,
            _ => Ty::Error,
        }
    }

    /// The number of scalars and objects in a value.
    pub fn leaf_count(&self, ty: Ty) -> usize {
        match ty {
            Ty::Numeric(_, shape) => shape.count().into(),
            Ty::Array(id) => self
                .leaf_count(self.arrays[id].element)
                .saturating_mul(self.part_count(ty) as usize),
            Ty::Record(id) => self.records[id].leaves,
            _ => 1,
        }
    }

    /// The number of values that a list in braces gives it: as its leaves, but one for each
    /// bit-field.
    pub fn value_count(&self, ty: Ty) -> usize {
        match ty {
            Ty::Array(id) => self
                .value_count(self.arrays[id].element)
                .saturating_mul(self.part_count(ty) as usize),
            Ty::Record(id) => self.records[id].values,
            _ => self.leaf_count(ty),
        }
    }

    /// The size and alignment that `sizeof` goes by, in which each scalar is aligned to its size.
    pub fn natural_layout(&self, types: &Types, ty: Ty) -> Option<(u32, u32)> {
        match ty {
            Ty::Numeric(it, shape) => {
                Some((it.scalar.bytes() * u32::from(shape.count()), it.scalar.bytes()))
            }
            Ty::Array(id) => {
                let (size, alignment) = self.natural_layout(types, self.arrays[id].element)?;
                Some((size.checked_mul(self.arrays[id].length?)?, alignment))
            }
            Ty::Record(id) if self.records[id].is_complete => {
                let (end, alignment) =
                    self.records[id].fields.iter().try_fold((0u32, 1), |(end, most), field| {
                        let (size, alignment) = self.natural_layout(types, field.ty)?;
                        Some((
                            end.checked_next_multiple_of(alignment)?.checked_add(size)?,
                            most.max(alignment),
                        ))
                    })?;
                Some((end.checked_next_multiple_of(alignment)?, alignment))
            }
            _ => matches!(self.held_as(types, ty), Type::Reference(_) | Type::Scalar(Scalar::U64))
                .then_some((8, 8)),
        }
    }

    /// The type of the tree that holds values of `ty`. SPIR-V has matrices of floats only, so
    /// others are arrays of rows.
    #[inline]
    pub fn held_as(&self, types: &Types, ty: Ty) -> Type {
        match ty {
            Ty::Error => Type::Error,
            Ty::Void => Type::Void,
            Ty::String => Type::String,
            Ty::Numeric(Component { scalar, .. }, Shape::Matrix(rows @ 2.., columns @ 2..)) => {
                if scalar.is_float() {
                    return Type::Matrix(scalar, rows, columns);
                }
                types.array(Type::Vector(scalar, columns), Length::Fixed(rows.into()))
            }
            Ty::Numeric(component, shape) => Type::vector(component.scalar, shape.count()),
            Ty::Array(_) if self.is_resource_table(ty) => Type::UINT,
            Ty::Array(id) => {
                let Array { element, length, .. } = self.arrays[id];
                types.array(
                    self.held_as(types, element),
                    length.map_or(Length::Unsized, Length::Fixed),
                )
            }
            Ty::Record(id) => self.records[id].held_as,
            Ty::Object(id) => self.objects[id].held_as(),
        }
    }
}
