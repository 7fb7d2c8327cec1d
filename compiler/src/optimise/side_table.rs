//! What a pass knows about each instruction or block.

use crate::base::{Arena, Id};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A `V` for each entry that an arena had when the table was made.
pub struct SideTable<K, V>(Vec<V>, PhantomData<fn(K)>);

impl<K, V: Clone> SideTable<K, V> {
    pub fn new(arena: &Arena<K>, initial: V) -> Self {
        Self(vec![initial; arena.len()], PhantomData)
    }

    /// Makes room for the entries that the arena has gained.
    pub fn grow(&mut self, arena: &Arena<K>, initial: V) {
        self.0.resize(arena.len(), initial);
    }
}

impl<K, V> Index<Id<K>> for SideTable<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, id: Id<K>) -> &V {
        &self.0[id.index()]
    }
}

impl<K, V> IndexMut<Id<K>> for SideTable<K, V> {
    #[inline]
    fn index_mut(&mut self, id: Id<K>) -> &mut V {
        &mut self.0[id.index()]
    }
}

/// A list of `V`s for each entry of an arena, all in one allocation.
pub struct SideLists<K, V> {
    /// One more than the index of the newest link, or 0.
    heads: SideTable<K, u32>,
    links: Vec<(V, u32)>,
}

impl<K, V: Copy> SideLists<K, V> {
    pub fn new(arena: &Arena<K>) -> Self {
        Self { heads: SideTable::new(arena, 0), links: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, id: Id<K>, value: V) {
        self.links.push((value, self.heads[id]));
        self.heads[id] = self.links.len() as u32;
    }

    /// The newest first.
    #[inline]
    pub fn iter(&self, id: Id<K>) -> impl Iterator<Item = V> {
        let mut next = self.heads[id];
        std::iter::from_fn(move || {
            let value;
            (value, next) = self.links[next.checked_sub(1)? as usize];
            Some(value)
        })
    }

    /// Adds a value unless it is the newest already.
    #[inline]
    pub fn push_new(&mut self, id: Id<K>, value: V) -> bool
    where
        V: PartialEq,
    {
        let is_new = self.iter(id).next() != Some(value);
        if is_new {
            self.push(id, value);
        }
        is_new
    }
}
