// dxc: -T vs_6_8 -fvk-stage-io-order=alpha -fvk-support-nonzero-base-instance -fspv-preserve-interface
#if __spirv__ != 1 || __SHADER_TARGET_STAGE != __SHADER_STAGE_VERTEX || __SHADER_TARGET_MINOR != 8 || __HLSL_VERSION != 2021
#error the macros are wrong
#endif

float4 main(float unread : C, float b : B, float a : A, uint instance : SV_InstanceID,
            int first : SV_StartVertexLocation) : SV_Position {
    if (first < 0) abort();
    return float4(a, b, instance, first);
}
// has: OpDecorate %in_var_A Location 0
// has: OpDecorate %in_var_C Location 2
// has: BuiltIn BaseInstance
// has: BuiltIn BaseVertex
// has: OpISub
// has: OpExtension "SPV_KHR_abort"
