//! The forms in which one module can be written.

use crate::compiler::listing;
use std::borrow::Cow;
use std::fmt::Write;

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
        let _ = write!(text, "{word:#010x}");
    }
    text
}
