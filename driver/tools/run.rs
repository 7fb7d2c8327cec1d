//! Carries out one call of a tool, on the calling thread.

use super::messages::{self, Style};
use super::stages::Linkage;
use super::{Job, Product, Tool};
use crate::compiler::diagnostic::{Diagnostic, Severity};
use crate::compiler::listing;
use crate::compiler::session::{Dependency, FileSystem, Session, Source, fingerprint};
use crate::console;
use crate::disk::Disk;
use crate::output::{Format, file};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

/// The errors that glslang finds while linking, for which it has an exit code of its own.
const LINK_ERRORS: [&str; 7] = [
    "conflicting_declarations",
    "interface_mismatch",
    "no_body",
    "no_entry_point",
    "recursion",
    "second_block",
    "unlike_sources",
];

/// Acts as `tool` would on `args`.
pub fn run(tool: Tool, args: &[OsString]) -> ExitCode {
    ExitCode::from(try_run(tool, args).unwrap_or_else(|message| {
        console::err(&messages::complaint(tool, &message));
        1
    }))
}

/// Gives the exit code, unless the call itself is at fault.
fn try_run(tool: Tool, args: &[OsString]) -> Result<u8, String> {
    let words = args.iter().map(|arg| arg.to_str().ok_or_else(|| format!("{arg:?} is not UTF-8")));
    let mut call = tool.parse(Path::new(""), &words.collect::<Result<Vec<_>, _>>()?)?;
    if let Some(answer) = call.answer {
        console::out(&answer);
        return Ok(0);
    }
    let mut sources = call.jobs.iter_mut().flat_map(|job| &mut job.request.sources);
    sources.try_for_each(open)?;
    let session = ManuallyDrop::new(Session::new(Arc::new(Disk)));
    let mut run = Run { tool, style: call.messages, session, warnings: 0, errors: Vec::new() };
    call.warnings
        .iter()
        .for_each(|text| run.say(&format!("WARNING: {}\n", console::printable(text))));
    if run.link(call.linkage, &mut call.jobs) {
        run.jobs(&call.jobs)?;
    }
    run.say(&messages::tally(tool, run.warnings, run.errors.len()));
    Ok(run.exit_code())
}

struct Run {
    tool: Tool,
    style: Style,
    /// The process is about to end, which frees it faster.
    session: ManuallyDrop<Session>,
    warnings: usize,
    /// Their codes.
    errors: Vec<&'static str>,
}

/// A job's product, and what it was made from.
type Made = (Vec<u8>, Vec<Dependency>);

impl Run {
    /// Gives whether the stages fit together.
    fn link(&mut self, linkage: Linkage, jobs: &mut [Job]) -> bool {
        if linkage.is_wanted() {
            for (index, mismatch) in linkage.link(&self.session, jobs) {
                self.report(&jobs[index], &[mismatch]);
            }
        }
        self.errors.is_empty()
    }

    fn jobs(&mut self, jobs: &[Job]) -> Result<(), String> {
        let mut made = Vec::new();
        for job in jobs {
            match self.make(job)? {
                Some(product) => made.push((job, product)),
                None if self.errors.is_empty() => return Err("internal error: no output".into()),
                None => {}
            }
            // The jobs of dxc are the outputs of one source, whose errors are said once.
            if self.tool == Tool::Dxc && !self.errors.is_empty() {
                break;
            }
        }
        // Only glslc's jobs have nothing to do with each other.
        if self.errors.is_empty() || self.tool == Tool::Glslc { write_all(&made) } else { Ok(()) }
    }

    fn make(&mut self, job: &Job) -> Result<Option<Made>, String> {
        Ok(match &job.product {
            Product::Module(format) => self.compile(job, format),
            Product::Assembled(format) => self.assemble(job, format)?,
            Product::Preprocessed => self.preprocess(job),
            Product::Dependencies(rule) => {
                self.preprocess(job).map(|(_, read)| (rule.text(&read).into_bytes(), read))
            }
        })
    }

    fn compile(&mut self, job: &Job, format: &Format) -> Option<Made> {
        if self.tool == Tool::Glslang && !self.style.quiet {
            for source in &job.request.sources {
                self.say(&format!("{}\n", console::printable(&source.name().to_string_lossy())));
            }
        }
        let result = self.session.compile(&job.request).ok()?;
        self.report(job, &result.diagnostics);
        let words = result.module?;
        job.listings.iter().for_each(|listing| console::out(&listing(&words)));
        Some((format.encode(&words).into_owned(), result.dependencies))
    }

    fn preprocess(&mut self, job: &Job) -> Option<Made> {
        let result = self.session.preprocess(&job.request).ok()?;
        self.report(job, &result.diagnostics);
        Some((result.text?.into_bytes(), result.dependencies))
    }

    fn assemble(&mut self, job: &Job, format: &Format) -> Result<Option<Made>, String> {
        let path: Arc<Path> = job.request.sources[0].name().into();
        let text = Disk.read(&path).map_err(|error| cannot_open(&path, error))?;
        let assembled = listing::assemble(&path, &text, job.request.options.target.spirv);
        let words = assembled.map_err(|error| self.report(job, &[*error])).ok();
        let fingerprint = Some(fingerprint(&text));
        let read = Dependency { typed: path.clone(), resolved: path, fingerprint };
        Ok(words.map(|words| (format.encode(&words).into_owned(), vec![read])))
    }

    fn report(&mut self, job: &Job, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors.push(diagnostic.code),
                _ => self.warnings += 1,
            }
            self.say(&self.style.render(self.tool, job.request.sources[0].name(), diagnostic));
        }
    }

    fn say(&self, text: &str) {
        if !self.style.silent {
            console::err(text);
        }
    }

    fn exit_code(&self) -> u8 {
        match self.tool {
            _ if self.errors.is_empty() => 0,
            Tool::Glslc | Tool::Dxc => 1,
            Tool::Glslang if self.errors.iter().all(|code| LINK_ERRORS.contains(code)) => 3,
            Tool::Glslang => 2,
        }
    }
}

/// Fills in standard input. A missing file is a fault of the call, with an exit code of its own.
fn open(source: &mut Source) -> Result<(), String> {
    let opened = match source {
        Source::File(path) => std::fs::metadata(path).map(drop),
        Source::Text { bytes, .. } => {
            let mut input = Vec::new();
            io::stdin().read_to_end(&mut input).map(|_| *bytes = input.into())
        }
    };
    opened.map_err(|error| cannot_open(source.name(), error))
}

fn cannot_open(path: &Path, error: io::Error) -> String {
    format!("cannot open input file: '{}': {error}", path.display())
}

/// The rules go first, so that no module stands without its own. Jobs may share a file of rules.
fn write_all(made: &[(&Job, Made)]) -> Result<(), String> {
    let mut rules = BTreeMap::<&Path, String>::new();
    for (job, (_, read)) in made {
        if let Some(depfile) = &job.depfile {
            rules.entry(&depfile.path).or_default().push_str(&depfile.rule.text(read));
        }
    }
    for (path, text) in rules {
        write(Some(path).filter(|&path| path != "-"), text.as_bytes())?;
    }
    made.iter().try_for_each(|(job, (bytes, _))| write(job.output.as_deref(), bytes))
}

fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), String> {
    let written = match path {
        Some(path) => file::overwrite(path, bytes),
        None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
    };
    let name = path.unwrap_or(Path::new("-")).display();
    written.map_err(|error| format!("cannot open output file: '{name}': {error}"))
}
