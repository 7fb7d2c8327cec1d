// Lights a surface, and is the entry point of every material.
#include "material.hlsli"

struct Light {
    float3 position;
    float range;
    float3 color;
    float coneScale;
    float3 direction;
    float coneOffset;
};

StructuredBuffer<Light> lights : register(t2);
TextureCube<float3> environment : register(t3);
Texture2D<float2> brdfTable : register(t4);

float distribution(float nh, float alpha) {
    return square(alpha / (1.0 + square(nh) * (square(alpha) - 1.0))) / PI;
}

float visibility(float nl, float nv, float alpha) {
    return 0.5 / max(lerp(2.0 * nl * nv, nl + nv, alpha), EPSILON);
}

float3 fresnel(float3 f0, float vh) {
    return lerp(f0, 1.0, pow5(1.0 - vh));
}

float3 reflectance(Surface surface) {
    return lerp(0.04, surface.baseColor, surface.metallic);
}

float3 respond(Surface surface, float3 v, float3 l) {
    float3 h = normalize(v + l);
    float nl = saturate(dot(surface.normal, l)), nv = abs(dot(surface.normal, v)) + EPSILON;
    float nh = saturate(dot(surface.normal, h)), vh = saturate(dot(v, h));
    float alpha = square(surface.roughness);
    float3 color = surface.baseColor * (1.0 - surface.metallic) / PI
        + fresnel(reflectance(surface), vh) * distribution(nh, alpha) * visibility(nl, nv, alpha);
#if SHEEN
    color += surface.sheenColor * (2.0 + rcp(alpha)) * pow(1.0 - square(nh), 0.5 / alpha) / TAU;
#endif
#if CLEARCOAT
    float coat = surface.clearcoat * fresnel(0.04, vh).x;
    color = lerp(color, distribution(nh, 0.05) * 0.25 / square(vh + EPSILON), coat);
#endif
    color *= nl;
#if SUBSURFACE
    color += surface.scatterColor * pow5(saturate(dot(v, -l))) / PI;
#endif
    return color;
}

#if SHADOWS
Texture2DArray<float> shadowMap : register(t5);
SamplerComparisonState shadowSampler : register(s6);

float sunVisibility(float3 position, float bias) {
    int cascade = dot(distance(position, frame.cameraPosition) > frame.cascadeEnds.xyz, int3(1, 1, 1));
    float3 p = mul(frame.cascades[cascade], float4(position, 1.0)).xyz * float3(0.5, 0.5, 1.0) + float3(0.5, 0.5, -bias);
    float3 size;
    shadowMap.GetDimensions(size.x, size.y, size.z);
    float sum = 0.0;
    [unroll] for (int tap = 0; tap < SHADOWS * SHADOWS; ++tap) {
        float2 offset = float2(tap % SHADOWS, tap / SHADOWS) - 0.5 * (SHADOWS - 1);
        sum += shadowMap.SampleCmpLevelZero(shadowSampler, float3(p.xy + offset / size.xy, cascade), p.z);
    }
    return sum / (SHADOWS * SHADOWS);
}
#endif

float3 directLight(Geometry geometry, Surface surface, float3 v) {
    float3 color = frame.sunColor * respond(surface, v, frame.toSun);
#if SHADOWS
    color *= sunVisibility(geometry.position, surface.shadowBias);
#endif
    for (uint i = 0; i < frame.lightCount; ++i) {
        Light light = lights[i];
        float3 toLight = light.position - geometry.position;
        float falloff = square(saturate(1.0 - square(dot(toLight, toLight) / square(light.range))));
        [branch] if (falloff > 0.0) {
            float3 l = normalize(toLight);
            float cone = saturate(dot(-l, light.direction) * light.coneScale + light.coneOffset);
            color += light.color * respond(surface, v, l) * falloff * square(cone) / dot(toLight, toLight);
        }
    }
    return color;
}

#if LIGHTMAP
Texture2D<float3> lightmap : register(t4, space1);
#endif

float3 ambientLight(Geometry geometry, Surface surface, float3 v) {
#if LIGHTMAP
    float3 irradiance = lightmap.Sample(linearSampler, geometry.lightmapUv);
#else
    float3 irradiance = environment.SampleLevel(linearSampler, surface.normal, 8.0);
#endif
    float2 terms = brdfTable.SampleLevel(linearSampler, float2(saturate(dot(surface.normal, v)), surface.roughness), 0);
    float3 mirrored = environment.SampleLevel(linearSampler, reflect(-v, surface.normal), 8.0 * surface.roughness);
    float3 diffuse = surface.baseColor * (1.0 - surface.metallic) * irradiance;
    return surface.occlusion * (diffuse + mirrored * (reflectance(surface) * terms.x + terms.y));
}

float4 main(Geometry geometry) : SV_Target {
    Surface surface = evaluateMaterial(geometry);
    float3 toCamera = frame.cameraPosition - geometry.position, v = normalize(toCamera);
    float3 color = directLight(geometry, surface, v) + ambientLight(geometry, surface, v);
#if EMISSIVE
    color += surface.emission;
#endif
#if FOG
    color = lerp(frame.fogColor, color, exp(-frame.fogDensity * length(toCamera)));
#endif
    return float4(color * frame.exposure, surface.alpha);
}
