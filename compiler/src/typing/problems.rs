//! What can be wrong in both languages. The table of each takes these in.

crate::base::problem::problems! {
    Error undeclared(name) = "`{name}` is not declared";
    Error too_many_parameters(limit) = "a function may have at most {limit} parameters";
    Error type_mismatch(from, to) = "cannot convert `{from}` to `{to}`";
    Error invalid_operand(op, ty) = "`{op}` cannot be applied to `{ty}`";
    Error invalid_operands(op, left, right) = "`{op}` cannot be applied to `{left}` and `{right}`";
    Error not_assignable(what) = "cannot write to {what}";
    Error repeated_component() = "cannot write through a swizzle that repeats a component";
    Error index_out_of_range(index, ty) = "index {index} is out of range for `{ty}`";
    Error unknown_member(name, ty) = "`{ty}` has no member `{name}`";
    Error misplaced_list() = "a list in braces can only be an initializer";
    Error misplaced_jump(word, within) = "`{word}` must be inside {within}";
    Error missing_return_value(ty) = "this function must return a `{ty}`";
    Error no_return(name) = "`{name}` does not return a value";
    Error misplaced_label() = "a label must stand directly in the body of a `switch`";
    Error statement_before_label() = "a `switch` must start with a label";
    Error duplicate_label() = "the `switch` has this label already";
    Warning ignored_attribute(name) = "the attribute `{name}` does not apply here, and is ignored";
}
