//! What only HLSL's parser can find wrong.

crate::base::problem::problems! {
    Error unsupported(what) = "{what} are not supported";
    Error bad_register(text) = "`{text}` is not a register",
        "a register is `b`, `t`, `s`, `u` or `c` and a number, as in `register(t0, space1)`";
    Error bad_packoffset() = "`packoffset` takes a register and perhaps a component, as in `c1.y`";
    Error not_overloadable(operator) = "`{operator}` cannot be overloaded", "give the method a name";
    Error template_heads() = "the `template<...>` lists do not match the name that is declared",
        "a specialization starts with `template<>`, and a member of a template with that template's parameters";
    Error bad_character() = "a character literal is one character in single quotes";
}
