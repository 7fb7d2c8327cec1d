//! Calls of functions, built in or declared.

use crate::glsl::Extensions;

/// The extensions that change what a call means.
pub(super) const OBSERVED: Extensions = Extensions::of(&[]);
