//! Declarations that change what exists already: built-ins, built-in blocks, `invariant x;`.

use super::builtin::{Found, class_of};
use super::modes::Used;
use super::pipeline::decorated;
use super::problems;
use super::qualifiers::{Stated, Words};
use crate::base::{Id, Symbol, TokenIndex};
use crate::glsl::Extension::EXT_spirv_intrinsics;
use crate::glsl::layouts::{Effect, Site, Special, Storage};
use crate::glsl::limits::Limit;
use crate::glsl::variables::{
    BLOCKS, BuiltinBlock, BuiltinConstant, BuiltinVariable, ConstantValue, Size, Traits,
};
use crate::parse::glsl::syntax::{self as s, Declarator, Name, Qualifier, QualifierKind};
use crate::spirv::{BuiltIn, DecorationKind, StorageClass};
use crate::tree::{Binding, Variable};
use crate::types::{Flags, Length, Member, Qualifiers, Struct, Type, Value};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

fn is_micromap(found: Option<Found>) -> bool {
    matches!(
        found,
        Some(Found::Constant(BuiltinConstant { value: ConstantValue::OpacityMicromap, .. }))
    )
}

impl Checker<'_> {
    /// Qualifiers with no type.
    pub(super) fn qualify(&mut self, qualifiers: &[Qualifier], names: &[Name]) {
        let mut stated = self.stated(qualifiers, 0);
        if names.is_empty() {
            if !qualifiers
                .iter()
                .all(|qualifier| matches!(qualifier.kind, QualifierKind::Spirv(..)))
            {
                self.standalone(&mut stated);
            }
            return;
        }
        for &name in names {
            if stated.has(Special::BufferReference) && stated.is(Storage::BUFFER) {
                self.declare_reference(name, false);
            } else if let Some(id) = stated.special(Special::ConstantId)
                && let Some(Found::Constant(_)) = self.find_builtin(name.symbol)
            {
                self.specialize_builtin(name, id);
            } else {
                self.requalify(&stated, name);
            }
        }
    }

    /// `layout(...) in;` and the like.
    fn standalone(&mut self, stated: &mut Stated) {
        if !self.scopes.is_global() {
            return self.report(stated.token, problems::only_global("a default layout"));
        }
        let allowed = Storage::PLAIN | Storage::IO | Storage::RESOURCE | Storage::SHARED;
        if stated.is(Storage::PLAIN) && stated.layouts.is_empty() {
            return self.report(stated.token, problems::missing_type());
        }
        let place = "a declaration with no variable";
        self.allow_storage(stated, allowed, place);
        self.forbid(stated, Words::all(), Flags::all(), place);
        self.forbid_precision(stated, place);
        self.check_layouts(stated, Site::ALONE, stated.storage);
        let is_of_blocks = stated.is(Storage::RESOURCE | Storage::SHARED);
        self.forbid_layouts(stated, place, |effect| match effect {
            Effect::Special(Special::Offset) => true,
            Effect::Packing(_) | Effect::RowMajor(_) => !is_of_blocks,
            _ => false,
        });
        if is_of_blocks {
            self.default_block_layout(stated);
        } else if self.stage().is_some() {
            self.declare_modes(stated);
            if stated.is(Storage::OUT) {
                self.default_route(stated);
            }
        }
    }

    /// `invariant x;` and `precise x;`
    fn requalify(&mut self, stated: &Stated, name: Name) {
        let text = self.text(name.symbol);
        let found = self.find_builtin(name.symbol);
        let binding = self.scopes.get(name.symbol).or_else(|| {
            found.inspect(|&found| self.require_builtin(found, name.symbol, name.token));
            found.map(|found| self.builtin_binding(found, name.symbol, name.token))
        });
        let Some(binding) = binding else {
            self.undeclared(name.symbol, name.token);
            return;
        };
        let is_invariant = stated.words == Words::INVARIANT;
        let is_plain = stated.is(Storage::PLAIN)
            && stated.layouts.is_empty()
            && (stated.flags() - Flags::PRECISE).is_empty();
        let storage = match binding {
            Binding::Error => return,
            _ if !is_plain
                || !(is_invariant || stated.words.is_empty() && !stated.flags().is_empty()) =>
            {
                return self.report(name.token, problems::not_requalifiable(text));
            }
            Binding::Variable(id) | Binding::Member(id, _) => {
                self.declarations.variables[id].storage
            }
            _ => StorageClass::Function,
        };
        if is_invariant && !self.may_be_invariant(storage) {
            return self.report(
                name.token,
                problems::misplaced_qualifier("invariant", "anything but an output"),
            );
        }
        if is_invariant && found.is_some_and(|found| self.is_used(found)) {
            return self.report(name.token, problems::redeclared_after_use(text));
        }
        let change = |_: &mut Type, qualifiers: &mut Qualifiers| {
            qualifiers.flags |= stated.flags();
            stated.words.decorations().for_each(|kind| qualifiers.set(kind, &[]));
        };
        if let Binding::Local(local) = binding {
            self.out.body.locals[local].qualifiers.flags |= stated.flags();
        } else if let Some(id) = self.amend(binding, change) {
            self.out.summary.variables.push((id, name.token));
        }
    }

    fn may_be_invariant(&self, storage: StorageClass) -> bool {
        let is_old = !self.is_es() && self.dialect.version.number < 420;
        self.scopes.is_global()
            && (storage == StorageClass::Output || storage == StorageClass::Input && is_old)
    }

    fn is_used(&self, found: Found) -> bool {
        self.modes().is_some_and(|modes| modes.used.intersects(Used::of(found)))
    }

    /// Changes a global or one member of it, for all code that follows.
    fn amend(
        &mut self,
        binding: Binding,
        change: impl FnOnce(&mut Type, &mut Qualifiers),
    ) -> Option<Id<Variable>> {
        let (Binding::Variable(id) | Binding::Member(id, _)) = binding else { return None };
        let mut variable = self.declarations.variables[id].clone();
        match (binding, self.types.as_struct(variable.ty)) {
            (Binding::Member(_, index), Some(of)) => {
                let mut of = Struct::clone(of);
                let Member { ty, qualifiers, .. } = &mut of.members[index as usize];
                change(ty, qualifiers);
                variable.ty = Type::Struct(self.types.structs.intern(of));
            }
            _ => change(&mut variable.ty, &mut variable.qualifiers),
        }
        let id = self.declarations.variables.intern(variable);
        self.rebind(id);
        Some(id)
    }

    /// Makes every name of a variable mean its new form.
    pub(super) fn rebind(&mut self, id: Id<Variable>) {
        let variables = &self.declarations.variables;
        let variable = &variables[id];
        match variable.block(self.types) {
            Some(of) if BLOCKS.iter().any(|block| block.name == self.text(of.name)) => {
                let blocks = &mut self.modes_mut().blocks;
                blocks.retain(|&earlier| variables[earlier].key != variable.key);
                blocks.push(id);
            }
            Some(of) if self.text(variable.name).is_empty() => (0..)
                .zip(&of.members)
                .for_each(|(index, member)| self.bind(member.name, Binding::Member(id, index))),
            _ => self.bind(variable.name, Binding::Variable(id)),
        }
    }

    /// Whether declaring this name changes a built-in, and does not make a new variable.
    #[inline]
    pub(super) fn is_redeclarable(&self, name: Symbol) -> bool {
        self.text(name).starts_with("gl_")
            && match self.find_builtin(name) {
                Some(Found::Variable(row) | Found::Member(_, row)) => {
                    row.is(Traits::REDECLARABLE)
                        && (self.is_core_builtin(row) || !self.dialect.has(EXT_spirv_intrinsics))
                }
                found => is_micromap(found),
            }
    }

    fn is_core_builtin(&self, row: &BuiltinVariable) -> bool {
        row.gate.is_core(self.dialect.version)
            && self.stage().is_some_and(|stage| row.gate.stages.contains(stage))
    }

    pub(super) fn redeclare_builtin(&mut self, stated: &Stated, declarator: &Declarator, ty: Type) {
        let (name, text) = (declarator.name, self.text(declarator.name.symbol));
        let Some(found) = self.find_builtin(name.symbol) else { return };
        self.require_builtin(found, name.symbol, name.token);
        let (Found::Variable(row) | Found::Member(_, row)) = found else {
            return self.redeclare_micromap(stated, declarator, ty);
        };
        let redeclared = self.scopes.get(name.symbol);
        let binding =
            redeclared.unwrap_or_else(|| self.builtin_binding(found, name.symbol, name.token));
        let (variable, earlier) = match binding {
            Binding::Variable(id) => {
                (&self.declarations.variables[id], self.declarations.variables[id].ty)
            }
            Binding::Member(id, index) => (
                &self.declarations.variables[id],
                self.types.part(self.declarations.variables[id].ty, index),
            ),
            _ => return,
        };
        if !stated.is(Storage::IO) || variable.storage != class_of(stated.is(Storage::OUT)) {
            return self.report(name.token, problems::redeclaration_differs(text, "storage"));
        }
        if row.array.is_none() && self.is_used(found) && redeclared.is_none() {
            self.report(name.token, problems::redeclared_after_use(text));
        }
        let was_sized =
            matches!(row.array, Some(Size::Implicit)) && !self.is_unsized_array(earlier);
        if was_sized && self.types.length(earlier) == self.types.length(ty) {
            self.report(name.token, problems::redeclared(text));
        }
        self.check_redeclared_qualifiers(stated, declarator, redeclared.is_some());
        let ty = variable.sized_by.map_or(ty, |io| self.sized_io_array(ty, io, name));
        let ty = self.redeclared_type(row, earlier, ty, name);
        let mut added = Qualifiers::default();
        if stated.is(Storage::OUT) {
            let buffer = self.route_output(stated, &mut added);
            if let Some(offset) = stated.special(Special::XfbOffset) {
                self.capture(buffer, offset, ty, name);
                added.set(DecorationKind::Offset, &[offset]);
            }
        }
        let amended = self.amend(binding, |own, qualifiers| {
            *own = ty;
            qualifiers.flags |= stated.flags() & Flags::PRECISE;
            (stated.words & Words::INVARIANT)
                .decorations()
                .for_each(|kind| qualifiers.set(kind, &[]));
            stated.apply_layouts(qualifiers);
            qualifiers.decorations.append(&mut added.decorations);
        });
        self.out.summary.variables.extend(amended.map(|id| (id, name.token)));
    }

    fn check_redeclared_qualifiers(
        &mut self,
        stated: &Stated,
        declarator: &Declarator,
        is_repeated: bool,
    ) {
        let (token, text) = (declarator.name.token, self.text(declarator.name.symbol));
        self.check_words(stated, stated.is(Storage::OUT));
        self.forbid(
            stated,
            Words::AUXILIARY | Words::NO_PERSPECTIVE,
            Flags::MEMORY,
            "a built-in variable",
        );
        if declarator.initializer.is_some() {
            self.report(token, problems::unwanted_initializer("a built-in variable"));
        }
        for given in &stated.layouts {
            let is_own = given.row.builtin == text
                || given.row.storage == Storage::OUT && given.row.sites != Site::VARIABLE;
            if !is_own {
                self.report(
                    given.token,
                    problems::misplaced_layout(given.row.name, format_args!("`{text}`")),
                );
            }
        }
        let before = self.modes().map_or(0, |modes| modes.chosen.len());
        self.declare_modes(stated);
        if is_repeated && self.modes().is_some_and(|modes| modes.chosen.len() != before) {
            self.report(token, problems::redeclaration_differs(text, "layout"));
        }
    }

    /// A redeclaration may only give an array its size.
    fn redeclared_type(
        &mut self,
        row: &BuiltinVariable,
        earlier: Type,
        later: Type,
        name: Name,
    ) -> Type {
        if !self.is_same_but_for_sizes(earlier, later) {
            if !later.is_error() {
                self.report(name.token, problems::redeclaration_differs(row.name, "type"));
            }
            return earlier;
        }
        let limit = match row.builtin {
            Some(BuiltIn::ClipDistance) => self.limit(Limit::MaxClipDistances),
            Some(BuiltIn::CullDistance) => self.limit(Limit::MaxCullDistances),

            _ => u32::MAX,
        };
        match self.types.length(later) {
            Length::Fixed(length) if length > limit => {
                self.report(name.token, problems::builtin_too_large(row.name, limit))
            }
            Length::Unsized => return earlier,
            _ => {}
        }
        later
    }

    fn is_same_but_for_sizes(&self, earlier: Type, later: Type) -> bool {
        match (self.types.as_array(earlier), self.types.as_array(later)) {
            (Some(earlier), Some(later)) => {
                [later.length, Length::Unsized].contains(&earlier.length)
                    | (later.length == Length::Unsized)
                    && self.is_same_but_for_sizes(earlier.element, later.element)
            }
            _ => earlier == later,
        }
    }

    fn redeclare_micromap(&mut self, stated: &Stated, declarator: &Declarator, ty: Type) {
        let value = declarator.initializer.map(|value| self.initializer(value, ty));
        let constant = value.and_then(|value| self.constant_of(value));
        if stated.is(Storage::CONST)
            && stated.layouts.is_empty()
            && ty == Type::BOOL
            && constant.is_some()
        {
            self.modes_mut().micromap = constant;
        } else {
            self.report(
                declarator.name.token,
                problems::micromap_redeclaration(self.text(declarator.name.symbol)),
            );
        }
    }

    /// `layout(constant_id = 1) gl_MaxImageUnits;`
    fn specialize_builtin(&mut self, name: Name, id: u32) {
        let Some(Binding::Constant(default, precision)) =
            self.builtin_variable(name.symbol, name.token)
        else {
            return;
        };
        let ty = self.types.constants[default].ty;
        let Some(&[bits]) = self.types.components(default) else {
            return self.report(name.token, problems::specialization_type(self.types.display(ty)));
        };
        let value = self.types.constant(ty, Value::Specializable(bits));
        let constant = decorated(self.types, value, DecorationKind::SpecId, id);
        if is_micromap(self.find_builtin(name.symbol)) {
            self.modes_mut().micromap = Some(constant);
        }
        self.bind(name.symbol, Binding::Constant(constant, precision));
    }

    /// `out gl_PerVertex { vec4 gl_Position; };`
    pub(super) fn redeclare_block(&mut self, stated: &Stated, syntax: &s::Block) {
        let (text, token) = (self.text(syntax.name.symbol), syntax.name.token);
        let is_of_stage = |block: &BuiltinBlock| {
            self.stage().is_some_and(|stage| block.gate.stages.contains(stage))
        };
        let Some(block) = BLOCKS.iter().find(|block| {
            block.name == text && block.is_output == stated.is(Storage::OUT) && is_of_stage(block)
        }) else {
            self.report(token, problems::not_a_builtin_block(text));
            return self.bind_broken_block(syntax);
        };
        self.require(block.gate, Subject::Word(block.name), token);
        self.forbid_layouts(stated, "a built-in block", |effect| {
            effect == Effect::Decorate(DecorationKind::Location)
        });
        let used = Used::of(Found::Instance(block));
        if self.modes().is_some_and(|modes| (modes.used | modes.redeclared).intersects(used)) {
            self.report(token, problems::redeclared_after_use(text));
        }
        let mut members = self.members(stated, syntax, None);
        for (member, _, token) in members.iter_mut() {
            self.redeclare_member(block, member, token);
        }
        let mut qualifiers = stated.decorated();
        if block.is_output {
            self.route_block(stated, &mut qualifiers, members.iter_mut());
        }
        let place = |member: &Member| {
            block
                .members
                .iter()
                .position(|row| row.name == self.text(member.name) && self.has_member(row))
        };
        members.members.retain(|member| place(member).is_some());
        members.members.sort_by_key(place);
        let mut variable = self.block_with(block, members.members.into());
        variable.qualifiers.decorations = qualifiers.decorations;
        variable.qualifiers.needs.extend(qualifiers.needs);
        self.redeclare_instance(block, stated, syntax, &mut variable);
        let id = self.add_variable(variable, token);
        self.modes_mut().redeclared |= used;
        self.rebind(id);
    }

    fn redeclare_member(&mut self, block: &BuiltinBlock, member: &mut Member, token: TokenIndex) {
        let text = self.text(member.name);
        let Some(row) = block.members.iter().find(|row| row.name == text) else {
            return self.report(token, problems::not_a_builtin_member(text, block.name));
        };
        if row.is(Traits::OPTIONAL) && row.gate.extensions.is_empty() {
            self.require(row.gate, Subject::Word(row.name), token);
        }
        let mut own = self.builtin_member(block, row);
        own.ty = self.redeclared_type(row, own.ty, member.ty, Name { symbol: member.name, token });
        own.qualifiers.flags |= member.qualifiers.flags;
        for decoration in member.qualifiers.decorations.drain(..) {
            if decoration.kind == DecorationKind::Location as u32 {
                self.report(token, problems::misplaced_layout("location", "a built-in member"));
            } else if !own.qualifiers.decorations.contains(&decoration) {
                own.qualifiers.decorations.push(decoration);
            }
        }
        own.qualifiers.needs.append(&mut member.qualifiers.needs);
        *member = own;
    }

    fn redeclare_instance(
        &mut self,
        block: &BuiltinBlock,
        stated: &Stated,
        syntax: &s::Block,
        variable: &mut Variable,
    ) {
        let of = self.types.innermost(variable.ty);
        match (&syntax.instance, block.sized_by) {
            (None, None) => {}
            (None, Some(_)) if stated.decoration(DecorationKind::PassthroughNV).is_some() => {
                (variable.name, variable.ty, variable.sized_by) = (self.symbol(""), of, None);
            }
            (Some(instance), Some(io))
                if self.text(instance.name.symbol) == block.instance
                    && instance.dimensions.len() == 1 =>
            {
                let ty = self.with_dimensions(of, &instance.dimensions);
                variable.ty =
                    self.sized_io_array(ty, io, Name { token: syntax.name.token, ..instance.name });
            }
            _ => {
                let instance =
                    block.sized_by.map_or(String::new(), |_| format!(" {}[]", block.instance));
                self.report(syntax.name.token, problems::builtin_instance(block.name, instance));
                syntax
                    .instance
                    .iter()
                    .for_each(|instance| self.bind(instance.name.symbol, Binding::Error));
            }
        }
    }
}
