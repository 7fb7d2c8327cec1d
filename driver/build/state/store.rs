//! The state on disk, where other processes may build too, and any may be killed.
//!
//! Beside the state lies its *journal*. A build that writes holds the journal's lock, so builds
//! take turns. Before it writes outputs it names them there, a batch at a time, and it empties the
//! journal when it has saved the state. So every file that we ever wrote is known to the next build.

use super::State;
use crate::output::file::{self, Draft};
use crate::output::{Stamp, Written};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use xxhash_rust::xxh3::xxh3_64;

/// The last byte is the format's version. A hash of the rest of the file follows.
const HEADER: &[u8; 8] = b"SHDRSTA\x02";

/// How often a lock is tried. Blocking on it could not be interrupted.
const LOCK_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Store {
    path: PathBuf,
    /// The state file's stamp and the journal's length, as this process last knew them.
    known: (Option<Stamp>, u64),
    /// Whether the journal has entries of another process, whose drafts may be left.
    needs_sweep: bool,
    /// The journal, while it is our turn.
    journal: Option<File>,
    /// Why the state's folder could not be made.
    folder_error: Option<io::Error>,
}

impl Store {
    pub fn new(path: &Path) -> Store {
        Store { path: path.to_owned(), ..Store::default() }
    }

    fn journal_path(&self) -> PathBuf {
        self.path.with_extension("journal")
    }

    fn versions(&self) -> (Option<Stamp>, u64) {
        let journal = fs::metadata(self.journal_path()).map_or(0, |found| found.len());
        (fs::metadata(&self.path).ok().as_ref().map(Stamp::of), journal)
    }

    /// The saved state, or an empty one, with the journal's files among its strays.
    pub fn load(&mut self) -> State {
        self.known = self.versions();
        let bytes = fs::read(&self.path).unwrap_or_default();
        let mut state = checked_body(&bytes).and_then(State::decode).unwrap_or_default();
        state.saved_at = self.known.0.map_or(0, |stamp| stamp.changed);
        self.needs_sweep = self.known.1 > 0;
        if self.needs_sweep {
            state.strays.extend(decode_journal(&self.read_journal()).0);
            state.is_unsaved = true;
        }
        state
    }

    fn read_journal(&self) -> Vec<u8> {
        // On Windows, only the handle that holds the lock may read.
        let Some(mut journal) = self.journal.as_ref() else {
            return fs::read(self.journal_path()).unwrap_or_default();
        };
        let mut bytes = Vec::new();
        let _ = journal.rewind().and_then(|()| journal.read_to_end(&mut bytes));
        bytes
    }

    pub fn has_turn(&self) -> bool {
        self.journal.is_some()
    }

    /// Only a build makes the folder. Saving alone would bring back a tree that has been removed.
    pub fn make_folder(&mut self) {
        self.folder_error = fs::create_dir_all(file::folder_of(&self.path)).err();
    }

    /// Takes the lock, unless `keeps_waiting` says no while another process has it. A folder that
    /// cannot be written, or a file system without locks, holds nobody up.
    pub fn take_turn(&mut self, mut keeps_waiting: impl FnMut() -> bool) -> bool {
        let path = self.journal_path();
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let Ok(journal) = opened else { return true };
        while let Err(TryLockError::WouldBlock) = journal.try_lock() {
            if !keeps_waiting() {
                return false;
            }
            std::thread::sleep(LOCK_INTERVAL);
        }
        if self.known.0.is_none() {
            let _ = fs::write(self.path.with_file_name(".gitignore"), "*\n");
        }
        self.journal = Some(journal);
        true
    }

    /// Whether another process has built since this one last looked.
    pub fn has_news(&self) -> bool {
        self.versions() != self.known
    }

    /// Clears up after a build that was killed: its drafts, and half an entry of the journal.
    pub fn sweep(&mut self) {
        let Some(journal) = self.journal.as_ref().filter(|_| self.needs_sweep) else { return };
        self.needs_sweep = false;
        let (files, length) = decode_journal(&self.read_journal());
        files.iter().for_each(|file| Draft::sweep(&file.path));
        self.known.1 = length as u64;
        let _ = journal.set_len(self.known.1);
    }

    /// Where the files that are about to be written are to be named.
    pub fn journal(&self) -> Journal<'_> {
        let at_end = |file: &&File| (&**file).seek(SeekFrom::End(0)).is_ok();
        Journal(self.journal.as_ref().filter(at_end))
    }

    pub fn end_turn(&mut self) {
        if let Some(journal) = self.journal.take() {
            self.known.1 = journal.metadata().map_or(0, |found| found.len());
        }
    }

    pub fn save(&mut self, state: &mut State) -> io::Result<()> {
        let mut bytes = [&HEADER[..], &[0; 8]].concat();
        postcard::to_extend(state, &mut bytes).map_err(io::Error::other)?;
        let hash = xxh3_64(&bytes[16..]);
        bytes[8..16].copy_from_slice(&hash.to_le_bytes());
        Draft::sweep(&self.path);
        let file = match file::replace(&self.path, &bytes) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                state.is_unsaved = true;
                return self.folder_error.take().map_or(Ok(()), Err);
            }
            replaced => replaced?,
        };
        let stamp = Stamp::of(&file.metadata()?);
        (self.known.0, state.saved_at) = (Some(stamp), stamp.changed);
        self.journal.as_ref().map_or(Ok(()), |journal| journal.set_len(0))
    }
}

/// The end of a journal, for any thread: the system keeps one write together.
pub struct Journal<'a>(Option<&'a File>);

impl Journal<'_> {
    /// A failure is not said: where this cannot be written, the outputs or the state cannot either.
    pub fn announce<'f>(&self, files: impl IntoIterator<Item = &'f Written>) {
        let Some(mut journal) = self.0 else { return };
        let mut entries = Vec::new();
        if files.into_iter().all(|file| postcard::to_extend(file, &mut entries).is_ok()) {
            let _ = journal.write_all(&entries);
        }
    }
}

fn checked_body(bytes: &[u8]) -> Option<&[u8]> {
    let (hash, body) = bytes.strip_prefix(HEADER)?.split_first_chunk()?;
    (u64::from_le_bytes(*hash) == xxh3_64(body)).then_some(body)
}

/// The whole entries, and how many bytes they take.
pub fn decode_journal(bytes: &[u8]) -> (Vec<Written>, usize) {
    let (mut files, mut rest) = (Vec::new(), bytes);
    while let Ok((file, after)) = postcard::take_from_bytes(rest) {
        files.push(file);
        rest = after;
    }
    (files, bytes.len() - rest.len())
}
