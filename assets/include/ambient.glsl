// Image-based lighting, by the split-sum approximation.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

#include "brdf.glsl"
#include "environment.glsl"
#include "surface.glsl"

layout(set = 0, binding = 6) uniform sampler2D brdfTable;
#if LIGHTMAP
layout(set = 1, binding = 4) uniform sampler2D lightmap;
#endif

vec3 ambientLight(Geometry geometry, Surface surface, vec3 v) {
    float nDotV = saturate(dot(surface.normal, v));
    vec3 mirror = reflect(-v, surface.normal);
#if LIGHTMAP
    vec3 irradiance = texture(lightmap, geometry.lightmapUv).rgb;
#else
    vec3 irradiance = sampleEnvironment(surface.normal, 1.0);
#endif
    vec2 response = textureLod(brdfTable, vec2(nDotV, surface.roughness), 0.0).rg;
    vec3 specular = specularColor(surface) * response.x + response.y;
    vec3 color = irradiance * diffuseColor(surface);
    color += sampleEnvironment(mirror, surface.roughness) * specular;
#if CLEARCOAT
    float coat = surface.clearcoat * fresnelSchlick(vec3(0.04), nDotV).x;
    color = mix(color, sampleEnvironment(mirror, surface.clearcoatRoughness), coat);
#endif
    return color * surface.occlusion;
}

#endif
