// Direct3D's layout: nothing is padded at its end, and structured buffers are packed as in C.
// dxc: -fvk-use-dx-layout
// uniform 1: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
// storage 2: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
#include "../results.hlsli"

struct Inner { uint1x2 spread; };
cbuffer Numbers : register(b1) { uint list[2]; uint after; uint1x2 row; uint last; Inner inner; };
struct Element { uint3 a; uint2 b; };
StructuredBuffer<Element> elements : register(t2);

[numthreads(1, 1, 1)]
void main() {
    put(list[1]); put(after); // = 4, 5
    put(row._m00); put(row[0].y); put(last); // = 8, 12, 13
    Inner copy = inner;
    put(copy.spread._m01); // = 20
    put(elements[0].b.x); put(elements[1].a.x); // = 3, 5
}
