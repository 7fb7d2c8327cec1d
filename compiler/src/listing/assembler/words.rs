//! Cuts assembly into words.

use logos::Logos;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
pub enum Class {
    #[regex(r#"%[^\s;"=]+"#)]
    Id,
    #[token("=")]
    Equals,
    #[regex(r#"Op[A-Z][^\s;"=]*"#)]
    Opcode,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    String,
    /// `!` and a number, which is put out as it is.
    #[regex(r#"![^\s;"=]+"#)]
    Raw,
    /// A number or a name.
    #[regex(r#"[^\s;"=]+"#, priority = 0)]
    Bare,
}

#[derive(Clone)]
pub struct Word<'t> {
    /// None for a string that never ends.
    pub class: Option<Class>,
    pub text: &'t str,
    pub span: Range<usize>,
}

pub fn split(text: &str) -> Vec<Word<'_>> {
    let word = |(class, span): (Result<_, _>, Range<usize>)| Word {
        class: class.ok(),
        text: &text[span.clone()],
        span,
    };
    Class::lexer(text).spanned().map(word).collect()
}

impl Word<'_> {
    pub fn is(&self, class: Class) -> bool {
        self.class == Some(class)
    }

    /// What a string holds. A backslash takes the next character as it is.
    pub fn string(&self) -> Option<String> {
        let mut rest = self.is(Class::String).then(|| self.text[1..self.text.len() - 1].chars())?;
        let next = || rest.next().and_then(|c| if c == '\\' { rest.next() } else { Some(c) });
        Some(std::iter::from_fn(next).collect())
    }
}
