//! Reports a call that matches no function, with the functions that it might have meant.

use super::image::image_shapes;
use super::{Call, problems};
use crate::base::Id;
use crate::glsl::functions::{self, Action, Builtin, Component, Passing, Pattern, Shape, Shapes};
use crate::tree::{ExprId, Signature};
use crate::types::{Flags, GenericKind, Scalar, Type};
use crate::typing::glsl::checker::Checker;

impl Checker<'_> {
    #[cold]
    pub(super) fn unmatched_call(&mut self, call: &Call) -> ExprId {
        let mut notes: Vec<_> =
            self.signatures(call.symbol).map(|(id, _)| self.describe_signature(id)).collect();
        notes.reverse();
        let mut rows = functions::overloads(call.name).peekable();
        if notes.is_empty() && rows.peek().is_none() {
            let known = self.scopes.names().map(|name| self.text(name));
            let problem = self.out.suggest(problems::unknown_function(call.name), call.name, known);
            self.out.note_unknown(call.symbol, call.token);
            return self.fail(call.token, problem);
        }
        notes.extend(rows.flat_map(|row| self.describe_row(row, call)));
        notes.dedup();
        self.fail(call.token, problems::no_overload(self.describe_call(call)).with_notes(notes))
    }

    pub(super) fn describe_call(&self, call: &Call) -> String {
        let types: Vec<_> = call.types.iter().map(|&ty| self.spell(ty)).collect();
        format!("{}({})", call.name, types.join(", "))
    }

    pub(super) fn describe_signature(&self, id: Id<Signature>) -> String {
        let Signature { name, parameters, result, .. } = &self.declarations.signatures[id];
        let parameters = parameters.iter().map(|parameter| {
            let passing = match parameter.qualifiers.flags & (Flags::IN | Flags::OUT) {
                Flags::IN => Passing::Value,
                Flags::OUT => Passing::Out,
                _ => Passing::InOut,
            };
            (self.spell(parameter.ty), passing)
        });
        candidate(self.spell(*result), self.text(*name), parameters)
    }

    fn spell(&self, ty: Type) -> String {
        self.types.display(ty).to_string()
    }

    /// An image function is shown for the image that it was given.
    fn describe_row(&self, row: &'static Builtin, call: &Call) -> Vec<String> {
        if let Action::Image(form) = row.action {
            let overloads =
                image_shapes(form, call).map(|shape| self.image_overload(row, shape, &[]));
            return overloads
                .map(|overload| {
                    let parameters =
                        overload.parameters.iter().map(|&(ty, passing)| (self.spell(ty), passing));
                    candidate(self.spell(overload.result), row.name, parameters)
                })
                .collect();
        }
        let parameters =
            row.parameters.iter().map(|it| (self.describe_pattern(it.pattern, row), it.passing));
        let rest = (row.repeats > 0).then(|| ("...".to_owned(), Passing::Value));
        let mut text =
            candidate(self.describe_pattern(row.result, row), row.name, parameters.chain(rest));
        if row.components.iter().count() > 1 {
            let names: Vec<_> = row.components.iter().map(Scalar::name).collect();
            text += &format!(", where T is one of {}", names.join(", "));
        }
        vec![text]
    }

    fn describe_pattern(&self, pattern: Pattern, row: &Builtin) -> String {
        let word = match pattern {
            Pattern::Is(ty) => return self.spell(ty),
            Pattern::Numeric(component, shape) => return describe_numeric(component, shape, row),
            Pattern::Array(scalar, width, length) => {
                return format!("{}[{length}]", self.spell(Type::vector(scalar, width)));
            }
            Pattern::Like(at) => {
                return self.describe_pattern(row.parameter(at.into()).pattern, row);
            }
            Pattern::AnyArray => "array",
            Pattern::Counter => "atomic_uint",
            Pattern::Kind(GenericKind::CooperativeMatrix) => "coopmat",
            Pattern::Kind(GenericKind::CooperativeMatrixNv) => "coopmatNV",
            Pattern::Kind(GenericKind::CooperativeVector) => "coopvecNV",
            Pattern::Kind(GenericKind::TensorLayout) => "tensorLayoutNV",
            Pattern::Kind(GenericKind::TensorView) => "tensorViewNV",
            Pattern::Kind(GenericKind::Tensor) => "tensorARM",
            Pattern::Kind(_) | Pattern::Any => "value",
        };
        word.to_owned()
    }
}

/// As the specification does, `gen` stands for a scalar or any vector.
fn describe_numeric(component: Component, shape: Shape, row: &Builtin) -> String {
    let component = match (component, &row.components.iter().collect::<Vec<_>>()[..]) {
        (Component::Fixed(scalar), _) | (Component::Row, &[scalar]) => scalar.name(),
        (Component::Row, _) => "T",
        (Component::Signed, _) => "signed T",
        (Component::Unsigned, _) => "unsigned T",
        (Component::Widened, _) => "widened T",
    };
    match shape {
        Shape::Width(1) => component.to_owned(),
        Shape::Width(width) => format!("vec{width}<{component}>"),
        Shape::Row(shapes) if shapes.contains(Shapes::SCALAR) => format!("gen<{component}>"),
        Shape::Row(shapes) if shapes.contains(Shapes::VECTOR) => format!("vec<{component}>"),
        Shape::AnyVector => format!("vec<{component}>"),
        Shape::Row(_) | Shape::Transposed | Shape::Outer => format!("mat<{component}>"),
    }
}

fn candidate(
    result: String,
    name: &str,
    parameters: impl Iterator<Item = (String, Passing)>,
) -> String {
    let parameters = parameters.map(|(ty, passing)| match passing {
        Passing::Out => format!("out {ty}"),
        Passing::InOut => format!("inout {ty}"),
        _ => ty,
    });
    format!("candidate: {result} {name}({})", parameters.collect::<Vec<_>>().join(", "))
}
