//! Text to tokens and a table of directives.
//!
//! Invariant: [`Lexed`] shows no position, so an edit to comments or white space gives an equal
//! result and nothing that reads it runs again. Positions are the separate query [`layout`].

mod directive;
mod escape;
mod number;
mod position;
mod scan;
mod splice;
mod token;

pub use directive::{DIRECTIVES, Directive, DirectiveKind, Fault};
pub use escape::unescape;
pub use number::{BadNumber, Number};
pub use position::{Cursor, Layout};
pub use scan::single;
pub use token::{Class, Token, TokenFilter};

use crate::base::{Recent, Symbols};
use crate::source::{Db, File, Unreadable};
use logos::Logos;
use scan::Lexeme;
use splice::Spliced;
use std::num::NonZeroU64;
use std::ops::Range;

/// The most bytes in a name, number or string.
pub const MAX_TOKEN_LENGTH: usize = 1024;

#[derive(Debug, Default, PartialEq)]
pub struct Lexed {
    /// Those of directives too.
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
    /// The names for which [`may_be_predefined`] holds.
    pub special_names: Vec<Token>,
    /// Each with the index of a token.
    pub faults: Vec<(u32, Fault)>,
    spans: Spans,
}

/// The bytes of each token, once lines are joined. They are no part of what a [`Lexed`] is, so only
/// [`layout`], which depends on the text itself, may read them.
#[derive(Debug, Default)]
struct Spans(Vec<Range<u32>>);

impl PartialEq for Spans {
    fn eq(&self, _: &Spans) -> bool {
        true
    }
}

#[salsa::tracked]
pub fn lex(db: &dyn Db, file: File) -> Result<Lexed, Unreadable> {
    let text = file.content(db).text.as_ref().map_err(Unreadable::clone)?;
    db.files().charge(512 + 6 * text.len());
    Ok(tokenize(&db.store().types.symbols, &Spliced::new(text).text))
}

#[salsa::tracked]
pub fn layout(db: &dyn Db, file: File) -> Layout {
    let text = file.content(db).text.clone().unwrap_or_default();
    let joined = lex(db, file).as_ref().map_or(&[][..], |lexed| &lexed.spans.0);
    let spans = Spliced::new(&text).source_spans(joined);
    db.files().charge(9 * spans.len());
    Layout::new(text.clone(), spans)
}

/// Whether a name is spelled like those of the macros that the compiler defines.
#[inline]
pub fn may_be_predefined(name: &str) -> bool {
    name.starts_with("GL_") || name.starts_with("__") || name == "VULKAN"
}

fn tokenize(symbols: &Symbols, text: &str) -> Lexed {
    let (tokens, spans) = (Vec::with_capacity(text.len() / 3), Vec::with_capacity(text.len() / 3));
    let out = Lexed { tokens, spans: Spans(spans), ..Lexed::default() };
    let mut tokenizer =
        Tokenizer { symbols, lexer: Lexeme::lexer(text), recent: Recent::default(), out };
    tokenizer.lines();
    let mut out = tokenizer.out;
    out.special_names.sort_unstable_by_key(|name| name.symbol().index());
    out.special_names.dedup();
    directive::link_groups(&mut out.directives, &mut out.faults);
    out
}

/// The spelling of a lexeme of up to 15 bytes, with its length in the last.
type ShortKey = (u64, NonZeroU64);

#[inline]
fn short_key(text: &[u8], span: Range<usize>) -> Option<ShortKey> {
    let length = Some(span.end - span.start).filter(|&length| length < 16)?;
    let bytes = u128::from_le_bytes(*text.get(span.start..)?.first_chunk()?);
    let key = bytes & !(u128::MAX << (8 * length)) | (length as u128) << 120;
    Some((key as u64, NonZeroU64::new((key >> 64) as u64)?))
}

struct Tokenizer<'a> {
    symbols: &'a Symbols,
    lexer: logos::Lexer<'a, Lexeme>,
    /// A text repeats its words, and this is several times quicker than interning them again.
    recent: Recent<ShortKey, Token, 256>,
    out: Lexed,
}

impl Tokenizer<'_> {
    fn lines(&mut self) {
        let mut starts_line = true;
        while let Some(lexeme) = self.next() {
            match lexeme {
                Ok(Lexeme::Newline) => starts_line = true,
                Ok(Lexeme::Punctuation(Token::HASH)) if starts_line => self.directive(),
                _ => {
                    self.push(lexeme);
                    starts_line = false;
                }
            }
        }
    }

    #[inline(always)]
    fn next(&mut self) -> Option<Result<Lexeme, ()>> {
        // Most gaps are one space, for which the automaton would start twice.
        if self.lexer.remainder().starts_with(' ') {
            self.lexer.bump(1);
        }
        self.lexer.next()
    }

    #[inline(always)]
    fn push(&mut self, lexeme: Result<Lexeme, ()>) {
        if lexeme == Ok(Lexeme::OpenComment) {
            // The token gives the fault a place. The preprocessor takes it out again.
            let (start, at) = (self.out.tokens.len() as u32, self.lexer.span().start);
            self.out.faults.push((start, Fault::OpenComment));
            return self.put(Token::END, at..at + 2);
        }
        let token = match lexeme {
            Ok(Lexeme::Punctuation(token)) => token,
            _ => {
                let key = short_key(self.lexer.source().as_bytes(), self.lexer.span());
                let known = key.and_then(|key| self.recent.get(key));
                known.unwrap_or_else(|| self.new_token(lexeme, key))
            }
        };
        self.put(token, self.lexer.span());
    }

    #[inline(always)]
    fn put(&mut self, token: Token, span: Range<usize>) {
        self.out.tokens.push(token);
        self.out.spans.0.push(span.start as u32..span.end as u32);
    }

    #[inline(never)]
    fn new_token(&mut self, lexeme: Result<Lexeme, ()>, key: Option<ShortKey>) -> Token {
        let text = self.lexer.slice();
        let token = scan::token(self.symbols, lexeme, text);
        if token.is_name() && may_be_predefined(text) {
            self.out.special_names.push(token);
        }
        key.map_or(token, |key| self.recent.put(key, token))
    }

    /// From the `#` to the end of the line.
    fn directive(&mut self) {
        let start = self.out.tokens.len() as u32;
        let before = &self.lexer.source()[..self.lexer.span().start];
        self.push(Ok(Lexeme::Punctuation(Token::HASH)));
        let (mut kind, mut previous_end) = (DirectiveKind::Empty, 0);
        for position in 1.. {
            let Some(mut lexeme) = self.lexer.next().filter(|&next| next != Ok(Lexeme::Newline))
            else {
                break;
            };
            let (text, span) = (self.lexer.slice(), self.lexer.span());
            match (&mut kind, position) {
                (_, 1) => kind = DirectiveKind::named(text),
                (DirectiveKind::Define { ordinary, .. }, 2) => {
                    *ordinary =
                        !(may_be_predefined(text) || text.contains("__") || text == "defined");
                }
                (DirectiveKind::Define { adjoining, operators, .. }, _) => {
                    *adjoining |= position == 3 && span.start == previous_end;
                    *operators |= text.starts_with('#');
                }
                (DirectiveKind::Version { late_for_es }, 3) if text == "es" => {
                    *late_for_es = !before.trim_matches([' ', '\t']).is_empty();
                }
                (DirectiveKind::Include, 2) if text == "<" => lexeme = self.header_name(),
                _ => {}
            }
            self.push(lexeme);
            previous_end = span.end;
        }
        let end = self.out.tokens.len() as u32;
        self.out.directives.push(Directive { kind, start, end, next: u32::MAX });
    }

    /// Extends a `<` to its `>`, since a path is not made of tokens.
    fn header_name(&mut self) -> Result<Lexeme, ()> {
        let rest = self.lexer.remainder();
        let end =
            rest.find(['>', '\r', '\n']).filter(|&at| rest[at..].starts_with('>')).ok_or(())?;
        self.lexer.bump(end + 1);
        Ok(Lexeme::String)
    }
}
