//! The parser's position, and what all its rules share.
//!
//! After a syntax error the parser is *stuck*: it sees only the end of input, so every open rule
//! returns at once and builds holes, until one that can recover does so.

use super::problems;
use super::syntax::{ExprId, Feature, Grammar, Name, StmtId, StmtKind, Syntax};
use crate::base::{Arena, Lists, Problem, Symbols, TokenIndex};
use crate::glsl::Gate;
use crate::lex::Token;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::cell::OnceCell;

/// What all open constructs together may cost. Later stages recurse over the tree, and this keeps
/// them within their stack.
const MAX_DEPTH: u32 = 8192;

/// An item with this many syntax errors is not read further.
const MAX_PROBLEMS: usize = 100;

/// The cost of one construct in another.
pub(super) const NESTED: u32 = 16;

/// The cost of one more `else if`, `?:` or `=` in a row.
pub(super) const CHAINED: u32 = 4;

/// Where the common rules hand over to those of a language.
pub(super) trait Rules<G: Grammar> {
    fn is_declaration(&self) -> bool;
    /// With its semicolon. It recovers from any error in it.
    fn declaration(&mut self) -> G::Declaration;
    /// The variable and initializer that stand for a condition.
    fn condition_variable(&mut self) -> G::Declaration;
    /// A statement that only this language has, if one starts here.
    fn own_statement(&mut self) -> Option<StmtKind<G>>;
    /// A cast, if the parenthesis here opens one.
    fn cast(&mut self) -> Option<ExprId<G>>;
    fn primary(&mut self) -> ExprId<G>;
    /// What the dot or parenthesis here makes of `base`, if only this language has that.
    fn own_postfix(&mut self, _base: ExprId<G>) -> Option<ExprId<G>> {
        None
    }
}

pub(super) struct Parser<'a, G: Grammar> {
    pub symbols: &'a Symbols,
    pub tokens: &'a [Token],
    pub at: usize,
    /// The token at `at`, or the end while stuck.
    pub token: Token,
    pub is_stuck: bool,
    /// Whether a member of the current declaration could not be parsed.
    pub lost_member: bool,
    /// The first token of the current statement or declaration.
    pub start: usize,
    depth: u32,
    /// Whether a function's body is being parsed.
    pub in_body: bool,
    /// Whether a `>` ends the expression, which is the argument of a template.
    pub in_angles: bool,
    /// Set on the way out of a body that lacks its closing brace.
    pub is_leaving_body: bool,
    /// Where to go on after members that lack their closing brace.
    pub next_declaration: Option<usize>,
    pub brace_balance: OnceCell<i32>,
    /// The elements of the lists being parsed.
    pub open_exprs: SmallVec<ExprId<G>, 16>,
    pub open_stmts: SmallVec<StmtId<G>, 32>,
    pub named: FxHashSet<Token>,
    pub state: G::State,
    pub out: Syntax<G>,
}

impl<'a, G: Grammar> Parser<'a, G> {
    pub fn new(symbols: &'a Symbols, tokens: &'a [Token]) -> Self {
        let names = (tokens.len() / 4).min(100);
        // Only code has lists, and it is seldom shorter than this.
        let lists = if tokens.len() > 32 { tokens.len() / 6 } else { 0 };
        Parser {
            symbols,
            tokens,
            at: 0,
            token: tokens.first().copied().unwrap_or(Token::END),
            is_stuck: false,
            lost_member: false,
            start: 0,
            depth: 0,
            in_body: false,
            in_angles: false,
            is_leaving_body: false,
            next_declaration: None,
            brace_balance: OnceCell::new(),
            open_exprs: SmallVec::new(),
            open_stmts: SmallVec::new(),
            named: FxHashSet::with_capacity_and_hasher(names, Default::default()),
            state: G::State::default(),
            out: Syntax {
                declarations: Vec::with_capacity(1),
                exprs: Arena::with_capacity(tokens.len() / 2),
                stmts: Arena::with_capacity(lists / 2),
                types: Arena::with_capacity(1 + tokens.len() / 16),
                names: Vec::with_capacity(names),
                expr_lists: Lists::with_capacity(lists),
                stmt_lists: Lists::with_capacity(lists / 2),
                sees_stage: false,
                features: Vec::new(),
                problems: Vec::new(),
            },
        }
    }

    #[inline]
    pub fn index(&self) -> TokenIndex {
        self.at as TokenIndex
    }

    #[inline]
    pub fn token_at(&self, at: usize) -> Token {
        self.tokens.get(at).copied().unwrap_or(Token::END)
    }

    #[inline]
    pub fn peek(&self, ahead: usize) -> Token {
        self.token_at(self.at + ahead)
    }

    /// Goes on from any token, and ends being stuck.
    #[inline]
    pub fn seek(&mut self, at: usize) {
        (self.at, self.token, self.is_stuck) = (at, self.token_at(at), false);
    }

    /// Passes the current token, and gives its index.
    #[inline]
    pub fn advance(&mut self) -> TokenIndex {
        let index = self.index();
        if self.token != Token::END {
            self.at += 1;
            self.token = self.token_at(self.at);
        }
        index
    }

    #[inline]
    pub fn eat(&mut self, token: Token) -> bool {
        let is_there = self.token == token;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, token: Token) {
        if !self.eat(token) {
            self.expected_token(token);
        }
    }

    #[cold]
    fn expected_token(&mut self, token: Token) {
        self.expected(&format!("`{}`", token.spelling(self.symbols)));
    }

    /// The index after the `[...]` groups that start at `at`.
    pub fn after_brackets(&self, mut at: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.token_at(at) {
                Token::OPEN_BRACKET => depth += 1,
                Token::SEMICOLON | Token::END => return at,
                _ if depth == 0 => return at,
                Token::CLOSE_BRACKET => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }

    /// A name that is declared or looked up.
    #[inline]
    pub fn name(&mut self) -> Name {
        if self.token.is_name() {
            self.note_name(self.token);
        }
        self.label()
    }

    #[inline]
    pub fn note_name(&mut self, name: Token) {
        if !self.named.contains(&name) {
            self.named.insert(name);
            self.out.names.push(name.symbol());
            self.out.sees_stage |= self.symbols[name.symbol()].starts_with("gl_");
        }
    }

    /// A name that no scope holds: a field, a layout qualifier or an attribute.
    #[inline]
    pub fn label(&mut self) -> Name {
        if !self.token.is_name() {
            self.expected("a name");
            return self.no_name();
        }
        Name { symbol: self.token.symbol(), token: self.advance() }
    }

    pub fn no_name(&self) -> Name {
        Name { symbol: self.symbols.intern(""), token: self.index() }
    }

    /// A label that may also be spelled like a keyword.
    pub fn any_word(&mut self) -> Name {
        match self.token.keyword() {
            Some(word) => Name { symbol: self.symbols.intern(word.name), token: self.advance() },
            None => self.label(),
        }
    }

    /// One or more, with commas between.
    pub fn separated<T>(&mut self, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut elements = vec![element(self)];
        while self.eat(Token::COMMA) {
            elements.push(element(self));
        }
        elements
    }

    #[inline]
    pub fn nested<T>(&mut self, cost: u32, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += cost;
        if self.depth > MAX_DEPTH {
            self.give_up(problems::nested_too_deeply(MAX_DEPTH / NESTED, MAX_DEPTH / CHAINED));
        }
        let result = rule(self);
        self.depth -= cost;
        result
    }

    pub fn uses(&mut self, gate: &'static Gate, phrase: &'static str, token: TokenIndex) {
        self.out.features.push(Feature { gate, phrase, token });
    }

    /// Reports a problem that leaves the parser where it is. Only the first at a token counts.
    #[cold]
    pub fn report(&mut self, token: TokenIndex, problem: Problem) {
        let problems = &self.out.problems;
        let is_new = problems.last().is_none_or(|last| last.0 != token);
        if !self.is_stuck && is_new && problems.len() < MAX_PROBLEMS {
            self.out.problems.push((token, problem));
            if self.out.problems.len() >= MAX_PROBLEMS {
                self.drop_rest();
            }
        }
    }

    #[cold]
    pub fn fail(&mut self, problem: Problem) {
        self.report(self.index(), problem);
        (self.token, self.is_stuck) = (Token::END, true);
    }

    /// Fails, and leaves the rest of the item unread.
    #[cold]
    fn give_up(&mut self, problem: Problem) {
        if !self.is_stuck {
            self.fail(problem);
            self.drop_rest();
        }
    }

    fn drop_rest(&mut self) {
        (self.tokens, self.token, self.is_stuck) = (&self.tokens[..self.at], Token::END, true);
    }
}
