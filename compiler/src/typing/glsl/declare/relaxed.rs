//! `GL_EXT_vulkan_glsl_relaxed`: plain uniforms and atomic counters become members of blocks.
//!
//! Each declaration redeclares its block with one member more, so that earlier code keeps its
//! indices.

use super::layout::Given;
use super::problems;
use super::qualifiers::Stated;
use crate::glsl::layouts::{Effect, Layout, Special, Storage};
use crate::options::Backing;
use crate::parse::glsl::syntax::{Declarator, Name};
use crate::spirv::{DecorationKind, StorageClass};
use crate::tree::{Binding, Variable};
use crate::types::layout::Packing;
use crate::types::{Block, Flags, Member, Opaque, Qualifiers, Struct, Type};
use crate::typing::glsl::checker::Checker;

const COUNTER: Type = Type::Opaque(Opaque::AtomicCounter);

/// A block that relaxed rules make.
struct Home {
    name: String,
    block: Block,
    set: Option<u32>,
    binding: Option<u32>,
}

impl Checker<'_> {
    pub(super) fn is_gathered(&self, ty: Type) -> bool {
        let is_plain = || self.types.innermost(ty) == COUNTER || !self.types.contains_opaque(ty);
        self.is_relaxed() && is_plain() || self.is_flattened(ty)
    }

    pub(super) fn gather(&mut self, stated: &Stated, declarator: &Declarator, ty: Type) {
        let (name, text) = (declarator.name, self.text(declarator.name.symbol));
        if declarator.initializer.is_some() {
            self.report(name.token, problems::ignored_when_relaxed("initializer", text));
        }
        if stated.decoration(DecorationKind::Location).is_some() {
            self.report(name.token, problems::ignored_when_relaxed("location", text));
        }
        let mut qualifiers = stated.qualifiers.clone();
        let is_counter = self.types.innermost(ty) == COUNTER;
        if is_counter {
            qualifiers.flags |= Flags::VOLATILE | Flags::COHERENT;
        }
        let ty = if is_counter { self.with_innermost(ty, Type::UINT) } else { ty };
        let home = self.home(stated, is_counter);
        let binding = self.add_gathered(
            &home,
            Member { name: name.symbol, ty, qualifiers, offset: None, align: None },
            name.token,
        );
        self.declare(name, binding);
        self.add_leaf_uniforms(name.symbol, ty, name.token);
    }

    pub(super) fn with_innermost(&self, ty: Type, inner: Type) -> Type {
        let array = self.types.as_array(ty);
        array.map_or(inner, |array| {
            self.types.array(self.with_innermost(array.element, inner), array.length)
        })
    }

    fn backing(&self, block: &str) -> Option<Backing> {
        let rules = self.context.options.relaxed.as_ref().filter(|_| self.is_relaxed())?;
        rules.backings.iter().rfind(|row| row.0 == block).map(|row| row.1)
    }

    /// Makes a block's qualifiers those of the kind that the options give it, if they give one.
    pub(super) fn change_backing(&self, stated: &mut Stated, block: Name) {
        let is_resource = stated.is(Storage::UNIFORM | Storage::BUFFER);
        let Some(backing) = self.backing(self.text(block.symbol)).filter(|_| is_resource) else {
            return;
        };
        let is_pushed = backing == Backing::PushConstant;
        stated.storage =
            if backing == Backing::Buffer { Storage::BUFFER } else { Storage::UNIFORM };
        stated.layouts.retain(|given| match given.row.effect {
            Effect::Decorate(DecorationKind::DescriptorSet | DecorationKind::Binding) => !is_pushed,
            effect => effect != Effect::Special(Special::PushConstant),
        });
        let rows = Layout::named("push_constant").filter(|_| is_pushed);
        stated.layouts.extend(rows.map(|row| Given { row, value: 0, token: block.token }));
    }

    fn home(&self, stated: &Stated, is_counter: bool) -> Home {
        let mut home = self.usual_home(stated, is_counter);
        match self.backing(&home.name).filter(|_| !is_counter) {
            Some(Backing::Buffer) => home.block.storage = StorageClass::StorageBuffer,
            Some(Backing::PushConstant) => {
                (home.block.storage, home.set, home.binding) =
                    (StorageClass::PushConstant, None, None);
            }
            Some(Backing::Uniform) | None => {}
        }
        home
    }

    fn usual_home(&self, stated: &Stated, is_counter: bool) -> Home {
        let rules = self.context.options.relaxed.clone().unwrap_or_default();
        if is_counter {
            let (prefix, set) = rules.counter_block.unzip();
            let number = stated.decoration(DecorationKind::Binding).unwrap_or(0);
            let name = format!("{}_{number}", prefix.as_deref().unwrap_or("gl_AtomicCounterBlock"));
            let block =
                Block { storage: StorageClass::StorageBuffer, packing: Some(Packing::Std430) };
            return Home { name, block, set, binding: None };
        }
        let block = Block { storage: StorageClass::Uniform, packing: Some(Packing::Std140) };
        match rules.uniform_block {
            Some((name, set, binding)) => {
                Home { name, block, set: Some(set), binding: Some(binding) }
            }
            None => {
                Home { name: "gl_DefaultUniformBlock".to_owned(), block, set: None, binding: None }
            }
        }
    }

    fn add_gathered(&mut self, home: &Home, member: Member, token: u32) -> Binding {
        let (key, variables) = (self.symbol(&home.name), &self.declarations.variables);
        let gathered = &mut self.rare_defaults_mut().gathered;
        let earlier = gathered.extract_if(.., |&mut id| variables[id].key == key).last();
        let earlier = earlier
            .and_then(|id| variables[id].block(self.types))
            .map_or(&[][..], |of| &of.members);
        let members = earlier.iter().cloned().chain([member]).collect();
        let ty = Type::Struct(self.types.structs.intern(Struct {
            name: key,
            members,
            block: Some(home.block),
        }));
        let mut qualifiers = Qualifiers::default();
        for (kind, value) in
            [(DecorationKind::DescriptorSet, home.set), (DecorationKind::Binding, home.binding)]
        {
            value.inspect(|&value| qualifiers.set(kind, &[value]));
        }
        let (name, storage) = (self.symbol(""), home.block.storage);
        let id = self.add_variable(
            Variable { key, name, ty, storage, qualifiers, initializer: None, sized_by: None },
            token,
        );
        self.rare_defaults_mut().gathered.push(id);
        Binding::Member(id, earlier.len() as u32)
    }
}
