//! Calls: of the shader's own functions and methods here, and of built-in ones in the modules below.

mod atomic;
mod buffer;
mod builtin;
mod intrinsic;
mod matrix;
mod sample;
mod texture;

pub(super) use buffer::append_signature;

use super::checker::Checker;
use super::problems;
use super::value::{Value, Values, any_error};
use crate::base::{Id, List, Symbol};
use crate::hlsl::entity::{Entity, Function};
use crate::hlsl::types::Ty;
use crate::hlsl::words::Words;
use crate::hlsl::{intrinsics, methods};
use crate::parse::hlsl::syntax as s;
use crate::spirv::StorageClass;
use crate::tree::{Binding, ExprKind, Signature};
use crate::types::BinaryOp;
use builtin::MethodCall;

/// The overload that suits a call best.
struct Choice<'a> {
    function: &'a Function,
    cost: u64,
    is_tied: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, name: Symbol, list: List) -> Value {
        // A local that is named like a function does not hide it, as in `float step = step(a, b)`.
        let local = self.locals.get(name).filter(|binding| !matches!(binding, Binding::Local(_)));
        let global = self.find_global(name);
        let binding = local.or(global.and_then(|name| self.globals.get(name)));
        if let Some(&Entity::Type(ty, _)) = binding.and_then(|binding| self.entity(binding)) {
            return self.constructor(ty, list);
        }
        let arguments = self.arguments(list);
        if binding == Some(Binding::Error) || any_error(&arguments) {
            return self.hole();
        }
        let overloads = global.map(|name| self.overloads(name)).unwrap_or_default();
        let choice = self.choose(&overloads, &arguments);
        let is_exact = choice.as_ref().is_some_and(|choice| choice.cost == 0);
        match intrinsics::find(self.text(name)) {
            Some(row) if choice.is_none() || !is_exact && Self::suits(row, &arguments) => {
                self.builtin_function(row, &[], &arguments)
            }
            _ if !overloads.is_empty() => {
                let this = self.this();
                self.call_chosen(name, &overloads, choice, this, &arguments)
            }
            _ if self.lookup(name).is_some() => {
                self.fail(problems::not_a(self.text(name), "a function"))
            }
            _ => self.undeclared(name),
        }
    }

    pub(super) fn method(&mut self, base: s::ExprId, name: Symbol, list: List) -> Value {
        let (base, arguments, text) = (self.expr(base), self.arguments(list), self.text(name));
        let base = self.contents(base);
        if base.ty == Ty::Error || any_error(&arguments) {
            return self.hole();
        }
        if let Ty::Record(id) = base.ty {
            let mut overloads = self.overloads(self.symbol(&format!(".{text}")));
            let qualified =
                self.symbol(&format!("{}::{text}", self.text(self.tables.records[id].name)));
            overloads.retain(|function| function.name == qualified);
            if !overloads.is_empty() {
                let choice = self.choose(&overloads, &arguments);
                return self.call_chosen(name, &overloads, choice, Some(base), &arguments);
            }
        }
        let is_record = matches!(base.ty, Ty::Record(_));
        let found = (!is_record).then(|| self.object_method(base, text, &[], &arguments)).flatten();
        found.unwrap_or_else(|| {
            let known = methods::names().filter(|_| matches!(base.ty, Ty::Object(_)));
            self.fail(problems::unknown_method(text, self.show(base.ty)).suggesting(text, known))
        })
    }

    fn type_list(&self, types: impl Iterator<Item = Ty>) -> String {
        types.map(|ty| self.show(ty).to_string()).collect::<Vec<_>>().join(", ")
    }

    fn no_overload(&mut self, name: &str, arguments: &[Value]) -> Value {
        self.fail(problems::no_overload(name, self.type_list(arguments.iter().map(|it| it.ty))))
    }

    fn call_cost(&self, function: &Function, arguments: &[Value]) -> Option<u64> {
        let omitted = function.parameters.get(arguments.len()..)?;
        omitted.iter().all(|parameter| parameter.default.is_some()).then_some(())?;
        let mut cost = 0;
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            for (direction, from, to) in
                [(Words::IN, argument.ty, parameter.ty), (Words::OUT, parameter.ty, argument.ty)]
            {
                if parameter.io.words.contains(direction) {
                    cost += u64::from(self.conversion_cost(from, to)?);
                }
            }
        }
        Some(cost)
    }

    fn choose(&self, overloads: &[&'a Function], arguments: &[Value]) -> Option<Choice<'a>> {
        let viable = overloads
            .iter()
            .filter_map(|&function| Some((function, self.call_cost(function, arguments)?)));
        viable.fold(None, |best, (function, cost)| match best {
            Some(best) if best.cost <= cost => {
                Some(Choice { is_tied: best.is_tied || best.cost == cost, ..best })
            }
            _ => Some(Choice { function, cost, is_tied: false }),
        })
    }

    fn call_chosen(
        &mut self,
        name: Symbol,
        overloads: &[&Function],
        choice: Option<Choice>,
        object: Option<Value>,
        arguments: &[Value],
    ) -> Value {
        let (name, given) = (self.text(name), || self.type_list(arguments.iter().map(|it| it.ty)));
        let problem = match choice {
            Some(Choice { is_tied: true, .. }) => problems::ambiguous_call(name, given()),
            Some(Choice { function, .. })
                if function.this.is_none_or(|this| object.is_some_and(|it| it.ty == this)) =>
            {
                return self.invoke(function, function.this.and(object), arguments);
            }
            Some(_) => return self.fail(problems::needs_object(name)),
            None => problems::no_overload(name, given()),
        };
        let describe = |function: &&Function| {
            format!(
                "{} {name}({})",
                self.show(function.result),
                self.type_list(function.parameters.iter().map(|it| it.ty))
            )
        };
        self.fail(problem.with_notes(overloads.iter().rev().map(describe)))
    }

    /// Calls a function with arguments that are known to convert.
    pub(super) fn invoke(
        &mut self,
        function: &Function,
        object: Option<Value>,
        arguments: &[Value],
    ) -> Value {
        // Each place that is passed as a copy, with the copy, and its old value if that is kept.
        let mut copies: Vec<(Value, Value, Option<Value>)> = Vec::new();
        let mut passed: Values =
            object.map(|object| self.pass_object(object, &mut copies)).into_iter().collect();
        for (at, parameter) in function.parameters.iter().enumerate() {
            let (words, ty) = (parameter.io.words, parameter.ty);
            passed.push(match (arguments.get(at), parameter.default) {
                (None, Some(default)) => self.constant(ty, default),
                (None, None) => self.hole(),
                (Some(&argument), _) if !words.contains(Words::OUT) => self.coerce(argument, ty),
                (Some(&argument), _) if self.is_resource(argument) => self.copy_as(argument, ty),
                (Some(&argument), _) if !self.check_writable(argument) => self.hole(),
                (Some(&argument), _)
                    if self.virtual_of(argument).is_none()
                        && self[argument].ty == self.held(ty) =>
                {
                    argument
                }
                (Some(&argument), _) => {
                    let place = self.hold(argument);
                    let copy = if words.contains(Words::IN) {
                        self.copy_as(place, ty)
                    } else {
                        self.temporary(ty)
                    };
                    copies.push((place, copy, None));
                    copy
                }
            });
        }
        let mut result = self.call_signature(function.signature, function.result, &passed);
        if !copies.is_empty() && result.ty == Ty::Void {
            self.effect(result);
            result = self.nothing();
        } else if !copies.is_empty() {
            result = self.copy(result);
        }
        copies.into_iter().for_each(|(place, copy, old)| self.copy_back(place, copy, old));
        result
    }

    pub(super) fn call_signature(
        &mut self,
        signature: Id<Signature>,
        result: Ty,
        arguments: &[Value],
    ) -> Value {
        if self.out.summary.calls.iter().all(|call| call.0 != signature) {
            self.out.summary.calls.push((signature, self.token));
        }
        let arguments: smallvec::SmallVec<[_; 8]> = arguments.iter().map(|it| it.id).collect();
        let arguments = self.out.body.lists.push(&arguments);
        self.add(ExprKind::Call(signature, arguments), result)
    }

    /// Evaluates `effect` only where the condition holds.
    fn only_if(&mut self, condition: Value, effect: Value) -> Value {
        let nothing = self.nothing();
        self.add(ExprKind::Conditional(condition.id, effect.id, nothing.id), Ty::Void)
    }

    /// A temporary that a callee may write.
    fn copy_as(&mut self, value: Value, ty: Ty) -> Value {
        let (copy, value) = (self.temporary(ty), self.coerce(value, ty));
        self.set(copy, value);
        copy
    }

    /// The object of a method is passed in and out.
    fn pass_object(
        &mut self,
        object: Value,
        copies: &mut Vec<(Value, Value, Option<Value>)>,
    ) -> Value {
        if self.write_problem(object).is_some() {
            return self.copy_as(object, object.ty);
        }
        let is_private =
            self.root_variable(object).is_none_or(|it| it.storage == StorageClass::Private);
        if is_private && self.virtual_of(object).is_none() {
            return object;
        }
        let place = self.hold(object);
        let old = self.copy(place);
        let copy = self.copy_as(old, object.ty);
        copies.push((place, copy, Some(old)));
        copy
    }

    /// A method that changes nothing must not write memory that other invocations share.
    fn copy_back(&mut self, place: Value, copy: Value, old: Option<Value>) {
        let Some(old) = old else { return self.output(place, copy) };
        let has_changed = self.binary(BinaryOp::NotEqual, copy, old);
        let store = self.sequenced(|checker| checker.store(place, copy));
        let choice = self.only_if(has_changed, store);
        self.effect(choice);
    }
}
