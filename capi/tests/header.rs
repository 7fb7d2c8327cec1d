//! Generates `shaderc.h`, and holds the committed file against it.

use heck::ToSnakeCase;
use shaderc_watch::compiler::options::{Limits, Stage};
use std::path::Path;

const SETTINGS: &str = r#"
language = "C"
header = """
/* The C interface of libshaderc, as shaderc-watch provides it. Generated from capi/src.
 *
 * A null object is always accepted. Functions may run at the same time, except that nothing else
 * may use an object while it is changed or released. */"""
include_guard = "SHADERC_SHADERC_H_"
no_includes = true
sys_includes = ["stdbool.h", "stddef.h", "stdint.h"]
cpp_compat = true
usize_is_size_t = true
documentation_style = "c99"
sort_by = "None"
# A typedef would take names such as `shaderc_compiler` from the programs' variables.
style = "tag"

[export]
include = ["shaderc_env_version", "shaderc_include_type"]
exclude = ["shaderc_limit"]
"#;

/// The stages that have a second name, with `glsl` in it. There is one for each of the compiler's.
const KINDS: [&str; 14] = [
    "vertex",
    "fragment",
    "compute",
    "geometry",
    "tess_control",
    "tess_evaluation",
    "raygen",
    "anyhit",
    "closesthit",
    "miss",
    "intersection",
    "callable",
    "task",
    "mesh",
];

/// What Rust cannot declare: second names of enumerators, and an enum of the compiler's limits.
fn preamble() -> String {
    let mut text = String::from("\n");
    for object in ["compiler", "compile_options", "compilation_result"] {
        text += &format!("typedef struct shaderc_{object} *shaderc_{object}_t;\n");
    }
    text += "typedef struct shaderc_include_result shaderc_include_result;\n";
    text += "\n#define shaderc_target_env_default shaderc_target_env_vulkan\n";
    for kind in KINDS {
        text += &format!("#define shaderc_glsl_{kind}_shader shaderc_{kind}_shader\n");
    }
    text += "\n// The limits that `glslc --show-limits` lists.\ntypedef enum {\n";
    // The rows after these are switches, which libshaderc does not have.
    for (name, _) in Limits::default().values().take_while(|(name, _)| name.starts_with('M')) {
        text += &format!("  shaderc_limit_{},\n", name.to_snake_case());
    }
    text + "} shaderc_limit;"
}

#[test]
fn the_header_is_current() {
    assert_eq!(KINDS.len(), Stage::all().count());
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config: cbindgen::Config = toml::from_str(SETTINGS).unwrap();
    config.after_includes = Some(preamble());
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);

    let path = root.join("include/shaderc/shaderc.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap().replace('\r', "");
    assert!(committed.as_bytes() == generated, "run this test again with UPDATE_HEADER=1");
}
