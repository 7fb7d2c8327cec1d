//! Declarations: variables, structs, blocks and functions.

use super::Parser;
use super::syntax::{
    Attribute, BaseType, Block, BlockMember, Declaration, Declarator, Function, Name, Parameter,
    Qualifier, QualifierKind, TypeId, Variables,
};
use crate::glsl::Gate;
use crate::glsl::keywords::Meaning;
use crate::glsl::qualifiers::{QualifierWord, SpirvWord};
use crate::lex::Token;
use crate::parse::parser::{NESTED, Rules};
use crate::parse::problems;
use smallvec::SmallVec;

impl Parser<'_> {
    pub fn item(&mut self) {
        const STRAY_SEMICOLON: Gate = Gate::desktop(460);
        while self.token != Token::END {
            match self.token {
                Token::SEMICOLON => {
                    let token = self.advance();
                    self.uses(&STRAY_SEMICOLON, "a `;` that ends no declaration", token);
                }
                Token::CLOSE_BRACE => {
                    let token = self.advance();
                    self.report(token, problems::unmatched_brace());
                }
                _ => {
                    let declaration = self.declaration();
                    let is_broken = matches!(declaration, Declaration::Broken(_));
                    self.out.sees_stage |= sees_stage(&declaration);
                    self.out.declarations.push(declaration);
                    // All else that has ended up outside its braces would fail too.
                    if is_broken && self.brace_balance() < 0 {
                        let start = self.at.saturating_sub(1);
                        self.seek(self.tokens.len());
                        let names = self.seeming_names(start);
                        self.out.declarations.push(Declaration::Broken(names));
                    }
                }
            }
        }
    }

    pub fn whole_declaration(&mut self) -> Declaration {
        if self.token == Token::PRECISION {
            return self.precision();
        }
        let mut attributes = Vec::new();
        self.attributes(&mut attributes);
        let qualifiers = self.qualifiers();
        if !qualifiers.is_empty() && attributes.is_empty() {
            match (self.token.is_name(), self.peek(1)) {
                (true, Token::OPEN_BRACE) => return Declaration::Block(self.block(qualifiers)),
                (true, Token::SEMICOLON | Token::COMMA) => {
                    let names = self.separated(Self::name);
                    self.semicolon();
                    return Declaration::Qualify { qualifiers, names };
                }
                _ if self.eat(Token::SEMICOLON) => {
                    return Declaration::Qualify { qualifiers, names: Vec::new() };
                }
                _ => {}
            }
        }
        let ty = self.type_specifier();
        if self.token.is_name() && self.peek(1) == Token::OPEN_PAREN {
            return self.function(attributes, qualifiers, ty);
        }
        if let Some(first) = attributes.first() {
            self.report(first.name.token, problems::misplaced_attribute());
        }
        let is_struct = matches!(self.out.types[ty].base, BaseType::Struct { .. });
        let is_alone = self.token == Token::SEMICOLON || (is_struct && !self.is_instance());
        let declarators = if is_alone {
            SmallVec::new()
        } else {
            // The grammar allows a list of declarators to start with an empty one.
            self.eat(Token::COMMA);
            self.declarators()
        };
        self.semicolon();
        Declaration::Variables(Variables { qualifiers, ty, declarators })
    }

    /// After a closing brace, tells a variable from the next declaration, should the `;` be missing.
    fn is_instance(&self) -> bool {
        let is_reserved =
            self.token.keyword().is_some_and(|word| word.meaning == Meaning::Reserved);
        is_reserved || (self.token.is_name() && !self.peek(1).is_name())
    }

    fn precision(&mut self) -> Declaration {
        let token = self.advance();
        let mut qualifiers = Vec::new();
        match self.token.keyword() {
            Some(keyword)
                if let Meaning::Qualifier(word @ QualifierWord::Precision(_)) = keyword.meaning =>
            {
                let kind = QualifierKind::Word(word, &keyword.gate);
                qualifiers.push(Qualifier { kind, token: self.advance() });
            }
            _ => self.expected("`lowp`, `mediump` or `highp`"),
        }
        let ty = self.type_specifier();
        self.semicolon();
        Declaration::Precision { qualifiers, ty, token }
    }

    fn declarators(&mut self) -> SmallVec<Declarator, 1> {
        let mut declarators = SmallVec::inline([self.declarator()]);
        while self.eat(Token::COMMA) {
            declarators.push(self.declarator());
        }
        declarators
    }

    pub fn declarator(&mut self) -> Declarator {
        let (name, dimensions) = (self.name(), self.dimensions());
        let initializer = self.eat(Token::ASSIGN).then(|| self.initializer());
        Declarator { name, dimensions, initializer }
    }

    /// After the keyword `struct`.
    pub fn structure(&mut self) -> BaseType {
        let name = (self.token != Token::OPEN_BRACE).then(|| self.name());
        let members = self.members(|parser| {
            let qualifiers = parser.qualifiers();
            parser.member(qualifiers)
        });
        BaseType::Struct { name, members }
    }

    fn block(&mut self, qualifiers: Vec<Qualifier>) -> Block {
        let name = if self.token == Token::OPEN_BRACE { self.no_name() } else { self.name() };
        let members = self.members(|parser| {
            let qualifiers = parser.qualifiers();
            let after_name = parser.peek(parser.token.is_name().into());
            if after_name == Token::OPEN_BRACE && !qualifiers.is_empty() {
                return BlockMember::Block(
                    parser.nested(NESTED, |parser| parser.block(qualifiers)),
                );
            }
            BlockMember::Variables(parser.member(qualifiers))
        });
        let instance = self.is_instance().then(|| self.declarator());
        self.semicolon();
        Block { qualifiers, name, members, instance }
    }

    /// One or more, in braces.
    fn members<T>(&mut self, member: impl Fn(&mut Self) -> T) -> Vec<T> {
        self.expect(Token::OPEN_BRACE);
        let mut members = Vec::new();
        while !self.is_stuck {
            let start = self.at;
            self.start = start;
            members.push(member(self));
            if self.is_stuck && self.peek(0) == Token::OPEN_PAREN && self.brace_balance() > 0 {
                // This member is a function, so the brace that the item lacks is that of the members.
                self.out.problems.pop();
                self.out.problems.push((self.index(), problems::unclosed_members()));
                self.next_declaration.get_or_insert(start);
            } else if self.is_stuck {
                self.skip_statement(start);
                self.lost_member = true;
            }
            if matches!(self.token, Token::CLOSE_BRACE | Token::END) {
                break;
            }
        }
        self.expect(Token::CLOSE_BRACE);
        members
    }

    fn member(&mut self, qualifiers: Vec<Qualifier>) -> Variables {
        let ty = self.type_specifier();
        let mut declarators = self.declarators();
        for declarator in &mut declarators {
            if declarator.initializer.take().is_some() {
                self.report(declarator.name.token, problems::member_initializer());
            }
        }
        self.semicolon();
        Variables { qualifiers, ty, declarators }
    }

    fn function(
        &mut self,
        mut attributes: Vec<Attribute>,
        qualifiers: Vec<Qualifier>,
        result: TypeId,
    ) -> Declaration {
        let name = self.name();
        let (parameters, variadic) = self.parameters();
        self.attributes(&mut attributes);
        let mut body = None;
        match self.token {
            Token::OPEN_BRACE if self.in_body => return self.function_in_function(name),
            Token::OPEN_BRACE => {
                self.in_body = true;
                body = Some(self.compound());
                (self.in_body, self.is_leaving_body, self.lost_member) = (false, false, false);
            }
            Token::SEMICOLON => self.semicolon(),
            _ => self.expected("`;` or `{`"),
        }
        let function =
            Function { attributes, qualifiers, result, name, parameters, variadic, body };
        Declaration::Function(function)
    }

    /// If the item lacks a closing brace, it is taken to belong before this function.
    #[cold]
    fn function_in_function(&mut self, name: Name) -> Declaration {
        if self.brace_balance() > 0 {
            self.report(name.token, problems::missing_brace());
            self.is_leaving_body = true;
            self.seek(self.start);
        } else {
            self.fail(problems::nested_function());
        }
        Declaration::Broken(Vec::new())
    }

    /// With their parentheses, and whether they end in `...`.
    fn parameters(&mut self) -> (Vec<Parameter>, bool) {
        self.expect(Token::OPEN_PAREN);
        if (self.token, self.peek(1)) == (Token::VOID, Token::CLOSE_PAREN) {
            self.advance();
        }
        let (mut parameters, mut variadic) = (Vec::new(), false);
        let mut has_more = self.token != Token::CLOSE_PAREN;
        while has_more {
            variadic = self.eat(Token::ELLIPSIS);
            if variadic {
                break;
            }
            let (qualifiers, ty) = (self.qualifiers(), self.type_specifier());
            let is_named = !matches!(self.token, Token::COMMA | Token::CLOSE_PAREN);
            let name = is_named.then(|| self.name());
            parameters.push(Parameter { qualifiers, ty, name, dimensions: self.dimensions() });
            if self.token == Token::ASSIGN {
                let token = self.advance();
                self.report(token, problems::default_argument());
                self.initializer();
            }
            has_more = self.eat(Token::COMMA);
        }
        self.expect(Token::CLOSE_PAREN);
        (parameters, variadic)
    }
}

fn sees_stage(declaration: &Declaration) -> bool {
    use QualifierWord::*;
    // A lone layout, such as `layout(primitive_culling);`, sets a mode of the stage.
    if let Declaration::Qualify { qualifiers, .. } = declaration
        && qualifiers.iter().all(|qualifier| matches!(qualifier.kind, QualifierKind::Layout(_)))
    {
        return true;
    }
    let (Declaration::Variables(Variables { qualifiers, .. })
    | Declaration::Block(Block { qualifiers, .. })
    | Declaration::Qualify { qualifiers, .. }) = declaration
    else {
        return false;
    };
    qualifiers.iter().any(|qualifier| match qualifier.kind {
        QualifierKind::Word(word, _) => {
            !matches!(word, Const | Uniform | Buffer | Shared | Precision(_) | Flag(_))
        }
        QualifierKind::Spirv(word, _) => matches!(
            word,
            SpirvWord::ExecutionMode | SpirvWord::ExecutionModeId | SpirvWord::StorageClass
        ),
        QualifierKind::Layout(_) => false,
    })
}
