//! A hash index over the names of a constant table, built by the Rust compiler, so that looking up
//! a language fact costs nothing at start-up.

/// Maps names to row numbers. `SLOTS` is a power of two, at least twice the number of rows.
pub struct NameIndex<const SLOTS: usize> {
    /// Part of the hash in the high half, the row plus one in the low half; zero is free.
    slots: [u32; SLOTS],
}

impl<const SLOTS: usize> NameIndex<SLOTS> {
    pub const EMPTY: Self = Self { slots: [0; SLOTS] };

    /// Adds a row. Several rows may have one name.
    pub const fn insert(&mut self, name: &str, row: u16) {
        let hash = hash(name);
        let mut slot = hash as usize % SLOTS;
        while self.slots[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        self.slots[slot] = hash & 0xffff_0000 | (row as u32 + 1);
    }

    /// The rows that may have this name, in the order of insertion. The caller compares names.
    #[inline]
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = usize> + use<'_, SLOTS> {
        let hash = hash(name);
        (hash as usize % SLOTS..)
            .map(|slot| self.slots[slot % SLOTS])
            .take_while(|&entry| entry != 0)
            .filter(move |entry| (entry ^ hash) >> 16 == 0)
            .map(|entry| (entry & 0xffff) as usize - 1)
    }
}

/// FNV-1a.
#[inline]
const fn hash(name: &str) -> u32 {
    let (bytes, mut hash, mut at) = (name.as_bytes(), 0x811c_9dc5_u32, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
        at += 1;
    }
    hash ^ (hash >> 15)
}

/// Builds the index of a constant slice whose rows have a `name`.
macro_rules! name_index {
    ($rows:expr) => {{
        let mut index = $crate::base::name_index::NameIndex::EMPTY;
        let mut row = 0;
        while row < $rows.len() {
            index.insert($rows[row].name, row as u16);
            row += 1;
        }
        index
    }};
}
pub(crate) use name_index;
