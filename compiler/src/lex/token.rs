//! Tokens of four bytes, which hold no position and no spacing.

use crate::base::{Symbol, Symbols};
use crate::glsl::keywords::{self, Keyword};

/// The low two bits are the [`Class`], and the rest is an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Token(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Punctuation or a keyword.
    Fixed,
    Name,
    Number,
    /// A string, a header name, or something that is no token of the language.
    Text,
}

const FIRST_KEYWORD: usize = 64;

/// Set on the name of a macro that was met inside its own expansion, and so stays as it is.
const FROZEN: u32 = 1 << 31;

macro_rules! punctuation {
    ($($name:ident $spelling:literal)* ; $($marker:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Row { $($name,)* $($marker,)* }

        const SPELLINGS: &[&str] = &[$($spelling),*];

        impl Token {
            $(pub const $name: Token = Token::fixed(Row::$name as usize);)*
            $(pub const $marker: Token = Token::fixed(Row::$marker as usize);)*
        }
    };
}

// The braces come first, so that one comparison finds both. The markers after the semicolon are in
// no source: the end of input, the end of a macro's expansion, and the values of `defined`.
punctuation! {
    OPEN_BRACE "{" CLOSE_BRACE "}" SEMICOLON ";" OPEN_PAREN "(" CLOSE_PAREN ")" OPEN_BRACKET "["
    CLOSE_BRACKET "]" COMMA "," DOT "." COLON ":" QUESTION "?" PLUS "+" MINUS "-" STAR "*" SLASH "/"
    PERCENT "%" SHIFT_LEFT "<<" SHIFT_RIGHT ">>" AMPERSAND "&" BAR "|" CARET "^" EQUAL "=="
    NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">=" AND "&&" OR "||" XOR "^^"
    BANG "!" TILDE "~" INCREMENT "++" DECREMENT "--" ASSIGN "=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-="
    STAR_ASSIGN "*=" SLASH_ASSIGN "/=" PERCENT_ASSIGN "%=" SHIFT_LEFT_ASSIGN "<<="
    SHIFT_RIGHT_ASSIGN ">>=" AMPERSAND_ASSIGN "&=" BAR_ASSIGN "|=" CARET_ASSIGN "^=" HASH "#"
    PASTE "##" ELLIPSIS "..." SCOPE "::";
    END END_OF_MACRO DEFINED UNDEFINED
}

macro_rules! keywords {
    ($($name:ident $spelling:literal)*) => {
        impl Token { $(pub const $name: Token = Token::named_keyword($spelling);)* }
    };
}

keywords! {
    IF "if" ELSE "else" SWITCH "switch" CASE "case" DEFAULT "default" FOR "for" WHILE "while"
    DO "do" BREAK "break" CONTINUE "continue" RETURN "return" DISCARD "discard" STRUCT "struct"
    LAYOUT "layout" PRECISION "precision" TRUE "true" FALSE "false" DEMOTE "demote"
    TERMINATE_INVOCATION "terminateInvocation" TERMINATE_RAY "terminateRayEXT"
    IGNORE_INTERSECTION "ignoreIntersectionEXT" SPIRV_TYPE "spirv_type" SPIRV_ID "spirv_id"
    NONUNIFORM "nonuniformEXT" VOID "void"
}

impl Token {
    const fn fixed(index: usize) -> Token {
        Token((index as u32) << 2)
    }

    pub const fn from_keyword(row: usize) -> Token {
        Token::fixed(FIRST_KEYWORD + row)
    }

    const fn named_keyword(name: &str) -> Token {
        let mut row = 0;
        while !keywords::ROWS[row].name.eq_ignore_ascii_case(name) {
            row += 1;
        }
        Token::from_keyword(row)
    }

    #[inline]
    pub fn new(class: Class, symbol: Symbol) -> Token {
        Token((symbol.index() as u32) << 2 | class as u32)
    }

    /// A keyword of any version or extension, or else a name.
    #[inline]
    pub fn word(symbols: &Symbols, text: &str) -> Token {
        match keywords::row_of(text) {
            Some(row) => Token::from_keyword(row),
            None => Token::new(Class::Name, symbols.intern(text)),
        }
    }

    #[inline]
    pub fn class(self) -> Class {
        [Class::Fixed, Class::Name, Class::Number, Class::Text][self.0 as usize & 3]
    }

    /// The spelling of a token that is not [`Class::Fixed`].
    #[inline]
    pub fn symbol(self) -> Symbol {
        Symbol::new(self.index())
    }

    #[inline]
    pub fn keyword(self) -> Option<&'static Keyword> {
        let row = self.index().wrapping_sub(FIRST_KEYWORD);
        keywords::ROWS.get(row).filter(|_| self.class() == Class::Fixed)
    }

    #[inline]
    pub fn is_name(self) -> bool {
        self.class() == Class::Name
    }

    /// A name or a keyword: the preprocessor tells no difference.
    #[inline]
    pub fn is_word(self) -> bool {
        self.is_name() || self.keyword().is_some()
    }

    #[inline]
    pub fn is_brace(self) -> bool {
        self.0 & !Token::CLOSE_BRACE.0 == 0
    }

    pub fn spelling(self, symbols: &Symbols) -> &str {
        match (self.class(), self.keyword()) {
            (_, Some(keyword)) => keyword.name,
            (Class::Fixed, _) => SPELLINGS.get(self.index()).copied().unwrap_or_default(),
            _ => &symbols[self.symbol()],
        }
    }

    /// What stands between the quotes of a string, escapes and all.
    pub fn string(self, symbols: &Symbols) -> Option<&str> {
        self.spelling(symbols).strip_prefix('"')?.strip_suffix('"')
    }

    pub fn frozen(self) -> Token {
        Token(self.0 | FROZEN)
    }

    pub fn thawed(self) -> Token {
        Token(self.0 & !FROZEN)
    }

    #[inline]
    fn index(self) -> usize {
        self.thawed().0 as usize >> 2
    }
}

/// A set of tokens that answers with one load. It is exact for punctuation and keywords, and may
/// hold more names than were put in.
pub struct TokenFilter([bool; TokenFilter::SLOTS]);

impl TokenFilter {
    const SLOTS: usize = 1 << 14;

    pub fn empty() -> Box<TokenFilter> {
        Box::new(TokenFilter([false; TokenFilter::SLOTS]))
    }

    #[inline]
    pub fn set(&mut self, token: Token, is_in: bool) {
        self.0[token.0 as usize % Self::SLOTS] = is_in;
    }

    #[inline]
    pub fn insert(&mut self, token: Token) {
        self.set(token, true);
    }

    pub fn insert_keywords(&mut self) {
        (0..keywords::COUNT).for_each(|row| self.insert(Token::from_keyword(row)));
    }

    #[inline]
    pub fn may_contain(&self, token: Token) -> bool {
        self.0[token.0 as usize % Self::SLOTS]
    }

    /// How many tokens at the start are not in the set.
    #[inline]
    pub fn leading_others(&self, tokens: &[Token]) -> usize {
        let (chunks, rest) = tokens.as_chunks::<8>();
        let first = |tokens: &[Token]| tokens.iter().position(|&token| self.may_contain(token));
        // Eight at a time, so that the compiler unrolls the loop.
        let found = (0..).step_by(8).zip(chunks).find_map(|(at, chunk)| Some(at + first(chunk)?));
        found.unwrap_or_else(|| 8 * chunks.len() + first(rest).unwrap_or(rest.len()))
    }
}
