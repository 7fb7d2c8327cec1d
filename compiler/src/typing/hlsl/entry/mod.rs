//! The entry point of the module: it gathers the stage's inputs into arguments, calls the function
//! that the source names, and scatters its results to the outputs.
//!
//! It is made from that function's declaration alone, so an edit to the body does not touch it.

mod interface;
mod modes;
mod transfer;

pub use modes::bare_pipeline;

use super::call::append_signature;
use super::checker::Checker;
use super::declare::{Attributes, Declared};
use super::value::{Value, Values};
use super::{Task, problems};
use crate::base::Symbol;
use crate::hlsl::Tables;
use crate::hlsl::entity::{Function, Io, Parameter};
use crate::hlsl::intrinsics::{EMIT_VERTEX, PATCH_BARRIER};
use crate::hlsl::types::{ObjectKind, Patch, Topology, Ty};
use crate::hlsl::words::Words;
use crate::options::Stage;
use crate::spirv::BuiltIn;
use crate::tree::{Intrinsic, Signature, StmtKind};
use crate::types::{BinaryOp, Flags, Precision, Type, Types};
use interface::{Interface, Port};

/// The name of the function that computes a hull shader's constants.
pub fn patch_function(types: &Types, entry: &Function) -> Option<Symbol> {
    modes::text_attribute(types, entry, "patchconstantfunc")
}

/// A geometry shader's stream: its parameter, its topology and its vertex.
pub fn stream_of<'f>(
    tables: &Tables,
    entry: &'f Function,
) -> Option<(&'f Parameter, Topology, Ty)> {
    entry.parameters.iter().find_map(|parameter| {
        let object = tables.as_object(parameter.ty)?;
        let ObjectKind::Stream(topology) = object.kind else { return None };
        Some((parameter, topology, object.element))
    })
}

/// The ports of a function's result and parameters, by their numbers in the interface.
#[derive(Default)]
struct Ports {
    result: Option<usize>,
    /// For each parameter, its input and its output.
    parameters: Vec<[Option<usize>; 2]>,
}

impl<'a> Checker<'a> {
    fn only_function(&mut self, name: Symbol) -> Option<&'a Function> {
        let found = self.overloads(name);
        match found[..] {
            [] => _ = self.undeclared(name),
            [_] => {}
            _ => self.report(problems::overloaded_entry_point(self.text(name))),
        }
        found.first().copied()
    }

    pub(super) fn wrapper(&mut self, name: Symbol, stage: Stage) {
        let signature = Signature {
            name,
            parameters: [].into(),
            result: Type::Void,
            result_precision: Precision::None,
            instruction: None,
        };
        self.define(self.declarations.signatures.intern(signature), 0);
        let Some(entry) = self.only_function(name) else { return };
        let (pipeline, control_points) = self.pipeline(entry, stage);
        self.out.pipeline = Some(pipeline.into());
        let mut interface = Interface::new(stage);
        let ports = self.ports(&mut interface, entry, "@entryPointOutput", control_points);
        if stage == Stage::TessControl {
            return self.hull(interface, entry, &ports);
        }
        self.declare_interface(&mut interface);
        let arguments = self.inputs(&interface, entry, &ports);
        self.run(&interface, entry, &ports, &arguments, None);
    }

    /// The body of `Append`.
    pub(super) fn append_function(&mut self, name: Symbol) {
        let stream = self.overloads(name).first().and_then(|entry| stream_of(self.tables, entry));
        let Some((parameter, _, ty)) = stream else { return };
        self.define(
            self.declarations.signatures.intern(append_signature(self.types, self.held(ty))),
            0,
        );
        let vertex = self.new_local(self.symbol("vertex"), ty, Flags::IN);
        let mut interface = Interface::new(Stage::Geometry);
        let port = self.add_port(
            &mut interface,
            Port { is_output: true, ..Port::new(self.text(parameter.name), ty, parameter.io) },
        );
        self.declare_interface(&mut interface);
        let vertex = self.use_local(vertex);
        self.write_port(&interface, port, vertex, None);
        self.add_expression(|checker| checker.instruction(EMIT_VERTEX, Ty::Void, &[]));
    }

    fn is_uniform(&self, parameter: &Parameter) -> bool {
        let is_stream = self
            .tables
            .as_object(parameter.ty)
            .is_some_and(|it| matches!(it.kind, ObjectKind::Stream(_)));
        parameter.io.words.contains(Words::UNIFORM)
            || self.tables.contains_object(parameter.ty) && !is_stream
    }

    /// `control_points` is the length of outputs that have an element for each.
    fn ports(
        &mut self,
        interface: &mut Interface<'a>,
        function: &Function,
        result: &'a str,
        control_points: Option<u32>,
    ) -> Ports {
        let is_patch = interface.stage == Stage::TessControl && control_points.is_none();
        let output = |name, ty, io| Port {
            is_output: true,
            vertices: control_points,
            is_patch,
            ..Port::new(name, ty, io)
        };
        let mut ports = Ports::default();
        if function.result != Ty::Void {
            ports.result =
                Some(self.add_port(interface, output(result, function.result, function.result_io)));
        }
        for parameter in &function.parameters {
            let (name, words) = (self.text(parameter.name), parameter.io.words);
            let is_port = !self.is_uniform(parameter) && !matches!(parameter.ty, Ty::Object(_));
            ports.parameters.push([
                (is_port && words.contains(Words::IN))
                    .then(|| self.input_port(interface, parameter)),
                (is_port && words.contains(Words::OUT))
                    .then(|| self.add_port(interface, output(name, parameter.ty, parameter.io))),
            ]);
        }
        ports
    }

    fn input_port(&mut self, interface: &mut Interface<'a>, parameter: &Parameter) -> usize {
        let port = Port::new(self.text(parameter.name), parameter.ty, parameter.io);
        let is_arrayed = |array: &crate::hlsl::types::Array| {
            array.patch.is_some() || interface.stage == Stage::Geometry
        };
        let Some(array) = self.tables.as_array(parameter.ty).filter(is_arrayed) else {
            return self.add_port(
                interface,
                Port { is_patch: interface.stage == Stage::TessEvaluation, ..port },
            );
        };
        // The function of a patch's constants sees the vertices that the hull shader reads and writes.
        let is_output = array.patch == Some(Patch::Output);
        let shared = interface
            .find_vertices(array.element, is_output)
            .filter(|_| interface.stage == Stage::TessControl);
        shared.unwrap_or_else(|| {
            self.add_port(interface, Port { ty: array.element, vertices: array.length, ..port })
        })
    }

    fn inputs(&mut self, interface: &Interface, function: &Function, ports: &Ports) -> Values {
        let inputs = function.parameters.iter().zip(&ports.parameters);
        inputs.map(|(parameter, [input, _])| self.argument(interface, parameter, *input)).collect()
    }

    /// Calls a function, and writes its outputs, at `vertex` if they have many.
    fn run(
        &mut self,
        interface: &Interface,
        function: &Function,
        ports: &Ports,
        arguments: &[Value],
        vertex: Option<Value>,
    ) {
        let result = self.sequenced(|checker| checker.invoke(function, None, arguments));
        match ports.result {
            Some(port) => self.write_port(interface, port, result, vertex),
            None => self.add_statement(StmtKind::Expr(result.id)),
        }
        for (&argument, [_, output]) in arguments.iter().zip(&ports.parameters) {
            output.inspect(|&port| self.write_port(interface, port, argument, vertex));
        }
    }

    fn argument(
        &mut self,
        interface: &Interface,
        parameter: &Parameter,
        input: Option<usize>,
    ) -> Value {
        let Parameter { name, ty, io, .. } = *parameter;
        if self.is_uniform(parameter) {
            let (attributes, annotations) = (&Attributes::default(), Default::default());
            let uniform =
                self.uniform(&Declared { name, ty, words: io.words, attributes, annotations });
            return uniform
                .and_then(|entity| self.use_entity(&entity))
                .unwrap_or_else(|| self.hole());
        }
        let local = self.new_local(name, ty, Flags::empty());
        let local = self.use_local(local);
        input.inspect(|&port| self.read_port(interface, port, local));
        local
    }

    /// Every invocation computes its control point. When all have, the first computes the constants.
    fn hull(&mut self, mut interface: Interface<'a>, entry: &Function, ports: &Ports) {
        let Some(name) = patch_function(self.types, entry) else {
            return self
                .report(problems::missing_attribute(Stage::TessControl, "patchconstantfunc"));
        };
        let Some(constants) = self.only_function(name) else { return };
        let constant_ports = self.ports(&mut interface, constants, "@patchConstantOutput", None);
        let io = Io { builtin: Some(BuiltIn::InvocationId), ..Io::default() };
        let id_port = self.add_port(&mut interface, Port::new("InvocationId", Ty::UINT, io));
        self.declare_interface(&mut interface);

        let id = self.port_variable(&interface, id_port);
        let arguments = self.inputs(&interface, entry, ports);
        self.run(&interface, entry, ports, &arguments, Some(id));
        self.add_expression(|checker| {
            checker.intrinsic(Intrinsic::Barrier(PATCH_BARRIER), Ty::Void, &[])
        });
        let zero = self.zero(id.ty);
        let condition = self.binary(BinaryOp::Equal, id, zero).id;
        let then = self.collect(|checker| {
            let mut arguments = Values::new();
            for (parameter, &[input, _]) in
                constants.parameters.iter().zip(&constant_ports.parameters)
            {
                arguments.push(
                    match input.is_some() && input == ports.result && checker.recomputes(entry) {
                        true => checker.control_points(&mut interface, entry, ports, parameter),
                        false => checker.argument(&interface, parameter, input),
                    },
                );
            }
            checker.run(&interface, constants, &constant_ports, &arguments, None);
        });
        self.add_statement(StmtKind::If { condition, then, otherwise: None, control: 0 });
    }

    /// glslang computes all control points again, and does not read the other invocations'. Its
    /// shape is kept where that makes no difference.
    fn recomputes(&self, entry: &Function) -> bool {
        matches!(self.context.task, Task::Wrapper { is_pure: true, .. })
            && self.follows_glslang()
            && !entry.parameters.iter().any(|parameter| self.is_uniform(parameter))
    }

    fn control_points(
        &mut self,
        interface: &mut Interface,
        entry: &Function,
        ports: &Ports,
        patch: &Parameter,
    ) -> Value {
        let local = self.new_local(patch.name, patch.ty, Flags::empty());
        let points = self.use_local(local);
        for index in 0..self.tables.part_count(patch.ty) {
            interface.invocation = Some(index);
            let arguments = self.inputs(interface, entry, ports);
            self.add_expression(|checker| {
                let (place, point) =
                    (checker.part(points, index), checker.invoke(entry, None, &arguments));
                checker.store(place, point)
            });
        }
        interface.invocation = None;
        points
    }
}
