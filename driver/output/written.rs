//! Files of a build: written only when their bytes change, and known again later.

use super::file;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::sync::Arc;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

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
        let age =
            found.modified().ok().and_then(|at| at.duration_since(std::time::UNIX_EPOCH).ok());
        Stamp { size: found.len(), changed: age.unwrap_or_default().as_nanos() as u64, inode: 0 }
    }
}

/// A file as we left it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    pub path: Arc<Path>,
    pub stamp: Stamp,
    digest: u128,
}

impl Written {
    /// Makes `path` hold `bytes`, and gives whether that changed it. `before` saves reading it.
    pub fn update(
        path: Arc<Path>,
        bytes: &[u8],
        before: Option<&Written>,
    ) -> io::Result<(Written, bool)> {
        let mut written = Written { path, stamp: Stamp::default(), digest: xxh3_128(bytes) };
        let path = &*written.path;
        let file = match fs::metadata(path) {
            Ok(found) if found.is_file() => {
                written.stamp = Stamp::of(&found);
                let is_same = match before.filter(|before| before.stamp == written.stamp) {
                    Some(before) => before.digest == written.digest,
                    None => found.len() == bytes.len() as u64 && written.has_its_bytes(),
                };
                if is_same {
                    return Ok((written, false));
                }
                file::replace(path, bytes)?
            }
            Ok(_) => return fs::write(path, bytes).map(|()| (written, true)),
            Err(_) => in_its_folder(path, || file::create(path, bytes))?,
        };
        written.stamp = Stamp::of(&file.metadata()?);
        Ok((written, true))
    }

    /// As [`Written::update`], for a file that may be too large to hold in memory.
    pub fn stream(
        path: Arc<Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Written> {
        let mut draft = in_its_folder(&path, || file::draft(&path))?;
        let mut writer = BufWriter::with_capacity(1 << 18, draft.as_file_mut());
        fill(&mut writer)?;
        let file = writer.into_inner()?;
        file.rewind()?;
        let mut written =
            Written { path, stamp: Stamp::of(&file.metadata()?), digest: digest(file)? };
        if written.is_intact(0) {
            return Ok(written);
        }
        written.stamp = Stamp::of(&draft.persist(&written.path)?.metadata()?);
        Ok(written)
    }

    /// Whether the file still holds what we wrote. A stamp from `trusted_before` on may hide an
    /// edit within the same clock tick, so the bytes decide then, as they do for another stamp.
    fn is_intact(&mut self, trusted_before: u64) -> bool {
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

    /// Puts this in `files`, in place of an earlier one of its path.
    pub fn note_in(self, files: &mut Vec<Written>) {
        files.retain(|earlier| earlier.path.as_os_str() != self.path.as_os_str());
        files.reserve_exact(1);
        files.push(self);
    }

    fn has_its_bytes(&self) -> bool {
        File::open(&self.path)
            .and_then(|mut file| digest(&mut file))
            .is_ok_and(|found| found == self.digest)
    }

    /// Removes the file, unless someone has made it their own by changing it.
    pub fn remove(&self) -> bool {
        self.clone().is_intact(0) && fs::remove_file(&self.path).is_ok()
    }
}

fn digest(file: &mut File) -> io::Result<u128> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 16, file), &mut hasher)?;
    Ok(hasher.digest128())
}

/// Makes the folder of `path` if `write` misses it, which costs nothing when it is there.
fn in_its_folder<T>(path: &Path, write: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match write() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(file::folder_of(path))?;
            write()
        }
        result => result,
    }
}
