//! Waits for the file system, and gathers the events of one save.

use crate::build::Observer;
use crate::output::file::DRAFT_PREFIX;
use crate::plan::STATE_FOLDER;
use notify::event::{AccessKind, EventKind, ModifyKind, RenameMode};
use notify::{Event, EventKindMask, RecommendedWatcher, Watcher};
use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// How long a file that is half written or gone may keep a build waiting. Editors truncate or
/// remove a file before they write it.
const PATIENCE: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 40 } else { 5 });

/// What the watcher's thread shares with a running build.
#[derive(Default)]
pub struct Signals {
    /// The last components of the inputs' paths.
    pub names: RwLock<FxHashSet<OsString>>,
    has_edit: AtomicBool,
    has_event: AtomicBool,
}

/// Interrupts when its flag is raised.
pub struct Alarm<'a>(&'a AtomicBool);

impl Observer for Alarm<'_> {
    fn interrupts(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Signals {
    fn may_be_input(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| self.names.read().contains(name))
    }

    pub fn on_edit(&self) -> Alarm<'_> {
        Alarm(&self.has_edit)
    }

    pub fn on_any_event(&self) -> Alarm<'_> {
        Alarm(&self.has_event)
    }
}

#[derive(Default)]
pub struct Changes {
    /// Each path, with whether it may have come or gone rather than only changed.
    pub paths: FxHashMap<PathBuf, bool>,
    /// Events were lost, so anything may have changed.
    pub is_incomplete: bool,
}

pub struct Events {
    receiver: mpsc::Receiver<notify::Result<Event>>,
    signals: Arc<Signals>,
}

pub fn start(signals: Arc<Signals>) -> notify::Result<(RecommendedWatcher, Events)> {
    let (sender, receiver) = mpsc::channel();
    let events = Events { receiver, signals: signals.clone() };
    let handler = move |event: notify::Result<Event>| {
        let paths = event.as_ref().map_or(&[][..], |event| &event.paths);
        if event.as_ref().is_ok_and(|event| {
            !paths.is_empty() && paths.iter().all(|path| is_our_doing(path, event.kind))
        }) {
            return;
        }
        let is_edit = paths.iter().any(|path| signals.may_be_input(path));
        // Sent first, so that no flag is lowered while its event is still on the way.
        let _ = sender.send(event);
        signals.has_edit.fetch_or(is_edit, Ordering::SeqCst);
        signals.has_event.store(true, Ordering::SeqCst);
    };
    let config = notify::Config::default()
        .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    Ok((RecommendedWatcher::new(handler, config)?, events))
}

/// Drafts, nameless files (which Linux calls `#` and a number), and modules that are being written.
fn is_our_doing(path: &Path, kind: EventKind) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_nameless =
        name.strip_prefix(b"#").is_some_and(|number| number.iter().all(u8::is_ascii_digit));
    is_nameless
        || name == STATE_FOLDER.as_bytes()
        || name.starts_with(DRAFT_PREFIX.as_bytes())
        || (name.ends_with(b".spv") && !kind.is_remove())
}

impl Events {
    /// Waits for an event, or for `timeout`, and then until the files at hand are whole.
    pub fn wait(&self, timeout: Duration) -> Changes {
        let mut changes = Changes::default();
        let mut unfinished = FxHashSet::default();
        let mut next = self.receiver.recv_timeout(timeout).ok();
        let deadline = Instant::now() + PATIENCE;
        loop {
            // An event that comes after this is either taken here or raises the flags again.
            self.signals.has_edit.store(false, Ordering::SeqCst);
            self.signals.has_event.store(false, Ordering::SeqCst);
            for event in next.into_iter().chain(self.receiver.try_iter()) {
                match event {
                    Ok(event) if !event.need_rescan() => {
                        self.note(event, &mut changes, &mut unfinished)
                    }
                    _ => changes.is_incomplete = true,
                }
            }
            let patience =
                deadline.checked_duration_since(Instant::now()).filter(|_| !unfinished.is_empty());
            next = patience.and_then(|patience| self.receiver.recv_timeout(patience).ok());
            if next.is_none() {
                return changes;
            }
        }
    }

    fn note(&self, event: Event, changes: &mut Changes, unfinished: &mut FxHashSet<PathBuf>) {
        let is_whole = match event.kind {
            EventKind::Access(AccessKind::Close(_))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Some(true),
            EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Name(RenameMode::Both)) => None,
            _ => Some(false),
        };
        let may_come_or_go =
            !matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Data(_)));
        for path in event.paths {
            // An editor's own files keep nobody waiting.
            let is_awaited =
                crate::spelling::stage_of(&path).is_some() || self.signals.may_be_input(&path);
            match is_whole {
                Some(true) => _ = unfinished.remove(&path),
                Some(false) if is_awaited => _ = unfinished.insert(path.clone()),
                _ => {}
            }
            *changes.paths.entry(path).or_default() |= may_come_or_go;
        }
    }
}
