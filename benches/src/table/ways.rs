//! The columns of the table: the ways into the product, and the reference.

use std::fs;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};
use shaderc_watch_compiler::options::Stage;
use shaderc_watch_compiler::{Compiler, Sources};

use crate::engine::Tree;
use crate::timing::daemon::{Peer, request};
use crate::timing::watch::Watcher;
use crate::timing::{median, seconds};
use crate::tools::{self, Native};
use crate::unit::{Disk, Level, Unit};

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
    Way {
        name: "dxc",
        applies: |work| work.unit().is_hlsl(),
        time: |work| work.time_command("dxc", dxc_flags(work.unit()), "-Fo"),
    },
    way("build", |work| work.time_build()),
];

pub const BATCH_WAYS: &[Way] = &[
    way("build", |work| work.time_build()),
    way("+JSON,pack", |work| work.time_pack()),
    way("watch", |work| {
        let start = Instant::now();
        let watcher = Watcher::spawn(&["--commands".as_ref(), &work.tree.database()])?;
        Ok((watcher.last_line()?.0 - start).as_secs_f64())
    }),
    way("daemon", |work| work.time_daemon()),
    way("Rust", |work| work.time_library()),
    way("C", |work| work.time_batch(&work.programs.ours, 0..work.tree.units.len())),
];

/// The programs that drive libshaderc's interface.
pub struct Programs {
    libshaderc: Native,
    ours: Native,
}

impl Programs {
    pub fn build() -> Result<Programs> {
        Ok(Programs { libshaderc: Native::libshaderc_batch()?, ours: Native::our_batch()? })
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

    fn time_build(&self) -> Result<f64> {
        let mut build = tools::product()?;
        self.time(build.args(["build", "--no-cache", "--commands"]).arg(self.tree.database()))
    }

    /// The reference has no reflection and no pack, so this is more work than it does.
    fn time_pack(&self) -> Result<f64> {
        let mut build = tools::product()?;
        build.args(["build", "--no-cache", "--reflect", "--pack", "all.pack"]);
        self.time(build.arg(&self.tree.root))
    }

    /// From its start to its answer.
    fn time_daemon(&self) -> Result<f64> {
        let build = request("build", &json!({ "project": self.tree.root }));
        let start = Instant::now();
        let mut daemon = Peer::start(tools::product()?.arg("daemon"))?;
        daemon.send(&build)?;
        let (answer, time) = (daemon.line()?, start.elapsed());
        let count = &serde_json::from_str::<Value>(&answer)?["result"]
            [if self.fails { "failed" } else { "rebuilt" }];
        ensure!(*count == self.tree.units.len(), "the daemon said {answer:.300}");
        Ok(time.as_secs_f64())
    }

    fn time_library(&self) -> Result<f64> {
        seconds(|| {
            let (compiler, files) = (Compiler::default(), Sources::Files(Arc::new(Disk)));
            self.tree.units.par_iter().enumerate().try_for_each(|(index, unit)| {
                let module = compiler.compile(&unit.request(), files.clone()).module;
                ensure!(module.is_none() == self.fails, "{} is misjudged", unit.file.display());
                let write = |words: Arc<[u32]>| {
                    fs::write(self.tree.output(index), bytemuck::cast_slice(&words))
                };
                Ok(module.map_or(Ok(()), write)?)
            })
        })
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

fn dxc_flags(unit: &Unit) -> Vec<String> {
    let profile = if unit.stage() == Some(Stage::Compute) { "cs_6_0" } else { "ps_6_0" };
    let level = if unit.level == Level::O0 { "-O0" } else { "-O3" };
    let flags = ["-spirv", "-fspv-target-env=vulkan1.2", "-T", profile, level].map(String::from);
    let spelt = |flag: String| if flag == "-g" { "-Zi".to_owned() } else { flag };
    flags.into_iter().chain(unit.common_flags().map(spelt)).collect()
}
