#version 460
// Folded constants, specialization constants and arrays that they size.

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int TAPS = 3;
layout(constant_id = 2) const bool WIDE = false;

const int SPAN = WIDE ? 2 * TAPS + 1 : TAPS;
const float TABLE[] = float[](cos(0.0), 1.0 / 4.0, length(vec2(3, 4)));

shared float window[SPAN];
layout(binding = 0) buffer Result { float result; };

void main() {
    window[gl_WorkGroupSize.x] = TABLE[gl_LocalInvocationIndex];
    result = window[0] * TABLE[2] + window.length();
}
