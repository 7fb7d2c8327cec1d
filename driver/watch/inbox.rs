//! Gathers the file system's events until the files of one save, or one branch switch, are whole.

use crate::build::Brake;
use crate::output::file::DRAFT_PREFIX;
use crate::plan::STATE_FOLDER;
use notify::event::{AccessKind, EventKind, ModifyKind, RenameMode};
use notify::{Event, EventKindMask, RecommendedWatcher, Watcher};
use parking_lot::{Condvar, Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long a file that is half written or gone may keep a build waiting. Editors truncate or
/// remove a file before they write it.
const PATIENCE: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 40 } else { 5 });

/// More events of sources than a few saves make are the work of a program, such as git. Building
/// then waits for a pause, though not for ever, so as not to report the errors of half a switch.
const BURST: usize = 32;
const PAUSE: Duration = Duration::from_millis(30);
const LONGEST_BURST: Duration = Duration::from_secs(2);

/// What the thread that hears of events shares with the one that builds.
#[derive(Default)]
pub struct Inbox {
    /// The last components of the inputs' paths.
    pub names: RwLock<FxHashSet<OsString>>,
    /// Stops the compiles that an edit may have made pointless.
    pub brake: OnceLock<Brake>,
    pending: Mutex<Pending>,
    arrival: Condvar,
    /// These change only while `pending` is locked.
    has_edit: AtomicBool,
    has_event: AtomicBool,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct Pending {
    changes: Changes,
    /// Sources that are being written.
    unfinished: FxHashSet<PathBuf>,
    source_events: usize,
}

#[derive(Default)]
pub struct Changes {
    /// Each path, with whether it may have come or gone rather than only changed.
    pub paths: FxHashMap<PathBuf, bool>,
    /// Events were lost, so anything may have changed.
    pub is_incomplete: bool,
}

impl Inbox {
    /// A watcher that delivers here.
    pub fn watcher(self: &Arc<Inbox>) -> notify::Result<RecommendedWatcher> {
        let inbox = self.clone();
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        RecommendedWatcher::new(
            move |event: notify::Result<Event>| inbox.deliver(event.ok()),
            config,
        )
    }

    /// No event stands for one that was lost.
    fn deliver(&self, event: Option<Event>) {
        let mut event = event.filter(|event| !event.need_rescan());
        if let Some(Event { paths, kind, .. }) = &mut event {
            paths.retain(|path| !is_our_doing(path, *kind));
            if paths.is_empty() {
                return;
            }
        }
        let mut pending = self.pending.lock();
        match event {
            Some(event) => {
                event.paths.into_iter().for_each(|path| self.note(path, event.kind, &mut pending))
            }
            None => pending.changes.is_incomplete = true,
        }
        self.has_event.store(true, Ordering::Relaxed);
        drop(pending);
        self.arrival.notify_one();
    }

    fn note(&self, path: PathBuf, kind: EventKind, pending: &mut Pending) {
        let is_input = path.file_name().is_some_and(|name| self.names.read().contains(name));
        if is_input && !self.has_edit.swap(true, Ordering::Relaxed) {
            self.brake.get().inspect(|brake| brake.pull());
        }
        // An editor's own files keep nobody waiting.
        if is_input || crate::spelling::stage_of(&path).is_some() {
            pending.source_events += 1;
            match kind {
                EventKind::Access(AccessKind::Close(_))
                | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => {
                    pending.unfinished.remove(&path);
                }
                EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Name(RenameMode::Both)) => {
                }
                _ => _ = pending.unfinished.insert(path.clone()),
            }
        }
        let may_come_or_go =
            !matches!(kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Data(_)));
        *pending.changes.paths.entry(path).or_default() |= may_come_or_go;
    }

    pub fn close(&self) {
        let _pending = self.pending.lock();
        self.is_closed.store(true, Ordering::Relaxed);
        self.brake.get().inspect(|brake| brake.pull());
        self.arrival.notify_one();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }

    /// Whether a file that may be an input has changed since the last [`Inbox::take`].
    pub fn has_edit(&self) -> bool {
        self.has_edit.load(Ordering::Relaxed) || self.is_closed()
    }

    pub fn has_event(&self) -> bool {
        self.has_event.load(Ordering::Relaxed) || self.is_closed()
    }

    /// Waits for an event or the `deadline`, and then until the files at hand are whole.
    pub fn take(&self, deadline: Option<Instant>) -> Changes {
        let mut pending = self.pending.lock();
        let is_empty = |_: &mut Pending| !self.has_event();
        match deadline {
            Some(deadline) => _ = self.arrival.wait_while_until(&mut pending, is_empty, deadline),
            None => self.arrival.wait_while(&mut pending, is_empty),
        }
        let start = Instant::now();
        let is_unfinished = |pending: &mut Pending| !pending.unfinished.is_empty();
        self.arrival.wait_while_for(&mut pending, is_unfinished, PATIENCE);
        let mut seen = BURST;
        while pending.source_events > seen && start.elapsed() < LONGEST_BURST {
            seen = pending.source_events;
            self.arrival.wait_while_for(&mut pending, |_| !self.is_closed(), PAUSE);
        }
        self.has_edit.store(false, Ordering::Relaxed);
        self.has_event.store(false, Ordering::Relaxed);
        std::mem::take(&mut *pending).changes
    }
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
