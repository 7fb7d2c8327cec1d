#version 460
// The arithmetic that reaches a precise value may not be fused.

layout(triangles, fractional_odd_spacing, cw) in;

layout(location = 1) patch in float highest;
layout(location = 0) out float loose;

precise gl_Position;

void main() {
    vec4 first = gl_TessCoord.x * gl_in[0].gl_Position;
    gl_Position = first + gl_TessCoord.y * gl_in[1].gl_Position;
    loose = highest * gl_TessCoord.z + 0.5;
}
