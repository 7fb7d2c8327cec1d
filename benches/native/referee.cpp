// Answers requests to compile with libshaderc and to validate with SPIRV-Tools, for as long as they
// come. Starting glslc or spirv-val for each would cost many times more than the work.
//
// A request is a list of fields, and an answer has two: a verdict and its reason. A field is its
// length, a newline, and its bytes.
//
//   validate MINOR MODULE                                    valid | invalid
//   compile MINOR AUTOMATIC STAGE SOURCE EDITED_PATH TEXT    valid | invalid | refused
//
// MINOR is that of Vulkan. AUTOMATIC is `1` for automatic bindings and locations. TEXT stands in
// for the file at EDITED_PATH, which is the source or one of its headers.
#include <shaderc/shaderc.hpp>
#include <spirv-tools/libspirv.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <list>
#include <map>
#include <sstream>
#include <sys/resource.h>
#include <sys/time.h>
#include <vector>

namespace {

using Answer = std::pair<std::string, std::string>;

const std::map<std::string, shaderc_shader_kind> STAGES = {
    {"vert", shaderc_vertex_shader},
    {"tesc", shaderc_tess_control_shader},
    {"tese", shaderc_tess_evaluation_shader},
    {"geom", shaderc_geometry_shader},
    {"frag", shaderc_fragment_shader},
    {"comp", shaderc_compute_shader},
    {"task", shaderc_task_shader},
    {"mesh", shaderc_mesh_shader},
    {"rgen", shaderc_raygen_shader},
    {"rint", shaderc_intersection_shader},
    {"rahit", shaderc_anyhit_shader},
    {"rchit", shaderc_closesthit_shader},
    {"rmiss", shaderc_miss_shader},
    {"rcall", shaderc_callable_shader},
};

const spv_target_env ENVIRONMENTS[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2,
                                       SPV_ENV_VULKAN_1_3, SPV_ENV_VULKAN_1_4};

std::string read_field() {
    size_t length = 0;
    std::cin >> length;
    std::cin.ignore();
    std::string field(length, '\0');
    std::cin.read(field.data(), static_cast<std::streamsize>(length));
    return field;
}

// For a device with every feature that loosens a rule.
Answer validate(int minor, const std::vector<uint32_t>& words) {
    spv_context context = spvContextCreate(ENVIRONMENTS[minor]);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spvValidatorOptionsSetAllowOffsetTextureOperand(options, true);
    spvValidatorOptionsSetAllowVulkan32BitBitwise(options, true);
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_const_binary_t binary{words.data(), words.size()};
    spv_diagnostic diagnostic = nullptr;
    const bool valid =
        spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS;
    const Answer answer{valid ? "valid" : "invalid", diagnostic ? diagnostic->error : ""};
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return answer;
}

// The files on disk, with one of them edited. Includes are looked for beside their includer.
class Files : public shaderc::CompileOptions::IncluderInterface {
public:
    Files(const std::string& path, const std::string& text) : edited(path), edited_text(text) {}

    const Answer& load(const std::filesystem::path& path) {
        if (path.lexically_normal() == edited.lexically_normal()) {
            return loaded.emplace_back(path, edited_text);
        }
        const std::ifstream file(path);
        // An empty name tells libshaderc that there is no such file.
        return loaded.emplace_back(file ? path : "", (std::ostringstream() << file.rdbuf()).str());
    }

    shaderc_include_result* GetInclude(const char* name, shaderc_include_type, const char* includer,
                                       size_t) override {
        const auto& [path, text] = load(std::filesystem::path(includer).parent_path() / name);
        return new shaderc_include_result{path.c_str(), path.size(), text.c_str(), text.size(), {}};
    }

    void ReleaseInclude(shaderc_include_result* include) override { delete include; }

private:
    std::filesystem::path edited;
    std::string edited_text;
    std::list<Answer> loaded;
};

Answer compile(const shaderc::Compiler& compiler, int minor) {
    const bool automatic = read_field() == "1";
    const std::string stage = read_field(), source = read_field(), edited = read_field();
    auto files = std::make_unique<Files>(edited, read_field());
    const std::string& text = files->load(source).second;
    shaderc::CompileOptions options;
    options.SetIncluder(std::move(files));
    options.SetTargetEnvironment(shaderc_target_env_vulkan,
                                 shaderc_env_version_vulkan_1_0 | minor << 12);
    options.SetAutoBindUniforms(automatic);
    options.SetAutoMapLocations(automatic);
    options.SetSourceLanguage(source.ends_with(".hlsl") ? shaderc_source_language_hlsl
                                                        : shaderc_source_language_glsl);
    const auto module = compiler.CompileGlslToSpv(text, STAGES.at(stage), source.c_str(), options);
    if (module.GetCompilationStatus() != shaderc_compilation_status_success) {
        // An HLSL module is validated before it is legalised.
        const std::string said = module.GetErrorMessage();
        return {said.find("compilation succeeded") == said.npos ? "refused" : "invalid", said};
    }
    return validate(minor, {module.cbegin(), module.cend()});
}

std::vector<uint32_t> read_module() {
    const std::string bytes = read_field();
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
    return words;
}

} // namespace

int main() {
    // Some broken shaders make libshaderc loop or allocate without end. That ends this process.
    const rlimit memory{2UL << 30, 2UL << 30};
    const itimerval patience{{}, {10, 0}};
    setrlimit(RLIMIT_AS, &memory);

    std::ios::sync_with_stdio(false);
    const shaderc::Compiler compiler;
    for (std::string verb; !(verb = read_field()).empty();) {
        setitimer(ITIMER_PROF, &patience, nullptr);
        const int minor = std::stoi(read_field());
        const auto [verdict, reason] =
            verb == "compile" ? compile(compiler, minor) : validate(minor, read_module());
        std::cout << verdict.size() << '\n' << verdict << reason.size() << '\n' << reason;
        std::cout.flush();
    }
}
