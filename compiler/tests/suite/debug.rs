//! The content of debug information, read back from the words.

use crate::support::{Project, options};
use shaderc_watch_compiler::options::DebugInfo;
use std::collections::HashMap;

const HEADER: &str = "float twice(float v) {\n    return v * 2.0;\n}\n";
const MAIN: &str = "#version 460
#include \"twice.glsl\"
struct Light { vec3 color; float range; };
layout(binding = 0) uniform Scene { float time; Light light; } scene;
layout(location = 0) out float result;
void main() {
    for (int i = 0; i < 2; i++) {
        float part = twice(scene.time);
        result += part;
    }
}
";

const SOURCE: u32 = 3;
const LINE: u32 = 8;
const EXT_INST: u32 = 12;

struct Module {
    instructions: Vec<(u32, Vec<u32>)>,
    /// Strings, numbers and records by id, as text. A record is its first operand.
    shown: HashMap<u32, String>,
}

fn text(words: &[u32]) -> String {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8(bytes.collect()).unwrap()
}

impl Module {
    fn new(main: &str, debug: DebugInfo) -> Module {
        let project = Project::new(&[("main.frag", main), ("twice.glsl", HEADER)]);
        let words =
            project.compile("main.frag", &options(|o| o.code.debug = debug)).module.unwrap();
        let (mut rest, mut module) =
            (&words[5..], Module { instructions: Vec::new(), shown: HashMap::new() });
        while let Some(&head) = rest.first() {
            let (own, later) = rest.split_at((head >> 16) as usize);
            let shown = match (head & 0xffff, &own[1..]) {
                (7, [id, string @ ..]) => Some((*id, text(string))),
                (43, [_, id, value]) => Some((*id, value.to_string())),
                (EXT_INST, [_, id, _, _, first, ..]) => {
                    module.shown.get(first).map(|first| (*id, first.clone()))
                }
                _ => None,
            };
            module.shown.extend(shown);
            module.instructions.push((head & 0xffff, own[1..].to_vec()));
            rest = later;
        }
        module
    }

    fn all(&self, opcode: u32) -> impl Iterator<Item = &[u32]> {
        self.instructions.iter().filter(move |inst| inst.0 == opcode).map(|inst| &inst.1[..])
    }

    /// Some operands of each record of a kind.
    fn records(&self, kind: u32, operands: &[usize]) -> Vec<String> {
        let show = |words: &[u32]| {
            operands.iter().map(|at| &self.shown[&words[4 + at]][..]).collect::<Vec<_>>().join(" ")
        };
        self.all(EXT_INST).filter(|words| words[3] == kind).map(show).collect()
    }
}

#[test]
fn lines_follow_the_code_into_includes() {
    let module = Module::new(MAIN, DebugInfo::Lines);
    let mut lines: Vec<_> =
        module.all(LINE).map(|words| format!("{}:{}", module.shown[&words[0]], words[1])).collect();
    lines.dedup();
    assert_eq!(
        lines,
        [
            "main.frag:7",
            "main.frag:8",
            "main.frag:9",
            "main.frag:7",
            "main.frag:11",
            "twice.glsl:2"
        ]
    );
    assert_eq!(
        module.all(SOURCE).map(|words| text(&words[3..])).collect::<Vec<_>>(),
        [MAIN, HEADER]
    );
}

#[test]
fn functions_scopes_and_variables_are_described() {
    let module = Module::new(MAIN, DebugInfo::NonSemantic { source: false });
    assert_eq!(module.records(20, &[0, 2, 3]), ["main main.frag 6", "twice twice.glsl 1"]);
    assert_eq!(module.records(21, &[1, 3]), ["7 main", "8 main.frag"]);
    assert_eq!(module.records(26, &[0, 1, 3]), ["i int 7", "part float 8", "v float 1"]);
    assert_eq!(module.records(18, &[0, 1, 3]), ["scene Scene 4", "result float 5"]);
    assert_eq!(module.records(28, &[0]), ["i", "part", "v"]);
    assert_eq!(module.records(107, &[0]), ["main"]);
}

#[test]
fn members_of_blocks_have_their_offsets_in_bits() {
    let module = Module::new(MAIN, DebugInfo::NonSemantic { source: false });
    assert_eq!(
        module.records(11, &[0, 5, 6]),
        ["time 0 32", "color 0 96", "range 96 32", "light 128 128"]
    );
}

#[test]
fn a_long_source_is_continued() {
    let long = format!("{MAIN}{}", "// é\n".repeat(120_000));
    let module = Module::new(&long, DebugInfo::NonSemantic { source: true });
    assert_eq!(module.records(35, &[1]).remove(0) + &module.records(102, &[0]).concat(), long);
    let module = Module::new(&long, DebugInfo::Lines);
    let first = module.all(SOURCE).map(|words| text(&words[3..])).take(1);
    assert_eq!(first.chain(module.all(2).map(text)).collect::<String>(), long);
}
