#version 460
// Sampling, fetching, gathering and queries.
#extension GL_EXT_nonuniform_qualifier : require

layout(binding = 0) uniform texture2D images[];
layout(binding = 1) uniform sampler nearest;
layout(binding = 2) uniform samplerCubeArrayShadow shadows;
layout(binding = 3) uniform usampler2DMS ids;
layout(binding = 4) uniform sampler2D plain;
layout(binding = 5, input_attachment_index = 1) uniform subpassInput previous;

layout(location = 0) sample in vec4 at;
layout(location = 0, index = 0) out vec4 color;

void main() {
    uint id = texelFetch(ids, ivec2(gl_FragCoord), gl_SampleID).x;
    color = texture(nonuniformEXT(sampler2D(images[id], nearest)), at.xy, 0.5);
    color *= texture(shadows, at, 0.25) * textureQueryLod(plain, at.xy).x;
    color += textureGatherOffset(plain, at.xy, ivec2(1, -1), 2);
    color += textureProjGrad(plain, at.xyz, dFdx(at.xy), dFdyFine(at.xy));
    color -= subpassLoad(previous) / textureSize(plain, 0).x;
    gl_FragDepth = color.a;
}
