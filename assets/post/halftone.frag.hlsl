// Prints the picture as three turned screens of dots. HLSL is built like any other shader.

// A texture and its sampler may share the binding of a combined image sampler.
[[vk::binding(0, 2)]] Texture2D<float4> source;
[[vk::binding(0, 2)]] SamplerState sourceSampler;

#ifndef DOTS
#define DOTS 48
#endif

static const float TURNS[3] = {15.0, 75.0, 0.0};

// How much of one ink is at `uv`, where the screen's nearest dot is as large as the picture is dark.
float ink(float2 uv, int channel) {
    float s, c;
    sincos(radians(TURNS[channel]), s, c);
    const float2x2 turn = float2x2(c, -s, s, c);
    float2 onScreen = mul(turn, uv) * DOTS;
    float2 centre = floor(onScreen) + 0.5;
    float darkness = 1.0 - saturate(source.SampleLevel(sourceSampler, mul(centre / DOTS, turn), 0)[channel]);
    return smoothstep(-0.1, 0.1, 0.7 * sqrt(darkness) - distance(onScreen, centre));
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    float3 paper = 1.0;
    [unroll] for (int channel = 0; channel < 3; ++channel) {
        paper[channel] -= ink(uv, channel);
    }
    return float4(paper, 1.0);
}
