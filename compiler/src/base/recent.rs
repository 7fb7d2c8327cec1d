//! A small cache with no allocation, in front of something slower.

use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};

/// Remembers up to `SLOTS` answers. Each key has one slot, and takes it from any other.
pub struct Recent<K, V, const SLOTS: usize>([Option<(K, V)>; SLOTS]);

impl<K: Copy, V: Copy, const SLOTS: usize> Default for Recent<K, V, SLOTS> {
    fn default() -> Self {
        Self([None; SLOTS])
    }
}

impl<K: Copy + Eq + Hash, V: Copy, const SLOTS: usize> Recent<K, V, SLOTS> {
    #[inline]
    fn slot(key: K) -> usize {
        FxBuildHasher.hash_one(key) as usize % SLOTS
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<V> {
        self.0[Self::slot(key)].filter(|entry| entry.0 == key).map(|entry| entry.1)
    }

    /// Gives the value back.
    #[inline]
    pub fn put(&mut self, key: K, value: V) -> V {
        self.0[Self::slot(key)] = Some((key, value));
        value
    }
}
