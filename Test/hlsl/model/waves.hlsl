// Operations across a wave and a quad, as the last of four invocations sees them.
#include "../results.hlsli"

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint seen[] = {
        WaveActiveSum(id), WavePrefixSum(id), WavePrefixProduct(id + 1), // = 6, 3, 6
        WaveActiveBallot(id != 1).x, WaveActiveCountBits(id > 0), // = 13, 3
        WavePrefixCountBits(id > 0), WaveReadLaneAt(id * 10, 2), // = 2, 20
        WaveActiveAllEqual(uint2(id, 7)), WaveIsFirstLane(), // = 0, 1, 0
        WaveMultiPrefixCountBits(true, uint4(id % 2 ? 10 : 5, 0, 0, 0)), // = 1
        QuadReadAcrossX(id), QuadReadAcrossY(id), QuadReadAcrossDiagonal(id), // = 2, 1, 0
        QuadAny(id == 0), QuadAll(id != 0), QuadAll(id < 4), // = 1, 0, 1
        (uint)ddx_fine((float)(id * id)), (uint)ddy_fine((float)(id * id)), // = 5, 8
    };
    for (uint at = 0; id == 3 && at < 19; at++) {
        put(seen[at]);
    }
}
