//! Where HLSL's expressions and statements differ from the common ones.

use super::Parser;
use super::syntax::{Declaration, ExprId, ExprKind, Hlsl, Stmt, StmtKind, Variables};
use crate::hlsl::words;
use crate::lex::{Class, Token};
use crate::parse::parser::{NESTED, Rules};

impl Rules<Hlsl> for Parser<'_> {
    fn is_declaration(&self) -> bool {
        self.token == Token::STRUCT
            || self.token.is_name()
                && (self.token_at(self.after_type(self.at)).is_word()
                    || self.peek(1) == Token::OPEN_BRACE
                    || self.peek(1) == Token::LESS
                        && words::find_unsupported(self.word()).is_some())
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
        if self.token == Token::IF {
            return self.selection_with_variable();
        }
        let (token, mut attributes) = (self.index(), Vec::new());
        self.attributes(&mut attributes);
        Some(self.attributed(token, attributes))
    }

    fn cast(&mut self) -> Option<ExprId> {
        self.is_cast().then(|| self.nested(NESTED, Self::type_and_operand))
    }

    fn primary(&mut self) -> ExprId {
        let token = self.index();
        let kind = match self.token {
            Token::OPEN_PAREN => return self.parenthesized(),
            first if !first.is_name() => self.literal(),
            _ if self.is_constructor() => {
                ExprKind::Construct(self.type_specifier(), self.arguments())
            }
            _ => {
                let name = self.qualified_name().symbol;
                match self.token {
                    Token::OPEN_PAREN => ExprKind::Call(name, self.arguments()),
                    _ => ExprKind::Name(name),
                }
            }
        };
        self.add(kind, token)
    }
}

impl Parser<'_> {
    #[inline]
    fn is_constructor(&self) -> bool {
        matches!(self.peek(1), Token::OPEN_PAREN | Token::LESS)
            && words::find_type(self.word()).is_some()
            && self.token_at(self.after_type(self.at)) == Token::OPEN_PAREN
    }

    fn is_cast(&mut self) -> bool {
        let first = self.peek(1);
        if !first.is_word() {
            return false;
        }
        // A modifier, `unsigned` or `struct`.
        if self.peek(2).is_word() {
            return true;
        }
        let close = self.after_brackets(self.after_type(self.at + 1));
        if !first.is_name() || self.token_at(close) != Token::CLOSE_PAREN {
            return false;
        }
        match self.token_at(close + 1) {
            Token::OPEN_PAREN | Token::BANG | Token::TILDE | Token::TRUE | Token::FALSE => true,
            Token::PLUS | Token::MINUS | Token::INCREMENT | Token::DECREMENT => {
                self.is_known_type(self.at + 1)
            }
            next => next.class() != Class::Fixed,
        }
    }

    fn is_known_type(&mut self, at: usize) -> bool {
        let spelled = self.tokens[at..self.after_path(at)].iter();
        let text: String = spelled.map(|token| token.spelling(self.symbols)).collect();
        let name = self.symbols.intern(&text);
        let is_type = words::find_type(&text).is_some() || self.state.types.contains(&name);
        if !is_type && !self.state.ambiguous.contains(&name) {
            self.state.ambiguous.push(name);
        }
        is_type
    }

    fn type_and_operand(&mut self) -> ExprId {
        let token = self.advance();
        self.words();
        let ty = self.type_specifier();
        self.out.types[ty].dimensions = self.dimensions();
        self.expect(Token::CLOSE_PAREN);
        let operand = self.unary();
        self.add(ExprKind::Cast(ty, operand), token)
    }

    /// `if (T x = value) ...` is `{ T x = value; if (x) ... }`.
    fn selection_with_variable(&mut self) -> Option<StmtKind> {
        let (start, token) = (self.at, self.index());
        self.seek(start + 2);
        let declares = self.is_declaration();
        self.seek(start);
        declares.then_some(())?;
        let Some(Declaration::Variables(variables)) = self.header(Self::condition_variable) else {
            let condition = self.hole();
            return Some(self.branches(condition));
        };
        let name = variables.declarators[0].name;
        let condition = self.add(ExprKind::Name(name.symbol), name.token);
        let declaration = StmtKind::Declaration(Declaration::Variables(variables).into());
        let statements = [declaration, self.branches(condition)]
            .map(|kind| self.out.stmts.push(Stmt { kind, token }));
        Some(StmtKind::Block { statements: self.out.stmt_lists.push(&statements), end: token })
    }

    /// An argument that `>` or `>>` ends.
    pub fn template_value(&mut self) -> ExprId {
        if self.peek(1) == Token::SHIFT_RIGHT { self.unary() } else { self.generic_argument() }
    }
}
