//! Running modules on a Vulkan driver, through `native/vulkan-host.c`.

pub mod expectations;
pub mod pictures;
pub mod run_time;
mod scene;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};

use crate::tools::Native;

/// A descriptor set and a binding in it.
pub type Slot = (u32, u32);

/// A running host program. After an error it is gone, as it is when a module crashes the driver.
pub struct Device {
    process: Child,
    script: ChildStdin,
    answers: BufReader<ChildStdout>,
    folder: tempfile::TempDir,
    files: usize,
}

impl Device {
    pub fn open(host: &Native, environment: &[(&str, &str)]) -> Result<Device> {
        let folder = tempfile::tempdir()?;
        let mut command = host.command();
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("MESA_SHADER_CACHE_DISABLE", "true").envs(environment.iter().copied());
        let mut process = command.spawn()?;
        let script = process.stdin.take().context("no pipe to the host")?;
        let answers = BufReader::new(process.stdout.take().context("no pipe from the host")?);
        Ok(Device { process, script, answers, folder, files: 0 })
    }

    /// `kind` is `uniform` or `storage`.
    pub fn bind_buffer(&mut self, (set, binding): Slot, kind: &str, bytes: &[u8]) -> Result<()> {
        let file = self.new_file(bytes)?;
        self.say(&format!("buffer {set} {binding} {kind} {file}"))
    }

    /// The host's manual lists the kinds. Each layer is `size` texels square.
    pub fn bind_image(
        &mut self,
        (set, binding): Slot,
        kind: &str,
        size: usize,
        layers: &[Vec<u8>],
    ) -> Result<()> {
        let file = self.new_file(&layers.concat())?;
        self.say(&format!("image {set} {binding} {kind} {size} {} {file}", layers.len()))
    }

    pub fn push_constants(&mut self, bytes: &[u8]) -> Result<()> {
        let file = self.new_file(bytes)?;
        self.say(&format!("push {file}"))
    }

    /// Makes the pipeline that the next runs use: `groups` by `groups` workgroups.
    pub fn prepare_dispatch(&mut self, module: &[u8], groups: usize) -> Result<()> {
        fs::write(self.folder.path().join("compute"), module)?;
        self.say(&format!("dispatch compute {groups} {groups}"))
    }

    pub fn prepare_draw(&mut self, vertex: &[u8], fragment: &[u8], vertices: usize) -> Result<()> {
        fs::write(self.folder.path().join("vertex"), vertex)?;
        fs::write(self.folder.path().join("fragment"), fragment)?;
        self.say(&format!("draw vertex fragment {vertices}"))
    }

    /// Runs the pipeline on the bytes that were bound, and gives the processor time.
    pub fn run(&mut self) -> Result<f64> {
        Ok(self.ask("run")?.trim().parse()?)
    }

    pub fn read(&mut self, (set, binding): Slot) -> Result<Vec<u8>> {
        self.ask(&format!("save {set} {binding} saved"))?;
        Ok(fs::read(self.folder.path().join("saved"))?)
    }

    fn new_file(&mut self, bytes: &[u8]) -> Result<String> {
        self.files += 1;
        let name = self.files.to_string();
        fs::write(self.folder.path().join(&name), bytes)?;
        Ok(name)
    }

    fn say(&mut self, line: &str) -> Result<()> {
        self.script.write_all(format!("{line}\n").as_bytes()).context("the driver has stopped")
    }

    fn ask(&mut self, line: &str) -> Result<String> {
        self.say(line)?;
        let mut answer = String::new();
        ensure!(self.answers.read_line(&mut answer)? > 0, "the driver has stopped");
        Ok(answer)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // It may have ended already, which is as good.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
