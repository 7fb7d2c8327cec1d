//! Interface blocks.

use super::problems;
use super::qualifiers::{Stated, Words, storage_row};
use super::variable::PARAMETER_FLAGS;
use crate::base::{Id, Symbol};
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::glsl::layouts::{Effect, Site, Special, Storage};
use crate::parse::glsl::syntax::{self as s, BlockMember, Declarator, Name};
use crate::spirv::{Capability, DecorationKind, StorageClass};
use crate::tree::{Binding, Variable};
use crate::types::layout::{Packing, Rules};
use crate::types::{Block, Flags, Precision, Qualifiers, Struct, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

pub(super) fn is_memory_layout(effect: Effect) -> bool {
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
        // Nothing can write these anyway, and SPIR-V does not let their variable say so.
        if matches!(storage, StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR) {
            qualifiers.flags -= Flags::READONLY | Flags::WRITEONLY;
        }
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
    pub(super) fn check_block(&mut self, stated: &mut Stated) -> bool {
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
        if std::mem::take(&mut stated.qualifiers.precision) != Precision::None {
            self.report(stated.token, problems::block_precision());
        }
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
    pub(super) fn block_struct(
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
}
