//! The rules of tensors, and of the layouts and views through which matrices are addressed.

use super::overload::Overload;
use super::{Call, problems};
use crate::glsl::functions::Passing;
use crate::types::{Constant, Generic, GenericKind, Length, Operation, Scalar, Type, Value};
use crate::typing::glsl::checker::Checker;
use rspirv::spirv::TensorClampMode;

const MAX_DIMENSIONS: u32 = 5;
/// The bits of the operands of a tensor access.
const NONTEMPORAL: i64 = 1;
const OUT_OF_BOUNDS_VALUE: i64 = 2;

impl Checker<'_> {
    /// The arguments of the call are the parameters of its type, and not operands.
    fn take_type_arguments(&mut self, call: &mut Call) -> Option<(u32, Vec<Constant>)> {
        // A type names a specialization constant as it stands, be it signed or not.
        let unconverted = |constant| match &self.types.constants[constant].value {
            Value::Computed(Operation::Convert, operands) => operands[0],
            _ => constant,
        };
        let constants = call.arguments.drain(..).map(|it| self.constant_of(it).map(unconverted));
        let constants: Vec<_> = constants.collect::<Option<_>>()?;
        let dimensions = self.types.length_from(constants[0]).default_value()?;
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
            let wanted = format_args!("from 1 to {MAX_DIMENSIONS}");
            self.report(call.token, problems::wrong_argument(1, call.name, wanted));
            return None;
        }
        Some((dimensions, constants))
    }

    fn addressing_type(&self, kind: GenericKind, arguments: Vec<Constant>) -> Type {
        let generic = Generic { kind, component: None, arguments: arguments.into(), spirv: None };
        Type::Generic(self.types.generics.intern(generic))
    }

    pub(super) fn tensor_layout_type(&mut self, call: &mut Call) -> Type {
        let Some((_, mut arguments)) = self.take_type_arguments(call) else { return Type::Error };
        arguments.resize(2, self.types.uint(0));
        let is_unknown = |mode| TensorClampMode::from_u32(mode as u32).is_none();
        let rule = "the mode must be one of the `gl_CooperativeMatrixClampMode` constants";
        self.check_rules(
            call,
            [(self.types.integer_value(arguments[1]).is_some_and(is_unknown), rule)],
        );
        self.addressing_type(GenericKind::TensorLayout, arguments)
    }

    pub(super) fn tensor_view_type(&mut self, call: &mut Call) -> Type {
        let Some((dimensions, mut arguments)) = self.take_type_arguments(call) else {
            return Type::Error;
        };
        if arguments.len() == 1 {
            arguments.push(self.types.scalar_constant(Scalar::Bool, 0));
        }
        arguments.truncate(2 + dimensions as usize);
        arguments
            .extend((arguments.len() as u32 - 2..dimensions).map(|axis| self.types.uint(axis)));
        let axes: Option<Vec<_>> =
            arguments[2..].iter().map(|&it| self.types.integer_value(it)).collect();
        let lacks_one =
            axes.is_some_and(|axes| (0..dimensions.into()).any(|axis| !axes.contains(&axis)));
        self.check_rules(call, [(lacks_one, "the permutation must have each dimension once")]);
        self.addressing_type(GenericKind::TensorView, arguments)
    }

    pub(super) fn check_per_dimension(&mut self, count: usize, call: &Call) {
        let Some(dimensions) = self.known_type_argument(call.types[0], 0) else { return };
        let wanted = 1 + count * dimensions as usize;
        if call.types.len() != wanted {
            self.report(call.token, problems::dimension_count(call.name, wanted, dimensions));
        }
    }

    pub(super) fn check_tensor_size(&mut self, call: &Call) {
        let rank = self.known_type_argument(call.types[0], 0);
        if self.known_integer(call.arguments[1]).zip(rank).is_some_and(|(axis, rank)| axis >= rank)
        {
            self.report(
                call.token,
                problems::wrong_argument(2, call.name, "less than the tensor's rank"),
            );
        }
    }

    pub(super) fn check_tensor_access(&mut self, overload: &Overload, call: &mut Call) {
        let reads = overload.parameters[2].1 == Passing::Out;
        self.check_access(call, reads, !reads);
        let element =
            self.types.as_generic(call.types[0]).and_then(|it| it.component).map(Type::Scalar);
        let rank = self.known_type_argument(call.types[0], 0);
        let is_point = self.types.as_array(call.types[1]).is_some_and(|point| {
            point.element == Type::UINT
                && rank.is_none_or(|rank| point.length == Length::Fixed(rank as u32))
        });
        let data = self.types.as_array(call.types[2]).map_or(call.types[2], |array| array.element);
        let mask = call.arguments.get(3).map_or(Some(0), |&mask| self.known_integer(mask));
        let has_default = mask.map(|mask| mask & OUT_OF_BOUNDS_VALUE != 0);
        self.check_rules(
            call,
            [
                (!is_point, "the coordinates must be an array with a `uint` for each dimension"),
                (self.types.contains_unsized(call.types[2]), "the array of data must have a size"),
                (
                    Some(data) != element,
                    "the data must be of the tensor's element type, or an array of it",
                ),
                (
                    mask.is_some_and(|mask| mask & !(NONTEMPORAL | OUT_OF_BOUNDS_VALUE) != 0),
                    "the operands must be made of `gl_TensorOperands` constants",
                ),
                (
                    has_default == Some(call.types.len() < 5),
                    "a read has a value for what is out of bounds exactly if its operands say so",
                ),
                (
                    call.types.get(4).is_some_and(|&ty| Some(ty) != element),
                    "the value for what is out of bounds must be of the tensor's element type",
                ),
            ],
        );
        if mask == Some(0) {
            call.arguments.truncate(3);
        }
    }
}
