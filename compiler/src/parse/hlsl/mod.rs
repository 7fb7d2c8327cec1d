//! The HLSL parser. Like GLSL's it knows no declarations, but for two things: whether `(T) - x` is
//! a cast, and whether `a < b > (c)` calls a template. It lists the names that such a reading hangs
//! on, and is run again if one of them is a type or a template.

mod annotation;
mod declaration;
mod literal;
mod parts;
mod path;
mod problems;
mod record;
mod rules;
mod specifier;
pub mod syntax;
mod template;

use crate::base::{Symbol, Symbols};
use crate::hlsl::template::Known;
use crate::lex::Token;
use syntax::{DeclarationId, Parsed, Part};

type Parser<'a> = super::parser::Parser<'a, syntax::Hlsl>;

#[derive(Default)]
pub struct State {
    /// The open namespaces and structs, each followed by `::`.
    path: String,
    known: Known,
    head: template::Head,
    /// See [`syntax::Function::is_deferred`].
    is_deferred: bool,
    parts: Vec<Part>,
    /// The members of the current declaration that are parts, each with its path.
    later: Vec<(DeclarationId, Symbol)>,
    /// See [`Part`].
    selected: Vec<Symbol>,
    members: Vec<Symbol>,
}

/// `known` has those of [`Parsed::ambiguous`] that are types and templates.
pub fn parse(symbols: &Symbols, tokens: &[Token], known: Known) -> Parsed {
    let mut parser = Parser::new(symbols, tokens);
    parser.state.path.extend(known.namespace.map(|path| &symbols[path]));
    parser.state.known = Known { namespace: None, ..known };
    parser.members_of_namespace(false);
    parser.limit_heights();
    let State { parts, known: declared, .. } = parser.state;
    Parsed { syntax: parser.out, parts, ambiguous: ambiguous_names(tokens), declared }
}

/// It goes by the tokens, since a wrong reading may not have come to all of them.
fn ambiguous_names(tokens: &[Token]) -> Known {
    let mut found = Known::default();
    let is_sign =
        |token| matches!(token, Token::PLUS | Token::MINUS | Token::INCREMENT | Token::DECREMENT);
    for (at, name) in tokens.iter().enumerate().filter(|(_, token)| token.is_name()) {
        let list = match (&tokens[..at], &tokens[at + 1..]) {
            (before, [Token::LESS, ..]) => {
                if let [.., Token::OPEN_PAREN | Token::SCOPE] = before {
                    add(&mut found.types, name.symbol());
                }
                &mut found.templates
            }
            ([.., Token::OPEN_PAREN | Token::SCOPE], &[Token::CLOSE_PAREN, next, ..])
                if is_sign(next) =>
            {
                &mut found.types
            }
            _ => continue,
        };
        add(list, name.symbol());
    }
    found
}

fn add(names: &mut Vec<Symbol>, name: Symbol) {
    if !names.contains(&name) {
        names.push(name);
    }
}
