//! The types of random programs.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

pub const SCALARS: [Scalar; 4] = [Scalar::Bool, Scalar::Int, Scalar::Uint, Scalar::Float];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// One component is a scalar.
    Vector(Scalar, usize),
    /// Square, of floats.
    Matrix(usize),
    Array(Box<Type>, usize),
    /// `S0`, `S1` and so on, with members `m0`, `m1` and so on.
    Struct(usize, Vec<Type>),
}

pub const BOOL: Type = Type::Vector(Scalar::Bool, 1);
pub const INT: Type = Type::Vector(Scalar::Int, 1);
pub const UINT: Type = Type::Vector(Scalar::Uint, 1);

impl Type {
    /// Mostly scalars and vectors, and never so large that a value is tedious to write.
    pub fn random(random: &mut Rng, structs: &[Type]) -> Type {
        let ty = match random.u8(0..16) {
            0 => Type::Matrix(random.usize(2..=3)),
            1..=2 => {
                let element = Type::random(random, structs);
                // glslc folds some constructors of one matrix, such as `mat2[1](m)`, to garbage.
                let shortest = if matches!(element, Type::Vector(..)) { 1 } else { 2 };
                Type::Array(Box::new(element), random.usize(shortest..=4))
            }
            3..=4 if !structs.is_empty() => pick(random, structs).clone(),
            5..=9 => Type::Vector(*pick(random, &SCALARS), random.usize(2..=4)),
            _ => Type::Vector(*pick(random, &SCALARS), 1),
        };
        if ty.leaves("").len() > 12 { Type::random(random, structs) } else { ty }
    }

    /// The elements, columns or members; none for a scalar or vector.
    pub fn parts(&self) -> Vec<Type> {
        match self {
            Type::Vector(..) => Vec::new(),
            Type::Matrix(size) => vec![Type::Vector(Scalar::Float, *size); *size],
            Type::Array(element, length) => vec![(**element).clone(); *length],
            Type::Struct(_, members) => members.clone(),
        }
    }

    /// The text that selects part `index` of a value.
    pub fn selector(&self, index: usize) -> String {
        match self {
            Type::Struct(..) => format!(".m{index}"),
            _ => format!("[{index}]"),
        }
    }

    /// Whether some part of a value, or a swizzle of one, has the type `wanted`.
    pub fn reaches(&self, wanted: &Type) -> bool {
        match (self, wanted) {
            (Type::Vector(a, have), Type::Vector(b, want)) => a == b && have >= want,
            _ => self == wanted || self.parts().iter().any(|part| part.reaches(wanted)),
        }
    }

    /// Every scalar in the value `name`.
    pub fn leaves(&self, name: &str) -> Vec<(Scalar, String)> {
        match *self {
            Type::Vector(scalar, 1) => vec![(scalar, name.to_owned())],
            Type::Vector(scalar, size) => {
                (0..size).map(|i| (scalar, format!("{name}[{i}]"))).collect()
            }
            _ => {
                let parts = self.parts().into_iter().enumerate();
                parts
                    .flat_map(|(i, part)| part.leaves(&format!("{name}{}", self.selector(i))))
                    .collect()
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Vector(scalar, 1) => {
                f.write_str(["bool", "int", "uint", "float"][*scalar as usize])
            }
            Type::Vector(scalar, size) => {
                write!(f, "{}vec{size}", ["b", "i", "u", ""][*scalar as usize])
            }
            Type::Matrix(size) => write!(f, "mat{size}"),
            Type::Struct(index, _) => write!(f, "S{index}"),
            // The outermost length is written first.
            Type::Array(element, length) => {
                let element = element.to_string();
                let (base, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{base}[{length}]{inner}")
            }
        }
    }
}

/// One of `choices`, which is not empty.
pub fn pick<'a, T>(random: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[random.usize(..choices.len())]
}
