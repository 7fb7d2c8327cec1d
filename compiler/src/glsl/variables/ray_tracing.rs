//! The variables of the ray tracing stages.

use super::*;
use crate::glsl::Extension::*;
use crate::options::Stage;
use crate::spirv::BuiltIn as B;

const INTERSECTION: Stages = Stages::of(&[Stage::Intersection]);
const HIT: Stages = Stages::of(&[Stage::AnyHit, Stage::ClosestHit]);
const OBJECT: Stages = HIT.and(INTERSECTION);
const RAY: Stages = OBJECT.and(Stages::of(&[Stage::Miss]));
const MAT4X3: Type = Type::Matrix(Scalar::F32, 4, 3);
const EITHER: &[Extension] = &[EXT_ray_tracing, NV_ray_tracing];

const fn ray(name: &'static str, ty: Type, builtin: B, stages: Stages) -> BuiltinVariable {
    input(name, ty, builtin, stages).with(&[EXT_ray_tracing])
}

const fn nv(name: &'static str, ty: Type, builtin: B, stages: Stages) -> BuiltinVariable {
    input(name, ty, builtin, stages).with(&[NV_ray_tracing])
}

const fn micromap(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    input(name, ty, builtin, HIT)
        .with(&[NV_displacement_micromap])
        .needs(needs!(RayTracingDisplacementMicromapNV))
}

const fn sphere(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    input(name, ty, builtin, HIT)
        .with(&[NV_linear_swept_spheres])
        .needs(needs!(RayTracingSpheresGeometryNV))
}

const fn swept(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    sphere(name, ty, builtin).needs(needs!(RayTracingLinearSweptSpheresGeometryNV))
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltinVariable] = &[
    input("gl_PrimitiveID", INT, B::PrimitiveId, OBJECT).with(EITHER),
    input("gl_InstanceID", INT, B::InstanceId, OBJECT).with(EITHER),

    ray("gl_LaunchIDEXT", UVEC3, B::LaunchIdKHR, Stages::RAY_TRACING),
    ray("gl_LaunchSizeEXT", UVEC3, B::LaunchSizeKHR, Stages::RAY_TRACING),
    ray("gl_InstanceCustomIndexEXT", INT, B::InstanceCustomIndexKHR, OBJECT),
    ray("gl_WorldRayOriginEXT", VEC3, B::WorldRayOriginKHR, RAY),
    ray("gl_WorldRayDirectionEXT", VEC3, B::WorldRayDirectionKHR, RAY),
    ray("gl_ObjectRayOriginEXT", VEC3, B::ObjectRayOriginKHR, OBJECT),
    ray("gl_ObjectRayDirectionEXT", VEC3, B::ObjectRayDirectionKHR, OBJECT),
    ray("gl_RayTminEXT", FLOAT, B::RayTminKHR, RAY),
    ray("gl_IncomingRayFlagsEXT", UINT, B::IncomingRayFlagsKHR, RAY),
    ray("gl_HitKindEXT", UINT, B::HitKindKHR, HIT),
    ray("gl_ObjectToWorldEXT", MAT4X3, B::ObjectToWorldKHR, OBJECT),
    ray("gl_WorldToObjectEXT", MAT4X3, B::WorldToObjectKHR, OBJECT),
    ray("gl_ObjectToWorld3x4EXT", MAT4X3, B::ObjectToWorldKHR, OBJECT).and(Traits::TRANSPOSED),
    ray("gl_WorldToObject3x4EXT", MAT4X3, B::WorldToObjectKHR, OBJECT).and(Traits::TRANSPOSED),
    ray("gl_GeometryIndexEXT", INT, B::RayGeometryIndexKHR, OBJECT),
    ray("gl_RayTmaxEXT", FLOAT, B::RayTmaxKHR, RAY.except(INTERSECTION)),
    ray("gl_RayTmaxEXT", FLOAT, B::RayTmaxKHR, INTERSECTION).and(Traits::VOLATILE_IN_RAYS),

    nv("gl_LaunchIDNV", UVEC3, B::LaunchIdKHR, Stages::RAY_TRACING),
    nv("gl_LaunchSizeNV", UVEC3, B::LaunchSizeKHR, Stages::RAY_TRACING),
    nv("gl_InstanceCustomIndexNV", INT, B::InstanceCustomIndexKHR, OBJECT),
    nv("gl_WorldRayOriginNV", VEC3, B::WorldRayOriginKHR, RAY),
    nv("gl_WorldRayDirectionNV", VEC3, B::WorldRayDirectionKHR, RAY),
    nv("gl_ObjectRayOriginNV", VEC3, B::ObjectRayOriginKHR, OBJECT),
    nv("gl_ObjectRayDirectionNV", VEC3, B::ObjectRayDirectionKHR, OBJECT),
    nv("gl_RayTminNV", FLOAT, B::RayTminKHR, RAY),
    nv("gl_RayTmaxNV", FLOAT, B::RayTmaxKHR, RAY),
    nv("gl_IncomingRayFlagsNV", UINT, B::IncomingRayFlagsKHR, RAY),
    nv("gl_HitKindNV", UINT, B::HitKindKHR, HIT),
    nv("gl_ObjectToWorldNV", MAT4X3, B::ObjectToWorldKHR, OBJECT),
    nv("gl_WorldToObjectNV", MAT4X3, B::WorldToObjectKHR, OBJECT),

    ray("gl_CullMaskEXT", UINT, B::CullMaskKHR, RAY).with(&[EXT_ray_cull_mask]).needs(needs!(RayCullMaskKHR)),
    ray("gl_CurrentRayTimeNV", FLOAT, B::CurrentRayTimeNV, RAY).with(&[NV_ray_tracing_motion_blur]).needs(needs!(RayTracingMotionBlurNV)),
    ray("gl_HitTriangleVertexPositionsEXT", VEC3, B::HitTriangleVertexPositionsKHR, HIT).array(Size::Fixed(3))
        .with(&[EXT_ray_tracing_position_fetch]).needs(needs!(RayTracingPositionFetchKHR)),
    ray("gl_ClusterIDNV", INT, B::ClusterIDNV, HIT).with(&[NV_cluster_acceleration_structure]).needs(needs!(RayTracingClusterAccelerationStructureNV)),
    micromap("gl_HitMicroTriangleVertexPositionsNV", VEC3, B::HitMicroTriangleVertexPositionsNV).array(Size::Fixed(3)),
    micromap("gl_HitMicroTriangleVertexBarycentricsNV", VEC2, B::HitMicroTriangleVertexBarycentricsNV).array(Size::Fixed(3)),
    micromap("gl_HitKindFrontFacingMicroTriangleNV", UINT, B::HitKindFrontFacingMicroTriangleNV).in_stages(Stages::RAY_TRACING),
    micromap("gl_HitKindBackFacingMicroTriangleNV", UINT, B::HitKindBackFacingMicroTriangleNV).in_stages(Stages::RAY_TRACING),
    sphere("gl_HitIsSphereNV", BOOL, B::HitIsSphereNV),
    sphere("gl_HitSpherePositionNV", VEC3, B::HitSpherePositionNV),
    sphere("gl_HitSphereRadiusNV", FLOAT, B::HitSphereRadiusNV),
    swept("gl_HitIsLSSNV", BOOL, B::HitIsLSSNV),
    swept("gl_HitLSSPositionsNV", VEC3, B::HitLSSPositionsNV).array(Size::Fixed(2)),
    swept("gl_HitLSSRadiiNV", FLOAT, B::HitLSSRadiiNV).array(Size::Fixed(2)),
];
