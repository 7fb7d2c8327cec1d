#version 460
// Instanced geometry that chooses its layer.

layout(triangles, invocations = 6) in;
layout(triangle_strip, max_vertices = 3) out;

void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Layer = gl_InvocationID;
        gl_PrimitiveID = gl_PrimitiveIDIn;
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
    EndPrimitive();
}
