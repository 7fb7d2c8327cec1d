//! The GLSL parser: recursive descent, with no knowledge of what names mean.

mod declaration;
mod expression;
mod literal;
mod parser;
mod problems;
mod recovery;
mod specifier;
mod statement;
pub mod syntax;

use crate::base::Symbols;
use crate::lex::Token;

pub fn parse(symbols: &Symbols, tokens: &[Token]) -> syntax::Syntax {
    let mut parser = parser::Parser::new(symbols, tokens);
    parser.item();
    parser.limit_heights();
    parser.out
}
