//! Carries out one call of glslc or glslang, on the calling thread.

use super::messages::{self, Style};
use super::{Job, Product, Tool};
use crate::compiler::diagnostic::{Diagnostic, Severity};
use crate::compiler::session::{Dependency, Session, Source};
use crate::console;
use crate::disk::Disk;
use crate::output::file;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

/// Acts as `tool` would on `args`.
pub fn run(tool: Tool, args: &[OsString]) -> ExitCode {
    match (try_run(tool, args), tool) {
        (Ok(true), _) => ExitCode::SUCCESS,
        (Ok(false), Tool::Glslc | Tool::Dxc) => ExitCode::from(1),
        (Ok(false), Tool::Glslang) => ExitCode::from(2),
        (Err(message), _) => {
            console::err(&messages::complaint(tool, &message));
            ExitCode::from(1)
        }
    }
}

/// Gives whether every source compiled.
fn try_run(tool: Tool, args: &[OsString]) -> Result<bool, String> {
    let words = args.iter().map(|arg| arg.to_str().ok_or_else(|| format!("{arg:?} is not UTF-8")));
    let call = tool.parse(Path::new(""), &words.collect::<Result<Vec<_>, _>>()?)?;
    if let Some(answer) = call.answer {
        console::out(&answer);
        return Ok(true);
    }
    let session = ManuallyDrop::new(Session::new(Arc::new(Disk)));
    let mut run = Run { tool, style: call.messages, session, warnings: 0, errors: 0 };
    let mut compiled = true;
    for job in call.jobs {
        compiled &= run.job(job)?;
        // The jobs of dxc are the outputs of one source.
        if !compiled && tool == Tool::Dxc {
            break;
        }
    }
    run.say(&messages::tally(tool, run.warnings, run.errors));
    Ok(compiled)
}

struct Run {
    tool: Tool,
    style: Style,
    /// The process is about to end, which frees it faster.
    session: ManuallyDrop<Session>,
    warnings: usize,
    errors: usize,
}

impl Run {
    fn job(&mut self, mut job: Job) -> Result<bool, String> {
        job.request.sources.iter_mut().try_for_each(open)?;
        let Some((bytes, dependencies)) = self.make(&job) else { return Ok(false) };
        // The rule goes first, so that no module stands without it.
        if let Some(depfile) = &job.depfile {
            write(Some(&depfile.path), depfile.rule.text(&dependencies).as_bytes())?;
        }
        write(job.output.as_deref(), &bytes)?;
        Ok(true)
    }

    /// The job's product and what it was made from, unless there are errors.
    fn make(&mut self, job: &Job) -> Option<(Vec<u8>, Vec<Dependency>)> {
        let Product::Module(format) = &job.product else {
            let result = self.session.preprocess(&job.request).ok()?;
            self.report(job, &result.diagnostics);
            let text = match (&job.product, result.text?) {
                (Product::Dependencies(rule), _) => rule.text(&result.dependencies),
                (_, text) => text,
            };
            return Some((text.into_bytes(), result.dependencies));
        };
        if self.tool == Tool::Glslang && !self.style.quiet {
            for source in &job.request.sources {
                self.say(&format!("{}\n", console::printable(&name(source).to_string_lossy())));
            }
        }
        let result = self.session.compile(&job.request).ok()?;
        self.report(job, &result.diagnostics);
        let words = result.module?;
        job.listings.iter().for_each(|listing| console::out(&listing(&words)));
        Some((format.encode(&words).into_owned(), result.dependencies))
    }

    fn report(&mut self, job: &Job, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors += 1,
                _ => self.warnings += 1,
            }
            self.say(&self.style.render(self.tool, name(&job.request.sources[0]), diagnostic));
        }
    }

    fn say(&self, text: &str) {
        if !self.style.silent {
            console::err(text);
        }
    }
}

fn name(source: &Source) -> &Path {
    let (Source::File(name) | Source::Text { name, .. }) = source;
    name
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
    opened.map_err(|error| format!("cannot open input file: '{}': {error}", name(source).display()))
}

fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), String> {
    let written = match path {
        Some(path) => file::overwrite(path, bytes),
        None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
    };
    let name = path.unwrap_or(Path::new("-")).display();
    written.map_err(|error| format!("cannot open output file: '{name}': {error}"))
}
