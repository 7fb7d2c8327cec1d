//! A cold build of the generated tree, a build with nothing to do, and builds after edits.
//!
//! The other compilers are given just the units that include the edited file, and are not charged
//! for finding them: the best that make or ninja could do.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shaderc_watch_compiler::session::Session;

use super::watch::Watcher;
use super::{in_process, median, seconds};
use crate::engine::{PERMUTATIONS_PER_MATERIAL, Shape, Tree};
use crate::tools::{self, Native};
use crate::unit::{Disk, Unit};

/// glslc is timed on this many units at most, and its time is scaled to the rest.
const GLSLC_SAMPLE: usize = 64;

struct Edit {
    name: &'static str,
    file: &'static str,
    /// New text goes after the first place where this stands.
    after: &'static str,
    /// The new text; `$` stands for a number that was not used before.
    text: &'static str,
}

const COMMENT: Edit =
    Edit { name: "comment in a header", file: "include/math.glsl", after: "\n", text: "// $\n" };

const EDITS: [Edit; 4] = [
    COMMENT,
    Edit {
        name: "function that all call",
        file: "include/brdf.glsl",
        after: "float a2 = square(alpha)",
        text: " + $e-9",
    },
    Edit {
        name: "code under one #if",
        file: "include/direct.glsl",
        after: "color += surface.sheenColor",
        text: " * 1.0$",
    },
    Edit {
        name: "one material",
        file: "materials/m000.frag",
        after: "float mask =",
        text: " 0.99$ *",
    },
];

impl Edit {
    fn apply(&self, tree: &Tree) -> Result<()> {
        let path = tree.root.join(self.file);
        let old = fs::read_to_string(&path)?;
        let added = self.text.replace('$', &old.len().to_string());
        let new = old.replacen(self.after, &format!("{}{added}", self.after), 1);
        ensure!(new != old, "{} no longer has `{}`", self.file, self.after);
        Ok(fs::write(path, new)?)
    }

    fn includers<'t>(&self, tree: &'t Tree) -> &'t [Unit] {
        let count =
            if self.file.starts_with("include") { usize::MAX } else { PERMUTATIONS_PER_MATERIAL };
        &tree.units[..count.min(tree.units.len())]
    }
}

/// The compilers that are installed.
struct Peers {
    libshaderc: Option<Native>,
    glslc: bool,
    output: PathBuf,
}

impl Peers {
    fn find(output: PathBuf) -> Peers {
        let absent = |name: &str, why: &anyhow::Error| println!("{name} is left out: {why}");
        Peers {
            glslc: tools::sdk().inspect_err(|why| absent("glslc", why)).is_ok(),
            libshaderc: Native::libshaderc_batch()
                .inspect_err(|why| absent("libshaderc", why))
                .ok(),
            output,
        }
    }

    /// The seconds of libshaderc and of glslc.
    fn time(&self, units: &[Unit]) -> Result<[Option<f64>; 2]> {
        fs::create_dir(&self.output)?;
        let libshaderc =
            self.libshaderc.as_ref().map(|program| self.time_libshaderc(program, units));
        let glslc = self.glslc.then(|| self.time_glslc(units));
        fs::remove_dir_all(&self.output)?;
        Ok([libshaderc.transpose()?, glslc.transpose()?])
    }

    fn time_libshaderc(&self, program: &Native, units: &[Unit]) -> Result<f64> {
        let job = |(index, unit): (usize, &Unit)| {
            unit.batch_job(&self.output.join(format!("{index}.spv")))
        };
        let jobs = self.output.join("jobs");
        fs::write(&jobs, units.iter().enumerate().map(job).collect::<String>())?;
        seconds(|| tools::run(program.command().stdin(fs::File::open(jobs)?)))
    }

    fn time_glslc(&self, units: &[Unit]) -> Result<f64> {
        // An odd step reaches both values of every feature.
        let sample = units.par_iter().step_by(units.len().div_ceil(GLSLC_SAMPLE) | 1).enumerate();
        let scale = units.len() as f64 / sample.len() as f64;
        let compile =
            |(index, unit)| tools::glslc(unit, &self.output.join(format!("glslc{index}.spv")));
        Ok(seconds(|| sample.try_for_each(compile))? * scale)
    }
}

pub fn run(shape: Shape, runs: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let tree = Tree::generate(&folder.path().join("tree"), shape)?;
    let peers = Peers::find(folder.path().join("peers"));
    in_process::report_whether_naga_takes(&tree.units[0])?;
    let cores = rayon::current_num_threads();
    println!("{} permutations at {} on {cores} cores", tree.units.len(), shape.level.flag());
    println!("ours: median of {runs}; glslc: scaled from at most {GLSLC_SAMPLE} compiles\n");
    println!(
        "{:24}{:>9}{:>11}{:>11}{:>21}{:>21}",
        "", "written", "build", "watch", "libshaderc", "glslc"
    );

    let cold = time_builds(&tree, runs, &["--no-cache"], || remove_modules(&tree))?;
    print_row("cold", cold, None, peers.time(&tree.units)?);
    time_builds(&tree, 1, &[], || Ok(()))?;
    print_row("nothing changed", time_builds(&tree, runs, &[], || Ok(()))?, None, [None; 2]);
    for edit in &EDITS {
        let build = time_builds(&tree, runs, &[], || edit.apply(&tree))?;
        let (watch, written) = time_watch(&tree, runs, edit)?;
        ensure!(written == build.1, "watch wrote {written} modules, and build {}", build.1);
        print_row(edit.name, build, Some(watch), peers.time(edit.includers(&tree))?);
    }
    println!("\nqueries that run after a {}: {:?}", COMMENT.name, queries_after(&tree, &COMMENT)?);
    Ok(())
}

fn print_row(
    name: &str,
    (build, written): (f64, usize),
    watch: Option<f64>,
    peers: [Option<f64>; 2],
) {
    let watch = watch.map_or(String::new(), |watch| format!("{watch:.3} s"));
    let [libshaderc, glslc] = peers.map(|peer| {
        peer.map_or(String::new(), |peer| format!("{peer:.2} s {:7.1}x", peer / build))
    });
    println!("{name:24}{written:9}{build:9.3} s{watch:>11}{libshaderc:>21}{glslc:>21}");
}

/// The median of `runs` rounds, and how many modules the last one wrote.
fn time_rounds(
    tree: &Tree,
    runs: usize,
    mut round: impl FnMut() -> Result<f64>,
) -> Result<(f64, usize)> {
    let stamp = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let stamps = || -> Vec<Option<SystemTime>> {
        (0..tree.units.len()).map(|index| stamp(&tree.output(index))).collect()
    };
    let (mut times, mut written) = (Vec::new(), 0);
    for _ in 0..runs {
        let before = stamps();
        times.push(round()?);
        written = before.iter().zip(stamps()).filter(|(before, after)| *before != after).count();
    }
    Ok((median(times), written))
}

fn time_builds(
    tree: &Tree,
    runs: usize,
    flags: &[&str],
    prepare: impl Fn() -> Result<()>,
) -> Result<(f64, usize)> {
    let mut build = tools::product()?;
    build.args(["build", "--commands"]).arg(tree.database()).args(flags);
    time_rounds(tree, runs, || {
        prepare()?;
        seconds(|| tools::run(&mut build))
    })
}

fn time_watch(tree: &Tree, runs: usize, edit: &Edit) -> Result<(f64, usize)> {
    // With its modules gone, the watcher compiles everything once, as it has in a day's work.
    remove_modules(tree)?;
    let watcher = Watcher::start(&["--commands".as_ref(), &tree.database()])?;
    time_rounds(tree, runs, || {
        let start = Instant::now();
        edit.apply(tree)?;
        Ok((watcher.settle()? - start).as_secs_f64())
    })
}

fn remove_modules(tree: &Tree) -> Result<()> {
    let modules = (0..tree.units.len()).map(|index| tree.output(index));
    Ok(modules.filter(|module| module.exists()).try_for_each(fs::remove_file)?)
}

/// How often each query runs when a database that has compiled the edit's includers does so again.
fn queries_after(tree: &Tree, edit: &Edit) -> Result<BTreeMap<String, usize>> {
    let mut session = Session::counting(Arc::new(Disk));
    let compile_all = |session: &Session| -> Result<_> {
        let units = edit.includers(tree).par_iter().take(16 * PERMUTATIONS_PER_MATERIAL);
        units
            .try_for_each_with(session.clone(), |session, unit| unit.compile(session).map(drop))?;
        Ok(session.take_query_runs())
    };
    compile_all(&session)?;
    edit.apply(tree)?;
    session.refresh(session.known_paths());
    compile_all(&session)
}
