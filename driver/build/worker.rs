//! Builds a batch of units: compiles them, writes their files, and records what happened.

use super::bundles::Waiting;
use super::findings::{Finding, Findings};
use super::reflection;
use super::sessions::Handle;
use super::state::{Inputs, Journal, List};
use super::{Cause, Config, Observer, Record, Status, Trace, Work};
use crate::compiler::session::{Cancelled, Compiled, Dependency};
use crate::output::{Writer, Written, file};
use crate::pack::file::digest;
use crate::plan::{Plan, Unit, spare};
use crate::problem::{Problem, Result};
use parking_lot::Mutex;
use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

/// What the workers of a pass share.
pub struct Workshop<'a> {
    pub plan: &'a Plan,
    pub config: Config,
    pub observer: &'a dyn Observer,
    pub trace: &'a Trace,
    pub inputs: Mutex<&'a mut Inputs>,
    pub waiting: &'a Waiting,
    pub journal: Journal<'a>,
    pub writer: Writer,
    pub findings: Findings,
    pub work: Mutex<Work>,
}

/// A unit's index in the plan, and its record.
pub type Task<'a> = (usize, &'a mut Record);

enum Outcome<'a> {
    HasErrors,
    Refused(Problem),
    Ready(Delivery<'a>),
}

/// What a unit that compiled is to write.
struct Delivery<'a> {
    module: &'a [u8],
    digest: u128,
    /// The module is last, so that whoever waits for it finds the rest in place.
    files: Vec<(Written, Cow<'a, [u8]>)>,
}

impl<'a> Delivery<'a> {
    fn add(&mut self, path: Arc<Path>, bytes: Cow<'a, [u8]>) {
        // A plain module is not hashed twice.
        let hash = if std::ptr::eq(&*bytes, self.module) { self.digest } else { digest(&bytes) };
        self.files.push((Written::planned(path, bytes.len(), hash), bytes));
    }

    /// The plan cannot know the headers, so an output that would overwrite one is found only now.
    fn spare(&self, dependencies: &[Dependency]) -> Result<()> {
        let sources = dependencies.iter().filter(|file| file.fingerprint.is_some());
        let sources = sources.map(|file| &*file.resolved);
        self.files.iter().try_for_each(|(file, _)| spare(&file.path, sources.clone()))
    }
}

impl Workshop<'_> {
    pub fn finish(self) -> (Work, Vec<Finding>) {
        (self.work.into_inner(), self.findings.sorted())
    }

    /// All are compiled before any is written, so that one write to the journal announces them.
    pub fn build(&self, handle: &Handle, batch: &mut [Task]) {
        let units = || batch.iter().map(|(index, _)| &self.plan.units[*index]);
        let compile = |unit: &Unit| {
            let _span = self.trace.span(|| unit.key());
            handle.session.compile(&unit.request()).ok()
        };
        let results: Vec<_> =
            units().take_while(|_| !self.observer.interrupts()).map_while(compile).collect();
        let prepare = |(unit, compiled)| self.prepare(handle, unit, compiled).ok();
        let outcomes: Vec<_> = units().zip(&results).map_while(prepare).collect();

        let _span = self.trace.span(|| "write".into());
        self.announce(batch, &outcomes);
        let (mut work, mut last_inputs) = (Work::default(), None);
        for (((index, record), compiled), outcome) in batch.iter_mut().zip(&results).zip(outcomes) {
            let unit = &self.plan.units[*index];
            work +=
                Work { rebuilt: self.settle(*index, outcome, record).into(), ..Work::of(compiled) };
            record.inputs = Some(self.note_inputs(&compiled.dependencies, &mut last_inputs));
            record.seen_by = handle.generation;
            compiled.diagnostics.iter().for_each(|found| self.findings.add(*index, unit, found));
            self.observer.built(unit, compiled);
            self.observer.advance();
        }
        *self.work.lock() += work;
    }

    fn prepare<'c>(
        &self,
        handle: &Handle,
        unit: &Unit,
        compiled: &'c Compiled,
    ) -> std::result::Result<Outcome<'c>, Cancelled> {
        let Some(words) = &compiled.module else { return Ok(Outcome::HasErrors) };
        let module = bytemuck::cast_slice(words);
        let mut delivery = Delivery { module, digest: digest(module), files: Vec::new() };
        if !self.config.writes {
            return Ok(Outcome::Ready(delivery));
        }
        if let Some(depfile) = unit.depfile() {
            let rule = depfile.rule.text(&compiled.dependencies);
            delivery.add(depfile.path.as_path().into(), rule.into_bytes().into());
        }
        if let Some(path) = unit.reflection_file() {
            match reflection::json(&handle.session, unit)? {
                Ok(json) => delivery.add(path.into(), json.into()),
                Err(problem) => return Ok(Outcome::Refused(problem)),
            }
        }
        if let Some(format) = &unit.shader.products.module {
            delivery.add(unit.path.clone(), format.encode(words));
        }
        let spared = delivery.spare(&compiled.dependencies);
        Ok(spared.map_or_else(Outcome::Refused, |()| Outcome::Ready(delivery)))
    }

    fn announce(&self, batch: &[Task], outcomes: &[Outcome]) {
        let news = batch.iter().zip(outcomes).flat_map(|((_, record), outcome)| {
            let files =
                if let Outcome::Ready(delivery) = outcome { &delivery.files[..] } else { &[] };
            // A file that was changed is written again with the bytes that we know, by way of a draft.
            let is_sure = !matches!(record.cause, Cause::Output(_));
            let is_news = move |file: &&Written| !(is_sure && file.is_among(&record.written));
            files.iter().map(|file| &file.0).filter(is_news)
        });
        self.journal.announce(news);
    }

    /// Gives the unit its files and its status, and gives whether its module changed.
    fn settle(&self, index: usize, outcome: Outcome, record: &mut Record) -> bool {
        let unit = &self.plan.units[index];
        let delivered = match outcome {
            Outcome::HasErrors => Err((Status::Failed, None)),
            Outcome::Refused(problem) => Err((Status::Failed, Some(problem))),
            Outcome::Ready(delivery) => self
                .deliver(unit, delivery, record)
                .map_err(|problem| (Status::Unwritten, Some(problem))),
        };
        record.status = Status::Current;
        delivered.unwrap_or_else(|(status, problem)| {
            record.status = status;
            problem.inspect(|problem| self.findings.add(index, unit, &problem.0));
            false
        })
    }

    /// Gives whether the module changed.
    fn deliver(&self, unit: &Unit, delivery: Delivery, record: &mut Record) -> Result<bool> {
        let products = &unit.shader.products;
        let mut is_changed = record.module != Some(delivery.digest);
        if self.config.writes && is_changed && !products.bundles.is_empty() {
            self.waiting.add(self.plan, delivery.digest, delivery.module)?;
        }
        for (mut file, bytes) in delivery.files {
            let is_new = self.writer.write(&mut file, &bytes, &record.written);
            let is_new = is_new.map_err(|error| cannot_write(&file.path, error))?;
            if products.module.is_some() {
                is_changed = is_new;
            }
            file.note_in(&mut record.written);
        }
        record.module = Some(delivery.digest);
        Ok(is_changed)
    }

    /// The next unit mostly reads the same files as the `last`, and then takes no lock.
    fn note_inputs<'d>(
        &self,
        dependencies: &'d [Dependency],
        last: &mut Option<(&'d [Dependency], List)>,
    ) -> List {
        let is_same = |(a, b): (&Dependency, &Dependency)| {
            a.fingerprint == b.fingerprint && a.resolved.as_os_str() == b.resolved.as_os_str()
        };
        let known = last.filter(|(last, _)| {
            last.len() == dependencies.len() && last.iter().zip(dependencies).all(is_same)
        });
        last.insert(known.unwrap_or_else(|| (dependencies, self.inputs.lock().add(dependencies)))).1
    }
}

/// Naming the folder lets a full disk be said once.
fn cannot_write(path: &Path, error: std::io::Error) -> Problem {
    match error.kind() {
        ErrorKind::IsADirectory => Problem::cannot_write(path, error),
        ErrorKind::InvalidFilename => Problem::cannot_write(file::folder_of(path), error)
            .help("`{hash}` in the manifest's `output.name` gives short names"),
        _ => Problem::cannot_write(file::folder_of(path), error),
    }
}
