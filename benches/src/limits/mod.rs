//! Large input: below the limits, time and memory grow about linearly at each level; past one, the
//! refusal is quick. Every compile is a process with 2 GiB of address space.

mod shapes;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::tools;
use crate::unit::{Level, Unit};
use shapes::{EXCESSES, GROWTHS, Shape};

/// How many times the time or the memory may grow when the input grows tenfold.
const MOST_GROWTH: f64 = 25.0;

/// Less than this is too little to tell how it grows.
const LEAST_TIME: Duration = Duration::from_millis(10);

const LONGEST_REFUSAL: Duration = Duration::from_secs(5);

/// The limits on address space, in KiB, and on processor time, in seconds.
const CONFINED: &str = r#"ulimit -v 2097152; ulimit -t 30; exec "$@""#;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the inputs whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    /// Write the inputs in HLSL
    #[arg(long)]
    hlsl: bool,
}

/// What one compile took, and what came of it.
struct Run {
    time: Duration,
    bytes: u64,
    /// None if a signal ended it.
    status: Option<i32>,
    first_error: String,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let is_chosen = |shape: &&Shape| shape.name.contains(&arguments.only);
    let mut failures = 0;
    println!(
        "{:32}{:>7}  time and memory at that size, and over those at a tenth of it",
        "", "size"
    );
    for shape in GROWTHS.iter().filter(is_chosen) {
        failures += usize::from(!grows_linearly(shape, arguments.hlsl)?);
    }
    println!("\npast a limit");
    for shape in EXCESSES.iter().filter(is_chosen) {
        failures += usize::from(!is_refused_quickly(shape, arguments.hlsl)?);
    }
    ensure!(failures == 0, "{failures} inputs, marked with `!`, fall short");
    Ok(())
}

fn grows_linearly(shape: &Shape, is_hlsl: bool) -> Result<bool> {
    let (mut line, mut is_linear) = (format!("{:32}{:7}", shape.name, shape.size), true);
    for level in Level::ALL {
        let small = compile(shape, shape.size / 10, level, is_hlsl)?;
        let large = compile(shape, shape.size, level, is_hlsl)?;
        let slower = large.time.div_duration_f64(small.time.max(LEAST_TIME));
        let larger = large.bytes as f64 / small.bytes as f64;
        let ends_well = large.status == Some(shape.name.starts_with("errors").into());
        is_linear &= ends_well && slower.max(larger) <= MOST_GROWTH;
        let (flag, ms, mib) = (level.flag(), large.time.as_millis(), large.bytes >> 20);
        line += &format!("  {flag}{ms:6} ms{mib:5} MiB ({slower:4.1}, {larger:3.1})");
        if !ends_well {
            line += &format!(" status {:?} {}", large.status, large.first_error);
            break;
        }
    }
    println!("{line}{}", if is_linear { "" } else { " !" });
    Ok(is_linear)
}

fn is_refused_quickly(shape: &Shape, is_hlsl: bool) -> Result<bool> {
    let Run { time, bytes, status, first_error } = compile(shape, shape.size, Level::O, is_hlsl)?;
    let is_refused = status == Some(1) && !first_error.contains("internal compiler error");
    let passes = is_refused && time <= LONGEST_REFUSAL;
    let (ms, mib, mark) = (time.as_millis(), bytes >> 20, if passes { "" } else { " !" });
    println!("{:32}{ms:6} ms{mib:5} MiB  {first_error}{mark}", shape.name);
    Ok(passes)
}

fn compile(shape: &Shape, size: usize, level: Level, is_hlsl: bool) -> Result<Run> {
    let folder = tempfile::tempdir()?;
    let file = Path::new(if is_hlsl { "large.comp.hlsl" } else { "large.comp" });
    let shader = (shape.write)(size);
    fs::write(folder.path().join(file), shader.text(is_hlsl))?;
    for (number, text) in shader.headers.iter().enumerate() {
        fs::write(folder.path().join(format!("{number}.h")), text)?;
    }
    let said = folder.path().join("said");
    let mut command = Command::new("sh");
    command.args(["-c", CONFINED, "sh"]).arg(tools::product()?.get_program()).arg("glslc");
    command.args(Unit::new(file.into()).at(level).flags()).arg(file).current_dir(&folder);
    let used = command.stderr(File::create(&said)?).spawn()?.wait4()?;
    let said = fs::read_to_string(said)?;
    let error = said.lines().find_map(|line| Some(line.split_once("error: ")?.1));
    Ok(Run {
        time: used.rusage.utime + used.rusage.stime,
        bytes: used.rusage.maxrss,
        status: used.status.code(),
        first_error: error.unwrap_or(said.trim()).chars().take(100).collect(),
    })
}
