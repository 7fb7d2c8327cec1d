//! What needs the whole program.

use crate::support::{assembly, assembly_with, check, compile_with, lines_with, options};
use shaderc_watch_compiler::options::{BindingShift, Options, ResourceKind, Target};

#[test]
fn calls_are_matched_to_bodies() {
    check(
        "float twice(float[2 + 2] a);
        void never(); void unreached() { never(); }
        void missing();
        void main() {
            twice(float[](1, 2, 3, 4));
            missing(); // error: no_body
        }
        float twice(float[4] a) { return 2.0 * a[0]; }",
    );
}

#[test]
fn recursion_is_refused_even_if_uncalled() {
    check("void a();\nvoid b() { a(); }\nvoid a() { b(); } // error: recursion\nvoid main() {}");
}

#[test]
fn a_shader_needs_an_entry_point() {
    let compiled = compile_with("void other() {}", &Options::default());
    assert_eq!(compiled.diagnostics.iter().map(|d| d.code).collect::<Vec<_>>(), ["no_entry_point"]);
}

#[test]
fn an_uncalled_function_sizes_an_array_and_is_left_out() {
    let assembly = assembly("float a[];\nvoid far() { a[6] = 1.0; }\nvoid main() { a[1] = 1.0; }");
    assert_eq!(lines_with(&assembly, "OpFunctionEnd").len(), 1);
    assert!(lines_with(&assembly, "OpConstant ").iter().any(|line| line.ends_with(" 7")));
}

#[test]
fn locations_may_not_overlap() {
    check(
        "layout(location = 0) in mat2 m;
        layout(location = 1) in vec2 v; // error: location_overlap
        layout(location = 2, component = 0) in vec2 low;
        layout(location = 2, component = 2) in vec2 high;
        in float nowhere; // error: missing_location
        uniform sampler2D unbound; // error: missing_binding
        void main() {}",
    );
}

#[test]
fn automatic_numbers_step_over_those_in_the_source() {
    let automatic = options(|o| {
        (o.interface.auto_bindings, o.interface.auto_locations) = (true, true);
        let kind = ResourceKind::CombinedSampler;
        o.interface.shifts = vec![BindingShift { kind, stage: None, set: None, by: 10 }];
    });
    let assembly = assembly_with(
        "uniform sampler2D second;
        layout(binding = 0) uniform sampler2D first;
        layout(location = 0) in mat2 m; in vec2 uv; out vec4 color;
        void main() { color = texture(first, uv) + texture(second, m[0]); }",
        &automatic,
    );
    for decoration in ["Binding 10", "Binding 11", "Location 2"] {
        assert_eq!(lines_with(&assembly, decoration).len(), 1, "{decoration}");
    }
}

#[test]
fn a_function_is_made_for_each_image_format() {
    let assembly = assembly(
        "layout(binding = 0, rgba8) uniform writeonly image2D a;
        layout(binding = 1, r32f) uniform writeonly image2D b;
        void inner(writeonly image2D image) { imageStore(image, ivec2(0), vec4(1)); }
        void outer(writeonly image2D image) { inner(image); }
        void main() { outer(a); outer(b); outer(a); }",
    );
    assert_eq!(lines_with(&assembly, "OpFunctionEnd").len(), 5);
    assert!(lines_with(&assembly, "WithoutFormat").is_empty());
}

#[test]
fn specialization_ids_are_unique() {
    check(
        "layout(constant_id = 1) const int a = 1;
        layout(constant_id = 1) const int b = 2; // error: duplicate_constant_id
        void main() {}",
    );
}

#[test]
fn a_misspelt_location_is_one_error() {
    check("layout(locaton = 0) in float a; // error: unknown_layout\nvoid main() {}");
}

#[test]
fn shared_blocks_do_not_mix_with_shared_variables() {
    check(
        "#pragma shader_stage(compute)
        #extension GL_EXT_shared_memory_block : require
        shared Block { float a; };
        shared float b; // error: mixed_shared
        void main() {}",
    );
}

#[test]
fn a_feature_that_the_target_is_too_old_for_is_refused() {
    let source = "#pragma use_vulkan_memory_model\nvoid main() {}";
    let compiled = compile_with(source, &options(|o| o.target = Target::vulkan(0)));
    assert_eq!((compiled.module, compiled.diagnostics[0].code), (None, "target_too_old"));
    check(source);
}

#[test]
fn a_mesh_shader_sets_no_more_than_it_declares() {
    check(
        "#pragma shader_stage(mesh)
        #extension GL_EXT_mesh_shader : require
        void main() { SetMeshOutputsEXT(3, 2); } // error: mesh_count
        layout(max_vertices = 3, max_primitives = 1, triangles) out;",
    );
}
