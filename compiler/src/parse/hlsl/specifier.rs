//! Types, modifiers, attributes and annotations.

use super::syntax::{BaseType, Modifiers, Name, TypeId, TypeSpecifier};
use super::{Parser, problems};
use crate::base::List;
use crate::hlsl::words::{self, Builtin, Words};
use crate::lex::{Class, Token};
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

    /// The index after the name that starts at `at`, with all its `::`.
    pub fn after_path(&self, mut at: usize) -> usize {
        while self.token_at(at + 1) == Token::SCOPE && self.token_at(at + 2).is_name() {
            at += 2;
        }
        at + 1
    }

    /// The index after the type whose name is at `at`, with the arguments of a template.
    pub fn after_type(&self, at: usize) -> usize {
        let after = self.after_path(at);
        let is_template = self.token_at(after) == Token::LESS
            && words::find_type(self.text_of(self.token_at(at))).is_some_and(Builtin::is_template);
        let mut depth = 0;
        for (index, &token) in
            self.tokens.iter().enumerate().skip(after).take_while(|_| is_template)
        {
            depth += match token {
                Token::LESS => 1,
                Token::GREATER => -1,
                Token::SHIFT_RIGHT => -2,
                Token::SEMICOLON | Token::OPEN_BRACE => break,
                _ => 0,
            };
            if depth <= 0 {
                return index + 1;
            }
        }
        after
    }

    /// A name that is looked up, with its path.
    pub fn qualified_name(&mut self) -> Name {
        if self.peek(1) != Token::SCOPE {
            return self.name();
        }
        let name = self.joined_words("");
        self.note_name(Token::new(Class::Name, name.symbol));
        name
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
        let is_followed = self.token_at(at + 1).is_word();
        is_followed.then(|| words::find_modifier(self.text_of(self.token_at(at))))?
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
        let (token, word) = (self.index(), self.word());
        let base = if let Some(builtin) = words::find_type(word) {
            self.advance();
            self.nested(NESTED, |parser| parser.template_arguments(builtin))
        } else if self.token == Token::STRUCT || word == "class" {
            self.advance();
            self.nested(NESTED, Self::structure)
        } else if word == "unsigned" {
            self.unsigned()
        } else if let Some(what) = words::find_unsupported(word) {
            self.fail(problems::unsupported(what));
            BaseType::Error
        } else if self.token.is_name() {
            BaseType::Named(self.qualified_name().symbol)
        } else {
            self.expected("a type");
            BaseType::Error
        };
        let base = if self.is_stuck { BaseType::Error } else { base };
        self.out.types.push(TypeSpecifier { base, dimensions: Vec::new(), token })
    }

    /// `unsigned`, `unsigned int` and `unsigned int2`.
    fn unsigned(&mut self) -> BaseType {
        self.advance();
        let spelled =
            words::find_type(self.word()).and(words::find_type(&format!("u{}", self.word())));
        if spelled.is_some() {
            self.advance();
        }
        let builtin = spelled.or(words::find_type("uint"));
        builtin.map_or(BaseType::Error, |builtin| BaseType::Builtin(builtin, None, List::default()))
    }

    fn template_arguments(&mut self, builtin: Builtin) -> BaseType {
        if !builtin.is_template() || !self.eat(Token::LESS) {
            return BaseType::Builtin(builtin, None, List::default());
        }
        let is_empty = self.token == Token::GREATER;
        let element = (!is_empty).then(|| (self.words(), self.type_specifier()));
        let mut values = Vec::new();
        while self.eat(Token::COMMA) {
            values.push(self.template_value());
        }
        if self.token != Token::SHIFT_RIGHT {
            self.expect(Token::GREATER);
        } else {
            self.state.has_half_shift ^= true;
            if !self.state.has_half_shift {
                self.advance();
            }
        }
        BaseType::Builtin(builtin, element, self.out.expr_lists.push(&values))
    }
}
