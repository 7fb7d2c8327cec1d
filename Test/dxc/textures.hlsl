// Textures that come with their sampler, and the newer methods.
// dxc: -T ps_6_8 -fvk-t-shift 10 0 -fvk-s-shift 20 0
[[vk::combinedImageSampler]] Texture2D joined : register(t0);
[[vk::combinedImageSampler]] SamplerState half_of_it : register(s0);
SamplerState apart : register(s1);
vk::SampledTexture2D<float> shadows : register(t2);
RWTexture2DMS<float4> samples : register(u3);
RWTexture2D<uint64_t> visibility : register(u4);

float4 through(Texture2D texture, SamplerState state, float2 uv) { return texture.Sample(state, uv); }
float4 gathered(vk::SampledTexture2D<float> texture, float2 uv) { return texture.GatherCmp(uv, 0.5); }

float4 main(float2 uv : UV) : SV_Target {
    uint width, height;
    shadows.GetDimensions(width, height);
    InterlockedMax(visibility[uv], width);
    samples[uv] = shadows.Load(int3(uv, 0)) + samples.Load(uv, 1);
    return joined.Sample(half_of_it, uv) + joined.SampleLevel(apart, uv, 1) + through(joined, half_of_it, uv)
        + shadows.SampleCmpBias(uv, 0.5, 2) + shadows.SampleCmpGrad(uv, 0.5, uv, uv) + gathered(shadows, uv);
}
// has: OpTypeSampledImage
// has: OpDecorate %joined Binding 10
// has: OpDecorate %joined_0 Binding 10
// has: OpDecorate %half_of_it Binding 10
// has: OpDecorate %apart Binding 21
// has: OpImageSampleDrefImplicitLod .. Bias %float_2
// has: OpImageSampleDrefExplicitLod .. Grad
// has: OpImageDrefGather
// has: OpTypeImage %ulong 2D 2 0 0 2 R64ui
