//! A row of the tables, and the notation in which they are written.

pub(super) use super::pattern::*;
pub(super) use crate::glsl::Extension::{self, *};
pub(super) use crate::glsl::{Gate, Stages};
pub(super) use crate::spirv::{GlslStd450Op, Need, Op, Opcode};
pub(super) use crate::tree::intrinsic::*;
pub(super) use crate::types::Scalar::{self, *};

use super::ImageForm;
use crate::types::Precision;

#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub gate: &'static Gate,
    /// What [`Component::Row`] may be.
    pub components: Scalars,
    pub parameters: &'static [Parameter],
    /// How many of the last parameters may be left out, and how often the last may be repeated.
    pub optional: u8,
    pub repeats: u8,
    pub result: Pattern,
    /// That of the result, unless it is that of the arguments.
    pub precision: Option<Precision>,
    pub action: Action,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Instruction(Instruction),
    /// The parameters after the first follow from the type of the image.
    Image(ImageForm),
    Other(Intrinsic),
}

/// What typing checks or completes that the parameters do not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    None,
    /// The first argument may be a small or a 64-bit type only under that type's extension.
    SubgroupTypes,
    /// The result has the precision of this many leading arguments.
    PrecisionOf(u8),
    BeginInterlock,
    EndInterlock,
    /// SPIR-V has no derivatives of doubles.
    Derivative,
    TaskPayload,
    DecorateTextures,
    Format,
    SaturatedConvert,
    MatrixMultiply,
    MatrixReduce,
    MatrixPerElement,
    MatrixTranspose {
        may_give_a: bool,
    },
    VectorMultiply,
    VectorOuterProduct,
    /// Between arrays of as many bits.
    ArrayCast,
    SubArray,
    /// Between an array and each invocation's part of a matrix.
    MatrixSlice,
    CreateTensorLayout,
    CreateTensorView,
    /// This many arguments for each dimension of the first.
    PerDimension(u8),
    TensorAccess,
    TensorSize,
}

/// What the rows of one block of a table have in common.
pub(super) struct Family {
    pub gate: Gate,
    /// For the instructions that have no needs of their own.
    pub needs: &'static [Need],
    pub rule: Rule,
}

pub(super) const fn gated(gate: Gate) -> Family {
    Family { gate, needs: &[], rule: Rule::None }
}

pub(super) const fn extension(any_of: &'static [Extension]) -> Family {
    gated(Gate::extension(any_of))
}

impl Family {
    pub const fn only_in(self, stages: Stages) -> Family {
        Family { gate: self.gate.only_in(stages), ..self }
    }

    pub const fn needs(self, needs: &'static [Need]) -> Family {
        Family { needs, ..self }
    }

    pub const fn rule(self, rule: Rule) -> Family {
        Family { rule, ..self }
    }
}

impl Builtin {
    pub(super) const fn new(
        name: &'static str,
        gate: &'static Gate,
        parameters: &'static [Parameter],
        action: Action,
    ) -> Builtin {
        Builtin {
            name,
            gate,
            components: SINGLE,
            parameters,
            optional: 0,
            repeats: 0,
            result: VOID.pattern,
            precision: None,
            action,
            rule: Rule::None,
        }
    }

    pub(super) const fn result(self, result: Parameter) -> Builtin {
        Builtin { result: result.pattern, ..self }
    }

    pub(super) const fn components(self, components: Scalars) -> Builtin {
        Builtin { components, ..self }
    }

    pub(super) const fn optional(self, optional: u8) -> Builtin {
        Builtin { optional, ..self }
    }

    /// The last parameter stands for any number of arguments.
    pub(super) const fn variadic(self) -> Builtin {
        Builtin { optional: self.optional + 1, repeats: u8::MAX, ..self }
    }

    pub(super) const fn precision(self, precision: Precision) -> Builtin {
        Builtin { precision: Some(precision), ..self }
    }

    pub(super) const fn rule(self, rule: Rule) -> Builtin {
        Builtin { rule, ..self }
    }

    #[inline]
    pub fn takes(&self, arguments: usize) -> bool {
        let count = self.parameters.len();
        (count - usize::from(self.optional)..=count + usize::from(self.repeats))
            .contains(&arguments)
    }

    /// The parameter of an argument of a call that the row [`takes`](Builtin::takes).
    #[inline]
    pub fn parameter(&self, argument: usize) -> Parameter {
        self.parameters[argument.min(self.parameters.len() - 1)]
    }
}

impl Instruction {
    pub(super) const fn action(self, needs: &'static [Need]) -> Action {
        Action::Instruction(if self.needs.is_empty() { self.needs(needs) } else { self })
    }
}

impl Intrinsic {
    pub(super) const fn action(self, _: &[Need]) -> Action {
        Action::Other(self)
    }
}

impl ImageForm {
    pub(super) const fn action(self, _: &[Need]) -> Action {
        Action::Image(self)
    }
}

pub(super) const fn op(op: Op) -> Instruction {
    Instruction::core([op; 4])
}

/// For floats, signed integers, and unsigned integers.
pub(super) const fn by_type(float: Op, signed: Op, unsigned: Op) -> Instruction {
    Instruction::core([float, signed, unsigned, unsigned])
}

pub(super) const fn by_sign(signed: Op, unsigned: Op) -> Instruction {
    by_type(signed, signed, unsigned)
}

/// An instruction that is newer than [`Op`].
pub(super) const fn newer(opcode: Opcode) -> Instruction {
    Instruction::numbered(InstructionSet::Core, [opcode.0; 4])
}

pub(super) const fn std450(op: GlslStd450Op) -> Instruction {
    Instruction::std450([op; 3])
}

pub(super) const BITCAST: Instruction = op(Op::Bitcast).style(Style::FULL_PRECISION);

/// Capabilities by name.
macro_rules! capabilities {
    ($($name:ident),*) => { &[$(Need::capability($crate::spirv::Capability::$name)),*] };
}

/// Declares a table: blocks of rows under a [`Family`].
///
/// A row is `name(parameters) -> result for components = action, modifiers;`. The result is `void`
/// and the component is `float` unless they are given, and a modifier is a method of [`Builtin`].
macro_rules! builtins {
    ($(under $family:expr => {$(
        $name:ident($($parameter:expr),*) $(-> $result:ident $(($($of:expr),*))?)?
            $(for $components:ident)? = $action:expr $(, $modifier:ident($($value:expr),*))*;
    )*})*) => {
        pub(super) const ROWS: &[Builtin] = &[$($(
            Builtin::new(
                stringify!($name),
                &$family.gate,
                &[$($parameter),*],
                $action.action($family.needs),
            )
            .rule($family.rule)
            $(.result($result $(($($of),*))?))?
            $(.components($components))?
            $(.$modifier($($value),*))*,
        )*)*];
    };
}

pub(super) use {builtins, capabilities};
