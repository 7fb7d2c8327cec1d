//! Calls: which function is chosen, what its arguments must be, and what built-in ones become.

use crate::support::{
    assembly, assembly_with, check, check_with, compile_with, lines_with, options,
};
use shaderc_watch_compiler::options::Target;

/// Asserts that each text is on some line of the assembly.
#[track_caller]
fn assert_has(assembly: &str, texts: &[&str]) {
    for text in texts {
        assert!(assembly.contains(text), "no `{text}` in:\n{assembly}");
    }
}

/// The operands of the one instruction with this opcode, its type included.
#[track_caller]
fn operands<'a>(assembly: &'a str, opcode: &str) -> Vec<&'a str> {
    let lines = lines_with(assembly, &format!("{opcode} "));
    assert_eq!(lines.len(), 1, "`{opcode}` in:\n{assembly}");
    lines[0].split_whitespace().skip_while(|word| *word != opcode).skip(1).collect()
}

/// Asserts that each condition is a constant expression, and true.
#[track_caller]
fn assert_folds(conditions: &[&str]) {
    let mut source = "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n".to_owned();
    for (index, condition) in conditions.iter().enumerate() {
        source += &format!("float holds{index}[({condition}) ? 1 : -1];\n");
    }
    check(&(source + "void main() {}"));
}

#[test]
fn an_exact_overload_beats_a_conversion() {
    check(
        "bool f(int x) { return true; }
        vec2 f(float x) { return vec2(x); }
        vec3 f(double x) { return vec3(x); }
        void main() { bool a = f(1); vec2 b = f(1.0); vec3 c = f(1.0lf); vec2 d = f(1u); }",
    );
}

#[test]
fn overloads_that_each_fit_one_argument_are_ambiguous() {
    check(
        "void f(int a, float b) {}
        void f(float a, int b) {}
        void main() { f(1, 1); } // error: ambiguous_call",
    );
}

#[test]
fn a_prototype_is_no_rival_of_its_definition() {
    check("void f(float); void f(float x) {} void main() { f(1); }");
}

#[test]
fn a_declared_function_may_have_the_name_of_an_extensions() {
    let code = assembly(
        "float average(float a, float b) { return a + b; }
        layout(location = 0) out float o;
        void main() { o = average(1.0, 2); }",
    );
    assert_has(&code, &["OpFunctionCall"]);
}

#[test]
fn mixed_integers_meet_in_float_and_not_in_64_bits() {
    let code = assembly("#version 330\nvoid main() { int i; uint u; float f = max(i, u); }");
    assert_has(&code, &["FMax"]);
    assert!(!code.contains("Int64"));
}

#[test]
fn outputs_must_be_writable_and_convert_on_the_way_out() {
    check(
        "void get(out int x) { x = 1; }
        void main() {
            float f; bool b; const int c = 0;
            get(f);
            get(b); // error: no_overload
            get(c); // error: not_assignable
            modf(f, 1.0); // error: not_assignable
        }",
    );
    let code = assembly("void main() { float x, exponent; x = frexp(x, exponent); }");
    assert_has(&code, &["FrexpStruct", "OpConvertSToF"]);
}

#[test]
fn a_failed_call_lists_candidates_or_suggests_a_name() {
    let source = "void f(out vec2 v) {}\nvoid main() { f(1); cross(1, 2); normalise(1.0); }";
    let found = compile_with(source, &options(|_| {})).diagnostics;
    assert_eq!(found[0].message, "no function matches `f(int)`");
    assert_eq!(found[0].notes, ["candidate: void f(out vec2)"]);
    assert!(found[1].notes[0].starts_with("candidate: vec3<T> cross(vec3<T>, vec3<T>)"));
    assert_eq!(found[2].help.as_deref(), Some("did you mean `normalize`?"));
}

#[test]
fn an_error_in_an_argument_is_the_only_one() {
    check("void main() { float x = sin(cos(missing)); } // error: undeclared");
    check("void main() { float length; length(1.0); } // error: not_a_function");
}

#[test]
fn real_functions_fold_in_their_own_precision() {
    assert_folds(&[
        "sqrt(2.0) == 1.41421354 && sqrt(2.0lf) == 1.4142135623730951lf",
        "sqrt(2.0hf) == 1.4140625hf",
        "mod(-1.0, 3.0) == 2.0 && fract(-0.25) == 0.75 && roundEven(2.5) == 2.0",
        "clamp(vec2(-1, 5), 0.0, 2.0) == vec2(0, 2) && smoothstep(0.0, 2.0, 1.0) == 0.5",
        "mix(vec2(1), vec2(3), bvec2(true, false)) == vec2(3, 1) && mix(1.0, 3.0, 0.5) == 2.0",
        "ldexp(0.5, 3) == 4.0 && isinf(1.0 / 0.0) && dFdx(1.0) == 0.0",
        "length(vec2(3, 4)) == 5.0 && cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)",
        "reflect(vec2(1, -1), vec2(0, 1)) == vec2(1) && refract(vec2(1, 0), vec2(0, 1), 2.0) == vec2(0)",
        "any(lessThan(vec2(1, 2), vec2(2))) && !all(equal(ivec2(1, 2), ivec2(1)))",
    ]);
}

#[test]
fn matrix_functions_fold() {
    assert_folds(&[
        "determinant(mat3(2, 0, 0, 1, 3, 0, 5, 7, 4)) == 24.0",
        "inverse(mat2(1, 2, 3, 4)) == mat2(-2, 1, 1.5, -0.5)",
        "transpose(mat2x3(1, 2, 3, 4, 5, 6)) == mat3x2(1, 4, 2, 5, 3, 6)",
        "outerProduct(vec3(1, 2, 3), vec2(1, 10)) == mat2x3(1, 2, 3, 10, 20, 30)",
        "matrixCompMult(mat2(1, 2, 3, 4), mat2(2)) == mat2(2, 0, 0, 8)",
    ]);
}

#[test]
fn bit_functions_fold() {
    assert_folds(&[
        "abs(-3) == 3 && min(1u, 0xffffffffu) == 1u && max(-1, 1) == 1",
        "bitCount(-1) == 32 && findLSB(0) == -1 && findLSB(8u) == 3",
        "findMSB(-1) == -1 && findMSB(-8) == 2 && findMSB(0x80000000u) == 31",
        "bitfieldExtract(0xf0, 4, 4) == -1 && bitfieldExtract(0xf0u, 4, 4) == 15u",
        "bitfieldExtract(-1, 0, 0) == 0 && bitfieldExtract(-2, 0, 32) == -2",
        "bitfieldInsert(0xffu, 0u, 2, 4) == 0xc3u && bitfieldReverse(1u) == 0x80000000u",
        "floatBitsToUint(1.0) == 0x3f800000u && intBitsToFloat(0xbf800000) == -1.0",
        "packHalf2x16(vec2(1, -2)) == 0xc0003c00u && unpackHalf2x16(0xc0003c00u) == vec2(1, -2)",
        "packUnorm4x8(vec4(0, 0.5, 1, 2)) == 0xffff8000u && packSnorm2x16(vec2(-1, 1)) == 0x7fff8001u",
        "unpackSnorm4x8(0x80817f00u) == vec4(0, 1, -1, -1)",
        "unpack8(0x04030201u) == u8vec4(1, 2, 3, 4) && pack32(i16vec2(-1, 0)) == 0xffff",
    ]);
}

#[test]
fn a_function_of_a_specialization_constant_is_computed_at_run_time() {
    let code =
        assembly("layout(constant_id = 0) const int n = 4; void main() { int m = max(n, 1); }");
    assert_has(&code, &["SMax"]);
}

#[test]
fn the_component_chooses_the_instruction() {
    let source =
        "void main() { vec2 f; ivec2 i; uvec2 u; min(f, 0.0); min(i, i); lessThan(u, u); }";
    assert_has(&assembly(source), &["FMin", "SMin", "OpULessThan"]);
    assert_has(&assembly_with(source, &options(|o| o.code.nan_clamp = true)), &["NMin", "SMin"]);
}

#[test]
fn a_function_needs_its_version_extension_and_stage() {
    let first_error = |source| compile_with(source, &options(|_| {})).diagnostics.remove(0);
    let missing = first_error("void main() { subgroupElect(); }");
    assert!(format!("{missing:?}").contains("GL_KHR_shader_subgroup_basic"));
    assert!(first_error("#version 330\nvoid main() { bitCount(1); }").message.contains("bitCount"));
    let vertex = first_error("#pragma shader_stage(vertex)\nvoid main() { float x; dFdx(x); }");
    assert!(vertex.message.contains("dFdx"));
}

#[test]
fn a_stage_without_derivatives_samples_the_base_level() {
    let shader = "layout(binding = 0) uniform sampler2D s; void main() { texture(s, vec2(0)); }";
    assert_has(&assembly(shader), &["OpImageSampleImplicitLod"]);
    let vertex = assembly(&format!("#pragma shader_stage(vertex)\n{shader}"));
    assert_eq!(operands(&vertex, "OpImageSampleExplicitLod")[3], "Lod");
}

#[test]
fn the_image_decides_the_parameters() {
    check(
        "layout(binding = 0) uniform samplerCubeArrayShadow shadow;
        layout(binding = 1) uniform isampler2DMS samples;
        layout(binding = 2) uniform sampler2D plane;
        void main() {
            float depth = texture(shadow, vec4(0), 0.5);
            ivec3 size = textureSize(shadow, 0);
            ivec4 texel = texelFetch(samples, ivec2(0), 1);
            textureProj(plane, vec3(1)) + textureProj(plane, vec4(1));
            texture(shadow, vec4(0)); // error: no_overload
            texture(samples, vec2(0)); // error: no_overload
            textureSize(samples, 0); // error: no_overload
            textureOffset(plane, vec2(0), ivec2(8)); // error: offset_out_of_range
            textureGather(plane, vec2(0), 4); // error: wrong_argument
        }",
    );
}

#[test]
fn image_operands_stand_in_the_order_of_their_bits() {
    let code = assembly(
        "#extension GL_ARB_sparse_texture_clamp : enable
        layout(binding = 0) uniform usampler2D s;
        void main() { uvec4 t; sparseTextureOffsetClampARB(s, vec2(0), ivec2(1), 2.0, t, 3.0); }",
    );
    let sample = operands(&code, "OpImageSparseSampleImplicitLod");
    assert_eq!(sample[3], "Bias|ConstOffset|MinLod|ZeroExtend");
    assert_eq!((sample[4], sample[6]), ("%float_3", "%float_2"));
    assert_has(&code, &["Capability SparseResidency", "Capability MinLod"]);
}

#[test]
fn memory_qualifiers_and_formats_of_images_hold() {
    check(
        "layout(binding = 0, rgba8) readonly uniform image2D source;
        layout(binding = 1, rgba32i) writeonly uniform iimage2D target;
        layout(binding = 2, rgba32i) uniform iimage2D wide;
        void take(image2D any) {}
        void main() {
            imageStore(source, ivec2(0), vec4(0)); // error: forbidden_access
            imageLoad(target, ivec2(0)); // error: forbidden_access
            imageAtomicAdd(wide, ivec2(0), 1); // error: atomic_format
            take(source); // error: dropped_qualifier
        }",
    );
}

#[test]
fn the_vulkan_memory_model_puts_coherence_on_each_access() {
    let code = assembly(
        "#extension GL_KHR_memory_scope_semantics : enable
        #pragma use_vulkan_memory_model
        layout(binding = 0, r32f) coherent uniform image2D image;
        layout(binding = 1) buffer Data { volatile int count; };
        void main() { imageLoad(image, ivec2(0)); atomicAdd(count, 1); }",
    );
    assert_eq!(
        operands(&code, "OpImageRead")[3..],
        ["MakeTexelVisible|NonPrivateTexel", "%uint_5"]
    );
    assert_eq!(operands(&code, "OpAtomicIAdd")[2..4], ["%uint_5", "%uint_32768"]);
}

#[test]
fn atomics_need_shared_memory_and_sound_semantics() {
    check(
        "#pragma shader_stage(compute)
        #extension GL_KHR_memory_scope_semantics : enable
        shared int n;
        void main() {
            int local;
            atomicAdd(local, 1); // error: wrong_argument
            atomicAdd(n, 1, local, 0, 0); // error: wrong_argument
            atomicLoad(n, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquire);
            atomicLoad(n, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease); // error: invalid_semantics
            memoryBarrier(gl_ScopeWorkgroup, 0, gl_SemanticsRelease); // error: invalid_semantics
        }",
    );
}

#[test]
fn a_comparator_follows_the_value() {
    let code = assembly(
        "layout(binding = 0) buffer B { int n; }; void main() { atomicCompSwap(n, 1, 2); }",
    );
    assert_eq!(operands(&code, "OpAtomicCompareExchange")[5..], ["%int_2", "%int_1"]);
}

#[test]
fn a_counter_decrement_gives_the_new_value() {
    let source =
        "layout(binding = 0) uniform atomic_uint c; void main() { atomicCounterDecrement(c); }";
    let code = assembly_with(source, &options(|o| o.target = Target::OPENGL));
    assert_has(&code, &["OpAtomicIDecrement", "OpISub"]);
}

#[test]
fn a_patch_barrier_orders_no_other_memory() {
    let compute = assembly("#pragma shader_stage(compute)\nvoid main() { barrier(); }");
    assert_eq!(operands(&compute, "OpControlBarrier"), ["%uint_2", "%uint_2", "%uint_264"]);
    let patch = assembly(
        "#pragma shader_stage(tesscontrol)\nlayout(vertices = 1) out; void main() { barrier(); }",
    );
    assert_eq!(operands(&patch, "OpControlBarrier"), ["%uint_2", "%uint_4", "%uint_0"]);
}

#[test]
fn interpolation_takes_an_input_and_swizzles_the_result() {
    let code = assembly(
        "layout(location = 0) in vec4 v; void main() { vec2 p = interpolateAtCentroid(v.zx); }",
    );
    assert_eq!(operands(&code, "InterpolateAtCentroid"), ["%v"]);
    assert_eq!(operands(&code, "OpVectorShuffle")[3..], ["2", "0"]);
    check("void main() { float x; interpolateAtCentroid(x); } // error: wrong_argument");
}

#[test]
fn an_interlock_is_ordered_by_pixel_unless_a_layout_says_otherwise() {
    let modes = |layout| {
        let source = format!(
            "#extension GL_ARB_fragment_shader_interlock : enable
            {layout} void main() {{ beginInvocationInterlockARB(); endInvocationInterlockARB(); }}"
        );
        lines_with(&assembly(&source), "rderedEXT").join(", ")
    };
    assert_eq!(modes(""), "OpExecutionMode %main PixelInterlockOrderedEXT");
    let named = modes("layout(sample_interlock_unordered) in;");
    assert_eq!(named, "OpExecutionMode %main SampleInterlockUnorderedEXT");
}

#[test]
fn an_interlock_begins_and_ends_once_in_main() {
    check(
        "#extension GL_ARB_fragment_shader_interlock : enable
        void early() { beginInvocationInterlockARB(); } // error: misplaced_call
        void main() {
            beginInvocationInterlockARB();
            endInvocationInterlockARB();
            endInvocationInterlockARB(); // error: misplaced_call
        }",
    );
}

#[test]
fn subgroup_arguments_that_must_be_constant() {
    let source = |late: &str| {
        format!(
            "#extension GL_KHR_shader_subgroup_clustered : enable
            #extension GL_KHR_shader_subgroup_ballot : enable
            void main() {{
                uint n;
                subgroupClusteredAdd(n, 4);
                subgroupClusteredAdd(n, 3); // error: wrong_argument
                subgroupBroadcast(n, n); {late}
            }}"
        )
    };
    check(&source(""));
    check_with(&source("// error: wrong_argument"), &options(|o| o.target = Target::vulkan(1)));
}

#[test]
fn a_location_names_a_payload() {
    let source = |location| {
        format!(
            "#pragma shader_stage(raygen)
            #extension GL_EXT_ray_tracing : enable
            layout(location = 1) callableDataEXT float first;
            layout(location = 2) callableDataEXT float second;
            void main() {{ executeCallableEXT(0, {location}); }}"
        )
    };
    assert_eq!(operands(&assembly(&source(2)), "OpExecuteCallableKHR"), ["%uint_0", "%second"]);
    check(&(source(3) + " // error: no_payload"));
}

#[test]
fn emitting_mesh_tasks_passes_the_payload_and_ends_the_shader() {
    let code = assembly(
        "#pragma shader_stage(task)
        #extension GL_EXT_mesh_shader : enable
        taskPayloadSharedEXT uint payload;
        void main() { EmitMeshTasksEXT(1, 1, 1); }",
    );
    assert_eq!(operands(&code, "OpEmitMeshTasksEXT")[3], "%payload");
    assert!(!code.contains("OpReturn"));
}

#[test]
fn a_mixed_dot_product_has_its_signed_factor_first() {
    let code = assembly(
        "#extension GL_EXT_integer_dot_product : enable
        void main() { int sum = dotPacked4x8EXT(1u, 2); }",
    );
    assert_eq!(operands(&code, "OpSUDot")[1..3], ["%int_2", "%uint_1"]);
}

const MATRICES: &str = "#pragma shader_stage(compute)
    #extension GL_KHR_cooperative_matrix : enable
    #extension GL_NV_cooperative_matrix2 : enable
    #extension GL_KHR_memory_scope_semantics : enable
    coopmat<int, gl_ScopeSubgroup, 16, 8, gl_MatrixUseA> a;
    coopmat<uint, gl_ScopeSubgroup, 8, 16, gl_MatrixUseB> b;
    coopmat<int, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> c;
    layout(binding = 0) buffer Data { int data[]; };
    int add(const in int x, const in int y) { return x + y; }
";

#[test]
fn cooperative_matrices_load_multiply_and_reduce() {
    let code = assembly_with(
        &format!(
            "{MATRICES} void main() {{
            coopMatLoad(a, data, 4, 8, gl_CooperativeMatrixLayoutColumnMajor);
            c = coopMatMulAdd(a, b, c);
            coopMatReduceNV(c, c, gl_CooperativeMatrixReduceRowNV, add);
        }}"
        ),
        &options(|o| o.target = Target::vulkan(3)),
    );
    assert_eq!(operands(&code, "OpCooperativeMatrixLoadKHR")[2..4], ["%int_1", "%uint_8"]);
    assert_eq!(
        operands(&code, "OpCooperativeMatrixMulAddKHR")[4],
        "MatrixASignedComponentsKHR|MatrixCSignedComponentsKHR|MatrixResultSignedComponentsKHR"
    );
    assert_eq!(lines_with(&code, "= OpFunction ").len(), 2);
}

#[test]
fn cooperative_matrices_must_fit_together() {
    check_with(
        &format!(
            "{MATRICES} void main() {{
            int local[128];
            coopMatLoad(a, local, 0, 8, 0); // error: wrong_argument
            createTensorViewNV(2, false, 1, 1); // error: invalid_call
            coopMatMulAdd(b, a, c); // error: invalid_call
            coopMatPerElementNV(c, c, add); // error: invalid_call
            setTensorLayoutDimensionNV(createTensorLayoutNV(2), 1); // error: dimension_count
        }}"
        ),
        &options(|o| o.target = Target::vulkan(3)),
    );
}

#[test]
fn a_declared_instruction_takes_literals_and_references() {
    let code = assembly(
        "#extension GL_EXT_spirv_intrinsics : enable
        spirv_instruction(id = 61) float load(spirv_by_reference float from, spirv_literal int access);
        void main() { float x; load(x, 1); }",
    );
    assert_eq!(operands(&code, "OpLoad"), ["%float", "%x", "Volatile"]);
}

#[test]
fn a_format_string_reaches_the_module_whole() {
    let code = assembly(
        r#"#extension GL_EXT_debug_printf : enable
        void main() { debugPrintfEXT("at %v2f", gl_FragCoord.xy); }"#,
    );
    assert_has(
        &code,
        &[r#"OpString "at %v2f""#, "NonSemantic.DebugPrintf", "SPV_KHR_non_semantic_info"],
    );
}

#[test]
fn a_count_of_precise_bits_is_not_relaxed() {
    let source =
        |precision| format!("#version 310 es\nvoid main() {{ {precision} int i; bitCount(i); }}");
    assert!(!assembly(&source("highp")).contains("RelaxedPrecision"));
    assert_eq!(lines_with(&assembly(&source("mediump")), "RelaxedPrecision").len(), 3);
}
