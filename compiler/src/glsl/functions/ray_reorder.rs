//! Hit objects and the reordering of invocations.

use super::ray_tracing::{TRACING, only};
use super::row::*;
use crate::options::Stage::RayGeneration;
use crate::spirv::Op::*;
use crate::types::{Opaque, Type};

const HIT: Parameter = is(Type::Opaque(Opaque::HitObject));
const HIT_NV: Parameter = is(Type::Opaque(Opaque::HitObjectNv));
const ATTRIBUTE: Parameter = INT.passed(Passing::Location(Payload::HitObject));

const EXT: Family =
    extension(&[EXT_shader_invocation_reorder]).needs(capabilities![ShaderInvocationReorderEXT]);
const NV: Family =
    extension(&[NV_shader_invocation_reorder]).needs(capabilities![ShaderInvocationReorderNV]);
const SPHERES: Family = extension(&[NV_linear_swept_spheres]).only_in(TRACING);

/// SPIR-V takes the payload before the hint and its bits; GLSL takes it last.
const HINTED: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 13];
const HINTED_MOTION: &[u8] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14];

builtins! {
    under EXT.only_in(TRACING) => {
        hitObjectTraceRayEXT(
            HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD
        ) = op(HitObjectTraceRayEXT);
        hitObjectRecordEmptyEXT(HIT) = op(HitObjectRecordEmptyEXT);
        hitObjectExecuteShaderEXT(HIT, PAYLOAD) = op(HitObjectExecuteShaderEXT);
        hitObjectGetAttributesEXT(HIT, ATTRIBUTE) = op(HitObjectGetAttributesEXT);
        hitObjectIsEmptyEXT(HIT) -> BOOL = op(HitObjectIsEmptyEXT);
        hitObjectIsMissEXT(HIT) -> BOOL = op(HitObjectIsMissEXT);
        hitObjectIsHitEXT(HIT) -> BOOL = op(HitObjectIsHitEXT);
        hitObjectGetRayTMinEXT(HIT) -> FLOAT = op(HitObjectGetRayTMinEXT);
        hitObjectGetRayTMaxEXT(HIT) -> FLOAT = op(HitObjectGetRayTMaxEXT);
        hitObjectGetWorldRayOriginEXT(HIT) -> VEC3 = op(HitObjectGetWorldRayOriginEXT);
        hitObjectGetWorldRayDirectionEXT(HIT) -> VEC3 = op(HitObjectGetWorldRayDirectionEXT);
        hitObjectGetObjectRayOriginEXT(HIT) -> VEC3 = op(HitObjectGetObjectRayOriginEXT);
        hitObjectGetObjectRayDirectionEXT(HIT) -> VEC3 = op(HitObjectGetObjectRayDirectionEXT);
        hitObjectGetWorldToObjectEXT(HIT) -> MAT4X3 = op(HitObjectGetWorldToObjectEXT);
        hitObjectGetObjectToWorldEXT(HIT) -> MAT4X3 = op(HitObjectGetObjectToWorldEXT);
        hitObjectGetInstanceCustomIndexEXT(HIT) -> INT = op(HitObjectGetInstanceCustomIndexEXT);
        hitObjectGetInstanceIdEXT(HIT) -> INT = op(HitObjectGetInstanceIdEXT);
        hitObjectGetGeometryIndexEXT(HIT) -> INT = op(HitObjectGetGeometryIndexEXT);
        hitObjectGetPrimitiveIndexEXT(HIT) -> INT = op(HitObjectGetPrimitiveIndexEXT);
        hitObjectGetHitKindEXT(HIT) -> UINT = op(HitObjectGetHitKindEXT);
        hitObjectGetShaderBindingTableRecordIndexEXT(HIT) -> UINT
            = op(HitObjectGetShaderBindingTableRecordIndexEXT);
        hitObjectGetShaderRecordBufferHandleEXT(HIT) -> UVEC2
            = op(HitObjectGetShaderRecordBufferHandleEXT);
        hitObjectTraceRayMotionEXT(
            HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, PAYLOAD
        ) = op(HitObjectTraceRayMotionEXT);
        hitObjectRecordMissEXT(HIT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT)
            = op(HitObjectRecordMissEXT);
        hitObjectRecordMissMotionEXT(HIT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT)
            = op(HitObjectRecordMissMotionEXT);
        hitObjectGetCurrentTimeEXT(HIT) -> FLOAT = op(HitObjectGetCurrentTimeEXT);
        hitObjectRecordFromQueryEXT(HIT, QUERY, UINT, ATTRIBUTE, UINT)
            = op(HitObjectRecordFromQueryEXT), optional(1);
        hitObjectGetRayFlagsEXT(HIT) -> UINT = op(HitObjectGetRayFlagsEXT);
        hitObjectSetShaderBindingTableRecordIndexEXT(HIT, UINT)
            = op(HitObjectSetShaderBindingTableRecordIndexEXT);
        hitObjectGetIntersectionTriangleVertexPositionsEXT(HIT, out(array(F32, 3, 3)))
            = op(HitObjectGetIntersectionTriangleVertexPositionsEXT).stored(1);
    }
    under EXT.only_in(only(RayGeneration)) => {
        reorderThreadEXT(UINT, UINT) = op(ReorderThreadWithHintEXT);
        reorderThreadEXT(HIT) = op(ReorderThreadWithHitObjectEXT);
        reorderThreadEXT(HIT, UINT, UINT) = op(ReorderThreadWithHitObjectEXT);
        hitObjectReorderExecuteEXT(HIT, PAYLOAD) = op(HitObjectReorderExecuteShaderEXT);
        hitObjectReorderExecuteEXT(HIT, UINT, UINT, PAYLOAD)
            = op(HitObjectReorderExecuteShaderEXT).order(&[0, 3]);
        hitObjectTraceReorderExecuteEXT(
            HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD
        ) = op(HitObjectTraceReorderExecuteEXT);
        hitObjectTraceReorderExecuteEXT(
            HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, UINT, UINT, PAYLOAD
        ) = op(HitObjectTraceReorderExecuteEXT).order(HINTED);
        hitObjectTraceMotionReorderExecuteEXT(
            HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, PAYLOAD
        ) = op(HitObjectTraceMotionReorderExecuteEXT);
        hitObjectTraceMotionReorderExecuteEXT(
            HIT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT,
            UINT, UINT, PAYLOAD
        ) = op(HitObjectTraceMotionReorderExecuteEXT).order(HINTED_MOTION);
    }
    under NV.only_in(TRACING) => {
        hitObjectTraceRayNV(
            HIT_NV, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD
        ) = op(HitObjectTraceRayNV);
        hitObjectRecordEmptyNV(HIT_NV) = op(HitObjectRecordEmptyNV);
        hitObjectExecuteShaderNV(HIT_NV, PAYLOAD) = op(HitObjectExecuteShaderNV);
        hitObjectGetAttributesNV(HIT_NV, ATTRIBUTE) = op(HitObjectGetAttributesNV);
        hitObjectIsEmptyNV(HIT_NV) -> BOOL = op(HitObjectIsEmptyNV);
        hitObjectIsMissNV(HIT_NV) -> BOOL = op(HitObjectIsMissNV);
        hitObjectIsHitNV(HIT_NV) -> BOOL = op(HitObjectIsHitNV);
        hitObjectGetRayTMinNV(HIT_NV) -> FLOAT = op(HitObjectGetRayTMinNV);
        hitObjectGetRayTMaxNV(HIT_NV) -> FLOAT = op(HitObjectGetRayTMaxNV);
        hitObjectGetWorldRayOriginNV(HIT_NV) -> VEC3 = op(HitObjectGetWorldRayOriginNV);
        hitObjectGetWorldRayDirectionNV(HIT_NV) -> VEC3 = op(HitObjectGetWorldRayDirectionNV);
        hitObjectGetObjectRayOriginNV(HIT_NV) -> VEC3 = op(HitObjectGetObjectRayOriginNV);
        hitObjectGetObjectRayDirectionNV(HIT_NV) -> VEC3 = op(HitObjectGetObjectRayDirectionNV);
        hitObjectGetWorldToObjectNV(HIT_NV) -> MAT4X3 = op(HitObjectGetWorldToObjectNV);
        hitObjectGetObjectToWorldNV(HIT_NV) -> MAT4X3 = op(HitObjectGetObjectToWorldNV);
        hitObjectGetInstanceCustomIndexNV(HIT_NV) -> INT = op(HitObjectGetInstanceCustomIndexNV);
        hitObjectGetInstanceIdNV(HIT_NV) -> INT = op(HitObjectGetInstanceIdNV);
        hitObjectGetGeometryIndexNV(HIT_NV) -> INT = op(HitObjectGetGeometryIndexNV);
        hitObjectGetPrimitiveIndexNV(HIT_NV) -> INT = op(HitObjectGetPrimitiveIndexNV);
        hitObjectGetHitKindNV(HIT_NV) -> UINT = op(HitObjectGetHitKindNV);
        hitObjectGetShaderBindingTableRecordIndexNV(HIT_NV) -> UINT
            = op(HitObjectGetShaderBindingTableRecordIndexNV);
        hitObjectGetShaderRecordBufferHandleNV(HIT_NV) -> UVEC2
            = op(HitObjectGetShaderRecordBufferHandleNV);
        hitObjectTraceRayMotionNV(
            HIT_NV, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, PAYLOAD
        ) = op(HitObjectTraceRayMotionNV);
        hitObjectRecordHitNV(
            HIT_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, ATTRIBUTE
        ) = op(HitObjectRecordHitNV);
        hitObjectRecordHitMotionNV(
            HIT_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT,
            ATTRIBUTE
        ) = op(HitObjectRecordHitMotionNV);
        hitObjectRecordHitWithIndexNV(
            HIT_NV, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, ATTRIBUTE
        ) = op(HitObjectRecordHitWithIndexNV);
        hitObjectRecordHitWithIndexMotionNV(
            HIT_NV, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, ATTRIBUTE
        ) = op(HitObjectRecordHitWithIndexMotionNV);
        hitObjectRecordMissNV(HIT_NV, UINT, VEC3, FLOAT, VEC3, FLOAT) = op(HitObjectRecordMissNV);
        hitObjectRecordMissMotionNV(HIT_NV, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT)
            = op(HitObjectRecordMissMotionNV);
        hitObjectGetCurrentTimeNV(HIT_NV) -> FLOAT = op(HitObjectGetCurrentTimeNV);
    }
    under NV.only_in(only(RayGeneration)) => {
        reorderThreadNV(UINT, UINT) = op(ReorderThreadWithHintNV);
        reorderThreadNV(HIT_NV) = op(ReorderThreadWithHitObjectNV);
        reorderThreadNV(HIT_NV, UINT, UINT) = op(ReorderThreadWithHitObjectNV);
    }
    under extension(&[NV_cluster_acceleration_structure])
        .only_in(TRACING)
        .needs(capabilities![RayTracingClusterAccelerationStructureNV]) => {
        hitObjectGetClusterIdNV(HIT_NV) -> INT = op(HitObjectGetClusterIdNV);
    }
    under SPHERES.needs(capabilities![RayTracingSpheresGeometryNV]) => {
        hitObjectIsSphereHitNV(HIT_NV) -> BOOL = op(HitObjectIsSphereHitNV);
        hitObjectGetSpherePositionNV(HIT_NV) -> VEC3 = op(HitObjectGetSpherePositionNV);
        hitObjectGetSphereRadiusNV(HIT_NV) -> FLOAT = op(HitObjectGetSphereRadiusNV);
    }
    under SPHERES.needs(capabilities![RayTracingLinearSweptSpheresGeometryNV]) => {
        hitObjectIsLSSHitNV(HIT_NV) -> BOOL = op(HitObjectIsLSSHitNV);
        hitObjectGetLSSPositionsNV(HIT_NV, out(array(F32, 3, 2)))
            = op(HitObjectGetLSSPositionsNV).stored(1);
        hitObjectGetLSSRadiiNV(HIT_NV, out(array(F32, 1, 2)))
            = op(HitObjectGetLSSRadiiNV).stored(1);
    }
}
