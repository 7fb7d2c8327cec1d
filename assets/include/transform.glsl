// From a vertex to its place in the world.
#ifndef TRANSFORM_GLSL
#define TRANSFORM_GLSL

#include "geometry.glsl"
#include "mesh.glsl"

Geometry transformVertex(Vertex vertex) {
    mat4 model = modelMatrix(vertex);
    Geometry geometry;
    geometry.position = vec3(model * vec4(vertex.position, 1.0));
    geometry.normal = transpose(inverse(mat3(model))) * vertex.normal;
    geometry.uv = vertex.uv;
#if NORMAL_MAP
    geometry.tangent = vec4(mat3(model) * vertex.tangent.xyz, vertex.tangent.w);
#endif
#if VERTEX_COLOR
    geometry.color = unpackUnorm4x8(vertex.color);
#endif
#if LIGHTMAP
    geometry.lightmapUv = unpackUnorm2x16(vertex.lightmapUv);
#endif
    return geometry;
}

#endif
