#version 460
// A ray traced from a fragment shader.
#extension GL_EXT_ray_query : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) in vec3 position;
layout(location = 0) out float reach;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 0xff, position, 0.01, vec3(0, 1, 0), 99.0);
    while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
    reach = rayQueryGetIntersectionTEXT(query, true);
}
