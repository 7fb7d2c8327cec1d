//! Reads a pack in place. This file needs only the standard library, so an engine can copy it.

use std::fmt;

pub(crate) const MAGIC: &[u8; 8] = b"SHDRPACK";
pub(crate) const VERSION: u32 = 1;
pub(crate) const HEADER_SIZE: usize = 32;
pub(crate) const ENTRY_SIZE: usize = 12;
pub(crate) const MODULE_SIZE: usize = 32;

/// Why bytes cannot be read as a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackError {
    NotAPack,
    /// It has this format version, which a later release wrote.
    Newer(u32),
    Damaged,
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PackError::NotAPack => write!(f, "it is not a shader pack"),
            PackError::Newer(version) => {
                write!(f, "it has format version {version}, which needs a newer reader")
            }
            PackError::Damaged => write!(f, "the pack is damaged or cut short"),
        }
    }
}

impl std::error::Error for PackError {}

/// The key of a permutation, such as `pbr.frag:SHADOWS=2,SKINNED=1`. `values` may be in any
/// order, and leave out the axes that are not defined.
pub fn key(shader: &str, values: &[(&str, &str)]) -> String {
    let mut values = values.to_vec();
    values.sort_unstable();
    let mut key = shader.to_owned();
    for (index, (axis, value)) in values.into_iter().enumerate() {
        key.extend([if index == 0 { ":" } else { "," }, axis, "=", value]);
    }
    key
}

/// Where a module is in its file, and a hash of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stored {
    pub offset: u64,
    pub size: u64,
    pub digest: u128,
}

/// A view of a pack's bytes.
///
/// ```no_run
/// use shaderc_watch::pack::{Pack, key};
///
/// let bytes = std::fs::read("shaders.pack")?;
/// let module = Pack::new(&bytes)?.get(&key("pbr.frag", &[("SKINNED", "1")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pack<'a> {
    bytes: &'a [u8],
    entries: &'a [[u8; ENTRY_SIZE]],
    modules: &'a [[u8; MODULE_SIZE]],
    keys: &'a [u8],
}

/// The little-endian number in `bytes`.
fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

impl<'a> Pack<'a> {
    /// Checks the tables, so that nothing in them can lead outside `bytes`.
    pub fn new(bytes: &'a [u8]) -> Result<Pack<'a>, PackError> {
        let pack = Pack::tables(bytes)?;
        if pack.is_sound(bytes.len() as u64) { Ok(pack) } else { Err(PackError::Damaged) }
    }

    /// The module of a key, as little-endian words. It is aligned to four bytes if the pack is.
    pub fn get(&self, key: &str) -> Option<&'a [u8]> {
        self.bytes_of(self.find(key)?)
    }

    /// Every key with its module, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.stored().filter_map(|(key, module)| Some((key, self.bytes_of(module)?)))
    }

    /// The sizes of the entries, the module table and the keys, which follow the header.
    pub(crate) fn table_sizes(bytes: &[u8]) -> Result<[u64; 3], PackError> {
        if !bytes.starts_with(MAGIC) {
            return Err(PackError::NotAPack);
        }
        let header = bytes.get(..HEADER_SIZE).ok_or(PackError::Damaged)?;
        let field = |at: usize| number(&header[at..at + 4]) as u64;
        match field(8) as u32 {
            VERSION => {
                Ok([field(12) * ENTRY_SIZE as u64, field(16) * MODULE_SIZE as u64, field(20)])
            }
            0 => Err(PackError::Damaged),
            newer => Err(PackError::Newer(newer)),
        }
    }

    /// A view that needs only the start of a pack, up to the end of its keys.
    pub(crate) fn tables(bytes: &'a [u8]) -> Result<Pack<'a>, PackError> {
        let sizes = Pack::table_sizes(bytes)?;
        let mut rest = &bytes[HEADER_SIZE..];
        let tables = sizes.map(|size| rest.split_off(..usize::try_from(size).ok()?));
        let [Some(entries), Some(modules), Some(keys)] = tables else {
            return Err(PackError::Damaged);
        };
        Ok(Pack { bytes, entries: entries.as_chunks().0, modules: modules.as_chunks().0, keys })
    }

    pub(crate) fn is_sound(&self, file_size: u64) -> bool {
        let fits = |module: Stored| {
            let end = module.offset.checked_add(module.size);
            (module.offset | module.size).is_multiple_of(4)
                && end.is_some_and(|end| end <= file_size)
        };
        number(&self.bytes[24..32]) == u128::from(file_size)
            && self.stored().filter(|&(_, module)| fits(module)).count() == self.entries.len()
            && self.stored().is_sorted_by(|a, b| a.0 < b.0)
    }

    pub(crate) fn find(&self, key: &str) -> Option<Stored> {
        let index =
            self.entries.binary_search_by(|entry| self.key_of(entry).cmp(&Some(key.as_bytes())));
        self.module_of(&self.entries[index.ok()?])
    }

    pub(crate) fn stored(&self) -> impl Iterator<Item = (&'a str, Stored)> + use<'a> {
        let pack = *self;
        let read =
            move |entry| Some((str::from_utf8(pack.key_of(entry)?).ok()?, pack.module_of(entry)?));
        self.entries.iter().filter_map(read)
    }

    fn key_of(&self, entry: &[u8; ENTRY_SIZE]) -> Option<&'a [u8]> {
        self.keys.get(number(&entry[..4]) as usize..)?.get(..number(&entry[4..8]) as usize)
    }

    fn module_of(&self, entry: &[u8; ENTRY_SIZE]) -> Option<Stored> {
        let row = self.modules.get(number(&entry[8..]) as usize)?;
        Some(Stored {
            offset: number(&row[..8]) as u64,
            size: number(&row[8..16]) as u64,
            digest: number(&row[16..]),
        })
    }

    fn bytes_of(&self, module: Stored) -> Option<&'a [u8]> {
        self.bytes.get(module.offset as usize..)?.get(..module.size as usize)
    }
}
