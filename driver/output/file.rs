//! Writing files so that no reader ever sees half of one.

use super::Stamp;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_64;

/// The start of the names of unfinished files.
pub const DRAFT_PREFIX: &str = ".shaderc-watch-";

/// A draft that has not changed for this long was left by a process that was killed.
const ABANDONED: Duration = Duration::from_secs(60);

/// Writes `path` even if it holds `bytes` already. What is not a regular file, such as a device or
/// a pipe, is written in place.
pub fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => {
            let may_be_same = !bytes.is_empty() && found.len() == bytes.len() as u64;
            if may_be_same && touch_if_same(path, bytes).unwrap_or(false) {
                return Ok(());
            }
            replace(path, bytes).map(drop)
        }
        Ok(_) => fs::write(path, bytes),
        Err(_) => create(path, bytes).or_else(|_| replace(path, bytes)).map(drop),
    }
}

/// Writing the same bytes over a file moves its time stamp by the file system's own clock, and is
/// quicker than freeing its blocks.
fn touch_if_same(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let is_same = fs::read(path)? == bytes;
    if is_same {
        File::options().write(true).open(path)?.write_all(bytes)?;
    }
    Ok(is_same)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes the folder of `path` if `write` misses it, which costs nothing when it is there.
pub fn in_its_folder<T>(path: &Path, write: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match write() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder_of(path))?;
            write()
        }
        result => result,
    }
}

/// The name of a file beside its target, which goes when this is dropped.
pub struct Draft(Option<PathBuf>);

impl Draft {
    /// The name follows from the target's, so that a draft that was left can be found again.
    fn usual_path(target: &Path) -> PathBuf {
        let hash = xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
        target.with_file_name(format!("{DRAFT_PREFIX}{hash:016x}"))
    }

    /// Removes what a process left that was killed while it wrote `target`.
    pub fn sweep(target: &Path) {
        let _ = fs::remove_file(Draft::usual_path(target));
    }

    pub fn open(target: &Path) -> io::Result<(Draft, File)> {
        static SPARES: AtomicU32 = AtomicU32::new(0);
        let mut path = Draft::usual_path(target);
        loop {
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                file => return file.map(|file| (Draft(Some(path)), file)),
            }
            if fs::symlink_metadata(&path).is_ok_and(|found| Stamp::of(&found).age() > ABANDONED) {
                let _ = fs::remove_file(&path);
            }
            let spare = SPARES.fetch_add(1, Ordering::Relaxed);
            path.set_extension(format!("{}-{spare}", std::process::id()));
        }
    }

    /// Puts the draft in the place of `target`, in one step.
    pub fn publish(mut self, target: &Path) -> io::Result<()> {
        if let Some(path) = &self.0
            && system::exchange(target, path).is_err()
        {
            fs::rename(path, target)?;
            self.0 = None;
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = self.0.as_ref().map(fs::remove_file);
    }
}

/// `path` must not be a folder.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let (draft, mut file) = Draft::open(path)?;
    file.write_all(bytes)?;
    draft.publish(path).map(|()| file)
}

pub use system::create;

#[cfg(target_os = "linux")]
mod system {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, linkat, open, renameat_with};
    use rustix::io::Errno;
    use std::fs::File;
    use std::io::{self, Write};
    use std::os::fd::AsRawFd;
    use std::path::Path;

    /// Writes a file that does not exist, by naming a nameless one. That takes less time than
    /// renaming a draft, and leaves nothing behind if the process is killed. Not every file system
    /// can do it.
    pub fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let mut file = File::from(open(super::folder_of(path), flags, Mode::from_raw_mode(0o666))?);
        file.write_all(bytes)?;
        match linkat(&file, c"", CWD, path, AtFlags::EMPTY_PATH) {
            // Before Linux 6.10 that takes a privilege.
            Err(Errno::NOENT) => {
                let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
                linkat(CWD, nameless, CWD, path, AtFlags::SYMLINK_FOLLOW)?
            }
            linked => linked?,
        }
        Ok(file)
    }

    /// Swaps two files. A rename over a file makes ext4 and Btrfs start writing to the disk, which
    /// takes twice the time, and leaves blocks that the next version must wait to free.
    ///
    /// In this order, the last that a watcher hears of `target` is that a file has moved there.
    pub fn exchange(target: &Path, draft: &Path) -> io::Result<()> {
        Ok(renameat_with(CWD, target, CWD, draft, RenameFlags::EXCHANGE)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::fs::File;
    use std::io::{self, ErrorKind};
    use std::path::Path;

    pub fn create(_path: &Path, _bytes: &[u8]) -> io::Result<File> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn exchange(_target: &Path, _draft: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
