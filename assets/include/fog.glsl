// Fog that thins with height, and glows towards the sun.
#ifndef FOG_GLSL
#define FOG_GLSL

#include "frame.glsl"
#include "math.glsl"

vec3 applyFog(vec3 color, vec3 position) {
    vec3 ray = position - frame.cameraPosition;
    float density = frame.fogDensity * exp(-0.25 * (position.y + frame.cameraPosition.y));
    float glow = pow5(saturate(dot(normalize(ray), frame.toSun)));
    return mix(frame.fogColor + 0.2 * glow * frame.sunColor, color, exp(-density * length(ray)));
}

#endif
