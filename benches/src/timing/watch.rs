//! The time from saving a shader to its new module, beside one run of glslc.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use super::{median, seconds};
use crate::tools::{glslc, product};
use crate::unit::{copy_tree, shaders_under};

const PATIENCE: Duration = Duration::from_secs(600);
const QUIET: Duration = Duration::from_millis(300);

/// A running `shaderc-watch watch`.
pub struct Watcher {
    process: Child,
    /// Each line that it prints, with the time that it came.
    lines: Receiver<(Instant, String)>,
}

impl Watcher {
    /// Starts one, and waits for its first build.
    pub fn start(arguments: &[&Path]) -> Result<Watcher> {
        let watcher = Watcher::spawn(arguments)?;
        watcher.settle()?;
        Ok(watcher)
    }

    pub fn spawn(arguments: &[&Path]) -> Result<Watcher> {
        let (reader, writer) = std::io::pipe()?;
        let mut command = product()?;
        command.arg("watch").args(arguments).stdin(Stdio::null());
        let process = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
        drop(command);
        let (sender, lines) = channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send((Instant::now(), line)))
        });
        Ok(Watcher { process, lines })
    }

    /// Waits until it has reported a build, and gives its last line with the time of that.
    pub fn last_line(&self) -> Result<(Instant, String)> {
        let mut last = self.lines.recv_timeout(PATIENCE).context("watch reported no build")?;
        while let Ok(line) = self.lines.recv_timeout(QUIET) {
            last = line;
        }
        Ok(last)
    }

    /// The time at which a build ends, which must succeed.
    pub fn settle(&self) -> Result<Instant> {
        let last = self.last_line()?;
        ensure!(!last.1.contains("error") && !last.1.contains("failed"), "watch said: {}", last.1);
        Ok(last.0)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // It may have ended already, which is as good.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Edits `edits` shaders, spread over a copy of `tree`.
pub fn run(tree: &Path, edits: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (sources, modules) = (folder.path().join("sources"), folder.path().join("modules"));
    copy_tree(tree, &sources)?;
    let shaders = shaders_under(&sources)?;
    let watcher = Watcher::start(&[&sources, "--out".as_ref(), &modules])?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for unit in shaders.iter().step_by(shaders.len().div_ceil(edits.max(1)).max(1)) {
        let module = modules.join(unit.file.strip_prefix(&sources)?).with_added_extension("spv");
        let text = with_statement_in_main(&fs::read_to_string(&unit.file)?, 1)
            .with_context(|| format!("{} has no `main`", unit.file.display()))?;
        let before = fs::read(&module).with_context(|| format!("no {}", module.display()))?;
        ours.push(seconds(|| {
            fs::write(&unit.file, text)?;
            wait_for_change(&module, &before)
        })?);
        watcher.settle()?;
        theirs.push(seconds(|| glslc(unit, &folder.path().join("glslc.spv")))?);
    }
    println!("{} edits in a tree of {} shaders, medians", ours.len(), shaders.len());
    let (ours, theirs) = (median(ours), median(theirs));
    println!("from save to new module {:8.2} ms", ours * 1e3);
    println!("one run of glslc        {:8.2} ms   {:.1}x", theirs * 1e3, theirs / ours);
    Ok(())
}

pub fn with_statement_in_main(text: &str, value: usize) -> Option<String> {
    let main = text.rfind("void main")?;
    let (head, body) = text.split_at(main + text[main..].find('{')? + 1);
    Some(format!("{head} float justEdited = {value}.0;{body}"))
}

fn wait_for_change(file: &Path, before: &[u8]) -> Result<()> {
    let start = Instant::now();
    while fs::read(file)? == before {
        ensure!(start.elapsed() < PATIENCE, "{} was not rebuilt", file.display());
        thread::sleep(Duration::from_micros(100));
    }
    Ok(())
}
