// The entry point of a material that is shaded as it is rasterised.
#include "shading.glsl"

layout(location = 0) in Geometry geometry;
layout(location = 0) out vec4 outColor;

void main() {
    Surface surface = evaluateMaterial(geometry);
    outColor = vec4(shade(geometry, surface), surface.alpha);
}
