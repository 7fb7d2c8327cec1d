//! Random, well-defined compute programs. Our module at each level must be valid, and must leave
//! the same buffer on a real driver as glslc's unoptimised module does.

mod expression;
mod generator;
mod hlsl;
mod operations;
mod reduce;
mod statement;
mod types;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::device::Device;
use crate::tools::{self, Native};
use crate::unit::{Level, Unit, new_session};
use generator::{CELL_WORDS, FLOAT_WORDS, INVOCATIONS};

/// How many programs one glslc process and one driver take, since both are slow to start.
const BATCH: u64 = 50;

/// lavapipe spends most of its time in LLVM's optimiser, which is not what is under test.
const QUICK_DRIVER: &[(&str, &str)] =
    &[("GALLIVM_PERF", "nopt"), ("LP_NATIVE_VECTOR_WIDTH", "128"), ("LP_NUM_THREADS", "1")];

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value_t = 300)]
    count: u64,
    /// The seed of the first program; each next one has the next seed
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Where programs that fail are kept
    #[arg(long, default_value = "target/programs")]
    keep: PathBuf,
    /// Make each program that fails as small as it can be
    #[arg(long)]
    reduce: bool,
    /// Give our compiler each program translated to HLSL
    #[arg(long)]
    hlsl: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let host = Native::vulkan_host()?;
    let end = arguments.first + arguments.count;
    let batches = (arguments.first..end).step_by(BATCH as usize).par_bridge();
    let failures = batches
        .map(|first| run_batch(&host, (first..end.min(first + BATCH)).collect(), arguments))
        .sum::<Result<usize>>()?;
    ensure!(failures == 0, "{failures} of {} programs fail", arguments.count);
    println!("all {} programs agree at -O0, -O and -Os", arguments.count);
    Ok(())
}

/// Gives the number that fail.
fn run_batch(host: &Native, seeds: Vec<u64>, arguments: &Arguments) -> Result<usize> {
    let mut runner =
        Runner { host, hlsl: arguments.hlsl, device: None, folder: tempfile::tempdir()? };
    let programs: Vec<_> = seeds.iter().map(|&seed| generator::generate(seed)).collect();
    let files = runner.compile_references(&programs)?;
    let mut failures = 0;
    for ((seed, mut program), file) in seeds.into_iter().zip(programs).zip(files) {
        let expected = runner.run_reference(&file).ok();
        if expected.is_none() {
            println!("program {seed}: glslc's module does not run; ours are held to each other");
        }
        let Some((level, fault)) = runner.first_fault(&file, expected, &Level::ALL) else {
            continue;
        };
        if arguments.reduce {
            program = reduce::reduce(&program, |smaller| runner.fails(smaller, level));
        }
        fs::create_dir_all(&arguments.keep)?;
        let kept = arguments.keep.join(format!("{seed}.comp"));
        if arguments.hlsl {
            fs::write(kept.with_added_extension("hlsl"), hlsl::translate(&program))?;
        }
        fs::write(&kept, program)?;
        println!("{} at {}: {fault:#}", kept.display(), level.flag());
        failures += 1;
    }
    Ok(failures)
}

struct Runner<'h> {
    host: &'h Native,
    hlsl: bool,
    /// None until it is needed, and after a module has crashed it.
    device: Option<Device>,
    folder: tempfile::TempDir,
}

impl Runner<'_> {
    /// Writes each program to a file, and glslc's module beside it.
    fn compile_references(&self, programs: &[String]) -> Result<Vec<PathBuf>> {
        let files: Vec<_> =
            (0..programs.len()).map(|i| self.folder.path().join(format!("{i}.comp"))).collect();
        files.iter().zip(programs).try_for_each(|(file, program)| fs::write(file, program))?;
        let mut glslc = Command::new("glslc");
        // glslc can exhaust memory on `precise`, which changes nothing where floats are exact.
        glslc.current_dir(&self.folder).args(Unit::default().flags()).args(["-c", "-Dprecise="]);
        tools::run(glslc.args(&files))?;
        Ok(files)
    }

    /// It fails for a few programs, where glslc's module is invalid or crashes the driver.
    fn run_reference(&mut self, file: &Path) -> Result<Vec<u8>> {
        self.execute(&fs::read(file.with_added_extension("spv"))?)
    }

    /// With no `expected` buffer, the first level gives it.
    fn first_fault(
        &mut self,
        file: &Path,
        mut expected: Option<Vec<u8>>,
        levels: &[Level],
    ) -> Option<(Level, anyhow::Error)> {
        let session = new_session();
        let mut proven = Vec::new();
        let mut check = |level| {
            let module = Unit::new(self.our_source(file)?).at(level).compile(&session)?;
            if !proven.contains(&module) {
                self.validate(&module)?;
                let buffer = self.execute(&module)?;
                ensure!(
                    *expected.get_or_insert_with(|| buffer.clone()) == buffer,
                    "the buffer differs"
                );
                proven.push(module);
            }
            Ok(())
        };
        levels.iter().find_map(|&level| Some((level, check(level).err()?)))
    }

    fn our_source(&self, file: &Path) -> Result<PathBuf> {
        if !self.hlsl {
            return Ok(file.to_owned());
        }
        let translated = file.with_added_extension("hlsl");
        fs::write(&translated, hlsl::translate(&fs::read_to_string(file)?))?;
        Ok(translated)
    }

    /// Whether glslc takes the program, and our module at `level` is at fault.
    fn fails(&mut self, program: &str, level: Level) -> bool {
        let Ok(files) = self.compile_references(&[program.to_owned()]) else { return false };
        let expected = self.run_reference(&files[0]).ok();
        let levels = if expected.is_some() { &[level][..] } else { &[Level::O0, level] };
        self.first_fault(&files[0], expected, levels).is_some()
    }

    fn validate(&self, module: &[u8]) -> Result<()> {
        let file = self.folder.path().join("ours.spv");
        fs::write(&file, module)?;
        tools::run(Command::new("spirv-val").args(["--target-env", "vulkan1.2"]).arg(file))
    }

    fn execute(&mut self, module: &[u8]) -> Result<Vec<u8>> {
        let mut device = self.device.take().map_or_else(|| self.open_device(), Ok)?;
        device.prepare_dispatch(module, 1)?;
        device.run()?;
        let buffer = without_negative_zeros(&device.read((0, 0))?);
        self.device = Some(device);
        Ok(buffer)
    }

    fn open_device(&self) -> Result<Device> {
        let mut device = Device::open(self.host, QUICK_DRIVER)?;
        device.bind_buffer((0, 0), "storage", &cells(1))?;
        device.bind_buffer((0, 1), "storage", &cells(2))?;
        Ok(device)
    }
}

/// A `Cell` for each invocation: integers both small and large, and floats that are exact.
fn cells(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let word = |index: usize| match index % CELL_WORDS {
        word if FLOAT_WORDS.contains(&word) => (f32::from(random.i8(-64..=64)) / 4.0).to_ne_bytes(),
        _ if random.bool() => random.i32(-2..6).to_ne_bytes(),
        _ => random.i32(..).to_ne_bytes(),
    };
    (0..INVOCATIONS * CELL_WORDS).flat_map(word).collect()
}

/// A driver need not keep the sign of zero.
fn without_negative_zeros(cells: &[u8]) -> Vec<u8> {
    let word = |(index, &bytes): (usize, &[u8; 4])| {
        let is_zero =
            FLOAT_WORDS.contains(&(index % CELL_WORDS)) && f32::from_ne_bytes(bytes) == 0.0;
        if is_zero { [0; 4] } else { bytes }
    };
    cells.as_chunks().0.iter().enumerate().flat_map(word).collect()
}
