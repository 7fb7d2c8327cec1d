// The metallic-roughness material of glTF.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "surface.glsl"

layout(set = 1, binding = 0) uniform Material {
    vec4 baseColor;
    vec3 emission;
    float metallic;
    vec3 sheenColor;
    float roughness;
    vec3 scatterColor;
    float normalScale;
    float clearcoat;
    float clearcoatRoughness;
    float alphaCutoff;
    float shadowBias;
} material;

layout(set = 1, binding = 1) uniform sampler2D baseColorMap;
layout(set = 1, binding = 2) uniform sampler2D occlusionRoughnessMetallicMap;
#if NORMAL_MAP
layout(set = 1, binding = 3) uniform sampler2D normalMap;
#endif

Surface sampleMaterial(Geometry geometry) {
    vec4 base = material.baseColor * texture(baseColorMap, geometry.uv);
#if VERTEX_COLOR
    base *= geometry.color;
#endif
    vec3 channels = texture(occlusionRoughnessMetallicMap, geometry.uv).rgb;

    Surface surface;
    surface.baseColor = base.rgb;
    surface.alpha = base.a;
    surface.occlusion = channels.r;
    surface.roughness = clamp(material.roughness * channels.g, 0.05, 1.0);
    surface.metallic = material.metallic * channels.b;
#if NORMAL_MAP
    vec2 slope = (texture(normalMap, geometry.uv).xy * 2.0 - 1.0) * material.normalScale;
    surface.normal = perturbNormal(geometry, vec3(slope, 1.0));
#else
    surface.normal = normalize(geometry.normal);
#endif
#if EMISSIVE
    surface.emission = material.emission;
#endif
#if CLEARCOAT
    surface.clearcoat = material.clearcoat;
    surface.clearcoatRoughness = material.clearcoatRoughness;
#endif
#if SHEEN
    surface.sheenColor = material.sheenColor;
#endif
#if SUBSURFACE
    surface.scatterColor = material.scatterColor;
#endif
#if SHADOWS
    surface.shadowBias = material.shadowBias;
#endif
    return surface;
}

#endif
