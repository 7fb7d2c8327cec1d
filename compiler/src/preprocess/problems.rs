//! What the preprocessor can find wrong.

crate::base::problem::problems! {
    Error unreadable_file(path, why) = "cannot read `{path}`: {why}";
    Error unclosed_comment() = "this comment has no end", "close it with `*/`";
    Error source_too_long(limit) = "the source and its includes have over {limit} tokens";

    Error unknown_directive(name) = "there is no directive `#{name}`";
    Error malformed_directive(form) = "this directive is malformed", "write it as `{form}`";
    Error trailing_tokens(text) = "expected the end of the directive, found `{text}`";
    Error error_directive(message) = "#error {message}";
    Error directive_needs_extension(what, extension) = "{what} needs an extension",
        "add `#extension {extension} : require`";

    Error missing_version() = "the shader has no `#version`",
        "start it with a line such as `#version 450`";
    Error unsupported_version(version) = "`#version {version}` cannot be compiled to SPIR-V",
        "use 140, 150, 330, 400 to 460, 310 es or 320 es";
    Error version_needs_es(number) = "version {number} exists only in the `es` profile",
        "write `#version {number} es`";
    Warning compatibility_profile() = "SPIR-V has no compatibility profile, so this is compiled as core",
        "remove `compatibility`";
    Error misplaced_version() = "`#version` must come first in the shader, and only once";
    Error late_es_version() = "the `#version` of an ES shader must be on its first line",
        "move comments and empty lines below it";
    Error stage_not_in_version(stage) = "this version of the language has no {stage} shaders";

    Error missing_endif(name, line) = "the `#{name}` on line {line} has no `#endif`";
    Error unmatched_directive(name) = "this `#{name}` has no `#if`";
    Error after_else(name) = "`#{name}` cannot follow `#else`";
    Error bad_condition(what, found) = "expected {what} in this directive, found {found}";
    Error condition_divides_by_zero() = "this directive divides by zero";
    Error condition_too_deep(limit) = "this condition nests more than {limit} levels deep";
    Error misused_defined() = "`defined` needs a name, and cannot come from a macro",
        "write `defined(NAME)` in the directive itself";
    Error undefined_in_es(name) = "`{name}` is not a macro, which ES does not take for zero",
        "test `defined({name})` first";

    Error reserved_macro_name(name) = "`{name}` is reserved, and cannot be defined or undefined";
    Warning double_underscore_macro(name) =
        "`{name}` is reserved, like all names with two underscores in a row";
    Warning no_space_after_macro_name(name) = "there is no space after the macro name `{name}`";
    Error macro_redefined(name) = "the macro `{name}` already has another definition",
        "put `#undef {name}` before this line";
    Error repeated_macro_parameter(name) = "the macro has two parameters named `{name}`";
    Error too_many_macro_parameters(limit) = "the macro has over {limit} parameters";
    Error operator_in_es(operator) = "ES macros have no `{operator}` operator";
    Error misplaced_paste() = "`##` needs a token on each side";
    Error misplaced_stringize() = "`#` must be followed by a parameter of the macro";
    Error bad_paste(left, right) = "pasting `{left}` and `{right}` does not give one token";
    Error macro_arguments(name, wanted, given) =
        "the macro `{name}` takes {wanted} argument(s), but is given {given}";
    Error unclosed_macro_call(name) = "this call of the macro `{name}` has no closing `)`",
        "close it before the next directive or the end of the file";
    Error macros_too_deep(limit) = "macro calls nest more than {limit} levels deep";
    Error expansion_too_long(limit) = "macros expand to over {limit} tokens";

    Error include_not_found(name) = "cannot find the include `{name}`",
        "check its spelling, or add its folder with `-I`";
    Error include_refused(name, why) = "cannot include `{name}`: {why}";
    Error includes_too_deep(limit) = "includes nest more than {limit} levels deep",
        "if a header includes itself, give it a `#pragma once`";

    Error unsupported_extension(name) = "extension not supported: {name}";
    Warning ignored_extension(name) = "extension not supported: {name}";
    Error all_extensions_enabled() = "`all` can only be set to `warn` or `disable`";
    Error extension_not_in_spirv(name) = "`{name}` cannot be compiled to SPIR-V";
    Error extension_needs_version(name, desktop, es) =
        "`{name}` needs `#version {desktop}` or `#version {es} es`";
    Error extension_not_in_stage(name, stage) = "`{name}` cannot be used in {stage} shaders";
    Error extension_needs_spirv(name, minor, vulkan) = "`{name}` needs SPIR-V 1.{minor}",
        "compile with `--target-env=vulkan1.{vulkan}` or later";
    Error conflicting_extensions(one, other) = "`{one}` and `{other}` cannot both be enabled";

    Error pragma_needs_spirv(name) = "`#pragma {name}` needs SPIR-V 1.3",
        "compile with `--target-env=vulkan1.1` or later";
    Error unknown_stage(name) = "`{name}` is not a shader stage",
        "use a name such as `vertex`, `fragment` or `compute`";
    Error conflicting_stages(stage, earlier) =
        "this makes it a {stage} shader, but an earlier pragma made it a {earlier} shader";
}
