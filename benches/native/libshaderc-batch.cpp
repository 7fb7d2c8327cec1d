// Compiles a list of shaders with libshaderc, the fastest way that it allows: one process, a thread
// on each core, and each file read once.
//
// Each line of standard input is a job, with tabs between its fields: the source, the output, and
// then any of glslc's flags -O0, -O, -Os, -g, -IFOLDER and -DNAME=VALUE.
#include <shaderc/shaderc.hpp>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {

using Job = std::vector<std::string>;
enum Field : size_t { Source, Output, FirstFlag };

// The entry of a file stays where it is, so libshaderc can point into it.
const std::pair<const std::string, std::string>& load(const std::string& path) {
    static std::mutex mutex;
    static std::unordered_map<std::string, std::string> texts;
    const std::scoped_lock lock(mutex);
    if (!texts.contains(path)) {
        texts[path] = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    }
    return *texts.find(path);
}

// Every header of the generated tree is in one folder.
class HeaderFolder : public shaderc::CompileOptions::IncluderInterface {
public:
    explicit HeaderFolder(const std::string& path) : folder(path) {}

    shaderc_include_result* GetInclude(const char* name, shaderc_include_type, const char*,
                                       size_t) override {
        const auto& [path, text] = load(folder / name);
        return new shaderc_include_result{path.c_str(), path.size(), text.c_str(), text.size(), {}};
    }

    void ReleaseInclude(shaderc_include_result* include) override { delete include; }

private:
    std::filesystem::path folder;
};

void apply(const std::string& flag, shaderc::CompileOptions& options) {
    if (flag == "-O") {
        options.SetOptimizationLevel(shaderc_optimization_level_performance);
    } else if (flag == "-Os") {
        options.SetOptimizationLevel(shaderc_optimization_level_size);
    } else if (flag == "-g") {
        options.SetGenerateDebugInfo();
    } else if (flag.starts_with("-I")) {
        options.SetIncluder(std::make_unique<HeaderFolder>(flag.substr(2)));
    } else if (flag.starts_with("-D")) {
        const size_t split = flag.find('=');
        options.AddMacroDefinition(flag.substr(2, split - 2), flag.substr(split + 1));
    }
}

bool run(const shaderc::Compiler& compiler, const Job& job) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    for (size_t field = FirstFlag; field < job.size(); ++field) {
        apply(job[field], options);
    }
    const auto& [path, text] = load(job.at(Source));
    if (path.ends_with(".hlsl")) {
        options.SetSourceLanguage(shaderc_source_language_hlsl);
    }
    const bool is_compute = path.ends_with(".comp") || path.ends_with(".comp.hlsl");
    const auto stage = is_compute ? shaderc_compute_shader : shaderc_fragment_shader;
    const auto module = compiler.CompileGlslToSpv(text, stage, path.c_str(), options);
    std::cerr << module.GetErrorMessage();
    std::ofstream output(job[Output], std::ios::binary);
    output.write(reinterpret_cast<const char*>(module.cbegin()),
                 (module.cend() - module.cbegin()) * sizeof(uint32_t));
    return module.GetCompilationStatus() == shaderc_compilation_status_success && output.flush();
}

} // namespace

int main() {
    std::vector<Job> jobs;
    for (std::string line; std::getline(std::cin, line);) {
        Job& job = jobs.emplace_back();
        std::istringstream fields(line);
        for (std::string field; std::getline(fields, field, '\t');) {
            job.push_back(field);
        }
    }

    const shaderc::Compiler compiler;
    std::atomic_size_t taken{0};
    std::atomic_bool failed{false};
    std::vector<std::thread> threads(std::thread::hardware_concurrency());
    for (auto& thread : threads) {
        thread = std::thread([&] {
            for (size_t index = taken++; index < jobs.size(); index = taken++) {
                if (!run(compiler, jobs[index])) {
                    failed = true;
                }
            }
        });
    }
    for (auto& thread : threads) {
        thread.join();
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
