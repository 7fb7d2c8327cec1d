//! The entry point of the module: it gathers the stage's inputs into arguments, calls the function
//! that the source names, and scatters its results to the outputs.
//!
//! It is made from that function's declaration alone, so an edit to the body does not touch it.

mod hull;
mod interface;
mod mesh;
mod modes;
mod problems;
mod rays;
mod stream;
mod transfer;
mod variables;

pub use hull::patch_function;
pub use modes::{bare_pipeline, declared_stage};
pub use stream::{append_signature, streams_of};

use super::checker::Checker;
use super::declare::{Attributes, Declared};
use super::value::{Value, Values};
use crate::base::Symbol;
use crate::hlsl::entity::{Function, Parameter};
use crate::hlsl::intrinsics::{BEGIN_INTERLOCK, END_INTERLOCK};
use crate::hlsl::types::{Object, ObjectKind, Patch, Ty};
use crate::hlsl::words::Words;
use crate::options::Stage;
use crate::spirv::StorageClass;
use crate::tree::{Binding, Demands, Signature, StmtKind};
use crate::types::{Flags, Precision, Type};
use interface::{Interface, Port};

/// What a wrapper is made from, besides the declaration of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wrapper {
    pub name: Symbol,
    /// None if neither the options nor the function name one.
    pub stage: Option<Stage>,
    /// Calling the function has no effect but its results. It is known only for hull shaders.
    pub is_pure: bool,
    /// Those of all code that the function reaches.
    pub demands: Demands,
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

    pub(super) fn wrapper(&mut self, Wrapper { name, stage, is_pure, demands }: Wrapper) {
        let signature = Signature {
            name,
            parameters: [].into(),
            result: Type::Void,
            result_precision: Precision::None,
            instruction: None,
        };
        self.define(self.declarations.signatures.intern(signature), 0);
        let Some(entry) = self.only_function(name) else { return };
        let Some(stage) = stage else { return self.check_stage_name(entry) };
        let (mut pipeline, control_points) = self.pipeline(entry, stage, demands);
        if Stage::RAY_TRACING.contains(&stage) {
            self.out.pipeline = Some(pipeline.into());
            return self.ray_stage(entry, stage);
        }
        let mut interface = Interface::new(stage);
        interface.reads_vertices = demands.contains(Demands::VERTEX_ATTRIBUTES);
        let ports = self.ports(&mut interface, entry, "@entryPointOutput", control_points);
        let has_outputs =
            ports.result.is_some() || ports.parameters.iter().any(|it| it[1].is_some());
        if has_outputs && matches!(stage, Stage::Geometry | Stage::Task | Stage::Mesh) {
            return self.report(problems::misplaced_output(stage));
        }
        let is_ordered = demands.contains(Demands::ORDER);
        if is_ordered {
            Self::order_pixels(&mut pipeline, &interface);
        }
        self.out.pipeline = Some(pipeline.into());
        if stage == Stage::TessControl {
            return self.hull(interface, entry, &ports, is_pure);
        }
        self.add_bases(&mut interface);
        self.declare_interface(&mut interface);
        let arguments = self.inputs(&interface, entry, &ports);
        // Vulkan allows one critical section, so it is the whole function.
        let mark = |checker: &mut Self, it| {
            if is_ordered {
                checker.add_expression(|checker| checker.instruction(it, Ty::Void, &[]));
            }
        };
        mark(self, BEGIN_INTERLOCK);
        self.run(&interface, entry, &ports, &arguments, None);
        mark(self, END_INTERLOCK);
    }

    /// What the name of a parameter means, if it is not the parameter but memory of the stage.
    pub fn parameter_in_place(&mut self, function: &Function, at: usize) -> Option<Binding> {
        let parameter = &function.parameters[at];
        let entity = if parameter.io.words.contains(Words::PAYLOAD) {
            self.task_payload(parameter.ty, StorageClass::Input)
        } else {
            self.any_hit_payload(function, at)?
        };
        Some(self.intern(entity))
    }

    fn is_uniform(&self, parameter: &Parameter) -> bool {
        let is_resource = |ty| self.tables.as_object(ty).is_some_and(Object::is_resource);
        parameter.io.words.contains(Words::UNIFORM)
            || self.tables.contains(parameter.ty, &is_resource)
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
            let is_port = match self.tables.as_object(parameter.ty).map(|it| (it.kind, it.element))
            {
                Some((ObjectKind::MeshOutput(kind), array)) if interface.stage == Stage::Mesh => {
                    self.mesh_port(interface, kind, array);
                    false
                }
                Some((ObjectKind::Stream(_), _)) => false,
                _ => !self.is_uniform(parameter) && !words.contains(Words::PAYLOAD),
            };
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
        let mut streams = 0..;
        let argument = |(parameter, &[input, _]): (&Parameter, &[Option<usize>; 2])| {
            let argument = self.argument(interface, parameter, input);
            // A stream is held as its number.
            if self
                .tables
                .as_object(parameter.ty)
                .is_some_and(|it| matches!(it.kind, ObjectKind::Stream(_)))
            {
                let number = self.uint(streams.next().unwrap_or(0));
                self.add_expression(|checker| checker.store(argument, number));
            }
            argument
        };
        inputs.map(argument).collect()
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
}
