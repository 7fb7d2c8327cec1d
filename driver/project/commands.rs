//! A JSON compilation database of glslc, glslang and dxc calls.

use crate::compiler::session::Source;
use crate::output::file::folder_of;
use crate::plan::{DepfileChoice, Plan, Products, Shader, Unit};
use crate::problem::{Problem, Result};
use crate::tools::{Job, Product, Tool};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow, default)]
    directory: Cow<'a, str>,
    #[serde(borrow)]
    arguments: Option<Vec<Word<'a>>>,
    #[serde(borrow)]
    command: Option<Word<'a>>,
}

/// serde borrows a string only where it is a field.
#[derive(Deserialize)]
struct Word<'a>(#[serde(borrow)] Cow<'a, str>);

/// What some entries hold.
#[derive(Default)]
struct Found {
    units: Vec<Unit>,
    problems: Vec<Problem>,
    read: Vec<PathBuf>,
}

/// Notes in `read` the files that the plan depends on.
pub fn plan(database: &Path, read: &mut Vec<PathBuf>) -> Result<Plan> {
    read.push(database.to_owned());
    let bytes = std::fs::read(database).map_err(|error| Problem::cannot_read(database, error))?;
    // What PowerShell redirects into a file is UTF-16.
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let entries: Vec<Entry> = serde_json::from_str(&text).map_err(|error| {
        Problem::cannot_read(database, error).help("expected a JSON compilation database")
    })?;
    let add = |mut found: Found, (index, entry): (usize, &Entry)| {
        if let Err(reason) = found.add_entry(folder_of(database), entry) {
            let message =
                format!("entry {} of {}: {reason}", index + 1, crate::disk::shown(database));
            found.problems.push(Problem::new("bad_command", message));
        }
        found
    };
    let parts: Vec<Found> =
        entries.par_iter().enumerate().with_min_len(64).fold(Found::default, add).collect();

    let mut plan = Plan::default();
    // ninja lists a command once for each of its inputs or outputs.
    let mut seen = FxHashSet::default();
    for part in parts {
        plan.units
            .extend(part.units.into_iter().filter(|unit| seen.insert((unit.id, unit.recipe))));
        plan.problems.extend(part.problems);
        read.extend(part.read);
    }
    plan.units.sort_by(|a, b| a.shader.file().as_os_str().cmp(b.shader.file().as_os_str()));
    if plan.units.is_empty() && plan.problems.is_empty() {
        let message =
            format!("{} has no call of glslc, glslang or dxc", crate::disk::shown(database));
        plan.problems.push(Problem::new("no_shaders", message).warning());
    }
    Ok(plan)
}

impl Found {
    fn add_entry(&mut self, base: &Path, entry: &Entry) -> std::result::Result<(), String> {
        let split;
        let words: Vec<&str> = match (&entry.arguments, &entry.command) {
            (Some(arguments), _) => arguments.iter().map(|word| &*word.0).collect(),
            (None, Some(Word(command))) if command.contains("glsl") || command.contains("dxc") => {
                let command =
                    if cfg!(windows) { &command.replace('\\', "\\\\") } else { &**command };
                split = shlex::split(command).ok_or("its command has an open quote")?;
                split.iter().map(String::as_str).collect()
            }
            (None, Some(_)) => return Ok(()),
            (None, None) => return Err("it has neither `arguments` nor `command`".into()),
        };
        // CMake writes `cd DIR && tool ...`.
        let mut directory = base.join(&*entry.directory);
        for command in words.split(|&word| word == "&&") {
            match command {
                ["cd", .., folder] => directory.push(folder),
                [us, tool, args @ ..] if is_this_program(us) => {
                    self.add_call(&directory, tool, args)?
                }
                [tool, args @ ..] => self.add_call(&directory, tool, args)?,
                [] => {}
            }
        }
        Ok(())
    }

    fn add_call(
        &mut self,
        directory: &Path,
        program: &str,
        args: &[&str],
    ) -> std::result::Result<(), String> {
        let Some(tool) = Tool::named(program) else { return Ok(()) };
        let call = tool.parse(directory, args)?;
        if call.linkage.is_wanted() {
            return Err("--lto and --validate-io need the `glslang` command".into());
        }
        self.read.extend(call.read);
        for job in call.jobs {
            self.units
                .push(unit(job).ok_or("only calls that compile a file into a file can be built")?);
        }
        Ok(())
    }
}

fn is_this_program(program: &str) -> bool {
    program.strip_suffix(".exe").unwrap_or(program).ends_with(env!("CARGO_PKG_NAME"))
}

fn unit(job: Job) -> Option<Unit> {
    let Job {
        mut request, product: Product::Module(format), output: Some(output), depfile, ..
    } = job
    else {
        return None;
    };
    if !request.sources.iter().all(|source| matches!(source, Source::File(_))) {
        return None;
    }
    // The tools have no lints, so a call that passes their -Werror must not fail on ours.
    request.options.warnings.lints = !request.options.warnings.as_errors;
    let path = request.directory.join(&output);
    let depfile = depfile.map_or(DepfileChoice::None, |mut depfile| {
        depfile.path = request.directory.join(depfile.path);
        DepfileChoice::Given(depfile)
    });
    let products = Products { module: Some(format), depfile, ..Products::default() };
    let name = output.into_os_string().into_string().ok()?;
    Some(Unit::new(Arc::new(Shader::new(name, request, Vec::new(), products)), 0, path.into()))
}
