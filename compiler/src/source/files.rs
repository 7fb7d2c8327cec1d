//! The table of all files that a database has seen.

use super::{Content, Db, Dependency, File, FileSystem, fingerprint};
use crate::base::{Id, Table};
use crate::options::Macro;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use salsa::Durability;
use std::ffi::OsString;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

pub type FolderId = Id<Folder>;
pub type EntryId = Id<Entry>;

/// A folder as a request spells it.
pub struct Folder {
    /// Where the request's relative paths start.
    directory: PathBuf,
    typed: PathBuf,
}

/// A file under one of its spellings.
pub struct Entry {
    key: Key,
    pub typed: Arc<Path>,
    /// None for text that is in no file.
    pub resolved: Option<Arc<Path>>,
    pub file: File,
    /// Where its quoted includes are looked for first.
    pub folder: FolderId,
}

enum Key {
    Path(FolderId, OsString),
    /// With the fingerprint of the text.
    Text(FolderId, u128),
    Macro(Macro),
    /// As a view saw it.
    Version(FolderId, OsString, Content),
}

pub struct Files {
    system: Arc<dyn FileSystem>,
    folders: Table<Folder>,
    entries: Table<Entry>,
    /// A path is entered before it is read, so that a refresh cannot miss a read in flight.
    by_path: Mutex<FxHashMap<Arc<Path>, Arc<OnceLock<File>>>>,
    memory: AtomicUsize,
}

impl Files {
    pub fn new(system: Arc<dyn FileSystem>) -> Files {
        Files {
            system,
            folders: Table::default(),
            entries: Table::default(),
            by_path: Mutex::default(),
            memory: AtomicUsize::new(0),
        }
    }

    pub fn system<'db>(&'db self, db: &'db dyn Db) -> &'db dyn FileSystem {
        db.view().map_or(&*self.system, |view| view.system())
    }

    pub fn folder(&self, directory: &Path, typed: &Path) -> FolderId {
        self.folders.intern_by(
            (directory.as_os_str(), typed.as_os_str()),
            |key, known| *key == (known.directory.as_os_str(), known.typed.as_os_str()),
            |_| Folder { directory: directory.to_owned(), typed: typed.to_owned() },
        )
    }

    /// Looks for `name` in a folder.
    pub fn open(&self, db: &dyn Db, folder: FolderId, name: &Path) -> EntryId {
        if let Some(view) = db.view() {
            return view.open(db, folder, name);
        }
        let name = name.as_os_str();
        let make = |_| {
            let Folder { directory, typed } = &self.folders[folder];
            let (typed, resolved) = (typed.join(name), self.resolve(folder, name.as_ref()));
            let slot = self.by_path.lock().entry(resolved.clone()).or_default().clone();
            let file = self.load(db, &slot, &resolved);
            self.entry(Key::Path(folder, name.into()), directory, &typed, Some(resolved), file)
        };
        let matches = |_: &_, known: &Entry| matches!(&known.key, Key::Path(f, n) if *f == folder && n == name);
        self.entries.intern_by((folder, name), matches, make)
    }

    /// The path of `name` in a folder, as the file system gets it.
    pub(super) fn resolve(&self, folder: FolderId, name: &Path) -> Arc<Path> {
        let Folder { directory, typed } = &self.folders[folder];
        directory.join(typed).join(name).components().collect::<PathBuf>().into()
    }

    /// A file as it once was, which never changes.
    pub(super) fn version(
        &self,
        db: &dyn Db,
        folder: FolderId,
        name: &Path,
        content: Content,
    ) -> EntryId {
        let name = name.as_os_str();
        let matches = |_: &_, known: &Entry| matches!(&known.key, Key::Version(f, n, c) if *f == folder && n == name && *c == content);
        self.entries.intern_by((folder, name, content.fingerprint), matches, |_| {
            let Folder { directory, typed } = &self.folders[folder];
            let (typed, resolved) = (typed.join(name), self.resolve(folder, name.as_ref()));
            let key = Key::Version(folder, name.into(), content.clone());
            self.entry(key, directory, &typed, Some(resolved), constant(db, content.clone()))
        })
    }

    /// Text that is in no file. Equal text is the same entry, so no setter is ever needed.
    pub fn text(&self, db: &dyn Db, folder: FolderId, name: &Path, bytes: &[u8]) -> EntryId {
        let print = fingerprint(bytes);
        let matches = |_: &_, known: &Entry| {
            matches!(known.key, Key::Text(f, p) if (f, p) == (folder, print))
                && known.typed.as_os_str() == name
        };
        self.entries.intern_by((print, name.as_os_str()), matches, |_| {
            let directory = &self.folders[folder].directory;
            let file = constant(db, Content::of(bytes));
            self.entry(Key::Text(folder, print), directory, name, None, file)
        })
    }

    /// The directive that a macro of the command line stands for.
    pub fn directive(&self, db: &dyn Db, option: &Macro) -> EntryId {
        let matches = |_: &_, known: &Entry| matches!(&known.key, Key::Macro(m) if m == option);
        self.entries.intern_by(option, matches, |_| {
            let line = match option {
                Macro::Define { name, value } => format!("#define {name} {value}"),
                Macro::Undefine { name } => format!("#undef {name}"),
            };
            let file = constant(db, Content::of(line.replace(['\n', '\r'], " ").as_bytes()));
            let name = Path::new("<command line>");
            self.entry(Key::Macro(option.clone()), Path::new(""), name, None, file)
        })
    }

    fn entry(
        &self,
        key: Key,
        directory: &Path,
        typed: &Path,
        resolved: Option<Arc<Path>>,
        file: File,
    ) -> Entry {
        let folder = self.folder(directory, typed.parent().unwrap_or(typed));
        Entry { key, typed: typed.into(), resolved, file, folder }
    }

    fn load(&self, db: &dyn Db, slot: &OnceLock<File>, path: &Path) -> File {
        *slot.get_or_init(|| File::new(db, Content::read(&*self.system, path)))
    }

    /// What a known path holds now, if that is not what the database has.
    pub fn reread(&self, db: &dyn Db, path: &Path) -> Option<(File, Content)> {
        let slot = self.by_path.lock().get(path)?.clone();
        let file = self.load(db, &slot, path);
        let content = Content::read(&*self.system, path);
        (content != *file.content(db)).then_some((file, content))
    }

    pub fn known_paths(&self) -> Vec<Arc<Path>> {
        let mut paths: Vec<_> = self.by_path.lock().keys().cloned().collect();
        paths.sort();
        paths
    }

    pub fn dependency(&self, db: &dyn Db, entry: EntryId) -> Option<Dependency> {
        let Entry { typed, resolved, file, .. } = &self[entry];
        let fingerprint = file.content(db).fingerprint;
        Some(Dependency { typed: typed.clone(), resolved: resolved.clone()?, fingerprint })
    }

    /// Adds to the estimate of the bytes that the database holds.
    pub fn charge(&self, bytes: usize) {
        self.memory.fetch_add(bytes, Ordering::Relaxed);
    }

    pub fn memory(&self) -> usize {
        self.memory.load(Ordering::Relaxed)
    }
}

fn constant(db: &dyn Db, content: Content) -> File {
    File::builder(content).durability(Durability::NEVER_CHANGE).new(db)
}

impl Index<EntryId> for Files {
    type Output = Entry;

    fn index(&self, id: EntryId) -> &Entry {
        &self.entries[id]
    }
}
