//! Types and constants, the same for every source language.
//!
//! A [`Type`] is a small value. What does not fit in it is interned by content in [`Types`], so
//! equal declarations are equal in every unit.

pub mod arithmetic;
mod compound;
mod constant;
mod display;
mod image;
pub mod layout;
mod operation;
mod qualifiers;
mod scalar;

pub use compound::{Array, Block, Generic, GenericKind, Length, Member, SpirvType, Struct};
pub use constant::{Components, Constant, ConstantData, NamedConstant, Value};
pub use image::{Dim, Image, ImageKind};
pub use operation::{BinaryOp, Operation, Swizzle, UnaryOp};
pub use qualifiers::{Argument, Decoration, Flags, Precision, Qualifiers};
pub use scalar::Scalar;

use crate::base::{Id, Memo, Symbol, Symbols, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Stands where an error was reported; anything done with it is accepted in silence.
    Error,
    Void,
    /// A string literal, as `debugPrintfEXT` takes.
    String,
    /// The name of a function, as cooperative matrix operations take.
    Function,
    Scalar(Scalar),
    /// Two to four components.
    Vector(Scalar, u8),
    /// Columns, then rows.
    Matrix(Scalar, u8, u8),
    Image(Image),
    Sampler {
        shadow: bool,
    },
    Opaque(Opaque),
    Array(Id<Array>),
    Struct(Id<Struct>),
    /// A pointer to the `buffer_reference` block of this name. It is nominal, since such blocks
    /// can form cycles.
    Reference(Symbol),
    Generic(Id<Generic>),
}

/// Opaque types with no parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    AtomicCounter,
    AccelerationStructure,
    RayQuery,
    HitObjectNv,
    HitObject,
}

impl Type {
    pub const BOOL: Type = Type::Scalar(Scalar::Bool);
    pub const INT: Type = Type::Scalar(Scalar::I32);
    pub const UINT: Type = Type::Scalar(Scalar::U32);
    pub const FLOAT: Type = Type::Scalar(Scalar::F32);

    /// A scalar for width one, else a vector.
    pub const fn vector(scalar: Scalar, width: u8) -> Type {
        if width == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, width) }
    }

    /// The component of a scalar, vector or matrix. See also [`Types::component`].
    pub const fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// The width of a vector; one for a scalar.
    pub const fn width(self) -> Option<u8> {
        match self {
            Type::Scalar(_) => Some(1),
            Type::Vector(_, width) => Some(width),
            _ => None,
        }
    }

    pub const fn is_scalar(self) -> bool {
        matches!(self, Type::Scalar(_))
    }

    /// Whether a precision qualifier means anything for values of the type.
    pub const fn has_precision(self) -> bool {
        matches!(self.scalar(), Some(Scalar::I32 | Scalar::U32 | Scalar::F32))
    }

    pub const fn is_error(self) -> bool {
        matches!(self, Type::Error)
    }
}

/// The interned parts of types and constants.
#[derive(Default)]
pub struct Types {
    pub symbols: Symbols,
    pub arrays: Table<Array>,
    pub structs: Table<Struct>,
    pub generics: Table<Generic>,
    pub constants: Table<ConstantData>,
    defaults: Memo<Constant, Option<Components>>,
    depths: Memo<Constant, u32>,
}

impl Types {
    pub fn array(&self, element: Type, length: Length) -> Type {
        match element {
            Type::Error => Type::Error,
            _ => Type::Array(self.arrays.intern(Array { element, length })),
        }
    }

    pub fn as_array(&self, ty: Type) -> Option<Array> {
        if let Type::Array(id) = ty { Some(self.arrays[id]) } else { None }
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        if let Type::Struct(id) = ty { Some(&self.structs[id]) } else { None }
    }

    pub fn as_generic(&self, ty: Type) -> Option<&Generic> {
        if let Type::Generic(id) = ty { Some(&self.generics[id]) } else { None }
    }

    /// What is left after all array dimensions.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self.arrays[id].element;
        }
        ty
    }

    /// The component of any numeric type, cooperative types and long vectors included.
    #[inline]
    pub fn component(&self, ty: Type) -> Option<Scalar> {
        match ty {
            Type::Generic(id) => Some(&self.generics[id]).filter(|g| g.is_numeric())?.component,
            _ => ty.scalar(),
        }
    }

    /// The same shape with another component.
    #[inline]
    pub fn with_component(&self, ty: Type, scalar: Scalar) -> Type {
        match ty {
            Type::Scalar(_) => Type::Scalar(scalar),
            Type::Vector(_, width) => Type::Vector(scalar, width),
            Type::Matrix(_, columns, rows) => Type::Matrix(scalar, columns, rows),
            Type::Generic(id) => self.generic_with_component(id, scalar),
            _ => ty,
        }
    }

    #[cold]
    fn generic_with_component(&self, id: Id<Generic>, scalar: Scalar) -> Type {
        let generic = Generic { component: Some(scalar), ..self.generics[id].clone() };
        Type::Generic(self.generics.intern(generic))
    }

    /// Whether they are cooperative matrices of different uses.
    pub fn changes_use(&self, from: Type, to: Type) -> bool {
        let use_of = |ty| self.as_generic(ty).filter(|it| it.is_matrix())?.arguments.get(3);
        use_of(from) != use_of(to)
    }

    /// What indexing gives.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Vector(scalar, _) => Some(Type::Scalar(scalar)),
            Type::Matrix(scalar, _, rows) => Some(Type::Vector(scalar, rows)),
            Type::Array(id) => Some(self.arrays[id].element),
            Type::Generic(_) => self.component(ty).map(Type::Scalar),
            _ => None,
        }
    }

    /// The number of components, columns or elements, where the source fixes it or a
    /// specialization constant decides it.
    pub fn length(&self, ty: Type) -> Length {
        match ty {
            Type::Vector(_, count) | Type::Matrix(_, count, _) => Length::Fixed(count.into()),
            Type::Array(id) => self.arrays[id].length,
            Type::Generic(id) if self.generics[id].is_vector() => {
                self.length_from(self.generics[id].arguments[0])
            }
            _ => Length::Unsized,
        }
    }

    /// The number of direct parts: members, or the default length.
    pub fn part_count(&self, ty: Type) -> u32 {
        match ty {
            Type::Struct(id) => self.structs[id].members.len() as u32,
            _ => self.length(ty).default_value().unwrap_or(0),
        }
    }

    /// The type of one member, element, column or component.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Struct(id) => self.structs[id].members[index as usize].ty,
            _ => self.element(ty).unwrap_or(Type::Error),
        }
    }

    /// How many scalars a constant of this type holds. A cooperative matrix holds one for all.
    pub fn flat_len(&self, ty: Type) -> usize {
        match ty {
            Type::Vector(_, width) => width.into(),
            Type::Matrix(_, columns, rows) => (columns * rows).into(),
            Type::Struct(id) => (self.structs[id].members.iter())
                .fold(0, |sum, member| self.flat_len(member.ty).saturating_add(sum)),
            Type::Array(id) => {
                self.flat_len(self.arrays[id].element).saturating_mul(self.part_count(ty) as usize)
            }
            Type::Generic(_) => self.part_count(ty).max(1) as usize,
            _ => 1,
        }
    }

    /// The elements in all dimensions of an array; one for anything else.
    pub fn element_count(&self, ty: Type) -> u32 {
        self.as_array(ty).map_or(1, |array| {
            self.element_count(array.element).saturating_mul(self.part_count(ty).max(1))
        })
    }

    /// How many locations an input or output takes.
    pub fn locations(&self, ty: Type) -> u32 {
        let column =
            |scalar: Scalar, width: u8| if scalar.bits() == 64 && width > 2 { 2 } else { 1 };
        self.sum_over(ty, &|leaf| match leaf {
            Type::Vector(scalar, width) => column(scalar, width),
            Type::Matrix(scalar, columns, rows) => u32::from(columns) * column(scalar, rows),
            _ => 1,
        })
    }

    /// How many locations a uniform of OpenGL's default block takes.
    pub fn uniform_locations(&self, ty: Type) -> u32 {
        self.sum_over(ty, &|_| 1)
    }

    fn sum_over(&self, ty: Type, leaf: &impl Fn(Type) -> u32) -> u32 {
        let each = match self.innermost(ty) {
            Type::Struct(id) => self.structs[id]
                .members
                .iter()
                .fold(0, |sum, member| self.sum_over(member.ty, leaf).saturating_add(sum)),
            inner => leaf(inner),
        };
        each.saturating_mul(self.element_count(ty))
    }

    /// Whether the type, or any element or member in it, passes `test`.
    #[inline]
    pub fn contains(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        test(ty) || matches!(ty, Type::Array(_) | Type::Struct(_)) && self.has_part(ty, test)
    }

    #[inline(never)]
    fn has_part(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        match ty {
            Type::Array(id) => self.contains(self.arrays[id].element, test),
            Type::Struct(id) => self.structs[id].members.iter().any(|m| self.contains(m.ty, test)),
            _ => false,
        }
    }

    /// Whether values of the type are handles that cannot be copied or computed with.
    #[inline]
    pub fn is_opaque(&self, ty: Type) -> bool {
        match ty {
            Type::Image(_) | Type::Sampler { .. } | Type::Opaque(_) => true,
            Type::Generic(id) => self.generics[id].kind == GenericKind::Tensor,
            _ => false,
        }
    }

    #[inline]
    pub fn contains_opaque(&self, ty: Type) -> bool {
        self.contains(ty, &|ty| self.is_opaque(ty))
    }

    #[inline]
    pub fn contains_unsized(&self, ty: Type) -> bool {
        self.contains(ty, &|ty| self.as_array(ty).is_some_and(|a| a.length == Length::Unsized))
    }
}
