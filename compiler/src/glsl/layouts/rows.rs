//! The table of layout qualifiers.

use super::{Count, Effect, Group, Layout, Site, Special, Storage, Values};
use crate::glsl::Extension::{self, *};
use crate::glsl::limits::Limit;
use crate::glsl::variables::needs;
use crate::glsl::{Gate, Stages};
use crate::options::Stage;
use crate::spirv::{DecorationKind as D, ExecutionMode as M, ImageFormat as F, Need};
use crate::types::Scalar::{self, F32, I32, I64, U32, U64};
use crate::types::layout::Packing;

const fn row(name: &'static str, sites: Site, storage: Storage, effect: Effect) -> Layout {
    let gate = Gate::ALWAYS;
    Layout {
        name,
        gate,
        sites,
        storage,
        effect,
        values: None,
        needs: &[],
        builtin: "",
        is_vulkan_only: false,
    }
}

const fn decoration(name: &'static str, sites: Site, storage: Storage, kind: D) -> Layout {
    row(name, sites, storage, Effect::Decorate(kind))
}

const fn special(name: &'static str, sites: Site, storage: Storage, special: Special) -> Layout {
    row(name, sites, storage, Effect::Special(special))
}

const fn packing(name: &'static str, effect: Effect) -> Layout {
    row(name, Site::ALONE.union(Site::BLOCK), LAID_OUT, effect)
}

const fn format(name: &'static str, format: F, texel: Scalar) -> Layout {
    let storage = Storage::UNIFORM.union(Storage::HEAP);
    row(name, Site::VARIABLE.union(Site::MEMBER), storage, Effect::Format(format, texel))
}

const fn desktop_format(name: &'static str, of: F, texel: Scalar) -> Layout {
    format(name, of, texel).gate(Gate::desktop(0))
}

const fn mode(
    name: &'static str,
    storage: Storage,
    stages: Stages,
    group: Group,
    mode: M,
) -> Layout {
    row(name, Site::ALONE, storage, Effect::Mode(Some(group), mode)).only_in(stages)
}

const fn fragment_mode(name: &'static str, mode: M) -> Layout {
    row(name, Site::ALONE, Storage::IN, Effect::Mode(None, mode)).only_in(Stages::FRAGMENT)
}

const fn count(name: &'static str, storage: Storage, stages: Stages, count: Count) -> Layout {
    row(name, Site::ALONE, storage, Effect::Count(count)).only_in(stages).range(1, 1 << 31)
}

const fn local_size(name: &'static str, axis: u8) -> Layout {
    count(name, Storage::IN, Stages::WORKGROUP, Count::LocalSize(axis))
}

const fn local_size_id(name: &'static str, axis: u8) -> Layout {
    count(name, Storage::IN, Stages::WORKGROUP, Count::LocalSizeId(axis)).range(0, SPEC_IDS)
}

const fn tile_rate(name: &'static str, axis: u8) -> Layout {
    count(name, Storage::IN, Stages::COMPUTE, Count::TileShadingRate(axis))
        .with(&[QCOM_tile_shading])
        .needs(TILE_SHADING)
}

const fn on_builtin(name: &'static str, builtin: &'static str, effect: Effect) -> Layout {
    Layout { builtin, ..row(name, Site::BUILTIN, Storage::IO, effect) }
}

const fn depth(name: &'static str, effect: Effect) -> Layout {
    let gate = Gate::desktop(0).or(&[EXT_conservative_depth]);
    on_builtin(name, "gl_FragDepth", effect).gate(gate)
}

const fn stencil(name: &'static str, group: Group, mode: M) -> Layout {
    on_builtin(name, "gl_FragStencilRefARB", Effect::Mode(Some(group), mode)).needs(EARLY_AND_LATE)
}

const fn interlock(name: &'static str, mode: M, needs: &'static [Need]) -> Layout {
    Layout { effect: Effect::Mode(Some(Group::Interlock), mode), ..fragment_mode(name, mode) }
        .with(&[ARB_fragment_shader_interlock])
        .needs(needs)
}

const fn blend(name: &'static str) -> Layout {
    let gate = Gate::es(320).or(&[KHR_blend_equation_advanced]);
    row(name, Site::ALONE, Storage::OUT, Effect::Nothing).gate(gate).only_in(Stages::FRAGMENT)
}

const fn derivatives(name: &'static str, stages: Stages, group: M) -> Layout {
    mode(name, Storage::IN, stages, Group::Derivatives, group)
}

const fn xfb(name: &'static str, sites: Site, which: Special) -> Layout {
    special(name, sites, Storage::OUT, which)
        .gate(Gate::desktop(440).or(&[ARB_enhanced_layouts]))
        .only_in(Stages::VERTEX.and(Stages::TESSELLATION).and(Stages::GEOMETRY))
}

impl Layout {
    const fn gate(self, gate: Gate) -> Layout {
        Layout { gate: gate.only_in(self.gate.stages), ..self }
    }

    const fn with(self, extensions: &'static [Extension]) -> Layout {
        self.gate(Gate::extension(extensions))
    }

    const fn only_in(self, stages: Stages) -> Layout {
        Layout { gate: self.gate.only_in(stages), ..self }
    }

    const fn takes(self, values: Values) -> Layout {
        Layout { values: Some(values), ..self }
    }

    const fn range(self, from: u32, end: u32) -> Layout {
        self.takes(Values::Range(from, end))
    }

    const fn number(self) -> Layout {
        self.range(0, 1 << 31)
    }

    const fn needs(self, needs: &'static [Need]) -> Layout {
        Layout { needs, ..self }
    }

    const fn vulkan(self) -> Layout {
        Layout { is_vulkan_only: true, ..self }
    }
}

const SPEC_IDS: u32 = 1 << 31;
const DECLARED: Site = Site::VARIABLE.union(Site::BLOCK);
const PLACED: Site = DECLARED.union(Site::MEMBER);
const ANYWHERE: Site = PLACED.union(Site::ALONE);
/// `in` and `out` are here for the sake of `taskNV` blocks.
const LAID_OUT: Storage =
    Storage::RESOURCE.union(Storage::SHARED).union(Storage::HEAP).union(Storage::IO);
const LOCATED: Storage = Storage::IO
    .union(Storage::UNIFORM)
    .union(Storage::PAYLOAD)
    .union(Storage::TILE_IMAGE)
    .union(Storage::SPIRV);
const BOUND: Storage = Storage::RESOURCE.union(Storage::SPIRV);
const EVALUATION: Stages = Stages::of(&[Stage::TessEvaluation]);
const MESHES: &[Extension] = &[EXT_mesh_shader, NV_mesh_shader];
const TILE_SHADING: &[Need] = needs!(TileShadingQCOM);
const EARLY_AND_LATE: &[Need] = needs!(; "SPV_AMD_shader_early_and_late_fragment_tests");

#[rustfmt::skip]
pub(super) static ROWS: &[Layout] = &[
    // Where a variable is.
    decoration("location", PLACED, LOCATED, D::Location).range(0, 4095),
    decoration("component", Site::VARIABLE.union(Site::MEMBER), Storage::IO, D::Component).range(0, 4)
        .gate(Gate::desktop(440).or(&[ARB_enhanced_layouts])),
    decoration("index", Site::VARIABLE, Storage::OUT, D::Index).range(0, 2).only_in(Stages::FRAGMENT)
        .gate(Gate::desktop(330).or(&[ARB_separate_shader_objects, ARB_explicit_attrib_location, EXT_blend_func_extended])),
    decoration("binding", DECLARED, BOUND, D::Binding).number().gate(Gate::since(420, 310).or(&[ARB_shading_language_420pack])),
    decoration("set", DECLARED, BOUND, D::DescriptorSet).number(),
    decoration("input_attachment_index", Site::VARIABLE, Storage::UNIFORM, D::InputAttachmentIndex).range(0, 255).vulkan(),
    special("constant_id", Site::VARIABLE, Storage::CONST, Special::ConstantId).range(0, SPEC_IDS),
    special("push_constant", Site::BLOCK, Storage::UNIFORM, Special::PushConstant).vulkan(),

    // Memory layout.
    packing("std140", Effect::Packing(Packing::Std140)),
    packing("std430", Effect::Packing(Packing::Std430)).gate(Gate::since(430, 310).or(&[EXT_scalar_block_layout, ARB_shader_storage_buffer_object])),
    packing("scalar", Effect::Packing(Packing::Scalar)).with(&[EXT_scalar_block_layout]).vulkan(),
    packing("shared", Effect::DriverPacking),
    packing("packed", Effect::DriverPacking),
    row("row_major", ANYWHERE.difference(Site::VARIABLE), LAID_OUT, Effect::RowMajor(true)),
    row("column_major", ANYWHERE.difference(Site::VARIABLE), LAID_OUT, Effect::RowMajor(false)),
    special("offset", ANYWHERE.difference(Site::BLOCK), LAID_OUT, Special::Offset).number(),
    special("align", Site::BLOCK.union(Site::MEMBER), LAID_OUT, Special::Align).takes(Values::PowerOfTwo),

    // Transform feedback.
    xfb("xfb_buffer", ANYWHERE, Special::XfbBuffer).number(),
    xfb("xfb_offset", PLACED, Special::XfbOffset).number(),
    xfb("xfb_stride", ANYWHERE, Special::XfbStride).number(),
    special("stream", ANYWHERE, Storage::OUT, Special::Stream).number().gate(Gate::desktop(0)).only_in(Stages::GEOMETRY),

    // Image formats.
    format("rgba32f", F::Rgba32f, F32),
    format("rgba16f", F::Rgba16f, F32),
    format("r32f", F::R32f, F32),
    format("rgba8", F::Rgba8, F32),
    format("rgba8_snorm", F::Rgba8Snorm, F32),
    format("rgba32i", F::Rgba32i, I32),
    format("rgba16i", F::Rgba16i, I32),
    format("rgba8i", F::Rgba8i, I32),
    format("r32i", F::R32i, I32),
    format("rgba32ui", F::Rgba32ui, U32),
    format("rgba16ui", F::Rgba16ui, U32),
    format("rgba8ui", F::Rgba8ui, U32),
    format("r32ui", F::R32ui, U32),
    format("r64i", F::R64i, I64),
    format("r64ui", F::R64ui, U64),
    desktop_format("rg32f", F::Rg32f, F32),
    desktop_format("rg16f", F::Rg16f, F32),
    desktop_format("r11f_g11f_b10f", F::R11fG11fB10f, F32),
    desktop_format("r16f", F::R16f, F32),
    desktop_format("rgba16", F::Rgba16, F32),
    desktop_format("rgb10_a2", F::Rgb10A2, F32),
    desktop_format("rg16", F::Rg16, F32),
    desktop_format("rg8", F::Rg8, F32),
    desktop_format("r16", F::R16, F32),
    desktop_format("r8", F::R8, F32),
    desktop_format("rgba16_snorm", F::Rgba16Snorm, F32),
    desktop_format("rg16_snorm", F::Rg16Snorm, F32),
    desktop_format("rg8_snorm", F::Rg8Snorm, F32),
    desktop_format("r16_snorm", F::R16Snorm, F32),
    desktop_format("r8_snorm", F::R8Snorm, F32),
    desktop_format("rg32i", F::Rg32i, I32),
    desktop_format("rg16i", F::Rg16i, I32),
    desktop_format("rg8i", F::Rg8i, I32),
    desktop_format("r16i", F::R16i, I32),
    desktop_format("r8i", F::R8i, I32),
    desktop_format("rgb10_a2ui", F::Rgb10a2ui, U32),
    desktop_format("rg32ui", F::Rg32ui, U32),
    desktop_format("rg16ui", F::Rg16ui, U32),
    desktop_format("rg8ui", F::Rg8ui, U32),
    desktop_format("r16ui", F::R16ui, U32),
    desktop_format("r8ui", F::R8ui, U32),

    // Tessellation.
    count("vertices", Storage::OUT, Stages::of(&[Stage::TessControl]), Count::Vertices).takes(Values::UpTo(1, Limit::MaxPatchVertices)),
    mode("triangles", Storage::IN, EVALUATION.and(Stages::GEOMETRY), Group::InputPrimitive, M::Triangles),
    mode("quads", Storage::IN, EVALUATION, Group::InputPrimitive, M::Quads),
    mode("isolines", Storage::IN, EVALUATION, Group::InputPrimitive, M::Isolines),
    mode("equal_spacing", Storage::IN, EVALUATION, Group::Spacing, M::SpacingEqual),
    mode("fractional_even_spacing", Storage::IN, EVALUATION, Group::Spacing, M::SpacingFractionalEven),
    mode("fractional_odd_spacing", Storage::IN, EVALUATION, Group::Spacing, M::SpacingFractionalOdd),
    mode("cw", Storage::IN, EVALUATION, Group::VertexOrder, M::VertexOrderCw),
    mode("ccw", Storage::IN, EVALUATION, Group::VertexOrder, M::VertexOrderCcw),
    row("point_mode", Site::ALONE, Storage::IN, Effect::Mode(None, M::PointMode)).only_in(EVALUATION),

    // Geometry.
    mode("points", Storage::IN, Stages::GEOMETRY, Group::InputPrimitive, M::InputPoints),
    mode("lines", Storage::IN, Stages::GEOMETRY, Group::InputPrimitive, M::InputLines),
    mode("lines_adjacency", Storage::IN, Stages::GEOMETRY, Group::InputPrimitive, M::InputLinesAdjacency),
    mode("triangles_adjacency", Storage::IN, Stages::GEOMETRY, Group::InputPrimitive, M::InputTrianglesAdjacency),
    mode("points", Storage::OUT, Stages::GEOMETRY.and(Stages::MESH), Group::OutputPrimitive, M::OutputPoints),
    mode("line_strip", Storage::OUT, Stages::GEOMETRY, Group::OutputPrimitive, M::OutputLineStrip),
    mode("triangle_strip", Storage::OUT, Stages::GEOMETRY, Group::OutputPrimitive, M::OutputTriangleStrip),
    count("invocations", Storage::IN, Stages::GEOMETRY, Count::Invocations).gate(Gate::since(400, 0).or(&[ARB_gpu_shader5, NV_gpu_shader5])),
    count("max_vertices", Storage::OUT, Stages::GEOMETRY, Count::Vertices).takes(Values::UpTo(0, Limit::MaxGeometryOutputVertices)),
    decoration("passthrough", PLACED, Storage::IN, D::PassthroughNV).only_in(Stages::GEOMETRY)
        .with(&[NV_geometry_shader_passthrough]).needs(needs!(GeometryShaderPassthroughNV)),

    // Views and viewports.
    count("num_views", Storage::IN, Stages::VERTEX, Count::Views).with(&[OVR_multiview, OVR_multiview2]),
    on_builtin("viewport_relative", "gl_Layer", Effect::Decorate(D::ViewportRelativeNV))
        .with(&[NV_viewport_array2]).needs(needs!(ShaderViewportMaskNV)),
    on_builtin("secondary_view_offset", "gl_Layer", Effect::Decorate(D::SecondaryViewportRelativeNV)).number()
        .with(&[NV_stereo_view_rendering]).needs(needs!(ShaderStereoViewNV)),

    // Fragments.
    on_builtin("origin_upper_left", "gl_FragCoord", Effect::Mode(None, M::OriginUpperLeft)).gate(Gate::desktop(150).or(&[ARB_fragment_coord_conventions])),
    on_builtin("pixel_center_integer", "gl_FragCoord", Effect::Mode(None, M::PixelCenterInteger)).gate(Gate::desktop(150).or(&[ARB_fragment_coord_conventions])),
    depth("depth_any", Effect::Nothing),
    depth("depth_greater", Effect::Mode(Some(Group::Depth), M::DepthGreater)),
    depth("depth_less", Effect::Mode(Some(Group::Depth), M::DepthLess)),
    depth("depth_unchanged", Effect::Mode(Some(Group::Depth), M::DepthUnchanged)),
    stencil("stencil_ref_unchanged_front_amd", Group::StencilFront, M::StencilRefUnchangedFrontAMD),
    stencil("stencil_ref_greater_front_amd", Group::StencilFront, M::StencilRefGreaterFrontAMD),
    stencil("stencil_ref_less_front_amd", Group::StencilFront, M::StencilRefLessFrontAMD),
    stencil("stencil_ref_unchanged_back_amd", Group::StencilBack, M::StencilRefUnchangedBackAMD),
    stencil("stencil_ref_greater_back_amd", Group::StencilBack, M::StencilRefGreaterBackAMD),
    stencil("stencil_ref_less_back_amd", Group::StencilBack, M::StencilRefLessBackAMD),
    on_builtin("override_coverage", "gl_SampleMask", Effect::Decorate(D::OverrideCoverageNV))
        .with(&[NV_sample_mask_override_coverage]).needs(needs!(SampleMaskOverrideCoverageNV)),
    fragment_mode("early_fragment_tests", M::EarlyFragmentTests).gate(Gate::since(420, 310).or(&[ARB_shader_image_load_store])),
    fragment_mode("early_and_late_fragment_tests_amd", M::EarlyAndLateFragmentTestsAMD).gate(Gate::since(420, 310)).needs(EARLY_AND_LATE),
    fragment_mode("post_depth_coverage", M::PostDepthCoverage).with(&[ARB_post_depth_coverage, EXT_post_depth_coverage]).needs(needs!(SampleMaskPostDepthCoverage)),
    fragment_mode("full_quads", M::RequireFullQuadsKHR).with(&[EXT_shader_quad_control]).needs(needs!(QuadControlKHR)),
    fragment_mode("quad_derivatives", M::QuadDerivativesKHR).with(&[EXT_shader_quad_control]).needs(needs!(QuadControlKHR)),
    interlock("pixel_interlock_ordered", M::PixelInterlockOrderedEXT, needs!(FragmentShaderPixelInterlockEXT)),
    interlock("pixel_interlock_unordered", M::PixelInterlockUnorderedEXT, needs!(FragmentShaderPixelInterlockEXT)),
    interlock("sample_interlock_ordered", M::SampleInterlockOrderedEXT, needs!(FragmentShaderSampleInterlockEXT)),
    interlock("sample_interlock_unordered", M::SampleInterlockUnorderedEXT, needs!(FragmentShaderSampleInterlockEXT)),
    interlock("shading_rate_interlock_ordered", M::ShadingRateInterlockOrderedEXT, needs!(FragmentShaderShadingRateInterlockEXT)).with(&[NV_shading_rate_image]),
    interlock("shading_rate_interlock_unordered", M::ShadingRateInterlockUnorderedEXT, needs!(FragmentShaderShadingRateInterlockEXT)).with(&[NV_shading_rate_image]),
    blend("blend_support_multiply"),
    blend("blend_support_screen"),
    blend("blend_support_overlay"),
    blend("blend_support_darken"),
    blend("blend_support_lighten"),
    blend("blend_support_colordodge"),
    blend("blend_support_colorburn"),
    blend("blend_support_hardlight"),
    blend("blend_support_softlight"),
    blend("blend_support_difference"),
    blend("blend_support_exclusion"),
    blend("blend_support_hsl_hue"),
    blend("blend_support_hsl_saturation"),
    blend("blend_support_hsl_color"),
    blend("blend_support_hsl_luminosity"),
    blend("blend_support_all_equations"),

    // Tiles.
    fragment_mode("non_coherent_color_attachment_readext", M::NonCoherentColorAttachmentReadEXT).with(&[EXT_shader_tile_image]).needs(needs!(TileImageColorReadAccessEXT)),
    fragment_mode("non_coherent_depth_attachment_readext", M::NonCoherentDepthAttachmentReadEXT).with(&[EXT_shader_tile_image]).needs(needs!(TileImageDepthReadAccessEXT)),
    fragment_mode("non_coherent_stencil_attachment_readext", M::NonCoherentStencilAttachmentReadEXT).with(&[EXT_shader_tile_image]).needs(needs!(TileImageStencilReadAccessEXT)),
    fragment_mode("non_coherent_attachment_readqcom", M::NonCoherentTileAttachmentReadQCOM).with(&[QCOM_tile_shading]).needs(TILE_SHADING),
    special("tile_attachmentqcom", Site::VARIABLE, Storage::UNIFORM, Special::TileAttachment).only_in(Stages::FRAGMENT.and(Stages::COMPUTE))
        .with(&[QCOM_tile_shading]).needs(TILE_SHADING),
    tile_rate("shading_rate_xqcom", 0).takes(Values::PowerOfTwo),
    tile_rate("shading_rate_yqcom", 1).takes(Values::PowerOfTwo),
    tile_rate("shading_rate_zqcom", 2),

    // Workgroups.
    local_size("local_size_x", 0),
    local_size("local_size_y", 1),
    local_size("local_size_z", 2),
    local_size_id("local_size_x_id", 0),
    local_size_id("local_size_y_id", 1),
    local_size_id("local_size_z_id", 2),
    derivatives("derivative_group_quadsnv", Stages::COMPUTE, M::DerivativeGroupQuadsKHR).with(&[NV_compute_shader_derivatives])
        .needs(needs!(ComputeDerivativeGroupQuadsKHR; "SPV_NV_compute_shader_derivatives")),
    derivatives("derivative_group_linearnv", Stages::COMPUTE, M::DerivativeGroupLinearKHR).with(&[NV_compute_shader_derivatives])
        .needs(needs!(ComputeDerivativeGroupLinearKHR; "SPV_NV_compute_shader_derivatives")),
    derivatives("derivative_group_quadskhr", Stages::WORKGROUP, M::DerivativeGroupQuadsKHR).with(&[KHR_compute_shader_derivatives])
        .needs(needs!(ComputeDerivativeGroupQuadsKHR; "SPV_KHR_compute_shader_derivatives")),
    derivatives("derivative_group_linearkhr", Stages::WORKGROUP, M::DerivativeGroupLinearKHR).with(&[KHR_compute_shader_derivatives])
        .needs(needs!(ComputeDerivativeGroupLinearKHR; "SPV_KHR_compute_shader_derivatives")),

    // Meshes.
    mode("lines", Storage::OUT, Stages::MESH, Group::OutputPrimitive, M::OutputLinesEXT),
    mode("triangles", Storage::OUT, Stages::MESH, Group::OutputPrimitive, M::OutputTrianglesEXT),
    count("max_vertices", Storage::OUT, Stages::MESH, Count::Vertices).number().with(MESHES),
    count("max_primitives", Storage::OUT, Stages::MESH, Count::Primitives).number().with(MESHES),

    // Ray tracing.
    special("shaderrecordext", Site::BLOCK, Storage::BUFFER, Special::ShaderRecord).only_in(Stages::RAY_TRACING).with(&[EXT_ray_tracing]),
    special("shaderrecordnv", Site::BLOCK, Storage::BUFFER, Special::ShaderRecord).only_in(Stages::RAY_TRACING).with(&[NV_ray_tracing]),
    decoration("hitobjectshaderrecordnv", Site::BLOCK, Storage::BUFFER, D::HitObjectShaderRecordBufferNV)
        .with(&[NV_shader_invocation_reorder]).needs(needs!(ShaderInvocationReorderNV)),
    decoration("hitobjectshaderrecordext", Site::BLOCK, Storage::BUFFER, D::HitObjectShaderRecordBufferEXT)
        .with(&[EXT_shader_invocation_reorder]).needs(needs!(ShaderInvocationReorderEXT)),
    row("primitive_culling", Site::ALONE, Storage::PLAIN, Effect::Nothing)
        .with(&[EXT_ray_flags_primitive_culling]).needs(needs!(RayTraversalPrimitiveCullingKHR)),

    // References, banks and heaps.
    special("buffer_reference", Site::BLOCK, Storage::BUFFER, Special::BufferReference).with(&[EXT_buffer_reference]).vulkan(),
    special("buffer_reference_align", Site::BLOCK, Storage::BUFFER, Special::BufferReferenceAlign).takes(Values::PowerOfTwo).with(&[EXT_buffer_reference]),
    decoration("bank", Site::BLOCK, Storage::UNIFORM, D::BankNV).number().with(&[NV_push_constant_bank]).needs(needs!(PushConstantBanksNV)),
    decoration("member_offset", Site::BLOCK, Storage::UNIFORM, D::MemberOffsetNV).number().with(&[NV_push_constant_bank]).needs(needs!(PushConstantBanksNV)),
    special("descriptor_heap", DECLARED, Storage::RESOURCE, Special::DescriptorHeap).with(&[EXT_descriptor_heap]).vulkan(),
    special("descriptor_stride", DECLARED, Storage::RESOURCE, Special::DescriptorStride).takes(Values::PowerOfTwo).with(&[EXT_descriptor_heap]),
    special("descriptor_size", Site::MEMBER, Storage::HEAP, Special::DescriptorSize).range(1, 1 << 31).with(&[EXT_structured_descriptor_heap]),
    special("heap_offset", DECLARED, Storage::HEAP.union(Storage::RESOURCE), Special::HeapOffset).number().with(&[EXT_structured_descriptor_heap]),
    special("buffer_type", Site::BLOCK, Storage::RESOURCE, Special::BufferType).with(&[EXT_structured_descriptor_heap]).vulkan(),
];
