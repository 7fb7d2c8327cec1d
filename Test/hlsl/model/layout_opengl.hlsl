// OpenGL's layouts, and matrices by rows.
// dxc: -fvk-use-gl-layout -Zpr
// uniform 1: 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0
#include "../results.hlsli"

cbuffer Numbers : register(b1) { float first; float3 apart; float2x2 rows; };

[numthreads(1, 1, 1)]
void main() {
    put(apart.x); put(rows[0][1]); put(rows[1][0]); // = 4.0, 9.0, 12.0
}
