// What a pixel shader can ask about its primitive.
// dxc: -T ps_6_6
struct Inputs { nointerpolation float3 colour : COLOR; noperspective float3 weights : SV_Barycentrics; };

float3 blend(Inputs inputs) {
    return GetAttributeAtVertex(inputs.colour, 1) * inputs.weights.y
        + GetAttributeAtVertex(inputs.colour.z, 2);
}

[[vk::post_depth_coverage]] [earlydepthstencil]
float4 main(Inputs inputs, uint rate : SV_ShadingRate, uint is_inside : SV_InnerCoverage) : SV_Target {
    if (IsHelperLane()) errorf("rate %u", rate);
    return float4(blend(inputs), is_inside);
}
// has: OpDecorate %in_var_COLOR PerVertexKHR
// has: OpAccessChain %_ptr_Input_v3float %in_var_COLOR %int_1
// has: BuiltIn BaryCoordNoPerspKHR
// has: BuiltIn ShadingRateKHR
// has: BuiltIn FullyCoveredEXT
// has: OpExecutionMode %main PostDepthCoverage
// has: OpIsHelperInvocationEXT
// has: OpExtInstImport "NonSemantic.DebugPrintf"
