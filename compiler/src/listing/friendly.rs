//! Readable names for ids in assembly, such as `%main`, `%v4float` and `%uint_1`, and the text of
//! the numbers that they are named after.

use half::f16;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decode::{Instruction, Module, Operand};
use crate::spirv::Op;

/// Longer names, as deeply nested types have, help nobody.
const LONGEST_NAME: usize = 200;

#[derive(Default)]
pub(super) struct Names {
    by_id: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// The next suffix for each name that was wanted more than once.
    suffixes: FxHashMap<String, u32>,
}

impl Names {
    pub fn of(module: &Module) -> Names {
        let mut names = Names::default();
        for instruction in &module.instructions {
            if let Some((id, name)) = names.suggest(module, instruction) {
                names.give(id, &name);
            }
        }
        names
    }

    /// The name of `id` without its `%`, which is its number if it has no other.
    pub fn get(&self, id: u32) -> String {
        self.by_id.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn give(&mut self, id: u32, wanted: &str) {
        if self.by_id.contains_key(&id) || wanted.len() > LONGEST_NAME {
            return;
        }
        let mut stem = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if stem.bytes().all(|byte| byte.is_ascii_digit()) {
            stem.insert(0, '_');
        }
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(stem.clone()).or_default();
            name = format!("{stem}_{suffix}");
            *suffix += 1;
        }
        self.by_id.insert(id, name);
    }

    fn suggest(&self, module: &Module, instruction: &Instruction) -> Option<(u32, String)> {
        let word = |index| instruction.word(index);
        let part = |index| word(index).map(|id| self.get(id));
        let name = match (instruction.opcode.known(), &instruction.operands[..]) {
            (Op::Name, _) => return Some((word(0)?, instruction.text(1)?.to_owned())),
            (Op::TypeVoid, _) => "void".into(),
            (Op::TypeBool, _) => "bool".into(),
            (Op::TypeInt, _) => integer_name(word(0)?, word(1)? != 0),
            (Op::TypeFloat, [_, Operand::Named { names, .. }]) => names.as_ref()?.concat(),
            (Op::TypeFloat, [Operand::Literal(16)]) => "half".into(),
            (Op::TypeFloat, [Operand::Literal(32)]) => "float".into(),
            (Op::TypeFloat, [Operand::Literal(64)]) => "double".into(),
            (Op::TypeVector, _) => format!("v{}{}", word(1)?, part(0)?),
            (Op::TypeMatrix, _) => format!("mat{}{}", word(1)?, part(0)?),
            (Op::TypeArray, _) => format!("_arr_{}_{}", part(0)?, part(1)?),
            (Op::TypeRuntimeArray, _) => format!("_runtimearr_{}", part(0)?),
            (Op::TypeStruct, _) => format!("_struct_{}", instruction.result?),
            (Op::TypePointer, [Operand::Named { names, .. }, _]) => {
                format!("_ptr_{}_{}", names.as_ref()?.concat(), part(1)?)
            }
            (Op::ConstantTrue, _) => "true".into(),
            (Op::ConstantFalse, _) => "false".into(),
            (Op::Constant, &[Operand::Number(ty, words)]) => {
                format!("{}_{}", self.get(ty), decimal(module, ty, words)?.replace('-', "n"))
            }
            _ => return None,
        };
        Some((instruction.result?, name))
    }
}

fn integer_name(width: u32, signed: bool) -> String {
    let sign = if signed { "" } else { "u" };
    match width {
        8 => format!("{sign}char"),
        16 => format!("{sign}short"),
        64 => format!("{sign}long"),
        _ => format!("{sign}int"),
    }
}

/// A literal of the type `ty` in decimal, if an assembler reads that back to the same bits.
pub(super) fn decimal(module: &Module, ty: u32, words: &[u32]) -> Option<String> {
    let ty = module.definition(ty)?;
    let bits = words.iter().rev().fold(0u64, |bits, &word| bits << 32 | u64::from(word));
    let single = |x: f32| (x.is_normal() || x == 0.0).then(|| format!("{x:?}"));
    let double = |x: f64| (x.is_normal() || x == 0.0).then(|| format!("{x:?}"));
    let text = match (ty.opcode.known(), ty.word(0)?, ty.word(1)) {
        (Op::TypeInt, _, Some(0)) => bits.to_string(),
        (Op::TypeInt, 64, _) => (bits as i64).to_string(),
        (Op::TypeInt, ..) => (bits as i32).to_string(),
        (Op::TypeFloat, 16, None) => single(f16::from_bits(bits as u16).to_f32())?,
        (Op::TypeFloat, 32, None) => single(f32::from_bits(bits as u32))?,
        (Op::TypeFloat, 64, None) => double(f64::from_bits(bits))?,
        _ => return None,
    };
    Some(text.strip_suffix(".0").unwrap_or(&text).to_owned())
}
