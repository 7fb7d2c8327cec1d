// Doubles the picture with a tent filter.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/post.glsl"

void main() {
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += tap(vec2(x, y)) * float((2 - abs(x)) * (2 - abs(y)));
        }
    }
    outColor = vec4(sum / 16.0, 1.0);
}
