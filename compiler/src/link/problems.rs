//! What can be wrong in a program as a whole.

use crate::base::problem::problems;

problems! {
    Error no_stage() = "the shader's stage is not known",
        "name the file after its stage, as in `x.frag` or `x.frag.glsl`, or add `#pragma shader_stage(fragment)`";
    Error empty_library() = "the library has no entry point", "give each one its stage, as in `[shader(\"raygeneration\")]`";
    Error unlike_sources() = "the files of one stage must agree on the stage, and be all ESSL or all desktop GLSL";
    Error no_entry_point(name) = "the shader has no function `{name}`";
    Error entry_point_signature(name) = "the entry point `{name}` must be `void {name}()`";
    Error entry_point_called(name) = "the entry point `{name}` cannot be called";
    Error wrong_stage(what, stage) = "`{what}` is not available in {stage} shaders";
    Error old_spirv(what, minor) = "`{what}` needs SPIR-V 1.{minor}", "choose a newer target with `--target-env`";
    Error second_body(name) = "`{name}` has a body already";
    Error no_body(name) = "`{name}` is called, but has no body";
    Error recursion(name) = "`{name}` calls itself, and shaders cannot recurse";
    Error conflicting_declarations(name) = "`{name}` is declared differently in another file of this stage";
    Error duplicate_constant_id(id) = "another constant has `constant_id = {id}`";
    Error second_block(what) = "a stage can have only one {what}";
    Error mixed_shared() = "`shared` variables must be either all in blocks or all outside them";
    Error index_past_size(index, name, size) = "index {index} is out of range for `{name}`, whose size is {size}";
    Error mesh_count(count, what, most) = "this sets {count} {what}, but the shader declares at most {most}";
    Error missing_binding(name) = "`{name}` needs a `layout(binding = ...)`",
        "or have bindings assigned: `--auto-bind`, glslc's `-fauto-bind-uniforms`, glslang's `--amb`";
    Error missing_location(name) = "`{name}` needs a `layout(location = ...)`",
        "or have locations assigned: `--auto-locations`, glslc's `-fauto-map-locations`, glslang's `--aml`";
    Error location_overlap(name, location, other) = "`{name}` overlaps `{other}` at location {location}";
    Error location_types(name, location, other) =
        "`{name}` shares location {location} with `{other}`, so they must have the same component type and interpolation";
}
