// Smooths edges by blurring along them, in the manner of FXAA.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/color.glsl"
#include "../include/post.glsl"

const float LEAST_CONTRAST = 0.06;
const float LONGEST_SPAN = 8.0;

void main() {
    vec3 center = tap(vec2(0.0));
    vec4 corners = vec4(luminance(tap(vec2(-1.0, -1.0))), luminance(tap(vec2(1.0, -1.0))),
                        luminance(tap(vec2(-1.0, 1.0))), luminance(tap(vec2(1.0, 1.0))));
    float darkest = min(min(corners.x, corners.y), min(corners.z, corners.w));
    float brightest = max(max(corners.x, corners.y), max(corners.z, corners.w));
    if (brightest - darkest < LEAST_CONTRAST) {
        outColor = vec4(center, 1.0);
        return;
    }

    vec2 along = vec2(dot(corners, vec4(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4(1.0, -1.0, 1.0, -1.0)));
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.01), -LONGEST_SPAN, LONGEST_SPAN);
    vec3 narrow = 0.5 * (tap(along / 6.0) + tap(-along / 6.0));
    vec3 wide = 0.5 * narrow + 0.25 * (tap(along / 2.0) + tap(-along / 2.0));
    bool overshot = luminance(wide) < darkest || luminance(wide) > brightest;
    outColor = vec4(overshot ? narrow : wide, 1.0);
}
