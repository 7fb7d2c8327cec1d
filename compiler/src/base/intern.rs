//! Append-only tables that all workers of a database share.
//!
//! An entry is named by its content and never changes, so reading one needs no dependency edge.
//! That makes these several times cheaper than salsa's interning; they live as long as the
//! database does.

use super::Id;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// Each generation of an index has four times the slots of the one before.
const FIRST_SLOTS: usize = 64;
const GENERATIONS: usize = 14;

/// Interns values: equal values get equal ids.
///
/// Finding a value takes no lock and writes nothing, so workers do not slow each other.
pub struct Table<T> {
    values: boxcar::Vec<T>,
    /// Open addressing, at most half full. A slot has a hash in its high half and an index plus one
    /// in its low half; zero is free. An outgrown generation stays, for whoever is still in it.
    generations: [OnceLock<Box<[AtomicU64]>>; GENERATIONS],
    current: AtomicUsize,
    adding: Apart<Mutex<()>>,
}

/// On a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct Apart<T>(T);

impl<T> Default for Table<T> {
    fn default() -> Self {
        let (values, generations, current, adding) = Default::default();
        Self { values, generations, current, adding }
    }
}

impl<T> Table<T> {
    #[inline]
    pub fn intern(&self, value: T) -> Id<T>
    where
        T: Hash + Eq,
    {
        let hash = hash_of(&value);
        self.find(hash, |known| *known == value).unwrap_or_else(|| self.add(hash, value, T::eq))
    }

    /// Interns by a cheaper stand-in, from which the value is made only when it seems new.
    /// One table must always be given keys that hash alike. `make` runs with no lock held, so it
    /// may be slow, and may use this table itself.
    #[inline]
    pub fn intern_by<K: Copy + Hash>(
        &self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> Id<T> {
        let hash = hash_of(&key);
        self.find(hash, |known| matches(&key, known))
            .unwrap_or_else(|| self.add(hash, make(key), |_, known| matches(&key, known)))
    }

    #[inline]
    fn slots(&self) -> &[AtomicU64] {
        self.generations[self.current.load(Acquire)].get().map_or(&[], |slots| slots)
    }

    #[inline]
    fn find(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Option<Id<T>> {
        let (slots, mut at) = (self.slots(), hash as usize);
        loop {
            let slot = slots.get(at & slots.len().wrapping_sub(1))?.load(Acquire);
            let id = Id::new((slot as u32).checked_sub(1)? as usize);
            if (slot >> 32) as u32 == hash && matches(&self[id]) {
                return Some(id);
            }
            at = at.wrapping_add(1);
        }
    }

    #[inline(never)]
    fn add(&self, hash: u32, value: T, is_same: impl Fn(&T, &T) -> bool) -> Id<T> {
        let _only_writer = self.adding.0.lock();
        if let Some(id) = self.find(hash, |known| is_same(&value, known)) {
            return id;
        }
        let index = self.values.push(value);
        if 2 * index >= self.slots().len() {
            self.grow();
        }
        place(self.slots(), u64::from(hash) << 32 | (index as u64 + 1));
        Id::new(index)
    }

    #[cold]
    fn grow(&self) {
        let old = self.slots();
        let next = if old.is_empty() { 0 } else { self.current.load(Relaxed) + 1 };
        let slots: Box<[_]> = (0..FIRST_SLOTS << (2 * next)).map(|_| AtomicU64::new(0)).collect();
        let taken = old.iter().map(|slot| slot.load(Relaxed)).filter(|&slot| slot != 0);
        taken.for_each(|slot| place(&slots, slot));
        self.generations[next].get_or_init(|| slots);
        self.current.store(next, Release);
    }
}

/// Puts an entry into the first free slot from that of its hash on.
fn place(slots: &[AtomicU64], entry: u64) {
    let mut at = (entry >> 32) as usize & (slots.len() - 1);
    while slots[at].load(Relaxed) != 0 {
        at = (at + 1) & (slots.len() - 1);
    }
    slots[at].store(entry, Release);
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

/// Remembers a pure function of interned values.
pub struct Memo<K, V>(Table<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Table::default())
    }
}

impl<K: Copy + Hash + Eq, V> Memo<K, V> {
    /// `compute` may use this memo itself.
    #[inline]
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        &self.0[self.0.intern_by(key, |key, (known, _)| key == known, |key| (key, compute()))].1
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
    fn threads_agree_on_ids_while_the_table_grows() {
        let table = Table::default();
        let intern_all = || (0..20_000).map(|n| table.intern(n)).collect::<Vec<_>>();
        let ids = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(intern_all)).map(|thread| thread.join().unwrap())
        });
        assert!(ids.iter().all(|own| *own == ids[0]));
        assert!(ids[0].iter().zip(0..).all(|(&id, n)| table[id] == n));
    }

    #[test]
    fn a_memo_computes_once() {
        let memo = Memo::default();
        assert_eq!(*memo.get_or(1, || *memo.get_or(2, || 20) + 1), 21);
        assert_eq!(*memo.get_or(1, || 0), 21);
    }
}
