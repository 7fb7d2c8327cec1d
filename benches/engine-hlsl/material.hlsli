// A surface, and the textures that every material starts from.
#ifndef MATERIAL_HLSLI
#define MATERIAL_HLSLI

#include "frame.hlsli"

struct Geometry {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
#if NORMAL_MAP
    float4 tangent : TANGENT;
#endif
#if VERTEX_COLOR
    float4 color : COLOR;
#endif
#if LIGHTMAP
    float2 lightmapUv : TEXCOORD1;
#endif
};

struct Surface {
    float3 baseColor;
    float alpha;
    float3 normal;
    float roughness;
    float3 emission;
    float metallic;
    float3 sheenColor;
    float occlusion;
    float3 scatterColor;
    float clearcoat;
    float shadowBias;
};

cbuffer Material : register(b0, space1) {
    float4 baseColorFactor;
    float3 emissionFactor;
    float metallicFactor;
    float3 sheenFactor;
    float roughnessFactor;
    float3 scatterFactor;
    float clearcoatFactor;
    float normalScale;
    float shadowBiasFactor;
};

Texture2D baseColorMap : register(t1, space1);
Texture2D<float3> packedMap : register(t2, space1);
Texture2D<float3> normalMap : register(t3, space1);

#if NORMAL_MAP
float3 perturbNormal(Geometry geometry, float3 texel) {
    float3 n = normalize(geometry.normal), t = normalize(geometry.tangent.xyz);
    float3x3 basis = float3x3(t, cross(n, t) * geometry.tangent.w, n);
    return normalize(mul((texel * 2.0 - 1.0) * float3(normalScale.xx, 1.0), basis));
}
#endif

Surface sampleMaterial(Geometry geometry) {
    float4 color = baseColorFactor * baseColorMap.Sample(linearSampler, geometry.uv);
#if VERTEX_COLOR
    color *= geometry.color;
#endif
    float3 packed = packedMap.Sample(linearSampler, geometry.uv);
    Surface surface = (Surface)0;
    surface.baseColor = color.rgb;
    surface.alpha = color.a;
    surface.occlusion = packed.r;
    surface.roughness = clamp(roughnessFactor * packed.g, 0.045, 1.0);
    surface.metallic = metallicFactor * packed.b;
#if NORMAL_MAP
    surface.normal = perturbNormal(geometry, normalMap.Sample(linearSampler, geometry.uv));
#else
    surface.normal = normalize(geometry.normal);
#endif
    surface.emission = emissionFactor;
    surface.sheenColor = sheenFactor;
    surface.scatterColor = scatterFactor;
    surface.clearcoat = clearcoatFactor;
    surface.shadowBias = shadowBiasFactor;
    return surface;
}

#endif
