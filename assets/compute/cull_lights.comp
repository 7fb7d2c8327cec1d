// Marks, for each tile of the screen, the lights that can reach it.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/frame.glsl"
#include "../include/lights.glsl"

const uint MASK_WORDS = 4;

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0) uniform sampler2D depthBuffer;
layout(set = 2, binding = 3, std430) writeonly buffer Tiles {
    uint masks[][MASK_WORDS];
};

// Depths are not negative, so their bits order as they do.
shared uint nearest;
shared uint farthest;
shared uint mask[MASK_WORDS];

void tileBounds(out vec3 low, out vec3 high) {
    low = vec3(1e30);
    high = vec3(-1e30);
    for (uint corner = 0; corner < 8; ++corner) {
        vec2 uv = vec2(gl_WorkGroupID.xy + uvec2(corner & 1, corner >> 1 & 1)) / vec2(gl_NumWorkGroups.xy);
        vec3 position = worldPosition(uv, uintBitsToFloat(corner < 4 ? nearest : farthest));
        low = min(low, position);
        high = max(high, position);
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0) {
        nearest = ~0u;
        farthest = 0;
    }
    if (thread < MASK_WORDS) {
        mask[thread] = 0;
    }
    barrier();

    uint depth = floatBitsToUint(saturate(texelFetch(depthBuffer, ivec2(gl_GlobalInvocationID), 0).r));
    atomicMin(nearest, depth);
    atomicMax(farthest, depth);
    barrier();

    vec3 low, high;
    tileBounds(low, high);
    uint count = min(uint(lights.length()), 32 * MASK_WORDS);
    for (uint i = thread; i < count; i += gl_WorkGroupSize.x * gl_WorkGroupSize.y) {
        if (distance(clamp(lights[i].position, low, high), lights[i].position) < lights[i].range) {
            atomicOr(mask[i / 32], 1u << i % 32);
        }
    }
    barrier();

    if (thread < MASK_WORDS) {
        masks[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x][thread] = mask[thread];
    }
}
