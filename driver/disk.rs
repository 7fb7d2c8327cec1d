//! The file system as the compiler sees it, and the spellings of a path.

use crate::compiler::session::{FileSystem, MAX_FILE_SIZE};
use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// The file system, whose pipes and devices can be read too.
pub struct Disk;

/// The file system for builds, which read a file more than once and must never wait on a pipe.
pub struct RegularFiles;

fn read_limited(mut file: fs::File, found: &fs::Metadata) -> io::Result<Vec<u8>> {
    if found.len() > MAX_FILE_SIZE as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    // With room to spare, getting just the expected bytes shows the end without a second call.
    let size = found.len() as usize;
    let mut bytes = vec![0; size + 1];
    let count = file.read(&mut bytes)?;
    bytes.truncate(count);
    if count != size {
        // A device says that it is empty, and may have no end.
        file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

impl FileSystem for RegularFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut options = fs::File::options();
        #[cfg(target_os = "linux")]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NONBLOCK.bits() as i32,
        );
        let file = options.read(true).open(path)?;
        match file.metadata()? {
            found if found.is_file() => read_limited(file, &found),
            found if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        Disk.canonical(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.list(folder)
    }
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
        let found = file.metadata()?;
        read_limited(file, &found)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into()).collect()
    }
}

/// The full path without links, also of a file that does not exist yet.
pub fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |known: &Path| {
        let mut real = fs::canonicalize(known).ok()?;
        real.extend(path.strip_prefix(known).ok()?);
        Some(tidy(&real).into_owned())
    };
    path.ancestors().find_map(resolve).unwrap_or(path)
}

/// `path` without `.` and `..`. Links make this inexact, so it is for showing and comparing.
pub fn tidy(path: &Path) -> Cow<'_, Path> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(unix) && memchr::memmem::find(bytes, b"./").is_none() {
        return path.into();
    }
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy.into()
}

/// `path` for people: from the current folder, if it is in there.
pub fn shown(path: &Path) -> String {
    let path = tidy(path);
    let current = std::env::current_dir().unwrap_or_default();
    let short = path.strip_prefix(current).unwrap_or(&path);
    if short.as_os_str().is_empty() { ".".into() } else { short.to_string_lossy().into_owned() }
}

/// Paths in the build state. serde's own form refuses those that are not UTF-8.
pub mod stored_path {
    use serde::{Deserialize, Deserializer, Serializer};
    use std::path::Path;
    use std::sync::Arc;

    pub fn serialize<S: Serializer>(path: &Arc<Path>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(path.as_os_str().as_encoded_bytes())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Path>, D::Error> {
        #[cfg(unix)]
        let name: &std::ffi::OsStr =
            std::os::unix::ffi::OsStrExt::from_bytes(<&[u8]>::deserialize(deserializer)?);
        #[cfg(not(unix))]
        let name = <&str>::deserialize(deserializer)?;
        Ok(Path::new(name).into())
    }
}
