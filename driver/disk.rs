//! The file system as the compiler sees it, and the spellings of a path.

use crate::compiler::session::{FileSystem, MAX_FILE_SIZE};
use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
        let size = file.metadata()?.len();
        if size > MAX_FILE_SIZE as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        // A device says that it is empty, and may have no end.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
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
