#version 460
// Atomics on buffers, images and shared memory, with barriers and subgroups.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;
layout(binding = 0, r32ui) coherent uniform uimage2D counts;
layout(binding = 1) volatile buffer Totals { int lowest; uint lock; };

shared uint sum;

void main() {
    uint mine = imageAtomicAdd(counts, ivec2(gl_GlobalInvocationID), 1);
    uint all = subgroupInclusiveAdd(mine) + subgroupBallotBitCount(subgroupBallot(mine > 2));
    if (subgroupElect()) atomicAdd(sum, all);
    memoryBarrierShared();
    barrier();
    atomicMin(lowest, int(atomicCompSwap(lock, 0, sum)));
}
