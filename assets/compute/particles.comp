// Moves a fountain of particles on by one frame.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "../include/frame.glsl"
#include "../include/noise.glsl"
#include "../include/sampling.glsl"

struct Particle {
    vec3 position;
    float life;
    vec3 velocity;
    float size;
};

layout(local_size_x = 64) in;
layout(set = 2, binding = 3, std430) buffer Particles {
    Particle particles[];
};

const vec3 GRAVITY = vec3(0.0, -9.81, 0.0);
const int SUBSTEPS = 8;

Particle spawn(uint index) {
    uint tick = floatBitsToUint(frame.time);
    vec3 dice = vec3(random(uvec3(index, tick, 0)), random(uvec3(index, tick, 1)), random(uvec3(index, tick, 2)));
    vec3 direction = basisAround(vec3(0.0, 1.0, 0.0)) * sampleGgx(dice.xy, 0.2);
    return Particle(vec3(0.0), mix(2.0, 4.0, dice.z), 6.0 * direction, mix(0.02, 0.05, dice.z));
}

void advance(inout Particle particle, float seconds) {
    vec3 force = GRAVITY - 0.1 * particle.velocity * length(particle.velocity);
#ifdef WIND
    force.x += 4.0 * valueNoise(particle.position.xz + frame.time);
#endif
    particle.velocity += force * seconds;
    particle.position += particle.velocity * seconds;
    particle.life -= seconds;
    if (particle.position.y < 0.0) {
        particle.position.y = 0.0;
        particle.velocity *= vec3(0.8, -0.5, 0.8);
    }
}

void main() {
    uint index = gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x + gl_GlobalInvocationID.x;
    if (index >= particles.length()) {
        return;
    }
    Particle particle = particles[index].life > 0.0 ? particles[index] : spawn(index);
    for (int i = 0; i < SUBSTEPS; ++i) {
        advance(particle, frame.deltaTime / float(SUBSTEPS));
    }
    particles[index] = particle;
}
