//! The method `compile`: one shader, at once.

use super::answer::Answer;
use super::rpc::{Error, Outcome, success};
use super::state::Daemon;
use crate::api::Files;
use crate::compiler::Request;
use crate::compiler::options::Stage;
use crate::compiler::session::Source;
use crate::project::{self, Settings};
use crate::tools::{Product, Tool};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

/// The most bytes in `options`.
const MAX_OPTIONS: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Params<'a> {
    directory: Option<PathBuf>,
    file: Option<PathBuf>,
    stage: Option<String>,
    entry: Option<String>,
    #[serde(borrow)]
    options: Option<&'a RawValue>,
    project: Option<PathBuf>,
    profile: Option<String>,
    key: Option<String>,
    command: Option<Vec<String>>,
    text: Option<String>,
    #[serde(default)]
    buffers: BTreeMap<PathBuf, String>,
    #[serde(default)]
    reflect: bool,
}

pub fn compile(daemon: &Daemon, params: Params) -> Outcome {
    let _urgent = daemon.priority.urgent();
    let directory = daemon.locate(params.directory.as_deref().unwrap_or(Path::new("")))?;
    let mut request = params.request(daemon, &directory)?;
    if let (Some(text), Some(source)) = (&params.text, request.sources.first_mut()) {
        *source = Source::Text { name: source.name().to_owned(), bytes: text.as_bytes().into() };
    }
    let mut files = Files::disk();
    for (path, text) in &params.buffers {
        files = files.with_buffer(daemon.locate(&directory.join(path))?, text);
    }
    let (compiled, reflection) = match params.reflect {
        true => daemon.compiler.compile_and_reflect(&request, daemon.sources(files)),
        false => (daemon.compiler.compile(&request, daemon.sources(files)), None),
    };
    daemon.counts.compiles.fetch_add(1, Ordering::Relaxed);
    success(&Answer::new(&compiled, reflection, &request.directory))
}

impl Params<'_> {
    fn request(&self, daemon: &Daemon, directory: &Path) -> Result<Request, Error> {
        let has_options = self.stage.is_some() || self.entry.is_some() || self.options.is_some();
        if (has_options && self.file.is_none())
            || (self.profile.is_some() && self.project.is_none())
        {
            let why = "`stage`, `entry` and `options` go with `file`, and `profile` with `project`";
            return Err(Error::params(why));
        }
        match (&self.file, &self.project, &self.key, &self.command) {
            (Some(file), None, None, None) => self.of_file(directory, file),
            (None, Some(project), Some(key), None) => {
                daemon.unit(&directory.join(project), self.profile.as_deref(), key)
            }
            // A command line can name files of options.
            (None, None, None, Some(command)) if !daemon.is_fenced => {
                of_command(directory, command)
            }
            _ => Err(Error::params("give `file`, or `project` and `key`, or `command`")),
        }
    }

    fn of_file(&self, directory: &Path, file: &Path) -> Result<Request, Error> {
        let stage = |name: &String| {
            Stage::from_name(name).ok_or_else(|| Error::params(format!("`{name}` is not a stage")))
        };
        let stage = self.stage.as_ref().map(stage).transpose()?;
        let settings = self.options.map(settings).transpose()?.unwrap_or_default();
        Ok(Request {
            directory: directory.to_owned(),
            sources: vec![Source::File(file.to_owned())],
            options: project::options(file, stage, self.entry.as_deref(), &[&settings]),
        })
    }
}

/// The options are a manifest's settings, so its reader checks them.
fn settings(options: &RawValue) -> Result<Settings, Error> {
    if options.get().len() > MAX_OPTIONS {
        return Err(Error::params(format!("`options` has at most {} MiB", MAX_OPTIONS >> 20)));
    }
    let table: toml::Table = serde_json::from_str(options.get()).map_err(Error::params)?;
    Settings::parse(&toml::to_string(&table).map_err(Error::params)?).map_err(|mut problem| {
        problem.0.location = None;
        Error::params(format!("`options`: {}", problem.0))
    })
}

fn of_command(directory: &Path, command: &[String]) -> Result<Request, Error> {
    let words: Vec<_> = command.iter().map(String::as_str).collect();
    let call = words.split_first().and_then(|(name, words)| Some((Tool::named(name)?, words)));
    let (tool, words) =
        call.ok_or_else(|| Error::params("a command starts with glslc, glslang or dxc"))?;
    match <[_; 1]>::try_from(tool.parse(directory, words).map_err(Error::params)?.jobs) {
        Ok([job]) if matches!(job.product, Product::Module(_)) => Ok(job.request),
        _ => Err(Error::params("the command must make one module")),
    }
}
