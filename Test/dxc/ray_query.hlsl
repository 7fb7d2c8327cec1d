// A query that a function takes is the caller's own.
// dxc: -T cs_6_5 -fspv-target-env=vulkan1.2
RWStructuredBuffer<float> found;

template <typename Query>
void run(inout Query query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
        else if (query.CandidateProceduralPrimitiveNonOpaque()) query.CommitProceduralPrimitiveHit(2);
    }
}

struct Probe { RayQuery<0> query; uint hits; };

[numthreads(1, 1, 1)]
void main() {
    RaytracingAccelerationStructure scene = ResourceDescriptorHeap[3];
    RayDesc ray = { 1, 2, 3, 0.5, 0, 0, 1, 100 };
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_FORCE_NON_OPAQUE, 0xff, ray);
    run(query);
    if (query.CommittedStatus() != COMMITTED_NOTHING) found[0] = query.CommittedRayT();
    Probe probe;
    probe.query.TraceRayInline(scene, 0, 1, ray);
}
// has: OpRayQueryInitializeKHR %query .. %uint_66 %uint_255 .. %float_0_5 .. %float_100
// has: OpRayQueryProceedKHR %bool %query
// has: OpRayQueryGetIntersectionTypeKHR %uint %query %uint_0
// has: OpRayQueryGetIntersectionTKHR %float %query %uint_1
// has: OpRayQueryGenerateIntersectionKHR %query %float_2
// has: OpRayQueryInitializeKHR %probe_0
