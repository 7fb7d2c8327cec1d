// Numbers that share a word, and the functions of bits at every width.
// dxc: -enable-16bit-types
// storage 1: 0xa100b2c3, 0xd7b0c372, 0x4f57c2a3, 0x80ff017f, 0, 1
#include "../results.hlsli"

StructuredBuffer<uint> words : register(t1);

void put4(int4 v) { put(v.x); put(v.y); put(v.z); put(v.w); }

[numthreads(1, 1, 1)]
void main() {
    uint bytes = words[3], zero = words[4], one = words[5];
    put4(msad4(words[0], uint2(words[1], words[2]), uint4(1, 2, 3, 4))); // = 153, 6, 92, 113
    put4(unpack_s8s32(bytes)); // = 127, 1, -1, -128
    put4(unpack_u8u16(bytes)); // = 127, 1, 255, 128
    put(dot4add_i8packed(bytes, 0x01020304, 1000)); // = 1381
    put(dot4add_u8packed(bytes, 0x01020304, 1000)); // = 2149
    int4 wide = int4(300, -300, 5, -1) + (int)zero;
    put(pack_s8(wide)); // = 0xff05d42c
    put(pack_clamp_s8(wide)); // = 0xff05807f
    put(pack_clamp_u8(wide)); // = 0x000500ff
    put(dot2add(half2(1.5, 2), half2(one, 4), 0.25)); // = 9.75
    put4(AddUint64(uint4(0xffffffff, 1, 7, 0), uint4(one, 2, one, 0))); // = 0, 4, 8, 0

    uint64_t big = (uint64_t)(6 * one) << 40;
    put(countbits(big + 1)); // = 3
    put(firstbitlow(big)); // = 41
    put(firstbithigh(big + 1)); // = 42
    put(firstbithigh(~(int64_t)big)); // = 42
    put(firstbitlow((uint64_t)zero)); // = 0xffffffff
    put((uint)reversebits(big)); // = 0x600000
    int16_t small = (int16_t)(zero - 2);
    put(countbits(small)); // = 15
    put(firstbithigh(small)); // = 0
    put((uint)reversebits((uint16_t)one)); // = 0x8000
    put((uint)asuint16((half)one)); // = 0x3c00
    put4(isnormal(asfloat(uint4(one, 0x3f800000, 0x7f800000, 0x7fc00000)))); // = 0, 1, 0, 0

    bool4 odd = uint4(0, one, 0, one);
    put4(select(odd, int4(1, 2, 3, 4), -1)); // = -1, 2, -1, 4
    put4(and(odd, bool4(true, true, false, false))); // = 0, 1, 0, 0
    put4(or(odd, bool4(true, true, false, false))); // = 1, 1, 0, 1
}
