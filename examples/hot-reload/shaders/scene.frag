#version 450
// A ball of gyroid lattice on a polished floor, drawn by marching rays through a distance field.

#include "material.glsl"

layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 colour;

const vec3 CENTRE = vec3(0.0, 1.0, 0.0);
const vec3 KEY_LIGHT = normalize(vec3(-0.6, 0.75, 0.45));
const float FAR = 7.0;

float smoothMax(float a, float b, float radius) {
    float overlap = max(radius - abs(a - b), 0.0);
    return max(a, b) + overlap * overlap / (4.0 * radius);
}

float lattice(vec3 point) {
    point -= CENTRE;
    float shell = abs(length(point) - 0.86) - 0.14;
    if (shell > 0.2) return shell;
    vec3 cell = point * 7.0 + vec3(0.6, 1.3, 0.0);
    float gyroid = (abs(dot(sin(cell), cos(cell.zxy))) - 0.42) / 11.0;
    return smoothMax(shell, gyroid, 0.06);
}

vec3 normalAt(vec3 point) {
    const vec2 k = vec2(0.001, -0.001);
    return normalize(k.xyy * lattice(point + k.xyy) + k.yyx * lattice(point + k.yyx)
        + k.yxy * lattice(point + k.yxy) + k.xxx * lattice(point + k.xxx));
}

float march(vec3 origin, vec3 direction) {
    float travelled = 0.0;
    for (int step = 0; step < 120 && travelled < FAR; step++) {
        float gap = lattice(origin + direction * travelled);
        if (gap < 0.0008) break;
        travelled += gap;
    }
    return travelled;
}

float shadow(vec3 point) {
    float light = 1.0;
    for (float travelled = 0.03; travelled < 3.0 && light > 0.01;) {
        float gap = lattice(point + KEY_LIGHT * travelled);
        light = min(light, 9.0 * gap / travelled);
        travelled += max(gap, 0.02);
    }
    return smoothstep(0.0, 0.6, light);
}

vec3 backdrop(vec3 direction) {
    float glow = pow(max(-direction.z, 0.0), 14.0);
    return vec3(0.012, 0.015, 0.028) + vec3(0.05, 0.065, 0.11) * glow;
}

// The lamps that the lattice mirrors.
vec3 studio(vec3 direction) {
    vec3 light = mix(vec3(0.03), vec3(0.5, 0.55, 0.65), smoothstep(-0.3, 1.0, direction.y));
    light += vec3(7.0, 6.4, 5.6) * smoothstep(0.84, 0.95, dot(direction, KEY_LIGHT));
    vec3 rim = normalize(vec3(0.9, 0.3, -0.25));
    return light + vec3(1.6, 2.2, 3.4) * smoothstep(0.78, 0.96, dot(direction, rim));
}

vec3 shadeLattice(vec3 point, vec3 direction) {
    vec3 normal = normalAt(point);
    float depth = smoothstep(0.62, 1.02, length(point - CENTRE));
    float exposure = mix(0.12, 1.0, depth * depth);
    float lit = max(dot(normal, KEY_LIGHT), 0.0) * shadow(point + normal * 0.01);
    vec3 diffuse = TINT * (1.7 * lit + (0.3 + 0.2 * normal.y) * exposure);
    float grazing = pow(1.0 - max(dot(normal, -direction), 0.0), 5.0);
    vec3 mirrored = mix(mix(vec3(0.06), TINT, METAL), vec3(1.0), grazing);
    return diffuse * (1.0 - 0.85 * METAL) + mirrored * studio(reflect(direction, normal)) * exposure;
}

vec3 shadeFloor(vec3 point, vec3 direction) {
    float radius = length(point.xz);
    float light = (0.3 + 0.7 * shadow(point)) * smoothstep(-0.2, 1.3, radius);
    vec3 result = vec3(0.085, 0.095, 0.125) * light;
    vec3 bounce = reflect(direction, vec3(0.0, 1.0, 0.0));
    float hit = march(point, bounce);
    if (hit < FAR) result += 0.3 * exp(-1.2 * hit) * shadeLattice(point + bounce * hit, bounce);
    return mix(backdrop(direction), result, exp(-0.09 * radius * radius));
}

vec3 radiance(vec2 film) {
    const vec3 eye = vec3(0.0, 1.9, 4.6);
    const vec3 forward = normalize(vec3(0.0, 0.78, 0.0) - eye);
    const vec3 right = vec3(1.0, 0.0, 0.0);
    vec3 direction = normalize(3.1 * forward + film.x * right - film.y * cross(right, forward));
    float hit = march(eye, direction);
    if (hit < FAR) return shadeLattice(eye + direction * hit, direction);
    if (direction.y >= 0.0) return backdrop(direction);
    return shadeFloor(eye - direction * eye.y / direction.y, direction);
}

void main() {
    vec2 pixel = fwidth(screen);
    vec2 aspect = vec2(pixel.y / pixel.x, 1.0);
    vec3 sum = vec3(0.0);
    for (int index = 0; index < 4; index++) {
        vec2 offset = vec2(index & 1, index >> 1) * 0.5 - 0.25;
        sum += 1.0 - exp(-1.3 * radiance((screen + offset * pixel) * aspect));
    }
    colour = vec4(sum / 4.0, 1.0);
}
