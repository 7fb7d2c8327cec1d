// Colour spaces.
#ifndef COLOR_GLSL
#define COLOR_GLSL

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

vec3 linearToSrgb(vec3 color) {
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

vec3 adjustSaturation(vec3 color, float saturation) {
    return mix(vec3(luminance(color)), color, saturation);
}

#endif
