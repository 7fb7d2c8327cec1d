// Material graph nodes.
#ifndef NODES_HLSLI
#define NODES_HLSLI

#include "frame.hlsli"

#define BLEND_OVERLAY 0
#define BLEND_SCREEN 1
#define BLEND_SOFT_LIGHT 2

Texture2DArray<float3> layerMaps : register(t5, space1);

float random(uint3 seed) {
    uint x = (seed.x * 1664525u + seed.y) * 747796405u + seed.z * 2891336453u;
    x = ((x >> ((x >> 28) + 4)) ^ x) * 277803737u;
    return (x >> 8) / 16777216.0;
}

float valueNoise(float2 p) {
    uint3 cell = uint3(int2(floor(p)), 0);
    float2 t = smoothstep(0.0, 1.0, frac(p));
    float2 columns = lerp(float2(random(cell), random(cell + uint3(1, 0, 0))),
                          float2(random(cell + uint3(0, 1, 0)), random(cell + uint3(1, 1, 0))), t.y);
    return lerp(columns.x, columns.y, t.x);
}

float fractalNoise(float2 p, int octaves) {
    float sum = 0.0, scale = 2.0;
    [loop] for (int i = 0; i < octaves; ++i, scale *= 2.0) {
        sum += valueNoise(p * scale) / scale;
    }
    return sum;
}

float2 rotateUv(float2 uv, float turns) {
    float s, c;
    sincos(TAU * turns, s, c);
    return mul(float2x2(c, -s, s, c), uv - 0.5) + 0.5;
}

float2 panUv(float2 uv, float2 speed) {
    return mad(speed, frame.time, uv);
}

float2 polarUv(float2 uv) {
    uv -= 0.5;
    return float2(2.0 * length(uv), atan2(uv.y, uv.x + EPSILON) / TAU + 0.5);
}

float2 warpUv(float2 uv, float strength) {
    float2 push = {valueNoise(4.0 * uv), valueNoise(4.0 * uv.yx + 17.0)};
    return uv + strength * (push - 0.5);
}

float2 flipbookUv(float2 uv, int2 grid, float rate) {
    uint page = (uint)(frame.time * rate) % (grid.x * grid.y);
    return (frac(uv) + uint2(page % grid.x, page / grid.x)) / grid;
}

float3 sampleLayer(float2 uv, int layer) {
    return layerMaps.Sample(linearSampler, float3(uv, layer));
}

float3 triplanar(float3 position, float3 normal, int layer) {
    float3x3 sides = {sampleLayer(position.yz, layer), sampleLayer(position.zx, layer), sampleLayer(position.xy, layer)};
    return mul(normal * normal / dot(normal, normal), sides);
}

float voronoi(float2 p, float jitter) {
    float nearest = 1.0;
    for (int i = 0; i < 9; ++i) {
        int2 cell = (int2)floor(p) + int2(i % 3, i / 3) - 1;
        float2 site = cell + jitter * float2(random(uint3(cell, 1)), random(uint3(cell, 2)));
        nearest = min(nearest, distance(p, site));
    }
    return nearest;
}

float bricks(float2 uv, float mortar) {
    float2 inBrick = frac(uv + float2(0.5 * floor(uv.y), 0.0));
    float2 inside = smoothstep(0.0, mortar + EPSILON, min(inBrick, 1.0 - inBrick));
    return inside.x * inside.y;
}

float stripes(float x, float sharpness) {
    return saturate(mad(sharpness, sin(TAU * x), 0.5));
}

float roundedBox(float2 uv, float2 size, float radius) {
    float2 corner = max(abs(frac(uv) - 0.5) - 0.5 * size + radius, 0.0);
    return smoothstep(0.02, 0.0, length(corner) - radius);
}

float3 blend(int mode, float3 below, float3 above, float opacity) {
    float3 product = below * above, screen = below + above - product;
    switch (mode) {
    case BLEND_OVERLAY:
        return lerp(below, lerp(2.0 * product, 2.0 * screen - 1.0, step(0.5, below)), opacity);
    case BLEND_SCREEN:
        return lerp(below, screen, opacity);
    default:
        return lerp(below, lerp(product, screen, below), opacity);
    }
}

float remap(float x, float2 from, float2 to) {
    return lerp(to.x, to.y, saturate((x - from.x) / (from.y - from.x)));
}

float heightBlend(float below, float above, float contrast) {
    return saturate(0.5 + (above - below) / (contrast + EPSILON));
}

float3 shiftHue(float3 color, float turns) {
    float3 weights = max(cos(TAU * (turns + float3(0.0, 1.0, 2.0) / 3.0)), 0.0);
    return saturate(mul(weights, float3x3(color, color.brg, color.gbr)));
}

float3 gradient(float t, float3 start, float3 middle, float3 end) {
    return lerp(lerp(start, middle, saturate(2.0 * t)), end, saturate(2.0 * t - 1.0));
}

#endif
