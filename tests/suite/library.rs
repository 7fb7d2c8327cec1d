//! The Rust library.

use crate::support::{Tree, assert_has, fragment, has_constant};
use shaderc_watch::{Compiler, Files, Header, Project, Request, Sources, Watcher, compile};
use std::process::Command;
use std::sync::{Arc, Mutex};

fn holds(module: &[u32], value: f32) -> bool {
    has_constant(bytemuck::cast_slice(module), value)
}

#[test]
fn an_includer_is_asked_once_in_each_compile_for_what_is_reached() {
    let lines = "#include <outer>\n#if 0\n#include \"never\"\n#endif\n#include <outer>";
    // A line's number needs a second run of the preprocessor.
    let request = Request::text("a.frag", fragment(lines, "K + 0 * __LINE__"));
    let compiler = Compiler::default();
    for value in [1.0, 2.0, 1.0] {
        let asked = Arc::new(Mutex::new(Vec::new()));
        let log = asked.clone();
        let sources = Sources::includer(move |include| {
            let (name, from) = (include.name, include.from.display());
            log.lock()
                .unwrap()
                .push(format!("{name} {} {from} {}", include.is_quoted, include.depth));
            let text = match name {
                "outer" => "#pragma once\n#include \"inner\"".to_owned(),
                _ => format!("const float K = {value:?};"),
            };
            Ok(Header { name: format!("pack:{name}").into(), bytes: text.into() })
        });
        assert!(holds(&compiler.compile(&request, sources).into_module().unwrap(), value));
        assert_eq!(*asked.lock().unwrap(), ["outer false a.frag 1", "inner true pack:outer 2"]);
    }
    let failure = compile(&request, Sources::includer(|_| Err("not in the pack".into())));
    assert_has(&failure.unwrap_err().to_string(), &["a.frag:2:10: error:", "not in the pack"]);
    assert_eq!(
        compile(&request, Sources::None).unwrap_err().diagnostics[0].code,
        "include_not_found"
    );
}

#[test]
fn a_thread_with_little_stack_compiles_deep_nesting() {
    let value = format!("{}gl_FragCoord.x{}", "sin(".repeat(240), ")".repeat(240));
    let request = Request::text("a.frag", fragment("", &value)).optimize();
    let thread = std::thread::Builder::new().stack_size(64 << 10);
    thread.spawn(move || compile(&request, Sources::None)).unwrap().join().unwrap().unwrap();
}

#[test]
fn a_compiler_sees_each_save_and_a_header_that_appears() {
    let tree = Tree::new(&[
        ("a.frag", &fragment("#include \"h.glsl\"", "K")),
        ("lib/h.glsl", "#define K 1.0"),
    ]);
    let request = Request::file(tree.path("a.frag")).include_path(tree.path("lib"));
    let compiler = Compiler::default();
    let module = || compiler.compile(&request, Files::disk()).into_module().unwrap();
    assert!(holds(&module(), 1.0));
    tree.write("lib/h.glsl", "#define K 2.0");
    assert!(holds(&module(), 2.0));
    tree.write("h.glsl", "#define K 3.0");
    assert!(holds(&module(), 3.0));
}

#[test]
fn a_watcher_gives_the_modules_that_a_save_changed() {
    let tree = Tree::new(&[("a.frag", &fragment("", "1.0")), ("b.frag", &fragment("", "2.0"))]);
    let mut watcher = Watcher::start(Project::open(tree.path("")).unwrap()).unwrap();
    assert_eq!(watcher.next().unwrap().changed.len(), 2);
    let mut after_saving = |value| {
        tree.write(".draft", fragment("", value));
        tree.rename(".draft", "b.frag");
        watcher.next().unwrap()
    };
    let broken = after_saving("oops");
    assert!(broken.changed.is_empty() && broken.failed.contains("b.frag"));
    assert!(broken.diagnostics[0].location.as_ref().unwrap().path.is_absolute());
    let changed = after_saving("3.0").changed;
    assert!(changed.len() == 1 && holds(&changed["b.frag"], 3.0));
    assert_eq!(tree.names(""), ["a.frag", "b.frag"]);
}

/// The test runs itself as the build script, to have an environment and an output of its own.
#[test]
fn a_build_script_writes_rust_and_tells_cargo_what_it_read() {
    if let Some(shaders) = std::env::var_os("SHADERS_OF_BUILD_SCRIPT") {
        return shaderc_watch::build_script(shaders);
    }
    let tree = Tree::new(&[
        ("gpu/a.frag", &fragment("#include \"../lib/h.glsl\"", "K")),
        ("lib/h.glsl", "#define K 1.0"),
    ]);
    let root = tree.path("").canonicalize().unwrap();
    let script = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("a_build_script_writes_rust").env("OUT_DIR", root.join("target"));
        let output = command.env("SHADERS_OF_BUILD_SCRIPT", root.join("gpu")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let rerun = |path: &str| format!("cargo::rerun-if-changed={}\n", root.join(path).display());
    for said in [script(), script()] {
        assert_has(&said, &[&rerun("gpu"), &rerun("gpu/../lib/h.glsl")]);
        assert!(!said.contains("shaders.toml") && !said.contains("cargo::error"), "{said}");
    }
    assert_has(&tree.text("target/gpu.rs"), &["\"a.frag\"", "0x07230203", "pub fn find"]);
    assert_eq!(tree.names("gpu"), ["a.frag"]);
    tree.write("lib/h.glsl", "#define K oops");
    assert_has(&script(), &["cargo::error=", "a.frag:4:", "`oops`"]);
}
