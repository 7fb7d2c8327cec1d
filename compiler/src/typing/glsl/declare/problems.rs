//! What can be wrong in a declaration.

use crate::base::problem::problems;

problems! {
    Error redeclared(name) = "`{name}` is already declared in this scope";
    Error reserved_name(name) = "`{name}` cannot be declared: names that start with `gl_` are reserved";
    Error only_global(what) = "{what} can only be declared outside functions";
    Error only_vulkan(what) = "{what} exists only in Vulkan", "compile for a Vulkan target";
    Error only_opengl(what, instead) = "{what} does not exist in Vulkan", "{instead}, or compile for OpenGL";
    Error not_in_spirv(what) = "SPIR-V has no {what}";
    Error removed(what, instead) = "`{what}` is no longer a part of the language", "use {instead}";
    Error not_in_essl(what) = "ESSL does not allow {what}";

    Error unknown_type(name) = "`{name}` is not a type";
    Error void_variable(name) = "`{name}` cannot have type `void`";
    Error void_array() = "there are no arrays of `void`";
    Error missing_array_size(name) = "`{name}` needs an array size";
    Error inner_array_size(name) = "only the first dimension of `{name}` may be left without a size";
    Error inner_specialized_size(name) = "only the first dimension of `{name}` may be a specialization constant";
    Error nested_struct() = "a struct cannot be defined here", "define it first, and use its name";
    Error duplicate_member(name) = "there are two members named `{name}`";
    Error member_initializer(name) = "the member `{name}` cannot have an initializer";
    Error type_parameters(ty, wanted) = "`{ty}` takes {wanted}";
    Error type_parameter(what, wanted) = "{what} must be {wanted}";
    Error misplaced_type(ty, place) = "`{ty}` cannot be {place}";
    Error too_many(what, limit) = "there may be at most {limit} {what}";
    Error struct_too_large(depth, members) = "structs may be nested at most {depth} deep, with at most {members} members in all";

    Error repeated_qualifier(what) = "there can be only one {what}";
    Error misplaced_qualifier(word, place) = "`{word}` cannot be used on {place}";
    Error missing_storage(what) = "{what} needs a storage qualifier such as `uniform`, `buffer`, `in` or `out`";
    Error missing_type() = "these qualifiers need a type and a name";
    Warning useless_qualifiers() = "qualifiers with no variable to apply to are ignored";
    Error missing_precision(ty) = "`{ty}` has no default precision here",
        "write `highp` or `mediump` before it, or declare `precision highp {ty};`";
    Warning block_precision() = "a precision on a block is ignored", "put it on the members";
    Error no_precision(ty) = "`{ty}` cannot have a precision";
    Error default_precision(ty) = "a default precision cannot be set for `{ty}`",
        "it can for `float`, `int` and the opaque types";
    Error counter_precision() = "an atomic counter is always `highp`";

    Error unknown_layout(name) = "`{name}` is not a layout qualifier";
    Error layout_needs_value(name) = "`{name}` needs a value", "write `{name} = 1`, for example";
    Error layout_takes_no_value(name) = "`{name}` takes no value";
    Error layout_value(name, value, wanted) = "`{name}` cannot be {value}: it must be {wanted}";
    Error misplaced_layout(name, place) = "`layout({name})` cannot be used on {place}";
    Error layout_conflict(first, second) = "`{first}` cannot be used together with `{second}`";
    Error layout_lacks(name, other) = "`{name}` needs `{other}` too";
    Error layout_changed(name, earlier) = "`{name}` contradicts {earlier}, which was declared before";
    Error missing_layout(stage, what) = "a {stage} shader must declare {what}";
    Error depth_never_written() = "`gl_FragDepth` is read but never written, so it has no value",
        "the depth of the fragment is `gl_FragCoord.z`";
    Error derivative_groups(rule) = "derivative groups need a workgroup whose {rule}";

    Error missing_initializer(name) = "the constant `{name}` needs a value";
    Error unwanted_initializer(what) = "{what} cannot have an initializer";
    Error shared_initializer() = "a `shared` variable can only be initialized with `{{}}`";
    Error initializer_not_constant(name) = "the value of `{name}` must be a constant expression";
    Error specialization_type(ty) = "a specialization constant must be a scalar, not `{ty}`";
    Error derived_specialization(name) = "the default of `{name}` depends on another specialization constant",
        "remove its `constant_id`, so that it is computed from the other, or give it a plain default";

    Error interface_type(what, ty) = "{what} cannot be or contain {ty}";
    Error needs_flat(name) = "`{name}` holds integers or doubles, which cannot be interpolated", "declare it `flat`";
    Warning made_flat(name) = "`{name}` holds integers or doubles, so it is not interpolated", "declare it `flat`";
    Error needs_array(name, each) = "`{name}` must be an array, with an element for each {each}";
    Error array_size_conflict(name, size, wanted) = "`{name}` has {size} elements, but the stage needs {wanted}";
    Error component_overflow(ty, component) = "`{ty}` does not fit in a location from component {component} on";
    Error partial_locations() = "a block with no `location` must give one to all of its members or to none";
    Error array_member_locations() = "the members of an array of blocks cannot have locations of their own";
    Error member_differs(name) = "a member's `{name}` must be that of its block";

    Error opaque_outside_uniform(ty) = "`{ty}` can only be a `uniform` or a parameter";
    Error opaque_in_struct(name) = "Vulkan does not allow `{name}` to be a struct with opaque members",
        "declare the members as uniforms of their own";
    Error nested_descriptor_array(name) = "Vulkan does not allow `{name}` to be an array of arrays of resources",
        "use one dimension";
    Error format_mismatch(format, ty) = "the format `{format}` does not suit `{ty}`";
    Error missing_format(name) = "the image `{name}` needs a format, or `writeonly`";
    Error readable_and_writable(format) = "in ESSL an image of format `{format}` must be `readonly` or `writeonly`";
    Error missing_binding(name) = "the atomic counter `{name}` needs a `binding`";
    Error missing_tile_location(name) = "the attachment `{name}` needs a `location`";
    Error tile_image_type(name, other) = "`{name}` and `{other}` are the same attachment, but hold different kinds of number",
        "make both float, both signed or both unsigned";
    Error subpass_with_tile_image() = "a subpass input cannot be used together with `GL_EXT_shader_tile_image`";
    Error flattened_array() = "an array of opaque members can only be used with constant indices",
        "each of its elements becomes a uniform of its own: move the array out of the struct";
    Warning ignored_when_relaxed(what, name) = "the {what} of `{name}` is ignored, since it becomes a member of a block";

    Error needs_block(word) = "`{word}` can only declare a block", "put the variable in one: `{word} Name {{ ... }};`";
    Error block_name_reused(name) = "there is already a block named `{name}` with this storage";
    Error missing_instance(what) = "{what} needs an instance name";
    Error unwanted_instance(what) = "{what} cannot have an instance name";
    Error misaligned_offset(name, offset, alignment) = "`{name}` cannot be at offset {offset}: it must be a multiple of {alignment}";
    Error overlapping_offset(name, offset) = "`{name}` overlaps something else at offset {offset}";
    Error block_too_large(name) = "the block `{name}` is larger than 4 GiB";
    Error reference_alignment(alignment, least) = "`buffer_reference_align` is {alignment}, but the block has a scalar of {least} bytes",
        "raise it to at least {least}";
    Error heap_offset() = "`heap_offset` must be an integer that is a constant or a member of a read-only block";
    Error feedback_stride(buffer, stride, wanted) = "the stride of transform feedback buffer {buffer} is {stride}, but must be {wanted}";

    Error redeclaration_differs(name, what) = "a redeclaration cannot change the {what} of `{name}`";
    Error redeclared_after_use(name) = "`{name}` must be redeclared once, and before it is used";
    Error not_a_builtin_block(name) = "`{name}` is not a built-in block of this stage and direction";
    Error builtin_instance(name, instance) = "`{name}` must be redeclared as `{name} {{ ... }}{instance};`";
    Error not_a_builtin_member(name, block) = "`{name}` is not a member of `{block}`";
    Error omitted_member(name, block) = "`{name}` was left out where `{block}` was redeclared", "add it there";
    Error builtin_too_large(name, limit) = "`{name}` may have at most {limit} elements";
    Error not_requalifiable(name) = "only `invariant` and `precise` can be added to `{name}` after its declaration";
    Error workgroup_size_unknown() = "`gl_WorkGroupSize` is used before the size is declared",
        "put `layout(local_size_x = ...) in;` first";
    Error micromap_redeclaration(name) = "`{name}` cannot be redeclared like this",
        "write `const bool {name} = true;` or `layout(constant_id = 0) {name};`";

    Error main_signature() = "the entry point must be `void main()`";
    Error nested_function() = "a function cannot be defined inside another";
    Error overload_differs(name, what) = "`{name}` was declared with the same parameters but another {what}";
    Error builtin_redefined(name) = "ESSL does not allow the built-in function `{name}` to be redeclared or overloaded";
    Error variadic() = "only a `spirv_instruction` function can end in `...`";
    Error instruction_with_body(name) = "`{name}` is a `spirv_instruction`, and cannot have a body";
    Error attribute_conflict() = "a function cannot be both `inline` and `noinline`";
    Error spirv_argument(word, wanted) = "`{word}` takes {wanted}";
}
