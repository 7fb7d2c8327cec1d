//! Standard SPIR-V assembly, which `spirv-as` reads back.

use super::decode::{Instruction, Module, Operand};
use super::friendly::{self, Names};

/// The module as standard SPIR-V assembly.
///
/// If it has an instruction that no grammar describes, ids are written as their numbers, for
/// `spirv-as --preserve-numeric-ids`: any word of such an instruction may be an id.
pub fn assembly(words: &[u32]) -> String {
    let module = Module::decode(words);
    let all_known = module.instructions.iter().all(|instruction| instruction.name.is_some());
    let names = if all_known { Names::of(&module) } else { Names::default() };
    let [_, minor, major, _] = module.version.to_le_bytes();
    let mut text = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {:#x}\n; Bound: {}\n; Schema: {}\n",
        module.generator, module.bound, module.schema
    );
    for instruction in &module.instructions {
        text += &line(&module, &names, instruction);
    }
    text
}

fn line(module: &Module, names: &Names, instruction: &Instruction) -> String {
    let id = |id| format!("%{}", names.get(id));
    let mut parts = vec![match instruction.name {
        Some(name) => format!("Op{name}"),
        None => format!("OpUnknown({}, {})", instruction.opcode.0, instruction.operands.len() + 1),
    }];
    parts.extend(instruction.ty.map(id));
    // After a raw word, which starts with `!`, an assembler no longer knows what a name means.
    let mut raw = false;
    for operand in &instruction.operands {
        let part = match operand {
            Operand::Id(operand) => id(*operand),
            Operand::Literal(word) => word.to_string(),
            Operand::Number(ty, words) => friendly::decimal(module, *ty, words)
                .filter(|_| !raw)
                .unwrap_or_else(|| raw_words(words)),
            Operand::Text(text) => {
                format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            Operand::Named { names: Some(names), .. } if !raw => names.join("|"),
            Operand::Extended(number, name) if goes_by_number(module, instruction, *name) => {
                number.to_string()
            }
            Operand::Extended(_, Some(name)) | Operand::Operation(_, Some(name)) => (*name).into(),
            Operand::Named { word, .. }
            | Operand::Extended(word, None)
            | Operand::Operation(word, None) => raw_words(&[*word]),
        };
        raw |= part.starts_with('!');
        parts.push(part);
    }
    let result = instruction.result.map_or(String::new(), |result| id(result) + " =");
    format!("{result:>14} {}\n", parts.join(" "))
}

/// An assembler need not know a non-semantic set, but it does know the debug information's.
fn goes_by_number(module: &Module, instruction: &Instruction, name: Option<&str>) -> bool {
    let set = instruction.word(0).and_then(|id| module.imported_set(id)).unwrap_or_default();
    set.starts_with("NonSemantic.") && !(set.contains("DebugInfo") && name.is_some())
}

fn raw_words(words: &[u32]) -> String {
    words.iter().map(|word| format!("!{word:#x}")).collect::<Vec<_>>().join(" ")
}
