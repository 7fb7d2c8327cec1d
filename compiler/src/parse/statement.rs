//! Statements.

use super::parser::{CHAINED, NESTED, Parser, Rules};
use super::problems;
use super::syntax::{Attribute, ExprId, Grammar, Jump, Stmt, StmtId, StmtKind};
use crate::base::{List, TokenIndex};
use crate::lex::Token;

fn jump(token: Token) -> Option<Jump> {
    Some(match token {
        Token::BREAK => Jump::Break,
        Token::CONTINUE => Jump::Continue,
        Token::DISCARD => Jump::Discard,
        Token::DEMOTE => Jump::Demote,
        Token::TERMINATE_INVOCATION => Jump::TerminateInvocation,
        Token::TERMINATE_RAY => Jump::TerminateRay,
        Token::IGNORE_INTERSECTION => Jump::IgnoreIntersection,
        _ => return None,
    })
}

impl<G: Grammar> Parser<'_, G>
where
    Self: Rules<G>,
{
    pub fn compound(&mut self) -> StmtId<G> {
        let token = self.index();
        let (statements, end) = self.braced();
        self.out.stmts.push(Stmt { kind: StmtKind::Block { statements, end }, token })
    }

    /// The statements between braces, and the closing brace.
    fn braced(&mut self) -> (List, TokenIndex) {
        self.expect(Token::OPEN_BRACE);
        let start = self.open_stmts.len();
        while !matches!(self.token, Token::CLOSE_BRACE | Token::END) && !self.is_leaving_body {
            let statement = self.nested(NESTED, Self::statement);
            self.open_stmts.push(statement);
        }
        let end = self.index();
        if !self.is_leaving_body && !self.eat(Token::CLOSE_BRACE) {
            self.report(end, problems::unexpected_end("`}`"));
        }
        let statements = self.out.stmt_lists.push(&self.open_stmts[start..]);
        self.open_stmts.truncate(start);
        (statements, end)
    }

    /// Recovers from any error in it, unless the parser was stuck before.
    fn statement(&mut self) -> StmtId<G> {
        let (start, token) = (self.at, self.index());
        if self.is_stuck {
            return self.out.stmts.push(Stmt { kind: StmtKind::Empty, token });
        }
        self.start = start;
        let kind = match self.token {
            Token::OPEN_BRACE => return self.compound(),
            Token::IF => self.own_statement().unwrap_or_else(|| self.selection()),
            Token::OPEN_BRACKET => self.own_statement().unwrap_or_else(|| self.simple_statement()),
            Token::FOR => self.for_loop(),
            Token::WHILE => self.while_loop(),
            Token::DO => self.do_loop(),
            Token::SWITCH => self.own_statement().unwrap_or_else(|| self.switch()),
            Token::CASE | Token::DEFAULT => self.case(),
            _ => self.simple_statement(),
        };
        if self.is_stuck {
            self.skip_statement(start);
        }
        self.out.stmts.push(Stmt { kind, token })
    }

    /// One that ends in a semicolon.
    fn simple_statement(&mut self) -> StmtKind<G> {
        let kind = match self.token {
            Token::SEMICOLON => StmtKind::Empty,
            Token::RETURN => {
                self.advance();
                StmtKind::Return((self.token != Token::SEMICOLON).then(|| self.expression()))
            }
            token if let Some(jump) = jump(token) => {
                self.advance();
                StmtKind::Jump(jump)
            }
            _ if self.is_declaration() => return StmtKind::Declaration(self.declaration().into()),
            _ => StmtKind::Expr(self.expression()),
        };
        self.semicolon();
        match kind {
            StmtKind::Expr(_) if self.is_stuck => StmtKind::Empty,
            StmtKind::Return(_) if self.is_stuck => StmtKind::Return(Some(self.hole())),
            _ => kind,
        }
    }

    /// A keyword and what follows it in parentheses. None if that could not be parsed.
    pub fn header<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.advance();
        let open = self.at;
        self.expect(Token::OPEN_PAREN);
        let result = inside(self);
        self.expect(Token::CLOSE_PAREN);
        if !self.is_stuck {
            return Some(result);
        }
        self.skip_header(open);
        None
    }

    fn header_expression(&mut self) -> ExprId<G> {
        self.header(Self::expression).unwrap_or_else(|| self.hole())
    }

    fn body(&mut self) -> StmtId<G> {
        self.nested(NESTED, Self::statement)
    }

    fn selection(&mut self) -> StmtKind<G> {
        let condition = self.header_expression();
        self.branches(condition)
    }

    /// What follows the header of an `if`.
    pub fn branches(&mut self, condition: ExprId<G>) -> StmtKind<G> {
        let then = self.body();
        let otherwise = self.eat(Token::ELSE).then(|| match self.token {
            Token::IF => self.nested(CHAINED, Self::statement),
            _ => self.body(),
        });
        StmtKind::If { condition, then, otherwise }
    }

    fn switch(&mut self) -> StmtKind<G> {
        let selector = self.header_expression();
        self.cases(selector)
    }

    /// What follows the header of a `switch`.
    pub fn cases(&mut self, selector: ExprId<G>) -> StmtKind<G> {
        StmtKind::Switch { selector, statements: self.braced().0 }
    }

    fn case(&mut self) -> StmtKind<G> {
        let is_default = self.token == Token::DEFAULT;
        self.advance();
        let value = (!is_default).then(|| self.expression());
        self.expect(Token::COLON);
        StmtKind::Case(value)
    }

    fn for_loop(&mut self) -> StmtKind<G> {
        // The declaration is kept even if the rest fails, since the body uses its names.
        let mut init = None;
        let rest = self.header(|parser| {
            let token = parser.index();
            if !parser.eat(Token::SEMICOLON) && !parser.is_stuck {
                let kind = parser.loop_start();
                init = Some(parser.out.stmts.push(Stmt { kind, token }));
            }
            let condition = (parser.token != Token::SEMICOLON).then(|| parser.condition());
            parser.expect(Token::SEMICOLON);
            (condition, (parser.token != Token::CLOSE_PAREN).then(|| parser.expression()))
        });
        let (condition, step) = rest.unwrap_or_default();
        StmtKind::Loop { init, condition, step, body: self.body() }
    }

    fn loop_start(&mut self) -> StmtKind<G> {
        if self.is_declaration() {
            return StmtKind::Declaration(self.declaration().into());
        }
        let start = self.expression();
        self.expect(Token::SEMICOLON);
        StmtKind::Expr(start)
    }

    fn while_loop(&mut self) -> StmtKind<G> {
        let condition = self.header(Self::condition);
        StmtKind::Loop { init: None, condition, step: None, body: self.body() }
    }

    /// An expression, or a variable with its initializer.
    fn condition(&mut self) -> StmtId<G> {
        let token = self.index();
        let kind = if self.is_declaration() {
            StmtKind::Declaration(self.condition_variable().into())
        } else {
            StmtKind::Expr(self.expression())
        };
        self.out.stmts.push(Stmt { kind, token })
    }

    fn do_loop(&mut self) -> StmtKind<G> {
        self.advance();
        let body = self.body();
        if self.is_leaving_body {
            return StmtKind::DoWhile { body, condition: self.hole() };
        }
        if self.token != Token::WHILE {
            self.expected("`while`");
            return StmtKind::DoWhile { body, condition: self.hole() };
        }
        let condition = self.header_expression();
        self.semicolon();
        StmtKind::DoWhile { body, condition }
    }

    /// The statement after attributes that start at `token`.
    pub fn attributed(&mut self, token: TokenIndex, attributes: Vec<Attribute>) -> StmtKind<G> {
        if !matches!(self.token, Token::IF | Token::SWITCH | Token::FOR | Token::WHILE | Token::DO)
        {
            self.report(token, problems::misplaced_attribute());
            return StmtKind::Empty;
        }
        StmtKind::Attributed(attributes.into(), self.nested(CHAINED, Self::statement))
    }
}
