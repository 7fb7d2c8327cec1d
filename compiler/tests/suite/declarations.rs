//! Declarations, qualifiers and layouts.
