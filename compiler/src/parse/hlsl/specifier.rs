//! Types and modifiers.

use super::syntax::{BaseType, Modifiers, Name, TypeId};
use super::{Parser, problems};
use crate::hlsl::words::{self, Builtin, Words};
use crate::lex::Token;
use crate::parse::parser::NESTED;

impl<'a> Parser<'a> {
    /// The text of a name; empty for any other token.
    #[inline]
    pub fn text_of(&self, token: Token) -> &'a str {
        if token.is_name() { &self.symbols[token.symbol()] } else { "" }
    }

    #[inline]
    pub fn word(&self) -> &'a str {
        self.text_of(self.token)
    }

    /// The built-in type that is named at `at`, with the index of its name's last word. A type of
    /// the shader's own may hide an object.
    pub fn builtin_at(&self, at: usize) -> Option<(Builtin, usize)> {
        let (first, word) = (self.token_at(at), self.text_of(self.token_at(at)));
        if self.token_at(at + 1) == Token::SCOPE && word == "vk" {
            let name = format!("vk::{}", self.text_of(self.token_at(at + 2)));
            return Some((words::find_type(&name)?, at + 2));
        }
        let is_hidden = |builtin| {
            !matches!(builtin, Builtin::Numeric(..))
                && self.state.known.types.contains(&first.symbol())
        };
        words::find_type(word).filter(|&builtin| !is_hidden(builtin)).map(|builtin| (builtin, at))
    }

    pub fn starts_type_of(&self) -> bool {
        self.peek(1) == Token::OPEN_PAREN && matches!(self.word(), "decltype" | "__decltype")
    }

    pub fn joined_words(&mut self, prefix: &str) -> Name {
        let first = self.any_word();
        let mut text = format!("{prefix}{}", &self.symbols[first.symbol]);
        while self.eat(Token::SCOPE) {
            let next = self.any_word();
            text.extend(["::", &self.symbols[next.symbol]]);
        }
        Name { symbol: self.symbols.intern(&text), token: first.token }
    }

    /// The modifier at `at`, unless it is used as a name there.
    pub fn modifier_at(&self, at: usize) -> Option<Words> {
        let is_followed = self.token_at(at + 1).is_word() || self.token_at(at + 1) == Token::SCOPE;
        let words =
            is_followed.then(|| words::find_modifier(self.text_of(self.token_at(at))))??;
        // These are also names of structs, as in `payload p`.
        let may_be_type =
            words.intersects(Words::VERTICES | Words::INDICES | Words::PRIMITIVES | Words::PAYLOAD);
        (!may_be_type || self.token_at(self.after_path(at + 1)).is_word()).then_some(words)
    }

    pub fn words(&mut self) -> Words {
        let mut words = Words::empty();
        while let Some(word) = self.modifier_at(self.at).filter(|_| !self.is_stuck) {
            words |= word;
            self.advance();
        }
        words
    }

    pub fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        loop {
            modifiers.words |= self.words();
            if self.token == Token::OPEN_BRACKET {
                self.attributes(&mut modifiers.attributes);
            } else if self.peek(1) == Token::OPEN_PAREN && self.word() == "layout" {
                self.layout(&mut modifiers.attributes);
            } else {
                return modifiers;
            }
        }
    }

    pub fn type_specifier(&mut self) -> TypeId {
        let token = self.index();
        let base = self.nested(NESTED, Self::base_type);
        self.add_type(base, token)
    }

    pub fn type_with_dimensions(&mut self) -> TypeId {
        let ty = self.type_specifier();
        self.out.types[ty].dimensions = self.dimensions();
        ty
    }

    fn base_type(&mut self) -> BaseType {
        if let Some((builtin, last)) = self.builtin_at(self.at).filter(|_| !self.is_stuck) {
            self.seek(last + 1);
            let has_arguments = builtin.is_template() && self.token == Token::LESS;
            return BaseType::Builtin(
                builtin,
                if has_arguments { self.template_arguments() } else { Vec::new() },
            );
        }
        let rest: fn(&mut Self) -> BaseType = match self.word() {
            _ if self.token == Token::STRUCT => Self::structure,
            "class" | "interface" => Self::structure,
            "enum" => Self::enumeration,
            "unsigned" => Self::unsigned,
            "typename" => Self::path,
            "auto" => |_| BaseType::Deduced,
            _ if self.starts_type_of() => |parser| BaseType::Of(parser.parenthesized()),
            word if let Some(what) = words::find_unsupported(word) => {
                self.fail(problems::unsupported(what));
                return BaseType::Error;
            }
            _ if self.starts_path(self.at) => return self.path(),
            _ => {
                self.expected("a type");
                return BaseType::Error;
            }
        };
        self.advance();
        rest(self)
    }

    /// What follows in `unsigned`, `unsigned int` and `unsigned int2`.
    fn unsigned(&mut self) -> BaseType {
        let spelled =
            words::find_type(self.word()).and(words::find_type(&format!("u{}", self.word())));
        if spelled.is_some() {
            self.advance();
        }
        let builtin = spelled.or(words::find_type("uint"));
        builtin.map_or(BaseType::Error, |builtin| BaseType::Builtin(builtin, Vec::new()))
    }
}
