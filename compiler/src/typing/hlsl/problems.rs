//! What can be wrong in HLSL.

pub(crate) use crate::typing::problems::*;

crate::base::problem::problems! {
    Error not_a(name, what) = "`{name}` is not {what}";
    Error redeclared(name) = "`{name}` is declared already";
    Error unsupported(what) = "{what} is not supported";
    Lint truncation(from, to) = "`{from}` is cut down to `{to}`", "say so with a swizzle or a cast";
    Error expected_bool(ty) = "a condition must be a scalar, not `{ty}`", "use `any` or `all`";
    Error expected_constant(what) = "{what} must be a constant";
    Error out_of_range(what, least, most) = "{what} must be from {least} to {most}";
    Error value_too_large(limit) = "a value that is built or taken apart may have at most {limit} components";
    Error not_indexable(ty) = "`{ty}` cannot be indexed";
    Error index_type(ty) = "an index must be a scalar, not `{ty}`";
    Error incomplete_mips() = "`mips` and `sample` take a number and then a position, as in `t.mips[0][p]`";
    Error component_count(ty, wanted, given) = "`{ty}` needs {wanted} components, but {given} are given";
    Error nested_too_deeply() = "this expression nests too deeply", "split it into several statements";

    Error unknown_method(name, ty) = "`{ty}` has no method `{name}`";
    Error no_overload(name, arguments) = "no overload of `{name}` takes ({arguments})";
    Error ambiguous_call(name, arguments) = "several overloads of `{name}` take ({arguments}) equally well",
        "cast the arguments to the types of one";
    Error needs_object(name) = "the method `{name}` needs an object to be called on";

    Error invalid_type(what, ty) = "{what} cannot have the type `{ty}`";
    Error template_arguments(form) = "this type is written `{form}`";
    Error misplaced_modifier(word, what) = "{what} cannot be {word}";
    Error misplaced_declaration(what) = "{what} can only be declared outside functions";
    Error missing_default(name) = "`{name}` follows a parameter with a default value, so it needs one too";
    Error conflicting_function(name) = "`{name}` is declared already with these parameters, but with another result or other directions";
    Error too_many_fields(limit) = "a struct may have at most {limit} members, with those of the structs in it";
    Error member_initializer() = "a member cannot have an initializer";
    Error overlapping_members(name, other) = "`{name}` overlaps `{other}`";
    Error misaligned_member(name) = "`{name}` would cross the end of a 16-byte register";
    Error column_major_integers() = "a buffer's matrix of integers or `bool`s cannot be column-major",
        "declare it `row_major`, or as an array of vectors";
    Error attribute_arguments(name, form) = "`{name}` takes {form}";
    Warning shared_initializer(name) = "`{name}` is `groupshared`, so its initializer is ignored";
    Warning ignored_initializer(name) = "`{name}` is a uniform, so its initializer is ignored",
        "declare it `static` to keep the value";
    Error incomplete_type(what, ty) = "{what} cannot have the type `{ty}`, whose members are not known here";
    Error misplaced_member(what) = "{what} cannot be declared in a struct";
    Error misplaced_auto() = "`auto` is only for a variable that has an initializer and is no array";
    Error failed_assertion() = "this assertion does not hold";
    Error vector_logic(operator, function) = "since HLSL 2021, `{operator}` takes only scalar conditions",
        "call `{function}`, which works by component, or choose HLSL 2018 (`hlsl-version`, `-HV`)";

    Error template_mismatch(name) = "these arguments do not suit the parameters of `{name}`";
    Error ambiguous_specialization(name) = "several specializations suit `{name}` equally well";
    Error endless_template() = "templates are instantiated too deeply or too often here",
        "a template that uses itself needs a specialization at which that ends";

    Warning ignored_push_constant(name) = "as in glslang, `{name}` is no push constant, since it is not in a buffer",
        "declare it as a `ConstantBuffer<...>`";
}
