//! `build` and `check`.

use super::BUILD_MEMORY;
use super::args::{OnceArgs, ProjectArgs, RunArgs};
use crate::build::{Builder, Finding, Observer, Trace, WAITING};
use crate::interrupt;
use crate::output::file;
use crate::plan::Plan;
use crate::problem::{Problem, Result};
use crate::report::{Occasion, Progress, Reporter};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// A smaller build loses less to Ctrl-C than it would cost to listen for it.
const UNITS_WORTH_SAVING: usize = 32;

/// Up to this many threads have a database each, which bounds the memory.
const MOST_DATABASES: usize = 4;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq)]
pub enum Goal<'a> {
    Build,
    Check { only: Option<&'a str> },
}

/// Gives whether there was no error.
pub fn run(
    goal: Goal,
    project: &ProjectArgs,
    run: &RunArgs,
    once: &OnceArgs,
    reporter: &Reporter,
) -> Result<bool> {
    let start = Instant::now();
    let trace = Arc::new(Trace::new(once.timings.is_some()));
    let span = trace.span(|| "plan".into());
    let mut plan = project.project()?.plan().0?;
    drop(span);
    if let Goal::Check { only: Some(key) } = goal {
        keep_only(&mut plan, key)?;
    }
    plan.problems.iter().for_each(|problem| reporter.problem(problem));

    let databases = rayon::current_num_threads().min(MOST_DATABASES);
    let config = run.config(goal == Goal::Build, BUILD_MEMORY, databases);
    // The process is about to end, which frees it faster.
    let mut builder = ManuallyDrop::new(Builder::new(config, trace.clone()));
    builder.adopt(plan);
    let mut pass = builder.run(&Audience { reporter, progress: Progress::new(reporter) });
    // Saving lets other builds in, so it does not wait for whoever reads the messages.
    pass.findings.extend(builder.save().map(Finding::from));
    if goal != Goal::Build && !pass.is_interrupted {
        pass.findings.extend(builder.check_pipelines());
    }
    reporter.findings(&builder.plan, &pass.findings);
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        interrupt::exit();
    }
    let occasion = if goal == Goal::Build { Occasion::Build } else { Occasion::Check };
    reporter.summary(&builder, pass.work, occasion, start.elapsed());

    if let Some(path) = &once.timings {
        let written =
            trace.take_json().map_err(Into::into).and_then(|json| file::overwrite(path, &json));
        written.map_err(|error| Problem::cannot_write(path, error))?;
    }
    let has_errors = builder.plan.has_errors() || pass.findings.iter().any(Finding::is_error);
    Ok(!has_errors && !pass.is_interrupted && builder.failures() == 0)
}

/// Selects the unit with this key, or else all of the shader with this name.
fn keep_only(plan: &mut Plan, key: &str) -> Result<()> {
    let candidates = || plan.units.iter().filter(|unit| key.starts_with(&unit.shader.name));
    let is_key = candidates().any(|unit| unit.key() == key);
    for unit in &mut plan.units {
        unit.is_selected &= key.starts_with(&unit.shader.name)
            && if is_key { unit.key() == key } else { unit.shader.name == key };
    }
    let problem = || {
        Problem::new("unknown_unit", format!("no unit has the key `{key}`"))
            .help("`shaderc-watch list` prints the keys")
    };
    plan.selected().next().map(drop).ok_or_else(problem)
}

/// The person who waits for the build.
struct Audience<'a> {
    reporter: &'a Reporter,
    progress: Progress,
}

impl Observer for Audience<'_> {
    fn waits(&self) {
        self.reporter.remark(WAITING);
    }

    fn begin(&self, units: usize) {
        self.progress.begin(units);
        if units >= UNITS_WORTH_SAVING {
            interrupt::on_request(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
        }
    }

    fn advance(&self) {
        self.progress.advance();
    }

    fn interrupts(&self) -> bool {
        IS_INTERRUPTED.load(Ordering::Relaxed)
    }
}
