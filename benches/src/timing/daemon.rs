//! How soon a daemon answers for an edited shader: beside libshaderc in process, while a batch runs,
//! and after a long day. A time runs from writing the request to reading the whole response.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::median;
use super::watch::with_statement_in_main;
use crate::engine::{Shape, Tree};
use crate::tools::{Native, product};
use crate::unit::{Level, project_path};

/// Each contestant has this many edits in a row, so that neither runs with the other's cache.
const TURN: usize = 100;
/// Between the requests that are made while the batch runs, which leaves it most of the machine.
const KEYSTROKE: Duration = Duration::from_millis(2);

#[derive(clap::Args)]
pub struct Arguments {
    /// A fragment shader without includes [default: Test/control_flow.frag]
    shader: Option<PathBuf>,
    /// Edits that both compilers are given
    #[arg(long, default_value_t = 2000)]
    edits: usize,
    /// Units of the batch
    #[arg(long, default_value_t = 10_000)]
    permutations: u32,
    /// Requests of the long day
    #[arg(long, default_value_t = 100_000)]
    requests: usize,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let shader = arguments.shader.clone().unwrap_or_else(|| project_path("Test/control_flow.frag"));
    let mut editor = Editor {
        daemon: Peer::start(product()?.arg("daemon"))?,
        text: fs::read_to_string(shader)?,
        edits: 0,
        other_lines: Vec::new(),
    };
    beside_libshaderc(&mut editor, arguments.edits)?;
    during_a_batch(&mut editor, arguments.permutations)?;
    editor.daemon = Peer::start(product()?.arg("daemon"))?;
    all_day(&mut editor, arguments.requests)
}

fn beside_libshaderc(editor: &mut Editor, edits: usize) -> Result<()> {
    let program = Native::libshaderc_latency()?;
    let mut libshaderc = Peer::start(&mut program.command())?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..edits.div_ceil(TURN) {
        ours.extend(editor.times(TURN)?);
        for _ in 0..TURN {
            libshaderc.send(&format!("{}\0", editor.edited()?))?;
            theirs.push(libshaderc.line()?.trim().parse()?);
        }
    }
    println!("{} edits of a shader of {} lines, medians", ours.len(), editor.text.lines().count());
    let (ours, theirs) = (median(ours), median(theirs));
    println!("daemon, there and back {:8.3} ms", ours * 1e3);
    println!("libshaderc, in process {:8.3} ms   {:.1}x", theirs * 1e3, theirs / ours);
    Ok(())
}

fn during_a_batch(editor: &mut Editor, permutations: u32) -> Result<()> {
    let folder = tempfile::tempdir()?;
    Tree::generate(folder.path(), Shape { permutations, seed: 1, level: Level::O0 })?;
    editor.daemon.send(&request("build", &json!({ "project": folder.path() })))?;
    let (start, mut times) = (Instant::now(), Vec::new());
    let built: Value = loop {
        std::thread::sleep(KEYSTROKE);
        times.push(editor.time()?);
        if let Some(line) = editor.other_lines.pop() {
            break serde_json::from_str(&line)?;
        }
    };
    let result = &built["result"];
    ensure!(result["rebuilt"] == permutations && result["failed"] == 0, "the build gave {built}");
    let (count, time) = (times.len(), start.elapsed());
    println!("\n{count} edits while {permutations} units were built in {time:.1?}");
    println!("{}", spread(times));
    Ok(())
}

fn all_day(editor: &mut Editor, requests: usize) -> Result<()> {
    println!("\n{requests} edits on a new daemon, in fifths");
    for _ in 0..5 {
        let times = editor.times(requests.div_ceil(5))?;
        let status = fs::read_to_string(format!("/proc/{}/status", editor.daemon.process.id()));
        let status = status.unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        println!("{}, peak memory {}", spread(times), peak.map_or("not known here", str::trim));
    }
    Ok(())
}

fn spread(mut times: Vec<f64>) -> String {
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| {
        let rank = (times.len() * percent).div_ceil(100).saturating_sub(1);
        times.get(rank).map_or(f64::NAN, |time| time * 1e3)
    };
    format!("median {:.3} ms, 99th percentile {:.3} ms, worst {:.1} ms", at(50), at(99), at(100))
}

/// Its id is its method's name.
pub fn request(method: &str, params: &Value) -> String {
    format!("{}\n", json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }))
}

struct Editor {
    daemon: Peer,
    text: String,
    edits: usize,
    /// What came that was no answer to a compile.
    other_lines: Vec<String>,
}

impl Editor {
    /// A text that no compiler has seen.
    fn edited(&mut self) -> Result<String> {
        self.edits += 1;
        with_statement_in_main(&self.text, self.edits).context("the shader has no `main`")
    }

    fn time(&mut self) -> Result<f64> {
        let request = request("compile", &json!({ "file": "edited.frag", "text": self.edited()? }));
        let start = Instant::now();
        self.daemon.send(&request)?;
        loop {
            let line = self.daemon.line()?;
            let time = start.elapsed().as_secs_f64();
            let response: Value = serde_json::from_str(&line)?;
            if response["id"] == "compile" {
                ensure!(response["result"]["module"].is_string(), "the daemon said {line}");
                return Ok(time);
            }
            self.other_lines.push(line);
        }
    }

    fn times(&mut self, count: usize) -> Result<Vec<f64>> {
        (0..count).map(|_| self.time()).collect()
    }
}

/// A program that answers in lines.
pub struct Peer {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(command: &mut Command) -> Result<Peer> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        Ok(Peer { process, input, output: BufReader::with_capacity(1 << 16, output) })
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        Ok(self.input.write_all(text.as_bytes())?)
    }

    pub fn line(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.output.read_line(&mut line)? > 0, "the program ended without an answer");
        Ok(line)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // It may have ended already, which is as good.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
