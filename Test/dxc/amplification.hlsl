// A `groupshared` payload is moved to the payload's memory, and is not copied.
// dxc: -T as_6_5 -fspv-target-env=vulkan1.3
struct Work { uint count; uint items[32]; };
groupshared Work work;

void add(uint item) {
    uint at;
    InterlockedAdd(work.count, 1, at);
    work.items[at] = item;
}

[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    add(id);
    DispatchMesh(32, 1, 1, work);
}
// has: %work = OpVariable %_ptr_TaskPayloadWorkgroupEXT_Work
// has: OpEmitMeshTasksEXT %uint_32 %uint_1 %uint_1 %work
// lacks: _ptr_Workgroup
