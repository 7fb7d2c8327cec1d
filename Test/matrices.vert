#version 460
// Matrix arithmetic, constructors, swizzles and comparison of aggregates.

layout(binding = 0) uniform Transforms {
    mat4 model;
    layout(row_major) mat3x2 skew;
    dvec2 origin;
};

layout(location = 0) in vec3 normal;
layout(location = 0) out vec3 result;

void main() {
    mat3 rotation = transpose(inverse(mat3(model)));
    result = normal * (rotation + mat3(2.0));
    result.zx -= skew * normal + vec2(origin);
    gl_PointSize = float(skew == mat3x2(rotation));
}
