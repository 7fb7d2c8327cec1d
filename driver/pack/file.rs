//! Packs on disk. Modules pass through one at a time, so a pack may be larger than memory.

use super::reader::{ENTRY_SIZE, HEADER_SIZE, MAGIC, MODULE_SIZE, Stored, VERSION};
use super::{Pack, PackError};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use xxhash_rust::xxh3::xxh3_128;

/// The hash by which equal modules are known.
pub fn digest(module: &[u8]) -> u128 {
    xxh3_128(module)
}

/// A module in an open file.
#[derive(Clone, Copy)]
pub struct Module<'a> {
    file: &'a File,
    stored: Stored,
}

impl Module<'_> {
    pub fn digest(&self) -> u128 {
        self.stored.digest
    }

    /// Reads it into `bytes`, and checks it.
    pub fn read_into(self, bytes: &mut Vec<u8>) -> io::Result<()> {
        bytes.resize(self.stored.size as usize, 0);
        read_at(self.file, bytes, self.stored.offset)?;
        if digest(bytes) == self.digest() {
            Ok(())
        } else {
            Err(io::Error::other(PackError::Damaged))
        }
    }

    pub fn read(self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_into(&mut bytes).map(|()| bytes)
    }
}

/// Several threads may read one file.
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset);
    // A short read fails the check of the digest.
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, bytes, offset).map(drop);
}

fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::write_all_at(file, bytes, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_write(file, bytes, offset).map(drop);
}

/// An open pack, with only its tables in memory.
pub struct PackFile {
    file: File,
    tables: Vec<u8>,
}

impl PackFile {
    pub fn open(path: &Path) -> io::Result<PackFile> {
        let file = File::open(path)?;
        let mut tables = Vec::new();
        (&file).take(HEADER_SIZE as u64).read_to_end(&mut tables)?;
        let sizes = Pack::table_sizes(&tables).map_err(io::Error::other)?;
        (&file).take(sizes.iter().sum()).read_to_end(&mut tables)?;
        let size = file.metadata()?.len();
        match Pack::tables(&tables).is_ok_and(|pack| pack.is_sound(size)) {
            true => Ok(PackFile { file, tables }),
            false => Err(io::Error::other(PackError::Damaged)),
        }
    }

    pub fn find(&self, key: &str) -> Option<Module<'_>> {
        Some(Module { file: &self.file, stored: Pack::tables(&self.tables).ok()?.find(key)? })
    }

    pub fn entries(&self) -> impl Iterator<Item = (String, Module<'_>)> {
        let stored = Pack::tables(&self.tables).into_iter().flat_map(|pack| pack.stored());
        stored.map(|(key, stored)| (key.to_owned(), Module { file: &self.file, stored }))
    }
}

/// Modules that wait, in a nameless file, to be packed.
pub struct Spool {
    file: File,
    size: u64,
    modules: FxHashMap<u128, Stored>,
}

impl Spool {
    pub fn new(folder: &Path) -> io::Result<Spool> {
        std::fs::create_dir_all(folder)?;
        Ok(Spool { file: tempfile::tempfile_in(folder)?, size: 0, modules: FxHashMap::default() })
    }

    pub fn add(&mut self, digest: u128, module: &[u8]) -> io::Result<()> {
        if !self.modules.contains_key(&digest) {
            write_at(&self.file, module, self.size)?;
            self.modules
                .insert(digest, Stored { offset: self.size, size: module.len() as u64, digest });
            self.size += module.len() as u64;
        }
        Ok(())
    }

    pub fn find(&self, digest: u128) -> Option<Module<'_>> {
        Some(Module { file: &self.file, stored: *self.modules.get(&digest)? })
    }
}

/// Keys and modules in the one order that they are written in, whatever order they came in.
pub struct Contents<'a> {
    /// Sorted keys, each with the index of its module.
    pub entries: Vec<(String, usize)>,
    /// Distinct modules, in the order of their first keys.
    pub modules: Vec<Module<'a>>,
}

impl<'a> Contents<'a> {
    /// Fails with the key that two different modules have.
    pub fn new(mut all: Vec<(String, Module<'a>)>) -> Result<Contents<'a>, String> {
        all.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        all.dedup_by(|a, b| a.0 == b.0 && a.1.digest() == b.1.digest());
        if let Some(pair) = all.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(pair[0].0.clone());
        }
        let mut modules = IndexMap::new();
        let number = |(key, module): (String, Module<'a>)| {
            (key, modules.insert_full(module.digest(), module).0)
        };
        let entries = all.into_iter().map(number).collect();
        Ok(Contents { entries, modules: modules.into_values().collect() })
    }

    pub fn write_pack(&self, out: &mut dyn Write) -> io::Result<()> {
        let word =
            |number: usize| u32::try_from(number).map(u32::to_le_bytes).map_err(io::Error::other);
        let key_size: usize = self.entries.iter().map(|(key, _)| key.len()).sum();
        let padding = key_size.next_multiple_of(4) - key_size;
        let tables = self.entries.len() * ENTRY_SIZE + self.modules.len() * MODULE_SIZE;
        let mut offset = (HEADER_SIZE + tables + key_size + padding) as u64;
        let size = offset + self.modules.iter().map(|module| module.stored.size).sum::<u64>();

        out.write_all(MAGIC)?;
        for field in [VERSION as usize, self.entries.len(), self.modules.len(), key_size] {
            out.write_all(&word(field)?)?;
        }
        out.write_all(&size.to_le_bytes())?;
        let mut key_offset = 0;
        for (key, module) in &self.entries {
            out.write_all([word(key_offset)?, word(key.len())?, word(*module)?].as_flattened())?;
            key_offset += key.len();
        }
        for Module { stored, .. } in &self.modules {
            out.write_all([offset.to_le_bytes(), stored.size.to_le_bytes()].as_flattened())?;
            out.write_all(&stored.digest.to_le_bytes())?;
            offset += stored.size;
        }
        self.entries.iter().try_for_each(|(key, _)| out.write_all(key.as_bytes()))?;
        out.write_all(&[0; 3][..padding])?;
        let mut bytes = Vec::new();
        self.modules.iter().try_for_each(|module| {
            module.read_into(&mut bytes).and_then(|()| out.write_all(&bytes))
        })
    }
}
