//! What names say about a stage: the system values, which are the semantics that stand for built-in
//! variables, and the attributes of entry points.

use super::types::{Component, Ty};
use crate::options::Stage::{self, *};
use crate::spirv::{BuiltIn as B, Capability as C, ExecutionMode as M, Need};

pub struct SystemValue {
    name: &'static str,
    pub builtin: B,
    /// The stages of which it is an input, and those of which it is an output. Elsewhere its
    /// semantic is like any other.
    inputs: &'static [Stage],
    outputs: &'static [Stage],
    pub form: Form,
    /// What declaring it needs, in the stages listed or else in all.
    pub needs: &'static [(Need, &'static [Stage])],
}

/// The type of the built-in variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An integer type keeps the sign that the source gives it.
    Value(Ty),
    /// An array of this length, which the source may declare shorter or as a scalar.
    Array(Component, u32),
    /// An array of floats, in which all values with this semantic are packed.
    Packed,
}

const ANY: &[Stage] =
    &[Vertex, TessControl, TessEvaluation, Geometry, Fragment, Compute, Task, Mesh];
const IN_VIEWS: &[Stage] = &[Vertex, TessControl, TessEvaluation, Geometry, Fragment, Mesh];
const BEFORE_PIXELS: &[Stage] = &[Vertex, TessControl, TessEvaluation, Geometry, Mesh];
const TAKE_VERTICES: &[Stage] = &[TessControl, TessEvaluation, Geometry];
const AFTER_VERTICES: &[Stage] = &[TessControl, TessEvaluation, Geometry, Fragment];
const LAST_BEFORE_PIXELS: &[Stage] = &[Vertex, TessEvaluation, Geometry, Mesh];

const UINT: Form = Form::Value(Ty::UINT);
const UINT3: Form = Form::Value(Ty::lanes(Component::UINT, 3));
const FLOAT: Form = Form::Value(Ty::FLOAT);
const FLOAT3: Form = Form::Value(Ty::lanes(Component::FLOAT, 3));
const BOOL: Form = Form::Value(Ty::BOOL);
const FLOAT4: Form = Form::Value(Ty::lanes(Component::FLOAT, 4));

const fn need(capability: C, stages: &'static [Stage]) -> (Need, &'static [Stage]) {
    (Need::capability(capability), stages)
}

const fn mode(mode: M) -> (Need, &'static [Stage]) {
    (Need::Mode(mode as u32), &[])
}

const LAYERS: (Need, &[Stage]) = need(C::ShaderViewportIndexLayerEXT, &[Vertex, TessEvaluation]);

pub const BARYCENTRICS: [Need; 2] = [
    Need::capability(C::FragmentBarycentricKHR),
    Need::Extension("SPV_KHR_fragment_shader_barycentric"),
];

macro_rules! system_values {
    ($($name:literal $builtin:ident $form:expr, in $inputs:expr, out $outputs:expr $(, $need:expr)*;)*) => {
        &[$(SystemValue {
            name: $name, builtin: B::$builtin, inputs: $inputs, outputs: $outputs, form: $form,
            needs: &[$($need),*],
        }),*]
    };
}

/// A name with no `SV_` is for `[[vk::builtin("...")]]`.
static ROWS: &[SystemValue] = system_values! {
    "SV_Position" Position FLOAT4, in TAKE_VERTICES, out BEFORE_PIXELS;
    "SV_Position" FragCoord FLOAT4, in &[Fragment], out &[];
    "SV_ClipDistance" ClipDistance Form::Packed, in AFTER_VERTICES, out BEFORE_PIXELS,
        need(C::ClipDistance, &[]);
    "SV_CullDistance" CullDistance Form::Packed, in AFTER_VERTICES, out BEFORE_PIXELS,
        need(C::CullDistance, &[]);
    "SV_VertexID" VertexIndex UINT, in &[Vertex], out &[];
    "SV_InstanceID" InstanceIndex UINT, in &[Vertex], out &[];
    "SV_ViewID" ViewIndex UINT, in IN_VIEWS, out &[], need(C::MultiView, &[]);
    "SV_PrimitiveID" PrimitiveId UINT, in AFTER_VERTICES, out &[Geometry, Mesh],
        need(C::Geometry, &[Fragment]);
    "SV_OutputControlPointID" InvocationId UINT, in &[TessControl], out &[];
    "SV_GSInstanceID" InvocationId UINT, in &[Geometry], out &[];
    "SV_DomainLocation" TessCoord FLOAT3, in &[TessEvaluation], out &[];
    "SV_TessFactor" TessLevelOuter Form::Array(Component::FLOAT, 4),
        in &[TessEvaluation], out &[TessControl];
    "SV_InsideTessFactor" TessLevelInner Form::Array(Component::FLOAT, 2),
        in &[TessEvaluation], out &[TessControl];
    "SV_RenderTargetArrayIndex" Layer UINT, in &[Fragment], out LAST_BEFORE_PIXELS,
        need(C::Geometry, &[Fragment]), LAYERS;
    "SV_ViewportArrayIndex" ViewportIndex UINT, in &[Fragment], out LAST_BEFORE_PIXELS,
        need(C::MultiViewport, &[Geometry, Fragment]), LAYERS;
    "SV_IsFrontFace" FrontFacing BOOL, in &[Fragment], out &[];
    "SV_SampleIndex" SampleId UINT, in &[Fragment], out &[], need(C::SampleRateShading, &[]);
    "SV_Coverage" SampleMask Form::Array(Component::UINT, 1), in &[Fragment], out &[Fragment];
    "SV_Depth" FragDepth FLOAT, in &[], out &[Fragment], mode(M::DepthReplacing);
    "SV_DepthGreaterEqual" FragDepth FLOAT, in &[], out &[Fragment],
        mode(M::DepthReplacing), mode(M::DepthGreater);
    "SV_DepthLessEqual" FragDepth FLOAT, in &[], out &[Fragment],
        mode(M::DepthReplacing), mode(M::DepthLess);
    "SV_StencilRef" FragStencilRefEXT UINT, in &[], out &[Fragment],
        need(C::StencilExportEXT, &[]), mode(M::StencilRefReplacingEXT);
    "SV_InnerCoverage" FullyCoveredEXT BOOL, in &[Fragment], out &[],
        need(C::FragmentFullyCoveredEXT, &[]);
    "SV_Barycentrics" BaryCoordKHR FLOAT3, in &[Fragment], out &[],
        (BARYCENTRICS[0], &[]), (BARYCENTRICS[1], &[]);
    "BaryCoordNoPerspKHR" BaryCoordNoPerspKHR FLOAT3, in &[Fragment], out &[],
        (BARYCENTRICS[0], &[]), (BARYCENTRICS[1], &[]);
    "SV_ShadingRate" ShadingRateKHR UINT, in &[Fragment], out &[],
        need(C::FragmentShadingRateKHR, &[]);
    "SV_ShadingRate" PrimitiveShadingRateKHR UINT, in &[], out &[Vertex, Geometry, Mesh],
        need(C::FragmentShadingRateKHR, &[]);
    "SV_CullPrimitive" CullPrimitiveEXT BOOL, in &[], out &[Mesh];
    "SV_StartVertexLocation" BaseVertex UINT, in &[Vertex], out &[], need(C::DrawParameters, &[]);
    "SV_StartInstanceLocation" BaseInstance UINT, in &[Vertex], out &[],
        need(C::DrawParameters, &[]);
    "SV_DispatchThreadID" GlobalInvocationId UINT3, in Stage::GROUPED, out &[];
    "SV_GroupID" WorkgroupId UINT3, in Stage::GROUPED, out &[];
    "SV_GroupThreadID" LocalInvocationId UINT3, in Stage::GROUPED, out &[];
    "SV_GroupIndex" LocalInvocationIndex UINT, in Stage::GROUPED, out &[];
    "PointSize" PointSize FLOAT, in TAKE_VERTICES, out BEFORE_PIXELS,
        need(C::GeometryPointSize, &[Geometry]),
        need(C::TessellationPointSize, &[TessControl, TessEvaluation]);
    "HelperInvocation" HelperInvocation BOOL, in &[Fragment], out &[];
    "BaseVertex" BaseVertex UINT, in &[Vertex], out &[], need(C::DrawParameters, &[]);
    "BaseInstance" BaseInstance UINT, in &[Vertex], out &[], need(C::DrawParameters, &[]);
    "DrawIndex" DrawIndex UINT, in &[Vertex, Task, Mesh], out &[], need(C::DrawParameters, &[]);
    "ViewportMaskNV" ViewportMaskNV Form::Array(Component::INT, 1), in &[], out &[Mesh],
        need(C::ShaderViewportMaskNV, &[]);
    "DeviceIndex" DeviceIndex UINT, in ANY, out &[], need(C::DeviceGroup, &[]);
};

/// The semantic of a render target.
pub const TARGET: &str = "SV_Target";

/// Direct3D 9's semantics: each with its stage, whether it is an output, and what it stands for.
const DX9: [(&str, Stage, bool, &str); 6] = [
    ("POSITION", Vertex, true, "SV_Position"),
    ("PSIZE", Vertex, true, "PointSize"),
    ("VPOS", Fragment, false, "SV_Position"),
    ("VFACE", Fragment, false, "SV_IsFrontFace"),
    ("COLOR", Fragment, true, TARGET),
    ("DEPTH", Fragment, true, "SV_Depth"),
];

/// The stages as `[shader("...")]` names them.
const STAGES: &[(&str, Stage)] = &[
    ("vertex", Vertex),
    ("hull", TessControl),
    ("domain", TessEvaluation),
    ("geometry", Geometry),
    ("pixel", Fragment),
    ("compute", Compute),
    ("amplification", Task),
    ("mesh", Mesh),
    ("raygeneration", RayGeneration),
    ("intersection", Intersection),
    ("anyhit", AnyHit),
    ("closesthit", ClosestHit),
    ("miss", Miss),
    ("callable", Callable),
];

const EARLY_AND_LATE: &[Need] = &[Need::Extension("SPV_AMD_shader_early_and_late_fragment_tests")];
const STENCIL: &[Need] = &[EARLY_AND_LATE[0], Need::capability(C::StencilExportEXT)];

/// The `vk::` attributes of a pixel shader, each with its mode and what that needs.
pub const PIXEL_MODES: &[(&str, M, &[Need])] = &[
    (
        "post_depth_coverage",
        M::PostDepthCoverage,
        &[Need::capability(C::SampleMaskPostDepthCoverage)],
    ),
    ("early_and_late_tests", M::EarlyAndLateFragmentTestsAMD, EARLY_AND_LATE),
    ("depth_unchanged", M::DepthUnchanged, &[]),
    ("stencil_ref_unchanged_front", M::StencilRefUnchangedFrontAMD, STENCIL),
    ("stencil_ref_unchanged_back", M::StencilRefUnchangedBackAMD, STENCIL),
    ("stencil_ref_greater_equal_front", M::StencilRefGreaterFrontAMD, STENCIL),
    ("stencil_ref_greater_equal_back", M::StencilRefGreaterBackAMD, STENCIL),
    ("stencil_ref_less_equal_front", M::StencilRefLessFrontAMD, STENCIL),
    ("stencil_ref_less_equal_back", M::StencilRefLessBackAMD, STENCIL),
];

pub fn stage_named(name: &str) -> Option<Stage> {
    STAGES.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// A semantic's name and index.
pub fn split(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}

pub fn is_system_value(name: &str) -> bool {
    name.get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case("SV_"))
}

/// The modern name of a semantic of Direct3D 9.
pub fn modern_name(name: &str, stage: Stage, is_output: bool) -> Option<&'static str> {
    let matches = |row: &&(&str, Stage, bool, &str)| {
        row.0.eq_ignore_ascii_case(name) && (row.1, row.2) == (stage, is_output)
    };
    DX9.iter().find(matches).map(|row| row.3)
}

/// The rows of a name, of which at most one applies in each place.
pub fn named(name: &str) -> impl Iterator<Item = &'static SystemValue> {
    ROWS.iter().filter(move |row| row.name.eq_ignore_ascii_case(name))
}

pub fn of_builtin(builtin: B) -> impl Iterator<Item = &'static SystemValue> {
    ROWS.iter().filter(move |row| row.builtin == builtin)
}

impl SystemValue {
    pub fn applies(&self, stage: Stage, is_output: bool) -> bool {
        if is_output { self.outputs } else { self.inputs }.contains(&stage)
    }
}
