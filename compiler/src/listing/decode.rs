//! Cuts a module into instructions, and tells their operands apart.

use std::borrow::Cow;

use rspirv::grammar::{LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rustc_hash::FxHashMap;

use super::vocabulary;
use crate::spirv::{Op, Opcode};

const HEADER_WORDS: usize = 5;

pub(super) struct Module<'w> {
    pub version: u32,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
    pub instructions: Vec<Instruction<'w>>,
    /// The index of the instruction that defines each id.
    definitions: FxHashMap<u32, usize>,
}

pub(super) struct Instruction<'w> {
    pub opcode: Opcode,
    /// Without `Op`. An unknown instruction has none, and all its operands are literals.
    pub name: Option<&'static str>,
    pub ty: Option<u32>,
    pub result: Option<u32>,
    pub operands: Vec<Operand<'w>>,
}

pub(super) enum Operand<'w> {
    Id(u32),
    Literal(u32),
    /// A literal of the type with this id, low word first.
    Number(u32, &'w [u32]),
    Text(String),
    /// An enumerant or a mask, with the names of its parts if all are known.
    Named {
        kind: Kind,
        word: u32,
        names: Option<Vec<Cow<'static, str>>>,
    },
    /// An instruction of an imported set.
    Extended(u32, Option<&'static str>),
    /// The operation of a specialization constant.
    Operation(u32, Option<&'static str>),
}

impl<'w> Module<'w> {
    /// Reads up to the first instruction whose length is impossible.
    pub fn decode(words: &'w [u32]) -> Module<'w> {
        let [version, generator, bound, schema] =
            [1, 2, 3, 4].map(|index| words.get(index).copied().unwrap_or(0));
        let (instructions, definitions) = Default::default();
        let mut module = Module { version, generator, bound, schema, instructions, definitions };
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(&first) = rest.first()
            && let Some(([_, operands @ ..], after)) = rest.split_at_checked(first as usize >> 16)
        {
            let instruction = Reader::read(&module, Opcode(first as u16), operands);
            if let Some(result) = instruction.result {
                module.definitions.insert(result, module.instructions.len());
            }
            module.instructions.push(instruction);
            rest = after;
        }
        module
    }

    pub fn definition(&self, id: u32) -> Option<&Instruction<'w>> {
        self.definitions.get(&id).map(|&index| &self.instructions[index])
    }

    /// The name under which the set `id` is imported.
    pub fn imported_set(&self, id: u32) -> Option<&str> {
        self.definition(id).filter(|import| import.opcode == Op::ExtInstImport)?.text(0)
    }
}

impl Instruction<'_> {
    /// The operand at `index`, if it is one word.
    pub fn word(&self, index: usize) -> Option<u32> {
        match *self.operands.get(index)? {
            Operand::Id(word) | Operand::Literal(word) | Operand::Named { word, .. } => Some(word),
            _ => None,
        }
    }

    pub fn text(&self, index: usize) -> Option<&str> {
        match self.operands.get(index)? {
            Operand::Text(text) => Some(text),
            _ => None,
        }
    }
}

/// Reads the operands of one instruction.
struct Reader<'m, 'w> {
    module: &'m Module<'w>,
    rest: &'w [u32],
    instruction: Instruction<'w>,
}

impl<'m, 'w> Reader<'m, 'w> {
    fn read(module: &'m Module<'w>, opcode: Opcode, words: &'w [u32]) -> Instruction<'w> {
        let form = vocabulary::instruction(opcode.0.into());
        let name = form.map(|form| form.0);
        let instruction = Instruction { opcode, name, ty: None, result: None, operands: vec![] };
        let mut reader = Reader { module, rest: words, instruction };
        reader.operands(form.map_or(&[], |form| form.1));
        let extra = reader.rest.iter().map(|&word| Operand::Literal(word));
        reader.instruction.operands.extend(extra);
        reader.instruction
    }

    /// An operand that is missing is left out, whether or not it is optional.
    fn operands(&mut self, expected: &[LogicalOperand]) {
        for operand in expected {
            let repeats = operand.quantifier == OperandQuantifier::ZeroOrMore;
            while self.operand(operand.kind).is_some() && repeats {}
        }
    }

    fn operand(&mut self, kind: Kind) -> Option<()> {
        match kind {
            Kind::IdResultType => self.instruction.ty = Some(self.word()?),
            Kind::IdResult => self.instruction.result = Some(self.word()?),
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => self.single(Operand::Id)?,
            Kind::LiteralInteger | Kind::LiteralFloat => self.single(Operand::Literal)?,
            Kind::LiteralString => self.text()?,
            Kind::LiteralContextDependentNumber => self.number(self.instruction.ty?)?,
            Kind::LiteralExtInstInteger => self.extended()?,
            Kind::LiteralSpecConstantOpInteger => self.operation()?,
            Kind::PairIdRefIdRef => self.single(Operand::Id)?,
            Kind::PairIdRefLiteralInteger => {
                self.single(Operand::Id)?;
                self.single(Operand::Literal)?;
            }
            Kind::PairLiteralIntegerIdRef => {
                let selector = self.module.definition(self.instruction.word(0)?)?;
                self.number(selector.ty?)?;
                self.single(Operand::Id)?;
            }
            _ => self.named(kind)?,
        }
        Some(())
    }

    fn word(&mut self) -> Option<u32> {
        self.rest.split_off_first().copied()
    }

    fn single(&mut self, make: impl FnOnce(u32) -> Operand<'w>) -> Option<()> {
        let operand = make(self.word()?);
        self.instruction.operands.push(operand);
        Some(())
    }

    fn text(&mut self) -> Option<()> {
        let bytes = self.rest.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
        self.rest.split_off(..bytes.len() / 4 + 1)?;
        self.instruction.operands.push(Operand::Text(String::from_utf8_lossy(&bytes).into_owned()));
        Some(())
    }

    fn number(&mut self, ty: u32) -> Option<()> {
        let width = self.module.definition(ty)?.word(0)?;
        let words = self.rest.split_off(..if width > 32 { 2 } else { 1 })?;
        self.instruction.operands.push(Operand::Number(ty, words));
        Some(())
    }

    fn extended(&mut self) -> Option<()> {
        let set = self.instruction.word(0).and_then(|id| self.module.imported_set(id));
        let name = |number| vocabulary::extended_instruction(set?, number);
        self.single(|number| Operand::Extended(number, name(number)))?;
        while self.single(Operand::Id).is_some() {}
        Some(())
    }

    fn operation(&mut self) -> Option<()> {
        let opcode = self.word()?;
        let form = vocabulary::instruction(opcode);
        self.instruction.operands.push(Operand::Operation(opcode, form.map(|form| form.0)));
        // The constant itself gave the result and its type.
        self.operands(form?.1.get(2..).filter(|_| opcode != Op::SpecConstantOp as u32)?);
        Some(())
    }

    fn named(&mut self, kind: Kind) -> Option<()> {
        let word = self.word()?;
        let parts = vocabulary::enumerants(kind, word);
        let names = parts.as_ref().map(|parts| parts.iter().map(|p| p.name.clone()).collect());
        self.instruction.operands.push(Operand::Named { kind, word, names });
        for part in parts.iter().flatten() {
            self.operands(&part.parameters);
        }
        Some(())
    }
}
