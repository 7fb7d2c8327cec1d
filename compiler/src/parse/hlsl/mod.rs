//! The HLSL parser. Like GLSL's it knows no declarations, but for one thing: whether `(T) - x` is a
//! cast. It lists such names, and is run again in the rare case that one is a type.

mod annotation;
mod declaration;
mod literal;
mod parts;
mod problems;
mod rules;
mod specifier;
pub mod syntax;

use crate::base::{Symbol, Symbols};
use crate::lex::Token;
use syntax::{Parsed, Part};

type Parser<'a> = super::parser::Parser<'a, syntax::Hlsl>;

#[derive(Default)]
pub struct State {
    /// The open namespaces, each followed by `::`.
    path: String,
    /// The names that are known to be types.
    types: Vec<Symbol>,
    ambiguous: Vec<Symbol>,
    /// Set between the halves of a `>>` that closes two templates.
    has_half_shift: bool,
    /// The struct that the function being defined outside of it belongs to, followed by `::`.
    owner: String,
    parts: Vec<Part>,
}

/// `types` are those of [`Parsed::ambiguous`] that are types.
pub fn parse(symbols: &Symbols, tokens: &[Token], types: Vec<Symbol>) -> Parsed {
    let mut parser = Parser::new(symbols, tokens);
    parser.state.types = types;
    parser.members_of_namespace(false);
    parser.limit_heights();
    Parsed { syntax: parser.out, parts: parser.state.parts, ambiguous: parser.state.ambiguous }
}
