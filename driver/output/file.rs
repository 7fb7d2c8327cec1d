//! Writing files so that no reader ever sees half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Unfinished files are named by this and a few random letters.
pub const DRAFT_PREFIX: &str = ".shaderc-watch-";

/// Writes `path` even if it holds `bytes` already. What is not a regular file, such as a device or
/// a pipe, is written in place.
pub fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found)
            if found.is_file()
                && !bytes.is_empty()
                && touch_if_same(path, bytes).unwrap_or(false) =>
        {
            Ok(())
        }
        Ok(found) if found.is_file() => replace(path, bytes).map(drop),
        Ok(_) => fs::write(path, bytes),
        Err(_) => create(path, bytes).map(drop),
    }
}

/// Writing the same bytes over a file moves its time stamp by the file system's own clock, and spares
/// the flush to disk that replacing it would start.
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

/// A file beside `path`, to be renamed to it or else removed.
pub fn draft(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let open = |draft: &Path| File::options().read(true).write(true).create_new(true).open(draft);
    tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(path), open)
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let mut draft = draft(path)?;
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft.persist(path)?)
}

/// Writes a file that is not expected to exist. Naming a nameless file takes a quarter less time
/// than renaming a draft, and leaves nothing behind if the process is killed.
#[cfg(target_os = "linux")]
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::os::fd::AsRawFd;

    let link = || {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let mut file = File::from(open(folder_of(path), flags, Mode::from_raw_mode(0o666))?);
        file.write_all(bytes)?;
        let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
        linkat(CWD, nameless, CWD, path, AtFlags::SYMLINK_FOLLOW)?;
        io::Result::Ok(file)
    };
    // Not every file system has nameless files.
    link().or_else(|_| replace(path, bytes))
}

#[cfg(not(target_os = "linux"))]
pub use replace as create;
