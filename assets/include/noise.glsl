// Hashes and noise that need no texture.
#ifndef NOISE_GLSL
#define NOISE_GLSL

uint hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
    return (x >> 22u) ^ x;
}

// In [0, 1).
float random(uvec3 seed) {
    return float(hash(seed.x + hash(seed.y + hash(seed.z))) >> 8u) / 16777216.0;
}

float valueNoise(vec2 p) {
    uvec3 cell = uvec3(ivec2(floor(p)), 0);
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    float below = mix(random(cell), random(cell + uvec3(1, 0, 0)), t.x);
    float above = mix(random(cell + uvec3(0, 1, 0)), random(cell + uvec3(1, 1, 0)), t.x);
    return mix(below, above, t.y);
}

float fractalNoise(vec2 p, int octaves) {
    float sum = 0.0;
    for (int i = 1; i <= octaves; ++i) {
        float scale = float(1 << i);
        sum += valueNoise(p * scale) / scale;
    }
    return sum;
}

#endif
