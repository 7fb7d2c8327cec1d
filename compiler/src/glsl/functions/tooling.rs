//! Functions for debugging, timing, and hints to the driver's optimiser.

use super::row::*;
use crate::types::Precision::High;
use crate::types::Type;

const FORMAT: Parameter = is(Type::String);
const PRINTF: Instruction = Instruction::numbered(InstructionSet::DebugPrintf, [1; 4])
    .style(Style::FULL_PRECISION)
    .needs(&[Need::Extension("SPV_KHR_non_semantic_info")]);
const CLOCK: Instruction = op(Op::ReadClockKHR).needs(capabilities![ShaderClockKHR]);

builtins! {
    under extension(&[EXT_debug_printf]) => {
        debugPrintfEXT(FORMAT, ANY) = PRINTF, variadic(), rule(Rule::Format);
    }
    under extension(&[EXT_abort]) => {
        abortEXT(FORMAT, ANY) = Intrinsic::Abort, optional(1), variadic(), rule(Rule::Format);
    }
    under extension(&[ARB_shader_clock]) => {
        clock2x32ARB() -> UVEC2 = CLOCK.scope(Scope::Subgroup), precision(High);
        clockARB() -> scalar(U64) = CLOCK.scope(Scope::Subgroup);
    }
    under extension(&[EXT_shader_realtime_clock]) => {
        clockRealtime2x32EXT() -> UVEC2 = CLOCK.scope(Scope::Device), precision(High);
        clockRealtimeEXT() -> scalar(U64) = CLOCK.scope(Scope::Device);
    }
    under extension(&[EXT_expect_assume]).needs(capabilities![ExpectAssumeKHR]) => {
        assumeEXT(BOOL) = op(Op::AssumeTrueKHR);
        expectEXT(GEN, GEN) -> GEN for BITS = op(Op::ExpectKHR);
    }
}
