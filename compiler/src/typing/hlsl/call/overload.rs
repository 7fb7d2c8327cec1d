//! Chooses among the functions of one name.

use crate::base::Symbol;
use crate::hlsl::entity::Function;
use crate::hlsl::types::Ty;
use crate::hlsl::words::Words;
use crate::typing::hlsl::checker::Checker;
use crate::typing::hlsl::lookup::Found;
use crate::typing::hlsl::problems;
use crate::typing::hlsl::value::Value;
use smallvec::SmallVec;
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub(in crate::typing::hlsl) struct Candidate<'a> {
    pub function: &'a Function,
    /// Of two that suit equally well, the higher wins: the more specific template.
    pub rank: usize,
}

impl Candidate<'_> {
    /// The rank of a function that is no template.
    pub const PLAIN: usize = usize::MAX;
}

/// The overload that suits a call best.
pub(super) struct Choice<'a> {
    candidate: Candidate<'a>,
    pub cost: u64,
    is_tied: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn candidates(
        &mut self,
        found: &Found,
        arguments: &[Value],
    ) -> SmallVec<Candidate<'a>, 4> {
        let mut plain =
            self.functions_in(found.bindings.iter().copied().filter(|_| found.arguments.is_none()));
        // A template sees functions that follow it only through the types of its arguments.
        if let Some(earlier) = &self.here.functions
            && arguments.iter().all(|it| !it.ty.is_declared())
        {
            plain.retain(|it| it.is_member || earlier.contains(&it.signature));
        }
        let mut candidates: SmallVec<_, _> =
            plain.iter().map(|&function| Candidate { function, rank: Candidate::PLAIN }).collect();
        if candidates.len() < found.bindings.len() {
            candidates.extend(self.function_instances(
                &found.bindings,
                found.arguments.as_deref(),
                arguments,
            ));
        }
        candidates
    }

    fn call_cost(&mut self, function: &Function, arguments: &[Value]) -> Option<u64> {
        let omitted = function.parameters.get(arguments.len()..)?;
        omitted.iter().all(|parameter| parameter.default.is_some()).then_some(())?;
        let mut cost = 0;
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            let (given, wanted, words) = (argument.ty, parameter.ty, parameter.io.words);
            if given == wanted {
                continue;
            }
            // A struct is written in its base, with no conversion back.
            let is_base = self.tables.way_to_base(given, wanted).is_some();
            if words.contains(Words::IN) || is_base {
                cost += u64::from(self.conversion_cost(given, wanted)?);
            }
            if words.contains(Words::OUT) && !is_base {
                cost += u64::from(self.conversion_cost(wanted, given)?);
            }
        }
        Some(cost)
    }

    pub(super) fn choose(
        &mut self,
        candidates: &[Candidate<'a>],
        arguments: &[Value],
    ) -> Option<Choice<'a>> {
        let order = |it: &Choice| (it.cost, Reverse(it.candidate.rank));
        let viable = candidates.iter().filter_map(|&candidate| {
            Some(Choice {
                candidate,
                cost: self.call_cost(candidate.function, arguments)?,
                is_tied: false,
            })
        });
        viable.reduce(|best, next| match order(&best).cmp(&order(&next)) {
            std::cmp::Ordering::Less => best,
            std::cmp::Ordering::Equal => Choice { is_tied: true, ..best },
            std::cmp::Ordering::Greater => next,
        })
    }

    fn type_list(&self, types: impl Iterator<Item = Ty>) -> String {
        types.map(|ty| self.show(ty).to_string()).collect::<Vec<_>>().join(", ")
    }

    pub(in crate::typing::hlsl) fn no_overload(
        &mut self,
        name: &str,
        arguments: &[Value],
    ) -> Value {
        self.fail(problems::no_overload(name, self.type_list(arguments.iter().map(|it| it.ty))))
    }

    /// `object` is what a method would be called on.
    pub(super) fn call_chosen(
        &mut self,
        name: Symbol,
        candidates: &[Candidate],
        choice: Option<Choice>,
        object: Option<Value>,
        arguments: &[Value],
    ) -> Value {
        let (name, given) = (self.text(name), || self.type_list(arguments.iter().map(|it| it.ty)));
        let is_object =
            |this| object.is_some_and(|it| self.tables.way_to_base(it.ty, this).is_some());
        let problem = match choice {
            Some(Choice { is_tied: true, .. }) => problems::ambiguous_call(name, given()),
            Some(Choice { candidate: Candidate { function, .. }, .. })
                if function.this.is_none_or(is_object) =>
            {
                return self.invoke(function, object, arguments);
            }
            Some(_) => return self.fail(problems::needs_object(name)),
            None if self.is_exhausted() => return self.hole(),
            None => problems::no_overload(name, given()),
        };
        let describe = |&Candidate { function, .. }: &Candidate| {
            let parameters = self.type_list(function.parameters.iter().map(|it| it.ty));
            format!("{} {name}({parameters})", self.show(function.result))
        };
        self.fail(problem.with_notes(candidates.iter().rev().map(describe)))
    }
}
