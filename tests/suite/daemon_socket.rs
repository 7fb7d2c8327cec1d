//! The daemon on a socket, with many clients.
#![cfg(unix)]

use crate::daemon_client::{Client, Daemon, manifest, module, request};
use crate::support::{Tree, assert_has, fragment, has_constant};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};

fn listen(tree: &Tree) -> Daemon {
    let mut child = tree.spawn("daemon --socket .socket --memory 1", Stdio::inherit());
    let mut line = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "Listening on .socket\n");
    Daemon(child)
}

fn connect(tree: &Tree) -> Client {
    client_on(UnixStream::connect(tree.path(".socket")).unwrap())
}

fn client_on(stream: UnixStream) -> Client {
    Client::new(stream.try_clone().unwrap(), BufReader::new(stream))
}

/// The limit only keeps a failing test from hanging.
fn wait_until_alone(client: &mut Client) {
    assert!((0..2_000_000).any(|_| client.call("status", json!({}))["clients"] == 1));
}

#[test]
fn a_live_socket_is_refused_and_a_stale_one_taken_over() {
    let tree = Tree::new(&[("notes", "mine")]);
    let first = listen(&tree);
    assert_eq!(tree.path(".socket").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_has(&tree.run(1, "daemon --socket .socket").stderr, &["another daemon"]);
    assert_eq!(connect(&tree).call("status", json!({}))["process"], first.0.id());
    drop(first);
    assert!(tree.has(".socket"));

    let mut second = listen(&tree);
    let (mut idle, mut client) = (connect(&tree), connect(&tree));
    idle.call("status", json!({}));
    client.call("shutdown", json!({}));
    assert!(client.read().is_none() && !tree.has(".socket"));
    assert!(second.0.wait().unwrap().success() && idle.read().is_none());

    assert_has(&tree.run(1, "daemon --socket notes").stderr, &["not a socket"]);
    assert_eq!(tree.text("notes"), "mine");
}

#[test]
fn a_client_that_does_not_read_holds_up_no_other() {
    let tree = Tree::new(&[
        ("big/shaders.toml", &manifest(20_000)),
        ("big/a.frag", &fragment("", "N")),
        ("small/a.frag", &fragment("", "2.0")),
    ]);
    let _daemon = listen(&tree);
    let (mut slow, mut other) = (connect(&tree), connect(&tree));
    slow.send(request(1, "batch", json!({ "project": "big" })));
    slow.notification("unit");
    (0..2000).for_each(|_| slow.send("nonsense"));
    assert_eq!(other.call("build", json!({ "project": "small" }))["rebuilt"], 1);
    let result = other.compile(json!({ "project": "big", "key": "a.frag:N=7" }));
    assert!(has_constant(&module(&result), 7.0));
    assert_eq!(other.call("status", json!({}))["builds"], 1);
    drop(slow);
    wait_until_alone(&mut other);
    assert_eq!(other.call("status", json!({}))["builds"], 0);
}

/// All name the same files, and each has other text in them.
fn unsaved(client: usize, round: usize) -> [String; 2] {
    let value = if round % 4 == 3 { "oops" } else { "scale(N)" };
    let header =
        format!("float scale(float x) {{ return x * {}.0 + {}.0; }}", client % 5, round % 3);
    [fragment(&format!("#include \"h.glsl\"\n#define N {}.0", client + round), value), header]
}

fn compile_params([text, header]: &[String; 2]) -> Value {
    json!({ "file": "x.frag", "text": text, "buffers": { "h.glsl": header } })
}

/// The module or the first error of a new process, which has the text in files.
fn cold([text, header]: &[String; 2]) -> Result<Vec<u8>, Value> {
    let tree = Tree::new(&[("x.frag", text), ("h.glsl", header)]);
    let run = tree.run_with_input("build --message-format json", "");
    if run.code == 0 {
        Ok(tree.read("x.frag.spv"))
    } else {
        Err(run.json("diagnostic")[0]["message"].clone())
    }
}

/// Leaves a connection, in the middle of a request, to a process that is then killed.
fn die(tree: &Tree, number: usize, round: usize) {
    let stream = UnixStream::connect(tree.path(".socket")).unwrap();
    let mut client = client_on(stream.try_clone().unwrap());
    let holder = Command::new("cat").stdin(Stdio::piped()).stdout(OwnedFd::from(stream)).spawn();
    let mut holder = holder.unwrap();
    let compile = request(1, "compile", compile_params(&unsaved(number, round))).to_string();
    match round % 4 {
        0 => client.input.write_all(&compile.as_bytes()[..compile.len() / 2]).unwrap(),
        1 => client.send(compile),
        2 => {
            client.send(request(1, "batch", json!({ "project": "." })));
            client.notification("unit");
        }
        _ => drop(client.call("subscribe", json!({ "project": "." }))),
    }
    drop(client);
    holder.kill().unwrap();
    holder.wait().unwrap();
}

#[test]
fn sixteen_clients_of_which_some_are_killed_get_what_a_cold_compile_gives() {
    let tree = Tree::new(&[
        ("shaders.toml", &manifest(400)),
        ("a.frag", &fragment("#include \"h.glsl\"", "scale(N)")),
        ("h.glsl", "float scale(float x) { return -x; }"),
    ]);
    tree.run(0, "build -D N=1");
    let saved = tree.files("out").into_values().next().unwrap();
    let _daemon = listen(&tree);
    let work = |number: usize| {
        let mut client = connect(&tree);
        for round in 0..8 {
            if number.is_multiple_of(3) {
                die(&tree, number, round);
            }
            let texts = unsaved(number, round);
            let result = client.compile(compile_params(&texts));
            match cold(&texts) {
                Ok(bytes) => assert_eq!(module(&result), bytes),
                Err(message) => assert_eq!(result["diagnostics"][0]["message"], message),
            }
            let unit = client.compile(json!({ "project": ".", "key": "a.frag:N=1" }));
            assert_eq!(module(&unit), saved);
        }
    };
    std::thread::scope(|scope| (0..16).for_each(|number| drop(scope.spawn(move || work(number)))));
    let mut last = connect(&tree);
    wait_until_alone(&mut last);
    assert_eq!(last.call("status", json!({}))["subscriptions"], 0);
}
