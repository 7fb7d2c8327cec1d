//! Conversions, casts, constructors and initializers.

use super::checker::Checker;
use super::problems;
use super::value::{Value, Values, any_error};
use crate::hlsl::types::{Component, Object, ObjectKind, Shape, Ty};
use crate::parse::hlsl::syntax as s;
use crate::types::Operation;

/// The most scalars of a value that is built from them or taken apart.
const MAX_LEAVES: usize = 1 << 20;

/// What each step of a conversion costs. One step costs more than any number of the one before.
const SAME_STORAGE: u32 = 1;
const NARROWING: u32 = 1 << 6;
const OTHER_KIND: u32 = 1 << 10;
const SPREADING: u32 = 1 << 16;
const TRUNCATION: u32 = 1 << 22;

fn component_cost(from: Component, to: Component) -> u32 {
    let kind = |it: Component| (it.scalar.is_float(), it.scalar.is_integer());
    let distance = 2 * u32::from(from.rank().abs_diff(to.rank()));
    let narrows = to.rank() < from.rank();
    distance + NARROWING * u32::from(narrows) + OTHER_KIND * u32::from(kind(from) != kind(to))
}

impl Checker<'_> {
    /// The struct that a `ConstantBuffer` or `TextureBuffer` holds.
    pub fn contents_type(&self, ty: Ty) -> Option<Ty> {
        let Object { kind: ObjectKind::Buffer(buffer), element } = self.tables.as_object(ty)?
        else {
            return None;
        };
        buffer.is_single().then_some(element)
    }

    /// How far an implicit conversion goes, if there is one.
    pub fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u32> {
        match (from, to) {
            _ if from == to => Some(0),
            (Ty::Error, _) | (_, Ty::Error) => Some(0),
            (Ty::Numeric(a, from), Ty::Numeric(b, to)) => from.converts_to(to).then(|| {
                component_cost(a, b)
                    + match from.count().cmp(&to.count()) {
                        std::cmp::Ordering::Less => SPREADING,
                        std::cmp::Ordering::Greater => TRUNCATION,
                        std::cmp::Ordering::Equal => SAME_STORAGE * u32::from(from != to),
                    }
            }),
            (Ty::Array(a), Ty::Array(b)) => {
                let (a, b) = (self.tables.arrays[a], self.tables.arrays[b]);
                let is_alike = a.length == b.length
                    && self.tables.leaf_count(from) == self.tables.leaf_count(to);
                Some(
                    self.conversion_cost(a.element, b.element).filter(|_| is_alike)? + SAME_STORAGE,
                )
            }
            _ if self.contents_type(from) == Some(to) => Some(SAME_STORAGE),
            (Ty::Object(_), _) => self.object_conversion_cost(from, to),
            _ => None,
        }
    }

    fn mismatch(&mut self, from: Ty, to: Ty) -> Value {
        self.fail(problems::type_mismatch(self.show(from), self.show(to)))
    }

    /// An implicit conversion, or an error.
    #[inline]
    pub fn coerce(&mut self, value: Value, to: Ty) -> Value {
        if value.ty == to {
            return self.load(value);
        }
        let Some(cost) = self.conversion_cost(value.ty, to) else {
            return self.mismatch(value.ty, to);
        };
        if cost >= TRUNCATION {
            self.report(problems::truncation(self.show(value.ty), self.show(to)));
        }
        self.cast(value, to)
    }

    pub fn with_component(&mut self, value: Value, to: Component) -> Value {
        self.cast(value, value.ty.with_component(to))
    }

    /// What `(to)value` gives.
    pub fn cast(&mut self, value: Value, to: Ty) -> Value {
        match (value.ty, to) {
            (Ty::Error, _) | (_, Ty::Error) => self.hole(),
            (from, _) if from == to => self.load(value),
            (_, Ty::Void) => value.seen_as(to),
            (Ty::Numeric(_, from), Ty::Numeric(component, shape)) if from.converts_to(shape) => {
                let value = self.read(value);
                if from.count() < shape.count() {
                    let value = self.convert_components(value, component);
                    return self.reshape(value, shape);
                }
                let value = self.reshape(value, shape);
                self.convert_components(value, component)
            }
            (Ty::Object(_), _) | (_, Ty::Object(_))
                if let Some(it) = self.convert_object(value, to) =>
            {
                it
            }
            (from, _) if let Some(contents) = self.contents_type(from) => {
                let block = self.resource(value).seen_as(contents);
                self.cast(block, to)
            }
            _ => self.sequenced(|checker| checker.cast_by_leaves(value, to)),
        }
    }

    fn convert_components(&mut self, value: Value, to: Component) -> Value {
        let ty = value.ty.with_component(to);
        if self[value].ty == self.held(ty) {
            return value.seen_as(ty);
        }
        if let Some(exact) = (to == Component::DOUBLE).then(|| self.exact_literal(value)).flatten()
        {
            return self.filled(ty, exact);
        }
        self.by_rows(ty, &[value], &|checker, ty, rows| {
            checker.operation(Operation::Convert, ty, rows)
        })
    }

    fn reshape(&mut self, value: Value, to: Shape) -> Value {
        let Ty::Numeric(component, from) = value.ty else { return value };
        let ty = Ty::Numeric(component, to);
        match (from, to) {
            _ if from == to => value,
            _ if from.count() == 1 && to.is_flat() => self.compose(ty, &[value]),
            _ if from.is_flat() && to.is_flat() => self.leading(value, to.count()).seen_as(ty),
            _ => self.sequenced(|checker| {
                let value = checker.hold(value);
                let (Shape::Matrix(2.., 2..), Shape::Matrix(_, columns)) = (from, to) else {
                    return checker.cast_by_leaves(value, ty);
                };
                checker.compose_with(ty, |checker, row| {
                    let row = checker.part(value, row);
                    checker.leading(row, columns)
                })
            }),
        }
    }

    pub fn is_small(&self, ty: Ty) -> bool {
        self.tables.leaf_count(ty) <= MAX_LEAVES
    }

    /// A single value goes into every scalar, and anything else is taken apart and cut short.
    fn cast_by_leaves(&mut self, value: Value, to: Ty) -> Value {
        let is_single = value.ty.shape().is_some_and(|shape| shape.count() == 1);
        let is_void = |ty| matches!(ty, Ty::Void | Ty::String);
        let is_enough = is_single || self.tables.leaf_count(value.ty) >= self.tables.leaf_count(to);
        if !is_enough || is_void(value.ty) || is_void(to) || self.tables.is_unsized(to) {
            return self.mismatch(value.ty, to);
        }
        if !self.is_small(to) || !self.is_small(value.ty) {
            return self.fail(problems::value_too_large(MAX_LEAVES));
        }
        let value = self.read(value);
        if is_single {
            let value = self.hold(value);
            return self.spread(value, to);
        }
        self.assemble(to, &mut vec![value])
    }

    fn spread(&mut self, scalar: Value, to: Ty) -> Value {
        match to {
            Ty::Numeric(_, shape) if shape.is_flat() => self.cast(scalar, to),
            Ty::Object(_) => self.zero(to),
            Ty::Record(_) => self.compose_with(to, |checker, index| {
                checker.spread(scalar, checker.tables.part(to, index))
            }),
            _ => {
                let part = self.spread(scalar, self.tables.part(to, 0));
                self.compose_with(to, |_, _| part)
            }
        }
    }

    /// Builds a value from the leaves of `pieces`, of which the last is used first. A piece is
    /// taken apart only if it does not fit whole.
    fn assemble(&mut self, ty: Ty, pieces: &mut Vec<Value>) -> Value {
        let wanted = self.tables.leaf_count(ty);
        while let Some(piece) = pieces.pop_if(|_| wanted > 0) {
            let (given, is_leaf) =
                (self.tables.leaf_count(piece.ty), self.tables.part_count(piece.ty) == 0);
            let is_numeric = piece.ty.shape().is_some() && ty.shape().is_some();
            let fits = given == wanted
                && (piece.ty == ty
                    || is_numeric
                        && piece.ty.shape().map(Shape::is_flat) == Some(true)
                        && ty.shape().is_some_and(Shape::is_flat));
            if fits || given == 1 && is_leaf && self.tables.part_count(ty) == 0 {
                return self.coerce(piece, ty);
            }
            if given > 0 && (is_leaf || given < wanted) {
                pieces.push(piece);
                break;
            }
            let piece = self.hold(piece);
            let parts: Values = (0..self.tables.part_count(piece.ty))
                .map(|index| self.part(piece, index))
                .collect();
            pieces.extend(parts.into_iter().rev());
        }
        self.compose_with(ty, |checker, index| {
            checker.assemble(checker.tables.part(ty, index), pieces)
        })
    }

    /// A value with all the leaves of `pieces`, which must be as many as it has.
    pub fn build(&mut self, ty: Ty, pieces: &[Value]) -> Value {
        if ty == Ty::Error || any_error(pieces) {
            return self.hole();
        }
        if let Some(piece) = pieces.iter().find(|piece| matches!(piece.ty, Ty::Void | Ty::String)) {
            return self.mismatch(piece.ty, ty);
        }
        let given = pieces
            .iter()
            .fold(0usize, |sum, piece| sum.saturating_add(self.tables.leaf_count(piece.ty)));
        let ty = match self.tables.as_array(ty) {
            Some(array) if array.length.is_none() => {
                let length = given
                    .div_ceil(self.tables.leaf_count(array.element).max(1))
                    .clamp(1, MAX_LEAVES);
                self.tables.array(array.element, Some(length as u32))
            }
            _ => ty,
        };
        if given != self.tables.leaf_count(ty) {
            return self.fail(problems::component_count(
                self.show(ty),
                self.tables.leaf_count(ty),
                given,
            ));
        }
        if given > MAX_LEAVES {
            return self.fail(problems::value_too_large(MAX_LEAVES));
        }
        let is_flat = |ty: Ty| ty.shape().is_some_and(Shape::is_flat);
        if let Some(component) =
            ty.component().filter(|_| is_flat(ty) && pieces.iter().all(|it| is_flat(it.ty)))
        {
            let runs: Values =
                pieces.iter().map(|&piece| self.with_component(piece, component)).collect();
            return self.compose(ty, &runs);
        }
        self.sequenced(|checker| {
            let mut pieces: Vec<Value> =
                pieces.iter().map(|&piece| checker.hold_in_order(piece)).collect();
            pieces.reverse();
            checker.assemble(ty, &mut pieces)
        })
    }

    /// Holds a value that may be taken apart, so that pieces are evaluated from left to right.
    fn hold_in_order(&mut self, piece: Value) -> Value {
        let piece = self.read(piece);
        self.hold(piece)
    }

    /// The initial value of a variable. Its type is `ty`, with the size of an array filled in.
    pub fn initializer(&mut self, id: s::ExprId, ty: Ty) -> Value {
        let s::Expr { kind, token } = self.syntax.exprs[id];
        self.at(token, |checker| {
            checker.sequenced(|checker| {
                let mut pieces = Vec::new();
                checker.list_pieces(id, &mut pieces);
                match (kind, &pieces[..]) {
                    (s::ExprKind::Initializers(_), []) if !checker.tables.is_unsized(ty) => {
                        checker.zero(ty)
                    }
                    (s::ExprKind::Initializers(_), _) => checker.build(ty, &pieces),
                    _ if checker.tables.is_unsized(ty) => checker.build(ty, &pieces),
                    _ => checker.coerce(pieces[0], ty),
                }
            })
        })
    }

    /// Braces inside a list mean nothing.
    fn list_pieces(&mut self, id: s::ExprId, pieces: &mut Vec<Value>) {
        let syntax = self.syntax;
        match syntax.exprs[id].kind {
            s::ExprKind::Initializers(list) => {
                syntax.expr_lists[list]
                    .iter()
                    .for_each(|&element| self.list_pieces(element, pieces));
            }
            _ => pieces.push(self.expr(id)),
        }
    }

    /// A `bool` scalar.
    pub fn truth(&mut self, value: Value) -> Value {
        match value.ty {
            Ty::Error => value,
            Ty::Numeric(_, shape) if shape.count() == 1 => self.cast(value, Ty::BOOL),
            ty => self.fail(problems::expected_bool(self.show(ty))),
        }
    }
}
