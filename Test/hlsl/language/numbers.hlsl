// dxc: -enable-16bit-types
// storage 1: 1
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

[numthreads(1, 1, 1)]
void main() {
    half h = inputs[0];
    uint16_t narrow = 65535 * inputs[0];
    put(sizeof(h * 2.0)); put(sizeof(h * 2.0f)); put(sizeof(h * float(2.0))); // = 2, 4, 4
    put(uint(narrow + 1)); put(uint(narrow + 1u)); // = 0, 65536
    put(float(h + 2048.0)); // = 2048.0

    uint64_t wide = 1 << 40;
    int64_t product = 100000 * 100000;
    put(uint(wide >> 39)); put(int(product / 1000000)); put(-1 < 0xffffffff); // = 2, 10000, 1
    put(-inputs[0] < 0x7fffffff); put((-inputs[0] & 0x80000000) >> 31); // = 1, -1
    double third = 1.0 / 3.0;
    put(third == 1.0l / 3.0l); put(7 / 2 * 1.0); // = 1, 3.0
}
