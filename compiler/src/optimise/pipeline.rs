//! The order of the passes over one function, whose callees are optimised already.

use super::analysis::Usage;
use super::context::Context;
use super::copy::compact;
use super::optimised::{Mentions, Optimised, reachable};
use super::passes::{self, Callee};
use super::verify::verify;
use crate::ir::{Function, Global};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Unrolling can make an index or an inner loop's count known, and so can promotion. The number
/// of rounds is fixed, to keep the time linear.
const ROUNDS: usize = 4;
/// The levels of an aggregate that one round splits.
const SPLIT_DEPTH: usize = 3;
/// The words that unrolling may add to a function.
const UNROLL_BUDGET: usize = 32_768;

/// How a function is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Entry,
    /// Only by calls, which can follow a change of its parameters.
    Called,
    /// By something that needs its signature as it is.
    Exposed,
}

pub fn run(
    cx: &Context,
    lowered: &Function,
    role: Role,
    callees: &FxHashMap<Global, Callee>,
) -> Optimised {
    let direct = callees.values().map(|callee| &callee.optimised);
    let known = direct.flat_map(|callee| callee.callees.iter().chain([callee]));
    let known = known.map(|callee| (callee.function.global, callee)).collect();
    let mut pipeline = Pipeline { cx, function: lowered.clone() };
    if !lowered.order.is_empty() {
        pipeline.gather(role, callees, &known);
        pipeline.improve();
        if role == Role::Entry && cx.settings.legalises {
            pipeline.pass("legalise", passes::legalise);
            pipeline.clean();
        }
        pipeline.pass("veil_counts", passes::veil_counts);
    }
    // Only the entry point is neither kept nor copied into callers.
    let function =
        if role == Role::Entry { pipeline.function } else { compact(&pipeline.function) };
    Optimised::new(cx, function, &known)
}

struct Pipeline<'a> {
    cx: &'a Context<'a>,
    function: Function,
}

impl Pipeline<'_> {
    fn pass<T>(&mut self, name: &str, pass: impl FnOnce(&Context, &mut Function) -> T) -> T {
        let result = pass(self.cx, &mut self.function);
        debug_assert_eq!(verify(&self.function), Ok(()), "after {name}");
        result
    }

    /// Brings into the function all that it is to work on.
    fn gather(
        &mut self,
        role: Role,
        callees: &FxHashMap<Global, Callee>,
        known: &FxHashMap<Global, &Arc<Optimised>>,
    ) {
        let keeps_frames = self.cx.settings.keeps_frames;
        self.pass("lowering", |_, function| passes::store_initialisers(function));
        if role == Role::Called && !keeps_frames {
            if self.cx.settings.legalises {
                self.pass("hoist_returns", passes::hoist_returns);
            }
            self.pass("unify_returns", passes::unify_returns);
            self.pass("pass_by_value", passes::pass_by_value);
        }
        if !callees.is_empty() {
            self.pass("inline", |cx, function| passes::inline(cx, function, callees));
        }
        if role == Role::Entry && !keeps_frames {
            let Mentions { variables, functions } = Mentions::of(self.cx.globals, &self.function);
            let others =
                reachable(functions.iter().filter_map(|(name, _)| known.get(name).copied()));
            let elsewhere: Vec<_> =
                others.iter().flat_map(|other| &other.variables).copied().collect();
            self.pass("localise", |cx, function| {
                passes::localise(cx, function, &variables, &elsewhere)
            });
        }
    }

    fn improve(&mut self) {
        let mut budget = if self.cx.settings.keeps_frames { 0 } else { UNROLL_BUDGET };
        self.promote(false);
        self.clean();
        for _ in 0..ROUNDS {
            let unrolled =
                self.pass("unroll", |cx, function| passes::unroll(cx, function, &mut budget));
            if unrolled {
                self.pass("simplify", passes::simplify);
            }
            if !self.promote(true) && !unrolled {
                break;
            }
            self.clean();
        }
        if self.pass("convert_ifs", passes::convert_ifs) {
            self.pass("merge_blocks", passes::merge_blocks);
        }
    }

    /// Turns what variables it can into values. Tables wait until their indices are folded.
    fn promote(&mut self, shares_tables: bool) -> bool {
        if self.function.variables.is_empty() {
            return false;
        }
        let mut usage = Usage::of(self.cx, &self.function);
        let mut changed = false;
        for _ in 0..SPLIT_DEPTH {
            if !self.pass("split", |cx, function| passes::split(cx, function, &usage)) {
                break;
            }
            usage = Usage::of(self.cx, &self.function);
            changed = true;
        }
        changed |= self.pass("promote", |cx, function| passes::promote(cx, function, &usage));
        if shares_tables && !changed {
            self.pass("share_tables", |cx, function| passes::share_tables(cx, function, &usage));
        }
        changed
    }

    fn clean(&mut self) {
        self.pass("simplify", passes::simplify);
        self.pass("remove_dead_code", passes::remove_dead_code);
        self.pass("merge_blocks", passes::merge_blocks);
    }
}
