//! Says what is wrong with a token, and finds where to go on after it.

use super::parser::Parser;
use super::problems;
use super::syntax::{Grammar, Name};
use crate::base::Problem;
use crate::glsl::keywords::{self, Meaning};
use crate::lex::{Class, MAX_TOKEN_LENGTH, Token};

impl<G: Grammar> Parser<'_, G> {
    #[cold]
    pub fn expected(&mut self, what: &str) {
        if !self.is_stuck {
            self.fail(self.unexpected(what));
        }
    }

    fn unexpected(&self, what: &str) -> Problem {
        let text = self.token.spelling(self.symbols);
        let problem = match self.token.keyword() {
            _ if self.token == Token::END => problems::unexpected_end(what),
            _ if self.token == Token::HASH => problems::misplaced_directive(),
            _ if text.len() > MAX_TOKEN_LENGTH => problems::token_too_long(MAX_TOKEN_LENGTH),
            Some(keyword) if keyword.meaning == Meaning::Reserved => problems::reserved_word(text),
            Some(_) => problems::syntax(what, format_args!("the keyword `{text}`")),
            None if self.token.class() == Class::Text
                && self.token.string(self.symbols).is_none() =>
            {
                stray_character(text.chars().next().unwrap_or_default())
            }
            None => problems::syntax(what, format_args!("`{text}`")),
        };
        problem.with_help(self.missing_keyword())
    }

    /// Explains a name in the current statement that was probably meant as a keyword.
    fn missing_keyword(&self) -> Option<String> {
        G::HAS_EXTENSIONS.then_some(())?;
        let names = self.tokens.get(self.start..self.at)?.iter().filter(|token| token.is_name());
        let keyword =
            names.filter_map(|name| keywords::find(name.spelling(self.symbols))).next()?;
        let (name, extension) = (keyword.name, keyword.gate.extensions.first()?);
        Some(format!("`{name}` is a keyword only after `#extension {extension} : require`"))
    }

    /// Ends a statement or declaration. If the next one starts here, all else about this one stands.
    #[inline]
    pub fn semicolon(&mut self) {
        if !self.eat(Token::SEMICOLON) && !self.is_stuck {
            self.missing_semicolon();
        }
    }

    #[cold]
    fn missing_semicolon(&mut self) {
        let problem = self.unexpected("`;`");
        let starts_next =
            self.token.is_word() || matches!(self.token, Token::CLOSE_BRACE | Token::END);
        if problem.help.is_some() || !starts_next {
            return self.fail(problem);
        }
        let before = self.token_at(self.at - 1).spelling(self.symbols);
        self.report(self.index(), problem.with_help(format!("add `;` after `{before}`")));
    }

    /// The index after the brace that closes the one at `at`.
    pub fn after_braces(&self, at: usize) -> usize {
        let mut depth = 0;
        let closes = |&token: &Token| {
            depth += balance(token, Token::OPEN_BRACE, Token::CLOSE_BRACE);
            depth == 0
        };
        self.tokens[at..].iter().position(closes).map_or(self.tokens.len(), |end| at + end + 1)
    }

    /// Goes on after the statement or declaration that began at `start`.
    #[cold]
    pub fn skip_statement(&mut self, start: usize) {
        let (mut at, failed_at) = (start, self.at);
        loop {
            match self.token_at(at) {
                Token::END => break,
                Token::CLOSE_BRACE if at >= failed_at => break,
                Token::SEMICOLON if at >= failed_at => return self.seek(at + 1),
                Token::OPEN_BRACE => {
                    let is_body = self.tokens[..at].ends_with(&[Token::CLOSE_PAREN]);
                    at = self.after_braces(at);
                    let goes_on = match (self.token_at(at), self.token_at(at + 1)) {
                        (Token::SEMICOLON | Token::COMMA | Token::ELSE, _) => true,
                        (name, Token::SEMICOLON | Token::OPEN_BRACKET) => {
                            name.is_name() && !is_body
                        }
                        _ => false,
                    };
                    if at > failed_at && !goes_on {
                        break;
                    }
                }
                _ => at += 1,
            }
        }
        self.seek(at);
    }

    /// Goes on after the header of an `if`, a loop or a `switch`, whose parenthesis is at `open`.
    /// If its end cannot be found, the parser stays stuck.
    #[cold]
    pub fn skip_header(&mut self, open: usize) {
        let mut depth = 0;
        for (at, &token) in self.tokens.iter().enumerate().skip(open) {
            depth += balance(token, Token::OPEN_PAREN, Token::CLOSE_PAREN);
            match token {
                Token::CLOSE_PAREN if depth == 0 && at >= self.at => return self.seek(at + 1),
                Token::OPEN_BRACE if at >= self.at => return self.seek(at),
                Token::CLOSE_BRACE if at >= self.at => return,
                _ => {}
            }
        }
    }

    /// The names that the broken declaration from `start` to here seems to declare.
    #[cold]
    pub fn seeming_names(&mut self, start: usize) -> Vec<Name> {
        let (mut names, mut depth) = (Vec::new(), 0);
        for at in start + 1..self.at.min(self.tokens.len()) {
            let (before, token) = (self.tokens[at - 1], self.tokens[at]);
            if (before, token) == (Token::CLOSE_PAREN, Token::OPEN_BRACE) {
                break;
            }
            depth += balance(before, Token::OPEN_PAREN, Token::CLOSE_PAREN);
            let follows_type = before.is_word()
                || matches!(
                    before,
                    Token::CLOSE_BRACKET | Token::CLOSE_BRACE | Token::GREATER | Token::COMMA
                );
            let after = self.token_at(at + 1);
            let is_declarator = after == Token::SEMICOLON || (depth <= 0 && !after.is_name());
            if token.is_name() && follows_type && is_declarator {
                self.note_name(token);
                names.push(Name { symbol: token.symbol(), token: at as u32 });
            }
        }
        names
    }

    /// Opening braces less closing ones, in the whole item.
    #[cold]
    pub fn brace_balance(&self) -> i32 {
        let of = |&token| balance(token, Token::OPEN_BRACE, Token::CLOSE_BRACE);
        *self.brace_balance.get_or_init(|| self.tokens.iter().map(of).sum())
    }
}

fn balance(token: Token, open: Token, close: Token) -> i32 {
    i32::from(token == open) - i32::from(token == close)
}

/// Names the characters that arrive by pasting from documents and web pages.
fn stray_character(character: char) -> Problem {
    let (what, help) = match character {
        '"' => return problems::unclosed_string(),
        '\\' => ("a backslash", "to continue a line, it must be the line's last character"),
        '\'' => ("a single quote", "GLSL has no character literals"),
        '\u{a0}' | '\u{202f}' => ("a non-breaking space", "replace it with a plain space"),
        '\u{2000}'..='\u{200a}' | '\u{3000}' => {
            ("a typographic space", "replace it with a plain space")
        }
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => ("an invisible character", "delete it"),
        '\u{feff}' => ("a byte order mark", "it may only be the first thing in a file"),
        '\u{2018}'..='\u{201f}' => ("a curly quote", "replace it with a straight one"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "replace it with `-`"),
        '\0' => ("a zero byte", "save the file as UTF-8, or as UTF-16 with a byte order mark"),
        char::REPLACEMENT_CHARACTER => ("a byte that is not UTF-8", "only comments may have such"),
        _ => {
            return problems::stray_character(
                format!("`{}`", character.escape_debug()),
                code(character),
            );
        }
    };
    problems::stray_character(what, code(character)).with_help(help.to_owned())
}

fn code(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}
