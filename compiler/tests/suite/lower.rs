//! The instructions that constructs become.

use crate::support::{assembly, assembly_with, check_with, lines_with, options};
use shaderc_watch_compiler::options::Target;

/// The opcodes in the functions of an assembly, less those that only give them their frame.
fn opcodes(assembly: &str) -> Vec<&str> {
    let code = assembly.lines().skip_while(|line| !line.contains("OpFunction "));
    let opcodes =
        code.filter_map(|line| line.split_whitespace().find_map(|word| word.strip_prefix("Op")));
    opcodes.filter(|op| !matches!(*op, "Function" | "FunctionEnd" | "Label" | "Variable")).collect()
}

#[test]
fn an_argument_is_read_before_a_later_one_changes_it() {
    let assembly = assembly("void f(int a, int b) {}\nvoid main() { int x; f(x, x++); }");
    assert_eq!(opcodes(&assembly)[..4], ["Load", "Load", "IAdd", "Store"]);
}

#[test]
fn a_swizzled_store_writes_only_its_components() {
    let assembly =
        assembly("layout(binding = 0) buffer B { vec4 v; };\nvoid main() { v.xz = vec2(1, 2); }");
    assert!(!opcodes(&assembly).contains(&"Load"));
    assert_eq!(lines_with(&assembly, "OpStore").len(), 2);
}

#[test]
fn a_sampled_image_is_made_in_the_block_that_uses_it() {
    let assembly = assembly(
        "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        void main() { color = texture(sampler2D(t, s), uv.x > 0.5 ? uv.yx : -uv); }",
    );
    let after_merge = assembly.rsplit("OpLabel").next().unwrap();
    assert!(after_merge.contains("OpSampledImage"));
}

#[test]
fn accesses_through_a_reference_promise_no_more_alignment_than_they_have() {
    let assembly = assembly(
        "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference, std430, buffer_reference_align = 16) buffer R { vec4 a; vec2 b; float c; };
        layout(push_constant) uniform P { R r; };
        void main() { r.a = vec4(0); r.c = 0.0; r.a.y = 1.0; }",
    );
    let alignments: Vec<_> = lines_with(&assembly, "Aligned")
        .iter()
        .filter_map(|line| line.rsplit(' ').next())
        .collect();
    assert_eq!(alignments, ["16", "8", "4"]);
}

#[test]
fn expressions_on_specialization_constants_stay_specializable() {
    let assembly = assembly(
        "layout(constant_id = 0) const int n = 4;\nfloat a[n * 2 + 1];\nvoid main() { a[0] = float(n); }",
    );
    assert_eq!(lines_with(&assembly, "OpSpecConstantOp").len(), 2);
    assert!(opcodes(&assembly).contains(&"ConvertSToF"));
}

#[test]
fn depth_is_replaced_only_if_it_is_written() {
    assert_eq!(
        lines_with(&assembly("void main() { gl_FragDepth = 0.5; }"), "DepthReplacing").len(),
        1
    );
    let declared = "layout(depth_greater) out float gl_FragDepth;\nvoid main() {}";
    assert!(lines_with(&assembly(declared), "DepthReplacing").is_empty());
}

#[test]
fn the_position_is_inverted_once_however_it_is_written() {
    let assembly = assembly_with(
        "#pragma shader_stage(vertex)\nvoid main() { gl_Position = vec4(1); gl_Position.y += 1.0; }",
        &options(|o| o.code.invert_y = true),
    );
    assert!(opcodes(&assembly).ends_with(&[
        "FAdd",
        "AccessChain",
        "Store",
        "AccessChain",
        "Load",
        "FNegate",
        "Store",
        "Return"
    ]));
    assert_eq!(lines_with(&assembly, "OpFNegate").len(), 1);
}

#[test]
fn an_empty_initializer_in_a_loop_clears_its_variable_each_time() {
    let assembly = assembly(
        "#extension GL_EXT_null_initializer : require\nvoid main() { for (;;) { vec2 v = {}; } }",
    );
    assert!(opcodes(&assembly).windows(2).any(|pair| pair == ["Branch", "Store"]));
}

#[test]
fn changing_a_cooperative_matrix_s_use_needs_its_capability_whatever_else_changes() {
    for (component, conversion) in
        [("int", "CooperativeMatrixConvertNV"), ("uint", "Bitcast"), ("float", "ConvertSToF")]
    {
        let source = format!(
            "#pragma shader_stage(compute)
            #extension GL_KHR_cooperative_matrix : require
            #extension GL_NV_cooperative_matrix2 : require
            void main() {{
                coopmat<int, 3, 8, 8, gl_MatrixUseAccumulator> sum;
                coopmat<{component}, 3, 8, 8, gl_MatrixUseA>(sum);
            }}"
        );
        let assembly = assembly_with(&source, &options(|o| o.target = Target::vulkan(3)));
        assert_eq!(lines_with(&assembly, "Capability CooperativeMatrixConversionsNV").len(), 1);
        assert!(opcodes(&assembly).ends_with(&[conversion, "Return"]), "{component}");
    }
}

#[test]
fn portable_cooperative_matrices_need_nothing_of_a_vendor() {
    let start = "#pragma shader_stage(compute)
        #extension GL_KHR_cooperative_matrix : require
        #extension GL_EXT_cooperative_matrix_maintenance1 : require
        float add(const in float a, const in float b) { return a + b; }
        float each(const in uint row, const in uint column, const in float a) { return a; }
        void main() {
            coopmat<float, 3, 16, 8, gl_MatrixUseAccumulator> sum;
            coopmat<int, 3, 16, 8, gl_MatrixUseAccumulator> count;
            coopmat<uint, 3, 8, 16, gl_MatrixUseA> turned;";
    let options = options(|o| o.target = Target::vulkan(3));
    for (statement, instruction) in [
        ("coopMatReduceEXT(sum, sum, gl_CooperativeMatrixReduceRowEXT, add)", "MatrixReduce"),
        ("coopMatPerElementEXT(sum, sum, each)", "MatrixPerElementOpNV"),
        ("coopMatGetCoordinateEXT(sum, 1)", "MatrixGetCoordinateEXT %"),
        ("coopmat<uint, 3, 8, 16, gl_MatrixUseAccumulator>(turned)", "MatrixConvert"),
        ("coopMatTransposeEXT(turned, sum)", "ConvertFToU"),
        ("coopMatTransposeEXT(turned, count)", "Bitcast"),
    ] {
        let assembly = assembly_with(&format!("{start} {statement}; }}"), &options);
        assert_eq!(lines_with(&assembly, instruction).len(), 1, "{assembly}");
        assert_eq!(lines_with(&assembly, "SPV_EXT_cooperative_matrix_maintenance1").len(), 1);
        assert!(!assembly.contains("SPV_NV"), "{assembly}");
        let transpositions = lines_with(&assembly, "CooperativeMatrixTransposeEXT").len();
        assert_eq!(transpositions, usize::from(statement.contains("Transpose")));
    }
    let sideways = "coopmat<uint, 3, 8, 16, gl_MatrixUseB>(turned); }";
    check_with(&format!("{start} {sideways} // error: constructor_argument"), &options);
}
