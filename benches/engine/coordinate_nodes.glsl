// Material graph nodes that move texture coordinates.
#ifndef COORDINATE_NODES_GLSL
#define COORDINATE_NODES_GLSL

#include "frame.glsl"
#include "math.glsl"
#include "noise.glsl"

vec2 rotateUv(vec2 uv, float turns) {
    float c = cos(TAU * turns), s = sin(TAU * turns);
    return mat2(c, s, -s, c) * (uv - 0.5) + 0.5;
}

vec2 panUv(vec2 uv, vec2 speed) {
    return uv + speed * frame.time;
}

vec2 polarUv(vec2 uv) {
    vec2 offset = uv - 0.5;
    return vec2(2.0 * length(offset), atan(offset.y, offset.x + EPSILON) / TAU + 0.5);
}

vec2 warpUv(vec2 uv, float strength) {
    return uv + strength * (vec2(valueNoise(4.0 * uv), valueNoise(4.0 * uv.yx + 17.0)) - 0.5);
}

vec2 flipbookUv(vec2 uv, ivec2 grid, float rate) {
    int page = int(frame.time * rate) % (grid.x * grid.y);
    return (fract(uv) + vec2(page % grid.x, page / grid.x)) / vec2(grid);
}

#endif
