//! What the attributes and parameters of an entry point say about its stage.

use super::interface::Interface;
use super::{problems, streams_of};
use crate::base::Symbol;
use crate::hlsl::entity::Function;
use crate::hlsl::semantics::{PIXEL_MODES, stage_named};
use crate::hlsl::types::Topology;
use crate::hlsl::words::Words;
use crate::options::{Conventions, HlslOptions, Preferred, Stage};
use crate::spirv::{BuiltIn, Capability as C, ExecutionMode as M, ExecutionModel as E, Need};
use crate::tree::{Demands, Mode, Pipeline, ResourceRules, Unbound};
use crate::types::{Argument, Constant, Types, Value};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems::attribute_arguments;

/// The values of an attribute, each with the mode that it stands for.
pub(super) type Choices = &'static [(&'static str, Option<M>)];

const DOMAINS: Choices =
    &[("tri", Some(M::Triangles)), ("quad", Some(M::Quads)), ("isoline", Some(M::Isolines))];
const PARTITIONINGS: Choices = &[
    ("integer", Some(M::SpacingEqual)),
    ("fractional_even", Some(M::SpacingFractionalEven)),
    ("fractional_odd", Some(M::SpacingFractionalOdd)),
];
const TOPOLOGIES: Choices = &[
    ("point", Some(M::PointMode)),
    ("line", None),
    ("triangle_cw", Some(M::VertexOrderCw)),
    ("triangle_ccw", Some(M::VertexOrderCcw)),
];

const RECONVERGENCE: &[Need] = &[Need::Extension("SPV_KHR_maximal_reconvergence")];

/// The inputs of geometry shaders, each with its vertices.
const PRIMITIVES: [(Words, M, u32); 5] = [
    (Words::POINT, M::InputPoints, 1),
    (Words::LINE, M::InputLines, 2),
    (Words::TRIANGLE, M::Triangles, 3),
    (Words::LINE_ADJACENCY, M::InputLinesAdjacency, 4),
    (Words::TRIANGLE_ADJACENCY, M::InputTrianglesAdjacency, 6),
];

fn attribute<'f>(types: &Types, function: &'f Function, name: &str) -> Option<&'f [Constant]> {
    function
        .attributes
        .iter()
        .find(|it| types.symbols[it.0].eq_ignore_ascii_case(name))
        .map(|it| &*it.1)
}

pub fn text_attribute(types: &Types, function: &Function, name: &str) -> Option<Symbol> {
    let &[argument] = attribute(types, function, name)? else { return None };
    if let Value::String(text) = types.constants[argument].value { Some(text) } else { None }
}

/// The stage that `[shader("...")]` names.
pub fn declared_stage(types: &Types, function: &Function) -> Option<Stage> {
    stage_named(&types.symbols[text_attribute(types, function, "shader")?])
}

pub(super) fn mode(kind: M, literals: &[u32]) -> Mode {
    Mode { kind: kind as u32, arguments: literals.iter().copied().map(Argument::Literal).collect() }
}

/// What holds with or without an entry point.
pub fn bare_pipeline(options: HlslOptions) -> Pipeline {
    let is_dxc = options.conventions == Conventions::Dxc;
    let resources = ResourceRules {
        unbound: if is_dxc { Unbound::Assigned } else { Unbound::Zero },
        drops_unused: true,
        shifts_by_register: options.shift_by_register || is_dxc,
        unknown_depth: is_dxc,
        names_counters: options.reflection,
    };
    let demotes = options.preferred.contains(Preferred::DEMOTE_TO_HELPER);
    Pipeline { needs: vec![C::Shader.into()], resources, demotes, ..Pipeline::default() }
}

fn add_mode(pipeline: &mut Pipeline, kind: M, needs: &[Need]) {
    if pipeline.modes.iter().all(|mode| mode.kind != kind as u32) {
        pipeline.modes.push(mode(kind, &[]));
        pipeline.needs.extend(needs);
    }
}

impl Checker<'_> {
    /// Reports a `[shader("...")]` that names no stage.
    pub(super) fn check_stage_name(&mut self, entry: &Function) {
        match text_attribute(self.types, entry, "shader").map(|name| self.text(name)) {
            Some("node") => self.report(problems::work_graph()),
            Some(name) => self.report(problems::unknown_stage(name)),
            None => {}
        }
    }

    fn execution_model(&self, stage: Stage) -> (E, C) {
        let rays = if self.traces_as_nv() { C::RayTracingNV } else { C::RayTracingKHR };
        match stage {
            Stage::Vertex => (E::Vertex, C::Shader),
            Stage::TessControl => (E::TessellationControl, C::Tessellation),
            Stage::TessEvaluation => (E::TessellationEvaluation, C::Tessellation),
            Stage::Geometry => (E::Geometry, C::Geometry),
            Stage::Fragment => (E::Fragment, C::Shader),
            Stage::Compute => (E::GLCompute, C::Shader),
            Stage::Task if self.meshes_as_nv() => (E::TaskNV, C::MeshShadingNV),
            Stage::Mesh if self.meshes_as_nv() => (E::MeshNV, C::MeshShadingNV),
            Stage::Task => (E::TaskEXT, C::MeshShadingEXT),
            Stage::Mesh => (E::MeshEXT, C::MeshShadingEXT),
            Stage::RayGeneration => (E::RayGenerationKHR, rays),
            Stage::Intersection => (E::IntersectionKHR, rays),
            Stage::AnyHit => (E::AnyHitKHR, rays),
            Stage::ClosestHit => (E::ClosestHitKHR, rays),
            Stage::Miss => (E::MissKHR, rays),
            Stage::Callable => (E::CallableKHR, rays),
        }
    }

    /// The pipeline, and the number of a hull shader's control points.
    pub(super) fn pipeline(
        &mut self,
        entry: &Function,
        stage: Stage,
        demands: Demands,
    ) -> (Pipeline, Option<u32>) {
        let ((model, capability), options) = (self.execution_model(stage), self.context.options);
        let mut pipeline = Pipeline {
            execution_model: model as u32,
            needs: vec![capability.into()],
            stage: Some(stage),
            ..bare_pipeline(options)
        };
        let mut control_points = None;
        match stage {
            Stage::Fragment => self.pixel_modes(entry, &mut pipeline),
            Stage::Compute | Stage::Task | Stage::Mesh => {
                self.group_modes(entry, stage, demands, &mut pipeline)
            }
            Stage::Geometry => self.geometry_modes(entry, &mut pipeline),
            Stage::TessControl => {
                let count = self.required_count(entry, stage, "outputcontrolpoints");
                control_points = Some(count);
                pipeline.modes.push(mode(M::OutputVertices, &[count]));
                for (name, choices) in [
                    ("domain", DOMAINS),
                    ("partitioning", PARTITIONINGS),
                    ("outputtopology", TOPOLOGIES),
                ] {
                    pipeline.modes.extend(self.chosen_mode(entry, name, choices));
                }
            }
            Stage::TessEvaluation => {
                pipeline.modes.extend(self.chosen_mode(entry, "domain", DOMAINS))
            }
            _ => {}
        }
        if options.maximal_reconvergence {
            add_mode(&mut pipeline, M::MaximallyReconvergesKHR, RECONVERGENCE);
        }
        self.out.summary.needs_memory_model |= options.vulkan_memory_model;
        (pipeline, control_points)
    }

    fn pixel_modes(&mut self, entry: &Function, pipeline: &mut Pipeline) {
        let has = |name| attribute(self.types, entry, name).is_some();
        add_mode(pipeline, M::OriginUpperLeft, &[]);
        if has("earlydepthstencil") {
            add_mode(pipeline, M::EarlyFragmentTests, &[]);
        }
        if has("WaveOpsIncludeHelperLanes") {
            add_mode(pipeline, M::MaximallyReconvergesKHR, RECONVERGENCE);
            add_mode(pipeline, M::RequireFullQuadsKHR, &[C::QuadControlKHR.into()]);
        }
        for (bit, &(_, kind, needs)) in PIXEL_MODES.iter().enumerate() {
            if entry.result_io.pixel_modes >> bit & 1 == 1 {
                add_mode(pipeline, kind, needs);
            }
        }
    }

    /// Rasterizer-ordered views are ordered among all that one invocation covers.
    pub(super) fn order_pixels(pipeline: &mut Pipeline, interface: &Interface) {
        let has = |builtin| {
            interface.leaves.iter().any(|leaf| leaf.system.is_some_and(|it| it.builtin == builtin))
        };
        let (kind, capability) = if has(BuiltIn::SampleId)
            || interface.leaves.iter().any(|it| it.io.words.contains(Words::SAMPLE))
        {
            (M::SampleInterlockOrderedEXT, C::FragmentShaderSampleInterlockEXT)
        } else if has(BuiltIn::ShadingRateKHR) {
            (M::ShadingRateInterlockOrderedEXT, C::FragmentShaderShadingRateInterlockEXT)
        } else {
            (M::PixelInterlockOrderedEXT, C::FragmentShaderPixelInterlockEXT)
        };
        add_mode(pipeline, kind, &[capability.into()]);
    }

    fn group_modes(
        &mut self,
        entry: &Function,
        stage: Stage,
        demands: Demands,
        pipeline: &mut Pipeline,
    ) {
        let size = self.counts(entry, "numthreads").unwrap_or([1; 3]);
        pipeline.modes.push(mode(M::LocalSize, &size));
        if stage == Stage::Mesh {
            pipeline.modes.extend(self.mesh_modes(entry));
        }
        if attribute(self.types, entry, "WaveSize").is_some() {
            self.report(problems::ignored_wave_size());
        }
        let needs_quads = demands.contains(Demands::DERIVATIVES);
        if !needs_quads && (!demands.contains(Demands::QUADS) || self.follows_glslang()) {
            return;
        }
        let (kind, capability) = match size {
            _ if stage != Stage::Compute && self.meshes_as_nv() => {
                return if needs_quads {
                    self.restrict("a derivative", &[Stage::Fragment], 0)
                };
            }
            [x, 1, 1] if x % 4 == 0 => {
                (M::DerivativeGroupLinearKHR, C::ComputeDerivativeGroupLinearKHR)
            }
            [x, y, _] if x % 2 == 0 && y % 2 == 0 => {
                (M::DerivativeGroupQuadsKHR, C::ComputeDerivativeGroupQuadsKHR)
            }
            _ if needs_quads => return self.report(problems::no_quads()),
            _ => return,
        };
        let extension =
            match self.context.options.preferred.contains(Preferred::NV_COMPUTE_DERIVATIVES) {
                true => "SPV_NV_compute_shader_derivatives",
                false => "SPV_KHR_compute_shader_derivatives",
            };
        add_mode(pipeline, kind, &[capability.into(), Need::Extension(extension)]);
        pipeline.has_derivatives = true;
    }

    /// The positive numbers of an attribute, if it is there.
    fn counts<const N: usize>(&mut self, entry: &Function, name: &str) -> Option<[u32; N]> {
        let count = |&it: &Constant| {
            u32::try_from(self.types.integer_value(it)?).ok().filter(|&count| count > 0)
        };
        let counts: Option<Vec<u32>> =
            attribute(self.types, entry, name)?.iter().map(count).collect();
        Some(counts.and_then(|counts| counts.try_into().ok()).unwrap_or_else(|| {
            let form = if N == 1 { "a positive integer" } else { "three positive integers" };
            self.report(attribute_arguments(name, form));
            [1; N]
        }))
    }

    fn required_count(&mut self, entry: &Function, stage: Stage, name: &str) -> u32 {
        let [count] = self.counts(entry, name).unwrap_or_else(|| {
            self.report(problems::missing_attribute(stage, name));
            [1]
        });
        count
    }

    pub(super) fn chosen_mode(
        &mut self,
        entry: &Function,
        name: &str,
        choices: Choices,
    ) -> Option<Mode> {
        attribute(self.types, entry, name)?;
        let text = text_attribute(self.types, entry, name).map_or("", |text| self.text(text));
        let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text));
        if chosen.is_none() {
            let names: Vec<_> = choices.iter().map(|choice| format!("\"{}\"", choice.0)).collect();
            self.report(attribute_arguments(name, format_args!("one of {}", names.join(", "))));
        }
        chosen?.1.map(|kind| mode(kind, &[]))
    }

    fn geometry_modes(&mut self, entry: &Function, pipeline: &mut Pipeline) {
        let has = |word| entry.parameters.iter().any(|it| it.io.words.contains(word));
        let Some(&(_, input, vertices)) = PRIMITIVES.iter().find(|row| has(row.0)) else {
            return self.report(problems::missing_primitive());
        };
        for parameter in entry.parameters.iter().filter(|it| !it.io.words.contains(Words::UNIFORM))
        {
            if self
                .tables
                .as_array(parameter.ty)
                .is_some_and(|array| array.length != Some(vertices))
            {
                self.report(problems::vertex_count(self.text(parameter.name), vertices));
            }
        }
        let topologies: Vec<_> = streams_of(self.tables, entry).iter().map(|it| it.1).collect();
        let output = match topologies[..] {
            [Topology::Lines] => M::OutputLineStrip,
            [Topology::Triangles] => M::OutputTriangleStrip,
            _ if (1..=4).contains(&topologies.len())
                && topologies.iter().all(|&it| it == Topology::Points) =>
            {
                M::OutputPoints
            }
            _ => return self.report(problems::missing_stream()),
        };
        pipeline.needs.extend((topologies.len() > 1).then_some(Need::from(C::GeometryStreams)));
        let most = self.required_count(entry, Stage::Geometry, "maxvertexcount");
        pipeline.modes.extend([
            mode(input, &[]),
            mode(M::Invocations, &self.counts(entry, "instance").unwrap_or([1])),
            mode(output, &[]),
            mode(M::OutputVertices, &[most]),
        ]);
    }
}
