//! Structs: their bases, their fields, and the scope of their other members.

use super::Declared;
use crate::base::Symbol;
use crate::hlsl::entity::{Entity, Io};
use crate::hlsl::types::{BitField, Component, Field, Record, Scope, Shape, Ty};
use crate::hlsl::words::Words;
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;
use crate::types::{Member, Struct, Type};
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::problems;
use std::hash::BuildHasher;

/// Every walk over a struct visits its members at all depths, and recurses as deeply as they nest.
const MAX_FIELDS: usize = 4096;

/// The fields of a struct so far.
#[derive(Default)]
struct Layout {
    fields: Vec<Field>,
    members: Vec<Member>,
    bit_fields: Vec<BitField>,
    /// How many bits of the last field are taken, if further bit-fields may go into it.
    taken: Option<u8>,
}

impl<'a> Checker<'a> {
    /// A struct that has only fields.
    pub(in crate::typing::hlsl) fn record(
        &mut self,
        name: Symbol,
        fields: Vec<Field>,
        members: Vec<Member>,
    ) -> Ty {
        let announced = Record::announced(name, Scope { key: name, instance: None });
        self.complete(announced, Layout { fields, members, ..Layout::default() })
    }

    fn complete(
        &mut self,
        announced: Record,
        Layout { fields, members, bit_fields, .. }: Layout,
    ) -> Ty {
        let mut record = Record {
            fields: fields.into(),
            bit_fields: bit_fields.into(),
            is_complete: true,
            ..announced
        };
        for (index, field) in (0..).zip(&record.fields) {
            let values = self.tables.value_count(field.ty).max(record.bit_fields_in(index).count());
            record.leaves = record.leaves.saturating_add(self.tables.leaf_count(field.ty));
            record.values = record.values.saturating_add(values);
            record.weight += 1 + self
                .tables
                .as_record(self.tables.innermost(field.ty))
                .map_or(0, |it| it.weight);
        }
        if record.weight.max(record.bit_fields.len()) > MAX_FIELDS {
            return self.fail(problems::too_many_fields(MAX_FIELDS)).ty;
        }
        let held = Struct { name: record.name, members: members.into(), block: None };
        record.held_as = Type::Struct(self.types.structs.intern(held));
        Ty::Record(self.tables.records.intern(record))
    }

    /// A struct that was only announced where a name was given to it may be complete by now.
    pub(in crate::typing::hlsl) fn completed(&mut self, ty: Ty) -> Ty {
        let Some(record) = self.tables.as_record(ty).filter(|it| !it.is_complete) else {
            return ty;
        };
        record.scope.instance.inspect(|&instance| self.instantiate_again(instance));
        self.global_type(record.scope.key).unwrap_or(ty)
    }

    /// A type that is local or has no name gets a key from the code around it.
    pub(super) fn new_scope(&self, name: s::Name) -> Scope {
        let (text, instance) = (self.text(name.symbol), self.here.within);
        if self.is_global() && !text.is_empty() {
            return Scope { key: self.qualified(name.symbol), instance };
        }
        let part = &(self.parse)(self.here.origin).parts[self.here.part as usize];
        let names: Vec<&str> =
            self.syntax.names[part.names.clone()].iter().map(|&it| self.text(it)).collect();
        let function = self.function.map(|function| {
            let parameters = function.parameters.iter().map(|it| self.show(it.ty).to_string());
            (self.text(function.name), parameters.collect::<Vec<_>>())
        });
        let hash = rustc_hash::FxBuildHasher.hash_one((names, function, name.token));
        Scope { key: self.symbol(&format!("{}{text}.{hash:x}", self.path())), instance }
    }

    fn type_binding(&self, ty: Ty) -> Binding {
        self.intern(Entity::Type(ty, Words::empty()))
    }

    /// Declares a struct whose members follow later, unless they are known already.
    pub(super) fn announce(&mut self, name: s::Name) -> Ty {
        let record = Record::announced(self.qualified(name.symbol), self.new_scope(name));
        self.global_type(record.scope.key).unwrap_or_else(|| {
            let ty = Ty::Record(self.tables.records.intern(record));
            self.declare(name, self.type_binding(ty));
            ty
        })
    }

    /// `name` has the arguments, if it is an instance.
    pub(super) fn structure(&mut self, definition: &'a s::Struct, name: s::Name) -> Ty {
        let Some(members) = &definition.members else { return self.announce(name) };
        let announced = Record::announced(self.qualified(name.symbol), self.new_scope(name));
        let (key, is_named) = (announced.scope.key, !self.text(name.symbol).is_empty());
        let skeleton = Ty::Record(self.tables.records.intern(announced.clone()));
        let own_name = (definition.name.symbol, self.type_binding(skeleton));
        let (path, is_global) = (format!("{}::", self.text(key)), self.is_global() && is_named);
        if is_global {
            let earlier =
                self.globals.get(key).filter(|&it| it != Binding::Error && it != own_name.1);
            self.show_name(key, own_name.1);
            if name != definition.name {
                self.show_name(
                    self.symbol(&format!("{path}{}", self.text(own_name.0))),
                    own_name.1,
                );
            }
            let ty = self.scoped_record(&path, announced, definition, members);
            if earlier.is_some_and(|it| it != self.type_binding(ty)) {
                self.report_at(name.token, problems::redeclared(self.text(name.symbol)));
            }
            return ty;
        }
        let ty = if members.iter().all(|&id| self.fields_of(id).is_some()) {
            self.fields(announced, definition, members).0
        } else {
            let mut place = self.surroundings();
            place.names.push(own_name);
            self.stand_in(place, |checker| {
                checker.scoped_record(&path, announced, definition, members)
            })
        };
        if is_named {
            self.declare(name, self.type_binding(ty));
        }
        ty
    }

    fn scoped_record(
        &mut self,
        path: &str,
        announced: Record,
        definition: &'a s::Struct,
        members: &[s::DeclarationId],
    ) -> Ty {
        let (key, is_outermost) = (announced.scope.key, self.methods.is_none());
        self.methods.get_or_insert_default();
        let ty = self.in_path(path, |checker| {
            let (ty, rest) = checker.fields(announced, definition, members);
            checker.bind_global(key, checker.type_binding(ty));
            for id in rest {
                match &checker.syntax.declarations[id] {
                    s::Declaration::Function(it) if it.is_deferred => {
                        _ = checker.declare_function(id, it)
                    }
                    s::Declaration::Function(it) => {
                        checker.methods.get_or_insert_default().push((checker.here.path, id, it))
                    }
                    s::Declaration::Variables(it) => {
                        checker.each_declarator(it, Self::announce_static)
                    }
                    _ => {}
                }
            }
            ty
        });
        for (path, id, method) in self.methods.take_if(|_| is_outermost).into_iter().flatten() {
            self.in_path(self.text(path), |checker| checker.declare_function(id, method));
        }
        ty
    }

    /// Its value may follow, outside the struct.
    fn announce_static(&mut self, it: &Declared, declarator: &'a s::Declarator) {
        let binding = match self.value_type(it.ty, "a member") {
            Ty::Error => Binding::Error,
            ty => {
                let zero = self.zero(ty);
                self.static_variable(it, Some(zero))
            }
        };
        self.declare(declarator.name, binding);
    }

    fn fields_of(&self, member: s::DeclarationId) -> Option<&'a s::Variables> {
        let s::Declaration::Variables(list) = &self.syntax.declarations[member] else {
            return None;
        };
        (!list.modifiers.words.contains(Words::STATIC) && !list.declarators.is_empty())
            .then_some(list)
    }

    /// The struct, and the members that wait for it to be complete: methods, and statics with no
    /// value. The others are declared on the way, since fields may name them.
    fn fields(
        &mut self,
        mut announced: Record,
        definition: &'a s::Struct,
        members: &[s::DeclarationId],
    ) -> (Ty, Vec<s::DeclarationId>) {
        let (mut layout, mut rest) = (self.bases(&definition.bases), Vec::new());
        announced.base_count = layout.fields.len();
        if announced.base_count > 0 {
            let so_far = Record { fields: layout.fields.clone().into(), ..announced.clone() };
            self.show_name(
                announced.scope.key,
                self.type_binding(Ty::Record(self.tables.records.intern(so_far))),
            );
        }
        let last = members.iter().rev().find_map(|&id| self.fields_of(id)?.declarators.last());
        for &id in members {
            match &self.syntax.declarations[id] {
                _ if let Some(list) = self.fields_of(id) => {
                    self.each_declarator(list, |checker, it, declarator| {
                        checker.add_field(
                            &mut layout,
                            it,
                            declarator,
                            last.is_some_and(|it| std::ptr::eq(it, declarator)),
                        );
                    })
                }
                s::Declaration::Function(_) => rest.push(id),
                s::Declaration::Variables(it)
                    if !it.declarators.is_empty()
                        && it.declarators.iter().all(|it| it.initializer.is_none()) =>
                {
                    rest.push(id);
                }
                s::Declaration::Buffer(it) => {
                    self.report_at(it.name.token, problems::misplaced_member("a buffer"))
                }
                s::Declaration::Outside { .. } => {
                    self.report(problems::misplaced_member("a name with `::`"))
                }
                _ => self.declaration(id),
            }
        }
        (self.complete(announced, layout), rest)
    }

    fn bases(&mut self, bases: &[s::TypeId]) -> Layout {
        let (mut layout, name) = (Layout::default(), self.symbol(""));
        for &id in bases {
            let ty = self.specified_type(id).0;
            let ty = self.at(self.syntax.types[id].token, |checker| match ty {
                Ty::Record(_) | Ty::Error => checker.value_type(ty, "a base"),
                _ => checker.fail(problems::invalid_type("a base", checker.show(ty))).ty,
            });
            layout.fields.push(Field { name, ty, io: Io::default() });
            layout.members.push(self.new_member(name, ty, Words::empty()));
        }
        layout
    }

    /// The last field may be an array with no size.
    fn add_field(
        &mut self,
        layout: &mut Layout,
        it: &Declared,
        declarator: &s::Declarator,
        is_last: bool,
    ) {
        let Declared { name, words, .. } = *it;
        if layout.fields.len().max(layout.bit_fields.len()) > MAX_FIELDS {
            return;
        }
        declarator.initializer.inspect(|_| self.report(problems::member_initializer()));
        let mut names = layout
            .fields
            .iter()
            .map(|it| it.name)
            .chain(layout.bit_fields.iter().map(|it| it.name));
        if !self.text(name).is_empty() && names.any(|earlier| earlier == name) {
            self.report(problems::redeclared(self.text(name)));
        }
        let mut ty = if is_last && matches!(it.ty, Ty::Array(_)) {
            it.ty
        } else {
            self.value_type(it.ty, "a member")
        };
        match declarator.width {
            Some(width) => match self.add_bit_field(layout, name, ty, width) {
                Some(integer) => ty = integer,
                None => return,
            },
            None => layout.taken = None,
        }
        layout.fields.push(Field { name, ty, io: it.attributes.io(words, it.annotations) });
        layout
            .members
            .push(Member { offset: it.attributes.offset, ..self.new_member(name, ty, words) });
    }

    /// It goes into the last field, if that has its type and room for it. Else this gives the type
    /// of the field that it starts.
    fn add_bit_field(
        &mut self,
        layout: &mut Layout,
        name: Symbol,
        ty: Ty,
        width: s::ExprId,
    ) -> Option<Ty> {
        let integer = match ty {
            Ty::Numeric(it, Shape::Scalar) if it.scalar.is_integer() => it.underlying(),
            Ty::BOOL => Component::UINT,
            Ty::Error => return Some(ty),
            _ => return Some(self.fail(problems::invalid_type("a bit-field", self.show(ty))).ty),
        };
        let (bits, is_named) = (integer.scalar.bits(), !self.text(name).is_empty());
        let Some(width) =
            self.integer_constant(width, "a bit-field's width", is_named.into()..=bits.into())
        else {
            return Some(Ty::Error);
        };
        let (width, unit) = (width as u8, Ty::scalar(integer));
        let fits = |taken: &u8| {
            taken + width <= bits && layout.fields.last().is_some_and(|it| it.ty == unit)
        };
        let offset = layout.taken.filter(fits);
        let field = (layout.fields.len() - usize::from(offset.is_some())) as u32;
        if is_named {
            layout.bit_fields.push(BitField {
                name,
                ty,
                field,
                offset: offset.unwrap_or(0),
                width,
            });
        }
        layout.taken = (width > 0).then(|| offset.unwrap_or(0) + width);
        (width > 0 && offset.is_none()).then_some(unit)
    }
}
