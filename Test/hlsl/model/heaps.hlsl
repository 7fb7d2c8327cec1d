// Resources from the descriptor heap, here one of a single descriptor.
// dxc: -fvk-bind-resource-heap 1 0 -fvk-bind-counter-heap 2 0
// storage 1: 10, 20, 30
// storage 2: 2
#include "../results.hlsli"

uint second(StructuredBuffer<uint> buffer) { return buffer[1]; }
RWStructuredBuffer<uint> counted(uint index) { return ResourceDescriptorHeap[index]; }

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    ByteAddressBuffer bytes = ResourceDescriptorHeap[NonUniformResourceIndex(id)];
    put(bytes.Load(0)); // = 10
    put(second(ResourceDescriptorHeap[0])); // = 20
    RWStructuredBuffer<uint> list = counted(id);
    put(list[list.IncrementCounter()]); // = 30
}
