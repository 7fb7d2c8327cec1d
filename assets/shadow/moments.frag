// Writes the moments of depth, for shadows that can be blurred.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/material.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 outMoments;

void main() {
    float depth = gl_FragCoord.z;
    vec2 slope = vec2(dFdx(depth), dFdy(depth));
#if ALPHA_TEST
    if (material.baseColor.a * texture(baseColorMap, uv).a < material.alphaCutoff) {
        discard;
    }
#endif
    outMoments = vec4(depth, depth * depth + 0.25 * dot(slope, slope), 0.0, 1.0);
}
