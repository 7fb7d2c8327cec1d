// Curves from scene light to the display's range.
#ifndef TONEMAPPING_GLSL
#define TONEMAPPING_GLSL

#include "color.glsl"
#include "math.glsl"

vec3 reinhard(vec3 color) {
    return saturate(color / (1.0 + luminance(color)));
}

// Narkowicz's fit of the ACES film curve.
vec3 aces(vec3 x) {
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

vec3 exponential(vec3 color) {
    return 1.0 - exp(-color);
}

#endif
