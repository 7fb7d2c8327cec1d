// Material graph nodes that make patterns and read textures.
#ifndef PATTERN_NODES_GLSL
#define PATTERN_NODES_GLSL

#include "math.glsl"
#include "noise.glsl"

layout(set = 1, binding = 5) uniform sampler2DArray layerMaps;

vec3 sampleLayer(vec2 uv, int layer) {
    return texture(layerMaps, vec3(uv, layer)).rgb;
}

vec3 triplanar(vec3 position, vec3 normal, int layer) {
    vec3 weights = normal * normal / dot(normal, normal);
    return sampleLayer(position.yz, layer) * weights.x + sampleLayer(position.zx, layer) * weights.y
        + sampleLayer(position.xy, layer) * weights.z;
}

float voronoi(vec2 p, float jitter) {
    float nearest = 1.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            ivec2 cell = ivec2(floor(p)) + ivec2(x, y);
            vec2 site = vec2(cell) + jitter * vec2(random(uvec3(cell, 1)), random(uvec3(cell, 2)));
            nearest = min(nearest, distance(p, site));
        }
    }
    return nearest;
}

float bricks(vec2 uv, float mortar) {
    uv.x += 0.5 * floor(uv.y);
    vec2 inside = smoothstep(0.0, mortar + EPSILON, 0.5 - abs(fract(uv) - 0.5));
    return inside.x * inside.y;
}

float stripes(float x, float sharpness) {
    return saturate(0.5 + sharpness * sin(TAU * x));
}

float roundedBox(vec2 uv, vec2 size, float radius) {
    vec2 outside = abs(fract(uv) - 0.5) - 0.5 * size + radius;
    float edge = length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - radius;
    return 1.0 - smoothstep(0.0, 0.02, edge);
}

#endif
