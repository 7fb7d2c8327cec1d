// The sky, prefiltered so that each mip level is one roughness.
#ifndef ENVIRONMENT_GLSL
#define ENVIRONMENT_GLSL

layout(set = 0, binding = 5) uniform samplerCube environmentMap;

vec3 sampleEnvironment(vec3 direction, float roughness) {
    float level = roughness * float(textureQueryLevels(environmentMap) - 1);
    return textureLod(environmentMap, direction, level).rgb;
}

#endif
