// The features that a permutation can turn on, with their defaults.
#ifndef FEATURES_GLSL
#define FEATURES_GLSL

#ifndef SKINNED
#define SKINNED 0
#endif
#ifndef NORMAL_MAP
#define NORMAL_MAP 1
#endif
#ifndef VERTEX_COLOR
#define VERTEX_COLOR 0
#endif
#ifndef LIGHTMAP
#define LIGHTMAP 0
#endif
#ifndef ALPHA_TEST
#define ALPHA_TEST 0
#endif
#ifndef EMISSIVE
#define EMISSIVE 0
#endif
#ifndef CLEARCOAT
#define CLEARCOAT 0
#endif
#ifndef SHEEN
#define SHEEN 0
#endif
#ifndef SUBSURFACE
#define SUBSURFACE 0
#endif
#ifndef FOG
#define FOG 0
#endif

#define SHADOWS_OFF 0
#define SHADOWS_HARD 1
#define SHADOWS_SOFT 2
#ifndef SHADOWS
#define SHADOWS SHADOWS_SOFT
#endif

#endif
