//! The members of a block: their types, qualifiers, locations and offsets.

use super::block::is_memory_layout;
use super::problems;
use super::qualifiers::{Stated, Words};
use super::variable::{PARAMETER_FLAGS, is_below_byte};
use crate::base::TokenIndex;
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::glsl::layouts::{Effect, Site, Special, Storage};
use crate::parse::glsl::syntax::{self as s, BlockMember, Declarator, Name};
use crate::spirv::DecorationKind;
use crate::types::layout::Rules;
use crate::types::{Flags, GenericKind, Member, Qualifiers, Struct, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use rustc_hash::FxHashSet;

/// The members of a block, with what was stated for each.
#[derive(Default)]
pub(super) struct Members {
    pub members: Vec<Member>,
    /// One for each line of members.
    lines: Vec<Stated>,
    /// Each member's line and token.
    places: Vec<(usize, TokenIndex)>,
}

impl Members {
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&mut Member, &Stated, TokenIndex)> {
        let lines = &self.lines;
        self.members
            .iter_mut()
            .zip(&self.places)
            .map(|(member, &(line, token))| (member, &lines[line], token))
    }

    pub fn name(&self, index: usize) -> Name {
        Name { symbol: self.members[index].name, token: self.places[index].1 }
    }
}

impl Checker<'_> {
    pub(super) fn members(
        &mut self,
        outer: &Stated,
        block: &s::Block,
        rules: Option<Rules>,
    ) -> Members {
        let (mut members, mut names) = (Members::default(), FxHashSet::default());
        members.members.reserve_exact(block.members.len());
        members.lines.reserve_exact(block.members.len());
        for (line, member) in block.members.iter().enumerate() {
            let (stated, base, declarators) = match member {
                BlockMember::Variables(variables) => {
                    let mut stated =
                        self.stated(&variables.qualifiers, self.syntax.types[variables.ty].token);
                    let base = self.known_type(variables.ty);
                    if !variables.qualifiers.is_empty() {
                        self.check_member_qualifiers(outer, &mut stated, base, rules.is_some());
                    }
                    (stated, base, &variables.declarators[..])
                }
                BlockMember::Block(inner) => (
                    self.stated(&[], inner.name.token),
                    self.inner_block(outer, inner),
                    inner.instance.as_slice(),
                ),
            };
            for (at, declarator) in declarators.iter().enumerate() {
                let is_last = line + 1 == block.members.len() && at + 1 == declarators.len();
                let ty = self.member_type(outer, &stated, base, declarator, is_last);
                let qualifiers =
                    self.member_qualifiers(outer, &stated, base, declarator.name, rules);
                members.members.push(Member {
                    offset: stated.special(Special::Offset),
                    align: stated.special(Special::Align).or(outer.special(Special::Align)),
                    ..self.new_member(&mut names, declarator, ty, qualifiers)
                });
                members.places.push((line, declarator.name.token));
            }
            members.lines.push(stated);
        }
        members
    }

    fn check_member_qualifiers(
        &mut self,
        outer: &Stated,
        stated: &mut Stated,
        ty: Type,
        has_layout: bool,
    ) {
        let repeatable = if outer.is(Storage::HEAP) { Storage::RESOURCE } else { outer.storage };
        self.allow_storage(stated, Storage::PLAIN | repeatable, "a member of this block");
        stated.storage = outer.storage;
        self.check_layouts(stated, Site::MEMBER, outer.storage);
        let words = if outer.is(Storage::IO) { Words::empty() } else { Words::all() };
        self.forbid(stated, words, PARAMETER_FLAGS | Flags::NONUNIFORM, "a member of this block");
        if outer.is(Storage::IO) {
            self.check_words(stated, outer.is(Storage::OUT));
        }
        if !outer.is(Storage::HEAP) {
            self.check_memory_qualifiers(stated, ty);
        }
        self.forbid_layouts(stated, "a member of this block", |effect| match effect {
            Effect::Decorate(DecorationKind::Location) => !outer.is(Storage::IO),
            Effect::Format(..) => !outer.is(Storage::HEAP),
            _ => !has_layout && is_memory_layout(effect),
        });
    }

    fn member_type(
        &mut self,
        outer: &Stated,
        stated: &Stated,
        base: Type,
        declarator: &Declarator,
        is_last: bool,
    ) -> Type {
        let (name, words) = (declarator.name, outer.words | stated.words);
        let ty = self.declared_type(base, declarator);
        let ty = self.with_views(words, ty, false, name);
        let is_builtin = self.text(name.symbol).starts_with("gl_") && outer.is(Storage::IO);
        if is_builtin {
            return ty;
        }
        // Link sizes an array by its indices only in a variable, and a buffer may end in an open one.
        let is_type = outer.has(Special::BufferReference) || outer.has(Special::BufferType);
        let may_lack_size = match is_last && outer.is(Storage::RESOURCE | Storage::HEAP) {
            true => !outer.has(Special::ShaderRecord),
            false => !self.is_es() && !is_type && !outer.is(Storage::HEAP),
        };
        let ty = self.check_sizes(ty, name, may_lack_size);
        if outer.is(Storage::IO) && !words.contains(Words::TASK) {
            self.check_interface_type(
                outer,
                if self.is_es() { self.types.innermost(ty) } else { ty },
                name,
            );
        } else if outer.is(Storage::HEAP) {
            self.check_heap_member(outer, stated, ty, name);
        } else if self.types.contains(ty, &|part| !self.fits_in_memory(part)) {
            self.report(
                name.token,
                problems::misplaced_type(self.types.display(ty), "a member of a block"),
            );
        }
        ty
    }

    pub(super) fn fits_in_memory(&self, ty: Type) -> bool {
        match ty {
            Type::Generic(id) => {
                matches!(self.types.generics[id].kind, GenericKind::LongVector | GenericKind::Spirv)
            }
            _ => !self.types.is_opaque(ty) && !self.is_buffer_type(ty) && !is_below_byte(ty),
        }
    }

    fn member_qualifiers(
        &mut self,
        outer: &Stated,
        stated: &Stated,
        ty: Type,
        name: Name,
        rules: Option<Rules>,
    ) -> Qualifiers {
        let mut qualifiers = stated.decorated();
        qualifiers.flags |= outer.flags() & (Flags::MEMORY | Flags::PRECISE);
        if !(outer.is(Storage::IO) && self.text(name.symbol).starts_with("gl_")) {
            qualifiers.precision = self.precision(ty, qualifiers.precision, stated.token);
        }
        if rules.is_some_and(|rules| stated.row_major().unwrap_or(rules.row_major)) {
            qualifiers.flags |= Flags::ROW_MAJOR;
        }
        if let Some(size) = stated.special(Special::DescriptorSize) {
            qualifiers.set(DecorationKind::ArrayStrideIdEXT, &[size]);
        }
        if outer.is(Storage::IO) {
            let mut words = stated.words | outer.words.difference(Words::PER_VERTEX);
            // glslang lets this pass in a block, and there is only one thing that it can mean.
            if self.lacks_flat(outer, stated.words | outer.words, ty) {
                self.report(name.token, problems::made_flat(self.text(name.symbol)));
                words = words.difference(Words::INTERPOLATION) | Words::FLAT;
            }
            self.add_words(words, &mut qualifiers);
        }
        qualifiers
    }

    /// Once one member has a location all have, and the block has none.
    pub(super) fn locate_members(
        &mut self,
        outer: &Stated,
        block: &s::Block,
        members: &mut Members,
        qualifiers: &mut Qualifiers,
    ) {
        let location = |stated: &Stated| stated.decoration(DecorationKind::Location);
        for (member, stated, token) in members.iter_mut() {
            self.check_location(stated, member.ty, token);
        }
        let Some(first) = members.lines.iter().find(|line| location(line).is_some()) else {
            return;
        };
        let gate = Gate::since(440, 0).or(&[ARB_enhanced_layouts]);
        self.require(gate, Subject::Phrase("the location of a member"), first.token);
        let dimensions = block.instance.as_ref().map_or(0, |instance| instance.dimensions.len());
        if dimensions > usize::from(self.is_arrayed(outer)) {
            self.report(first.token, problems::array_member_locations());
        }
        if location(outer).is_none() && members.lines.iter().any(|line| location(line).is_none()) {
            return self.report(outer.token, problems::partial_locations());
        }
        let mut next = location(outer).unwrap_or(0);
        for (member, stated, _) in members.iter_mut() {
            next = location(stated).unwrap_or(next);
            member.qualifiers.set(DecorationKind::Location, &[next]);
            next = next.saturating_add(self.types.locations(member.ty));
        }
        qualifiers
            .decorations
            .retain(|decoration| decoration.kind != DecorationKind::Location as u32);
    }

    pub(super) fn check_offsets(&mut self, rules: Rules, of: &Struct, names: &[Name]) {
        let may_be_huge = |member: &Member| matches!(member.ty, Type::Array(_) | Type::Struct(_));
        if !of.members.iter().any(|member| member.offset.is_some() || may_be_huge(member)) {
            return;
        }
        let (mut placed, mut highest) =
            (Vec::<std::ops::Range<u32>>::with_capacity(names.len()), 0);
        for ((member, name), offset) in
            of.members.iter().zip(names).zip(rules.offsets(self.types, of))
        {
            let (extent, text) =
                (rules.within(member).extent(self.types, member.ty), self.text(name.symbol));
            let end = offset.saturating_add(extent.size);
            // Only Vulkan lets a member lie before an earlier one.
            let overlaps = offset < highest
                && (!self.is_vulkan()
                    || placed.iter().any(|other| other.start < end && offset < other.end));
            match member.offset {
                _ if member.ty.is_error() => continue,
                _ if offset == u32::MAX => {
                    return self.report(name.token, problems::block_too_large(self.text(of.name)));
                }
                Some(stated) if !stated.is_multiple_of(extent.alignment) => self.report(
                    name.token,
                    problems::misaligned_offset(text, stated, extent.alignment),
                ),
                _ if overlaps => {
                    self.report(name.token, problems::overlapping_offset(text, offset))
                }
                _ => {}
            }
            placed.push(offset..end);
            highest = highest.max(end);
        }
    }
}
