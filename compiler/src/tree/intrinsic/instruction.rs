//! The description of a built-in operation that is one SPIR-V instruction.

use super::{GroupOperation, Scope};
use crate::spirv::{DecorationKind, GlslStd450Op, Need, Op, Opcode};
use crate::types::Scalar;

/// The operands are `scope`, `operation`, the arguments and `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub set: InstructionSet,
    /// For a first argument of floats, signed integers, unsigned integers and booleans.
    opcodes: [Opcode; 4],
    pub scope: Option<Scope>,
    pub operation: Option<GroupOperation>,
    pub last: Option<Word>,
    /// The arguments that come first, in this order. The others follow, but for outputs.
    pub order: &'static [u8],
    /// A bit for each argument that is passed by its address, as ray queries, hit objects and
    /// globals flagged `BY_REFERENCE` always are.
    pub pointers: u8,
    /// A constant argument that becomes a literal.
    pub literal: Option<u8>,
    pub output: Output,
    pub style: Style,
    pub needs: &'static [Need],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Core,
    Std450,
    DebugPrintf,
    AmdBallot,
    AmdGcn,
    AmdTrinary,
    AmdVertex,
}

impl InstructionSet {
    /// The name under which a module imports it.
    pub fn import(self) -> Option<&'static str> {
        Some(match self {
            InstructionSet::Core => return None,
            InstructionSet::Std450 => "GLSL.std.450",
            InstructionSet::DebugPrintf => "NonSemantic.DebugPrintf",
            InstructionSet::AmdBallot => "SPV_AMD_shader_ballot",
            InstructionSet::AmdGcn => "SPV_AMD_gcn_shader",
            InstructionSet::AmdTrinary => "SPV_AMD_shader_trinary_minmax",
            InstructionSet::AmdVertex => "SPV_AMD_shader_explicit_vertex_parameter",
        })
    }
}

/// An operand that is the same in every call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Literal(u8),
    Uint(u8),
}

/// Where the result of the instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Returned,
    /// Into this argument.
    Stored(u8),
    /// It is a pair: the first member is returned, and the second goes into the last argument.
    Pair,
    /// It is a pair of a low and a high half, for the last argument and the one before it.
    Halves,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Style: u8 {
        /// Scalar arguments are widened to the shape of the result.
        const SPLAT = 1 << 0;
        /// There is one instruction for each component or column of the result.
        const BY_PART = 1 << 1;
        /// It is never relaxed, whatever the precision of its arguments and result.
        const FULL_PRECISION = 1 << 2;
        /// It ends the invocation.
        const TERMINATES = 1 << 3;
        /// A conversion that gives the largest normal value for what is out of range.
        const SATURATES = 1 << 4;
        /// It takes 16-bit floats only under AMD's extension.
        const AMD_HALF = 1 << 5;
        /// A conversion of a cooperative matrix that swaps its rows and columns.
        const TRANSPOSES = 1 << 6;
    }
}

impl Instruction {
    /// One number for each kind of component, in any set.
    pub const fn numbered(set: InstructionSet, [a, b, c, d]: [u16; 4]) -> Instruction {
        Instruction {
            set,
            opcodes: [Opcode(a), Opcode(b), Opcode(c), Opcode(d)],
            scope: None,
            operation: None,
            last: None,
            order: &[],
            pointers: 0,
            literal: None,
            output: Output::Returned,
            style: Style::empty(),
            needs: &[],
        }
    }

    pub const fn core([float, signed, unsigned, boolean]: [Op; 4]) -> Instruction {
        let numbers = [float as u16, signed as u16, unsigned as u16, boolean as u16];
        Instruction::numbered(InstructionSet::Core, numbers)
    }

    pub const fn std450([float, signed, unsigned]: [GlslStd450Op; 3]) -> Instruction {
        let numbers = [float as u16, signed as u16, unsigned as u16, unsigned as u16];
        Instruction::numbered(InstructionSet::Std450, numbers)
    }

    /// The opcode, or the number in an extended set, given the component of the first argument.
    #[inline]
    pub fn opcode(&self, component: Option<Scalar>) -> Opcode {
        self.opcodes[match component {
            Some(Scalar::Bool) => 3,
            Some(scalar) if scalar.is_signed() => 1,
            Some(scalar) if scalar.is_integer() => 2,
            _ => 0,
        }]
    }

    /// The decorations that the texture and the sampler of an argument must have.
    pub fn decorations(&self, argument: usize) -> [Option<DecorationKind>; 2] {
        use DecorationKind::*;
        match (self.opcode(None).known(), argument) {
            (Op::ImageSampleWeightedQCOM, 2) => [Some(WeightTextureQCOM), None],
            (Op::ImageBlockMatchWindowSADQCOM | Op::ImageBlockMatchWindowSSDQCOM, 0 | 2) => {
                [Some(BlockMatchTextureQCOM), Some(BlockMatchSamplerQCOM)]
            }
            (
                Op::ImageBlockMatchSADQCOM
                | Op::ImageBlockMatchSSDQCOM
                | Op::ImageBlockMatchGatherSADQCOM
                | Op::ImageBlockMatchGatherSSDQCOM,
                0 | 2,
            ) => [Some(BlockMatchTextureQCOM), None],
            _ => [None, None],
        }
    }

    /// Whether it names a payload by its location, as those of `SPV_NV_ray_tracing` do.
    #[inline]
    pub fn takes_location(&self) -> bool {
        [Op::TraceNV, Op::TraceMotionNV, Op::ExecuteCallableNV]
            .iter()
            .any(|&op| self.opcodes[0] == op)
    }

    /// Whether an argument of a call with `count` of them receives a result.
    #[inline]
    pub fn is_output(&self, argument: usize, count: usize) -> bool {
        match self.output {
            Output::Returned => false,
            Output::Stored(at) => argument == usize::from(at),
            Output::Pair => argument + 1 == count,
            Output::Halves => argument + 2 >= count,
        }
    }

    pub const fn scope(self, scope: Scope) -> Instruction {
        Instruction { scope: Some(scope), ..self }
    }

    /// An operation across the subgroup.
    pub const fn group(self, operation: GroupOperation) -> Instruction {
        Instruction { operation: Some(operation), ..self.scope(Scope::Subgroup) }
    }

    pub const fn last(self, word: Word) -> Instruction {
        Instruction { last: Some(word), ..self }
    }

    pub const fn order(self, order: &'static [u8]) -> Instruction {
        Instruction { order, ..self }
    }

    pub const fn pointer(self, argument: u8) -> Instruction {
        Instruction { pointers: self.pointers | 1 << argument, ..self }
    }

    pub const fn literal(self, argument: u8) -> Instruction {
        Instruction { literal: Some(argument), ..self }
    }

    pub const fn output(self, output: Output) -> Instruction {
        Instruction { output, ..self }
    }

    pub const fn stored(self, argument: u8) -> Instruction {
        self.output(Output::Stored(argument))
    }

    pub const fn style(self, style: Style) -> Instruction {
        Instruction { style: self.style.union(style), ..self }
    }

    pub const fn needs(self, needs: &'static [Need]) -> Instruction {
        Instruction { needs, ..self }
    }
}
