// Only registers are shifted. The rest take the free numbers in order, then counters, then heaps.
// dxc: -T cs_6_6 -fvk-u-shift 5 all -fvk-bind-register t0 1 7 3 -fvk-bind-globals 1 0 -fspv-reflect
[[vk::binding(2)]] RWBuffer<uint> fixed : register(u9);
RWStructuredBuffer<uint> shifted : register(u1);
Buffer<uint> placed : register(t0, space1);
AppendStructuredBuffer<uint> appended;
uint loose;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Texture2D<uint> texture = ResourceDescriptorHeap[id];
    ConstantBuffer<RayDesc> ray = ResourceDescriptorHeap[1];
    appended.Append(fixed[0] + placed[loose] + shifted.IncrementCounter() + shifted[0] + texture[ray.Origin.xy]);
}
// has: OpDecorate %fixed Binding 2
// has: OpDecorate %shifted Binding 6
// has: OpDecorate %placed DescriptorSet 3
// has: OpDecorate %placed Binding 7
// has: OpDecorate %_Globals Binding 1
// has: OpDecorate %appended Binding 0
// has: OpDecorate %counter_var_appended Binding 3
// has: OpDecorate %counter_var_shifted Binding 4
// has: OpDecorate %ResourceDescriptorHeap Binding 5
// has: OpDecorate %ResourceDescriptorHeap_0 Binding 5
// has: OpDecorateId %shifted CounterBuffer %counter_var_shifted
// has: UserSemantic "SV_DispatchThreadID"
// has: UserTypeGOOGLE "rwstructuredbuffer:<uint>"
