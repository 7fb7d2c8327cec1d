#version 460
// Every statement, and operators that evaluate only what they need.
#extension GL_EXT_control_flow_attributes : require

layout(location = 0) flat in int mode;
layout(location = 0) out float result;

void main() {
    int n = mode;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        if (i == mode) continue;
        n += i;
    }
    while (n > 9 && --n != 12) {
        if (n == 20) break;
    }
    do n <<= 1; while (n < 3);
    switch (n) {
    case 4:
        n = -n;
    case 5:
    case 6:
        break;
    default:
        discard;
    }
    result = n < 0 ? sqrt(float(-n)) : 1.0;
}
