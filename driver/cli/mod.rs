//! The command line.

use crate::tools::{self, Tool};
use std::process::ExitCode;

/// Runs the program on the arguments of this process.
pub fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    match args.get(1).and_then(|word| Tool::named(word.to_str()?)) {
        Some(tool) => tools::run(tool, &args[2..]),
        None => ExitCode::FAILURE,
    }
}
