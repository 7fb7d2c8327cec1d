// Halves the picture. The first step keeps only what is bright.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/color.glsl"
#include "../include/post.glsl"

layout(constant_id = 0) const bool FIRST_STEP = true;
layout(constant_id = 1) const float THRESHOLD = 1.0;

void main() {
    const vec2 corners[] = {vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0)};
    vec4 sum = vec4(0.0);
    for (int i = 0; i < corners.length(); ++i) {
        vec3 color = tap(corners[i]);
        // Weighing bright texels down keeps single ones from flickering.
        sum += vec4(color, 1.0) * (FIRST_STEP ? 1.0 / (1.0 + luminance(color)) : 1.0);
    }
    vec3 color = sum.rgb / sum.a;
    if (FIRST_STEP) {
        color *= smoothstep(0.5 * THRESHOLD, THRESHOLD, luminance(color));
    }
    outColor = vec4(color, 1.0);
}
