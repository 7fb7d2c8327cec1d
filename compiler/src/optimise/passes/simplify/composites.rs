//! Looks through the instructions that build and take apart vectors and aggregates.

use crate::ir::{Function, Global, Operand, Value};
use crate::optimise::context::Context;
use crate::spirv::Op;
use smallvec::SmallVec;

/// How many instructions one question looks through, so that long chains stay linear.
const MAX_STEPS: usize = 16;

/// Where a part of a composite comes from.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Value(Operand),
    Of(Operand, u32),
}

type Operands = SmallVec<Operand, 6>;

fn width(cx: &Context, function: &Function, operand: Operand) -> Option<u32> {
    Some(cx.vector(cx.type_of(function, operand)?)?.1)
}

fn find_part(cx: &Context, function: &Function, whole: Operand, index: u32) -> Part {
    let mut part = Part::Of(whole, index);
    for _ in 0..MAX_STEPS {
        let Part::Of(whole, index) = part else { break };
        let Some(earlier) = step_back(cx, function, whole, index) else { break };
        part = earlier;
    }
    part
}

fn step_back(cx: &Context, function: &Function, whole: Operand, index: u32) -> Option<Part> {
    let value = match whole {
        Operand::Global(constant) => return cx.constant_part(constant, index).map(Part::Value),
        _ => whole.as_value().filter(|&value| function.is_plain(value))?,
    };
    let (inst, operands) = (&function.insts[value], function.operands(value));
    if inst.op == Op::CompositeInsert {
        let &[object, rest, Operand::Literal(at)] = operands else { return None };
        Some(if at == index { Part::Value(object) } else { Part::Of(rest, index) })
    } else if inst.op == Op::VectorShuffle {
        let (lane, first) =
            (operands.get(2 + index as usize)?.as_literal()?, width(cx, function, operands[0])?);
        let second = || (lane != u32::MAX).then(|| Part::Of(operands[1], lane - first));
        if lane < first { Some(Part::Of(operands[0], lane)) } else { second() }
    } else if inst.op != Op::CompositeConstruct {
        None
    } else if cx.part_count(inst.ty?)? as usize == operands.len() {
        operands.get(index as usize).copied().map(Part::Value)
    } else {
        cx.vector(inst.ty?)?;
        let mut index = index;
        operands.iter().find_map(|&piece| {
            let lanes = width(cx, function, piece);
            let found = lanes.map_or(Part::Value(piece), |_| Part::Of(piece, index));
            index
                .checked_sub(lanes.unwrap_or(1))
                .map(|rest| index = rest)
                .is_none()
                .then_some(found)
        })
    }
}

pub fn extract(cx: &Context, function: &mut Function, value: Value) -> Option<Operand> {
    let mut operands = Operands::from(function.operands(value));
    if function.is(value, Op::VectorExtractDynamic) {
        let index =
            cx.index(operands[1]).filter(|&i| Some(i) < width(cx, function, operands[0]))?;
        operands[1] = Operand::Literal(index);
    }
    let mut rest = &mut operands[..];
    while let [whole, Operand::Literal(index), ..] = *rest {
        match find_part(cx, function, whole, index) {
            Part::Value(part) => {
                rest = &mut rest[1..];
                rest[0] = part;
            }
            Part::Of(whole, index) => {
                rest[..2].copy_from_slice(&[whole, Operand::Literal(index)]);
                function.rewrite(value, Op::CompositeExtract, rest);
                return None;
            }
        }
    }
    Some(rest[0])
}

/// Finds the shortest way to make what a construct, insert or shuffle makes.
pub fn rebuild(cx: &Context, function: &mut Function, value: Value) -> Option<Operand> {
    let ty = function.insts[value].ty?;
    let count = cx.part_count(ty)?;
    let is_vector = cx.vector(ty).is_some();
    if !is_vector && !function.is(value, Op::CompositeConstruct) {
        return None;
    }
    let parts: SmallVec<Part, 4> =
        (0..count).map(|i| find_part(cx, function, value.into(), i)).collect();
    let known = |part: &Part| match *part {
        Part::Value(part) if cx.is_constant(part) => Some(part),
        _ => None,
    };
    if let Some(constants) = parts.iter().map(known).collect::<Option<Operands>>() {
        return Some(cx.globals.plain(Op::ConstantComposite, Some(ty), &constants).into());
    }
    let sources: SmallVec<Part, 4> = parts.iter().map(|&part| source(function, part)).collect();
    if let Some(whole) = whole_run(&sources, count).filter(|&w| cx.type_of(function, w) == Some(ty))
    {
        return Some(whole).filter(|&whole| whole != value.into());
    }
    if !is_vector
        || sources.iter().any(|&part| matches!(part, Part::Of(whole, _) if whole == value.into()))
    {
        return None;
    }
    if let Some(operands) = as_shuffle(cx, function, ty, &sources) {
        function.rewrite(value, Op::VectorShuffle, &operands);
    } else if let Some(operands) = as_pieces(cx, function, &parts, &sources) {
        function.rewrite(value, Op::CompositeConstruct, &operands);
    }
    None
}

/// The composite that a part was extracted from, if it was.
fn source(function: &Function, part: Part) -> Part {
    let Part::Value(value) = part else { return part };
    match function.defined_by(value, Op::CompositeExtract) {
        Some(&[whole, Operand::Literal(index)]) => Part::Of(whole, index),
        _ => part,
    }
}

/// The composite whose first `count` parts these start with, in order.
fn whole_run(parts: &[Part], count: u32) -> Option<Operand> {
    let &Part::Of(whole, _) = parts.first()? else { return None };
    let run = parts.get(..count as usize)?;
    run.iter().zip(0..).all(|(&part, index)| part == Part::Of(whole, index)).then_some(whole)
}

fn as_shuffle(cx: &Context, function: &Function, ty: Global, sources: &[Part]) -> Option<Operands> {
    let &Part::Of(first, _) = sources.first()? else { return None };
    let offset = width(cx, function, first)?;
    let mut operands = Operands::from([first, first]);
    for &part in sources {
        let Part::Of(whole, index) = part else { return None };
        let (component, _) = cx.vector(cx.type_of(function, whole)?)?;
        if whole != first && operands[1] == first {
            operands[1] = whole;
        }
        if Some(component) != cx.globals.part_type(ty, 0) || !operands[..2].contains(&whole) {
            return None;
        }
        operands.push(Operand::Literal(if whole == first { index } else { offset + index }));
    }
    Some(operands)
}

/// The scalars and whole vectors that make up a vector.
fn as_pieces(
    cx: &Context,
    function: &Function,
    parts: &[Part],
    sources: &[Part],
) -> Option<Operands> {
    let mut pieces = Operands::new();
    let mut index = 0;
    while index < parts.len() {
        let lanes = match sources[index] {
            Part::Of(whole, _) => width(cx, function, whole),
            Part::Value(_) => None,
        };
        let run = lanes.and_then(|lanes| Some((whole_run(&sources[index..], lanes)?, lanes)));
        let (piece, lanes) = match (run, parts[index]) {
            (Some(run), _) => run,
            (None, Part::Value(scalar)) => (scalar, 1),
            (None, Part::Of(..)) => return None,
        };
        pieces.push(piece);
        index += lanes as usize;
    }
    Some(pieces)
}
