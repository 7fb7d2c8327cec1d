//! The directives that evaluate something: conditionals and `#line`.

use super::problems;
use super::run::{Carried, Cursor, Preprocessor, Source};
use super::trace::{Rename, Spot};
use crate::base::{Problem, Symbols};
use crate::glsl::Extension;
use crate::lex::{Class, Directive, DirectiveKind, Number, Token};

/// How deeply the expression of a directive may nest.
const MAX_DEPTH: u32 = 256;

impl<'db, T: Carried> Preprocessor<'db, T> {
    /// Whether reading goes on after this directive of a conditional, given that none before held.
    #[inline]
    pub fn holds(&mut self, source: Source<'db>, directive: &Directive) -> bool {
        let mut operands = source.operands(directive);
        if directive.kind == DirectiveKind::Elif {
            self.count_read(operands.spot, 1 + operands.tokens.len());
        }
        match (directive.kind, operands.tokens) {
            (DirectiveKind::Else | DirectiveKind::Endif, _) => true,
            (DirectiveKind::If | DirectiveKind::Elif, tokens) => {
                self.any_defined(tokens).unwrap_or_else(|| {
                    self.evaluate(source, directive, |line| line.whole()).is_some_and(|n| n != 0)
                })
            }
            (kind, [name, ..]) if name.is_word() => {
                operands.skip(1);
                self.expect_end(operands);
                self.find_macro(*name).is_some() == (kind == DirectiveKind::Ifdef)
            }
            _ => {
                self.malformed(source, directive, "#ifdef NAME");
                false
            }
        }
    }

    /// Answers `defined(A) || defined(B)`, which most conditions are, with no expansion.
    #[inline]
    fn any_defined(&mut self, mut tokens: &[Token]) -> Option<bool> {
        let mut any = false;
        loop {
            let (name, length) = self.defined_operand(tokens)?;
            any = any || self.find_macro(name).is_some();
            match &tokens[length..] {
                [] => return Some(any),
                [Token::OR, rest @ ..] => tokens = rest,
                _ => return None,
            }
        }
    }

    /// The name in a leading `defined X` or `defined(X)`, and the number of those tokens.
    #[inline]
    pub fn defined_operand(&self, tokens: &[Token]) -> Option<(Token, usize)> {
        let (name, length) = match *tokens {
            [_, Token::OPEN_PAREN, name, Token::CLOSE_PAREN, ..] => (name, 4),
            [_, name, ..] => (name, 2),
            _ => return None,
        };
        (tokens[0] == self.defined && name.is_word()).then_some((name, length))
    }

    /// Expands the operands of a directive and has `read` evaluate them.
    fn evaluate<R>(
        &mut self,
        source: Source<'db>,
        directive: &Directive,
        read: impl FnOnce(&mut Evaluator<T>) -> Result<R, Failure>,
    ) -> Option<R> {
        let mark = self.out.len();
        self.expand_operands(source.operands(directive));
        let result = read(&mut Evaluator {
            symbols: self.symbols,
            rest: &self.out[mark..],
            end: source.spot(directive.end - 1),
            is_es: self.version.is_es(),
            is_live: true,
            depth: 0,
        });
        self.out.truncate(mark);
        result.map_err(|failure| self.report(failure.0, failure.1)).ok()
    }

    fn expand_operands(&mut self, mut rest: Cursor<'db>) {
        while !self.stopped {
            if let Some((name, length)) = self.defined_operand(rest.tokens) {
                let value = self.find_macro(name).map_or(Token::UNDEFINED, |_| Token::DEFINED);
                self.out.push(T::new(value, rest.spot));
                rest.skip(length);
                continue;
            }
            match rest.next::<T>() {
                Some(next) if self.notable.may_contain(next.token()) => {
                    self.expand_operand(next, &mut rest);
                }
                Some(next) => self.out.push(next),
                None => break,
            }
        }
    }

    pub fn line(&mut self, source: Source<'db>, directive: &Directive) {
        let Some((line, rename)) = self.evaluate(source, directive, |line| line.line()) else {
            return;
        };
        let extension = Extension::GOOGLE_cpp_style_line_directive;
        if matches!(rename, Some(Rename::Name(_))) && !self.enabled.contains(extension) {
            let problem = problems::directive_needs_extension("a file name in `#line`", extension);
            self.report_harmless(source.spot(directive.end - 1), problem);
        }
        if T::TRACED {
            // Before version 330, the number is that of the directive's own line.
            let is_own = !self.version.is_es() && self.version.number < 330;
            let next_line = i64::from(line) + i64::from(is_own);
            self.record.renumber(self.db, source.spot(directive.end - 1), next_line, rename);
        }
    }
}

type Failure = Box<(Spot, Problem)>;

struct Evaluator<'a, T> {
    symbols: &'a Symbols,
    rest: &'a [T],
    end: Spot,
    is_es: bool,
    /// False in an operand that `&&` or `||` has made irrelevant.
    is_live: bool,
    depth: u32,
}

impl<T: Carried> Evaluator<'_, T> {
    fn whole(&mut self) -> Result<i32, Failure> {
        let value = self.binary(0)?;
        self.finish(value)
    }

    fn line(&mut self) -> Result<(i32, Option<Rename>), Failure> {
        let line = self.binary(0)?;
        let rename = match self.peek().string(self.symbols) {
            Some(name) => {
                self.rest = &self.rest[1..];
                Some(Rename::Name(name.into()))
            }
            None if self.rest.is_empty() => None,
            None => Some(Rename::Number(self.binary(0)? as u32)),
        };
        self.finish((line, rename))
    }

    fn finish<R>(&self, result: R) -> Result<R, Failure> {
        if self.rest.is_empty() {
            return Ok(result);
        }
        Err(self.fail(problems::trailing_tokens(self.peek().spelling(self.symbols))))
    }

    fn peek(&self) -> Token {
        self.rest.first().map_or(Token::END, |next| next.token())
    }

    #[cold]
    fn fail(&self, problem: Problem) -> Failure {
        Box::new((self.rest.first().map_or(self.end, |next| next.spot()), problem))
    }

    #[cold]
    fn expected(&self, what: &str) -> Failure {
        self.fail(match self.peek() {
            Token::END => problems::bad_condition(what, "the end of the line"),
            token => problems::bad_condition(what, format!("`{}`", token.spelling(self.symbols))),
        })
    }

    /// Reads operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> Result<i32, Failure> {
        let mut left = self.unary()?;
        while precedence(self.peek()) > floor {
            let (operator, was_live) = (self.rest[0], self.is_live);
            self.rest = &self.rest[1..];
            self.is_live &=
                !matches!((operator.token(), left != 0), (Token::AND, false) | (Token::OR, true));
            let right = self.binary(precedence(operator.token()))?;
            self.is_live = was_live;
            left = match apply(operator.token(), left, right) {
                None if was_live => {
                    return Err(Box::new((operator.spot(), problems::condition_divides_by_zero())));
                }
                value => value.unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<i32, Failure> {
        let token = self.peek();
        if !matches!(
            token,
            Token::PLUS | Token::MINUS | Token::TILDE | Token::BANG | Token::OPEN_PAREN
        ) {
            let value = self.operand(token)?;
            self.rest = &self.rest[1..];
            return Ok(value);
        }
        if self.depth == MAX_DEPTH {
            return Err(self.fail(problems::condition_too_deep(MAX_DEPTH)));
        }
        (self.rest, self.depth) = (&self.rest[1..], self.depth + 1);
        let value = match token {
            Token::PLUS => self.unary()?,
            Token::MINUS => self.unary()?.wrapping_neg(),
            Token::TILDE => !self.unary()?,
            Token::BANG => (self.unary()? == 0).into(),
            _ => {
                let value = self.binary(0)?;
                if self.peek() != Token::CLOSE_PAREN {
                    return Err(self.expected("`)`"));
                }
                self.rest = &self.rest[1..];
                value
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    fn operand(&self, token: Token) -> Result<i32, Failure> {
        if let Token::DEFINED | Token::UNDEFINED = token {
            return Ok((token == Token::DEFINED).into());
        }
        let text = token.spelling(self.symbols);
        match token.class() {
            Class::Number => match Number::read(text) {
                Ok((Number::Integer(value), "" | "u" | "U")) if value >> 32 == 0 => {
                    Ok(value as i32)
                }
                _ => Err(self.expected("an integer of 32 bits")),
            },
            _ if !token.is_word() => Err(self.expected("a value")),
            _ if text == "defined" => Err(self.fail(problems::misused_defined())),
            _ if self.is_es && self.is_live => Err(self.fail(problems::undefined_in_es(text))),
            _ => Ok(0),
        }
    }
}

/// Zero for what is no binary operator.
fn precedence(token: Token) -> u8 {
    match token {
        Token::OR => 1,
        Token::AND => 2,
        Token::BAR => 3,
        Token::CARET => 4,
        Token::AMPERSAND => 5,
        Token::EQUAL | Token::NOT_EQUAL => 6,
        Token::LESS | Token::LESS_EQUAL | Token::GREATER | Token::GREATER_EQUAL => 7,
        Token::SHIFT_LEFT | Token::SHIFT_RIGHT => 8,
        Token::PLUS | Token::MINUS => 9,
        Token::STAR | Token::SLASH | Token::PERCENT => 10,
        _ => 0,
    }
}

/// None for a division by zero.
fn apply(operator: Token, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        Token::OR => (left != 0 || right != 0).into(),
        Token::AND => (left != 0 && right != 0).into(),
        Token::BAR => left | right,
        Token::CARET => left ^ right,
        Token::AMPERSAND => left & right,
        Token::EQUAL => (left == right).into(),
        Token::NOT_EQUAL => (left != right).into(),
        Token::LESS => (left < right).into(),
        Token::LESS_EQUAL => (left <= right).into(),
        Token::GREATER => (left > right).into(),
        Token::GREATER_EQUAL => (left >= right).into(),
        Token::SHIFT_LEFT => left.wrapping_shl(right as u32),
        Token::SHIFT_RIGHT => left.wrapping_shr(right as u32),
        Token::PLUS => left.wrapping_add(right),
        Token::MINUS => left.wrapping_sub(right),
        Token::STAR => left.wrapping_mul(right),
        Token::SLASH if right != 0 => left.wrapping_div(right),
        Token::PERCENT if right != 0 => left.wrapping_rem(right),
        _ => return None,
    })
}
