//! The extensions that an older version of SPIR-V cannot have.

use crate::options::SpirvVersion;

/// Each with its least minor version. Some others name one in their text, but work without it.
const LEAST_VERSIONS: &[(&str, u8)] = &[
    ("SPV_EXT_descriptor_heap", 2),
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_EXT_shader_invocation_reorder", 4),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_NV_cluster_acceleration_structure", 4),
    ("SPV_NV_linear_swept_spheres", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
    ("SPV_QCOM_image_processing", 4),
    ("SPV_QCOM_image_processing2", 4),
];

/// The minor version that the extension needs, if `version` is older.
pub fn missing_version(extension: &str, version: SpirvVersion) -> Option<u8> {
    LEAST_VERSIONS.iter().find(|row| version.0 < row.1 && row.0 == extension).map(|row| row.1)
}
