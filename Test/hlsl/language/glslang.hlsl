// glslc:
// storage 1: 7
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    int calls = 0;
    bool both = inputs[0] < 0 && ++calls > 0;
    put(calls); // = 1
    put(-inputs[0] % 3); // = -1
}
