//! Expressions, by precedence climbing.

use super::parser::{CHAINED, NESTED, Parser, Rules};
use super::problems;
use super::syntax::{Dimensions, Expr, ExprId, ExprKind, Grammar};
use crate::base::{List, TokenIndex};
use crate::lex::Token;
use crate::types::{BinaryOp, UnaryOp};

/// The most operators from the root of an expression to a leaf. A chain such as `a + b + c` is
/// parsed by a loop, but later stages recurse over it.
const MAX_HEIGHT: usize = 4096;

const MAX_DIMENSIONS: usize = 64;

/// The precedence of `<` and `>`.
const RELATIONAL: u8 = 8;

#[inline]
fn binary_operator(token: Token) -> Option<(BinaryOp, u8)> {
    Some(match token {
        Token::OR => (BinaryOp::Or, 1),
        Token::XOR => (BinaryOp::Xor, 2),
        Token::AND => (BinaryOp::And, 3),
        Token::BAR => (BinaryOp::BitOr, 4),
        Token::CARET => (BinaryOp::BitXor, 5),
        Token::AMPERSAND => (BinaryOp::BitAnd, 6),
        Token::EQUAL => (BinaryOp::Equal, 7),
        Token::NOT_EQUAL => (BinaryOp::NotEqual, 7),
        Token::LESS => (BinaryOp::Less, RELATIONAL),
        Token::LESS_EQUAL => (BinaryOp::LessEqual, RELATIONAL),
        Token::GREATER => (BinaryOp::Greater, RELATIONAL),
        Token::GREATER_EQUAL => (BinaryOp::GreaterEqual, RELATIONAL),
        Token::SHIFT_LEFT => (BinaryOp::ShiftLeft, 9),
        Token::SHIFT_RIGHT => (BinaryOp::ShiftRight, 9),
        Token::PLUS => (BinaryOp::Add, 10),
        Token::MINUS => (BinaryOp::Subtract, 10),
        Token::STAR => (BinaryOp::Multiply, 11),
        Token::SLASH => (BinaryOp::Divide, 11),
        Token::PERCENT => (BinaryOp::Modulo, 11),
        _ => return None,
    })
}

#[inline]
fn compound_assignment(token: Token) -> Option<BinaryOp> {
    Some(match token {
        Token::PLUS_ASSIGN => BinaryOp::Add,
        Token::MINUS_ASSIGN => BinaryOp::Subtract,
        Token::STAR_ASSIGN => BinaryOp::Multiply,
        Token::SLASH_ASSIGN => BinaryOp::Divide,
        Token::PERCENT_ASSIGN => BinaryOp::Modulo,
        Token::SHIFT_LEFT_ASSIGN => BinaryOp::ShiftLeft,
        Token::SHIFT_RIGHT_ASSIGN => BinaryOp::ShiftRight,
        Token::AMPERSAND_ASSIGN => BinaryOp::BitAnd,
        Token::BAR_ASSIGN => BinaryOp::BitOr,
        Token::CARET_ASSIGN => BinaryOp::BitXor,
        _ => return None,
    })
}

fn increment<G: Grammar>(operator: Token, postfix: bool, target: ExprId<G>) -> ExprKind<G> {
    let op = if operator == Token::INCREMENT { BinaryOp::Add } else { BinaryOp::Subtract };
    ExprKind::Increment { op, postfix, target }
}

impl<G: Grammar> Parser<'_, G>
where
    Self: Rules<G>,
{
    #[inline]
    pub fn add(&mut self, kind: ExprKind<G>, token: TokenIndex) -> ExprId<G> {
        let kind = if self.is_stuck { ExprKind::Error } else { kind };
        self.out.exprs.push(Expr { kind, token })
    }

    pub fn hole(&mut self) -> ExprId<G> {
        self.add(ExprKind::Error, self.index())
    }

    pub fn expression(&mut self) -> ExprId<G> {
        let mut left = self.assignment();
        while self.token == Token::COMMA {
            let token = self.advance();
            let right = self.assignment();
            left = self.add(ExprKind::Comma(left, right), token);
        }
        left
    }

    pub fn assignment(&mut self) -> ExprId<G> {
        let target = self.conditional();
        let op = compound_assignment(self.token);
        if op.is_none() && self.token != Token::ASSIGN {
            return target;
        }
        let token = self.advance();
        let value = self.nested(CHAINED, Self::assignment);
        self.add(ExprKind::Assign(op, target, value), token)
    }

    #[inline]
    pub fn conditional(&mut self) -> ExprId<G> {
        let condition = self.binary(0);
        if self.token != Token::QUESTION {
            return condition;
        }
        let token = self.advance();
        let then = self.nested(NESTED, Self::expression);
        self.expect(Token::COLON);
        let otherwise = self.nested(CHAINED, Self::assignment);
        self.add(ExprKind::Conditional(condition, then, otherwise), token)
    }

    /// An expression that a `>` ends.
    pub fn generic_argument(&mut self) -> ExprId<G> {
        self.binary(RELATIONAL)
    }

    /// Reads operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8) -> ExprId<G> {
        let mut left = self.unary();
        while let Some((op, precedence)) = binary_operator(self.token).filter(|row| row.1 > floor) {
            if self.in_angles && matches!(op, BinaryOp::Greater | BinaryOp::ShiftRight) {
                break;
            }
            let token = self.advance();
            let right = self.binary(precedence);
            left = self.add(ExprKind::Binary(op, left, right), token);
        }
        left
    }

    pub fn unary(&mut self) -> ExprId<G> {
        let op = match self.token {
            Token::PLUS => UnaryOp::Plus,
            Token::MINUS => UnaryOp::Negate,
            Token::BANG => UnaryOp::Not,
            Token::TILDE => UnaryOp::Complement,
            operator @ (Token::INCREMENT | Token::DECREMENT) => {
                let token = self.advance();
                let target = self.nested(NESTED, Self::unary);
                return self.add(increment(operator, false, target), token);
            }
            Token::OPEN_PAREN => return self.cast().unwrap_or_else(|| self.postfix()),
            _ => return self.postfix(),
        };
        let token = self.advance();
        let operand = self.nested(NESTED, Self::unary);
        self.add(ExprKind::Unary(op, operand), token)
    }

    fn postfix(&mut self) -> ExprId<G> {
        let mut base = self.primary();
        loop {
            if matches!(self.token, Token::DOT | Token::OPEN_PAREN)
                && let Some(whole) = self.own_postfix(base)
            {
                base = whole;
                continue;
            }
            let (kind, token) = match self.token {
                Token::DOT => {
                    self.advance();
                    let field = self.label();
                    match self.token {
                        Token::OPEN_PAREN => {
                            (ExprKind::Method(base, field.symbol, self.arguments()), field.token)
                        }
                        _ => (ExprKind::Field(base, field.symbol), field.token),
                    }
                }
                Token::OPEN_BRACKET => {
                    let token = self.advance();
                    let index = self.enclosed(false, Self::expression);
                    self.expect(Token::CLOSE_BRACKET);
                    (ExprKind::Index(base, index), token)
                }
                operator @ (Token::INCREMENT | Token::DECREMENT) => {
                    (increment(operator, true, base), self.advance())
                }
                _ => return base,
            };
            base = self.add(kind, token);
        }
    }

    /// What stands in angle brackets, or in any others.
    #[inline]
    pub fn enclosed<T>(&mut self, in_angles: bool, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let result = self.nested(NESTED, rule);
        self.in_angles = outer;
        result
    }

    pub fn parenthesized(&mut self) -> ExprId<G> {
        self.expect(Token::OPEN_PAREN);
        if self.is_stuck {
            return self.hole();
        }
        let inner = self.enclosed(false, Self::expression);
        self.expect(Token::CLOSE_PAREN);
        if self.is_stuck { self.hole() } else { inner }
    }

    pub fn arguments(&mut self) -> List {
        self.expect(Token::OPEN_PAREN);
        if (self.token, self.peek(1)) == (Token::VOID, Token::CLOSE_PAREN) {
            self.advance();
        }
        self.list(Token::CLOSE_PAREN, Self::assignment)
    }

    /// Elements with commas between, and the closing token. Only braces allow a last comma.
    pub fn list(&mut self, close: Token, element: impl Fn(&mut Self) -> ExprId<G>) -> List {
        let start = self.open_exprs.len();
        let mut has_more = self.token != close && !self.is_stuck;
        while has_more {
            let next = self.enclosed(false, &element);
            self.open_exprs.push(next);
            has_more = self.eat(Token::COMMA) && (self.token, close) != (close, Token::CLOSE_BRACE);
        }
        self.expect(close);
        let list = self.out.expr_lists.push(&self.open_exprs[start..]);
        self.open_exprs.truncate(start);
        list
    }

    pub fn initializer(&mut self) -> ExprId<G> {
        if self.token != Token::OPEN_BRACE {
            return self.assignment();
        }
        let token = self.advance();
        let elements = self.list(Token::CLOSE_BRACE, Self::initializer);
        self.add(ExprKind::Initializers(elements), token)
    }

    #[inline]
    pub fn dimensions(&mut self) -> Dimensions<G> {
        let mut dimensions = Dimensions::new();
        while self.token == Token::OPEN_BRACKET {
            let token = self.advance();
            let is_sized = self.token != Token::CLOSE_BRACKET;
            dimensions.push((token, is_sized.then(|| self.nested(NESTED, Self::conditional))));
            self.expect(Token::CLOSE_BRACKET);
            if dimensions.len() > MAX_DIMENSIONS {
                self.fail(problems::too_many_dimensions(MAX_DIMENSIONS));
            }
        }
        dimensions
    }

    /// Makes a hole of each expression that is too high. Operands stand before their operator.
    pub fn limit_heights(&mut self) {
        if self.out.exprs.len() <= MAX_HEIGHT {
            return;
        }
        let mut heights: Vec<usize> = Vec::with_capacity(self.out.exprs.len());
        for id in self.out.exprs.ids() {
            let Expr { kind, token } = self.out.exprs[id];
            let (direct, listed) = operands(kind);
            let operands = direct.iter().flatten().chain(&self.out.expr_lists[listed]);
            let height = 1 + operands.map(|operand| heights[operand.index()]).max().unwrap_or(0);
            heights.push(height);
            if height > MAX_HEIGHT {
                self.out.exprs[id].kind = ExprKind::Error;
            }
            if height == MAX_HEIGHT + 1 {
                self.report(token, problems::expression_too_long(MAX_HEIGHT));
            }
        }
    }
}

fn operands<G: Grammar>(kind: ExprKind<G>) -> ([Option<ExprId<G>>; 3], List) {
    use ExprKind::*;
    let none = List::default();
    match kind {
        Error | Name(_) | Literal(..) | String(_) => ([None; 3], none),
        Unary(_, a) | Increment { target: a, .. } | Field(a, _) | Cast(_, a) | NonUniform(a) => {
            ([Some(a), None, None], none)
        }
        Binary(_, a, b) | Assign(_, a, b) | Comma(a, b) | Index(a, b) => {
            ([Some(a), Some(b), None], none)
        }
        Conditional(a, b, c) => ([Some(a), Some(b), Some(c)], none),
        Method(a, _, list) => ([Some(a), None, None], list),
        Call(_, list) | Construct(_, list) | Initializers(list) => ([None; 3], list),
        Own(own) => {
            let (first, list) = G::operands(own);
            ([first, None, None], list)
        }
    }
}
