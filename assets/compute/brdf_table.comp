// Integrates the specular BRDF into the table that ambient.glsl reads.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/brdf.glsl"
#include "../include/sampling.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 2, rgba16f) writeonly uniform image2D target;

layout(constant_id = 0) const uint SAMPLES = 128;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(texel) + 0.5) / vec2(imageSize(target));
    float alpha = square(uv.y);
    vec3 v = vec3(sqrt(1.0 - square(uv.x)), 0.0, uv.x);

    vec2 sum = vec2(0.0);
    for (uint i = 0; i < SAMPLES; ++i) {
        vec3 h = sampleGgx(hammersley(i, SAMPLES), alpha);
        vec3 l = reflect(-v, h);
        if (l.z <= 0.0) {
            continue;
        }
        float vDotH = saturate(dot(v, h));
        float weight = 4.0 * visibilitySmith(v.z, l.z, alpha) * l.z * vDotH / h.z;
        float fresnel = pow5(1.0 - vDotH);
        sum += weight * vec2(1.0 - fresnel, fresnel);
    }
    imageStore(target, texel, vec4(sum / float(SAMPLES), 0.0, 1.0));
}
