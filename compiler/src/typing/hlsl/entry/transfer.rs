//! Copies values between the variables of a stage's interface and the arguments of its functions.

use super::interface::{Interface, Leaf, Port};
use crate::hlsl::io::Io;
use crate::hlsl::types::Ty;
use crate::spirv::BuiltIn;
use crate::tree::StmtKind;
use crate::types::BinaryOp;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

impl<'a> Checker<'a> {
    /// The variable of a port that has one leaf.
    pub(super) fn port_variable(&mut self, interface: &Interface, port: usize) -> Value {
        let slot =
            interface.leaves.iter().find(|leaf| leaf.port == port).and_then(|leaf| leaf.slot);
        slot.map(|slot| self.use_variable(slot.variable, slot.ty)).unwrap_or_else(|| self.hole())
    }

    fn scalars(&mut self, value: Value, out: &mut Values) {
        match self.tables.part_count(value.ty) {
            0 => out.push(value),
            count => (0..count).for_each(|index| {
                let part = self.part(value, index);
                self.scalars(part, out);
            }),
        }
    }

    /// Each piece of a leaf in `whole`, with the piece of its variable that is for it.
    fn pairs(
        &mut self,
        interface: &Interface,
        leaf: &Leaf,
        whole: Value,
        vertex: Option<Value>,
    ) -> Vec<(Value, Value)> {
        let Some(slot) = leaf.slot else { return Vec::new() };
        let own = leaf.steps.iter().fold(whole, |value, &step| self.part(value, step));
        let mut variable = self.use_variable(slot.variable, slot.ty);
        if let Some(vertex) = vertex.filter(|_| interface.is_arrayed(leaf)) {
            variable = self.element(variable, vertex, slot.ty);
        }
        if interface.has_corners(leaf) {
            let first = self.zero(Ty::INT);
            variable = self.element(variable, first, slot.ty);
        }
        if let Some(index) = interface
            .invocation
            .filter(|_| leaf.system.is_some_and(|it| it.builtin == BuiltIn::InvocationId))
        {
            variable = self.uint(index);
        }
        let Some(offset) = slot.offset else { return vec![(own, variable)] };
        let mut scalars = Values::new();
        self.scalars(own, &mut scalars);
        let elements = offset..self.tables.part_count(slot.ty);
        scalars
            .into_iter()
            .zip(elements)
            .map(|(scalar, index)| (scalar, self.part(variable, index)))
            .collect()
    }

    fn assign(&mut self, place: Value, value: Value) {
        self.add_expression(|checker| {
            let value = checker.cast(value, place.ty);
            checker.store(place, value)
        });
    }

    /// Fills `local`, which is an array if the port has vertices.
    pub(super) fn read_port(&mut self, interface: &Interface, port: usize, local: Value) {
        let Some(count) = interface.ports[port].vertices else {
            return self.read_leaves(interface, port, local, None);
        };
        for vertex in 0..count.min(self.tables.part_count(local.ty)) {
            let (element, index) = (self.part(local, vertex), self.filled(Ty::INT, vertex.into()));
            self.read_leaves(interface, port, element, Some(index));
        }
    }

    fn read_leaves(
        &mut self,
        interface: &Interface,
        port: usize,
        whole: Value,
        vertex: Option<Value>,
    ) {
        for leaf in interface.leaves.iter().filter(|leaf| leaf.port == port) {
            for (own, variable) in self.pairs(interface, leaf, whole, vertex) {
                let variable = self.counted_from_zero(interface, leaf, variable);
                self.assign(own, variable);
                let is_position = leaf.system.is_some_and(|it| it.builtin == BuiltIn::FragCoord);
                if is_position
                    && self.context.options.dx_position_w
                    && self.tables.part_count(own.ty) == 4
                {
                    let (w, one) = (self.part(own, 3), self.filled(Ty::FLOAT, 1.0));
                    let reciprocal = self.binary(BinaryOp::Divide, one, w);
                    self.assign(w, reciprocal);
                }
            }
        }
    }

    /// The value of an input, less the first vertex or instance of the draw if the options ask so.
    fn counted_from_zero(&mut self, interface: &Interface, leaf: &Leaf, value: Value) -> Value {
        let base = leaf.system.and_then(|it| self.base_of(it.builtin));
        let base = base.and_then(|base| {
            interface.leaves.iter().find(|it| it.system.is_some_and(|it| it.builtin == base))
        });
        let Some(slot) = base.and_then(|leaf| leaf.slot) else { return value };
        let base = self.use_variable(slot.variable, slot.ty);
        self.binary(BinaryOp::Subtract, value, base)
    }

    fn base_of(&self, builtin: BuiltIn) -> Option<BuiltIn> {
        match builtin {
            BuiltIn::VertexIndex if self.context.options.zero_based_vertex => {
                Some(BuiltIn::BaseVertex)
            }
            BuiltIn::InstanceIndex if self.context.options.zero_based_instance => {
                Some(BuiltIn::BaseInstance)
            }
            _ => None,
        }
    }

    /// Adds the inputs that others are counted from.
    pub(super) fn add_bases(&mut self, interface: &mut Interface<'a>) {
        let bases: Vec<_> =
            interface.leaves.iter().filter_map(|leaf| self.base_of(leaf.system?.builtin)).collect();
        for base in bases {
            self.add_port(
                interface,
                Port::new("@base", Ty::UINT, Io { builtin: Some(base), ..Io::default() }),
            );
        }
    }

    pub(super) fn write_port(
        &mut self,
        interface: &Interface,
        port: usize,
        mut value: Value,
        vertex: Option<Value>,
    ) {
        let leaves = || interface.leaves.iter().filter(|leaf| leaf.port == port);
        let is_whole = leaves().count() == 1
            && leaves().all(|leaf| leaf.slot.is_some_and(|slot| slot.offset.is_none()));
        if !is_whole {
            value = self.hold(value);
            for effect in std::mem::take(&mut self.effects) {
                self.add_statement(StmtKind::Expr(effect));
            }
        }
        for leaf in leaves() {
            for (own, variable) in self.pairs(interface, leaf, value, vertex) {
                self.assign(variable, own);
            }
        }
    }
}
