// What the lattice is made of.

const vec3 TINT = vec3(0.02, 0.42, 0.55);
const float METAL = 0.0;
