// Functions that are one instruction, and a built-in variable by its number.
// storage 1: 0xf0, 7
#include "../results.hlsli"

RWStructuredBuffer<uint> words : register(u1);

[[vk::ext_instruction(/* OpBitFieldUExtract */ 203)]]
uint extract(uint base, uint offset, uint count);

template <typename T>
[[vk::ext_instruction(/* UMax */ 41, "GLSL.std.450")]]
T larger(T a, T b);

[[vk::ext_instruction(/* OpCompositeExtract */ 81)]]
uint lane(uint3 of, [[vk::ext_literal]] uint index);

[[vk::ext_instruction(/* OpAtomicIIncrement */ 232)]]
uint increment([[vk::ext_reference]] uint place, uint scope, uint semantics);

[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]]
static const uint3 groups;

[numthreads(1, 1, 1)]
void main() {
    put(extract(words[0], 5, 2)); // = 3
    put(larger(words[0], words[1])); // = 0xf0
    put(lane(groups + uint3(1, 2, 3), 2)); // = 4
    put(increment(words[1], vk::DeviceScope, 0)); // = 7
    put(words[1]); // = 8
}
