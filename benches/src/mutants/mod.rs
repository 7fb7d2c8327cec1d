//! Half-typed source: every prefix of a tree's files, and seeded slips in them. Each must give
//! errors or a valid module at `-O0` and `-O`, and be accepted if and only if libshaderc accepts it.
//!
//! A mutant reaches the compiler as a save does in watch mode: as an edit to a live session.

mod edits;
mod findings;
mod referee;
mod trial;

use std::fs;
use std::io::{Seek, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use shaderc_watch_compiler::options::{Conventions, DebugInfo, Target};
use shaderc_watch_compiler::session::Request;

use crate::tools::Native;
use crate::unit::{Level, Unit, new_session, shaders_under};
use edits::Editor;
use findings::{Findings, Oddity};
use referee::Referee;
use trial::Trial;

/// A mutant that takes longer counts as a hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// The file with the mutant that is being tried, which is left by a hang or a stack overflow.
const LATEST: &str = "latest";

/// The least share of the compared mutants on which we must agree with libshaderc, in percent.
const LEAST_AGREEMENT: f64 = 99.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of shaders; those that do not compile as they are are left out
    #[arg(required = true)]
    trees: Vec<PathBuf>,
    #[arg(long, default_value_t = 20_000)]
    count: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most slips in a mutant: the next is made in one that is still sound
    #[arg(long, default_value = "1")]
    slips: NonZeroUsize,
    /// Compile with full debug information
    #[arg(long)]
    debug: bool,
    /// Also try every prefix of every file
    #[arg(long)]
    prefixes: bool,
    /// Also give the mutants to libshaderc
    #[arg(long)]
    compare: bool,
    /// The minor version of Vulkan; a shader that needs a later one gets 1.3
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(..5))]
    vulkan: u8,
    /// Where an example of each finding is kept
    #[arg(long, default_value = "target/mutants")]
    keep: PathBuf,
}

/// A shader, with options under which it compiles.
#[derive(Clone)]
struct Subject {
    unit: Unit,
    vulkan: u8,
    /// Whether bindings and locations are given automatically.
    automatic: bool,
    conventions: Conventions,
    debug: DebugInfo,
}

impl Subject {
    fn request(&self, level: Level) -> Request {
        let mut request = self.unit.at(level).request();
        let options = &mut request.options;
        options.target = Target::vulkan(self.vulkan);
        options.interface.auto_bindings = self.automatic;
        options.interface.auto_locations = self.automatic;
        options.code.debug = self.debug;
        options.warnings.lints = true;
        options.language.hlsl.iter_mut().for_each(|hlsl| hlsl.conventions = self.conventions);
        request
    }
}

/// A source or a header, with the first shader that reads it.
struct File {
    subject: Subject,
    path: PathBuf,
    text: String,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let latest = arguments.keep.join(LATEST);
    let (starting, started) = mpsc::channel();
    let worker = std::thread::Builder::new().stack_size(8 << 20);
    let worker = worker.spawn(move || try_all(&arguments, &starting))?;
    let silence = std::iter::repeat_with(|| started.recv_timeout(PATIENCE)).find_map(Result::err);
    ensure!(silence != Some(RecvTimeoutError::Timeout), "{} hangs", latest.display());
    let findings = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    findings.print_counts();
    conclude(&findings)
}

/// Tells `starting` of each mutant before it is tried.
fn try_all(arguments: &Arguments, starting: &mpsc::Sender<()>) -> Result<Findings> {
    fs::create_dir_all(&arguments.keep)?;
    let mut latest = fs::File::create(arguments.keep.join(LATEST))?;
    let mut announce = |text: &str| -> Result<()> {
        latest.rewind()?;
        latest.write_all(text.as_bytes())?;
        latest.set_len(text.len() as u64)?;
        Ok(starting.send(())?)
    };
    let files = files(arguments)?;
    let names = edits::names(files.iter().map(|file| file.text.as_str()));
    let program = Native::referee()?;
    let mut referee = Referee::start(&program)?;
    let mut findings = Findings::new(arguments.keep.clone());
    let mut rng = Rng::with_seed(arguments.seed);
    for (index, file) in files.iter().enumerate() {
        let mut trial = Trial::new(file, &mut referee, &mut findings);
        let compare = arguments.compare && trial.reference_takes_original()?;
        let (mut base, mut slips) = (file.text.clone(), 0);
        for _ in 0..(arguments.count + index) / files.len() {
            let mutant = Editor::new(&base, file.subject.unit.is_hlsl(), &names).mutant(&mut rng);
            announce(&mutant)?;
            if trial.judge(&mutant, &base, compare)? {
                slips = (slips + 1) % arguments.slips;
                base = if slips == 0 { file.text.clone() } else { mutant };
            }
        }
        for (end, _) in file.text.char_indices().filter(|_| arguments.prefixes) {
            announce(&file.text[..end])?;
            trial.judge(&file.text[..end], &file.text, false)?;
        }
    }
    Ok(findings)
}

fn files(arguments: &Arguments) -> Result<Vec<File>> {
    // libshaderc knows only glslang's way with HLSL.
    let conventions = if arguments.compare { Conventions::Glslang } else { Conventions::Dxc };
    let debug =
        if arguments.debug { DebugInfo::NonSemantic { source: true } } else { DebugInfo::Names };
    let settings = [(arguments.vulkan, false), (arguments.vulkan, true), (3, true)];
    let mut files: Vec<File> = Vec::new();
    for tree in &arguments.trees {
        for unit in shaders_under(tree)? {
            let session = new_session();
            let compiles = |(vulkan, automatic)| {
                let subject = Subject { unit: unit.clone(), vulkan, automatic, conventions, debug };
                let compiled = session.compile(&subject.request(Level::O0)).ok()?;
                compiled.module.map(|_| (subject, compiled.dependencies))
            };
            let Some((subject, read)) = settings.into_iter().find_map(compiles) else { continue };
            for dependency in read.iter().filter(|it| it.fingerprint.is_some()) {
                let path = dependency.resolved.to_path_buf();
                let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
                // These spell out SPIR-V, which goes into the module as it is written.
                let is_raw = text.contains("spirv_intrinsics") || text.contains("vk::ext_");
                if !is_raw && files.iter().all(|known| known.text != text) {
                    files.push(File { subject: subject.clone(), path, text });
                }
            }
        }
    }
    ensure!(!files.is_empty(), "no shader in these folders compiles");
    Ok(files)
}

fn conclude(findings: &Findings) -> Result<()> {
    let Findings { mutants, accepted, validated, compared, .. } = *findings;
    let faults = findings.count(&[Oddity::Panic, Oddity::InvalidModule, Oddity::Inconsistent]);
    println!(
        "{mutants} mutants, {accepted} accepted, {validated} distinct modules validated: \
         {faults} faults"
    );
    ensure!(faults == 0, "{faults} mutants give neither errors nor a valid module");
    if compared > 0 {
        let unsound = findings.count(&[Oddity::ReferenceFails]);
        let differ = findings.count(&[Oddity::OnlyWeAccept, Oddity::OnlyWeRefuse]);
        let agreement = 100.0 - 100.0 * differ as f64 / (compared - unsound) as f64;
        println!(
            "{compared} compared: libshaderc crashes or writes an invalid module on {unsound}, and \
             differs from us on {differ} of the rest ({agreement:.2}% agree)"
        );
        ensure!(agreement >= LEAST_AGREEMENT, "fewer than {LEAST_AGREEMENT}% agree");
    }
    Ok(())
}
