// One direction of a Gaussian blur, which reads each texel once into shared memory.
#version 460

#ifndef RADIUS
#define RADIUS 6
#endif
#ifdef VERTICAL
#define ALONG y
#else
#define ALONG x
#endif

const int TILE = 8;

layout(local_size_x = TILE, local_size_y = TILE) in;
layout(set = 2, binding = 0) uniform sampler2D source;
layout(set = 2, binding = 2, rgba16f) writeonly uniform image2D target;

shared vec3 cache[TILE][TILE + 2 * RADIUS];

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    int place = local.ALONG;
    int line = local.yx.ALONG;

    for (int i = place; i < cache[0].length(); i += TILE) {
        ivec2 from = texel;
        from.ALONG += i - place - RADIUS;
        cache[line][i] = texelFetch(source, clamp(from, ivec2(0), textureSize(source, 0) - 1), 0).rgb;
    }
    barrier();

    vec4 sum = vec4(0.0);
    for (int i = -RADIUS; i <= RADIUS; ++i) {
        float weight = exp(-4.5 * float(i * i) / float(RADIUS * RADIUS));
        sum += weight * vec4(cache[line][place + RADIUS + i], 1.0);
    }
    imageStore(target, texel, sum / sum.a);
}
