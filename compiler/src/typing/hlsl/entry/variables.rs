//! The variables of a stage's interface: their names, types, locations and decorations.

use super::interface::{Interface, Leaf, Port, Slot};
use super::problems;
use crate::base::Id;
use crate::hlsl::semantics::{self, BARYCENTRICS, Form, SystemValue, TARGET};
use crate::hlsl::types::{Component, Ty};
use crate::hlsl::words::Words;
use crate::options::Stage;
use crate::spirv::{BuiltIn, Capability, DecorationKind as D, Need, StorageClass};
use crate::tree::Variable;
use crate::types::Scalar;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::resource::variable;

const INTERPOLATIONS: [(Words, D); 4] = [
    (Words::FLAT, D::Flat),
    (Words::NO_PERSPECTIVE, D::NoPerspective),
    (Words::CENTROID, D::Centroid),
    (Words::SAMPLE, D::Sample),
];

impl<'a> Checker<'a> {
    /// Gives every leaf its variable.
    pub(super) fn declare_interface(&mut self, interface: &mut Interface<'a>) {
        let mut order: Vec<usize> = (0..interface.leaves.len()).collect();
        // DXC orders what passes from a hull to a domain shader by name, since each declares it in its own way.
        if !self.follows_glslang() {
            let is_between = |leaf: &Leaf| {
                matches!(
                    (interface.stage, interface.ports[leaf.port].is_output),
                    (Stage::TessControl, true) | (Stage::TessEvaluation, false)
                )
            };
            let is_sorted =
                |leaf: &&Leaf| self.context.options.alphabetical_locations || is_between(leaf);
            order.sort_by_key(|&at| {
                Some(&interface.leaves[at]).filter(is_sorted).map(|it| it.semantic)
            });
        }
        let mut next_locations = [0; 2];
        for at in order {
            match interface.leaves[at].system {
                _ if interface.leaves[at].slot.is_some() => {}
                Some(system) => self.declare_builtin(interface, at, system),
                // One struct often serves two stages, and a pixel shader cannot read a point's size.
                None if interface.leaves[at].io.builtin.is_some() && !self.follows_glslang() => {}
                None => {
                    interface.leaves[at].slot =
                        self.declare_located(interface, at, &mut next_locations)
                }
            }
        }
    }

    fn declare_located(
        &mut self,
        interface: &Interface<'a>,
        at: usize,
        next_locations: &mut [u32; 2],
    ) -> Option<Slot> {
        let (leaf, stage) = (&interface.leaves[at], interface.stage);
        let port = interface.ports[leaf.port];
        let needs_vertices =
            matches!(stage, Stage::Geometry | Stage::TessControl) && !port.is_output;
        if stage == Stage::Compute && self.follows_glslang() {
            self.report(problems::unset_parameter(&leaf.name));
            return None;
        }
        if (Stage::GROUPED.contains(&stage) || needs_vertices) && port.vertices.is_none() {
            self.report(problems::misplaced_parameter(
                &leaf.name,
                format_args!("a {stage} shader"),
            ));
            return None;
        }
        let is_target = stage == Stage::Fragment
            && port.is_output
            && self.semantic_name(stage, true, leaf).eq_ignore_ascii_case(TARGET);
        let next = &mut next_locations[usize::from(port.is_output)];
        let location = leaf
            .io
            .location
            .or(leaf.semantic.filter(|_| is_target).map(|it| it.1))
            .unwrap_or(*next);
        let ty = self.without_bools(leaf.ty);
        *next = location.saturating_add(self.types.locations(self.held(ty))).max(*next);
        let mut variable = self.port_variable_of(interface, at, ty);
        variable.qualifiers.set(D::Location, &[location]);
        match leaf.io.index {
            Some(index) if stage == Stage::Fragment && port.is_output => {
                variable.qualifiers.set(D::Index, &[index])
            }
            Some(_) => self.report(problems::misplaced_index(&leaf.name)),
            None => {}
        }
        Some(Slot { variable: self.keep_variable(interface, variable), ty, offset: None })
    }

    fn keep_variable(&mut self, interface: &Interface, variable: Variable) -> Id<Variable> {
        match interface.is_declared_elsewhere {
            true => self.declarations.variables.intern(variable),
            false => self.add_variable(variable),
        }
    }

    /// Only a built-in can be a `bool`.
    fn without_bools(&self, ty: Ty) -> Ty {
        match self.tables.as_array(ty) {
            Some(array) => self.tables.array(self.without_bools(array.element), array.length),
            None if ty.component() == Some(Component::BOOL) => ty.with_component(Component::UINT),
            None => ty,
        }
    }

    /// Declares the variable of a system value, for all leaves that have it.
    fn declare_builtin(&mut self, interface: &mut Interface<'a>, at: usize, system: &SystemValue) {
        let (mut sharing, leaf) = (interface.sharing(at), &interface.leaves[at]);
        let is_signed = self.tables.innermost(leaf.ty).component() == Some(Component::INT);
        let signed =
            |it: Component| if is_signed && it == Component::UINT { Component::INT } else { it };
        if sharing.len() > 1 && system.form != Form::Packed && interface.ports[leaf.port].is_output
        {
            self.report(problems::duplicate_system_value(&leaf.name));
        }
        // glslang names it after the last leaf of the first port.
        let mut named = at;
        let (ty, offsets) = match system.form {
            Form::Value(ty) => (
                ty.component().map_or(ty, |it| ty.with_component(signed(it))),
                vec![None; sharing.len()],
            ),
            Form::Array(it, length) => (
                self.tables.array(Ty::scalar(signed(it)), Some(length)),
                vec![Some(0); sharing.len()],
            ),
            Form::Packed => {
                named = sharing
                    .iter()
                    .copied()
                    .rfind(|&other| interface.leaves[other].port == leaf.port)
                    .unwrap_or(at);
                sharing.sort_by_key(|&other| interface.leaves[other].semantic.map(|it| it.1));
                let mut end = 0;
                let offsets = sharing
                    .iter()
                    .map(|&other| Some(self.pack(interface.leaves[other].ty, &mut end)))
                    .collect();
                (self.tables.array(Ty::FLOAT, Some(end)), offsets)
            }
        };
        let mut variable = self.port_variable_of(interface, named, ty);
        variable.qualifiers.set(D::BuiltIn, &[system.builtin as u32]);
        let needs = system
            .needs
            .iter()
            .filter(|need| need.1.is_empty() || need.1.contains(&interface.stage));
        variable.qualifiers.needs.extend(needs.map(|need| need.0));
        let variable = self.keep_variable(interface, variable);
        for (other, offset) in sharing.into_iter().zip(offsets) {
            interface.leaves[other].slot = Some(Slot { variable, ty, offset });
        }
    }

    /// Where the next distances start. glslang keeps each semantic's within one group of four.
    fn pack(&self, ty: Ty, end: &mut u32) -> u32 {
        let count = self.tables.leaf_count(ty) as u32;
        let start = if self.follows_glslang() && *end % 4 + count > 4 {
            end.next_multiple_of(4)
        } else {
            *end
        };
        *end = start + count;
        start
    }

    /// As it is written, unless the leaf has it from a struct around it.
    fn semantic_text(&self, leaf: &Leaf) -> Option<String> {
        let (name, index) = leaf.semantic?;
        Some(match leaf.io.semantic.map(|it| self.text(it)) {
            Some(written) if semantics::split(written) == (name, index) => written.to_owned(),
            None if index == 0 => name.to_owned(),
            _ => format!("{name}{index}"),
        })
    }

    fn variable_name(&self, port: Port, leaf: &Leaf) -> String {
        let direction = if port.is_output { "out" } else { "in" };
        match leaf.name.rsplit_once('.') {
            _ if !self.follows_glslang()
                && let Some(semantic) = self.semantic_text(leaf) =>
            {
                format!("{direction}.var.{semantic}")
            }
            Some((_, field)) if leaf.system.is_some() => format!("{}.{field}", port.name),
            _ => leaf.name.clone(),
        }
    }

    /// A leaf's variable, with all but its location or built-in.
    fn port_variable_of(&self, interface: &Interface, at: usize, ty: Ty) -> Variable {
        let (leaf, stage) = (&interface.leaves[at], interface.stage);
        let port = interface.ports[leaf.port];
        let length = if interface.has_corners(leaf) {
            Some(3)
        } else {
            port.vertices.filter(|_| interface.is_arrayed(leaf))
        };
        let held = self.held(length.map_or(ty, |length| self.tables.array(ty, Some(length))));
        let storage = if port.is_output { StorageClass::Output } else { StorageClass::Input };
        let mut variable = variable(self.symbol(&self.variable_name(port, leaf)), held, storage);
        variable.key = self.symbol(&match stage {
            Stage::Mesh if port.is_output => format!("@{}{:?}", port.is_per_primitive, leaf.steps),
            _ => format!("@{storage:?}{at}"),
        });
        let qualifiers = &mut variable.qualifiers;
        qualifiers.precision = self.precision(ty);
        if interface.has_corners(leaf) {
            qualifiers.set(D::PerVertexKHR, &[]);
            qualifiers.needs.extend(BARYCENTRICS);
        } else {
            for kind in self.interpolations(interface, leaf, ty) {
                qualifiers.set(kind, &[]);
                qualifiers.needs.extend(
                    (kind == D::Sample).then_some(Need::from(Capability::SampleRateShading)),
                );
            }
        }
        if port.is_patch
            && leaf
                .system
                .is_none_or(|it| !matches!(it.builtin, BuiltIn::ViewIndex | BuiltIn::DeviceIndex))
        {
            qualifiers.set(D::Patch, &[]);
        }
        if port.is_per_primitive {
            qualifiers.set(D::PerPrimitiveEXT, &[]);
        }
        port.stream.inspect(|&stream| qualifiers.set(D::Stream, &[stream]));
        if let Some(semantic) = self.semantic_text(leaf).filter(|_| self.context.options.reflection)
        {
            let text =
                if self.follows_glslang() { semantic.to_ascii_uppercase() } else { semantic };
            self.decorate_with_text(&mut variable, D::UserSemantic, &text);
        }
        variable
    }

    /// `ty` is that of the leaf's variable.
    fn interpolations(
        &self,
        interface: &Interface,
        leaf: &Leaf,
        ty: Ty,
    ) -> impl Iterator<Item = D> + use<> {
        let (stage, is_output, mut words) =
            (interface.stage, interface.ports[leaf.port].is_output, leaf.io.words);
        if words.contains(Words::CENTROID | Words::SAMPLE) {
            words -= if self.follows_glslang() { Words::SAMPLE } else { Words::CENTROID };
        }
        if leaf.system.is_some_and(|it| it.builtin == BuiltIn::BaryCoordNoPerspKHR) {
            words -= Words::NO_PERSPECTIVE;
        }
        let scalar = self.tables.innermost(ty).component().map(|it| it.scalar);
        // Vulkan asks it of a pixel shader's inputs, and DXC says it of a vertex shader's outputs too.
        let is_said = stage == Stage::Fragment || stage == Stage::Vertex && !self.follows_glslang();
        if is_said
            && scalar.is_some_and(|it| {
                it.is_integer() || it.bits() == 64 || it == Scalar::Bool && !self.follows_glslang()
            })
        {
            words = Words::FLAT;
        }
        let is_end = matches!(
            (stage, is_output),
            (Stage::Vertex | Stage::Compute | Stage::Task | Stage::Mesh, false)
                | (Stage::Fragment, true)
        );
        INTERPOLATIONS
            .into_iter()
            .filter(move |row| !is_end && words.contains(row.0))
            .map(|row| row.1)
    }
}
