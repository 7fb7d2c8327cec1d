//! Names with `::` and the arguments of templates in them, and the names of operators.

use super::syntax::{Argument, BaseType, Name, Segment, TypeId, TypeSpecifier};
use super::{Parser, problems};
use crate::base::TokenIndex;
use crate::hlsl::entity::{CONVERSION, OPERATOR};
use crate::hlsl::words::Builtin;
use crate::lex::Token;
use crate::parse::problems as common;

/// How far ahead the end of a list of arguments is looked for.
const MAX_ARGUMENT_TOKENS: usize = 1024;

const OVERLOADABLE: [&str; 20] = [
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=", "&&",
    "||", "!", "~",
];

pub struct Word {
    pub name: Name,
    pub arguments: Option<Vec<Argument>>,
}

impl Parser<'_> {
    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.word() == word;
        if is_there {
            self.advance();
        }
        is_there
    }

    /// Whether a `<` after the token at `at` opens a list of arguments.
    fn is_template(&self, at: usize) -> bool {
        let (name, word) = (self.token_at(at), self.text_of(self.token_at(at)));
        let is_built_in = match self.tokens[..at] {
            [.., before] if self.text_of(before) == "template" => true,
            [.., space, Token::SCOPE] => self.text_of(space) == "vk",
            [.., Token::DOT] => word.starts_with("Load") || word.starts_with("Store"),
            _ => self.builtin_at(at).is_some_and(|it| Builtin::is_template(it.0)),
        };
        name.is_name() && (is_built_in || self.state.known.templates.contains(&name.symbol()))
    }

    /// The index after the arguments that follow the name at `name`, if any do. A `>>` that closes
    /// them with its first half is not passed.
    #[inline]
    pub fn after_arguments(&self, name: usize) -> Option<usize> {
        (self.token_at(name + 1) == Token::LESS).then(|| self.after_angles(name))?
    }

    fn after_angles(&self, name: usize) -> Option<usize> {
        (!self.is_stuck && self.is_template(name)).then_some(())?;
        let (mut angles, mut brackets) = (1, 0);
        for at in name + 2..name + MAX_ARGUMENT_TOKENS {
            match self.token_at(at) {
                Token::SEMICOLON | Token::OPEN_BRACE | Token::END => return None,
                Token::OPEN_PAREN | Token::OPEN_BRACKET => brackets += 1,
                Token::CLOSE_PAREN | Token::CLOSE_BRACKET if brackets == 0 => return None,
                Token::CLOSE_PAREN | Token::CLOSE_BRACKET => brackets -= 1,
                _ if brackets > 0 => {}
                Token::LESS if self.is_template(at - 1) => angles += 1,
                Token::GREATER => angles -= 1,
                Token::SHIFT_RIGHT => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                return Some(at + usize::from(angles == 0));
            }
        }
        None
    }

    /// The index after the path that starts at `at`.
    #[inline]
    pub fn after_path(&self, mut at: usize) -> usize {
        loop {
            if self.token_at(at) == Token::SCOPE {
                at += 1 + usize::from(self.text_of(self.token_at(at + 1)) == "template");
            }
            at = self.after_arguments(at).unwrap_or(at + 1);
            if self.token_at(at) != Token::SCOPE {
                return at;
            }
        }
    }

    #[inline]
    pub fn starts_path(&self, at: usize) -> bool {
        !self.is_stuck && (self.token_at(at).is_name() || self.token_at(at) == Token::SCOPE)
    }

    /// Whether the name here is all of its path.
    #[inline]
    pub fn is_plain_name(&self) -> bool {
        self.token.is_name()
            && self.peek(1) != Token::SCOPE
            && self.word() != OPERATOR
            && self.after_arguments(self.at).is_none()
    }

    pub fn path(&mut self) -> BaseType {
        if self.is_plain_name() {
            return BaseType::Named(self.name().symbol);
        }
        let words = self.words_of_path();
        self.joined(words)
    }

    /// A path that starts with `::` has an empty word first.
    pub fn words_of_path(&mut self) -> Vec<Word> {
        let mut words = vec![match self.token {
            Token::SCOPE => Word { name: self.no_name(), arguments: None },
            _ => self.word_of_path(),
        }];
        while self.eat(Token::SCOPE) {
            self.eat_word("template");
            words.push(self.word_of_path());
        }
        words
    }

    fn word_of_path(&mut self) -> Word {
        if self.word() == OPERATOR {
            return Word { name: self.operator_name(), arguments: None };
        }
        let has_arguments = self.after_arguments(self.at).is_some();
        Word { name: self.name(), arguments: has_arguments.then(|| self.template_arguments()) }
    }

    /// The type that follows the name of a conversion is left to be read.
    fn operator_name(&mut self) -> Name {
        let token = self.advance();
        let sign = match (self.token, self.peek(1)) {
            (Token::OPEN_PAREN, Token::CLOSE_PAREN) => "()",
            (Token::OPEN_BRACKET, Token::CLOSE_BRACKET) => "[]",
            (first, _) if first.is_word() => {
                return Name { symbol: self.symbols.intern(CONVERSION), token };
            }
            (first, _) => first.spelling(self.symbols),
        };
        if matches!(sign, "()" | "[]") {
            self.advance();
        } else if self.token == Token::END {
            self.fail(common::unexpected_end("an operator"));
        } else if !OVERLOADABLE.contains(&sign) {
            self.fail(problems::not_overloadable(sign));
        }
        self.advance();
        Name { symbol: self.symbols.intern(&format!("{OPERATOR}{sign}")), token }
    }

    pub fn joined(&self, words: Vec<Word>) -> BaseType {
        let (mut segments, mut run, count) = (Vec::new(), Vec::new(), words.len());
        for (number, Word { name, arguments }) in (1..).zip(words) {
            run.push(&self.symbols[name.symbol]);
            if arguments.is_some() || number == count {
                segments.push(Segment { name: self.symbols.intern(&run.join("::")), arguments });
                run.clear();
            }
        }
        match segments[..] {
            [Segment { name, arguments: None }] => BaseType::Named(name),
            _ => BaseType::Path(segments),
        }
    }

    pub fn add_type(&mut self, base: BaseType, token: TokenIndex) -> TypeId {
        let base = if self.is_stuck { BaseType::Error } else { base };
        self.out.types.push(TypeSpecifier { base, dimensions: Vec::new(), token })
    }

    /// The name of a namespace.
    pub fn plain_path(&mut self) -> Name {
        let token = self.index();
        match self.path() {
            BaseType::Named(symbol) => Name { symbol, token },
            _ => {
                self.expected("a namespace");
                self.no_name()
            }
        }
    }
}
