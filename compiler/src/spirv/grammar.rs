//! Capabilities, their extensions, and what is newer than rspirv.

use super::Capability as C;
use crate::options::SpirvVersion;

/// The `OpExtension` that goes with a capability in a module of this version.
///
/// There is none here for a capability that several extensions provide (barycentrics, compute
/// derivative groups, fragment density, primitive culling): which one a module declares depends on
/// the GLSL extension that the shader used, so its user needs the extension too.
pub fn capability_extension(capability: u32, spirv: SpirvVersion) -> Option<&'static str> {
    let index = EXTENSIONS.binary_search_by_key(&capability, |row| row.capability).ok()?;
    let row = &EXTENSIONS[index];
    (spirv.0 < row.core_since).then_some(row.extension)
}

struct Row {
    capability: u32,
    extension: &'static str,
    /// The minor version from which the extension is not declared.
    core_since: u8,
}

const fn row(capability: u32, extension: &'static str, core_since: u8) -> Row {
    Row { capability, extension, core_since }
}

const NEVER: u8 = u8::MAX;

/// In the order of the capabilities' numbers.
#[rustfmt::skip]
const EXTENSIONS: &[Row] = &[
    row(C::CoreBuiltinsARM as u32, "SPV_ARM_core_builtins", NEVER),
    row(C::TileImageColorReadAccessEXT as u32, "SPV_EXT_shader_tile_image", NEVER),
    row(C::TileImageDepthReadAccessEXT as u32, "SPV_EXT_shader_tile_image", NEVER),
    row(C::TileImageStencilReadAccessEXT as u32, "SPV_EXT_shader_tile_image", NEVER),
    row(C::TensorsARM as u32, "SPV_ARM_tensors", NEVER),
    row(C::StorageTensorArrayDynamicIndexingARM as u32, "SPV_ARM_tensors", NEVER),
    row(C::StorageTensorArrayNonUniformIndexingARM as u32, "SPV_ARM_tensors", NEVER),
    row(C::GraphARM as u32, "SPV_ARM_graph", NEVER),
    row(C::CooperativeMatrixLayoutsARM as u32, "SPV_ARM_cooperative_matrix_layouts", NEVER),
    row(C::Float8EXT as u32, "SPV_EXT_float8", NEVER),
    row(C::Float8CooperativeMatrixEXT as u32, "SPV_EXT_float8", NEVER),
    row(newer::capability::FLOAT6_EXT, "SPV_EXT_ocp_microscaling_types", NEVER),
    row(newer::capability::FLOAT4_EXT, "SPV_EXT_ocp_microscaling_types", NEVER),
    row(newer::capability::FLOAT8_UNSIGNED_E8M0_EXT, "SPV_EXT_ocp_microscaling_types", NEVER),
    row(newer::capability::MX_INT8_EXT, "SPV_EXT_ocp_microscaling_types", NEVER),
    row(newer::capability::BITCAST_EXTRACT_EXT, "SPV_EXT_ocp_microscaling_types", NEVER),
    row(C::FragmentShadingRateKHR as u32, "SPV_KHR_fragment_shading_rate", NEVER),
    row(C::SubgroupBallotKHR as u32, "SPV_KHR_shader_ballot", NEVER),
    row(C::DrawParameters as u32, "SPV_KHR_shader_draw_parameters", 3),
    row(C::WorkgroupMemoryExplicitLayoutKHR as u32, "SPV_KHR_workgroup_memory_explicit_layout", NEVER),
    row(C::WorkgroupMemoryExplicitLayout8BitAccessKHR as u32, "SPV_KHR_workgroup_memory_explicit_layout", NEVER),
    row(C::WorkgroupMemoryExplicitLayout16BitAccessKHR as u32, "SPV_KHR_workgroup_memory_explicit_layout", NEVER),
    row(C::SubgroupVoteKHR as u32, "SPV_KHR_subgroup_vote", NEVER),
    row(C::StorageBuffer16BitAccess as u32, "SPV_KHR_16bit_storage", 3),
    row(C::UniformAndStorageBuffer16BitAccess as u32, "SPV_KHR_16bit_storage", 3),
    row(C::StoragePushConstant16 as u32, "SPV_KHR_16bit_storage", 3),
    row(C::StorageInputOutput16 as u32, "SPV_KHR_16bit_storage", 3),
    row(C::DeviceGroup as u32, "SPV_KHR_device_group", 3),
    row(C::MultiView as u32, "SPV_KHR_multiview", 3),
    row(C::VariablePointersStorageBuffer as u32, "SPV_KHR_variable_pointers", 3),
    row(C::VariablePointers as u32, "SPV_KHR_variable_pointers", 3),
    row(C::AtomicStorageOps as u32, "SPV_KHR_shader_atomic_counter_ops", NEVER),
    row(C::SampleMaskPostDepthCoverage as u32, "SPV_KHR_post_depth_coverage", NEVER),
    row(C::StorageBuffer8BitAccess as u32, "SPV_KHR_8bit_storage", 5),
    row(C::UniformAndStorageBuffer8BitAccess as u32, "SPV_KHR_8bit_storage", 5),
    row(C::StoragePushConstant8 as u32, "SPV_KHR_8bit_storage", 5),
    row(C::DenormPreserve as u32, "SPV_KHR_float_controls", 4),
    row(C::DenormFlushToZero as u32, "SPV_KHR_float_controls", 4),
    row(C::SignedZeroInfNanPreserve as u32, "SPV_KHR_float_controls", 4),
    row(C::RoundingModeRTE as u32, "SPV_KHR_float_controls", 4),
    row(C::RoundingModeRTZ as u32, "SPV_KHR_float_controls", 4),
    row(C::RayQueryKHR as u32, "SPV_KHR_ray_query", NEVER),
    row(C::UntypedPointersKHR as u32, "SPV_KHR_untyped_pointers", NEVER),
    row(C::RayTracingKHR as u32, "SPV_KHR_ray_tracing", NEVER),
    row(C::TextureSampleWeightedQCOM as u32, "SPV_QCOM_image_processing", NEVER),
    row(C::TextureBoxFilterQCOM as u32, "SPV_QCOM_image_processing", NEVER),
    row(C::TextureBlockMatchQCOM as u32, "SPV_QCOM_image_processing", NEVER),
    row(C::TileShadingQCOM as u32, "SPV_QCOM_tile_shading", NEVER),
    row(C::CooperativeMatrixConversionQCOM as u32, "SPV_QCOM_cooperative_matrix_conversion", NEVER),
    row(C::TextureBlockMatch2QCOM as u32, "SPV_QCOM_image_processing2", NEVER),
    row(newer::capability::MULTIPLE_WAIT_QUEUES_QCOM, "SPV_QCOM_multiple_wait_queues", NEVER),
    row(newer::capability::IMAGE_GATHER_LINEAR_QCOM, "SPV_QCOM_image_processing3", NEVER),
    row(newer::capability::IMAGE_GATHER_EXTENDED_MODES_QCOM, "SPV_QCOM_image_processing3", NEVER),
    row(C::Float16ImageAMD as u32, "SPV_AMD_gpu_shader_half_float_fetch", NEVER),
    row(C::ImageGatherBiasLodAMD as u32, "SPV_AMD_texture_gather_bias_lod", NEVER),
    row(C::FragmentMaskAMD as u32, "SPV_AMD_shader_fragment_mask", NEVER),
    row(C::StencilExportEXT as u32, "SPV_EXT_shader_stencil_export", NEVER),
    row(C::ImageReadWriteLodAMD as u32, "SPV_AMD_shader_image_load_store_lod", NEVER),
    row(C::Int64ImageEXT as u32, "SPV_EXT_shader_image_int64", NEVER),
    row(C::ShaderClockKHR as u32, "SPV_KHR_shader_clock", NEVER),
    row(C::QuadControlKHR as u32, "SPV_KHR_quad_control", NEVER),
    row(C::BFloat16TypeKHR as u32, "SPV_KHR_bfloat16", NEVER),
    row(C::BFloat16DotProductKHR as u32, "SPV_KHR_bfloat16", NEVER),
    row(C::BFloat16CooperativeMatrixKHR as u32, "SPV_KHR_bfloat16", NEVER),
    row(newer::capability::ABORT_KHR, "SPV_KHR_abort", NEVER),
    row(C::DescriptorHeapEXT as u32, "SPV_EXT_descriptor_heap", NEVER),
    row(newer::capability::CONSTANT_DATA_KHR, "SPV_KHR_constant_data", NEVER),
    row(newer::capability::POISON_FREEZE_KHR, "SPV_KHR_poison_freeze", NEVER),
    row(newer::capability::WEAK_LINKAGE_AMD, "SPV_AMD_weak_linkage", NEVER),
    row(C::SampleMaskOverrideCoverageNV as u32, "SPV_NV_sample_mask_override_coverage", NEVER),
    row(C::GeometryShaderPassthroughNV as u32, "SPV_NV_geometry_shader_passthrough", NEVER),
    row(C::ShaderViewportIndexLayerEXT as u32, "SPV_EXT_shader_viewport_index_layer", NEVER),
    row(C::ShaderViewportMaskNV as u32, "SPV_NV_viewport_array2", NEVER),
    row(C::ShaderStereoViewNV as u32, "SPV_NV_stereo_view_rendering", NEVER),
    row(C::PerViewAttributesNV as u32, "SPV_NVX_multiview_per_view_attributes", NEVER),
    row(C::FragmentFullyCoveredEXT as u32, "SPV_EXT_fragment_fully_covered", NEVER),
    row(C::MeshShadingNV as u32, "SPV_NV_mesh_shader", NEVER),
    row(C::ImageFootprintNV as u32, "SPV_NV_shader_image_footprint", NEVER),
    row(C::MeshShadingEXT as u32, "SPV_EXT_mesh_shader", NEVER),
    row(C::GroupNonUniformPartitionedEXT as u32, "SPV_NV_shader_subgroup_partitioned", NEVER),
    row(C::ShaderNonUniform as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::RuntimeDescriptorArray as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::InputAttachmentArrayDynamicIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::UniformTexelBufferArrayDynamicIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::StorageTexelBufferArrayDynamicIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::UniformBufferArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::SampledImageArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::StorageBufferArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::StorageImageArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::InputAttachmentArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::UniformTexelBufferArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::StorageTexelBufferArrayNonUniformIndexing as u32, "SPV_EXT_descriptor_indexing", 5),
    row(C::RayTracingPositionFetchKHR as u32, "SPV_KHR_ray_tracing_position_fetch", NEVER),
    row(C::RayTracingNV as u32, "SPV_NV_ray_tracing", NEVER),
    row(C::RayTracingMotionBlurNV as u32, "SPV_NV_ray_tracing_motion_blur", NEVER),
    row(C::VulkanMemoryModel as u32, "SPV_KHR_vulkan_memory_model", 5),
    row(C::VulkanMemoryModelDeviceScope as u32, "SPV_KHR_vulkan_memory_model", 5),
    row(C::PhysicalStorageBufferAddresses as u32, "SPV_KHR_physical_storage_buffer", 5),
    row(C::CooperativeMatrixNV as u32, "SPV_NV_cooperative_matrix", NEVER),
    row(C::FragmentShaderSampleInterlockEXT as u32, "SPV_EXT_fragment_shader_interlock", NEVER),
    row(C::FragmentShaderShadingRateInterlockEXT as u32, "SPV_EXT_fragment_shader_interlock", NEVER),
    row(C::ShaderSMBuiltinsNV as u32, "SPV_NV_shader_sm_builtins", NEVER),
    row(C::FragmentShaderPixelInterlockEXT as u32, "SPV_EXT_fragment_shader_interlock", NEVER),
    row(C::DemoteToHelperInvocation as u32, "SPV_EXT_demote_to_helper_invocation", 6),
    row(C::DisplacementMicromapNV as u32, "SPV_NV_displacement_micromap", NEVER),
    row(C::RayTracingOpacityMicromapEXT as u32, "SPV_EXT_opacity_micromap", NEVER),
    row(C::ShaderInvocationReorderNV as u32, "SPV_NV_shader_invocation_reorder", NEVER),
    row(C::ShaderInvocationReorderEXT as u32, "SPV_EXT_shader_invocation_reorder", NEVER),
    row(C::BindlessTextureNV as u32, "SPV_NV_bindless_texture", NEVER),
    row(C::RayQueryPositionFetchKHR as u32, "SPV_KHR_ray_tracing_position_fetch", NEVER),
    row(C::CooperativeVectorNV as u32, "SPV_NV_cooperative_vector", NEVER),
    row(C::AtomicFloat16VectorNV as u32, "SPV_NV_shader_atomic_fp16_vector", NEVER),
    row(C::RayTracingDisplacementMicromapNV as u32, "SPV_NV_displacement_micromap", NEVER),
    row(C::RawAccessChainsNV as u32, "SPV_NV_raw_access_chains", NEVER),
    row(C::RayTracingSpheresGeometryNV as u32, "SPV_NV_linear_swept_spheres", NEVER),
    row(C::RayTracingLinearSweptSpheresGeometryNV as u32, "SPV_NV_linear_swept_spheres", NEVER),
    row(C::PushConstantBanksNV as u32, "SPV_NV_push_constant_bank", NEVER),
    row(C::LongVectorEXT as u32, "SPV_EXT_long_vector", NEVER),
    row(C::Shader64BitIndexingEXT as u32, "SPV_EXT_shader_64bit_indexing", NEVER),
    row(newer::capability::COOPERATIVE_MATRIX_CONVERSIONS_EXT, "SPV_EXT_cooperative_matrix_maintenance1", NEVER),
    row(C::CooperativeMatrixConversionsNV as u32, "SPV_NV_cooperative_matrix2", NEVER),
    row(C::CooperativeMatrixTensorAddressingNV as u32, "SPV_NV_cooperative_matrix2", NEVER),
    row(C::CooperativeMatrixBlockLoadsNV as u32, "SPV_NV_cooperative_matrix2", NEVER),
    row(C::CooperativeVectorTrainingNV as u32, "SPV_NV_cooperative_vector", NEVER),
    row(C::RayTracingClusterAccelerationStructureNV as u32, "SPV_NV_cluster_acceleration_structure", NEVER),
    row(newer::capability::COOPERATIVE_MATRIX_GET_COORDINATE_EXT, "SPV_EXT_cooperative_matrix_maintenance1", NEVER),
    row(C::TensorAddressingNV as u32, "SPV_NV_tensor_addressing", NEVER),
    row(newer::capability::COOPERATIVE_MATRIX_DECODE_VECTOR_NV, "SPV_NV_cooperative_matrix_decode_vector", NEVER),
    row(C::SubgroupShuffleINTEL as u32, "SPV_INTEL_subgroups", NEVER),
    row(C::SubgroupBufferBlockIOINTEL as u32, "SPV_INTEL_subgroups", NEVER),
    row(C::SubgroupImageBlockIOINTEL as u32, "SPV_INTEL_subgroups", NEVER),
    row(C::IntegerFunctions2INTEL as u32, "SPV_INTEL_shader_integer_functions2", NEVER),
    row(C::AtomicFloat32MinMaxEXT as u32, "SPV_EXT_shader_atomic_float_min_max", NEVER),
    row(C::AtomicFloat64MinMaxEXT as u32, "SPV_EXT_shader_atomic_float_min_max", NEVER),
    row(C::AtomicFloat16MinMaxEXT as u32, "SPV_EXT_shader_atomic_float_min_max", NEVER),
    row(C::ExpectAssumeKHR as u32, "SPV_KHR_expect_assume", NEVER),
    row(C::DotProductInputAll as u32, "SPV_KHR_integer_dot_product", NEVER),
    row(C::DotProductInput4x8Bit as u32, "SPV_KHR_integer_dot_product", NEVER),
    row(C::DotProductInput4x8BitPacked as u32, "SPV_KHR_integer_dot_product", NEVER),
    row(C::DotProduct as u32, "SPV_KHR_integer_dot_product", NEVER),
    row(C::RayCullMaskKHR as u32, "SPV_KHR_ray_cull_mask", NEVER),
    row(C::CooperativeMatrixKHR as u32, "SPV_KHR_cooperative_matrix", NEVER),
    row(C::ReplicatedCompositesEXT as u32, "SPV_EXT_replicated_composites", NEVER),
    row(C::BitInstructions as u32, "SPV_KHR_bit_instructions", NEVER),
    row(C::GroupNonUniformRotateKHR as u32, "SPV_KHR_subgroup_rotate", NEVER),
    row(C::FloatControls2 as u32, "SPV_KHR_float_controls2", NEVER),
    row(C::FMAKHR as u32, "SPV_KHR_fma", NEVER),
    row(newer::capability::RAY_TRACING_OPACITY_MICROMAP_EXECUTION_MODE_KHR, "SPV_KHR_opacity_micromap", NEVER),
    row(C::AtomicFloat32AddEXT as u32, "SPV_EXT_shader_atomic_float_add", NEVER),
    row(C::AtomicFloat64AddEXT as u32, "SPV_EXT_shader_atomic_float_add", NEVER),
    row(C::OptNoneEXT as u32, "SPV_EXT_optnone", NEVER),
    row(C::AtomicFloat16AddEXT as u32, "SPV_EXT_shader_atomic_float16_add", NEVER),
    row(C::SplitBarrierINTEL as u32, "SPV_EXT_split_barrier", NEVER),
    row(C::ArithmeticFenceEXT as u32, "SPV_EXT_arithmetic_fence", NEVER),
    row(C::GroupUniformArithmeticKHR as u32, "SPV_KHR_uniform_group_instructions", NEVER),
    row(newer::capability::DOT_PRODUCT_FLOAT16_ACC_FLOAT32_VALVE, "SPV_VALVE_mixed_float_dot_product", NEVER),
    row(newer::capability::DOT_PRODUCT_FLOAT16_ACC_FLOAT16_VALVE, "SPV_VALVE_mixed_float_dot_product", NEVER),
    row(newer::capability::DOT_PRODUCT_BFLOAT16_ACC_VALVE, "SPV_VALVE_mixed_float_dot_product", NEVER),
    row(newer::capability::DOT_PRODUCT_FLOAT8_ACC_FLOAT32_VALVE, "SPV_VALVE_mixed_float_dot_product", NEVER),
];

/// Numbers from the SPIR-V grammar that rspirv does not have yet.
pub mod newer {
    use crate::spirv::Opcode;

    pub const BITCAST_EXTRACT_EXT: Opcode = Opcode(4195);
    pub const IMAGE_GATHER_QCOM: Opcode = Opcode(4545);
    pub const ABORT_KHR: Opcode = Opcode(5121);
    pub const CONSTANT_DATA_KHR: Opcode = Opcode(5147);
    pub const SPEC_CONSTANT_DATA_KHR: Opcode = Opcode(5148);
    pub const POISON_KHR: Opcode = Opcode(5158);
    pub const FREEZE_KHR: Opcode = Opcode(5159);
    pub const COOPERATIVE_MATRIX_GET_COORDINATE_EXT: Opcode = Opcode(5363);
    pub const FDOT2_MIX_ACC32_VALVE: Opcode = Opcode(6916);
    pub const FDOT2_MIX_ACC16_VALVE: Opcode = Opcode(6917);
    pub const FDOT4_MIX_ACC32_VALVE: Opcode = Opcode(6918);

    pub mod loop_control {
        pub const MULTIPLE_WAIT_QUEUES_QCOM: u32 = 0x10000000;
    }

    pub mod mode {
        pub const ARITHMETIC_POISON_KHR: u32 = 5157;
        pub const OPACITY_MICROMAP_ID_KHR: u32 = 6031;
    }

    pub mod decoration {
        pub const UTF_ENCODED_KHR: u32 = 5145;
        pub const COOPERATIVE_MATRIX_TRANSPOSE_EXT: u32 = 5440;
    }

    pub mod capability {
        pub const FLOAT6_EXT: u32 = 4228;
        pub const FLOAT4_EXT: u32 = 4229;
        pub const FLOAT8_UNSIGNED_E8M0_EXT: u32 = 4230;
        pub const MX_INT8_EXT: u32 = 4231;
        pub const BITCAST_EXTRACT_EXT: u32 = 4232;
        pub const MULTIPLE_WAIT_QUEUES_QCOM: u32 = 4539;
        pub const IMAGE_GATHER_LINEAR_QCOM: u32 = 4543;
        pub const IMAGE_GATHER_EXTENDED_MODES_QCOM: u32 = 4544;
        pub const ABORT_KHR: u32 = 5120;
        pub const CONSTANT_DATA_KHR: u32 = 5146;
        pub const POISON_FREEZE_KHR: u32 = 5156;
        pub const WEAK_LINKAGE_AMD: u32 = 5181;
        pub const COOPERATIVE_MATRIX_CONVERSIONS_EXT: u32 = 5429;
        pub const COOPERATIVE_MATRIX_GET_COORDINATE_EXT: u32 = 5438;
        pub const COOPERATIVE_MATRIX_DECODE_VECTOR_NV: u32 = 5447;
        pub const RAY_TRACING_OPACITY_MICROMAP_EXECUTION_MODE_KHR: u32 = 6032;
        pub const DOT_PRODUCT_FLOAT16_ACC_FLOAT32_VALVE: u32 = 6912;
        pub const DOT_PRODUCT_FLOAT16_ACC_FLOAT16_VALVE: u32 = 6913;
        pub const DOT_PRODUCT_BFLOAT16_ACC_VALVE: u32 = 6914;
        pub const DOT_PRODUCT_FLOAT8_ACC_FLOAT32_VALVE: u32 = 6915;
    }

    pub mod tensor_addressing {
        pub const DECODE_VECTOR_FUNC: u32 = 0x0004;
    }

    pub mod encoding {
        pub const FLOAT6_E2M3_EXT: u32 = 4223;
        pub const FLOAT6_E3M2_EXT: u32 = 4224;
        pub const FLOAT4_E2M1_EXT: u32 = 4225;
        pub const FLOAT8_UNSIGNED_E8M0_EXT: u32 = 4226;
        pub const MX_INT8_EXT: u32 = 4227;
    }

    pub mod gather_mode {
        pub const GATHER4X1_QCOM: u32 = 0;
        pub const GATHER_D_QCOM: u32 = 1;
        pub const GATHER_H2_QCOM: u32 = 2;
        pub const GATHER_V2_QCOM: u32 = 3;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted() {
        assert!(EXTENSIONS.is_sorted_by(|a, b| a.capability < b.capability));
    }

    #[test]
    fn an_extension_is_declared_until_it_is_core() {
        let multiview = |minor| capability_extension(C::MultiView as u32, SpirvVersion(minor));
        assert_eq!(multiview(2), Some("SPV_KHR_multiview"));
        assert_eq!(multiview(3), None);
        assert_eq!(capability_extension(C::Shader as u32, SpirvVersion(0)), None);
    }
}
