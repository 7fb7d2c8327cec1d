//! Append-only tables that all workers of a database share.
//!
//! An entry is named by its content and never changes, so reading one needs no dependency edge.
//! That makes these several times cheaper than salsa's interning; they live as long as the
//! database does.

use super::Id;
use hashbrown::HashTable;
use parking_lot::RwLock;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;

const SHARDS: usize = 16;

/// Aligned so that two locks never share a cache line.
#[repr(align(64))]
struct Shard<T>(RwLock<HashTable<(u32, Id<T>)>>);

/// Interns values: equal values get equal ids.
pub struct Table<T> {
    values: boxcar::Vec<T>,
    shards: [Shard<T>; SHARDS],
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        let shards = std::array::from_fn(|_| Shard(RwLock::default()));
        Self { values: boxcar::Vec::new(), shards }
    }
}

impl<T> Table<T> {
    pub fn intern(&self, value: T) -> Id<T>
    where
        T: Hash + Eq,
    {
        self.intern_by(value, |value, known| value == known, |value| value)
    }

    /// Interns by a cheaper stand-in, from which the value is made only when it is new.
    /// One table must always be given keys that hash alike.
    #[inline]
    pub fn intern_by<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> Id<T> {
        let hash = hash_of(&key);
        if let Some(id) = self.find(hash, |known| matches(&key, known)) {
            return id;
        }
        let mut shard = self.shard(hash).write();
        let same = |&(stored, id): &(u32, Id<T>)| stored == hash && matches(&key, &self[id]);
        if let Some(&(_, id)) = shard.find(spread(hash), same) {
            return id;
        }
        let id = Id::new(self.values.push(make(key)));
        shard.insert_unique(spread(hash), (hash, id), |&(stored, _)| spread(stored));
        id
    }

    #[inline]
    fn find(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Option<Id<T>> {
        let same = |&(stored, id): &(u32, Id<T>)| stored == hash && matches(&self[id]);
        self.shard(hash).read().find(spread(hash), same).map(|&(_, id)| id)
    }

    fn shard(&self, hash: u32) -> &RwLock<HashTable<(u32, Id<T>)>> {
        &self.shards[(hash >> 20) as usize % SHARDS].0
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.values[id.index()]
    }
}

#[inline]
fn hash_of(key: &impl Hash) -> u32 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ (hash >> 32)) as u32
}

/// The hash table takes its bucket from the low bits and its tag from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Remembers a pure function of interned values.
pub struct Memo<K, V>(Table<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<K: Hash + Eq, V> Memo<K, V> {
    /// `compute` runs with no lock held, so it may use this memo itself.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        let id = self.0.find(hash_of(&key), |(known, _)| *known == key).unwrap_or_else(|| {
            let value = compute();
            self.0.intern_by(key, |key, (known, _)| key == known, |key| (key, value))
        });
        &self.0[id].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_share_an_id() {
        let table = Table::default();
        let ids: Vec<_> = (0..1000).map(|n| table.intern(n % 500)).collect();
        assert_eq!(ids[..500], ids[500..]);
        assert!(ids.iter().zip(0..500).all(|(&id, n)| table[id] == n));
    }

    #[test]
    fn a_memo_computes_once() {
        let memo = Memo::default();
        assert_eq!(*memo.get_or(1, || *memo.get_or(2, || 20) + 1), 21);
        assert_eq!(*memo.get_or(1, || 0), 21);
    }
}
