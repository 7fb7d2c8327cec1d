// What every pass of a frame knows, and small helpers.
#ifndef FRAME_HLSLI
#define FRAME_HLSLI

static const float PI = 3.14159265359;
static const float TAU = 2.0 * PI;
static const float EPSILON = 1e-4;
static const int CASCADE_COUNT = 4;

struct Frame {
    float4x4 viewProjection;
    float4x4 cascades[CASCADE_COUNT];
    float4 cascadeEnds;
    float3 cameraPosition;
    float time;
    float3 toSun;
    uint lightCount;
    float3 sunColor;
    float exposure;
    float3 fogColor;
    float fogDensity;
};

cbuffer FrameConstants : register(b0) {
    Frame frame;
};

SamplerState linearSampler : register(s1);

float square(float x) {
    return x * x;
}

float pow5(float x) {
    return square(square(x)) * x;
}

float luminance(float3 color) {
    return dot(color, float3(0.2126, 0.7152, 0.0722));
}

float3 adjustSaturation(float3 color, float amount) {
    return lerp(luminance(color).xxx, color, amount);
}

#endif
