// Only an entry point that reaches an ordered view has a critical section.
// dxc: -T lib_6_6
RasterizerOrderedTexture2D<float4> layers;
RasterizerOrderedStructuredBuffer<uint> counts;

void blend(uint2 at) { layers[at] += counts[at.x]++; }

[shader("pixel")]
void ordered(float4 position : SV_Position, uint index : SV_SampleIndex) { blend(position.xy); }

[shader("pixel")]
float4 plain() : SV_Target { return 1; }
// has: OpExecutionMode %ordered SampleInterlockOrderedEXT
// has: OpBeginInvocationInterlockEXT
// has: OpEndInvocationInterlockEXT
// has: OpDecorate %layers Coherent
// lacks: OpExecutionMode %plain .. Interlock
