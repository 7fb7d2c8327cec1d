//! Cuts preprocessed tokens into top-level items.
//!
//! A namespace of HLSL is an item that opens it, the items in it, and an item that is its `}`.
//!
//! Where a brace or semicolon is missing, an item has several declarations; the parser finds them.

use crate::base::Symbols;
use crate::lex::Token;

/// Namespaces that nest deeper are left whole, for the parser to limit.
const MAX_NAMESPACES: usize = 32;

/// The offset of each item, and then the number of tokens.
pub fn item_starts(symbols: &Symbols, tokens: &[Token], is_hlsl: bool) -> Vec<usize> {
    let mut starts = Vec::with_capacity(2 + tokens.len() / 16);
    starts.push(0);
    let (mut at, mut after_function, mut namespaces) = (0, 1, 0);
    let ends_item = |token: &Token| token.is_brace() || *token == Token::SEMICOLON;
    while let Some(skipped) = tokens[at..].iter().position(ends_item) {
        let found = at + skipped;
        at = found + 1;
        let item = &tokens[starts[starts.len() - 1]..found];
        match tokens[found] {
            Token::OPEN_BRACE
                if is_hlsl && namespaces < MAX_NAMESPACES && names_namespace(symbols, item) =>
            {
                (namespaces, after_function) = (namespaces + 1, starts.len() + 1);
            }
            Token::CLOSE_BRACE if namespaces > 0 => {
                starts.extend((!item.is_empty()).then_some(found));
                (namespaces, after_function) = (namespaces - 1, starts.len() + 1);
            }
            Token::OPEN_BRACE => {
                at += closing_brace(&tokens[at..]);
                // In GLSL only the body of a function follows a parenthesis or attributes.
                let is_body = match is_hlsl {
                    true => starts_declaration(&tokens[at..]),
                    false => {
                        matches!(tokens[..found], [.., Token::CLOSE_PAREN | Token::CLOSE_BRACKET])
                    }
                };
                if !is_body {
                    continue;
                }
                after_function = starts.len();
            }
            // A brace is missing or too many, somewhere since the last function.
            Token::CLOSE_BRACE => {
                starts.truncate(after_function);
                if tokens[at..].iter().take(2).any(|&token| token == Token::SEMICOLON) {
                    continue;
                }
            }
            _ if is_hlsl && is_in_annotations(item) => continue,
            _ => {}
        }
        starts.push(at);
    }
    if starts.last() != Some(&tokens.len()) {
        starts.push(tokens.len());
    }
    starts
}

fn names_namespace(symbols: &Symbols, item: &[Token]) -> bool {
    matches!(item, [first, path @ ..] if first.spelling(symbols) == "namespace"
        && path.iter().all(|&token| token.is_name() || token == Token::SCOPE))
}

/// Whether what follows a closing brace in HLSL is something new, and not the rest of a declaration.
fn starts_declaration(rest: &[Token]) -> bool {
    match *rest {
        [name, next, ..] if name.is_name() => {
            next.is_word() || matches!(next, Token::LESS | Token::SCOPE | Token::OPEN_BRACE)
        }
        [Token::STRUCT | Token::OPEN_BRACKET, ..] => true,
        _ => false,
    }
}

/// Whether an HLSL item ends inside `<...>`, where the annotations of effects have semicolons.
fn is_in_annotations(item: &[Token]) -> bool {
    /// It is asked at each semicolon, so a `<` that is never closed must not hold on for long.
    const MAX_TOKENS: usize = 2048;
    let (mut depth, mut at) = (0, 0);
    while let Some(&token) = item.get(at).filter(|_| item.len() < MAX_TOKENS) {
        at += 1;
        match token {
            Token::ASSIGN if depth <= 0 => return false,
            Token::OPEN_BRACE => at += closing_brace(&item[at..]),
            Token::LESS => depth += 1,
            Token::GREATER => depth -= 1,
            Token::SHIFT_RIGHT => depth -= 2,
            _ => {}
        }
    }
    depth > 0
}

/// The number of tokens up to and with the brace that closes an open one, or else all.
fn closing_brace(tokens: &[Token]) -> usize {
    const STRETCH: usize = 16;
    let (mut at, mut depth) = (0, 1);
    while at < tokens.len() {
        // Counting is vectorised, and passes over a stretch that has too few closing braces.
        if let Some(stretch) = tokens[at..].first_chunk::<STRETCH>() {
            let count = |brace| stretch.iter().map(|&token| u32::from(token == brace)).sum::<u32>();
            let closing = count(Token::CLOSE_BRACE);
            if closing < depth {
                (at, depth) = (at + STRETCH, depth + count(Token::OPEN_BRACE) - closing);
                continue;
            }
        }
        let Some(skipped) = tokens[at..].iter().position(|token| token.is_brace()) else { break };
        depth = if tokens[at + skipped] == Token::OPEN_BRACE { depth + 1 } else { depth - 1 };
        at += skipped + 1;
        if depth == 0 {
            return at;
        }
    }
    tokens.len()
}
