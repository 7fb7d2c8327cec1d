//! Faults that users have reported of other compilers.
