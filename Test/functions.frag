#version 460
// Overloads, prototypes, implicit conversions and the ways to pass a parameter.

struct Ray { vec3 origin; float reach[2]; };

layout(location = 0) out vec4 color;

float total = 0.25;

float scale(float x);
int scale(int x) { return x * 2; }

void split(const Ray ray, out vec2 ends, inout float sum) {
    ends = vec2(ray.reach[0], ray.reach[1]);
    sum += ray.origin.z;
}

void main() {
    Ray ray = {gl_FragCoord.xyz, {1, scale(2)}};
    split(ray, color.wy, total);
    color.x = scale(3u);
}

float scale(float x) { return x * total; }
