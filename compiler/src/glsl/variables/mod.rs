//! The built-in variables, blocks and constants. A name has a row for each set of stages in which
//! it means something else.

mod blocks;
mod constants;
mod fragment;
mod ray_tracing;
mod subgroup;
mod vertex;
mod workgroup;

pub use blocks::{BLOCKS, BuiltinBlock};
pub use constants::{BuiltinConstant, ConstantValue};

use super::{Extension, Gate, Stages};
use crate::base::name_index::{NameIndex, name_index};
use crate::spirv::{BuiltIn, Need};
use crate::tree::IoArray;
use crate::types::{Precision, Scalar, Type};

#[derive(Clone, Copy, Debug)]
pub struct BuiltinVariable {
    pub name: &'static str,
    pub gate: Gate,
    /// The type of an element, if it is an array.
    pub ty: Type,
    pub array: Option<Size>,
    /// None for the outputs that stand for location 0.
    pub builtin: Option<BuiltIn>,
    /// In ESSL, and with [`Traits::PRECISION_ON_DESKTOP`] also in GLSL.
    pub precision: Precision,
    pub traits: Traits,
    pub needs: &'static [Need],
}

#[derive(Clone, Copy, Debug)]
pub enum Size {
    Fixed(u32),
    /// From a redeclaration, or from the indices used.
    Implicit,
    /// A bit for each sample that a pixel can have.
    SampleWords,
    Io(IoArray),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u16 {
        const OUTPUT = 1 << 0;
        const PATCH = 1 << 1;
        const PER_VIEW = 1 << 2;
        const PRECISION_ON_DESKTOP = 1 << 3;
        /// It can change during a call that traces a ray or reports a hit.
        const VOLATILE_IN_RAYS = 1 << 4;
        const VULKAN_ONLY = 1 << 5;
        const OPENGL_ONLY = 1 << 6;
        const REDECLARABLE = 1 << 7;
        /// The shader sees the transpose of the variable.
        const TRANSPOSED = 1 << 8;
        /// The shader sees the first two words of the variable as one integer.
        const WIDE_MASK = 1 << 9;
        /// Gone from the core profile since GLSL 4.20, and never in ESSL 3.
        const LEGACY = 1 << 10;
        /// The second source of blending.
        const SECONDARY = 1 << 11;
        /// A member that its block has only while its extension is on.
        const OPTIONAL = 1 << 12;
        /// The shader sees the `uint` variable as an `int`.
        const SIGNED = 1 << 13;
        /// It may be redeclared in this stage, but Vulkan lets no code of the stage use it.
        const UNUSABLE = 1 << 14;
    }
}

/// A constant list of capabilities and then, after a semicolon, an extension.
macro_rules! needs {
    ($($capability:ident),* $(; $extension:literal)?) => {
        const {
            use $crate::spirv::Need;
            &[
                $(Need::capability($crate::spirv::Capability::$capability),)*
                $(Need::Extension($extension))?
            ]
        }
    };
}
pub(super) use needs;

const FAMILIES: [&[BuiltinVariable]; 5] =
    [vertex::ROWS, fragment::ROWS, workgroup::ROWS, subgroup::ROWS, ray_tracing::ROWS];

const COUNT: usize = {
    let (mut count, mut family) = (0, 0);
    while family < FAMILIES.len() {
        count += FAMILIES[family].len();
        family += 1;
    }
    count
};

static ROWS: [&BuiltinVariable; COUNT] = {
    let (mut rows, mut at, mut family, mut row) = ([&FAMILIES[0][0]; COUNT], 0, 0, 0);
    while at < COUNT {
        if row == FAMILIES[family].len() {
            (family, row) = (family + 1, 0);
        }
        rows[at] = &FAMILIES[family][row];
        (at, row) = (at + 1, row + 1);
    }
    rows
};

static INDEX: NameIndex<512> = name_index!(ROWS);

/// Every built-in name, for "did you mean".
pub fn names() -> impl Iterator<Item = &'static str> {
    let in_blocks = BLOCKS.iter().flat_map(|block| match block.instance {
        "" => block.members.iter().map(|member| member.name).collect(),
        instance => vec![instance],
    });
    ROWS.iter().map(|row| row.name).chain(constants::names()).chain(in_blocks)
}

impl BuiltinVariable {
    pub fn named(name: &str) -> impl Iterator<Item = &'static BuiltinVariable> {
        INDEX.candidates(name).map(|row| ROWS[row]).filter(move |row| row.name == name)
    }

    /// The first name of the same built-in. A module may have only one variable for each.
    pub fn first_name(&self) -> &'static str {
        let is_same = |row: &BuiltinVariable| {
            row.builtin == self.builtin
                && row.gate.stages.overlaps(self.gate.stages)
                && row.ty == self.ty
                && row.is(Traits::OUTPUT) == self.is(Traits::OUTPUT)
        };
        self.builtin
            .and_then(|_| ROWS.iter().find(|row| is_same(row)))
            .map_or(self.name, |row| row.name)
    }

    pub fn is(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    const fn gate(self, gate: Gate) -> Self {
        Self { gate: gate.only_in(self.gate.stages), ..self }
    }

    const fn with(self, extensions: &'static [Extension]) -> Self {
        self.gate(Gate::extension(extensions))
    }

    const fn in_stages(self, stages: Stages) -> Self {
        Self { gate: self.gate.only_in(stages), ..self }
    }

    const fn array(self, size: Size) -> Self {
        Self { array: Some(size), ..self }
    }

    const fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    const fn and(self, traits: Traits) -> Self {
        Self { traits: self.traits.union(traits), ..self }
    }

    const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    const fn without_builtin(self) -> Self {
        Self { builtin: None, ..self }
    }
}

const fn input(name: &'static str, ty: Type, builtin: BuiltIn, stages: Stages) -> BuiltinVariable {
    let is_bool = matches!(ty, Type::Scalar(Scalar::Bool));
    BuiltinVariable {
        name,
        gate: Gate::ALWAYS.only_in(stages),
        ty,
        array: None,
        builtin: Some(builtin),
        precision: if is_bool { Precision::None } else { Precision::High },
        traits: Traits::empty(),
        needs: &[],
    }
}

const fn output(name: &'static str, ty: Type, builtin: BuiltIn, stages: Stages) -> BuiltinVariable {
    input(name, ty, builtin, stages).and(Traits::OUTPUT)
}

const BOOL: Type = Type::BOOL;
const INT: Type = Type::INT;
const UINT: Type = Type::UINT;
const FLOAT: Type = Type::FLOAT;
const IVEC2: Type = Type::Vector(Scalar::I32, 2);
const UVEC2: Type = Type::Vector(Scalar::U32, 2);
const UVEC3: Type = Type::Vector(Scalar::U32, 3);
const UVEC4: Type = Type::Vector(Scalar::U32, 4);
const VEC2: Type = Type::Vector(Scalar::F32, 2);
const VEC3: Type = Type::Vector(Scalar::F32, 3);
const VEC4: Type = Type::Vector(Scalar::F32, 4);
