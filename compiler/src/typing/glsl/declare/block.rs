//! Interface blocks, and the blocks that declare a type: references and buffers in heaps.

use super::problems;
use super::qualifiers::{Stated, Words, storage_row};
use super::variable::{PARAMETER_FLAGS, is_below_byte};
use crate::base::{Id, Symbol, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::glsl::layouts::{Effect, Site, Special, Storage};
use crate::parse::glsl::syntax::{self as s, BlockMember, Declarator, Name};
use crate::spirv::{Capability, DecorationKind, StorageClass};
use crate::tree::{Binding, Referent, Variable};
use crate::types::layout::{Packing, Rules};
use crate::types::{Block, Flags, GenericKind, Member, Qualifiers, Struct, Type};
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

    fn name(&self, index: usize) -> Name {
        Name { symbol: self.members[index].name, token: self.places[index].1 }
    }
}

fn is_memory_layout(effect: Effect) -> bool {
    matches!(
        effect,
        Effect::Packing(_)
            | Effect::RowMajor(_)
            | Effect::Special(Special::Offset | Special::Align)
    )
}

impl Checker<'_> {
    pub(super) fn block(&mut self, block: &s::Block) {
        let mut stated = self.stated(&block.qualifiers, block.name.token);
        self.change_backing(&mut stated, block.name);
        if !self.check_block(&mut stated) {
            return self.bind_broken_block(block);
        }
        if self.text(block.name.symbol).starts_with("gl_") && stated.is(Storage::IO) {
            return self.redeclare_block(&stated, block);
        }
        if stated.has(Special::BufferReference) {
            self.declare_reference(block.name, true);
        }
        let mut qualifiers = stated.decorated();
        let (mut of, names) = self.block_struct(&stated, block, block.name.symbol, &mut qualifiers);
        if stated.has(Special::BufferType) {
            return self.define_buffer_type(&stated, block, of);
        } else if stated.has(Special::BufferReference) {
            self.define_reference(&stated, block.name, of);
            if block.instance.is_none() {
                return;
            }
            // An instance is an ordinary buffer with the same members.
            stated
                .layouts
                .retain(|given| given.row.effect != Effect::Special(Special::BufferReference));
            let mut own = self.types.structs[of].clone();
            own.block.iter_mut().for_each(|kind| kind.storage = self.block_class(&stated));
            of = self.types.structs.intern(own);
        } else {
            self.declare_block_name(block.name, self.block_class(&stated));
        }
        self.block_instance(&stated, block, Type::Struct(of), qualifiers, names);
    }

    fn block_instance(
        &mut self,
        stated: &Stated,
        block: &s::Block,
        ty: Type,
        mut qualifiers: Qualifiers,
        names: Vec<Name>,
    ) {
        let storage = self.block_class(stated);
        let symbol = block.instance.as_ref().map_or(block.name, |instance| instance.name).symbol;
        let name = Name { symbol, ..block.name };
        let ty =
            block.instance.as_ref().map_or(ty, |instance| self.instance_type(stated, ty, instance));
        let mut variable = self.new_variable(stated, name, ty);
        qualifiers.needs.append(&mut variable.qualifiers.needs);
        (variable.storage, variable.qualifiers) = (storage, qualifiers);
        self.block_variable(stated, &mut variable, name);
        if block.instance.is_some() {
            self.declare_global(variable, name);
            return;
        }
        // No other global can have the name of its first member.
        (variable.key, variable.name) =
            (names.first().map_or(name.symbol, |first| first.symbol), self.symbol(""));
        let id = self.add_variable(variable, name.token);
        (0..).zip(names).for_each(|(index, name)| self.declare(name, Binding::Member(id, index)));
        self.announce(id);
    }

    /// Whether there is enough sense in the qualifiers to go on.
    fn check_block(&mut self, stated: &mut Stated) -> bool {
        let not_of_blocks =
            Storage::CONST | Storage::INOUT | Storage::TILE_IMAGE | Storage::TASK_PAYLOAD;
        if !self.scopes.is_global() {
            self.report(stated.token, problems::only_global("a block"));
            return false;
        } else if stated.is(Storage::PLAIN) {
            self.report(stated.token, problems::missing_storage("a block"));
            return false;
        } else if !self.allow_storage(stated, !not_of_blocks, "a block") {
            return false;
        }
        self.check_layouts(stated, Site::BLOCK, stated.storage);
        let words = if stated.is(Storage::IO) { Words::empty() } else { Words::all() };
        self.forbid(stated, words, PARAMETER_FLAGS | Flags::NONUNIFORM, "this block");
        self.check_memory_qualifiers(stated, Type::Void);
        self.forbid_precision(stated, "a block");
        match stated.storage {
            Storage::IN | Storage::OUT => self.check_interface_block(stated),
            Storage::SHARED => {
                let gate = Gate::extension(&[EXT_shared_memory_block]).with_spirv(4);
                self.require(gate, Subject::Phrase("a `shared` block"), stated.token);
            }
            Storage::UNIFORM | Storage::BUFFER => self.check_resource_block(stated),
            _ => {}
        }
        true
    }

    fn check_resource_block(&mut self, stated: &Stated) {
        for (which, place) in [
            (Special::PushConstant, "a `push_constant` block"),
            (Special::ShaderRecord, "a shader record"),
        ] {
            if stated.has(which) {
                self.forbid_binding(stated, place);
            }
        }
        self.forbid_layouts(stated, "this block", |effect| match effect {
            Effect::Decorate(DecorationKind::Location) => true,
            Effect::Decorate(DecorationKind::BankNV | DecorationKind::MemberOffsetNV) => {
                !stated.has(Special::PushConstant)
            }
            Effect::Special(Special::DescriptorHeap) => stated.has(Special::PushConstant),
            _ => false,
        });
    }

    /// Using the names of a block that makes no sense is no further error.
    pub(super) fn bind_broken_block(&mut self, block: &s::Block) {
        let members = block.members.iter().flat_map(|member| match member {
            BlockMember::Variables(line) if block.instance.is_none() => &line.declarators[..],
            _ => &[],
        });
        block
            .instance
            .iter()
            .chain(members)
            .for_each(|declarator| self.bind(declarator.name.symbol, Binding::Error));
    }

    fn block_class(&self, stated: &Stated) -> StorageClass {
        let special = stated.find(|given| match given.row.effect {
            Effect::Special(Special::PushConstant) => Some(StorageClass::PushConstant),
            Effect::Special(Special::ShaderRecord) => Some(StorageClass::ShaderRecordBufferKHR),
            Effect::Special(Special::BufferReference) => Some(StorageClass::PhysicalStorageBuffer),
            _ => None,
        });
        special.or(stated.class).unwrap_or(storage_row(stated.storage).class)
    }

    /// None for a block whose memory has no layout.
    fn memory_rules(&mut self, stated: &Stated) -> Option<Rules> {
        let default = match stated.storage {
            _ if stated.has(Special::PushConstant) || stated.words.contains(Words::TASK) => {
                Rules::new(Packing::Std430)
            }
            Storage::UNIFORM | Storage::BUFFER | Storage::SHARED => {
                self.defaults().rules(stated.storage)
            }
            Storage::RESOURCE_HEAP | Storage::SAMPLER_HEAP => Rules::new(Packing::Scalar),
            _ => {
                self.forbid_layouts(stated, "a block that is not in a buffer", is_memory_layout);
                return None;
            }
        };
        let rules = stated.rules(default);
        if rules.packing == Packing::Std430 && self.block_class(stated) == StorageClass::Uniform {
            let gate = Gate::extension(&[EXT_scalar_block_layout]);
            self.require(gate, Subject::Phrase("`std430` on a uniform block"), stated.token);
        }
        let is_relaxed = self.context.options.hlsl_offsets;
        Some(if is_relaxed { Rules { packing: rules.packing.relaxed(), ..rules } } else { rules })
    }

    /// The type of a block and the names of its members. `qualifiers` are those of its variable.
    fn block_struct(
        &mut self,
        stated: &Stated,
        block: &s::Block,
        name: Symbol,
        qualifiers: &mut Qualifiers,
    ) -> (Id<Struct>, Vec<Name>) {
        let rules = self.memory_rules(stated);
        let mut members = self.members(stated, block, rules);
        if stated.is(Storage::IO) {
            self.locate_members(stated, block, &mut members, qualifiers);
        }
        if stated.is(Storage::OUT) {
            self.route_block(stated, qualifiers, members.iter_mut());
        }
        let names: Vec<_> = (0..members.members.len()).map(|index| members.name(index)).collect();
        let kind =
            Block { storage: self.block_class(stated), packing: rules.map(|rules| rules.packing) };
        let of = Struct { name, members: members.members.into(), block: Some(kind) };
        if let Some(rules) = rules.filter(|_| !stated.is(Storage::HEAP)) {
            self.check_offsets(Rules::new(rules.packing), &of, &names);
        }
        (self.types.structs.intern(of), names)
    }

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
    fn locate_members(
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

    fn check_offsets(&mut self, rules: Rules, of: &Struct, names: &[Name]) {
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

    /// The name of a block is taken, but other interfaces may have a block of that name too.
    fn declare_block_name(&mut self, name: Name, storage: StorageClass) {
        if self.scopes.innermost(name.symbol).any(|earlier| earlier == Binding::Block(storage)) {
            self.report(name.token, problems::block_name_reused(self.text(name.symbol)));
        } else if let Some(Binding::Block(_)) = self.scopes.get(name.symbol) {
            self.bind(name.symbol, Binding::Block(storage));
        } else {
            self.declare(name, Binding::Block(storage));
        }
    }

    fn instance_type(&mut self, stated: &Stated, block: Type, instance: &Declarator) -> Type {
        let ty = self.with_dimensions(block, &instance.dimensions);
        let is_single = stated.has(Special::PushConstant)
            || stated.has(Special::ShaderRecord)
            || stated.is(Storage::HEAP | Storage::SHARED);
        if instance.initializer.is_some() {
            self.report(instance.name.token, problems::unwanted_initializer("a block"));
        } else if is_single && !instance.dimensions.is_empty() {
            self.report(
                instance.name.token,
                problems::misplaced_type(self.types.display(block), "an array"),
            );
        }
        self.check_sizes(
            ty,
            instance.name,
            !self.is_es() || self.is_arrayed(stated) || stated.is(Storage::RESOURCE),
        )
    }

    fn block_variable(&mut self, stated: &Stated, variable: &mut Variable, name: Name) {
        match stated.storage {
            Storage::IN | Storage::OUT => {
                self.size_interface(stated, variable, name);
                self.add_words(stated.words & Words::PER_VERTEX, &mut variable.qualifiers);
            }
            Storage::UNIFORM | Storage::BUFFER => self.check_descriptor(stated, variable, name),
            Storage::SHARED => {
                variable.qualifiers.needs.push(Capability::WorkgroupMemoryExplicitLayoutKHR.into())
            }
            Storage::RESOURCE_HEAP | Storage::SAMPLER_HEAP => self.heap_variable(stated, variable),
            _ => {}
        }
    }

    /// Makes the name of a `buffer_reference` block a type, ahead of its members.
    pub(super) fn declare_reference(&mut self, name: Name, is_definition: bool) {
        match self.scopes.get(name.symbol) {
            Some(Binding::Reference(None)) => {}
            Some(Binding::Reference(Some(_))) if !is_definition => {}
            _ => self.declare(name, Binding::Reference(None)),
        }
    }

    fn define_buffer_type(&mut self, stated: &Stated, block: &s::Block, of: Id<Struct>) {
        self.forbid_binding(stated, "a buffer type");
        self.declare(block.name, Binding::Type(Type::Struct(of)));
        if let Some(instance) = &block.instance {
            self.report(instance.name.token, problems::unwanted_instance("a `buffer_type` block"));
            self.bind(instance.name.symbol, Binding::Error);
        }
    }

    fn define_reference(&mut self, stated: &Stated, name: Name, of: Id<Struct>) {
        let (block, alignment) = (Type::Struct(of), stated.special(Special::BufferReferenceAlign));
        let has_wider = |bytes| {
            self.types
                .contains(block, &|ty| ty.scalar().is_some_and(|scalar| scalar.bytes() > bytes))
        };
        if let Some(alignment) = alignment.filter(|&alignment| has_wider(alignment)) {
            let least = [2, 4].into_iter().find(|&bytes| !has_wider(bytes)).unwrap_or(8);
            self.report(name.token, problems::reference_alignment(alignment, least));
        }
        let referent = self.declarations.referents.intern(Referent { block, alignment });
        self.out.summary.referents.push(referent);
        self.bind(name.symbol, Binding::Reference(Some(referent)));
    }

    /// A reference that is defined as a member of a heap. Its name is that of the member.
    fn inner_block(&mut self, outer: &Stated, block: &s::Block) -> Type {
        let mut stated = self.stated(&block.qualifiers, block.name.token);
        let is_reference = outer.is(Storage::HEAP) && stated.has(Special::BufferReference);
        let Some(instance) = block.instance.as_ref().filter(|_| is_reference) else {
            let problem = if is_reference {
                problems::missing_instance("a block in a heap")
            } else {
                problems::nested_struct()
            };
            self.report(stated.token, problem);
            return Type::Error;
        };
        self.check_block(&mut stated);
        let is_taken = |name: Symbol| self.scopes.get(name).is_some();
        let text = Some(self.text(block.name.symbol)).filter(|text| !text.is_empty());
        let stem = text.unwrap_or(self.text(instance.name.symbol));
        let symbol = (0..)
            .map(|count| self.symbol(&format!("{stem}@{count}")))
            .find(|&name| !is_taken(name));
        let name = Name { symbol: symbol.unwrap_or(block.name.symbol), token: instance.name.token };
        let (of, _) = self.block_struct(&stated, block, name.symbol, &mut Qualifiers::default());
        self.define_reference(&stated, name, of);
        Type::Reference(name.symbol)
    }
}
