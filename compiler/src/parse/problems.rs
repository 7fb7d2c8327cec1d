//! What the parser can find wrong.

crate::base::problem::problems! {
    Error syntax(what, found) = "expected {what}, found {found}";
    Error unexpected_end(what) = "expected {what}, but the source ends here";
    Error reserved_word(word) = "`{word}` is a reserved word", "choose another name";
    Error stray_character(what, code) = "{what} ({code}) cannot stand in code";
    Error misplaced_directive() = "a directive must start its line";
    Error unclosed_string() = "this string does not end on its line";
    Error token_too_long(limit) = "this name, number or string has over {limit} characters";
    Error nested_function() = "a function cannot be defined inside another";
    Error missing_brace() = "this function starts before the last one has ended",
        "a `}}` is missing before this line";
    Error unclosed_members() = "a function cannot be a member of a struct or block",
        "a `}};` is missing before this line";
    Error unmatched_brace() = "this `}}` closes nothing";
    Error misplaced_attribute() =
        "attributes must be followed by `if`, `switch`, a loop or a function";
    Error default_argument() = "a parameter cannot have a default value";
    Error member_initializer() = "a member cannot have an initializer";
    Error nested_too_deeply(levels, links) =
        "the code nests over {levels} levels deep, or chains over {links} branches",
        "move a part of it into a function";
    Error too_many_dimensions(limit) = "the array has over {limit} dimensions";
    Error expression_too_long(limit) = "the expression chains over {limit} operators",
        "split it into several statements";

    Error bad_number(text) = "`{text}` is not a number";
    Error bad_octal(text) = "`{text}` is not a number: a leading zero makes it octal";
    Error number_too_large(text, bits) = "`{text}` does not fit in {bits} bits";
    Error float_without_point(digits, suffix) = "a float needs a decimal point or an exponent",
        "write `{digits}.0{suffix}`";
    Error bad_escape() = "this string has an escape that is no character";
}
