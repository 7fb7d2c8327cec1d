//! What the lints say.

crate::base::problem::problems! {
    Lint read_before_written(name) = "`{name}` is read before it is given a value",
        "its value is undefined here; initialize it";
    Lint path_without_return(name) = "`{name}` can reach its end without returning a value",
        "the result is undefined on that path; add a `return`";
}
