//! What can be wrong in a call.

use crate::base::problem::problems;

problems! {
    Error unknown_function(name) = "there is no function `{name}`";
    Error not_a_function(name) = "`{name}` is not a function here";
    Error no_overload(call) = "no function matches `{call}`";
    Error ambiguous_call(call) = "more than one function matches `{call}` equally well",
        "convert the arguments to the types of the one that you mean";
    Error wrong_argument(position, name, wanted)
        = "argument {position} of `{name}` must be {wanted}";
    Error invalid_call(name, rule) = "invalid call of `{name}`: {rule}";
    Error misplaced_call(name, place) = "`{name}` cannot be called {place}";

    Error dropped_qualifier(word) = "the argument is `{word}`, but the parameter is not",
        "declare the parameter `{word}`";
    Error format_mismatch() = "the image has another format than the parameter";
    Error combined_sampler_argument() = "a sampler can be combined only where it is used",
        "pass the texture and the sampler as two arguments";
    Error object_element(ty) = "SPIR-V cannot pass a `{ty}` that is an element of an array", "pass the array and the index";
    Error heap_argument() = "a resource in a descriptor heap cannot be passed to a function",
        "pass its index instead";
    Error forbidden_access(name, access, word)
        = "`{name}` cannot {access} what is declared `{word}`";
    Error offset_out_of_range(least, most) = "a texel offset must be from {least} to {most}";
    Error no_such_atomic(name, image) = "`{name}` does not work on an `{image}`";
    Error atomic_format(name, format) = "`{name}` needs an image of format `{format}`",
        "declare the image with `layout({format})`";
    Error counter_barrier() = "Vulkan has no atomic counters, and so no barrier for them",
        "use `memoryBarrierBuffer()`";
    Error invalid_semantics(name, rule) = "invalid memory semantics for `{name}`: {rule}";
    Error no_payload(qualifier, location) = "no `{qualifier}` variable has location {location}",
        "declare one with `layout(location = {location})` before this function";
    Error dimension_count(name, wanted, dimensions)
        = "`{name}` takes {wanted} arguments for {dimensions} dimensions";
}
