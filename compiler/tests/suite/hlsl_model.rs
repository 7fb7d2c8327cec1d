//! What shader model 6 refuses, and the options that change a module's interface.

use crate::hlsl::{hlsl, pixel};
use crate::support::{assembly_with, check_with, lines_with, options};
use shaderc_watch_compiler::options::Conventions::{Dxc, Glslang};
use shaderc_watch_compiler::options::{BufferLayout, HlslOptions, Options, Preferred, Stage};

fn with(stage: Stage, change: impl FnOnce(&mut HlslOptions)) -> Options {
    let mut options = hlsl(stage, Dxc);
    change(options.language.hlsl.as_mut().unwrap());
    options
}

fn has(assembly: &str, text: &str) -> bool {
    !lines_with(assembly, text).is_empty()
}

#[test]
fn the_shape_of_a_group_decides_its_quads() {
    let compute = hlsl(Stage::Compute, Dxc);
    let source = |size: &str, value: &str| {
        format!(
            "Texture2D t; SamplerState s; RWBuffer<float> b;
            float unreached() {{ return ddx(1.0); }}
            [numthreads({size})] void main(uint2 p : SV_GroupID) {{ b[0] = {value}; }}"
        )
    };
    for (size, value, line) in [
        ("8, 8, 1", "ddx(p.x)", "DerivativeGroupQuadsKHR"),
        ("8, 1, 1", "t.Sample(s, p).x", "DerivativeGroupLinearKHR"),
        ("3, 1, 1", "t.Sample(s, p).x", "OpImageSampleExplicitLod"),
    ] {
        assert!(has(&assembly_with(&source(size, value), &compute), line), "{size}: {value}");
    }
    assert!(!has(&assembly_with(&source("8, 8, 1", "p.x"), &compute), "Derivative"));
    check_with(&format!("{} // error: no_quads", source("3, 1, 1", "ddx(p.x)")), &compute);
}

#[test]
fn an_entry_point_must_suit_its_stage() {
    for (stage, source) in [
        (Stage::Miss, "void main(inout float a, float b) {} // error: entry_signature"),
        (Stage::AnyHit, "void main(inout float a, float b) {} // error: missing_attribute"),
        (Stage::Compute, "void main() { IgnoreHit(); } // error: wrong_stage"),
        (Stage::Mesh, "void main() {} // error: missing_attribute"),
        (
            Stage::Mesh,
            "[outputtopology(\"line\")] void main(out indices uint3 i[1]) {} // error: mesh_indices",
        ),
        (Stage::Task, "void main(out float a : A) {} // error: misplaced_output"),
        (Stage::Vertex, "void main([[vk::index(1)]] float a : A) {} // error: misplaced_index"),
        (
            Stage::Geometry,
            "[maxvertexcount(2)] void main(point float a[1] : A, inout LineStream<float> b, \
             inout PointStream<float> c) {} // error: missing_stream",
        ),
    ] {
        check_with(source, &hlsl(stage, Dxc));
    }
}

#[test]
fn what_vulkan_lacks_is_refused_by_name() {
    let library = with(Stage::Compute, |it| it.is_library = true);
    check_with("[shader(\"node\")] void run() {} // error: work_graph", &library);
    check_with(
        "Texture2D t; SamplerComparisonState s;
        void a() { t.GatherCmpGreen(s, 0, 0); } // error: unsupported
        void b() { GetRenderTargetSampleCount(); } // error: unsupported
        void c(RWByteAddressBuffer b) { b.InterlockedAdd64(0, 1); } // error: indirect_buffer
        void d(RWByteAddressBuffer b) { b.Load<Texture2D>(0); } // error: not_plain_data
        void e() { vk::RawBufferLoad<float>(0, 3); } // error: bad_alignment
        float f(StructuredBuffer<float> b) { return b[-1]; } // error: index_out_of_range
        void main() {}",
        &pixel(),
    );
}

#[test]
fn a_library_binds_a_resource_alike_for_all_entry_points() {
    let source = "RWStructuredBuffer<uint> a, b;
        [shader(\"compute\")] void first() { b.IncrementCounter(); }
        [shader(\"compute\")] void second() { a.IncrementCounter(); b.IncrementCounter(); }";
    let library = with(Stage::Compute, |it| it.is_library = true);
    let assembly = assembly_with(source, &library);
    assert_eq!(lines_with(&assembly, "OpEntryPoint").len(), 2);
    let bindings = lines_with(&assembly, " Binding ");
    assert_eq!(bindings.len(), 4, "{assembly}");
    assert!(
        has(&assembly, "%counter_var_a Binding 2") && has(&assembly, "%counter_var_b Binding 3")
    );
}

#[test]
fn each_layout_has_its_offsets() {
    let source = "struct Inner { double a; float b; };
        struct Outer { float a; float3 b; Inner c; float d; int64_t3 e; };
        StructuredBuffer<Outer> data;
        float main() : SV_Target { return data[0].a; }";
    for (layout, offsets) in [
        (BufferLayout::Relaxed, "0 4 16 32 64"),
        (BufferLayout::OpenGl, "0 16 32 48 64"),
        (BufferLayout::Scalar, "0 4 16 32 40"),
    ] {
        let assembly = assembly_with(source, &with(Stage::Fragment, |it| it.layout = layout));
        let lines = lines_with(&assembly, "OpMemberDecorate %Outer ");
        let found: Vec<_> = lines.iter().filter_map(|line| line.rsplit(' ').next()).collect();
        assert_eq!(found.join(" "), offsets, "{layout:?}");
    }
}

#[test]
fn uniforms_with_no_register_follow_those_that_have_one() {
    let source = "float a; float b : register(c0); float main() : SV_Target { return a + b; }";
    let assembly = assembly_with(source, &pixel());
    assert!(has(&assembly, " 0 Offset 4") && has(&assembly, " 1 Offset 0"), "{assembly}");
}

#[test]
fn discard_demotes_if_that_is_preferred() {
    let demoting = with(Stage::Fragment, |it| it.preferred = Preferred::DEMOTE_TO_HELPER);
    assert!(has(&assembly_with("void main() { discard; }", &demoting), "OpDemoteToHelper"));
    assert!(has(&assembly_with("void main() { discard; }", &pixel()), "OpKill"));
}

#[test]
fn samplers_can_be_combined_away_in_both_languages() {
    let hlsl_source = "Texture2D t; SamplerState s;
        float4 main(float2 uv : UV) : SV_Target { return t.Sample(s, uv) + t[uv]; }";
    let glsl_source =
        "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
        layout(location = 0) out vec4 c; void main() { c = texture(sampler2D(t, s), vec2(0)); }";
    for (source, mut options) in
        [(hlsl_source, hlsl(Stage::Fragment, Glslang)), (glsl_source, options(|_| ()))]
    {
        options.code.combined_samplers = true;
        let assembly = assembly_with(source, &options);
        assert!(has(&assembly, "OpTypeSampledImage"));
        assert!(!has(&assembly, "OpTypeSampler") && !has(&assembly, "= OpSampledImage"));
    }
}

#[test]
fn a_point_s_size_takes_no_location_in_a_pixel_shader() {
    let source = r#"struct Point {
            float shade : SHADE;
            [[vk::builtin("PointSize")]] float size : PSIZE;
            float depth : DEPTH;
        };
        float4 main(Point dot) : SV_Target { return dot.shade * dot.depth; }"#;
    let assembly = assembly_with(source, &pixel());
    assert!(has(&assembly, "%in_var_DEPTH Location 1") && !has(&assembly, "PSIZE"), "{assembly}");
}
