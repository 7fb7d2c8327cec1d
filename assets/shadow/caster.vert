// Places a mesh in one view of a shadow map.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/frame.glsl"
#include "../include/mesh.glsl"

layout(location = 0) out vec2 uv;

void main() {
    Vertex vertex = vertices[gl_VertexIndex];
    uv = vertex.uv;
    gl_Position = frame.cascades[draw.shadowView] * modelMatrix(vertex) * vec4(vertex.position, 1.0);
}
