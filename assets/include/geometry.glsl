// A point of a mesh, in world space.
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL

#include "features.glsl"

struct Geometry {
    vec3 position;
    vec3 normal;
    vec2 uv;
#if NORMAL_MAP
    vec4 tangent;
#endif
#if VERTEX_COLOR
    vec4 color;
#endif
#if LIGHTMAP
    vec2 lightmapUv;
#endif
};

#if NORMAL_MAP
vec3 perturbNormal(Geometry geometry, vec3 detail) {
    vec3 n = normalize(geometry.normal);
    vec3 t = normalize(geometry.tangent.xyz - n * dot(n, geometry.tangent.xyz));
    return normalize(mat3(t, cross(n, t) * geometry.tangent.w, n) * detail);
}
#endif

#endif
