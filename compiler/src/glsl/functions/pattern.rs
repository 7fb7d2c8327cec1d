//! The types of parameters and results, generic over one component type and one shape for each row.

use crate::spirv::StorageClass;
use crate::types::Scalar::{self, *};
use crate::types::{GenericKind, Opaque, Type};

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub pattern: Pattern,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Is(Type),
    Numeric(Component, Shape),
    /// Of scalars or vectors: their component and width, then the length.
    Array(Scalar, u8, u8),
    /// Any array of scalars or vectors.
    AnyArray,
    /// Any type of this kind.
    Kind(GenericKind),
    /// For a result, the type of this argument.
    Like(u8),
    /// `atomic_uint`, or what the relaxed rules make of it.
    Counter,
    /// The row's rule or image decides.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// The row's component, one of its [`Scalars`].
    Row,
    Fixed(Scalar),
    /// The integers as wide as the row's component.
    Signed,
    Unsigned,
    /// The row's integer, in at least 32 bits.
    Widened,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// The row's shape, which the first argument with this pattern chooses from a set.
    Row(Shapes),
    /// One for a scalar, over four for a long vector.
    Width(u8),
    /// A vector of any width, whatever the other arguments are.
    AnyVector,
    Transposed,
    /// The matrix with the first argument as a column and the second as a row.
    Outer,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Shapes: u8 {
        const SCALAR = 1 << 0;
        const VECTOR = 1 << 1;
        const LONG_VECTOR = 1 << 2;
        const COOPERATIVE_VECTOR = 1 << 3;
        const SQUARE = 1 << 4;
        const OBLONG = 1 << 5;
    }
}

/// What an argument must be besides its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Constant,
    /// A constant that specialization cannot change.
    Known,
    /// Constant until SPIR-V 1.5.
    Uniform,
    PowerOfTwo,
    /// A constant `bool`, which SPIR-V takes as an integer.
    Flag,
    Out,
    InOut,
    /// A shader input, or a part of one.
    Interpolant,
    /// A place in a buffer or in shared memory.
    Memory,
    /// The location of a variable, which takes the argument's place.
    Location(Payload),
}

/// The variables that calls name by their location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    Ray,
    Callable,
    HitObject,
}

impl Payload {
    pub fn storage(self) -> [StorageClass; 2] {
        use StorageClass::*;
        match self {
            Payload::Ray => [RayPayloadKHR, IncomingRayPayloadKHR],
            Payload::Callable => [CallableDataKHR, IncomingCallableDataKHR],
            Payload::HitObject => [HitObjectAttributeEXT, HitObjectAttributeNV],
        }
    }

    pub fn qualifier(self) -> &'static str {
        ["rayPayloadEXT", "callableDataEXT", "hitObjectAttributeEXT"][self as usize]
    }
}

/// A set of component types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalars(u32);

impl Scalars {
    pub const fn of(scalars: &[Scalar]) -> Scalars {
        match scalars {
            [] => Scalars(0),
            [first, rest @ ..] => Scalars(1 << *first as u32).and(Scalars::of(rest)),
        }
    }

    pub const fn and(self, other: Scalars) -> Scalars {
        Scalars(self.0 | other.0)
    }

    pub fn contains(self, scalar: Scalar) -> bool {
        self.0 >> scalar as u32 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Scalar> {
        Scalar::all().filter(move |&scalar| self.contains(scalar))
    }
}

pub const HALF: Scalars = Scalars::of(&[F16]);
pub const SINGLE: Scalars = Scalars::of(&[F32]);
pub const UP_TO_SINGLE: Scalars = HALF.and(SINGLE);
pub const FLOATS: Scalars = Scalars::of(&[F16, F32, F64]);
pub const SIGNED: Scalars = Scalars::of(&[I8, I16, I32, I64]);
pub const INTEGERS: Scalars = SIGNED.and(Scalars::of(&[U8, U16, U32, U64]));
pub const WORDS: Scalars = Scalars::of(&[I32, U32]);
pub const THIRTY_TWO_BITS: Scalars = WORDS.and(SINGLE);
pub const NUMBERS: Scalars = FLOATS.and(INTEGERS);
pub const BITS: Scalars = INTEGERS.and(Scalars::of(&[Bool]));
pub const VALUES: Scalars = NUMBERS.and(BITS);

impl Parameter {
    pub const fn new(pattern: Pattern) -> Parameter {
        Parameter { pattern, passing: Passing::Value }
    }

    pub const fn passed(self, passing: Passing) -> Parameter {
        Parameter { passing, ..self }
    }

    /// The same shape with another component.
    pub const fn with(self, component: Component) -> Parameter {
        match self.pattern {
            Pattern::Numeric(_, shape) => numeric(component, shape),
            _ => self,
        }
    }
}

pub const fn is(ty: Type) -> Parameter {
    Parameter::new(Pattern::Is(ty))
}

pub const fn numeric(component: Component, shape: Shape) -> Parameter {
    Parameter::new(Pattern::Numeric(component, shape))
}

/// The row's component, in one of these shapes.
pub const fn generic(shapes: Shapes) -> Parameter {
    numeric(Component::Row, Shape::Row(shapes))
}

/// A scalar or vector of any width, with this component.
pub const fn each(scalar: Scalar) -> Parameter {
    GEN.with(Component::Fixed(scalar))
}

pub const fn vector(scalar: Scalar, width: u8) -> Parameter {
    match width {
        ..=4 => is(Type::vector(scalar, width)),
        _ => numeric(Component::Fixed(scalar), Shape::Width(width)),
    }
}

pub const fn scalar(scalar: Scalar) -> Parameter {
    vector(scalar, 1)
}

pub const fn array(scalar: Scalar, width: u8, length: u8) -> Parameter {
    Parameter::new(Pattern::Array(scalar, width, length))
}

pub const fn kind(kind: GenericKind) -> Parameter {
    Parameter::new(Pattern::Kind(kind))
}

pub const fn like(argument: u8) -> Parameter {
    Parameter::new(Pattern::Like(argument))
}

pub const fn out(parameter: Parameter) -> Parameter {
    parameter.passed(Passing::Out)
}

pub const fn constant(parameter: Parameter) -> Parameter {
    parameter.passed(Passing::Constant)
}

pub const VECTORS: Shapes = Shapes::VECTOR.union(Shapes::LONG_VECTOR);

/// The specification's `genType`.
pub const GEN: Parameter = generic(VECTORS.union(Shapes::SCALAR));
pub const VEC: Parameter = generic(VECTORS);
/// For the functions that long vectors do not have.
pub const SHORT: Parameter = generic(Shapes::VECTOR.union(Shapes::SCALAR));
/// The row's component itself.
pub const T: Parameter = numeric(Component::Row, Shape::Width(1));

pub const ANY: Parameter = Parameter::new(Pattern::Any);
pub const VOID: Parameter = is(Type::Void);
pub const BOOL: Parameter = scalar(Bool);
pub const INT: Parameter = scalar(I32);
pub const UINT: Parameter = scalar(U32);
pub const FLOAT: Parameter = scalar(F32);
pub const VEC2: Parameter = vector(F32, 2);
pub const VEC3: Parameter = vector(F32, 3);
pub const VEC4: Parameter = vector(F32, 4);
pub const UVEC2: Parameter = vector(U32, 2);
pub const UVEC4: Parameter = vector(U32, 4);
pub const MAT4X3: Parameter = is(Type::Matrix(F32, 4, 3));
pub const SCENE: Parameter = is(Type::Opaque(Opaque::AccelerationStructure));
pub const QUERY: Parameter = is(Type::Opaque(Opaque::RayQuery));
pub const PAYLOAD: Parameter = INT.passed(Passing::Location(Payload::Ray));
