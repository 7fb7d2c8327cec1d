// What every pass of a frame knows. Set 0 is the frame's, 1 the material's, 2 the pass's.
#ifndef FRAME_GLSL
#define FRAME_GLSL

const int CASCADE_COUNT = 4;

layout(set = 0, binding = 0) uniform Frame {
    mat4 viewProjection;
    mat4 inverseViewProjection;
    mat4 cascades[CASCADE_COUNT];
    vec4 cascadeEnds;
    vec3 cameraPosition;
    float time;
    vec3 toSun;
    float exposure;
    vec3 sunColor;
    float deltaTime;
    vec3 fogColor;
    float fogDensity;
} frame;

vec3 worldPosition(vec2 uv, float depth) {
    vec4 position = frame.inverseViewProjection * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return position.xyz / position.w;
}

#endif
