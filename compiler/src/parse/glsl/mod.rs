//! The GLSL parser: recursive descent, with no knowledge of what names mean.

mod declaration;
mod literal;
mod rules;
mod specifier;
pub mod syntax;

use crate::base::Symbols;
use crate::lex::Token;

type Parser<'a> = super::parser::Parser<'a, syntax::Glsl>;

pub fn parse(symbols: &Symbols, tokens: &[Token]) -> syntax::Syntax {
    let mut parser = Parser::new(symbols, tokens);
    parser.item();
    parser.limit_heights();
    parser.out
}
