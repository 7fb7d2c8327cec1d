// Values of any type in byte-address buffers, and atomic operations on them.
// dxc: -enable-16bit-types
// storage 1: 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 0x00020001, 0x00040003, 9, 1, 0, 0
// storage 2: 0xffffffff, 0xffffffff, 0, 0, 0, 0, 0, 0, 5, 2.5, 0xffffffff, 0
#include "../results.hlsli"

ByteAddressBuffer source : register(t1);
RWByteAddressBuffer target : register(u2);

struct Mixed { uint16_t a; uint16_t3 b; uint64_t c; };
struct Rows { row_major float2x3 m; };

[numthreads(1, 1, 1)]
void main() {
    put(source.Load<float2x3>(0)[0][1]); // = 3.0
    put(source.Load<Rows>(0).m[0][1]); // = 2.0
    put(source.Load<float[3]>(8)[2]); // = 5.0
    Mixed mixed = source.Load<Mixed>(24);
    put((uint)mixed.a); put((uint)mixed.b.x); put((uint)mixed.b.z); // = 1, 2, 4
    put((uint)(mixed.c >> 32)); // = 1
    put((uint)source.Load<uint16_t>(26)); // = 2

    target.Store<uint16_t>(2, 0x1234);
    put(target.Load(0)); // = 0x1234ffff
    target.Store(8, 1.5);
    put(target.Load(8)); // = 1.5
    target.Store<Mixed>(16, mixed);
    put(target.Load(20)); put(target.Load(28)); // = 0x00040003, 1

    uint old;
    target.InterlockedMin(32, -3, old);
    put(old); put(target.Load(32)); // = 5, -3
    float real;
    target.InterlockedCompareExchangeFloatBitwise(36, 2.5, 7.0, real);
    put(real); put(target.Load(36)); // = 2.5, 7.0
    target.InterlockedAdd64(40, 2);
    put(target.Load(40)); put(target.Load(44)); // = 1, 1
}
