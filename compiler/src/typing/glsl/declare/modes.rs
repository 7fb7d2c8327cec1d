//! What a shader has said about its stage so far, and the declarations that say it.

use super::builtin::Found;
use super::colour::Colour;
use super::feedback::Buffer;
use super::layout::Given;
use super::problems;
use super::qualifiers::Stated;
use crate::base::{Id, Problem, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::layouts::{Count, Effect, Group, Layout};
use crate::glsl::limits::Limit::{self, *};
use crate::options::{Limits, Stage};
use crate::spirv::{BuiltIn, ExecutionMode, Need};
use crate::tree::{IoArray, Mode, Variable};
use crate::types::{Constant, Length};
use crate::typing::glsl::checker::Checker;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes {
    /// The layout qualifiers that are an execution mode, and those that are a number, with it.
    pub(super) chosen: Vec<(&'static Layout, u32)>,
    /// From `spirv_execution_mode`.
    pub(super) spelled: Vec<Mode>,
    pub(super) needs: Vec<Need>,
    /// The built-in blocks that are no longer as they are by default.
    pub(super) blocks: Vec<Id<Variable>>,
    pub(super) used: Used,
    pub(super) redeclared: Used,
    /// The arrays that wait for a mode to size them, and by [`IoArray`] the sizes of the others.
    pub(super) unsized_arrays: Vec<Id<Variable>>,
    pub(super) implied_lengths: [Option<u32>; 4],
    /// The default stream and transform feedback buffer.
    pub(super) route: (u32, u32),
    pub(super) buffers: Vec<Buffer>,
    /// Under `GL_EXT_shader_tile_image`, the outputs and attachments that have a location.
    pub(super) colours: Vec<Colour>,
    pub(super) micromap: Option<Constant>,
}

bitflags::bitflags! {
    /// The built-ins whose use limits what may be declared.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(super) struct Used: u16 {
        const INPUT_BLOCK = 1 << 0;
        const OUTPUT_BLOCK = 1 << 1;
        const PRIMITIVE_BLOCK = 1 << 2;
        const FRAG_COORD = 1 << 3;
        const FRAG_DEPTH = 1 << 4;
        const POINT_INDICES = 1 << 5;
        const LINE_INDICES = 1 << 6;
        const TRIANGLE_INDICES = 1 << 7;
        const WRITTEN_DEPTH = 1 << 8;
    }
}

impl Used {
    pub fn of(found: Found) -> Used {
        match found {
            Found::Member(block, _) | Found::Instance(block) => match block.sized_by {
                Some(IoArray::InputVertices) => Used::INPUT_BLOCK,
                Some(IoArray::OutputPrimitives) => Used::PRIMITIVE_BLOCK,
                _ => Used::OUTPUT_BLOCK,
            },
            Found::Variable(row) => match row.builtin {
                Some(BuiltIn::FragCoord) => Used::FRAG_COORD,
                Some(BuiltIn::FragDepth) => Used::FRAG_DEPTH,
                Some(BuiltIn::PrimitivePointIndicesEXT) => Used::POINT_INDICES,
                Some(BuiltIn::PrimitiveLineIndicesEXT) => Used::LINE_INDICES,
                Some(BuiltIn::PrimitiveTriangleIndicesEXT) => Used::TRIANGLE_INDICES,
                _ => Used::empty(),
            },
            Found::Constant(_) => Used::empty(),
        }
    }
}

pub(super) const IO_ARRAYS: [IoArray; 4] = [
    IoArray::InputVertices,
    IoArray::OutputVertices,
    IoArray::OutputPrimitives,
    IoArray::OutputIndices,
];

fn vertices_of(primitive: ExecutionMode) -> u32 {
    use ExecutionMode::*;
    match primitive {
        InputLines | OutputLinesEXT => 2,
        Triangles | OutputTrianglesEXT => 3,
        InputLinesAdjacency => 4,
        InputTrianglesAdjacency => 6,
        _ => 1,
    }
}

impl Modes {
    pub(super) fn count(&self, count: Count) -> Option<u32> {
        self.chosen
            .iter()
            .find(|(row, _)| row.effect == Effect::Count(count))
            .map(|&(_, value)| value)
    }

    pub(super) fn mode_of(&self, group: Group) -> Option<ExecutionMode> {
        self.chosen.iter().find_map(|(row, _)| match row.effect {
            Effect::Mode(Some(own), mode) if own == group => Some(mode),
            _ => None,
        })
    }

    pub fn has_derivative_groups(&self) -> bool {
        self.mode_of(Group::Derivatives).is_some()
    }

    pub(super) fn need(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    pub(super) fn io_length(&self, io: IoArray, stage: Stage, limits: &Limits) -> Option<u32> {
        let length = match (io, stage) {
            (IoArray::InputVertices, Stage::Fragment) => 3,
            (IoArray::InputVertices, Stage::Geometry) => {
                vertices_of(self.mode_of(Group::InputPrimitive)?)
            }
            (IoArray::InputVertices, _) => MaxPatchVertices.value(limits).max(0) as u32,
            (IoArray::OutputVertices, _) => self.count(Count::Vertices)?,
            (IoArray::OutputPrimitives, _) => self.count(Count::Primitives)?,
            (IoArray::OutputIndices, _) => self
                .count(Count::Primitives)?
                .saturating_mul(vertices_of(self.mode_of(Group::OutputPrimitive)?)),
        };
        Some(length.max(1))
    }

    /// Adds a mode or a number, unless it contradicts an earlier one.
    fn choose(&mut self, row: &'static Layout, value: u32) -> Result<(), Problem> {
        let rival = self.chosen.iter().find(|(earlier, _)| earlier.effect.rivals(row.effect));
        match rival {
            None => self.chosen.push((row, value)),
            Some(&(earlier, _)) if earlier.effect != row.effect => {
                return Err(problems::layout_changed(row.name, format_args!("`{}`", earlier.name)));
            }
            Some(&(_, earlier)) if earlier != value => {
                return Err(problems::layout_changed(
                    format_args!("{} = {value}", row.name),
                    format_args!("the value {earlier}"),
                ));
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// Takes in the modes of another file of the same stage.
    pub fn merge(&mut self, other: &Modes) -> Vec<Problem> {
        let mut found: Vec<_> =
            other.chosen.iter().filter_map(|&(row, value)| self.choose(row, value).err()).collect();
        other.needs.iter().for_each(|&need| self.need(need));
        let spelled: Vec<_> =
            other.spelled.iter().filter(|mode| !self.spelled.contains(mode)).cloned().collect();
        self.spelled.extend(spelled);
        self.used |= other.used & (Used::FRAG_DEPTH | Used::WRITTEN_DEPTH);
        self.micromap = self.micromap.or(other.micromap);
        for buffer in &other.buffers {
            match self.buffers.iter_mut().find(|own| own.number == buffer.number) {
                Some(own) => found.extend(own.merge(buffer)),
                None => self.buffers.push(buffer.clone()),
            }
        }
        found
    }
}

impl Checker<'_> {
    /// Only for items that see the stage: any other would lose the modes before it.
    pub(super) fn modes_mut(&mut self) -> &mut Modes {
        let earlier = self.context.stage.as_ref().map(|(_, modes)| modes);
        self.out.modes.get_or_insert_with(|| Box::new(earlier.cloned().unwrap_or_default()))
    }

    pub(super) fn io_length(&self, io: IoArray) -> Option<u32> {
        self.modes()?.io_length(io, self.stage()?, &self.context.options.limits)
    }

    pub(super) fn declare_modes(&mut self, stated: &Stated) {
        let is_sized = IO_ARRAYS.map(|io| self.io_length(io).is_some());
        for (at, given) in stated.layouts.iter().enumerate() {
            let Given { row, value, token } = *given;
            // Within one declaration a later qualifier replaces an earlier one.
            let is_replaced = row.needs.is_empty()
                && stated.layouts[at + 1..].iter().any(|later| later.row.effect.rivals(row.effect));
            let is_of_stage = self.stage().is_some_and(|stage| row.gate.stages.contains(stage));
            if is_replaced
                || !is_of_stage
                || !matches!(row.effect, Effect::Mode(..) | Effect::Count(_) | Effect::Nothing)
            {
                continue;
            }
            if let Some(limit) =
                self.count_limit(row.effect).filter(|&limit| value > self.limit(limit))
            {
                let wanted = format!("at most {}, which is `{}`", self.limit(limit), limit.name());
                self.report(token, problems::layout_value(row.name, value, wanted));
            }
            if self.is_ext_mesh()
                && value == 0
                && matches!(row.effect, Effect::Count(Count::Vertices | Count::Primitives))
            {
                self.report(token, problems::layout_value(row.name, value, "at least 1"));
            }
            let modes = self.modes_mut();
            row.needs.iter().for_each(|&need| modes.need(need));
            if let Err(problem) = modes.choose(row, value) {
                self.report(token, problem);
            }
        }
        for io in IO_ARRAYS.into_iter().filter(|&io| !is_sized[io as usize]) {
            if let Some(length) = self.io_length(io) {
                self.size_waiting_arrays(io, length, stated.token);
            }
        }
    }

    fn count_limit(&self, effect: Effect) -> Option<Limit> {
        let Effect::Count(count) = effect else { return None };
        let (stage, is_nv) = (self.stage()?, self.dialect.has(NV_mesh_shader));
        Some(match (count, stage, is_nv) {
            (Count::Vertices, Stage::Mesh, true) => MaxMeshOutputVerticesNV,
            (Count::Vertices, Stage::Mesh, false) => MaxMeshOutputVerticesEXT,
            (Count::Primitives, _, true) => MaxMeshOutputPrimitivesNV,
            (Count::Primitives, _, false) => MaxMeshOutputPrimitivesEXT,
            (Count::LocalSize(axis), ..) => {
                (match (stage, is_nv) {
                    (Stage::Mesh, true) => [
                        MaxMeshWorkGroupSizeX_NV,
                        MaxMeshWorkGroupSizeY_NV,
                        MaxMeshWorkGroupSizeZ_NV,
                    ],
                    (Stage::Mesh, false) => [
                        MaxMeshWorkGroupSizeX_EXT,
                        MaxMeshWorkGroupSizeY_EXT,
                        MaxMeshWorkGroupSizeZ_EXT,
                    ],
                    (Stage::Task, true) => [
                        MaxTaskWorkGroupSizeX_NV,
                        MaxTaskWorkGroupSizeY_NV,
                        MaxTaskWorkGroupSizeZ_NV,
                    ],
                    (Stage::Task, false) => [
                        MaxTaskWorkGroupSizeX_EXT,
                        MaxTaskWorkGroupSizeY_EXT,
                        MaxTaskWorkGroupSizeZ_EXT,
                    ],
                    _ => [
                        MaxComputeWorkGroupSizeX,
                        MaxComputeWorkGroupSizeY,
                        MaxComputeWorkGroupSizeZ,
                    ],
                })[usize::from(axis)]
            }
            _ => return None,
        })
    }

    /// Redeclares the arrays that were declared before the mode that sizes them.
    fn size_waiting_arrays(&mut self, io: IoArray, length: u32, token: TokenIndex) {
        let variables = &self.declarations.variables;
        let modes = self.modes_mut();
        let implied = modes.implied_lengths[io as usize].take();
        let waiting: Vec<_> = modes
            .unsized_arrays
            .extract_if(.., |&mut id| variables[id].sized_by == Some(io))
            .collect();
        if let Some(implied) = implied.filter(|&implied| implied != length) {
            self.report(
                token,
                problems::layout_changed(
                    format_args!("a count of {length}"),
                    format_args!("an array of {implied}"),
                ),
            );
        }
        for id in waiting {
            let mut variable = variables[id].clone();
            variable.ty = self.types.array(self.types.part(variable.ty, 0), Length::Fixed(length));
            let id = self.add_variable(variable, token);
            self.rebind(id);
        }
    }
}
