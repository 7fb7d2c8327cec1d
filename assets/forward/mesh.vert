// Places a mesh for the forward pass.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/frame.glsl"
#include "../include/transform.glsl"

layout(location = 0) out Geometry geometry;

// A depth pre-pass must arrive at exactly the same depth.
invariant gl_Position;

void main() {
    Geometry world = transformVertex(vertices[gl_VertexIndex]);
    geometry = world;
    gl_Position = frame.viewProjection * vec4(world.position, 1.0);
}
