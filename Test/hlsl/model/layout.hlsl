// DXC's own layout: a vector keeps within 16 bytes, and an array in a `cbuffer` has whole registers.
// uniform 1: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
// storage 2: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
// push: 0, 1, 2, 3, 4, 5
#include "../results.hlsli"

cbuffer Numbers : register(b1) { uint first; uint3 beside; uint list[2]; uint after; };
struct Element { uint3 a; uint2 b; };
StructuredBuffer<Element> elements : register(t2);
struct Pushed { uint a; [[vk::offset(16)]] uint b; };
[[vk::push_constant]] Pushed pushed;

[numthreads(1, 1, 1)]
void main() {
    put(beside.x); put(list[1]); put(after); // = 1, 8, 12
    put(elements[0].b.x); put(elements[1].a.x); // = 4, 8
    put(pushed.b); // = 4
}
