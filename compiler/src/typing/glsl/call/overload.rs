//! Chooses the function that a call means.
//!
//! An exact match wins, a declared one before a built-in one. Only without one are conversions
//! tried, again on the declared functions first.

use super::{Call, problems};
use crate::base::{Id, Symbol};
use crate::glsl::functions::{self, Builtin, Passing};
use crate::tree::{Binding, ExprId, Intrinsic, Signature};
use crate::types::{Flags, Type};
use crate::typing::glsl::checker::Checker;
use smallvec::SmallVec;

/// A type for each argument, and how it is passed.
pub(super) type Parameters = SmallVec<(Type, Passing), 4>;

/// One overload of a row, made to fit a call.
pub(super) struct Overload {
    pub row: &'static Builtin,
    pub intrinsic: Intrinsic,
    pub parameters: Parameters,
    pub result: Type,
}

impl<'a> Checker<'a> {
    pub(super) fn resolve(&mut self, call: &mut Call) -> ExprId {
        let is_exact = |signature: &Signature| {
            signature.parameters.iter().map(|parameter| &parameter.ty).eq(&call.types)
        };
        let exact = self.signatures(call.symbol).find(|candidate| is_exact(candidate.1));
        if let Some((id, _)) = exact {
            return self.declared_call(id, call);
        }
        for row in functions::overloads(call.name) {
            if let Some(overload) = self.exact_overload(row, call) {
                return self.builtin_call(overload, call);
            }
        }
        self.resolve_with_conversions(call)
    }

    /// The declared functions of a name, the latest first.
    pub(super) fn signatures(
        &self,
        name: Symbol,
    ) -> impl Iterator<Item = (Id<Signature>, &'a Signature)> {
        let table = &self.declarations.signatures;
        self.scopes.all(name).filter_map(move |binding| match binding {
            Binding::Function(id) => Some((id, &table[id])),
            _ => None,
        })
    }

    fn resolve_with_conversions(&mut self, call: &mut Call) -> ExprId {
        let mut declared: Vec<(Id<Signature>, Parameters)> = (self.signatures(call.symbol))
            .filter_map(|(id, signature)| Some((id, declared_parameters(signature, call)?)))
            .collect();
        declared.retain(|candidate| self.is_viable(&candidate.1, call));
        if let Some((best, is_clear)) = self.best(&declared, |candidate| &candidate.1, call) {
            if !is_clear {
                let problem = problems::ambiguous_call(self.describe_call(call));
                let notes = declared.iter().rev().map(|&(id, _)| self.describe_signature(id));
                self.report(call.token, problem.with_notes(notes));
            }
            return self.declared_call(declared[best].0, call);
        }
        let mut builtins = Vec::new();
        for row in functions::overloads(call.name) {
            self.add_overloads(row, call, &mut builtins);
        }
        builtins.retain(|overload| {
            // Built-in functions take long and cooperative vectors only as they are.
            let mut pairs = overload.parameters.iter().zip(&call.types);
            pairs.all(|(parameter, &ty)| parameter.0 == ty || !matches!(ty, Type::Generic(_)))
                && self.is_viable(&overload.parameters, call)
        });
        // Where built-in overloads tie, the first has the narrowest types and serves as well as any.
        match self.best(&builtins, |overload| &overload.parameters, call) {
            Some((best, _)) => self.builtin_call(builtins.swap_remove(best), call),
            None => self.unmatched_call(call),
        }
    }

    fn is_viable(&self, parameters: &Parameters, call: &Call) -> bool {
        parameters.iter().zip(&call.types).all(|(&(parameter, passing), &argument)| {
            let flows_in = || self.converts_implicitly(argument, parameter);
            let flows_out = || self.converts_implicitly(parameter, argument);
            match passing {
                Passing::Out => flows_out(),
                Passing::InOut => flows_in() && flows_out(),
                Passing::Memory | Passing::Interpolant => argument == parameter,
                _ => flows_in(),
            }
        })
    }

    /// The index of the candidate that fits best, and whether it beats every other.
    fn best<T>(
        &self,
        candidates: &[T],
        parameters: impl Fn(&T) -> &Parameters,
        call: &Call,
    ) -> Option<(usize, bool)> {
        let of = |index: usize| parameters(&candidates[index]).iter().map(|parameter| parameter.0);
        let is_ever_better = |a, b| {
            let mut pairs = call.types.iter().zip(of(a).zip(of(b)));
            pairs.any(|(&from, (to, than))| self.is_better_conversion(from, to, than))
        };
        let beats = |a, b| is_ever_better(a, b) && !is_ever_better(b, a);
        let mut all = 0..candidates.len();
        let best = all.clone().reduce(|best, next| if beats(next, best) { next } else { best })?;
        // A prototype and its definition are two candidates with the same parameters.
        Some((best, all.all(|other| of(best).eq(of(other)) || beats(best, other))))
    }
}

/// None if the function does not take that many arguments.
pub(super) fn declared_parameters(signature: &Signature, call: &Call) -> Option<Parameters> {
    let extra = call.types.get(signature.parameters.len()..)?;
    let is_variadic = signature.instruction.as_ref().is_some_and(|it| it.variadic);
    let declared = signature.parameters.iter().map(|parameter| {
        let passing = match parameter.qualifiers.flags {
            flags if flags.contains(Flags::IN | Flags::OUT) => Passing::InOut,
            flags if flags.contains(Flags::OUT) => Passing::Out,
            flags if flags.contains(Flags::LITERAL) => Passing::Known,
            _ => Passing::Value,
        };
        (parameter.ty, passing)
    });
    (is_variadic || extra.is_empty())
        .then(|| declared.chain(extra.iter().map(|&ty| (ty, Passing::Value))).collect())
}
