// The C++ classes that programs written for libshaderc use. Each owns an object of shaderc.h, where
// the functions are described.

#ifndef SHADERC_SHADERC_HPP_
#define SHADERC_SHADERC_HPP_

#include "shaderc.h"

#include <memory>
#include <string>
#include <vector> // Programs count on getting it from here.

namespace shaderc {

namespace detail {

struct Release {
    void operator()(shaderc_compiler_t object) const { shaderc_compiler_release(object); }
    void operator()(shaderc_compile_options_t object) const {
        shaderc_compile_options_release(object);
    }
    void operator()(shaderc_compilation_result_t object) const { shaderc_result_release(object); }
};

template <typename Object> using Owner = std::unique_ptr<Object, Release>;

} // namespace detail

// A range of words or characters, which is empty after a failure.
template <typename Element> class CompilationResult {
public:
    using element_type = Element;
    using const_iterator = const Element*;

    CompilationResult() = default;
    explicit CompilationResult(shaderc_compilation_result_t result) : owned(result) {}

    shaderc_compilation_status GetCompilationStatus() const {
        return shaderc_result_get_compilation_status(owned.get());
    }
    std::string GetErrorMessage() const { return shaderc_result_get_error_message(owned.get()); }
    size_t GetNumErrors() const { return shaderc_result_get_num_errors(owned.get()); }
    size_t GetNumWarnings() const { return shaderc_result_get_num_warnings(owned.get()); }

    const_iterator begin() const {
        return reinterpret_cast<const_iterator>(shaderc_result_get_bytes(owned.get()));
    }
    const_iterator end() const {
        return begin() + shaderc_result_get_length(owned.get()) / sizeof(Element);
    }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }

private:
    detail::Owner<shaderc_compilation_result> owned;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

class CompileOptions {
public:
    class IncluderInterface {
    public:
        virtual ~IncluderInterface() = default;
        virtual shaderc_include_result* GetInclude(const char* requested_source,
                                                   shaderc_include_type type,
                                                   const char* requesting_source,
                                                   size_t include_depth) = 0;
        virtual void ReleaseInclude(shaderc_include_result* result) = 0;
    };

    CompileOptions() : owned(shaderc_compile_options_initialize()) {}
    CompileOptions(CompileOptions&&) = default;
    // Copies share the includer, which lives as long as any of them.
    CompileOptions(const CompileOptions& other)
        : owned(shaderc_compile_options_clone(other.get())), includer(other.includer) {}

    void SetIncluder(std::unique_ptr<IncluderInterface>&& given) {
        includer = std::move(given);
        shaderc_compile_options_set_include_callbacks(get(), includer ? resolve : nullptr, release,
                                                      includer.get());
    }

    void AddMacroDefinition(const char* name, size_t name_size, const char* value,
                            size_t value_size) {
        shaderc_compile_options_add_macro_definition(get(), name, name_size, value, value_size);
    }
    void AddMacroDefinition(const std::string& name, const std::string& value = "") {
        AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
    }

    void SetHlslRegisterSetAndBinding(const std::string& reg, const std::string& set,
                                      const std::string& binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding(get(), reg.c_str(), set.c_str(),
                                                                  binding.c_str());
    }
    void SetHlslRegisterSetAndBindingForStage(shaderc_shader_kind stage, const std::string& reg,
                                              const std::string& set, const std::string& binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
            get(), stage, reg.c_str(), set.c_str(), binding.c_str());
    }

    void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(get()); }
    void SetOptimizationLevel(shaderc_optimization_level level) {
        shaderc_compile_options_set_optimization_level(get(), level);
    }
    void SetForcedVersionProfile(int version, shaderc_profile profile) {
        shaderc_compile_options_set_forced_version_profile(get(), version, profile);
    }
    void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(get()); }
    void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(get()); }
    void SetSourceLanguage(shaderc_source_language language) {
        shaderc_compile_options_set_source_language(get(), language);
    }
    void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
        shaderc_compile_options_set_target_env(get(), target, version);
    }
    void SetTargetSpirv(shaderc_spirv_version version) {
        shaderc_compile_options_set_target_spirv(get(), version);
    }
    void SetLimit(shaderc_limit limit, int value) {
        shaderc_compile_options_set_limit(get(), limit, value);
    }
    void SetMaxIdBound(uint32_t bound) { shaderc_compile_options_set_max_id_bound(get(), bound); }
    void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base(get(), kind, base);
    }
    void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind,
                                uint32_t base) {
        shaderc_compile_options_set_binding_base_for_stage(get(), stage, kind, base);
    }
    void SetAutoBindUniforms(bool on) { shaderc_compile_options_set_auto_bind_uniforms(get(), on); }
    void SetAutoMapLocations(bool on) { shaderc_compile_options_set_auto_map_locations(get(), on); }
    void SetAutoSampledTextures(bool on) {
        shaderc_compile_options_set_auto_combined_image_sampler(get(), on);
    }
    void SetPreserveBindings(bool on) { shaderc_compile_options_set_preserve_bindings(get(), on); }
    void SetHlslIoMapping(bool on) { shaderc_compile_options_set_hlsl_io_mapping(get(), on); }
    void SetHlslOffsets(bool on) { shaderc_compile_options_set_hlsl_offsets(get(), on); }
    void SetHlslFunctionality1(bool on) {
        shaderc_compile_options_set_hlsl_functionality1(get(), on);
    }
    void SetHlsl16BitTypes(bool on) { shaderc_compile_options_set_hlsl_16bit_types(get(), on); }
    void SetVulkanRulesRelaxed(bool on) {
        shaderc_compile_options_set_vulkan_rules_relaxed(get(), on);
    }
    void SetInvertY(bool on) { shaderc_compile_options_set_invert_y(get(), on); }
    void SetNanClamp(bool on) { shaderc_compile_options_set_nan_clamp(get(), on); }

private:
    friend class Compiler;

    shaderc_compile_options_t get() const { return owned.get(); }

    static shaderc_include_result* resolve(void* self, const char* name, int type, const char* from,
                                           size_t depth) {
        return static_cast<IncluderInterface*>(self)->GetInclude(
            name, static_cast<shaderc_include_type>(type), from, depth);
    }
    static void release(void* self, shaderc_include_result* result) {
        static_cast<IncluderInterface*>(self)->ReleaseInclude(result);
    }

    detail::Owner<shaderc_compile_options> owned;
    std::shared_ptr<IncluderInterface> includer;
};

class Compiler {
public:
    Compiler() : owned(shaderc_compiler_initialize()) {}

    bool IsValid() const { return owned != nullptr; }

    SpvCompilationResult CompileGlslToSpv(const char* text, size_t size, shaderc_shader_kind kind,
                                          const char* name, const char* entry_point,
                                          const CompileOptions& options) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(get(), text, size, kind, name, entry_point, options.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char* text, size_t size, shaderc_shader_kind kind,
                                          const char* name, const CompileOptions& options) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(get(), text, size, kind, name, "main", options.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char* text, size_t size, shaderc_shader_kind kind,
                                          const char* name) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(get(), text, size, kind, name, "main", nullptr));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind,
                                          const char* name, const char* entry_point,
                                          const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(get(), text.data(), text.size(), kind,
                                                             name, entry_point, options.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind,
                                          const char* name, const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(get(), text.data(), text.size(), kind,
                                                             name, "main", options.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind,
                                          const char* name) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(get(), text.data(), text.size(), kind, name, "main", nullptr));
    }

    AssemblyCompilationResult CompileGlslToSpvAssembly(const char* text, size_t size,
                                                       shaderc_shader_kind kind, const char* name,
                                                       const char* entry_point,
                                                       const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(
            get(), text, size, kind, name, entry_point, options.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const char* text, size_t size,
                                                       shaderc_shader_kind kind, const char* name,
                                                       const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(
            get(), text, size, kind, name, "main", options.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& text,
                                                       shaderc_shader_kind kind, const char* name,
                                                       const char* entry_point,
                                                       const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(
            get(), text.data(), text.size(), kind, name, entry_point, options.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& text,
                                                       shaderc_shader_kind kind, const char* name,
                                                       const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(
            get(), text.data(), text.size(), kind, name, "main", options.get()));
    }

    PreprocessedSourceCompilationResult PreprocessGlsl(const char* text, size_t size,
                                                       shaderc_shader_kind kind, const char* name,
                                                       const CompileOptions& options) const {
        return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
            get(), text, size, kind, name, "main", options.get()));
    }
    PreprocessedSourceCompilationResult PreprocessGlsl(const std::string& text,
                                                       shaderc_shader_kind kind, const char* name,
                                                       const CompileOptions& options) const {
        return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
            get(), text.data(), text.size(), kind, name, "main", options.get()));
    }

    SpvCompilationResult AssembleToSpv(const char* text, size_t size,
                                       const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(get(), text, size, options.get()));
    }
    SpvCompilationResult AssembleToSpv(const char* text, size_t size) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(get(), text, size, nullptr));
    }
    SpvCompilationResult AssembleToSpv(const std::string& text,
                                       const CompileOptions& options) const {
        return SpvCompilationResult(
            shaderc_assemble_into_spv(get(), text.data(), text.size(), options.get()));
    }
    SpvCompilationResult AssembleToSpv(const std::string& text) const {
        return SpvCompilationResult(
            shaderc_assemble_into_spv(get(), text.data(), text.size(), nullptr));
    }

private:
    shaderc_compiler_t get() const { return owned.get(); }

    detail::Owner<shaderc_compiler> owned;
};

} // namespace shaderc

#endif
