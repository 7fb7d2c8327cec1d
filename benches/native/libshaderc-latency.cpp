// Times libshaderc in process. Each fragment shader on standard input ends with a null character,
// and is answered by a line with the seconds that its compile took.
#include <shaderc/shaderc.hpp>

#include <chrono>
#include <iostream>

int main() {
    const shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    for (std::string text; std::getline(std::cin, text, '\0');) {
        const auto start = std::chrono::steady_clock::now();
        const auto module =
            compiler.CompileGlslToSpv(text, shaderc_fragment_shader, "edited.frag", options);
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        if (module.GetCompilationStatus() != shaderc_compilation_status_success) {
            std::cerr << module.GetErrorMessage();
            return EXIT_FAILURE;
        }
        std::cout << time.count() << std::endl;
    }
}
