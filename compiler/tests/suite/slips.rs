//! What a slip of the hand can make of a sound shader. Each of these once gave an invalid module, or
//! was judged otherwise than the specification says.

use crate::support::{assembly, check, check_with, lines_with, options};
use shaderc_watch_compiler::options::Target;

const COMPUTE: &str = "#pragma shader_stage(compute)\n";

#[test]
fn the_outputs_of_a_mesh_shader_are_only_written() {
    check(
        "#pragma shader_stage(mesh)
        #extension GL_EXT_mesh_shader : require
        layout(max_vertices = 3, max_primitives = 1, triangles) out;
        layout(location = 0) out float shade[];
        void set(out float value) { value = 1.0; }
        void flip() { shade[0] = -shade[0]; } // error: mesh_output_read
        void main() {
            set(shade[1]);
            gl_MeshVerticesEXT[0].gl_Position.y *= -1.0; // error: mesh_output_read
        }",
    );
}

#[test]
fn a_depth_that_is_read_must_be_written() {
    let start = "layout(location = 0) out float c;\n";
    check(&format!("{start}void main() {{ c = gl_FragDepth; }} // error: depth_never_written"));
    check(&format!(
        "{start}void f() {{ gl_FragDepth = 0.5; }} void main() {{ f(); c = gl_FragDepth; }}"
    ));
}

#[test]
fn a_tile_image_has_the_kind_of_its_output() {
    check(
        "#extension GL_EXT_shader_tile_image : require
        layout(location = 0) tileImageEXT attachmentEXT before[2];
        layout(location = 0) out vec4 colour;
        layout(location = 1) out uvec2 ids; // error: tile_image_type
        layout(location = 2) out int count;
        layout(location = 2) tileImageEXT uattachmentEXT counted; // error: tile_image_type
        layout(location = 99) tileImageEXT attachmentEXT far; // error: layout_value
        void main() {}",
    );
}

#[test]
fn memory_qualifiers_need_memory() {
    check("coherent float f() { return 1.0; } // error: misplaced_qualifier\nvoid main() {}");
    let module = assembly(
        "layout(binding = 0) readonly uniform sampler nearest;
        layout(push_constant) readonly uniform Pushed { int n; } pushed;
        void f(writeonly uint n) {} void main() { f(1); }",
    );
    assert!(!module.contains("NonWritable") && !module.contains("NonReadable"), "{module}");
}

#[test]
fn an_array_gets_its_size_once() {
    check(
        "#pragma shader_stage(tesc)
        layout(vertices = 3) out;
        layout(location = 0) out float height[];
        layout(location = 0) out float height[]; // error: redeclared
        void main() {}",
    );
    check(
        "in float gl_ClipDistance[2];
        in float gl_ClipDistance[2]; // error: redeclared
        void main() { gl_CullDistance[0xffffffffu]; } // error: index_out_of_range",
    );
}

#[test]
fn only_a_workgroup_or_a_subgroup_meets_at_a_barrier() {
    check(&format!(
        "{COMPUTE}#extension GL_KHR_memory_scope_semantics : require
        void main() {{ controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0); }} // error: wrong_argument"
    ));
}

#[test]
fn a_resource_is_no_operand_of_a_comma() {
    check(
        "layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) uniform Frame { float times[2]; } frame;
        float f(int i) { return (1, frame).times[i]; } // error: invalid_operand
        void main() { texture((1, image), vec2(0)); } // error: invalid_operand",
    );
}

#[test]
fn an_array_constructor_may_read_what_is_write_only() {
    check("layout(binding = 0) writeonly buffer B { vec2 v; }; void main() { vec2[](v, v); }");
}

#[test]
fn small_floats_convert_as_vulkan_allows() {
    let module = assembly(&format!(
        "{COMPUTE}#extension GL_EXT_bfloat16 : require
        #extension GL_EXT_float_e2m1 : require
        void main() {{ bfloat16_t wide; floate2m1_t small = floate2m1_t(1.5); bool(wide); int(small); }}"
    ));
    assert_eq!(lines_with(&module, "OpFConvert %float").len(), 2);
    check(&format!(
        "{COMPUTE}#extension GL_EXT_float_e2m1 : require
        void main() {{ float x; floate2m1_t(x); }} // error: microscaling_conversion"
    ));
}

#[test]
fn a_cooperative_matrix_suits_its_use_and_layout() {
    check(&format!(
        "{COMPUTE}#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        layout(constant_id = 0) const int N = 16;
        shared float data[256];
        void main() {{
            coopmat<float, gl_ScopeSubgroup, 16, 16, N> a; // error: type_parameter
            coopmat<float, gl_ScopeSubgroup, 12, 16, gl_MatrixUseA> b;
            coopMatLoad(b, data, 0, 2, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM);
            coopMatLoad(b, data, 0, 2, gl_CooperativeMatrixLayoutColumnBlockedInterleavedARM); // error: invalid_call
        }}"
    ));
}

#[test]
fn a_huge_array_of_a_buffer_is_not_passed_whole() {
    check(
        "layout(binding = 0) buffer B { float huge[100000]; };
        void f(inout float all[100000]) {}
        void main() { f(huge); } // error: too_large_to_expand",
    );
}

#[test]
fn a_ray_flag_brings_its_capability_as_a_number_too() {
    let module = assembly(
        "#extension GL_EXT_ray_query : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 1024, 1, vec3(0), 0., vec3(1), 1.); }",
    );
    assert_eq!(lines_with(&module, "OpCapability RayTracingOpacityMicromap").len(), 1);
}

#[test]
fn memory_that_an_instruction_moves_is_sized_numbers() {
    check(&format!(
        "{COMPUTE}#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #extension GL_ARM_tensors : require
        shared bool flags[256];
        layout(binding = 0) uniform tensorARM<int, 1> tensor;
        void main() {{
            coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> m;
            coopMatLoad(m, flags, 0, 16, 0); // error: wrong_argument
            int open[];
            tensorReadARM(tensor, uint[](0), open); // error: invalid_call
        }}"
    ));
}

#[test]
fn harmless_slips_that_glslang_takes_compile() {
    check(
        "#extension GL_EXT_buffer_reference : require
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        layout(buffer_reference) buffer Node { int next; };
        layout(binding = 0) mediump uniform Root { int64_t address; }; // warning: block_precision
        void main() { Node(address).next = 1; }",
    );
}

#[test]
fn the_mode_of_micromaps_needs_spirv_1_4() {
    let source = "#extension GL_EXT_opacity_micromap_ray_query_mode : require // error: extension_needs_spirv";
    check_with(
        &format!("{source}\nvoid main() {{}}"),
        &options(|it| it.target = Target::vulkan(1)),
    );
}

#[test]
fn a_nonuniform_block_is_reached_and_not_copied() {
    let module = assembly(
        "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer Data { float values[]; } data[];
        layout(location = 0) flat in int i; layout(location = 0) out float c;
        void main() { c = nonuniformEXT(data[i]).values[i]; }",
    );
    assert!(!module.contains("OpCopyObject"), "{module}");
    let chain = lines_with(&module, "OpAccessChain")[0].split(' ').next().unwrap();
    assert!(module.contains(&format!("OpDecorate {chain} NonUniform")), "{module}");
}

#[test]
fn an_hlsl_constant_fits_in_an_instruction() {
    let hlsl = options(|it| it.language.hlsl = Some(Default::default()));
    let table = "1, ".repeat(66_000);
    let source = format!("static const int t[] = {{ {table} }}; // error: constant_too_large");
    check_with(&format!("{source}\nvoid main() {{}}"), &hlsl);
}

#[test]
fn only_a_run_time_array_takes_an_index_past_31_bits() {
    let body = "layout(binding = 0) buffer B { float few[4]; float many[]; };\nvoid main() {";
    let wide = "#extension GL_EXT_shader_64bit_indexing : require\n";
    let refused = "] = 1.0; } // error: index_out_of_range";
    check(&format!("{COMPUTE}{wide}{body} many[4000000000u] = 1.0; }}"));
    check(&format!("{COMPUTE}{wide}{body} few[4000000000u{refused}"));
    check(&format!("{COMPUTE}{body} many[4000000000u{refused}"));
}

#[test]
fn a_string_may_stand_in_a_sequence_but_not_end_one() {
    let start = "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(";
    assert!(assembly(&format!(r#"{start}"%d", (0, "lost", 1)); }}"#)).contains("OpExtInst"));
    check(&format!(r#"{start}(0, "kept")); }} // error: no_overload"#));
}
