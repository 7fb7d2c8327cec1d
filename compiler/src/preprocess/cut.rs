//! Cuts preprocessed tokens into top-level items.
//!
//! Where a brace or semicolon is missing, an item has several declarations; the parser finds them.

use crate::lex::Token;

/// The offset of each item, and then the number of tokens.
pub fn item_starts(tokens: &[Token]) -> Vec<usize> {
    let mut starts = Vec::with_capacity(2 + tokens.len() / 16);
    starts.push(0);
    let (mut at, mut after_function) = (0, 1);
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
                after_function = starts.len();
            }
            // A brace is missing or too many, somewhere since the last function.
            Token::CLOSE_BRACE => {
                starts.truncate(after_function);
                if tokens[at..].iter().take(2).any(|&token| token == Token::SEMICOLON) {
                    continue;
                }
            }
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
