// Counts the picture's texels by brightness, for automatic exposure.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/color.glsl"

const uint BINS = 64;
const float DARKEST_STOP = -8.0;
const float STOPS = 12.0;

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0) uniform sampler2D source;
layout(set = 2, binding = 3, std430) buffer Histogram {
    uint bins[BINS];
};

shared uint localBins[BINS];

uint binOf(vec3 color) {
    float stop = log2(max(luminance(color), exp2(DARKEST_STOP)));
    return min(uint((stop - DARKEST_STOP) / STOPS * float(BINS)), BINS - 1);
}

void main() {
    localBins[gl_LocalInvocationIndex] = 0;
    barrier();

    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, textureSize(source, 0)))) {
        atomicAdd(localBins[binOf(texelFetch(source, texel, 0).rgb)], 1);
    }
    barrier();

    atomicAdd(bins[gl_LocalInvocationIndex], localBins[gl_LocalInvocationIndex]);
}
