//! The variables of the vertex, tessellation and geometry stages that are in no block.

use super::*;
use crate::glsl::Extension::*;
use crate::options::Stage;
use crate::spirv::BuiltIn as B;

const VERTEX: Stages = Stages::VERTEX;
pub(super) const CONTROL: Stages = Stages::of(&[Stage::TessControl]);
pub(super) const EVALUATION: Stages = Stages::of(&[Stage::TessEvaluation]);
const GEOMETRY: Stages = Stages::GEOMETRY;
const BEFORE_GEOMETRY: Stages = VERTEX.and(Stages::TESSELLATION);
/// The stages whose outputs can be the last before rasterization.
const LAST: Stages = VERTEX.and(EVALUATION).and(GEOMETRY);
const DRAWING: Stages = VERTEX.and(Stages::TASK).and(Stages::MESH);
const VIEWING: Stages = BEFORE_GEOMETRY.and(GEOMETRY).and(Stages::FRAGMENT).and(Stages::MESH);
const LAYERS: &[Extension] = &[ARB_shader_viewport_layer_array, NV_viewport_array2];

const LAYER: BuiltinVariable = output("gl_Layer", INT, B::Layer, VERTEX.and(EVALUATION))
    .with(LAYERS)
    .and(Traits::REDECLARABLE)
    .needs(needs!(ShaderLayer));

const fn draw(name: &'static str, builtin: B, stages: Stages) -> BuiltinVariable {
    input(name, INT, builtin, stages).gate(Gate::desktop(460)).needs(needs!(DrawParameters))
}

const fn levels(row: BuiltinVariable, count: u32) -> BuiltinVariable {
    row.array(Size::Fixed(count)).and(Traits::PATCH)
}

/// SPIR-V has no such built-in, so it is an output that nothing reads.
const fn bounding_box(name: &'static str) -> BuiltinVariable {
    levels(output(name, VEC4, B::Position, CONTROL), 2).without_builtin()
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltinVariable] = &[
    input("gl_VertexIndex", INT, B::VertexIndex, VERTEX).and(Traits::VULKAN_ONLY),
    input("gl_InstanceIndex", INT, B::InstanceIndex, VERTEX).and(Traits::VULKAN_ONLY),
    input("gl_VertexID", INT, B::VertexId, VERTEX).and(Traits::OPENGL_ONLY),
    input("gl_InstanceID", INT, B::InstanceId, VERTEX).and(Traits::OPENGL_ONLY),
    input("gl_InstanceIDARB", INT, B::InstanceId, VERTEX).with(&[ARB_draw_instanced]).and(Traits::OPENGL_ONLY),
    input("gl_InstanceIDEXT", INT, B::InstanceId, VERTEX).with(&[EXT_draw_instanced]).and(Traits::OPENGL_ONLY),
    draw("gl_BaseVertex", B::BaseVertex, VERTEX),
    draw("gl_BaseInstance", B::BaseInstance, VERTEX),
    draw("gl_DrawID", B::DrawIndex, DRAWING),
    draw("gl_BaseVertexARB", B::BaseVertex, VERTEX).with(&[ARB_shader_draw_parameters]),
    draw("gl_BaseInstanceARB", B::BaseInstance, VERTEX).with(&[ARB_shader_draw_parameters]),
    draw("gl_DrawIDARB", B::DrawIndex, DRAWING).with(&[ARB_shader_draw_parameters]),

    input("gl_PatchVerticesIn", INT, B::PatchVertices, Stages::TESSELLATION),
    input("gl_PrimitiveID", INT, B::PrimitiveId, Stages::TESSELLATION),
    input("gl_InvocationID", INT, B::InvocationId, CONTROL),
    input("gl_TessCoord", VEC3, B::TessCoord, EVALUATION),
    levels(output("gl_TessLevelOuter", FLOAT, B::TessLevelOuter, CONTROL), 4),
    levels(output("gl_TessLevelInner", FLOAT, B::TessLevelInner, CONTROL), 2),
    levels(input("gl_TessLevelOuter", FLOAT, B::TessLevelOuter, EVALUATION), 4),
    levels(input("gl_TessLevelInner", FLOAT, B::TessLevelInner, EVALUATION), 2),
    bounding_box("gl_BoundingBox").gate(Gate::es(320)),
    bounding_box("gl_BoundingBoxEXT").with(&[EXT_primitive_bounding_box]),
    bounding_box("gl_BoundingBoxOES").with(&[OES_primitive_bounding_box]),

    input("gl_PrimitiveIDIn", INT, B::PrimitiveId, GEOMETRY),
    input("gl_InvocationID", INT, B::InvocationId, GEOMETRY).gate(Gate::since(400, 0).or(&[ARB_gpu_shader5, NV_gpu_shader5])),
    output("gl_PrimitiveID", INT, B::PrimitiveId, GEOMETRY),
    output("gl_Layer", INT, B::Layer, GEOMETRY).and(Traits::REDECLARABLE),
    output("gl_ViewportIndex", INT, B::ViewportIndex, GEOMETRY).gate(Gate::desktop(410).or(&[ARB_viewport_array])).needs(needs!(MultiViewport)),

    LAYER,
    LAYER.in_stages(CONTROL).and(Traits::UNUSABLE),
    output("gl_ViewportIndex", INT, B::ViewportIndex, VERTEX.and(EVALUATION)).with(LAYERS).needs(needs!(ShaderViewportIndex)),
    output("gl_PrimitiveShadingRateEXT", INT, B::PrimitiveShadingRateKHR, VERTEX.and(GEOMETRY)).with(&[EXT_fragment_shading_rate])
        .and(Traits::PRECISION_ON_DESKTOP).needs(needs!(FragmentShadingRateKHR)),
    blocks::VIEWPORT_MASK.in_stages(LAST),
    blocks::SECONDARY_POSITION.in_stages(LAST),
    blocks::SECONDARY_VIEWPORT_MASK.in_stages(LAST),
    blocks::POSITION_PER_VIEW.in_stages(LAST),
    blocks::VIEWPORT_MASK_PER_VIEW.in_stages(LAST),

    input("gl_DeviceIndex", INT, B::DeviceIndex, Stages::ALL).with(&[EXT_device_group]).and(Traits::PRECISION_ON_DESKTOP).needs(needs!(DeviceGroup)),
    input("gl_ViewIndex", INT, B::ViewIndex, VIEWING).with(&[EXT_multiview]).and(Traits::PRECISION_ON_DESKTOP).needs(needs!(MultiView)),
    input("gl_ViewID_OVR", UINT, B::ViewIndex, VERTEX.and(Stages::FRAGMENT)).with(&[OVR_multiview, OVR_multiview2])
        .and(Traits::PRECISION_ON_DESKTOP).needs(needs!(MultiView)),
];
