//! Takes an item apart, and lists the names that each part may look up.

use super::Parser;
use super::syntax::{BaseType, Declaration, ExprKind, Part, PartKind};
use crate::base::{Id, Symbol};
use crate::hlsl::entity::GLOBALS;
use crate::lex::Token;
use crate::parse::parser::{NESTED, Rules};
use crate::parse::problems;

impl Parser<'_> {
    /// Up to the end of the item, or to the brace that closes the namespace.
    pub fn members_of_namespace(&mut self, is_open: bool) {
        loop {
            match self.token {
                Token::END => return,
                Token::CLOSE_BRACE if is_open => return,
                Token::CLOSE_BRACE => {
                    let token = self.advance();
                    self.report(token, problems::unmatched_brace());
                }
                Token::SEMICOLON => _ = self.advance(),
                _ if self.word() == "namespace" => self.nested(NESTED, Self::namespace),
                _ => self.top_level_declaration(),
            }
        }
    }

    fn namespace(&mut self) {
        self.advance();
        let outer = self.state.path.len();
        if self.token != Token::OPEN_BRACE {
            let name = self.label();
            self.state.path.extend([&self.symbols[name.symbol], "::"]);
        }
        self.expect(Token::OPEN_BRACE);
        self.members_of_namespace(true);
        self.expect(Token::CLOSE_BRACE);
        self.state.path.truncate(outer);
    }

    fn top_level_declaration(&mut self) {
        let (first_name, first_type) = (self.out.names.len(), self.out.types.len());
        let first_expr = self.out.exprs.len();
        self.named.clear();
        let declaration = self.declaration();

        let path = self.state.path.clone() + &std::mem::take(&mut self.state.owner);
        let mut parts = vec![(PartKind::Declaration(self.out.declarations.len()), path.clone())];
        let mut paths = vec![path];
        if !matches!(declaration, Declaration::Broken(_)) {
            self.add_methods(first_type, &mut parts, &mut paths);
        }
        self.qualify_names(first_name, &paths);
        for expr in &self.out.exprs.values()[first_expr..] {
            if let ExprKind::Method(_, name, _) = expr.kind {
                self.out.names.push(self.symbols.intern(&format!(".{}", &self.symbols[name])));
            }
        }
        if matches!(declaration, Declaration::Variables(_)) {
            self.out.names.push(self.symbols.intern(GLOBALS));
        }
        self.out.declarations.push(declaration);

        let names = first_name..self.out.names.len();
        let part = |(kind, path): (PartKind, String)| Part {
            kind,
            path: self.symbols.intern(&path),
            names: names.clone(),
        };
        self.state.parts.extend(parts.into_iter().map(part));
    }

    /// Adds a part for each method with a body, and the path of each struct.
    fn add_methods(
        &self,
        first_type: usize,
        parts: &mut Vec<(PartKind, String)>,
        paths: &mut Vec<String>,
    ) {
        for id in (first_type..self.out.types.len()).map(Id::new) {
            let BaseType::Struct(owner) = &self.out.types[id].base else { continue };
            if owner.methods.is_empty() {
                continue;
            }
            let path = format!("{}{}::", self.state.path, &self.symbols[owner.name.symbol]);
            let defined = owner.methods.iter().enumerate().filter(|(_, it)| it.body.is_some());
            parts.extend(defined.map(|(index, _)| (PartKind::Method(id, index), path.clone())));
            paths.push(path);
        }
    }

    /// Adds each name from `first` on as a member of everything that `paths` pass through.
    fn qualify_names(&mut self, first: usize, paths: &[String]) {
        let plain = first..self.out.names.len();
        let mut prefixes: Vec<&str> = Vec::new();
        for path in paths {
            prefixes.extend(path.match_indices("::").map(|(at, _)| &path[..at]));
        }
        prefixes.sort_unstable();
        prefixes.dedup();
        for prefix in prefixes {
            let symbols = self.symbols;
            let qualified =
                |name: &Symbol| symbols.intern(&format!("{prefix}::{}", &symbols[*name]));
            let names: Vec<Symbol> = self.out.names[plain.clone()].iter().map(qualified).collect();
            self.out.names.extend(names);
            self.out.names.push(symbols.intern(prefix));
        }
    }
}
