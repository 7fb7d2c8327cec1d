// Constants and small helpers.
#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265359;
const float TAU = 2.0 * PI;
const float EPSILON = 1e-4;

#define saturate(x) clamp(x, 0.0, 1.0)

float square(float x) {
    return x * x;
}

float pow5(float x) {
    return square(square(x)) * x;
}

// An orthonormal basis whose third axis is `n`.
mat3 basisAround(vec3 n) {
    vec3 up = abs(n.z) < 0.999 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
    vec3 t = normalize(cross(up, n));
    return mat3(t, cross(n, t), n);
}

#endif
