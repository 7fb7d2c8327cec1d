// Each invocation writes the outputs themselves, and reads the payload in place.
// dxc: -T ms_6_5 -fspv-target-env=vulkan1.3 -fvk-invert-y
struct Surface { float2 uv : UV; bool is_wet : WET; };
struct Vertex { float4 position : SV_Position; Surface surface; float2 clip : SV_ClipDistance; };
struct Face { uint id : SV_PrimitiveID; bool is_hidden : SV_CullPrimitive; float3 tint : TINT; };
struct Work { float4 corners[64]; };

void place(out Vertex vertex, float4 position) {
    vertex = (Vertex)0;
    vertex.position = position;
}

[outputtopology("triangle")]
[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex, in payload Work work, out vertices Vertex corners[64],
          out indices uint3 triangles[32], out primitives Face faces[32]) {
    SetMeshOutputCounts(64, 32);
    place(corners[id], work.corners[id]);
    corners[id + 32].position.y = 5;
    corners[id + 32].clip.y = 3;
    corners[id + 32].surface.is_wet = true;
    triangles[id] = uint3(id, id + 1, id + 2);
    Face face = { id, false, 1, 2, 3 };
    faces[id] = face;
}
// has: OpExecutionMode %main OutputVertices 64
// has: OpExecutionMode %main OutputPrimitivesEXT 32
// has: BuiltIn PrimitiveTriangleIndicesEXT
// has: OpDecorate %out_var_WET Location 1
// has: OpDecorate %out_var_TINT Location 2
// has: OpDecorate %out_var_TINT PerPrimitiveEXT
// has: OpAccessChain %_ptr_TaskPayloadWorkgroupEXT_v4float
// has: OpAccessChain %_ptr_Output_float %out_var_SV_ClipDistance
// has: OpConstantComposite %v4float %float_1 %float_n1 %float_1 %float_1
// has: OpSetMeshOutputsEXT %uint_64 %uint_32
