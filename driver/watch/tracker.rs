//! Watches the folders that a build depends on, and maps events back to the build's paths.
//!
//! Folders are watched, never files, which editors replace. Each is watched once, under its real
//! path, however many spellings (through links or `..`) the build has for it.

use super::inbox::Inbox;
use crate::output::file::folder_of;
use crate::project::Footprint;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Tracker {
    watcher: RecommendedWatcher,
    inbox: Arc<Inbox>,
    /// The spellings of each watched folder.
    spellings: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// Every folder that was asked for, whether it exists or not.
    wanted: FxHashSet<OsString>,
    /// The paths on the way to those.
    waypoints: FxHashSet<PathBuf>,
    /// The inputs by their bytes, which is quick to ask.
    tracked: FxHashSet<OsString>,
    /// The inputs that each path stands for: as spelled, or as the target of a link.
    inputs: FxHashMap<PathBuf, Vec<Arc<Path>>>,
    /// A folder has come under watch, so what was read there before may be outdated.
    has_new_watch: bool,
}

impl Tracker {
    pub fn new(inbox: Arc<Inbox>) -> notify::Result<Tracker> {
        let watcher = inbox.watcher()?;
        let (spellings, wanted, waypoints, tracked, inputs, has_new_watch) = Default::default();
        Ok(Tracker { watcher, inbox, spellings, wanted, waypoints, tracked, inputs, has_new_watch })
    }

    pub fn take_has_new_watch(&mut self) -> bool {
        std::mem::take(&mut self.has_new_watch)
    }

    /// Tracks what planning looked at, and the coming and going of the `out` folder. Every input
    /// must be tracked again afterwards: if many more are known than `live_inputs`, all are forgotten.
    pub fn track_project(
        &mut self,
        footprint: &Footprint,
        out: Option<&Path>,
        live_inputs: usize,
    ) -> notify::Result<()> {
        if self.inputs.len() > 2 * live_inputs + 1000 {
            self.forget_folders(&[]);
        }
        self.waypoints.extend(out.map(Path::to_owned));
        let mut folders = footprint.finder.iter().flat_map(|finder| &finder.folders);
        folders.try_for_each(|folder| self.track_folder(folder))?;
        footprint.files.iter().try_for_each(|file| self.track_file(&file.as_path().into()))
    }

    /// Watches `folder` and the one around it, where its replacement shows. For one that is
    /// missing, the nearest that exists is watched.
    fn track_folder(&mut self, folder: &Path) -> notify::Result<()> {
        if self.wanted.contains(folder.as_os_str()) {
            return Ok(());
        }
        self.wanted.insert(folder.into());
        self.waypoints.extend(folder.ancestors().map(Path::to_owned));
        let existing = folder.ancestors().filter_map(|path| {
            Some((path, path.canonicalize().ok().filter(|real| real.is_dir())?))
        });
        existing.take(2).try_for_each(|(spelled, real)| self.watch(spelled, real))
    }

    fn watch(&mut self, spelled: &Path, real: PathBuf) -> notify::Result<()> {
        if !self.spellings.contains_key(&real) {
            match self.watcher.watch(&real, RecursiveMode::NonRecursive) {
                Ok(()) => self.has_new_watch = true,
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(error);
                }
                // It has just gone, or may not be read; the folder around it tells when that changes.
                Err(_) => return Ok(()),
            }
        }
        let spellings = self.spellings.entry(real).or_default();
        if !spellings.iter().any(|known| known == spelled) {
            spellings.push(spelled.to_owned());
        }
        Ok(())
    }

    pub fn track_file(&mut self, path: &Arc<Path>) -> notify::Result<()> {
        if self.tracked.contains(path.as_os_str()) {
            return Ok(());
        }
        self.tracked.insert(path.as_os_str().to_owned());
        let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
        // As many links in a row as Linux follows.
        for step in std::iter::successors(Some(path.to_path_buf()), follow).take(40) {
            self.track_folder(folder_of(&step))?;
            self.inbox.names.write().extend(step.file_name().map(OsString::from));
            let inputs = self.inputs.entry(step).or_default();
            if !inputs.iter().any(|known| known.as_os_str() == path.as_os_str()) {
                inputs.push(path.clone());
            }
        }
        Ok(())
    }

    /// Has the next [`Tracker::track_file`] look at `path` again, which may be another link now.
    pub fn forget_file(&mut self, path: &Path) {
        self.tracked.remove(path.as_os_str());
    }

    /// Has everything resolved anew, and drops the watches at and below the real paths `moved`,
    /// which may be on folders that are gone.
    pub fn forget_folders(&mut self, moved: &[PathBuf]) {
        let moved: FxHashSet<_> = moved.iter().map(PathBuf::as_path).collect();
        let has_moved =
            |folder: &Path| folder.ancestors().chain([Path::new("")]).any(|it| moved.contains(it));
        for (folder, _) in self.spellings.extract_if(|folder, _| has_moved(folder)) {
            let _ = self.watcher.unwatch(&folder);
        }
        // An event in between is still noted; it only interrupts nothing.
        self.inbox.names.write().clear();
        self.wanted.clear();
        self.waypoints.clear();
        self.tracked.clear();
        self.inputs.clear();
    }

    /// The build's spellings of the path of an event.
    pub fn spell(&self, real: &Path) -> Vec<PathBuf> {
        let folders =
            real.parent().and_then(|folder| self.spellings.get(folder)).into_iter().flatten();
        let inside = folders.filter_map(|folder| Some(folder.join(real.file_name()?)));
        inside.chain(self.spellings.get(real).into_iter().flatten().cloned()).collect()
    }

    pub fn is_waypoint(&self, path: &Path) -> bool {
        self.waypoints.contains(path)
    }

    pub fn inputs_at(&self, path: &Path) -> &[Arc<Path>] {
        self.inputs.get(path).map_or(&[], Vec::as_slice)
    }
}
