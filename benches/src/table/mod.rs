//! The timing table: each way into the product, on each workload and setting, cold, beside the
//! reference on the same work.

mod frame;
mod macros;
mod plain;
mod ways;
mod workloads;

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::timing::median;
use ways::{BATCH_WAYS, Programs, SINGLE_WAYS, Way, Work};
use workloads::{SETTINGS, WORKLOADS};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, default_value_t = 2)]
    seed: u64,
    /// The size of each workload, in percent
    #[arg(long, default_value_t = 100)]
    size: usize,
    /// libshaderc is timed on at most this many shaders of a batch, and scaled to the rest
    #[arg(long, default_value_t = 256)]
    sample: usize,
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Only the rows whose name has this text
    #[arg(long, default_value = "", allow_hyphen_values = true)]
    only: String,
    /// A folder in which the workloads are kept, for a profiler
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Fail if a cell is below this ratio
    #[arg(long, default_value_t = 0.0)]
    min: f64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let programs = Programs::build()?;
    let mut cells = Vec::new();
    for (is_single, ways) in [(true, SINGLE_WAYS), (false, BATCH_WAYS)] {
        let reference = if is_single { "glslc" } else { "libshaderc" };
        let names: String = ways.iter().map(|way| format!("{:>11}", way.name)).collect();
        println!("\n{:38}{reference:>11}{names}", "times faster");
        for workload in WORKLOADS.iter().filter(|workload| workload.is_single == is_single) {
            for (language, is_hlsl) in [("GLSL", false), ("HLSL", true)] {
                for setting in &SETTINGS {
                    let name = format!("{}, {language}, {}", workload.name, setting.name);
                    if !name.contains(&arguments.only) {
                        continue;
                    }
                    let folder = tempfile::tempdir()?;
                    let root = arguments.keep.as_deref().unwrap_or(folder.path());
                    let root = root.join(name.replace(',', "").replace(' ', "_"));
                    let tree = workload.write(&root, arguments, is_hlsl, setting)?;
                    let work = Work { tree: &tree, fails: setting.fails, programs: &programs };
                    cells.extend(row(&name, &work, ways, arguments)?);
                }
            }
        }
    }
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("\nThe lowest:");
    cells.iter().take(5).for_each(|(ratio, name)| println!("{ratio:7.1}  {name}"));
    let below = cells.iter().filter(|cell| cell.0 < arguments.min).count();
    ensure!(below == 0, "{below} of {} cells are below {}", cells.len(), arguments.min);
    Ok(())
}

/// Prints a row, and gives the ratio and the name of each cell.
fn row(name: &str, work: &Work, ways: &[Way], arguments: &Arguments) -> Result<Vec<(f64, String)>> {
    let cold = |time: &dyn Fn() -> Result<f64>| {
        fs::remove_dir_all(work.tree.modules())?;
        fs::create_dir(work.tree.modules())?;
        time()
    };
    let reference = cold(&|| work.time_reference(arguments.sample))?;
    print!("{name:38}{reference:9.3} s");
    let mut cells = Vec::new();
    for way in ways {
        if !(way.applies)(work) {
            print!("{:11}", "");
            continue;
        }
        let times = (0..arguments.runs).map(|_| cold(&|| (way.time)(work)));
        let ratio = reference / median(times.collect::<Result<_>>()?);
        print!("{ratio:11.1}");
        cells.push((ratio, format!("{name}: {}", way.name)));
    }
    println!();
    Ok(cells)
}
