//! The arguments of the native commands.

use crate::build::Config;
use crate::compiler::options::{Conventions, DebugInfo, OptimizationLevel, Target};
use crate::plan::Shard;
use crate::problem::Result;
use crate::project::{
    CONVENTIONS, DEBUG_LEVELS, Definition, OPTIMIZATION_LEVELS, Origin, Project, Settings, TARGETS,
};
use crate::report::{MessageFormat, Reporter};
use crate::tools::TOOL_NAMES;
use crate::{disk, spelling};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  shaderc-watch assets                                    Build every shader, then watch
  shaderc-watch build assets --out out -D 'FOG={0,1}'     Build two permutations of each, once
  shaderc-watch build --commands compile_commands.json    Run an existing build's glslc calls
  shaderc-watch glslc -O lit.frag -o lit.frag.spv         Compile one file";

/// Compiles GLSL and HLSL to SPIR-V, and redoes only what an edit touches. With a folder and no command,
/// it is `watch`.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub watch: WatchArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build, and build again on every change
    Watch(WatchArgs),
    /// Build what is out of date, once
    Build {
        #[command(flatten)]
        project: ProjectArgs,
        #[command(flatten)]
        run: RunArgs,
        #[command(flatten)]
        once: OnceArgs,
    },
    /// Compile everything and check the manifest's pipelines, writing nothing
    Check {
        #[command(flatten)]
        project: ProjectArgs,
        #[command(flatten)]
        run: RunArgs,
        #[command(flatten)]
        once: OnceArgs,
        /// Only the unit with this key, or the shader with this name
        #[arg(long, value_name = "KEY")]
        only: Option<String>,
    },
    /// Compile for editors and asset pipelines, over JSON-RPC
    Daemon(crate::daemon::Args),
    /// Print each unit's key and output
    List {
        #[command(flatten)]
        project: ProjectArgs,
        /// Print one JSON object for each unit, with its source and macros too
        #[arg(long)]
        json: bool,
    },
    /// Say why units were or will be built, or what includes a header
    Explain {
        #[command(flatten)]
        project: ProjectArgs,
        /// A unit's key, or the path of a shader, header or output [default: every unit]
        subject: Option<String>,
    },
    /// Write a first shaders.toml for the shaders in a folder
    Init {
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Join packs, such as those of a build's shards
    Merge {
        #[arg(required = true)]
        packs: Vec<PathBuf>,
        /// The result: C source if it ends in .h, Rust source if in .rs, else a pack
        #[arg(short, long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Compile with glslc's command line
    Glslc(ToolArgs),
    /// Compile with glslang's command line
    Glslang(ToolArgs),
    /// Compile HLSL with DXC's command line
    Dxc(ToolArgs),
    /// Put this program into a folder under the names of the tools that it stands in for
    Links {
        dir: PathBuf,
        #[arg(value_parser = TOOL_NAMES.map(|row| row.0))]
        #[arg(default_values = ["glslc", "glslang", "glslangValidator"])]
        names: Vec<String>,
        /// Replace files that have these names
        #[arg(long)]
        force: bool,
    },
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ToolArgs {
    #[arg(allow_hyphen_values = true)]
    pub args: Vec<OsString>,
}

#[derive(Args)]
pub struct WatchArgs {
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(flatten)]
    pub run: RunArgs,
    /// Look for changes this often, on mounts that do not report them
    #[arg(long, value_name = "MILLISECONDS", num_args = 0..=1, default_missing_value = "500", require_equals = true)]
    pub poll: Option<u64>,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    table: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    let find = |name: String| {
        table.iter().find(|row| row.0 == name).map(|row| row.1).ok_or("unknown value")
    };
    PossibleValuesParser::new(table.iter().map(|row| row.0)).try_map(find)
}

fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(TARGETS)
        .try_map(|name| spelling::target(&name).ok_or("unknown target"))
}

#[derive(Args)]
pub struct ProjectArgs {
    /// A folder of shaders, with or without a shaders.toml; or a manifest [default: .]
    dir: Option<PathBuf>,
    /// Build the glslc and glslang calls of a JSON compilation database instead
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "out", "include", "define", "target_env", "optimize", "debug", "conventions", "profile", "pack", "reflect", "depfiles"
    ])]
    commands: Option<PathBuf>,
    /// Write into this folder, not beside the sources
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Look for included files in this folder too
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro, or with NAME={A,B} an axis of permutations
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<Definition>,
    /// The API that will load the modules [default: vulkan1.2]
    #[arg(long, value_name = "ENV", value_parser = target())]
    target_env: Option<Target>,
    /// Optimise; -O alone is for performance
    #[arg(short = 'O', long, value_name = "LEVEL", value_parser = one_of(OPTIMIZATION_LEVELS))]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "performance")]
    optimize: Option<OptimizationLevel>,
    /// Debug information; -g alone is lines
    #[arg(short = 'g', long, value_name = "LEVEL", value_parser = one_of(DEBUG_LEVELS))]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "lines")]
    debug: Option<DebugInfo>,
    /// Whose bindings, locations, layouts and names HLSL gets [default: dxc]
    #[arg(long, value_name = "COMPILER", value_parser = one_of(CONVENTIONS))]
    conventions: Option<Conventions>,
    /// debug, release, or a profile of the manifest
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Put the modules into a pack of this name in the output folder; a .h or .rs is source
    #[arg(long, value_name = "NAME")]
    pack: Option<String>,
    /// Write each module's reflection as JSON
    #[arg(long)]
    reflect: bool,
    /// Write make rules for the outputs
    #[arg(long)]
    depfiles: bool,
    /// Only part K of N of the units
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

impl ProjectArgs {
    /// With `--commands` no folder is named, so a word in its place is the command's own.
    pub fn take_spare_word(&mut self) -> Option<String> {
        self.dir
            .take_if(|_| self.commands.is_some())
            .map(|word| word.to_string_lossy().into_owned())
    }

    pub fn project(&self) -> Result<Project> {
        let origin = match (&self.commands, &self.dir) {
            (Some(_), Some(_)) => {
                return Err(crate::problem::Problem::new(
                    "usage",
                    "give a folder or --commands, not both",
                ));
            }
            (Some(database), None) => Origin::commands(database)?,
            (None, dir) => Origin::tree(dir.as_deref().unwrap_or(Path::new(".")))?,
        };
        // Debug information names headers as they were found. From the root, those names are the
        // same wherever the tree stands.
        let from_root = |path: &PathBuf| {
            let real = disk::real(path);
            let moves_along = path.is_relative() || real.starts_with(origin.folder());
            pathdiff::diff_paths(&real, origin.folder()).filter(|_| moves_along).unwrap_or(real)
        };
        let settings = Settings {
            include: self.include.iter().map(from_root).collect(),
            target: self.target_env,
            optimize: self.optimize,
            debug: self.debug,
            conventions: self.conventions,
            ..Settings::default()
        };
        Ok(Project {
            origin,
            profile: self.profile.clone(),
            settings,
            definitions: self.define.clone(),
            out: self.out.clone(),
            pack: self.pack.clone(),
            reflection: self.reflect,
            depfiles: self.depfiles,
            shard: self.shard,
        })
    }

    /// A `check` with the arguments that bear on errors.
    fn check_command(&self) -> Vec<String> {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let target = TARGETS.iter().find(|name| spelling::target(name) == self.target_env);
        let flags = (self.commands.iter().map(|path| ("--commands", text(path))))
            .chain(self.include.iter().map(|path| ("-I", text(path))))
            .chain(self.define.iter().map(|definition| ("-D", definition.text.clone())))
            .chain(target.map(|name| ("--target-env", name.to_string())))
            .chain(self.profile.clone().map(|name| ("--profile", name)));
        let start = [env!("CARGO_PKG_NAME"), "check"]
            .map(str::to_owned)
            .into_iter()
            .chain(self.dir.as_ref().map(text));
        start.chain(flags.flat_map(|(flag, value)| [flag.to_owned(), value])).collect()
    }
}

#[derive(Args)]
pub struct RunArgs {
    /// How many threads compile [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Compile everything, whatever the saved build state says
    #[arg(long)]
    no_cache: bool,
    /// Forget shared work when its estimated size passes this [default: 32 a thread, up to 128; 1024 when watching]
    #[arg(long, value_name = "MIB")]
    memory: Option<usize>,
    /// With excerpts, one line each, or as JSON lines on standard output
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    message_format: MessageFormat,
    /// Print diagnostics only
    #[arg(short, long)]
    quiet: bool,
    /// Print how much was shared, and the axes that change nothing
    #[arg(long)]
    stats: bool,
}

impl RunArgs {
    pub fn reporter(&self, project: &ProjectArgs) -> Reporter {
        let check_command = project.check_command();
        Reporter {
            format: self.message_format,
            is_quiet: self.quiet,
            has_stats: self.stats,
            check_command,
        }
    }

    /// `memory` is the default for each of the `databases`, in MiB.
    pub fn config(&self, writes: bool, memory: usize, databases: usize) -> Config {
        let memory =
            self.memory.map_or(memory << 20, |all| all.saturating_mul(1 << 20) / databases);
        Config {
            writes,
            trusts_state: !self.no_cache,
            counts_queries: self.stats,
            memory,
            databases,
        }
    }
}

#[derive(Args)]
pub struct OnceArgs {
    /// Write a trace of the run, for ui.perfetto.dev
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "timings.json")]
    pub timings: Option<PathBuf>,
}
