//! The optimiser: what it promises to keep, and what it must achieve.

use crate::support::{Project, assembly_with, lines_with, options};
use shaderc_watch_compiler::options::{
    DebugInfo, Macro, OptimizationLevel, Options, SpirvVersion, Stage, Target,
};

const LEVELS: [OptimizationLevel; 2] = [OptimizationLevel::Performance, OptimizationLevel::Size];

const COMPUTE: &str = "#pragma shader_stage(compute)
    #extension GL_EXT_control_flow_attributes : require
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Words { uint words[]; };";

fn optimised_with(source: &str, change: impl FnOnce(&mut Options)) -> String {
    let mut options = options(|o| o.code.optimization = OptimizationLevel::Performance);
    change(&mut options);
    assembly_with(source, &options)
}

/// Holds the number of lines with each text against what is expected, at both levels.
#[track_caller]
fn counts(source: &str, expected: &[(&str, usize)]) {
    for level in LEVELS {
        let assembly = optimised_with(source, |o| o.code.optimization = level);
        for &(text, count) in expected {
            assert_eq!(lines_with(&assembly, text).len(), count, "`{text}` in\n{assembly}");
        }
    }
}

#[track_caller]
fn compute_counts(source: &str, expected: &[(&str, usize)]) {
    counts(&format!("{COMPUTE}\n{source}"), expected);
}

#[test]
fn helpers_structs_and_branches_fold_away() {
    compute_counts(
        "struct Pair { uint low; uint high; };
         uint seed = 3u;
         void widen(inout Pair pair) { pair.high *= seed; }
         uint pick(Pair pair) { if (pair.low > 9u) return pair.low; return pair.high; }
         void main() { Pair pair = Pair(1u, 14u); widen(pair); words[0] = pick(pair); }",
        &[("OpLabel", 1), ("OpVariable", 1), ("OpLoad", 0), ("OpConstant %uint 42", 1)],
    );
}

#[test]
fn a_marked_loop_is_unrolled_for_speed_and_its_array_goes() {
    let source = format!(
        "{COMPUTE} void main() {{
            uint row[8];
            [[unroll]] for (int i = 0; i < 8; i++) row[i] = words[i];
            [[unroll]] for (int i = 0; i < 8; i++) words[i] = row[7 - i];
        }}"
    );
    let fast = optimised_with(&source, |_| {});
    assert!(!fast.contains("OpLoopMerge") && !fast.contains("OpTypeArray"), "{fast}");
    let small = optimised_with(&source, |o| o.code.optimization = OptimizationLevel::Size);
    assert_eq!(lines_with(&small, "Unroll").len(), 2);
}

#[test]
fn a_table_is_kept_once() {
    compute_counts(
        "const uint PRIMES[6] = uint[](2u, 3u, 5u, 7u, 11u, 13u);
         uint prime(uint at) { return PRIMES[at]; }
         void main() { words[0] = PRIMES[words[1]] + PRIMES[words[2]] + prime(words[3]); }",
        &[("OpVariable", 2), ("OpStore", 1), ("OpConstantComposite %_arr", 1)],
    );
}

#[test]
fn layers_of_helpers_do_not_multiply() {
    let layer = |n: u32| {
        let below = n - 1;
        format!(
            "uint mix{n}(uint x) {{
                uint a = mix{below}(x + {n}u);
                if (a % 7u == 0u) return a;
                return mix{below}(a ^ x) + mix{below}(a >> 1);
            }}"
        )
    };
    let layers: String = (1..=20).map(layer).collect();
    let source = format!(
        "{COMPUTE} uint mix0(uint x) {{ return x * 31u; }} {layers}
         void main() {{ words[0] = mix20(words[1]); }}"
    );
    let size = |level| optimised_with(&source, |o| o.code.optimization = level).lines().count();
    let plain = size(OptimizationLevel::None);
    assert!(size(OptimizationLevel::Size) < plain);
    assert!(size(OptimizationLevel::Performance) < 10 * plain);
}

#[test]
fn floats_are_not_reassociated() {
    counts(
        "layout(location = 0) in float x; layout(location = 0) out float y;
         void main() { y = ((x + 1e8) - 1e8) * 0.0 + 0.0; }",
        &[("OpFAdd", 2), ("OpFSub", 1), ("OpFMul", 1)],
    );
}

#[test]
fn precise_invariant_and_relaxed_precision_survive() {
    counts(
        "#pragma shader_stage(vertex)
         layout(location = 0) in vec4 a; layout(location = 1) in mediump vec4 b;
         layout(location = 0) out vec4 rough;
         invariant gl_Position;
         vec4 exact(vec4 v) { precise vec4 sum = v * v + v; return sum; }
         mediump vec4 square(mediump vec4 v) { return v * v; }
         void main() { gl_Position = exact(a); rough = square(b); }",
        &[("NoContraction", 2), ("Invariant", 1), ("RelaxedPrecision", 3)],
    );
}

#[test]
fn volatile_and_coherent_accesses_all_happen() {
    for qualifier in ["volatile", "coherent"] {
        let body = format!(
            "layout(binding = 1) {qualifier} buffer Flags {{ uint flag; }};
             void main() {{ uint unused = flag; flag = 1u; flag = 2u; words[0] = flag + flag; }}"
        );
        compute_counts(&body, &[("OpLoad", 3), ("OpStore", 3)]);
    }
}

#[test]
fn buffers_may_overlap() {
    compute_counts(
        "layout(binding = 1) readonly buffer Source { uint source; };
         void main() { words[0] = source; words[1] = source; }",
        &[("OpLoad", 2)],
    );
}

#[test]
fn a_barrier_ends_what_is_known_of_shared_memory() {
    compute_counts(
        "shared uint slot;
         void main() { slot = 1u; barrier(); words[0] = slot; barrier(); slot = 2u; }",
        &[("OpLoad", 1), ("OpStore", 3)],
    );
}

#[test]
fn a_helper_invocation_is_asked_again_after_demotion() {
    counts(
        "#extension GL_EXT_demote_to_helper_invocation : require
         layout(location = 0) out vec2 y;
         void main() { y.x = float(gl_HelperInvocation); demote; y.y = float(gl_HelperInvocation); }",
        &[("OpLoad", 2), ("OpDemote", 1)],);
}

#[test]
fn nonuniform_reaches_the_image_through_a_call() {
    let assembly = optimised_with(
        "#extension GL_EXT_nonuniform_qualifier : require
         layout(binding = 0) uniform sampler2D maps[];
         layout(location = 0) flat in int which; layout(location = 0) out vec4 y;
         vec4 fetch(int at) { return texture(maps[nonuniformEXT(at)], vec2(0)); }
         void main() { y = texture(maps[which], vec2(0)) + fetch(which); }",
        |_| {},
    );
    let image = lines_with(&assembly, "OpImageSample")[1].split_whitespace().nth(4).unwrap();
    assert!(assembly.contains(&format!("OpDecorate {image} NonUniform")), "{assembly}");
}

#[test]
fn specialization_constants_are_not_folded() {
    compute_counts(
        "layout(constant_id = 0) const uint COUNT = 1u;
         layout(constant_id = 1) const bool UNUSED = true;
         void main() { [[unroll]] for (uint i = 0u; i < COUNT; i++) words[i] = i * COUNT; }",
        &[("SpecId", 2), ("OpLoopMerge", 1), ("OpIMul", 1)],
    );
}

#[test]
fn convergent_operations_stay_under_their_condition() {
    for operation in ["dFdx(x)", "subgroupAdd(x)", "texture(map, vec2(x)).x"] {
        let source = format!(
            "#extension GL_KHR_shader_subgroup_arithmetic : require
             layout(binding = 0) uniform sampler2D map;
             layout(location = 0) in float x; layout(location = 0) out float y;
             void main() {{ float z = {operation}; if (x > 0.0) z = {operation}; y = z; }}"
        );
        counts(&source, &[("OpPhi", 1), ("OpSelect ", 0)]);
    }
}

#[test]
fn an_unknown_instruction_passes_through() {
    compute_counts(
        "#extension GL_EXT_spirv_intrinsics : require
         spirv_instruction(extensions = [\"SPV_KHR_shader_clock\"], capabilities = [5055], id = 5056)
         uvec2 clock(uint scope);
         void main() { uint before = words[0]; clock(3u); clock(3u); words[1] = before + words[0]; }",
        &[("OpReadClockKHR", 2), ("OpLoad", 2)],
    );
}

const UNUSED: &str = "#extension GL_ARB_gpu_shader_int64 : require
    layout(binding = 1) uniform Tuning { int64_t gain; } tuning;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec4 unwritten;
    void main() {
        float gain = float(tuning.gain);
        color = vec4(gl_FragCoord.x + 1.0);
    }";

#[test]
fn unused_resources_go_with_their_types_and_capabilities() {
    counts(UNUSED, &[("Binding", 0), ("Int64", 0), ("OpName", 0), ("Location", 2)]);
    assert!(optimised_with(UNUSED, |o| o.code.preserve_bindings = true).contains("Binding 1"));
}

#[test]
fn interface_names_can_stay_without_the_source() {
    let assembly = optimised_with(UNUSED, |o| {
        (o.code.keep_names, o.code.preserve_bindings) = (true, true);
    });
    assert!(assembly.contains("\"color\"") && assembly.contains("OpMemberName %Tuning 0 \"gain\""));
    assert!(!assembly.contains("OpSource"));
}

#[test]
fn lines_survive_inlining() {
    let source = "layout(location = 0) in float x; layout(location = 0) out float y;
        float twice(float v) {
            return v * 2.0;
        }
        void main() { y = twice(x) - x; }";
    let assembly = optimised_with(source, |o| o.code.debug = DebugInfo::Lines);
    let line_of = |op| {
        let before = assembly.lines().take_while(|line| !line.contains(op));
        before.filter(|line| line.contains("OpLine")).last()?.split_whitespace().nth(2)
    };
    assert_eq!((line_of("OpFMul"), line_of("OpFSub")), (Some("3"), Some("5")), "{assembly}");
}

#[test]
fn the_target_keeps_its_version_and_its_rules() {
    let source = "layout(location = 0) in vec2 x; layout(location = 0) out vec2 y;
        void main() { vec2 z = x; if (x.x > 0.0) z = -x; y = z; }";
    let on = |spirv| optimised_with(source, |o| o.target = Target { spirv, ..Target::vulkan(1) });
    let (older, newer) = (on(SpirvVersion(3)), on(SpirvVersion(4)));
    assert!(older.contains("OpPhi") && !older.contains("OpSelect "), "{older}");
    assert!(newer.contains("Version: 1.4") && newer.contains("OpSelect "), "{newer}");
}

#[test]
fn permutations_share_the_functions_that_they_have_in_common() {
    let source = "#version 460
        layout(location = 0) out float y;
        float square(float v) { return v * v; }
        float fourth(float v) { return square(square(v)); }
        void main() { y = fourth(gl_FragCoord.x) * SCALE; }";
    let project = Project::new(&[("shader.frag", source)]);
    for scale in ["2.0", "3.0", "4.0"] {
        let options = options(|o| {
            o.stage = Some(Stage::Fragment);
            o.code.optimization = OptimizationLevel::Performance;
            o.preprocessor.macros =
                vec![Macro::Define { name: "SCALE".into(), value: scale.into() }];
        });
        assert!(project.compile("shader.frag", &options).module.is_some());
    }
    assert_eq!(project.session.take_query_runs().get("optimise_function"), Some(&2));
}

#[test]
fn an_index_that_folds_to_less_than_zero_loses_its_sign() {
    let main = "void main() { int at = -1; if (words[0] > 0) words[at] = 1; }";
    counts(&format!("{COMPUTE}{main}"), &[("%int -1", 0), ("%uint 4294967295", 1)]);
}
