//! Gives ids to types, constants and variables, and writes each after all that it names.

use super::Writer;
use crate::emit::words::{decoration_head, header, instruction, with_string};
use crate::ir::{Global, GlobalData, Notes, Operand};
use crate::spirv::{Need, Op, StorageClass};
use crate::types::Scalar;

impl Writer<'_> {
    fn fresh(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    pub(super) fn need(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    pub(super) fn word(&mut self, operand: Operand) -> u32 {
        match operand {
            Operand::Global(global) => self.id(global),
            _ => operand.as_literal().expect("globals have no operands in functions"),
        }
    }

    /// The id of a global, which is written after all that it names if it is new.
    #[inline]
    pub(super) fn id(&mut self, global: Global) -> u32 {
        self.ids.get(&global).copied().unwrap_or_else(|| self.declare(global))
    }

    fn declare(&mut self, global: Global) -> u32 {
        let data = &self.store.globals[global];
        if data.key.is_some() {
            if let Some(&(_, later)) = self.module.replacements.iter().find(|row| row.0 == global) {
                let id = self.id(later);
                self.ids.insert(global, id);
                return id;
            }
            if data.op == Op::TypePointer {
                return self.declare_reference(global, data);
            }
        }
        let ty = data.ty.map(|ty| self.id(ty));
        let start = self.stack_words(&data.operands);
        // A cycle through a reference type may have written it already.
        let id = *self.ids.entry(global).or_insert(self.bound);
        if id == self.bound {
            self.bound += 1;
            data.notes.inspect(|&notes| self.notes(id, &self.store.globals.notes[notes]));
            self.note_use(global, data, id);
            self.write_global(data, ty, id, start);
        }
        self.stack.truncate(start);
        id
    }

    /// Puts the words of operands on the stack, and gives where they start.
    #[inline]
    fn stack_words(&mut self, operands: &[Operand]) -> usize {
        let start = self.stack.len();
        for &operand in operands {
            let word = self.word(operand);
            self.stack.push(word);
        }
        start
    }

    /// Its operands are on the stack from `start` on.
    #[inline]
    fn write_global(&mut self, data: &GlobalData, ty: Option<u32>, id: u32, start: usize) {
        let out = match data.op {
            op if op == Op::Function => return,
            op if op == Op::String => {
                let text = data.key.map_or("", |text| &self.store.types.symbols[text]);
                return with_string(&mut self.strings, Op::String, [id], text);
            }
            op if op == Op::ExtInstImport => &mut self.imports,
            _ => &mut self.declarations,
        };
        let operands = &self.stack[start..];
        let header = header(data.op, 1 + usize::from(ty.is_some()) + operands.len());
        match ty {
            Some(ty) => out.extend([header, ty, id]),
            None => out.extend([header, id]),
        }
        operands.iter().for_each(|&word| out.push(word));
    }

    /// Declared forward, since its block may lead back to it.
    fn declare_reference(&mut self, global: Global, data: &GlobalData) -> u32 {
        let (id, class) = (self.fresh(), StorageClass::PhysicalStorageBuffer as u32);
        self.ids.insert(global, id);
        data.notes.inspect(|&notes| self.notes(id, &self.store.globals.notes[notes]));
        instruction(&mut self.declarations, Op::TypeForwardPointer, [id, class]);
        let known = self.module.references.iter().find(|row| row.0 == global).map(|row| row.1);
        // One that was only ever declared forward can point to anything.
        let pointee =
            self.id(known.unwrap_or_else(|| self.store.globals.plain(Op::TypeStruct, None, &[])));
        instruction(&mut self.declarations, Op::TypePointer, [id, class, pointee]);
        id
    }

    /// What a global's being in the module asks of the rest.
    fn note_use(&mut self, global: Global, data: &GlobalData, id: u32) {
        let globals = &self.store.globals;
        match data.op {
            op if op == Op::TypeInt || op == Op::TypeFloat => {
                self.small_types |= globals.small_types(global);
                globals
                    .as_scalar(global)
                    .and_then(Scalar::capability)
                    .inspect(|&need| self.need(need));
            }
            op if op == Op::Variable || op == Op::UntypedVariableKHR => {
                let is_io = [StorageClass::Input, StorageClass::Output]
                    .map(|class| Operand::Literal(class as u32))
                    .contains(&data.operands[0]);
                self.interface.extend((is_io || self.module.target.has_spirv(4)).then_some(id));
            }
            op if op == Op::TypeAccelerationStructureKHR => self.has_scene = true,
            _ if !globals.has_small_types() => {}
            // A module may have constants only of the types that it can compute with.
            _ => data
                .ty
                .into_iter()
                .flat_map(|ty| globals.small_types(ty).arithmetic())
                .for_each(|need| self.need(need)),
        }
    }

    pub(super) fn notes(&mut self, id: u32, notes: &Notes) {
        if self.with_names {
            let symbols = &self.store.types.symbols;
            notes
                .name
                .inspect(|&name| with_string(&mut self.names, Op::Name, [id], &symbols[name]));
            for (index, &name) in (0..).zip(&notes.member_names) {
                with_string(&mut self.names, Op::MemberName, [id, index], &symbols[name]);
            }
        }
        for decoration in &notes.decorations {
            let start = self.stack_words(&decoration.operands);

            let (header, head) = decoration_head(decoration);
            self.decorations.extend([header, id]);
            head.for_each(|word| self.decorations.push(word));
            self.stack[start..].iter().for_each(|&word| self.decorations.push(word));
            self.stack.truncate(start);
        }
        notes.needs.iter().for_each(|&need| self.need(need));
    }
}
