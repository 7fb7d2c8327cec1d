/* The C interface of libshaderc, as shaderc-watch provides it. Generated from capi/src.
 *
 * A null object is always accepted. Functions may run at the same time, except that nothing else
 * may use an object while it is changed or released. */

#ifndef SHADERC_SHADERC_H_
#define SHADERC_SHADERC_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct shaderc_compiler *shaderc_compiler_t;
typedef struct shaderc_compile_options *shaderc_compile_options_t;
typedef struct shaderc_compilation_result *shaderc_compilation_result_t;
typedef struct shaderc_include_result shaderc_include_result;

#define shaderc_target_env_default shaderc_target_env_vulkan
#define shaderc_glsl_vertex_shader shaderc_vertex_shader
#define shaderc_glsl_fragment_shader shaderc_fragment_shader
#define shaderc_glsl_compute_shader shaderc_compute_shader
#define shaderc_glsl_geometry_shader shaderc_geometry_shader
#define shaderc_glsl_tess_control_shader shaderc_tess_control_shader
#define shaderc_glsl_tess_evaluation_shader shaderc_tess_evaluation_shader
#define shaderc_glsl_raygen_shader shaderc_raygen_shader
#define shaderc_glsl_anyhit_shader shaderc_anyhit_shader
#define shaderc_glsl_closesthit_shader shaderc_closesthit_shader
#define shaderc_glsl_miss_shader shaderc_miss_shader
#define shaderc_glsl_intersection_shader shaderc_intersection_shader
#define shaderc_glsl_callable_shader shaderc_callable_shader
#define shaderc_glsl_task_shader shaderc_task_shader
#define shaderc_glsl_mesh_shader shaderc_mesh_shader

// The limits that `glslc --show-limits` lists.
typedef enum {
  shaderc_limit_max_lights,
  shaderc_limit_max_clip_planes,
  shaderc_limit_max_texture_units,
  shaderc_limit_max_texture_coords,
  shaderc_limit_max_vertex_attribs,
  shaderc_limit_max_vertex_uniform_components,
  shaderc_limit_max_varying_floats,
  shaderc_limit_max_vertex_texture_image_units,
  shaderc_limit_max_combined_texture_image_units,
  shaderc_limit_max_texture_image_units,
  shaderc_limit_max_fragment_uniform_components,
  shaderc_limit_max_draw_buffers,
  shaderc_limit_max_vertex_uniform_vectors,
  shaderc_limit_max_varying_vectors,
  shaderc_limit_max_fragment_uniform_vectors,
  shaderc_limit_max_vertex_output_vectors,
  shaderc_limit_max_fragment_input_vectors,
  shaderc_limit_min_program_texel_offset,
  shaderc_limit_max_program_texel_offset,
  shaderc_limit_max_clip_distances,
  shaderc_limit_max_compute_work_group_count_x,
  shaderc_limit_max_compute_work_group_count_y,
  shaderc_limit_max_compute_work_group_count_z,
  shaderc_limit_max_compute_work_group_size_x,
  shaderc_limit_max_compute_work_group_size_y,
  shaderc_limit_max_compute_work_group_size_z,
  shaderc_limit_max_compute_uniform_components,
  shaderc_limit_max_compute_texture_image_units,
  shaderc_limit_max_compute_image_uniforms,
  shaderc_limit_max_compute_atomic_counters,
  shaderc_limit_max_compute_atomic_counter_buffers,
  shaderc_limit_max_varying_components,
  shaderc_limit_max_vertex_output_components,
  shaderc_limit_max_geometry_input_components,
  shaderc_limit_max_geometry_output_components,
  shaderc_limit_max_fragment_input_components,
  shaderc_limit_max_image_units,
  shaderc_limit_max_combined_image_units_and_fragment_outputs,
  shaderc_limit_max_combined_shader_output_resources,
  shaderc_limit_max_image_samples,
  shaderc_limit_max_vertex_image_uniforms,
  shaderc_limit_max_tess_control_image_uniforms,
  shaderc_limit_max_tess_evaluation_image_uniforms,
  shaderc_limit_max_geometry_image_uniforms,
  shaderc_limit_max_fragment_image_uniforms,
  shaderc_limit_max_combined_image_uniforms,
  shaderc_limit_max_geometry_texture_image_units,
  shaderc_limit_max_geometry_output_vertices,
  shaderc_limit_max_geometry_total_output_components,
  shaderc_limit_max_geometry_uniform_components,
  shaderc_limit_max_geometry_varying_components,
  shaderc_limit_max_tess_control_input_components,
  shaderc_limit_max_tess_control_output_components,
  shaderc_limit_max_tess_control_texture_image_units,
  shaderc_limit_max_tess_control_uniform_components,
  shaderc_limit_max_tess_control_total_output_components,
  shaderc_limit_max_tess_evaluation_input_components,
  shaderc_limit_max_tess_evaluation_output_components,
  shaderc_limit_max_tess_evaluation_texture_image_units,
  shaderc_limit_max_tess_evaluation_uniform_components,
  shaderc_limit_max_tess_patch_components,
  shaderc_limit_max_patch_vertices,
  shaderc_limit_max_tess_gen_level,
  shaderc_limit_max_viewports,
  shaderc_limit_max_vertex_atomic_counters,
  shaderc_limit_max_tess_control_atomic_counters,
  shaderc_limit_max_tess_evaluation_atomic_counters,
  shaderc_limit_max_geometry_atomic_counters,
  shaderc_limit_max_fragment_atomic_counters,
  shaderc_limit_max_combined_atomic_counters,
  shaderc_limit_max_atomic_counter_bindings,
  shaderc_limit_max_vertex_atomic_counter_buffers,
  shaderc_limit_max_tess_control_atomic_counter_buffers,
  shaderc_limit_max_tess_evaluation_atomic_counter_buffers,
  shaderc_limit_max_geometry_atomic_counter_buffers,
  shaderc_limit_max_fragment_atomic_counter_buffers,
  shaderc_limit_max_combined_atomic_counter_buffers,
  shaderc_limit_max_atomic_counter_buffer_size,
  shaderc_limit_max_transform_feedback_buffers,
  shaderc_limit_max_transform_feedback_interleaved_components,
  shaderc_limit_max_cull_distances,
  shaderc_limit_max_combined_clip_and_cull_distances,
  shaderc_limit_max_samples,
  shaderc_limit_max_mesh_output_vertices_nv,
  shaderc_limit_max_mesh_output_primitives_nv,
  shaderc_limit_max_mesh_work_group_size_x_nv,
  shaderc_limit_max_mesh_work_group_size_y_nv,
  shaderc_limit_max_mesh_work_group_size_z_nv,
  shaderc_limit_max_task_work_group_size_x_nv,
  shaderc_limit_max_task_work_group_size_y_nv,
  shaderc_limit_max_task_work_group_size_z_nv,
  shaderc_limit_max_mesh_view_count_nv,
  shaderc_limit_max_mesh_output_vertices_ext,
  shaderc_limit_max_mesh_output_primitives_ext,
  shaderc_limit_max_mesh_work_group_size_x_ext,
  shaderc_limit_max_mesh_work_group_size_y_ext,
  shaderc_limit_max_mesh_work_group_size_z_ext,
  shaderc_limit_max_task_work_group_size_x_ext,
  shaderc_limit_max_task_work_group_size_y_ext,
  shaderc_limit_max_task_work_group_size_z_ext,
  shaderc_limit_max_mesh_view_count_ext,
  shaderc_limit_max_dual_source_draw_buffers_ext,
} shaderc_limit;

// How a source gets its stage. A plain kind holds whatever the source says; a `default` kind
// yields to `#pragma shader_stage`.
enum shaderc_shader_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_vertex_shader,
  shaderc_fragment_shader,
  shaderc_compute_shader,
  shaderc_geometry_shader,
  shaderc_tess_control_shader,
  shaderc_tess_evaluation_shader,
  // The source must have the pragma.
  shaderc_glsl_infer_from_source,
  shaderc_glsl_default_vertex_shader,
  shaderc_glsl_default_fragment_shader,
  shaderc_glsl_default_compute_shader,
  shaderc_glsl_default_geometry_shader,
  shaderc_glsl_default_tess_control_shader,
  shaderc_glsl_default_tess_evaluation_shader,
  // Names no stage; assembly goes to `shaderc_assemble_into_spv`.
  shaderc_spirv_assembly,
  shaderc_raygen_shader,
  shaderc_anyhit_shader,
  shaderc_closesthit_shader,
  shaderc_miss_shader,
  shaderc_intersection_shader,
  shaderc_callable_shader,
  shaderc_glsl_default_raygen_shader,
  shaderc_glsl_default_anyhit_shader,
  shaderc_glsl_default_closesthit_shader,
  shaderc_glsl_default_miss_shader,
  shaderc_glsl_default_intersection_shader,
  shaderc_glsl_default_callable_shader,
  shaderc_task_shader,
  shaderc_mesh_shader,
  shaderc_glsl_default_task_shader,
  shaderc_glsl_default_mesh_shader,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_shader_kind shaderc_shader_kind;
#else
typedef uint32_t shaderc_shader_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The language of a source.
enum shaderc_source_language
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_source_language_glsl,
  shaderc_source_language_hlsl,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_source_language shaderc_source_language;
#else
typedef uint32_t shaderc_source_language;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// glslc's `-O0`, `-Os` and `-O`.
enum shaderc_optimization_level
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_optimization_level_zero,
  shaderc_optimization_level_size,
  shaderc_optimization_level_performance,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_optimization_level shaderc_optimization_level;
#else
typedef uint32_t shaderc_optimization_level;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The word after the number in a `#version` line.
enum shaderc_profile
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_profile_none,
  shaderc_profile_core,
  // SPIR-V has no such profile, so it is compiled as core, with a warning.
  shaderc_profile_compatibility,
  shaderc_profile_es,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_profile shaderc_profile;
#else
typedef uint32_t shaderc_profile;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The API that will load the module.
enum shaderc_target_env
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_target_env_vulkan,
  shaderc_target_env_opengl,
  // Compiling for it fails.
  shaderc_target_env_opengl_compat,
  // Taken as Vulkan.
  shaderc_target_env_webgpu,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_target_env shaderc_target_env;
#else
typedef uint32_t shaderc_target_env;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A version of SPIR-V, as the header of a module has it.
enum shaderc_spirv_version
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_spirv_version_1_0 = 65536,
  shaderc_spirv_version_1_1 = 65792,
  shaderc_spirv_version_1_2 = 66048,
  shaderc_spirv_version_1_3 = 66304,
  shaderc_spirv_version_1_4 = 66560,
  shaderc_spirv_version_1_5 = 66816,
  shaderc_spirv_version_1_6 = 67072,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_spirv_version shaderc_spirv_version;
#else
typedef uint32_t shaderc_spirv_version;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The kinds of resource whose bindings can be shifted.
enum shaderc_uniform_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_uniform_kind_image,
  shaderc_uniform_kind_sampler,
  shaderc_uniform_kind_texture,
  shaderc_uniform_kind_buffer,
  shaderc_uniform_kind_storage_buffer,
  shaderc_uniform_kind_unordered_access_view,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_uniform_kind shaderc_uniform_kind;
#else
typedef uint32_t shaderc_uniform_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a compile ended. This library never gives the last three.
enum shaderc_compilation_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_compilation_status_success,
  // Neither the kind nor the source names a stage.
  shaderc_compilation_status_invalid_stage,
  shaderc_compilation_status_compilation_error,
  // A bug in the compiler.
  shaderc_compilation_status_internal_error,
  // What a null result reads as.
  shaderc_compilation_status_null_result_object,
  shaderc_compilation_status_invalid_assembly,
  shaderc_compilation_status_validation_error,
  shaderc_compilation_status_transformation_error,
  shaderc_compilation_status_configuration_error,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_compilation_status shaderc_compilation_status;
#else
typedef uint32_t shaderc_compilation_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The version of that API. Vulkan's are numbered as `VK_API_VERSION_1_n` is.
enum shaderc_env_version
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  shaderc_env_version_vulkan_1_0 = 4194304,
  shaderc_env_version_vulkan_1_1 = 4198400,
  shaderc_env_version_vulkan_1_2 = 4202496,
  shaderc_env_version_vulkan_1_3 = 4206592,
  shaderc_env_version_vulkan_1_4 = 4210688,
  shaderc_env_version_opengl_4_5 = 450,
  shaderc_env_version_webgpu = 451,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_env_version shaderc_env_version;
#else
typedef uint32_t shaderc_env_version;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an `#include` line spells its header.
enum shaderc_include_type
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // In quotes.
  shaderc_include_type_relative,
  // In angle brackets.
  shaderc_include_type_standard,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum shaderc_include_type shaderc_include_type;
#else
typedef uint32_t shaderc_include_type;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a compile gave. It needs neither its compiler nor its options to live on.
struct shaderc_compilation_result;

// The options of a compile. Many threads may compile with one, while none changes it.
struct shaderc_compile_options;

// Remembers the work of earlier compiles, within a bound on its memory. Any number of threads may
// compile with one at the same time, and they share that work.
struct shaderc_compiler;

// What a resolver answers. It is read at once, and handed to the releaser.
struct shaderc_include_result {
  // The header's name in messages and in the requests that it makes; empty if there is no header.
  const char *source_name;
  size_t source_name_length;
  // The header's text, or the reason why there is none.
  const char *content;
  size_t content_length;
  // The callbacks' own.
  void *user_data;
};

// Finds the header that `requesting_source` includes. `type` is a `shaderc_include_type`, and the
// depth is 1 for a line of the shader itself. A header in quotes that is not found is asked for
// again as if it were in angle brackets.
typedef struct shaderc_include_result *(*shaderc_include_resolve_fn)(void *user_data,
                                                                     const char *requested_source,
                                                                     int type,
                                                                     const char *requesting_source,
                                                                     size_t include_depth);

// Takes back an answer of the resolver.
typedef void (*shaderc_include_result_release_fn)(void *user_data,
                                                  struct shaderc_include_result *include_result);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A new compiler. Keep it for many compiles: what they have in common is done once.
struct shaderc_compiler *shaderc_compiler_initialize(void);

// Frees a compiler that no thread is using. Its results stay valid.
void shaderc_compiler_release(struct shaderc_compiler *compiler);

// Compiles a source to a module. The source needs no zero after it. `input_file_name` names it in
// messages and need be no file. `entry_point_name` counts for HLSL only. `options` may be null.
// The result is never null, and is the caller's to release.
struct shaderc_compilation_result *shaderc_compile_into_spv(const struct shaderc_compiler *compiler,
                                                            const char *source_text,
                                                            size_t source_text_size,
                                                            shaderc_shader_kind shader_kind,
                                                            const char *input_file_name,
                                                            const char *entry_point_name,
                                                            const struct shaderc_compile_options *options);

// The same, but the output is SPIR-V assembly.
struct shaderc_compilation_result *shaderc_compile_into_spv_assembly(const struct shaderc_compiler *compiler,
                                                                     const char *source_text,
                                                                     size_t source_text_size,
                                                                     shaderc_shader_kind shader_kind,
                                                                     const char *input_file_name,
                                                                     const char *entry_point_name,
                                                                     const struct shaderc_compile_options *options);

// The same, but the output is the source after preprocessing.
struct shaderc_compilation_result *shaderc_compile_into_preprocessed_text(const struct shaderc_compiler *compiler,
                                                                          const char *source_text,
                                                                          size_t source_text_size,
                                                                          shaderc_shader_kind shader_kind,
                                                                          const char *input_file_name,
                                                                          const char *entry_point_name,
                                                                          const struct shaderc_compile_options *options);

// Turns SPIR-V assembly into a module of the options' SPIR-V version. It is not validated.
struct shaderc_compilation_result *shaderc_assemble_into_spv(const struct shaderc_compiler *_compiler,
                                                             const char *source_assembly,
                                                             size_t source_assembly_size,
                                                             const struct shaderc_compile_options *options);

// New options, with glslc's defaults.
struct shaderc_compile_options *shaderc_compile_options_initialize(void);

// A copy, or new options if given null. It shares the include callbacks' `user_data`.
struct shaderc_compile_options *shaderc_compile_options_clone(const struct shaderc_compile_options *options);

// Frees options. Results that were compiled with them stay valid.
void shaderc_compile_options_release(struct shaderc_compile_options *options);

// `-Dname=value`. A null or empty value defines an empty macro, and a later definition of a name
// replaces the earlier. The strings are copied.
void shaderc_compile_options_add_macro_definition(struct shaderc_compile_options *options,
                                                  const char *name,
                                                  size_t name_length,
                                                  const char *value,
                                                  size_t value_length);

// `-x`. The default is GLSL.
void shaderc_compile_options_set_source_language(struct shaderc_compile_options *options,
                                                 shaderc_source_language language);

// `-g`.
void shaderc_compile_options_set_generate_debug_info(struct shaderc_compile_options *options);

// `-O0`, `-Os` or `-O`.
void shaderc_compile_options_set_optimization_level(struct shaderc_compile_options *options,
                                                    shaderc_optimization_level level);

// `-std=`: overrides the `#version` of GLSL sources.
void shaderc_compile_options_set_forced_version_profile(struct shaderc_compile_options *options,
                                                        int version,
                                                        shaderc_profile profile);

// Sets who finds headers; without this, an `#include` is an error. The callbacks run on the thread
// that compiles, and must not throw or jump out. They are asked again in every compile.
void shaderc_compile_options_set_include_callbacks(struct shaderc_compile_options *options,
                                                   shaderc_include_resolve_fn resolver,
                                                   shaderc_include_result_release_fn releaser,
                                                   void *user_data);

// `-w`, which wins over `-Werror`.
void shaderc_compile_options_set_suppress_warnings(struct shaderc_compile_options *options);

// `-Werror`.
void shaderc_compile_options_set_warnings_as_errors(struct shaderc_compile_options *options);

// `--target-env`. `version` is a `shaderc_env_version`, or 0 for Vulkan 1.0 or OpenGL 4.5.
void shaderc_compile_options_set_target_env(struct shaderc_compile_options *options,
                                            shaderc_target_env target,
                                            uint32_t version);

// `--target-spv`. The default is the newest that the target environment guarantees.
void shaderc_compile_options_set_target_spirv(struct shaderc_compile_options *options,
                                              shaderc_spirv_version version);

// `-flimit`.
void shaderc_compile_options_set_limit(struct shaderc_compile_options *options,
                                       shaderc_limit limit,
                                       int value);

// `-fauto-bind-uniforms`: gives bindings to resources that have none.
void shaderc_compile_options_set_auto_bind_uniforms(struct shaderc_compile_options *options,
                                                    bool enable);

// `-fauto-map-locations`: gives locations to variables that have none.
void shaderc_compile_options_set_auto_map_locations(struct shaderc_compile_options *options,
                                                    bool enable);

// `-fauto-combined-image-sampler`: removes samplers, and makes each texture a combined one.
void shaderc_compile_options_set_auto_combined_image_sampler(struct shaderc_compile_options *options,
                                                             bool enable);

// `-fhlsl-iomap`: shifts HLSL's bindings by the class of their register.
void shaderc_compile_options_set_hlsl_io_mapping(struct shaderc_compile_options *options,
                                                 bool enable);

// `-fhlsl-offsets`: packs the blocks of GLSL as HLSL would.
void shaderc_compile_options_set_hlsl_offsets(struct shaderc_compile_options *options, bool enable);

// `-fhlsl_functionality1`: records semantics and counter buffers in the module.
void shaderc_compile_options_set_hlsl_functionality1(struct shaderc_compile_options *options,
                                                     bool enable);

// `-fhlsl-16bit-types`: `half` and the `min16` types have 16 bits.
void shaderc_compile_options_set_hlsl_16bit_types(struct shaderc_compile_options *options,
                                                  bool enable);

// `-fimage-binding-base` and its kin: adds `base` to the bindings of a kind of resource.
void shaderc_compile_options_set_binding_base(struct shaderc_compile_options *options,
                                              shaderc_uniform_kind kind,
                                              uint32_t base);

// The same, in one stage.
void shaderc_compile_options_set_binding_base_for_stage(struct shaderc_compile_options *options,
                                                        shaderc_shader_kind shader_kind,
                                                        shaderc_uniform_kind kind,
                                                        uint32_t base);

// `-fresource-set-binding`: places the resource of a register, such as "t4". The set and the
// binding are numbers in decimal. The strings are copied.
void shaderc_compile_options_set_hlsl_register_set_and_binding(struct shaderc_compile_options *options,
                                                               const char *reg,
                                                               const char *set,
                                                               const char *binding);

// The same, in one stage.
void shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(struct shaderc_compile_options *options,
                                                                         shaderc_shader_kind shader_kind,
                                                                         const char *reg,
                                                                         const char *set,
                                                                         const char *binding);

// `-fpreserve-bindings`: an optimised module keeps the resources that it does not use.
void shaderc_compile_options_set_preserve_bindings(struct shaderc_compile_options *options,
                                                   bool enable);

// glslang's `-R`: gathers loose uniforms and atomic counters into blocks.
void shaderc_compile_options_set_vulkan_rules_relaxed(struct shaderc_compile_options *options,
                                                      bool enable);

// `-finvert-y`: negates the y of the position.
void shaderc_compile_options_set_invert_y(struct shaderc_compile_options *options, bool enable);

// `-fnan-clamp`: `min`, `max` and `clamp` prefer the operand that is not NaN.
void shaderc_compile_options_set_nan_clamp(struct shaderc_compile_options *options, bool enable);

// Has no effect. It gives libshaderc's optimiser room for the ids that it uses up, and this one
// numbers only what is left in the end.
void shaderc_compile_options_set_max_id_bound(struct shaderc_compile_options *_options,
                                              uint32_t _bound);

// Frees a result, with its bytes and its messages.
void shaderc_result_release(struct shaderc_compilation_result *result);

// How the compile ended.
shaderc_compilation_status shaderc_result_get_compilation_status(const struct shaderc_compilation_result *result);

// The output, or null after a failure. A module is aligned for `uint32_t`; text has a zero after it.
const char *shaderc_result_get_bytes(const struct shaderc_compilation_result *result);

// The size of the output in bytes, without the zero after text.
size_t shaderc_result_get_length(const struct shaderc_compilation_result *result);

// The errors and warnings, as glslc prints them. It is never null.
const char *shaderc_result_get_error_message(const struct shaderc_compilation_result *result);

// How many errors the message has.
size_t shaderc_result_get_num_errors(const struct shaderc_compilation_result *result);

// How many warnings the message has.
size_t shaderc_result_get_num_warnings(const struct shaderc_compilation_result *result);

// Gives the newest SPIR-V that can be asked for, as a `shaderc_spirv_version`, and its revision.
void shaderc_get_spv_version(unsigned int *version, unsigned int *revision);

// Reads a version such as "450", "450core" or "310 es", and gives whether it is one. Whether the
// profile suits the number shows when compiling.
bool shaderc_parse_version_profile(const char *str, int *version, shaderc_profile *profile);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SHADERC_SHADERC_H_ */
