// storage 1: 0x00f0a5c3, 7
#include "../results.hlsli"

enum Mode : uint { OFF, DIM, BRIGHT };
struct Packed { uint low : 4; uint high : 8; uint : 4; Mode mode : 2; uint rest : 14; int next; };
struct Signed { int small : 3; int : 0; int apart : 5; uint other : 1; uint64_t wide : 40; };
RWStructuredBuffer<Packed> packed : register(u1);

void bump(inout uint x) { x++; }

[numthreads(1, 1, 1)]
void main() {
    put(packed[0].low); put(packed[0].high); put(packed[0].rest); put(packed[0].next); // = 3, 0x5c, 0x3c, 7
    packed[0].mode = BRIGHT;
    packed[0].low += 14;
    bump(packed[0].high);
    put((uint)packed[0]); // = 0x00f2a5d1

    Packed listed = {1, 2, DIM, 3, 4};
    put((uint)listed); put(listed.next); // = 0x000d0021, 4
    uint values[] = {listed};
    put(values[1]); put(values[4]); // = 2, 4
    put(listed.low = 0x1f); put(listed.low++); put(listed.low); put(listed.high); // = 15, 15, 0, 2
    put(((Packed)0x120).high); // = 0x12

    Signed s = (Signed)0;
    s.small = 5;
    s.wide = 0xff12345678ffull;
    put(s.small); put(s.apart); put(uint(s.wide >> 32)); // = -3, 0, 0x12
    put(sizeof(Packed)); put(sizeof(Signed)); // = 8, 24
}
