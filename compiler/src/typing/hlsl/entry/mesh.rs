//! The outputs of a mesh shader, and the payload that an amplification shader hands to it.
//!
//! The invocations of a group share both, so neither can be copied as other parameters are. Code
//! names their variables directly, and link gives it the form that the wrapper declares.

use super::interface::{Interface, Leaf, Port};
use super::modes::{Choices, mode};
use super::problems;
use crate::hlsl::entity::{Entity, Function};
use crate::hlsl::io::Io;
use crate::hlsl::objects::MeshOutput;
use crate::hlsl::types::{Array, Component, Object, ObjectKind, Ty};
use crate::hlsl::words::Words;
use crate::options::{Preferred, Stage};
use crate::spirv::{BuiltIn, DecorationKind, ExecutionMode as M, StorageClass};
use crate::tree::{Mode, Variable};
use crate::types::BinaryOp;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::place::Virtual;
use crate::typing::hlsl::problems::invalid_type;
use crate::typing::hlsl::resource::variable;
use crate::typing::hlsl::value::{Value, Values};

const KINDS: [(Words, MeshOutput); 3] = [
    (Words::VERTICES, MeshOutput::Vertices),
    (Words::INDICES, MeshOutput::Indices),
    (Words::PRIMITIVES, MeshOutput::Primitives),
];

/// In the order of their numbers of vertices, as are the built-ins for their indices.
const TOPOLOGIES: Choices = &[
    ("point", Some(M::OutputPoints)),
    ("line", Some(M::OutputLinesEXT)),
    ("triangle", Some(M::OutputTrianglesEXT)),
];
const INDICES: [BuiltIn; 3] = [
    BuiltIn::PrimitivePointIndicesEXT,
    BuiltIn::PrimitiveLineIndicesEXT,
    BuiltIn::PrimitiveTriangleIndicesEXT,
];

impl<'a> Checker<'a> {
    pub fn meshes_as_nv(&self) -> bool {
        self.context.options.preferred.contains(Preferred::NV_MESH_SHADER)
    }

    /// The type of a parameter with these modifiers: an object if it stands for outputs.
    pub fn mesh_parameter_type(&mut self, ty: Ty, words: Words) -> Ty {
        let Some(&(_, kind)) =
            KINDS.iter().find(|row| words.contains(row.0)).filter(|_| ty != Ty::Error)
        else {
            return ty;
        };
        let suits = self.tables.as_array(ty).is_some_and(|array| match (kind, array.element) {
            (MeshOutput::Indices, element) => {
                (1..=3).any(|width| element == Ty::lanes(Component::UINT, width))
            }
            (_, element) => matches!(element, Ty::Record(_)),
        });
        if !suits {
            return self.fail(invalid_type("the output of a mesh shader", self.show(ty))).ty;
        }
        Ty::Object(
            self.tables.objects.intern(Object { kind: ObjectKind::MeshOutput(kind), element: ty }),
        )
    }

    /// `storage` is `Output` for the shader that writes it, and `Input` for that which reads it.
    pub fn task_payload(&mut self, ty: Ty, storage: StorageClass) -> Entity {
        let (name, variables) = (self.symbol("@payload"), &self.declarations.variables);
        if !self.meshes_as_nv() {
            let payload = variable(name, self.held(ty), StorageClass::TaskPayloadWorkgroupEXT);
            return Entity::Variable { ty, variable: variables.intern(payload), counter: None };
        }
        let mut data = self.new_member(self.symbol(""), ty, Words::empty());
        data.qualifiers.set(DecorationKind::PerTaskNV, &[]);
        let block = variable(name, self.block("type.payload", vec![data], storage), storage);
        Entity::Member { ty, block: variables.intern(block), index: 0 }
    }

    pub(super) fn mesh_modes(&mut self, entry: &Function) -> Vec<Mode> {
        let array = |kind| {
            let objects = entry.parameters.iter().filter_map(|it| self.tables.as_object(it.ty));
            let mut own = objects.filter(|it| it.kind == ObjectKind::MeshOutput(kind));
            self.tables.as_array(own.next()?.element)
        };
        let [vertices, indices, primitives] = KINDS.map(|row| array(row.1));
        let count = |array: Option<Array>| array.and_then(|it| it.length);
        let Some(topology) = self.chosen_mode(entry, "outputtopology", TOPOLOGIES) else {
            self.report(problems::missing_attribute(Stage::Mesh, "outputtopology"));
            return Vec::new();
        };
        let width =
            TOPOLOGIES.iter().position(|row| row.1.is_some_and(|it| it as u32 == topology.kind));
        let wanted = Ty::lanes(Component::UINT, width.unwrap_or(0) as u8 + 1);
        if indices.is_some_and(|array| array.element != wanted) {
            self.report(problems::mesh_indices(self.show(wanted)));
        }
        let most = count(indices).or(count(primitives)).unwrap_or(1);
        if let Some(array) = primitives.filter(|it| it.length != Some(most)) {
            self.report(invalid_type(
                format_args!("the output for {most} primitives"),
                self.show(self.tables.array(array.element, array.length)),
            ));
        }
        vec![
            topology,
            mode(M::OutputVertices, &[count(vertices).unwrap_or(1)]),
            mode(M::OutputPrimitivesEXT, &[most]),
        ]
    }

    pub(super) fn mesh_port(&mut self, interface: &mut Interface<'a>, kind: MeshOutput, array: Ty) {
        if kind == MeshOutput::Indices {
            let indices = self.indices_variable(array);
            self.add_variable(indices);
            return;
        }
        let port = Port::new("out", self.tables.part(array, 0), Io::default());
        let (vertices, is_per_primitive) =
            (Some(self.tables.part_count(array)), kind == MeshOutput::Primitives);
        self.add_port(interface, Port { is_output: true, vertices, is_per_primitive, ..port });
    }

    /// NVIDIA's extension has them as one run of scalars.
    fn indices_variable(&self, array: Ty) -> Variable {
        let (builtin, ty) = match self.meshes_as_nv() {
            true => (
                BuiltIn::PrimitiveIndicesNV,
                self.tables.array(Ty::UINT, u32::try_from(self.tables.leaf_count(array)).ok()),
            ),
            false => (INDICES[self.tables.leaf_count(self.tables.part(array, 0)) - 1], array),
        };
        let mut indices = variable(self.symbol("@indices"), self.held(ty), StorageClass::Output);
        indices.qualifiers.set(DecorationKind::BuiltIn, &[builtin as u32]);
        indices
    }

    /// The place of one vertex or primitive.
    pub fn mesh_output(&mut self, kind: MeshOutput, array: Ty, index: Value) -> Value {
        let (index, ty) = (self.coerce(index, Ty::UINT), self.tables.part(array, 0));
        let index = self.copy(index);
        if kind == MeshOutput::Indices {
            let indices = self.use_variable(
                self.declarations.variables.intern(self.indices_variable(array)),
                array,
            );
            let width = self.tables.part_count(ty);
            if !self.meshes_as_nv() || width == 0 {
                return self.element(indices, index, ty);
            }
            let first = self.with_number(BinaryOp::Multiply, index, width.into());
            let lane = |lane: u32| {
                let at = self.with_number(BinaryOp::Add, first, lane.into());
                self.element(indices, at, Ty::UINT)
            };
            let lanes = (0..width).map(lane).collect();
            return self.add_virtual(Virtual::Scattered(lanes), ty);
        }
        let mut interface =
            Interface { is_declared_elsewhere: true, ..Interface::new(Stage::Mesh) };
        self.mesh_port(&mut interface, kind, array);
        self.declare_interface(&mut interface);
        self.scattered(&mut interface.leaves.iter(), ty, index)
    }

    /// A place of type `ty` that is made of the next leaves.
    fn scattered(&mut self, leaves: &mut std::slice::Iter<Leaf>, ty: Ty, index: Value) -> Value {
        if matches!(self.tables.innermost(ty), Ty::Record(_)) {
            let parts: Values = (0..self.tables.part_count(ty))
                .map(|at| self.scattered(leaves, self.tables.part(ty, at), index))
                .collect();
            return self.add_virtual(Virtual::Scattered(parts), ty);
        }
        let Some(slot) = leaves.next().and_then(|leaf| leaf.slot) else { return self.hole() };
        let variable = self.use_variable(slot.variable, slot.ty);
        let place = self.element(variable, index, slot.ty);
        match slot.offset {
            Some(mut next) => self.run_of(place, &mut next, ty),
            None => place,
        }
    }

    /// A place of type `ty` that is made of the next scalars of an array.
    fn run_of(&mut self, array: Value, next: &mut u32, ty: Ty) -> Value {
        if self.tables.part_count(ty) == 0 {
            *next += 1;
            return self.part(array, (*next).min(self.tables.part_count(array.ty)) - 1);
        }
        let parts = (0..self.tables.part_count(ty))
            .map(|at| self.run_of(array, next, self.tables.part(ty, at)))
            .collect();
        self.add_virtual(Virtual::Scattered(parts), ty)
    }
}
