//! The inputs and outputs of a stage. Each parameter or result is a *port*, which is taken apart
//! into *leaves*, and each leaf has a variable or a run of one.

use crate::base::Id;
use crate::hlsl::entity::Io;
use crate::hlsl::semantics::{self, Form, SystemValue, TARGET};
use crate::hlsl::types::{Component, Ty};
use crate::hlsl::words::Words;
use crate::options::Stage;
use crate::spirv::{BuiltIn, Capability, DecorationKind as D, StorageClass};
use crate::tree::Variable;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::resource::variable;

/// The most scalars in one port.
const MAX_COMPONENTS: usize = 4096;

const INTERPOLATIONS: [(Words, D); 4] = [
    (Words::FLAT, D::Flat),
    (Words::NO_PERSPECTIVE, D::NoPerspective),
    (Words::CENTROID, D::Centroid),
    (Words::SAMPLE, D::Sample),
];

#[derive(Clone, Copy)]
pub struct Port<'a> {
    pub name: &'a str,
    /// Of one vertex.
    pub ty: Ty,
    pub io: Io,
    pub is_output: bool,
    /// Its variables are arrays of this many vertices.
    pub vertices: Option<u32>,
    /// It belongs to a patch as a whole.
    pub is_patch: bool,
}

#[derive(Clone)]
pub struct Leaf<'a> {
    pub port: usize,
    /// The fields and elements that lead to it.
    pub steps: Vec<u32>,
    pub ty: Ty,
    pub system: Option<&'static SystemValue>,
    /// None until it is declared, or if it has an error.
    pub slot: Option<Slot>,
    name: String,
    semantic: Option<(&'a str, u32)>,
    io: Io,
}

/// Where a leaf is.
#[derive(Clone, Copy)]
pub struct Slot {
    pub variable: Id<Variable>,
    /// Of one vertex.
    pub ty: Ty,
    /// Its first element, if the variable is an array of scalars that the leaf is spread over.
    pub offset: Option<u32>,
}

pub struct Interface<'a> {
    pub stage: Stage,
    pub ports: Vec<Port<'a>>,
    pub leaves: Vec<Leaf<'a>>,
    /// The invocation whose inputs are read, if not this one.
    pub invocation: Option<u32>,
}

impl<'a> Port<'a> {
    pub fn new(name: &'a str, ty: Ty, io: Io) -> Self {
        Port { name, ty, io, is_output: false, vertices: None, is_patch: false }
    }
}

impl Interface<'_> {
    pub fn new(stage: Stage) -> Self {
        Interface { stage, ports: Vec::new(), leaves: Vec::new(), invocation: None }
    }

    pub fn find_vertices(&self, ty: Ty, is_output: bool) -> Option<usize> {
        self.ports.iter().position(|port| {
            port.vertices.is_some() && (port.ty, port.is_output) == (ty, is_output)
        })
    }

    /// The leaves that are the same built-in as one, itself included.
    fn sharing(&self, at: usize) -> Vec<usize> {
        let key = |leaf: &Leaf| (leaf.system.map(|it| it.builtin), self.ports[leaf.port].is_output);
        (0..self.leaves.len())
            .filter(|&other| key(&self.leaves[other]) == key(&self.leaves[at]))
            .collect()
    }
}

/// What the levels around a leaf hand down. Their semantic and location count up from leaf to leaf.
#[derive(Default)]
struct Inherited<'a> {
    semantic: Option<(&'a str, u32)>,
    location: Option<u32>,
}

impl<'a> Checker<'a> {
    pub(super) fn add_port(&mut self, interface: &mut Interface<'a>, port: Port<'a>) -> usize {
        let (index, Port { ty, io, .. }) = (interface.ports.len(), port);
        interface.ports.push(port);
        if self.tables.contains_object(ty) || self.tables.leaf_count(ty) > MAX_COMPONENTS {
            self.report(problems::invalid_type("an input or output", self.show(ty)));
        } else {
            let name = port.name.to_owned();
            let root = Leaf {
                port: index,
                steps: Vec::new(),
                ty,
                system: None,
                slot: None,
                name,
                semantic: None,
                io,
            };
            self.add_leaves(interface, root, &mut Inherited::default());
        }
        index
    }

    fn add_leaves(
        &mut self,
        interface: &mut Interface<'a>,
        mut leaf: Leaf<'a>,
        outer: &mut Inherited<'a>,
    ) {
        let own = leaf.io.semantic.map(|it| semantics::split(self.text(it)));
        let is_builtin = own.is_some_and(|it| {
            semantics::is_system_value(it.0) && !it.0.eq_ignore_ascii_case(TARGET)
        });
        let has_own =
            own.is_some() && (outer.semantic.is_none() || is_builtin) || leaf.io.location.is_some();
        let mut started =
            Inherited { semantic: own.or(outer.semantic), location: leaf.io.location };
        let inherited = if has_own { &mut started } else { outer };
        (leaf.semantic, leaf.io.location) = (inherited.semantic, inherited.location);
        let is_struct = matches!(self.tables.innermost(leaf.ty), Ty::Record(_));
        if !is_struct {
            leaf.system = self.system_value(interface, &leaf);
        }
        // glslang takes apart the arrays in structs, and those that stand at the ends of the pipeline.
        let port = interface.ports[leaf.port];
        let is_end = matches!(
            (interface.stage, port.is_output),
            (Stage::Vertex, false) | (Stage::Fragment, true)
        );
        let splits =
            self.follows_glslang() && leaf.system.is_none() && (is_end || !leaf.steps.is_empty());
        if !(is_struct || splits && matches!(leaf.ty, Ty::Array(_))) {
            let count = self.types.locations(self.held(leaf.ty));
            inherited.semantic.iter_mut().for_each(|it| it.1 = it.1.saturating_add(count));
            inherited.location.iter_mut().for_each(|it| *it = it.saturating_add(count));
            return interface.leaves.extend((leaf.ty != Ty::Error).then_some(leaf));
        }
        for index in 0..self.tables.part_count(leaf.ty) {
            let mut part = Leaf {
                ty: self.tables.part(leaf.ty, index),
                io: Io { words: leaf.io.words, ..Io::default() },
                ..leaf.clone()
            };
            part.steps.push(index);
            if let Ty::Record(id) = leaf.ty {
                let field = &self.tables.records[id].fields[index as usize];
                part.name.extend([".", self.text(field.name)]);
                part.io = Io { words: leaf.io.words | field.io.words, ..field.io };
            } else {
                part.name += &format!("[{index}]");
            }
            self.add_leaves(interface, part, inherited);
        }
    }

    /// A leaf's semantic, with one of Direct3D 9 in its modern form.
    fn semantic_name(&self, stage: Stage, is_output: bool, leaf: &Leaf<'a>) -> &'a str {
        let name = leaf.semantic.map_or("", |it| it.0);
        semantics::modern_name(name, stage, is_output)
            .filter(|_| self.context.options.dx9)
            .unwrap_or(name)
    }

    /// Where a system value means nothing to a stage, it is passed along like any other.
    fn system_value(
        &mut self,
        interface: &Interface,
        leaf: &Leaf<'a>,
    ) -> Option<&'static SystemValue> {
        let (stage, is_output) = (interface.stage, interface.ports[leaf.port].is_output);
        let applies = |row: &&SystemValue| row.applies(stage, is_output);
        if let Some(builtin) = leaf.io.builtin {
            let found = semantics::of_builtin(builtin).find(applies);
            if found.is_none() && builtin != BuiltIn::PointSize {
                let direction = if is_output { "output" } else { "input" };
                self.report(problems::misplaced_system_value(
                    format_args!("{builtin:?}"),
                    direction,
                    stage,
                ));
            }
            return found;
        }
        let name = self.semantic_name(stage, is_output, leaf);
        if !semantics::is_system_value(name) && leaf.semantic.is_none_or(|it| it.0 == name) {
            return None;
        }
        if semantics::named(name).next().is_none() && !name.eq_ignore_ascii_case(TARGET) {
            self.report(problems::unknown_system_value(name));
        }
        semantics::named(name).find(applies)
    }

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
            order.sort_by_key(|&at| {
                Some(&interface.leaves[at]).filter(|it| is_between(it)).map(|it| it.semantic)
            });
        }
        let mut next_locations = [0; 2];
        for at in order {
            match interface.leaves[at].system {
                _ if interface.leaves[at].slot.is_some() => {}
                Some(system) => self.declare_builtin(interface, at, system),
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
        if stage == Stage::Compute || needs_vertices && port.vertices.is_none() {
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
        leaf.io.index.inspect(|&index| variable.qualifiers.set(D::Index, &[index]));
        Some(Slot { variable: self.add_variable(variable), ty, offset: None })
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
        let variable = self.add_variable(variable);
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

    fn variable_name(&self, port: Port, leaf: &Leaf) -> String {
        let direction = if port.is_output { "out" } else { "in" };
        match (leaf.semantic, leaf.name.rsplit_once('.')) {
            (Some((name, 0)), _) if !self.follows_glslang() && leaf.io.semantic.is_none() => {
                format!("{direction}.var.{name}")
            }
            (Some((name, index)), _) if !self.follows_glslang() => {
                match leaf.io.semantic.map(|it| self.text(it)) {
                    Some(written) if semantics::split(written) == (name, index) => {
                        format!("{direction}.var.{written}")
                    }
                    _ => format!("{direction}.var.{name}{index}"),
                }
            }
            (_, Some((_, field))) if leaf.system.is_some() => format!("{}.{field}", port.name),
            _ => leaf.name.clone(),
        }
    }

    /// A leaf's variable, with all but its location or built-in.
    fn port_variable_of(&self, interface: &Interface, at: usize, ty: Ty) -> Variable {
        let (leaf, stage) = (&interface.leaves[at], interface.stage);
        let port = interface.ports[leaf.port];
        let held = self.held(if interface.is_arrayed(leaf) {
            self.tables.array(ty, port.vertices)
        } else {
            ty
        });
        let storage = if port.is_output { StorageClass::Output } else { StorageClass::Input };
        let mut variable = variable(self.symbol(&self.variable_name(port, leaf)), held, storage);
        variable.key = self.symbol(&format!("@{storage:?}{at}"));

        let mut words = leaf.io.words;
        if words.contains(Words::CENTROID | Words::SAMPLE) {
            words -= if self.follows_glslang() { Words::SAMPLE } else { Words::CENTROID };
        }
        let scalar = self.tables.innermost(ty).component().map(|it| it.scalar);
        // Vulkan asks it of a pixel shader's inputs, and DXC says it of a vertex shader's outputs too.
        let is_said = stage == Stage::Fragment || stage == Stage::Vertex && !self.follows_glslang();
        if is_said && scalar.is_some_and(|it| it.is_integer() || it.bits() == 64) {
            words = Words::FLAT;
        }
        if !matches!(
            (stage, port.is_output),
            (Stage::Vertex, false) | (Stage::Fragment, true) | (Stage::Compute, _)
        ) {
            for (_, kind) in INTERPOLATIONS.into_iter().filter(|row| words.contains(row.0)) {
                variable.qualifiers.set(kind, &[]);
                variable.qualifiers.needs.extend(
                    (kind == D::Sample)
                        .then_some(crate::spirv::Need::from(Capability::SampleRateShading)),
                );
            }
        }
        if port.is_patch && leaf.system.is_none_or(|it| it.builtin != BuiltIn::ViewIndex) {
            variable.qualifiers.set(D::Patch, &[]);
        }
        variable
    }
}

impl Interface<'_> {
    /// Whether a leaf's variable has an element for each vertex.
    pub fn is_arrayed(&self, leaf: &Leaf) -> bool {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        let is_per_vertex = |it: &SystemValue| {
            matches!(it.builtin, Position | PointSize | ClipDistance | CullDistance)
        };
        self.ports[leaf.port].vertices.is_some() && leaf.system.is_none_or(is_per_vertex)
    }
}
