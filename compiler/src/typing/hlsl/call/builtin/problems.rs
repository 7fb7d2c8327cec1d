//! What can be wrong in a call of a built-in function or method.

crate::base::problem::problems! {
    Error unsupported(name, why) = "`{name}` is not supported: {why}";
    Error wrong_sampler(name, wanted) = "`{name}` takes a `{wanted}`";
    Error atomic_place(name) = "`{name}` needs an integer in a writable buffer, a writable texture or `groupshared` memory";
    Warning read_only_atomic(name) = "`{name}` writes a buffer that is not declared `RW`";
    Error only_element(ty) = "`{ty}` ends in an array with no size, so a buffer of it has only the element 0";
    Error indirect_buffer(name) = "`{name}` needs the buffer by its global name, and not through a variable or parameter";
    Error not_plain_data(name, ty) = "`{name}` moves numbers, and arrays and structs of them, but not a `{ty}`";
    Error not_literal(name) = "`{name}` is a `vk::ext_literal`, so its argument must be a constant";
    Error bad_alignment() = "an alignment must be a constant power of two";
    Error greater_alignment(from, to) = "a pointer that is aligned to {from} bytes cannot promise {to}";
}
