//! Inline SPIR-V: calls of the functions that `[[vk::ext_instruction]]` declares to be an instruction.

use super::problems;
use crate::hlsl::entity::{Function, Parameter};
use crate::hlsl::types::Ty;
use crate::tree::{self, Intrinsic};
use crate::types::{Flags, Qualifiers};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

impl Checker<'_> {
    /// None unless the function is an instruction.
    pub fn inline_call(&mut self, function: &Function, arguments: &[Value]) -> Option<Value> {
        let instruction = self.tables.instructions[function.result_io.instruction?].clone();
        if arguments.len() != function.parameters.len() {
            return Some(self.no_overload(self.text(function.name), arguments));
        }
        let parameter = |it: &Parameter| tree::Parameter {
            ty: self.held(it.ty),
            qualifiers: Qualifiers { flags: Flags::IN | it.io.passing, ..Qualifiers::default() },
        };
        let signature = self.declarations.signatures.intern(tree::Signature {
            parameters: function.parameters.iter().map(parameter).collect(),
            instruction: Some(instruction.into()),
            ..self.declarations.signatures[function.signature].clone()
        });
        let given = function.parameters.iter().zip(arguments);
        let operands: Values =
            given.map(|(parameter, &it)| self.inline_operand(parameter, it)).collect();
        Some(self.intrinsic(Intrinsic::Declared(signature), function.result, &operands))
    }

    fn inline_operand(&mut self, parameter: &Parameter, argument: Value) -> Value {
        let is_object =
            matches!(argument.ty, Ty::Object(_)) && self.tables.contains_object(argument.ty);
        if is_object {
            return self.resource(argument);
        }
        // A place of the right type stays a place, as `vk::ext_reference` needs.
        let operand = self.coerce(argument, parameter.ty);
        let is_known = self.constant_of(operand).is_some() || operand.ty == Ty::Error;
        if parameter.io.passing.contains(Flags::LITERAL) && !is_known {
            return self.fail(problems::not_literal(self.text(parameter.name)));
        }
        operand
    }
}
