// Material graph nodes that combine values.
#ifndef BLEND_NODES_GLSL
#define BLEND_NODES_GLSL

#include "color.glsl"
#include "math.glsl"

#define BLEND_OVERLAY 0
#define BLEND_SCREEN 1
#define BLEND_SOFT_LIGHT 2

vec3 blend(int mode, vec3 below, vec3 above, float opacity) {
    vec3 screen = 1.0 - (1.0 - below) * (1.0 - above);
    vec3 result;
    switch (mode) {
    case BLEND_OVERLAY:
        result = mix(2.0 * below * above, 2.0 * screen - 1.0, step(0.5, below));
        break;
    case BLEND_SCREEN:
        result = screen;
        break;
    default:
        result = (1.0 - below) * below * above + below * screen;
    }
    return mix(below, result, opacity);
}

float remap(float x, vec2 from, vec2 to) {
    return mix(to.x, to.y, saturate((x - from.x) / (from.y - from.x)));
}

float heightBlend(float below, float above, float contrast) {
    float floorHeight = max(below, above) - contrast - EPSILON;
    vec2 weights = max(vec2(below, above) - floorHeight, 0.0);
    return weights.y / (weights.x + weights.y);
}

vec3 shiftHue(vec3 color, float turns) {
    const vec3 grey = vec3(0.57735);
    float c = cos(TAU * turns);
    return saturate(color * c + cross(grey, color) * sin(TAU * turns) + grey * dot(grey, color) * (1.0 - c));
}

vec3 gradient(float t, vec3 start, vec3 middle, vec3 end) {
    return t < 0.5 ? mix(start, middle, 2.0 * t) : mix(middle, end, 2.0 * t - 1.0);
}

#endif
