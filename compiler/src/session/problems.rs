//! What can go wrong with a request as a whole.

crate::base::problem::problems! {
    Error no_source() = "the request has no source";
    Error internal(message) = "internal compiler error: {message}",
        "this is a bug in shaderc-watch; please report it with the shader";
}
