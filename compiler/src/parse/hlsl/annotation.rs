//! Attributes, semantics and registers.

use super::syntax::Attribute;
use super::{Parser, problems};
use crate::base::{List, Symbol};
use crate::lex::Token;

/// What follows a name, each after a colon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Annotations {
    pub semantic: Option<Symbol>,
    pub register: Option<u32>,
    pub space: Option<u32>,
    /// In bytes.
    pub packoffset: Option<u32>,
    /// The bytes that `register(c1)` stands for.
    pub constant_offset: Option<u32>,
}

impl Parser<'_> {
    /// Adds those of any `[...]` and `[[...]]` here.
    pub fn attributes(&mut self, attributes: &mut Vec<Attribute>) {
        while self.eat(Token::OPEN_BRACKET) {
            let is_double = self.eat(Token::OPEN_BRACKET);
            attributes.extend(self.separated(|parser| {
                let name = parser.joined_words("");
                let has_arguments = parser.token == Token::OPEN_PAREN;
                let arguments = if has_arguments { parser.arguments() } else { List::default() };
                Attribute { name, arguments }
            }));
            self.expect(Token::CLOSE_BRACKET);
            if is_double {
                self.expect(Token::CLOSE_BRACKET);
            }
        }
    }

    /// GLSL's `layout(...)`, which glslang takes in HLSL too.
    pub fn layout(&mut self, attributes: &mut Vec<Attribute>) {
        self.seek(self.at + 2);
        attributes.extend(self.separated(|parser| {
            let name = parser.joined_words("layout::");
            let value = parser.eat(Token::ASSIGN).then(|| parser.conditional());
            Attribute { name, arguments: parser.out.expr_lists.push(value.as_slice()) }
        }));
        self.expect(Token::CLOSE_PAREN);
    }

    /// Semantics, registers and offsets, and then the annotations of effects, which mean nothing.
    pub fn annotations(&mut self) -> Annotations {
        let mut annotations = Annotations::default();
        while self.eat(Token::COLON) {
            match (self.word(), self.peek(1)) {
                ("register", Token::OPEN_PAREN) => self.register(&mut annotations),
                // Which stages use the member of a ray's payload. SPIR-V has no use for it.
                ("read" | "write", Token::OPEN_PAREN) => {
                    self.seek(self.at + 2);
                    if self.token != Token::CLOSE_PAREN {
                        self.separated(Self::label);
                    }
                    self.expect(Token::CLOSE_PAREN);
                }
                ("packoffset", Token::OPEN_PAREN) => annotations.packoffset = self.packoffset(),
                _ => annotations.semantic = Some(self.label().symbol),
            }
        }
        let mut depth = 0;
        while self.token != Token::END && (depth > 0 || self.token == Token::LESS) {
            depth += i32::from(self.token == Token::LESS) - i32::from(self.token == Token::GREATER);
            self.advance();
        }
        annotations
    }

    /// `register(t0)`, with perhaps a profile before it, and an index and a space after it.
    fn register(&mut self, annotations: &mut Annotations) {
        self.seek(self.at + 2);
        self.separated(|parser| {
            let name = parser.label();
            let text = &parser.symbols[name.symbol];
            let (class, number) = text.split_at(text.find(char::is_numeric).unwrap_or(text.len()));
            let mut number = number.parse().ok().or(number.is_empty().then_some(0u32));
            if parser.eat(Token::OPEN_BRACKET) {
                let index = parser.token.spelling(parser.symbols).parse().ok();
                number = number.zip(index).and_then(|(first, index)| first.checked_add(index));
                parser.advance();
                parser.expect(Token::CLOSE_BRACKET);
            }
            match class.to_ascii_lowercase().as_str() {
                "b" | "t" | "s" | "u" if number.is_some() => annotations.register = number,
                "c" if number.is_some() => {
                    annotations.constant_offset = number.map(|number| number.saturating_mul(16));
                }
                "space" if number.is_some() => annotations.space = number,
                _ if parser.token == Token::COMMA => {}
                _ => parser.report(name.token, problems::bad_register(text)),
            }
        });
        self.expect(Token::CLOSE_PAREN);
    }

    fn packoffset(&mut self) -> Option<u32> {
        self.seek(self.at + 2);
        let (symbols, register) = (self.symbols, self.label());
        let component = if self.eat(Token::DOT) { &symbols[self.label().symbol] } else { "x" };
        self.expect(Token::CLOSE_PAREN);
        let offset = || {
            let digits = symbols[register.symbol].strip_prefix(['c', 'C'])?;
            let number: u32 = if digits.is_empty() { 0 } else { digits.parse().ok()? };
            let lane = "xyzwrgba".find(component).filter(|_| component.len() == 1)? as u32 % 4;
            number.checked_mul(16)?.checked_add(4 * lane)
        };
        if offset().is_none() {
            self.report(register.token, problems::bad_packoffset());
        }
        offset()
    }
}
