//! Lowers constants. An expression on specialization constants goes through the same code as one
//! in a function, with a builder that makes module-level instructions.

use super::GlobalLowerer;
use super::operator::{Emit, Typed};
use crate::base::Symbol;
use crate::ir::{Global, GlobalData, Notes, Operand, Operands};
use crate::spirv::{Capability, Op, Opcode};
use crate::types::{Constant, ConstantData, GenericKind, NamedConstant, Scalar, Type, Value};
use smallvec::SmallVec;

impl GlobalLowerer<'_> {
    /// A scalar, from the form of [`crate::types::arithmetic`].
    pub fn number(&mut self, scalar: Scalar, value: u64) -> Global {
        if let Some(known) = self.numbers.get((scalar, value)) {
            return known;
        }
        let ty = self.ty(Type::Scalar(scalar));
        self.numbers.put((scalar, value), self.globals.scalar_constant(ty, scalar, value))
    }

    /// A scalar or vector with this value in every component.
    pub fn filled(&mut self, ty: Type, value: u64) -> Global {
        self.known(ty, &smallvec::from_elem::<_, 4>(value, self.types.flat_len(ty)))
    }

    pub fn constant(&mut self, constant: Constant) -> Global {
        if let Some(known) = self.constants.get(constant) {
            return known;
        }
        let (store, key) = (self.store, (constant, self.variant()));
        let global = match &store.types.constants[constant] {
            &ConstantData { ty: Type::Scalar(scalar), value: Value::Known(ref components) } => {
                self.number(scalar, components[0])
            }
            data => *store.lowered_constants.get_or(key, || self.new_constant(data)),
        };
        self.constants.put(constant, global)
    }

    fn new_constant(&mut self, &ConstantData { ty, ref value }: &ConstantData) -> Global {
        match value {
            Value::Known(components) => self.known(ty, components),
            Value::Null => self.globals.plain(Op::ConstantNull, Some(self.ty(ty)), &[]),
            Value::String(text) => self.globals.string(*text),
            Value::Specializable(default) => {
                let mut data = self.globals[self.known(ty, &[*default])].clone();
                data.op = Opcode::of(match data.op.known() {
                    Op::ConstantTrue => Op::SpecConstantTrue,
                    Op::ConstantFalse => Op::SpecConstantFalse,
                    _ => Op::SpecConstant,
                });
                self.globals.intern(data)
            }
            Value::Computed(operation, operands) => {
                let operands: SmallVec<Typed, 4> = operands
                    .iter()
                    .map(|&c| (self.constant(c).into(), self.types.constants[c].ty))
                    .collect();
                let result = self.operation(*operation, ty, &operands);
                result.as_global().expect("this builder makes only globals")
            }
            Value::MatrixLength(matrix) => {
                let operands = [
                    Operand::Literal(Op::CooperativeMatrixLengthNV as u32),
                    self.ty(*matrix).into(),
                ];
                self.globals.plain(Op::SpecConstantOp, Some(self.ty(ty)), &operands)
            }
            Value::Named(named) => self.named(named),
        }
    }

    /// `const int b = a;` is another name for `a`, whose `SpecId` must stay the only one.
    fn is_alias(&self, named: &NamedConstant) -> bool {
        named.qualifiers.decorations.is_empty()
            && matches!(self.types.constants[named.value].value, Value::Named(_))
    }

    /// The constant that this one is another name for, with that name.
    pub fn alias(&mut self, constant: Constant) -> Option<(Global, Symbol)> {
        let Value::Named(named) = &self.types.constants[constant].value else { return None };
        let name = named.name.filter(|_| self.is_alias(named))?;
        Some((self.constant(constant), name))
    }

    fn named(&mut self, named: &NamedConstant) -> Global {
        let value = self.constant(named.value);
        let data = &self.globals[value];
        if self.is_alias(named) {
            return value;
        }
        let mut notes = Notes { name: named.name, ..self.qualifier_notes(None, &named.qualifiers) };
        notes.needs.extend(data.notes.iter().flat_map(|&own| &self.globals.notes[own].needs));
        self.globals.intern(GlobalData { notes: self.globals.note(notes), ..data.clone() })
    }

    fn known(&mut self, ty: Type, components: &[u64]) -> Global {
        if let Type::Scalar(scalar) = ty {
            return self.number(scalar, components[0]);
        }
        if let Type::Reference(_) = ty {
            return self.number(Scalar::U64, components[0]);
        }
        let mut rest = components;
        let parts: Operands = (0..self.types.part_count(ty).max(1))
            .map(|index| {
                let part = self.types.part(ty, index);
                let (own, later) = rest.split_at(self.types.flat_len(part));
                rest = later;
                self.known(part, own).into()
            })
            .collect();
        self.composite(Op::ConstantComposite, Op::ConstantCompositeReplicateEXT, ty, &parts)
    }

    /// Whether a composite of these parts is written with the part given once.
    pub(super) fn replicates(&self, ty: Type, parts: &[Operand]) -> bool {
        let is_forced = self.types.as_generic(ty).is_some_and(|generic| {
            generic.kind == GenericKind::CooperativeVector || !self.types.length(ty).is_settled()
        });
        (is_forced || self.settings.replicated_composites)
            && parts.iter().all(|&part| part == parts[0])
    }

    fn composite(&mut self, op: Op, replicating: Op, ty: Type, parts: &[Operand]) -> Global {
        let lowered = Some(self.ty(ty));
        if !self.replicates(ty, parts) {
            return self.globals.plain(op, lowered, parts);
        }
        let notes =
            Notes { needs: vec![Capability::ReplicatedCompositesEXT.into()], ..Notes::default() };
        self.globals.intern(GlobalData {
            notes: self.globals.note(notes),
            ..GlobalData::new(replicating, lowered, &parts[..1])
        })
    }
}

impl<'a> Emit<'a> for GlobalLowerer<'a> {
    const IS_CONSTANT: bool = true;

    fn globals(&mut self) -> &mut GlobalLowerer<'a> {
        self
    }

    fn instruction(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Operand {
        let mut all = Operands::from([Operand::Literal(op as u32)]);
        all.extend(operands);
        self.globals.plain(Op::SpecConstantOp, Some(self.ty(ty)), &all).into()
    }

    fn compose(&mut self, ty: Type, parts: &[Operand]) -> Operand {
        let is_known = |part: &Operand| {
            part.as_global().is_some_and(|part| self.globals[part].op == Op::Constant)
        };
        if parts.iter().all(is_known) {
            return self
                .composite(Op::ConstantComposite, Op::ConstantCompositeReplicateEXT, ty, parts)
                .into();
        }
        self.composite(Op::SpecConstantComposite, Op::SpecConstantCompositeReplicateEXT, ty, parts)
            .into()
    }
}
