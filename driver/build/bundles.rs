//! Keeps packs and embedding sources up to date.
//!
//! A bundle's modules are always in a pack, its *store*: the bundle itself, or for C and Rust a
//! file beside the build state. A new version takes changed modules from the spool and the others
//! from the old store, so units need no files of their own.

use super::state::BundleRecord;
use super::{Cause, State, Status};
use crate::output::depfile::Rule;
use crate::output::{Written, file};
use crate::pack::embed::Container;
use crate::pack::file::{Contents, Module, PackFile, Spool};
use crate::plan::{Bundle, Plan, stable_hash};
use crate::problem::{Problem, Result};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// The modules that changed since the bundles were last written.
#[derive(Default)]
pub struct Waiting(Mutex<Option<Spool>>);

impl Waiting {
    pub fn add(&self, plan: &Plan, digest: u128, module: &[u8]) -> Result<()> {
        let folder = file::folder_of(&plan.state_file);
        let add = || match &mut *self.0.lock() {
            Some(spool) => spool.add(digest, module),
            none => none.insert(Spool::new(folder)?).add(digest, module),
        };
        add().map_err(|error| Problem::cannot_write(folder, error))
    }

    fn has(&self, digest: u128) -> bool {
        self.0.lock().as_ref().is_some_and(|spool| spool.find(digest).is_some())
    }
}

/// Marks the members of bundles whose files are lost, since their modules are lost too.
pub fn check(plan: &Plan, state: &mut State, waiting: &Waiting) {
    for (bundle, saved) in plan.bundles.iter().zip(&mut state.bundles) {
        if saved.contents.is_some()
            && Written::first_lost(&mut saved.written, state.saved_at).is_none()
        {
            continue;
        }
        saved.contents = None;
        for &member in &bundle.members {
            let record = &mut state.records[member];
            if record.module.take_if(|digest| !waiting.has(*digest)).is_some()
                && record.status != Status::Failed
            {
                record.outdate(Cause::Output(bundle.path.clone()));
            }
        }
    }
}

/// Writes the bundles whose contents changed.
pub fn write(plan: &Plan, state: &mut State, waiting: Waiting) -> Vec<Problem> {
    let spool = waiting.0.into_inner();
    let mut saved = std::mem::take(&mut state.bundles);
    let mut problems = Vec::new();
    for (bundle, saved) in plan.bundles.iter().zip(&mut saved) {
        let rule = bundle.has_depfile.then(|| rule(bundle, state));
        let members = bundle
            .members
            .iter()
            .map(|&member| (plan.units[member].id, state.records[member].module));
        let contents = stable_hash((bundle.container, members.collect::<Vec<_>>(), &rule));
        if saved.contents == Some(contents) {
            continue;
        }
        saved.contents = None;
        state.is_unsaved = true;
        match (Writer { plan, state, spool: spool.as_ref(), bundle }).write(rule, saved) {
            Ok(()) => saved.contents = Some(contents),
            Err(error) => problems.push(Problem::cannot_write(&bundle.path, error)),
        }
    }
    state.bundles = saved;
    problems
}

/// The bundle's depfile.
fn rule(bundle: &Bundle, state: &State) -> String {
    let lists: FxHashSet<_> =
        bundle.members.iter().filter_map(|&member| state.records[member].inputs).collect();
    let files: BTreeSet<_> = lists.into_iter().flat_map(|list| state.inputs.files(list)).collect();
    Rule::absolute(&bundle.path).text_for(files.into_iter())
}

struct Writer<'a> {
    plan: &'a Plan,
    state: &'a State,
    spool: Option<&'a Spool>,
    bundle: &'a Bundle,
}

impl Writer<'_> {
    fn write(&self, rule: Option<String>, saved: &mut BundleRecord) -> io::Result<()> {
        let Bundle { container, path, .. } = self.bundle;
        let store: Arc<Path> = match container {
            Container::Pack => path.clone(),
            _ => self
                .plan
                .state_file
                .with_extension(format!("{:016x}.pack", stable_hash(path)))
                .into(),
        };
        let old = PackFile::open(&store).ok();
        let modules = self
            .bundle
            .members
            .iter()
            .filter_map(|&member| self.module(member, old.as_ref()).transpose());
        let contents =
            Contents::new(modules.collect::<io::Result<_>>()?).map_err(io::Error::other)?;
        if *container != Container::Pack {
            Written::stream(path.clone(), |out| container.write(&contents, path, out))?
                .note_in(&mut saved.written);
        }
        Written::stream(store, |out| contents.write_pack(out))?.note_in(&mut saved.written);

        let depfile = path.with_added_extension("d");
        match rule {
            Some(rule) => Written::update(depfile.into(), rule.as_bytes(), None)?
                .0
                .note_in(&mut saved.written),
            None => saved
                .written
                .extract_if(.., |file| *file.path == depfile)
                .for_each(|file| _ = file.remove()),
        }
        Ok(())
    }

    /// A member's key and module. One with errors keeps its last good module, if it has one.
    fn module<'m>(
        &'m self,
        member: usize,
        old: Option<&'m PackFile>,
    ) -> io::Result<Option<(String, Module<'m>)>> {
        let (key, record) = (self.plan.units[member].key(), &self.state.records[member]);
        let spooled = record.module.and_then(|digest| self.spool?.find(digest));
        let module = spooled.or_else(|| old?.find(&key));
        let module = match record.status {
            Status::Current => {
                let lost = || io::Error::other("it was changed during the build");
                Some(
                    module
                        .filter(|module| Some(module.digest()) == record.module)
                        .ok_or_else(lost)?,
                )
            }
            _ => module.filter(|module| module.read().is_ok()),
        };
        Ok(module.map(|module| (key, module)))
    }
}
