//! The functions of ray tracing pipelines.

use super::row::*;
use crate::options::Stage::{self, *};

pub const TRACING: Stages = Stages::of(&[RayGeneration, ClosestHit, Miss]);
const CALLING: Stages = TRACING.and(only(Callable));
const MICROMAPS: Stages = Stages::of(&[RayGeneration, Compute, Mesh]);

const CALLABLE: Parameter = INT.passed(Passing::Location(Payload::Callable));

pub const fn only(stage: Stage) -> Stages {
    Stages::of(&[stage])
}

builtins! {
    under extension(&[EXT_ray_tracing]).only_in(TRACING) => {
        traceRayEXT(SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD)
            = op(Op::TraceRayKHR);
    }
    under extension(&[EXT_ray_tracing]).only_in(CALLING) => {
        executeCallableEXT(UINT, CALLABLE) = op(Op::ExecuteCallableKHR);
    }
    under extension(&[EXT_ray_tracing]).only_in(only(Intersection)) => {
        reportIntersectionEXT(FLOAT, UINT) -> BOOL = op(Op::ReportIntersectionKHR);
    }
    under extension(&[NV_ray_tracing]).only_in(TRACING) => {
        traceNV(SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, constant(INT))
            = op(Op::TraceNV);
    }
    under extension(&[NV_ray_tracing]).only_in(CALLING) => {
        executeCallableNV(UINT, constant(INT)) = op(Op::ExecuteCallableNV);
    }
    under extension(&[NV_ray_tracing]).only_in(only(Intersection)) => {
        reportIntersectionNV(FLOAT, UINT) -> BOOL = op(Op::ReportIntersectionKHR);
    }
    under extension(&[NV_ray_tracing]).only_in(only(AnyHit)) => {
        ignoreIntersectionNV() = op(Op::IgnoreIntersectionNV);
        terminateRayNV() = op(Op::TerminateRayNV);
    }
    under extension(&[NV_ray_tracing_motion_blur])
        .only_in(TRACING)
        .needs(capabilities![RayTracingMotionBlurNV]) => {
        traceRayMotionNV(
            SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, PAYLOAD
        ) = op(Op::TraceRayMotionNV);
    }
    under extension(&[NV_displacement_micromap])
        .only_in(MICROMAPS)
        .needs(capabilities![DisplacementMicromapNV]) => {
        fetchMicroTriangleVertexPositionNV(SCENE, INT, INT, INT, vector(I32, 2)) -> VEC3
            = op(Op::FetchMicroTriangleVertexPositionNV);
        fetchMicroTriangleVertexBarycentricNV(SCENE, INT, INT, INT, vector(I32, 2)) -> VEC2
            = op(Op::FetchMicroTriangleVertexBarycentricNV);
    }
}
