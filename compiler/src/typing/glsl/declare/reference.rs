//! The blocks that declare a type: references, and buffers in heaps.

use super::problems;
use super::qualifiers::Stated;
use crate::base::{Id, Symbol};
use crate::glsl::layouts::{Special, Storage};
use crate::parse::glsl::syntax::{self as s, Name};
use crate::tree::{Binding, Referent};
use crate::types::{Qualifiers, Struct, Type};
use crate::typing::glsl::checker::Checker;

impl Checker<'_> {
    /// Makes the name of a `buffer_reference` block a type, ahead of its members.
    pub(super) fn declare_reference(&mut self, name: Name, is_definition: bool) {
        match self.scopes.get(name.symbol) {
            Some(Binding::Reference(None)) => {}
            Some(Binding::Reference(Some(_))) if !is_definition => {}
            _ => self.declare(name, Binding::Reference(None)),
        }
    }

    pub(super) fn define_buffer_type(&mut self, stated: &Stated, block: &s::Block, of: Id<Struct>) {
        self.forbid_binding(stated, "a buffer type");
        self.declare(block.name, Binding::Type(Type::Struct(of)));
        if let Some(instance) = &block.instance {
            self.report(instance.name.token, problems::unwanted_instance("a `buffer_type` block"));
            self.bind(instance.name.symbol, Binding::Error);
        }
    }

    pub(super) fn define_reference(&mut self, stated: &Stated, name: Name, of: Id<Struct>) {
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
    pub(super) fn inner_block(&mut self, outer: &Stated, block: &s::Block) -> Type {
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
