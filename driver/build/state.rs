//! The build state: for each unit, what it was made from and what it wrote.
//!
//! Invariant: all that it says is held against the disk before it is believed. A state that is
//! lost, damaged, late or from a build that ran at the same time costs work, never a wrong result.

use super::inputs::{Inputs, List};
use crate::output::{Stamp, Written, file};
use crate::plan::{Plan, Unit, stable_hash};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io, mem};
use xxhash_rust::xxh3::xxh3_64;

/// The last byte is the format's version. A hash of the rest of the file follows.
const HEADER: &[u8; 8] = b"SHDRSTA\x01";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Stale,
    Current,
    Failed,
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
    Edited(Arc<Path>),
    Appeared(Arc<Path>),
    Vanished(Arc<Path>),
    Output(Arc<Path>),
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
    /// The first cause is kept.
    pub fn outdate(&mut self, cause: Cause) {
        if self.status != Status::Stale {
            (self.status, self.cause) = (Status::Stale, cause);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct BundleRecord {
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
    /// The saved state, or an empty one.
    pub fn load(path: &Path, is_trusted: bool) -> State {
        let mut state = State::read(path).unwrap_or_default();
        let compiler = this_compiler();
        let is_same_compiler = mem::replace(&mut state.compiler, compiler) == compiler;
        for record in &mut state.records {
            match record.status {
                _ if !is_trusted => record.outdate(Cause::StateIgnored),
                _ if !is_same_compiler => record.outdate(Cause::Compiler),
                // Its errors are said again.
                Status::Failed => record.outdate(Cause::Failure),
                _ => {}
            }
        }
        if !(is_trusted && is_same_compiler) {
            state.bundles.iter_mut().for_each(|bundle| bundle.contents = None);
        }
        state
    }

    fn read(path: &Path) -> Option<State> {
        let saved_at = Stamp::of(&fs::metadata(path).ok()?).changed;
        let bytes = fs::read(path).ok()?;
        let (hash, body) = bytes.strip_prefix(HEADER)?.split_first_chunk()?;
        let body = (u64::from_le_bytes(*hash) == xxh3_64(body)).then_some(body)?;
        let state = State { saved_at, ..postcard::from_bytes(body).ok()? };
        state
            .inputs
            .is_sound(state.records.iter().filter_map(|record| record.inputs))
            .then_some(state)
    }

    pub fn save(&mut self, path: &Path) -> io::Result<()> {
        self.is_unsaved = false;
        self.inputs.retain(self.records.iter_mut().filter_map(|record| record.inputs.as_mut()));
        let start = [&HEADER[..], &[0; 8]].concat();
        let mut bytes = postcard::to_extend(self, start).map_err(io::Error::other)?;
        let hash = xxh3_64(&bytes[16..]);
        bytes[8..16].copy_from_slice(&hash.to_le_bytes());
        let folder = file::folder_of(path);
        let ignore_file = folder.join(".gitignore");
        if !ignore_file.exists() {
            fs::create_dir_all(folder)?;
            fs::write(ignore_file, "*\n")?;
        }
        self.saved_at = Stamp::of(&file::replace(path, &bytes)?.metadata()?).changed;
        Ok(())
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
    }

    fn adopt_units(&mut self, plan: &Plan) {
        let mut old: FxHashMap<_, _> =
            self.records.drain(..).map(|record| (record.id, record)).collect();
        let mut loose = mem::take(&mut self.orphans);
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
        let mut loose: FxHashMap<_, _> =
            loose.into_iter().map(|file| (file.path.clone(), file)).collect();
        for (unit, record) in plan.units.iter().zip(&mut self.records) {
            if record.written.is_empty() && !loose.is_empty() {
                record.written.extend(unit.files().filter_map(|path| loose.remove(&*path)));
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
        self.orphans.extend(old.into_values().flat_map(|bundle| bundle.written));
    }

    pub fn check_inputs(&mut self, paths: &[Arc<Path>]) {
        let outdated = self.inputs.outdated(paths);
        for record in &mut self.records {
            if let Some(cause) = record.inputs.and_then(|list| outdated.get(&list)) {
                record.outdate(cause.clone());
            }
        }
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

    /// Gives how many files went. Folders that this leaves empty go too, if they are inside `out`.
    pub fn remove_orphans(&mut self, out: Option<&Path>) -> usize {
        self.is_unsaved |= !self.orphans.is_empty();
        let removed = self.orphans.par_drain(..).filter(Written::remove);
        let mut folders: Vec<_> =
            removed.map(|file| file::folder_of(&file.path).to_owned()).collect();
        let count = folders.len();
        folders.sort_unstable();
        folders.dedup();
        let is_inside =
            |folder: &&Path| out.is_some_and(|out| folder.starts_with(out) && *folder != out);
        for folder in folders {
            let _ = folder.ancestors().take_while(is_inside).try_for_each(fs::remove_dir);
        }
        count
    }
}
