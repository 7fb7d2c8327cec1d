//! Calls: finding what is called here, and the rest in the modules below.

mod builtin;
mod invoke;
mod overload;
pub(super) use overload::Candidate;

use super::checker::Checker;
use super::lookup::Found;
use super::problems;
use super::value::{Value, any_error};
use crate::base::{List, Symbol};
use crate::hlsl::entity::{CONVERSION, Entity, Function, OPERATOR};
use crate::hlsl::types::Ty;
use crate::hlsl::{intrinsics, methods};
use crate::parse::hlsl::syntax as s;
use crate::tree::Binding;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Name(Symbol),
    Path(s::TypeId),
}

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, callee: Callee, list: List) -> Value {
        let mut found = match callee {
            Callee::Name(name) => self.find(name),
            Callee::Path(path) => self.find_path(path),
        };
        let row = intrinsics::find(self.text(found.name));
        if let Some(row) = row.filter(|_| found.bindings.is_empty()) {
            let (template, arguments) = (found.arguments.unwrap_or_default(), self.arguments(list));
            return if any_error(&arguments) {
                self.hole()
            } else {
                self.builtin_function(row, &template, &arguments)
            };
        }
        if let Some(object) = row.is_none().then(|| self.called_object(&found)).flatten() {
            return self.call_value(object, list);
        }
        // A local that is named like a function does not hide it, as in `float step = step(a, b)`.
        let local = found.bindings.first().copied().filter(|it| matches!(it, Binding::Local(_)));
        found.bindings.retain(|binding| !matches!(binding, Binding::Local(_)));
        let first = found.bindings.first().copied();
        if row.is_none() {
            found = self.or_predeclared(found);
        }
        if found.bindings.first().is_some_and(|&it| self.as_type(it).is_some()) {
            let ty = self.found_type(&found).0;
            return self.constructor(ty, list);
        }
        let arguments = self.arguments(list);
        if first == Some(Binding::Error) || any_error(&arguments) {
            return self.hole();
        }
        if arguments.iter().any(|it| it.ty.is_declared()) {
            self.add_associated(&mut found, &arguments);
        }
        let candidates = self.candidates(&found, &arguments);
        let choice = self.choose(&candidates, &arguments);
        let is_exact = choice.as_ref().is_some_and(|choice| choice.cost == 0);
        match row {
            Some(row) if choice.is_none() || !is_exact && Self::suits(row, &arguments) => self
                .builtin_function(row, found.arguments.as_deref().unwrap_or_default(), &arguments),
            _ if self.has_functions(&found) => {
                let this = self.this();
                self.call_chosen(found.name, &candidates, choice, this, &arguments)
            }
            _ => {
                found.bindings.extend(local);
                self.misnamed(&found, "a function")
            }
        }
    }

    /// The struct that a called name stands for, if it does.
    fn called_object(&mut self, found: &Found) -> Option<Value> {
        let is_record = |ty| matches!(ty, Ty::Record(_));
        let is_object = match found.bindings.first() {
            Some(&Binding::Local(local)) => is_record(self.local_types[local.index()]),
            _ if let Some(field) = self.own_field(found.name) => {
                return is_record(field.ty).then_some(field);
            }
            other => matches!(
                self.entity(*other?)?,
                &(Entity::Variable { ty, .. } | Entity::Member { ty, .. } | Entity::Bundle { ty, .. } | Entity::Constant(ty, _)) if is_record(ty)
            ),
        };
        let is_alone = !self.has_functions(found)
            && found.bindings.iter().all(|&it| self.as_type(it).is_none());
        (is_object && is_alone).then(|| self.found_value(found))
    }

    fn has_functions(&self, found: &Found) -> bool {
        found
            .bindings
            .iter()
            .any(|&it| matches!(self.entity(it), Some(Entity::Function(_) | Entity::Template(_))))
    }

    /// Adds the functions in the namespaces of the arguments' types.
    fn add_associated(&mut self, found: &mut Found, arguments: &[Value]) {
        for scope in arguments.iter().filter_map(|it| self.tables.scope_of(it.ty)) {
            let (Some((path, _)), name) =
                (self.text(scope.key).rsplit_once("::"), self.text(found.name))
            else {
                continue;
            };
            let path = format!("{path}::");
            let members = if self.owner_of(&path).is_some() {
                Default::default()
            } else {
                self.in_namespace(&path, name)
            };
            for binding in members {
                if !found.bindings.contains(&binding) {
                    found.bindings.push(binding);
                }
            }
        }
    }

    pub(super) fn method(&mut self, base: s::ExprId, callee: Callee, list: List) -> Value {
        let (base, arguments) = (self.expr(base), self.arguments(list));
        let base = self.contents(base);
        let found = match callee {
            Callee::Name(name) => {
                Found { name, bindings: self.members(base.ty, self.text(name)), arguments: None }
            }
            Callee::Path(path) => self.find_member(Some(base.ty), path),
        };
        if base.ty == Ty::Error
            || any_error(&arguments)
            || found.bindings.first() == Some(&Binding::Error)
        {
            return self.hole();
        }
        let text = self.text(found.name);
        let result = match base.ty {
            Ty::Record(_) if self.has_functions(&found) => {
                Some(self.call_member(&found, base, &arguments))
            }
            Ty::Record(_) => self
                .field_of(base, found.name)
                .and_then(|field| self.overloaded("()", &[&[field], &arguments[..]].concat())),
            _ => self.object_method(
                base,
                text,
                found.arguments.as_deref().unwrap_or_default(),
                &arguments,
            ),
        };
        result.unwrap_or_else(|| {
            let known = methods::names().filter(|_| matches!(base.ty, Ty::Object(_)));
            self.fail(problems::unknown_method(text, self.show(base.ty)).suggesting(text, known))
        })
    }

    fn call_member(&mut self, found: &Found, object: Value, arguments: &[Value]) -> Value {
        let candidates = self.candidates(found, arguments);
        let choice = self.choose(&candidates, arguments);
        self.call_chosen(found.name, &candidates, choice, Some(object), arguments)
    }

    /// `callee(list)`.
    pub(super) fn call_value(&mut self, callee: Value, list: List) -> Value {
        let mut operands = self.arguments(list);
        operands.insert(0, callee);
        self.overloaded("()", &operands).unwrap_or_else(|| self.invalid_operand("()", callee.ty))
    }

    /// The call of the method or function that overloads an operator, if one does.
    #[inline]
    pub(super) fn overloaded(&mut self, sign: &str, operands: &[Value]) -> Option<Value> {
        operands.iter().any(|it| it.ty.is_declared()).then_some(())?;
        self.call_operator(sign, operands)
    }

    fn call_operator(&mut self, sign: &str, operands: &[Value]) -> Option<Value> {
        if any_error(operands) {
            return Some(self.hole());
        }
        let (name, (&object, rest)) =
            (self.symbol(&format!("{OPERATOR}{sign}")), operands.split_first()?);
        let own =
            Found { name, bindings: self.members(object.ty, self.text(name)), arguments: None };
        let methods = self.candidates(&own, rest);
        let method = self.choose(&methods, rest);
        let mut free = self.find(name);
        self.add_associated(&mut free, operands);
        let mut functions = self.candidates(&free, operands);
        functions.retain(|it| !it.function.is_member);
        match self.choose(&functions, operands) {
            Some(choice) if method.as_ref().is_none_or(|method| choice.cost < method.cost) => {
                Some(self.call_chosen(name, &functions, Some(choice), None, operands))
            }
            _ => self
                .has_functions(&own)
                .then(|| self.call_chosen(name, &methods, method, Some(object), rest)),
        }
    }

    /// The `operator T` of a struct that comes nearest to a type, and how far it stays from it.
    pub(super) fn conversion_operator(&mut self, from: Ty, to: Ty) -> Option<(&'a Function, u32)> {
        let found = Found {
            name: self.symbol(CONVERSION),
            bindings: self.members(from, CONVERSION),
            arguments: None,
        };
        let functions = self.candidates(&found, &[]).into_iter().map(|it| it.function);
        let costs = functions.filter_map(|function| match function.result {
            _ if function.this.is_none() || !function.parameters.is_empty() => None,
            Ty::Record(_) => self.tables.is_same(function.result, to).then_some((function, 0)),
            result => Some((function, self.conversion_cost(result, to)?)),
        });
        costs.min_by_key(|it| it.1)
    }
}
