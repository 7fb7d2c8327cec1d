//! Tokens of four bytes, which hold no position and no spacing.

use crate::base::{Symbol, Symbols};
use crate::glsl::keywords::{self, Keyword};
use std::hash::{Hash, Hasher};

/// The low two bits are the [`Class`], and the rest is an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Hash for Token {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0);
    }

    /// Every item of every unit is hashed, so two tokens go in at a time.
    fn hash_slice<H: Hasher>(tokens: &[Token], state: &mut H) {
        let (pairs, rest) = tokens.as_chunks();
        for [first, second] in pairs {
            state.write_u64(u64::from(first.0) | u64::from(second.0) << 32);
        }
        rest.iter().for_each(|token| token.hash(state));
    }
}

/// A set of tokens that answers with one bit test. It is exact for punctuation and keywords, and
/// may hold more names than were put in.
pub struct TokenFilter([u64; TokenFilter::WORDS]);

impl TokenFilter {
    const WORDS: usize = 256;

    pub const KEYWORDS: TokenFilter = {
        let (mut filter, mut row) = (TokenFilter([0; TokenFilter::WORDS]), 0);
        while row < keywords::COUNT {
            filter.insert(Token::from_keyword(row));
            row += 1;
        }
        filter
    };

    #[inline]
    pub const fn insert(&mut self, token: Token) {
        self.0[token.0 as usize / 64 % Self::WORDS] |= 1 << (token.0 % 64);
    }

    pub fn insert_keywords(&mut self) {
        self.0.iter_mut().zip(Self::KEYWORDS.0).for_each(|(word, keywords)| *word |= keywords);
    }

    pub fn remove_keyword(&mut self, token: Token) {
        self.0[token.0 as usize / 64 % Self::WORDS] &= !(1 << (token.0 % 64));
    }

    #[inline]
    pub fn may_contain(&self, token: Token) -> bool {
        self.0[token.0 as usize / 64 % Self::WORDS] >> (token.0 % 64) & 1 == 1
    }
}
