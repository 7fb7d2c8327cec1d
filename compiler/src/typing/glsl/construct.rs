//! Constructors and initializer lists.

use super::checker::Checker;
use super::expression::Operands;
use super::problems;
use crate::base::TokenIndex;
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::parse::glsl::syntax as s;
use crate::tree::{ExprId, ExprKind};
use crate::types::{
    Flags, GenericKind, Image, ImageKind, Length, Opaque, Operation, Scalar, Type, Value,
};
use crate::typing::{MAX_PARTS, Subject};

const ADDRESS: Type = Type::Scalar(Scalar::U64);
const ADDRESS_PAIR: Type = Type::Vector(Scalar::U32, 2);

impl Checker<'_> {
    pub(super) fn construct(
        &mut self,
        ty: Type,
        arguments: &[ExprId],
        token: TokenIndex,
    ) -> ExprId {
        if ty.is_error() || arguments.iter().any(|&argument| self[argument].ty.is_error()) {
            return self.hole(token);
        }
        let only = if let [only] = *arguments { Some(self[only].ty) } else { None };
        match (ty, only) {
            (Type::Reference(_), Some(from @ (Type::Reference(_) | ADDRESS | ADDRESS_PAIR)))
            | (ADDRESS | ADDRESS_PAIR, Some(from @ Type::Reference(_)))
            | (
                Type::Opaque(Opaque::AccelerationStructure),
                Some(from @ (ADDRESS | ADDRESS_PAIR)),
            ) => {
                if [ty, from].contains(&ADDRESS_PAIR) && !matches!(ty, Type::Opaque(_)) {
                    let gate = Gate::extension(&[EXT_buffer_reference_uvec2]);
                    self.require(
                        gate,
                        Subject::Phrase("converting between a reference and a `uvec2`"),
                        token,
                    );
                }
                self.operation(Operation::Convert, ty, arguments, token)
            }
            (Type::Reference(_), Some(Type::Scalar(Scalar::I64))) => {
                let address = self.convert(arguments[0], ADDRESS);
                self.operation(Operation::Convert, ty, &[address], token)
            }
            (Type::Reference(_), Some(from)) => self.wrong_argument(ty, from, token),
            (Type::Image(image), _) if image.kind == ImageKind::Combined => {
                self.combine(image, arguments, token)
            }
            (Type::Array(_) | Type::Struct(_), _) => self.aggregate(ty, arguments, token),
            (Type::Generic(id), Some(_)) if self.types.generics[id].is_matrix() => {
                self.cooperative_matrix(ty, arguments[0], token)
            }
            _ if self.types.component(ty).is_some() => self.numeric(ty, arguments, token),
            _ => self.fail(token, problems::not_constructible(self.types.display(ty))),
        }
    }

    fn wrong_argument(&mut self, ty: Type, argument: Type, token: TokenIndex) -> ExprId {
        self.fail(
            token,
            problems::constructor_argument(self.types.display(ty), self.types.display(argument)),
        )
    }

    /// Scalars, vectors and matrices take the components of their arguments in order.
    fn numeric(&mut self, ty: Type, arguments: &[ExprId], token: TokenIndex) -> ExprId {
        let types = self.types;
        let (scalar, wanted) = (types.component(ty).unwrap_or(Scalar::F32), types.flat_len(ty));
        let (mut given, mut converted) = (0, Operands::new());
        for &argument in arguments {
            let from = self[argument].ty;
            let source = types
                .component(from)
                .filter(|_| !types.as_generic(from).is_some_and(|g| g.is_matrix()));
            let Some(source) = source else {
                return self.wrong_argument(ty, from, token);
            };
            if given >= wanted {
                return self.fail(token, problems::unused_argument(types.display(ty)));
            }
            if matches!((ty, from), (Type::Matrix(..), Type::Matrix(..))) && arguments.len() > 1 {
                return self.fail(token, problems::matrix_not_alone());
            }
            given += types.flat_len(from);
            // No matrix has integer components, so such a one is taken apart first.
            let argument = match from {
                Type::Matrix(..) if !scalar.is_float() || scalar.is_storage_float() => {
                    let used = wanted.min(types.flat_len(from)) as u8;
                    self.operation(
                        Operation::Construct,
                        Type::vector(source, used),
                        &[argument],
                        token,
                    )
                }
                _ => argument,
            };
            converted.push(self.convert_storage(argument, source, scalar));
        }
        let first = arguments.first().map(|&first| self[first].ty);
        let fills = arguments.len() == 1
            && matches!(
                (ty, first),
                (_, Some(Type::Scalar(_))) | (Type::Matrix(..), Some(Type::Matrix(..)))
            );
        let same_shape = first.is_some_and(|first| types.with_component(first, scalar) == ty);
        if !fills && !same_shape && given < wanted {
            return self
                .fail(token, problems::too_few_components(types.display(ty), wanted, given));
        }
        if same_shape && converted[0] != arguments[0] {
            return converted[0];
        }
        if !same_shape {
            self.require_arithmetic(ty, token);
        }
        self.operation(Operation::Construct, ty, &converted, token)
    }

    fn cooperative_matrix(&mut self, ty: Type, argument: ExprId, token: TokenIndex) -> ExprId {
        let (types, from) = (self.types, self[argument].ty);
        let scalar = types.component(ty).unwrap_or(Scalar::F32);
        if from.is_scalar() {
            let value = self.convert_component(argument, scalar);
            return self.operation(Operation::Construct, ty, &[value], token);
        }
        let (Some(source), Some(target)) = (types.as_generic(from), types.as_generic(ty)) else {
            return self.wrong_argument(ty, from, token);
        };
        if source.kind != target.kind || source.arguments[..3] != target.arguments[..3] {
            return self.wrong_argument(ty, from, token);
        }
        if source.arguments != target.arguments {
            if !self.may_change_use(from, ty) {
                return self.wrong_argument(ty, from, token);
            }
            let gate =
                Gate::extension(&[NV_cooperative_matrix2, EXT_cooperative_matrix_maintenance1]);
            self.require(gate, Subject::Phrase("changing a cooperative matrix's use"), token);
        }
        let operation = if from == ty { Operation::Construct } else { Operation::Convert };
        self.operation(operation, ty, &[argument], token)
    }

    /// `sampler2D(texture, sampler)`.
    fn combine(&mut self, image: Image, arguments: &[ExprId], token: TokenIndex) -> ExprId {
        let (ty, texture) =
            (Type::Image(image), Image { kind: ImageKind::Texture, shadow: false, ..image });
        match *arguments {
            [first, second]
                if self[first].ty == Type::Image(texture)
                    && matches!(self[second].ty, Type::Sampler { .. }) =>
            {
                self.out.summary.compares_depth |=
                    self[second].ty == Type::Sampler { shadow: true };
                let flags = (self[first].flags | self[second].flags) & Flags::NONUNIFORM;
                self.add_qualified(
                    ExprKind::Combine(first, second),
                    ty,
                    self[first].precision,
                    flags,
                    token,
                )
            }
            _ => self.fail(token, problems::combine_arguments(image, texture)),
        }
    }

    /// Arrays and structs take one argument for each part.
    fn aggregate(&mut self, ty: Type, arguments: &[ExprId], token: TokenIndex) -> ExprId {
        let types = self.types;
        let ty = match (types.as_array(ty), arguments.first()) {
            (Some(array), Some(&first)) => {
                let length = if array.length == Length::Unsized {
                    Length::Fixed(arguments.len() as u32)
                } else {
                    array.length
                };
                types.array(self.sized_like(array.element, self[first].ty), length)
            }
            _ => ty,
        };
        if types.contains_opaque(ty) || types.innermost(ty) == Type::Void {
            return self.fail(token, problems::not_constructible(types.display(ty)));
        }
        if !types.length(ty).is_settled() {
            return self.fail(token, problems::specialized_size("a constructor"));
        }
        if arguments.len() > MAX_PARTS {
            return self.fail(token, problems::too_many_parts(MAX_PARTS));
        }
        let count = types.part_count(ty);
        if count as usize != arguments.len() || count == 0 {
            return self.fail(
                token,
                problems::part_count(types.display(ty), count.max(1), arguments.len()),
            );
        }
        self.require_arithmetic(ty, token);
        let parts: Operands =
            (0..).zip(arguments).map(|(at, &part)| self.coerce(part, types.part(ty, at))).collect();
        if parts.iter().any(|&part| self[part].ty.is_error()) {
            return self.hole(token);
        }
        self.operation(Operation::Construct, ty, &parts, token)
    }

    /// `ty`, with the sizes that it lacks taken from `model`.
    fn sized_like(&self, ty: Type, model: Type) -> Type {
        let (Some(array), Some(model)) = (self.types.as_array(ty), self.types.as_array(model))
        else {
            return ty;
        };
        let length = if array.length == Length::Unsized { model.length } else { array.length };
        self.types.array(self.sized_like(array.element, model.element), length)
    }

    /// The result has the type `ty`, with any sizes that it lacks filled in.
    pub(super) fn initializer(&mut self, id: s::ExprId, ty: Type) -> ExprId {
        let syntax = self.syntax;
        let s::Expr { kind: s::ExprKind::Initializers(list), token } = syntax.exprs[id] else {
            let value = self.value(id);
            if self.types.contains_unsized(self[value].ty) {
                return self.fail(self[value].token, problems::unsized_value("an initializer"));
            }
            return self.coerce(value, self.sized_like(ty, self[value].ty));
        };
        let items = &syntax.expr_lists[list];
        if items.is_empty() {
            return self.null(ty, token);
        }
        let gate = Gate::desktop(420).or(&[ARB_shading_language_420pack]);
        self.require(gate, Subject::Phrase("an initializer list"), token);
        let types = self.types;
        let count = match types.as_array(ty) {
            Some(array) if array.length == Length::Unsized => items.len(),
            _ => types.part_count(ty) as usize,
        };
        let fits = count == items.len();
        let part = |at| if fits { types.part(ty, at) } else { Type::Error };
        let parts: Operands =
            (0..).zip(items).map(|(at, &item)| self.initializer(item, part(at))).collect();
        match ty {
            _ if fits || ty.is_error() => self.construct(ty, &parts, token),
            _ if count == 0 => self.fail(token, problems::list_for_scalar(types.display(ty))),
            _ => self.fail(token, problems::part_count(types.display(ty), count, items.len())),
        }
    }

    /// `= {}`.
    fn null(&mut self, ty: Type, token: TokenIndex) -> ExprId {
        self.require(
            Gate::extension(&[EXT_null_initializer]),
            Subject::Phrase("an empty initializer"),
            token,
        );
        if self.types.contains_unsized(ty) {
            return self.fail(token, problems::unsized_value("an empty initializer"));
        }
        let is_spirv =
            self.types.as_generic(ty).is_some_and(|generic| generic.kind == GenericKind::Spirv);
        if self.types.contains_opaque(ty) || is_spirv {
            return self.fail(token, problems::not_constructible(self.types.display(ty)));
        }
        self.add_constant(self.types.constant(ty, Value::Null), token)
    }
}
