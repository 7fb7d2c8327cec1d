//! The build state: for each unit, what it was made from and what it wrote.
//!
//! Invariant: all that it says is held against the disk before it is believed. A state that is
//! lost, damaged, late or from a build that ran at the same time costs work, never a wrong result.

mod inputs;
mod store;

pub use inputs::{Inputs, List};
pub use store::{Journal, Store, decode_journal};

use crate::disk::stored_path;
use crate::output::{Written, file};
use crate::plan::{Plan, Unit, stable_hash};
use crate::problem::Problem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use std::{fs, mem};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Stale,
    Current,
    Failed,
    /// It compiled, and its files could not be written.
    Unwritten,
}

/// Why a unit is stale, or was when it was last built.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cause {
    #[default]
    New,
    Options,
    Compiler,
    StateIgnored,
    Failure,
    Edited(#[serde(with = "stored_path")] Arc<Path>),
    Appeared(#[serde(with = "stored_path")] Arc<Path>),
    Vanished(#[serde(with = "stored_path")] Arc<Path>),
    /// Where no file could be read before either.
    Unreadable(#[serde(with = "stored_path")] Arc<Path>),
    Output(#[serde(with = "stored_path")] Arc<Path>),
}

impl Cause {
    /// The file that changed.
    pub fn path(&self) -> Option<&Arc<Path>> {
        use Cause::{Appeared, Edited, Output, Unreadable, Vanished};
        match self {
            Edited(path) | Appeared(path) | Vanished(path) | Unreadable(path) | Output(path) => {
                Some(path)
            }
            _ => None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    id: u64,
    recipe: u64,
    pub status: Status,
    pub cause: Cause,
    pub inputs: Option<List>,
    /// The digest of the last good module.
    pub module: Option<u128>,
    pub written: Vec<Written>,
    /// The generation of the database that has compiled the unit.
    #[serde(skip)]
    pub seen_by: u32,
}

impl Record {
    pub fn has_failed(&self) -> bool {
        matches!(self.status, Status::Failed | Status::Unwritten)
    }

    /// The first cause is kept.
    pub fn outdate(&mut self, cause: Cause) {
        if self.status != Status::Stale {
            (self.status, self.cause) = (Status::Stale, cause);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct BundleRecord {
    #[serde(with = "stored_path")]
    pub path: Arc<Path>,
    /// A hash of what it holds; none if its files are not all there.
    pub contents: Option<u64>,
    pub written: Vec<Written>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    compiler: u64,
    pub inputs: Inputs,
    pub records: Vec<Record>,
    /// In the order of the plan's bundles.
    pub bundles: Vec<BundleRecord>,
    /// Files that we wrote and nothing makes any more.
    orphans: Vec<Written>,
    /// Files that another process wrote or meant to. The next one to start takes them over; a
    /// watcher that did would undo every other build.
    strays: Vec<Written>,
    #[serde(skip)]
    pub is_unsaved: bool,
    /// The file system's time when the state was saved.
    #[serde(skip)]
    pub saved_at: u64,
}

/// Differs between any two builds of this program, released or not.
fn this_compiler() -> u64 {
    let program = std::env::current_exe().and_then(fs::metadata).ok();
    stable_hash((
        env!("CARGO_PKG_VERSION"),
        program.map(|found| (found.len(), found.modified().ok())),
    ))
}

impl State {
    pub fn decode(bytes: &[u8]) -> Option<State> {
        let state: State = postcard::from_bytes(bytes).ok()?;
        let lists = state.records.iter().filter_map(|record| record.inputs);
        state.inputs.is_sound(lists).then_some(state)
    }

    /// Makes the state that another process left our own.
    pub fn inherit(mut self, is_trusted: bool) -> State {
        let compiler = this_compiler();
        let is_same_compiler = mem::replace(&mut self.compiler, compiler) == compiler;
        for record in &mut self.records {
            if !is_trusted {
                record.outdate(Cause::StateIgnored);
            } else if !is_same_compiler {
                record.outdate(Cause::Compiler);
            } else if record.has_failed() {
                // Its errors are said again.
                record.outdate(Cause::Failure);
            }
        }
        if !(is_trusted && is_same_compiler) {
            self.bundles.iter_mut().for_each(|bundle| bundle.contents = None);
        }
        self.is_unsaved |= !self.strays.is_empty();
        let real =
            self.strays.par_drain(..).filter_map(|mut file| file.is_intact(0).then_some(file));
        self.orphans.par_extend(real);
        self
    }

    /// Takes note of what a build wrote that ran between two of our passes.
    pub fn absorb(&mut self, other: State) {
        self.check_outputs();
        let known: FxHashSet<_> = self.files().map(|file| file.path.as_os_str()).collect();
        let is_ours = |file: &&Written| known.contains(file.path.as_os_str());
        let news = other.files().chain(&other.strays).filter(|file| !is_ours(file));
        self.strays = FxHashSet::from_iter(news.chain(&self.strays)).into_iter().cloned().collect();
        self.strays.retain_mut(|file| file.is_intact(u64::MAX));
        self.is_unsaved = true;
    }

    fn files(&self) -> impl Iterator<Item = &Written> {
        let units = self.records.iter().flat_map(|record| &record.written);
        units.chain(self.bundles.iter().flat_map(|bundle| &bundle.written)).chain(&self.orphans)
    }

    /// Forgets the versions of inputs that no unit was made from.
    pub fn compact(&mut self) {
        self.inputs.retain(self.records.iter_mut().filter_map(|record| record.inputs.as_mut()));
    }

    /// Lines the records up with `plan`. Files pass to whatever now has their path, or are orphans.
    pub fn adopt(&mut self, plan: &Plan) {
        let is_same =
            |(record, unit): (&Record, &Unit)| (record.id, record.recipe) == (unit.id, unit.recipe);
        let is_same_plan = self.records.len() == plan.units.len()
            && self.records.iter().zip(&plan.units).all(is_same)
            && self
                .bundles
                .iter()
                .map(|bundle| &bundle.path)
                .eq(plan.bundles.iter().map(|bundle| &bundle.path));
        if !is_same_plan {
            self.is_unsaved = true;
            self.adopt_units(plan);
            self.adopt_bundles(plan);
        }
        if !self.orphans.is_empty() {
            self.hand_over_orphans(plan);
        }
    }

    fn adopt_units(&mut self, plan: &Plan) {
        let mut old: FxHashMap<_, _> =
            self.records.drain(..).map(|record| (record.id, record)).collect();
        let mut loose = Vec::new();
        for unit in &plan.units {
            let mut record = old.remove(&unit.id).unwrap_or_default();
            // A unit of another shard is in none of our packs, and may come back.
            if record.recipe != unit.recipe || !unit.is_selected {
                record.outdate(Cause::Options);
                record.module = None;
                loose.append(&mut record.written);
            }
            self.records.push(Record { id: unit.id, recipe: unit.recipe, ..record });
        }
        loose.extend(old.into_values().flat_map(|record| record.written));
        self.orphans.splice(..0, loose);
    }

    /// Of two orphans with one path, the later is the newer.
    fn hand_over_orphans(&mut self, plan: &Plan) {
        let by_path = |file: Written| (file.path.as_os_str().to_owned(), file);
        let mut loose: FxHashMap<_, _> = self.orphans.drain(..).map(by_path).collect();
        for (unit, record) in plan.units.iter().zip(&mut self.records) {
            for file in unit.files().filter_map(|path| loose.remove(path.as_os_str())) {
                if !file.is_among(&record.written) {
                    record.outdate(Cause::Output(file.path.clone()));
                }
                file.note_in(&mut record.written);
            }
        }
        for (bundle, record) in plan.bundles.iter().zip(&mut self.bundles) {
            for file in plan.files_of(bundle).filter_map(|path| loose.remove(path.as_os_str())) {
                record.contents.take_if(|_| !file.is_among(&record.written));
                file.note_in(&mut record.written);
            }
        }
        self.orphans = loose.into_values().collect();
    }

    fn adopt_bundles(&mut self, plan: &Plan) {
        let mut old: FxHashMap<_, _> =
            self.bundles.drain(..).map(|bundle| (bundle.path.clone(), bundle)).collect();
        for bundle in &plan.bundles {
            let new =
                || BundleRecord { path: bundle.path.clone(), contents: None, written: Vec::new() };
            self.bundles.push(old.remove(&bundle.path).unwrap_or_else(new));
        }
        self.orphans.splice(..0, old.into_values().flat_map(|bundle| bundle.written));
    }

    pub fn check_inputs(&mut self, paths: &[Arc<Path>]) {
        if paths.is_empty() {
            return;
        }
        let outdated = self.inputs.outdated(paths);
        for record in &mut self.records {
            match record.inputs.and_then(|list| outdated.get(&list)) {
                // That is why it failed.
                Some(Cause::Unreadable(_)) if record.status == Status::Failed => {}
                Some(cause) => record.outdate(cause.clone()),
                None => {}
            }
        }
    }

    pub fn retry_unwritten(&mut self) {
        let unwritten = self.records.iter_mut().filter(|record| record.status == Status::Unwritten);
        unwritten.for_each(|record| record.outdate(Cause::Failure));
    }

    /// Marks the units whose files were deleted or changed.
    pub fn check_outputs(&mut self) {
        let saved_at = self.saved_at;
        let check = |record: &mut Record| {
            let stamps = |record: &Record| {
                record.written.iter().fold(0, |sum, file| sum ^ file.stamp.changed)
            };
            let before = stamps(record);
            if let Some(path) = Written::first_lost(&mut record.written, saved_at) {
                record.outdate(Cause::Output(path));
            }
            // Saving a new stamp spares the next build from reading the file.
            stamps(record) != before
        };
        let records = self.records.par_iter_mut().with_min_len(64);
        self.is_unsaved |= records
            .filter(|record| record.status == Status::Current)
            .map(check)
            .reduce(|| false, |a, b| a | b);
    }

    pub fn has_orphans(&self) -> bool {
        !self.orphans.is_empty()
    }

    /// Gives how many files went. Folders that this leaves empty go too, if they are inside `out`.
    /// A file that cannot be removed stays an orphan, and its problem is given.
    pub fn remove_orphans(&mut self, out: Option<&Path>) -> (usize, Option<Problem>) {
        self.is_unsaved |= self.has_orphans();
        let outcomes: Vec<_> =
            self.orphans.par_drain(..).map(|mut file| (file.remove(), file)).collect();
        let (mut folders, mut problem) = (Vec::new(), None);
        for (outcome, file) in outcomes {
            let folder = file::folder_of(&file.path);
            match outcome {
                Ok(is_removed) => folders.extend(is_removed.then(|| folder.to_owned())),
                Err(error) => {
                    problem.get_or_insert_with(|| Problem::cannot_write(folder, error));
                    self.orphans.push(file);
                }
            }
        }
        let count = folders.len();
        folders.sort_unstable();
        folders.dedup();
        let is_inside =
            |folder: &&Path| out.is_some_and(|out| folder.starts_with(out) && *folder != out);
        for folder in folders {
            let _ = folder.ancestors().take_while(is_inside).try_for_each(fs::remove_dir);
        }
        (count, problem)
    }
}
