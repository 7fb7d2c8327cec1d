//! Makes overloads of the generic rows of the table, by choosing their component and shape.

use super::Call;
use super::overload::{Overload, Parameters};
use crate::glsl::functions::{Action, Builtin, Component, Pattern, Shape, Shapes};
use crate::tree::Intrinsic;
use crate::types::{Generic, GenericKind, Length, Opaque, Scalar, Type};
use crate::typing::glsl::checker::Checker;

impl Checker<'_> {
    /// The overload of a row whose parameters have the very types of the arguments.
    #[inline]
    pub(super) fn exact_overload(&self, row: &'static Builtin, call: &Call) -> Option<Overload> {
        let intrinsic = match &row.action {
            Action::Image(form) => return self.exact_image_overload(row, *form, call),
            _ if !row.takes(call.types.len()) => return None,
            action => intrinsic_of(action)?,
        };
        let is_generic = |pattern| matches!(pattern, Pattern::Numeric(Component::Row, _));
        let component = match row.parameters.iter().position(|p| is_generic(p.pattern)) {
            Some(at) => self.types.component(*call.types.get(at)?)?,
            None => row.components.iter().next()?,
        };
        if !row.components.contains(component) {
            return None;
        }
        self.instantiate(row, intrinsic, component, call).filter(|it| it.is_exact_for(call))
    }

    /// Adds the overloads of a row that have the shapes of the arguments.
    pub(super) fn add_overloads(&self, row: &'static Builtin, call: &Call, to: &mut Vec<Overload>) {
        if let Action::Image(form) = row.action {
            return to.extend(self.image_overloads(row, form, call));
        }
        let Some(intrinsic) = intrinsic_of(&row.action).filter(|_| row.takes(call.types.len()))
        else {
            return;
        };
        // Every integer converts to a 64-bit one, but a shader that has none must not get one.
        let is_long = |scalar| matches!(scalar, Scalar::I64 | Scalar::U64);
        let has_long = call.types.iter().any(|&ty| self.types.component(ty).is_some_and(is_long));
        let components = row.components.iter().filter(|&scalar| has_long || !is_long(scalar));
        to.extend(components.filter_map(|scalar| self.instantiate(row, intrinsic, scalar, call)));
    }

    fn instantiate(
        &self,
        row: &'static Builtin,
        intrinsic: Intrinsic,
        component: Scalar,
        call: &Call,
    ) -> Option<Overload> {
        let mut choice = Choice { component, shape: None, arguments: &call.types };
        let mut parameters = Parameters::new();
        for (at, &argument) in call.types.iter().enumerate() {
            let parameter = row.parameter(at);
            parameters
                .push((self.fit(parameter.pattern, argument, &mut choice)?, parameter.passing));
        }
        // No argument stands for the result. Where it is open, the row's rule settles it.
        let result = self.fit(row.result, Type::Error, &mut choice)?;
        Some(Overload { row, intrinsic, parameters, result })
    }

    /// The type that a pattern has for this argument, if it can take one of its shape at all.
    #[inline(always)]
    fn fit(&self, pattern: Pattern, argument: Type, choice: &mut Choice) -> Option<Type> {
        match (pattern, choice.shape) {
            (
                Pattern::Numeric(Component::Row, Shape::Row(_)),
                Some(chosen @ (Type::Scalar(scalar) | Type::Vector(scalar, _))),
            ) if scalar == choice.component => Some(chosen),
            _ => self.fit_anew(pattern, argument, choice),
        }
    }

    fn fit_anew(&self, pattern: Pattern, argument: Type, choice: &mut Choice) -> Option<Type> {
        let types = self.types;
        let own_if = |fits: bool| fits.then_some(argument);
        match pattern {
            Pattern::Is(ty) => Some(ty),
            Pattern::Numeric(component, shape) => {
                self.fit_shape(shape, choice.scalar(component), argument, choice)
            }
            Pattern::Array(scalar, width, length) => {
                Some(types.array(Type::vector(scalar, width), Length::Fixed(length.into())))
            }
            Pattern::AnyArray => {
                own_if(types.as_array(argument).is_some_and(|a| !types.contains_opaque(a.element)))
            }
            Pattern::Kind(kind) => own_if(types.as_generic(argument)?.kind == kind),
            Pattern::Like(at) => choice.arguments.get(usize::from(at)).copied(),
            Pattern::Counter => own_if(
                argument == Type::Opaque(Opaque::AtomicCounter)
                    || argument == Type::UINT && self.context.options.relaxed.is_some(),
            ),
            Pattern::Any => own_if(!matches!(argument, Type::Void | Type::Function)),
        }
    }

    #[inline]
    fn fit_shape(
        &self,
        shape: Shape,
        scalar: Scalar,
        argument: Type,
        choice: &mut Choice,
    ) -> Option<Type> {
        let model = match (shape, choice.shape) {
            (Shape::Row(_), Some(chosen)) => chosen,
            (Shape::Row(shapes), None) => shapes
                .intersects(self.shape_of(argument))
                .then(|| *choice.shape.insert(argument))?,
            (Shape::Width(width @ ..=4), _) => return Some(Type::vector(scalar, width)),
            (Shape::Width(width), _) => Type::Generic(self.types.generics.intern(Generic {
                kind: GenericKind::LongVector,
                component: Some(scalar),
                arguments: Box::new([self.types.uint(width.into())]),
                spirv: None,
            })),
            (Shape::AnyVector, _) => matches!(argument, Type::Vector(..)).then_some(argument)?,
            (Shape::Transposed, Some(Type::Matrix(_, columns, rows))) => {
                Type::Matrix(scalar, rows, columns)
            }
            (Shape::Transposed, _) => return None,
            (Shape::Outer, _) => {
                Type::Matrix(scalar, choice.arguments[1].width()?, choice.arguments[0].width()?)
            }
        };
        Some(self.types.with_component(model, scalar))
    }

    #[inline]
    fn shape_of(&self, ty: Type) -> Shapes {
        match ty {
            Type::Scalar(_) => Shapes::SCALAR,
            Type::Vector(..) => Shapes::VECTOR,
            Type::Matrix(_, columns, rows) if columns == rows => Shapes::SQUARE,
            Type::Matrix(..) => Shapes::OBLONG,
            _ => match self.types.as_generic(ty).map(|generic| generic.kind) {
                Some(GenericKind::LongVector) => Shapes::LONG_VECTOR,
                Some(GenericKind::CooperativeVector) => Shapes::COOPERATIVE_VECTOR,
                _ => Shapes::empty(),
            },
        }
    }
}

/// What has been chosen for the generic parts of a row.
struct Choice<'a> {
    component: Scalar,
    /// A type of the row's shape.
    shape: Option<Type>,
    arguments: &'a [Type],
}

impl Choice<'_> {
    #[inline]
    fn scalar(&self, component: Component) -> Scalar {
        let row = self.component;
        match component {
            Component::Row => row,
            Component::Fixed(scalar) => scalar,
            Component::Signed => Scalar::integer(row.bits(), true),
            Component::Unsigned => Scalar::integer(row.bits(), false),
            Component::Widened => Scalar::integer(row.bits().max(32), row.is_signed()),
        }
    }
}

impl Overload {
    #[inline]
    pub fn is_exact_for(&self, call: &Call) -> bool {
        self.parameters.iter().map(|parameter| &parameter.0).eq(&call.types)
    }
}

/// That of an image function depends on the call.
fn intrinsic_of(action: &'static Action) -> Option<Intrinsic> {
    match action {
        Action::Instruction(instruction) => Some(Intrinsic::Instruction(instruction)),
        Action::Other(intrinsic) => Some(*intrinsic),
        Action::Image(_) => None,
    }
}
