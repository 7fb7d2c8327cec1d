#version 460
// Cooperative matrices under the Vulkan memory model.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer Factors { float16_t factors[]; };
layout(binding = 1) buffer Products { float products[]; };

#define TILE(type, use) coopmat<type, gl_ScopeSubgroup, 16, 16, gl_MatrixUse##use>

void main() {
    TILE(float16_t, A) a;
    coopMatLoad(a, factors, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    TILE(float, Accumulator) sum = TILE(float, Accumulator)(0.0);
    sum = coopMatMulAdd(a, TILE(float16_t, B)(2.0hf), sum);
    coopMatStore(sum, products, 0, 16, gl_CooperativeMatrixLayoutColumnMajor);
}
