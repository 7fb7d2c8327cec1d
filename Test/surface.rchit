#version 460
// A shader record, and a call to a callable shader.
#extension GL_EXT_ray_tracing : require

layout(shaderRecordEXT) buffer Record { uint material; };
layout(location = 0) rayPayloadInEXT vec3 color;
layout(location = 1) callableDataEXT vec3 shaded;

void main() {
    shaded = gl_ObjectToWorld3x4EXT[gl_InstanceCustomIndexEXT].xyz;
    executeCallableEXT(material, 1);
    color = shaded;
}
