//! Passing arguments to a function of the shader's own.

use crate::base::Id;
use crate::hlsl::entity::{DefaultArgument, Entity, Function};
use crate::hlsl::types::Ty;
use crate::hlsl::words::Words;
use crate::spirv::StorageClass;
use crate::tree::{ExprKind, Signature};
use crate::types::BinaryOp;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::value::{Value, Values};

impl Checker<'_> {
    /// Calls a function with arguments that are known to convert.
    pub(in crate::typing::hlsl) fn invoke(
        &mut self,
        function: &Function,
        object: Option<Value>,
        arguments: &[Value],
    ) -> Value {
        if let Some(result) = self.inline_call(function, arguments) {
            return result;
        }
        if function.deferred.is_some() {
            self.ask_for(Entity::Function(function.clone()));
        }
        let object =
            object.zip(function.this).and_then(|(object, this)| self.as_base(object, this));
        // Each place that is passed as a copy, with the copy, and its old value if that is kept.
        let mut copies: Vec<(Value, Value, Option<Value>)> = Vec::new();
        let mut passed: Values =
            object.map(|object| self.pass_object(object, &mut copies)).into_iter().collect();
        for (at, parameter) in function.parameters.iter().enumerate() {
            let (words, ty) = (parameter.io.words, parameter.ty);
            let given = arguments
                .get(at)
                .map(|&it| if words.contains(Words::OUT) { self.written(it, ty) } else { it });
            passed.push(match (given.as_ref(), parameter.default) {
                (None, Some(default)) => self.default_argument(default, ty),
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

    /// The place that an `out` parameter writes. A struct is written only in the base that is asked for.
    fn written(&mut self, argument: Value, ty: Ty) -> Value {
        let place = self.as_place(argument);
        self.as_base(place, ty).unwrap_or(place)
    }

    fn default_argument(&mut self, default: DefaultArgument, ty: Ty) -> Value {
        match default {
            DefaultArgument::Constant(constant) => self.constant(ty, constant),
            DefaultArgument::Computed(place, index) => {
                let value =
                    self.enter(place, |checker| Some(checker.initializer(Id::new(index), ty)));
                value.unwrap_or_else(|| self.hole())
            }
        }
    }

    pub(in crate::typing::hlsl) fn call_signature(
        &mut self,
        signature: Id<Signature>,
        result: Ty,
        arguments: &[Value],
    ) -> Value {
        if self.out.summary.calls.iter().all(|call| call.0 != signature) {
            self.out.summary.calls.push((signature, self.token));
        }
        let arguments: smallvec::SmallVec<_, 8> = arguments.iter().map(|it| it.id).collect();
        let arguments = self.out.body.lists.push(&arguments);
        self.add(ExprKind::Call(signature, arguments), result)
    }

    /// Evaluates `effect` only where the condition holds.
    pub(in crate::typing::hlsl) fn only_if(&mut self, condition: Value, effect: Value) -> Value {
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
