// Light that reaches a surface straight from a source.
#ifndef DIRECT_GLSL
#define DIRECT_GLSL

#include "brdf.glsl"
#include "surface.glsl"

// The share of light from `l` that leaves towards `v`, cosine included.
vec3 reflectance(Surface surface, vec3 v, vec3 l) {
    vec3 h = normalize(v + l);
    float nDotV = max(dot(surface.normal, v), EPSILON);
    float nDotL = saturate(dot(surface.normal, l));
    float nDotH = saturate(dot(surface.normal, h));
    float vDotH = saturate(dot(v, h));
    float alpha = square(surface.roughness);

    vec3 fresnel = fresnelSchlick(specularColor(surface), vDotH);
    vec3 color = (1.0 - fresnel) * diffuseColor(surface) / PI;
    color += fresnel * distributionGgx(nDotH, alpha) * visibilitySmith(nDotV, nDotL, alpha);
#if SHEEN
    float fibres = distributionCharlie(nDotH, max(alpha, 0.1));
    color += surface.sheenColor * fibres / (4.0 * (nDotL + nDotV - nDotL * nDotV));
#endif
#if CLEARCOAT
    float coat = surface.clearcoat * fresnelSchlick(vec3(0.04), vDotH).x;
    float gloss = distributionGgx(nDotH, square(surface.clearcoatRoughness));
    color = mix(color, vec3(gloss / max(4.0 * square(vDotH), EPSILON)), coat);
#endif
    color *= nDotL;
#if SUBSURFACE
    float wrapped = saturate((dot(surface.normal, l) + 0.5) / 1.5);
    color += surface.scatterColor * (wrapped - nDotL) / PI;
#endif
    return color;
}

#endif
