//! Type specifiers, and the declaration of structs.

use super::Declared;
use crate::base::Symbol;
use crate::hlsl::entity::Entity;
use crate::hlsl::template::Argument;
use crate::hlsl::types::{Field, Record, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::types::{Member, Struct, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;

/// Every walk over a struct visits its members at all depths, and recurses as deeply as they nest.
const MAX_FIELDS: usize = 4096;

impl<'a> Checker<'a> {
    /// The type, and the order of matrices that comes with it.
    pub(in crate::typing::hlsl) fn specified_type(&mut self, id: s::TypeId) -> (Ty, Words) {
        let specifier = &self.syntax.types[id];
        let (ty, order) = self.at(specifier.token, |checker| match specifier.base {
            s::BaseType::Error => (Ty::Error, Words::empty()),
            s::BaseType::Builtin(builtin, element, values) => {
                let (words, element) =
                    element.map(|(words, id)| (words, checker.specified_type(id))).unzip();
                let order = words.unwrap_or_default() | element.map(|it| it.1).unwrap_or_default();
                let mut arguments: Vec<_> =
                    element.map(|it| Argument::Type(it.0, order)).into_iter().collect();
                for &id in &checker.syntax.expr_lists[values] {
                    let Some(value) =
                        checker.integer_constant(id, "a template's argument", 0..=u32::MAX.into())
                    else {
                        return (Ty::Error, Words::empty());
                    };
                    arguments.push(Argument::Value(Ty::UINT, checker.types.uint(value as u32)));
                }
                if element.is_some_and(|it| it.0 == Ty::Error) {
                    return (Ty::Error, Words::empty());
                }
                (checker.builtin_type(builtin, &arguments), order & Words::ORDER)
            }
            s::BaseType::Named(name) => checker.named_type(name),
            s::BaseType::Struct(ref definition) => (checker.structure(definition), Words::empty()),
        });
        (self.with_dimensions(ty, &specifier.dimensions), order)
    }

    /// A variable does not hide a type, as in `Light Light;`.
    fn named_type(&mut self, name: Symbol) -> (Ty, Words) {
        let global = self.find_global(name).unwrap_or(name);
        let predeclared = self.lookup(name).is_none().then(|| self.predeclared(name)).flatten();
        let found =
            self.locals.all(name).chain(self.globals.all(global)).chain(predeclared).find_map(
                |binding| match self.entity(binding) {
                    Some(&Entity::Type(ty, order)) => Some((ty, order)),
                    _ => (binding == crate::tree::Binding::Error)
                        .then_some((Ty::Error, Words::empty())),
                },
            );
        found.unwrap_or_else(|| {
            let hole = match self.lookup(name) {
                Some(_) => self.fail(problems::not_a(self.text(name), "a type")),
                None => self.undeclared(name),
            };
            (hole.ty, Words::empty())
        })
    }

    pub(super) fn with_dimensions(&mut self, element: Ty, dimensions: &s::Dimensions) -> Ty {
        dimensions.iter().rev().fold(element, |element, &(token, size)| {
            let length = size
                .map(|size| self.integer_constant(size, "an array's size", 1..=i32::MAX.into()));
            let element =
                self.at(token, |checker| checker.value_type(element, "an array's element"));
            if length == Some(None) {
                Ty::Error
            } else {
                self.tables.array(element, length.flatten().map(|it| it as u32))
            }
        })
    }

    pub(super) fn record(&mut self, name: Symbol, fields: Vec<Field>, members: Vec<Member>) -> Ty {
        let (mut leaves, mut weight) = (0usize, fields.len());
        for field in &fields {
            leaves = leaves.saturating_add(self.tables.leaf_count(field.ty));
            if let Ty::Record(inner) = self.tables.innermost(field.ty) {
                weight += self.tables.records[inner].weight;
            }
        }
        if weight > MAX_FIELDS {
            return self.fail(problems::too_many_fields(MAX_FIELDS)).ty;
        }
        let held_as = Type::Struct(self.types.structs.intern(Struct {
            name,
            members: members.into(),
            block: None,
        }));
        Ty::Record(self.tables.records.intern(Record {
            name,
            fields: fields.into(),
            held_as,
            leaves,
            weight,
        }))
    }

    fn structure(&mut self, definition: &'a s::Struct) -> Ty {
        let name = self.qualified(definition.name.symbol);
        let (outer, path) = (self.path, self.symbol(&format!("{}::", self.text(name))));
        if self.is_global() && !self.text(definition.name.symbol).is_empty() {
            self.path = self.text(path);
        }
        let is_nested = self.struct_depth > 0;
        self.struct_depth += 1;
        let (mut fields, mut members) = (Vec::<Field>::new(), Vec::new());
        for variables in &definition.members {
            self.each_declarator(variables, |checker, it, declarator| {
                if it.words.contains(Words::STATIC) {
                    return checker.variable(it, declarator);
                }
                declarator.initializer.inspect(|_| checker.report(problems::member_initializer()));
                if fields.iter().any(|field| field.name == it.name) {
                    checker.report(problems::redeclared(checker.text(it.name)));
                }
                let Declared { name, words, .. } = *it;
                let is_last = definition
                    .members
                    .last()
                    .and_then(|it| it.declarators.last())
                    .is_some_and(|it| std::ptr::eq(it, declarator));
                let ty = if is_last && matches!(it.ty, Ty::Array(_)) {
                    it.ty
                } else {
                    checker.value_type(it.ty, "a member")
                };
                fields.push(Field { name, ty, io: it.attributes.io(words, it.annotations) });
                members.push(Member {
                    offset: it.attributes.offset,
                    ..checker.new_member(name, ty, words)
                });
            });
        }
        self.struct_depth -= 1;
        let inner = std::mem::replace(&mut self.path, outer);
        let ty = self.record(name, fields, members);
        if !self.text(definition.name.symbol).is_empty() {
            self.declare(definition.name, self.intern(Entity::Type(ty, Words::empty())));
        }
        match definition.methods.first() {
            Some(method) if inner == outer || is_nested => {
                self.report_at(
                    method.name.token,
                    problems::unsupported("a method of a local, nested or unnamed struct"),
                );
            }
            _ => {
                self.path = inner;
                for method in &definition.methods {
                    self.declare_function(method);
                }
                self.path = outer;
            }
        }
        ty
    }
}
