// The environment, with drifting clouds and the sun's disc.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/environment.glsl"
#include "../include/frame.glsl"
#include "../include/noise.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 outColor;

void main() {
    vec3 ray = normalize(worldPosition(uv, 1.0) - frame.cameraPosition);
    vec3 color = sampleEnvironment(ray, 0.0);
    color += frame.sunColor * smoothstep(0.9995, 0.9998, dot(ray, frame.toSun));
    if (ray.y > 0.0) {
        float cloud = fractalNoise(ray.xz / (ray.y + 0.2) + 0.02 * frame.time, 5);
        color = mix(color, vec3(1.0), smoothstep(0.45, 0.8, cloud) * min(8.0 * ray.y, 1.0));
    }
    outColor = vec4(color, 1.0);
}
