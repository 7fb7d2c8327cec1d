//! Faults that users have reported of other compilers.

use crate::support::{Project, assembly, assembly_with, check, compile_with, lines_with, options};
use shaderc_watch_compiler::options::{DebugInfo, Target};

const COMPUTE: &str = "#pragma shader_stage(compute)
layout(binding = 0) buffer Data { int ints[4]; float floats[4]; };";

#[track_caller]
fn compute(code: &str) -> String {
    assembly(&format!("{COMPUTE}\n{code}"))
}

/// The id that the first line with this text defines.
#[track_caller]
fn id_of<'a>(assembly: &'a str, text: &str) -> &'a str {
    lines_with(assembly, text).first().and_then(|line| line.split(' ').next()).expect(assembly)
}

fn is_decorated(assembly: &str, id: &str, decoration: &str) -> bool {
    assembly.contains(&format!("OpDecorate {id} {decoration}"))
}

#[test]
fn a_loop_counter_ends_with_its_loop() {
    let shader = |counter| {
        format!(
            "{COMPUTE}\nvoid main() {{
                int n = 5;
                for (int {counter} = 0; {counter} < 3; {counter}++) if ({counter} > 1) ints[0]++;
                n = 7;
            }}"
        )
    };
    let bare = options(|o| o.code.debug = DebugInfo::Stripped);
    assert_eq!(assembly_with(&shader("n"), &bare), assembly_with(&shader("other"), &bare));
}

#[test]
fn constants_are_rounded_to_their_own_type() {
    check(
        "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
        const float16_t HALF = 4099.0hf;
        const float SINGLE = 33554433.0;
        int proof[int(HALF) == 4100 && int(SINGLE) == 33554432 ? 1 : -1];
        void main() {}",
    );
}

#[test]
fn precise_reaches_through_a_constructor_into_a_member() {
    let text = compute(
        "struct Sample { int tag; precise float value; };
        void main() {
            float mixed = floats[0] * floats[1] + floats[2];
            Sample kept = Sample(1, mixed);
        }",
    );
    for operation in ["OpFMul", "OpFAdd"] {
        assert!(is_decorated(&text, id_of(&text, operation), "NoContraction"), "{text}");
    }
}

#[test]
fn a_struct_with_a_bool_is_copied_between_layouts_as_integers() {
    let source = "#pragma shader_stage(compute)
        struct Switch { bool on; mat2 turn; };
        layout(binding = 0) buffer Pair { layout(row_major) Switch a; Switch b; };
        void main() { b = a; }";
    let text = assembly_with(source, &options(|o| o.target = Target::vulkan(1)));
    let defines = |id: &str| lines_with(&text, &format!("{id} = ")).remove(0);
    let pointee =
        |pointer: &str| defines(defines(pointer).split(' ').nth(3).unwrap()).rsplit(' ').next();
    let stores = lines_with(&text, "OpStore");
    assert!(!stores.is_empty());
    for store in stores {
        let operands: Vec<_> = store.split(' ').collect();
        assert_eq!(pointee(operands[1]), defines(operands[2]).split(' ').nth(3), "{text}");
    }
}

#[test]
fn a_function_takes_the_format_of_the_image_it_is_passed() {
    let text = compute(
        "layout(binding = 1, rgba8) uniform writeonly image2D small;
        layout(binding = 2, r32f) uniform writeonly image2D large;
        void clear(writeonly image2D target) { imageStore(target, ivec2(0), vec4(0)); }
        void main() { clear(small); clear(large); }",
    );
    assert_eq!(lines_with(&text, "OpImageWrite").len(), 2, "{text}");
    assert!(!text.contains("Unknown"), "{text}");
}

#[test]
fn a_computed_constant_cannot_have_a_constant_id() {
    let source = "layout(constant_id = 0) const int WIDTH = 2;
        layout(constant_id = 1) const int TWICE = 2 * WIDTH;
        void main() {}";
    assert_eq!(error_lines(source), [2]);
}

#[test]
fn a_reference_cannot_be_less_aligned_than_its_scalars() {
    let source = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Wide { double value; };
        void main() {}";
    assert_eq!(error_lines(source), [2]);
}

#[test]
fn each_independent_error_is_reported_once() {
    let source = "void main() {
        vec2 short_of_one = vec3(0);
        short_of_one.x = misspelt;
        short_of_one.y = dot(false, true);
    }";
    assert_eq!(error_lines(source), [2, 3, 4]);
}

fn error_lines(source: &str) -> Vec<u32> {
    let compiled = compile_with(source, &options(|_| {}));
    assert!(compiled.module.is_none());
    compiled.diagnostics.iter().map(|found| found.location.as_ref().unwrap().line).collect()
}

#[test]
fn a_sampler_made_from_a_nonuniform_texture_is_nonuniform() {
    let text = assembly(
        "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform texture2D atlas[];
        layout(binding = 1) uniform sampler nearest;
        layout(location = 0) flat in int page;
        layout(location = 0) out vec4 color;
        void main() { color = texture(sampler2D(atlas[nonuniformEXT(page)], nearest), vec2(0)); }",
    );
    assert!(is_decorated(&text, id_of(&text, "= OpSampledImage"), "NonUniform"), "{text}");
}

#[test]
fn the_workgroup_size_and_its_built_in_share_one_specialization_constant() {
    let source = format!(
        "{COMPUTE}\nlayout(local_size_y_id = 7) in;
        void main() {{ uvec3 size = gl_WorkGroupSize; ints[0] = int(size.y); }}"
    );
    let text = assembly_with(&source, &options(|o| o.target = Target::vulkan(3)));
    let [decoration] = lines_with(&text, "SpecId 7")[..] else { panic!("{text}") };
    let constant = decoration.split(' ').nth(1).unwrap();
    for user in ["LocalSizeId", "OpSpecConstantComposite"] {
        assert!(lines_with(&text, user)[0].split(' ').any(|word| word == constant), "{text}");
    }
}

#[test]
fn a_side_effect_runs_only_when_its_operand_is_needed() {
    for guarded in
        ["ints[0] > 0 ? bump() : false", "ints[0] > 0 && bump()", "ints[0] > 0 || bump()"]
    {
        let text = compute(&format!(
            "bool bump() {{ return ++ints[1] > 0; }} void main() {{ bool result = {guarded}; }}"
        ));
        let position = |opcode| text.find(opcode).expect(&text);
        assert!(position("OpBranchConditional") < position("OpFunctionCall"), "{text}");
    }
}

#[test]
fn an_atomic_works_on_a_buffer_member() {
    assert!(compute("void main() { atomicAdd(ints[2], 1); }").contains("OpAtomicIAdd"));
}

#[test]
fn a_continuation_before_crlf_joins_empty_lines_and_comments() {
    check(
        "#define SUM 1 \\\r\n\\\r\n + 2\r\n// The next line is a part of this comment. \\\r\n#undef SUM\r\n\
         int proof[SUM == 3 ? 1 : -1];\r\nvoid main() {}\r\n",
    );
}

#[test]
fn a_windows_path_in_a_line_directive_keeps_its_backslashes() {
    let source = "#version 450\n#line 12 \"tools\\raw\\noise.glsl\"\nvoid main() { nothing; }";
    let compiled = Project::new(&[("main", source)]).compile("main", &options(|_| {}));
    let at = compiled.diagnostics[0].location.as_ref().unwrap();
    assert_eq!((at.renamed.as_deref(), at.line), (Some(r"tools\raw\noise.glsl"), 12));
}

#[test]
fn a_marked_header_with_pragma_once_is_read_once() {
    let main = "\u{feff}#version 450\n#include \"a\"\n#include \"a\"\nvoid main() { f(); }";
    let project = Project::new(&[("main", main), ("a", "\u{feff}#pragma once\nvoid f() {}")]);
    assert_eq!(project.compile("main", &options(|_| {})).diagnostics, []);
}
