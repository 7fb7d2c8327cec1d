//! Where GLSL's expressions and statements differ from the common ones.

use super::Parser;
use super::specifier::{is_qualifier, is_type};
use super::syntax::{Declaration, ExprId, ExprKind, Glsl, StmtKind, Variables};
use crate::glsl::{Extension, Gate};
use crate::lex::{Class, MAX_TOKEN_LENGTH, Token};
use crate::parse::parser::{NESTED, Rules};
use crate::types::Scalar;

impl Rules<Glsl> for Parser<'_> {
    fn is_declaration(&self) -> bool {
        match self.token {
            Token::PRECISION | Token::STRUCT => true,
            Token::NONUNIFORM => self.peek(1) != Token::OPEN_PAREN,
            token if token.is_name() => {
                self.token_at(self.after_brackets(self.at + 1)).is_name() || is_type(self.peek(1))
            }
            token if is_type(token) => self.token_at(self.after_type(self.at)) != Token::OPEN_PAREN,
            token => is_qualifier(token),
        }
    }

    fn declaration(&mut self) -> Declaration {
        let start = self.at;
        (self.start, self.lost_member) = (start, false);
        let declaration = self.whole_declaration();
        if let Some(next) = self.next_declaration.take() {
            self.seek(next);
        } else if self.is_stuck {
            self.skip_statement(start);
        } else if !std::mem::take(&mut self.lost_member) {
            return declaration;
        }
        Declaration::Broken(self.seeming_names(start))
    }

    fn condition_variable(&mut self) -> Declaration {
        let (qualifiers, ty) = (self.qualifiers(), self.type_specifier());
        let declarator = self.declarator();
        if declarator.initializer.is_none() {
            self.expected("`=`");
        }
        let variables = Variables { qualifiers, ty, declarators: [declarator].into() };
        Declaration::Variables(variables)
    }

    #[inline]
    fn own_statement(&mut self) -> Option<StmtKind> {
        if (self.token, self.peek(1)) != (Token::OPEN_BRACKET, Token::OPEN_BRACKET) {
            return None;
        }
        let (token, mut attributes) = (self.index(), Vec::new());
        self.attributes(&mut attributes);
        Some(self.attributed(token, attributes))
    }

    #[inline]
    fn cast(&mut self) -> Option<ExprId> {
        self.is_cast().then(|| self.nested(NESTED, Self::type_and_operand))
    }

    fn primary(&mut self) -> ExprId {
        let (first, token) = (self.token, self.index());
        let kind = match first.class() {
            Class::Name if !self.is_array_constructor() => {
                let name = self.name().symbol;
                match self.token {
                    Token::OPEN_PAREN => ExprKind::Call(name, self.arguments()),
                    _ => ExprKind::Name(name),
                }
            }
            Class::Fixed if first == Token::OPEN_PAREN => return self.parenthesized(),
            Class::Fixed if first == Token::NONUNIFORM => {
                self.advance();
                ExprKind::NonUniform(self.parenthesized())
            }
            _ if first.is_name() || is_type(first) => {
                let ty = self.type_specifier();
                ExprKind::Construct(ty, self.arguments())
            }
            _ => self.literal(),
        };
        self.add(kind, token)
    }
}

impl Parser<'_> {
    /// `(name) - x` is taken for a subtraction: no type with a name can be cast from a negation.
    fn is_cast(&self) -> bool {
        let (inside, after) = (self.peek(1), self.peek(3));
        if inside.is_name() {
            let starts_operand = after.class() != Class::Fixed || after == Token::OPEN_PAREN;
            return self.peek(2) == Token::CLOSE_PAREN && (starts_operand || is_type(after));
        }
        is_type(inside) && self.token_at(self.after_type(self.at + 1)) == Token::CLOSE_PAREN
    }

    fn type_and_operand(&mut self) -> ExprId {
        const CASTS: Gate = Gate::extension(&[Extension::NV_explicit_typecast]);
        let token = self.advance();
        self.uses(&CASTS, "a cast in the style of C", token);
        let ty = self.type_specifier();
        self.expect(Token::CLOSE_PAREN);
        let operand = self.unary();
        self.add(ExprKind::Cast(ty, operand), token)
    }

    #[inline]
    fn is_array_constructor(&self) -> bool {
        self.peek(1) == Token::OPEN_BRACKET
            && self.token_at(self.after_brackets(self.at + 1)) == Token::OPEN_PAREN
    }

    fn literal(&mut self) -> ExprKind {
        let kind = match self.token {
            Token::TRUE => ExprKind::Literal(Scalar::Bool, 1),
            Token::FALSE => ExprKind::Literal(Scalar::Bool, 0),
            token if token.class() == Class::Number => self.number(),
            token => match token.string(self.symbols) {
                Some(text) if text.len() <= MAX_TOKEN_LENGTH => self.string(text),
                _ => {
                    self.expected("an expression");
                    ExprKind::Error
                }
            },
        };
        self.advance();
        kind
    }
}
