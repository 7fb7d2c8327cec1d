//! Interned names and strings.

use super::{Id, Table};
use std::ops::Index;

/// An interned string. Indices are small and dense, so they can index bit sets.
pub type Symbol = Id<Box<str>>;

#[derive(Default)]
pub struct Symbols(Table<Box<str>>);

impl Symbols {
    pub fn intern(&self, text: &str) -> Symbol {
        self.0.intern_by(text, |text, known| *text == &**known, Box::from)
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.0[symbol]
    }
}
