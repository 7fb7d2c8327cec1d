//! Groups the labels and statements of a `switch` into cases.

use crate::tree::{Case, Stmt};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Cases {
    cases: Vec<Case>,
    seen: FxHashSet<Option<u64>>,
    /// Whether a label came last.
    is_open: bool,
}

impl Cases {
    /// Notes a label, even one whose value has an error.
    pub fn open(&mut self) {
        if !std::mem::replace(&mut self.is_open, true) {
            self.cases.push(Case::default());
        }
    }

    /// Adds a value, or else `default`. False if it is there already.
    pub fn label(&mut self, value: Option<u64>) -> bool {
        self.open();
        if let Some(case) = self.cases.last_mut() {
            case.values.extend(value);
            case.is_default |= value.is_none();
        }
        self.seen.insert(value)
    }

    /// False if no label has come yet.
    pub fn extend(&mut self, statements: Vec<Stmt>) -> bool {
        self.is_open = false;
        self.cases.last_mut().map(|case| case.body.extend(statements)).is_some()
    }

    pub fn finish(self) -> Vec<Case> {
        self.cases
    }
}
