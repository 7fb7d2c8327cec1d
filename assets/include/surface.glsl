// What a material tells the lighting about one point.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "geometry.glsl"

struct Surface {
    vec3 baseColor;
    float alpha;
    vec3 normal;
    float metallic;
    float roughness;
    float occlusion;
#if EMISSIVE
    vec3 emission;
#endif
#if CLEARCOAT
    float clearcoat;
    float clearcoatRoughness;
#endif
#if SHEEN
    vec3 sheenColor;
#endif
#if SUBSURFACE
    vec3 scatterColor;
#endif
#if SHADOWS
    float shadowBias;
#endif
};

vec3 diffuseColor(Surface surface) {
    return surface.baseColor * (1.0 - surface.metallic);
}

vec3 specularColor(Surface surface) {
    return mix(vec3(0.04), surface.baseColor, surface.metallic);
}

#endif
