//! The functions of AMD's extensions, but for those on images.

use super::row::*;
use crate::spirv::Op::*;
use crate::tree::intrinsic::GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
use crate::tree::intrinsic::InstructionSet::{AmdBallot, AmdGcn, AmdTrinary, AmdVertex};
use rspirv::spirv::SpvAmdGcnShaderOp::*;
use rspirv::spirv::SpvAmdShaderBallotOp::*;
use rspirv::spirv::SpvAmdShaderExplicitVertexParameterOp::*;
use rspirv::spirv::SpvAmdShaderTrinaryMinmaxOp::{self, *};

const TRINARY: Scalars = THIRTY_TWO_BITS.and(Scalars::of(&[F16, I16, U16]));
const GROUPED: Scalars = TRINARY.and(Scalars::of(&[F64, I64, U64]));
const INTERPOLATED: Scalars = THIRTY_TWO_BITS.and(HALF);

const fn extended(set: InstructionSet, number: u16) -> Instruction {
    Instruction::numbered(set, [number; 4])
}

const fn trinary([float, signed, unsigned]: [SpvAmdShaderTrinaryMinmaxOp; 3]) -> Instruction {
    Instruction::numbered(AmdTrinary, [float as u16, signed as u16, unsigned as u16, 0])
}

const fn grouped(float: Op, signed: Op, unsigned: Op) -> Instruction {
    by_type(float, signed, unsigned).style(Style::BY_PART)
}

const ADD: Instruction = grouped(GroupFAdd, GroupIAdd, GroupIAdd);
const MIN: Instruction = grouped(GroupFMin, GroupSMin, GroupUMin);
const MAX: Instruction = grouped(GroupFMax, GroupSMax, GroupUMax);
const ADD_ACTIVE: Instruction =
    grouped(GroupFAddNonUniformAMD, GroupIAddNonUniformAMD, GroupIAddNonUniformAMD);
const MIN_ACTIVE: Instruction =
    grouped(GroupFMinNonUniformAMD, GroupSMinNonUniformAMD, GroupUMinNonUniformAMD);
const MAX_ACTIVE: Instruction =
    grouped(GroupFMaxNonUniformAMD, GroupSMaxNonUniformAMD, GroupUMaxNonUniformAMD);

const ACTIVE: &[Need] =
    &[Need::capability(crate::spirv::Capability::Groups), Need::Extension("SPV_AMD_shader_ballot")];

// As with glslang, importing one of these instruction sets stands for declaring its extension.
builtins! {
    under extension(&[AMD_shader_trinary_minmax]) => {
        min3(SHORT, SHORT, SHORT) -> SHORT for TRINARY = trinary([FMin3AMD, SMin3AMD, UMin3AMD]);
        max3(SHORT, SHORT, SHORT) -> SHORT for TRINARY = trinary([FMax3AMD, SMax3AMD, UMax3AMD]);
        mid3(SHORT, SHORT, SHORT) -> SHORT for TRINARY = trinary([FMid3AMD, SMid3AMD, UMid3AMD]);
    }
    under extension(&[AMD_gcn_shader]) => {
        cubeFaceIndexAMD(VEC3) -> FLOAT = extended(AmdGcn, CubeFaceIndexAMD as u16);
        cubeFaceCoordAMD(VEC3) -> VEC2 = extended(AmdGcn, CubeFaceCoordAMD as u16);
        timeAMD() -> scalar(U64) = extended(AmdGcn, TimeAMD as u16);
    }
    under extension(&[AMD_shader_explicit_vertex_parameter]).only_in(Stages::FRAGMENT) => {
        interpolateAtVertexAMD(SHORT.passed(Passing::Interpolant), constant(UINT)) -> SHORT
            for INTERPOLATED
            = extended(AmdVertex, InterpolateAtVertexAMD as u16).pointer(0).style(Style::AMD_HALF);
    }
    under extension(&[AMD_shader_ballot]) => {
        swizzleInvocationsAMD(SHORT, constant(UVEC4)) -> SHORT for THIRTY_TWO_BITS
            = extended(AmdBallot, SwizzleInvocationsAMD as u16);
        swizzleInvocationsMaskedAMD(SHORT, constant(vector(U32, 3))) -> SHORT for THIRTY_TWO_BITS
            = extended(AmdBallot, SwizzleInvocationsMaskedAMD as u16);
        writeInvocationAMD(SHORT, SHORT, UINT) -> SHORT for THIRTY_TWO_BITS
            = extended(AmdBallot, WriteInvocationAMD as u16);
        mbcntAMD(scalar(U64)) -> UINT = extended(AmdBallot, MbcntAMD as u16);
    }
    under extension(&[AMD_shader_ballot]).needs(capabilities![Groups]) => {
        addInvocationsAMD(SHORT) -> SHORT for GROUPED = ADD.group(Reduce);
        minInvocationsAMD(SHORT) -> SHORT for GROUPED = MIN.group(Reduce);
        maxInvocationsAMD(SHORT) -> SHORT for GROUPED = MAX.group(Reduce);
        addInvocationsInclusiveScanAMD(SHORT) -> SHORT for GROUPED = ADD.group(InclusiveScan);
        minInvocationsInclusiveScanAMD(SHORT) -> SHORT for GROUPED = MIN.group(InclusiveScan);
        maxInvocationsInclusiveScanAMD(SHORT) -> SHORT for GROUPED = MAX.group(InclusiveScan);
        addInvocationsExclusiveScanAMD(SHORT) -> SHORT for GROUPED = ADD.group(ExclusiveScan);
        minInvocationsExclusiveScanAMD(SHORT) -> SHORT for GROUPED = MIN.group(ExclusiveScan);
        maxInvocationsExclusiveScanAMD(SHORT) -> SHORT for GROUPED = MAX.group(ExclusiveScan);
    }
    under extension(&[AMD_shader_ballot]).needs(ACTIVE) => {
        addInvocationsNonUniformAMD(SHORT) -> SHORT for GROUPED = ADD_ACTIVE.group(Reduce);
        minInvocationsNonUniformAMD(SHORT) -> SHORT for GROUPED = MIN_ACTIVE.group(Reduce);
        maxInvocationsNonUniformAMD(SHORT) -> SHORT for GROUPED = MAX_ACTIVE.group(Reduce);
        addInvocationsInclusiveScanNonUniformAMD(SHORT) -> SHORT for GROUPED
            = ADD_ACTIVE.group(InclusiveScan);
        minInvocationsInclusiveScanNonUniformAMD(SHORT) -> SHORT for GROUPED
            = MIN_ACTIVE.group(InclusiveScan);
        maxInvocationsInclusiveScanNonUniformAMD(SHORT) -> SHORT for GROUPED
            = MAX_ACTIVE.group(InclusiveScan);
        addInvocationsExclusiveScanNonUniformAMD(SHORT) -> SHORT for GROUPED
            = ADD_ACTIVE.group(ExclusiveScan);
        minInvocationsExclusiveScanNonUniformAMD(SHORT) -> SHORT for GROUPED
            = MIN_ACTIVE.group(ExclusiveScan);
        maxInvocationsExclusiveScanNonUniformAMD(SHORT) -> SHORT for GROUPED
            = MAX_ACTIVE.group(ExclusiveScan);
    }
}
