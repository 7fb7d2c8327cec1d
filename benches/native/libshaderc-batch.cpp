// Compiles a list of shaders with libshaderc, the fastest way that it allows: one process, a thread
// on each core, and each file read once.
//
// Each line of standard input is a job, with tabs between its fields: the source, the output, the
// folder of headers, the level (-O0, -O or -Os), and then any number of NAME=VALUE.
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
enum Field : size_t { Source, Output, Headers, Level, FirstDefine };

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

bool run(const shaderc::Compiler& compiler, const Job& job) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    options.SetIncluder(std::make_unique<HeaderFolder>(job.at(Headers)));
    options.SetOptimizationLevel(job.at(Level) == "-O"    ? shaderc_optimization_level_performance
                                 : job.at(Level) == "-Os" ? shaderc_optimization_level_size
                                                          : shaderc_optimization_level_zero);
    for (size_t field = FirstDefine; field < job.size(); ++field) {
        const size_t split = job[field].find('=');
        options.AddMacroDefinition(job[field].substr(0, split), job[field].substr(split + 1));
    }
    const auto& [path, text] = load(job[Source]);
    const auto stage = path.ends_with(".comp") ? shaderc_compute_shader : shaderc_fragment_shader;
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
