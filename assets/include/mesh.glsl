// Vertices, pulled from a buffer and skinned.
#ifndef MESH_GLSL
#define MESH_GLSL

#include "features.glsl"

struct Vertex {
    vec3 position;
    uint color;
    vec3 normal;
    uint joints; // four indices
    vec4 tangent;
    vec2 uv;
    uint lightmapUv;
    uint weights;
};

layout(set = 0, binding = 2, std430) readonly buffer Vertices {
    Vertex vertices[];
};

layout(push_constant) uniform Draw {
    mat4 model;
    uint shadowView;
} draw;

#if SKINNED
layout(set = 0, binding = 3, std430) readonly buffer Joints {
    mat4 joints[];
};
#endif

mat4 modelMatrix(Vertex vertex) {
#if SKINNED
    vec4 weights = unpackUnorm4x8(vertex.weights);
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        skin += weights[i] * joints[bitfieldExtract(vertex.joints, 8 * i, 8)];
    }
    return draw.model * skin;
#else
    return draw.model;
#endif
}

#endif
