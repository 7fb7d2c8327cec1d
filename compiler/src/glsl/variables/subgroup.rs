//! The variables that tell an invocation where on the device it runs.

use super::*;
use crate::glsl::Extension::*;
use crate::spirv::BuiltIn as B;

/// An invocation may move to another subgroup or core while a ray is traced.
const MOVES: Traits = Traits::VOLATILE_IN_RAYS;

const fn basic(name: &'static str, builtin: B, stages: Stages) -> BuiltinVariable {
    input(name, UINT, builtin, stages)
        .gate(Gate::extension(&[KHR_shader_subgroup_basic]).with_spirv(3))
        .and(Traits::PRECISION_ON_DESKTOP)
        .needs(needs!(GroupNonUniform))
}

const fn mask(name: &'static str, builtin: B) -> BuiltinVariable {
    input(name, UVEC4, builtin, Stages::ALL)
        .gate(Gate::extension(&[KHR_shader_subgroup_ballot]).with_spirv(3))
        .and(Traits::PRECISION_ON_DESKTOP.union(MOVES))
        .needs(needs!(GroupNonUniform, GroupNonUniformBallot))
}

const fn ballot(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    input(name, ty, builtin, Stages::ALL)
        .with(&[ARB_shader_ballot])
        .and(MOVES)
        .needs(needs!(SubgroupBallotKHR))
}

const fn wide_mask(name: &'static str, builtin: B) -> BuiltinVariable {
    ballot(name, UVEC4, builtin).and(Traits::WIDE_MASK)
}

const fn processor(name: &'static str, builtin: B) -> BuiltinVariable {
    input(name, UINT, builtin, Stages::ALL)
        .with(&[NV_shader_sm_builtins])
        .and(Traits::PRECISION_ON_DESKTOP)
        .needs(needs!(ShaderSMBuiltinsNV))
}

const fn core(name: &'static str, builtin: B) -> BuiltinVariable {
    processor(name, builtin).with(&[ARM_shader_core_builtins]).needs(needs!(CoreBuiltinsARM))
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltinVariable] = &[
    basic("gl_NumSubgroups", B::NumSubgroups, Stages::WORKGROUP),
    basic("gl_SubgroupID", B::SubgroupId, Stages::WORKGROUP),
    basic("gl_SubgroupSize", B::SubgroupSize, Stages::ALL).precision(Precision::Medium).and(MOVES),
    basic("gl_SubgroupInvocationID", B::SubgroupLocalInvocationId, Stages::ALL).precision(Precision::Medium).and(MOVES),
    mask("gl_SubgroupEqMask", B::SubgroupEqMask),
    mask("gl_SubgroupGeMask", B::SubgroupGeMask),
    mask("gl_SubgroupGtMask", B::SubgroupGtMask),
    mask("gl_SubgroupLeMask", B::SubgroupLeMask),
    mask("gl_SubgroupLtMask", B::SubgroupLtMask),

    ballot("gl_SubGroupSizeARB", UINT, B::SubgroupSize),
    ballot("gl_SubGroupInvocationARB", UINT, B::SubgroupLocalInvocationId),
    ballot("gl_SIMDGroupSizeAMD", UINT, B::SubgroupSize).with(&[AMD_gcn_shader]).and(Traits::SIGNED),
    wide_mask("gl_SubGroupEqMaskARB", B::SubgroupEqMask),
    wide_mask("gl_SubGroupGeMaskARB", B::SubgroupGeMask),
    wide_mask("gl_SubGroupGtMaskARB", B::SubgroupGtMask),
    wide_mask("gl_SubGroupLeMaskARB", B::SubgroupLeMask),
    wide_mask("gl_SubGroupLtMaskARB", B::SubgroupLtMask),

    processor("gl_WarpsPerSMNV", B::WarpsPerSMNV),
    processor("gl_SMCountNV", B::SMCountNV),
    processor("gl_WarpIDNV", B::WarpIDNV).and(MOVES),
    processor("gl_SMIDNV", B::SMIDNV).and(MOVES),
    core("gl_CoreIDARM", B::CoreIDARM),
    core("gl_CoreCountARM", B::CoreCountARM),
    core("gl_CoreMaxIDARM", B::CoreMaxIDARM),
    core("gl_WarpIDARM", B::WarpIDARM),
    core("gl_WarpMaxIDARM", B::WarpMaxIDARM),
];
