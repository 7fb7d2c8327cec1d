//! A folder of shaders, and the program run in it.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderc-watch");

/// A fragment shader that has `before` after its `#version`, and writes `value`.
pub fn fragment(before: &str, value: &str) -> String {
    format!(
        "#version 450\n{before}\nlayout(location = 0) out float result;\nvoid main() {{ result = {value}; }}\n"
    )
}

/// Whether a module has this float constant.
pub fn has_constant(module: &[u8], value: f32) -> bool {
    let words: Vec<_> = module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    words.windows(4).any(|words| words[0] == (4 << 16 | 43) && words[3] == value.to_bits())
}

pub struct Tree(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The JSON lines of this type.
    pub fn json(&self, kind: &str) -> Vec<Value> {
        let lines = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["type"] == kind).collect()
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Tree {
        let tree = Tree(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| tree.write(name, text));
        tree
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).or_else(|_| fs::remove_dir_all(self.path(name))).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Whether the module `name` exists and has this float constant.
    pub fn holds(&self, name: &str, value: f32) -> bool {
        fs::read(self.path(name)).is_ok_and(|module| has_constant(&module, value))
    }

    pub fn modified(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    pub fn set_modified(&self, name: &str, time: SystemTime) {
        fs::File::options().write(true).open(self.path(name)).unwrap().set_modified(time).unwrap();
    }

    /// The files under `folder` that are not hidden.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.files_but(folder, |name| name.starts_with('.'))
    }

    /// The hidden ones too, but for the build state.
    pub fn outputs(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.files_but(folder, |name| name == ".shaderc-watch")
    }

    fn files_but(&self, folder: &str, is_left_out: fn(&str) -> bool) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !is_left_out(&entry.file_name().to_string_lossy())
        };
        let entries = walkdir::WalkDir::new(&root).into_iter().filter_entry(is_shown).flatten();
        let name =
            |path: &Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        entries
            .filter_map(|entry| Some((name(entry.path()), fs::read(entry.path()).ok()?)))
            .collect()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    /// Compiles `source` with `compiler` and gives what the program prints.
    pub fn output_of(&self, compiler: &[&str], source: &str) -> Vec<u8> {
        let mut command = Command::new(compiler[0]);
        let compiled = command
            .args(&compiler[1..])
            .args([source, "-o", "program"])
            .current_dir(self.path(""))
            .output()
            .unwrap();
        assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
        let ran = Command::new(self.path("program")).current_dir(self.path("")).output().unwrap();
        assert!(ran.status.success());
        ran.stdout
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn spawn(&self, args: &str, stderr: Stdio) -> Child {
        self.command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .unwrap()
    }

    pub fn run_with_input(&self, args: &str, input: &str) -> Run {
        let mut child = self.spawn(args, Stdio::piped());
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
            bytes: output.stdout,
        }
    }

    /// Runs the program, which must end with `code`.
    #[track_caller]
    pub fn run(&self, code: i32, args: &str) -> Run {
        let run = self.run_with_input(args, "");
        assert_eq!(run.code, code, "{args}\n{}{}", run.stdout, run.stderr);
        run
    }

    /// Builds, and gives how many units were compiled and how many modules changed.
    #[track_caller]
    pub fn build(&self, args: &str) -> (u64, u64) {
        let summary =
            &self.run(0, &format!("build {args} --message-format json")).json("summary")[0];
        (summary["compiled"].as_u64().unwrap(), summary["rebuilt"].as_u64().unwrap())
    }

    /// Starts watching, and waits for the first line of the type `first`.
    pub fn watch_until(&self, args: &str, first: &str) -> Watcher {
        Watcher::start(self.command(&format!("{args} --message-format json")), first)
    }

    pub fn watch(&self, args: &str) -> Watcher {
        self.watch_until(args, "summary")
    }
}

pub struct Watcher {
    child: Child,
    lines: Receiver<Value>,
}

impl Watcher {
    /// Starts a command that prints JSON, and waits for the first line of the type `first`.
    pub fn start(mut command: Command, first: &str) -> Watcher {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        let watcher = Watcher { child, lines };
        watcher.line(|line| line["type"] == first);
        watcher
    }

    /// Closes its standard input, and gives whether it then ends well.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub fn finish(&mut self) -> bool {
        self.child.wait().unwrap().success()
    }

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for a line that `is_it` accepts. The limit only keeps a failing test from hanging.
    #[track_caller]
    pub fn line(&self, mut is_it: impl FnMut(&Value) -> bool) -> Value {
        let deadline = Instant::now() + Duration::from_secs(90);
        let mut passed = Vec::new();
        loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if is_it(&line) => return line,
                Ok(line) => passed.push(line.to_string()),
                Err(error) => panic!("{error}, after:\n{}", passed.join("\n")),
            }
        }
    }

    /// Waits for a build after which `is_done` holds.
    #[track_caller]
    pub fn until(&self, mut is_done: impl FnMut() -> bool) {
        if !is_done() {
            self.line(|line| line["type"] == "summary" && is_done());
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
