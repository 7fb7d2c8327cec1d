//! What can be wrong with assembly.

crate::base::problem::problems! {
    Error invalid_assembly(expected, found) = "expected {expected}, found {found}";
}
