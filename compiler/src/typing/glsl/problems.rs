//! What can be wrong in an expression or a statement.

pub(crate) use crate::typing::problems::*;

use crate::base::problem::problems;

problems! {
    Error not_a_value(name, what) = "`{name}` is {what}, not a value";
    Error microscaling_conversion(to) = "Vulkan can convert only constants to `{to}`", "load it from a buffer instead";
    Error branch_mismatch(then, otherwise) = "the two sides of `?:` are `{then}` and `{otherwise}`";
    Error not_selectable(ty) = "`?:` cannot choose between values of type `{ty}`";
    Error expected_bool(ty) = "a condition must be a `bool`, not `{ty}`";
    Error expected_constant(what) = "{what} must be a constant integer";
    Error array_size(size) = "an array's size must be from 1 to 2147483647, not {size}";
    Error specialized_size(what) = "{what} cannot take an array whose size is a specialization constant";
    Error unsized_value(what) = "{what} cannot take an array that has no size";
    Error void_value() = "this has no value: its type is `void`";

    Error other_invocation() = "a per-vertex output can be written only at index `gl_InvocationID`";
    Error write_only() = "cannot read what is declared `writeonly`";
    Error explicit_interpolation() = "an `__explicitInterpAMD` input cannot be read directly",
        "use `interpolateAtVertexAMD`";
    Error mesh_output_read() = "Vulkan does not let a mesh shader read its outputs",
        "compute the value in a variable, and write it once";

    Error not_indexable(ty) = "`{ty}` is not an array, matrix or vector";
    Error index_type(ty) = "an index must be an integer, not `{ty}`";
    Error variable_index() = "an array with no size can only take constant indices",
        "give the array a size";
    Error incomplete_reference(name) = "the members of `{name}` are not declared yet";
    Error unsized_referent(name) = "`{name}` ends in an array with no size, so references to it have no arithmetic";
    Error invalid_swizzle(name) = "`{name}` is not a swizzle",
        "a swizzle is one to four letters, all from one of `xyzw`, `rgba` and `stpq`";
    Error swizzle_out_of_range(letter, ty) = "`{ty}` has no component `{letter}`";
    Error unknown_method(name) = "there is no method `{name}`", "the only method is `length()`";
    Error length_arguments() = "`length()` takes no arguments";
    Error no_length(ty) = "`{ty}` has no `length()`";
    Error length_unknown() = "the array has no size yet, so it has no `length()`";

    Error not_constructible(ty) = "`{ty}` has no constructor";
    Error constructor_argument(ty, argument) = "cannot construct `{ty}` from `{argument}`";
    Error too_few_components(ty, wanted, given) = "`{ty}` needs {wanted} components, but {given} are given";
    Error unused_argument(ty) = "too many arguments: `{ty}` is complete without this one";
    Error aggregate_cast(ty) = "nothing can be cast to `{ty}`", "use its constructor";
    Error too_many_parts(limit) = "SPIR-V cannot put more than {limit} values in one constructor", "split the array, or put it in a buffer";
    Error too_large_to_expand(ty, limit) = "`{ty}` has more than {limit} scalars, too many to compare or to copy to or from a buffer as a whole", "use a loop";
    Error matrix_not_alone() = "a matrix made from a matrix takes no other argument";
    Error part_count(ty, wanted, given) = "`{ty}` takes {wanted} values, but {given} are given";
    Error combine_arguments(ty, texture) = "`{ty}` is made from a `{texture}` and a `sampler`";
    Error list_for_scalar(ty) = "`{ty}` cannot be initialized from a list";

    Error unwanted_return_value() = "a `void` function cannot return a value";
    Error switch_type(ty) = "a `switch` needs an integer, not `{ty}`";
    Error trailing_label() = "the last label of a `switch` must be followed by a statement", "add `break;`";
    Warning empty_last_case() = "the last label of this `switch` is not followed by a statement";
    Error attribute_argument(name, least) = "`{name}` takes one constant integer of at least {least}";
}
