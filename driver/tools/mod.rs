//! The command lines of glslc, glslang and dxc, read into one common form.

mod dxc;
mod flags;
mod glslang;
mod glslc;
pub mod libshaderc;
mod limits;
mod messages;
mod run;
mod stages;

pub use run::run;

use crate::compiler::options::{Conventions, HlslOptions, Options};
use crate::compiler::session::Request;
use crate::output::Format;
use crate::output::depfile::{Depfile, Rule};
use std::path::{Path, PathBuf};

/// A compiler whose command line we take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Glslc,
    Glslang,
    Dxc,
}

pub const TOOL_NAMES: [(&str, Tool); 4] = [
    ("glslc", Tool::Glslc),
    ("glslang", Tool::Glslang),
    ("glslangValidator", Tool::Glslang),
    ("dxc", Tool::Dxc),
];

impl Tool {
    /// The tool that a program's path names.
    pub fn named(program: &str) -> Option<Tool> {
        let name = program.rsplit(['/', '\\']).next()?;
        let name = name.strip_suffix(".exe").unwrap_or(name);
        TOOL_NAMES.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    /// Reads the arguments of a call made in `directory`.
    pub fn parse(self, directory: &Path, args: &[&str]) -> Result<Invocation, String> {
        let parse = match self {
            Tool::Glslc => glslc::parse,
            Tool::Glslang => glslang::parse,
            Tool::Dxc => dxc::parse,
        };
        if !args.iter().any(|arg| arg.starts_with('@')) {
            return parse(directory, args);
        }
        let mut read = Vec::new();
        let expanded = flags::expand_response_files(directory, args, &mut read)?;
        let mut call = parse(directory, &expanded.iter().map(String::as_str).collect::<Vec<_>>())?;
        call.read.append(&mut read);
        Ok(call)
    }
}

/// What one call of a tool asks for.
#[derive(Debug, Default)]
pub struct Invocation {
    /// The text that answers a question such as `--help`; there are no jobs then.
    pub answer: Option<String>,
    pub jobs: Vec<Job>,
    pub messages: messages::Style,
    /// What is to be done between the jobs, each of which is then one stage.
    pub linkage: stages::Linkage,
    /// What is wrong with the call, and does not stop it.
    pub warnings: Vec<String>,
    /// The files that options came from.
    pub read: Vec<PathBuf>,
}

impl Invocation {
    fn answering(answer: String) -> Invocation {
        Invocation { answer: Some(answer), ..Invocation::default() }
    }
}

/// One compile. A source that is text stands for standard input.
#[derive(Debug)]
pub struct Job {
    pub request: Request,
    pub product: Product,
    /// As typed; none for standard output.
    pub output: Option<PathBuf>,
    pub depfile: Option<Depfile>,
    /// Prints the module as text too.
    pub listings: Vec<fn(&[u32]) -> String>,
}

#[derive(Debug)]
pub enum Product {
    Module(Format),
    /// The module of a source that is SPIR-V assembly.
    Assembled(Format),
    Preprocessed,
    Dependencies(Rule),
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Makes `options` those of an HLSL source, whose entry point has one name inside and out.
pub fn choose_hlsl(options: &mut Options, hlsl: HlslOptions) {
    options.language.hlsl = Some(HlslOptions { conventions: Conventions::Glslang, ..hlsl });
    let interface = &mut options.interface;
    interface.source_entry_point =
        interface.source_entry_point.take().or(interface.entry_point.clone());
}
