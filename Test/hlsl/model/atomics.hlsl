// Atomic operations on 64-bit integers and floats, from several invocations.
// storage 1: 0xfffffffe, 0
#include "../results.hlsli"

RWStructuredBuffer<uint64_t> totals : register(u1);
groupshared int64_t least;
groupshared float last;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    least = 0;
    last = 1.5;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(totals[0], id);
    InterlockedMin(least, -((int64_t)id << 32));
    AllMemoryBarrierWithGroupSync();
    if (id == 0) {
        put((uint)totals[0]); put((uint)(totals[0] >> 32)); // = 4, 1
        put((int)(least >> 32)); // = -3
        float old;
        InterlockedExchange(last, 2.5, old);
        put(old); put(last); // = 1.5, 2.5
    }
}
