//! Runs a compile on a stack of its own, so that the caller's may be as small as a fiber's.

use corosensei::stack::DefaultStack;
use std::cell::Cell;

/// What a source that is nested to the limits needs. Only the pages that are used take memory.
const SIZE: usize = 16 << 20;

thread_local! {
    /// Mapping one and touching its pages would cost a small compile a quarter of its time.
    static KEPT: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    let kept = KEPT.try_with(Cell::take).ok().flatten();
    let mut stack = kept.unwrap_or_else(|| DefaultStack::new(SIZE).expect("no memory for a stack"));
    let result = corosensei::on_stack(&mut stack, work);
    // A thread that is ending keeps nothing.
    let _ = KEPT.try_with(|kept| kept.set(Some(stack)));
    result
}
