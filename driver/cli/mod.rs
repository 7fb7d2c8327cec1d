//! The command line.

mod args;
mod inspect;
mod links;
mod merge;
mod once;

use crate::build::{self, Builder, Trace};
use crate::problem::Result;
use crate::report::Reporter;
use crate::tools::{self, Tool};
use crate::{console, disk, project, watch};
use args::{Cli, Command, RunArgs, WatchArgs};
use clap::{CommandFactory, Parser};
use once::Goal;
use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

/// In MiB. Watching keeps work for the next edit; a single build needs only what units share,
/// and is faster when it reuses a little memory than when it keeps touching new pages.
const WATCH_MEMORY: usize = 1024;
const BUILD_MEMORY: usize = 32;

/// Runs the program on the arguments of this process.
pub fn main() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().collect();
    // Under a tool's name, or with it as the command, not even the parser of our own is built.
    for (index, word) in args.iter().enumerate().take(2) {
        let is_name = |word: &&str| index == 0 || !word.contains(['/', '\\']);
        if let Some(tool) = word.to_str().filter(is_name).and_then(Tool::named) {
            return tools::run(tool, &args[index + 1..]);
        }
    }
    let cli = Cli::parse_from(args);
    let plain = Reporter::default();
    match cli.command.unwrap_or(Command::Watch(cli.watch)) {
        Command::Watch(args) => {
            let reporter = args.run.reporter(&args.project);
            finish(&reporter, in_pool(&args.run, || start_watch(&args, &reporter)))
        }
        Command::Build { project, run, once } => {
            let reporter = run.reporter(&project);
            finish(
                &reporter,
                in_pool(&run, || once::run(Goal::Build, &project, &run, &once, &reporter)),
            )
        }
        Command::Check { project, run, once, only } => {
            let (reporter, goal) = (run.reporter(&project), Goal::Check { only: only.as_deref() });
            finish(&reporter, in_pool(&run, || once::run(goal, &project, &run, &once, &reporter)))
        }
        Command::Daemon(args) => finish(&plain, crate::daemon::run(&args).map(|()| true)),
        Command::List { project, json } => finish(&plain, inspect::list(&project, json, &plain)),
        Command::Explain { mut project, subject } => {
            let subject = subject.or_else(|| project.take_spare_word());
            finish(&plain, inspect::explain(&project, subject.as_deref()))
        }
        Command::Init { dir } => {
            let written = project::write_starter(&dir);
            finish(
                &plain,
                written
                    .map(|path| plain.remark(&format!("Wrote {}", disk::shown(&path))))
                    .map(|()| true),
            )
        }
        Command::Merge { packs, out } => finish(&plain, merge::merge(&packs, &out).map(|()| true)),
        Command::Glslc(call) => tools::run(Tool::Glslc, &call.args),
        Command::Glslang(call) => tools::run(Tool::Glslang, &call.args),
        Command::Dxc(call) => tools::run(Tool::Dxc, &call.args),
        Command::Links { dir, names, force } => {
            finish(&plain, links::make(&dir, &names, force, &plain).map(|()| true))
        }
        Command::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> ExitCode {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    // Its script for bash spells the hyphen in our name in two ways, and so finds no command's flags.
    let script = String::from_utf8_lossy(&script);
    console::out(&script.replace("shaderc__subcmd__watch", "shaderc__watch"));
    ExitCode::SUCCESS
}

/// `outcome` says whether all went well, unless a problem stopped the command.
fn finish(reporter: &Reporter, outcome: Result<bool>) -> ExitCode {
    match outcome.inspect_err(|problem| reporter.problem(problem)) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

/// Runs `command` on one of the workers, so that a lone unit is compiled with no hand-over.
fn in_pool(run: &RunArgs, command: impl FnOnce() -> Result<bool> + Send) -> Result<bool> {
    build::pool(run.jobs)?.install(command)
}

fn start_watch(args: &WatchArgs, reporter: &Reporter) -> Result<bool> {
    let builder = Builder::new(args.run.config(true, WATCH_MEMORY, 1), Trace::new(false).into());
    watch::watch(&args.project.project()?, builder, reporter, args.poll.map(Duration::from_millis))
}
