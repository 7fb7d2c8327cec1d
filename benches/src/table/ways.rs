//! The columns of the table: the ways into the product, and the reference.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::engine::Tree;
use crate::timing::watch::Watcher;
use crate::timing::{median, seconds};
use crate::tools::{self, Native};
use crate::unit::{Level, Unit};

pub struct Way {
    pub name: &'static str,
    pub applies: fn(&Work) -> bool,
    /// The seconds from nothing to every module on disk.
    pub time: fn(&Work) -> Result<f64>,
}

const fn way(name: &'static str, time: fn(&Work) -> Result<f64>) -> Way {
    Way { name, applies: |_| true, time }
}

pub const SINGLE_WAYS: &[Way] = &[
    way("glslc", |work| work.time_command("glslc", work.unit().flags(), "-o")),
    // That command line has no `-O`.
    Way {
        name: "glslang",
        applies: |work| work.unit().level == Level::O0,
        time: |work| work.time_command("glslang", glslang_flags(work.unit()), "-o"),
    },
    way("build", |work| work.time_build(&[])),
];

pub const BATCH_WAYS: &[Way] = &[
    way("build", |work| work.time_build(&[])),
    way("watch", |work| {
        let start = Instant::now();
        let watcher = Watcher::spawn(&["--commands".as_ref(), &work.tree.database()])?;
        Ok((watcher.last_line()?.0 - start).as_secs_f64())
    }),
];

/// The programs that drive libshaderc's interface.
pub struct Programs {
    libshaderc: Native,
}

impl Programs {
    pub fn build() -> Result<Programs> {
        Ok(Programs { libshaderc: Native::libshaderc_batch()? })
    }
}

pub struct Work<'a> {
    pub tree: &'a Tree,
    pub fails: bool,
    pub programs: &'a Programs,
}

impl Work<'_> {
    fn unit(&self) -> &Unit {
        &self.tree.units[0]
    }

    /// glslc for one shader. For several, libshaderc on a sample, with all but its start scaled.
    pub fn time_reference(&self, sample: usize) -> Result<f64> {
        let (count, libshaderc) = (self.tree.units.len(), &self.programs.libshaderc);
        if count == 1 {
            let mut glslc = Command::new("glslc");
            glslc.args(self.unit().flags()).arg(&self.unit().file).arg("-o");
            return self.time(glslc.arg(self.tree.output(0)));
        }
        // An odd step reaches both values of every feature.
        let chosen = (0..count).step_by(count.div_ceil(sample) | 1);
        let scale = count as f64 / chosen.len() as f64;
        let starts = (0..3).map(|_| self.time_batch(libshaderc, 0..1));
        let start = median(starts.collect::<Result<_>>()?);
        Ok(start + (self.time_batch(libshaderc, chosen)? - start).max(0.0) * scale)
    }

    fn time_batch(&self, program: &Native, units: impl Iterator<Item = usize>) -> Result<f64> {
        let job = |index: usize| self.tree.units[index].batch_job(&self.tree.output(index));
        let jobs = self.tree.root.join("jobs");
        fs::write(&jobs, units.map(job).collect::<String>())?;
        self.time(program.command().stdin(fs::File::open(jobs)?))
    }

    fn time_command(&self, tool: &str, flags: Vec<String>, output_flag: &str) -> Result<f64> {
        let mut command = tools::product()?;
        command.arg(tool).args(flags).arg(&self.unit().file);
        self.time(command.arg(output_flag).arg(self.tree.output(0)))
    }

    fn time_build(&self, flags: &[&str]) -> Result<f64> {
        let mut build = tools::product()?;
        self.time(
            build.args(["build", "--no-cache", "--commands"]).arg(self.tree.database()).args(flags),
        )
    }

    fn time(&self, command: &mut Command) -> Result<f64> {
        seconds(|| {
            let output = command.stdout(Stdio::null()).output()?;
            let said = String::from_utf8_lossy(&output.stderr);
            let said = said.lines().take(5).collect::<Vec<_>>().join("\n");
            ensure!(
                output.status.success() != self.fails,
                "{command:?}: {}\n{said}",
                output.status
            );
            Ok(())
        })
    }
}

fn glslang_flags(unit: &Unit) -> Vec<String> {
    let mut flags = vec!["-V", "--target-env", "vulkan1.2", "-e", "main", "-Od"];
    flags
        .extend(unit.headers.as_ref().map(|_| "-P#extension GL_GOOGLE_include_directive : enable"));
    flags.extend(unit.is_hlsl().then_some("-D"));
    flags.into_iter().map(String::from).chain(unit.common_flags()).collect()
}
