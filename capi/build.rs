//! Gives the shared library the name by which programs look for libshaderc.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libshaderc.1.dylib");
    } else if target("FAMILY") == "unix" {
        // The allocator runs code when a thread ends, so `dlclose` must leave it mapped.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libshaderc.so.1,-z,nodelete");
    }
}
