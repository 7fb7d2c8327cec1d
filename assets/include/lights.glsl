// Point and spot lights.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "math.glsl"

struct Light {
    vec3 position;
    float range;
    vec3 color;
    float coneScale; // 0 for a point light
    vec3 direction;
    float coneOffset; // 1 for a point light
};

layout(set = 0, binding = 1, std430) readonly buffer Lights {
    Light lights[];
};

// Inverse square, brought smoothly to nothing at the light's range.
float attenuation(Light light, vec3 toLight) {
    float distanceSquared = max(dot(toLight, toLight), EPSILON);
    float window = saturate(1.0 - square(distanceSquared / square(light.range)));
    float alignment = dot(light.direction, -toLight) * inversesqrt(distanceSquared);
    float cone = saturate(alignment * light.coneScale + light.coneOffset);
    return square(window * cone) / distanceSquared;
}

#endif
