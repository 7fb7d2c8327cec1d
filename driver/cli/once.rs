//! `build` and `check`.

use super::BUILD_MEMORY;
use super::args::{OnceArgs, ProjectArgs, RunArgs};
use crate::build::{Builder, Finding, Observer, Trace};
use crate::output::file;
use crate::plan::Plan;
use crate::problem::{Problem, Result};
use crate::report::{MessageFormat, Occasion, Reporter};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::IsTerminal;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::Instant;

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

    // The process is about to end, which frees it faster.
    let mut builder = ManuallyDrop::new(Builder::new(
        run.config(goal == Goal::Build, BUILD_MEMORY),
        trace.clone(),
    ));
    builder.adopt(plan);
    let progress = Progress::new(reporter);
    let mut pass = builder.run(&progress);
    if goal != Goal::Build {
        pass.findings.extend(builder.check_pipelines());
    }
    progress.0.inspect(ProgressBar::finish_and_clear);
    reporter.findings(&builder.plan, &pass.findings);
    builder.save().inspect(|problem| reporter.problem(problem));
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

/// A bar, on a terminal.
struct Progress(Option<ProgressBar>);

impl Progress {
    fn new(reporter: &Reporter) -> Progress {
        let is_shown = std::io::stderr().is_terminal()
            && !reporter.is_quiet
            && reporter.format != MessageFormat::Json;
        let style =
            || ProgressStyle::with_template("{bar:40} {human_pos} of {human_len}, {eta} left").ok();
        let bar = |style| {
            ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style)
        };
        Progress(is_shown.then(style).flatten().map(bar))
    }
}

impl Observer for Progress {
    fn begin(&self, units: usize) {
        self.0.as_ref().inspect(|bar| bar.set_length(units as u64));
    }

    fn advance(&self) {
        self.0.as_ref().inspect(|bar| bar.inc(1));
    }
}
