//! Constructors and lists in braces, which build a value from the scalars of others.

use super::checker::Checker;
use super::conversion::MAX_LEAVES;
use super::place::Virtual;
use super::problems;
use super::value::{Value, Values, any_error};
use crate::hlsl::Tables;
use crate::hlsl::types::{BitField, Shape, Ty};
use crate::parse::hlsl::syntax as s;
use smallvec::SmallVec;

/// What the bit-fields in one integer count as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    /// That integer, as in a cast.
    Leaves,
    /// One value each, as in a list.
    Values,
}

impl Count {
    pub fn of(self, tables: &Tables, ty: Ty) -> usize {
        if self == Count::Leaves { tables.leaf_count(ty) } else { tables.value_count(ty) }
    }

    fn bit_fields(self, tables: &Tables, ty: Ty, field: u32) -> Vec<BitField> {
        let record = tables.as_record(ty).filter(|_| self == Count::Values);
        record.into_iter().flat_map(|record| record.bit_fields_in(field)).collect()
    }
}

impl Checker<'_> {
    /// Builds a value from the leaves of `pieces`, of which the last is used first. A piece is
    /// taken apart only if it does not fit whole.
    pub fn assemble(&mut self, ty: Ty, pieces: &mut Vec<Value>, by: Count) -> Value {
        let wanted = by.of(self.tables, ty);
        while let Some(piece) = pieces.pop_if(|_| wanted > 0) {
            let (given, is_leaf) =
                (by.of(self.tables, piece.ty), self.tables.part_count(piece.ty) == 0);
            let is_numeric = piece.ty.shape().is_some() && ty.shape().is_some();
            let fits = given == wanted
                && (piece.ty == ty
                    || is_numeric
                        && piece.ty.shape().map(Shape::is_flat) == Some(true)
                        && ty.shape().is_some_and(Shape::is_flat));
            if fits || given == 1 && is_leaf && self.tables.part_count(ty) == 0 {
                return if is_numeric { self.cast(piece, ty) } else { self.coerce(piece, ty) };
            }
            if given > 0 && (is_leaf || given < wanted) {
                pieces.push(piece);
                break;
            }
            pieces.extend(self.taken_apart(piece, by).into_iter().rev());
        }
        self.compose_with(ty, |checker, index| {
            let (part, bit_fields) =
                (checker.tables.part(ty, index), by.bit_fields(checker.tables, ty, index));
            if bit_fields.is_empty() {
                return checker.assemble(part, pieces, by);
            }
            bit_fields.into_iter().fold(checker.zero(part), |unit, field| {
                let value = checker.assemble(field.ty, pieces, by);
                checker.with_bits(unit, field, value)
            })
        })
    }

    fn taken_apart(&mut self, whole: Value, by: Count) -> Values {
        let (whole, mut parts) = (self.hold(whole), Values::new());
        for index in 0..self.tables.part_count(whole.ty) {
            let (part, bit_fields) =
                (self.part(whole, index), by.bit_fields(self.tables, whole.ty, index));
            parts.extend(bit_fields.is_empty().then_some(part));
            parts.extend(
                bit_fields.into_iter().map(|it| self.add_virtual(Virtual::Bits(part, it), it.ty)),
            );
        }
        parts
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
            .fold(0usize, |sum, piece| sum.saturating_add(self.tables.value_count(piece.ty)));
        let ty = match self.tables.as_array(ty) {
            Some(array) if array.length.is_none() => {
                let length = given
                    .div_ceil(self.tables.value_count(array.element).max(1))
                    .clamp(1, MAX_LEAVES);
                self.tables.array(array.element, Some(length as u32))
            }
            _ => ty,
        };
        if given != self.tables.value_count(ty) {
            return self.fail(problems::component_count(
                self.show(ty),
                self.tables.value_count(ty),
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
            checker.assemble(ty, &mut pieces, Count::Values)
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
                let pieces: Values =
                    checker.list_elements(id).into_iter().map(|it| checker.expr(it)).collect();
                match (kind, &pieces[..]) {
                    (s::ExprKind::Initializers(_), []) if !checker.tables.is_unsized(ty) => {
                        checker.zero(ty)
                    }
                    (s::ExprKind::Initializers(_), _) if checker.is_short(ty, &pieces) => {
                        checker.padded(id, ty, &mut &pieces[..])
                    }
                    (s::ExprKind::Initializers(_), _) => checker.build(ty, &pieces),
                    _ if checker.tables.is_unsized(ty) => checker.build(ty, &pieces),
                    _ => checker.coerce(pieces[0], ty),
                }
            })
        })
    }

    /// glslang takes a list that has too few values.
    fn is_short(&self, ty: Ty, pieces: &[Value]) -> bool {
        let is_sound =
            self.is_small(ty) && !any_error(pieces) && pieces.iter().all(|it| self.is_small(it.ty));
        let given = || pieces.iter().map(|piece| self.tables.value_count(piece.ty)).sum::<usize>();
        self.follows_glslang() && is_sound && given() < self.tables.value_count(ty)
    }

    /// Each element of such a list is one part of the value, and zeros fill what is left.
    fn padded(&mut self, id: s::ExprId, ty: Ty, pieces: &mut &[Value]) -> Value {
        let (count, is_flat) =
            (self.tables.part_count(ty) as usize, ty.shape().is_some_and(Shape::is_flat));
        if let s::ExprKind::Initializers(list) = self.syntax.exprs[id].kind
            && !is_flat
        {
            let elements = &self.syntax.expr_lists[list];
            if elements.len() > count {
                return self.build(ty, pieces);
            }
            return self.compose_with(ty, |checker, index| match elements.get(index as usize) {
                Some(&element) => checker.padded(element, checker.tables.part(ty, index), pieces),
                None => checker.zero(checker.tables.part(ty, index)),
            });
        }
        let mut own = pieces.split_off(..self.list_elements(id).len()).unwrap_or_default().to_vec();
        let given: usize = own.iter().map(|piece| self.tables.value_count(piece.ty)).sum();
        own.extend((given..self.tables.value_count(ty)).map(|_| self.zero(Ty::INT)));
        self.build(ty, &own)
    }

    /// Braces inside a list mean nothing.
    fn list_elements(&self, id: s::ExprId) -> SmallVec<s::ExprId, 4> {
        match self.syntax.exprs[id].kind {
            s::ExprKind::Initializers(list) => self.syntax.expr_lists[list]
                .iter()
                .flat_map(|&inner| self.list_elements(inner))
                .collect(),
            _ => SmallVec::from([id]),
        }
    }
}
