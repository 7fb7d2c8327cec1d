//! Files of a build: written only when their bytes change, and known again later.

use super::file::{self, Draft, in_its_folder};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, UNIX_EPOCH};
use xxhash_rust::xxh3::Xxh3Default;

/// What the file system says about a file, which changes whenever the file does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    /// In nanoseconds. On Unix it is the time of the last status change, which nobody can set.
    pub changed: u64,
    inode: u64,
}

impl Stamp {
    #[cfg(unix)]
    pub fn of(found: &Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;
        let changed = found.ctime().wrapping_mul(1_000_000_000).wrapping_add(found.ctime_nsec());
        Stamp { size: found.len(), changed: changed as u64, inode: found.ino() }
    }

    #[cfg(not(unix))]
    pub fn of(found: &Metadata) -> Stamp {
        let age = found.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
        Stamp { size: found.len(), changed: age.unwrap_or_default().as_nanos() as u64, inode: 0 }
    }

    pub fn age(&self) -> Duration {
        (UNIX_EPOCH + Duration::from_nanos(self.changed)).elapsed().unwrap_or_default()
    }
}

/// A file as we left it, or mean to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Written {
    #[serde(with = "crate::disk::stored_path")]
    pub path: Arc<Path>,
    pub stamp: Stamp,
    digest: u128,
}

impl Written {
    /// A file that is yet to be written, with the XXH3-128 of its bytes.
    pub fn planned(path: Arc<Path>, size: usize, digest: u128) -> Written {
        Written { path, stamp: Stamp { size: size as u64, ..Stamp::default() }, digest }
    }

    /// Makes `path` hold what `fill` writes, which may be too much to hold in memory.
    pub fn stream(
        path: Arc<Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Written> {
        Written::stream_announced(path, fill, |_| {})
    }

    /// As [`Written::stream`], calling `announce` before each step that leaves something on disk.
    pub fn stream_announced(
        path: Arc<Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        announce: impl Fn(&Written),
    ) -> io::Result<Written> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        announce(&Written::planned(path.clone(), 0, 0));
        let (draft, file) = in_its_folder(&path, || Draft::open(&path))?;
        let mut writer = BufWriter::with_capacity(1 << 18, Hashing(&file, Xxh3Default::new()));
        fill(&mut writer)?;
        let digest = writer.into_inner().map_err(io::IntoInnerError::into_error)?.1.digest128();
        let mut written = Written { path, stamp: Stamp::of(&file.metadata()?), digest };
        if !written.is_intact(0) {
            announce(&written);
            draft.publish(&written.path)?;
            written.stamp = Stamp::of(&file.metadata()?);
        }
        Ok(written)
    }

    /// Whether the file still holds what we wrote. A stamp from `trusted_before` on may hide an
    /// edit within the same clock tick, so the bytes decide then, as they do for another stamp.
    pub fn is_intact(&mut self, trusted_before: u64) -> bool {
        let Some(found) = fs::metadata(&self.path).ok().filter(Metadata::is_file) else {
            return false;
        };
        let stamp = Stamp::of(&found);
        let is_intact = (stamp == self.stamp && stamp.changed < trusted_before)
            || (stamp.size == self.stamp.size && self.has_its_bytes());
        if is_intact {
            self.stamp = stamp;
        }
        is_intact
    }

    /// The first of `files` that is not intact.
    pub fn first_lost(files: &mut [Written], trusted_before: u64) -> Option<Arc<Path>> {
        files
            .iter_mut()
            .find_map(|file| (!file.is_intact(trusted_before)).then(|| file.path.clone()))
    }

    fn namesake_in<'a>(&self, files: &'a [Written]) -> Option<&'a Written> {
        files.iter().find(|file| file.path.as_os_str() == self.path.as_os_str())
    }

    /// Whether one of `files` has this path and these bytes.
    pub fn is_among(&self, files: &[Written]) -> bool {
        self.namesake_in(files).is_some_and(|file| file.digest == self.digest)
    }

    /// Puts this in `files`, in place of an earlier one of its path.
    pub fn note_in(self, files: &mut Vec<Written>) {
        files.retain(|earlier| earlier.path.as_os_str() != self.path.as_os_str());
        files.reserve_exact(1);
        files.push(self);
    }

    fn has_its_bytes(&self) -> bool {
        let mut hasher = Xxh3Default::new();
        let reader = File::open(&self.path).map(|file| io::BufReader::with_capacity(1 << 16, file));
        reader.and_then(|mut reader| io::copy(&mut reader, &mut hasher)).is_ok()
            && hasher.digest128() == self.digest
    }

    /// Removes the file, unless someone has made it their own by changing it. Gives whether it did.
    pub fn remove(&mut self) -> io::Result<bool> {
        if self.is_intact(0) { fs::remove_file(&self.path).map(|()| true) } else { Ok(false) }
    }
}

/// Hashes what it passes on to the file.
struct Hashing<'a>(&'a File, Xxh3Default);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes the files of one pass, from any thread.
#[derive(Default)]
pub struct Writer {
    /// Until a file turns up where we knew of none, no time is spent on looking first.
    looks_first: AtomicBool,
}

impl Writer {
    /// Makes the planned `file` hold its `bytes`, and gives whether that changed it. Its `earlier`
    /// version, if it is among those, saves reading it.
    pub fn write(&self, file: &mut Written, bytes: &[u8], earlier: &[Written]) -> io::Result<bool> {
        let (path, earlier) = (&*file.path, file.namesake_in(earlier));
        let create = || in_its_folder(path, || file::create(path, bytes));
        if earlier.is_none() && !self.looks_first.load(Ordering::Relaxed) {
            match create() {
                Ok(new) => {
                    file.stamp = Stamp::of(&new.metadata()?);
                    return Ok(true);
                }
                Err(_) => self.looks_first.store(true, Ordering::Relaxed),
            }
        }
        let replace = || in_its_folder(path, || file::replace(path, bytes));
        let new = match fs::metadata(path) {
            Ok(found) if found.is_file() => {
                file.stamp = Stamp::of(&found);
                let is_same = match earlier.filter(|earlier| earlier.stamp == file.stamp) {
                    Some(earlier) => earlier.digest == file.digest,
                    None => found.len() == bytes.len() as u64 && file.has_its_bytes(),
                };
                if is_same {
                    return Ok(false);
                }
                replace()?
            }
            Ok(_) => return fs::write(path, bytes).map(|()| true),
            Err(_) => create().or_else(|_| replace())?,
        };
        file.stamp = Stamp::of(&new.metadata()?);
        Ok(true)
    }
}
