// Functions that take a resource and branch, called where a loop goes round.
#include "../results.hlsli"
// storage 1: 2, 0, 5, 3, 9, 7
StructuredBuffer<uint> links : register(t1);

uint next(StructuredBuffer<uint> list, uint at) {
    if (at > 4) {
        return 99;
    }
    return list[at];
}

uint first_above(StructuredBuffer<uint> list, uint least) {
    for (uint at = 0; at < 6; at++) {
        if (list[at] > least) {
            return at;
        }
    }
    return 6;
}

[numthreads(1, 1, 1)]
void main() {
    for (uint at = 0; at != 99; at = next(links, at)) {
        put(at); // = 0, 2, 5
    }
    uint least = 0;
    do {
        least += 3;
    } while (first_above(links, least) < 6);
    put(least); // = 9
    [unroll]
    for (uint turn = 0; turn < 3; put(first_above(links, 2 * turn++))) {} // = 0, 2, 2
}
