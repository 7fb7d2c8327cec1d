//! Keeps packs and embedding sources up to date.
//!
//! A bundle's modules are always in a pack, its *store*: the bundle itself, or for C and Rust a
//! file beside the build state. A new version takes changed modules from the spool and the others
//! from the old store, so units need no files of their own.

use super::state::{BundleRecord, Journal};
use super::{Cause, State, Status};
use crate::output::depfile::Rule;
use crate::output::{Written, file};
use crate::pack::embed::Container;
use crate::pack::file::{Contents, Module, PackFile, Spool};
use crate::plan::{Bundle, Plan, spare, stable_hash};
use crate::problem::{Problem, Result};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::io;
use std::path::Path;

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

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_none()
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
                && !record.has_failed()
            {
                record.outdate(Cause::Output(bundle.path.clone()));
            }
        }
    }
}

/// A hash of all that a bundle's files depend on, and its depfile.
fn contents(plan: &Plan, state: &State, bundle: &Bundle) -> (u64, Option<String>) {
    let rule = || {
        Rule::absolute(&bundle.path)
            .text_for(BTreeSet::from_iter(sources(bundle, state)).into_iter())
    };
    let rule = bundle.has_depfile.then(rule);
    let member = |&member: &usize| (plan.units[member].id, state.records[member].module);
    let members: Vec<_> = bundle.members.iter().map(member).collect();
    (stable_hash((bundle.container, members, &rule)), rule)
}

/// The files that a bundle's members read, some more than once.
fn sources<'a>(bundle: &Bundle, state: &'a State) -> impl Iterator<Item = &'a Path> + use<'a> {
    let lists: FxHashSet<_> =
        bundle.members.iter().filter_map(|&member| state.records[member].inputs).collect();
    lists.into_iter().flat_map(|list| state.inputs.files(list))
}

pub fn are_current(plan: &Plan, state: &State) -> bool {
    let mut pairs = plan.bundles.iter().zip(&state.bundles);
    pairs.all(|(bundle, saved)| saved.contents == Some(contents(plan, state, bundle).0))
}

/// Writes the bundles whose contents changed, and gives for each whether that went well.
pub fn write(
    plan: &Plan,
    state: &mut State,
    waiting: Waiting,
    journal: &Journal,
) -> Vec<Result<()>> {
    let spool = waiting.0.into_inner();
    let mut saved = std::mem::take(&mut state.bundles);
    let write = |(bundle, saved): (&Bundle, &mut BundleRecord)| {
        let (contents, rule) = contents(plan, state, bundle);
        if saved.contents == Some(contents) {
            return None;
        }
        saved.contents = None;
        let writer = Writer { plan, state, spool: spool.as_ref(), bundle, journal };
        let written = spare(&bundle.path, sources(bundle, state)).and_then(|()| {
            writer.write(rule, saved).map_err(|error| Problem::cannot_write(&bundle.path, error))
        });
        Some(written.map(|()| saved.contents = Some(contents)))
    };
    let outcomes: Vec<_> = plan.bundles.par_iter().zip(&mut saved).filter_map(write).collect();
    state.bundles = saved;
    state.is_unsaved |= !outcomes.is_empty();
    outcomes
}

struct Writer<'a> {
    plan: &'a Plan,
    state: &'a State,
    spool: Option<&'a Spool>,
    bundle: &'a Bundle,
    journal: &'a Journal<'a>,
}

impl Writer<'_> {
    fn write(&self, rule: Option<String>, saved: &mut BundleRecord) -> io::Result<()> {
        let Bundle { container, path, members, .. } = self.bundle;
        let store = self.plan.store_of(self.bundle);
        let old = PackFile::open(&store).ok();
        let modules = members.iter().filter_map(|&it| self.module(it, old.as_ref()).transpose());
        let contents =
            Contents::new(modules.collect::<io::Result<_>>()?).map_err(io::Error::other)?;
        let mut stream = |path, fill: &dyn Fn(&mut dyn io::Write) -> io::Result<()>| {
            let written =
                Written::stream_announced(path, fill, |file| self.journal.announce([file]));
            written.map(|file| file.note_in(&mut saved.written))
        };
        if *container != Container::Pack {
            stream(path.clone(), &|out| container.write(&contents, path, out))?;
        }
        stream(store, &|out| contents.write_pack(out))?;

        let depfile = self.bundle.depfile();
        match rule {
            Some(rule) => stream(depfile, &|out| out.write_all(rule.as_bytes())),
            None => {
                let mut former = saved.written.extract_if(.., |file| file.path == depfile);
                former.try_for_each(|mut file| file.remove().map(drop))
            }
        }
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
