//! The package's build script: how the program is linked.
//!
//! On Linux, a single compile is mostly process start. Relocating the compiler's tables at load time takes a
//! third of its page faults, and the unwinder would be one more shared library to map.

fn main() {
    println!("cargo::rerun-if-changed=driver/link.rs");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
    // The tools' command lines compile on the main thread, which has only 1 MiB on Windows.
    if target("OS") == "windows" {
        let flag = if target("ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 16 << 20);
    }
}
