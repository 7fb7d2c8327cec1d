//! Declaring names and looking them up.
//!
//! A member of a namespace, a struct or an enum is a global whose name has its path.

use super::checker::Checker;
use super::problems;
use super::value::Value;
use crate::base::Symbol;
use crate::hlsl::entity::{Entity, Function};
use crate::hlsl::template::Argument;
use crate::hlsl::types::Ty;
use crate::parse::hlsl::syntax::{self as s, Name};
use crate::tree::Binding;
use smallvec::SmallVec;

/// The declarations of one name, the latest first.
pub(super) type Bindings = SmallVec<Binding, 4>;

/// What a path names.
pub(super) struct Found {
    /// For messages, and for what is built in.
    pub name: Symbol,
    pub bindings: Bindings,
    /// Those of the last word, if that is a function.
    pub arguments: Option<Vec<Argument>>,
}

/// A path that ends in `::`, then each one around it, and last the empty one.
fn enclosing(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices("::").map(|(at, _)| &path[..at + 2]).chain([""])
}

impl<'a> Checker<'a> {
    pub fn is_global(&self) -> bool {
        self.locals.is_global()
    }

    /// The namespaces and structs around the code, each followed by `::`.
    pub fn path(&self) -> &'a str {
        self.text(self.here.path)
    }

    /// Runs `work` as if it stood in another namespace or struct.
    pub fn in_path<T>(&mut self, path: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, inner) = (self.here.path, self.symbol(path));
        self.here.path = inner;
        let result = work(self);
        self.here.path = outer;
        result
    }

    /// A name as it is declared here.
    pub fn qualified(&self, name: Symbol) -> Symbol {
        if self.path().is_empty() || !self.is_global() {
            return name;
        }
        self.symbol(&format!("{}{}", self.path(), self.text(name)))
    }

    pub fn entity(&self, binding: Binding) -> Option<&'a Entity> {
        self.tables.entity(binding)
    }

    pub fn intern(&self, entity: Entity) -> Binding {
        Binding::Entity(self.tables.entities.intern(entity).index() as u32)
    }

    pub fn as_type(&self, binding: Binding) -> Option<Ty> {
        if let &Entity::Type(ty, _) = self.entity(binding)? { Some(ty) } else { None }
    }

    pub fn as_function(&self, binding: Binding) -> Option<&'a Function> {
        if let Entity::Function(function) = self.entity(binding)? { Some(function) } else { None }
    }

    /// The type with this key.
    pub fn global_type(&self, key: Symbol) -> Option<Ty> {
        self.globals.all(key).find_map(|binding| self.as_type(binding))
    }

    /// The struct that a path ends in.
    pub fn owner_of(&self, path: &str) -> Option<Ty> {
        self.global_type(self.symbol(path.strip_suffix("::")?))
    }

    /// The overloads of a global name, each in its latest declaration.
    pub fn overloads(&self, name: Symbol) -> SmallVec<&'a Function, 4> {
        self.functions_in(self.globals.all(name))
    }

    pub fn functions_in(
        &self,
        bindings: impl Iterator<Item = Binding>,
    ) -> SmallVec<&'a Function, 4> {
        let mut found = SmallVec::<&Function, 4>::new();
        for function in bindings.filter_map(|binding| self.as_function(binding)) {
            if found.iter().all(|later| later.signature != function.signature) {
                found.push(function);
            }
        }
        found
    }

    /// Makes a global known to this definition alone.
    pub fn show_name(&mut self, name: Symbol, binding: Binding) {
        if let Some(&Entity::Directive { scope, target }) = self.entity(binding) {
            self.directives.push((scope, target));
        }
        self.globals.add(name, binding);
    }

    pub fn bind_global(&mut self, name: Symbol, binding: Binding) {
        self.show_name(name, binding);
        if !self.is_foreign {
            self.out.declared.push((name, binding));
        }
    }

    /// Declares a name, which has its path already, with no check for a clash.
    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        if self.is_global() {
            self.bind_global(name, binding)
        } else {
            self.locals.add(name, binding)
        }
    }

    /// Declares a name that cannot be overloaded.
    pub fn declare(&mut self, name: Name, binding: Binding) {
        let qualified = self.qualified(name.symbol);
        let scopes = if self.is_global() { &self.globals } else { &self.locals };
        let types = |earlier| self.as_type(earlier).zip(self.as_type(binding));
        let clashes = |earlier| {
            earlier != Binding::Error
                && !self.loop_variables.contains(&earlier)
                && !types(earlier).is_some_and(|(a, b)| self.tables.is_same(a, b))
        };
        if scopes.innermost(qualified).any(clashes) {
            self.report_at(name.token, problems::redeclared(self.text(name.symbol)));
        }
        self.bind(qualified, binding);
    }

    /// Reports a name once in each scope.
    pub fn undeclared(&mut self, name: Symbol) -> Value {
        let problem = problems::undeclared(self.text(name));
        if self.is_foreign {
            return self.fail(problem);
        }
        // The unit goes on to all other names.
        let known = self.locals.names().chain(self.globals.names()).map(|known| self.text(known));
        let problem = self.out.suggest(problem, self.text(name), known);
        self.out.note_unknown(name, self.token);
        self.locals.add(name, Binding::Error);
        self.fail(problem)
    }

    /// Reports that a name is not what it must be.
    pub fn misnamed(&mut self, found: &Found, what: &str) -> Value {
        match found.bindings.first() {
            None => self.undeclared(found.name),
            Some(Binding::Error) => self.hole(),
            Some(_) => self.fail(problems::not_a(self.text(found.name), what)),
        }
    }

    /// What a name means here, which may have a path. Locals come before what they hide.
    pub fn find(&mut self, name: Symbol) -> Found {
        let (mut bindings, text) = (self.locals.all(name).collect::<Bindings>(), self.text(name));
        let captured = self.here.names.iter().rev().find(|it| it.0 == name);
        let colon = text.bytes().position(|byte| byte == b':');
        match (captured, colon.map(|at| (&text[..at], &text[at + 2..]))) {
            (Some(&(_, binding)), _) => bindings.push(binding),
            (_, Some((first, rest))) => {
                let owner = match first {
                    "" => SmallVec::from([self.intern(Entity::Namespace(self.symbol("")))]),
                    _ => self.find(self.symbol(first)).bindings,
                };
                bindings.extend(self.follow_path(owner, rest));
            }
            _ if self.path().is_empty() && self.directives.is_empty() => {
                bindings.extend(self.globals.all(name))
            }
            _ => {
                let mut scopes = enclosing(self.path());
                bindings.extend(
                    scopes
                        .find_map(|path| {
                            Some(self.in_scope_at(path, text)).filter(|it| !it.is_empty())
                        })
                        .unwrap_or_default(),
                );
            }
        }
        Found { name, bindings, arguments: None }
    }

    /// What the words of `rest` lead to from a namespace or a type.
    fn follow_path(&mut self, owner: Bindings, rest: &str) -> Bindings {
        rest.split("::").fold(owner, |owner, word| {
            let member = |binding| match self.entity(binding) {
                Some(&Entity::Namespace(path)) => Some(self.in_namespace(self.text(path), word)),
                Some(&Entity::Type(ty, _)) => Some(self.members(ty, word)),
                _ => (binding == Binding::Error).then(|| SmallVec::from([binding])),
            };
            owner.into_iter().find_map(member).unwrap_or_default()
        })
    }

    fn in_scope_at(&mut self, path: &str, word: &str) -> Bindings {
        match self.owner_of(path) {
            Some(owner) => self.members(owner, word),
            None => self.in_namespace(path, word),
        }
    }

    /// With the members of the namespaces that it uses.
    pub fn in_namespace(&self, path: &str, word: &str) -> Bindings {
        let mut paths: SmallVec<&str, 4> = SmallVec::from([path]);
        let mut next = 0;
        while let Some(&path) = paths.get(next) {
            for &(scope, target) in &self.directives {
                if self.text(scope) == path && !paths.contains(&self.text(target)) {
                    paths.push(self.text(target));
                }
            }
            next += 1;
        }
        paths
            .iter()
            .flat_map(|path| self.globals.all(self.symbol(&format!("{path}{word}"))))
            .collect()
    }

    /// The members of a struct or an enum that are no fields. Its own hide those of its bases.
    pub fn members(&mut self, ty: Ty, word: &str) -> Bindings {
        let Some(scope) = self.tables.scope_of(ty) else {
            return (ty == Ty::Error).then_some(Binding::Error).into_iter().collect();
        };
        scope.instance.inspect(|&instance| self.instantiate_again(instance));
        let name = self.symbol(&format!("{}::{word}", self.text(scope.key)));
        let (mut found, ty) = (self.globals.all(name).collect::<Bindings>(), self.completed(ty));
        for base in self.tables.as_record(ty).into_iter().flat_map(|record| record.bases()) {
            if found.is_empty() {
                found = self.members(base, word);
            }
        }
        found
    }

    /// Finds a name that may have the arguments of templates in it.
    pub fn find_path(&mut self, id: s::TypeId) -> Found {
        self.find_member(None, id)
    }

    /// As [`Checker::find_path`], and then among the types and constants that are built in.
    pub fn find_declared(&mut self, id: s::TypeId) -> Found {
        let found = self.find_path(id);
        self.or_predeclared(found)
    }

    pub fn or_predeclared(&mut self, mut found: Found) -> Found {
        if found.bindings.is_empty() {
            found.bindings.extend(self.predeclared(found.name));
        }
        found
    }

    /// As [`Checker::find_path`], with the members of `owner` before all other names.
    pub fn find_member(&mut self, owner: Option<Ty>, id: s::TypeId) -> Found {
        let first = |checker: &mut Self, name| {
            let bindings =
                owner.map(|ty| checker.members(ty, checker.text(name))).unwrap_or_default();
            if bindings.is_empty() {
                checker.find(name)
            } else {
                Found { name, bindings, arguments: None }
            }
        };
        let segments = match self.syntax.types[id].base {
            s::BaseType::Named(name) => return first(self, name),
            s::BaseType::Path(ref segments) => segments,
            _ => return Found::error(self.symbol("")),
        };
        let mut found = first(self, segments[0].name);
        for (at, &s::Segment { name, ref arguments }) in segments.iter().enumerate() {
            if at > 0 {
                found = Found {
                    name,
                    bindings: self.follow_path(found.bindings, self.text(name)),
                    arguments: None,
                };
            }
            if let Some(arguments) = arguments {
                found = self.with_arguments(found, arguments);
            }
        }
        found
    }
}

impl Found {
    pub fn error(name: Symbol) -> Found {
        Found { name, bindings: SmallVec::from([Binding::Error]), arguments: None }
    }
}
