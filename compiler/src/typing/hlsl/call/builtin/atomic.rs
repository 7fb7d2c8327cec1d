//! The `Interlocked` functions.

use super::problems;
use crate::hlsl::types::Ty;
use crate::spirv::StorageClass;
use crate::tree::intrinsic::{AtomicOp, ImageArguments as A, ImageCall, ImageOp};
use crate::tree::{ExprKind, Intrinsic};
use crate::types::{Flags, Scalar};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::place::Virtual;
use crate::typing::hlsl::value::{Value, Values};

impl Checker<'_> {
    /// `rest` is the data, and perhaps a place for the old value.
    pub(super) fn interlocked(
        &mut self,
        name: &str,
        op: AtomicOp,
        place: Value,
        rest: &[Value],
    ) -> Value {
        if place.ty == Ty::Error {
            return place;
        }
        let component = place.ty.component().filter(|it| {
            let has_operation = it.scalar.is_integer() || op == AtomicOp::Exchange;
            self[place].ty.is_scalar()
                && has_operation
                && it.scalar != Scalar::Bool
                && it.scalar.bits() >= 32
        });
        let root = self.out.body.exprs[self.out.body.root(place.id)].kind;
        let is_shared =
            |storage| matches!(storage, StorageClass::StorageBuffer | StorageClass::Workgroup);
        let (intrinsic, mut operands) = match (component, self.virtual_of(place)) {
            (Some(_), Some(Virtual::Texel { texture, position, .. }))
                if self
                    .texture_of(texture)
                    .is_some_and(|it| self.tables.leaf_count(it.1) == 1 && !it.0.multisampled) =>
            {
                let call =
                    ImageCall { op: ImageOp::Atomic(op), arguments: A::COORDINATE | A::DATA };
                (Intrinsic::Image(call), Values::from([self.resource(texture), position]))
            }
            (Some(_), None)
                if self.root_variable(place).is_some_and(|it| is_shared(it.storage))
                    || matches!(root, ExprKind::Dereference(..)) =>
            {
                (Intrinsic::Atomic(op), Values::from([place]))
            }
            _ => return self.fail(problems::atomic_place(name)),
        };
        match self[place]
            .flags
            .contains(Flags::READONLY)
            .then(|| self.root_variable(place))
            .flatten()
        {
            // glslang lets this pass, so the buffer is made writable.
            Some(buffer)
                if self.follows_glslang()
                    && buffer.block(self.types).is_some()
                    && self.types.as_array(buffer.ty).is_none()
                    && !self.text(buffer.key).is_empty() =>
            {
                self.report(problems::read_only_atomic(name));
                self.out.summary.written.push(buffer.key);
            }
            _ => _ = self.check_writable(place),
        }
        let (ty, (data, original)) =
            (component.map_or(Ty::Error, Ty::scalar), rest.split_at(op.data_count()));
        operands.extend(data.iter().map(|&datum| self.coerce(datum, ty)));
        let old = self.intrinsic(intrinsic, ty, &operands);
        self.give_original(old, original)
    }

    /// Runs an atomic operation. `original` is the place for its result, if there is one.
    pub(super) fn give_original(&mut self, old: Value, original: &[Value]) -> Value {
        match original {
            &[original] => self.output(original, old),
            _ => self.effect(old),
        }
        self.nothing()
    }
}
