// All six stages of ray tracing in one module, which share their resources.
// dxc: -T lib_6_6 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u1);
struct Record { float4 tint; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;

struct Payload { float4 colour : read(caller) : write(closesthit, miss); };
struct Shadow { bool is_lit; };
struct Sphere { float3 normal; };

float4 trace(float3 origin) {
    RayDesc ray = { origin, 0.0, float3(0, 0, 1), 100.0 };
    Payload payload = { (float4)0 };
    TraceRay(scene, RAY_FLAG_SKIP_TRIANGLES, 0xff, 0, 1, 0, ray, payload);
    return payload.colour;
}

[shader("raygeneration")]
void generate() { image[DispatchRaysIndex().xy] = trace(WaveGetLaneCount()); }
// has: OpEntryPoint RayGenerationKHR %generate "generate"
// has: OpCapability RayTraversalPrimitiveCullingKHR
// has: OpDecorate %_gl_SubgroupSize Volatile

[shader("closesthit")]
void closest(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    Shadow shadow;
    CallShader(1, shadow);
    payload.colour = trace(mul(ObjectToWorld3x4(), float4(hit.barycentrics, shadow.is_lit, 1)));
}
// has: OpTranspose %mat3v4float
// has: OpExecuteCallableKHR %uint_1 %_CallableDataKHR_Shadow

// The payload is written before the shader ends.
[shader("anyhit")]
void any_hit(inout Payload incoming, Sphere hit) {
    incoming.colour.x = 2;
    if (HitKind() == HIT_KIND_TRIANGLE_BACK_FACE) IgnoreHit();
    AcceptHitAndEndSearch();
}
// has: OpAccessChain %_ptr_IncomingRayPayloadKHR_float %incoming
// has: OpIgnoreIntersectionKHR
// has: OpTerminateRayKHR

[shader("intersection")]
void intersect() {
    Sphere hit = { ObjectRayDirection() };
    ReportHit(RayTCurrent() - 1, 3, hit);
}
// has: OpReportIntersectionKHR
// has: OpDecorate %_gl_RayTmaxKHR Volatile

[shader("miss")]
void miss(inout Payload payload) { payload.colour = record.tint; }
// has: OpVariable %_ptr_ShaderRecordBufferKHR_

[shader("callable")]
void light(inout Shadow shadow) { shadow.is_lit = true; }
// has: OpEntryPoint CallableKHR %light "light"
// lacks: OpCapability RayQueryKHR
