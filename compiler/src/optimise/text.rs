//! IR as text, for the tests of passes. What [`print`] writes, [`parse`] reads.
//!
//! A line is `[%name: TYPE =] Opcode OPERAND... [!mark...]`, or `name:` to start a block. Types are
//! `void`, `bool`, `int`, `uint`, `float`, `vec2`, `[2]int`, `{int,float}`, `*int` and
//! `*Private/int`. An operand is a value, a block, a literal word such as `0`, a constant such as
//! `1i`, `1u`, `1.0`, `true` or `vec2(1.0,2.0)`, `undef:int`, a variable such as
//! `@Output/int/name`, or a function such as `fn:int`.

use super::context::{Context, Settings};
use super::copy::compact;
use super::verify::verify;
use crate::base::Symbols;
use crate::ir::{Block, Function, Global, GlobalData, Globals, Marks, Operand, Value};
use crate::spirv::{Op, Opcode, StorageClass};
use crate::types::Scalar;
use rustc_hash::FxHashMap;

const SCALARS: [Scalar; 4] = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32];

#[derive(Default)]
pub struct World {
    pub globals: Globals,
    symbols: Symbols,
}

/// Runs passes on a function, and holds the result against `expected`, whatever its names.
#[track_caller]
pub fn check<T>(passes: impl FnOnce(&Context, &mut Function) -> T, before: &str, expected: &str) {
    let world = World::default();
    let mut function = world.parse(before);
    passes(&world.context(), &mut function);
    world.assert_is(&function, expected);
}

#[track_caller]
pub fn check_unchanged<T>(passes: impl FnOnce(&Context, &mut Function) -> T, text: &str) {
    check(passes, text, text);
}

/// The value of an enumeration that has this name.
fn named<T: std::fmt::Debug>(name: &str, from_number: fn(u32) -> Option<T>) -> Option<T> {
    (0..6000).filter_map(from_number).find(|value| format!("{value:?}") == name)
}

impl World {
    pub fn context(&self) -> Context<'_> {
        Context::new(&self.globals, Settings::default())
    }

    #[track_caller]
    pub fn assert_is(&self, function: &Function, expected: &str) {
        assert_eq!(verify(function), Ok(()));
        let (found, expected) = (self.print(function), self.print(&self.parse(expected)));
        assert!(found == expected, "found:\n{found}\nexpected:\n{expected}");
    }

    #[track_caller]
    pub fn parse(&self, text: &str) -> Function {
        let function = self.parse_unverified(text);
        assert_eq!(verify(&function), Ok(()));
        function
    }

    pub fn parse_unverified(&self, text: &str) -> Function {
        let lines: Vec<Vec<&str>> =
            text.lines().map(|line| line.split_whitespace().collect()).collect();
        let mut function = Function::new(self.function_name("void"), 0);
        let mut names = FxHashMap::default();
        let mut block = function.new_block(Vec::new());
        names.insert("entry", block.into());
        let mut pending = Vec::new();
        for words in &lines {
            let (result, rest) = match words[..] {
                [] => continue,
                [label] if label.ends_with(':') => {
                    block = function.new_block(Vec::new());
                    names.insert(label.trim_end_matches(':'), block.into());
                    continue;
                }
                [name, ty, "=", ref rest @ ..] => (Some((name.trim_end_matches(':'), ty)), rest),
                ref rest => (None, rest),
            };
            let op = named(rest[0], Op::from_u32)
                .map_or_else(|| Opcode(rest[0].parse().unwrap()), Opcode::of);
            let value = function.create(op, result.map(|(_, ty)| self.parse_type(ty)), &[]);
            names.extend(result.map(|(name, _)| (name, Operand::Value(value))));
            pending.push((value, &rest[1..]));
            match op.known() {
                Op::Variable => function.make_local(value),
                Op::FunctionParameter => function.parameters.push(value),
                _ => function.blocks[block].insts.push(value),
            }
        }
        pending
            .into_iter()
            .for_each(|(value, words)| self.parse_operands(&mut function, value, words, &names));
        function.order = function.blocks.ids().collect();
        function
    }

    fn parse_operands(
        &self,
        function: &mut Function,
        value: Value,
        words: &[&str],
        names: &FxHashMap<&str, Operand>,
    ) {
        let mut operands = function.operands(value).to_vec();
        for word in words {
            match word.strip_prefix('!') {
                Some(mark) => function.insts[value].marks |= Marks::from_name(mark).unwrap(),
                None => operands
                    .push(names.get(word).copied().unwrap_or_else(|| self.parse_operand(word))),
            }
        }
        function.insts[value].operands = function.operands.push(&operands);
        if function.is(value, Op::ReturnValue) {
            let result = self.context().type_of(function, operands[0]).unwrap();
            function.global = self.function_name(&self.print_type(result));
        }
    }

    pub fn function_name(&self, result: &str) -> Global {
        let result = self.parse_type(result);
        let signature = self.globals.plain(Op::TypeFunction, None, &[result.into()]);
        self.globals.plain(Op::Function, Some(result), &[signature.into()])
    }

    fn parse_type(&self, text: &str) -> Global {
        let plain = |op, operands: &[Operand]| self.globals.plain(op, None, operands);
        if let Some(pointee) = text.strip_prefix('*') {
            let (storage, pointee) = pointee.split_once('/').unwrap_or(("Function", pointee));
            self.globals.pointer_type(
                named(storage, StorageClass::from_u32).unwrap(),
                self.parse_type(pointee),
            )
        } else if let Some((length, element)) =
            text.strip_prefix('[').and_then(|t| t.split_once(']'))
        {
            plain(
                Op::TypeArray,
                &[self.parse_type(element).into(), self.parse_operand(&format!("{length}u"))],
            )
        } else if let Some(members) = text.strip_prefix('{') {
            let members = members.trim_end_matches('}').split(',');
            plain(Op::TypeStruct, &members.map(|m| self.parse_type(m).into()).collect::<Vec<_>>())
        } else if let Some(width) = text.strip_prefix("vec") {
            plain(Op::TypeVector, &[self.parse_type("float").into(), self.parse_operand(width)])
        } else if text == "void" {
            plain(Op::TypeVoid, &[])
        } else {
            self.globals.scalar_type(SCALARS.into_iter().find(|s| s.name() == text).expect(text))
        }
    }

    pub fn parse_operand(&self, text: &str) -> Operand {
        let constant = |scalar, value| {
            self.globals.scalar_constant(self.globals.scalar_type(scalar), scalar, value)
        };
        let integer = |suffix| text.strip_suffix(suffix)?.parse::<i64>().ok();
        Operand::Global(if let Ok(word) = text.parse() {
            return Operand::Literal(word);
        } else if let Some((pointer, name)) =
            text.strip_prefix('@').and_then(|t| t.rsplit_once('/'))
        {
            let ty = self.parse_type(&format!("*{pointer}"));
            let (name, initial) = name.split_once('=').map_or((name, None), |(n, i)| (n, Some(i)));
            let mut data = GlobalData::new(Op::Variable, Some(ty), &self.globals[ty].operands[..1]);
            data.operands.extend(initial.map(|initial| self.parse_operand(initial)));
            data.key = (!name.is_empty()).then(|| self.symbols.intern(name));
            self.globals.intern(data)
        } else if let Some(ty) = text.strip_prefix("undef:") {
            self.globals.plain(Op::Undef, Some(self.parse_type(ty)), &[])
        } else if let Some(result) = text.strip_prefix("fn:") {
            self.function_name(result)
        } else if let Some((ty, parts)) = text.strip_suffix(')').and_then(|t| t.split_once('(')) {
            let parts: Vec<_> = parts.split(',').map(|part| self.parse_operand(part)).collect();
            self.globals.plain(Op::ConstantComposite, Some(self.parse_type(ty)), &parts)
        } else if text == "std450" {
            self.context().standard_set
        } else if let Ok(truth) = text.parse::<bool>() {
            constant(Scalar::Bool, truth.into())
        } else if let Some(value) = integer('i') {
            constant(Scalar::I32, value as u64)
        } else if let Some(value) = integer('u') {
            constant(Scalar::U32, value as u64)
        } else {
            constant(Scalar::F32, text.parse::<f64>().expect(text).to_bits())
        })
    }

    pub fn print(&self, function: &Function) -> String {
        let function = &compact(function);
        let line = |&value: &Value| {
            let inst = &function.insts[value];
            let mut words = Vec::from_iter(
                inst.ty.map(|ty| format!("%{}: {} =", value.index(), self.print_type(ty))),
            );
            words.push(
                Op::from_u32(inst.op.0.into())
                    .map_or(inst.op.0.to_string(), |op| format!("{op:?}")),
            );
            let operands =
                function.operands(value).iter().skip(function.is(value, Op::Variable).into());
            words.extend(operands.map(|&operand| self.print_operand(operand)));
            words.extend(inst.marks.iter_names().map(|(mark, _)| format!("!{mark}")));
            format!("    {}\n", words.join(" "))
        };
        let mut text: String =
            function.parameters.iter().chain(&function.variables).map(line).collect();
        for &block in &function.order {
            text.extend((block.index() > 0).then(|| format!("{}:\n", label(block))));
            text.extend(function.blocks[block].insts.iter().map(line));
        }
        text
    }

    fn print_type(&self, ty: Global) -> String {
        let (cx, data) = (self.context(), &self.globals[ty]);
        let mut parts =
            data.operands.iter().filter_map(|part| part.as_global()).map(|p| self.print_type(p));
        match (data.op.known(), cx.part_count(ty).unwrap_or(0)) {
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeVector, width) => format!("vec{width}"),
            (Op::TypeArray, length) => format!("[{length}]{}", parts.next().unwrap()),
            (Op::TypeStruct, _) => format!("{{{}}}", parts.collect::<Vec<_>>().join(",")),
            (Op::TypePointer, _) => {
                format!("*{:?}/{}", cx.storage(ty).unwrap(), parts.next().unwrap())
                    .replace("Function/", "")
            }
            _ => self.globals.as_scalar(ty).unwrap().name().into(),
        }
    }

    fn print_operand(&self, operand: Operand) -> String {
        let data = match (operand, self.context().scalar(operand)) {
            (Operand::Literal(word), _) => return word.to_string(),
            (Operand::Value(value), _) => return format!("%{}", value.index()),
            (Operand::Block(block), _) => return label(block),
            (_, Some((Scalar::Bool, truth))) => return (truth != 0).to_string(),
            (_, Some((Scalar::I32, value))) => return format!("{}i", value as i64),
            (_, Some((Scalar::U32, value))) => return format!("{value}u"),
            (_, Some((_, value))) => return format!("{:?}", f64::from_bits(value)),
            (Operand::Global(global), None) => &self.globals[global],
        };
        let Some(ty) = data.ty.map(|ty| self.print_type(ty)) else { return "std450".into() };
        let parts = data.operands.iter().map(|&part| self.print_operand(part));
        match data.op.known() {
            Op::Undef => format!("undef:{ty}"),
            Op::Function => format!("fn:{ty}"),
            Op::Variable => {
                let initial: String = parts.skip(1).map(|initial| format!("={initial}")).collect();
                format!("@{}/{}{initial}", &ty[1..], data.key.map_or("", |key| &self.symbols[key]))
            }
            _ => format!("{ty}({})", parts.collect::<Vec<_>>().join(",")),
        }
    }
}

fn label(block: Block) -> String {
    if block.index() == 0 { "entry".into() } else { format!("b{}", block.index()) }
}
