#version 460
// Attributes, an output block, built-in variables and invariance.
#extension GL_EXT_multiview : require

layout(location = 0) in vec3 position;
layout(location = 1) in mat2 rotation;
layout(location = 3, component = 2) in uvec2 ids;

layout(location = 0) out Varyings {
    noperspective vec2 uv;
    flat uint id;
} result;

layout(push_constant) uniform Views { mat4 views[2]; };

invariant gl_Position;

void main() {
    gl_Position = views[gl_ViewIndex] * vec4(position, 1);
    gl_ClipDistance[1] = position.z;
    result.uv = rotation * position.xy;
    result.id = ids.y + gl_InstanceIndex - gl_BaseInstance;
}
