// Resources in functions that never return.
// dxc: -T as_6_5 -fspv-target-env=vulkan1.3
ByteAddressBuffer buffers[] : register(t0);
struct Work { uint count; };
groupshared Work work;

uint launch(ByteAddressBuffer counts) {
    DispatchMesh(counts.Load(0), 1, 1, work);
    return 1;
}

[numthreads(32, 1, 1)]
void main(uint group : SV_GroupID) {
    ByteAddressBuffer counts = buffers[group];
    work.count = counts.Load(4) > 0 ? launch(counts) : 2;
    for (uint at = 0; at < counts.Load(8); at++) {
        if (at == group) {
            launch(buffers[at]);
        }
    }
    launch(counts);
}
// has: OpEmitMeshTasksEXT
// lacks: OpFunctionCall
