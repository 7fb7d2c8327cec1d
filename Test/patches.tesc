#version 460
// Per-vertex and per-patch outputs, and a barrier between them.

layout(vertices = 3) out;

layout(location = 0) in float heights[];
layout(location = 0) out float raised[];
layout(location = 1) patch out float highest;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    raised[gl_InvocationID] = heights[gl_InvocationID] + 1.0;
    barrier();
    highest = max(raised[0], raised[1]);
    gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = float(gl_PatchVerticesIn);
}
