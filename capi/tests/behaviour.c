// What a program may rely on, with libshaderc and with this library alike. It calls every function.

#include <shaderc/shaderc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION "#version 450\n"
#define MAIN "void main() {}\n"
#define OUTPUT(value) "layout(location = 0) out vec4 o;\nvoid main() { o = vec4(" value "); }\n"
#define SET(option, ...) shaderc_compile_options_set_##option(options, __VA_ARGS__)
#define CHECK(condition) check(condition, #condition, __LINE__)

static shaderc_compiler_t compiler;
static shaderc_compile_options_t options;
static shaderc_compilation_result_t result;
static shaderc_shader_kind kind;
static int failures;

static void check(bool holds, const char* condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n%s", line, condition,
                shaderc_result_get_error_message(result));
        failures++;
    }
}

static void start_afresh(void) {
    shaderc_compile_options_release(options);
    options = shaderc_compile_options_initialize();
    kind = shaderc_glsl_fragment_shader;
}

static shaderc_compilation_status keep(shaderc_compilation_result_t latest) {
    shaderc_result_release(result);
    result = latest;
    return shaderc_result_get_compilation_status(result);
}

static shaderc_compilation_status compile(const char* text) {
    return keep(
        shaderc_compile_into_spv(compiler, text, strlen(text), kind, "in", "start", options));
}

static bool fails(const char* text) {
    return compile(text) == shaderc_compilation_status_compilation_error &&
           !shaderc_result_get_length(result);
}

static bool says(const char* part) {
    return strstr(shaderc_result_get_error_message(result), part);
}

static bool output_has(const char* part) {
    const char* bytes = shaderc_result_get_bytes(result);
    return bytes && strlen(bytes) == shaderc_result_get_length(result) && strstr(bytes, part);
}

// Whether the source compiles, and its assembly has this part.
static bool gives(const char* text, const char* part) {
    keep(shaderc_compile_into_spv_assembly(compiler, text, strlen(text), kind, "in", "start",
                                           options));
    return output_has(part);
}

static uint32_t word(size_t index) {
    return shaderc_result_get_length(result) / 4 > index
               ? ((const uint32_t*)shaderc_result_get_bytes(result))[index]
               : 0;
}

static void results(void) {
    CHECK(compile(VERSION MAIN) == shaderc_compilation_status_success && word(0) == 0x07230203);
    CHECK(fails(VERSION "void main() { a = 1; b = 2; }") && says("in:2: error: "));
    CHECK(shaderc_result_get_num_errors(result) == 2 && !shaderc_result_get_bytes(result));

    const char* warned = VERSION "#extension GL_none : enable\n" MAIN;
    CHECK(!compile(warned) && says("in:2: warning: ") && says("extension not supported: GL_none"));
    CHECK(shaderc_result_get_num_warnings(result) == 1);
    shaderc_compile_options_set_warnings_as_errors(options);
    CHECK(fails(warned));
    shaderc_compile_options_set_suppress_warnings(options);
    CHECK(!compile(warned) && !*shaderc_result_get_error_message(result));
}

static void stages(void) {
    const char* vertex = VERSION "#pragma shader_stage(vertex)\n" MAIN;
    CHECK(gives(vertex, "OpEntryPoint Fragment %main \"main\""));
    kind = shaderc_glsl_default_compute_shader;
    CHECK(gives(vertex, "OpEntryPoint Vertex") && gives(VERSION MAIN, "OpEntryPoint GLCompute"));
    kind = shaderc_glsl_infer_from_source;
    CHECK(compile(VERSION MAIN) == shaderc_compilation_status_invalid_stage);
}

static void targets(void) {
    CHECK(!compile(VERSION MAIN) && word(1) == shaderc_spirv_version_1_0);
    SET(target_env, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    CHECK(!compile(VERSION MAIN) && word(1) == shaderc_spirv_version_1_5);
    SET(target_spirv, shaderc_spirv_version_1_4);
    SET(target_env, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    CHECK(!compile(VERSION MAIN) && word(1) == shaderc_spirv_version_1_4);
    SET(target_env, shaderc_target_env_vulkan, shaderc_env_version_opengl_4_5);
    CHECK(fails(VERSION MAIN));
    start_afresh();
    SET(target_env, shaderc_target_env_opengl, 0);
    CHECK(gives(VERSION MAIN, "OriginLowerLeft"));
    SET(forced_version_profile, 310, shaderc_profile_es);
    SET(target_env, shaderc_target_env_default, 0);
    CHECK(gives(MAIN, "OpSource ESSL 310"));
}

static void macros(void) {
    shaderc_compile_options_add_macro_definition(options, "AB", 1, "first", 5);
    shaderc_compile_options_add_macro_definition(options, "A", 1, "second", 3);
    shaderc_compile_options_add_macro_definition(options, "B", 1, NULL, 0);
    shaderc_compile_options_t copy = shaderc_compile_options_clone(options);
    shaderc_compile_options_add_macro_definition(options, "A", 1, "third", 5);
    const char* text = VERSION "A B\n";
    keep(shaderc_compile_into_preprocessed_text(compiler, text, strlen(text), kind, "in", "main",
                                                copy));
    shaderc_compile_options_release(copy);
    CHECK(output_has("sec") && !output_has("second") && !output_has("B"));
}

static char requests[200];
static int unreleased;

static shaderc_include_result* resolve(void* value, const char* name, int type, const char* from,
                                       size_t depth) {
    size_t used = strlen(requests);
    snprintf(requests + used, sizeof requests - used, "%s %d %s %zu;", name, type, from, depth);
    shaderc_include_result* answer = calloc(1, sizeof *answer);
    if (!answer)
        abort();
    bool is_outer = !strcmp(name, "outer");
    bool is_inner = !strcmp(name, "inner") && type == shaderc_include_type_standard;
    answer->source_name = is_outer ? "/outer" : is_inner ? "/inner" : "";
    answer->content = is_outer   ? "#include \"inner\"\n"
                      : is_inner ? (const char*)value
                                 : "it is lost";
    answer->source_name_length = strlen(answer->source_name);
    answer->content_length = strlen(answer->content);
    unreleased++;
    return answer;
}

static void release(void* value, shaderc_include_result* answer) {
    (void)value;
    unreleased--;
    free(answer);
}

static void includes(void) {
    const char* text = VERSION "#include \"outer\"\n#if 0\n#include <never>\n#endif\n" OUTPUT("X");
    CHECK(fails(text));
    static char header[] = "#define X 3\n";
    SET(include_callbacks, resolve, release, header);
    CHECK(gives(text, "OpConstant %float 3"));
    CHECK(!strcmp(requests, "outer 0 in 1;inner 0 /outer 2;inner 1 /outer 2;"));
    header[10] = '4';
    CHECK(gives(text, "OpConstant %float 4"));
    header[1] = 'x';
    CHECK(fails(text) && says("/inner:1: error: "));
    CHECK(fails(VERSION "#include <other>\n" MAIN) && says("it is lost"));
    CHECK(unreleased == 0);
}

static void interface(void) {
    const char* text =
        VERSION "uniform sampler2D s;\nuniform U { float f; } u;\nin vec2 at;\n" OUTPUT(
            "texture(s, at) * u.f");
    CHECK(fails(text));
    SET(auto_bind_uniforms, true);
    SET(auto_map_locations, true);
    SET(binding_base, shaderc_uniform_kind_buffer, 10);
    SET(binding_base, shaderc_uniform_kind_texture, 30);
    CHECK(gives(text, "%u Binding 10") && output_has("%s Binding 0") &&
          output_has("%at Location 0"));
    SET(binding_base_for_stage, shaderc_fragment_shader, shaderc_uniform_kind_buffer, 20);
    SET(binding_base_for_stage, shaderc_vertex_shader, shaderc_uniform_kind_buffer, 40);
    CHECK(gives(text, "%u Binding 20"));
    SET(vulkan_rules_relaxed, true);
    CHECK(gives(VERSION "uniform float f;\n" OUTPUT("f"), "gl_DefaultUniformBlock"));
    SET(hlsl_offsets, true);
    CHECK(gives(VERSION "uniform U { float f; vec3 v; };\n" OUTPUT("v, f"), "%U 1 Offset 4"));
}

static void code(void) {
    SET(limit, shaderc_limit_max_samples, 77);
    CHECK(gives(VERSION OUTPUT("gl_MaxSamples"), "OpConstant %float 77"));
    SET(nan_clamp, true);
    CHECK(gives(VERSION OUTPUT("max(gl_FragCoord.x, 1.0)"), "NMax"));
    const char* unused = VERSION "layout(binding = 5) uniform sampler2D s;\n" MAIN;
    SET(optimization_level, shaderc_optimization_level_performance);
    SET(max_id_bound, 0x7fffff);
    CHECK(gives(unused, "OpEntryPoint") && !output_has("OpName") && !output_has("Binding 5"));
    SET(preserve_bindings, true);
    CHECK(gives(unused, "Binding 5"));
    shaderc_compile_options_set_generate_debug_info(options);
    CHECK(gives(unused, "OpString \"in\""));
}

static void hlsl(void) {
    const char* text = "Texture2D t : register(t4);\nSamplerState s : register(s1);\n"
                       "float4 start(float2 at : AT) : SV_Target { return t.Sample(s, at); }";
    SET(source_language, shaderc_source_language_hlsl);
    SET(hlsl_io_mapping, true);
    SET(hlsl_functionality1, true);
    SET(hlsl_register_set_and_binding, "t4", "2", "7");
    CHECK(gives(text, "\"start\"") && output_has("%t Binding 7") &&
          output_has("%t DescriptorSet 2"));
    CHECK(output_has("UserSemantic \"AT\""));
    SET(hlsl_register_set_and_binding_for_stage, shaderc_fragment_shader, "s1", "3", "8");
    CHECK(gives(text, "%s Binding 8"));
    SET(auto_combined_image_sampler, true);
    CHECK(gives(text, "OpTypeSampledImage") && !output_has("OpTypeSampler\n"));

    kind = shaderc_vertex_shader;
    SET(invert_y, true);
    SET(hlsl_16bit_types, true);
    CHECK(gives("float4 start(float4 p : P) : SV_Position { return p * half(p.x); }", "OpFNegate"));
    CHECK(output_has("OpTypeFloat 16"));
}

static void assembly(void) {
    const char* text = "OpCapability Shader\n%half = OpTypeFloat 16\n%one = OpConstant %half 1";
    CHECK(!keep(shaderc_assemble_into_spv(compiler, text, strlen(text), NULL)));
    CHECK(word(3) == 3 && word(5) == 0x20011 && word(13) == 0x3c00 && !word(14));
}

static void versions(void) {
    unsigned newest = 0, revision = 0;
    shaderc_get_spv_version(&newest, &revision);
    CHECK(newest == shaderc_spirv_version_1_6 && revision == 1);
    int number = 0;
    shaderc_profile profile = shaderc_profile_none;
    CHECK(shaderc_parse_version_profile("310es", &number, &profile) && number == 310 &&
          profile == shaderc_profile_es);
    CHECK(shaderc_parse_version_profile("450", &number, &profile) &&
          profile == shaderc_profile_none);
    CHECK(!shaderc_parse_version_profile("451", &number, &profile));
    CHECK(!shaderc_parse_version_profile("450fun", &number, &profile));
}

int main(void) {
    void (*const groups[])(void) = {results,   stages, targets, macros,   includes,
                                    interface, code,   hlsl,    assembly, versions};
    compiler = shaderc_compiler_initialize();
    for (size_t index = 0; index < sizeof groups / sizeof *groups; index++) {
        start_afresh();
        groups[index]();
    }
    shaderc_compiler_release(compiler);
    shaderc_compile_options_release(options);
    shaderc_result_release(result);
    return failures != 0;
}
