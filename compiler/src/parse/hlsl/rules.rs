//! Where HLSL's expressions and statements differ from the common ones.

use super::Parser;
use super::syntax::{
    Argument, BaseType, Declaration, ExprId, ExprKind, Hlsl, Own, Stmt, StmtKind, Variables,
};
use crate::hlsl::entity::OPERATOR;
use crate::hlsl::words;
use crate::lex::{Class, Token};
use crate::parse::parser::{NESTED, Rules};

impl Rules<Hlsl> for Parser<'_> {
    fn is_declaration(&self) -> bool {
        if !self.starts_path(self.at) {
            return self.token == Token::STRUCT;
        }
        match self.token_at(self.after_path(self.at)) {
            Token::OPEN_BRACE => true,
            Token::COLON => self.word() == "enum",
            Token::LESS => {
                self.word() == "template" || words::find_unsupported(self.word()).is_some()
            }
            Token::OPEN_PAREN => {
                self.starts_type_of() || matches!(self.word(), "static_assert" | "_Static_assert")
            }
            next => next.is_word(),
        }
    }

    fn declaration(&mut self) -> Declaration {
        let start = self.at;
        (self.start, self.lost_member) = (start, false);
        let declaration = self.whole_declaration();
        if self.is_stuck {
            self.skip_statement(start);
        } else if !std::mem::take(&mut self.lost_member) {
            return declaration;
        }
        Declaration::Broken(self.seeming_names(start))
    }

    fn condition_variable(&mut self) -> Declaration {
        let (modifiers, ty, declarator) =
            (self.modifiers(), self.type_specifier(), self.declarator());
        if declarator.initializer.is_none() {
            self.expected("`=`");
        }
        Declaration::Variables(Variables { modifiers, ty, declarators: [declarator].into() })
    }

    fn own_statement(&mut self) -> Option<StmtKind> {
        match self.token {
            Token::IF => self.selection_with_variable(Self::branches),
            Token::SWITCH => self.selection_with_variable(Self::cases),
            _ => {
                let (token, mut attributes) = (self.index(), Vec::new());
                self.attributes(&mut attributes);
                if self.is_declaration() {
                    self.seek(token as usize);
                    return Some(StmtKind::Declaration(self.declaration().into()));
                }
                Some(self.attributed(token, attributes))
            }
        }
    }

    fn cast(&mut self) -> Option<ExprId> {
        self.is_cast().then(|| self.nested(NESTED, Self::type_and_operand))
    }

    fn primary(&mut self) -> ExprId {
        let token = self.index();
        let kind = match self.token {
            Token::OPEN_PAREN => return self.parenthesized(),
            _ if !self.starts_path(self.at) => self.literal(),
            _ if self.is_variable() => ExprKind::Name(self.name().symbol),
            _ if self.is_constructor() => {
                ExprKind::Construct(self.type_specifier(), self.arguments())
            }
            _ if self.word() == "sizeof" => ExprKind::Own(Own::SizeOf(self.sized())),
            _ => match (self.path(), self.token == Token::OPEN_PAREN) {
                (BaseType::Named(name), true) => ExprKind::Call(name, self.arguments()),
                (BaseType::Named(name), false) => ExprKind::Name(name),
                (path, true) => {
                    ExprKind::Own(Own::Call(self.add_type(path, token), self.arguments()))
                }
                (path, false) => ExprKind::Own(Own::Path(self.add_type(path, token))),
            },
        };
        self.add(kind, token)
    }

    fn own_postfix(&mut self, base: ExprId) -> Option<ExprId> {
        let (token, name) = (self.index(), self.peek(1));
        if self.token == Token::OPEN_PAREN {
            let arguments = self.arguments();
            return Some(self.add(ExprKind::Own(Own::Apply(base, arguments)), token));
        }
        name.is_name().then_some(())?;
        self.state.selected.insert(name.symbol());
        let after = self.after_path(self.at + 1);
        let is_path = after > self.at + 2 && self.token_at(after) == Token::OPEN_PAREN;
        (is_path || matches!(self.text_of(name), "template" | OPERATOR)).then_some(())?;
        self.advance();
        self.eat_word("template");
        let path = self.path();
        let kind = Own::Method(base, self.add_type(path, token + 1), self.arguments());
        Some(self.add(ExprKind::Own(kind), token + 1))
    }
}

impl Parser<'_> {
    /// Whether the name here is all of an operand, as most are.
    #[inline]
    fn is_variable(&self) -> bool {
        let next = self.peek(1);
        self.token.is_name()
            && !matches!(next, Token::OPEN_PAREN | Token::LESS | Token::SCOPE)
            && !next.is_name()
            && self.word() != OPERATOR
    }

    #[inline]
    fn is_constructor(&self) -> bool {
        match self.peek(1) {
            Token::OPEN_PAREN | Token::LESS | Token::SCOPE => {
                self.builtin_at(self.at).is_some()
                    && self.token_at(self.after_path(self.at)) == Token::OPEN_PAREN
            }
            next => next.is_name() && self.word() == "typename",
        }
    }

    /// `sizeof` and its operand.
    fn sized(&mut self) -> Argument {
        self.advance();
        if !self.eat(Token::OPEN_PAREN) {
            return Argument::Value(self.nested(NESTED, Self::unary));
        }
        let operand = self.enclosed(false, Self::type_or_value);
        self.expect(Token::CLOSE_PAREN);
        operand
    }

    fn is_cast(&self) -> bool {
        let first = self.peek(1);
        // A modifier, `unsigned`, `struct` or `typename`.
        if first.is_word() && self.peek(2).is_word() {
            return self.text_of(first) != "sizeof";
        }
        if !self.starts_path(self.at + 1) {
            return false;
        }
        let after = self.after_path(self.at + 1);
        let close = self.after_brackets(after);
        if self.token_at(close) != Token::CLOSE_PAREN {
            return false;
        }
        match self.token_at(close + 1) {
            Token::OPEN_PAREN | Token::SCOPE | Token::BANG | Token::TILDE => true,
            Token::TRUE | Token::FALSE => true,
            Token::PLUS | Token::MINUS | Token::INCREMENT | Token::DECREMENT => {
                self.is_known_type(self.at + 1, after)
            }
            next => next.class() != Class::Fixed,
        }
    }

    /// Whether the path from `at` to `after` is a type.
    fn is_known_type(&self, at: usize, after: usize) -> bool {
        match self.token_at(after - 1) {
            _ if self.builtin_at(at).is_some() => true,
            last if last.is_name() => self.state.known.types.contains(&last.symbol()),
            _ => self.tokens[at..after]
                .windows(2)
                .find(|pair| pair[1] == Token::LESS)
                .is_some_and(|pair| self.state.known.types.contains(&pair[0].symbol())),
        }
    }

    fn type_and_operand(&mut self) -> ExprId {
        let token = self.advance();
        self.words();
        let ty = self.type_with_dimensions();
        self.expect(Token::CLOSE_PAREN);
        let operand = self.unary();
        self.add(ExprKind::Cast(ty, operand), token)
    }

    /// `if (T x = value) ...` is `{ T x = value; if (x) ... }`, and likewise a `switch`.
    fn selection_with_variable(
        &mut self,
        rest: fn(&mut Self, ExprId) -> StmtKind,
    ) -> Option<StmtKind> {
        let (start, token) = (self.at, self.index());
        self.seek(start + 2);
        let declares = self.is_declaration();
        self.seek(start);
        declares.then_some(())?;
        let Some(Declaration::Variables(variables)) = self.header(Self::condition_variable) else {
            let condition = self.hole();
            return Some(rest(self, condition));
        };
        let name = variables.declarators[0].name;
        let condition = self.add(ExprKind::Name(name.symbol), name.token);
        let declaration = StmtKind::Declaration(Declaration::Variables(variables).into());
        let statements = [declaration, rest(self, condition)]
            .map(|kind| self.out.stmts.push(Stmt { kind, token }));
        Some(StmtKind::Block { statements: self.out.stmt_lists.push(&statements), end: token })
    }
}
