//! The variables of fragment shaders.

use super::*;
use crate::glsl::Extension::*;
use crate::spirv::BuiltIn as B;

const SAMPLES: Gate = Gate::since(400, 320).or(&[ARB_sample_shading, OES_sample_variables]);
const LAYERS: Gate = Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]);

const fn read(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    input(name, ty, builtin, Stages::FRAGMENT)
}

const fn written(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    output(name, ty, builtin, Stages::FRAGMENT)
}

const fn colour(name: &'static str) -> BuiltinVariable {
    written(name, VEC4, B::Position).without_builtin().precision(Precision::Medium)
}

const fn amd_barycentric(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    read(name, ty, builtin)
        .with(&[AMD_shader_explicit_vertex_parameter])
        .needs(needs!(; "SPV_AMD_shader_explicit_vertex_parameter"))
}

const fn barycentric(name: &'static str, builtin: B) -> BuiltinVariable {
    read(name, VEC3, builtin)
        .with(&[EXT_fragment_shader_barycentric])
        .needs(needs!(FragmentBarycentricKHR; "SPV_KHR_fragment_shader_barycentric"))
}

const fn nv_barycentric(name: &'static str, builtin: B) -> BuiltinVariable {
    read(name, VEC3, builtin)
        .with(&[NV_fragment_shader_barycentric])
        .needs(needs!(FragmentBarycentricKHR; "SPV_NV_fragment_shader_barycentric"))
}

const fn density(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    read(name, ty, builtin)
        .with(&[EXT_fragment_invocation_density])
        .needs(needs!(FragmentDensityEXT; "SPV_EXT_fragment_invocation_density"))
}

const fn shading_rate(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    read(name, ty, builtin)
        .with(&[NV_shading_rate_image])
        .needs(needs!(FragmentDensityEXT; "SPV_NV_shading_rate"))
}

const fn tile(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    input(name, ty, builtin, Stages::FRAGMENT.and(Stages::COMPUTE))
        .with(&[QCOM_tile_shading])
        .and(Traits::PRECISION_ON_DESKTOP)
        .needs(needs!(TileShadingQCOM))
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltinVariable] = &[
    read("gl_FragCoord", VEC4, B::FragCoord).and(Traits::REDECLARABLE),
    read("gl_FrontFacing", BOOL, B::FrontFacing),
    read("gl_PointCoord", VEC2, B::PointCoord).precision(Precision::Medium),
    read("gl_HelperInvocation", BOOL, B::HelperInvocation).gate(Gate::since(450, 310)),
    read("gl_ClipDistance", FLOAT, B::ClipDistance).array(Size::Implicit).gate(Gate::desktop(0)).and(Traits::REDECLARABLE).needs(needs!(ClipDistance)),
    read("gl_CullDistance", FLOAT, B::CullDistance).array(Size::Implicit).gate(Gate::desktop(450)).and(Traits::REDECLARABLE).needs(needs!(CullDistance)),
    read("gl_PrimitiveID", INT, B::PrimitiveId).gate(LAYERS).needs(needs!(Geometry)),
    read("gl_Layer", INT, B::Layer).gate(Gate { desktop: 430, ..LAYERS }).needs(needs!(Geometry)),
    read("gl_ViewportIndex", INT, B::ViewportIndex).gate(Gate::desktop(430)).needs(needs!(MultiViewport)),
    read("gl_SampleID", INT, B::SampleId).gate(SAMPLES).precision(Precision::Low).needs(needs!(SampleRateShading)),
    read("gl_SamplePosition", VEC2, B::SamplePosition).gate(SAMPLES).precision(Precision::Medium).needs(needs!(SampleRateShading)),
    read("gl_SampleMaskIn", INT, B::SampleMask).array(Size::SampleWords).gate(SAMPLES.or(&[ARB_gpu_shader5, NV_gpu_shader5, OES_sample_variables])).and(Traits::REDECLARABLE),
    written("gl_SampleMask", INT, B::SampleMask).array(Size::SampleWords).gate(SAMPLES).and(Traits::REDECLARABLE),
    written("gl_FragDepth", FLOAT, B::FragDepth).and(Traits::REDECLARABLE),
    written("gl_FragDepthEXT", FLOAT, B::FragDepth).with(&[EXT_frag_depth]),
    written("gl_FragStencilRefARB", INT, B::FragStencilRefEXT).with(&[ARB_shader_stencil_export]).and(Traits::REDECLARABLE).needs(needs!(StencilExportEXT)),

    colour("gl_FragColor").and(Traits::LEGACY),
    colour("gl_FragData").array(Size::Implicit).and(Traits::LEGACY),
    colour("gl_SecondaryFragColorEXT").with(&[EXT_blend_func_extended]).and(Traits::SECONDARY),
    colour("gl_SecondaryFragDataEXT").array(Size::Fixed(1)).with(&[EXT_blend_func_extended]).and(Traits::SECONDARY),

    barycentric("gl_BaryCoordEXT", B::BaryCoordKHR),
    barycentric("gl_BaryCoordNoPerspEXT", B::BaryCoordNoPerspKHR),
    nv_barycentric("gl_BaryCoordNV", B::BaryCoordKHR),
    nv_barycentric("gl_BaryCoordNoPerspNV", B::BaryCoordNoPerspKHR),
    amd_barycentric("gl_BaryCoordNoPerspAMD", VEC2, B::BaryCoordNoPerspAMD),
    amd_barycentric("gl_BaryCoordNoPerspCentroidAMD", VEC2, B::BaryCoordNoPerspCentroidAMD),
    amd_barycentric("gl_BaryCoordNoPerspSampleAMD", VEC2, B::BaryCoordNoPerspSampleAMD),
    amd_barycentric("gl_BaryCoordSmoothAMD", VEC2, B::BaryCoordSmoothAMD),
    amd_barycentric("gl_BaryCoordSmoothCentroidAMD", VEC2, B::BaryCoordSmoothCentroidAMD),
    amd_barycentric("gl_BaryCoordSmoothSampleAMD", VEC2, B::BaryCoordSmoothSampleAMD),
    amd_barycentric("gl_BaryCoordPullModelAMD", VEC3, B::BaryCoordPullModelAMD),

    density("gl_FragSizeEXT", IVEC2, B::FragSizeEXT),
    density("gl_FragInvocationCountEXT", INT, B::FragInvocationCountEXT),
    shading_rate("gl_FragmentSizeNV", IVEC2, B::FragSizeEXT),
    shading_rate("gl_InvocationsPerPixelNV", INT, B::FragInvocationCountEXT),
    read("gl_ShadingRateEXT", INT, B::ShadingRateKHR).with(&[EXT_fragment_shading_rate]).needs(needs!(FragmentShadingRateKHR)),
    read("gl_FragFullyCoveredNV", BOOL, B::FullyCoveredEXT).with(&[NV_conservative_raster_underestimation]).needs(needs!(FragmentFullyCoveredEXT)),
    tile("gl_TileOffsetQCOM", UVEC2, B::TileOffsetQCOM),
    tile("gl_TileDimensionQCOM", UVEC3, B::TileDimensionQCOM),
    tile("gl_TileApronSizeQCOM", UVEC2, B::TileApronSizeQCOM),
];
