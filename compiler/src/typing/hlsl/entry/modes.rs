//! What the attributes and parameters of an entry point say about its stage.

use super::stream_of;
use crate::base::Symbol;
use crate::hlsl::entity::Function;
use crate::hlsl::types::{ObjectKind, Topology};
use crate::hlsl::words::Words;
use crate::options::{Conventions, HlslOptions, Stage};
use crate::spirv::{Capability, ExecutionMode as M, ExecutionModel};
use crate::tree::{Mode, Pipeline, ResourceRules, Unbound};
use crate::types::{Argument, Constant, Types, Value};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;

/// The values of an attribute, each with the mode that it stands for.
type Choices = &'static [(&'static str, Option<M>)];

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

fn mode(kind: M, literals: &[u32]) -> Mode {
    Mode { kind: kind as u32, arguments: literals.iter().copied().map(Argument::Literal).collect() }
}

/// What holds with or without an entry point.
pub fn bare_pipeline(options: HlslOptions) -> Pipeline {
    let is_dxc = options.conventions == Conventions::Dxc;
    let resources = ResourceRules {
        unbound: if is_dxc { Unbound::Assigned } else { Unbound::Zero },
        drops_unused: true,
        shifts_by_register: options.shift_by_register || is_dxc,
    };
    Pipeline { needs: vec![Capability::Shader.into()], resources, ..Pipeline::default() }
}

impl Checker<'_> {
    /// The pipeline, and the number of a hull shader's control points.
    pub(super) fn pipeline(&mut self, entry: &Function, stage: Stage) -> (Pipeline, Option<u32>) {
        let (mut modes, mut control_points) = (Vec::new(), None);
        let (model, capability) = match stage {
            Stage::Vertex => (ExecutionModel::Vertex, Capability::Shader),
            Stage::Fragment => {
                modes.push(mode(M::OriginUpperLeft, &[]));
                modes.extend(
                    attribute(self.types, entry, "earlydepthstencil")
                        .map(|_| mode(M::EarlyFragmentTests, &[])),
                );
                (ExecutionModel::Fragment, Capability::Shader)
            }
            Stage::Compute => {
                modes.push(mode(M::LocalSize, &self.counts(entry, "numthreads").unwrap_or([1; 3])));
                (ExecutionModel::GLCompute, Capability::Shader)
            }
            Stage::Geometry => {
                modes.extend(self.geometry_modes(entry));
                (ExecutionModel::Geometry, Capability::Geometry)
            }
            Stage::TessControl => {
                let count = self.required_count(entry, stage, "outputcontrolpoints");
                control_points = Some(count);
                modes.push(mode(M::OutputVertices, &[count]));
                for (name, choices) in [
                    ("domain", DOMAINS),
                    ("partitioning", PARTITIONINGS),
                    ("outputtopology", TOPOLOGIES),
                ] {
                    modes.extend(self.chosen_mode(entry, name, choices));
                }
                (ExecutionModel::TessellationControl, Capability::Tessellation)
            }
            Stage::TessEvaluation => {
                modes.extend(self.chosen_mode(entry, "domain", DOMAINS));
                (ExecutionModel::TessellationEvaluation, Capability::Tessellation)
            }
            _ => {
                self.report(problems::unsupported(format_args!("a {stage} shader in HLSL")));
                (ExecutionModel::Vertex, Capability::Shader)
            }
        };
        let pipeline = Pipeline {
            execution_model: model as u32,
            modes,
            needs: vec![capability.into()],
            ..bare_pipeline(self.context.options)
        };
        (pipeline, control_points)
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
            self.report(problems::attribute_arguments(name, form));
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

    fn chosen_mode(&mut self, entry: &Function, name: &str, choices: Choices) -> Option<Mode> {
        attribute(self.types, entry, name)?;
        let text = text_attribute(self.types, entry, name).map_or("", |text| self.text(text));
        let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text));
        if chosen.is_none() {
            let names: Vec<_> = choices.iter().map(|choice| format!("\"{}\"", choice.0)).collect();
            self.report(problems::attribute_arguments(
                name,
                format_args!("one of {}", names.join(", ")),
            ));
        }
        chosen?.1.map(|kind| mode(kind, &[]))
    }

    fn geometry_modes(&mut self, entry: &Function) -> Vec<Mode> {
        let is_stream = |ty| {
            self.tables.as_object(ty).is_some_and(|it| matches!(it.kind, ObjectKind::Stream(_)))
        };
        let streams = entry.parameters.iter().filter(|it| is_stream(it.ty)).count();
        let has = |word| entry.parameters.iter().any(|it| it.io.words.contains(word));
        let Some(&(_, input, vertices)) = PRIMITIVES.iter().find(|row| has(row.0)) else {
            self.report(problems::missing_primitive());
            return Vec::new();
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
        let output =
            match stream_of(self.tables, entry).filter(|_| streams == 1).map(|stream| stream.1) {
                Some(Topology::Points) => M::OutputPoints,
                Some(Topology::Lines) => M::OutputLineStrip,
                Some(Topology::Triangles) => M::OutputTriangleStrip,
                None => {
                    self.report(problems::missing_stream());
                    return Vec::new();
                }
            };
        vec![
            mode(input, &[]),
            mode(M::Invocations, &self.counts(entry, "instance").unwrap_or([1])),
            mode(output, &[]),
            mode(
                M::OutputVertices,
                &[self.required_count(entry, Stage::Geometry, "maxvertexcount")],
            ),
        ]
    }
}
