//! Hot reload: the driver's watch loop, giving modules where the command writes files.

use super::{Project, diagnostic_of};
use crate::build::{self, Builder, Config, Finding, Trace, Work};
use crate::compiler::diagnostic::Diagnostic;
use crate::compiler::{Compiled, Failure};
use crate::pack::file::digest;
use crate::plan::{Plan, Unit};
use crate::problem::Problem;
use crate::report::Occasion;
use crate::watch::{self, Listener, Stop};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// The bound on the work that is kept for the next save. The process has other uses for memory.
const MEMORY: usize = 256 << 20;

/// What one save did to a project. The first update has all its units.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update<M = Arc<[u32]>> {
    /// The modules that are new, differ from the last ones, or compile again, by key.
    pub changed: BTreeMap<String, M>,
    /// The keys of the units that this save left with errors.
    pub failed: BTreeSet<String>,
    /// The keys that the project no longer has.
    pub removed: BTreeSet<String>,
    /// Each once, however many units have it, with full paths. Those of the manifest too.
    pub diagnostics: Vec<Diagnostic>,
}

impl<M> Default for Update<M> {
    fn default() -> Self {
        let (changed, failed, removed, diagnostics) = Default::default();
        Update { changed, failed, removed, diagnostics }
    }
}

/// Compiles a project in the background, and again whenever a file that it read is saved. It writes
/// nothing, and ends when dropped. As an iterator it waits for each update.
///
/// ```
/// use shaderc_watch::{Project, Watcher};
///
/// let mut watcher = Watcher::start(Project::open("examples/hot-reload/shaders")?)?;
/// let mut modules = watcher.next().unwrap().changed;
/// assert!(modules.contains_key("scene.frag"));
///
/// // Once a frame:
/// while let Some(update) = watcher.poll() {
///     update.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
///     modules.extend(update.changed);
/// }
/// # Ok::<(), shaderc_watch::Failure>(())
/// ```
pub struct Watcher {
    updates: mpsc::Receiver<Update>,
    stop: Stop,
}

impl Watcher {
    /// Returns at once. It fails only if no thread can be started.
    pub fn start(project: Project) -> Result<Watcher, Failure> {
        let (sender, updates) = mpsc::channel();
        let watcher = Watcher { updates, stop: Stop::default() };
        let (stop, pool) = (watcher.stop.clone(), build::pool(None)?);
        // A panic in a job that is given to the pool itself would abort the caller's process.
        let watch = move || pool.install(|| follow(&project, &sender, &stop));
        std::thread::Builder::new().spawn(watch).map_err(|error| {
            Problem::new("no_threads", format!("cannot start a thread: {error}"))
        })?;
        Ok(watcher)
    }

    /// The next update, if one is ready.
    pub fn poll(&self) -> Option<Update> {
        self.updates.try_recv().ok()
    }

    /// The next update, if one is ready within `timeout`.
    pub fn wait(&self, timeout: Duration) -> Option<Update> {
        self.updates.recv_timeout(timeout).ok()
    }
}

impl Iterator for Watcher {
    type Item = Update;

    fn next(&mut self) -> Option<Update> {
        self.updates.recv().ok()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.stop.stop();
    }
}

/// Is given the updates of a project.
pub trait Follower: Sync {
    /// As much of a module as it wants.
    type Module: Send;

    fn keep(module: &Arc<[u32]>) -> Self::Module;
    fn deliver(&self, update: Update<Self::Module>);
    /// Called by each worker between units.
    fn pause(&self) {}
}

impl Follower for mpsc::Sender<Update> {
    type Module = Arc<[u32]>;

    fn keep(module: &Arc<[u32]>) -> Arc<[u32]> {
        module.clone()
    }

    fn deliver(&self, update: Update) {
        // Without a receiver the watcher has been told to stop.
        let _ = self.send(update);
    }
}

/// Watches until `stop`, with the workers of the calling thread's pool.
pub fn follow(project: &Project, follower: &impl Follower, stop: &Stop) {
    let builder = Builder::new(Config::new(false, MEMORY), Trace::new(false).into());
    let listener = Gatherer { follower, state: Mutex::new(Default::default()) };
    watch::run(&project.0, builder, &listener, None, stop);
}

/// Gathers what the watch loop says, up to the end of each round.
struct Gatherer<'a, F: Follower> {
    follower: &'a F,
    state: Mutex<(Update<F::Module>, Digests)>,
}

/// What the follower has for each key, or will have with the next update; none after errors.
type Digests = FxHashMap<String, Option<u128>>;

impl<F: Follower> Listener for Gatherer<'_, F> {
    fn problem(&self, problem: &Problem) {
        let diagnostic = (*problem.0).clone();
        // No round follows a plan that cannot be made.
        if problem.is_error() {
            self.follower.deliver(Update { diagnostics: vec![diagnostic], ..Update::default() });
        } else {
            self.state.lock().0.diagnostics.push(diagnostic);
        }
    }

    fn findings(&self, plan: &Plan, findings: &[Finding]) {
        let diagnostics = findings.iter().map(|finding| diagnostic_of(finding, plan));
        self.state.lock().0.diagnostics.extend(diagnostics);
    }

    fn built(&self, unit: &Unit, compiled: &Compiled) {
        let (key, module) = (unit.key(), compiled.module.as_ref());
        let now = module.map(|words| digest(bytemuck::cast_slice(words)));
        let (update, digests) = &mut *self.state.lock();
        let before = digests.insert(key.clone(), now);
        // A round that a save interrupts builds some units twice.
        match module {
            Some(_) if before == Some(now) => {}
            Some(module) => {
                update.failed.remove(&key);
                update.changed.insert(key, F::keep(module));
            }
            None => {
                update.changed.remove(&key);
                update.failed.insert(key);
            }
        }
    }

    fn summary(&self, builder: &Builder, _: Work, _: Occasion, _: Duration) {
        let mut state = self.state.lock();
        let (mut update, digests) = (std::mem::take(&mut state.0), &mut state.1);
        // Every unit has been built, so only a removal leaves more keys than units.
        if digests.len() > builder.plan.units.len() {
            let keys: FxHashSet<_> = builder.plan.units.iter().map(Unit::key).collect();
            update.removed.extend(digests.extract_if(|key, _| !keys.contains(key)).map(|it| it.0));
            update.changed.retain(|key, _| keys.contains(key));
            update.failed.retain(|key| keys.contains(key));
        }
        drop(state);
        self.follower.deliver(update);
    }

    fn pause(&self) {
        self.follower.pause();
    }
}
