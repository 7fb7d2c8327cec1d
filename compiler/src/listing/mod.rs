//! A module as text, in two forms over one decoder. Any words can be shown: what no grammar
//! describes is written as numbers. The standard form can be read back.

mod assembler;
mod assembly;
mod decode;
mod friendly;
mod glslang;
mod vocabulary;

pub use assembler::assemble;
pub use assembly::assembly;
pub use glslang::listing;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spirv::grammar::newer;
    use crate::spirv::{Op, string_words};

    fn module(instructions: &[(u16, &[u32])]) -> Vec<u32> {
        let mut words = vec![rspirv::spirv::MAGIC_NUMBER, 0x10300, 0, 9, 0];
        for &(opcode, operands) in instructions {
            words.push((operands.len() as u32 + 1) << 16 | u32::from(opcode));
            words.extend(operands);
        }
        words
    }

    fn instructions(text: &str) -> Vec<String> {
        let lines = text.lines().filter(|line| !line.starts_with([';', '/']) && !line.is_empty());
        lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn ids_are_named_and_numbers_keep_their_bits() {
        let name: Vec<u32> = [4].into_iter().chain(string_words("a\"b")).collect();
        let words = module(&[
            (Op::Name as u16, &name),
            (Op::TypeFloat as u16, &[1, 32]),
            (Op::TypeInt as u16, &[2, 64, 1]),
            (Op::Constant as u16, &[1, 3, 0.5f32.to_bits()]),
            (Op::Constant as u16, &[1, 4, f32::INFINITY.to_bits()]),
            (Op::Constant as u16, &[2, 5, !1, !0]),
        ]);
        let expected = [
            r#"OpName %a_b "a\"b""#,
            "%float = OpTypeFloat 32",
            "%long = OpTypeInt 64 1",
            "%float_0_5 = OpConstant %float 0.5",
            "%a_b = OpConstant %float !0x7f800000",
            "%long_n2 = OpConstant %long -2",
        ];
        assert_eq!(instructions(&assembly(&words)), expected);
        assert_eq!(
            instructions(&listing(&words))[5],
            "5: 2(int64_t) Constant 4294967294 4294967295"
        );
    }

    #[test]
    fn what_is_newer_than_any_grammar_is_shown_as_numbers() {
        let words = module(&[
            (Op::Capability as u16, &[newer::capability::ABORT_KHR]),
            (Op::Capability as u16, &[60_000]),
            (60_001, &[1, 2]),
            (newer::ABORT_KHR.0, &[1, 2]),
        ]);
        let expected = [
            "OpCapability AbortKHR",
            "OpCapability !0xea60",
            "OpUnknown(60001, 3) 1 2",
            "OpAbortKHR %1 %2",
        ];
        assert_eq!(instructions(&assembly(&words)), expected);
        let expected =
            ["Capability AbortKHR", "Capability 60000", "Unknown(60001) 1 2", "AbortKHR 1 2"];
        assert_eq!(instructions(&listing(&words)), expected);
    }

    #[test]
    fn a_module_that_is_cut_short_shows_its_whole_instructions() {
        let words = module(&[(Op::TypeVoid as u16, &[1]), (Op::TypeInt as u16, &[2, 32, 0])]);
        for length in 0..words.len() {
            assert_eq!(instructions(&listing(&words[..length])).len(), usize::from(length >= 7));
        }
    }
}
