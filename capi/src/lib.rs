//! The C interface of libshaderc, over our compiler.
//!
//! `include/shaderc/shaderc.h` is generated from the public items here, comments included. A null
//! pointer is always taken as an absent object, and no panic leaves an exported function.

#![expect(non_camel_case_types, reason = "the names are those of the C interface")]

mod compile;
pub mod enums;
mod foreign;
mod include;
mod options;
mod result;
mod settings;
#[cfg(test)]
mod tests;
mod version;

/// It serves the library alone; the program's `malloc` stays what it is.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
