//! Listings and assembly.
