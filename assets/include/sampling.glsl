// Well-spread sample points.
#ifndef SAMPLING_GLSL
#define SAMPLING_GLSL

#include "math.glsl"

vec2 hammersley(uint i, uint count) {
    return vec2(float(i) / float(count), float(bitfieldReverse(i)) / 4294967296.0);
}

// Point `i` of a golden-angle spiral over the unit disc.
vec2 spiralPoint(int i, int count, float rotation) {
    float angle = float(i) * 2.39996323 + rotation;
    return sqrt((float(i) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// A half vector around +z, distributed as GGX.
vec3 sampleGgx(vec2 u, float alpha) {
    float cosine = sqrt((1.0 - u.y) / (1.0 + (square(alpha) - 1.0) * u.y));
    float sine = sqrt(saturate(1.0 - square(cosine)));
    return vec3(sine * cos(TAU * u.x), sine * sin(TAU * u.x), cosine);
}

#endif
