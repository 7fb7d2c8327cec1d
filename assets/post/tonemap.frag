// From scene light to the display: bloom, exposure, a curve and a grade.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/frame.glsl"
#include "../include/noise.glsl"
#include "../include/post.glsl"
#include "../include/tonemapping.glsl"

#ifndef CURVE
#define CURVE aces
#endif

#ifdef BLOOM
layout(set = 2, binding = 1) uniform sampler2D bloom;
#endif

void main() {
    vec3 color = tap(vec2(0.0));
#ifdef BLOOM
    color = mix(color, texture(bloom, uv).rgb, 0.06);
#endif
#ifdef VIGNETTE
    color *= 1.0 - 0.8 * square(distance(uv, vec2(0.5)));
#endif
    color = linearToSrgb(saturate(adjustSaturation(CURVE(color * frame.exposure), 1.05)));
    float dither = random(uvec3(gl_FragCoord.xy, frame.time * 60.0)) - 0.5;
    outColor = vec4(color + dither / 255.0, 1.0);
}
