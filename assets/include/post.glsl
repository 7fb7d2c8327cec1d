// The interface of a full-screen pass.
#ifndef POST_GLSL
#define POST_GLSL

layout(set = 2, binding = 0) uniform sampler2D source;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 outColor;

// The source, `offset` texels away.
vec3 tap(vec2 offset) {
    return textureLod(source, uv + offset / vec2(textureSize(source, 0)), 0.0).rgb;
}

#endif
