//! Judges the mutants of one file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use shaderc_watch_compiler::diagnostic::{Diagnostic, Severity};
use shaderc_watch_compiler::session::{Compiled, FileSystem, Session};

use super::File;
use super::findings::{Example, Findings, Oddity};
use super::referee::{Referee, Verdict};
use crate::unit::Level;

/// The disk, with other text in one file.
struct Edited {
    path: PathBuf,
    text: Mutex<String>,
}

impl FileSystem for Edited {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match path == self.path {
            true => Ok(self.text.lock().unwrap_or_else(PoisonError::into_inner).clone().into()),
            false => fs::read(path),
        }
    }
}

pub struct Trial<'a, 'r> {
    file: &'a File,
    referee: &'a mut Referee<'r>,
    findings: &'a mut Findings,
    edited: Arc<Edited>,
    session: Session,
    /// The modules that are known to be valid.
    valid: FxHashSet<Arc<[u32]>>,
}

impl<'a, 'r> Trial<'a, 'r> {
    pub fn new(file: &'a File, referee: &'a mut Referee<'r>, findings: &'a mut Findings) -> Self {
        let edited = Arc::new(Edited { path: file.path.clone(), text: Mutex::default() });
        let session = Session::new(edited.clone());
        Trial { file, referee, findings, edited, session, valid: FxHashSet::default() }
    }

    pub fn reference_takes_original(&mut self) -> Result<bool> {
        let File { subject, path, text } = self.file;
        Ok(matches!(self.referee.compile(subject, path, text)?, Verdict::Valid))
    }

    /// Whether `text`, which is an edit of `base`, is a sound shader by all accounts.
    pub fn judge(&mut self, text: &str, base: &str, compare: bool) -> Result<bool> {
        text.clone_into(&mut self.edited.text.lock().unwrap_or_else(PoisonError::into_inner));
        self.session.refresh([&self.file.path]);
        let plain = self.compile(Level::O0)?;
        self.findings.mutants += 1;
        self.findings.accepted += usize::from(plain.module.is_some());
        let mut found = self.fault(&plain, Level::O0)?;
        if found.is_none() && plain.module.is_some() {
            let optimised = self.compile(Level::O)?;
            found = self.fault(&optimised, Level::O)?;
            let refusal = first_error(&optimised).map(|error| format!("-O: {}", error.message));
            found = found.or(refusal.map(|message| (Oddity::Inconsistent, message)));
        }
        if found.is_none() && compare {
            found = self.disagreement(&plain, text)?;
        }
        let Some((oddity, message)) = found else { return Ok(plain.module.is_some()) };
        self.findings.add(oddity, &example(self.file, message, text, base))?;
        Ok(false)
    }

    fn compile(&self, level: Level) -> Result<Compiled> {
        self.session.compile(&self.file.subject.request(level)).ok().context("cancelled")
    }

    fn fault(&mut self, compiled: &Compiled, level: Level) -> Result<Option<(Oddity, String)>> {
        let (oddity, message) = match (&compiled.module, first_error(compiled)) {
            (_, Some(error)) if error.code == "internal" => (Oddity::Panic, error.message.clone()),
            (None, None) => (Oddity::Inconsistent, "no module and no error".to_owned()),
            (None, Some(_)) => return Ok(None),
            (Some(module), _) if self.valid.contains(module) => return Ok(None),
            (Some(module), _) => {
                self.findings.validated += 1;
                match self.referee.validate(self.file.subject.vulkan, module)? {
                    Verdict::Valid => {
                        self.valid.insert(module.clone());
                        return Ok(None);
                    }
                    // The validator gives the rule that a function breaks on a line of its own.
                    Verdict::Invalid(why) | Verdict::Refused(why) => {
                        let rule = why.split_once("execution model:\n").map(|(_, rule)| rule);
                        (Oddity::InvalidModule, rule.unwrap_or(&why).to_owned())
                    }
                    Verdict::Crashed => (Oddity::InvalidModule, "the validator dies".to_owned()),
                }
            }
        };
        Ok(Some((oddity, format!("{}: {message}", level.flag()))))
    }

    fn disagreement(&mut self, ours: &Compiled, text: &str) -> Result<Option<(Oddity, String)>> {
        self.findings.compared += 1;
        let theirs = self.referee.compile(&self.file.subject, &self.file.path, text)?;
        Ok(match (first_error(ours), theirs) {
            (None, Verdict::Valid | Verdict::Invalid(_)) | (Some(_), Verdict::Refused(_)) => None,
            (None, Verdict::Refused(said)) => {
                let error = said.split_once("error: ").map_or(&*said, |(_, error)| error);
                Some((Oddity::OnlyWeAccept, error.to_owned()))
            }
            (Some(Diagnostic { code, message, .. }), Verdict::Valid) => {
                Some((Oddity::OnlyWeRefuse, format!("{code}: {message}")))
            }
            (_, Verdict::Crashed | Verdict::Invalid(_)) => {
                Some((Oddity::ReferenceFails, String::new()))
            }
        })
    }
}

fn first_error(compiled: &Compiled) -> Option<&Diagnostic> {
    compiled.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

fn example(file: &File, message: String, text: &str, base: &str) -> Example {
    let mut lines = (1..).zip(text.lines().zip(base.lines().chain([""])));
    let (number, (new, old)) = lines.find(|(_, (new, old))| new != old).unwrap_or_default();
    let subject = &file.subject;
    let automatic = if subject.automatic { " with automatic bindings" } else { "" };
    Example {
        message: message.lines().next().unwrap_or_default().to_owned(),
        origin: format!("{}, Vulkan 1.{}{automatic}", subject.unit.file.display(), subject.vulkan),
        edited: file.path.clone(),
        line: format!("{number}: {}\n  was: {}", new.trim(), old.trim()),
        text: text.to_owned(),
    }
}
