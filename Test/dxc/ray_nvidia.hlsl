// Before SPIR-V 1.4 there is only NVIDIA's extension, which names payloads by location.
// dxc: -T lib_6_3
RaytracingAccelerationStructure scene;
struct Near { float a; };
struct Far { float b; };

[shader("raygeneration")]
void main() {
    RayDesc ray = (RayDesc)0;
    Near near = { 1 };
    Far far = { 2 };
    TraceRay(scene, 0, 7, 0, 0, 0, ray, near);
    TraceRay(scene, 0, 9, 0, 0, 0, ray, far);
}
// has: OpExtension "SPV_NV_ray_tracing"
// has: OpDecorate %_RayPayloadKHR_Near Location 0
// has: OpDecorate %_RayPayloadKHR_Far Location 1
// has: OpTraceNV .. %uint_9 .. %uint_1
// lacks: OpTraceNV .. %uint_7 .. %uint_1
