// The sun's cascaded shadow maps.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "features.glsl"
#include "frame.glsl"
#include "sampling.glsl"

layout(set = 0, binding = 4) uniform sampler2DArrayShadow shadowMap;

layout(constant_id = 0) const int SHADOW_TAPS = 12;

int cascadeAt(vec3 position) {
    float depth = distance(position, frame.cameraPosition);
    return min(int(dot(step(frame.cascadeEnds, vec4(depth)), vec4(1.0))), CASCADE_COUNT - 1);
}

// 0 in full shadow, 1 in full light.
float sunVisibility(vec3 position, float bias) {
    int cascade = cascadeAt(position);
    vec3 projected = vec3(frame.cascades[cascade] * vec4(position, 1.0));
    vec4 lookup = vec4(projected.xy * 0.5 + 0.5, cascade, projected.z - bias);
#if SHADOWS == SHADOWS_SOFT
    vec2 radius = 2.5 / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int i = 0; i < SHADOW_TAPS; ++i) {
        lit += texture(shadowMap, lookup + vec4(radius * spiralPoint(i, SHADOW_TAPS, 0.0), 0.0, 0.0));
    }
    return lit / float(SHADOW_TAPS);
#else
    return texture(shadowMap, lookup);
#endif
}

#endif
