//! Operations across a subgroup, and the older votes and ballots.

use super::row::*;
use crate::glsl::Extension;
use crate::spirv::Op::*;
use crate::tree::intrinsic::GroupOperation::*;
use crate::types::Precision::High;

const LANE: Parameter = UINT.passed(Passing::Uniform);
const CLUSTER: Parameter = UINT.passed(Passing::PowerOfTwo);

const ADD: Instruction = by_type(GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd);
const MUL: Instruction = by_type(GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul);
const MIN: Instruction = by_type(GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin);
const MAX: Instruction = by_type(GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax);
const AND: Instruction = logical(GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd);
const OR: Instruction = logical(GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr);
const XOR: Instruction = logical(GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor);
const BIT_COUNT: Instruction = op(GroupNonUniformBallotBitCount).style(Style::FULL_PRECISION);
const SWAP: Instruction = across(GroupNonUniformQuadSwap);

const fn logical(integer: Op, boolean: Op) -> Instruction {
    Instruction::core([integer, integer, integer, boolean])
}

const fn across(opcode: Op) -> Instruction {
    op(opcode).scope(Scope::Subgroup)
}

const fn subgroup(extension: &'static [Extension], needs: &'static [Need]) -> Family {
    gated(Gate::extension(extension).with_spirv(3)).needs(needs).rule(Rule::SubgroupTypes)
}

const VOTE: &[Need] = capabilities![SubgroupVoteKHR];

builtins! {
    under subgroup(&[KHR_shader_subgroup_basic], capabilities![GroupNonUniform]) => {
        subgroupElect() -> BOOL = across(GroupNonUniformElect);
    }
    under subgroup(
        &[KHR_shader_subgroup_vote],
        capabilities![GroupNonUniform, GroupNonUniformVote],
    ) => {
        subgroupAll(BOOL) -> BOOL = across(GroupNonUniformAll);
        subgroupAny(BOOL) -> BOOL = across(GroupNonUniformAny);
        subgroupAllEqual(GEN) -> BOOL for VALUES = across(GroupNonUniformAllEqual);
    }
    under subgroup(
        &[EXT_shader_quad_control],
        capabilities![GroupNonUniform, GroupNonUniformVote, QuadControlKHR],
    ) => {
        subgroupQuadAll(BOOL) -> BOOL = op(GroupNonUniformQuadAllKHR);
        subgroupQuadAny(BOOL) -> BOOL = op(GroupNonUniformQuadAnyKHR);
    }
    under subgroup(
        &[KHR_shader_subgroup_ballot],
        capabilities![GroupNonUniform, GroupNonUniformBallot],
    ) => {
        subgroupBroadcast(GEN, LANE) -> GEN for VALUES = across(GroupNonUniformBroadcast);
        subgroupBroadcastFirst(GEN) -> GEN for VALUES = across(GroupNonUniformBroadcastFirst);
        subgroupBallot(BOOL) -> UVEC4 = across(GroupNonUniformBallot), precision(High);
        subgroupInverseBallot(UVEC4) -> BOOL = across(GroupNonUniformInverseBallot);
        subgroupBallotBitExtract(UVEC4, UINT) -> BOOL = across(GroupNonUniformBallotBitExtract);
        subgroupBallotBitCount(UVEC4) -> UINT = BIT_COUNT.group(Reduce);
        subgroupBallotInclusiveBitCount(UVEC4) -> UINT = BIT_COUNT.group(InclusiveScan);
        subgroupBallotExclusiveBitCount(UVEC4) -> UINT = BIT_COUNT.group(ExclusiveScan);
        subgroupBallotFindLSB(UVEC4) -> UINT = across(GroupNonUniformBallotFindLSB);
        subgroupBallotFindMSB(UVEC4) -> UINT = across(GroupNonUniformBallotFindMSB);
    }
    under subgroup(
        &[KHR_shader_subgroup_shuffle],
        capabilities![GroupNonUniform, GroupNonUniformShuffle],
    ) => {
        subgroupShuffle(GEN, UINT) -> GEN for VALUES = across(GroupNonUniformShuffle);
        subgroupShuffleXor(GEN, UINT) -> GEN for VALUES = across(GroupNonUniformShuffleXor);
    }
    under subgroup(
        &[KHR_shader_subgroup_shuffle_relative],
        capabilities![GroupNonUniform, GroupNonUniformShuffleRelative],
    ) => {
        subgroupShuffleUp(GEN, UINT) -> GEN for VALUES = across(GroupNonUniformShuffleUp);
        subgroupShuffleDown(GEN, UINT) -> GEN for VALUES = across(GroupNonUniformShuffleDown);
    }
    under subgroup(&[KHR_shader_subgroup_rotate], capabilities![GroupNonUniformRotateKHR]) => {
        subgroupRotate(GEN, UINT) -> GEN for VALUES = across(GroupNonUniformRotateKHR);
        subgroupClusteredRotate(GEN, UINT, CLUSTER) -> GEN for VALUES
            = across(GroupNonUniformRotateKHR);
    }
    under subgroup(
        &[KHR_shader_subgroup_arithmetic],
        capabilities![GroupNonUniform, GroupNonUniformArithmetic],
    ) => {
        subgroupAdd(GEN) -> GEN for NUMBERS = ADD.group(Reduce);
        subgroupMul(GEN) -> GEN for NUMBERS = MUL.group(Reduce);
        subgroupMin(GEN) -> GEN for NUMBERS = MIN.group(Reduce);
        subgroupMax(GEN) -> GEN for NUMBERS = MAX.group(Reduce);
        subgroupAnd(GEN) -> GEN for BITS = AND.group(Reduce);
        subgroupOr(GEN) -> GEN for BITS = OR.group(Reduce);
        subgroupXor(GEN) -> GEN for BITS = XOR.group(Reduce);
        subgroupInclusiveAdd(GEN) -> GEN for NUMBERS = ADD.group(InclusiveScan);
        subgroupInclusiveMul(GEN) -> GEN for NUMBERS = MUL.group(InclusiveScan);
        subgroupInclusiveMin(GEN) -> GEN for NUMBERS = MIN.group(InclusiveScan);
        subgroupInclusiveMax(GEN) -> GEN for NUMBERS = MAX.group(InclusiveScan);
        subgroupInclusiveAnd(GEN) -> GEN for BITS = AND.group(InclusiveScan);
        subgroupInclusiveOr(GEN) -> GEN for BITS = OR.group(InclusiveScan);
        subgroupInclusiveXor(GEN) -> GEN for BITS = XOR.group(InclusiveScan);
        subgroupExclusiveAdd(GEN) -> GEN for NUMBERS = ADD.group(ExclusiveScan);
        subgroupExclusiveMul(GEN) -> GEN for NUMBERS = MUL.group(ExclusiveScan);
        subgroupExclusiveMin(GEN) -> GEN for NUMBERS = MIN.group(ExclusiveScan);
        subgroupExclusiveMax(GEN) -> GEN for NUMBERS = MAX.group(ExclusiveScan);
        subgroupExclusiveAnd(GEN) -> GEN for BITS = AND.group(ExclusiveScan);
        subgroupExclusiveOr(GEN) -> GEN for BITS = OR.group(ExclusiveScan);
        subgroupExclusiveXor(GEN) -> GEN for BITS = XOR.group(ExclusiveScan);
    }
    under subgroup(
        &[KHR_shader_subgroup_clustered],
        capabilities![GroupNonUniform, GroupNonUniformClustered],
    ) => {
        subgroupClusteredAdd(GEN, CLUSTER) -> GEN for NUMBERS = ADD.group(ClusteredReduce);
        subgroupClusteredMul(GEN, CLUSTER) -> GEN for NUMBERS = MUL.group(ClusteredReduce);
        subgroupClusteredMin(GEN, CLUSTER) -> GEN for NUMBERS = MIN.group(ClusteredReduce);
        subgroupClusteredMax(GEN, CLUSTER) -> GEN for NUMBERS = MAX.group(ClusteredReduce);
        subgroupClusteredAnd(GEN, CLUSTER) -> GEN for BITS = AND.group(ClusteredReduce);
        subgroupClusteredOr(GEN, CLUSTER) -> GEN for BITS = OR.group(ClusteredReduce);
        subgroupClusteredXor(GEN, CLUSTER) -> GEN for BITS = XOR.group(ClusteredReduce);
    }
    under subgroup(
        &[KHR_shader_subgroup_quad],
        capabilities![GroupNonUniform, GroupNonUniformQuad],
    ) => {
        subgroupQuadBroadcast(GEN, LANE) -> GEN for VALUES = across(GroupNonUniformQuadBroadcast);
        subgroupQuadSwapHorizontal(GEN) -> GEN for VALUES = SWAP.last(Word::Uint(0));
        subgroupQuadSwapVertical(GEN) -> GEN for VALUES = SWAP.last(Word::Uint(1));
        subgroupQuadSwapDiagonal(GEN) -> GEN for VALUES = SWAP.last(Word::Uint(2));
    }
    under subgroup(
        &[NV_shader_subgroup_partitioned],
        capabilities![GroupNonUniformPartitionedEXT],
    ) => {
        subgroupPartitionNV(GEN) -> UVEC4 for VALUES
            = op(GroupNonUniformPartitionEXT), precision(High);
        subgroupPartitionedAddNV(GEN, UVEC4) -> GEN for NUMBERS
            = ADD.group(PartitionedReduceEXT);
        subgroupPartitionedMulNV(GEN, UVEC4) -> GEN for NUMBERS
            = MUL.group(PartitionedReduceEXT);
        subgroupPartitionedMinNV(GEN, UVEC4) -> GEN for NUMBERS
            = MIN.group(PartitionedReduceEXT);
        subgroupPartitionedMaxNV(GEN, UVEC4) -> GEN for NUMBERS
            = MAX.group(PartitionedReduceEXT);
        subgroupPartitionedAndNV(GEN, UVEC4) -> GEN for BITS
            = AND.group(PartitionedReduceEXT);
        subgroupPartitionedOrNV(GEN, UVEC4) -> GEN for BITS
            = OR.group(PartitionedReduceEXT);
        subgroupPartitionedXorNV(GEN, UVEC4) -> GEN for BITS
            = XOR.group(PartitionedReduceEXT);
        subgroupPartitionedInclusiveAddNV(GEN, UVEC4) -> GEN for NUMBERS
            = ADD.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedInclusiveMulNV(GEN, UVEC4) -> GEN for NUMBERS
            = MUL.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedInclusiveMinNV(GEN, UVEC4) -> GEN for NUMBERS
            = MIN.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedInclusiveMaxNV(GEN, UVEC4) -> GEN for NUMBERS
            = MAX.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedInclusiveAndNV(GEN, UVEC4) -> GEN for BITS
            = AND.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedInclusiveOrNV(GEN, UVEC4) -> GEN for BITS
            = OR.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedInclusiveXorNV(GEN, UVEC4) -> GEN for BITS
            = XOR.group(PartitionedInclusiveScanEXT);
        subgroupPartitionedExclusiveAddNV(GEN, UVEC4) -> GEN for NUMBERS
            = ADD.group(PartitionedExclusiveScanEXT);
        subgroupPartitionedExclusiveMulNV(GEN, UVEC4) -> GEN for NUMBERS
            = MUL.group(PartitionedExclusiveScanEXT);
        subgroupPartitionedExclusiveMinNV(GEN, UVEC4) -> GEN for NUMBERS
            = MIN.group(PartitionedExclusiveScanEXT);
        subgroupPartitionedExclusiveMaxNV(GEN, UVEC4) -> GEN for NUMBERS
            = MAX.group(PartitionedExclusiveScanEXT);
        subgroupPartitionedExclusiveAndNV(GEN, UVEC4) -> GEN for BITS
            = AND.group(PartitionedExclusiveScanEXT);
        subgroupPartitionedExclusiveOrNV(GEN, UVEC4) -> GEN for BITS
            = OR.group(PartitionedExclusiveScanEXT);
        subgroupPartitionedExclusiveXorNV(GEN, UVEC4) -> GEN for BITS
            = XOR.group(PartitionedExclusiveScanEXT);
    }
    under gated(Gate::desktop(460)).needs(VOTE) => {
        anyInvocation(BOOL) -> BOOL = op(SubgroupAnyKHR);
        allInvocations(BOOL) -> BOOL = op(SubgroupAllKHR);
        allInvocationsEqual(BOOL) -> BOOL = op(SubgroupAllEqualKHR);
    }
    under extension(&[ARB_shader_group_vote]).needs(VOTE) => {
        anyInvocationARB(BOOL) -> BOOL = op(SubgroupAnyKHR);
        allInvocationsARB(BOOL) -> BOOL = op(SubgroupAllKHR);
        allInvocationsEqualARB(BOOL) -> BOOL = op(SubgroupAllEqualKHR);
    }
    under extension(&[NV_gpu_shader5]).needs(VOTE) => {
        anyThreadNV(BOOL) -> BOOL = op(SubgroupAnyKHR);
        allThreadsNV(BOOL) -> BOOL = op(SubgroupAllKHR);
        allThreadsEqualNV(BOOL) -> BOOL = op(SubgroupAllEqualKHR);
    }
    under extension(&[ARB_shader_ballot]).needs(capabilities![SubgroupBallotKHR]) => {
        ballotARB(BOOL) -> scalar(U64) = Intrinsic::Ballot64;
        readInvocationARB(SHORT, UINT) -> SHORT for THIRTY_TWO_BITS
            = op(SubgroupReadInvocationKHR).style(Style::BY_PART);
        readFirstInvocationARB(SHORT) -> SHORT for THIRTY_TWO_BITS
            = op(SubgroupFirstInvocationKHR).style(Style::BY_PART);
    }
}

/// What subgroup operations need for values with this component.
pub fn extended_type_gate(component: Scalar) -> Gate {
    Gate::extension(match component {
        I8 | U8 => &[EXT_shader_subgroup_extended_types_int8],
        I16 | U16 => &[EXT_shader_subgroup_extended_types_int16],
        I64 | U64 => &[EXT_shader_subgroup_extended_types_int64],
        F16 => &[EXT_shader_subgroup_extended_types_float16],
        _ => return Gate::ALWAYS,
    })
}
