#version 310 es
// Precision qualifiers, and how they spread through expressions.

precision mediump float;

layout(binding = 0) uniform lowp sampler2D albedo;
layout(location = 0) in highp vec2 uv;
layout(location = 1) in float fade;
layout(location = 0) out vec4 color;

void main() {
    highp float exact = uv.x * fade;
    color = texture(albedo, uv) * (fade + 0.5);
    color.a = exact;
}
