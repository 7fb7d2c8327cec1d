//! A function as words, with its own ids counted from zero and gaps for those of globals.

use super::template::{Pen, Template, Word};
use super::words::{MAX_LABELS, MAX_OPERANDS, decoration_head, header};
use crate::base::{Id, Recent};
use crate::db::Store;
use crate::ir::{
    Block, Decoration, Function, Global, Globals, Inst, Marks, Notes, Operand, SmallTypes, Value,
};
use crate::spirv::{Capability, DecorationKind, Need, Op, string_words};

#[derive(Debug, Default)]
pub struct Encoded {
    /// The global that each slot stands for, in the order of first mention. One may have several.
    pub slots: Vec<Global>,
    /// How many values and blocks it has.
    pub own_ids: u32,
    pub code: Template,
    pub names: Template,
    pub decorations: Template,
    pub needs: Vec<Need>,
    /// An instruction has more operands than SPIR-V allows.
    pub is_oversized: bool,
}

const MARKS: [(Marks, DecorationKind); 3] = [
    (Marks::RELAXED_PRECISION, DecorationKind::RelaxedPrecision),
    (Marks::NO_CONTRACTION, DecorationKind::NoContraction),
    (Marks::NON_UNIFORM, DecorationKind::NonUniform),
];

/// Says what word each operand of one function is.
struct Numbering {
    /// The id of each value, and from `first_block` on of each block.
    own: Vec<u32>,
    first_block: usize,
    slots: Vec<Global>,
    recent: Recent<Global, u32, 128>,
}

/// Writes all that is said of a function and its instructions outside the code.
struct Annotator<'a> {
    store: &'a Store,
    with_names: bool,
    numbering: &'a mut Numbering,
    out: &'a mut Encoded,
}

impl Encoded {
    pub fn new(store: &Store, function: &Function, with_names: bool) -> Encoded {
        let mut own = vec![0; function.insts.len() + function.blocks.len()];
        let (own_ids, words, annotated) = survey(function, &mut own);
        let (first_block, slots) = (function.insts.len(), Vec::with_capacity(8 + words / 16));
        let mut numbering = Numbering { own, first_block, slots, recent: Recent::default() };
        let code = code(&store.globals, function, &mut numbering, words);
        let mut out = Encoded { own_ids, code, ..Encoded::default() };
        let mut annotator =
            Annotator { store, with_names, numbering: &mut numbering, out: &mut out };
        function.notes.inspect(|&notes| annotator.notes(function.global.into(), notes));
        annotated.into_iter().for_each(|value| annotator.instruction(function, value));
        out.slots = numbering.slots;
        let is_small = |&global: &Global| store.globals.touches_small_types(global);
        if store.globals.has_small_types() && out.slots.iter().any(is_small) {
            out.needs.extend(small_arithmetic(&store.globals, function).arithmetic());
        }
        out
    }
}

/// The words of an instruction after its first.
#[inline]
fn operand_words(inst: &Inst) -> usize {
    inst.operands.len() + 2 * usize::from(inst.ty.is_some())
}

/// Each list of instructions in the order of the module, with the block that starts before it.
fn stretches(function: &Function) -> impl Iterator<Item = (Option<Block>, &[Value])> {
    let blocks =
        function.order.iter().map(|&block| (Some(block), &function.blocks[block].insts[..]));
    let (first, mut rest) = (function.order.first().copied(), blocks);
    let entry = rest.next().map(|(_, insts)| (None, insts));
    [(None, &function.parameters[..]), (first, &function.variables)]
        .into_iter()
        .chain(entry)
        .chain(rest)
}

/// Gives each value and block its id. Returns their number, that of the code's words, and the
/// instructions of which there is more to say.
fn survey(function: &Function, own: &mut [u32]) -> (u32, usize, Vec<Value>) {
    let insts = function.insts.values();
    let (of_values, of_blocks) = own.split_at_mut(insts.len());
    // `OpFunction`, `OpFunctionEnd` and the labels.
    let (mut next, mut words) = (0, 6 + 2 * function.order.len());
    let mut annotated = Vec::with_capacity(function.parameters.len() + function.variables.len());
    for (label, values) in stretches(function) {
        if let Some(block) = label {
            of_blocks[block.index()] = next;
            next += 1;
        }
        for &value in values {
            let inst = &insts[value.index()];
            of_values[value.index()] = next;
            next += u32::from(inst.ty.is_some());
            words += 1 + operand_words(inst);
            if !inst.marks.is_empty() || inst.notes.is_some() || inst.operands.len() > MAX_LABELS {
                annotated.push(value);
            }
        }
    }
    (next, words, annotated)
}

#[inline(never)]
fn code(
    globals: &Globals,
    function: &Function,
    numbering: &mut Numbering,
    words: usize,
) -> Template {
    let mut template = Template::with_room(words, words / 3);
    let (head, mut code) = (&globals[function.global], template.grow(words));
    code.put(Word::Literal(header(Op::Function, 4)));
    let operands = [function.global.into(), Operand::Literal(function.control), head.operands[0]];
    for operand in head.ty.map(Operand::Global).into_iter().chain(operands) {
        numbering.put(operand, &mut code);
    }
    for (label, values) in stretches(function) {
        if let Some(block) = label {
            code.put(Word::Literal(header(Op::Label, 1)));
            numbering.put(block.into(), &mut code);
        }
        for &value in values {
            let inst = &function.insts[value];
            code.put(Word::Literal(header(inst.op, operand_words(inst))));
            if let Some(ty) = inst.ty {
                numbering.put(ty.into(), &mut code);
                numbering.put(value.into(), &mut code);
            }
            for &operand in &function.operands[inst.operands] {
                numbering.put(operand, &mut code);
            }
        }
    }
    code.put(Word::Literal(header(Op::FunctionEnd, 0)));
    template
}

impl Numbering {
    #[inline(always)]
    fn put(&mut self, operand: Operand, out: &mut Pen) {
        // Tests in the order of frequency are predicted better than one jump.
        if let Operand::Value(value) = operand {
            return out.put(Word::Own(self.own[value.index()]));
        }
        match operand {
            Operand::Global(global) => out
                .put(Word::Slot(self.recent.get(global).unwrap_or_else(|| self.new_slot(global)))),
            Operand::Block(block) => out.put(Word::Own(self.own[self.first_block + block.index()])),
            _ => out.put(Word::Literal(operand.as_literal().unwrap_or(0))),
        }
    }

    #[cold]
    fn new_slot(&mut self, global: Global) -> u32 {
        self.slots.push(global);
        self.recent.put(global, self.slots.len() as u32 - 1)
    }
}

impl Annotator<'_> {
    fn instruction(&mut self, function: &Function, value: Value) {
        let Inst { marks, ty, operands, notes, .. } = function.insts[value];
        if !marks.is_empty() && ty.is_some() {
            for &(_, kind) in MARKS.iter().filter(|row| marks.contains(row.0)) {
                self.decoration(value.into(), &Decoration::new(None, kind, &[]));
            }
            if marks.contains(Marks::NON_UNIFORM) {
                self.need(Capability::ShaderNonUniform.into());
            }
        }
        notes.inspect(|&notes| self.notes(value.into(), notes));
        self.out.is_oversized |= operands.len() > MAX_LABELS && is_oversized(function, value);
    }

    fn need(&mut self, need: Need) {
        if !self.out.needs.contains(&need) {
            self.out.needs.push(need);
        }
    }

    fn notes(&mut self, target: Operand, notes: Id<Notes>) {
        let notes = &self.store.globals.notes[notes];
        if let Some(name) = notes.name.filter(|_| self.with_names) {
            let name = &self.store.types.symbols[name];
            let mut out = self.out.names.grow(3 + name.len() / 4);
            out.put(Word::Literal(header(Op::Name, 2 + name.len() / 4)));
            self.numbering.put(target, &mut out);
            string_words(name).for_each(|word| out.put(Word::Literal(word)));
        }
        notes.decorations.iter().for_each(|decoration| self.decoration(target, decoration));
        notes.needs.iter().for_each(|&need| self.need(need));
    }

    fn decoration(&mut self, target: Operand, decoration: &Decoration) {
        let (header, head) = decoration_head(decoration);
        let mut out = self
            .out
            .decorations
            .grow(3 + usize::from(decoration.member.is_some()) + decoration.operands.len());
        out.put(Word::Literal(header));
        self.numbering.put(target, &mut out);
        head.for_each(|word| out.put(Word::Literal(word)));
        decoration.operands.iter().for_each(|&operand| self.numbering.put(operand, &mut out));
    }
}

fn is_oversized(function: &Function, value: Value) -> bool {
    let operands = function.operands(value);
    let labels = operands.iter().filter(|operand| operand.as_block().is_some());
    operands.len() > MAX_OPERANDS
        || function.insts[value].op == Op::Switch && labels.count() > MAX_LABELS + 1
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
