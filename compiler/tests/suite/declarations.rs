//! Declarations: what they become in the module, and which are refused.

use crate::support::{assembly, assembly_with, check, check_with, lines_with, options};
use shaderc_watch_compiler::options::{LimitDefaults, Options, RelaxedRules, Target};

fn staged(stage: &str, source: &str) -> String {
    format!("#pragma shader_stage({stage})\n{source}")
}

fn opengl() -> Options {
    options(|options| options.target = Target::OPENGL)
}

/// Link then has nothing to say about bindings and locations.
fn automatic() -> Options {
    options(|options| {
        options.interface.auto_bindings = true;
        options.interface.auto_locations = true;
    })
}

fn relaxed() -> Options {
    options(|options| {
        options.language.relaxed = Some(RelaxedRules::default());
        options.interface.auto_bindings = true;
    })
}

/// Asserts that each text ends a line of the assembly.
#[track_caller]
fn assert_lines(assembly: &str, endings: &[&str]) {
    for ending in endings {
        assert!(
            assembly.lines().any(|line| line.ends_with(ending)),
            "no `{ending}` in\n{assembly}"
        );
    }
}

#[test]
fn names_are_declared_once_in_a_scope() {
    check(
        "float a; int a; // error: redeclared
        float gl_mine; // error: reserved_name
        struct S { int x; float x; }; // error: duplicate_member
        layout(binding = 0) uniform U { int u; };
        layout(binding = 1) uniform U { int v; }; // error: block_name_reused
        layout(binding = 2) buffer U { int w; };
        void f(int p) { int p; } // error: redeclared
        void main() { float a = a; { int a; } }",
    );
}

#[test]
fn a_broken_declaration_causes_no_further_errors() {
    check(
        "Missing m; // error: undeclared
        void v; // error: void_variable
        const float c; // error: missing_initializer
        void main() { m.x = v + c; }",
    );
}

#[test]
fn arrays_get_their_sizes_from_values_redeclarations_and_indices() {
    let text = assembly(
        "const int a[] = {1, 2, 3};
        float b[]; float b[a.length() + 2];
        float c[];
        void main() { b[0] = c[6]; }",
    );
    assert_lines(&text, &["OpTypeArray %float %uint_5", "OpTypeArray %float %uint_7"]);
    check(
        "float d[2][]; // error: inner_array_size
        struct S { float e[]; }; // error: missing_array_size
        void main() {}",
    );
}

#[test]
fn qualifiers_must_suit_their_declaration() {
    check_with(
        "layout(location = 0) flat smooth in float a; // error: layout_conflict
        layout(location = 0) flat out float b; // error: misplaced_qualifier
        uniform buffer sampler s; // error: repeated_qualifier
        readonly float c; // error: misplaced_qualifier
        buffer float d; // error: needs_block
        void f(uniform int p) {} // error: misplaced_qualifier
        void main() { shared int e; } // error: misplaced_qualifier",
        &automatic(),
    );
}

#[test]
fn layout_qualifiers_are_checked_by_name_value_and_place() {
    let compiled = check_with(
        "layout(locaton = 0) in float a; // error: unknown_layout
        layout(LOCATION = 1) in float b;
        layout(location) in float c; // error: layout_needs_value
        layout(location = 2, component = 4) in float d; // error: layout_value
        layout(location = 3, component = 2) in vec3 e; // error: component_overflow
        layout(location = 4, binding = 0) in float f; // error: misplaced_layout
        layout(push_constant, binding = 0) uniform P { int g; }; // error: misplaced_layout
        void main() {}",
        &automatic(),
    );
    assert_eq!(compiled.diagnostics[0].help.as_deref(), Some("did you mean `location`?"));
}

#[test]
fn blocks_inherit_default_layouts_and_honour_offsets() {
    let text = assembly(
        "layout(row_major) uniform;
        layout(binding = 0) uniform U {
            mat2 a;
            layout(column_major, align = 64) mat2 b;
            layout(offset = 200) vec2 c;
        };
        void main() {}",
    );
    assert_lines(&text, &["%U 0 RowMajor", "%U 1 ColMajor", "%U 1 Offset 64", "%U 2 Offset 200"]);
    check(
        "layout(binding = 0) uniform U {
            vec4 a;
            layout(offset = 8) float b; // error: overlapping_offset
            layout(offset = 20) vec2 c; // error: misaligned_offset
            sampler2D d; // error: misplaced_type
        };
        void main() {}",
    );
}

#[test]
fn members_continue_from_the_last_location() {
    let block = "layout(location = 1) in B { vec4 a; layout(location = 5) mat2 b; vec4 c; };";
    let text = assembly(&format!("{block} void main() {{}}"));
    assert_lines(&text, &["%B 0 Location 1", "%B 1 Location 5", "%B 2 Location 7"]);
}

#[test]
fn integer_inputs_are_flat() {
    check("layout(location = 0) in int a; // error: needs_flat\nvoid main() {}");
    let text =
        assembly("layout(location = 0) in B { int a; }; // warning: made_flat\nvoid main() {}");
    assert_lines(&text, &["%B 0 Flat"]);
}

#[test]
fn essl_needs_default_precisions_and_scopes_them() {
    check(
        "#version 310 es
        void f() { precision highp float; float a; }
        float b; // error: missing_precision
        highp bool c; // error: no_precision
        layout(binding = 0) uniform sampler2D d;
        layout(binding = 1) uniform sampler3D e; // error: missing_precision
        void main() {}",
    );
}

#[test]
fn vulkan_honours_precision_on_desktop_and_opengl_does_not() {
    let source = "precision mediump float; layout(location = 0) out vec4 o; void main() {}";
    assert_lines(&assembly(source), &["%o RelaxedPrecision"]);
    assert!(!assembly_with(source, &opengl()).contains("RelaxedPrecision"));
}

#[test]
fn specialization_constants_are_plain_scalars() {
    let text = assembly("layout(constant_id = 7) const int N = 3; void main() {}");
    assert_lines(&text, &["%N SpecId 7", "%N = OpSpecConstant %int 3"]);
    check(
        "layout(constant_id = 0) const int A = 1;
        layout(constant_id = 1) const int B = A * A; // error: derived_specialization
        layout(constant_id = 2) const vec2 C = vec2(0); // error: specialization_type
        void main() {}",
    );
}

#[test]
fn the_workgroup_size_is_one_constant_for_the_mode_and_the_code() {
    let source = staged(
        "compute",
        "layout(local_size_x_id = 3, local_size_y = 2) in;
        void main() { uvec3 size = gl_WorkGroupSize; }",
    );
    let old = assembly(&source);
    assert_lines(&old, &["LocalSize 1 2 1", "BuiltIn WorkgroupSize"]);
    let new = assembly_with(&source, &options(|options| options.target = Target::vulkan(3)));
    assert!(new.contains("LocalSizeId") && !new.contains("BuiltIn WorkgroupSize"));
    assert_eq!([&old, &new].map(|text| lines_with(text, "SpecId 3").len()), [1, 1]);
}

#[test]
fn modes_must_agree_and_stay_within_limits() {
    check(&staged(
        "compute",
        "const uvec3 early = gl_WorkGroupSize; // error: workgroup_size_unknown
        layout(local_size_x = 8) in;
        layout(local_size_x = 4) in; // error: layout_changed
        layout(local_size_z = 65) in; // error: layout_value
        void main() {}",
    ));
    check(&staged(
        "geometry",
        "layout(points) in; layout(points) out;
        void main() {} // error: missing_layout",
    ));
}

#[test]
fn a_later_layout_sizes_earlier_arrays() {
    let text = assembly(&staged(
        "geometry",
        "layout(location = 0) in vec4 colour[];
        layout(lines_adjacency) in;
        layout(points, max_vertices = 1) out;
        float copy[colour.length() + 1];
        void main() {}",
    ));
    assert_lines(&text, &["OpTypeArray %v4float %uint_4", "OpTypeArray %float %uint_5"]);
    check(&staged(
        "tesscontrol",
        "layout(vertices = 3) out;
        layout(location = 0) out vec4 a[4]; // error: array_size_conflict
        layout(location = 1) out vec4 b; // error: needs_array
        void main() {}",
    ));
}

#[test]
fn a_redeclared_block_has_only_the_members_that_it_lists() {
    let head = "out gl_PerVertex { vec4 gl_Position; }; invariant gl_Position;";
    let text =
        assembly(&staged("vertex", &format!("{head} void main() {{ gl_Position = vec4(1); }}")));
    assert_lines(&text, &["%gl_PerVertex = OpTypeStruct %v4float", "%gl_PerVertex 0 Invariant"]);
    check(&staged(
        "vertex",
        &format!("{head} void main() {{ gl_PointSize = 1; }} // error: omitted_member"),
    ));
    check(&staged(
        "vertex",
        "void main() { gl_PointSize = 1; }
        out gl_PerVertex { vec4 gl_Position; }; // error: redeclared_after_use",
    ));
}

#[test]
fn redeclared_built_ins_give_modes() {
    let text =
        assembly("layout(depth_less) out float gl_FragDepth; void main() { gl_FragDepth = 0; }");
    assert_lines(&text, &["DepthLess", "DepthReplacing"]);
    check(
        "out int gl_FragDepth; // error: redeclaration_differs
        in float gl_ClipDistance[9]; // error: builtin_too_large
        void main() {}",
    );
}

#[test]
fn a_built_in_has_one_variable_for_each_direction() {
    let text = assembly(&staged(
        "vertex",
        "#extension GL_ARB_shader_draw_parameters : require
        void main() { int sum = gl_DrawID + gl_DrawIDARB; }",
    ));
    assert_eq!(lines_with(&text, "BuiltIn DrawIndex").len(), 1);
    let text = assembly(&staged(
        "geometry",
        "layout(points) in; layout(points, max_vertices = 1) out;
        void main() { gl_PrimitiveID = gl_PrimitiveIDIn; }",
    ));
    assert_lines(
        &text,
        &["OpLoad %int %gl_PrimitiveIDIn", "%_ptr_Input_int Input", "%_ptr_Output_int Output"],
    );
    let text = assembly("void main() { gl_SampleMask[0] = gl_SampleMaskIn[0]; }");
    assert_eq!(lines_with(&text, "BuiltIn SampleMask").len(), 2);
}

#[test]
fn limits_show_in_their_constants() {
    let source = "layout(constant_id = 0) const int N = gl_MaxDrawBuffers; void main() {}";
    let glslc = options(|options| options.language.limits.defaults = LimitDefaults::Glslc);
    let own =
        options(|options| options.language.limits.overrides.push(("MaxDrawBuffers".into(), 3)));
    assert_lines(&assembly(source), &["OpSpecConstant %int 32"]);
    assert_lines(&assembly_with(source, &glslc), &["OpSpecConstant %int 8"]);
    assert_lines(&assembly_with(source, &own), &["OpSpecConstant %int 3"]);
}

#[test]
fn transform_feedback_packs_members_and_derives_the_stride() {
    let text = assembly(&staged(
        "vertex",
        "layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out B { float a; double b; float c; } b;
        void main() {}",
    ));
    assert_lines(&text, &["%B 1 Offset 8", "%B 2 Offset 16", "%b XfbBuffer 1", "%b XfbStride 24"]);
    check(&staged(
        "vertex",
        "layout(location = 0, xfb_offset = 0) out vec4 a;
        layout(location = 1, xfb_offset = 12) out float b; // error: overlapping_offset
        void main() {}",
    ));
}

#[test]
fn what_vulkan_lacks_compiles_for_opengl() {
    let source = "layout(location = 0) uniform vec4 tint; // error: only_opengl
        layout(binding = 0) uniform sampler2DRect rectangle; // error: only_opengl
        layout(binding = 0) uniform atomic_uint first; // error: only_opengl
        layout(binding = 0) uniform atomic_uint second; // error: only_opengl
        layout(binding = 1) uniform sampler2D grid[2][2]; // error: nested_descriptor_array
        void main() {}";
    check(source);
    let plain: Vec<_> = source.lines().filter_map(|line| line.split("//").next()).collect();
    assert_lines(
        &assembly_with(&plain.join("\n"), &opengl()),
        &["%second Offset 4", "OriginLowerLeft"],
    );
}

#[test]
fn image_formats_must_suit_their_images() {
    check(
        "layout(binding = 0, r32i) uniform image2D a; // error: format_mismatch
        layout(binding = 1, r32f) uniform sampler2D b; // error: misplaced_layout
        layout(binding = 2) writeonly uniform image2D c;
        sampler2D d; // error: opaque_outside_uniform
        void main() {}",
    );
}

#[test]
fn relaxed_rules_gather_uniforms_and_take_structs_apart() {
    let text = assembly_with(
        "struct Material { float shine; sampler2D maps[2]; };
        uniform vec4 tint;
        uniform Material material;
        layout(binding = 2) uniform atomic_uint count;
        layout(location = 0) out vec4 colour;
        vec4 shade(Material m) { return texture(m.maps[1], vec2(m.shine)); }
        void main() { colour = tint * shade(material) * atomicCounter(count); }",
        &relaxed(),
    );
    assert_lines(
        &text,
        &[
            "%gl_DefaultUniformBlock 1 \"material\"",
            "%gl_AtomicCounterBlock_2 0 \"count\"",
            "\"material.maps[1]\"",
            "\"m.maps[1]\"",
        ],
    );
    check_with(
        "uniform struct { sampler2D maps[2]; } material;
        void main() { int i = 0; texture(material.maps[i], vec2(0)); } // error: flattened_array",
        &relaxed(),
    );
}

#[test]
fn references_may_form_cycles_and_must_be_aligned() {
    let head = "#extension GL_EXT_buffer_reference : require\n";
    let text = assembly(&format!(
        "{head}layout(buffer_reference) buffer Odd;
        layout(buffer_reference) buffer Even {{ Odd next; }};
        layout(buffer_reference) buffer Odd {{ Even next; int value; }};
        layout(push_constant) uniform P {{ Even first; }};
        void main() {{ first.next.next.next.value = 1; }}"
    ));
    assert_lines(&text, &["%Odd 1 Offset 8"]);
    check(&format!(
        "{head}layout(buffer_reference, buffer_reference_align = 2) buffer B {{ int a; }}; // error: reference_alignment
        void main() {{}}"
    ));
}

#[test]
fn a_heap_is_laid_out_around_its_descriptors() {
    let text = assembly(
        "#extension GL_EXT_descriptor_heap : require
        #extension GL_EXT_structured_descriptor_heap : require
        layout(push_constant) uniform P { uint start; };
        layout(buffer_type) buffer Data { uint word; };
        layout(heap_offset = start) resourceheap Heap {
            uint count;
            layout(descriptor_size = 64) Data data[2];
            uint last;
        } heap;
        void main() { heap.data[1].word = heap.last; }",
    );
    assert_lines(
        &text,
        &[
            "%Heap 1 OffsetIdEXT %uint_64",
            "%Heap 2 OffsetIdEXT %uint_192",
            "ArrayStrideIdEXT %uint_64",
        ],
    );
}

#[test]
fn generic_types_are_equal_however_their_numbers_are_written() {
    check(&staged(
        "compute",
        "#extension GL_KHR_cooperative_matrix : require
        #extension GL_EXT_long_vector : require
        coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
        coopmat<float, 3u, 4 + 4, 8u, 0> b;
        coopmat<float, 8, 8> c; // error: type_parameters
        coopmat<bool, 3, 8, 8, 0> d; // error: type_parameter
        void main() { a = b; vector<float, 3> e = vec3(0); }",
    ));
}

#[test]
fn spirv_intrinsics_reach_the_module() {
    let text = assembly(
        "#extension GL_EXT_spirv_intrinsics : require
        spirv_execution_mode(extensions = [\"SPV_EXT_shader_stencil_export\"], capabilities = [5013], 5027);
        spirv_decorate(11, 5014) out int gl_Stencil;
        void main() { gl_Stencil = 1; }",
    );
    assert_lines(
        &text,
        &["StencilRefReplacingEXT", "OpCapability StencilExportEXT", "BuiltIn FragStencilRefEXT"],
    );
}

#[test]
fn declarations_of_one_function_must_agree() {
    check(
        "float f(int a); int f(int a); // error: overload_differs
        void g(in int a); void g(out int a); // error: overload_differs
        void h(float a[2 + 2]); void h(float b[4]) {}
        void i(out sampler2D s); // error: misplaced_type
        int main() { return 0; } // error: main_signature",
    );
}

#[test]
fn a_prototype_passes_its_attributes_on() {
    let text = assembly(
        "#extension GL_EXT_function_control_attributes : require
        [[noinline]] void f();
        void f() {}
        void main() { f(); }",
    );
    assert_eq!(lines_with(&text, "DontInline").len(), 1);
}

#[test]
fn mesh_indices_must_suit_the_primitive() {
    check(&staged(
        "mesh",
        "#extension GL_EXT_mesh_shader : require
        layout(triangles, max_vertices = 3, max_primitives = 1) out;
        void main() { gl_PrimitiveLineIndicesEXT[0] = uvec2(0); } // error: layout_lacks",
    ));
}

#[test]
fn a_struct_that_doubles_at_each_level_is_refused_once() {
    let level = |n: u32| {
        let expected = if n == 15 { "// error: struct_too_large" } else { "" };
        format!("struct S{n} {{ S{} a, b; }}; {expected}\n", n - 1)
    };
    let levels: String = (1..=20).map(level).collect();
    check(&format!("struct S0 {{ int a; }};\n{levels}S20 s; void main() {{}}"));
}
