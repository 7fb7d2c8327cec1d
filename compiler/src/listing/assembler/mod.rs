//! Reads standard SPIR-V assembly. Like `spirv-as` it numbers ids as they first appear, and checks
//! the form of each instruction but not the module's meaning.

mod number;
mod problems;
mod words;

use super::vocabulary;
use crate::diagnostic::{Diagnostic, Location};
use crate::options::SpirvVersion;
use crate::spirv::{Op, Opcode, string_words};
use number::Numeric;
use rspirv::grammar::{LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::Path;
use words::{Class, Word};

/// The module that `source` spells, or its first error.
pub fn assemble(
    name: &Path,
    source: &[u8],
    version: SpirvVersion,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    let text = encoding_rs::UTF_8.decode(source).0;
    let words = words::split(&text);
    let header = [rspirv::spirv::MAGIC_NUMBER, 1 << 16 | u32::from(version.0) << 8, 0, 0, 0];
    let mut assembler = Assembler { rest: &words, out: header.into(), ..Assembler::default() };
    while !assembler.rest.is_empty() {
        if let Err(expected) = assembler.instruction() {
            let word = assembler.rest.first();
            let found = word.map_or("the end".into(), |word| format!("`{:.60}`", word.text));
            let span = word.or(words.last()).map_or(0..0, |word| word.span.clone());
            let error = problems::invalid_assembly(expected, found).into();
            return Err(Box::new(Diagnostic {
                location: Some(locate(name, &text, span)),
                ..error
            }));
        }
    }
    assembler.out[3] = assembler.ids.len() as u32 + 1;
    Ok(assembler.out)
}

fn locate(name: &Path, text: &str, span: Range<usize>) -> Location {
    let lines = text[..span.start].split('\n');
    let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) as u32 + 1;
    let line = lines.count() as u32;
    Location { path: name.into(), renamed: None, line, column, text: text.into(), span }
}

/// An error says what was expected in place of the next word.
type Step<T = ()> = Result<T, String>;

#[derive(Default)]
struct Assembler<'t> {
    rest: &'t [Word<'t>],
    out: Vec<u32>,
    ids: FxHashMap<&'t str, u32>,
    /// Of the numeric types and their values.
    numerics: FxHashMap<u32, Numeric>,
    /// The names of the imported sets.
    sets: FxHashMap<u32, String>,
    /// The index of the first word of the instruction at hand.
    start: usize,
    /// Its result, until that is put out.
    result: Option<&'t str>,
}

impl<'t> Assembler<'t> {
    /// Takes the next word if `read` accepts it.
    fn take<T>(&mut self, what: &str, read: impl FnOnce(&'t Word<'t>) -> Option<T>) -> Step<T> {
        let next = self.rest.first().filter(|_| !self.at_assignment());
        let taken = next.and_then(read).ok_or(what)?;
        self.rest = &self.rest[1..];
        Ok(taken)
    }

    fn at(&self, class: Class) -> bool {
        self.rest.first().is_some_and(|word| word.is(class))
    }

    fn at_assignment(&self) -> bool {
        matches!(self.rest, [id, equals, ..] if id.is(Class::Id) && equals.is(Class::Equals))
    }

    fn at_operand(&self) -> bool {
        !(self.rest.is_empty() || self.at(Class::Opcode) || self.at_assignment())
    }

    fn instruction(&mut self) -> Step {
        self.result = self.at_assignment().then(|| self.rest[0].text);
        self.rest = &self.rest[if self.result.is_some() { 2 } else { 0 }..];
        let has_result = self.result.is_some();
        let named = |word: &Word| vocabulary::instruction_named(word.text.strip_prefix("Op")?);
        let (opcode, operands) = self.rest.first().and_then(named).ok_or("an instruction")?;
        if operands.iter().any(|operand| operand.kind == Kind::IdResult) != has_result {
            let expected =
                if has_result { "an instruction that has a result" } else { "`%name =`" };
            return Err(expected.into());
        }
        self.rest = &self.rest[1..];
        self.start = self.out.len();
        self.out.push(0);
        let first = self.rest.first();
        self.operands(operands)?;
        if self.at(Class::Raw) {
            self.raw_operands()?;
        }
        let length = u16::try_from(self.out.len() - self.start);
        let length = length.map_err(|_| "an instruction of at most 65,535 words before this")?;
        self.out[self.start] = u32::from(length) << 16 | u32::from(opcode.0);
        let has_type = operands.first().is_some_and(|first| first.kind == Kind::IdResultType);
        self.remember(opcode, has_type, first.and_then(Word::string));
        Ok(())
    }

    /// Notes what later literals and extended instructions need to know of the last instruction.
    fn remember(&mut self, opcode: Opcode, has_type: bool, string: Option<String>) {
        let [first, rest @ ..] = &self.out[self.start + 1..] else { return };
        let (id, numeric) = match (opcode.known(), rest) {
            (Op::ExtInstImport, _) => return self.sets.extend(string.map(|name| (*first, name))),
            (Op::TypeInt, _) => (*first, Numeric::integer(rest)),
            (Op::TypeFloat, _) => (*first, Numeric::float(rest)),
            (_, [result, ..]) if has_type => (*result, self.numerics.get(first).copied()),
            _ => return,
        };
        self.numerics.extend(numeric.map(|numeric| (id, numeric)));
    }

    fn operands(&mut self, expected: &[LogicalOperand]) -> Step {
        for operand in expected {
            match operand.quantifier {
                OperandQuantifier::One => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrOne if self.at_operand() => self.operand(operand.kind)?,
                OperandQuantifier::ZeroOrOne => {}
                OperandQuantifier::ZeroOrMore => self.repeated(operand.kind)?,
            }
        }
        Ok(())
    }

    fn repeated(&mut self, kind: Kind) -> Step {
        while self.at_operand() {
            self.operand(kind)?;
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Step {
        match kind {
            Kind::IdResult => self.result.take().into_iter().for_each(|name| self.put_id(name)),
            _ if self.at(Class::Raw) => self.raw()?,
            Kind::IdResultType | Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => {
                self.id()?
            }
            Kind::LiteralInteger => self.number(Numeric::WORD)?,
            Kind::LiteralFloat => self.number(Numeric::SINGLE)?,
            Kind::LiteralString => self.string()?,
            Kind::LiteralContextDependentNumber => self.number(self.numeric_of_first()?)?,
            Kind::LiteralExtInstInteger => self.extended()?,
            Kind::LiteralSpecConstantOpInteger => self.operation()?,
            Kind::PairIdRefIdRef => self.id().and_then(|()| self.id())?,
            Kind::PairIdRefLiteralInteger => self.id().and_then(|()| self.number(Numeric::WORD))?,
            Kind::PairLiteralIntegerIdRef => {
                self.number(self.numeric_of_first()?).and_then(|()| self.id())?;
            }
            _ => self.named(kind)?,
        }
        Ok(())
    }

    fn raw(&mut self) -> Step {
        let words =
            self.take("a number after `!`", |word| Numeric::WORD.encode(&word.text[1..]))?;
        self.out.extend(words);
        Ok(())
    }

    /// Operands that no grammar describes, each taken by its own form.
    fn raw_operands(&mut self) -> Step {
        while self.at_operand() {
            self.operand(match self.rest[0].class {
                Some(Class::Id) => Kind::IdRef,
                Some(Class::String) => Kind::LiteralString,
                _ => Kind::LiteralInteger,
            })?;
        }
        Ok(())
    }

    fn put_id(&mut self, name: &'t str) {
        let next = self.ids.len() as u32 + 1;
        self.out.push(*self.ids.entry(name).or_insert(next));
    }

    fn id(&mut self) -> Step {
        let name = self.take("an id", |word| word.is(Class::Id).then_some(word.text))?;
        self.put_id(name);
        Ok(())
    }

    fn string(&mut self) -> Step {
        let text = self.take("a string", Word::string)?;
        self.out.extend(string_words(&text));
        Ok(())
    }

    fn number(&mut self, ty: Numeric) -> Step {
        let words = self.take("a number that fits its type", |word| ty.encode(word.text))?;
        self.out.extend(words);
        Ok(())
    }

    /// The first operand, a constant's type or a switch's selector, says how literals are encoded.
    fn numeric_of_first(&self) -> Step<Numeric> {
        let numeric = self.out.get(self.start + 1).and_then(|id| self.numerics.get(id));
        Ok(*numeric.ok_or("a numeric type that is declared before this literal")?)
    }

    fn extended(&mut self) -> Step {
        let set = self.out.last().and_then(|id| self.sets.get(id)).cloned().unwrap_or_default();
        let number = self.take("an instruction of the imported set", |word| {
            word.text.parse().ok().or(vocabulary::extended_instruction_named(&set, word.text))
        })?;
        self.out.push(number);
        self.repeated(Kind::IdRef)
    }

    fn operation(&mut self) -> Step {
        let (opcode, operands) = self.take("an operation, without `Op`", |word| {
            let (opcode, operands) = vocabulary::instruction_named(word.text)?;
            // The constant itself gave the result and its type.
            Some((opcode, operands.get(2..).filter(|_| opcode != Op::SpecConstantOp)?))
        })?;
        self.out.push(opcode.0.into());
        self.operands(operands)
    }

    fn named(&mut self, kind: Kind) -> Step {
        let read = |word: &Word| {
            let number = vocabulary::enumerant_named(kind, word.text)?;
            Some((number, vocabulary::enumerants(kind, number)?))
        };
        let (number, parts) = self.take("", read).map_err(|_| format!("a name of {kind:?}"))?;
        self.out.push(number);
        parts.iter().try_for_each(|part| self.operands(&part.parameters))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(text: &str) -> Result<Vec<u32>, String> {
        let module = assemble(Path::new("x"), text.as_bytes(), SpirvVersion(0));
        let place = |error: &Diagnostic| error.location.as_ref().map(|at| (at.line, at.column));
        let said =
            |error: Box<Diagnostic>| format!("{:?} {}", place(&error).unwrap(), error.message);
        module.map(|words| words[5..].to_vec()).map_err(said)
    }

    #[test]
    fn operands_are_read_by_their_grammar() {
        for (text, expected) in [
            ("OpName %a \"\\\"\" ; a remark", &[0x3_0005, 1, 0x22][..]),
            ("OpStore %a %b Aligned|Volatile 4", &[0x5_003e, 1, 2, 3, 4]),
            ("OpDecorate %a BuiltIn FragCoord", &[0x4_0047, 1, 11, 15]),
            ("%a = OpTypeImage %b Cube 0 0 0 1 Unknown", &[0x9_0019, 1, 2, 3, 0, 0, 0, 1, 0]),
            ("%a = OpSpecConstantOp %b IAdd %c %c", &[0x6_0034, 1, 2, 128, 3, 3]),
            ("OpCapability SplitBarrierEXT", &[0x2_0011, 6141]),
            ("OpCapability !60000 OpNop !1 %a", &[0x2_0011, 60_000, 0x3_0000, 1, 1]),
        ] {
            assert_eq!(body(text).as_deref(), Ok(expected), "{text}");
        }
        let switch = body("%l = OpTypeInt 64 1 %x = OpUndef %l OpSwitch %x %d -1 %d").unwrap();
        assert_eq!(switch[7..], [0x6_00fb, 2, 3, !0, !0, 3]);
    }

    #[test]
    fn an_error_names_its_place() {
        for (text, expected) in [
            ("OpNop\n OpFrob", "(2, 2) expected an instruction, found `OpFrob`"),
            ("OpTypeVoid", "(1, 1) expected `%name =`, found `OpTypeVoid`"),
            ("OpCapability Fun", "(1, 14) expected a name of Capability, found `Fun`"),
            ("OpStore %a\n%b = OpLabel", "(2, 1) expected an id, found `%b`"),
            ("OpName %a", "(1, 8) expected a string, found the end"),
            ("OpName %a \"é", "(1, 11) expected a string, found `\"é`"),
        ] {
            assert_eq!(body(text).unwrap_err(), expected);
        }
    }
}
