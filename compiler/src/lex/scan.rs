//! Finds the lexemes of a text whose continued lines have been joined.

use super::{Class, MAX_TOKEN_LENGTH, Token};
use crate::base::Symbols;
use logos::{FilterResult, Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0b\x0c]+")]
pub(super) enum Lexeme {
    #[regex(r"[\r\n][ \t\r\n]*")]
    Newline,
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    /// With any suffix; whoever needs the value judges it.
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-][0-9])?[A-Za-z0-9_]*")]
    Number,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    String,
    /// Comments are skipped, all but one that has no end.
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    OpenComment,
    #[token("{", |_| Token::OPEN_BRACE)]
    #[token("}", |_| Token::CLOSE_BRACE)]
    #[token(";", |_| Token::SEMICOLON)]
    #[token("(", |_| Token::OPEN_PAREN)]
    #[token(")", |_| Token::CLOSE_PAREN)]
    #[token("[", |_| Token::OPEN_BRACKET)]
    #[token("]", |_| Token::CLOSE_BRACKET)]
    #[token(",", |_| Token::COMMA)]
    #[token(".", |_| Token::DOT)]
    #[token(":", |_| Token::COLON)]
    #[token("?", |_| Token::QUESTION)]
    #[token("+", |_| Token::PLUS)]
    #[token("-", |_| Token::MINUS)]
    #[token("*", |_| Token::STAR)]
    #[token("/", |_| Token::SLASH)]
    #[token("%", |_| Token::PERCENT)]
    #[token("<<", |_| Token::SHIFT_LEFT)]
    #[token(">>", |_| Token::SHIFT_RIGHT)]
    #[token("&", |_| Token::AMPERSAND)]
    #[token("|", |_| Token::BAR)]
    #[token("^", |_| Token::CARET)]
    #[token("==", |_| Token::EQUAL)]
    #[token("!=", |_| Token::NOT_EQUAL)]
    #[token("<", |_| Token::LESS)]
    #[token("<=", |_| Token::LESS_EQUAL)]
    #[token(">", |_| Token::GREATER)]
    #[token(">=", |_| Token::GREATER_EQUAL)]
    #[token("&&", |_| Token::AND)]
    #[token("||", |_| Token::OR)]
    #[token("^^", |_| Token::XOR)]
    #[token("!", |_| Token::BANG)]
    #[token("~", |_| Token::TILDE)]
    #[token("++", |_| Token::INCREMENT)]
    #[token("--", |_| Token::DECREMENT)]
    #[token("=", |_| Token::ASSIGN)]
    #[token("+=", |_| Token::PLUS_ASSIGN)]
    #[token("-=", |_| Token::MINUS_ASSIGN)]
    #[token("*=", |_| Token::STAR_ASSIGN)]
    #[token("/=", |_| Token::SLASH_ASSIGN)]
    #[token("%=", |_| Token::PERCENT_ASSIGN)]
    #[token("<<=", |_| Token::SHIFT_LEFT_ASSIGN)]
    #[token(">>=", |_| Token::SHIFT_RIGHT_ASSIGN)]
    #[token("&=", |_| Token::AMPERSAND_ASSIGN)]
    #[token("|=", |_| Token::BAR_ASSIGN)]
    #[token("^=", |_| Token::CARET_ASSIGN)]
    #[token("#", |_| Token::HASH)]
    #[token("##", |_| Token::PASTE)]
    #[token("...", |_| Token::ELLIPSIS)]
    #[token("::", |_| Token::SCOPE)]
    Punctuation(Token),
}

fn line_comment(lexer: &mut Lexer<Lexeme>) -> FilterResult<(), ()> {
    let rest = lexer.remainder().as_bytes();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
    FilterResult::Skip
}

fn block_comment(lexer: &mut Lexer<Lexeme>) -> FilterResult<(), ()> {
    let rest = lexer.remainder().as_bytes();
    let end = memchr::memchr_iter(b'/', rest).find(|&at| rest[..at].ends_with(b"*"));
    lexer.bump(end.map_or(rest.len(), |at| at + 1));
    if end.is_some() { FilterResult::Skip } else { FilterResult::Emit(()) }
}

/// What is no lexeme of the language becomes text, which is an error only if it reaches the parser.
#[inline]
pub(super) fn token(symbols: &Symbols, lexeme: Result<Lexeme, ()>, text: &str) -> Token {
    let fits = text.len() <= MAX_TOKEN_LENGTH;
    match lexeme {
        Ok(Lexeme::Punctuation(token)) => token,
        Ok(Lexeme::Word) if fits => Token::word(symbols, text),
        Ok(Lexeme::Number) if fits => Token::new(Class::Number, symbols.intern(text)),
        _ => Token::new(Class::Text, symbols.intern(text)),
    }
}

/// The token that a text is, if it is exactly one.
pub fn single(symbols: &Symbols, text: &str) -> Option<Token> {
    let mut lexer = Lexeme::lexer(text);
    let lexeme = lexer.next()?.ok().filter(|&lexeme| lexeme != Lexeme::OpenComment)?;
    let is_all = lexer.span() == (0..text.len()) && text.len() <= MAX_TOKEN_LENGTH;
    is_all.then(|| token(symbols, Ok(lexeme), text))
}
