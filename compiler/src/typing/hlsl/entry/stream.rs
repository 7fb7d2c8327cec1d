//! The streams of a geometry shader. A stream is held as its number, and `Append` calls a function
//! that is made for the entry point, since only that knows the outputs.

use super::interface::{Interface, Port};
use crate::base::Symbol;
use crate::hlsl::Tables;
use crate::hlsl::entity::{Function, Parameter};
use crate::hlsl::intrinsics::{EMIT_STREAM_VERTEX, EMIT_VERTEX};
use crate::hlsl::types::{ObjectKind, Topology, Ty};
use crate::options::Stage;
use crate::tree::{self, Signature, StmtKind};
use crate::types::{BinaryOp, Flags, Precision, Qualifiers, Type, Types};
use crate::typing::hlsl::checker::Checker;

/// Each stream's parameter, topology and vertex.
pub fn streams_of<'f>(tables: &Tables, entry: &'f Function) -> Vec<(&'f Parameter, Topology, Ty)> {
    let stream = |parameter: &'f Parameter| {
        let object = tables.as_object(parameter.ty)?;
        let ObjectKind::Stream(topology) = object.kind else { return None };
        Some((parameter, topology, object.element))
    };
    entry.parameters.iter().filter_map(stream).collect()
}

/// The function that takes a stream and a vertex.
pub fn append_signature(types: &Types, vertex: Type) -> Signature {
    let qualifiers = Qualifiers { flags: Flags::IN, ..Qualifiers::default() };
    Signature {
        name: types.symbols.intern("@Append"),
        parameters: [Type::UINT, vertex]
            .map(|ty| tree::Parameter { ty, qualifiers: qualifiers.clone() })
            .into(),
        result: Type::Void,
        result_precision: Precision::None,
        instruction: None,
    }
}

impl Checker<'_> {
    /// The body of `Append` for the streams of the function `name` whose vertices are held as `held`.
    pub fn append_function(&mut self, name: Symbol, held: Type) {
        let Some(&entry) = self.overloads(name).first() else { return };
        let (streams, mut interface) =
            (streams_of(self.tables, entry), Interface::new(Stage::Geometry));
        let has_several = streams.len() > 1;
        for (number, &(parameter, _, ty)) in (0..).zip(&streams) {
            let port = Port::new(self.text(parameter.name), ty, parameter.io);
            self.add_port(
                &mut interface,
                Port { is_output: true, stream: has_several.then_some(number), ..port },
            );
        }
        self.declare_interface(&mut interface);
        self.define(self.declarations.signatures.intern(append_signature(self.types, held)), 0);

        let own: Vec<usize> =
            (0..streams.len()).filter(|&at| self.held(streams[at].2) == held).collect();
        let Some(&first) = own.first() else { return };
        let [stream, vertex] =
            [("stream", Ty::UINT), ("vertex", streams[first].2)].map(|(name, ty)| {
                let local = self.new_local(self.symbol(name), ty, Flags::IN);
                self.use_local(local)
            });
        if !has_several {
            self.write_port(&interface, first, vertex, None);
            return self.add_expression(|checker| checker.instruction(EMIT_VERTEX, Ty::Void, &[]));
        }
        for port in own {
            let number = self.uint(port as u32);
            let condition = self.binary(BinaryOp::Equal, stream, number).id;
            let then = self.collect(|checker| {
                checker.write_port(&interface, port, vertex.seen_as(streams[port].2), None);
                checker.add_expression(|checker| {
                    checker.instruction(EMIT_STREAM_VERTEX, Ty::Void, &[number])
                });
            });
            self.add_statement(StmtKind::If { condition, then, otherwise: None, control: 0 });
        }
    }
}
