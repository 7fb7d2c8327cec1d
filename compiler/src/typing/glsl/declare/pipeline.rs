//! Turns the modes of a whole shader into its execution model and execution modes.

use super::builtin::variable_of;
use super::modes::{IO_ARRAYS, Modes, Used};
use super::problems;
use crate::base::Problem;
use crate::glsl::Extension::*;
use crate::glsl::Extensions;
use crate::glsl::layouts::{Count, Effect, Group};
use crate::glsl::limits::Limit;
use crate::glsl::variables::BuiltinVariable;
use crate::options::{LanguageOptions, Stage, Target};
use crate::spirv::grammar::newer;
use crate::spirv::{BuiltIn, Capability, DecorationKind, ExecutionMode as M, ExecutionModel, Need};
use crate::tree::{IoArray, Mode, Pipeline};
use crate::types::{
    Argument, Constant, NamedConstant, Operation, Qualifiers, Scalar, Type, Types, Value,
};
use crate::typing::glsl::Dialect;

const SIZE: Type = Type::Vector(Scalar::U32, 3);

fn model(stage: Stage, enabled: &Extensions) -> (ExecutionModel, Capability) {
    use ExecutionModel::*;
    let is_nv_mesh = !enabled.contains(EXT_mesh_shader);
    let rays = if enabled.contains(NV_ray_tracing) {
        Capability::RayTracingNV
    } else {
        Capability::RayTracingKHR
    };
    match stage {
        Stage::Vertex => (Vertex, Capability::Shader),
        Stage::TessControl => (TessellationControl, Capability::Tessellation),
        Stage::TessEvaluation => (TessellationEvaluation, Capability::Tessellation),
        Stage::Geometry => (Geometry, Capability::Geometry),
        Stage::Fragment => (Fragment, Capability::Shader),
        Stage::Compute => (GLCompute, Capability::Shader),
        Stage::Task if is_nv_mesh => (TaskNV, Capability::MeshShadingNV),
        Stage::Mesh if is_nv_mesh => (MeshNV, Capability::MeshShadingNV),
        Stage::Task => (TaskEXT, Capability::MeshShadingEXT),
        Stage::Mesh => (MeshEXT, Capability::MeshShadingEXT),
        Stage::RayGeneration => (RayGenerationKHR, rays),
        Stage::Intersection => (IntersectionKHR, rays),
        Stage::AnyHit => (AnyHitKHR, rays),
        Stage::ClosestHit => (ClosestHitKHR, rays),
        Stage::Miss => (MissKHR, rays),
        Stage::Callable => (CallableKHR, rays),
    }
}

/// A constant with one decoration and no name.
pub(super) fn decorated(
    types: &Types,
    value: Constant,
    kind: DecorationKind,
    literal: u32,
) -> Constant {
    let mut qualifiers = Qualifiers::default();
    qualifiers.set(kind, &[literal]);
    let named = NamedConstant { name: None, qualifiers, value };
    types.constant(types.constants[value].ty, Value::Named(Box::new(named)))
}

struct Builder<'a> {
    modes: &'a Modes,
    types: &'a Types,
    target: Target,
    stage: Stage,
    enabled: &'a Extensions,
    pipeline: Pipeline,
    problems: Vec<Problem>,
}

impl Modes {
    pub fn finish(
        &self,
        types: &Types,
        dialect: &Dialect,
        stage: Stage,
        enabled: &Extensions,
        options: &LanguageOptions,
    ) -> (Pipeline, Vec<Problem>) {
        let (model, capability) = model(stage, enabled);
        let pipeline = Pipeline {
            execution_model: model as u32,
            needs: std::iter::once(capability.into()).chain(self.needs.iter().copied()).collect(),
            array_lengths: IO_ARRAYS.map(|io| self.io_length(io, stage, &options.limits)),
            ..Pipeline::default()
        };
        let mut builder = Builder {
            modes: self,
            types,
            target: dialect.target,
            stage,
            enabled,
            pipeline,
            problems: Vec::new(),
        };
        builder.feedback(options);
        match stage {
            Stage::Vertex if !dialect.target.is_vulkan() || options.relaxed.is_some() => {
                let names = match dialect.target.is_vulkan() {
                    true => ["gl_VertexIndex", "gl_InstanceIndex"],
                    false => ["gl_VertexID", "gl_InstanceID"],
                };
                let rows = names.into_iter().filter_map(|name| BuiltinVariable::named(name).next());
                builder.pipeline.variables.extend(
                    rows.map(|row| variable_of(row, types, dialect, stage, &options.limits)),
                );
            }
            Stage::TessControl => builder.required_count(
                Count::Vertices,
                M::OutputVertices,
                "`layout(vertices = N) out;`",
            ),
            Stage::TessEvaluation => builder.tessellation(),
            Stage::Geometry => builder.geometry(),
            Stage::Fragment => builder.fragment(dialect),
            Stage::Compute | Stage::Task => builder.workgroup(),
            Stage::Mesh => builder.mesh(),
            _ => {}
        }
        builder.others();
        (builder.pipeline, builder.problems)
    }

    fn local_size(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.count(Count::LocalSize(axis)).unwrap_or(1))
    }

    fn has_specialized_size(&self) -> bool {
        (0..3).any(|axis| self.count(Count::LocalSizeId(axis)).is_some())
    }

    fn size_constants(&self, types: &Types) -> [Constant; 3] {
        [0, 1, 2].map(|axis| {
            let size = self.local_size()[usize::from(axis)];
            self.count(Count::LocalSizeId(axis)).map_or(types.uint(size), |id| {
                let value = types.constant(Type::UINT, Value::Specializable(size.into()));
                decorated(types, value, DecorationKind::SpecId, id)
            })
        })
    }

    /// The value of `gl_WorkGroupSize`, once any of it is declared.
    pub(super) fn workgroup_size(&self, types: &Types, target: Target) -> Option<Constant> {
        let size = if self.has_specialized_size() {
            types.constant(
                SIZE,
                Value::Computed(Operation::Construct, self.size_constants(types).into()),
            )
        } else {
            (0..3).find_map(|axis| self.count(Count::LocalSize(axis)))?;
            types.known(SIZE, self.local_size().into_iter().map(u64::from).collect())
        };
        // SPIR-V 1.6 deprecates the built-in in favour of `LocalSizeId`.
        Some(match target.has_spirv(6) {
            true => size,
            false => decorated(types, size, DecorationKind::BuiltIn, BuiltIn::WorkgroupSize as u32),
        })
    }
}

impl Builder<'_> {
    fn add(&mut self, mode: M, literals: &[u32]) {
        if !self.has(mode) {
            let arguments = literals.iter().copied().map(Argument::Literal).collect();
            self.pipeline.modes.push(Mode { kind: mode as u32, arguments });
        }
    }

    fn has(&self, mode: M) -> bool {
        self.pipeline.modes.iter().any(|earlier| earlier.kind == mode as u32)
    }

    fn is_chosen(&self, mode: M) -> bool {
        self.modes
            .chosen
            .iter()
            .any(|(row, _)| matches!(row.effect, Effect::Mode(_, own) if own == mode))
    }

    fn required_count(&mut self, count: Count, mode: M, what: &str) {
        match self.modes.count(count) {
            Some(value) => self.add(mode, &[value]),
            None => self.problems.push(problems::missing_layout(self.stage, what)),
        }
    }

    fn required_mode(&mut self, group: Group, what: &str) {
        match self.modes.mode_of(group) {
            Some(mode) => self.add(mode, &[]),
            None => self.problems.push(problems::missing_layout(self.stage, what)),
        }
    }

    fn feedback(&mut self, options: &LanguageOptions) {
        if self.modes.buffers.is_empty() {
            return;
        }
        self.add(M::Xfb, &[]);
        self.pipeline.needs.push(Capability::TransformFeedback.into());
        let most =
            Limit::MaxTransformFeedbackInterleavedComponents.value(&options.limits).max(0) as u32;
        for buffer in &self.modes.buffers {
            let stride = buffer.settled_stride(most.saturating_mul(4), &mut self.problems);
            self.pipeline.xfb_strides.push((buffer.number, stride));
        }
        if self.modes.buffers.iter().all(|buffer| buffer.number != 0) {
            self.pipeline.xfb_strides.push((0, 0));
        }
    }

    fn tessellation(&mut self) {
        self.required_mode(Group::InputPrimitive, "its primitive, such as `layout(triangles) in;`");
        self.add(self.modes.mode_of(Group::Spacing).unwrap_or(M::SpacingEqual), &[]);
        self.add(self.modes.mode_of(Group::VertexOrder).unwrap_or(M::VertexOrderCcw), &[]);
    }

    fn geometry(&mut self) {
        self.required_mode(
            Group::InputPrimitive,
            "its input primitive, such as `layout(triangles) in;`",
        );
        self.add(M::Invocations, &[self.modes.count(Count::Invocations).unwrap_or(1)]);
        if self.enabled.contains(NV_geometry_shader_passthrough)
            && self.modes.mode_of(Group::OutputPrimitive).is_none()
        {
            let vertices =
                self.pipeline.array_lengths[IoArray::InputVertices as usize].unwrap_or(1);
            let primitive = [M::OutputPoints, M::OutputLineStrip, M::OutputTriangleStrip];
            self.add(primitive[vertices.min(3) as usize - 1], &[]);
            return self
                .add(M::OutputVertices, &[self.modes.count(Count::Vertices).unwrap_or(vertices)]);
        }
        self.required_mode(
            Group::OutputPrimitive,
            "its output primitive, such as `layout(triangle_strip) out;`",
        );
        self.required_count(Count::Vertices, M::OutputVertices, "`layout(max_vertices = N) out;`");
    }

    fn fragment(&mut self, dialect: &Dialect) {
        let is_upper_left = self.target.is_vulkan() || self.is_chosen(M::OriginUpperLeft);
        self.add(if is_upper_left { M::OriginUpperLeft } else { M::OriginLowerLeft }, &[]);
        if self.is_chosen(M::PixelCenterInteger) && self.target.is_vulkan() {
            self.problems.push(problems::only_opengl(
                "`pixel_center_integer`",
                "subtract 0.5 from `gl_FragCoord.xy`",
            ));
        }
        if self.modes.used & (Used::FRAG_DEPTH | Used::WRITTEN_DEPTH) == Used::FRAG_DEPTH {
            self.problems.push(problems::depth_never_written());
        }
        if self.is_chosen(M::PostDepthCoverage) && !self.is_chosen(M::EarlyFragmentTests) {
            if !dialect.has(ARB_post_depth_coverage) {
                self.problems
                    .push(problems::layout_lacks("post_depth_coverage", "early_fragment_tests"));
            }
            self.add(M::EarlyFragmentTests, &[]);
        }
    }

    fn workgroup(&mut self) {
        let (modes, size) = (self.modes, self.modes.local_size());
        if (0..3).any(|axis| modes.count(Count::TileShadingRate(axis)).is_some()) {
            let rate = [0, 1, 2].map(|axis| modes.count(Count::TileShadingRate(axis)).unwrap_or(1));
            self.add(M::TileShadingRateQCOM, &rate);
        } else if modes.has_specialized_size() && self.target.has_spirv(6) {
            let arguments = modes.size_constants(self.types).map(Argument::Constant).into();
            self.pipeline.modes.push(Mode { kind: M::LocalSizeId as u32, arguments });
        } else {
            self.add(M::LocalSize, &size);
        }
        self.pipeline.constants.extend(modes.workgroup_size(self.types, self.target));
        let product = size.iter().fold(1, |product: u32, &axis| product.wrapping_mul(axis));
        match modes.mode_of(Group::Derivatives).filter(|_| !modes.has_specialized_size()) {
            Some(M::DerivativeGroupQuadsKHR) if !(size[0] | size[1]).is_multiple_of(2) => {
                self.problems.push(problems::derivative_groups("width and height are even"))
            }
            Some(M::DerivativeGroupLinearKHR) if !product.is_multiple_of(4) => {
                self.problems.push(problems::derivative_groups("size is a multiple of four"))
            }
            _ => {}
        }
    }

    fn mesh(&mut self) {
        self.workgroup();
        self.required_count(Count::Vertices, M::OutputVertices, "`layout(max_vertices = N) out;`");
        self.required_count(
            Count::Primitives,
            M::OutputPrimitivesEXT,
            "`layout(max_primitives = N) out;`",
        );
        self.required_mode(
            Group::OutputPrimitive,
            "its output primitive, such as `layout(triangles) out;`",
        );
        for (used, mode, name, layout) in [
            (Used::POINT_INDICES, M::OutputPoints, "gl_PrimitivePointIndicesEXT", "points"),
            (Used::LINE_INDICES, M::OutputLinesEXT, "gl_PrimitiveLineIndicesEXT", "lines"),
            (
                Used::TRIANGLE_INDICES,
                M::OutputTrianglesEXT,
                "gl_PrimitiveTriangleIndicesEXT",
                "triangles",
            ),
        ] {
            let is_other =
                self.modes.mode_of(Group::OutputPrimitive).is_some_and(|own| own != mode);
            if self.modes.used.contains(used) && is_other {
                self.problems
                    .push(problems::layout_lacks(name, format_args!("layout({layout}) out")));
            }
        }
    }

    /// The modes that need nothing but to be declared.
    fn others(&mut self) {
        for (row, _) in &self.modes.chosen {
            if let Effect::Mode(_, mode) = row.effect {
                self.add(mode, &[]);
            }
        }
        self.pipeline.modes.extend_from_slice(&self.modes.spelled);
        if self.enabled.contains(EXT_opacity_micromap_ray_query_mode) {
            let value = self.modes.micromap.unwrap_or(self.types.scalar_constant(Scalar::Bool, 0));
            self.pipeline.modes.push(Mode {
                kind: newer::mode::OPACITY_MICROMAP_ID_KHR,
                arguments: vec![Argument::Constant(value)],
            });
            self.pipeline.needs.push(Need::Capability(
                newer::capability::RAY_TRACING_OPACITY_MICROMAP_EXECUTION_MODE_KHR,
            ));
        }
    }
}
