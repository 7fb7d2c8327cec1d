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
use crate::hlsl::words;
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
    selected: indexmap::IndexSet<Symbol, rustc_hash::FxBuildHasher>,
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
    let hiding = declared
        .types
        .iter()
        .copied()
        .filter(|&it| words::find_type(&symbols[it]).is_some())
        .collect();
    Parsed { syntax: parser.out, parts, ambiguous: ambiguous_names(tokens), declared, hiding }
}

/// It goes by the tokens, since a wrong reading may not have come to all of them.
fn ambiguous_names(tokens: &[Token]) -> Known {
    let mut found = Known::default();
    let is_sign =
        |token| matches!(token, Token::PLUS | Token::MINUS | Token::INCREMENT | Token::DECREMENT);
    let signs =
        tokens.iter().enumerate().filter(|it| matches!(*it.1, Token::LESS | Token::CLOSE_PAREN));
    for (at, &sign) in signs {
        let [before @ .., name] = &tokens[..at] else { continue };
        if name.is_name() && sign == Token::LESS {
            add(&mut found.templates, name.symbol());
        }
        let may_end_cast = sign == Token::LESS || tokens.get(at + 1).is_some_and(|&it| is_sign(it));
        if name.is_name()
            && may_end_cast
            && matches!(before, [.., Token::OPEN_PAREN | Token::SCOPE])
        {
            add(&mut found.types, name.symbol());
        }
    }
    found
}

fn add(names: &mut Vec<Symbol>, name: Symbol) {
    if !names.contains(&name) {
        names.push(name);
    }
}
