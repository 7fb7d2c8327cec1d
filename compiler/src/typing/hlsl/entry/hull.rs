//! Hull shaders, which are two functions: that of a control point, and that of the patch's constants.

use super::interface::{Interface, Port};
use super::{Ports, modes, problems};
use crate::base::Symbol;
use crate::hlsl::entity::{Function, Parameter};
use crate::hlsl::intrinsics::PATCH_BARRIER;
use crate::hlsl::io::Io;
use crate::hlsl::types::Ty;
use crate::options::Stage;
use crate::spirv::BuiltIn;
use crate::tree::{Intrinsic, StmtKind};
use crate::types::{BinaryOp, Flags, Types};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

/// The name of the function that computes a hull shader's constants.
pub fn patch_function(types: &Types, entry: &Function) -> Option<Symbol> {
    modes::text_attribute(types, entry, "patchconstantfunc")
}

impl<'a> Checker<'a> {
    /// Every invocation computes its control point. When all have, the first computes the constants.
    pub(super) fn hull(
        &mut self,
        mut interface: Interface<'a>,
        entry: &Function,
        ports: &Ports,
        is_pure: bool,
    ) {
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
                    match input.is_some()
                        && input == ports.result
                        && is_pure
                        && checker.recomputes(entry)
                    {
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
        self.follows_glslang()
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
