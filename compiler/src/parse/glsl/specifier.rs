//! Types, qualifiers and attributes.

use super::Parser;
use super::syntax::{
    Argument, Attribute, BaseType, Qualifier, QualifierKind, TypeId, TypeSpecifier,
};
use crate::base::List;
use crate::glsl::keywords::Meaning;
use crate::lex::Token;
use crate::parse::parser::NESTED;

#[inline]
fn meaning(token: Token) -> Option<Meaning> {
    token.keyword().map(|keyword| keyword.meaning)
}

/// Whether the token is a keyword that starts a type.
#[inline]
pub fn is_type(token: Token) -> bool {
    matches!(meaning(token), Some(Meaning::Type(_) | Meaning::Generic(..)))
        || matches!(token, Token::STRUCT | Token::SPIRV_TYPE)
}

#[inline]
pub fn is_qualifier(token: Token) -> bool {
    matches!(meaning(token), Some(Meaning::Qualifier(_) | Meaning::Spirv(_)))
        || token == Token::LAYOUT
}

impl Parser<'_> {
    /// The index after the type that starts at `at`, if that is not a struct's definition.
    pub fn after_type(&self, mut at: usize) -> usize {
        let close = match (self.token_at(at), self.token_at(at + 1)) {
            (Token::SPIRV_TYPE, _) => Token::CLOSE_PAREN,
            (_, Token::LESS) => Token::GREATER,
            _ => return self.after_brackets(at + 1),
        };
        let mut depth = 0;
        loop {
            let token = self.token_at(at);
            depth += i32::from(token == Token::OPEN_PAREN) - i32::from(token == Token::CLOSE_PAREN);
            at += 1;
            if (token == close && depth == 0) || matches!(token, Token::SEMICOLON | Token::END) {
                return self.after_brackets(at);
            }
        }
    }

    pub fn type_specifier(&mut self) -> TypeId {
        let token = self.index();
        let base = match self.token.keyword() {
            Some(keyword) if let Meaning::Type(ty) = keyword.meaning => {
                self.advance();
                BaseType::Builtin(ty, &keyword.gate)
            }
            Some(keyword) if let Meaning::Generic(kind, family) = keyword.meaning => {
                self.advance();
                let arguments = self.nested(NESTED, Self::generic_arguments);
                BaseType::Generic { kind, family, gate: &keyword.gate, arguments }
            }
            _ if self.token.is_name() => BaseType::Named(self.name().symbol),
            _ if self.eat(Token::STRUCT) => self.nested(NESTED, Self::structure),
            _ if self.eat(Token::SPIRV_TYPE) => BaseType::Spirv(self.spirv_arguments()),
            _ => {
                self.expected("a type");
                BaseType::Error
            }
        };
        let dimensions = self.dimensions();
        let base = if self.is_stuck { BaseType::Error } else { base };
        self.out.types.push(TypeSpecifier { base, dimensions, token })
    }

    fn generic_arguments(&mut self) -> Vec<Argument> {
        if !self.eat(Token::LESS) {
            return Vec::new();
        }
        let arguments = self.separated(|parser| match parser.is_type_argument() {
            true => Argument::Type(parser.type_specifier()),
            false => Argument::Expr(parser.generic_argument()),
        });
        self.expect(Token::GREATER);
        arguments
    }

    fn is_type_argument(&self) -> bool {
        is_type(self.token) && self.token_at(self.after_type(self.at)) != Token::OPEN_PAREN
    }

    fn spirv_arguments(&mut self) -> Vec<Argument> {
        self.expect(Token::OPEN_PAREN);
        let arguments = self.separated(|parser| parser.nested(NESTED, Self::spirv_argument));
        self.expect(Token::CLOSE_PAREN);
        arguments
    }

    fn spirv_argument(&mut self) -> Argument {
        if self.eat(Token::SPIRV_ID) {
            return Argument::Id(self.conditional());
        }
        if self.is_type_argument() {
            return Argument::Type(self.type_specifier());
        }
        if !self.token.is_name() || self.peek(1) != Token::ASSIGN {
            return Argument::Expr(self.conditional());
        }
        let name = self.label();
        self.advance();
        if self.eat(Token::OPEN_BRACKET) {
            return Argument::Named(name, self.list(Token::CLOSE_BRACKET, Self::conditional));
        }
        let value = self.conditional();
        Argument::Named(name, self.out.expr_lists.push(&[value]))
    }

    #[inline]
    pub fn qualifiers(&mut self) -> Vec<Qualifier> {
        let mut qualifiers = Vec::new();
        while let Some(keyword) = self.token.keyword().filter(|_| is_qualifier(self.token)) {
            let token = self.advance();
            let kind = match keyword.meaning {
                Meaning::Qualifier(word) => QualifierKind::Word(word, &keyword.gate),
                Meaning::Spirv(word) => QualifierKind::Spirv(word, self.spirv_arguments()),
                _ => self.layout(),
            };
            qualifiers.push(Qualifier { kind, token });
        }
        qualifiers
    }

    fn layout(&mut self) -> QualifierKind {
        self.expect(Token::OPEN_PAREN);
        let entries = self.separated(|parser| {
            (parser.any_word(), parser.eat(Token::ASSIGN).then(|| parser.conditional()))
        });
        self.expect(Token::CLOSE_PAREN);
        QualifierKind::Layout(entries)
    }

    /// Adds those of any `[[...]]` here.
    #[inline]
    pub fn attributes(&mut self, attributes: &mut Vec<Attribute>) {
        while self.token == Token::OPEN_BRACKET && self.peek(1) == Token::OPEN_BRACKET {
            self.seek(self.at + 2);
            attributes.extend(self.separated(|parser| {
                let name = parser.any_word();
                let has_arguments = parser.token == Token::OPEN_PAREN;
                let arguments = if has_arguments { parser.arguments() } else { List::default() };
                Attribute { name, arguments }
            }));
            self.expect(Token::CLOSE_BRACKET);
            self.expect(Token::CLOSE_BRACKET);
        }
    }
}
