//! HLSL's entry points and resources, under both conventions.

use crate::hlsl::{hlsl, pixel};
use crate::support::{assembly_with, check_with, compile_with, lines_with};
use shaderc_watch_compiler::options::Conventions::{Dxc, Glslang};
use shaderc_watch_compiler::options::{BindingShift, ResourceKind, Stage};

#[track_caller]
fn assert_has(assembly: &str, lines: &[&str]) {
    for line in lines {
        assert!(!lines_with(assembly, line).is_empty(), "no `{line}` in\n{assembly}");
    }
}

fn offsets(assembly: &str) -> Vec<&str> {
    lines_with(assembly, " Offset ").iter().filter_map(|line| line.rsplit(' ').next()).collect()
}

#[test]
fn inputs_and_outputs_have_each_compilers_names() {
    let source = "struct Out { float4 position : SV_Position; float2 uv : TEXCOORD0; };
        Out main(float3 p : POSITION, uint id : SV_VertexID) { Out o = {p, id, p.xy}; return o; }";
    let dxc = assembly_with(source, &hlsl(Stage::Vertex, Dxc));
    assert_has(
        &dxc,
        &[
            "\"in.var.POSITION\"",
            "\"out.var.TEXCOORD0\"",
            "BuiltIn VertexIndex",
            "BuiltIn Position",
        ],
    );
    let glslang = assembly_with(source, &hlsl(Stage::Vertex, Glslang));
    assert_has(&glslang, &["\"p\"", "\"@entryPointOutput.uv\"", "OpSource HLSL 500"]);
}

#[test]
fn a_pixel_shader_has_targets_and_flat_integers() {
    let source = "float4 main(uint id : ID, out float depth : SV_DepthGreaterEqual) : SV_Target2 { depth = 1; return id; }";
    assert_has(
        &assembly_with(source, &pixel()),
        &["Location 2", "Flat", "DepthReplacing", "DepthGreater"],
    );
    check_with("void main(float x : SV_Nothing) {} // error: unknown_system_value", &pixel());
}

#[test]
fn distances_are_packed_into_one_array() {
    let source = "void main(out float2 b : SV_ClipDistance1, out float3 a : SV_ClipDistance0) { a = 1; b = 2; }";
    assert_has(&assembly_with(source, &hlsl(Stage::Vertex, Dxc)), &["OpTypeArray %float %uint_5"]);
    assert_has(
        &assembly_with(source, &hlsl(Stage::Vertex, Glslang)),
        &["OpTypeArray %float %uint_6"],
    );
}

#[test]
fn one_file_serves_several_stages() {
    let source = "float4 vertex(float4 p : P) : SV_Position { return p; }
        float4 pixel(float4 p : SV_Position) : SV_Target { clip(p.x); return ddx(p); }";
    let entry = |stage, name: &str| {
        let mut options = hlsl(stage, Dxc);
        options.interface.source_entry_point = Some(name.into());
        options
    };
    assert_has(&assembly_with(source, &entry(Stage::Vertex, "vertex")), &["\"vertex\""]);
    assert_has(&assembly_with(source, &entry(Stage::Fragment, "pixel")), &["OpKill", "OpDPdx"]);
    check_with(
        &format!("{source} // error: wrong_stage, wrong_stage"),
        &entry(Stage::Vertex, "pixel"),
    );
}

#[test]
fn a_geometry_shader_may_append_in_any_function() {
    let source = "struct V { float4 p : SV_Position; };
        void emit(V v, inout LineStream<V> lines) { lines.Append(v); }
        [maxvertexcount(2)] void main(point V v[1], inout LineStream<V> lines) { emit(v[0], lines); lines.RestartStrip(); }";
    let assembly = assembly_with(source, &hlsl(Stage::Geometry, Dxc));
    assert_has(
        &assembly,
        &["InputPoints", "OutputLineStrip", "OutputVertices 2", "OpEmitVertex", "OpEndPrimitive"],
    );
}

#[test]
fn a_hull_shader_computes_its_constants_after_a_barrier() {
    let source = r#"struct V { float4 p : P; };
        static int calls;
        void factors(OutputPatch<V, 3> points, out float edges[3] : SV_TessFactor) { edges = (float[3])points[2].p; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("factors")]
        V main(InputPatch<V, 3> points, uint id : SV_OutputControlPointID) { ++calls; return points[id]; }"#;
    for conventions in [Dxc, Glslang] {
        let assembly = assembly_with(source, &hlsl(Stage::TessControl, conventions));
        assert_has(
            &assembly,
            &["OutputVertices 3", "SpacingEqual", "OpControlBarrier", "BuiltIn TessLevelOuter"],
        );
        assert_eq!(lines_with(&assembly, "OpFunctionCall").len(), 2, "an effect is repeated");
    }
}

#[test]
fn constant_buffers_are_packed_in_registers() {
    let source = "cbuffer C { float a; float2 b; float3 c; float d[2]; float e; };
        float main() : SV_Target { return e; }";
    assert_eq!(offsets(&assembly_with(source, &pixel())), ["0", "4", "16", "32", "64"]);
    assert_eq!(
        offsets(&assembly_with(source, &hlsl(Stage::Fragment, Glslang))),
        ["0", "4", "16", "32", "52"]
    );
    let placed = "cbuffer C { float a : packoffset(c1.z); float2 b : packoffset(c0); };
        float main() : SV_Target { return a; }";
    assert_eq!(offsets(&assembly_with(placed, &pixel())), ["24", "0"]);
    let crossing = "cbuffer C { float2 a : packoffset(c0.w); };
        float2 main() : SV_Target { return a; } // error: misaligned_member";
    check_with(crossing, &pixel());
}

#[test]
fn the_order_of_matrices_is_swapped() {
    let source = "cbuffer C { float2x2 a; row_major float2x2 b; };
        #pragma pack_matrix(row_major)
        cbuffer D { float4 pad[2]; float4 more; float2x2 c; };
        float2 main() : SV_Target { return a[0] + c[0]; }";
    assert_has(&assembly_with(source, &pixel()), &["0 RowMajor", "1 ColMajor", "2 ColMajor"]);
}

#[test]
fn loose_uniforms_are_one_block() {
    let source = "float a; float early() { return a; } float3 b;
        float3 main(uniform float c) : SV_Target { return early() + b + c; }";
    let assembly = assembly_with(source, &pixel());
    assert_eq!(offsets(&assembly), ["0", "4", "16"]);
    assert_eq!(lines_with(&assembly, " Binding ").len(), 1);
}

#[test]
fn bindings_come_from_attributes_registers_and_order() {
    let source = "[[vk::binding(7, 1)]] Texture2D a : register(t1); Texture2D b : register(t2, space3);
        Texture2D unused; Texture2D c; RWStructuredBuffer<float4> d : register(u1);
        float4 main() : SV_Target { return a[uint2(0, 0)] + b[uint2(0, 0)] + c[uint2(0, 0)] + d[0]; }";
    let mut options = pixel();
    options.interface.shifts.push(BindingShift {
        kind: ResourceKind::UnorderedAccess,
        stage: None,
        set: None,
        by: 20,
    });
    let assembly = assembly_with(source, &options);
    assert_has(
        &assembly,
        &[
            "%a Binding 7",
            "%a DescriptorSet 1",
            "%b Binding 2",
            "%b DescriptorSet 3",
            "%c Binding 1",
            "%d Binding 21",
        ],
    );
    assert!(
        lines_with(&assembly, "unused").is_empty() && lines_with(&assembly, "counter").is_empty()
    );
}

#[test]
fn resources_in_locals_structs_and_parameters_are_legalised() {
    let source = "struct Layer { Texture2D map; SamplerState how; float gain[4]; };
        Texture2D maps[4]; SamplerState linear_; AppendStructuredBuffer<float4> log_;
        Layer pick(uint i) { Layer layer = {maps[NonUniformResourceIndex(i)], linear_, 1, 2, 3, 4}; return layer; }
        void note(AppendStructuredBuffer<float4> to, float4 v) { if (v.a > 0) to.Append(v); }
        void main(uint i : I) { Layer layer = pick(i); note(log_, layer.map.Sample(layer.how, 0.5) * layer.gain[i]); }";
    let assembly = assembly_with(source, &pixel());
    assert_has(
        &assembly,
        &["OpImageSampleImplicitLod", "OpAtomicIAdd", "\"counter.var.log_\"", "NonUniform"],
    );
    assert!(
        lines_with(&assembly, "Ptr").is_empty()
            && lines_with(&assembly, "OpFunctionCall").is_empty()
    );
}

#[test]
fn a_resource_that_is_chosen_at_run_time_is_refused() {
    let source = "Texture2D a, b;
        float4 main(bool which : W) : SV_Target { Texture2D t = which ? a : b; return t[uint2(0, 0)]; }";
    let compiled = compile_with(source, &pixel());
    assert!(compiled.module.is_none());
    assert_eq!(compiled.diagnostics[0].code, "unknown_resource");
}

#[test]
fn a_texel_is_a_place() {
    let source = "RWTexture2D<float4> image; RWTexture2D<uint> counts;
        [numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
            image[at].yx += 1;
            InterlockedMax(counts[at], 3);
        }";
    let assembly = assembly_with(source, &hlsl(Stage::Compute, Dxc));
    assert_has(
        &assembly,
        &["OpImageRead", "OpImageWrite", "OpImageTexelPointer", "OpAtomicUMax", "R32ui"],
    );
}

#[test]
fn tiled_resources_give_a_status() {
    let source = "Texture2D t; SamplerState s;
        float4 main() : SV_Target { uint status; float4 c = t.Sample(s, 0.5, 0, 1, status); return CheckAccessFullyMapped(status) * c; }";
    assert_has(
        &assembly_with(source, &pixel()),
        &["OpImageSparseSampleImplicitLod", "OpImageSparseTexelsResident"],
    );
}

#[test]
fn a_prefix_leaves_out_its_own_lane() {
    let source = "RWByteAddressBuffer b; [numthreads(64, 1, 1)] void main() { b.Store(0, WavePrefixSum(1u)); }";
    let mut options = hlsl(Stage::Compute, Dxc);
    assert_has(&assembly_with(source, &options), &["ExclusiveScan"]);
    options.target = shaderc_watch_compiler::options::Target::vulkan(0);
    check_with(&format!("{source} // error: old_spirv"), &options);
}
