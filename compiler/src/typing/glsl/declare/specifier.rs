//! Type specifiers: names, arrays and structs.

use super::problems;
use super::qualifiers::Words;
use crate::base::{Symbol, TokenIndex};
use crate::glsl::Gate;
use crate::glsl::layouts::{Site, Storage};
use crate::parse::glsl::syntax::{self as s, BaseType, Declarator, Dimensions, Name};
use crate::tree::Binding;
use crate::types::{Flags, Length, Member, Qualifiers, Struct, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use rustc_hash::FxHashSet;

/// SPIR-V's limit on the nesting of structs, which also bounds every recursion over a type.
const MAX_DEPTH: usize = 255;
/// SPIR-V's limit on the members of one struct.
const MAX_MEMBERS: usize = 16383;
/// The members of a struct and of all structs in it. It bounds the time of every walk over a type.
const MAX_NESTED_MEMBERS: usize = 1 << 16;

impl Checker<'_> {
    pub(in crate::typing::glsl) fn specified_type(&mut self, id: s::TypeId) -> Type {
        let s::TypeSpecifier { base, dimensions, token } = &self.syntax.types[id];
        let token = *token;
        let base = match base {
            BaseType::Error => Type::Error,
            BaseType::Builtin(ty, gate) => {
                self.require(**gate, Subject::Type(*ty), token);
                *ty
            }
            BaseType::Named(name) => self.named_type(*name, token),
            BaseType::Struct { name, members } => self.struct_type(*name, members, token),
            BaseType::Generic { kind, family, gate, arguments } => {
                let ty = self.generic_type(*kind, *family, arguments, token);
                if !ty.is_error() {
                    self.require(**gate, Subject::Type(ty), token);
                }
                ty
            }
            BaseType::Spirv(arguments) => self.spirv_type(arguments, token),
        };
        self.with_dimensions(base, dimensions)
    }

    /// A type in a place where a struct may be named but not defined.
    pub(super) fn known_type(&mut self, id: s::TypeId) -> Type {
        let specifier = &self.syntax.types[id];
        if matches!(specifier.base, BaseType::Struct { .. }) {
            self.report(specifier.token, problems::nested_struct());
        }
        self.specified_type(id)
    }

    pub(super) fn named_type(&mut self, name: Symbol, token: TokenIndex) -> Type {
        match self.scopes.get(name).or_else(|| self.builtin_variable(name, token)) {
            Some(Binding::Type(ty)) => return ty,
            Some(Binding::Reference(_)) => return Type::Reference(name),
            Some(Binding::Error) => {}
            Some(_) => self.report(token, problems::unknown_type(self.text(name))),
            None => _ = self.undeclared(name, token),
        }
        Type::Error
    }

    #[inline]
    pub(super) fn with_dimensions(&mut self, element: Type, dimensions: &Dimensions) -> Type {
        if dimensions.is_empty() { element } else { self.array_type(element, dimensions) }
    }

    fn array_type(&mut self, mut ty: Type, dimensions: &Dimensions) -> Type {
        let token = dimensions[0].0;
        if ty == Type::Void {
            self.report(token, problems::void_array());
            return Type::Error;
        }
        if dimensions.len() > 1 || matches!(ty, Type::Array(_)) {
            self.require(Gate::since(430, 310), Subject::Phrase("an array of arrays"), token);
        }
        if dimensions.len() > MAX_DEPTH {
            self.report(token, problems::too_many("dimensions", MAX_DEPTH));
            return Type::Error;
        }
        for &(_, size) in dimensions.iter().rev() {
            ty = match size.map_or(Some(Length::Unsized), |size| self.array_length(size)) {
                Some(length) => self.types.array(ty, length),
                None => Type::Error,
            };
        }
        ty
    }

    /// The type of one declared name, which cannot be `void`.
    #[inline]
    pub(super) fn declared_type(&mut self, base: Type, declarator: &Declarator) -> Type {
        if base == Type::Void {
            let name = declarator.name;
            self.report(name.token, problems::void_variable(self.text(name.symbol)));
            return Type::Error;
        }
        self.with_dimensions(base, &declarator.dimensions)
    }

    pub(super) fn is_unsized_array(&self, ty: Type) -> bool {
        self.types.as_array(ty).is_some_and(|array| array.length == Length::Unsized)
    }

    /// The lengths of an array's dimensions, outermost first.
    pub(super) fn lengths(&self, ty: Type) -> impl Iterator<Item = Length> {
        let types = self.types;
        std::iter::successors(types.as_array(ty), move |array| types.as_array(array.element))
            .map(|array| array.length)
    }

    /// Gives [`Type::Error`] if a dimension lacks a size that nothing will give it.
    pub(super) fn check_sizes(&mut self, ty: Type, name: Name, outer_may_lack: bool) -> Type {
        let problem = if self.lengths(ty).skip(1).any(|length| length == Length::Unsized) {
            problems::inner_array_size(self.text(name.symbol))
        } else if !outer_may_lack && self.is_unsized_array(ty) {
            problems::missing_array_size(self.text(name.symbol))
        } else {
            return ty;
        };
        self.report(name.token, problem);
        Type::Error
    }

    fn struct_type(
        &mut self,
        name: Option<Name>,
        lines: &[s::Variables],
        token: TokenIndex,
    ) -> Type {
        let (mut members, mut names) = (Vec::with_capacity(lines.len()), FxHashSet::default());
        for line in lines {
            let mut stated = self.stated(&line.qualifiers, self.syntax.types[line.ty].token);
            let place = "a member of a struct";
            self.allow_storage(&stated, Storage::PLAIN, place);
            self.forbid(&stated, Words::all(), !(Flags::PRECISE | Flags::NONUNIFORM), place);
            let base = self.known_type(line.ty);
            // An image in a struct can only be in a heap, where nothing else can give its format.
            let is_image = matches!(self.types.innermost(base), Type::Image(_));
            let site = if is_image { Site::MEMBER } else { Site::empty() };
            self.check_layouts(&mut stated, site, Storage::RESOURCE_HEAP);
            let precision = self.precision(base, stated.qualifiers.precision, stated.token);
            for declarator in &line.declarators {
                let ty = self.declared_type(base, declarator);
                let ty = self.check_sizes(ty, declarator.name, false);
                let qualifiers = Qualifiers { precision, ..stated.decorated() };
                members.push(self.new_member(&mut names, declarator, ty, qualifiers));
            }
        }
        let mut ty = Type::Error;
        if self.count_members(&members, 1, 0).is_none() {
            self.report(token, problems::struct_too_large(MAX_DEPTH, MAX_NESTED_MEMBERS));
        } else {
            let name = name.map_or_else(|| self.symbol(""), |name| name.symbol);
            let members = members.into();
            ty = Type::Struct(self.types.structs.intern(Struct { name, members, block: None }));
        }
        if let Some(name) = name {
            self.declare(name, Binding::Type(ty));
        }
        ty
    }

    /// Adds the members at every depth to `count`. None once a limit is passed.
    fn count_members(&self, members: &[Member], depth: usize, count: usize) -> Option<usize> {
        let count = Some(count + members.len())
            .filter(|&count| count <= MAX_NESTED_MEMBERS && depth <= MAX_DEPTH)?;
        let mut inner = members
            .iter()
            .filter_map(|member| self.types.as_struct(self.types.innermost(member.ty)));
        inner.try_fold(count, |count, of| self.count_members(&of.members, depth + 1, count))
    }

    /// A member of a struct or a block, whose earlier members have the `names`.
    pub(super) fn new_member(
        &mut self,
        names: &mut FxHashSet<Symbol>,
        declarator: &Declarator,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> Member {
        let Name { symbol: name, token } = declarator.name;
        if !names.insert(name) {
            self.report(token, problems::duplicate_member(self.text(name)));
        } else if names.len() == MAX_MEMBERS + 1 {
            self.report(token, problems::too_many("members", MAX_MEMBERS));
        }
        if declarator.initializer.is_some() {
            self.report(token, problems::member_initializer(self.text(name)));
        }
        Member { name, ty, qualifiers, offset: None, align: None }
    }
}
