//! Enums.

use crate::hlsl::entity::Entity;
use crate::hlsl::types::{Component, Enumeration, Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;
use crate::types::{Scalar, arithmetic};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;

impl Checker<'_> {
    pub(super) fn enumeration(
        &mut self,
        &s::Enum { name, is_scoped, underlying, ref values }: &s::Enum,
    ) -> Ty {
        let integer = match underlying.map_or(Ty::INT, |id| self.specified_type(id).0) {
            Ty::Numeric(component, Shape::Scalar) if !component.scalar.is_float() => component,
            Ty::Error => Component::INT,
            other => {
                self.report(problems::invalid_type("an enum", self.show(other)));
                Component::INT
            }
        };
        let scope = self.new_scope(name);
        let enumeration = Enumeration { name: self.qualified(name.symbol), scope, is_scoped };
        let ty = Ty::scalar(Component {
            enumeration: Some(self.tables.enumerations.intern(enumeration)),
            ..integer
        });
        if !self.text(name.symbol).is_empty() {
            self.declare(name, self.intern(Entity::Type(ty, Words::empty())));
        }
        let (outer, mut next) = (self.here.names.len(), Some(0));
        for &(name, written) in values {
            let value = written.map_or(next, |id| {
                self.integer_constant(id, "an enum's value", i64::MIN..=i64::MAX)
            });
            let binding = value.map_or(Binding::Error, |value| {
                let bits = arithmetic::convert(Scalar::I64, integer.scalar, value as u64);
                self.intern(Entity::Constant(ty, self.types.scalar_constant(integer.scalar, bits)))
            });
            let member =
                self.symbol(&format!("{}::{}", self.text(scope.key), self.text(name.symbol)));
            if is_scoped && self.globals.get(member).is_some() {
                self.report_at(name.token, problems::redeclared(self.text(name.symbol)));
            } else if !is_scoped {
                self.declare(name, binding);
            }
            self.bind_global(member, binding);
            self.here.names.push((name.symbol, binding));
            next = value.map(|value| value.wrapping_add(1));
        }
        self.here.names.truncate(outer);
        ty
    }
}
