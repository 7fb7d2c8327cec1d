// Physically based forward shading.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/material.glsl"
#include "../include/shading.glsl"

layout(location = 0) in Geometry geometry;
layout(location = 0) out vec4 outColor;

void main() {
    Surface surface = sampleMaterial(geometry);
    vec3 color = shade(geometry, surface);
#if ALPHA_TEST
    if (surface.alpha < material.alphaCutoff) {
        discard;
    }
#endif
    outColor = vec4(color, surface.alpha);
}
