//! The forms in which one module can be written.

use crate::compiler::listing;
use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    #[default]
    Binary,
    Assembly,
    /// Hexadecimal words between commas.
    Numbers,
    /// The same in braces.
    Initializer,
    /// A C header that declares an array of this name.
    Array(String),
    /// The same with an array of bytes, as DXC writes it.
    Bytes(String),
}

impl Format {
    pub fn encode<'a>(&self, words: &'a [u32]) -> Cow<'a, [u8]> {
        let text = match self {
            Format::Binary => return bytemuck::cast_slice(words).into(),
            Format::Assembly => listing::assembly(words),
            Format::Numbers => format!("{}\n", numbers(words, "")),
            Format::Initializer => format!("{{{}}}\n", numbers(words, "")),
            Format::Array(name) => {
                let numbers = numbers(words, "\t");
                format!("#pragma once\nconst uint32_t {name}[] = {{\n\t{numbers}\n}};\n")
            }
            Format::Bytes(name) => {
                let line = |bytes: &[u8]| bytes.iter().map(|it| format!(" {it:#04x},")).collect();
                let lines: Vec<String> = bytemuck::cast_slice(words).chunks(12).map(line).collect();
                format!("const unsigned char {name}[] = {{\n{}\n}};\n", lines.join("\n"))
            }
        };
        text.into_bytes().into()
    }
}

/// `words` as C and Rust spell them, eight to a line; lines after the first start with `indent`.
pub fn numbers(words: &[u32], indent: &str) -> String {
    let mut text = String::with_capacity(words.len() * 12);
    for (index, word) in words.iter().enumerate() {
        if index > 0 {
            text.push(',');
            if index % 8 == 0 {
                text.push('\n');
                text.push_str(indent);
            }
        }
        // The formatter would take five times as long.
        let digit =
            |place: u32| char::from(b"0123456789abcdef"[(word >> (4 * place)) as usize & 15]);
        text.push_str("0x");
        text.extend((0..8).rev().map(digit));
    }
    text
}
