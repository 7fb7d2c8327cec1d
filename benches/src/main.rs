//! Benchmarks of shaderc-watch, and checks of its modules on a Vulkan driver.
//!
//! The modules are listed so that each imports only from earlier ones.

mod unit;

mod tools;

mod respell;

mod engine;

mod timing;

mod table;

mod device;

mod programs;

mod mutants;

mod limits;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use engine::sharing::{self, Sharing};
use engine::{Shape, Tree};

/// The allocator of the product, for the timings in this process.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Benchmarks of shaderc-watch, and checks of its modules on a Vulkan driver.
#[derive(Parser)]
enum Command {
    /// Write an engine's shader tree, with its compile_commands.json and shaders.toml
    Generate {
        folder: PathBuf,
        #[command(flatten)]
        shape: Shape,
        /// Write it in HLSL
        #[arg(long)]
        hlsl: bool,
    },
    /// Measure how much of a compile_commands.json is distinct code
    Sharing { commands: PathBuf },
    /// Time cold, idle and incremental builds of a generated tree, beside libshaderc and glslc
    Build {
        #[command(flatten)]
        shape: Shape,
        #[arg(long, default_value_t = 3)]
        runs: usize,
    },
    /// Time a tree's shaders in this process, on one thread, beside naga
    InProcess {
        tree: PathBuf,
        #[arg(long, default_value_t = 21)]
        runs: usize,
    },
    /// Time the way from saving a shader to its new module, beside one run of glslc
    Watch {
        /// A tree with no manifest; a copy of it is edited
        tree: PathBuf,
        #[arg(long, default_value_t = 30)]
        edits: usize,
    },
    /// Time every way into the product on several workloads, beside glslc and libshaderc
    Table(table::Arguments),
    /// Time a daemon's answers to edits: beside libshaderc, during a build, and over a long day
    Daemon(timing::daemon::Arguments),
    /// Run random compute programs at each level, and compare the buffers with glslc's
    Programs(programs::Arguments),
    /// Compile half-typed shaders: each must give errors or a valid module
    Mutants(mutants::Arguments),
    /// Measure how time and memory grow with the input, and how quickly too much is refused
    Limits(limits::Arguments),
    /// Run the shaders of assets/ at each level, and compare the pictures with glslc's
    Pictures {
        /// A folder for the pictures
        #[arg(long)]
        save: Option<PathBuf>,
    },
    /// Run HLSL compute shaders, and compare what they write with their comments
    Expectations {
        /// A shader, or a folder of them
        path: PathBuf,
    },
    /// Time our -O modules on the driver, beside glslc's
    RunTime {
        #[arg(long, default_value_t = 15)]
        runs: usize,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Generate { folder, shape, hlsl: false } => {
            Tree::generate(&folder, shape).map(drop)
        }
        Command::Generate { folder, shape, hlsl: true } => {
            Tree::generate_hlsl(&folder, shape).map(drop)
        }
        Command::Sharing { commands } => {
            let mut sharing = Sharing::default();
            sharing.add_all(&sharing::read_database(&commands)?)?;
            println!("{sharing}");
            Ok(())
        }
        Command::Build { shape, runs } => timing::build::run(shape, runs),
        Command::InProcess { tree, runs } => timing::in_process::run(&tree, runs),
        Command::Watch { tree, edits } => timing::watch::run(&tree, edits),
        Command::Table(arguments) => table::run(&arguments),
        Command::Daemon(arguments) => timing::daemon::run(&arguments),
        Command::Programs(arguments) => programs::run(&arguments),
        Command::Mutants(arguments) => mutants::run(arguments),
        Command::Limits(arguments) => limits::run(&arguments),
        Command::Pictures { save } => device::pictures::run(save.as_deref()),
        Command::Expectations { path } => device::expectations::run(&path),
        Command::RunTime { runs } => device::run_time::run(runs),
    }
}
