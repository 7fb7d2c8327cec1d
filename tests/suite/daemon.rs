//! The daemon's methods, through standard input and output.

use crate::daemon_client::{Client, manifest, module, request};
use crate::support::{Tree, assert_has, fragment, has_constant};
use serde_json::{Value, json};
use std::io::Write;

fn project(values: usize) -> Tree {
    Tree::new(&[
        ("shaders.toml", &manifest(values)),
        ("a.frag", &fragment("#include \"h.glsl\"", "K + N")),
        ("h.glsl", "const float K = 100.0;"),
    ])
}

#[test]
fn a_file_gives_its_module_reflection_and_dependencies() {
    let tree = Tree::new(&[
        ("src/a.frag", &fragment("#include \"h.glsl\"", "K * N")),
        ("lib/h.glsl", "const float K = 2.0;"),
    ]);
    let (_daemon, mut client) = Client::start(&tree, "");
    let options = json!({ "include": "lib", "defines": { "N": 3 }, "optimize": "size" });
    let result =
        client.compile(json!({ "file": "src/a.frag", "options": options, "reflect": true }));
    tree.run(0, "build -I lib -D N=3 --optimize=size");
    assert_eq!(module(&result), tree.read("src/a.frag.spv"));
    assert_eq!(result["reflection"]["outputs"][0]["name"], "result");
    let root = tree.path("").canonicalize().unwrap();
    assert_eq!(result["dependencies"], json!([root.join("src/a.frag"), root.join("lib/h.glsl")]));
    assert_eq!(result["missing"], json!([root.join("src/h.glsl")]));

    let command = "glslc -I../lib -DN=4 -g a.frag -o -";
    let words: Vec<_> = command.split(' ').collect();
    let result = client.compile(json!({ "command": words, "directory": "src" }));
    assert!(has_constant(&module(&result), 8.0));
}

#[test]
fn a_request_sees_the_last_save_and_only_its_own_buffers() {
    let tree = project(2);
    let (_daemon, mut client) = Client::start(&tree, "");
    let unit = json!({ "project": ".", "key": "a.frag:N=2" });
    let modified = tree.modified("h.glsl");
    for value in 200..230u8 {
        tree.write("h.glsl", format!("const float K = {value}.0;"));
        tree.set_modified("h.glsl", modified);
        assert!(has_constant(&module(&client.compile(unit.clone())), f32::from(value) + 2.0));
    }
    let mut unsaved = unit.clone();
    unsaved["text"] = fragment("#include \"new.glsl\"\n#include \"h.glsl\"", "K * M * N").into();
    unsaved["buffers"] = json!({ "./h.glsl": "#define K 5.0", "new.glsl": "#define M 7.0" });
    assert!(has_constant(&module(&client.compile(unsaved)), 70.0));
    assert!(has_constant(&module(&client.compile(unit)), 231.0));
}

#[test]
fn a_request_sees_the_last_save_of_the_manifest_and_new_files() {
    let tree = project(1);
    let (_daemon, mut client) = Client::start(&tree, "");
    let unit = |key: &str| json!({ "project": ".", "key": key });
    let plain = module(&client.compile(unit("a.frag:N=1")));
    tree.write("shaders.toml", format!("debug = 'lines'\n{}", manifest(1)));
    assert!(module(&client.compile(unit("a.frag:N=1"))).len() > plain.len());

    assert_eq!(client.refusal("compile", unit("b.frag:N=1")).0, 1);
    tree.write("b.frag", fragment("", "9.0"));
    assert!(has_constant(&module(&client.compile(unit("b.frag:N=1"))), 9.0));
    tree.remove("a.frag");
    assert_has(&client.refusal("compile", unit("a.frag:N=1")).1, &["no unit has the key"]);
    assert_eq!(client.call("units", json!({ "project": "." }))["keys"], json!(["b.frag:N=1"]));
    tree.write("shaders.toml", "optimise = 'size'");
    assert_has(
        &client.refusal("compile", unit("b.frag:N=1")).1,
        &["shaders.toml:1:1", "`optimize`"],
    );
}

#[test]
fn errors_in_a_shader_are_a_result() {
    let tree = project(1);
    let (_daemon, mut client) = Client::start(&tree, "");
    let buffers = json!({ "h.glsl": "\nconst float K = oops;" });
    let options = json!({ "defines": { "N": 1 } });
    let result =
        client.compile(json!({ "file": "a.frag", "options": options, "buffers": buffers }));
    let (diagnostic, root) = (&result["diagnostics"][0], tree.path("").canonicalize().unwrap());
    assert_eq!((&result["module"], &diagnostic["severity"]), (&Value::Null, &json!("error")));
    assert_eq!(diagnostic["location"]["file"], json!(root.join("h.glsl")));
    assert_eq!(diagnostic["location"]["line"], 2);
    assert_eq!(diagnostic["included_from"][0]["file"], json!(root.join("a.frag")));
}

#[test]
fn bad_requests_are_refused_by_name() {
    let tree = project(1);
    let (_daemon, mut client) = Client::start(&tree, "");
    for (params, word) in [
        (json!({}), "give `file`"),
        (json!(["a.frag"]), "is an object"),
        (json!({ "flie": "a.frag" }), "`flie`"),
        (json!({ "file": "a.frag", "stage": "pixel" }), "`pixel`"),
        (json!({ "file": "a.frag", "options": { "optimise": "size" } }), "`optimize`"),
        (json!({ "project": ".", "key": "a.frag:N=1", "options": {} }), "go with `file`"),
        (json!({ "command": ["glslc", "-E", "a.frag"] }), "one module"),
        (json!({ "command": ["cc", "a.c"] }), "starts with glslc"),
    ] {
        let (code, message) = client.refusal("compile", params);
        assert!(code == -32602 && message.contains(word), "{code} {message}");
    }
    assert_eq!(client.refusal("link", json!({})).0, -32601);
    for (line, code) in [
        ("{\"jsonrpc\":", -32700),
        ("Content-Length: 52", -32700),
        ("7", -32600),
        ("[]", -32600),
        (r#"{"id":1,"method":"status"}"#, -32600),
        (r#"{"jsonrpc":"2.0","id":{},"method":"status"}"#, -32600),
    ] {
        client.send(line);
        let response = client.read().unwrap();
        assert_eq!((&response["id"], &response["error"]["code"]), (&Value::Null, &json!(code)));
    }
    client.input.write_all(&vec![b'x'; 65 << 20]).unwrap();
    client.send("");
    assert_has(&client.read().unwrap().to_string(), &["at most 64 MiB"]);
    assert_eq!(client.call("status", json!({}))["clients"], 1);
}

#[test]
fn an_array_is_answered_in_an_array_and_a_notification_not_at_all() {
    let silent = json!({ "jsonrpc": "2.0", "method": "status" });
    let array = json!([
        request(1, "status", json!({})),
        silent,
        5,
        request(Value::Null, "status", json!({}))
    ]);
    let run =
        project(1).run_with_input("daemon", &format!("\u{feff}{silent}\r\n\n[{silent}]\n{array}"));
    let responses: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.code, responses.as_array().unwrap().len()), (0, 3));
    assert_eq!((&responses[0]["id"], &responses[1]["error"]["code"]), (&json!(1), &json!(-32600)));
    assert_eq!(responses[2]["result"]["protocol"], 1);
}

#[test]
fn a_client_may_send_everything_before_it_reads() {
    let padding = "// A remark that fills the pipe.\n".repeat(20);
    let compile = |id: u16| {
        let params = json!({ "file": "x.frag", "text": fragment(&padding, &format!("{id}.5")) });
        format!("{}\n", request(id, "compile", params))
    };
    let input = (0..500).map(compile).collect::<String>()
        + &request("end", "shutdown", json!({})).to_string();
    let run = project(1).run_with_input("daemon", &input);
    let mut responses: Vec<Value> = run.stdout.lines().map(|it| it.parse().unwrap()).collect();
    assert_eq!((responses.pop().unwrap()["id"].take(), responses.len()), (json!("end"), 500));
    for response in responses {
        assert!(has_constant(
            &module(&response["result"]),
            response["id"].as_f64().unwrap() as f32 + 0.5
        ));
    }
}

#[test]
fn a_build_writes_and_a_batch_streams_the_same_modules() {
    let tree = project(3);
    let (_daemon, mut client) = Client::start(&tree, "");
    assert_eq!(client.call("batch", json!({ "project": "." }))["compiled"], 3);
    assert!(!tree.has("out"));
    assert_eq!(client.call("build", json!({ "project": "." }))["rebuilt"], 3);
    let mut streamed = [(); 3].map(|()| module(&client.notification("unit")));
    let mut written: Vec<_> = tree.files("out").into_values().collect();
    streamed.sort();
    written.sort();
    assert_eq!(streamed[..], written);
    assert_eq!(client.call("build", json!({ "project": "." }))["compiled"], 0);
    assert_eq!(tree.build("."), (0, 0));
}

/// Its modules are far more than a pipe holds, so the batch cannot end before they are read.
#[test]
fn a_compile_overtakes_a_batch_which_can_be_cancelled() {
    let tree = project(20_000);
    let (_daemon, mut client) = Client::start(&tree, "-j 1");
    client.send(request("all", "batch", json!({ "project": "." })));
    assert_eq!(client.notification("unit")["batch"], "all");
    module(&client.compile(json!({ "file": "x.frag", "text": fragment("", "1.0") })));
    client.send(request("all", "status", json!({})));
    assert_has(&client.response("all").to_string(), &["still in use"]);
    assert_eq!(client.call("cancel", json!({ "id": "all" }))["found"], true);
    assert_eq!(client.response("all")["error"]["code"], -32800);
    assert_eq!(client.call("cancel", json!({ "id": "all" }))["found"], false);
}

#[test]
fn a_subscriber_is_told_which_modules_changed() {
    let tree = project(2);
    tree.write("b.frag", fragment("", "1.0"));
    let (mut daemon, mut client) = Client::start(&tree, "");
    client.call("subscribe", json!({ "project": "." }));
    let first = client.notification("changed");
    assert_eq!(
        (&first["subscription"], first["changed"].as_array().unwrap().len()),
        (&json!("subscribe"), 4)
    );
    let mut after_saving = |name: &str, text: &str| {
        tree.write(".draft", text);
        tree.rename(".draft", name);
        client.notification("changed")
    };
    let both = json!(["a.frag:N=1", "a.frag:N=2"]);
    assert_eq!(after_saving("h.glsl", "const float K = 5.0;")["changed"], both);
    assert_eq!(after_saving("h.glsl", "const float K = 5.0; // The same.")["changed"], json!([]));
    let broken = after_saving("h.glsl", "const float K = oops;");
    assert_eq!((&broken["failed"], broken["diagnostics"].as_array().unwrap().len()), (&both, 1));
    assert_eq!(after_saving("h.glsl", "const float K = 5.0;")["changed"], both);
    assert_eq!(after_saving("shaders.toml", "[[")["diagnostics"][0]["code"], "bad_toml");
    let removed = after_saving("shaders.toml", &manifest(1))["removed"].take();
    assert_eq!(removed, json!(["a.frag:N=2", "b.frag:N=2"]));
    assert!(!tree.has("out"));

    assert_eq!(client.call("cancel", json!({ "id": "subscribe" }))["found"], true);
    client.send(request("again", "subscribe", json!({ "project": "." })));
    client.notification("changed");
    client.input = Box::new(std::io::sink());
    assert!(daemon.0.wait().unwrap().success());
}

#[test]
fn changing_buffers_do_not_pile_up() {
    let tree = project(1);
    let (_daemon, mut client) = Client::start(&tree, "--memory 1");
    for value in 0..1500u16 {
        let text = fragment("#include \"b.glsl\"", "K");
        let buffers = json!({ "b.glsl": format!("const float K = {value}.5;") });
        let result = client.compile(json!({ "file": "x.frag", "text": text, "buffers": buffers }));
        assert!(has_constant(&module(&result), f32::from(value) + 0.5));
        let kept = client.call("status", json!({}))["memory"].as_u64().unwrap();
        assert!((1..1_200_000).contains(&kept), "{kept}");
    }
}

const SEEDS: [&str; 7] = [
    r#"{"jsonrpc":"2.0","id":1,"method":"compile","params":{"file":"a.frag","options":{"defines":{"N":1}},"reflect":true}}"#,
    r#"{"jsonrpc":"2.0","id":2,"method":"compile","params":{"project":".","key":"a.frag:N=2","buffers":{"h.glsl":"float K;"}}}"#,
    r#"[{"jsonrpc":"2.0","id":"b","method":"batch","params":{"project":"."}},{"jsonrpc":"2.0","id":3,"method":"status"}]"#,
    r#"{"jsonrpc":"2.0","id":4,"method":"build","params":{"project":"shaders.toml","profile":"release"}}"#,
    r#"{"jsonrpc":"2.0","id":5,"method":"subscribe","params":{"project":"."}}"#,
    r#"{"jsonrpc":"2.0","id":6,"method":"cancel","params":{"id":5}}"#,
    r#"{"jsonrpc":"2.0","id":7,"method":"units","params":{"project":"."}}"#,
];

fn serve(input: &[u8]) -> Vec<Value> {
    let output = shaderc_watch::daemon::serve_in_sandbox(input).unwrap();
    String::from_utf8(output).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn mangled_messages_get_well_formed_answers() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let mut input = random.choose_multiple(SEEDS, 3).join("\n").into_bytes();
        for _ in 0..random.usize(..4) {
            let (at, from) = (random.usize(..input.len()), random.usize(..input.len()));
            match random.u8(..3) {
                0 => input[at] = random.u8(..),
                1 => drop(input.remove(at)),
                _ => input.insert(at, input[from]),
            }
        }
        input.extend(format!("\n{}", request("last", "status", json!({}))).bytes());
        let messages = serve(&input);
        assert!(messages.iter().any(|message| message["id"] == "last"));
        for message in
            messages.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), |all| all))
        {
            assert!(message["jsonrpc"] == "2.0" && message["error"]["code"] != -32603, "{message}");
        }
    }
}

#[test]
fn the_sandbox_has_no_way_out() {
    let outside = project(1);
    let ask = |method, params| serve(request(1, method, params).to_string().as_bytes()).remove(0);
    for path in [outside.path(""), "..".into()] {
        assert_eq!(ask("build", json!({ "project": path }))["error"]["code"], -32602);
    }
    let text = fragment(&format!("#include \"{}\"", outside.path("h.glsl").display()), "K");
    let result = &ask("compile", json!({ "file": "x.frag", "text": text }))["result"];
    assert_eq!(result["diagnostics"][0]["code"], "include_not_found");
}

/// In the page, `-->` is a request and `<--` is what comes, with `...` for any string.
#[test]
fn the_manual_shows_real_exchanges() {
    fn fits(shown: &Value, real: &Value) -> bool {
        match (shown, real) {
            (Value::Object(shown), _) => shown.iter().all(|(key, it)| fits(it, &real[key])),
            (Value::Array(shown), Value::Array(real)) => {
                shown.len() == real.len() && shown.iter().zip(real).all(|(a, b)| fits(a, b))
            }
            (Value::String(shown), Value::String(real)) => {
                shown.split("...").all(|it| real.contains(it))
            }
            _ => shown == real,
        }
    }
    let tree = project(2);
    let (_daemon, mut client) = Client::start(&tree, "");
    let page = include_str!("../../docs/daemon.md");
    let lines = page.lines().filter_map(|line| line.split_at_checked(4));
    let exchanges: Vec<_> = lines.filter(|(arrow, _)| ["--> ", "<-- "].contains(arrow)).collect();
    assert!(exchanges.len() > 6);
    for (arrow, text) in exchanges {
        if arrow == "--> " {
            client.send(text);
        } else {
            let real = client.read().unwrap();
            assert!(fits(&text.parse().unwrap(), &real), "{text}\nis not\n{real}");
        }
    }
}
