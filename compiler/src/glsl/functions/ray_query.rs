//! Ray queries.

use super::row::*;
use crate::spirv::Op::*;

const COMMITTED: Parameter = BOOL.passed(Passing::Flag);

builtins! {
    under extension(&[EXT_ray_query]).needs(capabilities![RayQueryKHR]) => {
        rayQueryInitializeEXT(QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT)
            = op(RayQueryInitializeKHR);
        rayQueryProceedEXT(QUERY) -> BOOL = op(RayQueryProceedKHR);
        rayQueryTerminateEXT(QUERY) = op(RayQueryTerminateKHR);
        rayQueryGenerateIntersectionEXT(QUERY, FLOAT) = op(RayQueryGenerateIntersectionKHR);
        rayQueryConfirmIntersectionEXT(QUERY) = op(RayQueryConfirmIntersectionKHR);
        rayQueryGetRayTMinEXT(QUERY) -> FLOAT = op(RayQueryGetRayTMinKHR);
        rayQueryGetRayFlagsEXT(QUERY) -> UINT = op(RayQueryGetRayFlagsKHR);
        rayQueryGetWorldRayOriginEXT(QUERY) -> VEC3 = op(RayQueryGetWorldRayOriginKHR);
        rayQueryGetWorldRayDirectionEXT(QUERY) -> VEC3 = op(RayQueryGetWorldRayDirectionKHR);
        rayQueryGetIntersectionCandidateAABBOpaqueEXT(QUERY) -> BOOL
            = op(RayQueryGetIntersectionCandidateAABBOpaqueKHR);
        rayQueryGetIntersectionTypeEXT(QUERY, COMMITTED) -> UINT
            = op(RayQueryGetIntersectionTypeKHR);
        rayQueryGetIntersectionTEXT(QUERY, COMMITTED) -> FLOAT = op(RayQueryGetIntersectionTKHR);
        rayQueryGetIntersectionInstanceCustomIndexEXT(QUERY, COMMITTED) -> INT
            = op(RayQueryGetIntersectionInstanceCustomIndexKHR);
        rayQueryGetIntersectionInstanceIdEXT(QUERY, COMMITTED) -> INT
            = op(RayQueryGetIntersectionInstanceIdKHR);
        rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(QUERY, COMMITTED) -> UINT
            = op(RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR);
        rayQueryGetIntersectionGeometryIndexEXT(QUERY, COMMITTED) -> INT
            = op(RayQueryGetIntersectionGeometryIndexKHR);
        rayQueryGetIntersectionPrimitiveIndexEXT(QUERY, COMMITTED) -> INT
            = op(RayQueryGetIntersectionPrimitiveIndexKHR);
        rayQueryGetIntersectionBarycentricsEXT(QUERY, COMMITTED) -> VEC2
            = op(RayQueryGetIntersectionBarycentricsKHR);
        rayQueryGetIntersectionFrontFaceEXT(QUERY, COMMITTED) -> BOOL
            = op(RayQueryGetIntersectionFrontFaceKHR);
        rayQueryGetIntersectionObjectRayDirectionEXT(QUERY, COMMITTED) -> VEC3
            = op(RayQueryGetIntersectionObjectRayDirectionKHR);
        rayQueryGetIntersectionObjectRayOriginEXT(QUERY, COMMITTED) -> VEC3
            = op(RayQueryGetIntersectionObjectRayOriginKHR);
        rayQueryGetIntersectionObjectToWorldEXT(QUERY, COMMITTED) -> MAT4X3
            = op(RayQueryGetIntersectionObjectToWorldKHR);
        rayQueryGetIntersectionWorldToObjectEXT(QUERY, COMMITTED) -> MAT4X3
            = op(RayQueryGetIntersectionWorldToObjectKHR);
    }
    under extension(&[EXT_ray_tracing_position_fetch])
        .needs(capabilities![RayQueryPositionFetchKHR]) => {
        rayQueryGetIntersectionTriangleVertexPositionsEXT(QUERY, COMMITTED, out(array(F32, 3, 3)))
            = op(RayQueryGetIntersectionTriangleVertexPositionsKHR).stored(2);
    }
    under extension(&[NV_cluster_acceleration_structure])
        .needs(capabilities![RayTracingClusterAccelerationStructureNV]) => {
        rayQueryGetIntersectionClusterIdNV(QUERY, COMMITTED) -> INT
            = op(RayQueryGetIntersectionClusterIdNV);
    }
    under extension(&[NV_linear_swept_spheres])
        .needs(capabilities![RayTracingSpheresGeometryNV]) => {
        rayQueryIsSphereHitNV(QUERY, COMMITTED) -> BOOL = op(RayQueryIsSphereHitNV);
        rayQueryGetIntersectionSpherePositionNV(QUERY, COMMITTED) -> VEC3
            = op(RayQueryGetIntersectionSpherePositionNV);
        rayQueryGetIntersectionSphereRadiusNV(QUERY, COMMITTED) -> FLOAT
            = op(RayQueryGetIntersectionSphereRadiusNV);
    }
    under extension(&[NV_linear_swept_spheres])
        .needs(capabilities![RayTracingLinearSweptSpheresGeometryNV]) => {
        rayQueryIsLSSHitNV(QUERY, COMMITTED) -> BOOL = op(RayQueryIsLSSHitNV);
        rayQueryGetIntersectionLSSHitValueNV(QUERY, COMMITTED) -> FLOAT
            = op(RayQueryGetIntersectionLSSHitValueNV);
        rayQueryGetIntersectionLSSPositionsNV(QUERY, COMMITTED, out(array(F32, 3, 2)))
            = op(RayQueryGetIntersectionLSSPositionsNV).stored(2);
        rayQueryGetIntersectionLSSRadiiNV(QUERY, COMMITTED, out(array(F32, 1, 2)))
            = op(RayQueryGetIntersectionLSSRadiiNV).stored(2);
    }
}
