//! The instructions that operators, formulas and methods are made of. Those that need more than an
//! opcode are GLSL's.

pub use crate::glsl::functions::instruction_of as glsl;

use crate::spirv::{GlslStd450Op as Std, Op};
use crate::tree::intrinsic::{
    Barrier, BarrierKind, Instruction, MemorySemantics as S, Output, Scope,
};

pub(super) const fn op(op: Op) -> Instruction {
    Instruction::core([op; 4])
}

pub(super) const fn std(op: Std) -> Instruction {
    Instruction::std450([op; 3])
}

pub const ABS: &Instruction = &Instruction::std450([Std::FAbs, Std::SAbs, Std::SAbs]);
pub const ALL: &Instruction = &op(Op::All);
pub const ANY: &Instruction = &op(Op::Any);
pub const BITCAST: &Instruction = &op(Op::Bitcast);
pub const CLAMP: &Instruction = &Instruction::std450([Std::FClamp, Std::SClamp, Std::UClamp]);
pub const COS: &Instruction = &std(Std::Cos);
pub const CROSS: &Instruction = &std(Std::Cross);
pub const DETERMINANT: &Instruction = &std(Std::Determinant);
pub const DOT: &Instruction = &op(Op::Dot);
pub const EQUAL: &Instruction =
    &Instruction::core([Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual]);
pub const EXP2: &Instruction = &std(Std::Exp2);
pub const FREXP: &Instruction = &std(Std::FrexpStruct).output(Output::Pair);
pub const IS_INFINITE: &Instruction = &op(Op::IsInf);
pub const IS_NAN: &Instruction = &op(Op::IsNan);
pub const LOG2: &Instruction = &std(Std::Log2);
pub const MAX: &Instruction = &Instruction::std450([Std::FMax, Std::SMax, Std::UMax]);
pub const MIN: &Instruction = &Instruction::std450([Std::FMin, Std::SMin, Std::UMin]);
pub const MODF: &Instruction = &std(Std::ModfStruct).output(Output::Pair);
pub const NOT_EQUAL: &Instruction =
    &Instruction::core([Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual]);
pub const PACK_HALVES: &Instruction = &std(Std::PackHalf2x16);
pub const POW: &Instruction = &std(Std::Pow);
pub const REFRACT: &Instruction = &std(Std::Refract);
/// It has the sign of the dividend.
pub const REMAINDER: &Instruction = &Instruction::core([Op::FRem, Op::SRem, Op::UMod, Op::UMod]);
pub const SELECT: &Instruction = &op(Op::Select).order(&[2, 1, 0]);
pub const SIGN: &Instruction = &Instruction::std450([Std::FSign, Std::SSign, Std::SSign]);
pub const SIN: &Instruction = &std(Std::Sin);
pub const TRANSPOSE: &Instruction = &op(Op::Transpose);
pub const UNPACK_HALVES: &Instruction = &std(Std::UnpackHalf2x16);

/// What the invocations of a hull shader wait at before they compute the patch's constants.
pub const PATCH_BARRIER: Barrier =
    Barrier { kind: BarrierKind::Control, scope: Scope::Workgroup, semantics: S::empty() };

/// What the invocations of a group wait at when they share memory.
pub const GROUP_BARRIER: Barrier =
    Barrier { semantics: S::WORKGROUP_MEMORY.union(S::ACQUIRE_RELEASE), ..PATCH_BARRIER };

pub const BIT_COUNT: &Instruction = &op(Op::BitCount);
pub const BIT_REVERSE: &Instruction = &op(Op::BitReverse);
pub const HIGHEST_BIT: &Instruction =
    &Instruction::std450([Std::FindSMsb, Std::FindSMsb, Std::FindUMsb]);
pub const LOWEST_BIT: &Instruction = &std(Std::FindILsb);

pub const PRINTF: &Instruction = glsl("debugPrintfEXT");
pub const EMIT_VERTEX: &Instruction = glsl("EmitVertex");
pub const EMIT_STREAM_VERTEX: &Instruction = glsl("EmitStreamVertex");
pub const END_PRIMITIVE: &Instruction = glsl("EndPrimitive");
pub const BEGIN_INTERLOCK: &Instruction = glsl("beginInvocationInterlockARB");
pub const END_INTERLOCK: &Instruction = glsl("endInvocationInterlockARB");
pub const EMIT_MESH_TASKS: &Instruction = glsl("EmitMeshTasksEXT");
pub const SET_MESH_OUTPUTS: &Instruction = glsl("SetMeshOutputsEXT");

// Those of `SPV_KHR_ray_tracing`, and NVIDIA's.
pub const TRACE_RAY: [&Instruction; 2] = [glsl("traceRayEXT"), glsl("traceNV")];
pub const CALL_SHADER: [&Instruction; 2] = [glsl("executeCallableEXT"), glsl("executeCallableNV")];
pub const REPORT_HIT: &Instruction = glsl("reportIntersectionEXT");
pub const START_QUERY: &Instruction = glsl("rayQueryInitializeEXT");

pub const WAVE_ALL_EQUAL: &Instruction = glsl("subgroupAllEqual");
pub const WAVE_BALLOT: &Instruction = glsl("subgroupBallot");
pub const WAVE_BITS_BEFORE: &Instruction = glsl("subgroupBallotExclusiveBitCount");
pub const WAVE_PARTITION: &Instruction = glsl("subgroupPartitionNV");
pub const QUAD_SWAP_X: &Instruction = glsl("subgroupQuadSwapHorizontal");
pub const QUAD_SWAP_Y: &Instruction = glsl("subgroupQuadSwapVertical");
