//! The inputs and outputs of a stage. Each parameter or result is a *port*, which is taken apart
//! into *leaves*, and each leaf has a variable or a run of one.

use super::problems;
use crate::base::Id;
use crate::hlsl::io::Io;
use crate::hlsl::semantics::{self, SystemValue, TARGET};
use crate::hlsl::types::Ty;
use crate::hlsl::words::Words;
use crate::options::Stage;
use crate::spirv::BuiltIn;
use crate::tree::Variable;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems::invalid_type;

/// The most scalars in one port.
const MAX_COMPONENTS: usize = 4096;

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
    /// Its "vertices" are the primitives of a mesh.
    pub is_per_primitive: bool,
    /// Its number, if a geometry shader has several streams.
    pub stream: Option<u32>,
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
    pub name: String,
    pub semantic: Option<(&'a str, u32)>,
    pub io: Io,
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
    /// The inputs that are not interpolated have the values of all three vertices.
    pub reads_vertices: bool,
    /// It is a part of the wrapper's, whose variables are only named here.
    pub is_declared_elsewhere: bool,
}

impl<'a> Port<'a> {
    pub fn new(name: &'a str, ty: Ty, io: Io) -> Self {
        Port {
            name,
            ty,
            io,
            is_output: false,
            vertices: None,
            is_patch: false,
            is_per_primitive: false,
            stream: None,
        }
    }
}

impl Interface<'_> {
    pub fn new(stage: Stage) -> Self {
        Interface {
            stage,
            ports: Vec::new(),
            leaves: Vec::new(),
            invocation: None,
            reads_vertices: false,
            is_declared_elsewhere: false,
        }
    }

    pub fn find_vertices(&self, ty: Ty, is_output: bool) -> Option<usize> {
        self.ports.iter().position(|port| {
            port.vertices.is_some() && (port.ty, port.is_output) == (ty, is_output)
        })
    }

    /// The leaves that are the same built-in as one, itself included.
    pub fn sharing(&self, at: usize) -> Vec<usize> {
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
            self.report(invalid_type("an input or output", self.show(ty)));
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
        let splits = self.follows_glslang()
            && leaf.system.is_none()
            && interface.stage != Stage::Mesh
            && (is_end || !leaf.steps.is_empty());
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
                // A base has no name.
                let name = self.text(field.name);
                part.name.extend([".", name].into_iter().filter(|_| !name.is_empty()));
                part.io = Io { words: leaf.io.words | field.io.words, ..field.io };
            } else {
                part.name += &format!("[{index}]");
            }
            self.add_leaves(interface, part, inherited);
        }
    }

    /// A leaf's semantic, with one of Direct3D 9 in its modern form.
    pub(super) fn semantic_name(&self, stage: Stage, is_output: bool, leaf: &Leaf<'a>) -> &'a str {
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
        let found = semantics::named(name).find(applies)?;
        if found.builtin == BuiltIn::BaryCoordKHR && leaf.io.words.contains(Words::NO_PERSPECTIVE) {
            return semantics::of_builtin(BuiltIn::BaryCoordNoPerspKHR).next();
        }
        // Only one stream can have a built-in.
        let is_taken = |other: &Leaf| {
            other.port != leaf.port && other.system.is_some_and(|it| it.builtin == found.builtin)
        };
        let is_in_stream = interface.ports[leaf.port].stream.is_some();
        (!is_in_stream || !interface.leaves.iter().any(is_taken)).then_some(found)
    }
}

impl Interface<'_> {
    /// Whether a leaf's variable has an element for each vertex.
    pub fn is_arrayed(&self, leaf: &Leaf) -> bool {
        use BuiltIn::{ClipDistance, CullDistance, PointSize, Position};
        let is_per_vertex = |it: &SystemValue| {
            matches!(it.builtin, Position | PointSize | ClipDistance | CullDistance)
        };
        self.ports[leaf.port].vertices.is_some()
            && (self.stage == Stage::Mesh || leaf.system.is_none_or(is_per_vertex))
    }

    /// Whether a leaf of a pixel shader has an element for each vertex of the primitive.
    pub fn has_corners(&self, leaf: &Leaf) -> bool {
        self.reads_vertices
            && leaf.system.is_none()
            && !self.ports[leaf.port].is_output
            && leaf.io.words.contains(Words::FLAT)
    }
}
