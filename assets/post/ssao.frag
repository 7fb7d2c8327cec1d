// Ambient occlusion from the depth buffer.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/frame.glsl"
#include "../include/noise.glsl"
#include "../include/post.glsl"
#include "../include/sampling.glsl"

#ifndef SAMPLES
#define SAMPLES 16
#endif

const float RADIUS = 0.12;

vec3 positionAt(vec2 at) {
    return worldPosition(at, textureLod(source, at, 0.0).r);
}

void main() {
    vec3 center = positionAt(uv);
    vec3 normal = normalize(cross(dFdy(center), dFdx(center)));
    float rotation = TAU * random(uvec3(gl_FragCoord.xy, 0));
    float occlusion = 0.0;
    for (int i = 0; i < SAMPLES; ++i) {
        vec3 offset = positionAt(uv + RADIUS * spiralPoint(i, SAMPLES, rotation)) - center;
        float reach = length(offset) + EPSILON;
        occlusion += max(dot(normal, offset) / reach - 0.1, 0.0) / (1.0 + reach);
    }
    outColor = vec4(vec3(1.0 - occlusion / float(SAMPLES)), 1.0);
}
