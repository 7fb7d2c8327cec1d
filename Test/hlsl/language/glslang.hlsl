// What only glslang's dialect has.
// glslc:
// storage 1: 7
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

struct Sample { float weight; float2 offset; float depth; };

[numthreads(1, 1, 1)]
void main() {
    int calls = 0;
    bool both = inputs[0] < 0 && ++calls > 0;
    put(calls); // = 1
    put(-inputs[0] % 3); // = -1

    int4 padded = {inputs[0], 2};
    put(padded.x); put(padded.y); put(padded.w); // = 7, 2, 0
    int2 rows[2] = {1, 2};
    put(rows[0].y); put(rows[1].x); // = 0, 2
    Sample s = {1, {2}, 3};
    put(s.offset.x); put(s.offset.y); put(s.depth); // = 2.0, 0.0, 3.0
}
