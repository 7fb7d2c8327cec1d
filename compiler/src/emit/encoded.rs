//! A function as words, with slots in place of ids.

use crate::db::Store;
use crate::ir::{
    Decoration, Function, Global, Globals, Inst, Marks, Notes, Operand, SmallTypes, Value,
};
use crate::spirv::{Capability, DecorationKind, Need, Op, Opcode, string_words};
use rustc_hash::FxHashMap;

/// Words, of which some are the numbers of slots.
#[derive(Debug, Default, PartialEq)]
pub struct Template {
    words: Vec<u32>,
    gaps: Vec<u32>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Encoded {
    /// The global that each slot stands for; None for an id of the function's own.
    pub slots: Vec<Option<Global>>,
    pub code: Template,
    pub names: Template,
    pub decorations: Template,
    pub needs: Vec<Need>,
    /// An instruction has more operands than SPIR-V allows.
    pub is_oversized: bool,
}

impl Template {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn append(&self, ids: &[u32], out: &mut Vec<u32>) {
        let start = out.len();
        out.resize(start + self.len(), 0);
        self.fill(ids, &mut out[start..]);
    }

    pub fn fill(&self, ids: &[u32], copy: &mut [u32]) {
        copy.copy_from_slice(&self.words);
        for &gap in &self.gaps {
            let word = &mut copy[gap as usize];
            *word = ids[*word as usize];
        }
    }

    #[inline]
    fn slot(&mut self, slot: u32) {
        self.gaps.push(self.words.len() as u32);
        self.words.push(slot);
    }
}

#[inline]
pub fn header(op: impl Into<Opcode>, operand_words: usize) -> u32 {
    (operand_words as u32 + 1) << 16 | u32::from(op.into().0)
}

/// The instruction that states a decoration, and its words between the target and the operands.
pub fn decoration_head(decoration: &Decoration) -> (u32, impl Iterator<Item = u32> + use<>) {
    let has_ids = decoration.operands.iter().any(|operand| operand.as_global().is_some());
    let op = match (decoration.member.is_some(), has_ids, decoration.is_string) {
        (false, true, _) => Op::DecorateId,
        (false, _, true) => Op::DecorateString,
        (false, ..) => Op::Decorate,
        (true, true, _) => Op::MemberDecorateIdEXT,
        (true, _, true) => Op::MemberDecorateString,
        (true, ..) => Op::MemberDecorate,
    };
    let words = 2 + usize::from(decoration.member.is_some()) + decoration.operands.len();
    (header(op, words), decoration.member.into_iter().chain([decoration.kind]))
}

const MARKS: [(Marks, DecorationKind); 3] = [
    (Marks::RELAXED_PRECISION, DecorationKind::RelaxedPrecision),
    (Marks::NO_CONTRACTION, DecorationKind::NoContraction),
    (Marks::NON_UNIFORM, DecorationKind::NonUniform),
];

/// SPIR-V's limits on one `OpSwitch`, and on any instruction.
pub const MAX_LABELS: usize = 16_383;
pub const MAX_OPERANDS: usize = 65_532;

const UNSET: u32 = u32::MAX;

struct Encoder<'a> {
    store: &'a Store,
    function: &'a Function,
    with_names: bool,
    /// The slot of each value, and then of each block.
    own: Vec<u32>,
    globals: FxHashMap<Global, u32>,
    out: Encoded,
}

impl Encoded {
    pub fn new(store: &Store, function: &Function, with_names: bool) -> Encoded {
        let count = function
            .order
            .iter()
            .map(|&block| 1 + function.blocks[block].insts.len())
            .sum::<usize>()
            + function.variables.len();
        let mut out = Encoded { slots: Vec::with_capacity(count + 16), ..Encoded::default() };
        out.code = Template {
            words: Vec::with_capacity(9 * count / 2 + 16),
            gaps: Vec::with_capacity(7 * count / 2 + 16),
        };
        let mut encoder = Encoder {
            store,
            function,
            with_names,
            own: vec![UNSET; function.insts.len() + function.blocks.len()],
            globals: FxHashMap::with_capacity_and_hasher(count.min(100), Default::default()),
            out,
        };
        encoder.function();
        let mut out = encoder.out;
        if out.slots.iter().flatten().any(|&global| store.globals.touches_small_types(global)) {
            out.needs.extend(small_arithmetic(&store.globals, function).arithmetic());
        }
        out
    }
}

impl Encoder<'_> {
    #[inline]
    fn slot(&mut self, operand: Operand) -> u32 {
        let next = self.out.slots.len() as u32;
        let slot = match operand {
            Operand::Value(value) => &mut self.own[value.index()],
            Operand::Block(block) => &mut self.own[self.function.insts.len() + block.index()],
            Operand::Global(global) => self.globals.entry(global).or_insert(UNSET),
            Operand::Literal(word) => return word,
        };
        if *slot == UNSET {
            *slot = next;
            self.out.slots.push(operand.as_global());
        }
        *slot
    }

    #[inline]
    fn operand(&mut self, operand: Operand) {
        if let Operand::Literal(word) = operand {
            return self.out.code.words.push(word);
        }
        let slot = self.slot(operand);
        self.out.code.slot(slot);
    }

    fn function(&mut self) {
        let function = self.function;
        let head = &self.store.globals[function.global];
        self.out.code.words.push(header(Op::Function, 4));
        let operands =
            [function.global.into(), Operand::Literal(function.control), head.operands[0]];
        head.ty
            .map(Operand::Global)
            .into_iter()
            .chain(operands)
            .for_each(|operand| self.operand(operand));
        function
            .notes
            .inspect(|&notes| self.notes(function.global.into(), &self.store.globals.notes[notes]));
        function.parameters.iter().for_each(|&value| self.instruction(value));
        for (position, &block) in function.order.iter().enumerate() {
            self.out.code.words.push(header(Op::Label, 1));
            self.operand(block.into());
            let variables = if position == 0 { &function.variables[..] } else { &[] };
            variables
                .iter()
                .chain(&function.blocks[block].insts)
                .for_each(|&value| self.instruction(value));
        }
        self.out.code.words.push(header(Op::FunctionEnd, 0));
    }

    #[inline]
    fn instruction(&mut self, value: Value) {
        let Inst { op, marks, ty, operands, notes } = self.function.insts[value];
        self.out.code.words.push(header(op, operands.len() + 2 * usize::from(ty.is_some())));
        if operands.len() > 2 * MAX_LABELS {
            let labels =
                self.function.operands[operands].iter().filter(|it| it.as_block().is_some());
            self.out.is_oversized |= operands.len() > MAX_OPERANDS
                || op == Op::Switch && labels.count() > MAX_LABELS + 1;
        }
        if let Some(ty) = ty {
            self.operand(ty.into());
            self.operand(value.into());
        }
        self.function.operands[operands].iter().for_each(|&operand| self.operand(operand));
        if !marks.is_empty() && ty.is_some() {
            for &(_, kind) in MARKS.iter().filter(|row| marks.contains(row.0)) {
                self.decoration(value.into(), &Decoration::new(None, kind, &[]));
            }
            if marks.contains(Marks::NON_UNIFORM) {
                self.need(Capability::ShaderNonUniform.into());
            }
        }
        notes.inspect(|&notes| self.notes(value.into(), &self.store.globals.notes[notes]));
    }

    fn need(&mut self, need: Need) {
        if !self.out.needs.contains(&need) {
            self.out.needs.push(need);
        }
    }

    fn notes(&mut self, target: Operand, notes: &Notes) {
        if let Some(name) = notes.name.filter(|_| self.with_names) {
            let (name, slot) = (&self.store.types.symbols[name], self.slot(target));
            self.out.names.words.push(header(Op::Name, 2 + name.len() / 4));
            self.out.names.slot(slot);
            self.out.names.words.extend(string_words(name));
        }
        notes.decorations.iter().for_each(|decoration| self.decoration(target, decoration));
        notes.needs.iter().for_each(|&need| self.need(need));
    }

    fn decoration(&mut self, target: Operand, decoration: &Decoration) {
        let ((header, head), slot) = (decoration_head(decoration), self.slot(target));
        self.out.decorations.words.push(header);
        self.out.decorations.slot(slot);
        self.out.decorations.words.extend(head);
        for &operand in &decoration.operands {
            match (operand, self.slot(operand)) {
                (Operand::Literal(_), word) => self.out.decorations.words.push(word),
                (_, slot) => self.out.decorations.slot(slot),
            }
        }
    }
}

/// The 8- and 16-bit types that the function does more with than load, store and change width.
fn small_arithmetic(globals: &Globals, function: &Function) -> SmallTypes {
    let of = |ty: Option<Global>| ty.map_or(SmallTypes::empty(), |ty| globals.small_types(ty));
    let type_of = |operand: &Operand| operand.as_value().and_then(|value| function.insts[value].ty);
    let mut found = SmallTypes::empty();
    for value in function.values() {
        let (inst, operands) = (&function.insts[value], function.operands(value));
        let is_aggregate = |ty: Option<Global>| {
            ty.is_some_and(|ty| matches!(globals[ty].op.known(), Op::TypeStruct | Op::TypeArray))
        };
        found |= match inst.op.known() {
            Op::Variable | Op::FunctionParameter
                if inst.ty.is_some_and(|ty| globals[ty].op == Op::TypePointer) =>
            {
                of(inst.ty.and_then(|ty| globals[ty].operands.get(1)?.as_global()))
            }
            Op::Load if !is_aggregate(inst.ty) => continue,
            Op::Store if !is_aggregate(type_of(&operands[1])) => continue,
            Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert => continue,
            _ => operands.iter().fold(of(inst.ty), |found, operand| found | of(type_of(operand))),
        };
    }
    found
}
