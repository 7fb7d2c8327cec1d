//! Derivatives, interpolation, and the other functions of fragment shaders.

use super::row::*;
use crate::spirv::GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset, InterpolateAtSample};
use crate::types::Precision::{High, Low};

const INPUT: Parameter = SHORT.passed(Passing::Interpolant);
const OFFSET: Parameter = numeric(Component::Row, Shape::Width(2));

const DERIVATIVE_CONTROL: Gate = Gate::desktop(450).or(&[
    ARB_derivative_control,
    NV_compute_shader_derivatives,
    KHR_compute_shader_derivatives,
]);
const INTERPOLATION: Family = gated(Gate::since(400, 320).or(&[
    ARB_gpu_shader5,
    NV_gpu_shader5,
    OES_shader_multisample_interpolation,
]))
.needs(capabilities![InterpolationFunction]);

const fn derivative(opcode: Op) -> Instruction {
    op(opcode).style(Style::AMD_HALF)
}

const fn interpolate(op: GlslStd450Op) -> Instruction {
    std450(op).pointer(0).style(Style::AMD_HALF)
}

builtins! {
    under gated(Gate::ALWAYS).only_in(Stages::DERIVATIVES).rule(Rule::Derivative) => {
        dFdx(GEN) -> GEN for FLOATS = derivative(Op::DPdx);
        dFdy(GEN) -> GEN for FLOATS = derivative(Op::DPdy);
        fwidth(GEN) -> GEN for FLOATS = derivative(Op::Fwidth);
    }
    under gated(DERIVATIVE_CONTROL.only_in(Stages::DERIVATIVES))
        .rule(Rule::Derivative)
        .needs(capabilities![DerivativeControl]) => {
        dFdxFine(GEN) -> GEN for FLOATS = derivative(Op::DPdxFine);
        dFdyFine(GEN) -> GEN for FLOATS = derivative(Op::DPdyFine);
        fwidthFine(GEN) -> GEN for FLOATS = derivative(Op::FwidthFine);
        dFdxCoarse(GEN) -> GEN for FLOATS = derivative(Op::DPdxCoarse);
        dFdyCoarse(GEN) -> GEN for FLOATS = derivative(Op::DPdyCoarse);
        fwidthCoarse(GEN) -> GEN for FLOATS = derivative(Op::FwidthCoarse);
    }
    under INTERPOLATION.only_in(Stages::FRAGMENT) => {
        interpolateAtCentroid(INPUT) -> GEN for FLOATS = interpolate(InterpolateAtCentroid);
        interpolateAtSample(INPUT, INT) -> GEN for FLOATS
            = interpolate(InterpolateAtSample), rule(Rule::PrecisionOf(1));
        interpolateAtOffset(INPUT, OFFSET) -> GEN for FLOATS
            = interpolate(InterpolateAtOffset), rule(Rule::PrecisionOf(1));
    }
    under extension(&[ARB_fragment_shader_interlock]).only_in(Stages::FRAGMENT) => {
        beginInvocationInterlockARB()
            = op(Op::BeginInvocationInterlockEXT), rule(Rule::BeginInterlock);
        endInvocationInterlockARB() = op(Op::EndInvocationInterlockEXT), rule(Rule::EndInterlock);
    }
    under extension(&[EXT_demote_to_helper_invocation]).only_in(Stages::FRAGMENT) => {
        helperInvocationEXT() -> BOOL = op(Op::IsHelperInvocationEXT).needs(&[
            Need::capability(crate::spirv::Capability::DemoteToHelperInvocation),
            Need::Extension("SPV_EXT_demote_to_helper_invocation"),
        ]);
    }
    under extension(&[EXT_shader_tile_image]).only_in(Stages::FRAGMENT) => {
        depthAttachmentReadEXT(INT) -> FLOAT = op(Op::DepthAttachmentReadEXT)
            .needs(capabilities![TileImageDepthReadAccessEXT]), optional(1), precision(High);
        stencilAttachmentReadEXT(INT) -> UINT = op(Op::StencilAttachmentReadEXT)
            .needs(capabilities![TileImageStencilReadAccessEXT]), optional(1), precision(Low);
    }
}
