// All the light that leaves a surface towards the camera.
#ifndef SHADING_GLSL
#define SHADING_GLSL

#include "ambient.glsl"
#include "direct.glsl"
#include "frame.glsl"
#include "lights.glsl"
#if SHADOWS
#include "shadows.glsl"
#endif
#if FOG
#include "fog.glsl"
#endif

vec3 shade(Geometry geometry, Surface surface) {
    vec3 v = normalize(frame.cameraPosition - geometry.position);
    vec3 color = reflectance(surface, v, frame.toSun) * frame.sunColor;
#if SHADOWS
    color *= sunVisibility(geometry.position, surface.shadowBias);
#endif
    for (int i = 0; i < lights.length(); ++i) {
        vec3 toLight = lights[i].position - geometry.position;
        float strength = attenuation(lights[i], toLight);
        if (strength > 0.0) {
            color += reflectance(surface, v, normalize(toLight)) * lights[i].color * strength;
        }
    }
    color += ambientLight(geometry, surface, v);
#if EMISSIVE
    color += surface.emission;
#endif
#if FOG
    color = applyFog(color, geometry.position);
#endif
    return color;
}

#endif
