# Compiles shaders with shaderc-watch. Copy this file into your project, and include() it.
# SHADERC_WATCH_EXECUTABLE is the program; it is looked for on PATH unless you set it.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21...4.0)

find_program(SHADERC_WATCH_EXECUTABLE shaderc-watch REQUIRED)

# shaderc_watch_shaders(<target> SOURCES <file>... [OUTPUT_DIRECTORY <dir>] [OPTIONS <flag>...])
#
# Makes a module of each source: fx/blur.frag gives <dir>/fx/blur.frag.spv. The options are glslc's,
# and they start from Vulkan 1.0 as glslc does. The target's SHADERC_WATCH_OUTPUTS lists the modules.
function(shaderc_watch_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" OUTPUT_DIRECTORY "SOURCES;OPTIONS")
    if(given_UNPARSED_ARGUMENTS OR NOT given_SOURCES)
        message(FATAL_ERROR "shaderc_watch_shaders takes a target, and then SOURCES and its files")
    endif()
    cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR "${given_OUTPUT_DIRECTORY}" OUTPUT_VARIABLE folder)
    set(modules "")
    foreach(source IN LISTS given_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        _shaderc_watch_name("${source}" name)
        cmake_path(SET module NORMALIZE "${folder}/${name}.spv")
        cmake_path(GET module PARENT_PATH parent)
        add_custom_command(OUTPUT "${module}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${parent}"
            COMMAND "${SHADERC_WATCH_EXECUTABLE}" glslc ${given_OPTIONS} "${source}" -o "${module}" -MD
            DEPENDS "${source}" "${SHADERC_WATCH_EXECUTABLE}"
            DEPFILE "${module}.d"
            COMMENT "Compiling shader ${name}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND modules "${module}")
    endforeach()
    _shaderc_watch_target(${target} "${modules}")
endfunction()

# shaderc_watch_pack(<target> DIRECTORY <dir> OUTPUT <file> [OPTIONS <flag>...])
#
# Builds all the shaders and permutations of a folder, with or without a shaders.toml, into one
# file: C source if it ends in .h, Rust source if in .rs, and else a pack. The options are those of
# `shaderc-watch build`. The target's SHADERC_WATCH_OUTPUTS is the file.
function(shaderc_watch_pack target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "DIRECTORY;OUTPUT" OPTIONS)
    if(given_UNPARSED_ARGUMENTS OR NOT given_DIRECTORY OR NOT given_OUTPUT)
        message(FATAL_ERROR "shaderc_watch_pack takes a target, a DIRECTORY and an OUTPUT")
    endif()
    cmake_path(ABSOLUTE_PATH given_DIRECTORY NORMALIZE OUTPUT_VARIABLE tree)
    cmake_path(ABSOLUTE_PATH given_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE
        OUTPUT_VARIABLE pack)
    cmake_path(GET pack PARENT_PATH folder)
    cmake_path(GET pack FILENAME name)

    # The depfile names what was read. This list changes when a shader comes or goes.
    set(patterns vert tesc tese geom frag comp task mesh rgen rint rahit rchit rmiss rcall glsl hlsl toml)
    list(TRANSFORM patterns PREPEND "${tree}/*.")
    file(GLOB_RECURSE shaders FOLLOW_SYMLINKS CONFIGURE_DEPENDS ${patterns})
    set(listing "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.shaders")
    file(CONFIGURE OUTPUT "${listing}" CONTENT "@shaders@" @ONLY)

    add_custom_command(OUTPUT "${pack}"
        COMMAND "${SHADERC_WATCH_EXECUTABLE}" build "${tree}" --quiet --out "${folder}"
            --pack "${name}" --depfiles ${given_OPTIONS}
        DEPENDS ${shaders} "${listing}" "${SHADERC_WATCH_EXECUTABLE}"
        DEPFILE "${pack}.d"
        COMMENT "Compiling the shaders of ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
    _shaderc_watch_target(${target} "${pack}")
endfunction()

# The source's path from the current build or source folder, or just its name if it is in neither.
function(_shaderc_watch_name source result)
    cmake_path(GET source FILENAME name)
    # The build folder is often inside the source folder, so it is the last to have its say.
    foreach(base "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
        cmake_path(IS_PREFIX base "${source}" is_inside)
        if(is_inside)
            cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
        endif()
    endforeach()
    set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(_shaderc_watch_target target outputs)
    add_custom_target(${target} ALL DEPENDS ${outputs})
    set_property(TARGET ${target} PROPERTY SHADERC_WATCH_OUTPUTS ${outputs})
endfunction()
