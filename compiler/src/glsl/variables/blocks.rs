//! The built-in blocks: `gl_PerVertex` and those of mesh shaders.

use super::vertex::{CONTROL, EVALUATION};
use super::*;
use crate::glsl::Extension::*;
use crate::spirv::BuiltIn as B;

#[derive(Debug)]
pub struct BuiltinBlock {
    pub name: &'static str,
    /// Empty if the members are global names.
    pub instance: &'static str,
    pub gate: Gate,
    pub is_output: bool,
    pub sized_by: Option<IoArray>,
    pub members: &'static [BuiltinVariable],
}

const fn member(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    output(name, ty, builtin, Stages::ALL)
}

const fn unsized_member(name: &'static str, ty: Type, builtin: B) -> BuiltinVariable {
    member(name, ty, builtin).array(Size::Implicit).and(Traits::REDECLARABLE)
}

const fn per_view(row: BuiltinVariable) -> BuiltinVariable {
    row.and(Traits::PER_VIEW).needs(needs!(PerViewAttributesNV))
}

const POSITION: BuiltinVariable =
    member("gl_Position", VEC4, B::Position).and(Traits::REDECLARABLE);
const POINT_SIZE: BuiltinVariable =
    member("gl_PointSize", FLOAT, B::PointSize).and(Traits::REDECLARABLE);
const TESSELLATION_POINT_SIZE: BuiltinVariable = POINT_SIZE
    .gate(Gate::desktop(0).or(&[EXT_tessellation_point_size, OES_tessellation_point_size]))
    .needs(needs!(TessellationPointSize));
const GEOMETRY_POINT_SIZE: BuiltinVariable = POINT_SIZE
    .gate(Gate::desktop(0).or(&[EXT_geometry_point_size, OES_geometry_point_size]))
    .needs(needs!(GeometryPointSize));
const MESH_CLIP: BuiltinVariable =
    unsized_member("gl_ClipDistance", FLOAT, B::ClipDistance).needs(needs!(ClipDistance));
const MESH_CULL: BuiltinVariable =
    unsized_member("gl_CullDistance", FLOAT, B::CullDistance).needs(needs!(CullDistance));
const CLIP: BuiltinVariable = MESH_CLIP.gate(Gate::desktop(0)).and(Traits::OPTIONAL);
const CULL: BuiltinVariable = MESH_CULL.gate(Gate::desktop(450)).and(Traits::OPTIONAL);
const PRIMITIVE_ID: BuiltinVariable = member("gl_PrimitiveID", INT, B::PrimitiveId);
const LAYER: BuiltinVariable = member("gl_Layer", INT, B::Layer);
const VIEWPORT_INDEX: BuiltinVariable = member("gl_ViewportIndex", INT, B::ViewportIndex);

pub(super) const VIEWPORT_MASK: BuiltinVariable =
    unsized_member("gl_ViewportMask", INT, B::ViewportMaskNV)
        .with(&[NV_viewport_array2])
        .and(Traits::OPTIONAL)
        .needs(needs!(ShaderViewportMaskNV));
pub(super) const SECONDARY_POSITION: BuiltinVariable =
    stereo(member("gl_SecondaryPositionNV", VEC4, B::SecondaryPositionNV));
pub(super) const SECONDARY_VIEWPORT_MASK: BuiltinVariable =
    stereo(unsized_member("gl_SecondaryViewportMaskNV", INT, B::SecondaryViewportMaskNV));
pub(super) const POSITION_PER_VIEW: BuiltinVariable =
    multiview(unsized_member("gl_PositionPerViewNV", VEC4, B::PositionPerViewNV));
pub(super) const VIEWPORT_MASK_PER_VIEW: BuiltinVariable =
    multiview(unsized_member("gl_ViewportMaskPerViewNV", INT, B::ViewportMaskPerViewNV));

const fn stereo(row: BuiltinVariable) -> BuiltinVariable {
    row.with(&[NV_stereo_view_rendering]).and(Traits::OPTIONAL).needs(needs!(ShaderStereoViewNV))
}

const fn multiview(row: BuiltinVariable) -> BuiltinVariable {
    row.with(&[NVX_multiview_per_view_attributes])
        .and(Traits::OPTIONAL)
        .needs(needs!(PerViewAttributesNV))
}

const fn per_vertex(
    instance: &'static str,
    stages: Stages,
    sized_by: Option<IoArray>,
    members: &'static [BuiltinVariable],
) -> BuiltinBlock {
    let is_output = !matches!(sized_by, Some(IoArray::InputVertices));
    let gate = Gate::ALWAYS.only_in(stages);
    BuiltinBlock { name: "gl_PerVertex", instance, gate, is_output, sized_by, members }
}

const fn mesh(
    name: &'static str,
    instance: &'static str,
    extension: &'static [Extension],
    sized_by: IoArray,
    members: &'static [BuiltinVariable],
) -> BuiltinBlock {
    let gate = Gate::extension(extension).only_in(Stages::MESH);
    BuiltinBlock { name, instance, gate, is_output: true, sized_by: Some(sized_by), members }
}

#[rustfmt::skip]
pub static BLOCKS: [BuiltinBlock; 10] = [
    per_vertex("", Stages::VERTEX, None, &[POSITION, POINT_SIZE, CLIP, CULL]),
    per_vertex("", EVALUATION, None, &[POSITION, TESSELLATION_POINT_SIZE, CLIP, CULL]),
    per_vertex("", Stages::GEOMETRY, None, &[POSITION, GEOMETRY_POINT_SIZE, CLIP, CULL]),
    per_vertex("gl_in", Stages::TESSELLATION, Some(IoArray::InputVertices),
        &[POSITION, TESSELLATION_POINT_SIZE, CLIP, CULL, SECONDARY_POSITION, POSITION_PER_VIEW]),
    per_vertex("gl_in", Stages::GEOMETRY, Some(IoArray::InputVertices),
        &[POSITION, GEOMETRY_POINT_SIZE, CLIP, CULL, SECONDARY_POSITION, POSITION_PER_VIEW]),
    per_vertex("gl_out", CONTROL, Some(IoArray::OutputVertices), &[
        POSITION, TESSELLATION_POINT_SIZE, CLIP, CULL, VIEWPORT_MASK, SECONDARY_POSITION,
        SECONDARY_VIEWPORT_MASK, POSITION_PER_VIEW, VIEWPORT_MASK_PER_VIEW,
    ]),
    mesh("gl_MeshPerVertexEXT", "gl_MeshVerticesEXT", &[EXT_mesh_shader], IoArray::OutputVertices,
        &[POSITION, POINT_SIZE, MESH_CLIP, MESH_CULL]),
    mesh("gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT", &[EXT_mesh_shader], IoArray::OutputPrimitives, &[
        PRIMITIVE_ID, LAYER, VIEWPORT_INDEX,
        member("gl_CullPrimitiveEXT", BOOL, B::CullPrimitiveEXT),
        member("gl_PrimitiveShadingRateEXT", INT, B::PrimitiveShadingRateKHR).with(&[EXT_fragment_shading_rate])
            .and(Traits::OPTIONAL).needs(needs!(FragmentShadingRateKHR)),
    ]),
    mesh("gl_MeshPerVertexNV", "gl_MeshVerticesNV", &[NV_mesh_shader], IoArray::OutputVertices, &[
        POSITION, POINT_SIZE, MESH_CLIP, MESH_CULL,
        per_view(member("gl_PositionPerViewNV", VEC4, B::PositionPerViewNV)),
        unsized_member("gl_ClipDistancePerViewNV", FLOAT, B::ClipDistancePerViewNV).and(Traits::PER_VIEW),
        unsized_member("gl_CullDistancePerViewNV", FLOAT, B::CullDistancePerViewNV).and(Traits::PER_VIEW),
    ]),
    mesh("gl_MeshPerPrimitiveNV", "gl_MeshPrimitivesNV", &[NV_mesh_shader], IoArray::OutputPrimitives, &[
        PRIMITIVE_ID, LAYER, VIEWPORT_INDEX,
        unsized_member("gl_ViewportMask", INT, B::ViewportMaskNV).needs(needs!(ShaderViewportMaskNV)),
        member("gl_LayerPerViewNV", INT, B::LayerPerViewNV).and(Traits::PER_VIEW),
        per_view(unsized_member("gl_ViewportMaskPerViewNV", INT, B::ViewportMaskPerViewNV)),
    ]),
];
