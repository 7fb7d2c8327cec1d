// Operations over the lanes that have the same value.
// dxc: -T cs_6_5 -fspv-target-env=vulkan1.2
RWStructuredBuffer<uint> keys;
RWStructuredBuffer<float> weights;

[numthreads(32, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint4 peers = WaveMatch(keys[id]);
    weights[id] = WaveMultiPrefixSum(weights[id], peers) + WaveMultiPrefixProduct(2.0f, peers);
    keys[id] = WaveMultiPrefixBitAnd(id, peers) + WaveMultiPrefixBitOr(id, peers) + WaveMultiPrefixBitXor(id, peers);
}
// has: OpGroupNonUniformPartition .. %v4uint
// has: OpGroupNonUniformFAdd %float .. PartitionedExclusiveScan
// has: OpGroupNonUniformFMul %float .. PartitionedExclusiveScan .. %float_2
// has: OpGroupNonUniformBitwiseAnd %uint .. PartitionedExclusiveScan
// has: OpGroupNonUniformBitwiseOr %uint .. PartitionedExclusiveScan
// has: OpGroupNonUniformBitwiseXor %uint .. PartitionedExclusiveScan
