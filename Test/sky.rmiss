#version 460
// Writes the payload of a ray that hit nothing.
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT vec3 color;

void main() {
    color = mix(vec3(1), vec3(0.25, 0.5, 1), gl_WorldRayDirectionEXT.y);
}
