//! Constants: values known now, and values that specialization decides.

use super::{BinaryOp, Length, Operation, Qualifiers, Scalar, Type, Types, arithmetic};
use crate::base::{Id, Symbol};
use smallvec::SmallVec;

pub type Constant = Id<ConstantData>;

/// The scalars of a value in source order, each as [`arithmetic`] holds it: a float as the bits of
/// the `f64` with its value, an integer extended by its own signedness, a `bool` as 0 or 1.
pub type Components = SmallVec<u64, 2>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstantData {
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Known(Components),
    /// All zeros, from `= {}`.
    Null,
    String(Symbol),
    /// A scalar that the pipeline may replace, with its default. It stands inside a
    /// [`Value::Named`] that has the `SpecId`.
    Specializable(u64),
    /// An operation on constants of which some are specializable.
    Computed(Operation, Box<[Constant]>),
    /// How many components of an NV cooperative matrix an invocation has, which the device decides.
    MatrixLength(Type),
    Named(Box<NamedConstant>),
}

/// A constant that has a name or decorations in the module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NamedConstant {
    pub name: Option<Symbol>,
    pub qualifiers: Qualifiers,
    pub value: Constant,
}

impl Types {
    pub fn constant(&self, ty: Type, value: Value) -> Constant {
        self.constants.intern(ConstantData { ty, value })
    }

    pub fn known(&self, ty: Type, components: Components) -> Constant {
        self.constant(ty, Value::Known(components))
    }

    pub fn scalar_constant(&self, scalar: Scalar, bits: u64) -> Constant {
        self.known(Type::Scalar(scalar), SmallVec::from([bits]))
    }

    pub fn int(&self, value: i32) -> Constant {
        self.scalar_constant(Scalar::I32, i64::from(value) as u64)
    }

    pub fn uint(&self, value: u32) -> Constant {
        self.scalar_constant(Scalar::U32, value.into())
    }

    /// The components, unless specialization can change them.
    pub fn components(&self, constant: Constant) -> Option<&[u64]> {
        match &self.constants[constant].value {
            Value::Known(components) => Some(components),
            Value::Named(named) => self.components(named.value),
            _ => None,
        }
    }

    pub fn is_specialized(&self, constant: Constant) -> bool {
        match &self.constants[constant].value {
            Value::Specializable(_) | Value::Computed(..) | Value::MatrixLength(_) => true,
            Value::Named(named) => self.is_specialized(named.value),
            Value::Known(_) | Value::Null | Value::String(_) => false,
        }
    }

    /// The longest chain of operations that leads to the constant.
    pub fn depth(&self, constant: Constant) -> u32 {
        match &self.constants[constant].value {
            Value::Named(named) => self.depth(named.value) + 1,
            Value::Computed(_, operands) => *self.depths.get_or(constant, || {
                operands.iter().map(|&operand| self.depth(operand)).max().unwrap_or(0) + 1
            }),
            _ => 0,
        }
    }

    /// Whether it is an expression on specialization constants.
    pub fn is_computed(&self, constant: Constant) -> bool {
        match &self.constants[constant].value {
            Value::Named(named) => self.is_computed(named.value),
            value => matches!(value, Value::Computed(..) | Value::MatrixLength(_)),
        }
    }

    /// The components that the constant has if nothing is specialized.
    pub fn default_components(&self, constant: Constant) -> Option<Components> {
        let ConstantData { ty, value } = &self.constants[constant];
        match value {
            Value::Known(components) => Some(components.clone()),
            Value::Specializable(bits) => Some(SmallVec::from([*bits])),
            Value::Named(named) => self.default_components(named.value),
            Value::Computed(operation, operands) => self
                .defaults
                .get_or(constant, || {
                    let values: Vec<_> = operands
                        .iter()
                        .map(|&c| self.default_components(c))
                        .collect::<Option<_>>()?;
                    let types = operands.iter().map(|&operand| self.constants[operand].ty);
                    let operands: Vec<_> = types.zip(values.iter().map(|v| &v[..])).collect();
                    let mut result = arithmetic::fold(self, *operation, *ty, &operands)?;
                    // `OpSMod` gives a remainder the sign of the divisor.
                    if *operation == Operation::Binary(BinaryOp::Modulo) && ty.scalar()?.is_signed()
                    {
                        for (value, &divisor) in result.iter_mut().zip(values[1].iter().cycle()) {
                            if *value != 0 && (*value ^ divisor) >> 63 == 1 {
                                *value = value.wrapping_add(divisor);
                            }
                        }
                    }
                    Some(result)
                })
                .clone(),
            Value::Null | Value::String(_) | Value::MatrixLength(_) => None,
        }
    }

    /// The value of an integer scalar that specialization cannot change.
    pub fn integer_value(&self, constant: Constant) -> Option<i64> {
        let is_integer = matches!(self.constants[constant].ty, Type::Scalar(s) if s.is_integer());
        self.components(constant).filter(|_| is_integer).map(|bits| bits[0] as i64)
    }

    /// The length that an integer constant stands for.
    pub fn length_from(&self, constant: Constant) -> Length {
        let value = self.default_components(constant).map_or(1, |bits| bits[0] as u32);
        if self.is_specialized(constant) {
            Length::Specialized(constant, value)
        } else {
            Length::Fixed(value)
        }
    }
}
