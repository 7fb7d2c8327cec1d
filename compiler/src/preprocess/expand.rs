//! Copies text to the output, expanding macros on the way.

use super::define::{Macro, MacroId, Written};
use super::problems;
use super::run::{Carried, Cursor, Preprocessor};
use crate::glsl::Extension;
use crate::lex::{self, Class, Token};
use crate::options::Conventions;
use smallvec::SmallVec;
use std::ops::Range;

/// The most tokens that all the expansions of a unit may handle.
const MAX_EXPANDED_TOKENS: usize = 4 << 20;

/// How deeply macro calls may stand in each other's arguments.
const MAX_ARGUMENT_DEPTH: u32 = 256;

pub struct State<T> {
    /// Tokens still to be scanned, the next one last. An `END_OF_MACRO` follows each expansion.
    pending: Vec<T>,
    /// An argument is expanded by itself, and sees nothing of `pending` below this.
    floor: usize,
    /// The macros being expanded, innermost last.
    busy: Vec<MacroId>,
    /// The arguments of the calls in progress.
    arguments: Vec<T>,
    /// Above zero while the output is not final: in arguments and directives.
    depth: u32,
    work: usize,
}

impl<T> Default for State<T> {
    fn default() -> Self {
        let (pending, busy, arguments) = (Vec::new(), Vec::new(), Vec::new());
        State { pending, floor: 0, busy, arguments, depth: 0, work: 0 }
    }
}

/// Ranges of [`State::arguments`].
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<Argument, 8>;

/// HLSL's other words are keywords only in some places, which its parser knows.
const HLSL_KEYWORDS: [Token; 15] = [
    Token::IF,
    Token::ELSE,
    Token::SWITCH,
    Token::CASE,
    Token::DEFAULT,
    Token::FOR,
    Token::WHILE,
    Token::DO,
    Token::BREAK,
    Token::CONTINUE,
    Token::RETURN,
    Token::DISCARD,
    Token::STRUCT,
    Token::TRUE,
    Token::FALSE,
];

impl<'db, T: Carried> Preprocessor<'db, T> {
    /// Puts out the text between two directives.
    pub fn text(&mut self, mut rest: Cursor<'db>) {
        self.count_read(rest.spot, rest.tokens.len());
        while !self.stopped {
            rest.copy(self.notable.leading_others(rest.tokens), &mut self.out);
            let Some(notable) = rest.next() else { break };
            self.scan(notable, &mut rest);
            self.scan_pending(&mut rest);
        }
    }

    /// Puts out one token of a directive, expanded, for the caller to take off the output again.
    pub fn expand_operand(&mut self, operand: T, rest: &mut Cursor<'db>) {
        self.expansion.depth += 1;
        self.scan(operand, rest);
        if self.setup.hlsl.is_some() {
            self.scan_pending_condition(rest);
        }
        self.scan_pending(rest);
        self.expansion.depth -= 1;
    }

    /// In HLSL, as in the common compilers of C, `defined` may come from a macro.
    fn scan_pending_condition(&mut self, rest: &mut Cursor<'db>) {
        while !self.stopped
            && let Some(next) = self.pop_pending()
        {
            let pending = &self.expansion.pending[self.expansion.floor..];
            let ahead: SmallVec<Token, 4> =
                [next].iter().chain(pending.iter().rev().take(3)).map(|it| it.token()).collect();
            if let Some((name, length)) = self.defined_operand(&ahead) {
                let value = self.find_macro(name).map_or(Token::UNDEFINED, |_| Token::DEFINED);
                self.out.push(next.with(value));
                self.expansion.pending.truncate(self.expansion.pending.len() + 1 - length);
            } else if self.notable.may_contain(next.token()) {
                self.scan(next, rest);
            } else {
                self.out.push(next);
            }
        }
    }

    #[inline]
    fn scan_pending(&mut self, rest: &mut Cursor<'db>) {
        while !self.stopped && self.expansion.pending.len() > self.expansion.floor {
            let (pending, floor) = (&mut self.expansion.pending, self.expansion.floor);
            let notable =
                pending[floor..].iter().rposition(|next| self.notable.may_contain(next.token()));
            let others = floor + notable.map_or(0, |at| at + 1);
            self.out.extend(pending[others..].iter().rev());
            pending.truncate(others);
            if let Some(next) = self.pop_pending() {
                self.scan(next, rest);
            }
        }
    }

    #[inline]
    fn pop_pending(&mut self) -> Option<T> {
        let state = &mut self.expansion;
        if state.pending.len() > state.floor { state.pending.pop() } else { None }
    }

    fn scan(&mut self, next: T, rest: &mut Cursor<'db>) {
        let name = next.token();
        if name == Token::END_OF_MACRO {
            return self.leave_macro();
        }
        if name != name.thawed() {
            return self.put(next);
        }
        let Some(id) = self.find_macro(name) else {
            if self.is_keyword(name) {
                self.notable.set(name, false);
            }
            return self.put(next);
        };
        let found = self.macros.all[id.index()];
        match found {
            Macro::Written(definition) if definition.busy => self.put(next.with(name.frozen())),
            Macro::Written(definition) if definition.parameters.is_none() => {
                self.substitute(next, id, &definition, &mut []);
            }
            Macro::Written(definition) if self.opens_call(rest) => {
                self.call(next, id, &definition, rest);
            }
            Macro::Written(_) => self.put(next),
            Macro::Value(value) => self.out.push(next.with(value)),
            Macro::Line => self.put_line(next),
            Macro::File => self.put_file(next),
        }
    }

    fn is_keyword(&self, token: Token) -> bool {
        if self.setup.hlsl.is_some() {
            return HLSL_KEYWORDS.contains(&token);
        }
        let (version, target) = (self.version, self.setup.target);
        token.keyword().is_some_and(|keyword| keyword.is_reserved(version, target, &self.enabled))
    }

    /// Puts out a word. In the final output, the keyword of another version or extension is a name.
    fn put(&mut self, word: T) {
        let mut token = word.token();
        if self.expansion.depth == 0 {
            token = token.thawed();
            if let Some(keyword) = token.keyword().filter(|_| !self.is_keyword(token)) {
                token = Token::new(Class::Name, self.symbols.intern(keyword.name));
            }
        }
        self.out.push(word.with(token));
    }

    fn put_line(&mut self, at: T) {
        if self.require_trace() {
            let line = self.record.line(self.db, at.spot());
            self.out.push(at.with(self.number(line)));
        }
    }

    fn put_file(&mut self, at: T) {
        if self.require_trace() {
            let token = match self.record.source_number(at.spot()) {
                None if self.enabled.contains(Extension::GOOGLE_cpp_style_line_directive) => {
                    self.string(&self.record.file_name(self.db, at.spot()))
                }
                number => self.number(number.unwrap_or(0)),
            };
            self.out.push(at.with(token));
        }
    }

    pub fn number(&self, value: u32) -> Token {
        Token::new(Class::Number, self.symbols.intern(&value.to_string()))
    }

    fn string(&self, text: &str) -> Token {
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
        Token::new(Class::Text, self.symbols.intern(&format!("\"{escaped}\"")))
    }

    fn set_busy(&mut self, id: MacroId, busy: bool) {
        if let Macro::Written(definition) = &mut self.macros.all[id.index()] {
            definition.busy = busy;
        }
    }

    fn leave_macro(&mut self) {
        if let Some(id) = self.expansion.busy.pop() {
            self.set_busy(id, false);
        }
    }

    /// The next token, from the expansions in progress or else from the file.
    #[inline]
    fn take(&mut self, rest: &mut Cursor<'db>) -> Option<T> {
        while let Some(next) = self.pop_pending() {
            if next.token() != Token::END_OF_MACRO {
                return Some(next);
            }
            self.leave_macro();
        }
        rest.next()
    }

    /// Takes the parenthesis after the name of a macro, if there is one.
    fn opens_call(&mut self, rest: &mut Cursor<'db>) -> bool {
        let pending = self.expansion.pending[self.expansion.floor..].iter().rev();
        let mut ahead = pending.map(|next| next.token()).chain(rest.tokens.iter().copied());
        ahead.find(|&token| token != Token::END_OF_MACRO) == Some(Token::OPEN_PAREN)
            && self.take(rest).is_some()
    }

    fn call(&mut self, name: T, id: MacroId, definition: &Written<'db>, rest: &mut Cursor<'db>) {
        let base = self.expansion.arguments.len();
        let mut arguments = Arguments::new();
        if self.read_arguments(&mut arguments, rest).is_none() {
            let problem = problems::unclosed_macro_call(self.spelling(name.token()));
            return self.stop(name.spot(), problem);
        }
        let held = self.expansion.arguments.len() - base;
        let given = if held == 0 && arguments.len() == 1 { 0 } else { arguments.len() };
        if definition.arity() == given || definition.arity() == arguments.len() {
            self.spend(name, held);
            self.substitute(name, id, definition, &mut arguments);
        } else {
            let text = self.spelling(name.token());
            self.report(name.spot(), problems::macro_arguments(text, definition.arity(), given));
            self.lose_text();
        }
        self.expansion.arguments.truncate(base);
    }

    /// Reads up to the closing parenthesis.
    fn read_arguments(&mut self, arguments: &mut Arguments, rest: &mut Cursor<'db>) -> Option<()> {
        let (mut start, mut depth) = (self.expansion.arguments.len(), 0);
        loop {
            let next = self.take(rest)?;
            match next.token() {
                token @ (Token::COMMA | Token::CLOSE_PAREN) if depth == 0 => {
                    let end = self.expansion.arguments.len();
                    arguments.push(Argument { written: start..end, expanded: None });
                    start = end;
                    if token == Token::CLOSE_PAREN {
                        return Some(());
                    }
                    continue;
                }
                Token::OPEN_PAREN => depth += 1,
                Token::CLOSE_PAREN => depth -= 1,
                _ => {}
            }
            self.expansion.arguments.push(next);
        }
    }

    #[inline]
    fn spend(&mut self, at: T, tokens: usize) {
        self.expansion.work += tokens;
        if self.expansion.work > MAX_EXPANDED_TOKENS {
            self.refuse(at.spot(), problems::expansion_too_long(MAX_EXPANDED_TOKENS));
        }
    }

    /// Replaces a use of a macro with its body, to be scanned next.
    fn substitute(
        &mut self,
        name: T,
        id: MacroId,
        definition: &Written<'db>,
        arguments: &mut [Argument],
    ) {
        let mut body = definition.body;
        self.spend(name, 1 + body.tokens.len());
        if T::TRACED {
            body.spot.frame = self.record.expansion(definition.entry, name.token(), name.spot());
        }
        let is_literal = arguments.is_empty() && !definition.operators;
        if is_literal && !body.tokens.iter().any(|&token| self.notable.may_contain(token)) {
            return body.copy(body.tokens.len(), &mut self.out);
        }
        self.expansion.pending.push(name.with(Token::END_OF_MACRO));
        let start = self.expansion.pending.len();
        if is_literal {
            body.copy(body.tokens.len(), &mut self.expansion.pending);
        } else if definition.operators {
            self.fill_in(body, definition, arguments);
        } else {
            self.fill_in_plainly(body, definition, arguments);
        }
        self.expansion.pending[start..].reverse();
        self.expansion.busy.push(id);
        self.set_busy(id, true);
    }

    /// Appends a body to the pending tokens in reading order, with its parameters replaced.
    fn fill_in_plainly(
        &mut self,
        mut body: Cursor<'db>,
        definition: &Written,
        arguments: &mut [Argument],
    ) {
        while let Some(next) = body.next::<T>() {
            let Some(index) = definition.parameter(next.token()) else {
                self.expansion.pending.push(next);
                continue;
            };
            let range = self.expanded(&mut arguments[index]);
            if !self.pass_argument(next, range) {
                break;
            }
        }
    }

    /// Gives whether expansion may go on.
    #[inline]
    fn pass_argument(&mut self, parameter: T, argument: Range<usize>) -> bool {
        self.spend(parameter, argument.len());
        self.expansion.pending.extend_from_slice(&self.expansion.arguments[argument]);
        !self.stopped
    }

    /// The same for a body that has operators, which are applied.
    fn fill_in(&mut self, mut body: Cursor<'db>, definition: &Written, arguments: &mut [Argument]) {
        // Where the left operand of a `##` starts.
        let mut pasted_to = None;
        while !self.stopped
            && let Some(next) = body.next::<T>()
        {
            let start = self.expansion.pending.len();
            let stringized = body.tokens.first().filter(|_| next.token() == Token::HASH);
            if let Some(index) = stringized.and_then(|&name| definition.parameter(name)) {
                body.skip(1);
                self.stringize(next, arguments[index].written.clone());
            } else if let Some(index) = definition.parameter(next.token()) {
                let is_pasted = pasted_to.is_some() || body.tokens.first() == Some(&Token::PASTE);
                // In HLSL, glslang expands what it pastes, as Microsoft's first compiler did.
                let is_pasted = is_pasted
                    && self.setup.hlsl.is_none_or(|hlsl| hlsl.conventions != Conventions::Glslang);
                let argument = &mut arguments[index];
                let range =
                    if is_pasted { argument.written.clone() } else { self.expanded(argument) };
                self.pass_argument(next, range);
            } else if next.token() == Token::PASTE {
                self.report(next.spot(), problems::misplaced_paste());
            } else {
                self.expansion.pending.push(next);
            }
            let left = pasted_to.take().unwrap_or(start);
            if left < start && start < self.expansion.pending.len() {
                self.paste(start);
            }
            if let [Token::PASTE, _, ..] = body.tokens {
                body.skip(1);
                pasted_to = Some(left);
            }
        }
    }

    fn expanded(&mut self, argument: &mut Argument) -> Range<usize> {
        let written = argument.written.clone();
        argument.expanded.get_or_insert_with(|| self.expand_argument(written)).clone()
    }

    fn expand_argument(&mut self, written: Range<usize>) -> Range<usize> {
        let state = &mut self.expansion;
        let tokens = &state.arguments[written.clone()];
        let Some(&first) = tokens.iter().find(|next| self.notable.may_contain(next.token())) else {
            return written;
        };
        if state.depth >= MAX_ARGUMENT_DEPTH {
            self.stop(first.spot(), problems::macros_too_deep(MAX_ARGUMENT_DEPTH));
            return written;
        }
        let floor = std::mem::replace(&mut state.floor, state.pending.len());
        state.pending.extend(tokens.iter().rev());
        state.depth += 1;
        let mark = self.out.len();
        self.scan_pending(&mut Cursor::default());
        let state = &mut self.expansion;
        (state.floor, state.depth) = (floor, state.depth - 1);
        let start = state.arguments.len();
        state.arguments.extend(self.out.drain(mark..));
        start..state.arguments.len()
    }

    /// Joins the pending token at `right` to the one before it.
    fn paste(&mut self, right: usize) {
        let pair = [self.expansion.pending[right - 1], self.expansion.pending[right]];
        let [first, second] = pair.map(|next| self.spelling(next.token()));
        let text = [first, second].concat();
        self.spend(pair[0], text.len());
        let Some(token) = lex::single(self.symbols, &text) else {
            self.lose_text();
            return self.report(pair[0].spot(), problems::bad_paste(first, second));
        };
        if token.is_name() && lex::may_be_predefined(&text) {
            self.notable.insert(token);
        }
        self.expansion.pending[right - 1] = pair[0].with(token);
        self.expansion.pending.remove(right);
    }

    fn stringize(&mut self, at: T, argument: Range<usize>) {
        if !self.require_trace() {
            return;
        }
        let mut text = String::new();
        for next in &self.expansion.arguments[argument] {
            if !text.is_empty() && self.record.has_space_before(self.db, next.spot()) {
                text.push(' ');
            }
            text.push_str(self.spelling(next.token()));
        }
        self.spend(at, 2 * text.len());
        let string = self.string(&text);
        self.expansion.pending.push(at.with(string));
    }
}
