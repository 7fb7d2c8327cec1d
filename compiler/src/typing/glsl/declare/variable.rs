//! Declarations of locals, constants and globals that are in no block.

use super::problems;
use super::qualifiers::{Stated, Words, storage_row};
use crate::base::{Id, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::glsl::functions::PAYLOADS;
use crate::glsl::layouts::{Site, Special, Storage};
use crate::parse::glsl::syntax::{self as s, Declarator, Name};
use crate::spirv::{Capability, DecorationKind, StorageClass};
use crate::tree::{Binding, ExprId, Local, StmtKind, Variable, is_payload};
use crate::types::{
    Constant, Flags, GenericKind, ImageKind, NamedConstant, Opaque, Precision, Qualifiers, Type,
    Value,
};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

pub(super) const PARAMETER_FLAGS: Flags =
    Flags::CONST.union(Flags::BY_REFERENCE).union(Flags::LITERAL);

fn is_hit_object(ty: Type) -> bool {
    matches!(ty, Type::Opaque(Opaque::HitObject | Opaque::HitObjectNv))
}

/// Whether it is an opaque type that lives in a variable, and is no resource.
pub(super) fn is_stateful(ty: Type) -> bool {
    is_hit_object(ty) || ty == Type::Opaque(Opaque::RayQuery)
}

pub(super) fn is_below_byte(ty: Type) -> bool {
    ty.scalar().is_some_and(|scalar| scalar.bits() < 8)
}

impl Checker<'_> {
    pub(super) fn variables(&mut self, variables: &s::Variables) {
        let mut stated = self.stated(&variables.qualifiers, self.syntax.types[variables.ty].token);
        let base = self.specified_type(variables.ty);
        let Some(first) = variables.declarators.first() else {
            return self.nameless(stated, base);
        };
        let is_global = self.scopes.is_global();
        let is_builtin = is_global && self.is_redeclarable(first.name.symbol);
        if !variables.qualifiers.is_empty() {
            // After a struct's definition, the name is where a reader looks for the variable.
            if let s::BaseType::Struct { .. } = self.syntax.types[variables.ty].base {
                stated.layouts.iter_mut().for_each(|given| given.token = first.name.token);
            }
            self.check_variable_qualifiers(&mut stated, is_builtin);
        }
        if !is_builtin {
            stated.qualifiers.precision =
                self.precision(base, stated.qualifiers.precision, stated.token);
        }
        for declarator in &variables.declarators {
            let ty = self.declared_type(base, declarator);
            if is_global && self.is_redeclarable(declarator.name.symbol) {
                self.redeclare_builtin(&stated, declarator, ty);
            } else if stated.is(Storage::CONST) {
                self.constant(&stated, declarator, ty);
            } else if is_global {
                self.global(&stated, declarator, ty);
            } else {
                let (ty, value) = self.initialized(declarator, ty, !self.is_es());
                self.local(&stated, declarator.name, ty, value);
            }
        }
    }

    /// A struct's definition, or the default offset of a binding of atomic counters.
    fn nameless(&mut self, mut stated: Stated, ty: Type) {
        let storage = if stated.is(Storage::PLAIN) { Storage::all() } else { stated.storage };
        self.check_layouts(&mut stated, Site::VARIABLE, storage);
        if ty == Type::Opaque(Opaque::AtomicCounter) {
            self.default_counter_offset(&stated);
        } else if !stated.layouts.is_empty() {
            self.report(stated.token, problems::useless_qualifiers());
        }
    }

    fn check_variable_qualifiers(&mut self, stated: &mut Stated, is_builtin: bool) {
        let is_global = self.scopes.is_global();
        let (allowed, place) = match is_global {
            true => (!(Storage::INOUT | Storage::HEAP), "a global variable"),
            false => (Storage::PLAIN | Storage::CONST, "a local variable"),
        };
        if !self.allow_storage(stated, allowed, place) {
            stated.storage = Storage::PLAIN;
            stated.layouts.clear();
        }
        let words = if stated.is(Storage::IO) { Words::empty() } else { Words::all() };
        self.forbid(stated, words, PARAMETER_FLAGS, place);
        if !stated.is(Storage::PLAIN | Storage::IN) {
            self.forbid(stated, Words::empty(), Flags::NONUNIFORM, "this kind of variable");
        }
        if stated.instruction.is_some() {
            self.report(stated.token, problems::misplaced_qualifier("spirv_instruction", place));
        }
        let site = match (is_global, is_builtin) {
            (false, _) => Site::empty(),
            (true, false) => Site::VARIABLE,
            (true, true) => Site::VARIABLE | Site::BUILTIN,
        };
        self.check_layouts(stated, site, stated.storage);
    }

    /// The type with the sizes that the initializer gives it, and the initial value.
    fn initialized(
        &mut self,
        declarator: &Declarator,
        ty: Type,
        may_lack_size: bool,
    ) -> (Type, Option<ExprId>) {
        let Some(initializer) = declarator.initializer else {
            return (self.check_sizes(ty, declarator.name, may_lack_size), None);
        };
        let value = self.initializer(initializer, ty);
        let is_sized_by_value = matches!(ty, Type::Array(_)) && self.types.contains_unsized(ty);
        (if is_sized_by_value { self[value].ty } else { ty }, Some(value))
    }

    /// Checks that a variable in ordinary memory can have this type.
    fn check_plain_type(&mut self, stated: &Stated, ty: Type, has_value: bool, token: TokenIndex) {
        self.require_arithmetic(ty, token);
        if ty.scalar().is_some_and(|scalar| scalar.bits() >= 8) {
            return;
        }
        let is_private = stated.is(Storage::PLAIN);
        let is_cooperative = |ty| {
            self.types
                .as_generic(ty)
                .is_some_and(|of| of.is_matrix() || of.kind == GenericKind::CooperativeVector)
        };
        let shown = self.types.display(ty);
        let problem = if self.types.contains(ty, &|ty| self.types.is_opaque(ty) && !is_stateful(ty))
        {
            problems::opaque_outside_uniform(shown)
        } else if !is_private && self.types.contains(ty, &is_stateful)
            || !stated.is(Storage::PLAIN | Storage::CONST)
                && self.types.contains(ty, &is_cooperative)
        {
            problems::misplaced_type(
                shown,
                format_args!("declared `{}`", storage_row(stated.storage).name),
            )
        } else if self.types.as_struct(self.types.innermost(ty)).is_some()
            && self.types.contains(ty, &is_hit_object)
        {
            problems::misplaced_type(shown, "a variable, since it has a hit object as a member")
        } else if !stated.is(Storage::PLAIN | Storage::CONST)
            && self.types.contains(ty, &is_below_byte)
        {
            problems::misplaced_type(
                shown,
                "in memory that is shared: its floats are narrower than a byte",
            )
        } else if has_value && self.types.contains(ty, &is_stateful) {
            problems::unwanted_initializer(format_args!("`{shown}`"))
        } else if self.types.contains(ty, &|ty| self.is_buffer_type(ty)) {
            problems::misplaced_type(shown, "used outside a heap")
        } else {
            return;
        };
        self.report(token, problem);
    }

    fn local(&mut self, stated: &Stated, name: Name, ty: Type, value: Option<ExprId>) {
        self.check_plain_type(stated, ty, value.is_some(), name.token);
        if let (Type::Array(_), None) = (ty, value)
            && let Some(Binding::Local(earlier)) = { self.scopes.innermost(name.symbol).next() }
            && self.gives_size(self.out.body.locals[earlier].ty, ty)
        {
            self.out.body.locals[earlier].ty = ty;
            return;
        }
        let mut qualifiers = stated.qualifiers.clone();
        if stated.is(Storage::CONST) {
            qualifiers.flags |= Flags::CONST;
        }
        if !matches!(self.types.innermost(ty), Type::Reference(_)) {
            qualifiers.flags -= Flags::MEMORY;
        }
        let Name { symbol, token } = name;
        let local = self.out.body.locals.push(Local { name: symbol, ty, qualifiers, token });
        self.declare(name, Binding::Local(local));
        self.add_statement(StmtKind::Declare(local, value), token);
    }

    /// Whether a later declaration is the earlier one's unsized array again.
    pub(super) fn gives_size(&self, earlier: Type, later: Type) -> bool {
        let element = |ty| self.types.as_array(ty).map(|array| array.element);
        self.is_unsized_array(earlier) && element(earlier) == element(later)
    }

    fn constant(&mut self, stated: &Stated, declarator: &Declarator, ty: Type) {
        let (name, text) = (declarator.name, self.text(declarator.name.symbol));
        let (ty, value) = self.initialized(declarator, ty, true);
        let Some(value) = value else {
            self.report(name.token, problems::missing_initializer(text));
            return self.declare(name, Binding::Error);
        };
        let binding = match self.constant_of(value) {
            Some(constant) => {
                self.check_plain_type(stated, ty, true, name.token);
                let constant = self.named_constant(stated, name, constant);
                Binding::Constant(constant, stated.qualifiers.precision)
            }
            None if self[value].ty.is_error() => Binding::Error,
            None if self.scopes.is_global() => {
                self.report(name.token, problems::initializer_not_constant(text));
                Binding::Error
            }
            None => {
                let gate = Gate::desktop(420).or(&[ARB_shading_language_420pack]);
                self.require(
                    gate,
                    Subject::Phrase("a `const` whose value is not constant"),
                    name.token,
                );
                return self.local(stated, name, ty, Some(value));
            }
        };
        self.declare(name, binding);
    }

    /// What specialization can change keeps its name in the module; the rest is folded away.
    fn named_constant(&mut self, stated: &Stated, name: Name, constant: Constant) -> Constant {
        let data = &self.types.constants[constant];
        let (mut value, mut qualifiers) = (constant, stated.qualifiers.clone());
        qualifiers.precision = Precision::None;
        match (stated.special(Special::ConstantId), self.types.components(constant)) {
            (Some(_), _) if !data.ty.is_scalar() => {
                self.report(name.token, problems::specialization_type(self.types.display(data.ty)))
            }
            (Some(_), None) => {
                self.report(name.token, problems::derived_specialization(self.text(name.symbol)))
            }
            (Some(id), Some(bits)) => {
                qualifiers.set(DecorationKind::SpecId, &[id]);
                value = self.types.constant(data.ty, Value::Specializable(bits[0]));
            }
            (None, _) if matches!(data.value, Value::Computed(..)) => {}
            // Another name for a specialization constant is the same constant to all code.
            (None, None) if matches!(data.value, Value::Named(_)) => {
                let alias = NamedConstant { name: Some(name.symbol), qualifiers, value };
                let alias = self.types.constant(data.ty, Value::Named(Box::new(alias)));
                self.out.summary.constants.push((alias, name.token));
                return constant;
            }
            (None, _) => return constant,
        }
        let named = NamedConstant { name: Some(name.symbol), qualifiers, value };
        let named = self.types.constant(data.ty, Value::Named(Box::new(named)));
        if self.scopes.is_global() {
            self.out.summary.constants.push((named, name.token));
        }
        named
    }

    fn global(&mut self, stated: &Stated, declarator: &Declarator, ty: Type) {
        let name = declarator.name;
        let ty = self.with_views(stated.words, ty, self.is_arrayed(stated), name);
        let may_lack_size =
            !self.is_es() || self.is_arrayed(stated) || self.types.contains_opaque(ty);
        let (ty, value) = self.initialized(declarator, ty, may_lack_size);
        if self.is_unsized_array(ty) && self.is_sized_by_stage(name) {
            return self.report(name.token, problems::redeclared(self.text(name.symbol)));
        }
        let mut variable = self.new_variable(stated, name, ty);
        self.check_memory_qualifiers(stated, ty);
        match stated.storage {
            _ if ty.is_error() => return self.declare(name, Binding::Error),
            Storage::IN | Storage::OUT => self.interface_variable(stated, &mut variable, name),
            Storage::UNIFORM if self.is_gathered(ty) => return self.gather(stated, declarator, ty),
            Storage::UNIFORM | Storage::TILE_IMAGE => {
                self.uniform_variable(stated, &mut variable, name)
            }
            Storage::BUFFER => self.report(name.token, problems::needs_block("buffer")),
            Storage::SPIRV => {}
            _ => self.check_plain_type(stated, ty, value.is_some(), name.token),
        }
        self.check_colour(&variable, name);
        let assigned =
            value.and_then(|value| self.global_initializer(stated, &mut variable, value, name));
        if self.is_unread_output(&variable) {
            variable.storage = StorageClass::Private;
            variable.qualifiers.decorations.clear();
        }
        let id = self.declare_global(variable, name);
        if let Some(value) = assigned {
            let target = self.use_variable(id, name.token);
            self.assign_initial(target, value, name.token);
        }
    }

    /// Whether the name is that of an array of vertices or primitives that has its size already.
    fn is_sized_by_stage(&self, name: Name) -> bool {
        let Some(Binding::Variable(id)) = self.scopes.get(name.symbol) else { return false };
        let earlier = &self.declarations.variables[id];
        earlier.sized_by.is_some() && !self.is_unsized_array(earlier.ty)
    }

    /// Whether neither the next stage nor transform feedback takes it, by the options.
    fn is_unread_output(&self, variable: &Variable) -> bool {
        let unread = &self.context.options.unread_outputs;
        variable.storage == StorageClass::Output
            && unread.iter().any(|output| output == self.text(variable.name))
            && !variable.qualifiers.has(DecorationKind::Offset)
    }

    /// A global with all that follows from its qualifiers alone.
    pub(super) fn new_variable(&mut self, stated: &Stated, name: Name, ty: Type) -> Variable {
        let row = storage_row(stated.storage);
        self.require_stages(row.stages, Subject::Word(row.name), stated.token);
        let mut qualifiers = stated.decorated();
        match row.class {
            StorageClass::HitObjectAttributeNV => {
                qualifiers.needs.push(Capability::ShaderInvocationReorderNV.into())
            }
            StorageClass::HitObjectAttributeEXT => {
                qualifiers.needs.push(Capability::ShaderInvocationReorderEXT.into())
            }
            _ => {}
        }
        let storage = stated.class.unwrap_or(row.class);
        Variable {
            key: name.symbol,
            name: name.symbol,
            ty,
            storage,
            qualifiers,
            initializer: None,
            sized_by: None,
        }
    }

    pub(super) fn check_memory_qualifiers(&mut self, stated: &Stated, ty: Type) {
        let allowed = match self.types.innermost(ty) {
            Type::Image(image) if image.kind != ImageKind::Storage => {
                Flags::NONPRIVATE | Flags::NONTEMPORAL
            }
            Type::Error | Type::Image(_) | Type::Reference(_) | Type::Generic(_) => Flags::MEMORY,
            _ if stated.is(Storage::RESOURCE | Storage::SPIRV) => Flags::MEMORY,

            _ => Flags::empty(),
        };
        self.forbid(
            stated,
            Words::empty(),
            Flags::MEMORY - allowed,
            "anything but an image or a buffer",
        );
    }

    /// Gives the value back if the entry point must assign it.
    fn global_initializer(
        &mut self,
        stated: &Stated,
        variable: &mut Variable,
        value: ExprId,
        name: Name,
    ) -> Option<ExprId> {
        let constant = self.constant_of(value);
        let is_null =
            constant.is_some_and(|constant| self.types.constants[constant].value == Value::Null);
        match stated.storage {
            _ if self[value].ty.is_error() => {}
            Storage::PLAIN | Storage::SHARED if is_null => variable.initializer = constant,
            Storage::PLAIN => {
                if constant.is_none() {
                    let gate = Gate::desktop(0).or(&[EXT_shader_non_constant_global_initializers]);
                    self.require(
                        gate,
                        Subject::Phrase("a global whose value is not constant"),
                        name.token,
                    );
                }
                return Some(value);
            }
            Storage::SHARED => self.report(name.token, problems::shared_initializer()),
            Storage::UNIFORM if !self.is_es() => {
                variable.initializer =
                    constant.filter(|&constant| !self.types.is_specialized(constant));
                if variable.initializer.is_none() {
                    self.report(
                        name.token,
                        problems::initializer_not_constant(self.text(name.symbol)),
                    );
                }
            }
            storage => {
                let what = format_args!("a variable declared `{}`", storage_row(storage).name);
                self.report(name.token, problems::unwanted_initializer(what));
            }
        }
        None
    }

    /// Binds a global, which may be an earlier unsized array that now has its size.
    pub(super) fn declare_global(&mut self, mut variable: Variable, name: Name) -> Id<Variable> {
        let earlier = match self.scopes.get(name.symbol) {
            Some(Binding::Variable(earlier)) => Some(&self.declarations.variables[earlier]),
            _ => None,
        };
        let earlier = earlier.filter(|earlier| {
            let is_repeated = earlier.ty == variable.ty && earlier.sized_by.is_some();
            earlier.storage == variable.storage
                && (is_repeated || self.gives_size(earlier.ty, variable.ty))
        });
        if let Some(earlier) = earlier.filter(|_| variable.qualifiers.decorations.is_empty()) {
            variable.qualifiers = Qualifiers::clone(&earlier.qualifiers);
        }
        let id = self.add_variable(variable, name.token);
        match earlier {
            Some(_) => self.bind(name.symbol, Binding::Variable(id)),
            None => self.declare(name, Binding::Variable(id)),
        }
        self.announce(id);
        id
    }

    /// Makes a variable known to those who need it without naming it.
    pub(super) fn announce(&mut self, id: Id<Variable>) {
        use StorageClass::*;
        let variable = &self.declarations.variables[id];
        match variable.storage {
            storage if is_payload(storage) || storage == TaskPayloadWorkgroupEXT => {
                self.bind(self.symbol(PAYLOADS), Binding::Variable(id))
            }
            _ if variable.sized_by.is_some() && self.is_unsized_array(variable.ty) => {
                let variables = &self.declarations.variables;
                let waiting = &mut self.modes_mut().unsized_arrays;
                waiting.retain(|&earlier| variables[earlier].key != variable.key);
                waiting.push(id);
            }
            _ => {}
        }
    }
}
