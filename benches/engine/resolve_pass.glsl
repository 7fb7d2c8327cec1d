// The entry point of a material that is shaded from a visibility buffer.
#include "shading.glsl"
#include "transform.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0) uniform sampler2D visibility;
layout(set = 2, binding = 2, rgba16f) writeonly uniform image2D target;

#define INTERPOLATE(member) geometry.member = a.member * weights.x + b.member * weights.y + c.member * weights.z

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec3 seen = texelFetch(visibility, texel, 0).xyz;
    int first = 3 * (int(seen.z * 4096.0) % (vertices.length() / 3));
    vec3 weights = vec3(seen.xy, 1.0) / (seen.x + seen.y + 1.0);

    Geometry a = transformVertex(vertices[first]);
    Geometry b = transformVertex(vertices[first + 1]);
    Geometry c = transformVertex(vertices[first + 2]);
    Geometry geometry;
    INTERPOLATE(position);
    INTERPOLATE(normal);
    INTERPOLATE(uv);
#if NORMAL_MAP
    INTERPOLATE(tangent);
#endif
#if VERTEX_COLOR
    INTERPOLATE(color);
#endif
#if LIGHTMAP
    INTERPOLATE(lightmapUv);
#endif

    imageStore(target, texel, vec4(shade(geometry, evaluateMaterial(geometry)), 1.0));
}
