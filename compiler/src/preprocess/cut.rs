//! Cuts preprocessed tokens into top-level items.
//!
//! Where a brace or semicolon is missing, an item has several declarations; the parser finds them.

use crate::lex::Token;

/// The offset of each item, and then the number of tokens.
pub fn item_starts(tokens: &[Token]) -> Vec<usize> {
    let mut starts = Vec::with_capacity(2 + tokens.len() / 16);
    starts.push(0);
    let (mut at, mut after_function) = (0, None);
    let ends_item = |token: &Token| token.is_brace() || *token == Token::SEMICOLON;
    while let Some(skipped) = tokens[at..].iter().position(ends_item) {
        let found = at + skipped;
        at = found + 1;
        match tokens[found] {
            Token::OPEN_BRACE => {
                at += closing_brace(&tokens[at..]);
                // Only the body of a function follows a parenthesis or attributes.
                if !matches!(tokens[..found], [.., Token::CLOSE_PAREN | Token::CLOSE_BRACKET]) {
                    continue;
                }
                after_function = Some(starts.len());
            }
            // The function before was closed too early, and what came since belongs to it.
            Token::CLOSE_BRACE => starts.truncate(after_function.unwrap_or(starts.len())),
            _ => {}
        }
        starts.push(at);
    }
    if starts.last() != Some(&tokens.len()) {
        starts.push(tokens.len());
    }
    starts
}

/// The number of tokens up to and with the brace that closes an open one, or else all.
fn closing_brace(tokens: &[Token]) -> usize {
    let mut depth = 1;
    for (index, &token) in tokens.iter().enumerate().filter(|(_, token)| token.is_brace()) {
        depth += if token == Token::OPEN_BRACE { 1 } else { -1 };
        if depth == 0 {
            return index + 1;
        }
    }
    tokens.len()
}
