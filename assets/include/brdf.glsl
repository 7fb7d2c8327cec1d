// The terms of microfacet reflection. `alpha` is roughness squared.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "math.glsl"

float distributionGgx(float nDotH, float alpha) {
    float a2 = square(alpha);
    return a2 / (PI * square(square(nDotH) * (a2 - 1.0) + 1.0));
}

// Height-correlated Smith, with the BRDF's denominator folded in.
float visibilitySmith(float nDotV, float nDotL, float alpha) {
    float a2 = square(alpha);
    float view = nDotL * sqrt(square(nDotV) * (1.0 - a2) + a2);
    float light = nDotV * sqrt(square(nDotL) * (1.0 - a2) + a2);
    return 0.5 / max(view + light, EPSILON);
}

vec3 fresnelSchlick(vec3 f0, float vDotH) {
    return f0 + (1.0 - f0) * pow5(1.0 - vDotH);
}

// Fibres that stand up from cloth.
float distributionCharlie(float nDotH, float alpha) {
    float sineSquared = max(1.0 - square(nDotH), EPSILON);
    return (2.0 + 1.0 / alpha) * pow(sineSquared, 0.5 / alpha) / TAU;
}

#endif
