//! What an edit runs again.

use crate::support::{Project, options, request};
use shaderc_watch_compiler::options::Macro;
use shaderc_watch_compiler::session::Source;
use std::collections::BTreeMap;
use std::sync::Arc;

const HEADER: &str = "
#define SCALE 2.0
float shade(float x) { return x * SCALE; }
float unused(float x) { return x + 3.0; }
#if FOG
float fog(float x) { return x - 4.0; }
#else
float fog(float x) { return x; }
#endif
";

const SHADER: &str = r#"#version 450
#include "light.glsl"
layout(location = 0) in float depth;
layout(location = 0) out float color;
void main() { color = fog(shade(depth)) + LEVEL; }
"#;

/// Four permutations of one shader, two of them with fog.
struct Tree {
    project: Project,
    modules: Vec<Arc<[u32]>>,
}

impl Tree {
    fn built() -> Tree {
        let project = Project::new(&[("light.glsl", HEADER), ("main.frag", SHADER)]);
        let mut tree = Tree { project, modules: Vec::new() };
        tree.build();
        tree
    }

    fn build(&mut self) -> Runs {
        let define = |name: &str, n: u32| Macro::Define { name: name.into(), value: n.to_string() };
        let compile = |n: u32| {
            let macros = vec![define("FOG", n % 2), define("LEVEL", n / 2)];
            let options = options(|o| o.preprocessor.macros = macros);
            self.project.compile("main.frag", &options).module.unwrap()
        };
        self.modules = (0..4).map(compile).collect();
        Runs(self.project.session.take_query_runs())
    }

    fn edit(&mut self, old: &str, new: &str) -> Runs {
        self.project.edit("light.glsl", old, new);
        self.build()
    }
}

#[derive(Debug)]
struct Runs(BTreeMap<String, usize>);

impl Runs {
    fn of<const N: usize>(&self, queries: [&str; N]) -> [usize; N] {
        queries.map(|query| self.0.get(query).copied().unwrap_or(0))
    }

    fn total(&self) -> usize {
        self.0.values().sum()
    }
}

#[test]
fn a_build_with_no_edit_runs_nothing() {
    assert_eq!(Tree::built().build().total(), 0);
}

#[test]
fn a_comment_or_white_space_edit_lexes_one_file_and_nothing_else() {
    let mut tree = Tree::built();
    for (old, new) in [
        ("float shade", "// A remark.\n\nfloat shade"),
        ("x * SCALE", "x*/* twice */\n\tSCALE"),
        ("#define SCALE 2.0", "  #  define SCALE \\\n 2.0 // Bright."),
    ] {
        let runs = tree.edit(old, new);
        assert_eq!((runs.of(["lex"]), runs.total()), ([1], 1), "{runs:?}");
    }
}

#[test]
fn a_comment_edit_reaches_a_use_of_the_line_number() {
    let mut tree = Tree::built();
    tree.edit("2.0", "__LINE__");
    let before = tree.modules.clone();
    tree.edit("float shade", "// A remark.\nfloat shade");
    assert_ne!(tree.modules, before);
}

#[test]
fn a_body_is_typed_and_lowered_once_for_all_permutations_and_its_callers_not_at_all() {
    let runs = Tree::built().edit("x * SCALE", "x / SCALE");
    assert_eq!(runs.of(["parse", "typed", "lower", "emit"]), [1, 1, 1, 4], "{runs:?}");
}

#[test]
fn a_new_signature_types_the_callers_again() {
    let runs = Tree::built().edit("shade(float x)", "shade(const float x)");
    assert_eq!(runs.of(["parse", "typed"]), [1, 3], "{runs:?}");
}

#[test]
fn an_edit_in_a_group_goes_further_only_where_the_group_is_entered() {
    let runs = Tree::built().edit("4.0", "5.0");
    assert_eq!(runs.of(["preprocess", "resolve", "typed", "emit"]), [4, 2, 1, 2], "{runs:?}");
}

#[test]
fn an_edit_to_an_uncalled_function_emits_nothing() {
    let runs = Tree::built().edit("3.0", "6.0");
    assert_eq!(runs.of(["typed", "lower", "emit"]), [1, 0, 0], "{runs:?}");
}

#[test]
fn an_edit_and_a_cold_build_give_the_same_bytes() {
    let mut edited = Tree::built();
    edited.edit("x * SCALE", "sin(x)");
    let header = HEADER.replace("x * SCALE", "x * x");
    edited.edit("sin(x)", "x * x");
    let project = Project::new(&[("main.frag", SHADER), ("light.glsl", &header)]);
    let mut cold = Tree { project, modules: Vec::new() };
    cold.build();
    assert_eq!(edited.modules, cold.modules);
}

#[test]
fn a_header_that_appears_is_found_and_shadows_a_later_one() {
    let main = "#version 450\n#include \"a\"\nvoid main() {}";
    let mut project = Project::new(&[("main", main)]);
    let options = options(|o| o.preprocessor.include_paths.push("lib".into()));
    let mut message_after = |path, text| {
        project.write(path, text);
        project.compile("main", &options).diagnostics.remove(0).message
    };
    assert!(message_after("other", "").contains("cannot find"));
    assert_eq!(message_after("lib/a", "#error far"), "#error far");
    assert_eq!(message_after("a", "#error near"), "#error near");
}

#[test]
fn a_buffer_shares_all_but_its_own_text() {
    let tree = Tree::built();
    let text = SHADER.replace("LEVEL", "0").replace("450\n", "450\n#define FOG 1\n");
    let mut request = request("", &options(|_| {}));
    request.sources = vec![Source::Text { name: "buffer".into(), bytes: text.as_bytes().into() }];
    let module = tree.project.session.compile(&request).unwrap().module;
    assert_eq!(module.as_ref(), Some(&tree.modules[1]));
    let runs = Runs(tree.project.session.take_query_runs());
    assert_eq!(runs.of(["lex", "parse", "typed"]), [1, 0, 0], "{runs:?}");
}
