//! Builds one unit: compiles it, writes its files, and records what happened.

use super::bundles::Waiting;
use super::findings::{Finding, Findings};
use super::inputs::{Inputs, List};
use super::reflection;
use super::sessions::Handle;
use super::{Config, Record, Status, Trace, Work};
use crate::compiler::session::{Compiled, Dependency};
use crate::output::{Written, file};
use crate::pack::file::digest;
use crate::plan::{Plan, Unit};
use crate::problem::{Problem, Result};
use parking_lot::Mutex;
use std::path::Path;
use std::sync::Arc;

/// What the workers of a pass share.
pub struct Workshop<'a> {
    plan: &'a Plan,
    inputs: Mutex<&'a mut Inputs>,
    waiting: &'a Waiting,
    trace: &'a Trace,
    config: Config,
    findings: Findings,
    work: Mutex<Work>,
}

impl<'a> Workshop<'a> {
    pub fn new(
        plan: &'a Plan,
        inputs: &'a mut Inputs,
        waiting: &'a Waiting,
        trace: &'a Trace,
        config: Config,
    ) -> Self {
        let (findings, work) = Default::default();
        Workshop { plan, inputs: Mutex::new(inputs), waiting, trace, config, findings, work }
    }

    pub fn worker(&self, handle: Handle) -> Worker<'_, 'a> {
        Worker { shop: self, handle, last_inputs: None, work: Work::default() }
    }

    pub fn finish(self) -> (Work, Vec<Finding>) {
        (self.work.into_inner(), self.findings.sorted())
    }
}

pub struct Worker<'s, 'a> {
    shop: &'s Workshop<'a>,
    handle: Handle,
    /// The next unit mostly reads the same files, and then takes no lock.
    last_inputs: Option<(Vec<Dependency>, List)>,
    work: Work,
}

impl Worker<'_, '_> {
    pub fn build(&mut self, index: usize, record: &mut Record) {
        let shop = self.shop;
        let unit = &shop.plan.units[index];
        let _span = shop.trace.span(|| unit.key());
        let Ok(mut compiled) = self.handle.session.compile(&unit.request()) else { return };
        record.status = match compiled
            .module
            .as_ref()
            .map(|words| self.deliver(unit, words, &compiled, record))
        {
            Some(Ok(())) => Status::Current,
            Some(Err(problem)) => {
                compiled.diagnostics.push(*problem.0);
                Status::Failed
            }
            None => Status::Failed,
        };
        self.work.compiled += 1;
        self.work.items += compiled.items;
        self.work.files +=
            compiled.dependencies.iter().filter(|file| file.fingerprint.is_some()).count();
        record.inputs = Some(self.note_inputs(compiled.dependencies));
        record.seen_by = self.handle.generation;
        for diagnostic in compiled.diagnostics {
            shop.findings.add(index, unit, diagnostic);
        }
    }

    pub fn finish(self) {
        *self.shop.work.lock() += self.work;
    }

    fn note_inputs(&mut self, dependencies: Vec<Dependency>) -> List {
        let is_same = |(a, b): (&Dependency, &Dependency)| {
            a.fingerprint == b.fingerprint && a.resolved.as_os_str() == b.resolved.as_os_str()
        };
        if let Some((last, list)) = &self.last_inputs
            && last.len() == dependencies.len()
            && last.iter().zip(&dependencies).all(is_same)
        {
            return *list;
        }
        let list = self.shop.inputs.lock().add(&dependencies);
        self.last_inputs = Some((dependencies, list));
        list
    }

    fn deliver(
        &mut self,
        unit: &Unit,
        words: &[u32],
        compiled: &Compiled,
        record: &mut Record,
    ) -> Result<()> {
        let bytes = bytemuck::cast_slice(words);
        let digest = digest(bytes);
        let mut is_changed = record.module != Some(digest);
        if self.shop.config.writes {
            let _span = self.shop.trace.span(|| "write".into());
            let products = &unit.shader.products;
            if is_changed && !products.bundles.is_empty() {
                self.shop.waiting.add(self.shop.plan, digest, bytes)?;
            }
            // The module goes last, so that whoever waits for it finds the rest in place.
            if let Some(depfile) = unit.depfile() {
                write(
                    record,
                    depfile.path.as_path().into(),
                    depfile.rule.text(&compiled.dependencies).as_bytes(),
                )?;
            }
            if let Some(path) = unit.reflection_file() {
                let json = reflection::json(&self.handle.session, unit);
                write(
                    record,
                    path.as_path().into(),
                    &json.map_err(|error| Problem::cannot_write(&path, error))?,
                )?;
            }
            if let Some(format) = &products.module {
                is_changed = write(record, unit.path.clone(), &format.encode(words))?;
            }
        }
        record.module = Some(digest);
        self.work.rebuilt += usize::from(is_changed);
        Ok(())
    }
}

/// Gives whether the file changed.
fn write(record: &mut Record, path: Arc<Path>, bytes: &[u8]) -> Result<bool> {
    let before = record.written.iter().find(|file| file.path.as_os_str() == path.as_os_str());
    // Naming the folder lets a full disk be said once.
    let (written, is_changed) = Written::update(path.clone(), bytes, before)
        .map_err(|error| Problem::cannot_write(file::folder_of(&path), error))?;
    written.note_in(&mut record.written);
    Ok(is_changed)
}
